//! A report as one comment on a pull request.
//!
//! Users' text stands only in code, since escaping would not keep `@name` from calling someone.

use super::{Digest, Level, Note};

/// GitHub takes 65,536 characters in a comment, which may hold the reports of three commands.
const MAX_LENGTH: usize = 20_000;
const MAX_TEXT: usize = 4000;

pub(super) fn render(digest: &Digest) -> String {
    let mut out = format!("### bowline {}\n\n{}\n", digest.command, digest.summary);
    for (index, note) in digest.notes.iter().enumerate() {
        let section = section(note);
        if out.len() + section.len() > MAX_LENGTH {
            return out
                + &format!("\n{} more are left out; the text report has them all.\n", digest.notes.len() - index);
        }
        out += &section;
    }
    out
}

fn section(note: &Note) -> String {
    let label = match note.level {
        _ if note.is_diff => format!("**{}**", note.label),
        Level::Error => format!("**error** ({})", note.label),
        Level::Warning | Level::Notice => format!("**warning** ({})", note.label),
    };
    let subject = if note.subject.is_empty() { String::new() } else { format!(" {}", span(&note.subject)) };
    let place = span(&note.line.map_or_else(|| note.file.clone(), |line| format!("{}:{line}", note.file)));
    let (heading, whole) = (format!("\n{label}{subject} in {place}\n"), note.text.trim_end());
    if whole.is_empty() {
        return heading;
    }
    let text = &whole[..whole.floor_char_boundary(MAX_TEXT)];
    let (fence, cut) = (fence(text, 3), if text.len() < whole.len() { "…" } else { "" });
    format!("{heading}\n{fence}{}\n{text}{cut}\n{fence}\n", if note.is_diff { "diff" } else { "text" })
}

fn span(text: &str) -> String {
    let fence = fence(text, 1);
    format!("{fence} {} {fence}", text.replace(['\n', '\r'], " "))
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}
