//! The engine's decisions, as pure functions of what is desired, observed and recorded.

pub(crate) mod deletion;
#[cfg(test)]
mod tests;

use crate::Key;
use crate::content::fingerprint::Fingerprint;
use crate::kind::adapter::{ADOPT, FORCE_SYNC, Naming, Observed, Traits};
use crate::ownership::mark::{Fate, Owner, Ownership};
use crate::ownership::record::{Hold, Record};

/// A resource facing an object that was just read.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The kind's traits.
    pub traits: &'a Traits,
    /// This install, as marks name it.
    pub install: &'a str,
    /// The namespaces served; none means all.
    pub namespaces: &'a [String],
    /// The resource.
    pub owner: &'a Owner,
    /// The resource's record, if it is about this very id on this server.
    pub record: Option<&'a Record>,
    /// The object.
    pub object: &'a Observed,
    /// Whose the object says it is.
    pub ownership: &'a Ownership,
    /// Another live resource that holds the object.
    pub rival: Option<&'a Key>,
}

/// What the resource's author has allowed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Consent {
    /// The adopt annotation is set.
    pub adopt: bool,
    /// `force-sync` has a new value.
    pub forced: bool,
    /// A create was sent, its reply was lost, and the object is what it would have made.
    pub attempted: bool,
}

/// Whether a resource may write to an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It holds the object already.
    Held,
    /// It may take the object over.
    Adopt,
    /// Another install took the object from it.
    Displaced(String),
    /// The object is someone else's.
    Refused(String),
}

impl Situation<'_> {
    /// Whether the record shows that the resource holds this unmarked object.
    fn holds_by_record(&self) -> bool {
        self.record.is_some_and(|record| {
            let replaced = record
                .incarnation
                .as_ref()
                .zip(self.object.incarnation.as_ref())
                .is_some_and(|(then, now)| then != now);
            record.is_held() && !replaced
        })
    }

    /// Whether the resource may write to the object.
    pub fn claim(&self, consent: Consent) -> Claim {
        let what = format!("{} {:?} ({})", self.traits.noun, self.object.title, self.object.id);
        let adopt_it = format!("annotate this resource {ADOPT}: \"true\" to take it over");
        let ours_before = self.record.filter(|record| record.install == self.install && record.hold != Hold::Watching);
        let displaced = || {
            Claim::Displaced(format!(
                "{what} was taken over by another install with this cluster id; set the annotation {FORCE_SYNC} to a new value to take it back"
            ))
        };
        match (self.ownership, self.rival) {
            (Ownership::Protected(by), _) => {
                Claim::Refused(format!("{what} is managed by {by} and is never changed; choose another id or name"))
            }
            (Ownership::OtherCluster, _) => Claim::Refused(format!(
                "{what} belongs to another cluster; choose another id or name, or list that cluster in --previous-cluster-ids if this one was renamed"
            )),
            (_, Some(rival)) => Claim::Refused(format!(
                "{what} is held by the resource {rival}; delete one of the two, or give this one another id or name"
            )),
            (Ownership::Ours(mark), _) if mark.owner == *self.owner => Claim::Held,
            (Ownership::Ours(_), _) if consent.adopt => Claim::Adopt,
            (Ownership::Ours(mark), _)
                if mark.fate == Fate::Keep && !mark.owner.is_beside(self.owner) && !self.traits.adopt_by_identity =>
            {
                Claim::Refused(format!("{what} was left in place by a resource in another namespace; {adopt_it}"))
            }
            (Ownership::Ours(mark), _) if mark.owner.is_within(self.namespaces) => Claim::Adopt,
            (Ownership::Ours(_), _) => {
                Claim::Refused(format!("{what} is held by a resource in a namespace that is not watched; {adopt_it}"))
            }
            (Ownership::OtherInstall(_), _) if ours_before.is_some() => {
                if consent.forced {
                    Claim::Adopt
                } else {
                    displaced()
                }
            }
            (Ownership::OtherInstall(mark), _) if mark.owner == *self.owner || consent.adopt => Claim::Adopt,
            (Ownership::OtherInstall(_), _) => Claim::Refused(format!(
                "{what} is held by a different resource of another install with this cluster id; {adopt_it}"
            )),
            (Ownership::Legacy | Ownership::Unmarked, _) if self.holds_by_record() => Claim::Held,
            (Ownership::Legacy | Ownership::Unmarked, _)
                if ours_before.is_some_and(|record| record.hold == Hold::Displaced) && !consent.forced =>
            {
                displaced()
            }
            (Ownership::Legacy, _) => Claim::Adopt,
            (Ownership::Unmarked, _) if consent.attempted => Claim::Held,
            (Ownership::Unmarked, _) if consent.adopt || self.traits.adopt_by_identity => Claim::Adopt,
            (Ownership::Unmarked, _) => Claim::Refused(format!(
                "{what} already exists and is not Bowline's; {adopt_it}, or choose another id or name"
            )),
        }
    }

    /// Whether the object is the resource's to delete. Stricter than [`Situation::claim`]: where
    /// we choose ids, an object that has lost its mark may be a stranger's under the same id.
    pub fn may_delete(&self) -> bool {
        match self.ownership {
            _ if self.rival.is_some() => false,
            Ownership::Ours(mark) => mark.owner == *self.owner,
            Ownership::Legacy | Ownership::Unmarked => {
                let same_object =
                    |record: &Record| record.incarnation.is_some() && record.incarnation == self.object.incarnation;
                self.holds_by_record() && (self.traits.naming != Naming::Client || self.record.is_some_and(same_object))
            }
            Ownership::OtherInstall(_) | Ownership::OtherCluster | Ownership::Protected(_) => false,
        }
    }
}

/// What to do to an object that the resource may write to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing.
    Rest,
    /// Write, because what is desired changed.
    Apply,
    /// Write, because someone changed the object.
    Revert,
}

/// Decides on a write. `record` is the resource's if it holds `object`; `rendered` and `mark`
/// are what it wants now; `differs` compares by meaning, for when nothing is recorded.
pub fn action(
    traits: &Traits,
    record: Option<&Record>,
    rendered: Fingerprint,
    mark: Option<&str>,
    object: &Observed,
    differs: impl FnOnce() -> bool,
) -> Action {
    match record.filter(|record| record.rendered.is_some()) {
        Some(record) if record.rendered != Some(rendered) => Action::Apply,
        Some(record) if record.vouches_for(object) => Action::Rest,
        Some(record) if record.observed.is_some() => {
            if traits.partial && record.mark == object.mark && !differs() {
                Action::Rest
            } else {
                Action::Revert
            }
        }
        _ => {
            let restamp = object.mark.as_deref() != mark && (traits.mark_eagerly || object.mark.is_some());
            if restamp || differs() { Action::Apply } else { Action::Rest }
        }
    }
}

/// Whether the sweep's brake holds: taking `orphans` of the `ours` objects on one connection
/// looks more like lost resources than like removed services.
pub fn brake_holds(orphans: usize, ours: usize, limit: usize) -> bool {
    orphans > limit || (orphans > 3 && orphans * 2 > ours)
}
