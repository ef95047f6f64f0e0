//! One poll: lists the stack and the cluster, then has the engine make the children agree.

use std::collections::HashSet;

use bowline_engine::{
    Context, Failure, Observed, Resource,
    adapter::Naming,
    connection::ConnectionKinds,
    derive::{self, Derivation, Report},
    mark::Marker,
    placeholders,
    status::Status,
};
use serde_json::{Value, json};

use super::{children::Children, spec::DiscoverySpec};
use crate::{
    client::Client,
    discovery::{ConflictReason, Discovery, PIPELINES},
    flags::NameScope,
    pipeline::{
        self,
        api::{self, Content},
    },
};

const LIST_FAILED: &str = "ListPipelinesFailed";
const UPSERT_FAILED: &str = "UpsertFailed";
const STALE_FAILED: &str = "StaleProcessingFailed";

/// What a poll found and did.
#[derive(Default)]
pub(super) struct Findings {
    pub observed: usize,
    pub managed: usize,
    pub skipped: usize,
    pub stale: Vec<String>,
    pub conflicts: Vec<Value>,
    /// Children that were written or removed.
    pub changes: usize,
    /// The reason and the cause for each child that could not be.
    pub failures: Vec<(&'static str, String)>,
    /// Says that the brake holds.
    pub held: Option<Failure>,
}

/// What the cluster's Pipelines mean for one discovery.
#[derive(Default)]
struct InCluster {
    /// Those in the target namespace. Only our own children keep their spec.
    in_target: Vec<Resource>,
    /// The ids that our children stand for.
    ours: HashSet<String>,
    /// The names in the stack that other resources manage.
    managed: HashSet<String>,
}

pub(super) struct Poll<'a> {
    pub context: &'a Context,
    pub resource: &'a Resource,
    pub spec: &'a DiscoverySpec,
    pub scope: NameScope,
}

impl Poll<'_> {
    /// Fails only if a list is incomplete, and then touches nothing.
    pub async fn run(&self, client: &Client, status: &mut Status) -> Result<Findings, Failure> {
        let failed = |failure: Failure| Failure::recoverable(LIST_FAILED, failure.message);
        // The stack goes first: whatever it lists that a resource made, the cluster then has.
        let listed = api::all(client).await.map_err(failed)?;
        let InCluster { in_target, ours, managed } = self.in_cluster().await.map_err(failed)?;

        let mut pipelines: Vec<(Content, Observed)> = listed
            .into_iter()
            .map(|mut observed| (Content::of(observed.body.take().as_ref()), observed))
            .filter(|(content, _)| self.spec.selector.selects(content))
            .collect();
        let observed = pipelines.len();
        pipelines.retain(|(content, observed)| ours.contains(&observed.id) || !managed.contains(&content.name));

        let children = Children {
            discovery: Discovery::of(self.resource),
            spec: self.spec,
            // Only the cluster and the fate of a mark matter here, not which install made it.
            marker: Marker::new(&self.context.identity, "", Naming::ServerUnique),
            pipelines,
            resources: in_target,
        };
        let report = derive::apply(self.context, &super::kind(), self.resource, &children, status).await;
        self.announce(&children, &report);
        Ok(findings(observed, &children, report))
    }

    async fn in_cluster(&self) -> Result<InCluster, Failure> {
        let connections = ConnectionKinds::bowline();
        let (connection, target) = (connections.named_by(self.resource), self.spec.target(self.resource.namespace()));
        let mut found = InCluster::default();
        let mut visit = |mut other: Resource| {
            let near = other.namespace() == target;
            if near && PIPELINES.owns(Discovery::of(self.resource), &other.metadata) {
                found.ours.extend(PIPELINES.id_of(&other.metadata).map(str::to_owned));
            } else {
                if !pipeline::is_read_only(&other) && connections.named_by(&other) == connection {
                    placeholders::fill_in(&mut other, &self.context.identity);
                    found.managed.insert(pipeline::remote_name(&other, self.scope));
                    // Until a rename is through, the resource also holds its old name.
                    found.managed.extend(other.status["syncedName"].as_str().map(str::to_owned));
                }
                other = Resource { metadata: other.metadata, ..Resource::default() };
            }
            if near {
                found.in_target.push(other);
            }
        };
        self.context.cluster.list(&pipeline::kind(), &mut visit).await?;
        Ok(found)
    }

    fn announce(&self, children: &Children<'_>, report: &Report) {
        let event = |reason: &str, message: String| {
            tracing::info!(discovery = %self.resource.key(), "{message}");
            self.context.events.normal(&super::kind(), self.resource, reason, &message);
        };
        for source in report.created.iter().map(|&source| &children.pipelines[source]) {
            let (pipeline, name) = (&source.0.name, children.wanted(source).name);
            event("PipelineDiscovered", format!("Discovered pipeline {pipeline:?} as {name}"));
        }
        for name in report.pruned.iter().map(|&child| children.resources[child].name()) {
            event("PipelinePruned", format!("Removed the Pipeline {name}, and nothing in the stack"));
        }
    }
}

/// The engine's report in the words of a PipelineDiscovery's status.
fn findings(observed: usize, children: &Children<'_>, report: Report) -> Findings {
    let conflicts = report.conflicts.iter().map(|conflict| {
        let (source, reason) = (&children.pipelines[conflict.source], ConflictReason::of(conflict.taken_by));
        json!({"pipelineID": source.0.name, "crName": children.wanted(source).name, "reason": reason.as_str()})
    });
    let overtaken = report.overtaken.iter().map(|key| format!("Pipeline {key} was written by someone else meanwhile"));
    let unwritten = report.failed_writes.into_iter().map(|failure| failure.message).chain(overtaken);
    let unremoved = report.failed_removals.into_iter().map(|failure| (STALE_FAILED, failure.message));
    Findings {
        observed,
        managed: report.present + report.created.len(),
        skipped: observed - children.pipelines.len(),
        stale: report.stale.iter().map(|&child| children.resources[child].name().to_owned()).collect(),
        conflicts: conflicts.collect(),
        changes: report.created.len() + report.updated + report.pruned.len(),
        failures: unwritten.map(|message| (UPSERT_FAILED, message)).chain(unremoved).collect(),
        held: report.held,
    }
}
