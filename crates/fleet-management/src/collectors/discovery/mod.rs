//! CollectorDiscovery: keeps one Collector resource for each collector that it selects.

mod children;

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::connection::{ConnectionKinds, ConnectionRef};
use bowline_engine::derive::{self, Plan, Removal};
use bowline_engine::kubernetes::{Next, Turn, Urgency};
use bowline_engine::status::{Outcome, Status};
use bowline_engine::{Failure, Key, KindId, Resource};
use serde_json::Value;

use self::children::Children;
use super::conditions::{set_failure, set_flag};
use super::follow::{Attempt, Handler, Report, Tools, status_of};
use super::spec::{self, DiscoverySpec};
use super::stack::{Roster, Stack};
use super::world::COLLECTORS_SYNCED;
use super::{DISCOVERY, Hub};
use crate::attributes::Text;
use crate::discovery::{self, Discovery, SAMPLE};
use crate::matcher::{Anchoring, Matchers};

const INVALID_CONFIG: &str = "InvalidConfig";

pub(super) struct Discoveries;

#[async_trait]
impl Handler for Discoveries {
    fn kind(&self) -> &'static KindId {
        &DISCOVERY
    }

    fn width(&self, hub: &Hub) -> usize {
        hub.flags.controller_discovery_max_concurrent
    }

    fn lane(&self, resource: &Resource) -> String {
        ConnectionKinds::bowline().named_by(resource).to_string()
    }

    fn forget(&self, hub: &Hub, key: &Key) {
        hub.shared.metrics.discovered_collectors(&key.namespace, &key.name, None);
    }

    async fn reconcile(&self, tools: &Tools, resource: &Resource, turn: &Turn<'_>) -> Report {
        if resource.is_deleting() {
            return Report::silent(Next::OnChange);
        }
        let spec: DiscoverySpec = resource.spec_as().unwrap_or_default();
        let poll = Poll {
            tools,
            resource,
            target: match spec.target_namespace.as_str() {
                "" => resource.namespace(),
                target => target,
            },
            connection: ConnectionKinds::bowline().named_by(resource),
            interval: discovery::poll_interval(spec.poll_interval.as_deref()),
            spec: &spec,
        };
        let mut status = status_of(resource);
        let (attempt, next) = match poll.check() {
            Err(failure) => (Err(failure), Next::OnChange),
            Ok(()) if !poll.can_start(turn) => return Report::silent(Next::OnChange),
            Ok(()) => match poll.run(turn, &mut status).await {
                Ok(()) => (Ok(()), Next::after(poll.interval)),
                Err(failure) => {
                    let wait = poll.interval.min(tools.context.settings.retry_interval);
                    (Err(failure), Next::after(wait))
                }
            },
        };
        let stamp = attempt.map_or_else(
            |failure| {
                set_failure(&mut status, &failure);
                Attempt::Failed
            },
            |()| Attempt::Succeeded,
        );
        Report { status: Some(status), stamp: Some(stamp), next }
    }
}

struct Poll<'a> {
    tools: &'a Tools,
    resource: &'a Resource,
    spec: &'a DiscoverySpec,
    target: &'a str,
    connection: ConnectionRef,
    interval: Duration,
}

