//! Which children a source no longer asks for. They are deleted under the brake.

use std::collections::HashSet;

use bowline_engine::derive::{Derivation, Existing, Parent, Removal, Update, Wanted};
use bowline_engine::plan::brake_holds;
use bowline_engine::{Failure, KindId, Resource};
use kube::core::ObjectMeta;
use serde_json::json;

use super::child::Child;
use super::source::{Controls, Source};
use super::world::{Server, World};
use super::{ObjectId, Part};

/// The children of one source.
pub(super) struct Pruning {
    controls: Controls,
    /// The source is suspended. Deleting a child now would leave its rule in Grafana for good.
    waits: bool,
    children: Vec<Child>,
    /// The UIDs of those that it lets go of.
    released: HashSet<String>,
    /// The released children that must get the source's controls before anything is deleted.
    behind: Vec<usize>,
}

impl Pruning {
    /// `None` while anything that could change the result is still to be seen. Pruning piece by
    /// piece would slip under the brake.
    pub fn of(world: &World, source: &Source) -> Option<Self> {
        let (key, controls) = (source.key(), Controls::of(&source.resource));
        let (mut released, mut others) = (Vec::new(), Vec::new());
        for id in world.parents_near(&key) {
            let mut own = world.children(id).filter(|child| child.is_from(&key) && !child.deleting).peekable();
            if own.peek().is_some() {
                let is_released = released_in(world, source, id)?;
                own.for_each(
                    |child| if is_released(child) { released.push(child.clone()) } else { others.push(child) },
                );
            }
        }
        let behind = (0..released.len()).filter(|child| released[*child].controls != controls).collect();
        let uids: HashSet<_> = released.iter().map(|child| child.uid().to_owned()).collect();
        // The others matter only as the whole of which the brake takes a share. Rules and dashboards
        // have a selector each, so losing most of either trips it.
        let loses_most = Part::ALL.map(|part| {
            let lost = released.iter().filter(|child| child.object.part == part).count();
            brake_holds(lost, lost + others.iter().filter(|child| child.object.part == part).count(), usize::MAX)
        });
        let counts =
            |child: &&Child| !uids.is_empty() && (loses_most[child.object.part as usize] || loses_most == [false; 2]);
        let others = others.into_iter().filter(counts).cloned();
        let waits = controls.suspend && !source.resource.is_deleting();
        Some(Self { controls, waits, children: released.into_iter().chain(others).collect(), released: uids, behind })
    }

    /// Deletes nothing, and gives every child the controls of `source`. They count even if the rest
    /// of its spec is wrong.
    pub fn controls_only(world: &World, source: &Source) -> Self {
        let controls = Controls::of(&source.resource);
        let children: Vec<_> =
            world.children_of(&source.key()).filter(|child| child.controls != controls).cloned().collect();
        Self { controls, waits: true, released: HashSet::new(), behind: (0..children.len()).collect(), children }
    }

    /// Whether the source lets go of no child.
    pub fn is_empty(&self) -> bool {
        self.released.is_empty()
    }

    /// Whether every released child has the controls of its source. Until then none is deleted.
    pub fn is_prepared(&self) -> bool {
        self.behind.is_empty()
    }
}

/// Says which of its children in one object `source` lets go of.
fn released_in<'a>(world: &'a World, source: &Source, id: &ObjectId) -> Option<impl Fn(&Child) -> bool + use<'a>> {
    let deleting = source.resource.is_deleting();
    let (all, excluded) = match world.server(id) {
        _ if !world.knows(id.part) => return None,
        Server::Unknown => return None,
        Server::Nobody => (true, None),
        // Kubernetes deletes the children of an object that is gone, unless it was told to leave them.
        Server::Absent => (deleting && !world.objects.contains_key(id), None),
        // Another source takes them over.
        Server::Source(server) if server.key() != source.key() => (false, None),
        Server::Source(_) => {
            let object = world.objects.get(id)?;
            (false, Some(&object.report.as_ref().filter(|report| report.is_about(source, object))?.excluded))
        }
    };
    Some(move |child: &Child| all || excluded.is_some_and(|names| names.contains(&child.name)))
}

impl Derivation for Pruning {
    type Source = usize;
    type Object = Child;

    const WRITES_AT_ONCE: usize = 4;

    fn kind(&self) -> KindId {
        Part::Rules.child_kind()
    }

    fn kind_of(&self, child: &Child) -> KindId {
        child.object.part.child_kind()
    }

    fn noun(&self) -> String {
        match Part::ALL.into_iter().find(|part| self.children.iter().all(|child| child.object.part == *part)) {
            Some(only) => only.child_kind().name().to_owned(),
            None => "derived".to_owned(),
        }
    }

    fn sources(&self) -> &[usize] {
        &self.behind
    }

    fn objects(&self) -> &[Child] {
        &self.children
    }

    fn wanted<'a>(&'a self, child: &'a usize) -> Wanted<'a> {
        let child = &self.children[*child];
        Wanted { id: child.uid(), namespace: &child.object.key.namespace, name: child.name.to_string() }
    }

    fn existing<'a>(&'a self, child: &'a Child) -> Existing<'a> {
        let (namespace, name) = (child.object.key.namespace.as_str(), &*child.name);
        Existing { namespace, name, parent: Parent::This, id: Some(child.uid()), stale: false, deleting: false }
    }

    fn metadata(&self, child: &Child) -> ObjectMeta {
        child.metadata()
    }

    fn create(&self, _child: &usize, wanted: &Wanted<'_>) -> Result<Resource, Failure> {
        Err(Failure::pending(format!("{} is only to be pruned", wanted.name)))
    }

    fn update(&self, _source: &usize, _child: &Child) -> Result<Option<Update>, Failure> {
        Ok(Some(Update::Patch(json!({"spec": self.controls.fields()}))))
    }

    fn removal(&self, child: &Child) -> Removal {
        if self.released.contains(child.uid()) && self.is_prepared() && !self.waits {
            Removal::Prune
        } else {
            Removal::Postpone
        }
    }
}
