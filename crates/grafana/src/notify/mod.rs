//! From an alert to a person: contact points, mute timings, templates, routes and silences.
//!
//! Grafana keeps all but the silences in one document for each organisation, so writes take turns
//! in [`config`]. A route is one branch of the policy [`tree`] that everyone shares. A namespaced
//! route or silence sees only the alerts that [`tenancy`] gives it.

mod commands;
mod config;
mod contact_point;
mod matchers;
mod naming;
pub(crate) mod references;
pub(crate) mod review;
pub(crate) mod route;
mod silence;
mod template;
pub(crate) mod tenancy;
mod timing;
mod tree;
mod users;

use bowline_engine::tooling::KeyOrder;
use bowline_engine::{Backend, Observed};
use serde_json::Value;

pub(crate) use commands::all as commands;

use crate::marks::ClusterLabel;

const KEY_ORDER: KeyOrder = KeyOrder {
    first: &["name", "type", "uid", "matchers", "receiver", "startTime", "startsAt", "path"],
    last: &["routes", "template"],
};

pub(crate) fn register(backend: &mut Backend, label: &ClusterLabel) {
    // The sweep deletes in this order, and a route has to go before what it names.
    backend.kinds.extend([
        route::kind(true, label.clone()),
        route::kind(false, label.clone()),
        silence::kind(label.clone()),
        contact_point::kind(),
        timing::kind(),
        template::kind(),
    ]);
}

fn body_of(observed: &Observed) -> &Value {
    observed.body.as_ref().unwrap_or(&Value::Null)
}
