//! The SigNoz kinds. Tests that start from [`Server::real_or`] run on a real SigNoz when the run
//! is live; the others need a stand-in's faults or state.

mod applied;
mod conformance;
mod corpus;
mod creates;
mod dependencies;
mod identity;
mod newer;
mod providers;
mod schemas;
mod secrets;
mod server;

use std::ops::Deref;

use bowline_testbed::cluster::{Object, Operator, OperatorBuilder, Sandbox};
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{API_KEY, Client, Generation, Kind, SigNoz};
use serde_json::{Value, json};

use crate::support;

const PIN: &str = "resources.signoz.io/signoz-resource-id";
const ATTEMPT: &str = "resources.signoz.io/create-attempt";

/// A SigNoz, and a person who uses it.
struct Server {
    stand_in: Option<SigNoz>,
    url: String,
    key: String,
    person: Client,
}

impl Server {
    fn of(stand_in: SigNoz) -> Self {
        Self { url: stand_in.url(), key: API_KEY.to_owned(), person: stand_in.person(), stand_in: Some(stand_in) }
    }

    /// The real server in a live run; otherwise a stand-in.
    async fn real_or(generation: Generation) -> Self {
        match crate::conformance::live(["SIGNOZ_URL", "SIGNOZ_API_KEY"]) {
            Some([url, key]) => Self { stand_in: None, person: Client::connect(&url, &key).await, url, key },
            None => Self::of(SigNoz::of(generation)),
        }
    }
}

/// A sandbox with a provider config for a server. It derefs to the sandbox.
struct Scene {
    sandbox: Sandbox,
    server: Server,
}

impl Deref for Scene {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Scene {
    async fn on(server: Server) -> Self {
        let sandbox = support::sandbox(&["signoz"]).await;
        samples::connect(&sandbox, &server.url, &server.key).await;
        Self { sandbox, server }
    }

    async fn on_stand_in(generation: Generation) -> Self {
        Self::on(Server::of(SigNoz::of(generation))).await
    }

    fn signoz(&self) -> &SigNoz {
        self.server.stand_in.as_ref().expect("a stand-in")
    }

    fn person(&self) -> &Client {
        &self.server.person
    }

    fn settings(&self) -> OperatorBuilder {
        self.operator().flag("create-grace-period", "1s")
    }

    async fn start(&self) -> Operator {
        self.settings().start().await
    }

    /// A name that is this scene's own, even on a real server.
    fn name(&self, suffix: &str) -> String {
        format!("{}-{suffix}", self.id())
    }

    /// Applies a sample of `kind`, with `more` merged into the root of its spec.
    async fn sample(&self, kind: Kind, name: &str, more: Value) -> Object {
        self.apply_body(kind, name, &samples::body(kind, name, "first"), more).await
    }

    async fn apply_body(&self, kind: Kind, name: &str, body: &Value, more: Value) -> Object {
        let mut manifest = samples::manifest(kind, name, Form::Typed, body);
        manifest["spec"].as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.apply_value(&manifest).await
    }

    /// Creates a sample of `kind` in SigNoz as a person would, and gives its id.
    async fn by_hand(&self, kind: Kind, name: &str) -> String {
        self.person().create(kind, &samples::body(kind, name, "first")).await
    }
}

/// Waits until `resource` is ready, and gives its object's id.
async fn id_of(resource: &Object) -> String {
    resource.ready().await["status"]["signozResource"]["id"].as_str().expect("an id in the status").to_owned()
}

/// Merges `change` into the typed template of `resource`.
async fn amend(resource: &Object, change: Value) {
    resource.patch(json!({"spec": {"objectTemplate": {"spec": change}}})).await;
}

/// Waits for a permanent failure with this reason, and gives its message.
async fn terminal(resource: &Object, reason: &str) -> String {
    resource.condition("Terminal", "True", reason).await;
    resource.condition("Synced", "False", reason).await;
    resource.condition("Ready", "False", reason).await
}

/// Waits for a failure that may heal with this reason, and gives its message.
async fn recoverable(resource: &Object, reason: &str) -> String {
    resource.condition("Recoverable", "True", reason).await
}
