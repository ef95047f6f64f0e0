//! Ready means that SigNoz holds what decides behaviour, however else it tidies a body.

use bowline_testbed::cluster::{Object, status};
use bowline_testbed::server::When;
use bowline_testbed::signoz::samples::{self, Form, NOWHERE};
use bowline_testbed::signoz::{Generation, Kind};
use serde_json::{Value, json};

use super::{Scene, amend, id_of};

fn grant(class: &str, kind: &str, selectors: &[&str]) -> Value {
    json!({"relation": "read", "objectGroup": {"resource": {"type": class, "kind": kind}, "selectors": selectors}})
}

async fn is_rewritten(resource: &Object) -> bool {
    status::has(&resource.ready().await, "Rewritten", "True", "")
}

#[tokio::test]
async fn a_deciding_field_that_signoz_loses_is_named_and_heals_when_it_stops() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let losses = [
        (Kind::Dashboard, "/spec/panels/logs/spec/queries/0/spec/plugin/spec/groupBy", "plugin.spec.groupBy"),
        (Kind::SavedView, "/spec/queries/0/spec/aggregations", "spec.queries[0].spec.aggregations"),
        (Kind::NotificationChannel, "/config/spec/url", "config.spec.url"),
        (Kind::Rule, "/disabled", "disabled"),
        (Kind::RoutePolicy, "/channels", "channels"),
        (Kind::PlannedMaintenance, "/scope", "scope"),
        (Kind::Role, "/transactionGroups", "transactionGroups"),
        (Kind::User, "/userRoles", "roles"),
        (Kind::ServiceAccount, "/serviceAccountRoles", "roles"),
        (Kind::AuthDomain, "/roleMapping", "roleMapping"),
    ];
    assert_eq!(losses.map(|(kind, ..)| kind), Kind::ALL);
    scene.signoz().with(|state| state.loses = losses.map(|(kind, at, _)| (kind, at.to_owned())).into());
    let _operator = scene.settings().flag("default-resources-retry-interval", "1h").start().await;

    let mut resources = Vec::new();
    for (kind, _, field) in losses {
        let (mut body, mut more) = (samples::body(kind, "lossy", "first"), json!({}));
        match kind {
            Kind::Role => body["transactionGroups"] = json!([grant("metaresource", "dashboard", &["*"])]),
            Kind::User | Kind::ServiceAccount => more["roles"] = json!(["viewer"]),
            _ => {}
        }
        let resource = scene.apply_body(kind, "lossy", &body, more).await;
        let message = resource.condition("Ready", "False", "NotApplied").await;
        assert!(message.contains(field), "{kind:?}: {message}");
        resources.push(resource);
    }
    for resource in &resources {
        scene.signoz().clear_calls();
        resource.force_sync().await;
        resource.condition("Ready", "False", "NotApplied").await;
        assert_eq!(scene.signoz().count(&When::writes()), 1, "{resource} is written once in a retry");
    }
    scene.signoz().with(|state| state.loses.clear());
    for resource in &resources {
        resource.force_sync().await;
        assert!(!is_rewritten(resource).await, "{resource}");
    }
}

#[tokio::test]
async fn a_lost_address_is_noticed_in_the_older_channel_api_too() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let lost = (Kind::NotificationChannel, "/receiver/webhook_configs/0/url".to_owned());
    scene.signoz().with(|state| state.loses.push(lost));
    let _operator = scene.start().await;
    let channel = scene.sample(Kind::NotificationChannel, "pager", json!({})).await;
    let message = channel.condition("Ready", "False", "NotApplied").await;
    assert!(message.contains("webhook_configs[0].url") && !message.contains(NOWHERE), "{message}");
}

#[tokio::test]
async fn what_an_honest_signoz_rewrites_is_no_difference() {
    for generation in [Generation::Older, Generation::Newer] {
        let scene = Scene::on_stand_in(generation).await;
        scene.signoz().with(|state| state.quirks.licensed = true);
        let _operator = scene.start().await;
        for kind in Kind::ALL {
            assert!(!is_rewritten(&scene.sample(kind, "plain", json!({})).await).await, "{kind:?} {generation:?}");
        }
        let sample = |kind: Kind| scene.object(samples::API_VERSION, &format!("{kind:?}"), "plain");
        let selectors = ["promql", "builder_query/resource.signoz.workspace.key.id/a"];
        let google = json!({"issuer": null, "domainToAdminEmail": {"*": "Admin@Example.com"}});
        for (kind, change) in [
            (Kind::Role, json!({"transactionGroups": [grant("telemetryresource", "logs", &selectors)]})),
            (Kind::AuthDomain, json!({"config": {"kind": "google", "spec": google}})),
            (Kind::PlannedMaintenance, json!({"alertIds": [id_of(&sample(Kind::Rule)).await.to_uppercase()]})),
            (Kind::NotificationChannel, json!({"config": {"spec": {"sendResolved": false, "bearerToken": "t0ken"}}})),
        ] {
            amend(&sample(kind), change).await;
            assert!(!is_rewritten(&sample(kind)).await, "{kind:?} {generation:?}");
        }
    }
}

#[tokio::test]
async fn withheld_credentials_obsolete_fields_and_lost_descriptions_leave_a_resource_ready() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    scene.signoz().with(|state| {
        state.withholds_credentials = true;
        state.loses.push((Kind::RoutePolicy, "/description".to_owned()));
    });
    let _operator = scene.start().await;
    for kind in [Kind::NotificationChannel, Kind::AuthDomain, Kind::RoutePolicy] {
        assert!(is_rewritten(&scene.sample(kind, "tidied", json!({})).await).await, "{kind:?}");
    }
    let mut export = samples::body(Kind::Rule, "export", "first");
    export["condition"]["compositeQuery"]["builderQueries"] = json!({"A": {"expression": "A"}});
    assert!(
        is_rewritten(&scene.apply_value(&samples::manifest(Kind::Rule, "export", Form::Json, &export)).await).await
    );
}

#[tokio::test]
async fn placeholders_are_filled_in_both_forms() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    for (name, form) in [("typed", Form::Typed), ("json", Form::Json)] {
        let body = samples::body(Kind::Rule, &format!("{name} ${{bowline.cluster}}"), "$${bowline.cluster}");
        scene.apply_value(&samples::manifest(Kind::Rule, name, form, &body)).await.ready().await;
        let stored = scene.signoz().with(|state| state.rows(Kind::Rule).map(Value::to_string).collect::<String>());
        assert!(stored.contains(&format!("\"{name} {}\"", scene.id())), "{stored}");
        assert!(stored.contains("${bowline.cluster}") && !stored.contains("$${"), "{stored}");
    }
}
