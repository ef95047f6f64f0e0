//! Which alerts may be retired, as a pure function. It is asked for the plan, and again before each write.

use bowline_engine::Key;
use bowline_engine::mark::{Fate, Ownership};
use serde::Serialize;

/// What is done to an alert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Pause,
    Delete,
}

/// An alert, as a live read shows it.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub ownership: &'a Ownership,
    /// A resource in this cluster that holds it or asks for it.
    pub holder: Option<&'a Key>,
    /// The tool that has locked it.
    pub provisioner: Option<&'a str>,
    pub paused: bool,
    /// It is not provably as it was when the audit or the plan saw it.
    pub changed: bool,
}

/// Why an alert is left as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Spared {
    #[error("the resource {0} manages it or asks for it; delete or change that resource")]
    Held(Key),
    #[error("it bears this cluster's mark; see bowline sweep")]
    Marked,
    #[error("a resource left it in place on purpose; import it and delete that resource, or delete it in the backend")]
    Kept,
    #[error("it is not paused, so someone may have resumed it")]
    Running,
    #[error("another cluster manages it; delete its resource there")]
    Foreign,
    #[error("it belongs to {0}; remove it there")]
    Provisioned(String),
    #[error("it has changed since it was looked at; audit again")]
    Changed,
    #[error("it is paused already")]
    Paused,
    #[error("it no longer exists")]
    Gone,
    #[error("its backup would not restore it: {0}; pause it, or delete it in the backend")]
    Unrestorable(String),
}

pub fn decide(case: Case<'_>, action: Action) -> Result<(), Spared> {
    match (case.holder, case.ownership, case.provisioner) {
        (Some(holder), ..) => Err(Spared::Held(holder.clone())),
        (_, Ownership::Ours(mark) | Ownership::OtherInstall(mark), _) if mark.fate == Fate::Keep => Err(Spared::Kept),
        (_, Ownership::Ours(_) | Ownership::OtherInstall(_) | Ownership::Legacy, _) => Err(Spared::Marked),
        (_, Ownership::OtherCluster, _) => Err(Spared::Foreign),
        (_, Ownership::Protected(by), _) => Err(Spared::Provisioned(by.clone())),
        (_, Ownership::Unmarked, Some(by)) => Err(Spared::Provisioned(by.to_owned())),
        (_, Ownership::Unmarked, None) if case.paused && action == Action::Pause => Err(Spared::Paused),
        (_, Ownership::Unmarked, None) if case.changed => Err(Spared::Changed),
        (_, Ownership::Unmarked, None) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use bowline_engine::mark::Mark;

    use super::*;

    #[test]
    fn of_all_cases_only_an_unchanged_alert_that_is_nobodys_is_touched() {
        let marks = ["1d", "1k", "1m"].map(|fate| Mark::parse(&format!("{fate}{}", "a".repeat(30))).unwrap());
        let mut owners =
            vec![Ownership::Unmarked, Ownership::Legacy, Ownership::OtherCluster, Ownership::Protected("x".into())];
        owners
            .extend(marks.into_iter().flat_map(|mark| [Ownership::Ours(mark.clone()), Ownership::OtherInstall(mark)]));
        let (key, mut touched) = (Key::new("shop", "cpu"), Vec::new());
        for (ownership, bits) in owners.iter().flat_map(|ownership| (0..32).map(move |bits| (ownership, bits))) {
            let [held, locked, changed, paused, delete] = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
            let case =
                Case { ownership, holder: held.then_some(&key), provisioner: locked.then_some("x"), paused, changed };
            if decide(case, if delete { Action::Delete } else { Action::Pause }).is_ok() {
                assert!(*ownership == Ownership::Unmarked && !held && !locked && !changed, "{case:?}");
                touched.push((paused, delete));
            }
        }
        assert_eq!(touched, [(false, false), (false, true), (true, true)]);
    }
}
