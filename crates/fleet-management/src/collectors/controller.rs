//! Watches Collector resources, and runs a pass on each connection when anything has changed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::{Change, Crd, Detail, Next, Reconciler, Turn, Urgency, Workers};
use bowline_engine::{Backend, Context, Controller, Failure, Key, KindId, Remote, metrics, reason};
use futures::StreamExt;

use super::collector::Entry;
use super::merge::OwnerKind;
use super::pass::Pass;
use super::stack::Stack;
use super::world::{COLLECTORS_SYNCED, PROGRESSED, Rules};
use super::{COLLECTOR, Hub, POLICY, SYNC};

/// How long changes gather before a pass, so that one `kubectl apply` is mostly one pass.
const GATHER: Duration = Duration::from_millis(200);
/// The wait for a kind of rule whose first list has not arrived.
const AWAIT_RULES: Duration = Duration::from_secs(2);

pub(super) struct Collectors(pub Arc<Hub>);

#[async_trait]
impl Controller for Collectors {
    fn name(&self) -> &'static str {
        "collectors"
    }

    fn needs(&self) -> Vec<KindId> {
        vec![COLLECTOR.clone()]
    }

    async fn run(&self, context: Arc<Context>, backend: Arc<Backend>) {
        let world = &self.0.world;
        let _watching = world.watching(OwnerKind::Collector);
        let watch = async {
            let mut changes = context.cluster.watch(&COLLECTOR, Detail::Full);
            while let Some(change) = changes.next().await {
                match change {
                    Change::Applied(mut resource) => {
                        bowline_engine::placeholders::fill_in(&mut resource, &context.identity);
                        world.see_collector(&resource, &context.settings);
                    }
                    Change::Deleted(key) => world.forget_collector(&key),
                    Change::Synced => {
                        world.synced(OwnerKind::Collector);
                        context.signals.fire(COLLECTORS_SYNCED);
                    }
                }
            }
        };
        let passes = Passes { hub: self.0.clone(), context: context.clone(), backend };
        let schedule = async {
            let mut workers = Workers::new(Arc::new(passes), 1);
            let mut before = BTreeSet::new();
            loop {
                world.changed.signalled().await;
                tokio::time::sleep(GATHER).await;
                let used: BTreeSet<_> = world.connections().iter().map(key_of).collect();
                before.difference(&used).for_each(|key| workers.forget(key));
                used.iter().for_each(|key| workers.wake(key, Urgency::Edit));
                before = used;
                // A rule whose namespace has no Collector gets no pass to wake it.
                context.signals.fire(PROGRESSED);
            }
        };
        tokio::select! {
            () = watch => {}
            () = schedule => {}
        }
    }
}

fn key_of(connection: &ConnectionRef) -> Key {
    Key::new("", connection.to_string())
}

struct Passes {
    hub: Arc<Hub>,
    context: Arc<Context>,
    backend: Arc<Backend>,
}

#[async_trait]
impl Reconciler for Passes {
    fn lane(&self, key: &Key) -> String {
        key.name.clone()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        let started = Instant::now();
        let outcome = self.pass(&turn).await;
        let reason = outcome.as_ref().map_or_else(|failure| failure.reason, |_| reason::SYNCED);
        metrics::reconciled(COLLECTOR.name(), reason, started.elapsed());
        outcome.unwrap_or_else(|failure| {
            tracing::warn!(connection = turn.key.name, %failure, "cannot reconcile collectors");
            let retry = self.context.settings.retry_interval.min(Duration::from_secs(10));
            Next::after(failure.retry_after.unwrap_or(retry))
        })
    }
}

impl Passes {
    async fn pass(&self, turn: &Turn<'_>) -> Result<Next, Failure> {
        let (world, connection) = (&self.hub.world, ConnectionRef::from(turn.key.name.clone()));
        let Some(mut entries) = world.collectors(|c| *c.connection == connection) else {
            return Ok(Next::OnChange);
        };
        entries.retain(|entry| entry.collector.deleted_at.is_none() || entry.stored.finalizer);
        let mut pass = Pass::new(&self.hub, &self.context, &entries);
        self.release_idle(&mut pass, &mut entries).await?;

        let rules = world.rules();
        let Some(dormant) = self.dormant(&rules).await? else {
            return Ok(Next::after(AWAIT_RULES));
        };
        let (remote, entries) = self.admit(turn, &mut pass, entries, &rules).await;
        if let Some(remote) = remote {
            let rivals = self.rivals(&remote, &connection, &entries).await;
            pass.run(remote, entries, rivals, &rules, dormant).await;
        }
        let (progress, next) = pass.finish(&rules);
        world.set_progress(&connection, progress);
        self.context.signals.fire(PROGRESSED);
        next
    }

