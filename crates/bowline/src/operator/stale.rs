//! The periodic check that judges managed alerts and dashboards as `bowline audit` does.

use std::sync::Arc;
use std::time::Duration;

use bowline_engine::controls::parse_duration;
use bowline_engine::{Context, Failure, Holding, Operator};
use indicatif::ProgressBar;

use crate::liveness::{Inquiry, Inventory, Verdict, parse_lookback};

/// How long one server may take over one kind before the next check goes on without it.
const PATIENCE: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, Debug, clap::Args)]
#[group(id = "stale")]
#[command(next_help_heading = "Stale alerts")]
pub(super) struct Flags {
    /// How often managed alerts and dashboards are judged as by `audit`, which sets Stale and pauses nothing; 0 is never
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = parse_duration)]
    stale_check_interval: Duration,

    /// How long a job, namespace or other subject of a query must have been without series for that check to count it as gone
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = parse_lookback)]
    stale_check_lookback: Duration,
}

impl Flags {
    /// Has `operator` keep the check's earlier verdicts, if the check is on.
    pub(super) fn prepare(self, operator: Operator) -> Operator {
        if self.stale_check_interval.is_zero() { operator } else { operator.expecting_verdicts() }
    }

    /// Runs until dropped. Call it on the leader only.
    pub(super) async fn run(self, operator: Arc<Operator>, context: Arc<Context>) {
        if self.stale_check_interval.is_zero() {
            return std::future::pending().await;
        }
        loop {
            let mut holdings = operator.holdings().await;
            holdings.retain(|holding| holding.kind().tooling().audit().is_some());
            let mut inventory = Inventory::default();
            if !holdings.is_empty() {
                match inventory.add(&context.client).await {
                    Ok(()) => {
                        let checks: Vec<_> =
                            holdings.into_iter().map(|it| self.check(it, &inventory, &context)).collect();
                        futures::future::join_all(checks).await;
                        tracing::debug!("checked for stale resources");
                    }
                    Err(error) => tracing::warn!(%error, "cannot check for stale resources; the last verdicts stand"),
                }
            }
            drop(inventory);
            tokio::time::sleep(self.stale_check_interval).await;
        }
    }

    async fn check(self, holding: Holding, inventory: &Inventory, context: &Context) {
        let clusters: Vec<_> = context.identity.cluster_ids().map(str::to_owned).collect();
        let judge = async {
            let (call, shared) = holding.open(context).await?;
            let (lookback, progress) = (Some(self.stale_check_lookback), ProgressBar::hidden());
            let inquiry =
                Inquiry { call: &call, inventory: Ok(inventory), clusters: &clusters, shared, lookback, progress };
            inquiry.judge(holding.kind(), &holding.ids()).await
        };
        let judged = tokio::time::timeout(PATIENCE, judge).await;
        match judged.unwrap_or_else(|_| Err(Failure::backend("the server took too long"))) {
            Ok(judgements) => holding.report(|id| {
                let dead = judgements.as_ref()?.get(id).filter(|it| it.verdict == Verdict::LikelyDead)?;
                Some(dead.evidence.join("; "))
            }),
            Err(error) => {
                let (kind, connection) = (holding.kind().id.name(), holding.connection());
                tracing::warn!(kind, %connection, %error, "cannot check for stale resources; the last verdicts stand");
            }
        }
    }
}
