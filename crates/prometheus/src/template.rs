//! The Go templates in a rule's labels and annotations.
//!
//! Only actions, the parts between `{{` and `}}`, are looked at. The text around them is prose.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static ACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\{\{.*?\}\}"));
static VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$value\b|(?<before>\{\{-?|[\s(|])\.Value\b"));
static SERVER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$external(Labels|URL)\b|\.External(Labels|URL)\b|[\s{(|]query\b"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

/// Puts `replacement` wherever an action reads the alert's value, as `$value` or as `.Value`.
pub fn replace_value(template: &str, replacement: &str) -> String {
    let value = |found: &Captures<'_>| format!("{}{replacement}", found.name("before").map_or("", |it| it.as_str()));
    ACTION.replace_all(template, |action: &Captures<'_>| VALUE.replace_all(&action[0], value).into_owned()).into_owned()
}

/// Whether an action uses what only a Prometheus server has: `query`, or its external labels or URL.
pub fn needs_server(template: &str) -> bool {
    ACTION.find_iter(template).any(|action| SERVER.is_match(action.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_is_replaced_only_where_an_action_reads_it() {
        for (template, expected) in [
            ("{{ $value | humanize }} {{.Value}} {{- (.Value) }}", "{{ $1 | humanize }} {{$1}} {{- ($1) }}"),
            ("$value {{ $values }} {{ $x.Value }} {{ $value", "$value {{ $values }} {{ $x.Value }} {{ $value"),
        ] {
            assert_eq!(replace_value(template, "$1"), expected);
        }
    }

    #[test]
    fn prose_about_a_query_needs_no_server() {
        assert!(needs_server("{{ with query \"up\" }}{{ end }}") && needs_server("{{ $externalURL }}"));
        assert!(!needs_server("the query of {{ $labels.query }} is slow"));
    }
}
