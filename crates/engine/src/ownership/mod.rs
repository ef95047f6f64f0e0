//! Whose an object is, and whether it may be written or deleted: the stored formats and the pure decisions.

pub mod ledger;
pub mod listing;
pub mod mark;
pub mod plan;
pub mod record;
#[cfg(test)]
pub(crate) mod samples;
