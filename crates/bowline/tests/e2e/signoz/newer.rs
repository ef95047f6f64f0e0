//! Formats that are newer than Bowline, and how they are told from mistakes.

use bowline_testbed::cluster::{Sandbox, documents};
use bowline_testbed::server::When;
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{Generation, Kind, SigNoz};
use serde_json::{Value, json};

use super::{Scene, Server, amend, id_of, terminal};
use crate::admission::{Hook, rehearse};
use crate::moving_in::holds;
use crate::support;

const CHART: &str = "/spec/panels/logs/spec/plugin";
const SOURCE: &str = "/spec/panels/logs/spec/queries/0/spec/plugin";

/// A sample whose object at `parent` has `value` in `field`.
fn sample_with(kind: Kind, parent: &str, field: &str, value: Value) -> Value {
    let mut body = samples::body(kind, "sample", "first");
    body.pointer_mut(parent).unwrap()[field] = value;
    samples::manifest(kind, "sample", Form::Typed, &body)
}

fn template(manifest: &Value) -> &Value {
    &manifest["spec"]["objectTemplate"]["spec"]
}

/// A chart that uses the names of known settings for other things.
fn gauge() -> Value {
    let settings =
        json!({"thresholds": [{"at": 0.5}], "legend": false, "text": {"size": 0}, "axes": null, "arc": [0, 270]});
    sample_with(
        Kind::Dashboard,
        "/spec/panels/logs/spec",
        "plugin",
        json!({"kind": "acme/GaugePanel", "spec": settings}),
    )
}

/// The exit code of `bowline validate`, and what it printed.
async fn validate(sandbox: &Sandbox, manifest: &Value) -> (Option<i32>, String) {
    sandbox.scratch().write("sample.json", manifest.to_string()).unwrap();
    let output = sandbox.run(&["validate", "sample.json"], &[]).await;
    (output.code, output.stdout + &output.stderr)
}

/// A scene whose operator is also the webhook.
async fn guarded() -> (Scene, bowline_testbed::cluster::Operator) {
    let sandbox = support::sandbox(&["signoz", "fleet-management"]).await;
    let server = Server::of(SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &server.url, &server.key).await;
    let (hook, scene) = (Hook::install(&sandbox).await, Scene { sandbox, server });
    let operator = hook.self_certified(scene.settings()).start().await;
    hook.answering().await;
    (scene, operator)
}

#[tokio::test]
async fn what_is_new_in_signoz_is_warned_of_stored_and_sent_whole() {
    let (scene, _operator) = guarded().await;
    let query = json!({"type": "builder_join", "spec": {"name": "A", "left": {"name": "B"}, "order": "any"}});
    let chat = json!({"kind": "mattermost", "spec": {"webhookUrl": samples::NOWHERE, "fields": {"a": 0}}});
    for (manifest, field) in [
        (gauge(), "plugin.kind"),
        (sample_with(Kind::Dashboard, SOURCE, "kind", json!("acme/GraphQuery")), "queries[0].spec.plugin.kind"),
        (sample_with(Kind::Dashboard, CHART, "spec", json!({"legend": {"wrap": false}})), "legend.wrap"),
        (sample_with(Kind::Dashboard, CHART, "spec", json!({"legend": {"position": "top"}})), "legend.position"),
        (sample_with(Kind::SavedView, "/spec", "queries", json!([query])), "queries[0].type"),
        (sample_with(Kind::SavedView, "", "source", json!("profiles")), "source"),
        (sample_with(Kind::Rule, "", "alertType", json!("PROFILES_BASED_ALERT")), "alertType"),
        (sample_with(Kind::NotificationChannel, "", "config", chat), "config.kind"),
    ] {
        let (code, said) = validate(&scene, &manifest).await;
        assert!(code == Some(0) && said.contains("warning") && said.contains(field), "{said}");
        scene.take_warnings();
        scene.signoz().clear_calls();
        let resource = scene.apply_value(&manifest).await;
        let warnings = scene.take_warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(field), "{field}: {warnings:?}");

        // Whether this SigNoz has it is for SigNoz to say.
        let judged = |it: &Value| it["status"]["observedGeneration"] == it["metadata"]["generation"];
        assert_eq!(template(&resource.wait("to be judged", judged).await), template(&manifest));
        let sent = scene.signoz().matching(&When::call("POST", "/api/"))[0].request.json().unwrap();
        assert!(holds(&sent, template(&manifest)), "{field}: {sent}");
        resource.remove().await;
    }
}

