//! Real bodies, whole sets of objects, and rest.

use std::time::{Duration, Instant};

use bowline_testbed::cluster::{Object, Operator, documents};
use bowline_testbed::server::{Reply, Request, StandIn, When};
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{Generation, Kind};
use bowline_testbed::{repository, wait};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{Scene, Server, id_of};

/// The objects of `resources` as the server now has them.
async fn stored(scene: &Scene, resources: &[(Kind, Object)]) -> Vec<Option<Value>> {
    let mut rows = Vec::new();
    for (kind, resource) in resources {
        rows.push(scene.person().get(*kind, &id_of(resource).await).await);
    }
    rows.iter().map(|row| row.as_ref().map(|row| json!([row["id"], row["updatedAt"]]))).collect()
}

/// Waits until the operator has asked for the list of rules three more times, a second apart.
async fn three_intervals(operator: &Operator) {
    let lists = || operator.log().lines().filter(|line| line.contains("GET") && line.contains("/rules")).count();
    let (goal, since) = (lists() + 3, Instant::now());
    wait::until("three drift checks", || lists() >= goal && since.elapsed() > Duration::from_secs(3)).await;
}

async fn the_corpus_applies_and_rests(server: Server) {
    let corpus = repository::corpus("corpus/signoz");
    let scene = Scene::on(server).await;
    let mut operator =
        scene.settings().flag("default-resources-interval", "1s").flag("log-level", "debug").start().await;
    // A real server evaluates these rules, so their notifications need somewhere to go.
    let sink = StandIn::start(|_: &Request| Reply::empty(204));
    let channel = json!({"displayName": "test channel", "config": {"kind": "webhook", "spec": {"url": sink.url()}}});

    let mut bodies = Vec::new();
    for (kind, folder) in [(Kind::Dashboard, "dashboards"), (Kind::Rule, "rules")] {
        let files = std::fs::read_dir(corpus.join(folder)).unwrap().map(|file| file.unwrap().path());
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "json")) {
            let name = scene.name(&file.file_stem().unwrap().to_string_lossy().replace('_', "-"));
            bodies.push((kind, name, std::fs::read_to_string(file).unwrap().parse::<Value>().unwrap()));
        }
    }
    assert!(bodies.len() >= 12);
    // The corpus fixes these names, and on a real server a namesake would be adopted and deleted.
    let alerts = bodies.iter().filter_map(|(kind, _, body)| Some((*kind, body["alert"].as_str()?)));
    for (kind, name) in alerts.chain([(Kind::NotificationChannel, "test channel")]) {
        assert!(scene.person().find(kind, name).await.is_empty(), "this SigNoz already has a {kind:?} {name:?}");
    }
    let mut resources = Vec::new();
    for (kind, name, body) in &bodies {
        resources.push((*kind, scene.apply_value(&samples::manifest(*kind, name, Form::Json, body)).await));
    }
    let channel = scene.apply_body(Kind::NotificationChannel, &scene.name("channel"), &channel, json!({})).await;
    resources.push((Kind::NotificationChannel, channel));
    let before = stored(&scene, &resources).await;

    for (kind, name, body) in &bodies {
        let hash =
            scene.object(samples::API_VERSION, &format!("{kind:?}"), name).get().await["status"]["observedHash"].take();
        let typed = scene.apply_value(&samples::manifest(*kind, name, Form::Typed, body)).await.ready().await;
        assert!(hash.is_string() && typed["status"]["observedHash"] == hash, "{name} has one hash in both forms");
    }
    assert_eq!(stored(&scene, &resources).await, before, "a change of form writes nothing");

    for (_, resource) in &resources {
        resource.patch_status(Value::Null).await;
        resource.force_sync().await;
    }
    assert_eq!(stored(&scene, &resources).await, before, "with no record, everything matches by meaning");

    three_intervals(&operator).await;
    operator.clear_kube_calls();
    operator.restart().await;
    three_intervals(&operator).await;
    assert_eq!(stored(&scene, &resources).await, before, "a restart and three intervals write nothing");
    assert_eq!(operator.kube_writes(), []);

    for (_, resource) in &resources {
        resource.remove().await;
    }
    for (place, (kind, _)) in resources.iter().enumerate() {
        let id = before[place].as_ref().unwrap()[0].as_str().unwrap();
        assert_eq!(scene.person().get(*kind, id).await, None);
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_corpus_applies_in_both_forms_and_then_causes_no_write() {
    the_corpus_applies_and_rests(Server::real_or(Generation::Older).await).await;
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_corpus_rests_on_the_newer_generation_too() {
    the_corpus_applies_and_rests(Server::of(bowline_testbed::signoz::SigNoz::of(Generation::Newer))).await;
}

#[tokio::test]
async fn every_example_becomes_ready() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    let mut resources = Vec::new();
    for file in std::fs::read_dir(repository::root().join("examples/signoz")).unwrap() {
        for mut manifest in documents(&std::fs::read_to_string(file.unwrap().path()).unwrap()) {
            if manifest["kind"].as_str().unwrap().ends_with("ProviderConfig") {
                // These name a server that is not the test's, so they are only checked.
                let path = scene
                    .collection(samples::API_VERSION, manifest["kind"].as_str().unwrap(), scene.id())
                    .await
                    .unwrap();
                manifest["metadata"]["name"] = json!(scene.name("example"));
                scene
                    .call("POST", &format!("{path}?dryRun=All&fieldValidation=Strict"), Some(&manifest))
                    .await
                    .unwrap();
            } else if manifest["metadata"]["name"] != samples::PROVIDER {
                resources.push(scene.apply_value(&manifest).await);
            }
        }
    }
    resources.retain(|resource| resource.api_version == samples::API_VERSION);
    for resource in &resources {
        resource.ready().await;
    }
    for kind in Kind::ALL {
        assert!(resources.iter().any(|resource| resource.kind == format!("{kind:?}")), "{kind:?} has an example");
    }
}

#[tokio::test]
async fn five_hundred_dashboards_are_adopted_across_pages_from_a_shared_list() {
    const COUNT: usize = 500;
    let scene = Scene::on_stand_in(Generation::Older).await;
    let body = |n| json!({"name": format!("d{n}"), "schemaVersion": "v6", "tags": [], "spec": {"variables": [], "panels": {}, "layouts": []}});
    let mut ids = Vec::new();
    for n in 0..COUNT {
        ids.push(scene.person().create(Kind::Dashboard, &body(n)).await);
    }
    let apply = async |n| drop(scene.apply_body(Kind::Dashboard, &format!("d{n}"), &body(n), json!({})).await);
    stream::iter(0..COUNT).for_each_concurrent(8, apply).await;

    let _operator = scene.start().await;
    let puts = When::call("PUT", "/dashboards/");
    for part in 1..=5 {
        wait::until("dashboards to be marked", || scene.signoz().count(&puts) >= COUNT * part / 5).await;
    }
    let mut adopted = wait::eventually("every status", async || {
        let all = scene.list(samples::API_VERSION, "Dashboard").await;
        let ids: Option<Vec<_>> =
            all.iter().map(|it| it["status"]["signozResource"]["id"].as_str().map(str::to_owned)).collect();
        ids.ok_or_else(String::new)
    })
    .await;
    adopted.sort();
    assert_eq!(adopted, ids);
    assert_eq!(scene.signoz().writes().len(), COUNT, "one write each, for the mark");
    let pages = scene.signoz().calls().iter().filter(|call| call.request.path.ends_with("/dashboards")).count();
    // Three pages a list. A drift check or a sweep may fall within the test.
    assert!((3..=12).contains(&pages), "{pages} pages were read");
}
