//! What only some releases of Grafana lack or get wrong.

use bowline_testbed::grafana::Role;
use bowline_testbed::server::{Fault, Reply};

use super::*;

const RULE: Kind = Kind::Rule;
const DASHBOARD: Kind = Kind::Dashboard;

fn hide_version(scene: &Scene) {
    scene.grafana.inject(When::call("GET", "/frontend/settings"), Fault::Reply(Reply::json(200, &json!({}))));
}

/// An object with a uid of its own is made, is made again once deleted, and is let go once gone.
async fn absence_is_recognised(scene: &Scene, kind: Kind) {
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(kind, "it", json!({"uid": "pinned"})).await;
    scene.grafana.remove(kind, &uid);
    object.force_sync().await;
    assert_eq!(scene.grafana.uids(kind), ["pinned"]);
    scene.grafana.remove(kind, &uid);
    object.remove().await;
}

#[tokio::test]
async fn a_missing_dashboard_is_recognised_where_an_editor_gets_500_for_it() {
    absence_is_recognised(&Scene::of(Profile::V12_1).await, DASHBOARD).await;
}

#[tokio::test]
async fn a_missing_rule_is_recognised_where_the_404_says_null() {
    let scene = Scene::of(Profile::V10_4).await;
    scene.grafana.with(|state| state.minor = 3);
    absence_is_recognised(&scene, RULE).await;
}

#[tokio::test]
async fn a_500_for_a_dashboard_that_exists_does_not_release_its_resource() {
    let scene = Scene::of(Profile::V12_1).await;
    let _operator = scene.operator().start().await;
    let (object, _) = scene.ready(DASHBOARD, "it", json!({})).await;
    let fault = scene.grafana.inject(When::call("GET", "/namespaces/default/dashboards/"), Fault::Status(500));
    scene.grafana.with(|state| state.quirks.misleading_404 = true);
    object.delete().await;
    object.event("DeleteFailed").await;
    fault.clear();
    object.gone().await;
    assert_eq!(scene.grafana.uids(DASHBOARD), [""; 0]);
}

#[tokio::test]
async fn an_editor_on_grafana_10_is_told_which_role_rules_need() {
    let scene = Scene::of(Profile::V10_4).await;
    scene.grafana.with(|state| state.role = Role::Editor);
    let _operator = scene.operator().start().await;
    for (name, changes) in [("derived", json!({})), ("pinned", json!({"uid": "pinned"}))] {
        let object = scene.apply(RULE, name, changes).await;
        assert_says(&object.condition("Ready", "False", "Unauthorized").await, "the Admin role");
    }
}

#[tokio::test]
async fn a_field_that_the_release_lacks_is_refused_before_any_write_and_waits_for_an_upgrade() {
    let scene = Scene::of(Profile::V11_6).await;
    scene.grafana.add_timing("weekdays");
    let _operator = scene.operator().start().await;
    let routing = json!({"receiver": "grafana-default-email", "activeTimeIntervals": ["weekdays"]});
    let record = json!({"metric": "m", "targetDatasourceUid": PROMETHEUS});
    let mut objects = Vec::new();
    for (changes, words) in [
        (json!({"keepFiringFor": "5m"}), "spec.keepFiringFor needs Grafana 12.0; this is Grafana 11.6.0"),
        (json!({"missingSeriesEvalsToResolve": 1}), "spec.missingSeriesEvalsToResolve needs Grafana 12.0"),
        (json!({"notificationSettings": routing}), "activeTimeIntervals needs Grafana 12.1"),
        (json!({"threshold": null, "record": record}), "targetDatasourceUid needs Grafana 12.0"),
    ] {
        let object = scene.apply(RULE, &format!("n{}", objects.len()), changes).await;
        assert_says(&object.condition("Ready", "False", "Unsupported").await, words);
        objects.push(object);
    }
    scene.assert_no_writes();
    // These say what the old release does anyway.
    scene.ready(RULE, "defaults", json!({"keepFiringFor": "0s", "missingSeriesEvalsToResolve": 2})).await;

    scene.grafana.with(|state| (state.version, state.minor) = (12, 1));
    for object in objects {
        object.ready().await;
    }
}

