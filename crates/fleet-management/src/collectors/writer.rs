//! Writes attributes in as few calls as the stack allows.
//!
//! Grafana documents `BulkUpdateCollectors` too loosely to rely on: it may refuse a path, or
//! accept it and do nothing. So each form of path is first tried on one collector and read back.
//! If none works, collectors are read and replaced one by one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bowline_engine::Failure;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::collector::{SYNC_FAILED, VALIDATION_ERROR};
use super::merge::Operation;
use super::stack::{CollectorType, Live, Stack};
use crate::attributes::Text;
use crate::client::{Code, Error, Rpc};

// Neither is repeated blindly: what is right to send depends on a read.
const BULK: Rpc = Rpc::write("collector.v1.CollectorService/BulkUpdateCollectors");
const UPDATE: Rpc = Rpc::write("collector.v1.CollectorService/UpdateCollector");

/// The most IDs in one call. The service states no limit; a refused batch is halved.
pub(super) const BATCH: usize = 1000;
/// The calls after which a pass stops to read back and to plan again.
const CALLS_PER_PASS: usize = 300;
/// After this many collectors in a row refuse the same change, the rest are not asked.
const REFUSALS: usize = 3;
/// How long one-by-one writes last before bulk writes get another try.
const SECOND_CHANCE: Duration = Duration::from_secs(3600);

/// All that one collector needs. Collectors with equal work are written together.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Work {
    pub operations: Vec<Operation>,
    pub name: Option<Text>,
    pub enabled: Option<bool>,
}

impl Work {
    pub fn has_settings(&self) -> bool {
        self.name.is_some() || self.enabled.is_some()
    }

    pub fn has_landed(&self, live: &Live) -> bool {
        self.operations.iter().all(|op| op.has_landed(&live.remote))
            && self.name.as_ref().is_none_or(|name| *name == live.facts.name)
            && self.enabled.is_none_or(|enabled| enabled == live.facts.enabled.unwrap_or(true))
    }

    /// Whether every key is one that no path syntax could misread.
    fn is_plain(&self) -> bool {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        self.operations.iter().all(|op| op.entry().0.chars().all(plain))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    /// `remoteAttributes.<key>`, as Grafana documents.
    Dotted,
    /// `/remote_attributes/<key>`, as fleet-management-operator sends.
    Pointer,
}

impl Path {
    fn encode(self, operation: &Operation) -> Value {
        let (key, value) = operation.entry();
        let path = match self {
            Self::Dotted => format!("remoteAttributes.{key}"),
            Self::Pointer => format!("/remote_attributes/{}", key.replace('~', "~0").replace('/', "~1")),
        };
        let op = match operation {
            Operation::Remove(..) => "REMOVE",
            Operation::Replace(..) => "REPLACE",
            Operation::Add(..) => "ADD",
        };
        json!({ "op": op, "path": path, "value": value })
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Bulk(Path),
    OneByOne { since: Instant },
}

/// What earlier passes found out about a stack.
#[derive(Default)]
pub(super) struct Lessons {
    /// What works, by whether the keys are plain.
    methods: HashMap<bool, Method>,
    /// Collectors on which a bulk write was accepted and had no effect.
    unmoved: HashSet<Text>,
    /// Varies which collectors are asked first, so that a few that refuse cannot shield the rest.
    turn: usize,
}

/// The writes of one pass.
pub(super) struct Writer<'a> {
    stack: &'a Stack<'a>,
    lessons: &'a mut Lessons,
    calls: usize,
    /// What may have been written, and whether in bulk.
    sent: HashMap<Text, (Arc<Work>, bool)>,
    /// Why the service would not take a collector's work.
    pub refused: HashMap<Text, (Arc<Work>, Failure)>,
}

fn is_refusal(error: &Error) -> bool {
    error.is_refusal() || matches!(error.code(), Some(Code::NotFound | Code::AlreadyExists))
}

impl<'a> Writer<'a> {
    pub fn new(stack: &'a Stack<'a>, lessons: &'a mut Lessons) -> Self {
        lessons
            .methods
            .retain(|_, method| !matches!(method, Method::OneByOne { since } if since.elapsed() > SECOND_CHANCE));
        Self { stack, lessons, calls: 0, sent: HashMap::new(), refused: HashMap::new() }
    }

    pub fn is_spent(&self) -> bool {
        self.calls >= CALLS_PER_PASS
    }

    /// The collectors that must be read back.
    pub fn touched(&self) -> HashSet<Text> {
        self.sent.keys().cloned().collect()
    }

