//! The policy tree is shared.

use bowline_testbed::server::{Fault, Moment};

use super::*;

fn plain() -> Value {
    json!({"object_matchers": [["team", "=", "db"]], "group_wait": "1m", "routes": [{"continue": true}]})
}

#[tokio::test]
async fn what_is_not_ours_stays_exactly_as_it_was_with_its_provenance() {
    let odd = json!({"match_re": {"team": "a|b"}, "matchers": ["x!=\"y\""], "newer_field": {"a": 1}});
    for (profile, theirs, provenance, path) in [
        (Profile::Cloud, plain(), None, "routingtrees"),
        (Profile::Cloud, odd.clone(), None, "policies"),
        (Profile::Cloud, plain(), Some("api"), "policies"),
        (Profile::V10_4, odd, None, "policies"),
    ] {
        let (sandbox, grafana, operator) = scene(profile).await;
        grafana.edit_routes(|routes| routes.push(theirs.clone()));
        grafana.with(|state| provenance.iter().for_each(|it| state.notifications.tree["provenance"] = json!(it)));
        let (before, _operator) = (grafana.notifications().tree, operator.start().await);
        let route = apply(&sandbox, ROUTE, "it", json!({"groupWait": "90s"})).await;
        route.ready().await;
        assert_eq!((&grafana.routes()[0]["group_wait"], &grafana.routes()[1]), (&json!("1m30s"), &theirs));
        route.remove().await;
        assert_eq!(grafana.notifications().tree, before);
        assert_eq!(
            (grafana.writes().len(), grafana.count(&When::call("PUT", path))),
            (2, 2),
            "{profile:?} {provenance:?}"
        );
    }
}

#[tokio::test]
async fn an_edit_between_our_read_and_our_write_is_not_lost() {
    let (sandbox, grafana, operator) = scene(Profile::V12_1).await;
    let (_operator, gate) = (operator.start().await, grafana.hold(When::writes().times(1), Moment::BeforeEffect));
    let route = apply(&sandbox, ROUTE, "it", json!({})).await;
    gate.reached().await;
    grafana.edit_routes(|routes| routes.push(plain()));
    gate.release();
    route.ready().await;
    assert_eq!(grafana.routes()[1], plain());
}

#[tokio::test]
async fn a_route_that_a_blind_write_undoes_is_put_back_at_once_and_a_habit_of_it_is_reported() {
    let (sandbox, grafana, operator) = scene(Profile::V11_6).await;
    let (_operator, gate) = (operator.start().await, grafana.hold(When::writes().times(1), Moment::AfterEffect));
    let route = apply(&sandbox, ROUTE, "it", json!({})).await;
    gate.reached().await;
    let overwrite = || grafana.edit_routes(|routes| *routes = vec![plain()]);
    overwrite();
    gate.release();
    route.ready().await;
    assert_eq!(grafana.routes().len(), 2);
    for _ in 0..2 {
        assert!(!route.get().await["status"].to_string().contains("Contested"));
        overwrite();
        route.force_sync().await;
    }
    assert_says(&route.condition("Contested", "True", "RemovedRepeatedly").await, "replaces the whole policy tree");

    grafana.edit_routes(|routes| routes.insert(0, json!({"receiver": "grafana-default-email"})));
    route.force_sync().await;
    route.condition("Shadowed", "True", "EarlierRoute").await;
}

#[tokio::test]
async fn a_route_that_grafana_refuses_keeps_no_other_out_of_the_tree() {
    let (sandbox, grafana, operator) = scene(Profile::V11_6).await;
    let mut routes = Vec::new();
    for number in 0..12 {
        let receiver = if number == 7 { "nobody" } else { "grafana-default-email" };
        routes.push(
            apply(
                &sandbox,
                ROUTE,
                &format!("r{number}"),
                json!({"matchers": [format!("n={number}")], "receiver": receiver}),
            )
            .await,
        );
    }
    let too_new = apply(&sandbox, ROUTE, "too-new", json!({"activeTimeIntervals": ["days"]})).await;
    let _operator = operator.start().await;
    let bad = routes.remove(7);
    futures::future::join_all(routes.iter().map(Object::ready)).await;
    assert_says(&bad.condition("Ready", "Unknown", "DependencyNotReady").await, "'nobody' does not exist");
    assert_says(&too_new.condition("Ready", "False", "Unsupported").await, "Grafana 12.1");
    grafana.add_receiver("nobody");
    bad.ready().await;
    assert_eq!(grafana.routes().len(), 12);
}

