//! One pass over the Collectors of a connection: read, plan, record, write, read back, report.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bowline_engine::kubernetes::Next;
use bowline_engine::{Context, Failure, Remote, metrics};
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt, stream};
use jiff::Timestamp;

use super::collector::{Entry, SYNC_FAILED};
use super::merge::OwnerKind;
use super::plan::{self, Plan, Situation, Step, Verdict};
use super::progress::{Progress, ProgressByRule};
use super::publish::Publisher;
use super::stack::Stack;
use super::world::Rules;
use super::writer::{BATCH, Lessons, Work, Writer};
use super::{COLLECTOR, Hub};
use crate::attributes::Text;

/// Kubernetes writes in flight.
pub(super) const WRITES_AT_ONCE: usize = 16;
/// The longest wait before an unregistered collector is looked for again, when that is one call.
const LOOK_AGAIN: Duration = Duration::from_secs(30);
/// The wait per call when it is more, which holds the search to a small share of the rate limit.
const LOOK_AGAIN_PER_CALL: Duration = Duration::from_secs(5);

/// What one pass leaves for the next on the same connection.
#[derive(Default)]
struct Memory {
    lessons: Lessons,
    /// With the time of the refusal. Not sent again for a while, unless forced or changed.
    refused: HashMap<Text, ((Arc<Work>, Failure), Instant)>,
    look_again: Option<Instant>,
    succeeded: Option<Instant>,
}

pub(super) struct Pass<'a> {
    publisher: Publisher<'a>,
    started: Instant,
    interval: Duration,
    retry_interval: Duration,
    next: Option<Instant>,
    progress: ProgressByRule,
    /// The first write to Kubernetes that failed.
    unwritten: Option<Failure>,
}

impl<'a> Pass<'a> {
    pub fn new(hub: &'a Hub, context: &'a Context, entries: &[Entry]) -> Self {
        let collectors = || entries.iter().map(|entry| &entry.collector);
        let (interval, retry_interval) = (
            collectors().map(|collector| collector.interval).min(),
            collectors().map(|collector| collector.retry_interval).min(),
        );
        Self {
            publisher: Publisher { hub, context },
            started: Instant::now(),
            interval: interval.unwrap_or(context.settings.interval),
            retry_interval: retry_interval.unwrap_or(context.settings.retry_interval),
            next: None,
            progress: ProgressByRule::new(),
            unwritten: None,
        }
    }

    /// What was counted for each rule, and when to run again.
    pub fn finish(mut self, rules: &Rules) -> (ProgressByRule, Result<Next, Failure>) {
        for rule in &rules.all {
            self.progress.entry(rule.version).or_insert_with(|| Ok(Progress::default()));
        }
        let next = self.next.map_or(Next::OnChange, Next::At);
        (self.progress, self.unwritten.map_or(Ok(next), Err))
    }

    /// Lets deleted resources go.
    pub async fn release(&mut self, mut entries: Vec<Entry>) {
        let publisher = self.publisher;
        self.publish(&mut entries.iter_mut().map(|entry| publisher.release(entry).boxed())).await;
    }

    /// Reports that the stack cannot be read for these Collectors.
    pub async fn fail(&mut self, mut entries: Vec<Entry>, rules: &Rules, cause: &Failure) {
        let namespaces: HashSet<_> = entries.iter().map(|e| e.collector.namespace()).collect();
        for rule in rules.all.iter().filter(|rule| namespaces.contains(rule.namespace())) {
            self.progress.insert(rule.version, Err(cause.clone()));
        }
        let outage = self.outage(cause);
        let publisher = self.publisher;
        let mut reports = entries.iter_mut().map(|entry| {
            let outage = &outage;
            async move {
                if outage.concerns(entry) {
                    let record = entry.stored.record.clone();
                    publisher.conclude(entry, &Step { record, verdict: outage.verdict() }, None).await?;
                }
                Ok(())
            }
            .boxed()
        });
        self.publish(&mut reports).await;
        self.await_deletions(&entries);
    }

    /// Brings the collectors behind `remote` into line.
    pub async fn run(
        &mut self,
        remote: Arc<Remote>,
        entries: Vec<Entry>,
        rivals: Vec<Entry>,
        rules: &Rules,
        dormant: Vec<OwnerKind>,
    ) {
        let memory = remote.state::<tokio::sync::Mutex<Memory>>();
        let memory = &mut *memory.lock().await;
        let stack = Stack::new(self.publisher.hub, remote);
        let namespaces: HashSet<_> = entries.iter().map(|e| e.collector.namespace()).collect();
        let ours = rules.all.iter().filter(|rule| namespaces.contains(rule.namespace()));
        let forced = ours.filter_map(|rule| rule.not_before).max();
        let roster = match stack.roster(self.interval, forced).await {
            Ok(roster) => roster,
            Err(failure) => return self.fail(entries, rules, &failure).await,
        };
        memory.refused.retain(|_, (_, at)| *at + self.retry_interval > self.started && Some(*at) > forced);
        for entry in entries.iter().filter(|entry| entry.is_edited()) {
            memory.refused.remove(&entry.collector.id);
        }
        let refused = memory.refused.iter().map(|(id, (refusal, _))| (id.clone(), refusal.clone()));
        let mut situation =
            Situation { entries, rivals, rules: rules.all.clone(), dormant, roster, refused: refused.collect() };
        match self.converge(&stack, memory, &mut situation, rules.edits).await {
            Ok((plan, outage)) => self.report(memory, situation, plan, outage).await,
            Err(failure) => self.fail(situation.entries, rules, &failure).await,
        }
    }

