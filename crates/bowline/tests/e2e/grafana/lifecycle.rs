//! Objects follow their resources, and what is done to them in Grafana is undone.

use bowline_testbed::repository;

use super::*;

async fn follows_apply_change_and_delete(scene: Scene) {
    let _operator = scene.operator().start().await;
    for kind in KINDS {
        let (object, uid) = scene.ready(kind, "first", json!({"folder": "shop"})).await;
        assert_eq!(scene.title(kind, &uid).as_deref(), Some("first"));
        let url = object.get().await["status"]["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with(&scene.grafana.url()) && url.contains(&uid), "{url}");

        object.patch(json!({"spec": titled(kind, "second")})).await;
        object.ready().await;
        assert_eq!(scene.title(kind, &uid).as_deref(), Some("second"));
        assert_eq!(scene.grafana.uids(kind), [uid]);

        object.remove().await;
        assert_eq!(scene.grafana.uids(kind), [""; 0]);
    }
}

#[tokio::test]
async fn each_kind_follows_apply_change_and_delete_on_grafana_13() {
    follows_apply_change_and_delete(Scene::new().await).await;
}

#[tokio::test]
async fn each_kind_follows_apply_change_and_delete_on_a_contrary_grafana_12() {
    follows_apply_change_and_delete(Scene::with(12, Quirks::opposite()).await).await;
}

#[tokio::test]
async fn each_kind_follows_apply_change_and_delete_on_grafana_11() {
    follows_apply_change_and_delete(Scene::with(11, Quirks::default()).await).await;
}

#[tokio::test]
async fn deleting_the_namespace_leaves_nothing_in_grafana() {
    let scene = Scene::new().await;
    let service = scene.cluster.add_namespace("service").await;
    let _operator = scene.operator().start().await;
    for kind in KINDS {
        service.apply_value(&manifest(kind, "it", json!({"folder": "team/service"}))).await.ready().await;
    }
    assert_eq!(scene.folders(), ["team", "team/service"]);

    scene.cluster.delete_namespace(service.namespace()).await.gone().await;
    for kind in [Kind::Rule, Kind::Dashboard, Kind::Slo, Kind::Folder] {
        assert_eq!((scene.grafana.uids(kind), scene.grafana.generated(kind)), (vec![], vec![]), "{kind:?}");
    }
}

#[tokio::test]
async fn the_replaced_operators_manifests_and_the_examples_apply_unchanged() {
    // Every operator of a cluster would serve the examples' ClusterMonitoringSource.
    let scene = Scene { cluster: support::exclusive(&["grafana"]).await, grafana: Grafana::cloud() };
    scene.grafana.add_receiver("payments-pagerduty");
    let _operator = scene.operator().start().await;
    let mut objects = scene.cluster.apply_all(include_str!("replaced.yaml")).await;
    for file in std::fs::read_dir(repository::root().join("examples/grafana")).unwrap() {
        objects.extend(scene.cluster.apply_all(&std::fs::read_to_string(file.unwrap().path()).unwrap()).await);
    }
    for object in objects.iter().filter(|object| object.kind != "ConfigMap") {
        object.ready().await;
        if object.kind == "GrafanaAlertRule" {
            object.condition("Healthy", "True", "Evaluating").await;
        }
    }

    let rule = scene.get(Kind::Rule, &uid(&objects[0]).await);
    assert_eq!(
        rule["data"].as_array().unwrap().iter().map(|step| &step["datasourceUid"]).collect::<Vec<_>>(),
        [PROMETHEUS, "__expr__", "__expr__"]
    );
    assert_eq!(rule["notification_settings"]["receiver"], "payments-pagerduty");
    assert_eq!(rule["labels"], json!({"createdby": "operator", "bowline_cluster": scene.cluster.id()}));
    assert_eq!(scene.get(Kind::Slo, &uid(&objects[1]).await)["objectives"], json!([{"value": 0.999, "window": "30d"}]));
}

#[tokio::test]
async fn an_edit_or_a_deletion_in_grafana_is_undone_by_the_next_check() {
    let scene = Scene::new().await;
    let _operator = scene.vigilant_operator().await;
    for kind in KINDS {
        let (object, uid) = scene.ready(kind, "ours", json!({})).await;
        scene.grafana.edit(kind, &uid, |body| body[kind.title_field()] = json!("edited"));
        scene.until_titled(kind, &uid, "ours").await;
        object.event("DriftUndone").await;

        object.ready().await;
        scene.grafana.remove(kind, &uid);
        scene.until_titled(kind, &uid, "ours").await;
        assert_eq!(scene.grafana.uids(kind), [uid]);
    }
}

#[tokio::test]
async fn force_sync_undoes_an_edit_at_once() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    for kind in KINDS {
        let (object, uid) = scene.ready(kind, "ours", json!({})).await;
        scene.grafana.edit(kind, &uid, |body| body[kind.title_field()] = json!("edited"));
        object.force_sync().await;
        assert_eq!(scene.title(kind, &uid).as_deref(), Some("ours"));
    }
}

