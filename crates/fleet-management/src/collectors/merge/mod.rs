//! Decides what one collector's remote attributes should be, and who owns each.
//!
//! Per key, an ExternalAttributeSync beats the Collector's own spec, which beats a
//! RemoteAttributePolicy. A key is removed only if it is on record as ours, still has the value
//! we gave it, and its owner is known to want it no longer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::attributes::{Attributes, MAX_ATTRIBUTES, RESERVED_PREFIX, Text, oversize};

/// The kinds that can own an attribute, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum OwnerKind {
    /// Values from an outside source.
    ExternalAttributeSync,
    /// The Collector's own spec.
    Collector,
    /// Defaults for many collectors.
    RemoteAttributePolicy,
}

/// One attribute that is ours, as `status.attributeOwners` records it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Owned {
    /// The attribute's key.
    pub key: Text,
    /// The kind of the resource that sets it.
    pub owner_kind: OwnerKind,
    /// That resource, as `namespace/name`.
    #[serde(default)]
    pub owner_name: Text,
    /// The value it sets.
    #[serde(default)]
    pub value: Text,
    /// The value it set before, which is still ours to remove if the change never lands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_value: Option<Text>,
}

impl Owned {
    /// The collector's value for this key, if it is one that we gave it.
    pub fn ours(&self, live: &Attributes) -> Option<&Text> {
        let live = live.get(&self.key)?;
        let mut given = std::iter::once(&self.value).chain(&self.previous_value);
        given.find(|value| ***value == *live)
    }
}

/// One resource that selects the collector.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// Its kind.
    pub kind: OwnerKind,
    /// Its `namespace/name`.
    pub name: &'a Text,
    /// What it asks for.
    pub says: Says<'a>,
}

/// What a [`Layer`] asks for.
#[derive(Clone, Copy, Debug)]
pub enum Says<'a> {
    /// Exactly these attributes.
    Set(&'a Attributes),
    /// Unknown just now, so it keeps what is on record as its own. fleet-management-operator
    /// recorded the wrong resource of a kind as the owner, so it also keeps the recorded keys
    /// that it is otherwise known to have asked for.
    Unknown(Option<&'a Attributes>),
}

/// A change to one key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    /// Remove a key if it still has this value. First in order, to make room.
    Remove(Text, Text),
    /// Give a present key this value.
    Replace(Text, Text),
    /// Add an absent key.
    Add(Text, Text),
}

impl Operation {
    /// The key and the value that the operation names.
    pub fn entry(&self) -> (&Text, &Text) {
        let (Self::Remove(key, value) | Self::Replace(key, value) | Self::Add(key, value)) = self;
        (key, value)
    }

    /// Whether a collector with these attributes no longer needs the operation.
    pub fn has_landed(&self, live: &Attributes) -> bool {
        let (key, value) = self.entry();
        (live.get(key) == Some(value)) != matches!(self, Self::Remove(..))
    }

    /// Does the operation on a full set of attributes.
    pub fn apply(&self, attributes: &mut BTreeMap<Text, Text>) {
        let (key, value) = self.entry();
        if !matches!(self, Self::Remove(..)) {
            attributes.insert(key.clone(), value.clone());
        } else if attributes.get(key) == Some(value) {
            attributes.remove(key);
        }
    }
}

/// The outcome of [`merge`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merged {
    /// What must be on record before `operations` are sent, in key order. A key that is to be
    /// removed stays on record until it is seen to be gone.
    pub record: Vec<Owned>,
    /// What to change, in a canonical order so that equal changes compare equal.
    pub operations: Vec<Operation>,
    /// Winning claims that the service would refuse, with the reason. They are never sent.
    pub refused: Vec<(Owned, &'static str)>,
}

/// Merges `layers`, strongest first, given what is on `record` and what is `live`.
///
/// Keys on record for a kind in `dormant` are neither enforced nor removed, and yield to any claim.
pub fn merge(layers: &[Layer], dormant: &[OwnerKind], record: &[Owned], live: &Attributes) -> Merged {
    let claims = claims(layers, record);
    let mut merged = Merged::default();
    let mut room = MAX_ATTRIBUTES.saturating_sub(live.iter().len());

    for old in record.iter().filter(|old| !claims.contains_key(&old.key)) {
        if dormant.contains(&old.owner_kind) {
            merged.record.push(old.clone());
        } else if let Some(value) = old.ours(live) {
            let removal = Operation::Remove(old.key.clone(), value.clone());
            merged.operations.push(removal);
            merged.record.push(old.clone());
            room += 1;
        }
    }
    for (key, mut claim) in claims {
        let old = record.iter().find(|old| old.key == key);
        let present = live.get(&key);
        let refusal = match present {
            Some(value) if *value == *claim.value => None,
            None if room == 0 => Some("the collector already has 100 remote attributes"),
            _ if key.starts_with(RESERVED_PREFIX) => Some("the key is reserved"),
            _ => oversize(&key, &claim.value),
        };
        if let Some(reason) = refusal {
            let kept = old.filter(|old| old.ours(live).is_some());
            merged.record.extend(kept.cloned());
            merged.refused.push((claim, reason));
            continue;
        }
        claim.previous_value = old.and_then(|old| match old.ours(live) {
            Some(ours) if *ours != claim.value => Some(ours.clone()),
            // Clearing it once the change has landed would cost a write per collector.
            _ if old.value == claim.value => old.previous_value.clone(),
            _ => None,
        });
        let value = claim.value.clone();
        match present {
            Some(present) if *present == *value => {}
            Some(_) => merged.operations.push(Operation::Replace(key, value)),
            None => {
                room -= 1;
                merged.operations.push(Operation::Add(key, value));
            }
        }
        merged.record.push(claim);
    }
    merged.record.sort_by(|a, b| a.key.cmp(&b.key));
    merged.operations.sort();
    merged
}

/// The winning claim for each key.
pub fn claims(layers: &[Layer], record: &[Owned]) -> BTreeMap<Text, Owned> {
    let mut claims = BTreeMap::new();
    for layer in layers {
        let mut claim = |key: &Text, value: &Text| {
            claims.entry(key.clone()).or_insert_with(|| Owned {
                key: key.clone(),
                owner_kind: layer.kind,
                owner_name: layer.name.clone(),
                value: value.clone(),
                previous_value: None,
            });
        };
        match layer.says {
            Says::Set(attributes) => attributes.iter().for_each(|(key, value)| claim(key, value)),
            Says::Unknown(hint) => {
                for old in record.iter().filter(|old| old.owner_kind == layer.kind) {
                    let hinted = hint.and_then(|hint| hint.get(&old.key)) == Some(&old.value);
                    if hinted || old.owner_name == *layer.name {
                        claim(&old.key, &old.value);
                    }
                }
            }
        }
    }
    claims
}

#[cfg(test)]
mod tests;
