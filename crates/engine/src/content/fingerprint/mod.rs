//! Short, stable hashes. They are stored in statuses, marks and ids, so they never change.

mod canonical;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use canonical::Canonical;

/// The first 64 bits of a SHA-256, written as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Of a JSON value, whatever its key order and formatting.
    pub fn of(value: &Value) -> Self {
        let mut canonical = Canonical::default();
        // Reading a tree cannot fail.
        let _ = canonical.deserialize(value);
        Self::finish(Sha256::new_with_prefix(canonical.bytes))
    }

    /// Of the value that `json` spells, without building it.
    pub fn of_json(json: &str) -> serde_json::Result<Self> {
        let (mut canonical, mut reader) = (Canonical::default(), serde_json::Deserializer::from_str(json));
        canonical.bytes.reserve(json.len() * 2);
        canonical.deserialize(&mut reader)?;
        reader.end()?;
        Ok(Self::finish(Sha256::new_with_prefix(canonical.bytes)))
    }

    /// Of several texts; moving a character between two of them changes it.
    pub fn of_parts(parts: &[&str]) -> Self {
        Self::finish(hash_parts(parts))
    }

    /// This fingerprint combined with an optional text.
    #[must_use]
    pub fn with(self, text: Option<&str>) -> Self {
        Self::of_parts(&[&self.to_string(), text.unwrap_or_default()])
    }

    fn finish(hasher: Sha256) -> Self {
        Self(hasher.finalize().iter().take(8).fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

/// The alphabet of [`letters`]: it survives servers that fold case.
pub(crate) const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";

/// A hash of `parts` as `length` (at most 32) characters of `a-z2-7`, five bits each.
pub fn letters(parts: &[&str], length: usize) -> String {
    let digest = hash_parts(parts).finalize();
    digest.iter().take(length).map(|byte| char::from(ALPHABET[usize::from(byte & 31)])).collect()
}

fn hash_parts(parts: &[&str]) -> Sha256 {
    let mut canonical = Canonical::default();
    parts.iter().for_each(|part| canonical.text(b's', part));
    Sha256::new_with_prefix(canonical.bytes)
}
