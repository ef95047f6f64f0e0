//! `spec.scope`, the operator's default, and the warning about rules that have neither.

use bowline_testbed::cluster::status;

use super::*;

fn query(scene: &Scene, uid: &str) -> Value {
    scene.get(Kind::Rule, uid)["data"][0]["model"]["expr"].clone()
}

#[tokio::test]
async fn the_default_scope_holds_unless_a_resource_states_another() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("grafana-default-scope", "cluster=${bowline.cluster}").start().await;
    let id = scene.cluster.id();
    for (name, changes, expected) in [
        ("default", json!({"expr": "sum(up)"}), format!("sum by (cluster) (up{{cluster=\"{id}\"}})")),
        ("own", json!({"scope": {"env": "prod"}}), "up{env=\"prod\"}".to_owned()),
        ("none", json!({"scope": {}}), "up".to_owned()),
        (
            "logs",
            json!({"expr": "sum(rate({app=\"a\"} |= \"x\" [5m]))"}),
            format!("sum by (cluster) (rate({{app=\"a\", cluster=\"{id}\"}} |= \"x\" [5m]))"),
        ),
    ] {
        assert_eq!(query(&scene, &scene.ready(Kind::Rule, name, changes).await.1), expected);
    }
    let ratio = scene.get(Kind::Slo, &scene.ready(Kind::Slo, "slo", json!({})).await.1)["query"]["ratio"].clone();
    assert_eq!(ratio["totalMetric"]["prometheusMetric"], format!("all_total{{cluster=\"{id}\"}}"));
    assert_eq!(ratio["groupByLabels"], json!(["cluster"]));
}

#[tokio::test]
async fn what_cannot_be_scoped_is_never_sent() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let sql = json!([{"refId": "A", "model": {"rawSql": "select 1"}}]);
    for (name, mut changes, words) in [
        ("pinned", json!({"expr": "up{cluster=\"other\"}"}), "cluster=\"other\""),
        ("unparsed", json!({"expr": "up default 0"}), "does not parse"),
        ("relabelled", json!({"labels": {"cluster": "other"}}), "spec.labels.cluster"),
        ("sql", json!({"expr": null, "threshold": null, "condition": "A", "data": sql}), "no expr"),
    ] {
        changes["scope"] = json!({"cluster": "${bowline.cluster}"});
        assert_says(
            &scene.apply(Kind::Rule, name, changes).await.condition("Ready", "False", "InvalidSpec").await,
            words,
        );
    }
    scene.assert_no_writes();
}

#[tokio::test]
async fn an_unscoped_rule_is_warned_of_once_another_cluster_is_seen() {
    let (scene, other) = (Scene::new().await, support::sandbox(&["grafana"]).await);
    let operator = scene.vigilant_operator().await;
    let (open, _) = scene.ready(Kind::Rule, "open", json!({})).await;
    let (meant, _) = scene.ready(Kind::Rule, "meant", json!({"scope": {}})).await;
    scene.rule_checks(1).await;
    assert!(status::condition(&open.get().await, "Unscoped").is_none());

    let _other = other.operator().envs(scene.grafana.env()).start().await;
    other.apply_value(&manifest(Kind::Rule, "theirs", json!({}))).await.ready().await;
    assert_says(&open.condition("Unscoped", "True", "SharedServer").await, "set scope");
    assert!(status::condition(&meant.ready().await, "Unscoped").is_none());
    scene.cluster.scratch().write("rule.json", manifest(Kind::Rule, "open", json!({})).to_string()).unwrap();
    assert_says(
        &operator.cli(&["diff", "rule.json"]).await.success().unwrap(),
        "caution: other clusters use this Grafana",
    );

    open.patch(json!({"spec": {"scope": {"cluster": "${bowline.cluster}"}}})).await;
    assert!(status::condition(&open.ready().await, "Unscoped").is_none());
}
