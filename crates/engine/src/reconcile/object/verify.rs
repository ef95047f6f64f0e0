//! Checks that a server holds what it was sent.

use crate::content::compare::Difference;
use crate::kind::adapter::{Adapter, Desired, Observed};
use crate::resource::status::Condition;
use crate::{Failure, reason};

/// The condition that is true while the server holds a harmless variation of what it was sent.
pub(super) const REWRITTEN: &str = "Rewritten";
/// The most fields that a message names.
const MAX_NAMED: usize = 5;
/// The most bytes of a field's path that a message shows.
const MAX_PATH: usize = 120;

/// The paths of the fields in which an object differs from what was sent.
#[derive(Debug, Default)]
pub(super) struct ReadBack {
    /// Those that decide what the object does.
    deciding: Vec<String>,
    harmless: Vec<String>,
}

impl ReadBack {
    /// Compares `object`, which has its body, with what was sent for it.
    pub fn compare(adapter: &dyn Adapter, desired: &Desired, object: &Observed) -> ReadBack {
        if object.body.as_ref() == Some(&desired.body) {
            return Self::default();
        }
        Self::of(adapter.differences(desired, object), |difference| adapter.decides(difference))
    }

    fn of(differences: Vec<Difference>, decides: impl Fn(&Difference) -> bool) -> Self {
        let (deciding, harmless): (Vec<_>, Vec<_>) = differences.into_iter().partition(decides);
        let paths = |found: Vec<Difference>| found.into_iter().map(|difference| difference.path).collect();
        Self { deciding: paths(deciding), harmless: paths(harmless) }
    }

    /// Whether every field that decides behaviour took.
    pub fn is_applied(&self) -> bool {
        self.deciding.is_empty()
    }

    /// Whether the server stores this field in a form of its own.
    pub fn is_rewritten(&self, path: &str) -> bool {
        self.harmless.iter().any(|harmless| harmless == path)
    }

    /// Fails unless every field that decides behaviour took.
    pub fn require_applied(&self, noun: &str) -> Result<(), Failure> {
        if self.is_applied() {
            return Ok(());
        }
        let message = format!(
            "the server accepted the {noun} but did not store {} as sent; see what it holds with `bowline diff`, then check the server's version and the credential's role, or change the spec",
            named(&self.deciding)
        );
        Err(Failure::recoverable(reason::NOT_APPLIED, message))
    }

    /// The `Rewritten` condition, if it is true.
    pub fn condition(&self) -> Option<Condition> {
        (!self.harmless.is_empty()).then(|| {
            let message = format!(
                "The server stored {} in another form than was sent. None of that is known to decide behaviour.",
                named(&self.harmless)
            );
            Condition::new(REWRITTEN, true, "ServerTidied", message)
        })
    }
}

pub(super) fn named(paths: &[String]) -> String {
    let shown: Vec<_> = paths.iter().take(MAX_NAMED).map(|path| &path[..path.floor_char_boundary(MAX_PATH)]).collect();
    match paths.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::content::compare::differences;

    fn read_back(stored: &serde_json::Value) -> ReadBack {
        let sent = json!({ "paused": true, "note": " spaced " });
        ReadBack::of(differences(&sent, stored), |difference| difference.path == "paused")
    }

    #[test]
    fn a_dropped_field_that_decides_is_named_and_a_tidied_one_is_not() {
        let failure = read_back(&json!({ "note": "spaced" })).require_applied("rule").unwrap_err();
        assert_eq!(failure.reason, "NotApplied");
        assert!(failure.message.contains("did not store paused as sent"), "{failure}");
    }

    #[test]
    fn other_differences_are_only_reported() {
        let mut stored = json!({ "paused": true, "note": " spaced " });
        assert_eq!(read_back(&stored).condition(), None);
        (0..7).for_each(|index| stored[format!("k{index}")] = json!(1));
        let found = read_back(&stored);
        assert!(found.is_applied());
        assert!(found.condition().unwrap().message.contains("k0, k1, k2, k3, k4 and 2 more"));
    }
}
