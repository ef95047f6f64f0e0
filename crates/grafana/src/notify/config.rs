//! Writes to an organisation's notification settings, which Grafana stores as one document.

use std::time::Duration;

use bowline_engine::adapter::Origin;
use bowline_engine::http::{Reply, Request};
use bowline_engine::{Failure, Observed, reason};
use serde_json::Value;

use crate::client::{Client, error_of};
use crate::json;

/// How often a write is sent that collides with another client's.
const TRIES: u32 = 6;

#[derive(Default)]
struct Turn(tokio::sync::Mutex<()>);

impl Client<'_> {
    /// Sends one write, after the connection's earlier ones.
    pub(super) async fn configure_once(&self, request: Request) -> Result<Reply, Failure> {
        let turn = self.state::<Turn>();
        let _turn = turn.0.lock().await;
        self.call(request).await
    }

    /// The same, and again if it collides with a write to another part of the document.
    pub(super) async fn configure(&self, request: Request) -> Result<Reply, Failure> {
        for attempt in 1..TRIES {
            let reply = self.configure_once(request.clone()).await?;
            if !is_collision(&reply) {
                return Ok(reply);
            }
            back_off(attempt).await;
        }
        self.configure_once(request).await
    }

    /// The items of a list that is not paged.
    pub(super) async fn items(&self, request: Request) -> Result<Vec<Value>, Failure> {
        // Go writes an empty list as null.
        Ok(self.json::<Option<Vec<Value>>>(request).await?.unwrap_or_default())
    }

    /// One object of `collection`, which has a `name`.
    pub(super) async fn named(&self, collection: &str, name: &str) -> Result<Option<Value>, Failure> {
        let reply = self.call(Request::get(collection).segment(name)).await?;
        if reply.status == 404 {
            return self.confirm_grafana().await.map(|()| None);
        }
        let object: Value = Self::accept(reply)?.json()?;
        let wrong =
            || Failure::backend(format!("GET {collection} gave no named object; check that the endpoint is Grafana"));
        // Grafana also looks the text up as a uid.
        Ok((object["name"].as_str().ok_or_else(wrong)? == name).then_some(object))
    }
}

/// Whether Grafana's error has an id that ends in `word`.
pub(super) fn says(reply: &Reply, word: &str) -> bool {
    json::text(&error_of(reply)["messageId"]).ends_with(word)
}

fn is_collision(reply: &Reply) -> bool {
    reply.status == 409 && says(reply, ".conflict")
}

/// Waits before another try. The time is random, so that two clients do not stay in step.
pub(super) async fn back_off(attempt: u32) {
    tokio::time::sleep(Duration::from_millis(fastrand::u64(20..=100) * u64::from(attempt))).await;
}

/// The outcome of a delete. What is gone already counts as deleted.
pub(super) async fn deleted(client: Client<'_>, reply: Reply) -> Result<(), Failure> {
    match reply.status {
        404 => client.confirm_grafana().await,
        409 if !is_collision(&reply) => Err(Failure { reason: reason::IN_USE, ..Client::failure(&reply) }),
        _ => Client::accept(reply).map(drop),
    }
}

/// Who an object with this provenance belongs to.
pub(super) fn origin(provenance: &Value) -> Origin {
    match json::text(provenance) {
        "" | "api" | "none" => Origin::Unknown,
        other => Origin::Protected(format!("Grafana's {other} provisioning")),
    }
}

/// The call that deletes `current` from `collection`, unless it has changed since it was read.
pub(super) fn delete(collection: &str, current: &Observed) -> Request {
    let version = crate::notes::RESOURCE_VERSION.text(&current.notes).unwrap_or_default();
    Request::delete(collection).segment(&current.id).query("version", version)
}
