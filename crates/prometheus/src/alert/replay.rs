//! When an alert would have fired, given the values that its query had at each evaluation.
//!
//! Times are counted in evaluations. The history comes in stretches, so only the state of each
//! series is kept, not its values.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Evaluation, Labels, NoData};

/// One series in one stretch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    pub labels: Labels,
    /// Each evaluation at which it had a value, in order.
    pub points: Vec<(u64, f64)>,
}

/// One alert, from firing to resolving.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Episode {
    pub start: u64,
    /// The first evaluation at which it no longer fired. `None` if it fired to the last.
    pub end: Option<u64>,
    pub series: Labels,
}

/// What a replay found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// By their start.
    pub episodes: Vec<Episode>,
    /// The evaluations at which the query returned nothing.
    pub gaps: Vec<Range<u64>>,
    /// How many series the query returned.
    pub series: usize,
}

#[derive(Default)]
struct State {
    /// Since when the condition has held.
    active: Option<u64>,
    firing: Option<u64>,
    /// Since when it has been kept firing.
    kept: Option<u64>,
    /// For how many evaluations in a row the series has been missing.
    missed: u64,
    was_seen: bool,
    ended: Vec<(u64, u64)>,
}

impl State {
    fn evaluate(&mut self, alert: &Evaluation, at: u64, holds: bool) {
        let has_lasted = |since: u64, period: u64| (at - since).saturating_mul(alert.interval) >= period;
        if holds {
            self.kept = None;
            if has_lasted(*self.active.get_or_insert(at), alert.pending_for) {
                self.firing.get_or_insert(at);
            }
        } else if self.firing.is_none() || has_lasted(*self.kept.get_or_insert(at), alert.keep_firing_for) {
            self.ended.extend(self.firing.take().map(|start| (start, at)));
            (self.active, self.kept) = (None, None);
        }
    }

    /// `is_empty` says that the query returned no series at all.
    fn step(&mut self, alert: &Evaluation, at: u64, value: Option<f64>, is_empty: bool) {
        match (value, alert.no_data) {
            (Some(value), _) => {
                (self.missed, self.was_seen) = (0, true);
                let recovery = alert.recovery.filter(|_| self.active.is_some());
                self.evaluate(alert, at, recovery.map_or_else(|| alert.condition.holds(value), |it| !it.holds(value)));
            }
            (None, NoData::KeepsState) if is_empty => {}
            (None, NoData::Resolves) if is_empty => self.evaluate(alert, at, false),
            (None, _) => {
                self.missed += 1;
                if self.missed > alert.missing_evaluations {
                    self.evaluate(alert, at, false);
                }
            }
        }
    }
}

/// A replay under way.
pub struct Replay<'a> {
    alert: &'a Evaluation,
    states: BTreeMap<Labels, State>,
    /// The alert that missing data raises.
    no_data: State,
    gaps: Vec<Range<u64>>,
}

impl<'a> Replay<'a> {
    pub fn new(alert: &'a Evaluation) -> Self {
        Self { alert, states: BTreeMap::new(), no_data: State::default(), gaps: Vec::new() }
    }

    /// How many series and episodes it holds.
    pub fn size(&self) -> usize {
        self.states.values().map(|state| 1 + state.ended.len()).sum()
    }

    /// Takes the next stretch of evaluations, with every series that had a value in it.
    pub fn feed(&mut self, stretch: Range<u64>, series: &[Series]) {
        let index = |at: u64| (at - stretch.start) as usize;
        let mut is_empty = vec![true; stretch.clone().count()];
        let mut values: BTreeMap<&Labels, Vec<Option<f64>>> = BTreeMap::new();
        for Series { labels, points } in series {
            let own = values.entry(labels).or_insert_with(|| vec![None; is_empty.len()]);
            for (at, value) in points.iter().filter(|(at, _)| stretch.contains(at)) {
                (own[index(*at)], is_empty[index(*at)]) = (Some(*value), false);
            }
            if !self.states.contains_key(labels) {
                self.states.insert(labels.clone(), State::default());
            }
        }
        for (labels, state) in &mut self.states {
            let own = values.get(labels);
            for at in stretch.clone() {
                if own.is_none() && state.active.is_none() {
                    break;
                }
                state.step(self.alert, at, own.and_then(|own| own[index(at)]), is_empty[index(at)]);
            }
        }
        for (at, is_empty) in stretch.clone().zip(is_empty) {
            self.no_data.evaluate(self.alert, at, is_empty && self.alert.no_data == NoData::Fires);
            match self.gaps.last_mut() {
                Some(gap) if is_empty && gap.end == at => gap.end += 1,
                _ => self.gaps.extend(is_empty.then_some(at..at + 1)),
            }
        }
    }

