//! Reads and replaces the tree.

use std::sync::Arc;
use std::time::Instant;

use bowline_engine::Failure;
use bowline_engine::adapter::Origin;
use bowline_engine::http::{Method, Request};
use bowline_engine::shared::Shared;
use futures::future::BoxFuture;
use serde_json::Value;

use super::apis;
use super::layout::Tree;
use crate::client::Client;
use crate::locks::Held;
use crate::{json, server};

const POLICIES: &str = "/api/v1/provisioning/policies";
/// The default tree's name under `/apis`.
const DEFAULT_TREE: &str = "user-defined";

/// A tree that has just been read in order to change it.
pub(super) struct Base {
    pub tree: Arc<Tree>,
    /// The same tree under `/apis`, with its version, if it can be written there without loss.
    versioned: Option<(Request, Value)>,
}

/// How a write ended.
pub(super) enum Stored {
    /// Nobody else's write can have been lost.
    Conditionally,
    Unconditionally,
    /// Someone else wrote first.
    Not,
    /// Grafana did not like the tree, or may not have: under `/apis` it answers a bad route with 500.
    Refused(Failure),
}

impl Client<'_> {
    /// The tree, from a read that began at or after `since`.
    pub(in crate::notify) fn tree(&self, since: Instant) -> BoxFuture<'_, Result<Arc<Tree>, Failure>> {
        Box::pin(async move {
            let fetch = async {
                let root: Value = self.json(Request::get(POLICIES)).await?;
                let wrong = || {
                    Failure::backend(format!("GET {POLICIES} gave no policy tree; check that the endpoint is Grafana"))
                };
                root["receiver"].is_string().then(|| Tree::new(root)).ok_or_else(wrong)
            };
            self.state::<Shared<Tree>>().get(since, fetch).await
        })
    }

    /// The tree under `/apis` and the call that replaces it, if this server and role have that.
    async fn versioned_tree(&self) -> Result<Option<(Request, Value)>, Failure> {
        let Some(version) = self.notifications_version().await? else { return Ok(None) };
        let server = self.server().await?;
        let request =
            |method| server.collection(method, server::NOTIFICATIONS, version, "routingtrees").segment(DEFAULT_TREE);
        let reply = self.call(request(Method::GET)).await?;
        if matches!(reply.status, 403 | 404) {
            return self.confirm_grafana().await.map(|()| None);
        }
        let object: Value = Self::accept(reply)?.json()?;
        let has_version = !json::text(&object["metadata"]["resourceVersion"]).is_empty();
        Ok(has_version.then(|| (request(Method::PUT), object)))
    }

    /// `None` if the tree changed while it was read.
    pub(super) async fn base(&self) -> Result<Option<Base>, Failure> {
        let versioned = self.versioned_tree().await?;
        let tree = self.tree(Instant::now()).await?;
        if let Origin::Protected(by) = tree.origin() {
            return Err(Failure::conflict(format!(
                "the policy tree is managed by {by} and is never changed; remove the policies from Grafana's provisioning files"
            )));
        }
        // A write under `/apis` is refused on a locked tree, or unlocks it.
        let spec = apis::to_spec(&tree.to_value()).filter(|_| tree.provenance().is_empty());
        let Some(((put, object), spec)) = versioned.zip(spec) else { return Ok(Some(Base { tree, versioned: None })) };
        if apis::is_same(&object["spec"], &spec) {
            return Ok(Some(Base { tree, versioned: Some((put, object)) }));
        }
        // Either someone wrote between the two reads, or this release leaves a field out.
        let (again, tree_again) = (self.versioned_tree().await?, self.tree(Instant::now()).await?);
        let is_steady =
            again.is_some_and(|(_, again)| again["spec"] == object["spec"]) && tree_again.has_same_routes(&tree);
        Ok(is_steady.then_some(Base { tree: tree_again, versioned: None }))
    }

    /// Replaces `base` by `tree`, and leaves its provenance as it is.
    pub(super) async fn store(&self, base: &Base, tree: &Tree, mut held: Held) -> Result<Stored, Failure> {
        let mut root = tree.to_value();
        let (request, stored) = match base.versioned.clone().zip(apis::to_spec(&root)) {
            Some(((put, mut object), spec)) => {
                json::set(&mut object, "spec", spec);
                (put.json(&object), Stored::Conditionally)
            }
            None => {
                json::take(&mut root, "provenance");
                let put = Request::put(POLICIES).json(&root);
                let put = if tree.provenance().is_empty() { put.header("x-disable-provenance", "true") } else { put };
                (put, Stored::Unconditionally)
            }
        };
        // Sent again later, it would undo whatever was written in between.
        let reply = held.send(self.configure_once(request.repeatable(false))).await?;
        match reply.status {
            409 => Ok(Stored::Not),
            400 | 422 | 500 => Ok(Stored::Refused(Self::failure(&reply))),
            _ => Self::accept(reply).map(|_| stored),
        }
    }

    /// Whether a write of the tree as it is now would be conditional.
    pub(crate) async fn writes_tree_conditionally(&self) -> Result<bool, Failure> {
        Ok(self.base().await?.is_none_or(|base| base.versioned.is_some()))
    }
}
