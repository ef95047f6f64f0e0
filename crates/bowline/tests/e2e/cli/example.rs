//! The example backend of CONTRIBUTING.md gets the operator, the webhook and the commands from its
//! one registration.

use std::collections::BTreeMap;

use bowline_testbed::cluster::{Operator, Sandbox};
use bowline_testbed::control_plane::ControlPlane;
use bowline_testbed::process::free_port;
use bowline_testbed::server::{Backend, Reply, Request, StandIn};
use bowline_testbed::{repository, wait};
use serde_json::{Value, json};

use super::doctor::outcome;
use super::{assert_has, exits, items, reports};
use crate::admission::rehearse;

const TOKEN: &str = "the-token-of-the-notes";

/// The notes, by id.
#[derive(Default)]
struct Notes(BTreeMap<String, Value>);

impl Backend for Notes {
    fn handle(&mut self, request: &Request) -> Reply {
        let error = |status, words: &str| Reply::json(status, &json!({"error": words}));
        if request.header("authorization") != Some(format!("Bearer {TOKEN}").as_str()) {
            return error(401, "wrong token");
        }
        let (segments, note) = (request.segments(), request.json().unwrap_or_default());
        let segments: Vec<_> = segments.iter().map(String::as_str).collect();
        let id = note["id"].as_str().unwrap_or_default();
        match (request.method.as_str(), segments.as_slice()) {
            ("GET", ["notes"]) => Reply::json(200, &self.0.values().cloned().collect()),
            (_, ["notes", named]) if !self.0.contains_key(*named) => error(404, "no such note"),
            ("GET", ["notes", named]) => Reply::json(200, &self.0[*named]),
            ("DELETE", ["notes", named]) => Reply::json(200, &json!(self.0.remove(*named))),
            _ if id.is_empty() || !note["title"].is_string() || !note["text"].is_string() => error(400, "not a note"),
            ("POST", ["notes"]) if self.0.contains_key(id) => error(409, "the id is taken"),
            ("PUT", ["notes", named]) if *named != id => error(400, "an id cannot change"),
            ("POST", ["notes"]) | ("PUT", ["notes", _]) => {
                self.0.insert(id.to_owned(), note.clone());
                Reply::json(200, &note)
            }
            _ => error(404, "no such route"),
        }
    }
}

fn note(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "example.bowline.dev/v1alpha1", "kind": "Note", "metadata": {"name": name}, "spec": spec})
}

/// Starts the operator with the rights and the webhooks that the program itself prints.
async fn install(sandbox: &Sandbox, url: &str) -> Operator {
    let (system, namespace, port) = (sandbox.system(), sandbox.operator_namespace(), free_port());
    system.apply_value(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "bowline"}})).await;
    system.apply_all(exits(0, &sandbox.run(&["rbac", "--backends", "notes", "-n", &namespace], &[]).await)).await;
    // What the chart adds for a webhook that makes its own certificate.
    system
        .apply_all(&format!(
            "apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{name: notes}}
rules:
  - {{apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, update]}}
  - {{apiGroups: [''], resources: [secrets], resourceNames: [notes-tls], verbs: [get, update]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{name: notes}}
roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: notes}}
subjects: [{{kind: ServiceAccount, name: bowline, namespace: {namespace}}}]
"
        ))
        .await;

    let mut webhooks =
        reports(0, &sandbox.run(&["run", "--describe", "--backends", "notes"], &[]).await)["webhooks"].take();
    for webhook in webhooks.as_array_mut().unwrap() {
        let path = webhook["clientConfig"]["service"]["path"].as_str().unwrap();
        webhook["clientConfig"] = json!({"url": format!("https://127.0.0.1:{port}{path}")});
    }
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "notes"}, "webhooks": webhooks,
    });
    sandbox.apply_value(&configuration).await;

    system.secret("notes", &[("NOTES_URL", url), ("NOTES_TOKEN", TOKEN)]).await;
    let operator = sandbox.operator().service_account("bowline").flag("notes-secret", "notes");
    let operator = operator.flag("webhook-configuration", "notes").flag("webhook-bind-address", "127.0.0.1");
    operator.flag("webhook-port", &port.to_string()).start().await
}