    pub fn finish(self) -> Outcome {
        let series = self.states.values().filter(|state| state.was_seen).count();
        let mut episodes = Vec::new();
        for (labels, state) in self.states.into_iter().chain([(Labels::new(), self.no_data)]) {
            let ended = state.ended.into_iter().map(|(start, end)| (start, Some(end)));
            let all = ended.chain(state.firing.map(|start| (start, None)));
            episodes.extend(all.map(|(start, end)| Episode { start, end, series: labels.clone() }));
        }
        episodes.sort();
        Outcome { episodes, gaps: self.gaps, series }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Comparison, Condition, Operator};
    use super::*;

    fn above_five() -> Evaluation {
        let condition = Condition::One(Comparison(Operator::Above, 5.0));
        Evaluation { condition, interval: 1, no_data: NoData::IsReported, ..Evaluation::default() }
    }

    /// Each character is one evaluation's value, or `_` for none.
    fn replayed(alert: &Evaluation, values: &str, stretch: usize) -> Outcome {
        let points = (0..).zip(values.chars()).filter_map(|(at, value)| Some((at, f64::from(value.to_digit(10)?))));
        let (points, mut replay) = (Vec::from_iter(points), Replay::new(alert));
        for start in (0..values.len()).step_by(stretch) {
            let range = start as u64..values.len().min(start + stretch) as u64;
            let points = Vec::from_iter(points.iter().copied().filter(|(at, _)| range.contains(at)));
            let series = (!points.is_empty()).then(|| Series { labels: Labels::new(), points });
            replay.feed(range, series.as_slice());
        }
        replay.finish()
    }

    #[test]
    fn each_setting_moves_the_episodes_as_it_says() {
        let recovery = Some(Condition::One(Comparison(Operator::Below, 3.0)));
        for (alert, values, expected) in [
            (above_five(), "09909", vec![(1, Some(3)), (4, None)]),
            (Evaluation { pending_for: 2, ..above_five() }, "99099990", vec![(5, Some(7))]),
            (Evaluation { keep_firing_for: 2, ..above_five() }, "90090000", vec![(0, Some(6))]),
            (Evaluation { recovery, ..above_five() }, "494420", vec![(1, Some(4))]),
            (Evaluation { missing_evaluations: 1, ..above_five() }, "9_9__0", vec![(0, Some(4))]),
            (Evaluation { no_data: NoData::KeepsState, ..above_five() }, "9___0", vec![(0, Some(4))]),
            (Evaluation { no_data: NoData::Fires, pending_for: 1, ..above_five() }, "0___0", vec![(2, Some(4))]),
        ] {
            let found = Vec::from_iter(replayed(&alert, values, 100).episodes.iter().map(|it| (it.start, it.end)));
            assert_eq!(found, expected, "{values}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn splitting_the_history_changes_nothing(
            values in "[09_]{1,40}", stretch in 1..8_usize, periods in [0..4_u64, 0..4, 0..3], no_data in 0..4_usize,
        ) {
            let [pending_for, keep_firing_for, missing_evaluations] = periods;
            let no_data = [NoData::Resolves, NoData::Fires, NoData::IsReported, NoData::KeepsState][no_data];
            let alert = Evaluation { pending_for, keep_firing_for, missing_evaluations, no_data, ..above_five() };
            prop_assert_eq!(replayed(&alert, &values, stretch), replayed(&alert, &values, 100));
        }
    }
}
