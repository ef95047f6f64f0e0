//! What all controllers and commands of one process share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::Client;
use parking_lot::Mutex;

use crate::connection::Connections;
use crate::kubernetes::{Cluster, Events, References, Signals};
use crate::{Failure, Identity, Registry, reason};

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

/// Says whether this process may write. It is checked as each write leaves, so a leader that
/// was frozen past its lease writes nothing when it thaws.
#[derive(Clone, Debug)]
pub struct WriteGate(Arc<Mutex<Gate>>);

#[derive(Debug)]
enum Gate {
    Open,
    Until(Instant),
    Closed,
}

impl WriteGate {
    /// A gate that stays open: no leader election.
    pub fn open() -> Self {
        Self(Arc::new(Mutex::new(Gate::Open)))
    }

    /// A gate that is closed until [`WriteGate::open_until`] is called.
    pub fn closed() -> Self {
        Self(Arc::new(Mutex::new(Gate::Closed)))
    }

    /// Allows writes up to `deadline`.
    pub fn open_until(&self, deadline: Instant) {
        *self.0.lock() = Gate::Until(deadline);
    }

    /// Stops all writes.
    pub fn close(&self) {
        *self.0.lock() = Gate::Closed;
    }

    /// Whether a write may leave now.
    pub fn is_open(&self) -> bool {
        match *self.0.lock() {
            Gate::Open => true,
            Gate::Until(deadline) => Instant::now() < deadline,
            Gate::Closed => false,
        }
    }

    /// Fails unless a write may leave now.
    pub fn check(&self) -> Result<(), Failure> {
        if self.is_open() {
            return Ok(());
        }
        let message = "this process may not write: it is not the leader, or it is a dry run";
        Err(Failure::recoverable(reason::WRITES_DISABLED, message).after(Duration::from_secs(1)))
    }
}

/// The clients, caches and settings of one process.
pub struct Context {
    /// The Kubernetes client. Check [`Cluster::gate`] before writing through it directly.
    pub client: Client,
    /// Reads, watches and gated writes of any kind.
    pub cluster: Cluster,
    /// The settings.
    pub settings: Arc<Settings>,
    /// Who we are.
    pub identity: Arc<Identity>,
    /// The backends in use.
    pub registry: Registry,
    /// Whether this process may write. Unlike [`Cluster::gate`], it does not reflect a dry run.
    pub gate: WriteGate,
    /// Wakes a reconcile when something that it read changes.
    pub signals: Arc<Signals>,
    /// Reads Secrets, ConfigMaps and other objects that a resource names.
    pub references: Arc<References>,
    /// Resolves connections.
    pub connections: Connections,
    /// Publishes Kubernetes events.
    pub events: Events,
}

impl Context {
    /// Reads the cluster's identity and builds the shared parts. Starts no controller.
    pub async fn connect(
        client: Client,
        registry: Registry,
        settings: Settings,
        gate: WriteGate,
    ) -> Result<Arc<Self>, Failure> {
        let identity = Identity::discover(&Cluster::new(client.clone(), Vec::new(), gate.clone()), &settings).await?;
        Ok(Self::new(client, registry, settings, identity, gate))
    }

    /// Builds the shared parts for a known identity, without a call to the cluster.
    pub fn new(
        client: Client,
        registry: Registry,
        settings: Settings,
        identity: Identity,
        gate: WriteGate,
    ) -> Arc<Self> {
        let (settings, identity) = (Arc::new(settings), Arc::new(identity));
        let cluster = Cluster::new(client.clone(), settings.namespaces(), gate.clone());
        let cluster = if settings.dry_run { cluster.for_dry_run() } else { cluster };
        let signals = Arc::new(Signals::default());
        let references = References::new(cluster.clone(), signals.clone(), settings.operator_namespace.clone());
        let connections = Connections::new(
            cluster.clone(),
            references.clone(),
            signals.clone(),
            settings.clone(),
            cluster.gate().clone(),
        );
        let events = Events::new(client.clone(), gate.clone());
        Arc::new(Self { client, cluster, settings, identity, registry, gate, signals, references, connections, events })
    }
}
