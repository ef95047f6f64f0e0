//! Plans for all the Collectors of one connection at once. It does no I/O.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use bowline_engine::Failure;

use super::collector::{Entry, VALIDATION_ERROR};
use super::merge::{self, Layer, Owned, OwnerKind, Says};
use super::progress::Progress;
use super::rule::{Content, Picks, Rule};
use super::stack::{Live, Roster};
use super::writer::Work;
use crate::attributes::{Attributes, Interner, Text};

pub(super) const NOT_REGISTERED: &str = "NotRegistered";
/// The most refused keys that one message names.
const NAMED_KEYS: usize = 5;

static NOTHING: LazyLock<Attributes> = LazyLock::new(Attributes::default);

/// Everything that a plan is made from.
#[derive(Clone)]
pub(super) struct Situation {
    /// The Collectors to plan for.
    pub entries: Vec<Entry>,
    /// Collectors that reach the same stack through other connections.
    pub rivals: Vec<Entry>,
    /// Strongest first.
    pub rules: Vec<Arc<Rule>>,
    /// The kinds of rule that are turned off or not installed.
    pub dormant: Vec<OwnerKind>,
    pub roster: Arc<Roster>,
    /// Work that the service has lately refused, and why.
    pub refused: HashMap<Text, (Arc<Work>, Failure)>,
}

/// What is to be said of a Collector.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verdict {
    /// It needs nothing. If it is being deleted, it may go.
    InSync,
    Suspended,
    Failed(Arc<Failure>),
    /// Nothing yet: this is to be written first.
    Needs(Arc<Work>),
}

/// The plan for one Collector.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// What its status must record, before any work is sent.
    pub record: Arc<[Owned]>,
    pub verdict: Verdict,
}

pub(super) struct Plan {
    /// One for each of the situation's entries.
    pub steps: Vec<Step>,
    /// By rule version.
    pub progress: HashMap<u64, Progress>,
}

/// `outage` is why work that is still needed could not be sent.
pub(super) fn plan(situation: &Situation, outage: Option<&Failure>) -> Plan {
    let mut planner = Planner::new(situation);
    let mut progress: HashMap<u64, Progress> = HashMap::new();
    let holders = planner.holders();
    let steps = situation.entries.iter().map(|entry| {
        let step = planner.step(entry, holders.get(&*entry.collector.id).copied());
        let cause = match &step.verdict {
            Verdict::Failed(failure) => Some(&**failure),
            _ => outage,
        };
        planner.count(entry, step.verdict == Verdict::Suspended, cause, &mut progress);
        step
    });
    let steps = steps.collect();
    Plan { steps, progress }
}

struct Planner<'a> {
    situation: &'a Situation,
    by_namespace: HashMap<&'a str, Vec<&'a Rule>>,
    /// The fetches that have a record for a collector that they select. Any other is more likely
    /// a changed ID format or an emptied table than a request to remove everything.
    usable: HashSet<u64>,
    records: Interner<[Owned]>,
    works: Interner<Work>,
}

impl<'a> Planner<'a> {
    fn new(situation: &'a Situation) -> Self {
        let mut planner = Self {
            situation,
            by_namespace: HashMap::new(),
            usable: HashSet::new(),
            records: Interner::default(),
            works: Interner::default(),
        };
        for rule in &situation.rules {
            let of_namespace = planner.by_namespace.entry(rule.namespace());
            of_namespace.or_default().push(rule);
            let Content::Fetched { records, allow_empty } = &rule.content else {
                continue;
            };
            let supplied = |entry: &Entry| {
                entry.collector.namespace() == rule.namespace()
                    && records.by_collector.contains_key(&*entry.collector.id)
                    && planner.picks(rule, entry) == Picks::Yes
            };
            if (*allow_empty && records.seen == 0) || situation.entries.iter().any(supplied) {
                planner.usable.insert(rule.version);
            }
        }
        planner
    }

