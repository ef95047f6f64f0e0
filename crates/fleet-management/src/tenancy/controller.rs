//! Reports whether each TenantPolicy can be understood. Enforcing them is the guard's job.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use bowline_engine::{
    Backend, Context, Controller, Failure, Key, Kind, KindId, Resource,
    kubernetes::{ControlLoop, Next, Observer, Reconciler, Turn},
    metrics::{self, Counts},
    status::{Condition, Status},
};
use serde_json::Value;

use crate::metrics::Metrics;

const RETRY: Duration = Duration::from_secs(5);

pub(super) struct Policies(pub Metrics);

#[async_trait]
impl Controller for Policies {
    fn name(&self) -> &'static str {
        "tenant-policies"
    }

    fn needs(&self) -> Vec<KindId> {
        vec![super::kind()]
    }

    async fn run(&self, context: Arc<Context>, _: Arc<Backend>) {
        let reporter = Reporter {
            context: context.clone(),
            kind: super::registered(),
            metrics: self.0.clone(),
            counts: Counts::default(),
        };
        ControlLoop::new(&context.cluster, &super::kind(), 1).run(Arc::new(reporter)).await;
    }
}

struct Reporter {
    context: Arc<Context>,
    kind: Kind,
    metrics: Metrics,
    counts: Counts,
}

impl Observer for Reporter {
    fn applied(&self, policy: Resource, _: bool) {
        self.counts.set(self.kind.id.name(), &policy.key(), &policy.status);
    }

    fn deleted(&self, key: &Key) {
        self.counts.remove(key);
    }
}

#[async_trait]
impl Reconciler for Reporter {
    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        match self.report(turn.key).await {
            Ok(()) => Next::OnChange,
            Err(failure) => {
                tracing::warn!(policy = %turn.key, %failure, "cannot report on a TenantPolicy");
                Next::after(RETRY)
            }
        }
    }
}

impl Reporter {
    async fn report(&self, key: &Key) -> Result<(), Failure> {
        let (started, cluster, kind) = (Instant::now(), &self.context.cluster, &self.kind.id);
        let Some(policy) = cluster.get(kind, key).await? else {
            return Ok(());
        };
        let (reason, status) = judge(&policy, self.kind.require_valid(&policy).err());
        if status != policy.status {
            cluster.report(kind, &policy, &status).await?;
        }
        tracing::debug!(policy = %key, reason, "reconciled a TenantPolicy");
        self.metrics.synced(kind.name(), reason);
        metrics::reconciled(kind.name(), reason, started.elapsed());
        Ok(())
    }
}

fn judge(policy: &Resource, fault: Option<Failure>) -> (&'static str, Value) {
    let (reason, message) = match &fault {
        None => ("Valid", "The policy is valid"),
        Some(failure) => ("ParseError", failure.message.as_str()),
    };
    let mut status = Status::new(&policy.status, policy.metadata.generation);
    status.set("boundSubjectCount", policy.spec["subjects"].as_array().map_or(0, Vec::len));
    for kind in ["Ready", "Valid"] {
        status.set_condition(&Condition::new(kind, fault.is_none(), reason, message));
    }
    if fault.is_some() {
        status.set_condition(&Condition::new("Stalled", true, reason, message));
    } else {
        status.remove_condition("Stalled");
    }
    (reason, status.into_value())
}
