//! The collectors of one stack, read once for all the kinds that need them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bowline_engine::{Failure, Remote};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Hub;
use crate::attributes::{Attributes, Pool, Text};
use crate::client::{Client, Rpc};
use crate::matcher::{Anchoring, ID_KEY, Matchers};
use crate::populations::Population;

const LIST_PAGE: Rpc = Rpc::read("collector.v2.CollectorService/ListCollectors");
const LIST_ALL: Rpc = Rpc::read("collector.v1.CollectorService/ListCollectors");
const GET: Rpc = Rpc::read("collector.v1.CollectorService/GetCollector");

/// The largest page that the service gives.
const PAGE: usize = 500;
/// A list with more pages than this is taken to be going in circles.
const MAX_PAGES: usize = 20_000;

/// A collector as the service sends it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Wire {
    id: String,
    name: String,
    enabled: Option<bool>,
    collector_type: Value,
    created_at: Value,
    updated_at: Value,
    marked_inactive_at: Value,
    local_attributes: Option<BTreeMap<String, String>>,
    remote_attributes: Option<BTreeMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Page {
    collectors: Vec<Wire>,
    next_page_token: String,
}

/// What a collector runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Deserialize)]
pub(super) enum CollectorType {
    Alloy,
    OpenTelemetryCollector,
    #[default]
    Unspecified,
}

/// What a Collector's status repeats of the collector. Times are Unix seconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Facts {
    pub name: Text,
    pub enabled: Option<bool>,
    pub collector_type: CollectorType,
    pub created_at: Option<i64>,
    pub inactive_at: Option<i64>,
    pub local: Attributes,
}

/// A collector in Fleet Management.
#[derive(Debug, Default)]
pub(super) struct Live {
    pub facts: Facts,
    pub remote: Attributes,
    /// Moves whenever the collector checks in, so it is never a reason to write a status.
    pub updated_at: Option<i64>,
}

/// An RFC 3339 time as Unix seconds.
pub(super) fn seconds(time: &Value) -> Option<i64> {
    let time: Timestamp = time.as_str()?.parse().ok()?;
    // Protobuf's zero time stands for "never".
    Some(time.as_second()).filter(|seconds| *seconds > 0)
}

impl Live {
    fn read(wire: Wire, pool: &mut Pool) -> Self {
        let collector_type = match wire.collector_type.as_str() {
            Some("COLLECTOR_TYPE_ALLOY") => CollectorType::Alloy,
            Some("COLLECTOR_TYPE_OTEL") => CollectorType::OpenTelemetryCollector,
            _ => CollectorType::Unspecified,
        };
        let facts = Facts {
            name: pool.text(&wire.name),
            enabled: wire.enabled,
            collector_type,
            created_at: seconds(&wire.created_at),
            inactive_at: seconds(&wire.marked_inactive_at),
            local: pool.attributes(wire.local_attributes.unwrap_or_default()),
        };
        Self {
            facts,
            remote: pool.attributes(wire.remote_attributes.unwrap_or_default()),
            updated_at: seconds(&wire.updated_at),
        }
    }

    /// An attribute as the service's own matchers see it: remote over local.
    pub fn attribute<'a>(&'a self, id: &'a str, key: &str) -> Option<&'a str> {
        match key {
            ID_KEY => Some(id),
            _ => self.remote.get(key).or_else(|| self.facts.local.get(key)),
        }
    }
}

/// A complete list of a stack's collectors, in which single entries may be newer.
#[derive(Clone)]
pub(super) struct Roster {
    pub by_id: HashMap<Text, Arc<Live>>,
    /// Every change made before this instant shows.
    pub started: Instant,
    pub finished: Instant,
}

impl Population for Roster {
    fn count(&self, matchers: &Matchers) -> usize {
        let selected =
            |(id, live): &(&Text, &Arc<Live>)| matchers.matches(Anchoring::Whole, |key| live.attribute(id, key));
        self.by_id.iter().filter(selected).count()
    }
}

impl Roster {
    /// The calls that it takes to read `wanted` of these collectors again.
    pub fn cost(&self, wanted: usize) -> usize {
        wanted.min(self.by_id.len().div_ceil(PAGE).max(1))
    }
}

/// What is kept per connection. A new endpoint or credential starts afresh.
#[derive(Default)]
struct Known {
    /// Held during a read, so that callers share one list and never have two calls in flight.
    roster: tokio::sync::Mutex<Option<Arc<Roster>>>,
    answered: AtomicBool,
    unpaged: AtomicBool,
}

/// Reads the collectors behind one connection.
pub(super) struct Stack<'a> {
    hub: &'a Hub,
    remote: Arc<Remote>,
    known: Arc<Known>,
    pub client: Client,
}

