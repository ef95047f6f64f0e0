//! Reconciles one source: its finalizer, its pruning and its status.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::failure::Class;
use bowline_engine::kubernetes::{Next, Reconciler, Turn};
use bowline_engine::status::{Condition, Outcome, Status};
use bowline_engine::{Failure, Key, Resource, derive, metrics, reason};
use serde_json::{Value, json};

use super::child::{Child, Readiness};
use super::controller::Hub;
use super::plan::Problem;
use super::prune::Pruning;
use super::source::{Controls, Settings, Source};
use super::world::{Server, World};
use super::{FINALIZER, ObjectId, Part, release};
use crate::{json, text};

pub(super) const NOT_DERIVED: &str = "NotDerived";
pub(super) const NOT_CARRIED_OVER: &str = "NotCarriedOver";
const CHILD_NOT_READY: &str = "ResourceNotReady";
const WARNINGS: &str = "Warnings";
/// The most problems that a status lists, and the longest message of one.
const LISTED: usize = 100;
const MAX_MESSAGE: usize = 600;
const RETRY: Duration = Duration::from_secs(5);

pub(super) struct Sources(pub Arc<Hub>);

#[async_trait]
impl Reconciler for Sources {
    fn lane(&self, key: &Key) -> String {
        key.namespace.clone()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.attempt(turn.key).await.unwrap_or_else(|failure| {
            if failure.class != Class::Pending {
                tracing::warn!(source = %turn.key, %failure, "cannot reconcile a source");
            }
            Next::after(failure.retry_after.unwrap_or(RETRY))
        })
    }
}

impl Sources {
    async fn attempt(&self, key: &Key) -> Result<Next, Failure> {
        let (started, kind, cluster) = (Instant::now(), super::kind_of(key), &self.0.context.cluster);
        let Some(source) = self.0.world.lock().sources.get(key).cloned() else { return Ok(Next::OnChange) };
        let (deleting, guarded) = (source.resource.is_deleting(), source.resource.has_finalizer(FINALIZER));
        if !guarded && (deleting || !cluster.is_dry_run()) {
            if !deleting {
                cluster.set_finalizer(&kind, &source.resource, FINALIZER, true).await?;
            }
            return Ok(Next::OnChange);
        }
        let orphans = self.0.world.lock().orphaning.contains(&source.resource.metadata.uid);
        if deleting && (orphans || release::is_uninstalling(&self.0.context).await? || self.is_childless(key).await?) {
            if !cluster.is_dry_run() {
                cluster.set_finalizer(&kind, &source.resource, FINALIZER, false).await?;
            }
            return Ok(Next::OnChange);
        }

        let mut status = Status::new(&source.resource.status, source.resource.metadata.generation);
        let (failure, next) = match &source.settings {
            Err(findings) if !deleting => {
                let pruning = Pruning::controls_only(&self.0.world.lock(), &source);
                let failed = derive::apply_unbraked(&self.0.context, &pruning).await.failed_writes;
                (
                    text::refuse(findings.clone()).err(),
                    if failed.is_empty() { Next::OnChange } else { Next::after(RETRY) },
                )
            }
            _ => {
                let judge = |world: &World| Summary::of(world, &source).zip(Pruning::of(world, &source));
                let Some((summary, pruning)) = judge(&self.0.world.lock()) else { return Ok(Next::OnChange) };
                let (held, next) = self.prune(&source, &pruning, &mut status).await?;
                summary.record(&mut status);
                (held.or_else(|| summary.failure(deleting)), next)
            }
        };
        match &failure {
            Some(failure) => status.set_failure(failure),
            None if Controls::of(&source.resource).suspend => {
                status.set_outcome(
                    Outcome::Suspended,
                    reason::SUSPENDED,
                    "nothing is changed in Grafana until spec.suspend is removed",
                );
            }
            None => status.set_outcome(Outcome::InSync, reason::SYNCED, "every derived resource is Ready"),
        }
        metrics::reconciled(kind.name(), failure.as_ref().map_or(reason::SYNCED, |it| it.reason), started.elapsed());
        let status = status.into_value();
        if status != source.resource.status {
            cluster.report(&kind, &source.resource, &status).await?;
        }
        Ok(next)
    }

    /// Gives why the brake holds, if it does.
    async fn prune(
        &self,
        source: &Source,
        pruning: &Pruning,
        status: &mut Status,
    ) -> Result<(Option<Failure>, Next), Failure> {
        let (context, kind) = (&self.0.context, super::kind_of(&source.key()));
        // The brake is stored in the source, so a delete must rest on the source as it is now.
        if !pruning.is_empty() {
            let live = context.cluster.get(&kind, &source.key()).await?;
            if live.is_none_or(|live| live.metadata.resource_version != source.resource.metadata.resource_version) {
                return Err(Failure::pending("it has changed since it was read").after(Duration::from_millis(200)));
            }
        }
        let done = if pruning.is_prepared() {
            derive::apply(context, &kind, &source.resource, pruning, status).await
        } else {
            derive::apply_unbraked(context, pruning).await
        };
        let failed = done.failed_writes.into_iter().chain(done.failed_removals).next();
        let next = if failed.is_some() { Next::after(RETRY) } else { Next::OnChange };
        Ok((done.held.or(failed), next))
    }

    /// The watch may not have shown the newest children yet, so a list has the last word.
    async fn is_childless(&self, source: &Key) -> Result<bool, Failure> {
        let remains = |child: &Child| child.is_from(source) && !child.deleting;
        let mut childless = {
            let world = self.0.world.lock();
            world.is_complete() && world.children_of(source).next().is_none()
        };
        for part in Part::ALL {
            if childless {
                let mut visit =
                    |found: Resource| childless &= !Child::read(part, &found).is_some_and(|it| remains(&it));
                self.0.context.cluster.list(&part.child_kind(), &mut visit).await?;
            }
        }
        Ok(childless)
    }
}

