//! What a status gives away of a body that holds a Secret's value.

use bowline_testbed::signoz::{self, Generation, SigNoz, samples};
use serde_json::{Value, json};

use crate::support;

const HASHES: [&str; 3] = ["/status/remote/rendered", "/status/remote/observed", "/status/observedHash"];

fn hashes(resource: &Value) -> [Value; 3] {
    HASHES.map(|pointer| resource.pointer(pointer).unwrap().clone())
}

#[tokio::test]
async fn hashes_of_a_secrets_value_are_keyed_and_plain_ones_are_replaced_with_no_remote_write() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), signoz::API_KEY).await;
    let mut operator = sandbox.operator().start().await;
    let kind = signoz::Kind::NotificationChannel;
    let body = samples::body(kind, "pager", "t0ken");

    // Someone who guesses the value can work out what its plain hashes would be.
    let guess = sandbox.apply_value(&samples::manifest(kind, "pager", samples::Form::Typed, &body)).await;
    let plain = hashes(&guess.ready().await);
    guess.remove().await;

    sandbox.secret("hook", &[("url", body["config"]["spec"]["url"].as_str().unwrap())]).await;
    let mut manifest = samples::manifest(kind, "pager", samples::Form::Typed, &samples::body(kind, "pager", "other"));
    manifest["spec"]["valuesFrom"] =
        json!([{"path": "config.spec.url", "valueFrom": {"secretKeyRef": {"name": "hook", "key": "url"}}}]);
    let channel = sandbox.apply_value(&manifest).await;
    let keyed = hashes(&channel.ready().await);
    assert!(keyed.iter().zip(&plain).all(|(keyed, plain)| keyed != plain), "{keyed:?}");

    operator.kill();
    let [rendered, observed, observed_hash] = plain;
    let remote = json!({"rendered": rendered, "observed": observed, "verified": null});
    channel.patch_status(json!({"remote": remote, "observedHash": observed_hash})).await;
    signoz.clear_calls();
    operator.restart().await;
    channel.wait("to have keyed hashes", |stored| hashes(stored) == keyed).await;
    assert!(signoz.writes().is_empty(), "{:?}", signoz.writes());

    let path = sandbox.scratch().write("pager.json", manifest.to_string()).unwrap();
    operator.cli(&["diff", path.to_str().unwrap()]).await.success().expect("diff finds no change");
}
