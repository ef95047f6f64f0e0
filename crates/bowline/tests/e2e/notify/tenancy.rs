//! References, the label that ties alerts to a namespace, and the order of things.

use super::*;

#[tokio::test]
async fn only_a_namespace_with_a_route_gets_the_label_and_its_alerts_keep_it() {
    let (sandbox, grafana, _) = scene(Profile::Cloud).await;
    let other = sandbox.add_namespace("other").await;
    let mut operator = sandbox.operator().envs(grafana.env()).start().await;
    let rule = alert(&sandbox, Kind::Rule, "rule", json!({})).await;
    let recording =
        alert(&sandbox, Kind::Rule, "recording", json!({"threshold": null, "record": {"metric": "a:b"}})).await;
    let slo = alert(&sandbox, Kind::Slo, "slo", json!({"alerting": {"fastBurn": {}}})).await;
    let neighbour = alert(&other, Kind::Rule, "rule", json!({})).await;
    let (id, slo_id) = (uid(&rule).await, uid(&slo).await);
    let label = |uid: &str| grafana.get(Kind::Rule, uid).unwrap()["labels"]["bowline_namespace"].clone();

    // One that names its target needs no label.
    let target = json!({"kind": "GrafanaAlertRule", "name": "rule"});
    apply(&other, ROUTE, "targeted", json!({"targetRef": target})).await.ready().await;
    assert!(label(&id).is_null());
    let route = apply(&sandbox, ROUTE, "all", json!({})).await;
    for labelled in [&rule, &slo] {
        labelled.wait("the label", |it| it["status"]["namespaceLabel"] == true).await;
    }
    assert_eq!(label(&id), format!("{0}/{0}", sandbox.id()));
    let stored = grafana.get(Kind::Slo, &slo_id).unwrap();
    assert!(
        stored["alerting"]["labels"][0]["key"] == "bowline_namespace"
            && !stored["labels"].to_string().contains("bowline_namespace")
    );

    route.ready().await;
    route.remove().await;
    grafana.clear_calls();
    operator.restart().await;
    futures::future::join_all([&rule, &recording, &slo, &neighbour].map(Object::force_sync)).await;
    assert!(grafana.writes().is_empty(), "{:?}", grafana.writes());
    assert!(label(&uid(&recording).await).is_null() && label(&uid(&neighbour).await).is_null());
}

#[tokio::test]
async fn a_reference_or_a_target_never_leads_to_what_another_namespace_holds() {
    let (sandbox, grafana, _) = scene(Profile::Cloud).await;
    let thief = sandbox.add_namespace("thief").await;
    let _operator = sandbox.operator().envs(grafana.env()).start().await;
    let id = uid(&alert(&sandbox, Kind::Rule, "rule", json!({})).await).await;
    alert(&thief, Kind::Rule, "rule", json!({"uid": id})).await.condition("Ready", "False", "Conflict").await;
    let target = json!({"kind": "GrafanaAlertRule", "name": "rule"});
    let silence = apply(&thief, SILENCE, "hush", json!({"targetRef": target, "duration": "1h"})).await;
    assert_says(&silence.condition("Ready", "Unknown", "DependencyNotReady").await, "is not in Grafana yet");
    let copied = json!({"labels": {"bowline_namespace": format!("{0}/{0}", sandbox.id())}});
    let copied = uid(&alert(&thief, Kind::Rule, "copied", copied).await).await;
    let label = &grafana.get(Kind::Rule, &copied).unwrap()["labels"]["bowline_namespace"];
    assert_eq!(*label, format!("{}/{}", sandbox.id(), thief.namespace()));
    let route = apply(&thief, ROUTE, "lost", json!({"contactPointRef": {"name": "pager"}})).await;
    assert_says(&route.condition("Ready", "Unknown", "DependencyNotReady").await, "pager does not exist");
    assert!(grafana.notifications().silences.is_empty() && grafana.routes().is_empty());
}

