//! What the watches have shown of sources, namespaces, objects and children.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use bowline_engine::fingerprint::Fingerprint;
use bowline_engine::{Key, Resource};

use super::child::Child;
use super::dashboards::Links;
use super::plan::Problem;
use super::source::{Labels, Source};
use super::{ObjectId, Part};

/// One watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Feed {
    Sources { namespaced: bool },
    Namespaces,
    Objects(Part),
    Children(Part),
    Crds,
}

/// The metadata of an object, and what its last reconcile found.
pub(super) struct Object {
    pub labels: Labels,
    pub version: Option<String>,
    pub deleting: bool,
    pub report: Option<Report>,
}

impl Object {
    pub fn read(resource: &Resource) -> Self {
        let metadata = &resource.metadata;
        let labels = metadata.labels.clone().unwrap_or_default();
        Self { labels, version: metadata.resource_version.clone(), deleting: resource.is_deleting(), report: None }
    }
}

pub(super) struct Report {
    /// The source and the version of the object that it is about.
    pub source: Arc<Source>,
    pub version: Option<String>,
    /// The shape that each wanted child should have, by name.
    pub wanted: HashMap<Box<str>, Fingerprint>,
    /// The names of the children of what the source leaves out.
    pub excluded: HashSet<Box<str>>,
    pub problems: BTreeSet<Problem>,
    pub matched: BTreeSet<usize>,
}

impl Report {
    pub fn is_about(&self, source: &Source, object: &Object) -> bool {
        Source::revision(&self.source.resource) == Source::revision(&source.resource) && self.version == object.version
    }
}

/// Who serves an object.
pub(super) enum Server<'a> {
    Source(&'a Arc<Source>),
    /// No source selects it.
    Nobody,
    /// It is gone or going, or its children are those of a source whose spec is wrong. They are left alone.
    Absent,
    /// Something has not been seen yet.
    Unknown,
}

#[derive(Default)]
pub(super) struct World {
    /// The watches that have shown all that exists.
    pub synced: HashSet<Feed>,
    /// Whether the cluster is known to have no PrometheusRule CRD.
    pub lacks_crd: bool,
    pub sources: BTreeMap<Key, Arc<Source>>,
    pub namespaces: HashMap<String, Labels>,
    pub objects: BTreeMap<ObjectId, Object>,
    pub links: HashMap<Key, Arc<Links>>,
    /// The UIDs of the sources that were deleted with `--cascade=orphan`.
    pub orphaning: HashSet<Option<String>>,
    families: BTreeMap<Arc<ObjectId>, BTreeMap<Box<str>, Child>>,
    parents: HashMap<(Part, Key), Arc<ObjectId>>,
}

impl World {
    /// Whether all sources and all children have been seen.
    pub fn is_complete(&self) -> bool {
        let sources = [true, false].map(|namespaced| Feed::Sources { namespaced });
        sources.into_iter().chain(Part::ALL.map(Feed::Children)).all(|feed| self.synced.contains(&feed))
    }

    /// Whether all objects of `part` have been seen.
    pub fn knows(&self, part: Part) -> bool {
        self.synced.contains(&Feed::Objects(part)) || (part == Part::Rules && self.lacks_crd)
    }

    /// Whether `source` asks for an object, if that is known.
    pub fn selects(&self, source: &Source, id: &ObjectId, object: &Object) -> Option<bool> {
        source.selects(id, &object.labels, self.namespaces.get(&id.key.namespace))
    }

    pub fn server(&self, id: &ObjectId) -> Server<'_> {
        if !self.is_complete() {
            return Server::Unknown;
        }
        let Some(object) = self.objects.get(id).filter(|object| !object.deleting) else { return Server::Absent };
        let nearby = |namespace: &str| {
            let (namespace, first) = (namespace.to_owned(), Key::new(namespace, ""));
            self.sources.range(first..).take_while(move |(key, _)| key.namespace == namespace)
        };
        let mut selecting = Vec::new();
        for (key, source) in nearby("").chain(nearby(&id.key.namespace)) {
            let is_broken = source.settings.is_err() && !source.resource.is_deleting();
            if is_broken && self.children(id).any(|child| child.is_from(key)) {
                return Server::Absent;
            }
            match self.selects(source, id, object) {
                None => return Server::Unknown,
                Some(selects) => selecting.extend(selects.then_some(source)),
            }
        }
        selecting.into_iter().min_by_key(|source| source.rank()).map_or(Server::Nobody, Server::Source)
    }

    /// The children of one object, by name.
    pub fn children(&self, id: &ObjectId) -> impl Iterator<Item = &Child> {
        self.families.get(id).into_iter().flat_map(BTreeMap::values)
    }

    /// The objects that are within the reach of `source`.
    pub fn objects_near(&self, source: &Key) -> impl Iterator<Item = (&ObjectId, &Object)> {
        near(&self.objects, source)
    }

    /// Each object within the reach of `source` that has children, whether it exists or not.
    pub fn parents_near(&self, source: &Key) -> impl Iterator<Item = &ObjectId> {
        near(&self.families, source).map(|(id, _)| id.as_ref())
    }

    /// The children of `source` that are not being deleted.
    pub fn children_of(&self, source: &Key) -> impl Iterator<Item = &Child> {
        let all = near(&self.families, source).flat_map(|(_, family)| family.values());
        all.filter(|child| child.is_from(source) && !child.deleting)
    }

    /// Stores a child's state, or with `None` forgets it. Gives the state that it had.
    pub fn set_child(&mut self, part: Part, key: &Key, child: Option<Child>) -> Option<Child> {
        let old = self.parents.remove(&(part, key.clone())).and_then(|parent| {
            let family = self.families.get_mut(&parent)?;
            let old = family.remove(key.name.as_str());
            if family.is_empty() {
                self.families.remove(&parent);
            }
            old
        });
        if let Some(mut child) = child {
            let family = self.families.entry(child.object.clone());
            child.object = family.key().clone();
            self.parents.insert((part, key.clone()), child.object.clone());
            family.or_default().insert(child.name.clone(), child);
        }
        old
    }

    /// The uids that the dashboards of `source` have in place of their own.
    pub fn find_links(&self, source: &Key) -> Links {
        let mut links = Links::new();
        for child in self.children_of(source) {
            if let Some((own, held)) = child.uids.as_deref().cloned() {
                links.entry(own).or_default().insert((child.object.key.namespace.clone(), held));
            }
        }
        links.retain(|own, holders| holders.iter().any(|(_, held)| held != own));
        links
    }
}

/// The entries in the namespace of `source`, or all for one that has none.
fn near<'a, K: Borrow<ObjectId> + Ord, V>(
    all: &'a BTreeMap<K, V>,
    source: &Key,
) -> impl Iterator<Item = (&'a K, &'a V)> {
    Part::ALL.into_iter().flat_map(move |part| {
        let first = ObjectId { part, key: Key::new(&source.namespace, "") };
        let is_near = move |id: &ObjectId| id.part == part && ["", &id.key.namespace].contains(&&*source.namespace);
        all.range::<ObjectId, _>(first..).take_while(move |(id, _)| is_near((*id).borrow()))
    })
}
