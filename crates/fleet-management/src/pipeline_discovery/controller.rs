//! Schedules each discovery's polls and reports on them.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use bowline_engine::{
    Backend, Context, Controller, Failure, Key, KindId, Resource,
    failure::Class,
    kubernetes::{ControlLoop, Next, Observer, Reconciler, Turn},
    metrics::{self, Counts},
    placeholders::Placeholders,
    reason,
    status::{self, Condition, Outcome, Status},
};
use serde_json::json;
use tokio::sync::Semaphore;

use super::{
    poll::{Findings, Poll},
    spec::DiscoverySpec,
};
use crate::{
    client::Client,
    discovery::{self, SAMPLE},
    flags::NameScope,
    metrics::Metrics,
    pipeline,
};

const INVALID_CONFIG: &str = "InvalidConfig";
const TRUNCATED: &str = "TruncatedConflicts";
/// The wait after the API server failed us.
const RETRY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct Discoveries {
    pub width: usize,
    pub scope: NameScope,
    pub metrics: Metrics,
}

#[async_trait]
impl Controller for Discoveries {
    fn name(&self) -> &'static str {
        "pipeline-discoveries"
    }

    fn needs(&self) -> Vec<KindId> {
        vec![super::kind(), pipeline::kind()]
    }

    async fn run(&self, context: Arc<Context>, backend: Arc<Backend>) {
        let poller = Poller { settings: self.clone(), context: context.clone(), backend, counts: Counts::default() };
        ControlLoop::new(&context.cluster, &super::kind(), 1).run(Arc::new(poller)).await;
    }
}

/// Bounds the polls of one connection, so that a slow one delays no other.
#[derive(Default)]
struct Slots(OnceLock<Semaphore>);

struct Poller {
    settings: Discoveries,
    context: Arc<Context>,
    backend: Arc<Backend>,
    counts: Counts,
}

impl Observer for Poller {
    fn applied(&self, resource: Resource, _: bool) {
        self.counts.set(super::kind().name(), &resource.key(), &resource.status);
    }

    fn deleted(&self, key: &Key) {
        self.counts.remove(key);
    }
}

#[async_trait]
impl Reconciler for Poller {
    fn lane(&self, key: &Key) -> String {
        key.to_string()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.attempt(&turn).await.unwrap_or_else(|failure| {
            tracing::warn!(discovery = %turn.key, %failure, "cannot reconcile a PipelineDiscovery");
            Next::after(RETRY)
        })
    }
}

impl Poller {
    async fn attempt(&self, turn: &Turn<'_>) -> Result<Next, Failure> {
        let (started, kind) = (Instant::now(), super::kind());
        let Some(resource) = self.context.cluster.get(&kind, turn.key).await?.filter(|found| !found.is_deleting())
        else {
            return Ok(Next::OnChange);
        };
        let mut status = Status::new(&resource.status, resource.metadata.generation);
        let (findings, failure) = match self.poll(&resource, turn, &mut status).await {
            Ok(findings) => {
                let failure = summary(&findings.failures).or_else(|| findings.held.clone());
                (Some(findings), failure)
            }
            Err(failure) => (None, Some(failure)),
        };
        let failure = failure.map(|failure| failure.scrubbed(&[]));
        let reason = failure.as_ref().map_or(reason::SYNCED, |failure| failure.reason);
        match &failure {
            Some(failure) => tracing::warn!(discovery = %turn.key, reason, %failure, "a PipelineDiscovery failed"),
            None => tracing::debug!(discovery = %turn.key, "polled a PipelineDiscovery"),
        }
        self.settings.metrics.synced(kind.name(), reason);
        metrics::reconciled(kind.name(), reason, started.elapsed());
        self.report(&resource, status, findings.as_ref(), failure.as_ref()).await?;

        let interval = discovery::poll_interval(resource.spec["pollInterval"].as_str());
        Ok(match failure {
            None => Next::after(interval),
            Some(failure) if failure.class == Class::Terminal => Next::OnChange,
            Some(_) => Next::after(interval.min(self.context.settings.retry_interval)),
        })
    }

