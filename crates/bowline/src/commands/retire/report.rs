//! What `retire` would do or did.

use std::path::PathBuf;

use serde::Serialize;

use super::rules::Action;
use crate::commands::audit::{Details, shortened};
use crate::terminal::{Table, Tone, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Planned,
    Done,
    /// It was gone, or paused, already.
    Unneeded,
    /// It has changed since the audit.
    Skipped,
    Refused,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub outcome: Outcome,
    pub id: String,
    pub title: String,
    pub server: String,
    /// Why it was left, or what its backup lacks.
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub details: Option<Details>,
    /// Its id was given on the command line.
    #[serde(skip)]
    pub named: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub action: Action,
    pub backup: Option<PathBuf>,
    pub items: Vec<Line>,
}

impl Report {
    /// Whether nothing failed, and every alert that was named is retired or would be.
    pub fn is_success(&self) -> bool {
        self.items
            .iter()
            .all(|line| line.outcome != Outcome::Failed && (!line.named || line.outcome <= Outcome::Unneeded))
    }

    pub fn text(&self) -> String {
        let (verb, done) = if self.action == Action::Delete { ("delete", "deleted") } else { ("pause", "paused") };
        let mut table = Table::new(["RESULT", "ID", "TITLE", "FOLDER", "STATE", "SERVER", "NOTE"]);
        let would = format!("would {verb}");
        for line in &self.items {
            let result = match line.outcome {
                Outcome::Planned => (Tone::Doubtful, would.as_str()),
                Outcome::Done => (Tone::Good, done),
                Outcome::Unneeded | Outcome::Skipped => (Tone::Faint, "skipped"),
                Outcome::Refused => (Tone::Faint, "refused"),
                Outcome::Failed => (Tone::Bad, "failed"),
            };
            let details = line.details.as_ref();
            table.row([
                result,
                (Tone::Plain, &line.id),
                (Tone::Plain, &shortened(&line.title)),
                (Tone::Plain, details.and_then(|it| it.particulars.folder.as_deref()).unwrap_or_default()),
                (Tone::Plain, details.and_then(Details::state).unwrap_or_default()),
                (Tone::Faint, &line.server),
                (Tone::Plain, &line.notes.join("; ")),
            ]);
        }
        let with = |outcome| self.items.iter().filter(|line| line.outcome == outcome).count();
        let (planned, retired, failed) = (with(Outcome::Planned), with(Outcome::Done), with(Outcome::Failed));
        let rest = format!("{} left alone, {failed} failed", self.items.len() - planned - retired - failed);
        let summary = match &self.backup {
            Some(path) => format!("{} {done}, {rest}. The backup is {}.", count(retired, "alert"), path.display()),
            None if planned > 0 => {
                format!("{} to {verb}, {rest}. Nothing was changed; --yes does it.", count(planned, "alert"))
            }
            None => format!("No alert to {verb}, {rest}."),
        };
        let table = if self.items.is_empty() { String::new() } else { table.render() + "\n" };
        format!("{table}{}\n", Tone::Plain.paint(summary))
    }
}
