//! The flags that the operator shares with the commands that must see things as it does.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bowline_engine::controls::parse_duration;
use bowline_engine::kubernetes::root_cause;
use bowline_engine::{Context, Failure, Registry, Settings, WriteGate};
use clap::ArgAction;
use clap::builder::BoolishValueParser;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use crate::registry::BackendFlags;

/// Why the cluster was not reached.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no usable kubeconfig or service account.
    #[error("cannot find a cluster to talk to ({0}); set KUBECONFIG or pass --kubeconfig")]
    Config(String),
    /// The cluster did not answer, or refused.
    #[error(transparent)]
    Cluster(#[from] Failure),
}

/// Which cluster to talk to.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct KubeFlags {
    /// The kubeconfig file; else KUBECONFIG, ~/.kube/config or the pod's service account
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// The kubeconfig's context; else its current one
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

impl KubeFlags {
    /// A client whose default namespace is the context's or the pod's.
    pub async fn client(&self) -> Result<Client, Error> {
        self.client_within(bowline_engine::kubernetes::CALL_TIMEOUT).await
    }

    /// The same with another limit for one call.
    pub(crate) async fn client_within(&self, timeout: Duration) -> Result<Client, Error> {
        fn unusable(error: impl std::error::Error + 'static) -> Error {
            Error::Config(root_cause(&error))
        }
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let config = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => {
                let file = Kubeconfig::read_from(path)
                    .map_err(|error| Error::Config(format!("{}: {}", path.display(), root_cause(&error))))?;
                Config::from_custom_kubeconfig(file, &options).await.map_err(unusable)?
            }
            (None, Some(_)) => Config::from_kubeconfig(&options).await.map_err(unusable)?,
            (None, None) => Config::infer().await.map_err(unusable)?,
        };
        bowline_engine::http::install_crypto();
        bowline_engine::kubernetes::client(config, timeout).map_err(unusable)
    }
}

/// Who this install is, what it serves, and how it deletes.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Ownership and timing")]
pub struct EngineFlags {
    /// This cluster's name in ownership marks and derived ids (also CLUSTER_ID); else the UID of kube-system
    #[arg(long, value_name = "NAME")]
    pub cluster_id: Option<String>,

    /// Names that this cluster had before, whose objects it keeps
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub previous_cluster_ids: Vec<String>,

    /// The operator's namespace, which is part of its identity; else the pod's or the kubeconfig's
    #[arg(long, value_name = "NAMESPACE")]
    pub operator_namespace: Option<String>,

    /// Serve only these namespaces and the operator's; else all
    #[arg(long, value_name = "NAMESPACE,...", value_delimiter = ',')]
    pub watch_namespaces: Vec<String>,

    /// Let only these namespaces use the default connections (a name may end in *); else all
    #[arg(long, value_name = "NAMESPACE,...", value_delimiter = ',')]
    pub default_connection_namespaces: Vec<String>,

    /// How often drift is looked for, unless spec.interval says
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = period)]
    pub default_resources_interval: Duration,

    /// The wait after a failure that may heal, unless the spec says
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = period)]
    pub default_resources_retry_interval: Duration,

    /// The limit for one reconcile, unless spec.timeout says
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = period)]
    pub default_resources_timeout: Duration,

    /// How long a create whose reply was lost may take to show, before another is sent
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = parse_duration)]
    pub create_grace_period: Duration,

    /// How long a failing delete holds a resource, before it is released and the delete goes to the ledger
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = parse_duration)]
    pub delete_timeout: Duration,

    /// How often objects whose resource is gone are looked for and deleted; 0 is never
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = parse_duration)]
    pub sweep_interval: Duration,

    /// The most objects that a sweep deletes on one connection; with more, it deletes none
    #[arg(long, value_name = "COUNT", default_value_t = 20)]
    pub sweep_limit: usize,

    /// Report what would be done in logs and events; write nothing to a backend or a resource
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    pub dry_run: bool,
}

pub(crate) fn period(text: &str) -> Result<Duration, String> {
    match parse_duration(text) {
        Ok(period) if period.is_zero() => Err("it must be more than zero".to_owned()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

/// A list as people write it: with spaces after commas, and a comma at the end.
pub(crate) fn tidy(list: &[String]) -> Vec<String> {
    list.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

impl EngineFlags {
    /// The settings, with `namespace` as the operator's unless a flag names it.
    pub fn settings(&self, namespace: &str) -> Settings {
        let named = self.operator_namespace.as_deref().map(str::trim).filter(|name| !name.is_empty());
        Settings {
            cluster_id: self.cluster_id.clone(),
            previous_cluster_ids: tidy(&self.previous_cluster_ids),
            operator_namespace: named.unwrap_or(namespace).trim().to_owned(),
            watch_namespaces: tidy(&self.watch_namespaces),
            default_connection_namespaces: tidy(&self.default_connection_namespaces),
            interval: self.default_resources_interval,
            retry_interval: self.default_resources_retry_interval,
            timeout: self.default_resources_timeout,
            create_grace: self.create_grace_period,
            delete_timeout: self.delete_timeout,
            sweep_interval: self.sweep_interval,
            sweep_limit: self.sweep_limit,
            dry_run: self.dry_run,
        }
    }
}

/// All that describes an install.
#[derive(Clone, Debug, clap::Args)]
pub struct OperatorFlags {
    /// Which cluster.
    #[command(flatten)]
    pub kube: KubeFlags,
    /// Identity and timing.
    #[command(flatten)]
    pub engine: EngineFlags,
    /// The backends.
    #[command(flatten)]
    pub backends: BackendFlags,
}

impl OperatorFlags {
    /// Reaches the cluster and reads its identity. Starts nothing.
    pub async fn connect(&self, gate: WriteGate) -> Result<Arc<Context>, Error> {
        self.connect_with(self.backends.registry(), gate).await
    }

    /// The same with these backends.
    pub(crate) async fn connect_with(&self, registry: Registry, gate: WriteGate) -> Result<Arc<Context>, Error> {
        let client = self.kube.client().await?;
        let settings = self.engine.settings(client.default_namespace());
        Ok(Context::connect(client, registry, settings, gate).await?)
    }
}
