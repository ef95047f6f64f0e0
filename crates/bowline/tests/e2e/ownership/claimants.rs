//! Resources that name an object whose holder is being deleted.

use bowline_testbed::{
    grafana::{Grafana, Kind, Organisations, TOKEN},
    signoz::{self, Generation, SigNoz, samples},
    wait,
};
use serde_json::json;

use super::scene::{Service, connection_as, deleted, holds, ids, ledger_has, operator, scene};
use crate::support::{self, grafana::manifest};

#[tokio::test]
async fn a_resource_that_could_never_take_an_object_over_does_not_keep_it() {
    let ((sandbox, grafana), other) = (scene().await, Grafana::cloud());
    let server = Organisations::serve(&[(&grafana, TOKEN), (&other, "glsa_another_organisation")]);
    let barred = sandbox.add_namespace("barred").await;
    let settings = operator(&sandbox, &grafana).env("GRAFANA_CLOUD_URL", &server.url());
    let _operator = settings.flag("default-connection-namespaces", sandbox.id()).start().await;
    let holder = Service::apply(&sandbox, "holder", json!({"uid": "wanted"})).await;
    holder.ready().await;

    let naming = |mut spec: serde_json::Value| {
        spec["uid"] = json!("wanted");
        spec
    };
    let refused = connection_as(&barred, "refused", &server.url(), "glsa_revoked").await;
    let foreign = connection_as(&sandbox, "foreign", &server.url(), "glsa_another_organisation").await;
    let valid = connection_as(&barred, "valid", &server.url(), TOKEN).await;
    Service::apply(&barred, "barred", naming(json!({}))).await;
    Service::apply(&sandbox, "misspelt", naming(json!({"connectionRef": {"name": "missing"}}))).await;
    Service::apply(&barred, "refused", naming(refused)).await;
    for (namespace, mut spec) in [(&*sandbox, naming(foreign)), (&barred, naming(valid))] {
        spec["suspend"] = json!(true);
        Service::apply(namespace, "suspended", spec).await.condition("Suspended", "True", "").await;
    }

    holder.remove().await;
    assert_eq!(ids(&grafana), []);
}

#[tokio::test]
async fn the_duty_to_delete_lasts_until_the_claimant_has_taken_over() {
    let (sandbox, grafana) = scene().await;
    let _operator = operator(&sandbox, &grafana).flag("sweep-interval", "0").start().await;
    let mut claimants = Vec::new();
    for uid in ["taken", "dropped"] {
        let holder = Service::apply(&sandbox, &format!("old-{uid}"), json!({"uid": uid})).await;
        holder.ready().await;
        claimants.push(Service::apply(&sandbox, uid, json!({"uid": uid, "suspend": true})).await);
        holder.remove().await;
    }
    ledger_has(&sandbox, "debt.", 6).await;
    assert_eq!(deleted(&grafana), []);

    claimants[0].patch(json!({"suspend": false})).await;
    let taken = claimants[0].ready().await;
    claimants[1].remove().await;
    holds(&grafana, &taken).await;
    ledger_has(&sandbox, "debt.", 0).await;
    assert!(deleted(&grafana).iter().all(|(_, uid)| uid == "dropped"));
}

/// A channel has no mark, so no sweep would ever find it.
#[tokio::test]
async fn a_channel_whose_claimant_gives_up_is_still_deleted() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), signoz::API_KEY).await;
    let _operator = sandbox.operator().start().await;
    let kind = signoz::Kind::NotificationChannel;
    let named = |name| samples::manifest(kind, name, samples::Form::Typed, &samples::body(kind, "pager", "first"));
    let holder = sandbox.apply_value(&named("holder")).await;
    holder.ready().await;
    let mut waiting = named("waiting");
    waiting["spec"]["suspend"] = json!(true);
    let waiting = sandbox.apply_value(&waiting).await;

    holder.remove().await;
    assert_eq!(signoz.rows(kind).len(), 1);
    waiting.remove().await;
    wait::until("the channel to go", || signoz.rows(kind).is_empty()).await;
}

#[tokio::test]
async fn the_replaced_operators_object_goes_to_the_resource_that_it_was_made_for() {
    let (sandbox, grafana) = scene().await;
    let neighbour = sandbox.add_namespace("neighbour").await;
    let legacy =
        super::scene::seed(&grafana, "legacy", "checkout", &[("createdby", "operator"), ("cluster", sandbox.id())]);
    let _operator = operator(&sandbox, &grafana).start().await;

    let mut by_uid = manifest(Kind::Rule, "by-uid", "unrelated");
    by_uid["spec"]["uid"] = json!("legacy");
    let by_uid = neighbour.apply_value(&by_uid).await;
    assert!(by_uid.condition("Ready", "False", "Conflict").await.contains("another title or folder"));

    let own = Service::apply(&sandbox, "checkout", json!({"suspend": true})).await;
    own.condition("Suspended", "True", "").await;
    let twin = Service::apply(&neighbour, "checkout", json!({})).await;
    twin.0[0].annotate("bowline.dev/adopt", "true").await;
    for resource in &twin.0 {
        let message = resource.condition("Ready", "False", "Conflict").await;
        assert!(message.contains(&format!("for the resource {}/checkout", sandbox.id())), "{message}");
    }
    super::scene::assert_untouched(&grafana, &legacy);

    own.patch(json!({"suspend": false})).await;
    assert_eq!(own.ready().await, legacy.into_keys().collect::<Vec<_>>());
}