#[tokio::test]
async fn suspended_and_orphaned_objects_are_left_as_they_are() {
    let scene = Scene::new().await;
    let _operator = scene.vigilant_operator().await;
    scene.ready(Kind::Rule, "clock", json!({})).await;
    let mut kept = Vec::new();
    for kind in KINDS {
        let (object, uid) = scene.ready(kind, "suspended", json!({})).await;
        object.patch(json!({"spec": {"suspend": true}})).await;
        object.condition("Suspended", "True", "").await;
        scene.grafana.edit(kind, &uid, |body| body[kind.title_field()] = json!("edited"));
        kept.push((kind, object, uid, "edited"));

        let (object, uid) = scene.ready(kind, "orphan", json!({"reclaimPolicy": "Orphan"})).await;
        kept.push((kind, object, uid, "orphan"));
    }
    scene.rule_checks(2).await;
    for (kind, object, uid, title) in kept {
        object.remove().await;
        assert_eq!(scene.title(kind, &uid).as_deref(), Some(title), "{object}");
    }
    assert_eq!(scene.grafana.deleted(), []);
}

#[tokio::test]
async fn placeholders_are_filled_in_every_kind() {
    let scene = Scene::new().await;
    let _operator = scene.operator().env("CLUSTER_ID", "prod-eu").start().await;
    let namespace = scene.cluster.namespace();
    for kind in KINDS {
        let mut changes = titled(kind, "${bowline.namespace} in ${bowline.cluster}, not $${bowline.cluster}");
        changes["folder"] = json!("${bowline.cluster}/${bowline.namespace}");
        let (_, uid) = scene.ready(kind, "it", changes).await;
        assert_eq!(scene.title(kind, &uid), Some(format!("{namespace} in prod-eu, not ${{bowline.cluster}}")));
    }
    assert_eq!(scene.folders(), ["prod-eu".to_owned(), format!("prod-eu/{namespace}")]);

    let changes = json!({"uid": "up-${bowline.cluster}", "expr": "up{cluster=\"${bowline.cluster}\"}", "labels": {"in": "${bowline.namespace}"}});
    scene.ready(Kind::Rule, "query", changes).await;
    let rule = scene.get(Kind::Rule, "up-prod-eu");
    assert_eq!([&rule["data"][0]["model"]["expr"], &rule["labels"]["in"]], ["up{cluster=\"prod-eu\"}", namespace]);
}

#[tokio::test]
async fn an_object_that_took_a_derived_uid_since_the_last_list_is_not_overwritten() {
    for (version, quirks) in [(13, Quirks::default()), (12, Quirks::opposite()), (11, Quirks::opposite())] {
        let scene = Scene::with(version, quirks).await;
        let _operator = scene.operator().start().await;
        let folder = scene.grafana.seed(Kind::Folder, json!({"title": "Theirs"}));
        for (kind, mut theirs) in
            [(Kind::Dashboard, json!({"title": "Theirs"})), (Kind::Rule, hand_made_rule("Theirs", &folder, "theirs"))]
        {
            let (object, uid) = scene.ready(kind, "it", json!({})).await;
            object.remove().await;
            theirs["uid"] = json!(uid);
            scene.grafana.seed(kind, theirs);
            let before = scene.get(kind, &uid);

            let object = scene.apply(kind, "it", json!({})).await;
            object.condition("Ready", "False", "Conflict").await;
            object.remove().await;
            assert_eq!(scene.get(kind, &uid), before, "{kind:?} on Grafana {version}");
        }
    }
}
