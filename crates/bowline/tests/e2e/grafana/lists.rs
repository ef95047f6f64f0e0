//! Lists of dashboards that hold only metadata.

use bowline_testbed::server::{Fault, Reply};

use super::*;

const DASHBOARDS: usize = 12;
const PADDING: usize = 20_000;

fn lists() -> When {
    When::reads().path("/dashboards")
}

/// A scene with large dashboards, whose operator has listed them all.
async fn settled(quirks: Quirks) -> (Scene, Operator, Vec<(Object, String)>) {
    let scene = Scene::with(13, quirks).await;
    let operator = scene.vigilant_operator().await;
    let mut dashboards = Vec::new();
    for name in (0..DASHBOARDS).map(|number| format!("n{number}")) {
        let json = json!({"title": name, "description": "x".repeat(PADDING)}).to_string();
        dashboards.push(scene.ready(Kind::Dashboard, &name, json!({"json": json})).await);
    }
    checks(&scene, 2).await;
    (scene, operator, dashboards)
}

/// Lets `count` whole lists pass.
async fn checks(scene: &Scene, count: usize) {
    let begun = || scene.grafana.matching(&lists()).iter().filter(|call| call.request.param("limit").is_some()).count();
    // A list that is refused as metadata is asked for twice.
    let goal = begun() + 2 * count + 1;
    wait::until("drift checks to pass", || begun() >= goal).await;
}

#[tokio::test]
async fn a_check_fetches_only_the_dashboards_that_changed() {
    let (scene, _operator, dashboards) = settled(Quirks { metadata_lists: true, ..Quirks::default() }).await;
    scene.grafana.clear_calls();
    checks(&scene, 1).await;
    let each = scene.grafana.bytes_sent() / scene.grafana.count(&lists());
    assert!(each < PADDING, "{each} bytes for each list");
    scene.assert_no_writes();

    scene.grafana.clear_calls();
    let uid = &dashboards[3].1;
    scene.grafana.edit(Kind::Dashboard, uid, |body| body["title"] = json!("Edited"));
    scene.until_titled(Kind::Dashboard, uid, "n3").await;
    let reads = scene.calls(When::reads().path("/dashboards/"));
    assert!(reads.iter().all(|read| read.ends_with(uid)), "{reads:?}");
}

#[tokio::test]
async fn the_sweep_follows_a_mark_that_changed_since_the_last_whole_list() {
    let scene = Scene::with(13, Quirks { metadata_lists: true, ..Quirks::default() }).await;
    let settings = scene.operator().flag("default-resources-interval", "1s").flag("sweep-interval", "1s");
    let _operator = settings.start().await;
    let (_, stays) = scene.ready(Kind::Dashboard, "stays", json!({})).await;
    let (object, orphan) = scene.ready(Kind::Dashboard, "orphan", json!({})).await;
    let marked = scene.get(Kind::Dashboard, &orphan);
    object.remove().await;

    // It comes back as a person's, and is listed as such. Then a restore gives it our mark again.
    let unmarked = json!({"uid": orphan, "title": "orphan"});
    scene.grafana.seed(Kind::Dashboard, unmarked);
    checks(&scene, 2).await;
    assert!(scene.grafana.get(Kind::Dashboard, &orphan).is_some());
    scene.grafana.edit(Kind::Dashboard, &orphan, |body| body["tags"] = marked["tags"].clone());
    wait::until("the orphan to be swept", || scene.grafana.uids(Kind::Dashboard) == [stays.clone()]).await;
}

#[tokio::test]
async fn drift_is_found_where_metadata_is_ignored_or_refused() {
    let (scene, _operator, dashboards) = settled(Quirks::default()).await;
    let refusal = Reply::json(406, &json!({"kind": "Status", "reason": "NotAcceptable", "code": 406}));
    for (number, fault) in [None, Some(Fault::Reply(refusal))].into_iter().enumerate() {
        let refused = fault.map(|fault| scene.grafana.inject(lists().header("accept", "PartialObjectMetadata"), fault));
        checks(&scene, 1).await;
        scene.grafana.clear_calls();
        let uid = &dashboards[number].1;
        scene.grafana.edit(Kind::Dashboard, uid, |body| body["title"] = json!("Edited"));
        scene.until_titled(Kind::Dashboard, uid, &format!("n{number}")).await;
        // A list that failed would have had every dashboard read.
        let reads = scene.calls(When::reads().path("/dashboards/"));
        assert!(reads.iter().all(|read| read.ends_with(uid)), "{reads:?}");
        assert!(refused.is_none_or(|refused| refused.hits() > 0));
    }
}
