//! What to write on one Rancher Fleet cluster.

use std::fmt;

use serde_json::{Map, Value, json};

use super::{inherited, shared, subject::Subject};
use crate::{
    flags::Settings,
    names,
    view::{FleetCluster, Key, Labels, fingerprint},
    world::{Kind, World},
};

/// A server-side apply: all the fields that are ours, and no others.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterWrite {
    pub key: Key,
    /// The cluster to change, or `None` to register one.
    pub uid: Option<String>,
    /// The Cluster API cluster behind it.
    pub source: Option<Key>,
    pub labels: Labels,
    pub mapping: Option<String>,
    pub owner: Option<Value>,
    pub spec: Map<String, Value>,
    /// Whether the source belongs in `spec.templateValues.Cluster`.
    pub with_template: bool,
    /// The class labels to take off.
    pub dropped_class_labels: Vec<&'static str>,
    /// Whether a label is removed or gets another value, so that bundles may stop matching.
    pub takes_away: bool,
    /// Whether Bowline has written to this cluster before.
    pub is_repair: bool,
    /// The reason and message of the event that tells of it, if it is news.
    pub news: Option<(&'static str, String)>,
}

pub fn plan(world: &World, settings: &Settings, subject: &Subject) -> Option<ClusterWrite> {
    let observed = subject.observed;
    let applied = observed.map(|cluster| cluster.applied.clone()).unwrap_or_default();
    let mut write = ClusterWrite {
        key: subject.key.clone(),
        uid: observed.map(|cluster| cluster.uid.clone()),
        source: subject.capi.map(|(key, _)| key.clone()),
        labels: Labels::new(),
        mapping: None,
        owner: None,
        spec: Map::new(),
        // Like the legacy labels below, this outlives its flag: bundles may depend on it, and
        // turning a feature off removes nothing.
        with_template: subject.capi.is_some() && (settings.template_values || applied.template),
        dropped_class_labels: Vec::new(),
        takes_away: false,
        is_repair: applied != Default::default(),
        news: None,
    };
    if let Some((key, capi)) = subject.capi.filter(|_| settings.standalone) {
        write.labels = inherited(&capi.labels);
        write.labels.insert(names::MANAGED_BY.into(), names::MANAGED_BY_VALUE.into());
        write.owner =
            Some(json!({"apiVersion": capi.api_version, "kind": "Cluster", "name": key.name, "uid": capi.uid}));
        write.spec = settings.agent.clone();
        write.spec.insert("kubeConfigSecret".into(), format!("{}-kubeconfig", key.name).into());
    }
    if let Some(class) = subject.class {
        let mapping_key = shared::mapping_key(&class.namespace, subject.key);
        let mapping = mapping_key.as_ref().and_then(|key| world.mappings.get(key));
        if mapping.is_none() && mapping_key.is_some_and(|key| shared::may_map(settings, &key)) {
            write.carry_over_class_of(observed);
        } else {
            write.labels.extend(shared::class_labels(class));
            if settings.legacy_labels || applied.labels.contains(names::LEGACY_CLASS_NAME) {
                write.labels.insert(names::LEGACY_CLASS_NAME.into(), class.name.clone());
                write.labels.insert(names::LEGACY_CLASS_NAMESPACE.into(), class.namespace.clone());
            }
            write.mapping = mapping.map(|mapping| format!("{}/{}", mapping.uid, mapping.generation));
        }
    }
    if observed.is_some_and(|cluster| write.is_met_by(cluster, subject)) {
        return None;
    }
    let dropped = |key: &str| applied.labels.contains(key) && !write.labels.contains_key(key);
    let replaced = |(key, old)| write.labels.get::<String>(key).is_some_and(|new| new != old);
    write.takes_away = applied.labels.iter().any(|key| dropped(key))
        || observed.is_some_and(|cluster| cluster.labels.iter().any(replaced));
    write.dropped_class_labels = names::CLASS_LABELS.into_iter().filter(|key| dropped(key)).collect();
    write.news = write.news(observed);
    Some(write)
}

