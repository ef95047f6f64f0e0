//! Which object a resource means, and what SigNoz will not let it do.

use bowline_testbed::server::When;
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{Generation, Kind};
use serde_json::json;

use super::{PIN, Scene, Server, amend, id_of, recoverable, terminal};

#[tokio::test]
async fn an_object_that_already_matches_is_adopted_with_no_write_but_its_mark() {
    for generation in [Generation::Older, Generation::Newer] {
        let scene = Scene::on_stand_in(generation).await;
        scene.signoz().with(|state| state.quirks.licensed = true);
        let mut ids = Vec::new();
        for kind in Kind::ALL {
            let mut body = samples::body(kind, "existing", "first");
            if (kind, generation) == (Kind::NotificationChannel, Generation::Older) {
                body = json!({"name": "existing", "webhook_configs": [body["config"]["spec"]]});
            }
            ids.push(scene.person().create(kind, &body).await);
        }
        let _operator = scene.start().await;
        for (kind, id) in Kind::ALL.into_iter().zip(ids) {
            assert_eq!(id_of(&scene.sample(kind, "existing", json!({})).await).await, id, "{kind:?}");
        }
        let writes = scene.signoz().writes();
        let marks = writes.iter().filter(|call| String::from_utf8_lossy(&call.request.body).contains("bowline"));
        assert_eq!((writes.len(), marks.count()), (3, 3), "{writes:?}");
    }
}

#[tokio::test]
async fn twins_are_ambiguous_until_one_is_pinned() {
    let scene = Scene::on(Server::real_or(Generation::Newer).await).await;
    let _operator = scene.start().await;
    let name = scene.name("twin");
    let twins = [scene.by_hand(Kind::Rule, &name).await, scene.by_hand(Kind::Rule, &name).await];
    let rule = scene.sample(Kind::Rule, &name, json!({})).await;
    let message = terminal(&rule, "Ambiguous").await;
    assert!(twins.iter().all(|id| message.contains(id)), "{message}");

    rule.annotate(PIN, "not-an-id").await;
    terminal(&rule, "SigNozResourceIDMismatch").await;
    rule.annotate(PIN, &twins[1]).await;
    assert_eq!(id_of(&rule).await, twins[1]);

    rule.remove().await;
    let left = scene.person().find(Kind::Rule, &name).await;
    assert_eq!(left.iter().map(|row| &row["id"]).collect::<Vec<_>>(), [&twins[0]]);
    scene.person().delete(Kind::Rule, &twins[0]).await;
}

#[tokio::test]
async fn a_name_changes_in_place_only_where_signoz_allows_it() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    for kind in Kind::ALL {
        let resource = scene.sample(kind, "before", json!({})).await;
        resource.condition("Ready", "True", "Created").await;
        let id = id_of(&resource).await;
        scene.apply_body(kind, "before", &samples::body(kind, "after", "first"), json!({})).await;
        let name = if matches!(kind, Kind::Rule | Kind::RoutePolicy | Kind::PlannedMaintenance | Kind::ServiceAccount) {
            resource.condition("Ready", "True", "Updated").await;
            "after"
        } else {
            terminal(&resource, "ImmutableFieldChanged").await;
            "before"
        };
        assert_eq!(scene.person().find(kind, &samples::identity(kind, name)).await[0]["id"], id, "{kind:?}");
    }
    // The renamed account keeps its first address, so its first name is not free.
    let body = samples::body(Kind::ServiceAccount, "before", "");
    let namesake = scene.apply_body(Kind::ServiceAccount, "namesake", &body, json!({})).await;
    assert!(recoverable(&namesake, "Rejected").await.contains("renamed"));
}

#[tokio::test]
async fn a_resource_left_by_the_signoz_operator_keeps_its_object() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let twins = [scene.by_hand(Kind::Rule, "twin").await, scene.by_hand(Kind::Rule, "twin").await];
    let rule = scene.sample(Kind::Rule, "twin", json!({})).await;
    rule.patch(json!({"metadata": {"finalizers": ["resources.signoz.io/finalizer"]}})).await;
    rule.patch_status(json!({"signozResource": {"id": twins[1]}, "observedHash": "theirs", "observedGeneration": 1}))
        .await;
    let _operator = scene.start().await;
    assert_eq!(id_of(&rule).await, twins[1]);
    rule.remove().await;
    assert_eq!(scene.signoz().rows(Kind::Rule).iter().map(|row| &row["id"]).collect::<Vec<_>>(), [&twins[0]]);
}

