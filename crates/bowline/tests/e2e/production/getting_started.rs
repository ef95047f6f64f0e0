//! Runs docs/getting-started.md as it is written, and the README's manifests.

use std::collections::BTreeSet;

use bowline_testbed::{
    cluster::{Operator, Sandbox},
    grafana::{self, Grafana, Kind, PROMETHEUS},
    process::{Output, Scratch, free_port},
    repository, tools, wait,
};
use serde_json::{Value, json};

use super::{
    guide,
    install::{NAMESPACE, assert_was_never_refused, crds, empty_cluster, report_available, run_pod_in},
    shipped,
};
use crate::support;

const PAGE: &str = "docs/getting-started.md";

/// Starts the Deployment's pod once Helm has made it, and gives it with its image. No Service leads
/// to the pod here, so the webhooks are pointed at loopback.
async fn play_the_kubelet(sandbox: &Sandbox) -> (Operator, String) {
    let deployment = sandbox.within(NAMESPACE).object("apps/v1", "Deployment", "bowline");
    let configuration = sandbox.object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "bowline");
    let (wanted, port) = (deployment.wait("to exist", |_| true).await, free_port());
    let mut webhooks = configuration.wait("to exist", |_| true).await["webhooks"].take();
    for webhook in webhooks.as_array_mut().unwrap() {
        let path = webhook["clientConfig"]["service"]["path"].as_str().unwrap();
        webhook["clientConfig"] = json!({"url": format!("https://127.0.0.1:{port}{path}")});
    }
    configuration.patch(json!({"webhooks": webhooks})).await;
    let pod = run_pod_in(sandbox, NAMESPACE, port, &[]).await;
    report_available(&deployment, &wanted).await;
    (pod, wanted["spec"]["template"]["spec"]["containers"][0]["image"].as_str().unwrap().to_owned())
}

#[tokio::test]
async fn the_guide_runs_as_written_and_meets_only_grafana() {
    let (sandbox, grafana) = (empty_cluster().await, Grafana::cloud());
    let home = sandbox.scratch();
    std::os::unix::fs::symlink(repository::root().join("charts"), home.path().join("charts")).unwrap();
    guide::stand_in(home, "docker", r#"echo "$@" >> "$HOME/docker.log""#);
    let steps = [1, 2, 3, 4, 5, 6].map(|number| guide::blocks(PAGE, &format!("{number}. "), "sh"));
    assert_eq!(steps.concat().len(), shipped(PAGE).matches("```sh").count(), "a block is in no step");
    let [[variables], [install], [apply], [doctor], [change, force_sync], [remove]] =
        steps.each_ref().map(Vec::as_slice)
    else {
        panic!("the steps have other blocks: {steps:?}")
    };
    let variables = guide::with_value(variables, "GRAFANA_URL", &grafana.url());
    let variables = guide::with_value(&variables, "GRAFANA_TOKEN", grafana::TOKEN);
    let run = async |block: &str| {
        let mut shell = guide::shell(home, &[support::binary()], &format!("{variables}{block}"));
        shell.env("KUBECONFIG", sandbox.plane().kubeconfig());
        let output = Output::of(shell).await.unwrap();
        assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""), "{block}{}", output.stdout);
        output.stdout
    };

    let (notes, (pod, image)) = tokio::join!(run(install), play_the_kubelet(&sandbox));
    let docker = std::fs::read_to_string(home.path().join("docker.log")).unwrap();
    assert_eq!(docker, format!("build -t {image} .\npush {image}\n"));
    assert!(notes.contains("serves grafana as") && !notes.contains("no default connection"), "{notes}");
    let installed = crds(&sandbox).await;
    let groups: BTreeSet<_> = installed.iter().map(|crd| crd["spec"]["group"].as_str().unwrap()).collect();
    assert_eq!(groups, ["bowline.dev", "monitoring.grafana-operator.io"].into());

    run(apply).await;
    let [rule] = &grafana.all(Kind::Rule)[..] else { panic!("{:?}", grafana.all(Kind::Rule)) };
    assert_eq!(grafana.folder_path(rule["folderUID"].as_str().unwrap()), "Bowline tutorial");
    assert_eq!(rule["data"][0]["datasourceUid"], PROMETHEUS);

    let report = run(doctor).await;
    assert!(report.contains("refuses a bad one") && report.contains("0 warnings, 0 failed"), "{report}");
    assert!(!report.contains("signoz") && !report.contains("fleet-management"), "{report}");

    let uid = rule["uid"].as_str().unwrap();
    let threshold = "/data/1/model/conditions/0/evaluator/params/0";
    let is_changed = || grafana.get(Kind::Rule, uid).is_some_and(|rule| rule.pointer(threshold) == Some(&json!(0.1)));
    run(change).await;
    wait::until("the new threshold", is_changed).await;
    let resource = sandbox.within("bowline-tutorial");
    resource.object("monitoring.grafana-operator.io/v1alpha1", "GrafanaAlertRule", "high-error-rate").ready().await;
    grafana.remove(Kind::Rule, uid);
    run(force_sync).await;
    wait::until("the rule to be back", is_changed).await;

    // Not later: a namespace that is being deleted refuses events.
    assert_was_never_refused(&pod);
    run(remove).await;
    assert_eq!(grafana.uids(Kind::Rule), [""; 0]);
}

/// Requests to `job`, of which `errors` in a hundred fail.
fn requests(job: &str, errors: u8) -> Vec<Value> {
    let series = |status, step| json!({"series": format!("http_requests_total{{job=\"{job}\", status=\"{status}\"}}"), "values": format!("0+{step}x20")});
    [series(200, 100 - errors)].into_iter().chain((errors > 0).then(|| series(503, errors))).collect()
}

#[tokio::test]
async fn the_first_alerts_pass_validate_and_fire_only_on_their_own_services_errors() {
    let readme = shipped("README.md");
    let in_readme = readme.split("```yaml\n").skip(1).map(|block| block.split("```").next().unwrap());
    let apply = guide::blocks(PAGE, "3. ", "sh").concat();
    let in_guide = apply.split_once("<<'YAML'\n").unwrap().1.split_once("YAML\n").unwrap().0;

    let case = |series: &[Vec<Value>], fires: bool| {
        let alerts = Vec::from_iter(fires.then(|| json!({"exp_labels": {}})));
        let check = json!({"eval_time": "15m", "alertname": "High error rate", "exp_alerts": alerts});
        json!({"interval": "1m", "input_series": series.concat(), "alert_rule_test": [check]})
    };
    let tests = [
        case(&[requests("payments", 6), requests("other", 0)], true),
        case(&[requests("payments", 4)], false),
        case(&[requests("payments", 0), requests("other", 50)], false),
    ];
    for manifests in [Vec::from_iter(in_readme).join("---\n"), in_guide.to_owned()] {
        let home = Scratch::new("first-alert").unwrap();
        home.write("all.yaml", manifests).unwrap();
        home.write("test.yaml", json!({"rule_files": ["all.yaml"], "tests": tests}).to_string()).unwrap();
        let programs = [support::binary(), &tools::find("promtool").unwrap()];
        let script = "bowline validate --strict all.yaml; bowline test --strict test.yaml";
        Output::of(guide::shell(&home, &programs, script)).await.unwrap().success().unwrap();
    }
}
