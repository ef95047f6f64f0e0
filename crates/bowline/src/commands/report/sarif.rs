//! SARIF 2.1.0, which code scanning and editors read.

use std::collections::BTreeSet;

use bowline_engine::tooling::review::Check;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Digest, Level, Note};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn render(digest: &Digest) -> String {
    let rule = |label: &str| {
        let check = Check::ALL.iter().find(|check| check.name() == label);
        json!({"id": id(label), "shortDescription": {"text": check.map_or(label, |check| check.summary())}})
    };
    let rules: Value = BTreeSet::from_iter(digest.notes.iter().map(|note| note.label)).into_iter().map(rule).collect();
    let run = json!({
        "tool": {"driver": {"name": "bowline", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "automationDetails": {"id": format!("bowline/{}/", digest.command)},
        "columnKind": "unicodeCodePoints",
        "results": digest.notes.iter().map(result).collect::<Value>(),
    });
    format!(
        "{:#}\n",
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
    )
}

fn id(label: &str) -> String {
    label.replace(' ', "-")
}

fn result(note: &Note) -> Value {
    let level = match note.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "note",
    };
    // In a message, braces stand for arguments and `[text](target)` is a link.
    let text = format!("{}\n{}", note.title(), note.text).trim_end().replace('{', "{{").replace('}', "}}");
    let text =
        if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text };
    let place = json!({
        "artifactLocation": {"uri": utf8_percent_encode(&note.file, IN_PATH).to_string()},
        "region": {"startLine": note.line.unwrap_or(1), "startColumn": note.column.unwrap_or(1)},
    });
    json!({"ruleId": id(note.label), "level": level, "message": {"text": text}, "locations": [{"physicalLocation": place}]})
}
