//! PromQL as people write it in dashboards and rules: with variables such as `$job` still in it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use promql_parser::parser::Expr;
use promql_parser::util::unquote_string;
use regex::{Captures, Regex};

pub use crate::templated::VARIABLE;
use crate::templated::is_templated;
use crate::tokens::{Class, Tokens};
use crate::{go_regex, newer};

/// The longest query that is parsed.
pub const MAX_LENGTH: usize = 64 * 1024;

/// The most operators and brackets in a query that is parsed. Syntax trees are walked
/// recursively, so this bounds the stack they need.
pub const MAX_OPERATORS: usize = 1000;

/// The longest query whose tree is kept for the next call. Copying a tree takes stack too.
const MAX_REMEMBERED: usize = 512;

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
    thread_local! {
        /// Several checks in a row read the same query, and parsing is most of their work.
        static LAST: RefCell<Option<(String, Result<Expr, String>)>> = const { RefCell::new(None) };
    }
    if let Some((_, known)) = LAST.with_borrow(|last| last.as_ref().filter(|(text, _)| text == query).cloned()) {
        return known;
    }
    let parsed = parse_anew(query);
    LAST.set((query.len() <= MAX_REMEMBERED).then(|| (query.to_owned(), parsed.clone())));
    parsed
}

fn parse_anew(query: &str) -> Result<Expr, String> {
    if query.len() > MAX_LENGTH {
        return Err(format!("the query is longer than {MAX_LENGTH} bytes"));
    }
    let code = TOKEN.replace_all(query, " ");
    if OPERATOR.find_iter(&code).nth(MAX_OPERATORS).is_some() {
        return Err(format!("the query has more than {MAX_OPERATORS} operators and brackets"));
    }
    check_patterns(query)?;
    let query = substitute(query);
    // The parser panics on a few inputs, such as a range of 1e99 seconds.
    let attempt = |query: &str| {
        std::panic::catch_unwind(|| promql_parser::parser::parse(query))
            .unwrap_or_else(|_| Err("a number in the query is out of range".into()))
    };
    attempt(&query).or_else(|cause| match newer::simplified(&query) {
        Cow::Owned(simpler) => attempt(&simpler),
        Cow::Borrowed(_) => Err(cause),
    })
}

/// Refuses a matcher's pattern that Go would refuse. One with a variable in it is not judged.
fn check_patterns(query: &str) -> Result<(), String> {
    let literals = TOKEN.captures_iter(query).filter_map(|found| found.name("literal"));
    for literal in literals.filter(|literal| query[..literal.start()].trim_end().ends_with('~')) {
        if let Some(pattern) = unquoted(literal.as_str()).filter(|pattern| !is_templated(pattern)) {
            go_regex::check(&pattern).map_err(|cause| format!("illegal regex {pattern:?}: {cause}"))?;
        }
    }
    Ok(())
}

fn unquoted(literal: &str) -> Option<String> {
    unquote_string(literal).ok()
}

/// The token at `at`: a word as it is, or a string without its quotes and escapes.
pub(crate) fn word_or_string(tokens: &Tokens<'_>, at: usize) -> Option<String> {
    match tokens.class(at)? {
        Class::Word => Some(tokens.text(at).to_owned()),
        Class::String => match parse(tokens.text(at)) {
            Ok(Expr::StringLiteral(literal)) => Some(literal.val),
            _ => None,
        },
        Class::Value | Class::Symbol => None,
    }
}

/// Says which bracket or quote is left open. That is a mistake in every dialect, and whatever the
/// variables stand for.
pub fn check_brackets(query: &str) -> Result<(), String> {
    let tokens = Tokens::new(query);
    if (0..tokens.len()).any(|at| matches!(tokens.text(at), "\"" | "'" | "`")) {
        return Err("a string is not closed".into());
    }
    tokens.partners().map(drop).ok_or_else(|| "its brackets do not pair up".into())
}

/// A dashboard variable in a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable<'a> {
    /// As it is written, such as `${job:regex}`.
    pub text: &'a str,
    pub name: &'a str,
    /// It stands in a matcher's value, where it may also be meant as text.
    pub is_quoted: bool,
}

/// The variables outside strings, and those in the values of matchers.
pub fn variables(query: &str) -> Vec<Variable<'_>> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^\w\\$])(\$[A-Za-z_]\w*)|(\$\{[A-Za-z_][^}]*\})").expect("the pattern is a valid constant")
    });
    fn variable(text: &str, is_quoted: bool) -> Variable<'_> {
        let name = text.trim_matches(['$', '{', '}']).split(':').next().unwrap_or_default();
        Variable { text, name, is_quoted }
    }
    let (tokens, mut found) = (Tokens::new(query), Vec::new());
    for at in 0..tokens.len() {
        match (tokens.class(at), tokens.text(at)) {
            (Some(Class::Value), text) if text.starts_with('$') => found.push(variable(text, false)),
            (Some(Class::String), text) if tokens.is(at.wrapping_sub(1), &["=", "!=", "=~", "!~"]) => {
                let quoted = QUOTED.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
                found.extend(quoted.map(|found| variable(found.as_str(), true)));
            }
            _ => {}
        }
    }
    found
}

/// Checks the query of a dashboard's panel. A variable there may stand for any part of a query, so
/// of one that has such a variable only the brackets are judged.
pub fn check_templated(query: &str) -> Result<(), String> {
    let is_free = |variable: &Variable<'_>| !variable.is_quoted && !variable.name.starts_with("__");
    check(query).or_else(|cause| {
        if query.contains("[[") || variables(query).iter().any(is_free) { check_brackets(query) } else { Err(cause) }
    })
}

/// Says what is wrong with a query's syntax, if anything.
pub fn check(query: &str) -> Result<(), String> {
    parse(query).map(drop)
}

/// Whether a pattern has what Go's regular expressions take and the parser's do not. [`parse`]
/// puts one in its place that matches any value.
pub(crate) fn is_go_only(pattern: &str) -> bool {
    unquoted(pattern).is_some_and(|pattern| {
        let is_plain = !pattern.contains(['\\', '[', '{']) && !pattern.contains("(?");
        !is_plain && go_regex::check(&pattern).is_ok() && Regex::new(&format!("^(?:{pattern})$")).is_err()
    })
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
        for query in ["", "rate(x)", "sum(x", "x{a=}", "rat(x[5m])", "x[1e99]", "x[2 *]", "x[1m / 0]", r#"x{a=~"b**"}"#]
        {
            assert!(check(query).is_err(), "{query}");
        }
    }

    #[test]
    fn durations_may_be_calculated_and_histograms_trimmed() {
        for query in
            ["h </ 2 >/ 1", "rate(x[2 * 15m])", "x offset -(1h + 5m) > 1", "max_over_time(x[(1h):max_of(step(), 1m)])"]
        {
            assert_eq!(check(query), Ok(()), "{query}");
        }
    }

    #[test]
    fn variables_are_told_from_other_dollars() {
        let query = r#"label_replace(x{a=~"$job|b$", c="SQL$EXPRESS"}[${w:raw}], "a", "$one", "b", "(?P<one>.*)")"#;
        let found: Vec<_> = variables(query).iter().map(|it| (it.name, it.is_quoted)).collect();
        assert_eq!(found, [("job", true), ("w", false)]);
        assert_eq!(check_templated("$function(x{$filter}) $operator 1"), Ok(()));
        assert!(check_templated("$function(x").is_err() && check_templated("rat(x[$__interval])").is_err());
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
