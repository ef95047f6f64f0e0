//! How the operator reaches the cluster, and whom it yields to there.

use std::{sync::Arc, time::Duration};

use bowline_engine::{Context, Predecessors, Registry, WriteGate};

use super::Switch;
use crate::flags::{Error, OperatorFlags, period, tidy};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "kubernetes")]
#[command(next_help_heading = "Cluster")]
pub(super) struct Flags {
    /// The limit for one call to the API server
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = period)]
    kube_api_timeout: Duration,

    /// How often each watch is compared with a fresh list
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = period)]
    watch_check_interval: Duration,

    /// Leave a backend alone while the operator that Bowline replaces renews its Lease
    #[arg(long, switch = true)]
    replaced_operator_check: bool,

    /// Look for that Lease only in these namespaces; else in all
    #[arg(long, value_name = "NAMESPACE,...", value_delimiter = ',')]
    replaced_operator_namespaces: Vec<String>,
}

impl Flags {
    /// Reaches the cluster and reads its identity. Starts nothing.
    pub(super) async fn connect(
        &self,
        install: &OperatorFlags,
        registry: Registry,
        gate: WriteGate,
    ) -> Result<Arc<Context>, Error> {
        let client = install.kube.client_within(self.kube_api_timeout).await?;
        let settings = install.engine.settings(client.default_namespace());
        let context = Context::connect(client, registry, settings, gate).await?;
        context.cluster.check_watches_every(self.watch_check_interval);
        Ok(context)
    }

    pub(super) fn predecessors(&self) -> Predecessors {
        match tidy(&self.replaced_operator_namespaces) {
            _ if !self.replaced_operator_check => Predecessors::In(Vec::new()),
            namespaces if namespaces.is_empty() => Predecessors::Anywhere,
            namespaces => Predecessors::In(namespaces),
        }
    }
}