#[tokio::test]
async fn an_unknown_panel_arrives_and_so_does_a_zero_that_is_added_to_it() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    scene.signoz().with(|state| state.later_panels.push("acme/GaugePanel".to_owned()));
    let _operator = scene.start().await;
    let area = json!({"kind": "signoz/AreaChartPanel", "spec": {}});
    for (manifest, added) in [
        (gauge(), json!({"needle": false})),
        (
            sample_with(Kind::Dashboard, "/spec/panels/logs/spec", "plugin", area),
            json!({"chartAppearance": {"fillOpacity": 0}}),
        ),
    ] {
        let dashboard = scene.apply_value(&manifest).await;
        let chart = async || {
            let row = scene.person().get(Kind::Dashboard, &id_of(&dashboard).await).await.unwrap();
            row.pointer(CHART).unwrap().clone()
        };
        assert!(holds(&chart().await, template(&manifest).pointer(CHART).unwrap()));
        amend(&dashboard, json!({"spec": {"panels": {"logs": {"spec": {"plugin": {"spec": added}}}}}})).await;
        assert!(holds(&chart().await["spec"], &added), "{added}");
        scene.signoz().clear_calls();
        dashboard.force_sync().await;
        assert_eq!(scene.signoz().count(&When::writes()), 0);
        dashboard.remove().await;
    }
}

fn mistakes() -> [(Value, &'static str); 10] {
    let query = &format!("{SOURCE}/spec");
    [
        (sample_with(Kind::Dashboard, CHART, "kind", json!("signoz/TimeseriesPanel")), "signoz/TimeSeriesPanel"),
        (sample_with(Kind::Dashboard, CHART, "spec", json!({"legned": {}})), "\"legend\""),
        (sample_with(Kind::Dashboard, CHART, "spec", json!({"formatting": {"decimalPrecision": 9}})), "0 to 4"),
        // What an earlier CRD leaves of a text panel.
        (
            sample_with(
                Kind::Dashboard,
                "/spec/panels/logs/spec",
                "plugin",
                json!({"kind": "signoz/TextPanel", "spec": {}}),
            ),
            "text: is required",
        ),
        (sample_with(Kind::Dashboard, query, "signal", json!("log")), "\"logs\""),
        (sample_with(Kind::Dashboard, "/spec/display", "title", json!("x")), "name, description"),
        (sample_with(Kind::Rule, "/condition/thresholds/spec/0", "chanels", json!(["x"])), "\"channels\""),
        (sample_with(Kind::PlannedMaintenance, "", "alertIDs", json!(["x"])), "\"alertIds\""),
        (sample_with(Kind::RoutePolicy, "", "channel", json!("x")), "not a known field"),
        (sample_with(Kind::User, "", "role", json!("admin")), "not a known field"),
    ]
}

#[tokio::test]
async fn a_mistake_in_what_is_known_is_refused_by_validate_and_the_webhook() {
    let (scene, _operator) = guarded().await;
    for (manifest, advice) in mistakes() {
        let (code, said) = validate(&scene, &manifest).await;
        assert!(code == Some(1) && said.contains(advice), "{said}");
        let refusal = rehearse(&scene, &manifest).await.unwrap_err();
        assert!(refusal.message.contains(advice), "{refusal}");
    }
}

#[tokio::test]
async fn with_no_webhook_a_mistake_is_neither_pruned_nor_sent() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    for (manifest, advice) in mistakes() {
        // As Helm 3 and Argo CD apply: the API server drops what a schema lacks, and goes on.
        let resource = scene.object(samples::API_VERSION, manifest["kind"].as_str().unwrap(), "sample");
        resource.call("PATCH", "?fieldManager=lax&fieldValidation=Ignore", Some(&manifest)).await.unwrap();
        let message = terminal(&resource, "InvalidSpec").await;
        assert!(message.contains(advice), "{message}");
        resource.remove().await;
    }
    assert_eq!(scene.signoz().count(&When::writes()), 0);
}

#[tokio::test]
async fn replacing_the_crds_takes_nothing_from_a_stored_dashboard() {
    let sandbox = support::exclusive(&[]).await;
    let ours = sandbox.crds("signoz").await;
    let mut theirs = documents(&ours).into_iter().find(|crd| crd["spec"]["names"]["kind"] == "Dashboard").unwrap();
    theirs["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
        json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    sandbox.apply_crds(&theirs.to_string()).await;
    let mut later = gauge();
    later["spec"]["objectTemplate"]["spec"]["spec"]["annotations"] = json!([{"kind": "Deployments"}]);
    let stored = sandbox.apply_value(&later).await;

    sandbox.apply_crds(&ours).await;
    let read = stored.wait("to be read by our schema", |it| it["spec"]["reclaimPolicy"] == "Delete").await;
    assert_eq!(template(&read), template(&later));
}