    /// Does `work` on `ids`, as far as this pass's calls go. An error is an outage; what the
    /// service refuses goes into `refused`.
    pub async fn send(&mut self, work: &Arc<Work>, mut ids: Vec<Text>) -> Result<(), Failure> {
        let first = self.lessons.turn.checked_rem(ids.len()).unwrap_or_default();
        ids.rotate_left(first);
        ids.sort_by_key(|id| !self.lessons.unmoved.contains(id));
        let (mut rest, mut size, mut refusals) = (ids.as_slice(), BATCH, 0);
        while let ([id, others @ ..], false) = (rest, self.is_spent()) {
            let alone = work.has_settings() || self.lessons.unmoved.remove(id);
            let refusal = match self.lessons.methods.get(&work.is_plain()).copied() {
                Some(Method::Bulk(path)) if !alone => {
                    let (batch, later) = rest.split_at(size.min(rest.len()));
                    if self.bulk(path, work, batch).await? {
                        (rest, refusals) = (later, 0);
                        continue;
                    }
                    if batch.len() > 1 {
                        size = batch.len().div_ceil(2);
                        continue;
                    }
                    size = BATCH;
                    self.replace(work, id).await?
                }
                None if !alone => self.probe(work, id).await?,
                _ => self.replace(work, id).await?,
            };
            rest = others;
            refusals = if refusal.is_some() { refusals + 1 } else { 0 };
            if let Some(failure) = refusal {
                let unasked = if refusals == REFUSALS { std::mem::take(&mut rest) } else { &[] };
                self.lessons.turn = self.lessons.turn.wrapping_add(1);
                for id in unasked.iter().chain([id]) {
                    self.refused.insert(id.clone(), (work.clone(), failure.clone()));
                }
            }
        }
        Ok(())
    }

    /// Compares what was sent with what was then read.
    pub fn verify(&mut self, read_back: &HashMap<Text, Arc<Live>>) {
        for (id, (work, in_bulk)) in self.sent.drain() {
            if read_back.get(&id).is_none_or(|live| work.has_landed(live)) {
                continue;
            }
            if in_bulk {
                self.lessons.unmoved.insert(id);
            } else {
                let message = "Fleet Management accepted the change, yet does not show it; \
                    check whether something else manages this collector";
                let failure = Failure::recoverable(SYNC_FAILED, message);
                self.refused.entry(id).or_insert((work, failure));
            }
        }
    }

    /// Finds out which method works by writing to one collector.
    async fn probe(&mut self, work: &Arc<Work>, id: &Text) -> Result<Option<Failure>, Failure> {
        let mut method = Method::OneByOne { since: Instant::now() };
        for path in [Path::Dotted, Path::Pointer] {
            let accepted = self.bulk(path, work, std::slice::from_ref(id)).await?;
            self.calls += 1;
            let landed = self.stack.get(id).await?.map(|live| work.has_landed(&live));
            match (landed, accepted) {
                (Some(false), _) => {}
                (Some(true), true) => {
                    method = Method::Bulk(path);
                    break;
                }
                // It has gone, or someone else made the change: nothing was learnt.
                _ => {
                    self.sent.insert(id.clone(), (work.clone(), true));
                    return Ok(None);
                }
            }
        }
        if matches!(method, Method::OneByOne { .. })
            && let Some(refusal) = self.replace(work, id).await?
        {
            return Ok(Some(refusal));
        }
        tracing::info!(?method, plain_keys = work.is_plain(), "found how this stack takes attributes");
        self.lessons.methods.insert(work.is_plain(), method);
        Ok(None)
    }

    /// Returns whether the batch was accepted. A refused one has changed nothing.
    async fn bulk(&mut self, path: Path, work: &Arc<Work>, ids: &[Text]) -> Result<bool, Failure> {
        let ops: Vec<_> = work.operations.iter().map(|op| path.encode(op)).collect();
        self.calls += 1;
        let request = json!({ "ids": ids, "ops": ops });
        match self.stack.client.call::<IgnoredAny>(BULK, &request).await {
            Ok(_) => {
                self.sent.extend(ids.iter().map(|id| (id.clone(), (work.clone(), true))));
                Ok(true)
            }
            Err(error) if is_refusal(&error) || error.is_unserved() => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Reads a collector and writes it back whole, since an update erases what it leaves out.
    async fn replace(&mut self, work: &Arc<Work>, id: &Text) -> Result<Option<Failure>, Failure> {
        self.calls += 2;
        self.sent.insert(id.clone(), (work.clone(), false));
        let Some(live) = self.stack.get(id).await?.filter(|live| !work.has_landed(live)) else {
            return Ok(None);
        };
        let attributes = live.remote.iter().map(|(k, v)| (k.clone(), v.clone()));
        let mut attributes: BTreeMap<_, _> = attributes.collect();
        work.operations.iter().for_each(|op| op.apply(&mut attributes));
        let mut collector = json!({
            "id": id,
            "name": work.name.as_ref().unwrap_or(&live.facts.name),
            "remoteAttributes": attributes,
        });
        if let Some(enabled) = work.enabled.or(live.facts.enabled) {
            collector["enabled"] = enabled.into();
        }
        match live.facts.collector_type {
            CollectorType::Alloy => collector["collectorType"] = "COLLECTOR_TYPE_ALLOY".into(),
            CollectorType::OpenTelemetryCollector => collector["collectorType"] = "COLLECTOR_TYPE_OTEL".into(),
            CollectorType::Unspecified => {}
        }
        let request = json!({ "collector": collector });
        match self.stack.client.call::<IgnoredAny>(UPDATE, &request).await {
            Err(error) if error.is_refusal() => {
                Ok(Some(Failure::recoverable(VALIDATION_ERROR, Failure::from(error).message)))
            }
            Err(error) if !error.is_not_found() => Err(error.into()),
            _ => Ok(None),
        }
    }
}
