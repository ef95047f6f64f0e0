//! `bowline doctor`.

use bowline_testbed::fleet_management::FleetManagement;
use bowline_testbed::grafana::{Grafana, Kind, Profile, Role};
use bowline_testbed::process::{Output, Scratch};
use serde_json::{Value, json};

use super::{assert_has, command, exits, items, reports};
use crate::admission::Hook;
use crate::support;

pub(super) fn outcome<'a>(report: &'a Value, name: &str) -> &'a Value {
    &items(&report["checks"])
        .iter()
        .find(|check| check["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {report:#}"))["outcome"]
}

#[tokio::test]
async fn a_sound_install_passes_and_the_write_test_leaves_nothing_behind() {
    let sandbox = support::sandbox(&["grafana", "fleet-management"]).await;
    let (grafana, stack) = (Grafana::cloud(), FleetManagement::start());
    let hook = Hook::install(&sandbox).await;
    let operator = hook.self_certified(sandbox.operator()).envs(grafana.env()).envs(stack.env()).start().await;
    hook.answering().await;

    let report = reports(0, &operator.cli(&["doctor", "--service-account", "bowline", "-o", "json"]).await);
    for name in ["grafana CRDs", "fleet-management CRDs", "rights", "webhook", "credential", "version", "SLO plugin"] {
        assert_eq!(outcome(&report, name), "ok", "{name}: {report:#}");
    }
    assert_eq!((grafana.writes().len(), stack.writes()), (0, 0));

    let output = operator.cli(&["doctor", "--write-test"]).await;
    let passed = ["GrafanaAlertRule", "GrafanaDashboard", "GrafanaSLO", "Pipeline"]
        .map(|kind| format!("ok    {kind} write test"));
    assert_has(exits(0, &output), &passed.each_ref().map(String::as_str));
    assert_has(
        &output.stdout,
        &[
            "the ownership mark is kept",
            "a second create of the same object is refused",
            "a pipeline name with a hyphen",
        ],
    );
    for kind in [Kind::Rule, Kind::Dashboard, Kind::Slo, Kind::Folder] {
        assert_eq!(grafana.uids(kind), [""; 0], "{kind:?}");
    }
    assert_eq!(stack.pipelines(), [Value::Null; 0]);
}

#[tokio::test]
async fn the_write_test_touches_nothing_but_its_own_scratch_objects() {
    let (sandbox, grafana) = (support::sandbox(&["grafana", "fleet-management"]).await, Grafana::cloud());
    let hook = Hook::install(&sandbox).await;
    let stack = FleetManagement::start();
    let operator = hook.self_certified(sandbox.operator()).envs(grafana.env()).envs(stack.env()).start().await;
    hook.answering().await;
    for kind in support::grafana::KINDS {
        sandbox.apply_value(&support::grafana::manifest(kind, "kept", "Kept")).await.ready().await;
    }
    // As another doctor's run, under way at the same time, would have it.
    grafana.seed(Kind::Dashboard, json!({"title": "bowline_doctor_aaaaaaaa"}));
    let everything = || [Kind::Rule, Kind::Dashboard, Kind::Folder].map(|kind| grafana.all(kind));
    let before = (everything(), grafana.uids(Kind::Slo));

    assert_has(exits(0, &operator.cli(&["doctor", "--write-test"]).await), &["ok    GrafanaDashboard write test"]);
    assert_eq!((everything(), grafana.uids(Kind::Slo)), before);
}

#[tokio::test]
async fn each_fault_is_named_with_its_fix() {
    let sandbox = support::exclusive(&["grafana"]).await;
    let crd = |plural: &str| {
        sandbox.object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            &format!("{plural}.monitoring.grafana-operator.io"),
        )
    };
    let field = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/suspend";
    crd("grafanaslos").patch(json!([{"op": "remove", "path": field}])).await;
    Hook::install(&sandbox).await;
    let grafana = Grafana::cloud();
    let environment = [("GRAFANA_CLOUD_URL", grafana.url()), ("GRAFANA_CLOUD_API_KEY", "an-expired-token".to_owned())];
    let environment = environment.each_ref().map(|(name, value)| (*name, value.as_str()));

    let output = sandbox.run(&["doctor", "--service-account", "nobody"], &environment).await;
    let expected = [
        "FAIL  grafana CRDs: these differ from this version's, and may drop its fields: GrafanaSLO",
        "fix: upgrade the chart, or: bowline crds --backends grafana",
        "FAIL  rights: service account",
        "FAIL  webhook:",
        "FAIL  credential:",
        "warn  operator: no Deployment",
    ];
    assert_has(exits(1, &output), &expected);
    assert!(!output.stdout.contains("an-expired-token"));
}