/// How a source's objects and children are doing.
#[derive(Default)]
struct Summary {
    objects: usize,
    rules: usize,
    dashboards: usize,
    /// The children that are missing, or have not been acted on.
    pending: usize,
    not_derived: usize,
    not_ready: usize,
    warnings: usize,
    /// The first problems, each with whether it is only a warning, and its object.
    listed: BTreeSet<(bool, String, String)>,
}

impl Summary {
    /// `None` until every object of the source has been reconciled, so that a restart writes nothing.
    fn of(world: &World, source: &Source) -> Option<Self> {
        let (mut summary, mut matched, key) = (Self::default(), BTreeSet::<usize>::new(), source.key());
        let settings = source.settings.as_ref().ok();
        let reads = |part: Part| settings.is_some_and(|settings| settings.selector(part).is_some());
        if !world.is_complete() || Part::ALL.into_iter().any(|part| reads(part) && !world.knows(part)) {
            return None;
        }
        for (id, object) in world.objects_near(&key) {
            match world.selects(source, id, object)?.then(|| world.server(id)) {
                Some(Server::Unknown) => return None,
                Some(Server::Source(server)) if server.key() != key => {
                    let other = format!("{} {}", super::kind_of(&server.key()).name(), server.key());
                    summary
                        .note(id, &Problem::Warning(format!("is left to {other}, which is older and selects it too")));
                }
                Some(Server::Source(_)) => {
                    let report = object.report.as_ref().filter(|report| report.is_about(source, object))?;
                    matched.extend(&report.matched);
                    report.problems.iter().for_each(|problem| summary.note(id, problem));
                    summary.objects += 1;
                    let current =
                        |child: &&Child| !child.deleting && report.wanted.get(&child.name) == Some(&child.shape);
                    summary.pending += report.wanted.len() - world.children(id).filter(current).count();
                }
                _ => {}
            }
        }
        world.children_of(&key).for_each(|child| summary.count(child));
        if let Some(Settings { rules: Some((_, rules)), .. }) = settings.filter(|_| !source.resource.is_deleting()) {
            let mut warn = |message: String| summary.note(&"", &Problem::Warning(message));
            for index in (0..rules.overrides.len()).filter(|index| !matched.contains(index)) {
                warn(format!("spec.prometheusRules.overrides[{index}] matches no rule; correct or remove it"));
            }
            if world.lacks_crd {
                warn("the cluster has no PrometheusRule CRD, so there are no rules to read".to_owned());
            }
        }
        Some(summary)
    }

    fn count(&mut self, child: &Child) {
        *(if child.object.part == Part::Rules { &mut self.rules } else { &mut self.dashboards }) += 1;
        match &child.readiness {
            _ if child.controls.suspend => {}
            Readiness::Ready => {}
            Readiness::Pending => self.pending += 1,
            Readiness::Failed(message) => {
                self.not_ready += 1;
                self.list(false, format!("{} {}", child.object.part.child_kind().name(), child.key()), message);
            }
        }
    }

    fn note(&mut self, object: &dyn std::fmt::Display, problem: &Problem) {
        let is_warning = matches!(problem, Problem::Warning(_));
        *(if is_warning { &mut self.warnings } else { &mut self.not_derived }) += 1;
        self.list(is_warning, object.to_string(), problem.parts().1);
    }

    fn list(&mut self, is_warning: bool, object: String, message: &str) {
        self.listed.insert((is_warning, object, clipped(message).to_owned()));
        if self.listed.len() > LISTED {
            self.listed.pop_last();
        }
    }

    fn record(&self, status: &mut Status) {
        status.set("objects", self.objects);
        status.set("rules", self.rules);
        status.set("dashboards", self.dashboards);
        let entry = |(is_warning, object, message): &(bool, String, String)| {
            let mut entry = json!({"severity": if *is_warning { "Warning" } else { "Error" }, "object": object, "message": message});
            json::prune(&mut entry);
            entry
        };
        status.set("problems", (!self.listed.is_empty()).then(|| self.listed.iter().map(entry).collect::<Value>()));
        match self.warnings {
            0 => status.remove_condition(WARNINGS),
            count => {
                let message = format!("status.problems has the first of {count} warnings");
                status.set_condition(&Condition::new(WARNINGS, true, NOT_CARRIED_OVER, message));
            }
        }
    }

    fn failure(&self, deleting: bool) -> Option<Failure> {
        let first = self.listed.first().map(|(_, object, message)| format!("{object}: {message}")).unwrap_or_default();
        match self.not_derived + self.not_ready {
            _ if deleting => Some(Failure::pending("its derived resources are being deleted")),
            0 => (self.pending > 0).then(|| Failure::pending("its derived resources are being written to Grafana")),
            errors => {
                let reason = if self.not_derived > 0 { NOT_DERIVED } else { CHILD_NOT_READY };
                let more =
                    if errors > 1 { format!(" (1 of {errors} errors; see status.problems)") } else { String::new() };
                Some(Failure::new(Class::Conflict, reason, first + &more))
            }
        }
    }
}

fn clipped(message: &str) -> &str {
    &message[..message.floor_char_boundary(MAX_MESSAGE)]
}

/// Whether an earlier process may have told of `problem`, to judge by the status that it left.
pub(super) fn may_have_told(source: &Resource, object: &ObjectId, problem: &Problem) -> bool {
    let (listed, object) = (json::items(&source.status["problems"]), object.to_string());
    listed.len() >= LISTED
        || listed.iter().any(|it| it["object"] == *object && it["message"] == clipped(problem.parts().1))
}
