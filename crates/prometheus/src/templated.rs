//! Telling text that holds a dashboard variable from literal text.

/// How the names that [`parse`](crate::promql::parse) puts in place of variables begin.
pub const VARIABLE: &str = "__variable_";

/// Whether `text` holds a variable: `$a`, `${a}`, `[[a]]` or `{{.a}}`. A closing `$` is none.
pub fn is_templated(text: &str) -> bool {
    let variable = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '{'));
    text.split('$').skip(1).any(variable) || ["{{", "[[", VARIABLE].iter().any(|opening| text.contains(opening))
}
