//! The limits on a JSON document, and parsing within them.
//!
//! Bytes say little about memory: `{"a":0}` is seven bytes of text and a hundred times that once
//! parsed. So a document is measured first, by its *weight*: the memory that its tree will take.

mod meter;
#[cfg(test)]
mod tests;
mod tree;

use serde::de::DeserializeSeed;
use serde_json::Value;

pub use meter::{Meter, Size};
pub(crate) use tree::parse_deep;
pub use tree::{Tree, metadata, pruned};

/// Parsers stop at 128 levels, and servers wrap a document in several of their own.
pub const MAX_DEPTH: usize = 120;
/// The most that any document or reply may weigh. Real dashboards weigh 8 to 17 times their text
/// without its indentation.
pub const MAX_WEIGHT: usize = 160 << 20;
/// A text may weigh this much, and [`WEIGHT_PER_BYTE`] more for each of its bytes.
const BASE_WEIGHT: usize = 16 << 20;
const WEIGHT_PER_BYTE: usize = 18;
/// A tree that weighs more is built on a thread of its own; see [`build`].
const LARGE: usize = 16 << 20;

/// Why a document is refused. The text follows the document's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It has more than [`MAX_DEPTH`] levels.
    #[error("is nested more than {MAX_DEPTH} levels deep, so it could not be read back; flatten it")]
    TooDeep,
    /// It weighs more than this limit.
    #[error("holds so many values that reading it would take more than {} MiB of memory; split it", .0 >> 20)]
    TooHeavy(usize),
    /// It is not JSON.
    #[error("is not valid JSON: {0}")]
    Syntax(#[from] serde_json::Error),
}

/// The most that a text of `length` bytes may weigh.
pub fn allowance(length: usize) -> usize {
    BASE_WEIGHT.saturating_add(length.saturating_mul(WEIGHT_PER_BYTE)).min(MAX_WEIGHT)
}

impl Size {
    /// Fails if a document of this size, from `length` bytes of text, is over a limit.
    pub fn check(self, length: usize) -> Result<(), Error> {
        match allowance(length) {
            _ if self.depth > MAX_DEPTH => Err(Error::TooDeep),
            limit if self.weight > limit => Err(Error::TooHeavy(limit)),
            _ => Ok(()),
        }
    }
}

/// Parses a user's JSON, unless it is over a limit. It is UTF-8, and may start with a byte-order mark.
pub fn parse(json: &[u8]) -> Result<Value, Error> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let size = Size::of_json(json);
    size.check(json.len())?;
    Ok(build(size.weight, || {
        let mut reader = serde_json::Deserializer::from_slice(json);
        let value = Tree::pruned_below(MAX_DEPTH).deserialize(&mut reader)?;
        reader.end().map(|()| value)
    })?)
}

/// Runs `parse`, which builds a tree of this weight.
///
/// glibc keeps freed memory for the thread that allocated it, so large trees built on each of the
/// runtime's threads in turn would add up. Short-lived threads reuse one heap.
pub fn build<T: Send>(weight: usize, parse: impl Fn() -> T + Sync) -> T {
    if weight <= LARGE {
        return parse();
    }
    std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, &parse) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => parse(),
    })
}
