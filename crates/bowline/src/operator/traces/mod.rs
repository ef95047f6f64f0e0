//! Exports our spans over OTLP, by HTTP or gRPC, when the `OTEL_*` variables name a collector.
//!
//! Tracing is never a reason to stop: a variable that cannot be used is logged and passed over.
//! Spans wait in a queue of our own, because the SDK's does not say how many it drops.

mod collector;
mod layer;
mod settings;

use std::time::Duration;

use opentelemetry_sdk::trace::SpanData;
use prometheus_client::metrics::counter::Counter;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing_subscriber::{Layer, Registry};

use self::{
    collector::Collector,
    settings::{Invalid, Settings},
};

const QUEUE: usize = 2048;
const BATCH: usize = 128;
/// How long a batch that is not full waits for more spans.
const LINGER: Duration = Duration::from_secs(1);

/// Why no span can be exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A variable that tracing cannot do without is unusable.
    #[error(transparent)]
    Settings(#[from] Invalid),
    /// The client was not built, which a bad certificate or key causes.
    #[error("cannot make a client for the trace collector; check the OTEL_EXPORTER_OTLP_* endpoint and certificates")]
    Client(#[source] Box<dyn std::error::Error + Send + Sync>),
}

type BoxedLayer = Box<dyn Layer<Registry> + Send + Sync>;

/// What was wrong with the variables, kept until there is a log to write it to.
#[derive(Default)]
pub(super) struct Problems {
    ignored: Vec<Invalid>,
    fatal: Option<Error>,
}

impl Problems {
    pub(super) fn log(&self) {
        for problem in &self.ignored {
            tracing::warn!("{problem}; what cannot be used is ignored");
        }
        if let Some(error) = &self.fatal {
            tracing::warn!(error = error as &dyn std::error::Error, "tracing is off");
        }
    }
}

/// Sends the spans that its layer has queued.
pub(super) struct Exporter {
    collector: Collector,
    queue: mpsc::Receiver<SpanData>,
    dropped: Counter,
}

impl Exporter {
    /// The exporter and the layer that feeds it, if the environment asks for traces.
    pub(super) fn from_environment(dropped: Counter) -> (Option<(Self, BoxedLayer)>, Problems) {
        let mut problems = Problems::default();
        let started = Self::new(dropped, &mut problems.ignored).unwrap_or_else(|error| {
            problems.fatal = Some(error);
            None
        });
        (started, problems)
    }

    fn new(dropped: Counter, ignored: &mut Vec<Invalid>) -> Result<Option<(Self, BoxedLayer)>, Error> {
        let Some(settings) = Settings::read(&|name| std::env::var(name).ok(), ignored)? else {
            return Ok(None);
        };
        let collector = Collector::new(&settings).map_err(Error::Client)?;
        let (sender, queue) = mpsc::channel(QUEUE);
        let layer = layer::recording(settings.ratio, sender, dropped.clone());
        Ok(Some((Self { collector, queue, dropped }, layer)))
    }

    /// Exports until `stop`, and then what is still queued. A batch that fails is dropped.
    pub(super) async fn run(mut self, stop: CancellationToken) {
        let mut failing = false;
        loop {
            if self.queue.len() < BATCH {
                stop.run_until_cancelled(tokio::time::sleep(LINGER)).await;
            }
            if self.queue.is_empty() {
                if stop.is_cancelled() {
                    return;
                }
                continue;
            }
            let mut batch = Vec::new();
            let count = self.queue.recv_many(&mut batch, BATCH).await;
            match self.collector.export(batch).await {
                Ok(()) => failing = false,
                Err(error) => {
                    self.dropped.inc_by(count as u64);
                    if !std::mem::replace(&mut failing, true) {
                        tracing::warn!(error, "dropping spans until an export succeeds");
                    }
                    // Retrying each of the other batches would only delay the exit.
                    if stop.is_cancelled() {
                        return;
                    }
                }
            }
        }
    }
}
