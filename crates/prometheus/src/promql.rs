//! PromQL as people write it in dashboards and rules: with variables such as `$job` still in it.

use std::sync::LazyLock;

use promql_parser::parser::Expr;
use regex::{Captures, Regex};

/// The longest query that is parsed.
pub const MAX_LENGTH: usize = 64 * 1024;

/// The most operators and brackets in a query that is parsed. Syntax trees are walked
/// recursively, so this bounds the stack they need.
pub const MAX_OPERATORS: usize = 1000;

/// Quoted strings and comments, which are left alone, or a variable: `$a`, `${a:format}`, `[[a]]`.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?xs)
          (?<literal> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `[^`]*` | \#[^\n]* )
        | \$\{ (?<braced> [A-Za-z0-9_.]+ ) (?::[^}]*)? \}
        | \$ (?<bare> [A-Za-z0-9_]+ )
        | \[\[ (?<old> [A-Za-z0-9_]+ ) (?::[^\]]*)? \]\]"#,
    )
    .expect("the pattern is a valid constant")
});

static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[-+*/%^<>(\[]|==|!=|(?i-u:\b(?:and|or|unless|atan2)\b)").expect("the pattern is a valid constant")
});

/// Parses a query, after replacing the variables outside its strings by values of the right type.
///
/// Variables inside strings stay as they are, so a caller can tell a templated matcher from a
/// literal one. A variable that stands for a name becomes a name starting with [`VARIABLE`].
pub fn parse(query: &str) -> Result<Expr, String> {
    if query.len() > MAX_LENGTH {
        return Err(format!("the query is longer than {MAX_LENGTH} bytes"));
    }
    let code = TOKEN.replace_all(query, " ");
    if OPERATOR.find_iter(&code).nth(MAX_OPERATORS).is_some() {
        return Err(format!("the query has more than {MAX_OPERATORS} operators and brackets"));
    }
    let query = substitute(query);
    // The parser panics on a few inputs, such as a range of 1e99 seconds.
    std::panic::catch_unwind(|| promql_parser::parser::parse(&query))
        .unwrap_or_else(|_| Err("a number in the query is out of range".into()))
}

/// Says what is wrong with a query's syntax, if anything.
pub fn check(query: &str) -> Result<(), String> {
    parse(query).map(drop)
}

/// How the names that [`parse`] puts in place of variables begin.
pub const VARIABLE: &str = "__variable_";

/// Whether a pattern has what Go's regular expressions take and the parser's do not. [`parse`]
/// puts one in its place that matches any value.
pub(crate) fn is_go_only(pattern: &str) -> bool {
    [r"\Q", r"\w-", r"\d-", r"\s-"].iter().any(|part| pattern.contains(part)) && {
        let text = pattern.trim_matches(['"', '\'', '`']);
        Regex::new(&if pattern.starts_with('`') { text.to_owned() } else { text.replace(r"\\", r"\") }).is_err()
    }
}

fn substitute(query: &str) -> String {
    let replace = |found: &Captures| {
        let whole = found.get_match();
        let Some(name) = ["braced", "bare", "old"].iter().find_map(|group| found.name(group)) else {
            let is_go_pattern = query[..whole.start()].trim_end().ends_with('~') && is_go_only(whole.as_str());
            return if is_go_pattern { r#"".+""# } else { whole.as_str() }.to_owned();
        };
        let (before, after) = (query[..whole.start()].trim_end(), &query[whole.end()..]);
        let in_range = before.rfind('[') > before.rfind([']', '"', '}']);
        let has_unit = after.starts_with(['s', 'm', 'h', 'd', 'w', 'y']);
        match name.as_str() {
            _ if in_range && has_unit => "5".to_owned(),
            _ if in_range || before.ends_with("offset") => "5m".to_owned(),
            "__interval" | "__rate_interval" | "__range" | "__interval_ms" | "__rate_interval_ms" | "__range_s"
            | "__range_ms" | "__from" | "__to" => "300".to_owned(),
            name => format!("{VARIABLE}{}", name.replace('.', "_")),
        }
    };
    TOKEN.replace_all(query, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn variables_are_tolerated_wherever_grafana_takes_them() {
        for query in [
            "rate(x[$__rate_interval])",
            r#"x{a=~"[\\w-.]+", b!~`\Q(\E`}"#,
            "rate(x[${__rate_interval}]) / $__range_s",
            "increase(x[${__range_s}s] offset $shift)",
            "max_over_time(x[$__range:$__interval])",
            "sum by ($group) (${bowline.namespace}_total{cluster=\"${bowline.cluster}\"})",
            "x{pod=~\"$pod\", a=\"[\"} > $limit # $comment",
            "rate(x[[[window]]])",
        ] {
            assert_eq!(check(query), Ok(()), "{query}");
        }
    }

    #[test]
    fn variables_in_strings_stay_visible() {
        assert_eq!(parse("up{job=\"$job\"}").unwrap().to_string(), "up{job=\"$job\"}");
    }

    #[test]
    fn mistakes_are_refused() {
        for query in ["", "rate(x)", "sum(x", "x{a=}", "rat(x[5m])", "x[1e99]"] {
            assert!(check(query).is_err(), "{query}");
        }
    }

    #[test]
    fn the_deepest_query_allowed_fits_a_small_stack_and_a_deeper_one_is_refused() {
        let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(check(&nested(MAX_OPERATORS)), Ok(()));
        assert!(check(&nested(20_000)).unwrap_err().contains("more than 1000 operators"));
        assert!(check(&"x or ".repeat(5000)).unwrap_err().contains("more than 1000 operators"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_panics(query in r#"([a-c0-9é \[\]{}()"'$:=~+@.]|offset|\$__range|\$\{a\}){0,24}"#) {
            let _ = check(&query);
        }
    }
}
