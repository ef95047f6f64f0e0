//! What a check has to say of a manifest.

use std::fmt;

use crate::Failure;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Shown by the webhook and by `validate`; stops nothing.
    Warning,
    /// An error for `validate` and a warning for the webhook. For checks that the backend may
    /// outgrow, such as query syntax.
    Lint,
    /// Refused by the webhook, `validate` and reconcile alike.
    Error,
}

/// Something wrong with a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// The field, such as `spec.matchers[2]`.
    pub path: String,
    /// The cause and the fix.
    pub message: String,
}

impl Finding {
    /// A finding that refuses the manifest.
    pub fn error(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, path: path.into(), message: message.into() }
    }

    /// A finding that only `validate` refuses.
    pub fn lint(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Lint, ..Self::error(path, message) }
    }

    /// A finding that refuses nothing.
    pub fn warning(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }

    /// Adds what to do about it. A message reads "cause; fix".
    #[must_use]
    pub fn with_fix(self, fix: &str) -> Self {
        Self { message: format!("{}; {fix}", self.message), ..self }
    }

    /// Undoes [`Finding::with_fix`]. A semicolon within quotes starts no fix.
    pub fn cause_and_fix(&self) -> (&str, Option<&str>) {
        let parts = self.message.rsplit_once("; ").filter(|(_, fix)| fix.matches('"').count() % 2 == 0);
        parts.map_or((&self.message, None), |(cause, fix)| (cause, Some(fix)))
    }

    /// The error behind a failure whose message is a displayed finding. Any other is about the whole spec.
    pub fn of_failure(failure: &Failure) -> Self {
        let named =
            failure.message.split_once(": ").filter(|(path, _)| path.starts_with("spec") && !path.contains(' '));
        let (path, message) = named.unwrap_or(("spec", &failure.message));
        Self::error(path, message)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_and_its_fix_come_apart_as_they_were_joined() {
        for cause in ["is empty", r#"has "a; b""#] {
            let finding = Finding::error("spec.title", cause);
            assert_eq!(finding.cause_and_fix(), (cause, None));
            assert_eq!(finding.with_fix(r#"write "c""#).cause_and_fix(), (cause, Some(r#"write "c""#)));
        }
    }

    #[test]
    fn a_finding_comes_back_from_the_failure_that_displays_it() {
        let finding = Finding::error("spec.data[0].model", "is not valid: no type").with_fix("add one");
        assert_eq!(Finding::of_failure(&Failure::invalid(finding.to_string())), finding);
        for message in ["no field", "the key: is missing", "spec is wrong: no type"] {
            assert_eq!(Finding::of_failure(&Failure::invalid(message)), Finding::error("spec", message));
        }
    }
}
