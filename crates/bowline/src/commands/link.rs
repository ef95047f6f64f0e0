//! A read-only view of the cluster and the backends, as the operator has it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::Cluster;
use bowline_engine::registry::Registered;
use bowline_engine::{Backend, Call, Context, Failure, Identity, Registry, Remote, Resource, Session, WriteGate};

use crate::flags::{self, KubeFlags, OperatorFlags};
use crate::terminal;

/// How many calls a command has under way. Each connection's rate limit still applies.
pub const AT_ONCE: usize = 8;

/// The flags of a command that reads the backends.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Flags {
    /// The namespace of the manifests and of the connection that they name
    #[arg(short, long, value_parser = super::parse_namespace)]
    namespace: Option<String>,
    /// Use no cluster, only the backend that the environment names
    #[arg(long)]
    pub no_cluster: bool,
    #[command(flatten)]
    pub operator: OperatorFlags,
}

/// Its write gate is closed, so nothing reached through it can write, except within [`Link::writing`].
pub struct Link {
    pub context: Arc<Context>,
    /// There is no cluster, so there are no resources and only default connections.
    pub detached: bool,
    /// The namespace of `-n`, else the kubeconfig's.
    pub namespace: String,
    /// The namespace of `-n`.
    pub named_namespace: Option<String>,
    kube: KubeFlags,
}

impl Link {
    pub async fn open(flags: &Flags, registry: Registry) -> Result<Self> {
        let operator = &flags.operator;
        let connected = if flags.no_cluster {
            None
        } else {
            Some(operator.connect_with(registry.clone(), WriteGate::closed()).await)
        };
        let meant_a_cluster = operator.kube.kubeconfig.is_some()
            || operator.kube.context.is_some()
            || std::env::var_os("KUBECONFIG").is_some_and(|path| !path.is_empty());
        let defaults = || registry.backends().iter().flat_map(|backend| &backend.default_connection);
        let has_default = defaults().any(|default| default.is_configured());
        let context = match connected {
            Some(Ok(context)) => Some(context),
            Some(Err(flags::Error::Config(_))) if has_default && !meant_a_cluster => {
                terminal::note("There is no kubeconfig, so only the backend is asked.");
                None
            }
            Some(Err(error)) if has_default => anyhow::bail!("{error}; or pass --no-cluster to ask only the backend"),
            Some(Err(error @ flags::Error::Config(_))) => match defaults().next() {
                Some(default) => anyhow::bail!(
                    "{error}; or set a backend's variables, such as {}, to ask it without a cluster",
                    default.endpoint.name
                ),
                None => return Err(error.into()),
            },
            Some(Err(error)) => return Err(error.into()),
            None => None,
        };
        let detached = context.is_none();
        let context = context.unwrap_or_else(|| {
            let settings = operator.engine.settings("default");
            let identity = Identity::new(settings.cluster_id.as_deref(), &settings.previous_cluster_ids, "", "");
            Context::new(no_cluster(), registry, settings, identity, WriteGate::closed())
        });
        let namespace = flags.namespace.clone().unwrap_or_else(|| context.client.default_namespace().to_owned());
        Ok(Self { context, detached, namespace, named_namespace: flags.namespace.clone(), kube: operator.kube.clone() })
    }

    pub async fn session(&self, kind: &Registered) -> Result<Session, Failure> {
        if self.detached { Session::detached(&self.context, kind) } else { Session::open(&self.context, kind).await }
    }

    /// Every connection of `backend`.
    pub async fn connections(&self, backend: &Backend) -> Result<Vec<ConnectionRef>, Failure> {
        if !self.detached {
            return self.context.connections.all(backend).await;
        }
        Ok(backend
            .default_connection
            .iter()
            .filter(|default| default.is_configured())
            .map(|_| ConnectionRef::Default)
            .collect())
    }

    pub fn call(&self, remote: Arc<Remote>) -> Call {
        Call { remote, identity: self.context.identity.clone(), since: Instant::now() }
    }

    /// The setting for calls through the connection that `resource` names.
    pub async fn call_for(&self, kind: &Registered, resource: &Resource) -> Result<Call, Failure> {
        Ok(self.call(self.context.connections.resolve(&kind.backend, resource, None).await?))
    }

    pub fn cluster(&self) -> Option<&Cluster> {
        (!self.detached).then_some(&self.context.cluster)
    }

    /// Runs `work` with the write gate open.
    pub async fn writing(&self, work: impl Future<Output = ()>) {
        self.context.gate.open_until(Instant::now() + Duration::from_secs(24 * 3600));
        work.await;
        self.context.gate.close();
    }

    /// A client for another context of the same kubeconfig.
    pub async fn client_for(&self, context: &str) -> Result<kube::Client> {
        Ok(KubeFlags { context: Some(context.to_owned()), ..self.kube.clone() }.client().await?)
    }
}

/// A client that opens no connection and refuses every call.
fn no_cluster() -> kube::Client {
    let refuse = async || {
        let status = serde_json::json!({"status": "Failure", "code": 400, "reason": "BadRequest", "message": "this needs a cluster, and there is none"});
        (axum::http::StatusCode::BAD_REQUEST, axum::Json(status))
    };
    kube::Client::new(axum::Router::new().fallback(refuse), "default")
}
