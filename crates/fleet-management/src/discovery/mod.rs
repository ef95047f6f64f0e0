//! What the two discoveries share. A *child* is a resource that a discovery made for something
//! it found in the service.
//!
//! A child is tied to its discovery by labels and has no owner reference, so it outlives it.

mod name;
mod plan;

use std::{collections::BTreeMap, time::Duration};

use bowline_engine::{
    Finding, Resource,
    controls::parse_duration,
    derive::{Existing, Parent},
};
use kube::core::ObjectMeta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::name::is_dns_label;
pub use self::{
    name::name_for,
    plan::{Conflict, ConflictReason, Entry, Listed, Plan, Stale},
};

/// The most entries that a list in a discovery's status holds.
pub const SAMPLE: usize = 100;

const DEFAULT_POLL_INTERVAL: Duration = Duration::from_secs(300);
const MIN_POLL_INTERVAL: Duration = Duration::from_secs(60);
const MAX_LABEL_VALUE: usize = 63;

/// The labels and annotations of one kind of child.
#[derive(Debug)]
pub struct Scheme {
    /// Label: the discovery's name.
    pub name_label: &'static str,
    /// Label: the discovery's namespace. The oldest children lack it.
    pub namespace_label: &'static str,
    /// Annotation: the discovery, as `namespace/name`.
    pub discovered_by: &'static str,
    /// Annotation: the id of what was discovered.
    pub id: &'static str,
    /// Annotation: `"true"` while what was discovered is no longer listed.
    pub stale: &'static str,
}

/// The scheme of Collector children.
pub const COLLECTORS: Scheme = Scheme {
    name_label: "fleetmanagement.grafana.com/discovery-name",
    namespace_label: "fleetmanagement.grafana.com/discovery-namespace",
    discovered_by: "fleetmanagement.grafana.com/discovered-by",
    id: "fleetmanagement.grafana.com/fleet-collector-id",
    stale: "fleetmanagement.grafana.com/discovery-stale",
};

/// The scheme of Pipeline children.
pub const PIPELINES: Scheme = Scheme {
    name_label: "fleetmanagement.grafana.com/pipeline-discovery-name",
    namespace_label: "fleetmanagement.grafana.com/pipeline-discovery-namespace",
    discovered_by: "fleetmanagement.grafana.com/pipeline-discovered-by",
    id: "fleetmanagement.grafana.com/fleet-pipeline-id",
    stale: "fleetmanagement.grafana.com/pipeline-discovery-stale",
};

/// Names a discovery.
#[derive(Clone, Copy, Debug)]
pub struct Discovery<'a> {
    /// Its namespace, which need not be that of its children.
    pub namespace: &'a str,
    /// Its name.
    pub name: &'a str,
}

impl<'a> Discovery<'a> {
    pub(crate) fn of(resource: &'a Resource) -> Self {
        Self { namespace: resource.namespace(), name: resource.name() }
    }

    fn path(self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    /// An object's name may be longer than a label's value.
    fn label(self) -> String {
        if self.name.len() <= MAX_LABEL_VALUE { self.name.to_owned() } else { name_for(self.name) }
    }
}

/// What becomes of a child once its original is no longer listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OnRemoved {
    // Variants have no doc comments, which would turn the schema's `enum` into a `oneOf`.
    #[default]
    Keep,
    Delete,
}

impl Scheme {
    /// The metadata of a new child of `id`.
    pub fn metadata(&self, discovery: Discovery<'_>, namespace: &str, name: &str, id: &str) -> ObjectMeta {
        ObjectMeta {
            namespace: Some(namespace.to_owned()),
            name: Some(name.to_owned()),
            labels: Some(BTreeMap::from([
                (self.name_label.to_owned(), discovery.label()),
                (self.namespace_label.to_owned(), discovery.namespace.to_owned()),
            ])),
            annotations: Some(BTreeMap::from([
                (self.discovered_by.to_owned(), discovery.path()),
                (self.id.to_owned(), id.to_owned()),
            ])),
            ..ObjectMeta::default()
        }
    }

    /// A merge patch that marks a child as stale, or clears that mark.
    pub fn stale_patch(&self, stale: bool) -> Value {
        json!({"metadata": {"annotations": {self.stale: stale.then_some("true")}}})
    }

    /// Whether `object` is a child made by `discovery`.
    pub fn owns(&self, discovery: Discovery<'_>, object: &ObjectMeta) -> bool {
        entry(&object.labels, self.name_label).is_some_and(|name| name == discovery.label())
            && match entry(&object.labels, self.namespace_label) {
                Some(namespace) => namespace == discovery.namespace,
                None => entry(&object.annotations, self.discovered_by) == Some(&discovery.path()),
            }
    }

