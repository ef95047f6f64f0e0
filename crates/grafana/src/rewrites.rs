//! Telling a server's tidying from a change of meaning, for all three kinds.

use bowline_engine::compare::Difference;
use serde_json::Value;

/// The top-level field that a difference is in.
pub(crate) fn root(difference: &Difference) -> &str {
    difference.path.split(['.', '[']).next().unwrap_or_default()
}

/// Whether the server has something where nothing was sent.
pub(crate) fn is_added(difference: &Difference) -> bool {
    difference.desired.as_ref().is_none_or(Value::is_null)
}

/// Whether the server only spaced a text differently, or left out a zero as Go does.
pub(crate) fn is_respelt(difference: &Difference) -> bool {
    let letters = |text: &str| text.replace(char::is_whitespace, "");
    match (&difference.desired, &difference.observed) {
        (Some(Value::String(sent)), Some(Value::String(stored))) => letters(sent) == letters(stored),
        (Some(sent), None | Some(Value::Null)) => *sent == false || sent.as_f64() == Some(0.0),
        _ => false,
    }
}

/// Puts a list of texts whose order means nothing in one order, without repeats.
pub(crate) fn sort(list: Option<&mut Value>) {
    if let Some(Value::Array(items)) = list {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        items.dedup();
    }
}