    /// Lets go of the deleted Collectors that leave nothing to remove, which takes no connection.
    async fn release_idle(&self, pass: &mut Pass<'_>, entries: &mut Vec<Entry>) -> Result<(), Failure> {
        if entries.iter().all(|entry| entry.collector.deleted_at.is_none()) {
            return Ok(());
        }
        let uninstalling = !matches!(self.context.cluster.crd(&COLLECTOR).await?, Crd::Installed(_));
        let idle = entries.extract_if(.., |Entry { collector, stored }| {
            let keeps = uninstalling || collector.orphan || collector.suspended;
            collector.deleted_at.is_some() && (keeps || stored.record.is_empty())
        });
        pass.release(idle.collect()).await;
        Ok(())
    }

    /// The kinds of rule that have no say, or `None` while one that has is still being listed.
    async fn dormant(&self, rules: &Rules) -> Result<Option<Vec<OwnerKind>>, Failure> {
        let mut dormant = Vec::new();
        for (kind, id) in [(OwnerKind::ExternalAttributeSync, &*SYNC), (OwnerKind::RemoteAttributePolicy, &*POLICY)] {
            if rules.synced.contains(&kind) {
                continue;
            }
            if self.hub.enables(kind) && matches!(self.context.cluster.crd(id).await?, Crd::Installed(_)) {
                return Ok(None);
            }
            dormant.push(kind);
        }
        Ok(Some(dormant))
    }

    /// Resolves the connection for each namespace, and keeps the Collectors that may use it.
    async fn admit(
        &self,
        turn: &Turn<'_>,
        pass: &mut Pass<'_>,
        entries: Vec<Entry>,
        rules: &Rules,
    ) -> (Option<Arc<Remote>>, Vec<Entry>) {
        let connections = &self.context.connections;
        let (mut remote, mut admitted) = (None, Vec::new());
        for group in entries.chunk_by(|a, b| a.collector.namespace() == b.collector.namespace()) {
            let Some(stub) = group.first().map(|entry| entry.collector.stub()) else {
                continue;
            };
            let mut group = group.to_vec();
            match connections.resolve(&self.backend, &stub, Some(turn.listener)).await {
                Ok(resolved) => remote = Some(resolved),
                Err(failure) => {
                    let deleted = |entry: &Entry| entry.collector.deleted_at.is_some();
                    let last = match group.iter().any(deleted) {
                        true => connections.resolve_for_delete(&self.backend, &stub).await.ok(),
                        false => None,
                    };
                    let barred = group.extract_if(.., |entry| last.is_none() || !deleted(entry));
                    pass.fail(barred.collect(), rules, &failure).await;
                    remote = remote.or(last);
                }
            }
            admitted.append(&mut group);
        }
        (remote, admitted)
    }

    /// The Collectors that name one of our IDs on the same stack, through another connection.
    async fn rivals(&self, remote: &Remote, connection: &ConnectionRef, ours: &[Entry]) -> Vec<Entry> {
        let ids: HashSet<_> = ours.iter().map(|entry| &entry.collector.id).collect();
        let others = self.hub.world.collectors(|c| *c.connection != *connection && ids.contains(&c.id));
        let (mut resolved, mut rivals) = (HashMap::new(), Vec::new());
        for entry in others.unwrap_or_default() {
            let key = (entry.collector.namespace().to_owned(), entry.collector.connection.clone());
            if !resolved.contains_key(&key) {
                let stub = entry.collector.stub();
                let theirs = self.context.connections.resolve(&self.backend, &stub, None).await;
                resolved.insert(key.clone(), theirs.ok());
            }
            // Knowing a stack's URL and user name must not be enough to block its collectors.
            let proven = |theirs| Stack::has_answered(theirs) || !entry.stored.record.is_empty();
            if let Some(Some(theirs)) = resolved.get(&key)
                && theirs.address() == remote.address()
                && proven(theirs)
            {
                rivals.push(entry);
            }
        }
        rivals
    }
}