    async fn poll(&self, resource: &Resource, turn: &Turn<'_>, status: &mut Status) -> Result<Findings, Failure> {
        let context = self.context.as_ref();
        super::registered().require_valid(resource).map_err(|failure| Failure { reason: INVALID_CONFIG, ..failure })?;
        let spec: DiscoverySpec = Placeholders::within(resource, &context.identity).resource(resource).spec_as()?;
        let (target, served) = (spec.target(resource.namespace()), context.cluster.namespaces());
        if !served.is_empty() && !served.iter().any(|namespace| namespace == target) {
            let message =
                format!("spec.targetNamespace: {target:?} is not among --watch-namespaces; add it or choose another");
            return Err(Failure::terminal(INVALID_CONFIG, message));
        }
        let remote = context.connections.resolve(&self.backend, resource, Some(turn.listener)).await?;
        let slots = remote.state::<Slots>();
        let _slot = slots.0.get_or_init(|| Semaphore::new(self.settings.width.max(1))).acquire().await;
        let client = Client::new(remote, &self.settings.metrics);
        Poll { context, resource, spec: &spec, scope: self.settings.scope }.run(&client, status).await
    }

    /// Writes the status and tells of it, unless the poll changed nothing.
    async fn report(
        &self,
        resource: &Resource,
        mut status: Status,
        findings: Option<&Findings>,
        failure: Option<&Failure>,
    ) -> Result<(), Failure> {
        let mut message = String::new();
        if let Some(findings) = findings {
            record(&mut status, findings);
            // Released wording: another would cost every discovery a status write at an upgrade.
            message = format!("Mirroring {} of {} selected pipelines", findings.managed, findings.observed);
        }
        match failure {
            Some(failure) => status.set_failure(failure),
            None => status.set_outcome(Outcome::InSync, reason::SYNCED, &message),
        }
        if status.clone().into_value() == resource.status && findings.is_none_or(|findings| findings.changes == 0) {
            return Ok(());
        }
        status.set("lastSyncTime", status::now());
        if failure.is_none() {
            status.set("lastSuccessTime", status::now());
        }
        let (kind, events) = (super::kind(), &self.context.events);
        if self.context.cluster.report(&kind, resource, &status.into_value()).await?.is_none() {
            return Ok(());
        }

        match failure {
            Some(failure) => events.warning(&kind, resource, "SyncFailed", &failure.message),
            None => events.normal(&kind, resource, reason::SYNCED, &message),
        }
        let conflicts = findings.map_or(0, |findings| findings.conflicts.len());
        if conflicts > 0 {
            let message = format!("The names of {conflicts} Pipelines are taken; see status.conflicts");
            events.warning(&kind, resource, "PipelineConflict", &message);
        }
        if conflicts > SAMPLE {
            events.warning(&kind, resource, TRUNCATED, &truncated(conflicts));
        }
        Ok(())
    }
}

/// The first of a poll's failures, standing for all.
fn summary(failures: &[(&'static str, String)]) -> Option<Failure> {
    let ((reason, first), others) = failures.split_first()?;
    let more =
        if others.is_empty() { String::new() } else { format!("{} Pipelines failed, the first: ", failures.len()) };
    Some(Failure::recoverable(reason, format!("{more}{first}")))
}

fn truncated(conflicts: usize) -> String {
    format!("status.conflicts shows {SAMPLE} of {conflicts}")
}

fn record(status: &mut Status, findings: &Findings) {
    status.set("pipelinesObserved", findings.observed);
    status.set("pipelinesManaged", findings.managed);
    status.set("pipelinesSkipped", (findings.skipped > 0).then_some(findings.skipped));
    status.set("stalePipelines", json!(sample(&findings.stale)));
    status.set("conflicts", json!(sample(&findings.conflicts)));
    status.set_condition(&match findings.conflicts.len() {
        ..=SAMPLE => Condition::new(TRUNCATED, false, "NoConflictsTruncated", "status.conflicts is complete"),
        conflicts => Condition::new(TRUNCATED, true, "ConflictListTruncated", truncated(conflicts)),
    });
}

fn sample<T>(items: &[T]) -> Option<&[T]> {
    items.chunks(SAMPLE).next()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn conflicts_beyond_the_sample_are_counted_and_not_listed() {
        let mut status = Status::new(&Value::Null, Some(1));
        record(&mut status, &Findings { conflicts: vec![json!({}); 101], ..Findings::default() });
        let status = status.into_value();
        assert_eq!(status["conflicts"].as_array().unwrap().len(), 100);
        assert!(status::is_true(&status, TRUNCATED));
        assert_eq!(status.get("stalePipelines"), None);
    }
}
