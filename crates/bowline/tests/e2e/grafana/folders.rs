//! Folders are made once, and removed only when they are ours and empty.

use std::time::Duration;

use bowline_testbed::server::{Fault, Moment};

use super::*;
use crate::neighbours::connection;

const DASHBOARD: Kind = Kind::Dashboard;

fn folder_of(scene: &Scene, dashboard: &str) -> String {
    scene.get(DASHBOARD, dashboard)["folderUid"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_crowd_that_names_one_new_folder_makes_it_once() {
    let scene = Scene::with(13, Quirks { search_lags: true, ..Quirks::default() }).await;
    let mut objects = Vec::new();
    for index in 0..5 {
        for kind in KINDS {
            objects.push(scene.apply(kind, &format!("n{index}"), json!({"folder": r"team/CI\/CD & more"})).await);
        }
    }
    scene.grafana.set_latency(Duration::from_millis(20));
    let _operator = scene.operator().start().await;
    for object in &objects {
        object.ready().await;
    }
    let mut titles: Vec<_> = scene.grafana.all(Kind::Folder).iter().map(|folder| folder["title"].to_string()).collect();
    titles.sort();
    assert_eq!(titles, [r#""CI/CD & more""#, r#""team""#]);
    assert_eq!(scene.grafana.count(&When::call("POST", "/api/folders")), 2);
}

#[tokio::test]
async fn two_clusters_that_race_for_a_folder_share_it() {
    let scene = Scene::new().await;
    let other = Scene { cluster: support::sandbox(&["grafana"]).await, grafana: scene.grafana.another_door() };
    let _operators = [scene.operator().start().await, other.operator().start().await];
    let gate = scene.grafana.hold(When::call("POST", "/api/folders"), Moment::BeforeEffect);
    let slow = scene.apply(DASHBOARD, "it", json!({"folder": "shared"})).await;
    gate.reached().await;
    let (quick, _) = other.ready(DASHBOARD, "it", json!({"folder": "shared"})).await;
    gate.release();
    slow.ready().await;
    assert_eq!(scene.folders(), ["shared"]);

    quick.remove().await;
    assert_eq!(scene.folders(), ["shared"]);
    slow.remove().await;
    assert_eq!(scene.folders(), [""; 0]);
}

#[tokio::test]
async fn a_hand_made_folder_is_used_and_outlives_its_last_dashboard() {
    let scene = Scene::new().await;
    let theirs = scene.grafana.seed(Kind::Folder, json!({"title": "team"}));
    let _operator = scene.operator().start().await;
    let (direct, uid) = scene.ready(DASHBOARD, "direct", json!({"folder": "team"})).await;
    let (nested, _) = scene.ready(DASHBOARD, "nested", json!({"folder": "team/ours"})).await;
    assert_eq!(folder_of(&scene, &uid), theirs);
    direct.remove().await;
    nested.remove().await;
    assert_eq!(scene.grafana.uids(Kind::Folder), [theirs]);
}

#[tokio::test]
async fn what_a_person_saves_as_our_folder_is_being_removed_survives() {
    let scene = Scene::new().await;
    let operator = scene.operator().start().await;
    let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "ours"})).await;
    let folder = folder_of(&scene, &uid);
    let gate = scene.grafana.hold(When::call("DELETE", "/folders/"), Moment::BeforeEffect);
    object.delete().await;
    gate.reached().await;
    let theirs = scene.grafana.seed(DASHBOARD, json!({"title": "Theirs", "folderUid": folder}));
    gate.release();
    object.gone().await;
    assert_eq!((scene.grafana.uids(DASHBOARD), scene.folders()), (vec![theirs.clone()], vec!["ours".to_owned()]));

    // Nothing of ours leaves the folder any more, so only the sweep can notice that it is empty.
    scene.grafana.remove(DASHBOARD, &theirs);
    let settings = operator.settings().flag("sweep-interval", "1s");
    drop(operator);
    let _operator = settings.start().await;
    wait::until("the sweep to remove the folder", || scene.folders().is_empty()).await;
}

#[tokio::test]
async fn a_server_that_would_take_a_folders_contents_along_keeps_its_empty_folders() {
    for profile in [Profile::V11_6, Profile::V12_1, Profile::V12_4] {
        let scene = Scene::of(profile).await;
        let operator = scene.operator().start().await;
        let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "ours"})).await;
        object.remove().await;
        operator.cli(&["sweep", "--yes"]).await.success().unwrap();
        assert_eq!((scene.grafana.deleted(), scene.folders()), (vec![(DASHBOARD, uid)], vec!["ours".to_owned()]));
    }
}