impl Poll<'_> {
    fn check(&self) -> Result<(), Failure> {
        self.tools.hub.require_collectors()?;
        let findings = spec::check_discovery(self.resource);
        spec::refusal(&findings, INVALID_CONFIG).map_or(Ok(()), Err)?;
        // A pattern that matches nothing would have every child pruned.
        if let Some(finding) = findings.iter().find(|f| f.path.starts_with("spec.selector.matchers")) {
            return Err(Failure::terminal(INVALID_CONFIG, finding.to_string()));
        }
        let served = self.tools.context.cluster.namespaces();
        if !served.is_empty() && !served.iter().any(|namespace| namespace == self.target) {
            let message = format!("spec.targetNamespace: add {} to --watch-namespaces", self.target);
            return Err(Failure::terminal(INVALID_CONFIG, message));
        }
        Ok(())
    }

    fn can_start(&self, turn: &Turn<'_>) -> bool {
        let signals = &self.tools.context.signals;
        let synced = || self.tools.hub.world.collectors(|_| false).is_some();
        synced() || {
            signals.subscribe(COLLECTORS_SYNCED.to_owned(), turn.listener);
            synced()
        }
    }

    async fn run(&self, turn: &Turn<'_>, status: &mut Status) -> Result<(), Failure> {
        let Tools { hub, context, .. } = self.tools;
        let unlisted = |cause: Failure| Failure::recoverable("ListCollectorsFailed", cause.message);
        let children = self.children(turn).await.map_err(unlisted)?;
        let (key, observed) = (turn.key, children.selected.len());
        hub.shared.metrics.discovered_collectors(&key.namespace, &key.name, Some(observed));
        // The passes check for drift in any list, whoever asked for it.
        hub.world.changed.signal();

        let report = derive::apply(context, &DISCOVERY, self.resource, &children, status).await;
        for (reason, count) in [("Discovered", report.created.len()), ("Pruned", report.pruned.len())] {
            if count > 0 {
                let message = format!("Collector resources in {}: {count}", self.target);
                context.events.normal(&DISCOVERY, self.resource, reason, &message);
            }
        }
        let conflicts = sample(report.conflicts.iter().map(|conflict| children.describe(conflict)));
        if !conflicts.is_null() && conflicts != self.resource.status["conflicts"] && !context.cluster.is_dry_run() {
            let message = "some Collectors' names are taken; see status.conflicts";
            context.events.warning(&DISCOVERY, self.resource, "Conflict", message);
        }
        // A create is overtaken by our own, if the watch has not reported that yet.
        let created = report.created.len() + report.overtaken.len();
        let stale = report.stale.iter().map(|&child| Value::from(&*children.existing[child].collector.id));
        status.set("collectorsObserved", observed);
        status.set("collectorsManaged", report.present + report.stale.len() + created);
        status.set("staleCollectors", sample(stale));
        status.set("conflicts", conflicts);
        let conflicts = report.conflicts.len();
        let cut = (conflicts > SAMPLE).then(|| format!("conflicts lists {SAMPLE} of {conflicts}"));
        set_flag(status, "TruncatedConflicts", cut, ["ConflictsTruncated", "NoConflictsTruncated"]);
        if let Some(first) = report.failed_writes.first().or(report.failed_removals.first()) {
            return Err(Failure::recoverable("UpsertFailed", &first.message).scrubbed(&[]));
        }
        report.held.map_or(Ok(()), Err)?;
        let message = format!("collectors selected: {observed}; names taken: {conflicts}");
        status.set_outcome(Outcome::InSync, "Synced", &message);
        Ok(())
    }

    async fn children(&self, turn: &Turn<'_>) -> Result<Children<'_>, Failure> {
        let Tools { hub, context, backend } = self.tools;
        let remote = context.connections.resolve(backend, self.resource, Some(turn.listener)).await?;
        let stack = Stack::new(hub, remote);
        let not_before = (turn.urgency == Urgency::Edit).then_some(turn.due);
        let roster = stack.roster(self.interval / 2, not_before).await?;
        let existing = hub.world.collectors(|collector| collector.namespace() == self.target);
        let existing = existing.ok_or_else(|| Failure::pending("Collectors are being listed"))?;
        let selected = self.select(&stack, &roster).await?;
        let children = Children {
            discovery: Discovery::of(self.resource),
            target: self.target,
            connection: &self.connection,
            on_removed: self.spec.policy.on_collector_removed,
            selected,
            existing,
            rechecked: None,
        };

        // Deleting a child removes its attributes, and a paged list can skip a collector when
        // others come and go. So that takes a second look.
        let id_of = |child: usize| children.existing[child].collector.id.clone();
        let unwanted: HashSet<_> = Plan::new(&children).prunes().map(id_of).collect();
        if unwanted.is_empty() {
            return Ok(children);
        }
        let roster = stack.refresh(&unwanted).await?;
        let selected = self.select(&stack, &roster).await?;
        let rechecked = unwanted.into_iter().map(|id| {
            let active = roster.by_id.get(&id).is_some_and(|live| live.facts.inactive_at.is_none());
            (id, if active { Removal::Prune } else { Removal::Expire })
        });
        Ok(Children { selected, rechecked: Some(rechecked.collect()), ..children })
    }

    /// The selected IDs, in order.
    async fn select(&self, stack: &Stack<'_>, roster: &Roster) -> Result<Vec<Text>, Failure> {
        let selector = &self.spec.selector;
        let matchers = Matchers::parse(&selector.matchers).map(Matchers::into_selector);
        let matchers = matchers.map_err(|error| Failure::invalid(error.to_string()))?;
        let wanted: HashSet<&str> = selector.ids.iter().map(String::as_str).collect();
        let (mut certain, mut uncertain) = (Vec::new(), Vec::new());
        for (id, live) in &roster.by_id {
            let inactive = live.facts.inactive_at.is_some() && !self.spec.include_inactive;
            if inactive || !(wanted.is_empty() || wanted.contains(&**id)) {
                continue;
            }
            // The service does not say whether it anchors patterns, or what a missing key matches.
            let attribute = |key: &str| live.attribute(id, key);
            let missing = std::cell::Cell::new(false);
            let [whole, anywhere] = [Anchoring::Whole, Anchoring::Anywhere].map(|anchoring| {
                matchers.matches(anchoring, |key| {
                    missing.set(missing.get() || attribute(key).is_none());
                    attribute(key)
                })
            });
            if whole && anywhere && !missing.get() {
                certain.push(id.clone());
            } else if whole || anywhere {
                uncertain.push(id.clone());
            }
        }
        if !uncertain.is_empty() {
            let selected = stack.select(&matchers).await?;
            certain.extend(uncertain.into_iter().filter(|id| selected.contains(&**id)));
        }
        certain.sort();
        Ok(certain)
    }
}

/// The first of `items` as a list, or null if there are none.
fn sample(items: impl Iterator<Item = Value>) -> Value {
    let first: Vec<_> = items.take(SAMPLE).collect();
    if first.is_empty() { Value::Null } else { Value::Array(first) }
}
