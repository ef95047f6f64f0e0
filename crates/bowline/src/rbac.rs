//! The rights that the operator needs, derived from the registry.

use bowline_engine::registry::right;
use bowline_engine::{Registry, ledger};
use k8s_openapi::api::rbac::v1::PolicyRule;
use serde::Serialize;

const READ: [&str; 3] = ["get", "list", "watch"];

/// Rules, by where they must be granted. Leader election, metrics and the webhook add their own.
#[derive(Debug, Default, Serialize)]
pub struct Rights {
    /// Cluster-wide, always.
    pub cluster: Vec<PolicyRule>,
    /// In each watched namespace; cluster-wide if all are watched.
    pub watched: Vec<PolicyRule>,
    /// In the operator's namespace.
    pub operator: Vec<PolicyRule>,
}

fn named(rule: PolicyRule, name: &str) -> PolicyRule {
    PolicyRule { resource_names: Some(vec![name.to_owned()]), ..rule }
}

impl Rights {
    /// What the enabled kinds and controllers of `registry` need.
    pub fn of(registry: &Registry) -> Self {
        let events = right("events.k8s.io", &["events"], &["create", "patch"]);
        let mut rights = Self {
            cluster: vec![
                named(right("", &["namespaces"], &["get"]), "kube-system"),
                right("apiextensions.k8s.io", &["customresourcedefinitions"], &READ),
            ],
            watched: vec![events],
            operator: vec![
                right("", &["configmaps", "secrets"], &["create"]),
                named(right("", &["configmaps", "secrets"], &["get", "update"]), ledger::NAME),
                named(right("", &["configmaps"], &["get", "update"]), ledger::KEPT),
            ],
        };
        for kind in registry.kinds().iter().map(|known| &known.kind).filter(|kind| kind.enabled) {
            let api = &kind.id.api;
            // Deleting a namespace deletes its RoleBindings, and a finalizer that could then not be
            // removed would hold it for good. So these are cluster-wide even when namespaces are listed.
            grant(&mut rights.cluster, right(&api.group, &[&api.plural], &["get", "list", "watch", "patch"]));
            grant(&mut rights.cluster, right(&api.group, &[&format!("{}/status", api.plural)], &["patch"]));
        }
        for backend in registry.backends() {
            if backend.connections.is_some() && backend.kinds.iter().any(|kind| kind.enabled) {
                grant(&mut rights.watched, right("", &["configmaps", "secrets"], &READ));
            }
            if let Some(lease) = backend.replaced_lease {
                grant(&mut rights.cluster, named(right("coordination.k8s.io", &["leases"], &["list"]), lease));
            }
            backend.rights.iter().for_each(|rule| grant(&mut rights.watched, rule.clone()));
            backend.cluster_rights.iter().for_each(|rule| grant(&mut rights.cluster, rule.clone()));
        }
        rights
    }

    /// Adds rights that are granted only on request, all cluster-wide.
    pub(crate) fn with(mut self, rules: Vec<PolicyRule>) -> Self {
        rules.into_iter().for_each(|rule| grant(&mut self.cluster, rule));
        self
    }
}

/// Adds `rule`, as further resources of a rule that is otherwise the same if there is one.
fn grant(rules: &mut Vec<PolicyRule>, rule: PolicyRule) {
    let alike = |known: &&mut PolicyRule| PolicyRule { resources: known.resources.clone(), ..rule.clone() } == **known;
    match rules.iter_mut().find(alike).and_then(|known| known.resources.as_mut()) {
        Some(resources) => {
            resources.extend(rule.resources.into_iter().flatten());
            resources.sort();
            resources.dedup();
        }
        None => rules.push(rule),
    }
}
