//! What a drift check costs, and that it writes nothing.

use std::collections::BTreeMap;
use std::path::Path;

use bowline_testbed::cluster::{documents, status};
use bowline_testbed::repository;

use super::*;

fn files(folder: &Path) -> Vec<(String, String)> {
    let read = |path: std::path::PathBuf| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
    };
    std::fs::read_dir(folder).unwrap().map(|file| read(file.unwrap().path())).collect()
}

/// Three drift checks, a restart and two more write nothing anywhere.
async fn assert_rests(scene: &Scene, operator: &mut Operator, objects: &[Object]) {
    // An event follows the status that it tells of.
    for object in objects {
        object.event("Created").await;
    }
    scene.rule_checks(1).await;
    scene.grafana.clear_calls();
    operator.clear_kube_calls();
    scene.rule_checks(3).await;
    operator.restart().await;
    scene.rule_checks(2).await;
    scene.assert_no_writes();
    assert!(operator.kube_writes().is_empty(), "{:?}", operator.kube_writes());
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_whole_corpus_becomes_ready_and_then_rests() {
    let corpus = repository::corpus("corpus/grafana");
    let scene = Scene::new().await;
    let mut operator = scene.vigilant_operator().await;
    let mut objects = Vec::new();

    let dashboards = files(&corpus.join("dashboards"));
    for (name, text) in &dashboards {
        let parsed: Value = serde_json::from_str(text).unwrap();
        let inputs =
            parsed["__inputs"].as_array().into_iter().flatten().filter(|input| input["pluginId"] != "__expr__");
        let inputs: Value = inputs.map(|input| (input["name"].as_str().unwrap(), PROMETHEUS)).collect();
        let spec =
            json!({"folder": "corpus", "json": text, "inputs": Some(inputs).filter(|inputs| *inputs != json!({}))});
        objects.push(scene.apply(Kind::Dashboard, name, spec).await);
    }
    let mut rules = 0;
    for (name, text) in files(&corpus.join("alerts")) {
        let document = documents(&text).remove(0);
        rules += document["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| group["rules"].as_array().unwrap().len())
            .sum::<usize>();
        for (index, rule) in bowline_grafana::rule::from_export(&document).rules.into_iter().enumerate() {
            objects.push(scene.cluster.apply_value(&resource(Kind::Rule, &format!("{name}-{index}"), rule.spec)).await);
        }
    }
    for object in &objects {
        assert_eq!(status::condition(&object.ready().await, "Rewritten"), None, "{object}");
    }
    assert_eq!([Kind::Dashboard, Kind::Rule].map(|kind| scene.grafana.uids(kind).len()), [dashboards.len(), rules]);
    let stored = Value::from(scene.grafana.all(Kind::Dashboard)).to_string();
    assert!(!stored.contains("${DS_"), "an input was left unfilled");
    for uid in ["rYdddlPWk", "gs_cluster-overview"] {
        assert_eq!(scene.grafana.folder_path(scene.get(Kind::Dashboard, uid)["folderUid"].as_str().unwrap()), "corpus");
    }
    assert_rests(&scene, &mut operator, &objects).await;
}

#[tokio::test]
async fn what_the_server_rewrites_causes_no_further_write() {
    let scene = Scene::with(12, Quirks::opposite()).await;
    let mut operator = scene.vigilant_operator().await;
    let settings = json!({"receiver": "grafana-default-email", "groupBy": ["team"], "groupWait": "90s"});
    let objects = [
        scene.apply(Kind::Rule, "rule", json!({"for": "60m", "notificationSettings": settings})).await,
        scene
            .apply(Kind::Rule, "recording", json!({"threshold": null, "for": "1m", "record": {"metric": "job:up"}}))
            .await,
        scene
            .apply(
                Kind::Dashboard,
                "classic",
                json!({"json": json!({"title": " T ", "refresh": "1s", "id": 5, "version": 9}).to_string()}),
            )
            .await,
        scene.apply(Kind::Dashboard, "modern", json!({"json": v2("Modern")})).await,
        scene.apply(Kind::Slo, "slo", json!({"alerting": {"fastBurn": {}}})).await,
    ];
    for object in &objects {
        object.ready().await;
    }
    assert_rests(&scene, &mut operator, &objects).await;
}

/// The calls of the drift check that follows a restart, for twelve rules and twelve dashboards,
/// counted by path and without those that ask what the server offers.
async fn cost_of_a_check(scene: Scene, with_v2: bool) -> BTreeMap<String, usize> {
    let mut operator = scene.operator().flag("sweep-interval", "0").start().await;
    let mut objects = Vec::new();
    for index in 0..12 {
        let name = format!("n{index}");
        let content = if with_v2 && index % 2 == 0 { json!({"json": v2(&name)}) } else { json!({}) };
        objects.extend([
            scene.apply(Kind::Rule, &name, json!({})).await,
            scene.apply(Kind::Dashboard, &name, content).await,
        ]);
    }
    for object in &objects {
        object.ready().await;
    }
    operator.kill();
    scene.grafana.clear_calls();
    let operator = operator.settings().flag("log-level", "debug").start().await;
    wait::until("every resource to be checked", || operator.log().matches("reconciled").count() >= objects.len()).await;

    let mut calls = BTreeMap::new();
    for call in scene.calls(When::any()) {
        let call = call.split_once("/uid/").map_or(call.clone(), |(route, _)| format!("{route}/uid/*"));
        *calls.entry(call).or_default() += 1;
    }
    assert_eq!(calls.remove("GET /api/org"), Some(1), "a credential's organisation is asked once");
    calls.retain(|call: &String, _| !call.ends_with(".grafana.app") && !call.ends_with("/frontend/settings"));
    calls
}

fn expected(dashboards: &[(&str, usize)]) -> BTreeMap<String, usize> {
    [(RULES, 1), (HEALTH, 1)].iter().chain(dashboards).map(|(path, count)| (format!("GET {path}"), *count)).collect()
}

#[tokio::test]
async fn a_check_costs_one_call_for_all_rules_and_one_for_each_page_of_dashboards() {
    let calls = cost_of_a_check(Scene::with(13, Quirks { page_cap: 5, ..Quirks::default() }).await, true).await;
    assert_eq!(calls, expected(&[("/apis/dashboard.grafana.app/v0alpha1/namespaces/stacks-4711/dashboards", 3)]));
}

#[tokio::test]
async fn a_server_that_cannot_convert_schemas_is_listed_in_both() {
    let calls =
        cost_of_a_check(Scene::with(12, Quirks { conversion_fails: true, ..Quirks::default() }).await, true).await;
    let list = |version| format!("/apis/dashboard.grafana.app/{version}/namespaces/stacks-4711/dashboards");
    assert_eq!(calls, expected(&[(&list("v0alpha1"), 1), (&list("v2beta1"), 1)]));
}

#[tokio::test]
async fn before_grafana_12_a_check_reads_each_dashboard() {
    let calls = cost_of_a_check(Scene::with(11, Quirks::default()).await, false).await;
    assert_eq!(calls, expected(&[("/api/search", 1), ("/api/dashboards/uid/*", 12)]));
}

#[tokio::test]
async fn before_grafana_12_an_edit_that_search_cannot_show_is_undone() {
    let scene = Scene::with(11, Quirks::default()).await;
    let _operator = scene.vigilant_operator().await;
    let (_, uid) = scene.ready(Kind::Dashboard, "it", json!({})).await;
    scene.grafana.edit(Kind::Dashboard, &uid, |body| body["panels"] = json!([{"type": "text"}]));
    wait::until("the panel to go", || scene.get(Kind::Dashboard, &uid)["panels"].is_null()).await;
}

#[tokio::test]
async fn a_new_dashboard_costs_a_save_and_a_read_and_one_more_read_if_it_names_its_uid() {
    let scene = Scene::new().await;
    let _operator = scene.operator().flag("sweep-interval", "0").start().await;
    scene.ready(Kind::Dashboard, "first", json!({})).await;
    for (name, changes, expected) in
        [("derived", json!({}), &["POST", "GET"][..]), ("pinned", json!({"uid": "pinned"}), &["GET", "POST", "GET"])]
    {
        scene.grafana.clear_calls();
        scene.ready(Kind::Dashboard, name, changes).await;
        let methods: Vec<_> = scene.grafana.calls().into_iter().map(|call| call.request.method).collect();
        assert_eq!(methods, expected, "{name}");
    }
}
