//! The Go templates in a rule's labels and annotations.
//!
//! Only actions, the parts between `{{` and `}}`, are looked at. The text around them is prose.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// One token inside an action. A chain of fields, as in `$a.b.c`, is one token.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\}\}|:=|\)[\w.]*|[$\w.]+|[^\s-]"#)
        .expect("the pattern is a valid constant")
});

/// Puts `replacement` wherever an action reads the alert's value, as `$value`, `.Value` or `$.Value`.
/// A `$value` that the template declares itself, and the `.Value` of a loop's item, stay.
pub fn replace_value(template: &str, replacement: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (span, name) in globals(template) {
        if matches!(name, "$value" | ".Value") {
            replaced.extend([&template[copied..span.start], replacement]);
            copied = span.end;
        }
    }
    replaced + &template[copied..]
}

/// Whether an action uses what only a Prometheus server has: `query`, or its external labels or URL.
pub fn needs_server(template: &str) -> bool {
    let only_there = ["query", "$externalLabels", "$externalURL", ".ExternalLabels", ".ExternalURL"];
    globals(template).iter().any(|(_, name)| only_there.contains(name))
}

/// Each use of a function, a variable or a field that the server provides, with the fields that
/// follow it, as in `$labels.job`. `$.Labels` is given as `.Labels`.
pub fn uses(template: &str) -> Vec<(Range<usize>, &str)> {
    let whole = |(span, _): (Range<usize>, &str)| {
        let end = TOKEN.find_at(template, span.start).map_or(span.end, |token| token.end());
        let text = &template[span.start..end];
        (span.start..end, text.strip_prefix('$').filter(|rest| rest.starts_with('.')).unwrap_or(text))
    };
    globals(template).into_iter().map(whole).collect()
}

/// What an action does with one of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It is the whole action.
    Printed,
    /// It goes to a function that needs a number there.
    Number,
    Other,
}

/// The role of the operand that starts at the byte `at`.
pub fn role(template: &str, at: usize) -> Role {
    static VERB: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"%[-+# 0-9.]*[a-zA-Z%]").expect("the pattern is a valid constant"));
    let place = |action: Vec<Range<usize>>| Some((action.iter().position(|span| span.start == at)?, action));
    let Some((mut own, action)) = actions(template).into_iter().find_map(place) else { return Role::Other };
    let mut words = Vec::from_iter(action.into_iter().map(|span| &template[span]));
    while own > 0 && words[own - 1] == "(" && words.get(own + 1) == Some(&")") {
        words.remove(own + 1);
        own -= 1;
        words.remove(own);
    }
    if words.len() == 1 {
        return Role::Printed;
    }
    // What stands before it in its command: the function, and one word for each earlier argument.
    let (mut before, mut depth) = (Vec::new(), 0);
    for word in words[..own].iter().rev().copied() {
        match word {
            "(" | "|" | ":=" | "=" | "if" | "with" | "range" if depth == 0 => break,
            "(" => depth -= 1,
            _ if depth == 0 => before.insert(0, word),
            _ => {}
        }
        depth += usize::from(word.starts_with(')'));
    }
    // A pipe makes it the last argument of the next command.
    if before.is_empty() && words.get(own + 1) == Some(&"|") {
        before.extend(words[own + 2..].iter().take_while(|word| !matches!(**word, "|" | ")")));
    }
    let needs_number = match before.as_slice() {
        ["printf", format, earlier @ ..] => {
            let mut verbs = VERB.find_iter(format).map(|verb| verb.as_str()).filter(|verb| *verb != "%%");
            verbs.nth(earlier.len()).is_some_and(|verb| verb.ends_with(['d', 'e', 'E', 'f', 'F', 'g', 'G']))
        }
        ["gt" | "ge" | "lt" | "le" | "toTime" | "toDuration", ..] => true,
        ["eq" | "ne", others @ ..] => others.last().or(words.get(own + 1)).is_some_and(|it| it.parse::<f64>().is_ok()),
        [function, ..] => function.starts_with("humanize"),
        [] => false,
    };
    if needs_number { Role::Number } else { Role::Other }
}

/// What an `if`, a `range` or the like hides from the actions inside it.
#[derive(Default)]
struct Block<'a> {
    variables: Vec<&'a str>,
    /// `.` is something else than the alert.
    moves_dot: bool,
    /// This defines another template, which sees nothing of this one.
    apart: bool,
}

