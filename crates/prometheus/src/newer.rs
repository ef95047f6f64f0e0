//! What Prometheus 3 has and the parser lacks: arithmetic on durations, as in `x[2 * 15m]`, and the
//! operators `</` and `>/`, which trim a histogram.

use std::borrow::Cow;
use std::ops::Range;

use crate::duration;
use crate::tokens::{Class, Tokens};

/// Nothing that reads a parsed query depends on how long its ranges are.
const STAND_IN: &str = " 5m ";

/// `query` with a plain duration in place of each one that is calculated, and with `/` for a trim,
/// which takes the same operands. What is malformed stays, for the parser to refuse.
/// The caller has bounded the number of brackets.
pub(crate) fn simplified(query: &str) -> Cow<'_, str> {
    let tokens = Tokens::new(query);
    let (mut out, mut copied, mut at, mut in_range) = (String::new(), 0, 0, false);
    while at < tokens.len() {
        if matches!(tokens.source(at..at + 2), "</" | ">/") {
            let sign = tokens.span(at..at + 1);
            out.push_str(&query[copied..sign.start]);
            copied = sign.end;
        }
        let parts = match tokens.text(at) {
            "[" => {
                in_range = true;
                sum(&tokens, at + 1).filter(|end| matches!(tokens.text(*end), "]" | ":"))
            }
            ":" if in_range => sum(&tokens, at + 1).filter(|end| tokens.text(*end) == "]"),
            // Operators after an offset belong to the query, unless they are in parentheses.
            _ if tokens.is(at, &["offset"]) && follows_selector(&tokens, at) => operand(&tokens, at + 1),
            other => {
                in_range &= other != "]";
                None
            }
        };
        at += 1;
        if let Some(end) = parts.filter(|end| *end > at + 1) {
            let Range { start, end: stop } = tokens.span(at..end);
            out.extend([&query[copied..start], STAND_IN]);
            (copied, at) = (stop, end);
        }
    }
    if copied == 0 { query.into() } else { (out + &query[copied..]).into() }
}

fn follows_selector(tokens: &Tokens<'_>, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    matches!(tokens.text(before), "]" | "}" | ")") || matches!(tokens.class(before), Some(Class::Word | Class::Value))
}

/// Where the operands and operators that start at `at` end.
fn sum(tokens: &Tokens<'_>, at: usize) -> Option<usize> {
    let mut end = operand(tokens, at)?;
    while matches!(tokens.text(end), "+" | "-" | "*" | "/" | "%" | "^") {
        if matches!(tokens.text(end), "/" | "%") && tokens.text(end + 1) == "0" {
            return None;
        }
        end = operand(tokens, end + 1)?;
    }
    Some(end)
}

fn operand(tokens: &Tokens<'_>, mut at: usize) -> Option<usize> {
    let then = |at: usize, sign: &str| (tokens.text(at) == sign).then_some(at + 1);
    while matches!(tokens.text(at), "+" | "-") {
        at += 1;
    }
    match tokens.text(at).to_ascii_lowercase().as_str() {
        "(" => then(sum(tokens, at + 1)?, ")"),
        "step" | "range" => then(then(at + 1, "(")?, ")"),
        "min" | "max" | "min_of" | "max_of" => {
            let second = then(sum(tokens, then(at + 1, "(")?)?, ",")?;
            then(sum(tokens, second)?, ")")
        }
        value => duration::parse_or_seconds(value).map(|_| at + 1),
    }
}
