//! What the operator holds, for a check that judges objects by what they query.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use super::Operator;
use crate::Failure;
use crate::kind::adapter::Call;
use crate::kind::registry::Kind;
use crate::ownership::listing;
use crate::reconcile::object::{KindParts, Subject};
use crate::remote::connection::ConnectionRef;

/// The objects of one kind, behind one connection, that were in sync with their resources.
pub struct Holding {
    parts: Arc<KindParts>,
    connection: ConnectionRef,
    subjects: Vec<Subject>,
}

impl Operator {
    /// Says that verdicts will come through [`Holding::report`], so those in statuses stand until then.
    #[must_use]
    pub fn expecting_verdicts(self) -> Self {
        Self { expects_verdicts: true, ..self }
    }

    /// What the running kinds hold, once their caches are complete.
    pub async fn holdings(&self) -> Vec<Holding> {
        self.synced().await;
        let of_kind = |parts: Arc<KindParts>| {
            let subjects = parts.staleness.subjects().into_iter();
            subjects.map(move |(connection, subjects)| Holding { parts: parts.clone(), connection, subjects })
        };
        self.running.all().into_iter().flat_map(of_kind).collect()
    }
}

impl Holding {
    /// Their kind.
    pub fn kind(&self) -> &Kind {
        &self.parts.kind.registration
    }

    /// Their connection.
    pub fn connection(&self) -> &ConnectionRef {
        &self.connection
    }

    /// Their ids.
    pub fn ids(&self) -> BTreeSet<&str> {
        self.subjects.iter().map(|subject| subject.id.as_str()).collect()
    }

    /// The setting for calls to their server, and whether other clusters have such objects there.
    pub async fn open(&self, context: &crate::kind::context::Context) -> Result<(Call, bool), Failure> {
        let (kind, objects) = (&self.parts.kind, &self.parts.objects);
        let call = objects.call(context.connections.open(&kind.backend, &self.connection).await?, Instant::now());
        let listing = match listing::cached(&kind.id, &call.remote) {
            Some(listing) => listing,
            None => objects.listing(&call).await.map_err(|failure| failure.scrubbed(&call.remote.secrets()))?,
        };
        Ok((call, listing.is_shared(&kind.marker)))
    }

    /// Makes each resource `Stale` for whose object's id there is `evidence`, and clears the others.
    /// A resource that was edited meanwhile is left for the next check. Nothing is paused.
    pub fn report(self, evidence: impl Fn(&str) -> Option<String>) {
        for subject in self.subjects {
            let evidence = evidence(&subject.id);
            self.parts.staleness.record(subject, evidence);
        }
    }
}
