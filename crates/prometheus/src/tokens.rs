//! The tokens of PromQL and LogQL, with their places in the text.
//!
//! The parser's tree has no positions, and printing it would lose a query's layout and comments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?xs)
          \#[^\n]*
        | "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `[^`]*`
        | [A-Za-z_:][A-Za-z0-9_:]*
        | \.?[0-9][A-Za-z0-9_.]* | \$\{[^}]*\} | \$[A-Za-z0-9_]+
        | [=!]~ | [=!<>]= | \|[=~>] | !> | \S"#,
    )
    .expect("the pattern is a valid constant")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    String,
    /// A name or a keyword.
    Word,
    /// A number, a duration or a dashboard variable.
    Value,
    Symbol,
}

/// A query's tokens, without its comments.
pub(crate) struct Tokens<'a> {
    query: &'a str,
    all: Vec<(Class, Range<usize>)>,
}

impl<'a> Tokens<'a> {
    pub fn new(query: &'a str) -> Self {
        let (mut all, mut at, mut in_range) = (Vec::new(), 0, false);
        while let Some(found) = TOKEN.find_at(query, at) {
            let mut span = found.range();
            let class = match found.as_str().as_bytes() {
                [b'#', ..] => None,
                [b'"' | b'\'' | b'`', _, ..] => Some(Class::String),
                // A name may start with a colon, but in a subquery that is a sign of its own.
                [b':', ..] if in_range => {
                    span.end = span.start + 1;
                    Some(Class::Symbol)
                }
                [b'A'..=b'Z' | b'a'..=b'z' | b'_' | b':', ..] => Some(Class::Word),
                [b'0'..=b'9', ..] | [b'.' | b'$', _, ..] => Some(Class::Value),
                sign => {
                    in_range = sign == b"[" || in_range && sign != b"]";
                    Some(Class::Symbol)
                }
            };
            at = span.end;
            all.extend(class.map(|class| (class, span)));
        }
        Self { query, all }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn class(&self, at: usize) -> Option<Class> {
        self.all.get(at).map(|(class, _)| *class)
    }

    /// Where in the query these tokens are.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let (first, last) = (self.all.get(tokens.start), self.all.get(tokens.end.wrapping_sub(1)));
        first.zip(last).filter(|_| !tokens.is_empty()).map_or(0..0, |((_, first), (_, last))| first.start..last.end)
    }

    /// These tokens as they are written.
    pub fn source(&self, tokens: Range<usize>) -> &'a str {
        &self.query[self.span(tokens)]
    }

    /// One token as it is written; empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.source(at..at.saturating_add(1))
    }

    /// Whether the token is one of these keywords, which may be written in any case.
    pub fn is(&self, at: usize, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.text(at).eq_ignore_ascii_case(keyword))
    }

    /// For each bracket, the position of its partner. `None` if they do not pair up.
    pub fn partners(&self) -> Option<Vec<usize>> {
        let (mut partners, mut open) = (Vec::from_iter(0..self.len()), Vec::new());
        for at in 0..self.len() {
            match self.text(at) {
                "(" => open.push((at, ")")),
                "[" => open.push((at, "]")),
                "{" => open.push((at, "}")),
                closing @ (")" | "]" | "}") => {
                    let (opening, _) = open.pop().filter(|(_, expected)| *expected == closing)?;
                    partners.swap(opening, at);
                }
                _ => {}
            }
        }
        open.is_empty().then_some(partners)
    }
}
