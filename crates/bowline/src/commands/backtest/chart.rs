//! As much of a rule's series as a chart can show.

use std::collections::BTreeMap;

use bowline_prometheus::alert::replay::Series;
use bowline_prometheus::alert::{Evaluation, Labels};

use super::Window;

const MAX_COLUMNS: u64 = 420;
const MAX_LINES: usize = 12;

/// One series.
pub struct Line {
    /// The least and the greatest value in each column, so that no spike is lost.
    pub columns: Vec<Option<(f64, f64)>>,
    met_condition: bool,
}

pub struct Chart {
    pub rule: Evaluation,
    pub lines: BTreeMap<Labels, Line>,
    /// Whether some series found no room. Those that met the condition go first.
    pub is_partial: bool,
    window: Window,
}

impl Chart {
    pub fn new(rule: &Evaluation, window: Window) -> Self {
        Self { rule: rule.clone(), lines: BTreeMap::new(), is_partial: false, window }
    }

    pub fn add(&mut self, all: &[Series]) {
        let (Window { from, to }, interval) = (self.window, self.rule.interval.max(1));
        let width = ((to - from) / interval).clamp(1, MAX_COLUMNS) as usize;
        for Series { labels, points } in all {
            let shown = points.iter().map(|(at, value)| (at.saturating_mul(interval), *value));
            let shown = shown.filter(|(time, value)| (from..=to).contains(time) && value.is_finite());
            let meets = shown.clone().any(|(_, value)| self.rule.condition.holds(value));
            if !self.lines.contains_key(labels) && self.lines.len() == MAX_LINES {
                self.is_partial = true;
                let quiet = self.lines.iter().find(|(_, line)| meets && !line.met_condition);
                let Some(quiet) = quiet.map(|(labels, _)| labels.clone()) else { continue };
                self.lines.remove(&quiet);
            }
            let blank = || Line { columns: vec![None; width], met_condition: false };
            let line = self.lines.entry(labels.clone()).or_insert_with(blank);
            line.met_condition |= meets;
            for (time, value) in shown {
                let column = ((time - from) * width as u64 / (to - from).max(1)) as usize;
                let (least, greatest) = line.columns[column.min(width - 1)].get_or_insert((value, value));
                (*least, *greatest) = (least.min(value), greatest.max(value));
            }
        }
    }
}
