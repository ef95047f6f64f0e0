//! What is admitted and what is refused, whoever writes it.

use std::{fs, path::Path};

use bowline_testbed::{
    cluster::documents,
    fleet_management::FleetManagement,
    repository,
    server::{Reply, Request, StandIn},
};

use super::*;

/// The manifests in `folder` by file name, labelled for this test's webhook.
fn manifests(folder: &Path, sandbox: &Sandbox) -> Vec<(String, Value)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        for mut manifest in documents(&fs::read_to_string(entry.path()).unwrap()) {
            manifest["metadata"]["labels"][TEST_LABEL] = sandbox.id().into();
            found.push((entry.file_name().into_string().unwrap(), manifest));
        }
    }
    // An update comes after what it updates.
    found.sort_by_key(|(file, _)| (file.starts_with("update"), file.clone()));
    found
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_replaced_operators_samples_reconcile_and_its_faulty_ones_are_refused() {
    let corpus = repository::corpus("corpus/fleet-management");
    let scene = Scene::new(Behaviour { identifier_names: true, ..Behaviour::default() }).await;
    let (sandbox, stack) = (&scene.sandbox, &scene.stack);
    stack.register("edge-host-42", &[("collector.os", "linux"), ("env", "prod")]);
    let hosts = json!([{"hostname": "edge-host-42", "env": "prod", "region": "eu-west-2"}]);
    let cmdb = StandIn::start_tls(move |_: &Request| Reply::json(200, &hosts));
    sandbox.secret("cmdb-credentials", &[("bearer-token", "t0ken"), ("ca.crt", cmdb.ca_pem().unwrap())]).await;

    let hook = Hook::install(sandbox).await;
    let mut operator =
        scene.operator().flag("external-source-allow", "127.0.0.1/32").flag("enable-tenant-policy-enforcement", "true");
    for controller in ["collector", "policy", "external-sync", "collector-discovery", "pipeline-discovery"] {
        operator = operator.flag(&format!("enable-{controller}-controller"), "true");
    }
    let _operator = hook.self_certified(operator).start().await;
    hook.answering().await;

    let mut valid = manifests(&corpus.join("valid"), sandbox);
    assert_eq!(valid.len(), 11);
    // The hand-made Collector goes first, or the discovery would mirror it under the same name.
    valid.sort_by_key(|(_, manifest)| manifest["kind"] != "Collector");
    for (file, mut manifest) in valid {
        rehearse(sandbox, &manifest).await.unwrap_or_else(|refusal| panic!("{file}: {refusal}"));
        if let Some(url) = manifest.pointer_mut("/spec/source/http/url") {
            *url = cmdb.url().into();
        }
        sandbox.apply_value(&manifest).await.ready().await;
    }
    assert_eq!(stack.pipelines().len(), 4);
    assert_eq!(stack.pipeline("test_alloy_pipeline").unwrap()["matchers"][1], "environment=\"staging\"");
    let merged = json!({"env": "prod", "region": "eu-west-2", "team": "platform"});
    wait::until("the attributes", || stack.collector("edge-host-42").unwrap()["remoteAttributes"] == merged).await;

    let faults = [
        ("collector_invalid_id_change.yaml", "spec.id", "immutable"),
        ("collector_invalid_reserved_key.yaml", "spec.remoteAttributes", "collector."),
        ("invalid-mismatch-pipeline.yaml", "spec.contents", "set configType to Alloy"),
        ("pipeline_invalid_matcher_syntax.yaml", "spec.matchers[0]", "use '='"),
        ("pipeline_invalid_oversized_matcher.yaml", "spec.matchers[0]", "200"),
        ("policy_invalid_empty_selector.yaml", "spec.selector", "collectorIDs"),
        ("tenant_policy_invalid_matcher_syntax.yaml", "spec.requiredMatchers[0]", "use '='"),
    ];
    let invalid = manifests(&corpus.join("invalid"), sandbox);
    assert_eq!(invalid.len(), faults.len());
    for ((file, manifest), (expected, field, advice)) in invalid.iter().zip(faults) {
        assert_eq!(file, expected);
        let applied = sandbox.try_apply_value(manifest).await;
        assert_refused(applied.clone(), field);
        assert_refused(applied, advice);
    }
}

#[tokio::test]
async fn every_backend_and_every_disabled_kind_is_checked() {
    let scene = Scene {
        sandbox: crate::support::sandbox(&["fleet-management", "grafana"]).await,
        stack: FleetManagement::start(),
    };
    let sandbox = &scene.sandbox;
    let hook = Hook::install(sandbox).await;
    let _operator = hook.self_certified(scene.operator()).start().await;
    hook.answering().await;

    let policy = json!({"selector": {"matchers": ["a=b,c=d"]}, "attributes": {"k": "v"}});
    assert_refused(rehearse(sandbox, &manifest("RemoteAttributePolicy", "off", policy)).await, "more than one '='");
    let dashboard = json!({
        "apiVersion": "monitoring.grafana-operator.io/v1alpha1",
        "kind": "GrafanaDashboard",
        "metadata": {"name": "broken"},
        "spec": {"json": "{\"title\": "},
    });
    assert_refused(rehearse(sandbox, &dashboard).await, "denied the request");

    let mut blank = pipeline("blank", json!({}));
    blank["metadata"]["labels"] = json!({"team": null});
    blank["metadata"]["annotations"] = json!({"note": null});
    rehearse(sandbox, &blank).await.unwrap();

    sandbox.take_warnings();
    rehearse(sandbox, &pipeline("logs", json!({"matchers": ["a=~("]}))).await.unwrap();
    assert!(sandbox.take_warnings().concat().contains("is not a valid pattern"));

    for (file, mut example) in manifests(&repository::root().join("examples/fleet-management"), sandbox) {
        example["metadata"]["namespace"] = Value::Null;
        rehearse(sandbox, &example).await.unwrap_or_else(|refusal| panic!("{file}: {refusal}"));
        assert_eq!(sandbox.take_warnings(), [""; 0], "{file}");
    }
}

#[tokio::test]
async fn an_old_invalid_object_can_be_suspended_and_released_even_while_the_webhook_is_down() {
    let scene = Scene::new(Behaviour::default()).await;
    let mut invalid = pipeline("old", json!({"configType": "OpenTelemetryCollector"}));
    invalid["metadata"]["finalizers"] = json!(["example.com/held"]);
    let old = scene.sandbox.apply_value(&invalid).await;
    let hook = Hook::install(&scene.sandbox).await;
    let mut operator = hook.self_certified(scene.operator()).start().await;
    hook.answering().await;

    old.patch(json!({"spec": {"suspend": true}})).await;
    assert_refused(old.try_patch(json!({"spec": {"contents": "still: wrong"}})).await, "spec.contents");

    operator.kill();
    assert_refused(old.try_patch(json!({"metadata": {"labels": {"a": "b"}}})).await, "failed calling webhook");
    old.rip_out().await;
}
