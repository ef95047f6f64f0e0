//! The backtest for a terminal: a line for each rule.

use std::ops::Range;

use bowline_prometheus::duration;

use super::{Outcome, Report, Window};
use crate::help;
use crate::manifest::Diagnostic;
use crate::terminal::{Table, Tone, count};

const COLUMNS: u64 = 42;

pub(super) fn render(report: &Report) -> String {
    let mut out: String = report.problems.iter().map(Diagnostic::render).collect();
    if report.rules.is_empty() {
        return out + help::NOTHING_TO_REPLAY;
    }
    let mut table = Table::new(["RULE", "EPISODES", "FIRING", "FLAPS", "SERIES", "NO DATA", "TIMELINE"]);
    let replayed = Vec::from_iter(report.rules.iter().filter(|rule| rule.error.is_none()));
    for rule in &replayed {
        let [episodes, flaps, series] = [rule.episodes.len(), rule.flaps, rule.series].map(|it| it.to_string());
        let no_data = if rule.no_data_seconds > 0 { length(rule.no_data_seconds) } else { String::new() };
        table.row([
            (Tone::Plain, &rule.name),
            (Tone::Plain, &episodes),
            (Tone::Plain, &length(rule.firing_seconds)),
            (if rule.flaps > 0 { Tone::Doubtful } else { Tone::Plain }, &flaps),
            (Tone::Plain, &series),
            (Tone::Doubtful, &no_data),
            (if rule.episodes.is_empty() { Tone::Faint } else { Tone::Bad }, &timeline(rule, report.window)),
        ]);
    }
    if !replayed.is_empty() {
        out += &table.render();
        out += &(Tone::Faint.paint("█ firing   ▄ firing for less than half   ░ no data   · quiet") + "\n");
    }
    for rule in &report.rules {
        let about = |text: &str| Tone::Plain.paint(format!("{} ({}): {text}", rule.name, rule.source));
        out.extend(rule.notes.iter().map(|note| format!("{}: {}\n", Tone::Doubtful.paint("note"), about(note))));
        out.extend(rule.error.iter().map(|cause| format!("{}: {}\n", Tone::Bad.paint("not replayed"), about(cause))));
    }
    let fired = replayed.iter().filter(|rule| !rule.episodes.is_empty()).count();
    out + &format!(
        "Replayed {} from {} to {}: {fired} would have fired.\n",
        count(replayed.len(), "rule"),
        report.from,
        report.to
    )
}

/// A length of time, to the minute once it is over an hour.
pub(super) fn length(seconds: u64) -> String {
    duration::format(1000 * if seconds > 3600 { seconds - seconds % 60 } else { seconds })
}

/// The figures of a rule, in words.
pub fn figures(rule: &Outcome) -> String {
    let no_data = Some(rule.no_data_seconds).filter(|it| *it > 0).map(|it| format!(", no data for {}", length(it)));
    let [episodes, flaps] = [count(rule.episodes.len(), "episode"), count(rule.flaps, "flap")];
    format!(
        "{episodes}, firing for {}, {flaps}, {} series{}",
        length(rule.firing_seconds),
        rule.series,
        no_data.unwrap_or_default()
    )
}

/// One character for each equal part of the window.
pub fn timeline(rule: &Outcome, window: Window) -> String {
    let edge = |column: u64| window.from + (window.to - window.from) * column / COLUMNS;
    let sign = |column: u64| {
        let (start, end) = (edge(column), edge(column + 1));
        let covered = |spans: &[Range<u64>]| -> u64 {
            spans.iter().map(|span| span.end.min(end).saturating_sub(span.start.max(start))).sum()
        };
        match (covered(&rule.firing), covered(&rule.gaps)) {
            (0, 0) => '·',
            (0, _) => '░',
            (firing, _) if 2 * firing < end - start => '▄',
            _ => '█',
        }
    };
    (0..COLUMNS).map(sign).collect()
}