#[tokio::test]
async fn what_signoz_manages_itself_is_never_changed_or_deleted() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    let id = scene.by_hand(Kind::Dashboard, "redis").await;
    scene.signoz().with(|state| state.row_mut(Kind::Dashboard, &id).unwrap()["source"] = json!("integration"));
    for (kind, name) in [(Kind::Dashboard, "redis"), (Kind::User, "root"), (Kind::Role, "signoz-admin")] {
        let resource = scene.sample(kind, name, json!({})).await;
        resource.condition("Ready", "False", "Conflict").await;
        resource.remove().await;
    }
    assert_eq!(scene.signoz().writes().len(), 0);
}

#[tokio::test]
async fn a_refusal_is_terminal_and_gives_the_servers_reason() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let _operator = scene.start().await;
    let mut unreadable = samples::manifest(Kind::Rule, "unreadable", Form::Json, &json!({}));
    unreadable["spec"]["objectTemplate"]["jsonSpec"] = json!("{\"alert\": ");
    assert!(terminal(&scene.apply_value(&unreadable).await, "InvalidSpec").await.contains("line 1 column 10"));
    assert!(terminal(&scene.sample(Kind::Role, "custom", json!({})).await, "Rejected").await.contains("licence"));

    let legacy = scene.by_hand(Kind::Dashboard, "legacy").await;
    scene.signoz().with(|state| state.row_mut(Kind::Dashboard, &legacy).unwrap()["legacy"] = json!(true));
    assert!(terminal(&scene.sample(Kind::Dashboard, "legacy", json!({})).await, "Rejected").await.contains("migrate"));

    let mut body = samples::body(Kind::Rule, "bad-label", "first");
    body["labels"] = json!({"not-valid": "x"});
    let rule = scene.apply_body(Kind::Rule, "bad-label", &body, json!({})).await;
    assert!(terminal(&rule, "Rejected").await.contains("invalid label name"));
    assert_eq!(scene.signoz().count(&When::call("POST", "/rules")), 1);
    amend(&rule, json!({"labels": null})).await;
    rule.ready().await;
}

#[tokio::test]
async fn the_sweep_takes_marked_orphans_and_spares_a_copy() {
    for generation in [Generation::Older, Generation::Newer] {
        let scene = Scene::on_stand_in(generation).await;
        let mut operator = scene.start().await;
        let mut resources = Vec::new();
        for kind in [Kind::Dashboard, Kind::Rule, Kind::RoutePolicy] {
            let resource = scene.sample(kind, "orphan", json!({})).await;
            let stored = scene.person().get(kind, &id_of(&resource).await).await.unwrap();
            let mut copy = samples::body(kind, "copy", "first");
            let field = if kind == Kind::Rule { "annotations" } else { "tags" };
            copy[field] = stored[field].clone();
            resources.push((kind, resource, scene.person().create(kind, &copy).await));
        }
        operator.kill();
        for (_, resource, _) in &resources {
            resource.rip_out().await;
        }
        operator.cli(&["sweep", "--yes"]).await.success().unwrap();
        for (kind, _, copy) in &resources {
            assert_eq!(scene.signoz().rows(*kind).iter().map(|row| &row["id"]).collect::<Vec<_>>(), [copy], "{kind:?}");
        }
    }
}

#[tokio::test]
async fn an_upgrade_of_signoz_is_noticed_and_duplicates_nothing() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let _operator = scene.settings().flag("default-resources-interval", "1s").start().await;
    let mut resources = Vec::new();
    for kind in [Kind::NotificationChannel, Kind::Rule] {
        let resource = scene.sample(kind, "kept", json!({})).await;
        resources.push((kind, id_of(&resource).await, resource));
    }
    let telegram = json!({"config": {"kind": "telegram", "spec": {"botToken": "sample-token", "chatId": 1}}});
    let newer_kind = scene.apply_body(Kind::NotificationChannel, "chat", &telegram, json!({})).await;
    assert!(terminal(&newer_kind, "Rejected").await.contains("0.142"));

    scene.signoz().with(|state| state.generation = Generation::Newer);
    scene.signoz().more_calls(&When::call("GET", "/api/v3/rules"), 2).await;
    newer_kind.force_sync().await;
    newer_kind.ready().await;
    for (kind, id, resource) in resources {
        resource.force_sync().await;
        assert_eq!(id_of(&resource).await, id);
        assert_eq!(scene.signoz().person().find(kind, "kept").await.len(), 1);
    }
}

