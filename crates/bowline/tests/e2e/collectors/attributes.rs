//! Merging, owners, drift and taking over.

use bowline_testbed::background::http_client;
use bowline_testbed::process::free_port;

use super::*;

fn owners(collector: &Value) -> Vec<String> {
    let owners = collector["status"]["attributeOwners"].as_array().unwrap();
    let name = |owner: &Value| owner["ownerName"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    owners.iter().map(name).collect()
}

#[tokio::test]
async fn each_key_has_its_true_owner_and_others_attributes_stay() {
    let site = Site::new(&["a"]).await;
    site.stack.set_remote("a", "theirs", "kept");
    let source = cmdb(&json!([{"host": "a", "env": "sync"}]));
    let collector = site.collector("a", json!({"env": "spec", "team": "spec"})).await;
    let first = site.policy("first", json!({"team": "first", "tier": "first"})).await;
    let second = site.policy("second", json!({"tier": "second", "zone": "second"})).await;
    let sync = site.sync("cmdb", http(&source)).await;
    let metrics = format!("127.0.0.1:{}", free_port());
    let operator = site.operator().flag("metrics-bind-address", &metrics).flag("metrics-secure", "false");
    let _operator = operator.flag("default-resources-interval", "1s").start().await;

    let merged = json!({"env": "sync", "team": "spec", "tier": "first", "zone": "second", "theirs": "kept"});
    site.shows("a", merged.clone()).await;
    assert_eq!(owners(&collector.ready().await), ["cmdb", "a", "first", "second"]);
    assert_eq!(first.ready().await["status"]["matchedCollectorIDs"], json!(["a"]));

    site.stack.set_remote("a", "zone", "edited");
    site.shows("a", merged).await;

    let expected = [
        r#"bowline_resources{kind="Collector",ready="True",reason="Synced"} 1"#,
        r#"bowline_resources{kind="RemoteAttributePolicy",ready="True",reason="Matched"} 2"#,
        r#"bowline_drift_undone_total{kind="Collector"} 1"#,
        r#"fleet_resource_synced_total{kind="ExternalAttributeSync",reason="Synced"}"#,
        &format!(r#"fleet_external_sync_owned_keys{{namespace="{}",name="cmdb"}} 1"#, site.sandbox.id()),
    ];
    wait::eventually("the metrics", async || {
        let reply = http_client().get(format!("http://{metrics}/metrics")).send().await.unwrap();
        let text = reply.text().await.unwrap();
        expected.iter().find(|line| !text.contains(**line)).map_or(Ok(()), |line| Err(format!("no {line}")))
    })
    .await;

    sync.remove().await;
    first.remove().await;
    let merged = json!({"env": "spec", "team": "spec", "tier": "second", "zone": "second", "theirs": "kept"});
    site.shows("a", merged).await;

    second.patch(json!({"spec": {"selector": {"matchers": ["collector.os=plan9"]}}})).await;
    second.condition("Ready", "False", "NoMatch").await;
    assert_eq!(site.remote("a"), json!({"env": "spec", "team": "spec", "theirs": "kept"}));

    collector.remove().await;
    assert_eq!(site.remote("a"), json!({"theirs": "kept"}));
}

#[tokio::test]
async fn one_collector_resource_holds_an_id_even_across_connections() {
    let site = Site::new(&[]).await;
    let _operator = site.operator().start().await;
    let first = site.collector("a", json!({"team": "web", "old": "1"})).await;
    first.condition("Ready", "False", "NotRegistered").await;
    site.stack.register("a", &[]);
    first.ready().await;

    let [(_, url), (_, username), (_, password)] = site.stack.env();
    let secret = site.sandbox.secret("stack", &[("password", &password)]).await;
    let basic = json!({
        "username": {"value": username},
        "password": {"valueFrom": {"secretKeyRef": {"name": "stack", "key": "password"}}},
    });
    let connection = json!({
        "apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": {"name": "stack"},
        "spec": {"type": "fleet-management", "endpoint": {"value": url}, "auth": {"basic": basic}},
    });
    site.sandbox.apply_value(&connection).await;
    let spec = json!({"id": "a", "remoteAttributes": {"team": "web"}, "connectionRef": {"name": "stack"}});
    let second = site.apply("Collector", "renamed", spec).await;
    let message = second.condition("Ready", "False", "Conflict").await;
    assert!(message.contains(&format!("{}/a ", site.sandbox.id())), "{message}");

    site.stack.reset_counts();
    first.remove().await;
    second.ready().await;
    assert_eq!(site.remote("a"), json!({"team": "web"}));
    assert_eq!(site.stack.server().count(&When::writes().body("team")), 0);

    // As when the namespace is deleted, the credential goes before the resource does.
    secret.remove().await;
    second.condition("Ready", "False", "SyncFailed").await;
    second.remove().await;
    assert_eq!(site.remote("a"), json!({}));
}

#[tokio::test]
async fn a_bad_value_or_pattern_is_reported_and_harms_nothing_else() {
    let site = Site::new(&["a"]).await;
    let collector = site.collector("a", json!({})).await;
    let policy = site.policy("p", json!({"long": "x".repeat(151), "team": "web"})).await;
    let _operator = site.operator().start().await;

    let message = collector.condition("Ready", "False", "ValidationError").await;
    assert!(message.contains("\"long\" of RemoteAttributePolicy") && message.contains("150"), "{message}");
    policy.condition("Ready", "False", "ValidationError").await;
    assert_eq!(site.remote("a"), json!({"team": "web"}));
    assert_eq!(site.stack.server().count(&When::any().body("xxx")), 0);

    let typo = json!({"attributes": {"long": null}, "selector": {"matchers": ["collector.os=~(lin"]}});
    policy.patch(json!({"spec": typo})).await;
    let message = policy.condition("Ready", "False", "ValidationError").await;
    assert!(message.contains("spec.selector.matchers[0]"), "{message}");
    collector.ready().await;
    assert_eq!(site.remote("a"), json!({"team": "web"}));

    let matchers = ["collector.os=~inu", "collector.id=a", "collector.ID=a"];
    policy.patch(json!({"spec": {"selector": {"matchers": matchers}}})).await;
    assert_eq!(policy.ready().await["status"]["matchedCount"], 1);
}

#[tokio::test]
async fn disabled_kinds_and_dry_runs_change_nothing() {
    let site = Site::new(&["a"]).await;
    let source = cmdb(&json!([{"host": "a", "env": "sync"}]));
    let collector = site.collector("a", json!({"team": "web"})).await;
    site.policy("p", json!({"tier": "policy"})).await;
    site.sync("cmdb", http(&source)).await;
    let settings = site.operator().without("enable-policy-controller").without("enable-external-sync-controller");

    let dry = settings.clone().flag("dry-run", "true").start().await;
    assert!(dry.logged("would update collectors").await.contains("web"));
    assert_eq!((site.stack.writes(), kube_writes(&dry)), (0, vec![]));
    drop(dry);

    let _operator = settings.start().await;
    collector.ready().await;
    assert_eq!(site.remote("a"), json!({"team": "web"}));
    assert_eq!(source.count(&When::any()), 0);
}

#[tokio::test]
async fn what_the_old_operator_left_is_taken_over_by_reading() {
    let site = Site::new(&["a", "b"]).await;
    let namespace = site.sandbox.id();
    let source = cmdb(&json!([]));
    source.with(|cmdb| cmdb.0 = Reply::empty(500));
    let attributes = json!({"env": "prod", "team": "web", "tier": "1", "zone": "x"});
    // It named the first resource of a layer as the owner of all the layer's keys.
    let owners = [
        ("env", "ExternalAttributeSync", "another"),
        ("team", "Collector", "a"),
        ("tier", "RemoteAttributePolicy", "first"),
        ("zone", "RemoteAttributePolicy", "first"),
    ];
    let owners = owners.map(|(key, kind, name)| {
        json!({"key": key, "ownerKind": kind, "ownerName": format!("{namespace}/{name}"), "value": attributes[key]})
    });
    let ready = json!([{
        "type": "Ready", "status": "True", "reason": "Synced", "message": "",
        "observedGeneration": 1, "lastTransitionTime": "2026-01-01T00:00:00Z",
    }]);
    let a = site.collector("a", json!({"team": "web"})).await;
    site.stack.edit_collector("a", |collector| collector["remoteAttributes"] = attributes.clone());
    let b = site.apply("Collector", "b", json!({"id": "b", "name": "Edge", "enabled": false})).await;
    site.stack.set_remote("b", "theirs", "kept");
    for (collector, owners) in [(&a, json!(owners)), (&b, Value::Null)] {
        collector.patch(json!({"metadata": {"finalizers": [FINALIZER]}})).await;
        let status =
            json!({"observedGeneration": 1, "registered": true, "conditions": ready, "attributeOwners": owners});
        collector.patch_status(status).await;
    }
    for (name, attributes) in [("first", json!({"tier": "1"})), ("second", json!({"zone": "x"}))] {
        let spec = json!({"selector": {"collectorIDs": ["a"]}, "attributes": attributes});
        site.apply("RemoteAttributePolicy", name, spec).await;
    }
    let sync = site.sync("cmdb", http(&source)).await;
    let claims = json!([{"collectorID": "a", "attributes": {"env": "prod"}}]);
    sync.patch_status(json!({"recordsApplied": 1, "ownedKeys": claims})).await;

    let _operator = site.operator().start().await;
    sync.condition("Ready", "False", "SourceFailed").await;
    assert_eq!(b.event("SettingsApplied").await["type"], "Warning");
    b.wait("to show its name", |b| b["status"]["name"] == "Edge").await;
    assert_eq!(self::owners(&a.force_sync().await), ["cmdb", "a", "first", "second"]);

    assert_eq!(site.remote("a"), attributes);
    let b = site.stack.collector("b").unwrap();
    assert_eq!((&b["enabled"], &b["remoteAttributes"]), (&json!(false), &json!({"theirs": "kept"})));
    assert_eq!((site.stack.writes(), site.stack.calls("UpdateCollector")), (1, 1));
}

#[tokio::test]
async fn placeholders_are_filled_in_for_collectors_and_policies() {
    let site = Site::new(&["a"]).await;
    let _operator = site.operator().start().await;
    site.collector("a", json!({"cluster": "${bowline.cluster}"})).await;
    site.policy("all", json!({"team": "${bowline.namespace}", "text": "$${bowline.namespace}"})).await;
    let id = site.sandbox.id();
    site.shows("a", json!({"cluster": id, "team": id, "text": "${bowline.namespace}"})).await;
}