#[tokio::test]
async fn a_route_that_makes_grafana_fail_keeps_no_other_out_of_the_tree() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _fault = grafana.inject(When::writes().body("poison"), Fault::Status(500));
    let bad = apply(&sandbox, ROUTE, "bad", json!({"matchers": ["a=poison"]})).await;
    let good = apply(&sandbox, ROUTE, "good", json!({})).await;
    let _operator = operator.flag("default-resources-retry-interval", "10m").start().await;
    good.ready().await;
    bad.condition("Ready", "Unknown", "BackendError").await;
}

#[tokio::test]
async fn a_write_that_is_held_up_spares_a_route_whose_resource_has_given_up() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _operator = operator.start().await;
    let route = async |name| apply(&sandbox, ROUTE, name, json!({"matchers": [format!("name={name}")]})).await;
    let (sender, follower) = (route("sender").await, route("follower").await);
    futures::future::join(sender.ready(), follower.ready()).await;
    // While a third route is being written, the two deletes queue up in this order.
    let gate = grafana.hold(When::writes().times(1), Moment::BeforeEffect);
    let third = route("third").await;
    gate.reached().await;
    for doomed in [&sender, &follower] {
        let reads = || grafana.count(&When::call("GET", "policies"));
        let before = reads();
        doomed.delete().await;
        wait::until("the route has been read", || reads() > before).await;
    }
    let refusals = grafana.inject(When::writes().times(2), Fault::RetryAfter(2));
    gate.release();
    refusals.hit(1).await;
    follower.patch(json!({"metadata": {"finalizers": null}})).await;
    futures::future::join(sender.gone(), third.ready()).await;
    let routes = json!(grafana.routes()).to_string();
    assert!(routes.contains("follower") && !routes.contains("sender"), "{routes}");
}

#[tokio::test]
async fn no_write_of_the_tree_follows_while_an_unanswered_one_may_still_land() {
    let (sandbox, grafana, operator) = scene(Profile::V11_6).await;
    let _operator = operator.start().await;
    grafana.inject(When::writes().times(1), Fault::Status(504));
    apply(&sandbox, ROUTE, "it", json!({})).await.ready().await;
    let writes = grafana.matching(&When::call("PUT", "policies"));
    assert!(writes[1].arrived >= writes[0].arrived + std::time::Duration::from_secs(5));
}

#[tokio::test]
async fn an_unanswered_update_that_lands_after_the_spec_was_changed_back_is_undone() {
    let (sandbox, grafana, operator) = scene(Profile::V11_6).await;
    let _operator = operator.flag("default-resources-retry-interval", "10m").start().await;
    let route = apply(&sandbox, ROUTE, "it", json!({"groupWait": "10s", "interval": "1h"})).await;
    route.ready().await;
    grafana.inject(When::writes().times(1), Fault::Status(504));
    route.patch(json!({"spec": {"groupWait": "20s"}})).await;
    route.condition("Recoverable", "True", "").await;
    route.patch(json!({"spec": {"groupWait": "10s"}})).await;
    route.ready().await;
    grafana.edit_routes(|routes| routes[0]["group_wait"] = json!("20s"));
    wait::until("the late update to be undone", || grafana.routes()[0]["group_wait"] == "10s").await;
}

#[tokio::test]
async fn a_tree_from_grafanas_files_is_never_written() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    grafana.with(|state| state.notifications.tree["provenance"] = "file".into());
    let _operator = operator.start().await;
    let route = apply(&sandbox, ROUTE, "it", json!({})).await;
    assert_says(&route.condition("Ready", "False", "Conflict").await, "file provisioning");
    route.remove().await;
    assert!(grafana.writes().is_empty());
}

#[tokio::test]
async fn the_sweep_removes_what_lost_its_resource_and_nothing_else() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    grafana.edit_routes(|routes| routes.push(plain()));
    grafana.add_timing("by hand");
    let (mut operator, before) = (operator.start().await, grafana.notifications());
    let lost = [
        apply(&sandbox, ROUTE, "it", json!({"contactPointRef": {"name": "it"}, "muteTimingRefs": [{"name": "it"}]}))
            .await,
        apply(&sandbox, CONTACT_POINT, "it", webhook("http://127.0.0.1:9/")).await,
        apply(&sandbox, TIMING, "it", json!({"timeIntervals": [{"months": [12]}]})).await,
        apply(&sandbox, "GrafanaNotificationTemplate", "it", json!({"template": "text"})).await,
    ];
    futures::future::join_all(lost.iter().map(Object::ready)).await;
    operator.kill();
    futures::future::join_all(lost.iter().map(Object::rip_out)).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    let after = grafana.notifications();
    assert_eq!(
        (after.tree, after.integrations, after.timings, after.templates),
        (before.tree, before.integrations, before.timings, before.templates)
    );
}
