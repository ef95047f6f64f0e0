//! MonitoringSource and ClusterMonitoringSource: alert rules and dashboards from the
//! PrometheusRules and ConfigMaps that charts install.
//!
//! A *source* selects *objects*. Each object gets *children* beside it, which are ordinary
//! GrafanaAlertRule and GrafanaDashboard resources that it owns.
//!
//! The work is split by who asks for a delete. [`objects`] reconciles one object, and deletes at once
//! the child of a rule that its author removed. [`status`] reconciles one source, and deletes under
//! the brake what that source no longer asks for. Both read the [`world`], which [`controller`]
//! keeps up to date. What an object's children should be is a pure function, in [`plan`].

mod child;
mod controller;
mod dashboards;
mod expand;
mod objects;
mod plan;
mod prune;
mod release;
mod rules;
mod source;
mod spec;
mod status;
#[cfg(test)]
mod tests;
mod world;

use std::sync::Arc;

use bowline_engine::registry::right;
use bowline_engine::{Backend, Key, Kind, KindId};

use crate::scope::Scope;
use crate::{dashboard, rule};

const FINALIZER: &str = "bowline.dev/source";

/// What a source can read, and so derive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Rules,
    Dashboards,
}

impl Part {
    const ALL: [Self; 2] = [Self::Rules, Self::Dashboards];

    fn object_kind(self) -> KindId {
        match self {
            Self::Rules => KindId::new("monitoring.coreos.com", "v1", "PrometheusRule", "prometheusrules", true),
            Self::Dashboards => KindId::config_map(),
        }
    }

    fn child_kind(self) -> KindId {
        match self {
            Self::Rules => rule::id(),
            Self::Dashboards => dashboard::id(),
        }
    }
}

/// A PrometheusRule or a ConfigMap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ObjectId {
    part: Part,
    key: Key,
}

impl std::fmt::Display for ObjectId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.part.object_kind().name(), self.key)
    }
}

fn kind(namespaced: bool) -> KindId {
    let name = if namespaced { "MonitoringSource" } else { "ClusterMonitoringSource" };
    KindId::new("bowline.dev", "v1alpha1", name, &format!("{}s", name.to_lowercase()), namespaced)
}

/// The kind of the source with this key.
fn kind_of(source: &Key) -> KindId {
    kind(!source.namespace.is_empty())
}

/// The kinds without whose CRDs no source is served.
fn needed_kinds() -> Vec<KindId> {
    [[true, false].map(kind), Part::ALL.map(Part::child_kind)].concat()
}

fn namespaces() -> KindId {
    KindId::new("", "v1", "Namespace", "namespaces", false)
}

pub(crate) fn register(backend: &mut Backend, default_scope: Scope) {
    let registered =
        |namespaced| Kind::plain(kind(namespaced), move || spec::crd(namespaced)).checked_by(source::check).parent();
    // One expander serves both kinds, since their sources compete for objects.
    backend.kinds.extend([registered(true), registered(false).with_tooling(&expand::Sources)]);
    backend.controllers.push(Arc::new(controller::Sources { default_scope }));
    for namespaced in [true, false] {
        backend.controllers.push(Arc::new(release::Release { namespaced }));
    }
    backend.rights.extend([
        right("monitoring.coreos.com", &["prometheusrules"], &["get", "list", "watch"]),
        right(crate::GROUP, &["grafanaalertrules", "grafanadashboards"], &["create", "delete"]),
    ]);
    backend.cluster_rights.push(right("", &["namespaces"], &["list", "watch"]));
}
