//! What is wrong with one field of a manifest.

use serde::Serialize;
use serde_json::Value;

/// Whether a problem stops the manifest from working.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A cause, the field that it concerns, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    /// A path such as `spec.data[0].refId`; empty for the whole document.
    pub field: String,
    pub message: String,
    pub hint: Option<String>,
    /// The name of the check, if a resource can silence it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<&'static str>,
}

impl Problem {
    pub fn error(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, field: field.into(), message: message.into(), hint: None, check: None }
    }

    pub fn warning(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(field, message) }
    }

    /// For a null where none is meant to be, which the two ways of applying treat differently.
    pub fn null(field: String) -> Self {
        Self::warning(field, "has no value")
            .hint("remove it: kubectl apply takes that, but server-side apply, as in Flux, does not")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Offers what was probably meant, if anything was close, in place of the hint so far.
    pub fn suggest(self, meant: Option<&str>) -> Self {
        match meant {
            Some(meant) => self.hint(format!("did you mean {meant:?}?")),
            None => self,
        }
    }

    /// Severity, cause and hint on one line.
    pub fn line(&self) -> String {
        let severity = if self.is_error() { "error" } else { "warning" };
        format!("{severity}: {self}{}", self.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.field.is_empty() {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)
    }
}

/// The choice that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > 200 {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let written = fold(written);
    let distances = choices.into_iter().map(|choice| (strsim::osa_distance(&written, &fold(choice)), choice));
    let is_close = |(distance, choice): &(usize, &str)| {
        *distance <= written.len().div_ceil(4) || written.len() > 3 && fold(choice).starts_with(&written)
    };
    distances.filter(is_close).min().map(|(_, choice)| choice)
}

/// A value's type, for a message. Text is left out, since it may be a credential.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(value) => format!("the boolean {value}"),
        Value::Number(value) => format!("the number {value}"),
        Value::String(_) => "a string".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "a mapping".to_owned(),
    }
}