    fn live(&self, entry: &Entry) -> Option<&'a Live> {
        let live = self.situation.roster.by_id.get(&entry.collector.id)?;
        Some(live)
    }

    fn picks(&self, rule: &Rule, entry: &Entry) -> Picks {
        let local = self.live(entry).map_or(&*NOTHING, |live| &live.facts.local);
        rule.selector.picks(&entry.collector.id, local)
    }

    /// The rules that select a Collector, or may, with what each says of it.
    fn selecting(&self, entry: &Entry) -> Vec<(&'a Rule, Says<'a>)> {
        let id = &*entry.collector.id;
        let rules = self.by_namespace.get(entry.collector.namespace());
        let selecting = rules.into_iter().flatten().filter_map(|&rule| {
            let says = match (self.picks(rule, entry), &rule.content) {
                (Picks::No, _) => return None,
                (_, Content::Awaited(sample)) => Says::Unknown(sample.get(id)),
                (Picks::Yes, Content::Uniform(attributes)) => Says::Set(attributes),
                (Picks::CannotTell, Content::Uniform(attributes)) => Says::Unknown(Some(attributes)),
                (Picks::Yes, Content::Fetched { records, .. }) if self.usable.contains(&rule.version) => {
                    Says::Set(records.by_collector.get(id)?)
                }
                (_, Content::Fetched { .. }) => Says::Unknown(None),
            };
            Some((rule, says))
        });
        selecting.collect()
    }

    fn layers(&self, entry: &'a Entry) -> Vec<Layer<'a>> {
        let own = Layer {
            kind: OwnerKind::Collector,
            name: &entry.collector.path,
            says: Says::Set(&entry.collector.attributes),
        };
        let rules =
            self.selecting(entry).into_iter().map(|(rule, says)| Layer { kind: rule.kind, name: &rule.path, says });
        let mut layers: Vec<_> = rules.chain([own]).collect();
        layers.sort_by_key(|layer| layer.kind);
        layers
    }

    fn claims(&self, entry: &'a Entry, record: &[Owned]) -> BTreeMap<Text, Owned> {
        merge::claims(&self.layers(entry), record)
    }

    /// A Collector that wants nothing only watches, and stands in nobody's way.
    fn contends(&self, entry: &'a Entry) -> bool {
        let (collector, record) = (&entry.collector, &entry.stored.record);
        collector.deleted_at.is_none()
            && (collector.has_own_settings() || !record.is_empty() || !self.claims(entry, &[]).is_empty())
    }

    /// The one Collector that may write, for each ID that several name.
    fn holders(&self) -> HashMap<&'a str, &'a Entry> {
        let all = || self.situation.entries.iter().chain(&self.situation.rivals);
        let mut seen = HashSet::new();
        let ids = all().map(|entry| &*entry.collector.id);
        let shared: HashSet<&str> = ids.filter(|id| !seen.insert(*id)).collect();
        let mut contenders: Vec<_> =
            all().filter(|entry| shared.contains(&*entry.collector.id) && self.contends(entry)).collect();
        contenders.sort_by_key(|&Entry { collector, stored }| {
            (stored.record.is_empty(), collector.is_child(), collector.created_at, &collector.path)
        });
        let weakest_first = contenders.into_iter().rev();
        weakest_first.map(|entry| (&*entry.collector.id, entry)).collect()
    }

    fn step(&mut self, entry: &'a Entry, holder: Option<&'a Entry>) -> Step {
        let (collector, record) = (&*entry.collector, &entry.stored.record);
        let untouched = |verdict| Step { record: record.clone(), verdict };
        let failed = |failure| untouched(Verdict::Failed(Arc::new(failure)));
        if collector.deleted_at.is_some() {
            return untouched(self.leave(entry, holder));
        }
        if let Some(invalid) = &collector.invalid {
            return failed((**invalid).clone());
        }
        if collector.suspended {
            return untouched(Verdict::Suspended);
        }
        let Some(live) = self.live(entry) else {
            let message = "no collector with this ID has registered with Fleet Management; \
                start it, or check spec.id";
            return failed(Failure::recoverable(NOT_REGISTERED, message));
        };
        if let Some(holder) = holder.filter(|holder| holder.collector.path != collector.path) {
            return match self.contends(entry) {
                true => failed(Failure::conflict(format!(
                    "Collector {} already manages this collector; edit that one, or delete it",
                    holder.collector.path
                ))),
                false => untouched(Verdict::InSync),
            };
        }

        let dormant = &self.situation.dormant;
        let merged = merge::merge(&self.layers(entry), dormant, record, &live.remote);
        let work = Work {
            operations: merged.operations,
            name: collector.name.clone().filter(|name| *name != live.facts.name),
            enabled: collector.enabled.filter(|on| *on != live.facts.enabled.unwrap_or(true)),
        };
        let verdict = match self.verdict(entry, work) {
            Verdict::InSync if !merged.refused.is_empty() => Verdict::Failed(Arc::new(not_set(&merged.refused))),
            verdict => verdict,
        };
        let record = self.records.share(merged.record);
        Step { record, verdict }
    }

    /// Removes what is on record, but for the keys that a successor wants.
    fn leave(&mut self, entry: &'a Entry, successor: Option<&'a Entry>) -> Verdict {
        let Some(live) = self.live(entry) else {
            return Verdict::InSync;
        };
        let mut record = entry.stored.record.to_vec();
        if let Some(successor) = successor {
            let wanted = self.claims(successor, &record);
            let theirs = &successor.stored.record;
            record.retain(|owned| !wanted.contains_key(&owned.key) && theirs.iter().all(|t| t.key != owned.key));
        }
        let operations = merge::merge(&[], &[], &record, &live.remote).operations;
        self.verdict(entry, Work { operations, ..Work::default() })
    }

    fn verdict(&mut self, entry: &Entry, work: Work) -> Verdict {
        match self.situation.refused.get(&entry.collector.id) {
            _ if work == Work::default() => Verdict::InSync,
            Some((refused, why)) if **refused == work => Verdict::Failed(Arc::new(why.clone())),
            _ => Verdict::Needs(self.works.share(work)),
        }
    }

    fn count(&self, entry: &'a Entry, suspended: bool, cause: Option<&Failure>, progress: &mut HashMap<u64, Progress>) {
        let (id, selecting) = (&entry.collector.id, self.selecting(entry));
        if selecting.is_empty() || entry.collector.deleted_at.is_some() {
            return;
        }
        let claims = self.claims(entry, &entry.stored.record);
        let live = self.live(entry).filter(|_| !suspended);
        for (rule, says) in selecting {
            let progress = progress.entry(rule.version).or_default();
            let won = |claim: &&Owned| claim.owner_kind == rule.kind && claim.owner_name == rule.path;
            let mut won = claims.values().filter(won).peekable();
            match says {
                Says::Set(attributes) => progress.reach(id, attributes),
                Says::Unknown(_) => progress.held += usize::from(won.peek().is_some()),
            }
            if live.is_some_and(|live| won.any(|c| live.remote.get(&c.key) != Some(&c.value))) {
                progress.fall_behind(id, cause);
            }
        }
    }
}

fn not_set(refused: &[(Owned, &str)]) -> Failure {
    let named = refused.iter().take(NAMED_KEYS).map(|(claim, reason)| {
        let key: String = claim.key.chars().take(40).collect();
        format!("{key:?} of {:?} {} is not set: {reason}", claim.owner_kind, claim.owner_name)
    });
    let mut parts: Vec<_> = named.collect();
    if refused.len() > NAMED_KEYS {
        parts.push(format!("and {} more", refused.len() - NAMED_KEYS));
    }
    Failure::recoverable(VALIDATION_ERROR, parts.join("; "))
}

#[cfg(test)]
mod tests;
