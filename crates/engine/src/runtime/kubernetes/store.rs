//! What a controller keeps in memory of the objects of one kind.

use std::collections::BTreeMap;

use kube::core::ObjectMeta;
use kube::runtime::watcher::Event;

use crate::Key;

/// The part of an object of type `K` that a controller keeps. It should hold nothing that changes
/// at rest, since equal views mean that there is nothing new to do.
pub trait View<K>: PartialEq {
    /// Reads the view. It cannot fail, so one bad object cannot break a watch.
    fn read(object: &K) -> Self;
}

#[derive(Clone, Debug)]
struct Entry<T> {
    resource_version: Box<str>,
    value: T,
}

impl<T> Entry<T> {
    fn new(metadata: &ObjectMeta, value: T) -> Self {
        Self { resource_version: metadata.resource_version.as_deref().unwrap_or_default().into(), value }
    }

    /// Versions that are not numbers are taken in the order they come.
    fn is_ahead_of(&self, metadata: &ObjectMeta) -> bool {
        let theirs = metadata.resource_version.as_deref().unwrap_or_default();
        matches!((self.resource_version.parse::<u128>(), theirs.parse::<u128>()), (Ok(ours), Ok(theirs)) if ours > theirs)
    }
}

/// A value for each object, in order of key, with the newest resource version seen of it.
///
/// A controller stores the replies to its own writes at once, so the watch can deliver older states
/// afterwards. The versions tell those apart.
#[derive(Clone, Debug)]
pub struct Store<T> {
    entries: BTreeMap<Key, Entry<T>>,
    /// A list in progress. It replaces `entries` only when whole.
    listing: BTreeMap<Key, Entry<T>>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), listing: BTreeMap::new() }
    }
}

impl<T> Store<T> {
    /// The value of one object.
    pub fn get(&self, key: &Key) -> Option<&T> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// The newest version seen of one object.
    pub fn resource_version(&self, key: &Key) -> Option<&str> {
        self.entries.get(key).map(|entry| &*entry.resource_version)
    }

    /// All values, in order of key.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &T)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.value))
    }

    /// Whether a later state of the object is known than the one with this metadata.
    pub fn is_ahead_of(&self, metadata: &ObjectMeta) -> bool {
        self.entries.get(&Key::of(metadata)).is_some_and(|entry| entry.is_ahead_of(metadata))
    }

    /// Sets the object's value, for a caller that merges late events itself. The version never goes back.
    pub fn insert(&mut self, metadata: &ObjectMeta, value: T) {
        let key = Key::of(metadata);
        match self.entries.get_mut(&key) {
            Some(entry) if entry.is_ahead_of(metadata) => entry.value = value,
            _ => {
                self.entries.insert(key, Entry::new(metadata, value));
            }
        }
    }

    /// Forgets an object, and returns its value.
    pub fn remove(&mut self, key: &Key) -> Option<T> {
        self.entries.remove(key).map(|entry| entry.value)
    }

    /// Forgets an object that is known to be gone, unless another has taken its name.
    pub fn forget(&mut self, key: &Key, is_it: impl Fn(&T) -> bool) {
        if self.get(key).is_some_and(is_it) {
            self.entries.remove(key);
        }
    }

    /// Takes in one event, unless it is late, and says whether a view changed.
    pub fn absorb<K: kube::Resource>(&mut self, event: Event<&K>) -> bool
    where
        T: View<K>,
    {
        match event {
            Event::Init => {
                self.listing.clear();
                false
            }
            Event::InitApply(object) => {
                self.listing.insert(Key::of(object.meta()), Entry::new(object.meta(), T::read(object)));
                false
            }
            Event::InitDone => {
                self.entries = std::mem::take(&mut self.listing);
                true
            }
            Event::Apply(object) | Event::Delete(object) if self.is_ahead_of(object.meta()) => false,
            Event::Apply(object) => {
                let view = T::read(object);
                let changed = self.get(&Key::of(object.meta())) != Some(&view);
                self.insert(object.meta(), view);
                changed
            }
            Event::Delete(object) => self.remove(&Key::of(object.meta())).is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(version: &str) -> ObjectMeta {
        ObjectMeta { name: Some("a".into()), resource_version: Some(version.into()), ..ObjectMeta::default() }
    }

    #[test]
    fn a_merged_late_event_does_not_set_the_version_back() {
        let (mut store, key) = (Store::default(), Key::new("", "a"));
        store.insert(&at("10"), "written");
        store.insert(&at("8"), "merged");
        assert_eq!((store.get(&key), store.resource_version(&key)), (Some(&"merged"), Some("10")));
        assert_eq!(["9", "10", "11", "opaque"].map(|it| store.is_ahead_of(&at(it))), [true, false, false, false]);
    }
}