    /// Whether `object` is a child made by any discovery.
    pub(crate) fn is_child(&self, object: &ObjectMeta) -> bool {
        entry(&object.labels, self.name_label).is_some()
    }

    /// Whether `object` was made by any discovery.
    pub fn is_mirror(&self, object: &ObjectMeta) -> bool {
        self.is_child(object)
    }

    /// Whose child `object` is, as `discovery` sees it.
    pub(crate) fn parent_of(&self, discovery: Discovery<'_>, object: &ObjectMeta) -> Parent {
        match (self.owns(discovery, object), self.is_child(object)) {
            (true, _) => Parent::This,
            (false, true) => Parent::Other,
            (false, false) => Parent::Nobody,
        }
    }

    /// Describes `object` to the engine.
    pub(crate) fn existing<'a>(&self, discovery: Discovery<'_>, object: &'a ObjectMeta) -> Existing<'a> {
        Existing {
            namespace: object.namespace.as_deref().unwrap_or_default(),
            name: object.name.as_deref().unwrap_or_default(),
            parent: self.parent_of(discovery, object),
            id: self.id_of(object),
            stale: self.is_stale(object),
            deleting: object.deletion_timestamp.is_some(),
        }
    }

    /// The id of what `object` stands for.
    pub fn id_of<'a>(&self, object: &'a ObjectMeta) -> Option<&'a str> {
        entry(&object.annotations, self.id).filter(|id| !id.is_empty())
    }

    /// Whether `object` is marked as stale.
    pub fn is_stale(&self, object: &ObjectMeta) -> bool {
        entry(&object.annotations, self.stale) == Some("true")
    }
}

/// One of an object's labels or annotations.
pub(crate) fn entry<'a>(map: &'a Option<BTreeMap<String, String>>, key: &str) -> Option<&'a str> {
    map.as_ref()?.get(key).map(String::as_str)
}

/// How long a discovery with this `spec.pollInterval` waits between polls.
pub fn poll_interval(text: Option<&str>) -> Duration {
    text.filter(|text| !text.is_empty())
        .and_then(|text| parse_duration(text).ok())
        .unwrap_or(DEFAULT_POLL_INTERVAL)
        .max(MIN_POLL_INTERVAL)
}

/// Checks the fields that both discoveries have. An empty string counts as unset.
pub fn check(poll_interval: Option<&str>, target_namespace: Option<&str>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(text) = poll_interval.filter(|text| !text.is_empty()) {
        let problem = match parse_duration(text).ok() {
            None => Some("is not a duration; write one such as 5m or 1h30m"),
            Some(interval) if interval < MIN_POLL_INTERVAL => {
                Some("would use up the stack's rate limit; poll every 1m or less often")
            }
            Some(_) => None,
        };
        findings.extend(problem.map(|p| Finding::error("spec.pollInterval", format!("{text:?} {p}"))));
    }
    if let Some(name) = target_namespace.filter(|name| !name.is_empty() && !is_dns_label(name)) {
        findings.push(Finding::error(
            "spec.targetNamespace",
            format!("{name:?} is not a namespace's name; use at most 63 of a-z, 0-9 and '-'"),
        ));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polls_are_at_least_a_minute_apart() {
        assert!(check(Some("1m"), None).is_empty());
        for text in ["59s", "0", "-5m", "5", "soon", "1e400h", "99999999999999999999999h"] {
            assert_eq!(check(Some(text), None).len(), 1, "{text}");
            assert!(poll_interval(Some(text)) >= MIN_POLL_INTERVAL);
        }
        assert_eq!(poll_interval(Some("1h30m")), Duration::from_secs(5400));
        assert_eq!(poll_interval(None), DEFAULT_POLL_INTERVAL);
    }

    #[test]
    fn the_target_must_be_able_to_name_a_namespace() {
        assert!(check(None, Some("team-a")).is_empty());
        assert_eq!(check(None, Some("Team.A")).len(), 1);
    }

    #[test]
    fn a_discovery_with_a_long_name_still_owns_its_children() {
        let name = "d".repeat(200);
        let discovery = Discovery { namespace: "a", name: &name };
        let child = PIPELINES.metadata(discovery, "a", "m", "1");
        assert!(entry(&child.labels, PIPELINES.name_label).unwrap().len() <= MAX_LABEL_VALUE);
        assert!(PIPELINES.owns(discovery, &child));
    }

    #[test]
    fn a_child_without_the_namespace_label_is_owned_by_its_annotation() {
        let discovery = Discovery { namespace: "a", name: "d" };
        let mut child = COLLECTORS.metadata(discovery, "a", "m", "1");
        child.labels.as_mut().unwrap().remove(COLLECTORS.namespace_label);
        assert!(COLLECTORS.owns(discovery, &child));
        assert!(!COLLECTORS.owns(Discovery { namespace: "b", name: "d" }, &child));
    }
}
