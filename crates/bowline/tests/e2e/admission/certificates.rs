//! The serving certificate: made, shared, rotated, or given.

use base64::{Engine, prelude::BASE64_STANDARD};
use bowline_testbed::server::Certificate;

use super::*;

async fn set_bundles(hook: &Hook, bundle: Value) {
    let count = hook.configuration.get().await["webhooks"].as_array().unwrap().len();
    let set = |n| json!({"op": "add", "path": format!("/webhooks/{n}/clientConfig/caBundle"), "value": bundle});
    hook.configuration.patch((0..count).map(set).collect()).await;
}

/// Waits until a new connection is served a certificate that `authority` vouches for. The API
/// server cannot show that, because it keeps its connection.
async fn serves(hook: &Hook, authority: &[u8]) {
    let authority = reqwest::Certificate::from_pem(authority).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([authority]).build().unwrap();
    let url = format!("https://127.0.0.1:{}/validate", hook.port);
    let nonsense =
        async || client.post(&url).json(&json!({"request": 7})).send().await.map_err(|error| format!("{error:?}"));
    assert!(wait::eventually("the new certificate", nonsense).await.status().is_client_error());
}

#[tokio::test]
async fn replicas_share_one_certificate_rotate_it_and_restore_a_wiped_bundle() {
    let scene = Scene::new(Behaviour::default()).await;
    let hook = Hook::install(&scene.sandbox).await;
    let settings = hook.self_certified(scene.operator().flag("leader-elect", "true"));
    let system = scene.sandbox.system();
    // The leader listens elsewhere, so every answer below comes from the replica that is not.
    let _leader = settings.clone().flag("webhook-port", &free_port().to_string()).start().await;
    wait::eventually("a leader", async || {
        system.list("coordination.k8s.io/v1", "Lease").await.pop().ok_or_else(String::new)
    })
    .await;
    let secret = system.object("v1", "Secret", &format!("{}-webhook-tls", hook.configuration.name));
    let first = secret.get().await["data"].take();
    let _follower = settings.start().await;
    hook.answering().await;
    assert_eq!(secret.get().await["data"], first);

    let long_ago = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * 100);
    secret.patch(json!({"stringData": {"rotated": long_ago.to_string()}})).await;
    set_bundles(&hook, json!("")).await;
    serves(&hook, &BASE64_STANDARD.decode(first["next.crt"].as_str().unwrap()).unwrap()).await;
    hook.configuration.wait("to have a bundle", |it| it["webhooks"][0]["clientConfig"]["caBundle"].is_string()).await;
    hook.answering().await;
}

#[tokio::test]
async fn a_given_certificate_is_served_and_followed() {
    let scene = Scene::new(Behaviour::default()).await;
    let (hook, folder) = (Hook::install(&scene.sandbox).await, scene.sandbox.scratch());
    let replace = async || {
        let certificate = Certificate::for_loopback();
        folder.write("cert.pem", &certificate.cert_pem).unwrap();
        folder.write("tls.key", &certificate.key_pem).unwrap();
        set_bundles(&hook, json!(BASE64_STANDARD.encode(&certificate.ca_pem))).await;
        certificate.ca_pem
    };
    replace().await;
    let operator = hook.listening(scene.operator()).flag("webhook-cert-path", folder.path().to_str().unwrap());
    let _operator = operator.flag("webhook-cert-name", "cert.pem").start().await;
    hook.answering().await;

    serves(&hook, replace().await.as_bytes()).await;
    hook.answering().await;
}
