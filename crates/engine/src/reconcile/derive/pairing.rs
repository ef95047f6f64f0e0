//! Pairs the children that a parent asks for with the objects that exist.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Existing, Parent, Wanted};

/// A wanted child whose name is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Its position among the wanted.
    pub source: usize,
    /// Whose child has the name. If it is this parent's, it stands for something else.
    pub taken_by: Parent,
}

/// Positions in the two lists that were paired. Their order is that of ids and names, whatever the
/// order of the lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairing {
    /// Wanted children that can be created.
    pub missing: Vec<usize>,
    /// Wanted children, each with the object that it is.
    pub present: Vec<(usize, usize)>,
    /// This parent's children that nothing asks for, less those that are being deleted already.
    pub unwanted: Vec<usize>,
    /// Wanted children that cannot be created.
    pub conflicts: Vec<Conflict>,
}

impl Pairing {
    /// Pairs by id, then by name. An id that is wanted twice counts once.
    pub fn new(wanted: &[Wanted<'_>], existing: &[Existing<'_>]) -> Self {
        // Sorted positions, which for 30,000 children take a tenth of the memory of maps.
        let name_of = |at: usize| (existing[at].namespace, existing[at].name);
        let id_of = |at: usize| (existing[at].namespace, existing[at].id);
        let mut by_name = Vec::from_iter(0..existing.len());
        by_name.sort_by_key(|&at| name_of(at));
        let ours: Vec<_> = by_name.iter().copied().filter(|&at| existing[at].parent == Parent::This).collect();
        let mut by_id = ours.clone();
        by_id.sort_by_key(|&at| id_of(at));

        let mut order = Vec::from_iter(0..wanted.len());
        order.sort_by_key(|&source| (wanted[source].namespace, wanted[source].id));
        order.dedup_by_key(|source| (wanted[*source].namespace, wanted[*source].id));

        let (mut pairing, mut paired, mut planned) = (Self::default(), vec![false; existing.len()], HashSet::new());
        for source in order {
            let child = &wanted[source];
            let (name, id) = ((child.namespace, child.name.as_str()), (child.namespace, Some(child.id)));
            let namesake = by_name.binary_search_by(|&at| name_of(at).cmp(&name)).ok().map(|found| by_name[found]);
            let first = by_id.partition_point(|&at| id_of(at) < id);
            let with_id = by_id[first..].iter().copied().take_while(|&at| id_of(at) == id);
            // Of a child and its copy, the one that is in use stays so.
            let known = with_id.min_by_key(|&at| (existing[at].deleting, existing[at].stale, Some(at) != namesake));
            let without_id =
                namesake.filter(|&at| existing[at].parent == Parent::This && existing[at].id.is_none() && !paired[at]);
            if let Some(at) = known.or(without_id) {
                paired[at] = true;
                pairing.present.push((source, at));
            } else if namesake.is_none() && planned.insert(name) {
                pairing.missing.push(source);
            } else {
                let taken_by = namesake.map_or(Parent::This, |at| existing[at].parent);
                pairing.conflicts.push(Conflict { source, taken_by });
            }
        }

        pairing.unwanted = ours.into_iter().filter(|&at| !paired[at] && !existing[at].deleting).collect();
        pairing
    }
}

/// Finds each wanted thing among the existing ones, where no single key is both stable and unique.
///
/// Each has its keys from the most exact to the loosest. All that agree in their first key are paired
/// before any that agree only in their second, and no existing one is given twice.
pub fn recognise<K: Eq + std::hash::Hash>(wanted: &[Vec<K>], existing: &[Vec<K>]) -> Vec<Option<usize>> {
    let (mut found, mut taken) = (vec![None; wanted.len()], vec![false; existing.len()]);
    for level in 0..wanted.iter().map(Vec::len).max().unwrap_or(0) {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (at, keys) in existing.iter().enumerate().filter(|(at, _)| !taken[*at]) {
            free.entry(keys.get(level)).or_default().push_back(at);
        }
        for (keys, found) in wanted.iter().zip(&mut found).filter(|(keys, found)| found.is_none() && level < keys.len())
        {
            *found = free.get_mut(&keys.get(level)).and_then(VecDeque::pop_front);
            found.iter().for_each(|at| taken[*at] = true);
        }
    }
    found
}
