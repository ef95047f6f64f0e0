//! Attribute sets that cost little when thousands of collectors have much the same ones.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// Text that is stored once however many collectors have it.
pub type Text = Arc<str>;

/// The prefix of the attributes that only a collector itself may report.
pub const RESERVED_PREFIX: &str = "collector.";
/// The most remote attributes that Fleet Management keeps on one collector.
pub const MAX_ATTRIBUTES: usize = 100;
const MAX_KEY_CHARS: usize = 100;
const MAX_VALUE_CHARS: usize = 150;

/// Why Fleet Management would refuse an attribute that the CRDs admit.
pub fn oversize(key: &str, value: &str) -> Option<&'static str> {
    if key.chars().nth(MAX_KEY_CHARS).is_some() {
        Some("the key is longer than the 100 characters that Fleet Management allows")
    } else if value.chars().nth(MAX_VALUE_CHARS).is_some() {
        Some("the value is longer than the 150 characters that Fleet Management allows")
    } else {
        None
    }
}

/// An immutable map from key to value, in key order. Cloning shares it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Arc<[(Text, Text)]>);

impl Attributes {
    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        let index = self.0.binary_search_by(|(k, _)| (**k).cmp(key)).ok()?;
        self.0.get(index).map(|(_, value)| &**value)
    }

    /// The entries, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &Text)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Hands out one shared copy of each distinct value.
#[derive(Debug)]
pub struct Interner<T: ?Sized>(HashSet<Arc<T>>);

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<T: ?Sized + Eq + Hash> Interner<T> {
    /// The shared copy of `value`.
    pub fn share<V: std::borrow::Borrow<T> + Into<Arc<T>>>(&mut self, value: V) -> Arc<T> {
        if let Some(known) = self.0.get(value.borrow()) {
            return known.clone();
        }
        // Forgetting what nobody holds just before the table would grow keeps it in proportion
        // to what is in use, at a constant cost per value.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|value| Arc::strong_count(value) > 1);
            self.0.reserve(self.0.len());
        }
        let shared = value.into();
        self.0.insert(shared.clone());
        shared
    }
}

/// The interners for text and for whole attribute sets.
#[derive(Debug, Default)]
pub struct Pool {
    texts: Interner<str>,
    sets: Interner<[(Text, Text)]>,
}

impl Pool {
    /// The shared copy of some text.
    pub fn text(&mut self, text: &str) -> Text {
        self.texts.share(text)
    }

    /// The shared copy of a set. Of entries with one key, the last wins.
    pub fn attributes(&mut self, entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Attributes {
        let sorted: BTreeMap<Text, Text> =
            entries.into_iter().map(|(key, value)| (self.text(key.as_ref()), self.text(value.as_ref()))).collect();
        Attributes(self.sets.share(Vec::from_iter(sorted)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_sets_share_their_storage() {
        let mut pool = Pool::default();
        let first = pool.attributes([("b", "2"), ("a", "1")]);
        let second = pool.attributes([("a", "1"), ("b", "2")]);
        assert!(Arc::ptr_eq(&first.0, &second.0));
        assert_eq!((first.get("b"), first.get("c")), (Some("2"), None));
    }

    #[test]
    fn values_that_nobody_holds_are_forgotten() {
        let mut pool = Pool::default();
        let kept = pool.text("kept");
        for passing in 0..10_000 {
            pool.text(&passing.to_string());
        }
        assert!(pool.texts.0.len() < 100);
        assert!(Arc::ptr_eq(&kept, &pool.text("kept")));
    }

    #[test]
    fn limits_count_characters_not_bytes() {
        assert_eq!(oversize(&"é".repeat(100), &"é".repeat(150)), None);
        assert!(oversize(&"k".repeat(101), "").is_some());
        assert!(oversize("k", &"v".repeat(151)).is_some());
    }
}