/// Each use of what the server provides: its functions, its variables and the alert's fields.
fn globals(template: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut blocks) = (Vec::new(), vec![Block::default()]);
    for action in actions(template) {
        let word = |index: usize| action.get(index).map_or("", |span| &template[span.clone()]);
        let keyword = word(usize::from(word(0) == "else"));
        if let ("else", Some(block)) = (word(0), blocks.last_mut()) {
            block.moves_dot = false;
        }
        // Declarations stand before `:=`, and take effect after the action.
        let declared = (0..action.len()).find(|index| matches!(word(*index), ":=" | "=")).unwrap_or(0);
        for span in &action[declared..] {
            let token = &template[span.clone()];
            let field = token.strip_prefix('$').filter(|rest| rest.starts_with('.'));
            let chain = field.unwrap_or(token);
            let name = &chain[..chain.match_indices('.').find(|(at, _)| *at > 0).map_or(chain.len(), |(at, _)| at)];
            let hidden = |block: &Block<'_>| {
                block.variables.contains(&name)
                    || (block.moves_dot && token.starts_with('.'))
                    || (block.apart && token.starts_with(['.', '$']))
            };
            if !blocks.iter().any(hidden) {
                found.push((span.start..span.end - (chain.len() - name.len()), name));
            }
        }
        match word(0) {
            "if" | "range" | "with" | "define" | "block" => blocks.push(Block::default()),
            "end" if blocks.len() > 1 => drop(blocks.pop()),
            _ => {}
        }
        if let Some(block) = blocks.last_mut() {
            block.moves_dot |= matches!(keyword, "range" | "with");
            block.apart |= matches!(keyword, "define" | "block");
            block.variables.extend((0..declared).map(word).filter(|word| word.starts_with('$')));
        }
    }
    found
}

/// The tokens of each action that is closed.
fn actions(template: &str) -> Vec<Vec<Range<usize>>> {
    let (mut actions, mut at) = (Vec::new(), 0);
    while let Some(start) = template[at..].find("{{") {
        let mut tokens = Vec::new();
        at += start + 2;
        loop {
            let Some(token) = TOKEN.find_at(template, at) else { return actions };
            at = token.end();
            if token.as_str() == "}}" {
                break;
            }
            tokens.push(token.range());
        }
        actions.push(tokens);
    }
    actions
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `V` marks each place that is to be replaced, and stands for what the case says.
    #[test]
    fn the_value_is_replaced_only_where_an_action_reads_it() {
        let marks = Regex::new(r"\bV\b").unwrap();
        for (value, marked) in [
            ("$value", "{{ V | humanize }} {{- printf \"%s }} $value\" V -}} {{/* $value */}}"),
            (".Value", "{{V}} {{- (V) }} {{ (first $x).Value }} {{ $x.Value }}"),
            ("$value", "$value {{ $values }} {{ V }} {{ $value"),
            ("$value", "{{ range $name, $value := $labels }}{{ $value }}{{ else }}{{ $value }}{{ end }}{{ V }}"),
            ("$value", "{{ if gt V 1.0 }}{{ $value := V | humanize }}{{ $value }}{{ end }}{{ V }}"),
            (".Value", "{{ with V }}{{ .Value }}{{ else }}{{ V }}{{ end }}{{ range $l }}{{ .Value }}{{ end }}{{ V }}"),
            ("$.Value", "{{ range $labels }}{{ V }}{{ end }}{{ define \"x\" }}{{ $.Value }}{{ end }}"),
        ] {
            let template = marks.replace_all(marked, regex::NoExpand(value));
            assert_eq!(replace_value(&template, "V"), marked);
        }
    }

    #[test]
    fn an_operand_is_printed_or_taken_for_a_number_or_neither() {
        let numbers = [
            "humanize $v",
            "$v | humanizePercentage",
            r#"$v | printf "%.2f""#,
            r#"printf "%s: 100%% %.2f" (print 1 2) ($v)"#,
            "if gt $v 5.0",
            "else if and true (eq $v 1.0)",
        ];
        let others = ["with $v", "$x := $v", r#"printf "%.2f %s" 1.0 $v"#, "humanize ($v).Value", "$v | print"];
        for (expected, actions) in
            [(Role::Printed, &["$v", "- ($v) -"][..]), (Role::Number, &numbers), (Role::Other, &others)]
        {
            for template in actions.iter().map(|action| format!("é {{{{ 1 }}}} {{{{{action}}}}}")) {
                assert_eq!(role(&template, template.find("$v").unwrap()), expected, "{template}");
            }
        }
    }

    #[test]
    fn prose_about_a_query_needs_no_server() {
        assert!(needs_server("{{ with query \"up\" }}{{ end }}") && needs_server("{{ $externalLabels.cluster }}"));
        assert!(!needs_server("the query of {{ $labels.query }} is {{ printf \"a query %s\" $value }}"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nothing_but_the_value_changes(template in r#"(\{\{|\}\}|[ é".$`(),=]|:=|\$value|range|else|end|/\*){0,20}"#) {
            prop_assert_eq!(replace_value(&template, "$value"), template);
        }
    }
}
