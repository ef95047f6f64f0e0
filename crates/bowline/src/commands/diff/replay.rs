//! `diff --backtest`: each changed rule on its data source's history, old against new.

use bowline_engine::tooling::review::Subject;
use bowline_engine::{Desired, Failure};
use futures::{StreamExt, stream};
use indicatif::ProgressBar;
use serde::Serialize;

use super::{Action, Change, Pair, Scene};
use crate::commands::backtest::{self, Job, Outcome, Window};
use crate::manifest::Checked;
use crate::terminal;

#[derive(Serialize)]
pub struct Comparison {
    /// `None` for a new rule.
    old: Option<Outcome>,
    new: Outcome,
    #[serde(skip)]
    window: Window,
}

impl Comparison {
    pub fn lines(&self) -> Vec<String> {
        let line = |(side, rule): (&str, &Outcome)| match &rule.error {
            Some(cause) => format!("backtest, {side}: not replayed: {cause}"),
            None => format!("backtest, {side}: {} {}", backtest::timeline(rule, self.window), backtest::figures(rule)),
        };
        self.old.iter().map(|old| ("old", old)).chain([("new", &self.new)]).map(line).collect()
    }
}

/// `changes` are those of the new manifests, in their order.
pub(super) async fn compare<'a>(scene: &Scene<'_>, pair: &Pair<'_>, changes: &'a mut [Change], window: Window) {
    let is_written = |change: &Change| matches!(change.action, Action::Create | Action::Update | Action::Adopt);
    let changed = Vec::from_iter(pair.new.iter().zip(changes).filter(|(_, change)| is_written(change)));
    let bar = &terminal::progress("Replaying", Some(changed.len()));
    let replay = |(new, change): (_, &'a mut Change)| async move {
        let id = change.id.clone().filter(|_| change.action != Action::Create);
        change.backtest = old_against_new(scene, pair, new, id, window).await;
        bar.inc(1);
    };
    stream::iter(changed).for_each_concurrent(backtest::AT_ONCE, replay).await;
}

/// `None` for what is no alert, and for a change that has no bearing on when it fires.
async fn old_against_new(
    scene: &Scene<'_>,
    pair: &Pair<'_>,
    new: &Checked<'_>,
    id: Option<String>,
    window: Window,
) -> Option<Comparison> {
    let (review, bar) = (new.review(), ProgressBar::hidden());
    let job = Job::new(review, new.subject(), window)?;
    let earlier = match (pair.earlier(&new.kind.kind.id, &new.resource.key()), id) {
        (Some(old), _) => Ok(Job::new(review, old.subject(), window)),
        (None, Some(id)) => {
            stored(scene, new, &id).await.map(|it| Job::new(review, Subject::new(&new.resource, Some(&it)), window))
        }
        (None, None) => Ok(None),
    };
    let old = match earlier {
        Ok(Some(old)) if old.evaluation().is_some() && old.evaluation() == job.evaluation() => return None,
        Ok(Some(old)) => Some(old.run(scene.call(new).await, &bar).await),
        Ok(None) => None,
        Err(failure) => Some(job.failed(failure.message)),
    };
    Some(Comparison { old, new: job.run(scene.call(new).await, &bar).await, window })
}

/// The rule that the backend has now.
async fn stored(scene: &Scene<'_>, new: &Checked<'_>, id: &str) -> Result<Desired, Failure> {
    let object = match new.kind.kind.adapter() {
        Some(adapter) => adapter.read(&scene.call(new).await?, id).await?,
        None => None,
    };
    let body = object.and_then(|object| object.body).ok_or_else(|| Failure::backend("the rule is gone"))?;
    Ok(Desired { body, ..Desired::default() })
}
