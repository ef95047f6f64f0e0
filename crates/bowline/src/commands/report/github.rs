//! The workflow commands of GitHub Actions, which become annotations on a pull request's lines.

use super::{Digest, Level, Note};

pub(super) fn render(digest: &Digest) -> String {
    digest.notes.iter().map(command).collect::<String>() + &digest.summary + "\n"
}

fn command(note: &Note) -> String {
    let level = match note.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "notice",
    };
    let number = |name: &str, value: Option<usize>| value.map(|value| format!(",{name}={value}")).unwrap_or_default();
    let (file, title) = (property(&note.file), note.title());
    let place = number("line", note.line) + &number("col", note.column);
    let text = Some(note.text.trim_end()).filter(|text| !text.is_empty()).unwrap_or(&title);
    format!("::{level} file={file}{place},title={}::{}\n", property(&title), data(text))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
