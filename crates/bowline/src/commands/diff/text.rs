//! The diff for people. Lines begin with `+` and `-`, so a Markdown `diff` block colours them too.

use std::time::Duration;

use bowline_engine::compare::{Difference, MASK};
use bowline_engine::tooling::KeyOrder;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::{Action, Change, Report};
use crate::commands::report::{Digest, Level, Note};
use crate::manifest::{Diagnostic, to_yaml};
use crate::terminal::Tone;

/// The most lines shown of one value. `-o json` has them all.
const MAX_LINES: usize = 60;
const CONTEXT: usize = 2;

/// Each action with its words in a heading and in the summary.
const WORDS: [(Action, Tone, &str, &str); 12] = [
    (Action::Create, Tone::Good, "create", "to create"),
    (Action::Update, Tone::Doubtful, "update", "to update"),
    (Action::Adopt, Tone::Doubtful, "adopt", "to adopt"),
    (Action::Delete, Tone::Bad, "delete", "to delete"),
    (Action::Orphan, Tone::Doubtful, "orphan", "to orphan"),
    (Action::HandOver, Tone::Doubtful, "hand over", "to hand over"),
    (Action::Conflict, Tone::Bad, "conflict", "in conflict"),
    (Action::Refused, Tone::Bad, "refused", "refused"),
    (Action::Wait, Tone::Doubtful, "wait", "waiting"),
    (Action::Error, Tone::Bad, "error", "not compared"),
    (Action::Unchanged, Tone::Plain, "unchanged", "unchanged"),
    (Action::Skipped, Tone::Plain, "skipped", "skipped (suspended, or no single remote object)"),
];

pub fn render(report: &Report) -> String {
    let mut out: String = report.problems.iter().map(Diagnostic::render).collect();
    report.changes.iter().for_each(|change| section(&mut out, change));
    out + &summary(report) + "\n"
}

/// The report for a pull request.
pub fn digest(report: &Report) -> Digest {
    let note = |change: &Change| {
        let (_, verb) = heading(change)?;
        let level = match change.action {
            Action::Error | Action::Conflict | Action::Refused => Level::Error,
            Action::Delete | Action::Orphan => Level::Warning,
            _ if change.replaces.is_some() => Level::Warning,
            _ => Level::Notice,
        };
        let (mut text, (file, line)) = (String::new(), change.start.clone());
        details(&mut text, change);
        let subject = format!("{} {}/{}", change.kind, change.namespace, change.name);
        Some(Note { level, label: verb, subject, file, line: Some(line), column: None, text, is_diff: true })
    };
    let notes = report.changes.iter().filter_map(note).chain(report.problems.iter().map(Note::from));
    Digest { command: "diff", summary: summary(report), notes: notes.collect() }
}

fn summary(report: &Report) -> String {
    let counted = |(action, _, _, words): &(Action, Tone, &str, &str)| {
        let count = report.changes.iter().filter(|change| change.action == *action).count();
        (count > 0).then(|| format!("{count} {words}"))
    };
    match WORDS.iter().filter_map(counted).collect::<Vec<_>>() {
        parts if parts.is_empty() => "Nothing was compared.".to_owned(),
        parts => parts.join(", ") + ".",
    }
}

fn line(out: &mut String, tone: Tone, text: impl AsRef<str>) {
    *out += &tone.paint(text.as_ref().trim_end());
    out.push('\n');
}

/// The verb for a change, if there is anything to say of it.
fn heading(change: &Change) -> Option<(Tone, &'static str)> {
    let has_news = !matches!(change.action, Action::Unchanged | Action::Skipped)
        || !change.cautions.is_empty()
        || change.backtest.is_some();
    WORDS.iter().find(|words| words.0 == change.action && has_news).map(|(_, tone, verb, _)| (*tone, *verb))
}

fn section(out: &mut String, change: &Change) {
    let Some((tone, verb)) = heading(change) else { return };
    let name = Tone::Strong.paint(format!("{} {}/{}", change.kind, change.namespace, change.name));
    let id = change.id.as_ref().map(|id| format!(", id {id}")).unwrap_or_default();
    *out += &format!("{} {name} {}\n", tone.paint(verb), Tone::Faint.paint(format!("({}{id})", change.source)));
    details(out, change);
    out.push('\n');
}

fn details(out: &mut String, change: &Change) {
    if let Some(message) = &change.message {
        line(out, Tone::Plain, format!("  {message}"));
    }
    if let Some(old) = &change.replaces {
        line(out, Tone::Bad, format!("  takes the place of {old}, which is then reclaimed"));
    }
    change.cautions.iter().for_each(|caution| line(out, Tone::Doubtful, format!("  caution: {caution}")));
    change.backtest.iter().flat_map(|it| it.lines()).for_each(|each| line(out, Tone::Plain, format!("  {each}")));
    if let Some(body) = &change.body {
        lines(out, Tone::Good, "+ ", &to_yaml(body, change.key_order));
    }
    if matches!(change.action, Action::Adopt | Action::Update)
        && change.differences.is_empty()
        && change.replaces.is_none()
        && change.message.is_none()
    {
        line(out, Tone::Faint, "  no field changes its meaning");
    }
    change.differences.iter().for_each(|difference| field(out, difference, change.key_order));
}

fn field(out: &mut String, Difference { path, observed, desired }: &Difference, key_order: KeyOrder) {
    line(out, Tone::Strong, format!("  {path}"));
    match (observed, desired) {
        (Some(old), Some(new)) if old == MASK && new == MASK => line(out, Tone::Doubtful, "    a secret value changes"),
        (Some(Value::String(old)), Some(Value::String(new))) if old.contains('\n') || new.contains('\n') => {
            hunks(out, old, new)
        }
        _ => {
            for (value, tone, margin) in [(observed, Tone::Bad, "-   "), (desired, Tone::Good, "+   ")] {
                match value {
                    Some(Value::String(text)) if text.contains('\n') => lines(out, tone, margin, text),
                    Some(value) => lines(out, tone, margin, &to_yaml(value, key_order)),
                    None => {}
                }
            }
        }
    }
}

fn lines(out: &mut String, tone: Tone, margin: &str, text: &str) {
    text.lines().take(MAX_LINES).for_each(|each| line(out, tone, format!("{margin}{each}")));
    if let more @ 1.. = text.lines().skip(MAX_LINES).count() {
        line(out, Tone::Faint, format!("{margin}… and {more} more lines; -o json has them all"));
    }
}

fn hunks(out: &mut String, old: &str, new: &str) {
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
    for (index, group) in diff.grouped_ops(CONTEXT).iter().enumerate() {
        if index > 0 {
            line(out, Tone::Faint, "    …");
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let (tone, sign) = match change.tag() {
                ChangeTag::Delete => (Tone::Bad, '-'),
                ChangeTag::Insert => (Tone::Good, '+'),
                ChangeTag::Equal => (Tone::Faint, ' '),
            };
            line(out, tone, format!("{sign}   {}", change.value()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_compared_by_line() {
        let text = |middle| Some(format!("1\n2\n3\n{middle}\n5\n6\n7\n").into());
        let mut out = String::new();
        field(
            &mut out,
            &Difference { path: "contents".into(), observed: text("old"), desired: text("new") },
            KeyOrder::default(),
        );
        let plain = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap().replace_all(&out, "").into_owned();
        assert_eq!(plain, "  contents\n    2\n    3\n-   old\n+   new\n    5\n    6\n");
    }
}
