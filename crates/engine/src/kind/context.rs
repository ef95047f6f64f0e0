//! What all controllers and commands of one process share.

use std::sync::Arc;

use kube::Client;

use crate::kind::registry::Registry;
use crate::kind::resolver::Connections;
pub use crate::runtime::gate::WriteGate;
use crate::runtime::identity::Identity;
use crate::runtime::kubernetes::{Cluster, Events, References, Signals};
pub use crate::runtime::settings::Settings;
use crate::{Failure, Key, KindId, reason};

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
        let identity = identity_of(&Cluster::new(client.clone(), Vec::new(), gate.clone()), &settings).await?;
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

async fn identity_of(cluster: &Cluster, settings: &Settings) -> Result<Identity, Failure> {
    let namespaces = KindId::new("", "v1", "Namespace", "namespaces", false);
    let system = cluster.get(&namespaces, &Key::new("", "kube-system")).await?;
    let uid = system.and_then(|namespace| namespace.metadata.uid).ok_or_else(|| {
        Failure::recoverable(
            reason::KUBERNETES_ERROR,
            "the namespace kube-system, whose UID identifies this cluster, does not exist",
        )
    })?;
    Ok(Identity::new(
        settings.cluster_id.as_deref(),
        &settings.previous_cluster_ids,
        &uid,
        &settings.operator_namespace,
    ))
}