#[tokio::test]
async fn a_namespace_that_is_deleted_at_once_unwinds() {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let team = sandbox.add_namespace("team").await;
    let _operator = sandbox.operator().envs(grafana.env()).start().await;
    let before = grafana.notifications();
    let (pager, nights) = (json!({"name": "pager"}), json!([{"name": "nights"}]));
    let slo = json!({"alerting": {"fastBurn": {"contactPointRef": pager}, "slowBurn": {"contactPointRef": pager, "muteTimingRefs": nights}}});
    let slo = alert(&team, Kind::Slo, "slo", slo).await;
    let direct = json!({"notificationSettings": {"contactPointRef": pager, "muteTimingRefs": nights}});
    let rule = alert(&team, Kind::Rule, "rule", direct).await;
    assert_says(&slo.condition("Ready", "Unknown", "DependencyNotReady").await, "slo-fast-burn");
    let pager = apply(&team, CONTACT_POINT, "pager", webhook("http://127.0.0.1:9/")).await;
    let timing = apply(
        &team,
        TIMING,
        "nights",
        json!({"timeIntervals": [{"times": [{"startTime": "00:00", "endTime": "06:00"}]}]}),
    )
    .await;

    let (name, timing) = (uid(&pager).await, uid(&timing).await);
    assert_eq!(name, format!("{}.{}.pager", sandbox.id(), team.namespace()));
    let settings = &grafana.get(Kind::Rule, &uid(&rule).await).unwrap()["notification_settings"];
    assert_eq!(*settings, json!({"receiver": name, "mute_time_intervals": [timing]}));
    let uuid = uid(&slo).await;
    let [fast, slow] = &grafana.routes()[..] else { panic!("{:?}", grafana.routes()) };
    assert_eq!((&fast["receiver"], &slow["mute_time_intervals"]), (&json!(name), &json!([timing])));
    assert_says(
        &fast["object_matchers"].to_string(),
        &format!(r#"["grafana_slo_severity","=","critical"],["grafana_slo_uuid","=","{uuid}"]"#),
    );

    slo.patch(json!({"spec": {"alerting": {"slowBurn": {"contactPointRef": null, "muteTimingRefs": null}}}})).await;
    team.object(API_VERSION, ROUTE, "slo-slow-burn").gone().await;
    assert_eq!(grafana.routes(), std::slice::from_ref(fast));

    sandbox.delete_namespace(team.namespace()).await.gone().await;
    let after = grafana.notifications();
    assert_eq!((after.tree, after.integrations, after.timings), (before.tree, before.integrations, before.timings));
}

#[tokio::test]
async fn an_slo_neither_takes_nor_prunes_a_route_that_has_the_name_of_its_own() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _operator = operator.start().await;
    apply(&sandbox, CONTACT_POINT, "pager", webhook("http://127.0.0.1:9/")).await.ready().await;
    let theirs = apply(&sandbox, ROUTE, "slo-slow-burn", json!({"matchers": ["team=db"]})).await;
    let (before, routes) = (theirs.ready().await, grafana.routes());
    let paged = json!({"contactPointRef": {"name": "pager"}});
    let slo = alert(&sandbox, Kind::Slo, "slo", json!({"alerting": {"fastBurn": paged, "slowBurn": paged}})).await;
    let derived = sandbox.object(API_VERSION, ROUTE, "slo-fast-burn");
    derived.ready().await;
    slo.wait("to name the route", |slo| slo["status"].to_string().contains("slo-slow-burn")).await;

    let unpaged = json!({"contactPointRef": null});
    slo.patch(json!({"spec": {"alerting": {"fastBurn": unpaged, "slowBurn": unpaged}}})).await;
    derived.gone().await;
    slo.ready().await;
    slo.remove().await;
    assert_eq!((theirs.get().await, grafana.routes()), (before, routes));
}
