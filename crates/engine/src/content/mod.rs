//! JSON documents: their limits, their differences and their fingerprints.

pub mod compare;
pub mod document;
pub mod fingerprint;