    /// Returns the plan that remains, and why writing stopped if it did. An error is a failed read.
    async fn converge(
        &mut self,
        stack: &Stack<'_>,
        memory: &mut Memory,
        situation: &mut Situation,
        edits: u64,
    ) -> Result<(Plan, Option<Failure>), Failure> {
        let mut plan = planned(situation, None).await?;
        if situation.roster.started < self.started {
            let search = memory.look_again.is_some_and(|at| at <= self.started);
            let doubtful = doubtful(situation, &plan, search);
            if !doubtful.is_empty() {
                situation.roster = stack.refresh(&doubtful).await?;
                plan = planned(situation, None).await?;
            }
        }

        let mut writer = Writer::new(stack, &mut memory.lessons);
        let outage = self.write(&mut writer, situation, &plan, edits).await.err();
        let touched = writer.touched();
        if touched.is_empty() && outage.is_none() {
            return Ok((plan, None));
        }
        situation.roster = stack.refresh(&touched).await?;
        if outage.is_none() {
            writer.verify(&situation.roster.by_id);
        }
        for (id, refusal) in writer.refused {
            situation.refused.insert(id.clone(), refusal.clone());
            memory.refused.insert(id, (refusal, Instant::now()));
        }
        let cause = outage.as_ref().map(sync_failed);
        Ok((planned(situation, cause).await?, outage))
    }

