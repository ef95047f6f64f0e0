//! What runs the commands in CI and in editors: the action, the schemas and the kustomize component.

use std::process::Command;

use bowline_testbed::cluster::documents;
use bowline_testbed::grafana::Grafana;
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::{repository, tools};
use serde_json::{Value, json};

use super::{alert, assert_has, exits, offline, read, yaml};
use crate::support;

#[tokio::test]
async fn the_actions_script_shows_a_removal_and_fails_only_on_a_mistake() {
    let (folder, temporary, grafana) =
        (Scratch::new("gate").unwrap(), Scratch::new("runner").unwrap(), Grafana::cloud());
    let binary = support::binary();
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run = async |program: &str, args: &[&str]| {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder.path()).env_clear().env("PATH", &path).envs(grafana.env());
        command.envs([
            ("INPUT_PATH", "my deploy"),
            ("INPUT_BASE", "HEAD"),
            ("INPUT_CLUSTER_ID", "prod"),
            ("INPUT_DIFF", "true"),
        ]);
        command.env("INPUT_DIFF_FLAGS", "--no-cluster").env("REPORT", temporary.path().join("report.md"));
        Output::of(command).await.unwrap()
    };
    std::fs::create_dir(folder.path().join("my deploy")).unwrap();
    folder.write("my deploy/all.yaml", yaml(&[alert("one", json!({})), alert("two", json!({}))])).unwrap();
    let commit = ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Base"];
    for args in [&["init", "-q"][..], &["add", "."], &commit] {
        exits(0, &run("git", args).await);
    }
    let script = repository::root().join("action/gate.sh");
    for (spec, code, annotation) in
        [(json!({}), 0, "no problems"), (json!({"expr": "up =="}), 1, "::error file=my deploy/all.yaml")]
    {
        folder.write("my deploy/all.yaml", yaml(&[alert("one", spec)])).unwrap();
        let output = run("bash", &[script.to_str().unwrap()]).await;
        assert_has(exits(code, &output), &[annotation]);
        assert_has(
            &read(temporary.path().join("report.md")),
            &["### bowline validate", "**delete** ` GrafanaAlertRule default/two ` in ` my deploy/all.yaml:3 `"],
        );
    }
}

#[tokio::test]
async fn generated_config_maps_and_secrets_keep_their_references_under_kustomize() {
    let folder = Scratch::new("kustomize").unwrap();
    std::fs::create_dir(folder.path().join("bowline")).unwrap();
    for file in ["kustomization.yaml", "name-references.yaml"] {
        folder.write(&format!("bowline/{file}"), read(repository::root().join("deploy/kustomize").join(file))).unwrap();
    }
    let channel = documents(&read(repository::root().join("examples/signoz/notification-channel.yaml"))).remove(1);
    let spec = json!({"configMapRef": {"name": "overview", "key": "overview.json"}});
    let dashboard =
        json!({"apiVersion": super::GRAFANA, "kind": "GrafanaDashboard", "metadata": {"name": "d"}, "spec": spec});
    let kustomization = json!({
        "resources": ["all.yaml"], "components": ["bowline"],
        "configMapGenerator": [{"name": "overview", "files": ["overview.json"]}],
        "secretGenerator": [{"name": "payments-webhook", "literals": ["url=https://hooks.example.com"]}],
    });
    folder.write("all.yaml", yaml(&[dashboard, channel])).unwrap();
    folder.write("overview.json", r#"{"title": "Overview", "panels": []}"#).unwrap();
    folder.write("kustomization.yaml", kustomization.to_string()).unwrap();
    let mut kubectl = Command::new(tools::find("kubectl").unwrap());
    kubectl.arg("kustomize").arg(folder.path());
    let built = Output::of(kubectl).await.unwrap().success().unwrap();
    assert_eq!(
        ["name: overview-", "name: payments-webhook-"].map(|name| built.matches(name).count()),
        [2, 2],
        "{built}"
    );
    folder.write("built.yaml", built).unwrap();
    exits(0, &offline(&folder, &["validate", "--strict", "built.yaml"]).await);
}

#[tokio::test]
async fn schemas_are_where_kubeconform_looks_and_refuse_unknown_fields_only_where_kubernetes_does() {
    let folder = Scratch::new("schemas").unwrap();
    exits(0, &offline(&folder, &["schemas", "--output-dir=out"]).await);
    let text = read(folder.path().join("out/monitoring.grafana-operator.io/grafanaalertrule_v1alpha1.json"));
    let spec = &serde_json::from_str::<Value>(&text).unwrap()["properties"]["spec"];
    assert_eq!(spec["additionalProperties"], false);
    assert_eq!(spec["properties"]["data"]["items"]["properties"]["model"]["additionalProperties"], Value::Null);
    assert!(!read(folder.path().join("out/all.json")).contains("\"x-kubernetes-"));
}
