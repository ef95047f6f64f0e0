//! Contact points: their secrets, their users, and integrations that are not ours.

use super::*;

const API: &str = "/api/v1/provisioning/contact-points";

fn by_hand(grafana: &Grafana, name: &str) -> Value {
    let integration = json!({"name": name, "type": "slack", "settings": {"url": "https://slack.invalid/by-hand"}});
    let uid = grafana.api("POST", API, integration).value()["uid"].take();
    grafana.notifications().integrations[uid.as_str().unwrap()].clone()
}

#[tokio::test]
async fn a_rotated_secret_is_sent_and_a_redacted_read_is_no_drift() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _operator = operator.start().await;
    let from = json!([{"path": "integrationKey", "valueFrom": {"secretKeyRef": {"name": "pager", "key": "key"}}}]);
    let pager =
        apply(&sandbox, CONTACT_POINT, "pager", json!({"integrations": [{"type": "pagerduty", "valuesFrom": from}]}))
            .await;
    pager.condition("Ready", "Unknown", "DependencyNotReady").await;
    let stored =
        || grafana.notifications().integrations.into_values().find(|it| it["type"] == "pagerduty").unwrap_or_default();
    for key in ["first-key", "second-key"] {
        grafana.with(|state| state.notifications.collisions = 2);
        sandbox.secret("pager", &[("key", &format!("{key}\n"))]).await;
        wait::until("the key to be sent", || stored()["settings"]["integrationKey"] == key).await;
    }
    pager.force_sync().await;
    grafana.clear_calls();
    pager.force_sync().await;
    assert!(grafana.writes().is_empty());

    // Changing only the mark must not cost the secret.
    pager.patch(json!({"spec": {"suspend": true}})).await;
    pager.condition("Suspended", "True", "").await;
    pager.remove().await;
    assert!(
        stored()["settings"]["integrationKey"] == "second-key"
            && stored()["settings"]["bowline_mark"].as_str().unwrap().starts_with("1k")
    );
}

#[tokio::test]
async fn a_contact_point_in_use_waits_whole_and_says_who_uses_it() {
    let (sandbox, grafana, operator) = scene(Profile::V11_1).await;
    let _operator = operator.start().await;
    let both = json!([{"type": "webhook", "settings": {"url": "http://127.0.0.1:9/"}}, {"type": "email", "settings": {"addresses": "a@example.invalid"}}]);
    let pager = apply(&sandbox, CONTACT_POINT, "pager", json!({"integrations": both})).await;
    let name = uid(&pager).await;
    let rule = alert(&sandbox, Kind::Rule, "direct", json!({"notificationSettings": {"receiver": name}})).await;
    rule.ready().await;
    grafana.edit_routes(|routes| routes.push(json!({"match": {"team": "db"}, "routes": [{"receiver": name}]})));

    pager.delete().await;
    let waiting = pager.wait("the users", |it| it["status"].to_string().contains("InUse")).await["status"].to_string();
    assert_says(&waiting, "the alert rule");
    assert_says(&waiting, "the route {team=");
    assert_eq!(integrations(&grafana, &name), ["email", "webhook"]);
    rule.remove().await;
    grafana.edit_routes(Vec::clear);
    pager.gone().await;
    assert!(integrations(&grafana, &name).is_empty());
}

#[tokio::test]
async fn an_integration_that_is_not_ours_outlasts_every_edit_and_the_delete() {
    for drops_unknown_settings in [false, true] {
        let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
        grafana.with(|state| state.notifications.drops_unknown_settings = drops_unknown_settings);
        let _operator = operator.start().await;
        let pager = apply(&sandbox, CONTACT_POINT, "pager", webhook("http://127.0.0.1:9/")).await;
        let name = uid(&pager).await;
        let theirs = by_hand(&grafana, &name);
        pager.patch(json!({"spec": {"integrations": [{"type": "slack", "settings": {"url": "https://slack.invalid/ours"}}]}})).await;
        pager.ready().await;
        assert_says(&pager.condition("ForeignIntegrations", "True", "").await, theirs["uid"].as_str().unwrap());
        assert_eq!(integrations(&grafana, &name), ["slack", "slack"]);
        pager.remove().await;
        assert_eq!(
            Vec::from_iter(grafana.notifications().integrations.into_values().filter(|it| it["name"] == name)),
            [theirs]
        );
    }
}

#[tokio::test]
async fn a_persons_contact_point_under_our_name_is_neither_changed_nor_deleted() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _operator = operator.start().await;
    let spec = json!({"integrations": [{"type": "slack", "settings": {"url": "https://slack.invalid/ours"}}]});
    let pager = apply(&sandbox, CONTACT_POINT, "pager", spec).await;
    let name = uid(&pager).await;
    grafana.with(|state| state.notifications.integrations.retain(|_, it| it["name"] != name));
    let theirs = by_hand(&grafana, &name);
    pager.force_sync().await;
    pager.condition("Ready", "False", "Conflict").await;
    pager.remove().await;
    assert_eq!(grafana.notifications().integrations[theirs["uid"].as_str().unwrap()], theirs);
}

#[tokio::test]
async fn a_renamed_contact_point_goes_only_after_its_routes_have_followed() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let _operator = operator.start().await;
    let pager = apply(&sandbox, CONTACT_POINT, "pager", webhook("http://127.0.0.1:9/")).await;
    apply(&sandbox, ROUTE, "all", json!({"contactPointRef": {"name": "pager"}})).await.ready().await;
    let old = uid(&pager).await;
    pager.patch(json!({"spec": {"name": "On call"}})).await;
    wait::until("the old one to go", || integrations(&grafana, &old).is_empty()).await;
    assert_eq!((&grafana.routes()[0]["receiver"], integrations(&grafana, "On call").len()), (&json!("On call"), 1));
}
