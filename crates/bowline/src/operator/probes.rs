//! `/healthz` and `/readyz`.

use std::sync::Arc;

use axum::{Router, extract::State, http::StatusCode, routing::get};
use parking_lot::Mutex;

type Check = Box<dyn Fn() -> bool + Send>;

/// What a starting replica still waits for, and whether a running one needs a restart.
///
/// Readiness is never withdrawn. It routes webhook calls, which a replica can answer while it
/// fills its caches after a fail-over or while a backend is down.
#[derive(Clone, Default)]
pub(super) struct Probes(Arc<Mutex<Stage>>);

#[derive(Default)]
struct Stage {
    /// Whether all checks have been added.
    started: bool,
    pending: Vec<(&'static str, Check)>,
    dead_loop: Option<Box<dyn Fn() -> Option<String> + Send>>,
}

impl Probes {
    /// Holds readiness back until `done` has been true once.
    pub(super) fn wait_for(&self, what: &'static str, done: impl Fn() -> bool + Send + 'static) {
        self.0.lock().pending.push((what, Box::new(done)));
    }

    /// Fails `/healthz` while `dead_loop` names a controller.
    pub(super) fn live_unless(&self, dead_loop: impl Fn() -> Option<String> + Send + 'static) {
        self.0.lock().dead_loop = Some(Box::new(dead_loop));
    }

    /// Says that there will be no more checks.
    pub(super) fn started(&self) {
        self.0.lock().started = true;
    }

    fn missing(&self) -> Option<&'static str> {
        let mut stage = self.0.lock();
        stage.pending.retain(|(_, done)| !done());
        let starting = (!stage.started).then_some("the API server");
        starting.or(stage.pending.first().map(|(what, _)| *what))
    }

    pub(super) fn router(&self) -> Router {
        Router::new().route("/healthz", get(healthz)).route("/readyz", get(readyz)).with_state(self.clone())
    }
}

async fn healthz(State(probes): State<Probes>) -> (StatusCode, String) {
    let Some(name) = probes.0.lock().dead_loop.as_ref().and_then(|dead_loop| dead_loop()) else {
        return (StatusCode::OK, "ok\n".into());
    };
    tracing::error!(controller = name, "a controller has stopped, so /healthz fails; please report this");
    (StatusCode::INTERNAL_SERVER_ERROR, format!("the controller of {name} has stopped\n"))
}

async fn readyz(State(probes): State<Probes>) -> (StatusCode, String) {
    match probes.missing() {
        None => (StatusCode::OK, "ok\n".into()),
        Some(what) => (StatusCode::SERVICE_UNAVAILABLE, format!("waiting for {what}\n")),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;

    #[tokio::test]
    async fn a_dead_loop_fails_liveness_by_name() {
        let probes = Probes::default();
        assert_eq!(healthz(State(probes.clone())).await.0, StatusCode::OK);
        probes.live_unless(|| Some("rules".to_owned()));
        let failed = (StatusCode::INTERNAL_SERVER_ERROR, "the controller of rules has stopped\n".to_owned());
        assert_eq!(healthz(State(probes)).await, failed);
    }

    #[test]
    fn readiness_names_what_is_missing_and_is_never_withdrawn() {
        static SYNCED: AtomicBool = AtomicBool::new(false);
        let readiness = Probes::default();
        assert_eq!(readiness.missing(), Some("the API server"));
        readiness.wait_for("caches", || SYNCED.load(Relaxed));
        readiness.started();
        assert_eq!(readiness.missing(), Some("caches"));
        for synced in [true, false] {
            SYNCED.store(synced, Relaxed);
            assert_eq!(readiness.missing(), None);
        }
    }
}
