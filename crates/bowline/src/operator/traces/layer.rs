//! Turns our `tracing` spans into finished OpenTelemetry spans, and queues them.

use std::time::Duration;

use opentelemetry::{
    Context, KeyValue, Value,
    trace::{Event, Status, TracerProvider},
};
use opentelemetry_sdk::{
    error::OTelSdkResult,
    trace::{Sampler, SdkTracerProvider, Span, SpanData, SpanProcessor},
};
use prometheus_client::metrics::counter::Counter;
use tokio::sync::mpsc;
use tracing::Level;
use tracing_subscriber::{Layer, filter::filter_fn};

use super::BoxedLayer;
use crate::operator::logging::OUR_TARGETS;

/// These keep a span small: a log line may hold a whole deleted dashboard.
const MAX_EVENTS: usize = 16;
const MAX_TEXT_BYTES: usize = 1024;

/// A layer that keeps `ratio` of the traces, each whole, and sends their spans to `queue`.
pub(super) fn recording(ratio: f64, queue: mpsc::Sender<SpanData>, dropped: Counter) -> BoxedLayer {
    let provider = SdkTracerProvider::builder()
        .with_sampler(Sampler::ParentBased(Box::new(Sampler::TraceIdRatioBased(ratio))))
        .with_span_processor(Enqueue { queue, dropped })
        .build();
    // Libraries are left out, because they log requests and replies, credentials included.
    let ours =
        filter_fn(|what| what.target().starts_with(OUR_TARGETS) && (what.is_span() || *what.level() <= Level::INFO));
    tracing_opentelemetry::layer()
        .with_tracer(provider.tracer("bowline"))
        .with_context_activation(false)
        .with_error_fields_to_exceptions(false)
        .with_error_records_to_exceptions(false)
        .with_location(false)
        .with_target(false)
        .with_threads(false)
        .with_tracked_inactivity(false)
        .with_filter(ours)
        .boxed()
}

/// Queues each span as it closes. A full queue drops it: a slow collector delays no reconcile.
#[derive(Debug)]
struct Enqueue {
    queue: mpsc::Sender<SpanData>,
    dropped: Counter,
}

impl SpanProcessor for Enqueue {
    fn on_start(&self, _: &mut Span, _: &Context) {}

    fn on_end(&self, mut span: SpanData) {
        // A failure that will be retried is logged as a warning, and fails its span all the same.
        if let Some(failure) = span.events.iter().rfind(|event| is_failure(event)) {
            span.status = Status::error(shortened(&failure.name).unwrap_or_else(|| failure.name.to_string()));
        }
        span.events.events.truncate(MAX_EVENTS);
        shorten(&mut span.attributes);
        for event in &mut span.events.events {
            shorten(&mut event.attributes);
            if let Some(name) = shortened(&event.name) {
                event.name = name.into();
            }
        }
        if self.queue.try_send(span).is_err() {
            self.dropped.inc();
        }
    }

    fn force_flush(&self) -> OTelSdkResult {
        Ok(())
    }

    fn shutdown_with_timeout(&self, _: Duration) -> OTelSdkResult {
        Ok(())
    }
}

fn is_failure(event: &Event) -> bool {
    let level = event.attributes.iter().find(|attribute| attribute.key.as_str() == "level");
    level.is_some_and(|level| matches!(&*level.value.as_str(), "WARN" | "ERROR"))
}

fn shorten(attributes: &mut [KeyValue]) {
    for attribute in attributes {
        if let Some(text) = shortened(&attribute.value.as_str()) {
            attribute.value = Value::from(text);
        }
    }
}

/// `None` if `text` is short enough.
fn shortened(text: &str) -> Option<String> {
    (text.len() > MAX_TEXT_BYTES).then(|| text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned())
}

#[cfg(test)]
mod tests {
    use tracing_subscriber::layer::SubscriberExt;

    use super::*;

    fn record(ratio: f64, room: usize, work: impl FnOnce()) -> (Vec<SpanData>, u64) {
        let (queue, mut closed) = mpsc::channel(room);
        let dropped = Counter::default();
        let layer = recording(ratio, queue, dropped.clone());
        tracing::subscriber::with_default(tracing_subscriber::registry().with(layer), work);
        (std::iter::from_fn(|| closed.try_recv().ok()).collect(), dropped.get())
    }

    fn reconcile() {
        let _outer = tracing::info_span!("reconcile").entered();
        let _inner = tracing::info_span!("call").entered();
        tracing::warn!("refused");
    }

    #[test]
    fn a_sampled_trace_is_whole_and_marks_the_span_that_failed() {
        let (spans, _) = record(0.5, 400, || (0..200).for_each(|_| reconcile()));
        assert!((2..400).contains(&spans.len()));
        for pair in spans.chunks(2) {
            let [call, reconcile] = pair else { panic!("half a trace") };
            let parent = &reconcile.span_context;
            assert_eq!((call.span_context.trace_id(), call.parent_span_id), (parent.trace_id(), parent.span_id()));
            assert_eq!((&call.status, &reconcile.status), (&Status::error("refused"), &Status::Unset));
        }
    }

    #[test]
    fn a_full_queue_drops_spans_and_counts_them() {
        let (spans, dropped) = record(1.0, 1, reconcile);
        assert_eq!((spans.len(), dropped), (1, 1));
    }

    #[test]
    fn a_span_stays_small_and_holds_no_line_of_a_library() {
        let long = "é".repeat(MAX_TEXT_BYTES);
        let (spans, _) = record(1.0, 1, || {
            let _span = tracing::info_span!("sweep", long).entered();
            tracing::error!(target: "kube_client", "a request");
            (0..=MAX_EVENTS).for_each(|_| tracing::info!(long, "{long}"));
        });
        let (span, kept) = (&spans[0], &long[..MAX_TEXT_BYTES]);
        assert_eq!((span.events.len(), &span.status), (MAX_EVENTS, &Status::Unset));
        assert_eq!(span.events[0].name, kept);
        for attributes in [&span.attributes, &span.events[0].attributes] {
            assert!(attributes.contains(&KeyValue::new("long", kept.to_owned())));
        }
    }
}
