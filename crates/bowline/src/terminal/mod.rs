//! What every command's output has in common: data on stdout, all else on stderr, colour only
//! where it is wanted, and silence when the reader has gone.

mod escape;
mod table;

use std::io::{self, Write};
use std::time::Duration;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub use escape::{Escaping, is_hidden};
pub use table::Table;

/// The `-o` flag of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// What a piece of text means, and so its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    /// `text` for stdout. It may come from a backend, so control characters are made visible.
    pub fn paint(self, text: impl AsRef<str>) -> String {
        let style = match self {
            _ if !wants_colour() => Style::new(),
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Doubtful => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
        };
        format!("{style}{}{style:#}", one_line(text.as_ref()))
    }
}

/// Whether `stream` gets colour, by what it is and what the environment says.
pub fn is_coloured(stream: &impl RawStream) -> bool {
    // anstream takes any value of the variable for a yes.
    let unforced = std::env::var_os("CLICOLOR_FORCE").is_some_and(|value| value == "0");
    AutoStream::choice(stream) != ColorChoice::Never && (!unforced || stream.is_terminal())
}

fn wants_colour() -> bool {
    static WANTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| is_coloured(&io::stdout()));
    *WANTED
}

fn one_line(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' => c,
        '\n' | '\r' => ' ',
        c if is_hidden(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(visible).collect()
}

/// Writes to stdout, with whatever could steer a terminal escaped. A closed pipe is no error, so
/// `| head` keeps the command's exit status.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(escape::escaped(text, wants_colour()).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

impl Format {
    /// Prints `report` as JSON, or as `text` renders it.
    pub fn print<R: Serialize>(self, report: &R, text: impl FnOnce(&R) -> String) -> io::Result<()> {
        match self {
            Self::Text => print(&text(report)),
            Self::Json => print(&(serde_json::to_string_pretty(report)? + "\n")),
        }
    }
}

/// Writes a line to stderr, if anyone is still reading it.
pub fn note(line: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", one_line(line.as_ref()));
}

/// A progress bar on stderr, drawn only on a terminal and gone once dropped.
pub fn progress(doing: impl Into<String>, steps: Option<usize>) -> ProgressBar {
    let (bar, template) = match steps {
        Some(steps) => (ProgressBar::new(steps as u64), "{msg} {bar:30} {pos}/{len}"),
        None => (ProgressBar::new_spinner(), "{spinner} {msg}"),
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    let bar = bar.with_message(one_line(&doing.into())).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