#[tokio::test]
async fn a_folder_stays_while_it_holds_a_rule_that_grafana_does_not_count() {
    for profile in [Profile::V13, Profile::Cloud] {
        let scene = Scene::of(profile).await;
        let _operator = scene.operator().start().await;
        let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "ours"})).await;
        let mut theirs = hand_made_rule("Theirs", &folder_of(&scene, &uid), "theirs");
        theirs["record"] = json!({"metric": "m", "from": "A"});
        scene.grafana.seed(Kind::Rule, theirs);
        object.remove().await;
        assert_eq!(scene.folders(), ["ours"], "{profile:?}");
    }
}

#[tokio::test]
async fn a_rule_that_is_on_its_way_into_a_folder_keeps_it() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (leaving, _) = scene.ready(DASHBOARD, "it", json!({"folder": "shop"})).await;
    let gate = scene.grafana.hold(When::call("POST", RULES), Moment::BeforeEffect);
    let arriving = scene.apply(Kind::Rule, "it", json!({})).await;
    gate.reached().await;
    scene.grafana.clear_calls();
    leaving.delete().await;
    let looked =
        || scene.grafana.calls().iter().any(|call| call.request.path.ends_with("/slo") && call.status.is_some());
    wait::until("the folder to be found empty", looked).await;
    gate.release();
    leaving.gone().await;
    arriving.ready().await;
    assert_eq!(scene.folders(), ["shop"]);
    assert_eq!(scene.grafana.count(&When::call("DELETE", "/folders/")), 0);
}

#[tokio::test]
async fn a_hung_write_into_an_empty_folder_holds_up_neither_a_delete_nor_another_write() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let patient = json!({"folder": "shop", "timeout": "10m"});
    let (leaving, _) = scene.ready(DASHBOARD, "leaving", patient.clone()).await;
    let gate = scene.grafana.hold(When::call("POST", RULES), Moment::BeforeEffect);
    let hung = scene.apply(Kind::Rule, "hung", patient.clone()).await;
    gate.reached().await;
    leaving.remove().await;
    scene.ready(DASHBOARD, "other", patient).await;
    assert_eq!(scene.grafana.count(&When::call("POST", RULES)), 1);
    gate.release();
    hung.ready().await;
    assert_eq!(scene.grafana.count(&When::call("DELETE", "/folders/")), 0);
}

#[tokio::test]
async fn a_folders_removal_holds_up_the_writes_into_it_of_every_connection_and_no_others() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    connection(&scene.cluster, "second", &scene.grafana.url(), bowline_testbed::grafana::TOKEN).await;
    let second = |folder| json!({"folder": folder, "connectionRef": {"name": "second"}, "timeout": "10m"});
    let (leaving, _) = scene.ready(Kind::Rule, "leaving", json!({"folder": "shop", "timeout": "10m"})).await;
    let gate = scene.grafana.hold(When::call("DELETE", "/folders/"), Moment::BeforeEffect);
    leaving.delete().await;
    gate.reached().await;
    scene.grafana.clear_calls();
    let arriving = scene.apply(Kind::Rule, "arriving", second("shop")).await;
    scene.ready(DASHBOARD, "beside", second("other")).await;
    scene.ready(DASHBOARD, "too", json!({"folder": "other"})).await;
    assert_eq!(scene.grafana.count(&When::call("POST", RULES)), 0);
    gate.release();
    arriving.ready().await;
    assert_eq!(scene.folders(), ["other", "shop"]);
    assert_eq!(scene.grafana.uids(Kind::Rule).len(), 1);
}

