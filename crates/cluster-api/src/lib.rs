//! Ties Cluster API clusters to Rancher Fleet, so that one bundle beside a ClusterClass reaches
//! every cluster of that class.
//!
//! ```text
//! Cluster API Cluster <── management Cluster <── Rancher Fleet Cluster    (under Rancher)
//! Cluster API Cluster <───── owner reference ─── Rancher Fleet Cluster    (standalone)
//!        │ topology                                     │ class labels
//!        v                                              v
//!   ClusterClass, beside the bundles ── BundleNamespaceMapping ──> that cluster's namespace
//! ```
//!
//! Rancher Fleet uninstalls whatever stops matching, so removals get special care. Watches fill a
//! `World` of small views; `plan` turns it into writes without any I/O; `writer` carries them out,
//! and before it takes anything away it plans again from live reads.

mod apis;
mod controller;
mod flags;
mod names;
mod pace;
mod plan;
mod plugin;
mod report;
mod selector;
mod view;
mod worker;
mod world;
mod writer;

use std::sync::Arc;

use bowline_engine::{Backend, registry::right};
pub use flags::{Flags, Mode};
pub use plugin::PLUGIN;

/// The registration: a controller and its rights, or neither while the feature is off.
pub fn backend(flags: &Flags) -> Backend {
    let mut backend = Backend::new(PLUGIN.name());
    if flags.mode() == Mode::Off {
        return backend;
    }
    let settings = flags::Settings::from(flags);
    let read_and = |more: &[&'static str]| [&["get", "list", "watch"], more].concat();
    let (capi, shared): (&[_], &[_]) = if settings.groups {
        (&["clusters", "clusterclasses"], &["bundlenamespacemappings", "clustergroups"])
    } else {
        (&["clusters"], &["bundlenamespacemappings"])
    };
    let register: &[_] = if settings.standalone { &["create", "patch"] } else { &["patch"] };
    // All cluster-wide: a mapping is unused only if no cluster in any namespace needs it.
    backend.cluster_rights = vec![
        right(apis::CAPI_GROUP, capi, &read_and(&[])),
        right(apis::MANAGEMENT_GROUP, &["clusters"], &read_and(&[])),
        right(apis::RANCHER_FLEET_GROUP, &["clusters"], &read_and(register)),
        right(apis::RANCHER_FLEET_GROUP, shared, &read_and(&["create", "patch", "delete"])),
        right("events.k8s.io", &["events"], &["create", "patch"]),
    ];
    backend.controllers.push(Arc::new(controller::ClusterApi(settings)));
    backend
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rights(args: &str) -> Vec<String> {
        let rules = backend(&flags::tests::parse(args).unwrap()).cluster_rights.into_iter();
        let line = |groups: Option<Vec<String>>, resources: Option<Vec<String>>, verbs: Vec<String>| {
            format!("{} {} {}", groups.unwrap().join(","), resources.unwrap().join(","), verbs.join(","))
        };
        rules.map(|rule| line(rule.api_groups, rule.resources, rule.verbs)).collect()
    }

    #[test]
    fn rights_are_granted_only_for_what_is_on() {
        assert_eq!(rights("--capi-cluster-groups"), [""; 0]);
        assert_eq!(
            rights("--capi-fleet=rancher"),
            [
                "cluster.x-k8s.io clusters get,list,watch",
                "management.cattle.io clusters get,list,watch",
                "fleet.cattle.io clusters get,list,watch,patch",
                "fleet.cattle.io bundlenamespacemappings get,list,watch,create,patch,delete",
                "events.k8s.io events create,patch",
            ]
        );
        assert_eq!(
            rights("--capi-fleet=standalone --capi-cluster-groups"),
            [
                "cluster.x-k8s.io clusters,clusterclasses get,list,watch",
                "management.cattle.io clusters get,list,watch",
                "fleet.cattle.io clusters get,list,watch,create,patch",
                "fleet.cattle.io bundlenamespacemappings,clustergroups get,list,watch,create,patch,delete",
                "events.k8s.io events create,patch",
            ]
        );
    }
}
