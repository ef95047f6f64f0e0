//! Which BundleNamespaceMappings and ClusterGroups should exist, and which are unused.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde_json::{Value, json};

use super::{Notice, Plan, Reason, inherited, subject::Subject};
use crate::{
    flags::Settings,
    names,
    view::{Key, Labels, Shared},
    world::{Kind, World},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Create,
    /// The preconditions keep an object that was handed back meanwhile from being edited.
    Repair {
        uid: String,
        resource_version: String,
    },
}

/// A mapping or a group to create or repair.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedWrite {
    pub kind: Kind,
    pub key: Key,
    pub change: Change,
    pub labels: Labels,
    pub selectors: Value,
    /// The Cluster API clusters to tell if it fails.
    pub users: Vec<Key>,
}

impl fmt::Display for SharedWrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.change == Change::Create { "create" } else { "repair" };
        write!(f, "{verb} {} {}", self.kind.full_name(), self.key)
    }
}

impl SharedWrite {
    /// The body of the write, less `apiVersion` and `kind`.
    pub fn manifest(&self) -> Value {
        let (name, namespace, labels) = (&self.key.name, &self.key.namespace, &self.labels);
        let metadata = match &self.change {
            Change::Create => json!({"name": name, "namespace": namespace, "labels": labels}),
            Change::Repair { uid, resource_version } => json!({
                "name": name, "namespace": namespace, "labels": labels, "uid": uid, "resourceVersion": resource_version,
            }),
        };
        if self.kind == Kind::Group {
            return json!({"metadata": metadata, "spec": self.selectors});
        }
        let mut mapping = self.selectors.as_object().cloned().unwrap_or_default();
        mapping.insert("metadata".into(), metadata);
        mapping.into()
    }
}

/// The mapping that lets bundles in `class_namespace` reach a Rancher Fleet cluster, if it needs
/// one. What counts is that cluster's namespace, not the Cluster API cluster's.
pub fn mapping_key(class_namespace: &str, cluster: &Key) -> Option<Key> {
    (class_namespace != cluster.namespace).then(|| Key::new(class_namespace, &cluster.namespace))
}

pub fn may_map(settings: &Settings, mapping: &Key) -> bool {
    settings.class_namespaces.is_empty() || settings.class_namespaces.contains(&mapping.namespace)
}

pub fn class_labels(class: &Key) -> Labels {
    [(names::CLASS_NAME.into(), class.name.clone()), (names::CLASS_NAMESPACE.into(), class.namespace.clone())].into()
}

fn group_key(class: &Key, cluster: &Key) -> Key {
    if class.namespace == cluster.namespace {
        Key::new(&cluster.namespace, &class.name)
    } else {
        Key::new(&cluster.namespace, format!("{}.{}", class.name, class.namespace))
    }
}

/// The subjects whose mapping and group are kept up, each with its class and its Cluster API key.
///
/// A frozen cluster is among them once it bears its labels: it gets nothing new, but what it has
/// is repaired.
fn served<'a>(subjects: &'a [Subject]) -> impl Iterator<Item = (&'a Subject<'a>, &'a Key, &'a Key)> {
    subjects.iter().filter_map(|subject| {
        let (class, (source, _)) = subject.class.zip(subject.capi)?;
        let bears_labels = subject.observed.is_some_and(|cluster| {
            cluster.applied.labels.contains(names::CLASS_NAME) && cluster.class().as_ref() == Some(class)
        });
        (!subject.frozen || bears_labels).then_some((subject, class, source))
    })
}

pub fn plan_mappings(world: &World, settings: &Settings, subjects: &[Subject], plan: &mut Plan) {
    let mut wanted: BTreeMap<Key, Vec<Key>> = BTreeMap::new();
    for (subject, class, source) in served(subjects) {
        if let Some(key) = mapping_key(&class.namespace, subject.key) {
            wanted.entry(key).or_default().extend((!subject.frozen).then(|| source.clone()));
        }
    }
    for (key, users) in wanted {
        if may_map(settings, &key) {
            let selectors = json!({
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": key.name}},
                // An empty selector is every bundle; a missing one is none.
                "bundleSelector": {},
            });
            ensure(world, Kind::Mapping, key, Labels::new(), selectors, users, plan);
        } else if world.mappings.get(&key).is_none() {
            let message = format!(
                "Bundles in namespace \"{}\" cannot reach this cluster, because no BundleNamespaceMapping may be \
                 made there; add the namespace to --capi-class-namespaces",
                key.namespace
            );
            plan.notices.extend(users.iter().map(|user| Notice::new(user, Reason::ClassNamespaceNotAllowed, &message)));
        }
    }
    let needed = subjects.iter().filter_map(|subject| mapping_key(&subject.class?.namespace, subject.key));
    let borne = world.clusters.iter().flat_map(|(key, cluster)| {
        let namespaces = [names::CLASS_NAMESPACE, names::LEGACY_CLASS_NAMESPACE].into_iter();
        namespaces.filter_map(move |label| mapping_key(cluster.labels.get(label)?, key))
    });
    find_unused(world, Kind::Mapping, &needed.chain(borne).collect(), plan);
}

