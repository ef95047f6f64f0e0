//! Checks on a spec's texts that the kinds share.

use bowline_engine::Failure;
pub(crate) use bowline_engine::placeholders::{Placeholders, escape, misspelt, rewrite};
use bowline_engine::registry::{Finding, Severity};

/// Fails with `InvalidSpec` if there is an error among `findings`. What passed the checks with
/// sample values can still be wrong with the real ones, so rendering checks again.
pub(crate) fn refuse(findings: impl IntoIterator<Item = Finding>) -> Result<(), Failure> {
    let errors: Vec<_> =
        findings.into_iter().filter(|found| found.severity == Severity::Error).map(|found| found.to_string()).collect();
    if errors.is_empty() { Ok(()) } else { Err(Failure::invalid(errors.join("; "))) }
}

/// The failure for one error.
pub(crate) fn invalid(finding: Finding) -> Failure {
    Failure::invalid(finding.to_string())
}

/// Refuses a name that is blank or longer than Grafana stores.
pub(crate) fn check_length(path: &str, text: &str, most: usize) -> Option<Finding> {
    match text.trim().chars().count() {
        0 => Some(Finding::error(path, "is blank; give it a text")),
        length if length > most => {
            Some(Finding::error(path, format!("has {length} characters; Grafana takes at most {most}")))
        }
        _ => None,
    }
}
