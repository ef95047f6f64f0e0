//! The engine's pairing of children in a discovery's terms, for callers that have only metadata.

use bowline_engine::derive::{Existing, Pairing, Parent, Wanted};
use kube::core::ObjectMeta;

use super::{Discovery, OnRemoved, Scheme, name_for};

/// Something that the service listed.
#[derive(Clone, Copy, Debug)]
pub struct Listed<'a> {
    /// Its id.
    pub id: &'a str,
    /// What its child is named after.
    pub name: &'a str,
}

/// A listed item and its child.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The item's position in the list.
    pub index: usize,
    /// The child's name.
    pub name: String,
}

/// A child that is kept although its original is not listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stale {
    /// The child's name.
    pub name: String,
    /// The original's id; empty if the child does not record it.
    pub id: String,
    /// Whether the child already says that it is stale.
    pub marked: bool,
}

/// A listed item whose child's name is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The item's position in the list.
    pub index: usize,
    /// The name that is taken.
    pub name: String,
    /// By what.
    pub reason: ConflictReason,
}

/// What has taken a child's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictReason {
    /// A resource that no discovery made.
    NotOwnedByDiscovery,
    /// Another discovery's child.
    OwnedByOtherDiscovery,
    /// This discovery's child of something else.
    NameSanitizationFailed,
}

impl ConflictReason {
    pub(crate) fn of(taken_by: Parent) -> Self {
        match taken_by {
            Parent::Nobody => Self::NotOwnedByDiscovery,
            Parent::Other => Self::OwnedByOtherDiscovery,
            Parent::This => Self::NameSanitizationFailed,
        }
    }

    /// The reason as status spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotOwnedByDiscovery => "NotOwnedByDiscovery",
            Self::OwnedByOtherDiscovery => "OwnedByOtherDiscovery",
            Self::NameSanitizationFailed => "NameSanitizationFailed",
        }
    }
}

/// What one poll has to do. Its order does not depend on the order of the service's list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// Children to create.
    pub create: Vec<Entry>,
    /// Children that exist and whose originals are listed.
    pub present: Vec<Entry>,
    /// Those of `present` whose stale mark has to go.
    pub revive: Vec<String>,
    /// Children to keep as stale.
    pub stale: Vec<Stale>,
    /// Children to delete.
    pub prune: Vec<String>,
    /// Items that can have no child.
    pub conflicts: Vec<Conflict>,
}

impl Scheme {
    /// Plans one poll from a complete list and every object of the kind in the target namespace.
    ///
    /// A child follows its id, so it keeps its name when the original is renamed.
    pub fn plan<'a>(
        &self,
        discovery: Discovery<'_>,
        listed: &[Listed<'_>],
        existing: impl IntoIterator<Item = &'a ObjectMeta>,
        on_removed: OnRemoved,
    ) -> Plan {
        let named = existing.into_iter().filter(|object| object.name.is_some());
        let existing: Vec<_> =
            named.map(|object| Existing { namespace: "", ..self.existing(discovery, object) }).collect();
        let wanted: Vec<_> =
            listed.iter().map(|item| Wanted { id: item.id, namespace: "", name: name_for(item.name) }).collect();
        let pairing = Pairing::new(&wanted, &existing);

        let mut plan = Plan::default();
        for index in pairing.missing {
            plan.create.push(Entry { index, name: wanted[index].name.clone() });
        }
        for (index, child) in pairing.present {
            let Existing { name, stale, .. } = existing[child];
            plan.revive.extend(stale.then(|| name.to_owned()));
            plan.present.push(Entry { index, name: name.to_owned() });
        }
        for conflict in pairing.conflicts {
            let (index, reason) = (conflict.source, ConflictReason::of(conflict.taken_by));
            plan.conflicts.push(Conflict { index, name: wanted[index].name.clone(), reason });
        }
        for child in pairing.unwanted {
            let Existing { name, id, stale: marked, .. } = existing[child];
            let (name, id) = (name.to_owned(), id.unwrap_or_default().to_owned());
            match on_removed {
                OnRemoved::Delete => plan.prune.push(name),
                OnRemoved::Keep => plan.stale.push(Stale { name, id, marked }),
            }
        }
        plan
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::discovery::PIPELINES;

    const OURS: Discovery<'_> = Discovery { namespace: "a", name: "all" };

    fn child(name: &str, id: &str) -> ObjectMeta {
        PIPELINES.metadata(OURS, "a", name, id)
    }

    fn plan(listed: &[(&str, &str)], existing: &[ObjectMeta], on_removed: OnRemoved) -> Plan {
        let listed: Vec<_> = listed.iter().map(|&(id, name)| Listed { id, name }).collect();
        PIPELINES.plan(OURS, &listed, existing, on_removed)
    }

    #[test]
    fn a_taken_name_is_a_conflict_that_says_by_what() {
        let namesake = Discovery { namespace: "b", name: "all" };
        let existing = [
            ObjectMeta { name: Some("x".into()), ..ObjectMeta::default() },
            PIPELINES.metadata(namesake, "a", "y", "2"),
            child("z", "9"),
        ];
        let plan = plan(&[("1", "x"), ("2", "y"), ("3", "z")], &existing, OnRemoved::Delete);
        let reasons: Vec<_> = plan.conflicts.iter().map(|c| c.reason.as_str()).collect();
        assert_eq!(reasons, ["NotOwnedByDiscovery", "OwnedByOtherDiscovery", "NameSanitizationFailed"]);
        assert_eq!(plan.prune, ["z"], "only our own children are removed");
    }

    #[test]
    fn a_renamed_original_keeps_its_child() {
        let plan = plan(&[("1", "new")], &[child("old", "1")], OnRemoved::Delete);
        let present = vec![Entry { index: 0, name: "old".into() }];
        assert_eq!(plan, Plan { present, ..Plan::default() });
    }

    #[test]
    fn a_kept_child_goes_stale_and_comes_back() {
        let mut existing = [child("x", "1")];
        let gone = plan(&[], &existing, OnRemoved::Keep);
        assert_eq!(gone.stale, [Stale { name: "x".into(), id: "1".into(), marked: false }]);
        assert!(gone.prune.is_empty());

        let annotations = existing[0].annotations.as_mut().unwrap();
        annotations.insert(PIPELINES.stale.into(), "true".into());
        assert_eq!(plan(&[("1", "x")], &existing, OnRemoved::Keep).revive, ["x"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_plan_that_was_carried_out_leaves_nothing_to_do(
            items in prop::collection::vec(("[1-6]", "[ab_]{1,2}"), 0..8),
        ) {
            let listed: Vec<_> = items.iter().map(|(id, name)| (id.as_str(), name.as_str())).collect();
            let first = plan(&listed, &[], OnRemoved::Delete);
            let made: Vec<_> = first.create.iter().map(|e| child(&e.name, listed[e.index].0)).collect();
            let settled = Plan { present: first.create, conflicts: first.conflicts, ..Plan::default() };
            prop_assert_eq!(plan(&listed, &made, OnRemoved::Delete), settled);
        }
    }
}