pub fn plan_groups(world: &World, subjects: &[Subject], plan: &mut Plan) {
    let mut wanted: BTreeMap<Key, BTreeMap<&Key, Vec<Key>>> = BTreeMap::new();
    for (subject, class, source) in served(subjects).filter(|(_, class, _)| names::is_object_name(&class.name)) {
        let users = wanted.entry(group_key(class, subject.key)).or_default().entry(class).or_default();
        users.extend((!subject.frozen).then(|| source.clone()));
    }
    let selectors = |class| json!({"selector": {"matchLabels": class_labels(class)}});
    for (key, mut classes) in wanted {
        // The local class "a.b" and the class "a" of namespace "b" want the same name. Whichever
        // has the group keeps it.
        let group = world.groups.get(&key);
        let holder = classes.keys().find(|class| group.is_some_and(|group| group.selectors == selectors(class)));
        let Some(class) = holder.or(classes.keys().next()).copied() else { continue };
        let users = classes.remove(class).unwrap_or_default();
        let message = format!("ClusterGroup \"{key}\" selects ClusterClass \"{class}\"; rename one of the two classes");
        plan.notices.extend(classes.values().flatten().map(|user| Notice::new(user, Reason::GroupConflict, &message)));

        let mut labels = match (world.classes.get(class), group) {
            (Some(class), _) => inherited(&class.labels),
            // A missing class takes no label away: bundles may select the group by them.
            (None, Some(group)) => {
                group.labels.clone().into_iter().filter(|(key, _)| group.applied.labels.contains(key)).collect()
            }
            (None, None) => Labels::new(),
        };
        labels.extend(class_labels(class));
        ensure(world, Kind::Group, key, labels, selectors(class), users, plan);
    }
    let needed = subjects.iter().filter_map(|subject| Some(group_key(subject.class?, subject.key)));
    let borne = world.clusters.iter().filter_map(|(key, cluster)| Some(group_key(&cluster.class()?, key)));
    find_unused(world, Kind::Group, &needed.chain(borne).collect(), plan);
}

/// Plans whatever makes the object under `key` as described, unless it is someone else's.
fn ensure(world: &World, kind: Kind, key: Key, mut labels: Labels, selectors: Value, users: Vec<Key>, plan: &mut Plan) {
    let store = world.shared(kind);
    let existing = store.get(&key);
    let mark = existing.and_then(|object| object.labels.get(names::MANAGED_BY));
    labels.insert(names::MANAGED_BY.into(), mark.map_or(names::MANAGED_BY_VALUE, String::as_str).into());
    let change = match existing {
        None => Change::Create,
        Some(object) if !object.is_ours() => {
            if object.selectors != selectors {
                plan.notices.extend(users.iter().map(|user| conflict(kind, &key, user)));
            }
            return;
        }
        Some(object) if object.deleting || is_as_described(object, &labels, &selectors) => return,
        Some(object) => Change::Repair {
            uid: object.uid.clone(),
            resource_version: store.resource_version(&key).unwrap_or_default().into(),
        },
    };
    plan.shared.push(SharedWrite { kind, key, change, labels, selectors, users });
}

fn is_as_described(object: &Shared, labels: &Labels, selectors: &Value) -> bool {
    object.selectors == *selectors
        && labels.iter().all(|(key, value)| object.labels.get(key) == Some(value))
        && object.applied.labels.iter().all(|key| labels.contains_key(key))
}

fn conflict(kind: Kind, key: &Key, user: &Key) -> Notice {
    let (reason, kind) = match kind {
        Kind::Group => (Reason::GroupConflict, "ClusterGroup"),
        _ => (Reason::MappingConflict, "BundleNamespaceMapping"),
    };
    let message = format!(
        "{kind} \"{key}\" is not Bowline's and has other selectors, so some bundles may not reach this cluster; \
         label it {}={} to hand it over",
        names::MANAGED_BY,
        names::MANAGED_BY_VALUE
    );
    Notice::new(user, reason, message)
}

fn find_unused(world: &World, kind: Kind, used: &BTreeSet<Key>, plan: &mut Plan) {
    let unused =
        world.shared(kind).iter().filter(|(key, object)| object.is_ours() && !object.deleting && !used.contains(key));
    plan.unused.extend(unused.map(|(key, _)| (kind, key.clone())));
}
