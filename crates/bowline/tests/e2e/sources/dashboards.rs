//! What becomes of a ConfigMap's dashboards.

use super::*;

#[tokio::test]
async fn dashboards_follow_their_keys_and_their_folder_annotation() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let source = scene.source("all", json!({"dashboards": {"datasources": {"prometheus": "mimir"}}})).await;
    let board = json!({"title": "Shop", "uid": "shop", "panels": [{"datasource": {"uid": "prometheus"}}]});
    let object = scene.cluster.apply_value(&dashboard("shop", &board)).await;
    scene
        .cluster
        .apply_value(&labelled(dashboard("off", &json!({"title": "Off"})), json!({"grafana_dashboard": "0"})))
        .await;
    serves(&source, 0, 1).await;
    assert_eq!(scene.grafana.get(Kind::Dashboard, "shop").unwrap()["panels"][0]["datasource"]["uid"], "mimir");

    let more = json!({"till.json": "\u{feff}{\"title\": \"Till\"}\r\n", "broken.json": "{", "README": "text"});
    object.patch(json!({"metadata": {"annotations": {"k8s-sidecar-target-directory": "/tmp/dashboards/Sales"}}, "data": more})).await;
    scene.shows(Kind::Dashboard, &["Shop", "Till"]).await;
    assert!(source.condition("Ready", "False", "ResourceNotReady").await.contains("broken.json"));
    lists(&source, "README").await;
    let folders = || Vec::from_iter(scene.grafana.uids(Kind::Folder).iter().map(|uid| scene.grafana.folder_path(uid)));
    wait::until("the folder", || folders().contains(&"Sales".to_owned())).await;

    object.patch(json!({"data": {"main.json": null, "broken.json": null}})).await;
    scene.shows(Kind::Dashboard, &["Till"]).await;
    serves(&source, 0, 1).await;
}

#[tokio::test]
async fn a_taken_uid_gives_way_and_links_follow() {
    let scene = Scene::new().await;
    let other = scene.cluster.add_namespace("other").await;
    let _operator = scene.operator().start().await;
    let mut sources = Vec::new();
    for kube in [&*scene.cluster, &other] {
        let title = |name: &str| format!("{name} of {}", kube.namespace());
        kube.apply_value(&dashboard("pods", &json!({"title": title("Pods"), "uid": "pods"}))).await;
        let links = json!([{"url": "/d/pods/pods?var-x=1"}, {"url": "/d/elsewhere"}]);
        kube.apply_value(&dashboard("home", &json!({"title": title("Home"), "links": links}))).await;
        sources.push(kube.apply_value(&objects::source("MonitoringSource", "all", json!({"dashboards": {}}))).await);
        serves(&sources[sources.len() - 1], 0, 2).await;
    }
    let find = |title: String| scene.grafana.all(Kind::Dashboard).into_iter().find(|it| it["title"] == *title).unwrap();
    let links = |kube: &Kube| find(format!("Home of {}", kube.namespace()))["links"].clone();
    let derived = find(format!("Pods of {}", other.namespace()))["uid"].clone();
    assert_ne!(derived, "pods");
    let expected = |uid: &str| json!([{"url": format!("/d/{uid}/pods?var-x=1")}, {"url": "/d/elsewhere"}]);
    wait::until("the link to follow", || links(&other) == expected(text(&derived))).await;
    assert_eq!(links(&scene.cluster), expected("pods"));
}
