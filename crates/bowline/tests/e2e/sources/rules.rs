//! What becomes of a PrometheusRule's rules.

use super::*;

#[tokio::test]
async fn rules_follow_their_object_and_each_edit_writes_only_its_own_rule() {
    let scene = Scene::new().await;
    let mut operator = scene.operator().start().await;
    let source = scene.source("all", json!({"prometheusRules": {"scope": {"cluster": "${bowline.cluster}"}}})).await;
    let object = scene.cluster.apply_value(&rules("shop", &alerts(&["A", "B", "C"]))).await;
    scene.cluster.apply_value(&rules("till", &alerts(&["D"]))).await;
    serves(&source, 4, 0).await;
    let (id, rule) = (scene.cluster.id(), scene.rule("A"));
    assert_eq!(rule["data"][0]["model"]["expr"], format!("up{{job=\"A\", cluster=\"{id}\"}} == 0"));
    assert_eq!(rule["data"][0]["datasourceUid"], bowline_testbed::grafana::PROMETHEUS);
    assert_eq!(scene.grafana.folder_path(text(&rule["folderUID"])), format!("{id}/{id}"));
    assert_ne!(rule["ruleGroup"], scene.rule("D")["ruleGroup"]);

    scene.grafana.clear_calls();
    operator.clear_kube_calls();
    scene.cluster.apply_value(&rules("shop", &alerts(&["C", "A", "B"]))).await;
    scene.cluster.apply_value(&rules("shop", &alerts(&["New", "C", "A", "B"]))).await;
    serves(&source, 5, 0).await;
    assert_eq!(scene.grafana.count(&When::writes()), 1);
    let others: Vec<_> = derived_writes(&operator).into_iter().filter(|write| !write.contains(" new-")).collect();
    assert_eq!(others, [""; 0]);

    scene.cluster.apply_value(&rules("shop", &[alert("A", "vector(1)")])).await;
    scene.shows(Kind::Rule, &["A", "D"]).await;
    wait::until("the edit", || text(&scene.rule("A")["data"][0]["model"]["expr"]).contains("vector(1)")).await;
    assert_eq!(scene.rule("A")["uid"], rule["uid"]);
    object.remove().await;
    scene.shows(Kind::Rule, &["D"]).await;
}

#[tokio::test]
async fn a_bad_rule_keeps_its_last_good_version_and_what_is_lost_is_named_once() {
    let scene = Scene::new().await;
    let mut operator = scene.operator().start().await;
    let overrides = json!([
        {"match": {"alert": "B"}, "set": {"for": "30m", "labels": {"severity": "page"}}},
        {"match": {"alert": "Watchdog"}, "drop": true},
        {"match": {"alert": "Typo"}, "drop": true},
    ]);
    let source =
        scene.source("all", json!({"prometheusRules": {"overrides": overrides, "recordingRules": false}})).await;
    let mut all = [alerts(&["A", "B", "Watchdog"]), vec![json!({"record": "r", "expr": "up"})]].concat();
    let object = scene.cluster.apply_value(&rules("shop", &all)).await;
    serves(&source, 2, 0).await;
    lists(&source, "overrides[2] matches no rule").await;
    assert_eq!([&scene.rule("B")["for"], &scene.rule("B")["labels"]["severity"]], ["30m", "page"]);

    all[0] = alert("A", "sum(up");
    all.push(alert("Many", "count(ALERTS) > 5"));
    scene.cluster.apply_value(&rules("shop", &all)).await;
    let message = source.condition("Ready", "False", "NotDerived").await;
    assert!(message.contains("rule \"A\" (its last good version stays)"), "{message}");
    scene.shows(Kind::Rule, &["A", "B", "Many"]).await;
    assert_eq!(scene.rule("A")["data"][0]["model"]["expr"], "up{job=\"A\"} == 0");
    lists(&source, "reads ALERTS").await;
    object.event("NotDerived").await;
    object.event("NotCarriedOver").await;

    source.wait("to count the new rule", |it| it["status"]["rules"] == 3).await;
    operator.kill();
    operator.clear_kube_calls();
    operator.restart().await;
    // The source has been summed up once its status shows an object that came after the restart.
    scene.cluster.apply_value(&rules("empty", &alerts(&["Watchdog"]))).await;
    source.wait("to serve both", |it| it["status"]["objects"] == 2).await;
    let writes: Vec<_> =
        operator.kube_writes().into_iter().filter(|call| call.resource != "grafanaalertrules/status").collect();
    assert!(matches!(writes.as_slice(), [only] if only.resource == "monitoringsources/status"), "{writes:?}");
}

#[tokio::test]
async fn a_child_that_is_edited_or_deleted_comes_back_and_a_copy_is_left_alone() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let source = scene.source("all", json!({"prometheusRules": {}})).await;
    scene.cluster.apply_value(&rules("shop", &alerts(&["A"]))).await;
    serves(&source, 1, 0).await;
    let stored = children(&scene.cluster, "GrafanaAlertRule").await.remove(0);
    let child = scene.cluster.object(CHILDREN, "GrafanaAlertRule", text(&stored["metadata"]["name"]));
    let metadata = json!({"name": "mine", "labels": stored["metadata"]["labels"], "annotations": stored["metadata"]["annotations"]});
    let copy =
        json!({"apiVersion": CHILDREN, "kind": "GrafanaAlertRule", "metadata": metadata, "spec": stored["spec"]});
    let copy = scene.cluster.apply_value(&copy).await;

    child.patch(json!({"spec": {"isPaused": true}})).await;
    child.wait("to be as its source says", |it| it["spec"] == stored["spec"]).await;
    child.delete().await;
    child.wait("to be made again", |it| it["metadata"]["uid"] != stored["metadata"]["uid"]).await;
    source.remove().await;
    child.gone().await;
    copy.ready().await;
}

