//! What each resource was meant to be, and what has been found wrong.

use std::{collections::BTreeMap, fmt, sync::Arc};

use parking_lot::Mutex;

use super::backends::{Kind, Stored};

pub const SITES: [&str; 2] = ["east", "west"];

/// Whoever holds this lock has the backends to itself as well.
pub type Shared = Arc<Mutex<Model>>;

/// What a resource is for. Each role meets only the operations whose outcome is certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Has an object of its own, which people tamper with.
    Plain,
    /// Like `Plain`, and its reclaim policy changes.
    Keeper,
    /// Changes its object's id.
    Mover,
    /// Wants the object with this number, as others in both clusters do.
    Contender(usize),
    /// Names an object that a person made.
    Squatter,
    /// Is derived by a source from a PrometheusRule or a ConfigMap, which is all that the run touches.
    Derived,
    /// Stays as it is, so that the default connection always has enough objects for the brake.
    Ballast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Live,
    /// It was deleted, and its object should go.
    Deleted,
    /// It was deleted, and its object must stay.
    Kept,
}

/// One life of a resource. A name that is used again starts another.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Its place in [`Model::resources`].
    pub number: usize,
    pub site: usize,
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    pub role: Role,
    pub fate: Fate,
    pub revision: usize,
    pub moves: usize,
    pub orphan: bool,
    /// Whether its policy was ever `Orphan`.
    pub has_orphaned: bool,
    /// Whether it uses its namespace's connection, which goes with the namespace.
    pub own_connection: bool,
}

impl Resource {
    /// Its object's title.
    pub fn title(&self) -> String {
        format!("chaos_{}_{}", self.number, self.revision)
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, namespace, name, role, fate, .. } = self;
        write!(f, "{} {kind:?} {namespace}/{name} ({}, {role:?}, {fate:?})", SITES[self.site], self.title())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    WrongDelete,
    WrongWrite,
    Duplicate,
    Leak,
    StuckFinalizer,
    OutOfSync,
    Panic,
}

impl Fault {
    pub const ALL: [Self; 7] = [
        Self::WrongDelete,
        Self::WrongWrite,
        Self::Duplicate,
        Self::Leak,
        Self::StuckFinalizer,
        Self::OutOfSync,
        Self::Panic,
    ];

    pub fn plural(self) -> &'static str {
        match self {
            Self::WrongDelete => "wrong deletes",
            Self::WrongWrite => "writes to someone else's object",
            Self::Duplicate => "duplicates",
            Self::Leak => "leaks",
            Self::StuckFinalizer => "stuck finalizers",
            Self::OutOfSync => "resources never brought in sync",
            Self::Panic => "panics",
        }
    }
}

#[derive(Default)]
pub struct Model {
    pub resources: Vec<Resource>,
    /// What people made, as they made it.
    pub foreign: Vec<Stored>,
    pub faults: Vec<(Fault, String)>,
    /// How often each thing happened.
    pub counts: BTreeMap<&'static str, usize>,
    pub journal: Vec<String>,
}

impl Model {
    /// Counts something that happened, and notes it with the time, as the operators' logs do.
    pub fn note(&mut self, what: &'static str, detail: impl fmt::Display) {
        *self.counts.entry(what).or_default() += 1;
        self.journal.push(format!("{} {what}: {detail}", jiff::Timestamp::now()));
    }

    /// The resource that an object's title names. A person's object has none.
    pub fn asker(&self, object: &Stored) -> Option<&Resource> {
        let (number, revision) = object.title.strip_prefix("chaos_")?.split_once('_')?;
        revision.parse::<usize>().ok()?;
        self.resources.get(number.parse::<usize>().ok()?)
    }

    /// Whether a live resource has the name of `resource`, and so answers for what is marked with it.
    pub fn is_name_in_use(&self, resource: &Resource) -> bool {
        let name = |it: &Resource| (it.site, it.name.clone());
        self.resources[resource.number..].iter().any(|it| it.fate == Fate::Live && name(it) == name(resource))
    }

    /// Why `site` must not have deleted `gone`, which left `remaining`; `None` if it might.
    pub fn objection(&self, site: usize, gone: &Stored, remaining: &[Stored]) -> Option<String> {
        let Some(asker) = self.asker(gone) else { return Some("a person made it".into()) };
        // The old end of a move, or a duplicate, may go as long as one object stays.
        let has_another = remaining.iter().any(|other| self.asker(other).is_some_and(|it| it.number == asker.number));
        let allowed = asker.site == site && (asker.fate == Fate::Deleted || has_another);
        (!allowed).then(|| format!("it belongs to {asker}"))
    }
}

#[cfg(test)]
pub mod tests {
    use serde_json::Value;

    use super::*;

    /// A model with one dashboard of the first cluster for each fate.
    pub fn model(fates: &[Fate]) -> Model {
        let resource = |(number, &fate)| Resource {
            number,
            site: 0,
            kind: Kind::Dashboard,
            namespace: "team".into(),
            name: format!("r{number}"),
            role: Role::Plain,
            fate,
            revision: 1,
            moves: 0,
            orphan: false,
            has_orphaned: false,
            own_connection: false,
        };
        Model { resources: fates.iter().enumerate().map(resource).collect(), ..Model::default() }
    }

    pub fn stored(title: &str) -> Stored {
        Stored { kind: Kind::Dashboard, id: title.into(), title: title.into(), body: Value::Null }
    }

    #[test]
    fn a_cluster_may_delete_only_what_its_own_deleted_resource_asked_for() {
        let model = model(&[Fate::Deleted, Fate::Live, Fate::Kept]);
        let may = |site, title, remaining: &[Stored]| model.objection(site, &stored(title), remaining).is_none();
        assert!(may(0, "chaos_0_1", &[]));
        assert!(!may(1, "chaos_0_1", &[]), "another cluster's");
        assert!(!may(0, "chaos_1_1", &[stored("chaos_2_1")]), "a live resource's");
        assert!(may(0, "chaos_1_1", &[stored("chaos_1_2")]), "the old end of a move");
        assert!(!may(0, "chaos_2_1", &[]), "one to keep");
        assert!(!may(0, "chaos_0_1 Copy", &[]), "a person's copy");
    }
}
