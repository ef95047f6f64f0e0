//! Reads and locks a kind's objects in the backend.

use std::sync::Arc;
use std::time::Instant;

use super::kind::ObjectKind;
use crate::Failure;
use crate::kind::adapter::{Call, Observed};
use crate::kind::context::Context;
use crate::ownership::listing::{self, Listing};
use crate::remote::connection::Remote;
use crate::runtime::locks::{ObjectLock, ObjectLocks};
use futures::future::BoxFuture;

/// The kind's objects in the backends.
pub(crate) struct Objects {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) locks: ObjectLocks,
}

impl Objects {
    pub fn call(&self, remote: Arc<Remote>, since: Instant) -> Call {
        Call { remote, identity: self.context.identity.clone(), since }
    }

    /// Learns which organisation `call` acts in. Records can be compared with it only after this.
    pub async fn identify(&self, call: &Call) -> Result<(), Failure> {
        let learnt = call.remote.learn_organisation(call.since, self.kind.adapter.organisation(call)).await;
        learnt.map_err(|failure| failure.scrubbed(&call.remote.secrets()))
    }

    /// Locks the object with this id, if we choose ids, or else with this natural key.
    pub(super) async fn lock(&self, call: &Call, name: &str) -> ObjectLock {
        self.locks.lock(call.remote.address(), name).await
    }

    pub fn listing<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Arc<Listing>, Failure>> {
        Box::pin(async move { listing::of(&self.kind.id, &self.kind.adapter, call).await })
    }

    /// Reads an object live, and corrects the listing by it.
    pub async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(self.seen(call, id, self.kind.adapter.read(call, id).await?))
    }

    pub(super) fn seen(&self, call: &Call, id: &str, object: Option<Observed>) -> Option<Observed> {
        if object.is_some() {
            call.remote.recognise();
        }
        self.note(call, id, object.as_ref());
        object
    }

    fn note(&self, call: &Call, id: &str, object: Option<&Observed>) {
        if let Some(listing) = listing::cached(&self.kind.id, &call.remote) {
            listing.note(id, object.map(Observed::summary));
        }
    }
}