#[tokio::test]
async fn a_page_or_a_gateways_404_never_means_that_the_object_is_gone() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let _operator = scene.start().await;
    let mut resources = Vec::new();
    for kind in [Kind::NotificationChannel, Kind::Rule, Kind::Dashboard] {
        let resource = scene.sample(kind, "kept", json!({"interval": "1s"})).await;
        resources.push((id_of(&resource).await, resource));
    }
    scene.signoz().clear_calls();
    for serves_ui in [true, false] {
        scene.signoz().with(|state| (state.prefix, state.quirks.serves_ui) = ("/moved".to_owned(), serves_ui));
        for (_, resource) in &resources {
            recoverable(resource, "BackendError").await;
        }
        scene.signoz().with(|state| state.prefix.clear());
        for (id, resource) in &resources {
            assert_eq!(id_of(resource).await, *id);
        }
    }
    assert_eq!(scene.signoz().writes().len(), 0);
}

#[tokio::test]
async fn a_channel_that_is_given_only_its_name_is_found_whatever_it_is_displayed_as() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let kind = Kind::NotificationChannel;
    let mut ids = Vec::new();
    for name in ["inherited", "found", "unclaimed"] {
        let mut body = samples::body(kind, name, "first");
        body["displayName"] = json!(format!("Shown as {name}"));
        ids.push(scene.person().create(kind, &body).await);
    }
    let inherited = scene.sample(kind, "inherited", json!({})).await;
    inherited.patch_status(json!({"signozResource": {"id": ids[0]}})).await;
    let found = scene.sample(kind, "found", json!({})).await;
    let _operator = scene.start().await;
    assert_eq!([id_of(&inherited).await, id_of(&found).await], ids[..2]);
    assert_eq!(scene.signoz().writes().len(), 0);

    // A name that only defaults to the resource's claims nothing.
    let config = json!({"config": samples::body(kind, "unclaimed", "second")["config"]});
    let unnamed = scene.apply_body(kind, "unclaimed", &config, json!({})).await;
    assert!(recoverable(&unnamed, "Rejected").await.contains("the name is taken"));
    unnamed.remove().await;

    amend(&found, json!({"config": {"spec": {"sendResolved": false}}})).await;
    let row = scene.person().get(kind, &id_of(&found).await).await.unwrap();
    assert_eq!(
        (&row["displayName"], &row["config"]["spec"]["sendResolved"]),
        (&json!("Shown as found"), &json!(false))
    );
    found.remove().await;
    let left: Vec<_> = scene.signoz().rows(kind).iter().map(|row| row["name"].clone()).collect();
    assert_eq!(left, ["inherited", "unclaimed"]);
}

#[tokio::test]
async fn a_rules_mark_is_private_and_one_under_the_former_key_moves_with_the_next_edit() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let _operator = scene.start().await;
    let rule = scene.sample(Kind::Rule, "marked", json!({})).await;
    let id = id_of(&rule).await;
    let annotations = || scene.signoz().rows(Kind::Rule)[0]["annotations"].clone();
    let mark = annotations()["_bowline_mark"].as_str().unwrap().to_owned();

    scene.signoz().with(|state| state.row_mut(Kind::Rule, &id).unwrap()["annotations"] = json!({"bowline_mark": mark}));
    scene.signoz().clear_calls();
    assert_eq!(rule.force_sync().await["status"]["remote"]["mark"], mark);
    assert_eq!(scene.signoz().writes().len(), 0);

    amend(&rule, json!({"description": "second"})).await;
    rule.ready().await;
    assert_eq!(annotations(), json!({"_bowline_mark": mark}));
}
