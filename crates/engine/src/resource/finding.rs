//! What a check has to say of a manifest.

use std::fmt;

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
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}
