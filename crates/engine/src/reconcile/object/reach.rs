//! Finds a credential for a recorded object, wherever its connection leads by now.

use std::sync::Arc;
use std::time::Instant;

use super::cache::Cache;
use super::cache::Entry;
use super::kind::ObjectKind;
use super::objects::Objects;
use crate::Failure;
use crate::failure::Class;
use crate::kind::adapter::Call;
use crate::kind::context::Context;
use crate::kind::resolver::leads_elsewhere;
use crate::ownership::ledger::Ledger;
use crate::ownership::ledger::StoredDebt;
use crate::ownership::plan::deletion::Credential;
use crate::ownership::record::Binding;
use crate::remote::connection::{ConnectionRef, Remote, user_in};

/// How the credential of `remote` stands to the object of `binding`.
pub(super) fn credential(remote: &Remote, binding: &Binding) -> Credential {
    // The user name in an address names the tenant, where a server has no organisations.
    let proven = match &binding.organisation {
        Some(organisation) => remote.organisation() == Some(organisation),
        None => *remote.reference() == binding.connection || user_in(remote.address()).is_some(),
    };
    match proven {
        true if *remote.reference() == binding.connection => Credential::Own,
        true => Credential::SameOrganisation,
        false => Credential::Unknown,
    }
}

/// Picks the connection for an object that is on record.
pub(crate) struct Router {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
}

impl Router {
    /// The way to the object of `binding`: its connection or an earlier credential of that, else
    /// the copy in the ledger, else the default connection. None of another organisation is used.
    pub async fn reach(&self, binding: &Binding, since: Instant) -> Result<Call, Failure> {
        let (connections, backend) = (&self.context.connections, &self.kind.backend);
        let now = connections.open(backend, &binding.connection).await;
        let own = connections.remembered(backend, &binding.connection, &binding.endpoint);
        let refusal = match self.first_behind(own, binding, since).await {
            Ok(Some(call)) => return Ok(call),
            Ok(None) => None,
            Err(failure) if failure.class == Class::Unauthorized => Some(failure),
            Err(failure) => return Err(failure),
        };
        let saved = self.ledger.saved_credential(backend, binding).await;
        if let Some(call) = self.first_behind(Vec::from_iter(saved), binding, since).await? {
            return Ok(call);
        }
        refusal.map_or(Ok(()), Err)?;
        // Opening it makes its present credential one of the remembered.
        let _ = connections.open(backend, &ConnectionRef::Default).await;
        let default = connections.remembered(backend, &ConnectionRef::Default, &binding.endpoint);
        let borrowed = self.first_behind(default, binding, since).await.ok().flatten();
        borrowed.ok_or_else(|| {
            now.err().unwrap_or_else(|| leads_elsewhere(backend, &binding.connection, &binding.server()))
        })
    }

    /// As [`Self::reach`], else through any other connection to that server.
    pub async fn reach_any_way(&self, binding: &Binding, since: Instant) -> Result<Call, Failure> {
        let (connections, failure) = match self.reach(binding, since).await {
            Ok(call) => return Ok(call),
            Err(failure) => (&self.context.connections, failure),
        };
        let mut others = Vec::new();
        for reference in connections.all(&self.kind.backend).await? {
            others.extend(
                connections.open(&self.kind.backend, &reference).await.ok().filter(|it| binding.is_on(it.address())),
            );
        }
        self.first_behind(others, binding, since).await.ok().flatten().ok_or(failure)
    }

    /// Whether the resource of `debt` is about to return to its object, because its connection
    /// leads there again.
    pub(super) async fn is_returning(&self, debt: &StoredDebt, since: Instant) -> Result<bool, Failure> {
        let old = debt.binding();
        let is_away = |entry: &Arc<Entry>| {
            entry.connection == old.connection && !entry.held().is_some_and(|now| now.shares_place_with(&old))
        };
        if self.cache.get(&debt.resource).filter(is_away).is_none() {
            return Ok(false);
        }
        let now = self.context.connections.open(&self.kind.backend, &old.connection).await;
        let there = now.ok().filter(|remote| old.is_on(remote.address()));
        Ok(self.first_behind(Vec::from_iter(there), &old, since).await?.is_some())
    }

    /// The first of `remotes` that is accepted, and is not of another organisation than `binding`.
    async fn first_behind(
        &self,
        remotes: Vec<Arc<Remote>>,
        binding: &Binding,
        since: Instant,
    ) -> Result<Option<Call>, Failure> {
        let mut refusal = None;
        for call in remotes.into_iter().map(|remote| self.objects.call(remote, since)) {
            match self.objects.identify(&call).await {
                Ok(()) if binding.is_behind(&call.remote) => return Ok(Some(call)),
                Ok(()) => {}
                Err(failure) if failure.class == Class::Unauthorized => refusal = refusal.or(Some(failure)),
                Err(failure) => return Err(failure),
            }
        }
        refusal.map_or(Ok(None), Err)
    }
}
