//! The flags that every controller goes by.

use std::time::Duration;

/// The process's settings.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The user's name for the cluster; the UID of `kube-system` if unset.
    pub cluster_id: Option<String>,
    /// Names that the cluster had before.
    pub previous_cluster_ids: Vec<String>,
    /// Where the ledger and the Secrets of cluster-scoped connections live.
    pub operator_namespace: String,
    /// The namespaces served, besides the operator's; empty means all.
    pub watch_namespaces: Vec<String>,
    /// The namespaces that may use the default connections; empty means all.
    pub default_connection_namespaces: Vec<String>,
    /// The default period of drift checks.
    pub interval: Duration,
    /// The default wait after a failure that may heal.
    pub retry_interval: Duration,
    /// The default limit for one reconcile.
    pub timeout: Duration,
    /// How long a create whose reply was lost may take to show.
    pub create_grace: Duration,
    /// How long a failing delete holds a resource.
    pub delete_timeout: Duration,
    /// The period of the sweep; zero is off.
    pub sweep_interval: Duration,
    /// The most objects that one sweep takes from one connection.
    pub sweep_limit: usize,
    /// Write nothing remote, and no finalizer or status.
    pub dry_run: bool,
}

impl Settings {
    /// The namespaces served; empty means all.
    pub fn namespaces(&self) -> Vec<String> {
        let mut namespaces = self.watch_namespaces.clone();
        if !namespaces.is_empty() {
            namespaces.push(self.operator_namespace.clone());
        }
        namespaces.sort();
        namespaces.dedup();
        namespaces
    }
}
