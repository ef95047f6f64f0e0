//! A mistake gives a message that says what to fix, and stops nothing else.

use std::io::Write;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bowline_testbed::server::{Fault, Reply};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn bad_dashboards_say_what_to_fix_while_the_others_go_on() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let bomb = STANDARD.encode(gzip(&[b' '; 1 << 20]).repeat(300));
    let unfilled = json!({"title": "T", "__inputs": [{"name": "DS_LOKI", "type": "datasource"}], "panels": [{"datasource": "${DS_LOKI}"}]});
    let refusal = Reply::json(400, &json!({"message": "this title is not welcome"}));
    scene.grafana.inject(When::writes().body("unwelcome"), Fault::Reply(refusal));
    let cases = [
        (
            "syntax",
            json!({"json": "{\n  \"title\": oops\n}"}),
            "InvalidSpec",
            "spec.json: is not valid JSON: expected value at line 2",
        ),
        ("bomb", json!({"json": null, "gzipJson": bomb}), "InvalidSpec", "spec.gzipJson: unpacks to more than 16 MiB"),
        ("input", json!({"json": unfilled.to_string()}), "InvalidSpec", "needs the input DS_LOKI"),
        ("unwelcome", json!({"folder": "in-vain"}), "Rejected", "this title is not welcome"),
        (
            "source",
            json!({"json": null, "configMapRef": {"name": "absent", "key": "k"}}),
            "DependencyNotReady",
            "ConfigMap \"absent\" does not exist",
        ),
    ];
    let mut objects = Vec::new();
    for (name, changes, reason, words) in cases {
        let object = scene.apply(Kind::Dashboard, name, changes).await;
        let ready = if reason == "DependencyNotReady" { "Unknown" } else { "False" };
        assert_says(&object.condition("Ready", ready, reason).await, words);
        objects.push(object);
    }
    let packed = json!({"json": null, "gzipJson": STANDARD.encode(gzip(br#"{"title": "Packed"}"#))});
    let (_, good) = scene.ready(Kind::Dashboard, "good", packed).await;
    assert_eq!(scene.title(Kind::Dashboard, &good).as_deref(), Some("Packed"));
    assert_eq!((scene.grafana.uids(Kind::Dashboard), scene.folders()), (vec![good], vec![]));

    objects[0].patch(json!({"spec": titled(Kind::Dashboard, "Mended")})).await;
    objects[0].ready().await;
    for object in objects {
        object.remove().await;
    }
}

#[tokio::test]
async fn a_broken_edit_leaves_the_working_object_in_place() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (dashboard, dashboard_uid) = scene.ready(Kind::Dashboard, "works", json!({})).await;
    dashboard.patch(json!({"spec": {"json": "{"}})).await;
    dashboard.condition("Ready", "False", "InvalidSpec").await;

    // Unlocking deletes the rule and makes it again, which must not start if it cannot end.
    let (rule, rule_uid) = scene.ready(Kind::Rule, "works", json!({})).await;
    rule.patch(json!({"spec": {"editable": true, "notificationSettings": {"receiver": "nobody"}}})).await;
    rule.condition("Ready", "Unknown", "DependencyNotReady").await;

    assert_eq!(scene.title(Kind::Dashboard, &dashboard_uid), scene.title(Kind::Rule, &rule_uid));
    assert_eq!((scene.title(Kind::Rule, &rule_uid).as_deref(), scene.grafana.deleted()), (Some("works"), vec![]));
}

#[tokio::test]
async fn a_missing_contact_point_or_a_quota_heals_without_an_edit() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let rule = scene.apply(Kind::Rule, "routed", json!({"notificationSettings": {"receiver": "on-call"}})).await;
    assert_says(&rule.condition("Recoverable", "True", "DependencyNotReady").await, "on-call");
    scene.grafana.add_receiver("on-call");
    rule.ready().await;

    for kind in KINDS {
        scene.grafana.with(|state| state.quota.insert(kind, 0));
        let object = scene.apply(kind, "one-too-many", json!({})).await;
        assert_says(&object.condition("Recoverable", "True", "QuotaReached").await.to_lowercase(), "quota");
        scene.grafana.with(|state| state.quota.clear());
        object.ready().await;
    }
}

#[tokio::test]
async fn the_api_server_refuses_specs_that_contradict_themselves() {
    let scene = Scene::new().await;
    let steps = json!([{"refId": "A", "model": {}}]);
    let indicator = |kind: &str, params: Value| json!({"indicator": {"type": kind, "source": "p", "params": params}});
    for (kind, changes, words) in [
        (Kind::Rule, json!({"data": steps, "condition": "A"}), "exactly one of expr and data"),
        (Kind::Rule, json!({"expr": null, "threshold": null, "data": steps}), "data needs condition"),
        (Kind::Rule, json!({"datasourceUid": null}), "expr needs datasourceUid"),
        (Kind::Rule, json!({"record": {"metric": "m"}}), "takes no threshold"),
        (Kind::Rule, json!({"threshold": "0.05"}), "spec.threshold"),
        (Kind::Rule, json!({"for": "1.5h"}), "spec.for"),
        (Kind::Rule, json!({"uid": "a/b"}), "spec.uid"),
        (Kind::Dashboard, json!({"json": null}), "exactly one of json, gzipJson, configMapRef"),
        (Kind::Dashboard, json!({"gzipJson": "x"}), "exactly one of json, gzipJson, configMapRef"),
        (Kind::Slo, json!({"target": 100}), "spec.target"),
        (Kind::Slo, indicator("ratio", json!({"good": "g"})), "a ratio takes"),
        (Kind::Slo, indicator("freeform", json!({"good": "g", "query": "q"})), "only params.query"),
    ] {
        let refusal = scene.cluster.try_apply_value(&manifest(kind, "bad", changes)).await.expect_err(words);
        assert_says(&refusal.message, words);
    }
}
