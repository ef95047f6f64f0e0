//! Compressed JSON, for what is kept of every resource and is seldom read.
//!
//! The resources of one kind are much alike, so each is compressed with another as its dictionary.

use std::sync::Arc;

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A longer dictionary would cost more time than it saves memory.
const MAX_DICTIONARY: usize = 4096;

/// Packs values that resemble each other. Its dictionary is the longest of them so far.
#[derive(Default)]
pub(super) struct Packer(Mutex<Arc<[u8]>>);

/// One value.
#[derive(Clone)]
pub(super) struct Packed {
    dictionary: Arc<[u8]>,
    bytes: Arc<[u8]>,
}

impl Packer {
    pub fn pack(&self, value: &impl Serialize) -> Packed {
        self.pack_json(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn pack_json(&self, json: &[u8]) -> Packed {
        let dictionary = {
            let mut longest = self.0.lock();
            if (longest.len() + 1..=MAX_DICTIONARY).contains(&json.len()) {
                *longest = json.into();
            }
            longest.clone()
        };
        Packed { bytes: compress_prepend_size_with_dict(json, &dictionary).into(), dictionary }
    }
}

impl Packed {
    /// `None` if it is nested too deeply to be read.
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&decompress_size_prepended_with_dict(&self.bytes, &self.dictionary).ok()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_whatever_is_packed_before_and_after_it() {
        let (mut random, packer) = (fastrand::Rng::with_seed(1), Packer::default());
        let words = ["", "a", "Ready", "\"", "é", "observedGeneration"];
        let values = Vec::from_iter((0..500).map(|_| {
            let length = random.usize(..1 << random.clone().u32(..16));
            String::from_iter((0..length).map(|_| words[random.usize(..words.len())]))
        }));
        let packed = Vec::from_iter(values.iter().map(|value| packer.pack(value)));
        for (value, packed) in values.iter().zip(packed) {
            assert_eq!(packed.unpack::<String>().as_ref(), Some(value));
        }
    }

    #[test]
    fn a_value_like_an_earlier_one_takes_little_room() {
        let (mut random, packer) = (fastrand::Rng::with_seed(1), Packer::default());
        let common = String::from_iter((0..1000).map(|_| random.alphanumeric()));
        packer.pack(&format!("first {common}"));
        assert!(packer.pack(&format!("next {common}")).bytes.len() < 50);
    }
}
