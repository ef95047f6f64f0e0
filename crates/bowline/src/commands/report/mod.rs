//! The formats in which a report reaches a pull request.

mod github;
mod markdown;
mod sarif;

use std::io;

use serde::Serialize;

use crate::manifest::Diagnostic;
use crate::terminal;

/// The `-o` flag of a command that gates a pull request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
    Markdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Notice,
}

/// One thing that a reviewer should know. All but `label` may hold users' text.
#[derive(Debug)]
pub struct Note {
    pub level: Level,
    /// The check's name, or what happens.
    pub label: &'static str,
    /// The resource that it is about, if there is one.
    pub subject: String,
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub text: String,
    /// Whether lines of the text start with `+` and `-` as in a diff.
    pub is_diff: bool,
}

/// A report as a list of notes.
pub struct Digest {
    pub command: &'static str,
    /// One sentence, with no text of users in it.
    pub summary: String,
    pub notes: Vec<Note>,
}

impl From<&Diagnostic> for Note {
    fn from(Diagnostic { file, line, column, resource, problem, .. }: &Diagnostic) -> Self {
        let hint = problem.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        Self {
            level: if problem.is_error() { Level::Error } else { Level::Warning },
            label: problem.check.unwrap_or("manifest"),
            subject: resource.clone().unwrap_or_default(),
            file: file.clone(),
            line: *line,
            column: *column,
            text: format!("{problem}{hint}"),
            is_diff: false,
        }
    }
}

impl Note {
    /// The label and the subject.
    fn title(&self) -> String {
        format!("{} {}", self.label, self.subject).trim_end().to_owned()
    }
}

impl Format {
    /// Prints `report` as JSON, as `text` renders it, or from its `digest`.
    pub fn print<R: Serialize>(
        self,
        report: &R,
        text: impl FnOnce(&R) -> String,
        digest: impl FnOnce(&R) -> Digest,
    ) -> io::Result<()> {
        let render = match self {
            Self::Text => return terminal::Format::Text.print(report, text),
            Self::Json => return terminal::Format::Json.print(report, text),
            Self::Github => github::render,
            Self::Sarif => sarif::render,
            Self::Markdown => markdown::render,
        };
        let (mut digest, plain) = (digest(report), |text: &str| anstream::adapter::strip_str(text).to_string());
        digest.summary = plain(&digest.summary);
        for note in &mut digest.notes {
            note.text = if note.is_diff { plain(&note.text) } else { std::mem::take(&mut note.text) };
            note.file = note.file.trim_start_matches("./").to_owned();
        }
        // Whoever shows only the first few should show the worst.
        digest.notes.sort_by_key(|note| note.level);
        terminal::print(&render(&digest))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    const TEXT: &str = "a`` @all <b>,50%:\n```\n::error::b";

    fn digest(notes: usize) -> Digest {
        let note = |_| Note {
            level: Level::Warning,
            label: "delete",
            subject: TEXT.into(),
            file: TEXT.into(),
            line: Some(3),
            column: None,
            text: TEXT.into(),
            is_diff: true,
        };
        Digest { command: "diff", summary: "Done.".into(), notes: (0..notes).map(note).collect() }
    }

    #[test]
    fn users_text_starts_no_workflow_command() {
        let property = "a`` @all <b>%2C50%25%3A%0A```%0A%3A%3Aerror%3A%3Ab";
        let message = "a`` @all <b>,50%25:%0A```%0A::error::b";
        let expected = format!("::warning file={property},line=3,title=delete {property}::{message}\nDone.\n");
        assert_eq!(github::render(&digest(1)), expected);
    }

    #[test]
    fn users_text_stays_within_code_in_markdown_and_a_long_comment_is_cut() {
        let span = "a`` @all <b>,50%: ``` ::error::b";
        let expected = format!("**delete** ```` {span} ```` in ```` {span}:3 ````\n\n````diff\n{TEXT}\n````\n");
        assert!(markdown::render(&digest(1)).contains(&expected), "{}", markdown::render(&digest(1)));
        let long = markdown::render(&digest(5000));
        assert!(long.len() < 21_000 && long.contains("more are left out"));
    }

    #[test]
    fn sarif_has_the_text_as_it_is_and_the_file_as_a_uri() {
        let log: Value = serde_json::from_str(&sarif::render(&digest(1))).unwrap();
        let result = &log["runs"][0]["results"][0];
        assert!(result["message"]["text"].as_str().unwrap().ends_with(TEXT));
        let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
        assert_eq!(percent_encoding::percent_decode_str(uri).decode_utf8().unwrap(), TEXT);
        assert!(!uri.contains([' ', ':', '<', '\n']));
    }
}
