//! The process's Prometheus registry, and the engine's own metrics. All labels are bounded.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::Key;

/// Label names and values.
pub type Labels = Vec<(&'static str, String)>;
/// A family of histograms of seconds.
pub type Seconds = Family<Labels, Histogram, fn() -> Histogram>;

static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);

/// Registers `metric` and hands it back. Call it once per name, from a `LazyLock`. A counter's
/// name is given without `_total`.
pub fn register<M: Metric + Clone>(name: &str, help: &str, metric: M) -> M {
    REGISTRY.lock().register(name, help, metric.clone());
    metric
}

/// Histograms from 5 ms to 80 s.
pub fn seconds() -> Seconds {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 2.0, 15)))
}

/// Labels from pairs.
pub fn labels(pairs: &[(&'static str, &str)]) -> Labels {
    pairs.iter().map(|(name, value)| (*name, (*value).to_owned())).collect()
}

/// All metrics in the OpenMetrics text format.
pub fn encode() -> String {
    engine();
    let mut text = String::new();
    if let Err(error) = prometheus_client::encoding::text::encode(&mut text, &REGISTRY.lock()) {
        tracing::error!(%error, "cannot encode the metrics");
    }
    text
}

/// The engine's metrics. `kind` is the PascalCase kind and `backend` the backend's name.
pub struct Engine {
    /// `bowline_reconciles_total{kind,reason}`.
    pub reconciles: Family<Labels, Counter>,
    /// `bowline_reconcile_duration_seconds{kind}`.
    pub reconcile_duration: Seconds,
    /// `bowline_resources{kind,ready,reason}`.
    pub resources: Family<Labels, Gauge>,
    /// `bowline_last_sync_timestamp_seconds{kind}`.
    pub last_sync: Family<Labels, Gauge>,
    /// `bowline_drift_undone_total{kind}`.
    pub drift_undone: Family<Labels, Counter>,
    /// `bowline_orphans_swept_total{kind}`.
    pub orphans_swept: Family<Labels, Counter>,
    /// `bowline_sweep_brake_held{backend}`.
    pub brake_held: Family<Labels, Gauge>,
    /// `bowline_objects_left_behind_total{kind}`.
    pub left_behind: Family<Labels, Counter>,
    /// `bowline_ledger_entries`.
    pub ledger_entries: Gauge,
    /// `bowline_backend_standing_by{backend}`.
    pub standing_by: Family<Labels, Gauge>,
    /// `bowline_backend_calls_total{backend,method,code}`.
    pub calls: Family<Labels, Counter>,
    /// `bowline_backend_call_duration_seconds{backend}`.
    pub call_duration: Seconds,
    /// `bowline_limiter_wait_seconds{backend}`.
    pub limiter_wait: Seconds,
    /// `bowline_events_dropped_total`.
    pub events_dropped: Counter,
}

/// The engine's metrics.
pub fn engine() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine {
        reconciles: register("bowline_reconciles", "Reconciles, by how they ended", Family::default()),
        reconcile_duration: register("bowline_reconcile_duration_seconds", "Time taken by a reconcile", seconds()),
        resources: register("bowline_resources", "Resources, by their Ready condition", Family::default()),
        last_sync: register(
            "bowline_last_sync_timestamp_seconds",
            "When a resource of the kind was last found or made in sync",
            Family::default(),
        ),
        drift_undone: register(
            "bowline_drift_undone",
            "Edits and deletions in a backend that were undone",
            Family::default(),
        ),
        orphans_swept: register(
            "bowline_orphans_swept",
            "Objects that the sweep or the ledger deleted",
            Family::default(),
        ),
        brake_held: register("bowline_sweep_brake_held", "Deletes that the brake holds back", Family::default()),
        left_behind: register(
            "bowline_objects_left_behind",
            "Resources released before their object could be deleted",
            Family::default(),
        ),
        ledger_entries: register(
            "bowline_ledger_entries",
            "Deletes and keeps still owed to a backend",
            Gauge::default(),
        ),
        standing_by: register(
            "bowline_backend_standing_by",
            "1 while a replaced operator still renews its Lease",
            Family::default(),
        ),
        calls: register("bowline_backend_calls", "Calls to backends, by HTTP status or `error`", Family::default()),
        call_duration: register(
            "bowline_backend_call_duration_seconds",
            "Time taken by a call to a backend",
            seconds(),
        ),
        limiter_wait: register("bowline_limiter_wait_seconds", "Time a call waited for the rate limit", seconds()),
        events_dropped: register(
            "bowline_events_dropped",
            "Kubernetes events dropped because too many were waiting",
            Counter::default(),
        ),
    });
    &ENGINE
}

/// Counts one reconcile of any kind.
pub fn reconciled(kind: &str, reason: &str, took: Duration) {
    engine().reconciles.get_or_create(&labels(&[("kind", kind), ("reason", reason)])).inc();
    engine().reconcile_duration.get_or_create(&labels(&[("kind", kind)])).observe(took.as_secs_f64());
}

/// Adds one to the counter of `kind` in `family`.
pub fn count(family: &Family<Labels, Counter>, kind: &str) {
    family.get_or_create(&labels(&[("kind", kind)])).inc();
}

/// A condition that is counted while it has a status.
struct Ailment {
    condition: &'static str,
    status: &'static str,
    family: Family<Labels, Gauge>,
}

static AILMENTS: LazyLock<[Ailment; 2]> = LazyLock::new(|| {
    let ailment =
        |condition, status, name, help| Ailment { condition, status, family: register(name, help, Family::default()) };
    [
        ailment("Stale", "True", "bowline_stale_resources", "Resources that watch something that is gone"),
        ailment("Healthy", "False", "bowline_unhealthy_resources", "Resources that their backend cannot evaluate"),
    ]
});

/// One resource's share of `bowline_resources` and of the gauges of its ailments, for as long as this lives.
pub struct Counted(Gauge, Box<[Gauge]>);

impl Counted {
    /// Counts a resource of `kind` by the `Ready` condition in its `status`.
    pub fn new(kind: &str, status: &serde_json::Value) -> Self {
        let (ready, reason) = crate::resource::status::readiness(status);
        let gauge =
            engine().resources.get_or_create_owned(&labels(&[("kind", kind), ("ready", ready), ("reason", reason)]));
        let ailments = AILMENTS.iter().filter_map(|ailment| {
            let found = crate::resource::status::condition(status, ailment.condition)?;
            let reason = found["reason"].as_str().filter(|_| found["status"] == ailment.status)?;
            Some(ailment.family.get_or_create_owned(&labels(&[("kind", kind), ("reason", reason)])))
        });
        let counted = Self(gauge, ailments.collect());
        for gauge in counted.gauges() {
            gauge.inc();
        }
        counted
    }

    fn gauges(&self) -> impl Iterator<Item = &Gauge> {
        self.1.iter().chain([&self.0])
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        for gauge in self.gauges() {
            gauge.dec();
        }
    }
}

/// The shares of `bowline_resources` of one controller's resources, for as long as this lives.
#[derive(Default)]
pub struct Counts(Mutex<HashMap<Key, Counted>>);

impl Counts {
    /// Counts a resource by this status, in place of its earlier one.
    pub fn set(&self, kind: &str, key: &Key, status: &serde_json::Value) {
        self.0.lock().insert(key.clone(), Counted::new(kind, status));
    }

    /// Whether the resource is counted.
    pub(crate) fn has(&self, key: &Key) -> bool {
        self.0.lock().contains_key(key)
    }

    /// Stops counting a resource.
    pub fn remove(&self, key: &Key) {
        self.0.lock().remove(key);
    }
}
