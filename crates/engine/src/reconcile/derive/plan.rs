//! Decides which writes make the children what their parent asks for. It does no I/O.

use super::{Conflict, Derivation, Pairing, Removal, Update};
use crate::Failure;

/// One write. A number is a position among the derivation's sources for `Create`, and otherwise
/// among its objects.
#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// Creates a child. Its manifest is made only when its turn comes, since there may be thousands.
    Create(usize),
    /// Changes a child.
    Update(usize, Update),
    /// Sets or clears a child's stale annotation.
    SetStale(usize, bool),
    /// Deletes a child.
    Prune(usize),
}

/// What one reconcile of a parent has to do, before the brake has had its say.
#[derive(Debug, Default)]
pub struct Plan {
    /// The writes, in order. Prunes come last.
    pub writes: Vec<Write>,
    /// How many wanted children exist.
    pub present: usize,
    /// The objects that are kept as stale.
    pub stale: Vec<usize>,
    /// The wanted children whose names are taken.
    pub conflicts: Vec<Conflict>,
    /// Why children could not be compared with their sources.
    pub(super) failures: Vec<Failure>,
    /// How many children the parent has.
    pub(super) children: usize,
    /// How many of the prunes are of children that have expired.
    pub(super) expired: usize,
}

impl Plan {
    /// Plans for `derivation`.
    pub fn new(derivation: &impl Derivation) -> Self {
        let (sources, objects) = (derivation.sources(), derivation.objects());
        let wanted: Vec<_> = sources.iter().map(|source| derivation.wanted(source)).collect();
        let existing: Vec<_> = objects.iter().map(|object| derivation.existing(object)).collect();
        let Pairing { missing, present, unwanted, conflicts } = Pairing::new(&wanted, &existing);
        let mut plan = Self {
            writes: missing.into_iter().map(Write::Create).collect(),
            present: present.len(),
            children: present.len() + unwanted.len(),
            conflicts,
            ..Self::default()
        };
        for (source, child) in present {
            match derivation.update(&sources[source], &objects[child]) {
                Ok(update) => plan.writes.extend(update.map(|update| Write::Update(child, update))),
                Err(failure) => plan.failures.push(failure),
            }
            if existing[child].stale {
                plan.writes.push(Write::SetStale(child, false));
            }
        }
        let mut prunes = Vec::new();
        for child in unwanted {
            match derivation.removal(&objects[child]) {
                Removal::MarkStale => {
                    plan.stale.push(child);
                    plan.writes.extend((!existing[child].stale).then_some(Write::SetStale(child, true)));
                }
                removal @ (Removal::Prune | Removal::Expire) => {
                    plan.expired += usize::from(removal == Removal::Expire);
                    prunes.push(Write::Prune(child));
                }
                Removal::Postpone => {}
            }
        }
        plan.writes.append(&mut prunes);
        plan
    }

    /// The objects that are to be deleted.
    pub fn prunes(&self) -> impl Iterator<Item = usize> {
        self.writes.iter().filter_map(|write| if let Write::Prune(child) = write { Some(*child) } else { None })
    }
}
