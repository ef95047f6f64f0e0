//! CollectorDiscovery: keeps one Collector resource for each collector that it selects.

mod survey;

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::connection::{ConnectionKinds, ConnectionRef};
use bowline_engine::kubernetes::{Next, Turn, Urgency};
use bowline_engine::status::{Outcome, Status};
use bowline_engine::{Failure, Key, KindId, Resource};
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt, stream};
use kube::api::{DeleteParams, Patch, PatchParams, Preconditions};
use serde_json::{Value, json};

use self::survey::{Edit, Survey, compare};
use super::attributes::Text;
use super::collector::{Entry, FINALIZER, reference};
use super::conditions::{set_failure, set_flag};
use super::follow::{Attempt, Handler, Report, Tools, status_of};
use super::pass::WRITES_AT_ONCE;
use super::spec::{self, DiscoverySpec};
use super::stack::{Roster, Stack};
use super::world::COLLECTORS_SYNCED;
use super::{COLLECTOR, DISCOVERY, Hub};
use crate::matcher::{Anchoring, Matchers};
use crate::mirror::{self, COLLECTORS, Discovery, SAMPLE};

const INVALID_CONFIG: &str = "InvalidConfig";
/// When this many writes fail before any succeeds, the fault is not with single mirrors.
const HOPELESS: usize = 50;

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
            interval: mirror::poll_interval(spec.poll_interval.as_deref()),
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
    fn discovery(&self) -> Discovery<'_> {
        Discovery { namespace: self.resource.namespace(), name: self.resource.name() }
    }

    fn check(&self) -> Result<(), Failure> {
        self.tools.hub.require_collectors()?;
        let findings = spec::check_discovery(self.resource);
        spec::refusal(&findings, INVALID_CONFIG).map_or(Ok(()), Err)?;
        // A pattern that matches nothing would have every mirror pruned.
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
        let survey = self.survey(turn).await.map_err(unlisted)?;
        let key = turn.key;
        hub.shared.metrics.discovered_collectors(&key.namespace, &key.name, Some(survey.observed));
        // The passes check for drift in any list, whoever asked for it.
        hub.world.changed.signal();

        let (mut created, mut pruned, mut done, mut failures) = (0, 0, 0, Vec::new());
        let writes: Box<dyn Iterator<Item = BoxFuture<_>> + Send> =
            Box::new(survey.edits.iter().map(|edit| self.apply(edit).map(move |outcome| (outcome, edit)).boxed()));
        let mut outcomes = stream::iter(writes).buffered(WRITES_AT_ONCE);
        while let Some((outcome, edit)) = outcomes.next().await {
            done += usize::from(outcome.is_ok());
            match (outcome, edit) {
                (Ok(()), Edit::Create { .. }) => created += 1,
                (Ok(()), Edit::Delete { .. }) => pruned += 1,
                (Ok(()), Edit::Patch { .. }) => {}
                (Err(failure), _) => failures.push(failure),
            }
            if done == 0 && failures.len() >= HOPELESS {
                break;
            }
        }

        let conflicts = sample(&survey.conflicts);
        if !context.settings.dry_run {
            for (reason, count) in [("Discovered", created), ("Pruned", pruned)] {
                if count > 0 {
                    let message = format!("Collector resources in {}: {count}", self.target);
                    context.events.normal(&DISCOVERY, self.resource, reason, &message);
                }
            }
            if !conflicts.is_null() && conflicts != self.resource.status["conflicts"] {
                let message = "some mirrors' names are taken; see status.conflicts";
                context.events.warning(&DISCOVERY, self.resource, "Conflict", message);
            }
        }
        status.set("collectorsObserved", survey.observed);
        status.set("collectorsManaged", survey.kept + created);
        status.set("staleCollectors", sample(&survey.stale));
        status.set("conflicts", conflicts);
        let cut = (survey.conflicts.len() > SAMPLE)
            .then(|| format!("conflicts lists {SAMPLE} of {}", survey.conflicts.len()));
        set_flag(status, "TruncatedConflicts", cut, ["ConflictsTruncated", "NoConflictsTruncated"]);
        if let Some(first) = failures.first() {
            return Err(Failure::recoverable("UpsertFailed", &first.message).scrubbed(&[]));
        }
        let (observed, conflicts) = (survey.observed, survey.conflicts.len());
        let message = format!("collectors selected: {observed}; names taken: {conflicts}");
        status.set_outcome(Outcome::InSync, "Synced", &message);
        Ok(())
    }

    async fn survey(&self, turn: &Turn<'_>) -> Result<Survey, Failure> {
        let Tools { hub, context, backend } = self.tools;
        let remote = context.connections.resolve(backend, self.resource, Some(turn.listener)).await?;
        let stack = Stack::new(hub, remote);
        let not_before = (turn.urgency == Urgency::Edit).then_some(turn.due);
        let roster = stack.roster(self.interval / 2, not_before).await?;
        let existing = hub.world.collectors(|collector| collector.namespace() == self.target);
        let existing = existing.ok_or_else(|| Failure::pending("Collectors are being listed"))?;
        let survey = self.compare(&self.select(&stack, &roster).await?, &existing);

        // Deleting a mirror removes its attributes, and a paged list can skip a collector when
        // others come and go. So that takes a second look.
        let doomed = survey.edits.iter().filter_map(|edit| match edit {
            Edit::Delete { id, .. } => Some(id.clone()),
            _ => None,
        });
        let doomed: HashSet<_> = doomed.collect();
        if doomed.is_empty() {
            return Ok(survey);
        }
        let roster = stack.refresh(&doomed).await?;
        let mut survey = self.compare(&self.select(&stack, &roster).await?, &existing);
        survey.edits.retain(|edit| !matches!(edit, Edit::Delete { id, .. } if !doomed.contains(id)));
        Ok(survey)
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

    fn compare(&self, selected: &[Text], existing: &[Entry]) -> Survey {
        let on_removed = self.spec.policy.on_collector_removed;
        compare(self.discovery(), &self.connection, on_removed, selected, existing)
    }

    async fn apply(&self, edit: &Edit) -> Result<(), Failure> {
        let context = &self.tools.context;
        if context.settings.dry_run {
            tracing::info!(namespace = self.target, ?edit, "dry run: would change a mirror");
            return Ok(());
        }
        context.gate.check()?;
        let api = context.cluster.api(&COLLECTOR, self.target);
        let (name, written) = match edit {
            Edit::Create { name, id } => {
                let mut mirror = Resource {
                    api_version: COLLECTOR.api.api_version.clone(),
                    kind: COLLECTOR.name().to_owned(),
                    metadata: COLLECTORS.metadata(self.discovery(), self.target, name, id),
                    spec: json!({ "id": id }),
                    ..Resource::default()
                };
                // Adding it later would cost a write per collector.
                mirror.metadata.finalizers = Some(vec![FINALIZER.to_owned()]);
                if self.connection != ConnectionRef::Default {
                    mirror.spec["connectionRef"] = reference(&self.connection);
                }
                return context.cluster.put(&COLLECTOR, &mirror).await.map(drop);
            }
            Edit::Patch { name, patch } => {
                let patch = Patch::Merge(patch);
                (name, api.patch(name, &PatchParams::default(), &patch).await.map(drop))
            }
            Edit::Delete { name, uid, id } => {
                tracing::info!(namespace = self.target, name, id = &**id, "deleting a mirror");
                let same = Preconditions { uid: Some(uid.clone()), resource_version: None };
                (name, api.delete(name, &DeleteParams::default().preconditions(same)).await.map(drop))
            }
        };
        match written {
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(()),
            written => {
                written.map_err(|error| Failure::kubernetes(format!("change Collector {}/{name}", self.target), &error))
            }
        }
    }
}

fn sample<T: serde::Serialize>(items: &[T]) -> Value {
    let first: Vec<_> = items.iter().take(SAMPLE).collect();
    if first.is_empty() { Value::Null } else { json!(first) }
}
