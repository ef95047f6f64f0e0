//! Dashboards that are downloaded, and the data sources that published dashboards ask for.

use bowline_testbed::server::{Backend, Reply, Request, StandIn};

use super::*;

/// A site that gives every request the same reply.
struct Site(Reply);

impl Backend for Site {
    fn handle(&mut self, _: &Request) -> Reply {
        self.0.clone()
    }
}

fn published(title: &str, plugin: &str) -> Value {
    let inputs = json!([{"name": "DS", "type": "datasource", "pluginId": plugin}]);
    json!({"title": title, "__inputs": inputs, "panels": [{"datasource": {"uid": "${DS}"}}]})
}

fn site(title: &str) -> StandIn<Site> {
    StandIn::start(Site(Reply::json(200, &published(title, "prometheus"))))
}

#[tokio::test]
async fn a_download_is_refreshed_and_a_failed_one_changes_nothing() {
    let (scene, site) = (Scene::new().await, site("First"));
    let _operator = scene.vigilant_operator().await;
    let (object, uid) =
        scene.ready(Kind::Dashboard, "it", json!({"json": null, "url": format!("{}/a.json", site.url())})).await;
    assert!(site.calls().iter().all(|call| call.request.header("authorization").is_none()));
    site.with(|site| site.0 = Reply::json(200, &published("Second", "prometheus")));
    scene.until_titled(Kind::Dashboard, &uid, "Second").await;

    object.ready().await;
    scene.grafana.clear_calls();
    for (reply, words) in [(Reply::empty(503), "503"), (Reply::html(200, "Log in"), "the download")] {
        site.with(|site| site.0 = reply);
        let says = |it: &Value| {
            it["status"].to_string().contains("DownloadFailed") && it["status"].to_string().contains(words)
        };
        object.wait("to report the download", says).await;
    }
    scene.assert_no_writes();
    object.remove().await;
    assert_eq!(scene.grafana.uids(Kind::Dashboard), [""; 0]);
}

#[tokio::test]
async fn grafana_com_is_asked_for_the_revision_and_the_checksum_must_match() {
    let (scene, site) = (Scene::new().await, site("Nodes"));
    let _operator = scene.operator().flag("grafana-com-url", &site.url()).start().await;
    let spec = json!({"json": null, "grafanaCom": {"id": 1860, "revision": 37}, "sha256": "0".repeat(64)});
    let object = scene.apply(Kind::Dashboard, "it", spec).await;
    let message = object.condition("Recoverable", "True", "DownloadFailed").await;
    assert_eq!(site.calls()[0].request.path, "/api/dashboards/1860/revisions/37/download");
    scene.assert_no_writes();

    let actual = message.split("its sha256 is ").nth(1).unwrap().get(..64).unwrap();
    object.patch(json!({"spec": {"sha256": actual}})).await;
    assert_eq!(scene.title(Kind::Dashboard, &uid(&object).await).unwrap(), "Nodes");
}

#[tokio::test]
async fn an_input_binds_to_the_only_data_source_or_the_default_and_otherwise_lists_the_choices() {
    let scene = Scene::new().await;
    ["audit", "logs"].iter().for_each(|uid| scene.grafana.add_datasource(uid, "loki"));
    let _operator = scene.operator().start().await;
    let bound = |uid: String| scene.get(Kind::Dashboard, &uid)["panels"][0]["datasource"]["uid"].clone();
    let json = |plugin: &str| json!({"json": published(plugin, plugin).to_string()});
    assert_eq!(bound(scene.ready(Kind::Dashboard, "metrics", json("prometheus")).await.1), PROMETHEUS);

    let logs = scene.apply(Kind::Dashboard, "logs", json("loki")).await;
    assert_says(
        &logs.condition("Recoverable", "True", "DependencyNotReady").await,
        "audit (audit), logs (logs); set inputs.DS",
    );
    scene.grafana.set_default_datasource("logs");
    assert_eq!(bound(uid(&logs).await), "logs");
}
