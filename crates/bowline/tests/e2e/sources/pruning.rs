//! What a change to a source deletes.

use super::*;

const FIVE: [&str; 5] = ["A", "B", "C", "D", "E"];

fn only(team: &str) -> Value {
    json!({"selector": {"matchLabels": {"team": team}}})
}

/// A source that serves five rules of the team `shop`.
async fn served() -> (Scene, Operator, Object) {
    let scene = Scene::new().await;
    let operator = scene.operator().start().await;
    let source = scene.source("all", json!({"prometheusRules": {}})).await;
    // One object each, so that no single reconcile sees enough of them to trip a brake.
    for name in FIVE {
        let object = labelled(rules(&name.to_lowercase(), &alerts(&[name])), json!({"team": "shop"}));
        scene.cluster.apply_value(&object).await;
    }
    serves(&source, 5, 0).await;
    (scene, operator, source)
}

#[tokio::test]
async fn a_narrowed_selector_or_a_wide_drop_is_held_until_it_is_undone_or_confirmed() {
    let (scene, mut operator, source) = served().await;
    source.patch(json!({"spec": {"prometheusRules": only("typo")}})).await;
    source.condition("PruningHeld", "True", "").await;
    source.patch(json!({"spec": {"prometheusRules": only("shop")}})).await;
    serves(&source, 5, 0).await;

    source.patch(json!({"spec": {"prometheusRules": {"overrides": [{"match": {}, "drop": true}]}}})).await;
    source.condition("PruningHeld", "True", "").await;
    operator.restart().await;
    assert_eq!(scene.deleted_rules(), 0);
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    scene.shows(Kind::Rule, &[]).await;
    serves(&source, 0, 0).await;
}

#[tokio::test]
async fn a_deleted_source_waits_for_the_brake_and_a_few_rules_go_without_it() {
    let (scene, operator, source) = served().await;
    source.patch(json!({"spec": {"prometheusRules": {"overrides": [{"match": {"alert": "A"}, "drop": true}]}}})).await;
    scene.shows(Kind::Rule, &FIVE[1..]).await;
    source.delete().await;
    source.wait("to be held", |it| it["status"].to_string().contains("PruningHeld")).await;
    assert_eq!(scene.deleted_rules(), 1);
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    source.gone().await;
    scene.shows(Kind::Rule, &[]).await;
}

#[tokio::test]
async fn a_second_source_makes_nothing_twice_and_takes_over_without_a_write_to_grafana() {
    let (scene, _operator, first) = served().await;
    scene.grafana.clear_calls();
    let second = scene.source("second", json!({"prometheusRules": only("shop")})).await;
    lists(&second, "which is older and selects it too").await;
    first.remove().await;
    serves(&second, 5, 0).await;
    assert_eq!(scene.grafana.count(&When::writes()), 0);
}

#[tokio::test]
async fn a_policy_that_changes_with_the_selector_counts_for_what_is_pruned() {
    let (scene, _operator, source) = served().await;
    scene
        .cluster
        .object(objects::API_VERSION, "PrometheusRule", "a")
        .patch(json!({"metadata": {"labels": {"team": "till"}}}))
        .await;
    source.patch(json!({"spec": {"prometheusRules": only("shop"), "reclaimPolicy": "Orphan"}})).await;
    serves(&source, 4, 0).await;
    wait::eventually("the child to go", async || match children(&scene.cluster, "GrafanaAlertRule").await.len() {
        4 => Ok(()),
        left => Err(format!("{left} are left")),
    })
    .await;
    scene.shows(Kind::Rule, &FIVE).await;
}

#[tokio::test]
async fn a_suspended_source_changes_nothing_and_leaves_no_dead_rule_when_it_resumes() {
    let (scene, _operator, source) = served().await;
    source.patch(json!({"spec": {"suspend": true}})).await;
    source.condition("Suspended", "True", "").await;
    scene.grafana.clear_calls();
    scene.cluster.apply_value(&rules("a", &alerts(&["New"]))).await;
    source.wait("to have the new child beside the old", |it| it["status"]["rules"] == 6).await;
    assert_eq!(scene.grafana.count(&When::writes()), 0);
    source.patch(json!({"spec": {"suspend": null}})).await;
    scene.shows(Kind::Rule, &["B", "C", "D", "E", "New"]).await;
}

#[tokio::test]
async fn a_source_whose_spec_is_wrong_keeps_all_that_it_made() {
    let (scene, _operator, source) = served().await;
    let wrong = json!({"selector": {"matchExpressions": [{"key": "team", "operator": "In"}]}});
    source.patch(json!({"spec": {"prometheusRules": wrong}})).await;
    assert!(source.condition("Ready", "False", "InvalidSpec").await.contains("spec.prometheusRules.selector"));
    source.patch(json!({"spec": {"prometheusRules": {"selector": null}}})).await;
    serves(&source, 5, 0).await;
    assert_eq!(scene.deleted_rules(), 0);
}

#[tokio::test]
async fn a_wrong_spec_does_not_hide_the_reclaim_policy() {
    let (scene, _operator, source) = served().await;
    let misspelt = json!({"overrides": [{"match": {"alertname": "A"}, "set": {"isPaused": true}}]});
    source.patch(json!({"spec": {"prometheusRules": misspelt, "reclaimPolicy": "Orphan"}})).await;
    assert!(source.condition("Ready", "False", "InvalidSpec").await.contains("match.alertname"));
    let specs = children(&scene.cluster, "GrafanaAlertRule").await.into_iter().map(|child| child["spec"].clone());
    assert_eq!(specs.filter(|spec| spec["reclaimPolicy"] == "Orphan" && spec["isPaused"].is_null()).count(), 5);
}

#[tokio::test]
async fn losing_every_rule_trips_the_brake_however_many_dashboards_there_are() {
    let (scene, _operator, source) = served().await;
    for name in ["a", "b", "c", "d", "e", "f"] {
        scene.cluster.apply_value(&dashboard(name, &json!({"title": name}))).await;
    }
    source.patch(json!({"spec": {"dashboards": {}}})).await;
    serves(&source, 5, 6).await;
    source.patch(json!({"spec": {"prometheusRules": only("typo")}})).await;
    source.condition("PruningHeld", "True", "").await;
    assert_eq!(scene.deleted_rules(), 0);
}

#[tokio::test]
async fn a_source_that_is_deleted_without_cascade_leaves_its_resources() {
    let (scene, _operator, source) = served().await;
    source.call("DELETE", "?propagationPolicy=Orphan", None).await.unwrap();
    source.gone().await;
    assert_eq!((children(&scene.cluster, "GrafanaAlertRule").await.len(), scene.deleted_rules()), (5, 0));
}
