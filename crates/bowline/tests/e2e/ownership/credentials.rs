//! Objects that bear no mark: whose credential may delete them, and who else may hold them.

use bowline_testbed::{
    fleet_management::{Behaviour, PASSWORD, USERNAME},
    signoz::{self, Generation, SigNoz, samples},
};
use serde_json::json;

use super::scene::ledger_has;
use crate::pipelines::{Scene, annotated, pipeline};
use crate::support;

#[tokio::test]
async fn the_operators_credential_deletes_nothing_that_a_barred_namespace_merely_adopted() {
    let Scene { sandbox, stack } = &Scene::new(Behaviour::default()).await;
    stack.put_pipeline(json!({"name": "theirs", "contents": "logging {}", "matchers": ["team=a"], "enabled": true}));
    let settings = sandbox.operator().envs(stack.env()).flag("fleet-api-rps", "200");
    let mut operator = settings.flag("default-connection-namespaces", "platform").start().await;
    sandbox.secret("own", &[("password", PASSWORD)]).await;
    let password = json!({"valueFrom": {"secretKeyRef": {"name": "own", "key": "password"}}});
    let connection = sandbox
        .apply_value(&json!({
            "apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": {"name": "own"},
            "spec": {
                "type": "fleet-management", "endpoint": {"value": stack.url()},
                "auth": {"basic": {"username": {"value": USERNAME}, "password": password}},
            },
        }))
        .await;
    let manifest = pipeline("theirs", json!({"contents": "logging {}", "connectionRef": {"name": "own"}}));
    let adopter = sandbox.apply_value(&annotated(manifest, json!({"bowline.dev/adopt": "true"}))).await;
    adopter.ready().await;
    assert_eq!(stack.writes(), 0, "a token that can only read would have got this far");

    operator.kill();
    connection.patch(json!({"spec": {"endpoint": {"value": samples::NOWHERE}}})).await;
    adopter.delete().await;
    operator.restart().await;
    adopter.gone().await;
    assert!(adopter.event("LeftBehind").await["message"].as_str().unwrap().contains("bears no mark"));
    operator.logged("cannot settle with the backend yet").await;
    assert_eq!(stack.writes(), 0);
}

#[tokio::test]
async fn one_channel_behind_two_host_names_goes_only_with_its_last_holder() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    let (alias, elsewhere) = (signoz.another_door(), sandbox.add_namespace("alias").await);
    samples::connect(&sandbox, &signoz.url(), signoz::API_KEY).await;
    samples::connect(&elsewhere, &alias.url(), signoz::API_KEY).await;
    let _operator = sandbox.operator().start().await;
    let kind = signoz::Kind::NotificationChannel;
    let manifest = samples::manifest(kind, "pager", samples::Form::Typed, &samples::body(kind, "pager", "first"));
    let first = sandbox.apply_value(&manifest).await;
    first.ready().await;

    let second = elsewhere.apply_value(&manifest).await;
    assert!(second.condition("Ready", "False", "Conflict").await.contains("seems to be the same server"));
    // Its author insists, as every such resource did before addresses were compared.
    second.annotate("bowline.dev/adopt", "true").await;
    second.ready().await;
    second.remove().await;
    assert_eq!(signoz.rows(kind).len(), 1);

    first.remove().await;
    assert_eq!(signoz.rows(kind).len(), 0);
    ledger_has(&sandbox, "", 0).await;
}
