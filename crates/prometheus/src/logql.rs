//! LogQL, as far as it can be told from PromQL.

use crate::tokens::{Class, Tokens};

/// Whether `query` has what only LogQL has: a pipeline, a line filter or a function that counts bytes.
pub fn is_logql(query: &str) -> bool {
    let tokens = Tokens::new(query);
    let has_stream = (0..tokens.len()).any(|at| tokens.text(at) == "{");
    has_stream
        && (0..tokens.len()).any(|at| match tokens.text(at) {
            "|" | "|=" | "|~" | "|>" | "!>" => true,
            "}" | "]" => tokens.is(at + 1, &["!=", "!~"]) && tokens.class(at + 2) == Some(Class::String),
            "bytes_rate" | "bytes_over_time" => tokens.text(at + 1) == "(",
            _ => false,
        })
}

/// As [`is_logql`], or it has a range over a selector that names no metric. PromQL allows that too,
/// but has little use for it.
pub fn may_be_logql(query: &str) -> bool {
    let tokens = Tokens::new(query);
    let is_stream = |open: usize| {
        let close = (open..tokens.len()).find(|at| matches!(tokens.text(*at), "}" | "__name__"));
        close.is_some_and(|close| tokens.text(close) == "}" && tokens.text(close + 1) == "[")
    };
    let first = (1..tokens.len()).find(|at| tokens.text(*at) == "{");
    is_logql(query) || first.is_some_and(|open| tokens.text(open - 1) == "(" && is_stream(open))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_promql_lacks_makes_a_query_logql() {
        for query in [r#"rate({a="b"} |= "x" [5m])"#, r#"rate({a="b"} != `x` [5m])"#, r#"bytes_rate({a="b"}[1m])"#] {
            assert!(is_logql(query), "{query}");
        }
        for query in
            [r#"x{a=~"b|c"} != 1"#, r#"rate({a="b"}[5m])"#, r#"sum(rate({__name__="x"}[5m]))"#, "x{} # a | b", "a || b"]
        {
            assert!(!is_logql(query), "{query}");
            assert_eq!(may_be_logql(query), query.starts_with("rate"), "{query}");
        }
    }
}
