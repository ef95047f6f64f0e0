//! Where a person can look at a remote object.

use bowline_engine::Kind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// The page of the object with this id on the server at `base`, if its kind has pages.
pub fn url(kind: &Kind, base: &str, id: &str) -> Option<String> {
    kind.tooling().page(base, &utf8_percent_encode(id, ESCAPED).to_string())
}
