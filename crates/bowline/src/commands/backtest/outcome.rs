//! What the replay of one rule found, in times and figures.

use std::collections::HashMap;
use std::ops::Range;

use bowline_prometheus::alert::{Labels, NoData, Rule, replay};
use jiff::Timestamp;
use serde::Serialize;

use super::chart::Chart;
use super::history::{Window, time};

/// An alert flaps if it fires again this soon after it resolved, or within three evaluations.
const FLAP: u64 = 15 * 60_000;

#[derive(Debug, Serialize)]
pub struct Episode {
    pub labels: Labels,
    pub start: Timestamp,
    /// When it resolved, or else the end of the history.
    pub end: Timestamp,
    /// It had not resolved by then.
    pub ongoing: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub name: String,
    /// The resource's namespace and name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub resource: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    pub episodes: Vec<Episode>,
    /// For how long at least one of its alerts fired.
    pub firing_seconds: u64,
    pub flaps: usize,
    pub series: usize,
    /// For how long the backend would have reported missing data.
    pub no_data_seconds: u64,
    pub notes: Vec<String>,
    /// Why it was not replayed.
    pub error: Option<String>,
    /// The times behind `firing_seconds` and `no_data_seconds`, in order.
    #[serde(skip)]
    pub firing: Vec<Range<u64>>,
    #[serde(skip)]
    pub gaps: Vec<Range<u64>>,
    #[serde(skip)]
    pub chart: Option<Chart>,
}

impl Outcome {
    pub fn new(rule: &Rule, found: replay::Outcome, window: Window) -> Self {
        let interval = rule.evaluation.interval;
        let within = |start: u64, end: Option<u64>| {
            let end = end.map(|end| end * interval);
            let span = (start * interval).max(window.from)..end.unwrap_or(window.to).min(window.to);
            end.is_none_or(|end| end > window.from).then_some(span)
        };
        let mut outcome = Self { name: rule.name.clone(), series: found.series, ..Self::default() };
        let mut resolved = HashMap::new();
        for replay::Episode { start, end, series, .. } in &found.episodes {
            let Some(span) = within(*start, *end) else { continue };
            let pause = resolved.insert(series, span.end).map(|before| span.start.saturating_sub(before));
            outcome.flaps += usize::from(pause.is_some_and(|pause| pause <= FLAP.max(3 * interval)));
            let labels = rule.labels_of(series);
            outcome.episodes.push(Episode {
                labels,
                start: time(span.start),
                end: time(span.end),
                ongoing: end.is_none(),
            });
            match outcome.firing.last_mut() {
                Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
                _ => outcome.firing.push(span),
            }
        }
        if rule.evaluation.no_data == NoData::IsReported {
            outcome.gaps = found.gaps.iter().filter_map(|gap| within(gap.start, Some(gap.end))).collect();
        }
        let seconds =
            |spans: &[Range<u64>]| spans.iter().map(|span| span.end.saturating_sub(span.start)).sum::<u64>() / 1000;
        (outcome.firing_seconds, outcome.no_data_seconds) = (seconds(&outcome.firing), seconds(&outcome.gaps));
        outcome.notes.extend(rule.is_paused.then(|| "it is paused, and was replayed as if it were not".to_owned()));
        outcome.notes.extend(rule.assumptions.iter().cloned());
        outcome
    }
}
