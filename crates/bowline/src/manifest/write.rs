//! Writes manifests as a person would: the naming fields first, long text as blocks, and quotes
//! exactly where kubectl would otherwise read something else.

use std::fmt::Write as _;

use bowline_engine::tooling::KeyOrder;
use serde_json::{Map, Value};

use super::scalar::{self, Dialect};

/// The keys of every kind. They rank before the kind's own.
const COMMON: KeyOrder =
    KeyOrder { first: &["apiVersion", "kind", "metadata", "name", "namespace", "connectionRef"], last: &["spec"] };

/// `value` as one YAML document, with its keys in the `order` of its kind.
pub fn to_yaml(value: &Value, order: KeyOrder) -> String {
    let mut out = String::new();
    block(&mut out, value, 0, order);
    out
}

/// Writes `value`, whose first line is already indented.
fn block(out: &mut String, value: &Value, indent: usize, order: KeyOrder) {
    let margin = |out: &mut String, index: usize| {
        out.extend(std::iter::repeat_n(' ', if index == 0 { 0 } else { indent }));
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (index, (key, value)) in ordered(fields, order).into_iter().enumerate() {
                margin(out, index);
                inline(out, key);
                out.push(':');
                if is_nested(value) {
                    let _ = write!(out, "\n{:1$}", "", indent + 2);
                } else {
                    out.push(' ');
                }
                block(out, value, indent + 2, order);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                margin(out, index);
                out.push_str("- ");
                block(out, item, indent + 2, order);
            }
        }
        Value::String(text) if indent > 0 && fits_literal(text) => {
            out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
            for line in text.lines() {
                let width = if line.is_empty() { 0 } else { indent };
                let _ = writeln!(out, "{:width$}{line}", "");
            }
        }
        Value::String(text) => {
            inline(out, text);
            out.push('\n');
        }
        other => {
            let _ = writeln!(out, "{other}");
        }
    }
}

fn ordered(fields: &Map<String, Value>, order: KeyOrder) -> Vec<(&String, &Value)> {
    let position = |common: &[&str], own: &[&str], key: &str| common.iter().chain(own).position(|known| *known == key);
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| {
        (position(COMMON.last, order.last, key), position(COMMON.first, order.first, key).unwrap_or(usize::MAX), *key)
    });
    fields
}

fn is_nested(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

/// Whether YAML 1.1, YAML 1.2 and a terminal all take `c` for an ordinary character.
fn is_printable(c: char) -> bool {
    !crate::terminal::is_hidden(c) && !matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn fits_literal(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    text.contains('\n')
        && !body.is_empty()
        && !body.starts_with(char::is_whitespace)
        && !body.rsplit('\n').next().is_some_and(|last| last.trim().is_empty())
        && body.chars().all(|c| is_printable(c) || matches!(c, '\n' | '\t'))
}

fn fits_plain(text: &str) -> bool {
    // Other YAML 1.1 readers take `1:30` for a number and `2026-01-02` for a date.
    let numeric = |c: char| c.is_ascii_digit() || matches!(c, ':' | '-' | '.' | 'T' | 'Z' | '+');
    let looks_typed = text.starts_with(|c: char| c.is_ascii_digit()) && text.chars().all(numeric);
    text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '/' | '$' | '('))
        && !text.ends_with(|c: char| c.is_whitespace() || c == ':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !looks_typed
        && matches!(scalar::resolve(text, Dialect::Kubectl), Some(Value::String(_)))
}

fn inline(out: &mut String, text: &str) {
    let printable = text.chars().all(is_printable);
    if printable && fits_plain(text) {
        out.push_str(text);
    } else if printable && text.contains(['"', '\\']) {
        let _ = write!(out, "'{}'", text.replace('\'', "''"));
    } else {
        out.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
                c if is_printable(c) => out.push(c),
                c => {
                    let _ = write!(out, "\\u{:04X}", u32::from(c));
                }
            }
        }
        out.push('"');
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::manifest::read::documents;

    #[test]
    fn a_manifest_reads_from_the_top_down() {
        let manifest = json!({
            "spec": {"data": [{"model": {}, "refId": "N"}], "threshold": "> 1", "title": "é $x", "note": "a\nb\n"},
            "metadata": {"name": "007"}, "kind": "K", "apiVersion": "g/v1",
        });
        let expected = "apiVersion: g/v1\nkind: K\nmetadata:\n  name: \"007\"\nspec:\n  title: é $x\n  \
            threshold: \"> 1\"\n  note: |\n    a\n    b\n  data:\n    - refId: \"N\"\n      model: {}\n";
        let order = KeyOrder { first: &["title", "refId", "threshold"], last: &["data", "model"] };
        assert_eq!(to_yaml(&manifest, order), expected);
    }

    fn awkward_text() -> impl Strategy<Value = String> {
        let pieces = [
            "a", "é", "no", "y", "0", "7", "e", ".", "_", " ", "\n", "\r\n", "\t", ":", "#", "-", "---", "'", "\"",
            "\\", "{", "[", "&", "*", "<<", "$", "|", "~", "\u{85}", "\u{a0}", "\u{feff}", "\0",
        ];
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..6).prop_map(|p| p.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_reads_back_the_same(key in awkward_text(), text in awkward_text()) {
            let value = json!({"k": {key: [text, [text, {"z": text}], 1.5, null]}, "last": text});
            let yaml = to_yaml(&value, KeyOrder::default());
            let read: Vec<_> = documents(&yaml, Dialect::Kubectl).into_iter().map(|d| d.map(|d| d.value).ok()).collect();
            prop_assert_eq!(read, vec![Some(value)], "{}", yaml);
        }

        #[test]
        fn no_text_makes_the_reader_panic(parts in prop::collection::vec(awkward_text(), 0..8)) {
            for error in documents(&parts.concat(), Dialect::Kubectl).into_iter().filter_map(Result::err) {
                prop_assert!(error.position.line >= 1 && !error.message.is_empty());
            }
        }
    }
}