#[tokio::test]
async fn nothing_is_written_into_a_folder_while_its_unanswered_delete_may_still_land() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("sweep-interval", "0").start().await;
    let (leaving, _) = scene.ready(DASHBOARD, "leaving", json!({"folder": "shop"})).await;
    scene.grafana.inject(When::call("DELETE", "/folders/"), Fault::Status(504));
    leaving.remove().await;
    scene.ready(Kind::Rule, "arriving", json!({"folder": "shop"})).await;
    let last = |when| scene.grafana.matching(&when).last().unwrap().arrived;
    assert!(last(When::call("POST", RULES)) >= last(When::call("DELETE", "/folders/")) + Duration::from_secs(5));
}

#[tokio::test]
async fn a_deleted_folder_is_made_again_with_what_was_in_it() {
    for quirks in [Quirks::default(), Quirks::opposite()] {
        let scene = Scene::with(13, quirks).await;
        let _operator = scene.operator().start().await;
        let (object, uid) = scene.ready(Kind::Rule, "it", json!({"folder": "a/b"})).await;
        let top = scene.grafana.all(Kind::Folder).into_iter().find(|folder| folder["title"] == "a").unwrap();
        scene.grafana.remove(Kind::Folder, top["uid"].as_str().unwrap());
        object.force_sync().await;
        assert_eq!(scene.grafana.folder_path(scene.get(Kind::Rule, &uid)["folderUID"].as_str().unwrap()), "a/b");
    }
}

#[tokio::test]
async fn a_folder_that_someone_renamed_is_theirs() {
    let scene = Scene::new().await;
    let mut operator = scene.operator().start().await;
    let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "ours"})).await;
    scene.grafana.edit(Kind::Folder, &folder_of(&scene, &uid), |folder| folder["title"] = json!("renamed"));
    // Titles are remembered for a minute.
    operator.restart().await;
    object.patch(json!({"spec": titled(DASHBOARD, "changed")})).await;
    object.ready().await;
    assert_eq!(scene.grafana.folder_path(&folder_of(&scene, &uid)), "ours");
    object.remove().await;
    assert_eq!(scene.folders(), ["renamed"]);
}

#[tokio::test]
async fn renaming_a_folder_moves_no_dashboard_out_of_it() {
    // This release has each dashboard read on its own at every check.
    let scene = Scene::of(Profile::V11_6).await;
    let mut operator = scene.operator().start().await;
    let (object, uid) = scene.ready(DASHBOARD, "it", json!({"folder": "ours"})).await;
    scene.grafana.edit(Kind::Folder, &folder_of(&scene, &uid), |folder| folder["title"] = json!("renamed"));
    scene.grafana.clear_calls();
    operator.restart().await;
    assert_says(&object.condition("Rewritten", "True", "").await, "folder");
    object.ready().await;
    scene.assert_no_writes();
}

#[tokio::test]
async fn all_rules_are_listed_only_when_the_last_one_leaves_its_folder() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("sweep-interval", "0").start().await;
    let mut objects = Vec::new();
    for name in ["a", "b", "c"] {
        objects.push(scene.ready(Kind::Rule, name, json!({})).await.0);
    }
    let mut lists = Vec::new();
    for object in objects {
        scene.grafana.clear_calls();
        object.remove().await;
        lists.push(scene.calls(When::reads()).iter().filter(|call| call.ends_with(RULES)).count());
    }
    assert_eq!((lists, scene.folders()), (vec![0, 0, 2], vec![]));
}

#[tokio::test]
async fn renaming_a_folder_moves_nothing_out_of_it_even_at_a_live_read() {
    let scene = Scene::new().await;
    let mut operator = scene.operator().start().await;
    let mut resources = Vec::new();
    for kind in KINDS {
        resources.push(scene.ready(kind, "it", json!({"folder": "ours"})).await.0);
    }
    scene.grafana.edit(Kind::Folder, &scene.grafana.uids(Kind::Folder)[0], |folder| folder["title"] = json!("Renamed"));
    operator.restart().await;
    scene.grafana.clear_calls();
    for resource in &resources {
        resource.force_sync().await;
        resource.ready().await;
    }
    scene.assert_no_writes();
}