impl fmt::Display for ClusterWrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.uid.is_some() { "update" } else { "create" };
        write!(f, "{verb} {} {} with ", Kind::FleetCluster.full_name(), self.key)?;
        match self.class() {
            Some(class) => write!(f, "the class {class}"),
            None => write!(f, "no class"),
        }
    }
}

impl ClusterWrite {
    /// The class that its labels state.
    pub fn class(&self) -> Option<Key> {
        Some(Key::new(self.labels.get(names::CLASS_NAMESPACE)?, self.labels.get(names::CLASS_NAME)?))
    }

    /// Until the new class's mapping exists, a cluster keeps the class that it has.
    fn carry_over_class_of(&mut self, observed: Option<&FleetCluster>) {
        let Some(cluster) = observed else { return };
        let ours = cluster
            .labels
            .iter()
            .filter(|(key, _)| names::CLASS_LABELS.contains(&key.as_str()) && cluster.applied.labels.contains(*key));
        self.labels.extend(ours.map(|(key, value)| (key.clone(), value.clone())));
        self.mapping = cluster.mapping.clone().filter(|_| cluster.applied.annotations.contains(names::MAPPING));
    }

    /// Whether applying would change nothing.
    ///
    /// A label counts only if it is also ours: one left by Turtles is claimed once, so that it can
    /// be removed when its time comes.
    fn is_met_by(&self, cluster: &FleetCluster, subject: &Subject) -> bool {
        let applied = &cluster.applied;
        let capi = subject.capi.map(|(_, capi)| capi);
        let labels = applied.labels.iter().eq(self.labels.keys())
            && self.labels.iter().all(|(key, value)| cluster.labels.get(key) == Some(value));
        let mapping = match &self.mapping {
            Some(_) => cluster.mapping == self.mapping,
            None => !applied.annotations.contains(names::MAPPING),
        };
        let is_wanted =
            |field: &String| self.spec.contains_key(field) || (self.with_template && field == "templateValues");
        let spec = applied.spec.iter().all(is_wanted)
            && self.spec.iter().all(|(field, value)| cluster.spec.get(field) == Some(&fingerprint(value)));
        let owner = self.owner.is_none() || capi.is_some_and(|capi| cluster.owner_uids.contains(&capi.uid));
        let template = !self.with_template || capi.is_some_and(|capi| capi.template == cluster.template);
        labels && mapping && spec && owner && template
    }

    fn news(&self, observed: Option<&FleetCluster>) -> Option<(&'static str, String)> {
        let key = &self.key;
        let Some(cluster) = observed else {
            return Some(("Registered", format!("Registered with Rancher Fleet as Cluster \"{key}\"")));
        };
        match self.class() {
            Some(class) if cluster.class().as_ref() != Some(&class) => Some((
                "ClassLabelsSet",
                format!("Labelled Rancher Fleet Cluster \"{key}\" with ClusterClass \"{class}\""),
            )),
            None if !self.dropped_class_labels.is_empty() => {
                Some(("ClassLabelsRemoved", format!("Removed the class labels from Rancher Fleet Cluster \"{key}\"")))
            }
            _ => None,
        }
    }

    /// The body of the apply, less `apiVersion` and `kind`.
    pub fn manifest(&self, template: Option<&Value>) -> Value {
        let mut spec = self.spec.clone();
        spec.extend(template.map(|values| ("templateValues".into(), json!({"Cluster": values}))));
        let metadata = [
            ("name", Some(json!(self.key.name))),
            ("namespace", Some(json!(self.key.namespace))),
            // Without the UID, an apply would bring back a cluster that Rancher has just deleted.
            ("uid", self.uid.as_ref().map(|uid| json!(uid))),
            ("labels", (!self.labels.is_empty()).then(|| json!(self.labels))),
            ("annotations", self.mapping.as_ref().map(|mapping| json!({names::MAPPING: mapping}))),
            ("ownerReferences", self.owner.as_ref().map(|owner| json!([owner]))),
        ];
        let metadata: Value = metadata.into_iter().filter_map(|(field, value)| Some((field, value?))).collect();
        if spec.is_empty() { json!({"metadata": metadata}) } else { json!({"metadata": metadata, "spec": spec}) }
    }
}
