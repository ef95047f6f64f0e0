//! Reading, watching and writing Kubernetes objects of any kind.

mod client;
mod cluster;
mod events;
mod informer;
mod references;
mod signals;
mod watch;
mod workers;

pub use client::{CALL_TIMEOUT, client};
pub use cluster::{Cluster, Crd};
pub use events::Events;
pub use references::{References, Tracked};
pub use signals::{Listener, Signals};
pub use watch::{Change, Detail};
pub use workers::{Next, Reconciler, Turn, Urgency, Workers};

/// The cause of a failed call, on one line.
pub fn describe(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) => status.message.clone(),
        other => root_cause(other),
    }
}

/// The innermost cause of `error`, which is the one that says what happened.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
pub(crate) use watch::slim;
