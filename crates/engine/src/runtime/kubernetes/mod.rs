//! Reading, watching and writing Kubernetes objects of any kind.

mod client;
mod cluster;
mod controller;
mod events;
mod informer;
mod list;
mod presence;
mod references;
mod revision;
mod signals;
mod store;
mod watch;
mod workers;
mod workloads;
mod writes;

pub use client::{CALL_TIMEOUT, client};
pub use cluster::{Cluster, Crd};
pub(crate) use controller::supervise;
pub use controller::{ControlLoop, Observer};
pub use events::Events;
pub use list::list_paged;
pub use references::{References, Tracked};
pub(crate) use revision::intent;
pub use signals::{Listener, Signals};
pub use store::{Store, View};
pub use watch::{Change, Detail};
pub use workers::{Next, Reconciler, Turn, Urgency, Workers};
pub(crate) use workloads::Sighting;

pub use crate::failure::{describe, root_cause};
pub(crate) use watch::slim;