#[tokio::test]
async fn a_field_that_a_grafana_of_a_hidden_version_drops_is_not_applied() {
    let scene = Scene::of(Profile::V11_6).await;
    hide_version(&scene);
    let _operator = scene.operator().start().await;
    let object = scene.apply(RULE, "it", json!({"keepFiringFor": "5m"})).await;
    assert_says(&object.condition("Ready", "False", "NotApplied").await, "keep_firing_for");
}

#[tokio::test]
async fn a_path_is_never_flattened_where_folders_do_not_nest() {
    for hidden in [false, true] {
        let scene = Scene::of(Profile::V10_4).await;
        if hidden {
            hide_version(&scene);
        }
        scene.grafana.seed(Kind::Folder, json!({"title": "taken"}));
        let _operator = scene.operator().start().await;
        for (kind, folder) in [(RULE, "a/taken"), (DASHBOARD, "a/new")] {
            let object = scene.apply(kind, "it", json!({"folder": folder})).await;
            assert_says(&object.condition("Ready", "False", "Unsupported").await, "nestedFolders");
            assert_eq!(scene.grafana.uids(kind), [""; 0]);
        }
        if !hidden {
            scene.assert_no_writes();
        }
    }
}

#[tokio::test]
async fn a_v2_dashboard_at_the_top_level_can_be_read_changed_and_deleted_by_an_editor() {
    let scene = Scene::of(Profile::V13).await;
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(DASHBOARD, "it", json!({"json": v2("First")})).await;
    object.patch(json!({"spec": {"json": v2("Second")}})).await;
    scene.until_titled(DASHBOARD, &uid, "Second").await;
    object.remove().await;
    assert_eq!(scene.grafana.uids(DASHBOARD), [""; 0]);
}

#[tokio::test]
async fn another_tools_dashboard_is_adopted_only_if_that_tool_allows_edits() {
    let scene = Scene::of(Profile::V13).await;
    let _operator = scene.operator().start().await;
    let adopt = async |uid: &str, allows_edits| {
        scene.grafana.seed(DASHBOARD, json!({"uid": uid, "title": uid}));
        scene.grafana.manage_dashboard(uid, "terraform", allows_edits);
        let mut adopting = manifest(DASHBOARD, uid, json!({"uid": uid}));
        adopting["metadata"]["annotations"] = json!({"bowline.dev/adopt": "true"});
        scene.cluster.apply_value(&adopting).await
    };
    let closed = adopt("closed", false).await;
    assert_says(&closed.condition("Ready", "False", "Conflict").await, "managed by the tool terraform");
    closed.remove().await;
    scene.assert_no_writes();
    adopt("open", true).await.ready().await;
}

#[tokio::test]
async fn too_short_a_refresh_is_raised_whether_or_not_the_server_does_that() {
    for refuses in [false, true] {
        let scene = Scene::with(13, Quirks { min_refresh: 30, ..Quirks::default() }).await;
        scene.grafana.with(|state| state.unverified.refuses_low_refresh = refuses);
        let _operator = scene.operator().start().await;
        let changes = json!({"json": json!({"title": "T", "refresh": "10s"}).to_string()});
        let (object, uid) = scene.ready(DASHBOARD, "it", changes).await;
        assert_eq!(scene.get(DASHBOARD, &uid)["refresh"], "30s");
        assert_says(&object.condition("Rewritten", "True", "").await, "dashboard.refresh");
    }
}

#[tokio::test]
async fn a_long_tag_is_for_the_server_to_take_or_refuse() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let changes = || json!({"json": json!({"title": "T", "tags": ["x".repeat(60)]}).to_string()});
    let refused = scene.apply(DASHBOARD, "refused", changes()).await;
    assert_says(&refused.condition("Ready", "False", "Rejected").await, "tag too long");
    scene.grafana.with(|state| state.unverified.long_tags = true);
    scene.ready(DASHBOARD, "taken", changes()).await;
}

#[tokio::test]
async fn an_slo_of_an_app_that_gives_no_status_is_ready_and_can_be_deleted() {
    let scene = Scene::new().await;
    scene.grafana.with(|state| state.unverified.slo_without_status = true);
    let _operator = scene.operator().start().await;
    scene.ready(Kind::Slo, "it", json!({})).await.0.remove().await;
    assert_eq!(scene.grafana.uids(Kind::Slo), [""; 0]);
}
