//! The two grammars of a matcher: Alertmanager's, which the service speaks, and the looser one
//! that fleet-management-operator admitted.

use bowline_prometheus::matcher::{Malformed, Matcher};

use super::{Op, SyntaxError};

/// A key, an operator and a value, without quotes.
pub(super) type Parts = (String, Op, String);

/// Reads one matcher as Alertmanager does.
pub(super) fn alertmanager(text: &str) -> Result<Parts, SyntaxError> {
    let Matcher { name, op, value } = text.parse().map_err(|malformed| {
        let error = match malformed {
            Malformed::DoubleEquals => SyntaxError::DoubleEquals,
            Malformed::SeveralEquals => SyntaxError::SeveralEquals,
            Malformed::Name => SyntaxError::Key,
            Malformed::Operator => SyntaxError::Operator,
            Malformed::Value => SyntaxError::Value,
        };
        error(text.trim().to_owned())
    })?;
    Ok((name, op, value))
}

/// Reads a key of letters, digits, `_` and `.`, an operator, and whatever follows as the value.
pub(super) fn loose(text: &str) -> Option<Parts> {
    let text = text.trim();
    let (key, rest) = text.split_at(text.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'))?);
    let (op, value) = Op::split(rest).map(|(op, value)| (op, value.trim()))?;
    let is_whole = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !value.is_empty();
    is_whole.then(|| (key.to_owned(), op, strip_quotes(value)))
}

/// Whether the loose grammar's reading is likelier a mistake: `==`, or two matchers in one text.
pub(super) fn is_doubtful(text: &str) -> bool {
    text.contains("==") || (text.matches('=').count() > 1 && !["!=", "=~", "!~"].iter().any(|op| text.contains(op)))
}

/// Strips one pair of double quotes. Unknown escapes stay, so that `"\d+"` is still a pattern.
fn strip_quotes(value: &str) -> String {
    let Some(inner) = value.strip_prefix('"').and_then(|v| v.strip_suffix('"')) else {
        return value.to_owned();
    };
    let mut text = String::with_capacity(inner.len());
    let mut chars = inner.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(c));
    }
    text
}
