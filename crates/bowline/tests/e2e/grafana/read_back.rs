//! A server that answers with success and stores something else.

use bowline_testbed::cluster::status;

use super::*;

/// What each kind's spec has, so that there is something to lose.
fn full(kind: Kind) -> Value {
    match kind {
        Kind::Rule => json!({"for": "5m", "annotations": {"summary": "Down"}}),
        Kind::Slo => json!({"alerting": {"fastBurn": {}, "annotations": {"summary": "Burning"}}}),
        _ => json!({"json": json!({"title": "T", "description": "Ours", "panels": [{"type": "stat"}]}).to_string()}),
    }
}

#[tokio::test]
async fn a_dropped_field_that_decides_is_not_applied_and_costs_one_write_each_try() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("default-resources-retry-interval", "10m").start().await;
    let ignore = |fields| scene.grafana.with(|state| state.unverified.ignored_fields = fields);
    for (kind, pointer, named) in [
        (Kind::Rule, "/for", "store for as"),
        (Kind::Dashboard, "/dashboard/panels", "dashboard.panels"),
        (Kind::Slo, "/alerting/fastBurn", "alerting.fastBurn"),
    ] {
        ignore(vec![pointer]);
        scene.grafana.clear_calls();
        let writes = || scene.grafana.writes().iter().filter(|call| call.request.path != "/api/folders").count();
        let object = scene.apply(kind, "it", full(kind)).await;
        for tries in 1..=2 {
            assert_says(&object.condition("Ready", "False", "NotApplied").await, named);
            assert_eq!(writes(), tries, "{kind:?}");
            if tries == 2 {
                ignore(vec![]);
            }
            object.force_sync().await;
        }
        object.ready().await;
    }
}

#[tokio::test]
async fn a_dropped_field_that_decides_nothing_is_only_reported() {
    let scene = Scene::new().await;
    let dropped = ["/annotations/summary", "/dashboard/description", "/alerting/annotations"];
    scene.grafana.with(|state| state.unverified.ignored_fields = dropped.to_vec());
    let _operator = scene.operator().start().await;
    for (kind, pointer) in KINDS.into_iter().zip(dropped) {
        let (object, _) = scene.ready(kind, "it", full(kind)).await;
        assert_says(&object.condition("Rewritten", "True", "").await, &pointer[1..].replace('/', "."));
        scene.grafana.clear_calls();
        assert!(status::has(&object.force_sync().await, "Ready", "True", ""));
        scene.assert_no_writes();
    }
}
