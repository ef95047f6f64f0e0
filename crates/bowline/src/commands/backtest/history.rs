//! Replays one rule, asking for its history a stretch at a time.

use std::ops::Range;

use bowline_engine::tooling::review::{Review, Subject, Untranslated};
use bowline_engine::{Call, Failure, reason};
use bowline_prometheus::alert::replay::{Replay, Series};
use bowline_prometheus::alert::{Evaluation, Rule, shape};
use indicatif::ProgressBar;
use jiff::Timestamp;

use super::chart::Chart;
use super::outcome::Outcome;

/// The evaluations that one query asks for. Prometheus takes at most 11,000.
const STRETCH: u64 = 2880;
/// A store that finds this many too much is not asked for fewer.
const SHORTEST_STRETCH: u64 = 16;
const MAX_EVALUATIONS: u64 = 1_000_000;
/// The most series and episodes of one rule, together.
const MAX_SIZE: usize = 250_000;

/// The time that is replayed, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub from: u64,
    pub to: u64,
}

impl Window {
    pub fn new(length: u64, end: Timestamp) -> Self {
        let to = u64::try_from(end.as_second()).unwrap_or_default() * 1000;
        Self { from: to.saturating_sub(length), to }
    }

    pub fn ending_now(length: u64) -> Self {
        Self::new(length, Timestamp::now())
    }

    /// How far into the window `time` is, from 0 to 1.
    pub fn share(self, time: u64) -> f64 {
        (time.saturating_sub(self.from) as f64 / (self.to - self.from).max(1) as f64).min(1.0)
    }

    /// The evaluations to replay. They start early enough for an alert to be firing when the window opens.
    fn evaluations(self, rule: &Evaluation) -> Range<u64> {
        let (interval, lead) = (rule.interval.max(1), rule.pending_for.saturating_add(rule.keep_firing_for));
        let first = (self.from.saturating_sub(lead) / interval).saturating_sub(rule.missing_evaluations + 1);
        first.max(rule.offset.div_ceil(interval))..self.to / interval + 1
    }
}

pub fn time(millis: u64) -> Timestamp {
    i64::try_from(millis).ok().and_then(|millis| Timestamp::from_millisecond(millis).ok()).unwrap_or(Timestamp::MAX)
}

/// One alert to replay.
pub struct Job {
    review: &'static dyn Review,
    rule: Result<Rule, Untranslated>,
    window: Window,
    draws: bool,
    /// What is drawn, where that takes queries of its own.
    unfiltered: Option<Evaluation>,
}

impl Job {
    /// `None` for what is no alert.
    pub fn new(review: &'static dyn Review, subject: Subject<'_>, window: Window) -> Option<Self> {
        let rule = review.rule(subject)?;
        let records = rule.as_ref().map_or_else(|rule| rule.record.is_some(), |rule| rule.record.is_some());
        (!records).then_some(Self { review, rule, window, draws: false, unfiltered: None })
    }

    pub fn drawing(self, draws: bool) -> Self {
        Self { draws, unfiltered: self.evaluation().filter(|_| draws).and_then(shape::unfiltered), ..self }
    }

    pub fn evaluation(&self) -> Option<&Evaluation> {
        self.rule.as_ref().ok().map(|rule| &rule.evaluation)
    }

    /// How far it moves a progress bar.
    pub fn stretches(&self) -> usize {
        let count = |rule| self.window.evaluations(rule).count().div_ceil(STRETCH as usize);
        self.evaluation().into_iter().chain(&self.unfiltered).map(count).sum()
    }

    pub fn failed(&self, cause: String) -> Outcome {
        let name = self.rule.as_ref().map_or_else(|rule| &rule.name, |rule| &rule.name).clone();
        Outcome { name, error: Some(cause), ..Outcome::default() }
    }

    pub async fn run(&self, call: Result<Call, Failure>, bar: &ProgressBar) -> Outcome {
        match (&self.rule, call) {
            (Err(rule), _) => self.failed(rule.cause.clone()),
            (_, Err(failure)) => self.failed(failure.message),
            (Ok(rule), Ok(call)) => self.replay(rule, &call, bar).await.unwrap_or_else(|it| self.failed(it.message)),
        }
    }

    async fn replay(&self, rule: &Rule, call: &Call, bar: &ProgressBar) -> Result<Outcome, Failure> {
        let mut replay = Replay::new(&rule.evaluation);
        let mut chart =
            self.draws.then(|| Chart::new(self.unfiltered.as_ref().unwrap_or(&rule.evaluation), self.window));
        self.walk(&rule.evaluation, call, bar, |stretch, series| {
            chart.iter_mut().filter(|_| self.unfiltered.is_none()).for_each(|chart| chart.add(series));
            replay.feed(stretch, series);
            if replay.size() > MAX_SIZE {
                return Err(Failure::invalid(format!("it has over {MAX_SIZE} series and episodes; shorten --since")));
            }
            Ok(())
        })
        .await?;
        let mut outcome = Outcome::new(rule, replay.finish(), self.window);
        if let (Some(drawn), Some(chart)) = (&self.unfiltered, &mut chart) {
            let draw = |_, series: &[Series]| {
                chart.add(series);
                Ok(())
            };
            let failure = self.walk(drawn, call, bar, draw).await.err();
            outcome.notes.extend(failure.map(|failure| format!("its chart is incomplete: {}", failure.message)));
        }
        Ok(Outcome { chart, ..outcome })
    }

    async fn walk(
        &self,
        rule: &Evaluation,
        call: &Call,
        bar: &ProgressBar,
        mut visit: impl FnMut(Range<u64>, &[Series]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Range { start, end } = self.window.evaluations(rule);
        if end.saturating_sub(start) > MAX_EVALUATIONS {
            return Err(Failure::invalid(format!("that is over {MAX_EVALUATIONS} evaluations; shorten --since")));
        }
        let (mut at, mut length) = (start, STRETCH);
        while at < end {
            let stretch = at..end.min(at + length);
            match self.review.history(call, rule, stretch.clone()).await {
                Err(failure) if failure.reason == reason::REPLY_TOO_LARGE && stretch.end - at > SHORTEST_STRETCH => {
                    length = (stretch.end - at) / 2;
                }
                series => {
                    bar.inc((stretch.end - start).div_ceil(STRETCH) - (at - start).div_ceil(STRETCH));
                    at = stretch.end;
                    visit(stretch, &series?)?;
                }
            }
        }
        Ok(())
    }
}