impl<'a> Stack<'a> {
    pub fn new(hub: &'a Hub, remote: Arc<Remote>) -> Self {
        Self { hub, known: remote.state(), client: Client::new(remote.clone(), &hub.shared.metrics), remote }
    }

    /// Whether the service has ever accepted this connection's credential.
    pub fn has_answered(remote: &Remote) -> bool {
        remote.state::<Known>().answered.load(Relaxed)
    }

    /// A list no older than `max_age`, begun no earlier than `not_before`.
    pub async fn roster(&self, max_age: Duration, not_before: Option<Instant>) -> Result<Arc<Roster>, Failure> {
        let mut held = self.known.roster.lock().await;
        let recent = |roster: &&Arc<Roster>| roster.finished.elapsed() < max_age && Some(roster.started) >= not_before;
        if let Some(roster) = held.as_ref().filter(recent) {
            return Ok(roster.clone());
        }
        let roster = self.list().await?;
        Ok(self.remember(&mut held, roster))
    }

    /// A list in which `ids` have just been read: one by one, or with all others if that is
    /// fewer calls.
    pub async fn refresh(&self, ids: &HashSet<Text>) -> Result<Arc<Roster>, Failure> {
        let mut held = self.known.roster.lock().await;
        let roster = match held.as_deref() {
            Some(old) if old.cost(ids.len()) == ids.len() => {
                let mut roster = old.clone();
                for id in ids {
                    match self.get(id).await? {
                        Some(live) => roster.by_id.insert(id.clone(), Arc::new(live)),
                        None => roster.by_id.remove(id),
                    };
                }
                roster
            }
            _ => self.list().await?,
        };
        Ok(self.remember(&mut held, roster))
    }

    /// Reads one collector. `None` is the service's own word that it is not registered.
    pub async fn get(&self, id: &str) -> Result<Option<Live>, Failure> {
        match self.client.call::<Wire>(GET, &json!({ "id": id })).await {
            Ok(wire) if wire.id == id => Ok(Some(Live::read(wire, &mut self.hub.world.pools().values))),
            Ok(_) => Err(Failure::backend("GetCollector answered with another collector")),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// The IDs that the service itself selects with `matchers`.
    pub async fn select(&self, matchers: &Matchers) -> Result<HashSet<String>, Failure> {
        let _one_reader = self.known.roster.lock().await;
        let matchers: Vec<_> = matchers.iter().map(ToString::to_string).collect();
        let mut ids = HashSet::new();
        self.each(&matchers, &mut |wire| ids.extend([wire.id])).await?;
        Ok(ids)
    }

    fn remember(&self, held: &mut Option<Arc<Roster>>, roster: Roster) -> Arc<Roster> {
        let roster = held.insert(Arc::new(roster)).clone();
        self.known.answered.store(true, Relaxed);
        self.remote.recognise();
        self.hub.shared.census.publish(self.client.stack(), roster.clone());
        roster
    }

    async fn list(&self) -> Result<Roster, Failure> {
        let (started, mut by_id) = (Instant::now(), HashMap::new());
        self.each(&[], &mut |wire| {
            let pool = &mut self.hub.world.pools().values;
            by_id.insert(pool.text(&wire.id), Arc::new(Live::read(wire, pool)));
        })
        .await?;
        by_id.remove("");
        Ok(Roster { by_id, started, finished: Instant::now() })
    }

    /// Visits every collector that `matchers` select, a page at a time where the stack can.
    async fn each(&self, matchers: &[String], visit: &mut (dyn FnMut(Wire) + Send)) -> Result<(), Failure> {
        let filter = match matchers {
            [] => json!({}),
            _ => json!({ "matchers": matchers }),
        };
        let mut tokens = HashSet::new();
        let mut token = String::new();
        while !self.known.unpaged.load(Relaxed) {
            let request = json!({ "pageSize": PAGE, "pageToken": token, "filter": filter });
            let page: Page = match self.client.call(LIST_PAGE, &request).await {
                Err(error) if error.is_unserved() && token.is_empty() => break,
                page => page?,
            };
            page.collectors.into_iter().for_each(&mut *visit);
            token = page.next_page_token;
            if token.is_empty() {
                return Ok(());
            }
            if !tokens.insert(token.clone()) || tokens.len() > MAX_PAGES {
                return Err(Failure::backend("ListCollectors never came to its last page"));
            }
        }
        let all: Page = self.client.call(LIST_ALL, &filter).await?;
        // Only now is it clear that the 404 came from the service and not from a gateway.
        self.known.unpaged.store(true, Relaxed);
        all.collectors.into_iter().for_each(visit);
        Ok(())
    }
}