#[tokio::test]
async fn one_registration_gives_the_operator_the_webhook_and_the_commands() {
    // Its Connection CRD has a type more than the one that the other tests share.
    let (plane, program) = (ControlPlane::exclusive().await, repository::build_example("notes").unwrap());
    let (sandbox, server) = (Sandbox::new(&plane, &program, &["notes"]).await, StandIn::start(Notes::default()));
    let handmade = json!({"id": "n1", "title": "By hand", "text": "kept", "owner": null});
    server.with(|notes| notes.0.insert("n1".to_owned(), handmade.clone()));
    let stored = || server.with(|notes| notes.0.clone());
    let operator = install(&sandbox, &server.url()).await;
    let write = |file: &str, text: &str| sandbox.scratch().write(file, text).map(drop).unwrap();

    // The webhook and `validate` both run the kind's check.
    let bad = note("bad", json!({"title": "a\nb"}));
    wait::eventually("the webhook to refuse a bad note", async || match rehearse(&sandbox, &bad).await {
        Err(refusal) if refusal.message.contains("spec.title: has several lines") => Ok(()),
        other => Err(format!("{other:?}")),
    })
    .await;
    write("bad.json", &bad.to_string());
    assert_has(exits(1, &operator.cli(&["validate", "bad.json"]).await), &["Note/bad: spec.title: has several lines"]);

    // `diff` foresees what the operator then does.
    let mut first = note("first", json!({"id": "n2", "title": "First", "text": "one"}));
    write("first.json", &first.to_string());
    exits(0, &operator.cli(&["validate", "first.json"]).await);
    assert_has(exits(1, &operator.cli(&["diff", "first.json"]).await), &["+ title: First\n+ text: one", "1 to create"]);
    let resource = sandbox.apply_value(&first).await;
    resource.ready().await;
    assert_eq!(stored()["n2"]["text"], "one");
    first["spec"]["text"] = json!("two");
    write("first.json", &first.to_string());
    assert_has(exits(1, &operator.cli(&["diff", "first.json"]).await), &["-   one\n+   two", "1 to update"]);

    let audit = reports(0, &operator.cli(&["audit", "-o", "json"]).await);
    let listed: Vec<_> =
        items(&audit["items"]).iter().map(|it| json!([it["type"], it["ownership"], it["url"]])).collect();
    let page = |id: &str| format!("{}/notes/{id}", server.url());
    assert_eq!(listed, [json!(["note", "unmanaged", page("n1")]), json!(["note", "managed", page("n2")])]);

    let before = stored();
    let report =
        reports(0, &operator.cli(&["doctor", "--write-test", "--service-account", "bowline", "-o", "json"]).await);
    for name in ["notes CRDs", "rights", "webhook", "credential", "Note write test"] {
        assert_eq!(outcome(&report, name), "ok", "{name}: {report:#}");
    }
    assert_has(&report.to_string(), &["refuses a bad one in a dry run", "the ownership mark is kept"]);
    assert_eq!(stored(), before);

    // What `import` writes adopts the handmade note in place, through a Connection of the new type.
    let token = json!({"valueFrom": {"secretKeyRef": {"name": "token", "key": "token"}}});
    let spec = json!({"type": "notes", "endpoint": {"value": server.url()}, "auth": {"header": token}});
    sandbox.secret("token", &[("token", TOKEN)]).await;
    let connection =
        json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": {"name": "own"}, "spec": spec});
    sandbox.apply_value(&connection).await.ready().await;
    let imported = operator.cli(&["import", "notes", "--connection", "own"]).await;
    assert_has(exits(0, &imported), &["name: by-hand", "    name: own\n  title: By hand\n  id: n1\n  text: kept\n"]);
    sandbox.apply(&imported.stdout).await.ready().await;
    assert!(stored()["n1"]["owner"].is_string(), "{:?}", stored());

    resource.remove().await;
    assert_eq!(stored().into_keys().collect::<Vec<_>>(), ["n1"]);
}