#[tokio::test]
async fn the_rest_runs_without_the_crd_and_rules_come_with_it() {
    let scene = Scene { cluster: support::exclusive(&["grafana"]).await, grafana: Grafana::cloud() };
    let _operator = scene.operator().without("watch-namespaces").start().await;
    let spec =
        json!({"namespaceSelector": {"matchLabels": {"monitored": "yes"}}, "prometheusRules": {}, "dashboards": {}});
    let source = scene.cluster.apply_value(&objects::source("ClusterMonitoringSource", "all", spec)).await;
    scene.cluster.apply_value(&dashboard("shop", &json!({"title": "Shop"}))).await;
    serves(&source, 0, 0).await;
    lists(&source, "no PrometheusRule CRD").await;

    let namespace = scene.cluster.object("v1", "Namespace", scene.cluster.id());
    namespace.patch(json!({"metadata": {"labels": {"monitored": "yes"}}})).await;
    serves(&source, 0, 1).await;
    objects::install_crd(&scene.cluster).await;
    scene.cluster.apply_value(&rules("shop", &alerts(&["A"]))).await;
    assert_eq!(serves(&source, 1, 1).await["status"]["problems"], Value::Null);

    // Deleting the CRDs of sources is no request to delete what they made, whichever goes first.
    for crd in ["monitoringsources.bowline.dev", "clustermonitoringsources.bowline.dev"] {
        scene.cluster.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", crd).remove().await;
    }
    assert_eq!(children(&scene.cluster, "GrafanaAlertRule").await[0]["metadata"]["deletionTimestamp"], Value::Null);
    assert_eq!(scene.grafana.deleted(), []);
}

#[tokio::test]
async fn derived_rules_have_only_their_namespaces_right_to_the_connection() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("default-connection-namespaces", "elsewhere").start().await;
    let source = scene.source("all", json!({"prometheusRules": {}})).await;
    scene.cluster.apply_value(&rules("shop", &alerts(&["A"]))).await;
    let message = source.condition("Ready", "False", "ResourceNotReady").await;
    assert!(message.contains("GrafanaAlertRule") && message.contains("may not use it"), "{message}");
    assert_eq!(scene.grafana.count(&When::writes()), 0);
}

#[tokio::test]
async fn validate_and_diff_expand_the_sources_among_files_and_in_the_cluster() {
    let scene = Scene::new().await;
    let operator = scene.operator().start().await;
    let source = objects::source("MonitoringSource", "all", json!({"prometheusRules": {}, "dashboards": {}}));
    let write = |name: &str, manifest: &Value| scene.cluster.scratch().write(name, manifest.to_string()).unwrap();
    write("source.json", &source);
    write("bad.json", &rules("shop", &[alert("A", "up"), alert("B", "sum(")]));
    write("board.json", &dashboard("board", &json!({"panels": []})));
    let checked = scene.cluster.run(&["validate", "source.json", "bad.json", "board.json"], &[]).await;
    for words in
        ["PrometheusRule/shop: group \"main\": rule \"B\"", "needs a title", "and 2 derived resources: 2 errors"]
    {
        assert!(checked.stdout.contains(words), "{}", checked.stdout);
    }

    let source = scene.cluster.apply_value(&source).await;
    scene.cluster.apply_value(&rules("shop", &alerts(&["A", "B", "C"]))).await;
    serves(&source, 3, 0).await;
    write("next.json", &rules("shop", &[alerts(&["A", "D"]), vec![alert("B", "vector(1)")]].concat()));
    let output = operator.cli(&["diff", "next.json", "-o", "json"]).await;
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let change = |change: &Value| format!("{} {}", &text(&change["name"])[..1], text(&change["action"]));
    let mut changes: Vec<_> = report["changes"].as_array().unwrap().iter().map(change).collect();
    changes.sort();
    assert_eq!(changes, ["a unchanged", "b update", "c delete", "d create"]);
}

#[tokio::test]
async fn logql_is_asked_for_one_instant_and_recorded_in_prometheus() {
    let scene = Scene::new().await;
    scene.grafana.add_datasource("logs", "loki");
    let _operator = scene.operator().start().await;
    let source = scene.source("all", json!({"prometheusRules": {"datasourceUid": "logs"}})).await;
    let recording = json!({"record": "errors", "expr": "sum(rate({app=\"a\"} |= \"error\" [5m]))"});
    scene.cluster.apply_value(&rules("shop", &[alert("Noisy", "sum(rate({app=\"a\"}[5m])) > 9"), recording])).await;
    serves(&source, 2, 0).await;
    assert_eq!(scene.rule("Noisy")["data"][0]["model"]["queryType"], "instant");
    assert_eq!(scene.rule("errors")["record"]["target_datasource_uid"], bowline_testbed::grafana::PROMETHEUS);
}