    async fn write(
        &mut self,
        writer: &mut Writer<'_>,
        situation: &mut Situation,
        plan: &Plan,
        edits: u64,
    ) -> Result<(), Failure> {
        let mut groups: BTreeMap<&Arc<Work>, Vec<(&mut Entry, &Step)>> = BTreeMap::new();
        for (entry, step) in situation.entries.iter_mut().zip(&plan.steps) {
            if let Verdict::Needs(work) = &step.verdict {
                groups.entry(work).or_default().push((entry, step));
            }
        }
        // Someone is waiting for an edited Collector. After those, reach the most per call.
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_cached_key(|(_, members)| {
            let awaited = |e: &Entry| e.is_edited() && e.collector.has_own_settings();
            std::cmp::Reverse((members.iter().any(|(e, _)| awaited(e)), members.len()))
        });

        let (publisher, hub) = (self.publisher, self.publisher.hub);
        for (work, members) in &mut groups {
            let example = members.first().map(|(entry, _)| entry.collector.id.clone());
            let (collectors, example) = (members.len(), example.as_deref());
            if publisher.context.settings.dry_run {
                tracing::info!(collectors, example, ?work, "dry run: would update collectors");
                continue;
            }
            tracing::info!(collectors, example, ?work, "updating collectors");
            for batch in members.chunks_mut(BATCH) {
                let recorded = parking_lot::Mutex::new(Vec::new());
                let mut records = batch.iter_mut().map(|(entry, step)| {
                    let (recorded, work) = (&recorded, &***work);
                    let live = situation.roster.by_id.get(&entry.collector.id);
                    async move {
                        publisher.announce(entry, work, live);
                        if publisher.record(entry, &step.record).await? {
                            recorded.lock().push(entry.collector.id.clone());
                        }
                        Ok(())
                    }
                    .boxed()
                });
                self.publish(&mut records).await;
                let mut ids = std::mem::take(&mut *recorded.lock());
                ids.sort();
                ids.dedup();
                writer.send(work, ids).await?;
                // A policy that has been corrected meanwhile must not spread any further.
                if writer.is_spent() || hub.world.edits() != edits {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    async fn report(&mut self, memory: &mut Memory, mut situation: Situation, plan: Plan, outage: Option<Failure>) {
        let (publisher, roster) = (self.publisher, situation.roster.clone());
        let outage = outage.map(|cause| self.outage(&cause));
        let mut reports = situation.entries.iter_mut().zip(&plan.steps).map(|(entry, step)| {
            let (outage, live) = (&outage, roster.by_id.get(&entry.collector.id));
            async move {
                let mut step = step.clone();
                if let (Verdict::Needs(_), Some(outage)) = (&step.verdict, outage)
                    && outage.concerns(entry)
                {
                    step = Step { record: entry.stored.record.clone(), verdict: outage.verdict() };
                }
                publisher.conclude(entry, &step, Some(live.map(|live| &**live))).await
            }
            .boxed()
        });
        self.publish(&mut reports).await;

        let unfinished = plan.steps.iter().any(|step| matches!(step.verdict, Verdict::Needs(_)));
        if unfinished && outage.is_none() && !publisher.context.settings.dry_run {
            self.run_by(Instant::now() + Duration::from_millis(100));
        }
        self.run_by(roster.finished + self.interval);
        let retries = memory.refused.values().map(|(_, at)| *at + self.retry_interval);
        retries.min().into_iter().for_each(|at| self.run_by(at));
        self.await_deletions(&situation.entries);

        let missing = situation.entries.iter().filter(|e| is_awaited(e, &situation)).count();
        let wait = match roster.cost(missing) {
            0 | 1 => self.retry_interval.min(LOOK_AGAIN),
            calls => LOOK_AGAIN.max(LOOK_AGAIN_PER_CALL * calls as u32),
        };
        let planned = memory.look_again.filter(|at| *at > self.started);
        memory.look_again = (missing > 0).then(|| planned.unwrap_or(Instant::now() + wait));
        memory.look_again.into_iter().for_each(|at| self.run_by(at));

        for (version, progress) in plan.progress {
            self.progress.entry(version).or_insert(Ok(progress));
        }
        if !unfinished {
            let kind = COLLECTOR.name();
            if let Some(last) = memory.succeeded.replace(Instant::now()) {
                publisher.hub.shared.metrics.sync_age(kind, last.elapsed());
            }
            let freshness = metrics::engine().last_sync.get_or_create(&metrics::labels(&[("kind", kind)]));
            freshness.set(Timestamp::now().as_second() - roster.finished.elapsed().as_secs().cast_signed());
        }
    }

    /// Runs writes to Kubernetes side by side. One that fails does not stop the others.
    async fn publish(&mut self, writes: &mut (dyn Iterator<Item = BoxFuture<'_, Result<(), Failure>>> + Send)) {
        if self.publisher.context.settings.dry_run {
            return;
        }
        let mut outcomes = stream::iter(writes).buffer_unordered(WRITES_AT_ONCE);
        while let Some(outcome) = outcomes.next().await {
            self.unwritten = self.unwritten.take().or(outcome.err());
        }
    }

    fn outage(&mut self, cause: &Failure) -> Outage {
        tracing::warn!(%cause, "cannot sync collectors");
        self.run_by(Instant::now() + cause.retry_after.unwrap_or(self.retry_interval));
        Outage(Arc::new(sync_failed(cause)))
    }

    fn await_deletions(&mut self, entries: &[Entry]) {
        let waits = entries.iter().filter(|entry| entry.stored.finalizer);
        let waits = waits.filter_map(|entry| self.publisher.patience(entry));
        if let Some(wait) = waits.filter(|wait| !wait.is_zero()).min() {
            self.run_by(Instant::now() + wait);
        }
    }

    fn run_by(&mut self, at: Instant) {
        self.next = Some(self.next.map_or(at, |next| next.min(at)));
    }
}

/// A failure of the whole connection.
struct Outage(Arc<Failure>);

impl Outage {
    /// Marking every child would cost two writes each for one blip, so those that are settled
    /// and that nobody has edited leave it to their policy and discovery to report.
    fn concerns(&self, entry: &Entry) -> bool {
        let collector = &entry.collector;
        !collector.is_bare_child() || collector.deleted_at.is_some() || entry.is_edited()
    }

    fn verdict(&self) -> Verdict {
        Verdict::Failed(self.0.clone())
    }
}

fn sync_failed(cause: &Failure) -> Failure {
    Failure::recoverable(SYNC_FAILED, &cause.message)
}

/// Plans off the runtime's threads, since it takes a while for many collectors and rules.
async fn planned(situation: &Situation, outage: Option<Failure>) -> Result<Plan, Failure> {
    let situation = situation.clone();
    let planning = tokio::task::spawn_blocking(move || plan::plan(&situation, outage.as_ref()));
    planning.await.map_err(|error| Failure::backend(format!("planning failed: {error}")))
}

/// Whether someone has written a Collector for a collector that is yet to register.
fn is_awaited(entry: &Entry, situation: &Situation) -> bool {
    let collector = &entry.collector;
    !collector.is_child() && collector.deleted_at.is_none() && !situation.roster.by_id.contains_key(&collector.id)
}

/// The collectors about which an older list is not good enough to act or to report.
fn doubtful(situation: &Situation, plan: &Plan, search: bool) -> HashSet<Text> {
    let steps = situation.entries.iter().zip(&plan.steps);
    let doubtful = steps.filter(|(entry, step)| {
        let collector = &entry.collector;
        let just_listed = collector.is_bare_child() && collector.force_sync.is_none();
        match step.verdict {
            Verdict::Needs(_) => true,
            Verdict::InSync if collector.deleted_at.is_some() => true,
            _ if collector.invalid.is_some() => false,
            _ => {
                step.record != entry.stored.record
                    || *entry.stored.verdict.0 == *SYNC_FAILED
                    || (entry.is_edited() && !just_listed)
                    || (search && is_awaited(entry, situation))
            }
        }
    });
    doubtful.map(|(entry, _)| entry.collector.id.clone()).collect()
}
