//! Sources, schemas and uids of dashboards.

use super::*;

const DASHBOARD: Kind = Kind::Dashboard;

fn with_uid(uid: &str) -> Value {
    json!({"json": json!({"title": "Shared", "uid": uid}).to_string()})
}

#[tokio::test]
async fn a_config_map_is_followed_at_once_and_losing_it_deletes_nothing() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("default-resources-retry-interval", "10m").start().await;
    let object =
        scene.apply(DASHBOARD, "it", json!({"json": null, "configMapRef": {"name": "boards", "key": "a.json"}})).await;
    object.condition("Ready", "Unknown", "DependencyNotReady").await;

    let data = |title: &str| json!({"a.json": json!({"title": title}).to_string()});
    let config_map =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "boards"}, "data": data("one")});
    let config_map = scene.cluster.apply_value(&config_map).await;
    let uid = uid(&object).await;
    config_map.patch(json!({"data": data("two")})).await;
    scene.until_titled(DASHBOARD, &uid, "two").await;

    config_map.remove().await;
    object.condition("Ready", "Unknown", "DependencyNotReady").await;
    assert_eq!(scene.title(DASHBOARD, &uid).as_deref(), Some("two"));
    object.remove().await;
    assert_eq!(scene.grafana.uids(DASHBOARD), [""; 0]);
}

#[tokio::test]
async fn the_uid_is_the_specs_then_the_jsons_unless_another_cluster_holds_that() {
    let scene = Scene::new().await;
    let other = Scene { cluster: support::sandbox(&["grafana"]).await, grafana: scene.grafana.another_door() };
    let _operators =
        [scene.operator().start().await, other.operator().env("GRAFANA_CLOUD_URL", &scene.grafana.url()).start().await];

    let (object, first) = scene.ready(DASHBOARD, "it", with_uid("own")).await;
    let (_, second) = other.ready(DASHBOARD, "it", with_uid("own")).await;
    assert_eq!(first, "own");
    assert_ne!(second, "own");

    object.patch(json!({"spec": {"uid": "pinned"}})).await;
    assert_eq!(uid(&object).await, "pinned");
    wait::until("the old uid to go", || scene.grafana.uids(DASHBOARD) == [second.as_str(), "pinned"]).await;
}

#[tokio::test]
async fn two_resources_with_one_uid_do_not_pull_it_between_folders() {
    let scene = Scene::new().await;
    let _operator = scene.vigilant_operator().await;
    scene.ready(Kind::Rule, "clock", json!({})).await;
    scene.ready(DASHBOARD, "first", json!({"uid": "one", "folder": "a"})).await;
    scene.grafana.clear_calls();
    let second = scene.apply(DASHBOARD, "second", json!({"uid": "one", "folder": "b"})).await;
    assert_says(&second.condition("Ready", "False", "Conflict").await, "first");
    scene.rule_checks(2).await;
    scene.assert_no_writes();
}

#[tokio::test]
async fn a_stale_id_does_not_reach_the_dashboard_that_has_it_here() {
    let scene = Scene::new().await;
    let theirs = scene.grafana.seed(DASHBOARD, json!({"title": "Theirs"}));
    let id = scene.grafana.api("GET", &format!("/api/dashboards/uid/{theirs}"), Value::Null).value()["dashboard"]["id"]
        .take();
    let _operator = scene.operator().start().await;
    let (_, ours) = scene.ready(DASHBOARD, "it", json!({"json": json!({"title": "Ours", "id": id}).to_string()})).await;
    assert_eq!([theirs, ours].map(|uid| scene.title(DASHBOARD, &uid).unwrap()), ["Theirs", "Ours"]);
}

#[tokio::test]
async fn a_change_of_folder_or_schema_keeps_the_dashboard() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "a"})).await;
    for (change, folder, is_v2) in [
        (json!({"folder": "b"}), "b", false),
        (json!({"json": v2("it")}), "b", true),
        (json!({"folder": null}), "", true),
        (titled(DASHBOARD, "it"), "", false),
    ] {
        object.patch(json!({"spec": change})).await;
        object.ready().await;
        let stored = scene.get(DASHBOARD, &uid);
        assert_eq!(
            (scene.grafana.folder_path(stored["folderUid"].as_str().unwrap()).as_str(), stored["layout"].is_object()),
            (folder, is_v2)
        );
    }
    assert!(scene.grafana.deleted().iter().all(|(kind, _)| *kind == Kind::Folder));
    assert_eq!(scene.folders(), [""; 0]);
}

#[tokio::test]
async fn schema_v2_waits_for_a_grafana_that_takes_it() {
    let scene = Scene::with(11, Quirks::default()).await;
    let _operator = scene.operator().start().await;
    let object = scene.apply(DASHBOARD, "it", json!({"json": v2("Modern")})).await;
    assert_says(&object.condition("Ready", "False", "Unsupported").await, "needs Grafana 12.0");
    scene.assert_no_writes();
    scene.grafana.with(|state| state.version = 12);
    object.ready().await;
}

#[tokio::test]
async fn a_storage_fault_that_looks_like_a_404_does_not_release_the_resource() {
    let scene = Scene::with(11, Quirks::default()).await;
    let _operator = scene.operator().start().await;
    let (object, _) = scene.ready(DASHBOARD, "it", json!({})).await;
    scene.grafana.with(|state| state.quirks.misleading_404 = true);
    object.delete().await;
    scene.grafana.more_calls(&When::call("GET", "/api/dashboards/uid/"), 2).await;
    assert!(object.try_get().await.is_some());

    scene.grafana.with(|state| state.quirks.misleading_404 = false);
    object.gone().await;
    assert_eq!(scene.grafana.uids(DASHBOARD), [""; 0]);
}

#[tokio::test]
async fn what_grafana_provisions_from_files_cannot_be_adopted() {
    let scene = Scene::new().await;
    scene.grafana.seed(DASHBOARD, json!({"uid": "filed", "title": "Filed"}));
    scene.grafana.provision_dashboard("filed");
    let _operator = scene.operator().start().await;
    let mut adopting = manifest(DASHBOARD, "it", json!({"uid": "filed"}));
    adopting["metadata"]["annotations"] = json!({"bowline.dev/adopt": "true"});
    let object = scene.cluster.apply_value(&adopting).await;
    assert_says(&object.condition("Ready", "False", "Conflict").await, "file provisioning");
    object.remove().await;
    scene.assert_no_writes();
}
