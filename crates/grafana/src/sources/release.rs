//! Lets a deleted source go when the main controller cannot run, since a CRD that it needs is gone.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::kubernetes::{ControlLoop, Crd, Next, Observer, Reconciler, Turn};
use bowline_engine::{Backend, Context, Controller, Failure, Key, KindId};

use super::FINALIZER;

/// How often a source that is being deleted is looked at.
const RECHECK: Duration = Duration::from_secs(5);

pub(super) struct Release {
    pub namespaced: bool,
}

#[async_trait]
impl Controller for Release {
    fn name(&self) -> &'static str {
        if self.namespaced { "monitoring-source-finalizers" } else { "cluster-monitoring-source-finalizers" }
    }

    fn needs(&self) -> Vec<KindId> {
        vec![super::kind(self.namespaced)]
    }

    async fn run(&self, context: Arc<Context>, _backend: Arc<Backend>) {
        let control = ControlLoop::new(&context.cluster, &super::kind(self.namespaced), 1);
        control.metadata_only().run(Arc::new(Finalizers(context))).await;
    }
}

struct Finalizers(Arc<Context>);

impl Observer for Finalizers {}

#[async_trait]
impl Reconciler for Finalizers {
    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.attempt(turn.key).await.unwrap_or_else(|failure| {
            tracing::debug!(source = %turn.key, %failure, "cannot release a source yet");
            Next::after(RECHECK)
        })
    }
}

impl Finalizers {
    async fn attempt(&self, key: &Key) -> Result<Next, Failure> {
        let (cluster, kind) = (&self.0.cluster, super::kind_of(key));
        let source = cluster.get(&kind, key).await?;
        let Some(source) = source.filter(|it| it.is_deleting() && it.has_finalizer(FINALIZER) && !cluster.is_dry_run())
        else {
            return Ok(Next::OnChange);
        };
        if !is_uninstalling(&self.0).await? {
            return Ok(Next::after(RECHECK));
        }
        cluster.set_finalizer(&kind, &source, FINALIZER, false).await.map(|_| Next::OnChange)
    }
}

/// Whether one of Bowline's CRDs that sources need is going or gone. That is no request to undo
/// what they did.
pub(super) async fn is_uninstalling(context: &Context) -> Result<bool, Failure> {
    for kind in super::needed_kinds() {
        if !matches!(context.cluster.crd(&kind).await?, Crd::Installed(_)) {
            return Ok(true);
        }
    }
    Ok(false)
}
