//! One replica's life, from its first log line to its exit.

use std::{io, sync::Arc, time::Duration};

use axum::Router;
use bowline_engine::{Context, Operator, Registry, WriteGate};
use tokio::{
    signal::unix::{SignalKind, signal},
    time::timeout,
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};
use tracing_subscriber::{layer::SubscriberExt, util::SubscriberInitExt};

use super::{
    Flags,
    election::{self, Election},
    metrics,
    probes::Probes,
    server::{self, BindAddress},
    tls,
    traces::{self, Exporter},
};
use crate::{admission::Webhook, flags::OperatorFlags};

/// How long the servers and the trace exporter may take to finish, within a pod's usual 30 s.
const FAREWELL: Duration = Duration::from_secs(6);

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why the operator did not start, or stopped unasked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An address is taken or is not this machine's.
    #[error("cannot serve {what} on {address}")]
    Listen {
        /// The server.
        what: &'static str,
        /// Its address.
        address: BindAddress,
        /// What the system said.
        source: io::Error,
    },
    /// The metrics certificate is unusable.
    #[error("cannot serve metrics over TLS; check --metrics-cert-path")]
    MetricsTls(#[from] tls::Error),
    /// The `OTEL_*` variables are unusable. [`run`] logs this and goes on without traces.
    #[error(transparent)]
    Traces(#[from] traces::Error),
    /// The election's flags are wrong, or another replica leads.
    #[error(transparent)]
    Election(#[from] election::Error),
    /// The cluster was not reached, or the webhook did not start.
    #[error(transparent)]
    Start(Cause),
    /// Tenant policies are to be enforced, and nothing would.
    #[error(
        "--enable-tenant-policy-enforcement needs the webhook; pass --webhook-configuration or --webhook-cert-path"
    )]
    Unenforced,
    /// The signal handlers were not installed.
    #[error("cannot listen for signals")]
    Signals(#[source] io::Error),
    /// The engine's task ended, which only a bug can cause.
    #[error("the controllers stopped unexpectedly")]
    Crashed,
}

/// Runs the operator until `SIGTERM` or `SIGINT`, or until another replica has led.
pub async fn run(flags: &Flags, engine: &OperatorFlags) -> Result<(), Error> {
    run_with(flags, engine, engine.backends.registry()).await
}

/// The same with these backends.
pub(crate) async fn run_with(flags: &Flags, engine: &OperatorFlags, registry: Registry) -> Result<(), Error> {
    flags.election.check()?;
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::Signals)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::Signals)?;
    let mut replica = Replica {
        flags,
        gate: if flags.election.leader_elect { WriteGate::closed() } else { WriteGate::open() },
        probes: Probes::default(),
        election: None,
        services: TaskTracker::new(),
        stop: CancellationToken::new(),
    };
    replica.start_telemetry()?;
    let outcome = tokio::select! {
        ended = replica.live(engine, registry) => ended,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    replica.shut_down().await;
    outcome
}

struct Replica<'a> {
    flags: &'a Flags,
    gate: WriteGate,
    probes: Probes,
    election: Option<Election>,
    /// What runs on every replica, and ends at `stop`.
    services: TaskTracker,
    stop: CancellationToken,
}

impl Replica<'_> {
    fn start_telemetry(&self) -> Result<(), Error> {
        let mut layers = vec![self.flags.logging.layer()];
        let dropped = metrics::process::metrics().spans_dropped.clone();
        let (traces, problems) = Exporter::from_environment(dropped);
        if let Some((exporter, layer)) = traces {
            layers.push(layer);
            self.services.spawn(exporter.run(self.stop.clone()));
        }
        tracing_subscriber::registry().with(layers).try_init().map_err(|error| Error::Start(error.into()))?;
        problems.log();
        Ok(())
    }

    /// Returns only with an error. Dropping it stops the controllers.
    async fn live(&mut self, engine: &OperatorFlags, registry: Registry) -> Result<(), Error> {
        let probes = &self.flags.health_probe_bind_address;
        self.serve("health probes", probes, None, self.probes.router()).await?;
        let context = self.flags.cluster.connect(engine, registry, self.gate.clone()).await;
        let context = context.map_err(|error| Error::Start(error.into()))?;
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            namespace = context.settings.operator_namespace,
            dry_run = context.settings.dry_run,
            "starting"
        );
        self.start_metrics(&context).await?;
        self.start_webhook(&context, engine).await?;

        let operator = Operator::new(context.clone()).yielding_to(self.flags.cluster.predecessors());
        let operator = Arc::new(self.flags.stale.prepare(operator));
        let watched = operator.clone();
        self.probes.live_unless(move || watched.dead_loop());
        if self.flags.election.leader_elect {
            // Every replica is ready before it leads, or a rolling update would wait for ever.
            self.probes.started();
            let (client, namespace) = (context.client.clone(), &context.settings.operator_namespace);
            let election = Election::new(&self.flags.election, client, namespace, self.gate.clone());
            self.election.insert(election).win().await;
        } else {
            let operator = operator.clone();
            self.probes.wait_for("the caches", move || operator.is_synced());
            self.probes.started();
        }

        let _stale_check = AbortOnDropHandle::new(tokio::spawn(self.flags.stale.run(operator.clone(), context)));
        // A task of its own, so that a busy engine never delays a renewal.
        let controllers = AbortOnDropHandle::new(tokio::spawn(async move { operator.run().await }));
        let deposed = async {
            match &mut self.election {
                Some(election) => election.hold().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            error = deposed => Err(error.into()),
            _ = controllers => Err(Error::Crashed),
        }
    }

    async fn start_metrics(&self, context: &Arc<Context>) -> Result<(), Error> {
        let Flags { metrics, enable_http2, .. } = self.flags;
        if metrics.metrics_bind_address != BindAddress::Off {
            let tls = metrics.tls(*enable_http2).await?;
            let router = metrics.router(context.client.clone(), self.gate.clone());
            self.serve("metrics", &metrics.metrics_bind_address, tls, router).await?;
        }
        Ok(())
    }

    async fn start_webhook(&self, context: &Arc<Context>, engine: &OperatorFlags) -> Result<(), Error> {
        let webhook = Webhook::bind(&self.flags.webhook, self.flags.enable_http2, context.clone()).await;
        if let Some(webhook) = webhook.map_err(|error| Error::Start(error.into()))? {
            let certificate = webhook.identity();
            self.probes.wait_for("the webhook's certificate", move || certificate.is_set());
            self.services.spawn(webhook.serve(self.stop.clone()));
        } else if engine.backends.need_the_webhook() {
            return Err(Error::Unenforced);
        }
        Ok(())
    }

    async fn serve(
        &self,
        what: &'static str,
        address: &BindAddress,
        tls: Option<TlsAcceptor>,
        router: Router,
    ) -> Result<(), Error> {
        let failed = |source| Error::Listen { what, address: address.clone(), source };
        if let Some(listener) = address.bind().await.map_err(failed)? {
            tracing::info!(address = %listener.local_addr().map_err(failed)?, "serving {what}");
            self.services.spawn(server::serve(listener, tls, router, self.stop.clone()));
        }
        Ok(())
    }

    /// Writing stops first, then the Lease goes, then the servers. A reconcile that is cut short
    /// is no worse than a crash, which the engine recovers from.
    async fn shut_down(self) {
        self.gate.close();
        if let Some(election) = self.election {
            election.release().await;
        }
        self.stop.cancel();
        self.services.close();
        let drained = timeout(FAREWELL, self.services.wait()).await.is_ok();
        tracing::info!(drained, "stopped");
    }
}
