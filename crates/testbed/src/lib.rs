//! A local control plane and stand-in backends, for the tests, the demo and the benchmarks.
//!
//! Nothing here is linked into the product, and nothing here uses the product's types: a stand-in
//! that shared a type with our client would also share its mistakes.
//!
//! - [`control_plane`] runs etcd, the API server and the controller manager.
//! - [`cluster`] gives one test its namespaces, its operator and handles on its objects.
//! - [`server`] serves a stand-in ([`grafana`], [`signoz`], [`fleet_management`]) and injects faults.

pub mod alertmanager;
pub mod background;
pub mod cluster;
pub mod cluster_api;
pub mod control_plane;
pub mod databases;
pub mod fleet_management;
pub mod grafana;
pub mod live;
pub mod process;
pub mod prometheus;
pub mod prometheus_operator;
pub mod repository;
pub mod server;
pub mod signoz;
pub mod tools;
pub mod wait;

/// Random lower-case letters and digits, starting with a letter.
pub fn random_name(length: usize) -> String {
    let pick = |place| {
        if place == 0 { fastrand::lowercase() } else { fastrand::digit(36) }
    };
    (0..length).map(pick).collect()
}
