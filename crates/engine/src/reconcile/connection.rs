//! Reports whether a connection object can be used, and keeps one that is in use from going.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::kind::context::Context;
use crate::kind::registry::{Backend, Role};
use crate::reconcile::object::RunningKinds;
use crate::remote::connection::spec::Problem;
use crate::remote::connection::{ConnectionKinds, ConnectionRef};
use crate::resource::status::{Condition, Status, is_true};
use crate::runtime::kubernetes::{ControlLoop, Next, Observer, Reconciler, Turn};
use crate::runtime::metrics::{self, Counts};
use crate::{Failure, Key, KindId, Resource};

const FINALIZER: &str = "bowline.dev/connection-in-use";
const WORKERS: usize = 4;

struct Controller {
    context: Arc<Context>,
    kind: KindId,
    running: RunningKinds,
    counts: Counts,
}

/// Serves one connection kind until dropped.
pub(crate) async fn run(context: Arc<Context>, kind: KindId, running: RunningKinds) {
    let control = ControlLoop::new(&context.cluster, &kind, WORKERS).metadata_only();
    control.run(Arc::new(Controller { context, kind, running, counts: Counts::default() })).await;
}

impl Observer for Controller {
    fn deleted(&self, key: &Key) {
        self.counts.remove(key);
        let reference = ConnectionRef::to(key.clone());
        // It can go before it got its finalizer, and its resources then need the credential.
        let needed = self.running.all().iter().any(|parts| parts.peers.user_of(&reference).is_some());
        if !needed {
            self.users().for_each(|(backend, _)| self.context.connections.forget(backend, &reference));
        }
    }
}

#[async_trait]
impl Reconciler for Controller {
    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.judge(&turn).await.unwrap_or_else(|failure| {
            tracing::warn!(kind = self.kind.name(), object = %turn.key, error = %failure, "reconcile failed");
            Next::after(failure.retry_after.unwrap_or(Duration::from_secs(5)))
        })
    }
}

impl Controller {
    /// The backends whose resources can name this kind.
    fn users(&self) -> impl Iterator<Item = (&Arc<Backend>, &ConnectionKinds)> {
        let all = self
            .context
            .registry
            .backends()
            .iter()
            .filter_map(|backend| Some((backend, backend.connections.as_ref()?)));
        all.filter(|(_, kinds)| kinds.namespaced == self.kind || kinds.cluster == self.kind)
    }

    async fn judge(&self, turn: &Turn<'_>) -> Result<Next, Failure> {
        let (context, started) = (&self.context, Instant::now());
        let Some(mut object) = context.cluster.get(&self.kind, turn.key).await? else { return Ok(Next::OnChange) };
        let backend = self.users().find(|(backend, kinds)| !kinds.typed || object.spec["type"] == backend.name);
        let Some((backend, kinds)) = backend.filter(|_| !context.settings.dry_run) else { return Ok(Next::OnChange) };
        let reference = ConnectionRef::to(turn.key.clone());

        // Judging comes first even in a deletion, since it puts the credential in memory.
        let mut versions = Default::default();
        let verdict = context.connections.judge(backend, &reference, turn.listener, &mut versions).await;
        if object.is_deleting() {
            return self.release(&object, backend, kinds, &reference).await;
        }
        let used = context.connections.is_used(backend, &reference, turn.listener);
        // Namespace-scoped installs share cluster-scoped objects. One that another install has judged
        // is that install's, unless it works or is wanted here.
        let shared = !self.kind.namespaced && !context.cluster.namespaces().is_empty();
        let judged = object.status["observedGeneration"].as_i64() == object.metadata.generation;
        if shared
            && judged
            && !used
            && !self.counts.has(turn.key)
            && (verdict.is_err() || is_true(&object.status, "Ready"))
        {
            return Ok(Next::OnChange);
        }
        if used && !object.has_finalizer(FINALIZER) {
            let Some(patched) = context.cluster.set_finalizer(&self.kind, &object, FINALIZER, true).await? else {
                return Ok(Next::OnChange);
            };
            object = patched;
        }
        let ready = match &verdict {
            Ok(()) => Condition::new(
                "Ready",
                true,
                "Resolved",
                "The endpoint and the credential were read; the server was not contacted.",
            ),
            Err(problem) => Condition::new("Ready", false, problem.reason, &problem.message),
        };
        let mut status = Status::new(&object.status, object.metadata.generation);
        status.set_condition(&ready);
        status.set("observedRefVersions", if versions.is_empty() { Value::Null } else { json!(versions) });
        let status = status.into_value();
        self.counts.set(self.kind.name(), turn.key, &status);
        if status != object.status {
            context.cluster.put_status(&self.kind, &object, &status).await?;
            tracing::info!(kind = self.kind.name(), object = %turn.key, reason = ready.reason, "{}", ready.message);
            if verdict.is_err() {
                context.events.warning(&self.kind, &object, &ready.reason, &ready.message);
            }
        }
        metrics::reconciled(self.kind.name(), &ready.reason, started.elapsed());
        let retry = verdict.is_err_and(|problem| problem.reason == Problem::READ_FAILED);
        Ok(Next::after(if retry { context.settings.retry_interval } else { context.settings.interval }))
    }

    async fn release(
        &self,
        object: &Resource,
        backend: &Backend,
        kinds: &ConnectionKinds,
        reference: &ConnectionRef,
    ) -> Result<Next, Failure> {
        if !object.has_finalizer(FINALIZER) {
            return Ok(Next::OnChange);
        }
        let Some(user) = self.find_user(backend, kinds, reference).await? else {
            self.context.cluster.set_finalizer(&self.kind, object, FINALIZER, false).await?;
            return Ok(Next::OnChange);
        };
        let message = format!("Deletion waits for the resources that use it, such as {user}.");
        let mut status = Status::new(&object.status, object.metadata.generation);
        if !is_true(&object.status, "InUse") {
            status.set_condition(&Condition::new("InUse", true, "InUse", message));
            self.context.cluster.put_status(&self.kind, object, &status.into_value()).await?;
        }
        Ok(Next::after((object.deleting_for() / 4).clamp(Duration::from_millis(500), Duration::from_secs(30))))
    }

    /// A resource that would need the connection for its own deletion.
    async fn find_user(
        &self,
        backend: &Backend,
        kinds: &ConnectionKinds,
        reference: &ConnectionRef,
    ) -> Result<Option<String>, Failure> {
        let cluster = &self.context.cluster;
        for kind in backend.kinds.iter().filter(|kind| kind.enabled && !matches!(kind.role, Role::Connection)) {
            let mut user = None;
            if let Some(parts) = self.running.get(&kind.id) {
                user = parts.peers.user_of(reference);
            } else if cluster.crd(&kind.id).await?.uid().is_some() {
                let mut visit = |resource: Resource| {
                    if resource.metadata.finalizers.iter().flatten().next().is_some()
                        && kinds.named_by(&resource) == *reference
                    {
                        user.get_or_insert_with(|| resource.key());
                    }
                };
                cluster.list(&kind.id, &mut visit).await?;
            }
            if let Some(user) = user {
                return Ok(Some(format!("{} {user}", kind.id.name())));
            }
        }
        Ok(None)
    }
}
