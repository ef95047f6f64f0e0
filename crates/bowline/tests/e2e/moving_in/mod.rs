//! What works for the replaced operators, and so has to work here.

use std::path::PathBuf;
use std::process::Command;

use bowline_testbed::cluster::{Kube, documents};
use bowline_testbed::fleet_management::FleetManagement;
use bowline_testbed::process::{Process, free_port};
use bowline_testbed::server::When;
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{API_KEY, Generation, Kind, SigNoz};
use bowline_testbed::{repository, signoz};
use serde_json::{Value, json};

use crate::admission::Hook;
use crate::support;

fn cases() -> PathBuf {
    repository::root().join("crates/bowline/tests/e2e/moving_in/cases")
}

/// Whether every value in `part` is in `whole`, at the same place.
pub fn holds(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(fields) => fields.iter().all(|(name, field)| holds(&whole[name], field)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| holds(&whole[index], item)),
        _ => whole == part,
    }
}

/// The manifests among the cases. A bare body gets a Dashboard around it.
fn manifests(kube: &Kube) -> Vec<Value> {
    let mut manifests = Vec::new();
    for file in std::fs::read_dir(cases()).unwrap() {
        let mut manifest = documents(&std::fs::read_to_string(file.unwrap().path()).unwrap()).remove(0);
        if manifest["kind"].is_null() {
            manifest["name"] = json!("bare");
            manifest = samples::manifest(Kind::Dashboard, "bare", Form::Typed, &manifest);
        }
        manifest["metadata"]["namespace"] = json!(kube.namespace());
        manifests.push(manifest);
    }
    manifests
}

#[tokio::test]
async fn the_replaced_operators_latest_manifests_validate_apply_and_arrive_whole() {
    let sandbox = support::sandbox(&["signoz", "fleet-management"]).await;
    let (signoz, stack) = (SigNoz::of(Generation::Newer), FleetManagement::start());
    signoz.person().create(Kind::NotificationChannel, &samples::body(Kind::NotificationChannel, "c", "")).await;
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    sandbox.secret("s", &[("k", API_KEY)]).await;
    let mut provider = samples::provider_config(&signoz.url());
    provider["metadata"]["name"] = json!("p");
    sandbox.apply_value(&provider).await;
    let hook = Hook::install(&sandbox).await;
    let _operator = hook.self_certified(sandbox.operator().envs(stack.env())).start().await;
    hook.answering().await;
    sandbox.take_warnings();

    let manifests = manifests(&sandbox);
    assert_eq!(manifests.len(), 13);
    let file = sandbox
        .scratch()
        .write("all.json", json!({"apiVersion": "v1", "kind": "List", "items": manifests}).to_string());
    sandbox.run(&["validate", "--strict", file.unwrap().to_str().unwrap()], &[]).await.success().unwrap();

    for manifest in &manifests {
        let resource = sandbox.apply_value(manifest).await;
        let stored = resource.ready().await;
        assert!(holds(&stored["spec"], &manifest["spec"]), "{resource} is stored whole");
        assert!(!stored["status"].to_string().contains("Rewritten"), "{resource}: {}", stored["status"]);
        if let Some(kind) = signoz::Kind::ALL.into_iter().find(|kind| format!("{kind:?}") == resource.kind) {
            let id = stored["status"]["signozResource"]["id"].as_str().unwrap();
            let row = signoz.person().get(kind, id).await.unwrap();
            assert!(holds(&row, &manifest["spec"]["objectTemplate"]["spec"]), "{resource} arrived as {row}");
        } else if resource.kind == "Pipeline" {
            let create = When::writes().body(&format!("\"name\":\"{}\"", resource.name));
            let sent = stack.server().matching(&create)[0].request.json().unwrap();
            assert_eq!(sent["pipeline"]["matchers"], manifest["spec"]["matchers"]);
        }
    }
    assert_eq!(sandbox.take_warnings(), [""; 0]);
}

#[tokio::test]
async fn manager_with_no_arguments_runs_the_operator() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    let manager = sandbox.scratch().path().join("manager");
    std::os::unix::fs::symlink(support::binary(), &manager).unwrap();
    let mut command = Command::new(manager);
    command.env_clear().env("KUBECONFIG", sandbox.kubeconfig()).envs([
        ("SIGNOZ_OPERATOR_OPERATOR_NAMESPACE", sandbox.operator_namespace()),
        ("SIGNOZ_OPERATOR_WATCH_NAMESPACES", sandbox.id().to_owned()),
        ("SIGNOZ_OPERATOR_HEALTH_PROBE_BIND_ADDRESS", format!("127.0.0.1:{}", free_port())),
    ]);
    let _process = Process::start(&mut command, &sandbox.scratch().path().join("manager.log")).unwrap();
    let body = samples::body(Kind::SavedView, "view", "first");
    sandbox.apply_value(&samples::manifest(Kind::SavedView, "view", Form::Typed, &body)).await.ready().await;
}

#[tokio::test]
async fn helm_does_not_wait_for_a_kind_whose_controller_is_off() {
    let sandbox = support::sandbox(&["fleet-management"]).await;
    let spec = json!({"subjects": [{"kind": "Group", "name": sandbox.id()}], "requiredMatchers": ["team=a"]});
    let policy = crate::pipelines::manifest("TenantPolicy", sandbox.id(), spec);
    let policies = sandbox.scratch().path().join("policies");
    std::fs::create_dir_all(policies.join("templates")).unwrap();
    std::fs::write(policies.join("Chart.yaml"), "apiVersion: v2\nname: policies\nversion: 1.0.0\n").unwrap();
    std::fs::write(policies.join("templates/policy.yaml"), policy.to_string()).unwrap();
    let install = ["install", "policies", policies.to_str().unwrap(), "--wait", "--timeout=60s"];
    sandbox.tool("helm", &install).await.success().unwrap();
    sandbox.object(crate::pipelines::API, "TenantPolicy", sandbox.id()).remove().await;
}

#[tokio::test]
async fn the_chart_has_helm_wait_for_exactly_the_kinds_whose_controllers_run() {
    let sandbox = support::sandbox(&[]).await;
    let chart = repository::root().join("charts/bowline");
    let all = "fleetManagement.enforceTenantPolicies=true,fleetManagement.controllers.pipeline=false".to_owned()
        + &["pipelineDiscovery", "collector", "collectorDiscovery", "remoteAttributePolicy", "externalAttributeSync"]
            .map(|controller| format!(",fleetManagement.controllers.{controller}=true"))
            .concat();
    for (values, pipelines, others) in [("clusterId=test", true, false), (all.as_str(), false, true)] {
        let chart = chart.to_str().unwrap();
        let args =
            ["template", chart, "--kube-version=1.30.0", "--set=clusterId=test,signoz.enabled=false", "--set", values];
        let rendered = documents(&sandbox.tool("helm", &args).await.success().unwrap());
        let ours: Vec<_> = rendered.iter().filter(|it| it["spec"]["group"] == "fleetmanagement.grafana.com").collect();
        assert_eq!(ours.len(), 7);
        for crd in ours {
            let kind = &crd["spec"]["names"]["kind"];
            let status = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"];
            let awaited = status["default"] == json!({"observedGeneration": -1});
            assert_eq!(awaited, if kind == "Pipeline" { pipelines } else { others }, "{kind} with {values}");
        }
    }
}