#[tokio::test]
async fn a_backend_that_is_not_set_up_raises_nothing_until_a_resource_needs_it() {
    let (sandbox, grafana) = (support::exclusive(&["grafana", "signoz", "fleet-management"]).await, Grafana::cloud());
    let connected = grafana.env();
    let connected = connected.each_ref().map(|(name, value)| (*name, value.as_str()));
    // The outcome of each area's check of a credential.
    let credentials = async |flags: &[&str], environment: &[(&str, &str)]| {
        let output = sandbox.run(&[&["doctor", "-o", "json"], flags].concat(), environment).await;
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        let checks = items(&report["checks"]).iter().filter(|check| check["name"] == "credential");
        Value::from_iter(checks.map(|check| (check["area"].as_str().unwrap(), check["outcome"].clone())))
    };
    let (sound, absent) = ("grafana, default connection", ["--fleet-management-secret=absent"]);

    let nothing = json!({"grafana": "warning", "signoz": "warning", "fleet-management": "warning"});
    assert_eq!(credentials(&[], &[]).await, nothing);
    assert_eq!(credentials(&["--grafana-secret=misspelt"], &[]).await[sound], "failed");
    assert_eq!(credentials(&[], &connected).await, json!({sound: "ok"}));
    assert_eq!(credentials(&absent, &connected).await, json!({sound: "ok", "fleet-management": "fact"}));

    sandbox.apply_value(&crate::pipelines::pipeline("waiting", json!({}))).await;
    assert_eq!(credentials(&[], &connected).await, json!({sound: "ok", "fleet-management": "warning"}));
    let failed = json!({sound: "ok", "fleet-management, default connection": "failed"});
    assert_eq!(credentials(&absent, &connected).await, failed);
}

async fn doctor(grafana: &Grafana, args: &[&str]) -> Output {
    let folder = Scratch::new("doctor").unwrap();
    let mut command = command(&folder);
    command.envs(grafana.env()).args(["doctor", "--no-cluster"]).args(args);
    Output::of(command).await.unwrap()
}

#[tokio::test]
async fn the_write_test_passes_on_every_release_and_doctor_says_what_each_lacks() {
    let limits = ["nestedFolders", "spec.record needs", "spec.keepFiringFor needs", "removing empty folders"];
    for (profile, first_limit) in Profile::ALL.into_iter().zip([0, 1, 1, 3, 3, 4, 4]) {
        let grafana = Grafana::of(profile);
        let output = doctor(&grafana, &["--write-test"]).await;
        let passed =
            ["ok    GrafanaAlertRule write test", "ok    GrafanaDashboard write test", "only the pause takes effect"];
        assert_has(exits(0, &output), &passed);
        let named: Vec<_> = limits.into_iter().filter(|limit| output.stdout.contains(limit)).collect();
        assert_eq!(named, limits[first_limit..], "{profile:?}");
        assert_eq!([Kind::Rule, Kind::Dashboard].map(|kind| grafana.uids(kind).len()), [0, 0]);
    }
}

#[tokio::test]
async fn a_release_that_is_too_old_fails_and_grafana_10_is_said_to_need_an_admin() {
    let grafana = Grafana::of(Profile::V10_4);
    grafana.with(|state| (state.minor, state.role) = (2, Role::Editor));
    let expected =
        ["FAIL  version: Grafana 10.2.0 is older than 10.4", "spec.notificationSettings needs", "the Admin role"];
    assert_has(exits(1, &doctor(&grafana, &[]).await), &expected);
}
