//! Reconciles the children of one object.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::derive::{self, Derivation, Existing, Parent, Removal, Update, Wanted};
use bowline_engine::kubernetes::{Next, Reconciler, Turn};
use bowline_engine::{Failure, Key, KindId, Resource};
use kube::core::ObjectMeta;
use serde_json::json;

use super::child::{self, Child};
use super::controller::Hub;
use super::plan::{Plan, Problem, Surroundings};
use super::source::{Controls, Source};
use super::world::{Report, Server};
use super::{FINALIZER, ObjectId, Part, status};

/// The wait after a write that someone else overtook.
const AGAIN: Duration = Duration::from_secs(2);

pub(super) struct Objects {
    pub hub: Arc<Hub>,
    pub part: Part,
}

#[async_trait]
impl Reconciler for Objects {
    fn lane(&self, key: &Key) -> String {
        key.namespace.clone()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        let id = ObjectId { part: self.part, key: turn.key.clone() };
        let _room = self.hub.room.acquire().await;
        self.attempt(&id).await.unwrap_or_else(|failure| {
            tracing::warn!(object = %id, %failure, "cannot derive resources");
            Next::after(AGAIN)
        })
    }
}

impl Objects {
    /// The source that serves the object, once it is sure to hear of its own deletion.
    fn source(&self, id: &ObjectId) -> Option<Arc<Source>> {
        let is_guarded =
            |source: &Source| source.resource.has_finalizer(FINALIZER) || self.hub.context.cluster.is_dry_run();
        match self.hub.world.lock().server(id) {
            Server::Source(source) if is_guarded(source) => Some(source.clone()),
            _ => None,
        }
    }

    async fn attempt(&self, id: &ObjectId) -> Result<Next, Failure> {
        let Hub { context, world, default_scope, .. } = &*self.hub;
        if self.source(id).is_none() {
            return Ok(Next::OnChange);
        }
        let object = context.cluster.get(&self.part.object_kind(), &id.key).await?;
        let (Some(object), Some(source)) = (object, self.source(id)) else { return Ok(Next::OnChange) };
        let (children, links) = {
            let world = world.lock();
            // The source was chosen by what the watch showed. If that is behind, the watch will say so.
            if world.objects.get(id).is_none_or(|seen| seen.version != object.metadata.resource_version) {
                return Ok(Next::OnChange);
            }
            (Vec::from_iter(world.children(id).cloned()), world.links.get(&source.key()).cloned().unwrap_or_default())
        };
        let around = Surroundings { cluster_id: &context.identity.cluster_id, default_scope, links: &links };
        let plan = Plan::new(&source, self.part, &object, &children, &around);
        let mut report = Report {
            source: source.clone(),
            version: object.metadata.resource_version.clone(),
            wanted: plan.wanted.iter().map(|wanted| (wanted.name().into(), child::shape(wanted))).collect(),
            excluded: plan.excluded.iter().map(|child| children[*child].name.clone()).collect(),
            problems: plan.problems.clone(),
            matched: plan.matched.clone(),
        };

        let family = Family::new(&source, self.part, &object, plan, &children);
        let done = derive::apply_unbraked(context, &family).await;
        let mut failures: Vec<_> = done.failed_writes.iter().map(|failure| failure.message.clone()).collect();
        for key in &done.overtaken {
            let holder = context.cluster.get(&self.part.child_kind(), key).await?;
            if holder.is_some_and(|holder| Child::read(self.part, &holder).is_none_or(|child| *child.object != *id)) {
                failures.push(format!(
                    "{} {key} exists and is not derived from it; delete or rename that",
                    self.part.child_kind().name()
                ));
            }
        }
        let next = if !failures.is_empty() {
            Next::after(context.settings.retry_interval.min(AGAIN * 5))
        } else if done.overtaken.is_empty() && done.failed_removals.is_empty() {
            Next::OnChange
        } else {
            Next::after(AGAIN)
        };
        done.failed_removals.iter().for_each(|failure| tracing::warn!(object = %id, %failure, "cannot prune yet"));
        report.problems.extend(failures.into_iter().map(Problem::Error));
        self.publish(id, &object, report, !done.created.is_empty() || done.updated > 0);
        Ok(next)
    }

    /// Stores the report, and tells the object's author of each problem that is new.
    fn publish(&self, id: &ObjectId, object: &Resource, report: Report, wrote: bool) {
        let (context, source) = (&self.hub.context, report.source.clone());
        let new: BTreeSet<_> = {
            let mut world = self.hub.world.lock();
            let Some(seen) = world.objects.get_mut(id) else { return };
            let is_new = |problem: &&Problem| match &seen.report {
                Some(last) => !last.problems.contains(problem),
                None => wrote || !status::may_have_told(&source.resource, id, problem),
            };
            let new = report.problems.iter().filter(is_new).take(10).cloned().collect();
            seen.report = Some(report);
            new
        };
        for problem in new.iter().filter(|_| !context.cluster.is_dry_run()) {
            let reason =
                if matches!(problem, Problem::Error(_)) { status::NOT_DERIVED } else { status::NOT_CARRIED_OVER };
            context.events.warning(&self.part.object_kind(), object, reason, problem.parts().1);
        }
        self.hub.stirred.signal();
    }
}

/// One child that stays.
enum Member {
    Wanted(Box<Resource>),
    /// Its content stays as it is. It still follows its source's controls, and its object.
    Kept(usize),
}

struct Family<'a> {
    source: &'a Source,
    part: Part,
    object: &'a Resource,
    members: Vec<Member>,
    children: &'a [Child],
}

impl<'a> Family<'a> {
    fn new(source: &'a Source, part: Part, object: &'a Resource, plan: Plan, children: &'a [Child]) -> Self {
        let controls = Controls::of(&source.resource);
        // A child is deleted only once it has the policy that its source has now.
        let not_yet = plan.removed.into_iter().filter(|child| children[*child].controls != controls);
        let kept = plan.kept.into_iter().chain(plan.excluded).chain(not_yet).map(Member::Kept);
        let members = plan.wanted.into_iter().map(|wanted| Member::Wanted(Box::new(wanted))).chain(kept).collect();
        Self { source, part, object, members, children }
    }
}

impl Derivation for Family<'_> {
    type Source = Member;
    type Object = Child;

    const WRITES_AT_ONCE: usize = 4;
    const GIVE_UP_AFTER: usize = 100;

    fn kind(&self) -> KindId {
        self.part.child_kind()
    }

    fn sources(&self) -> &[Member] {
        &self.members
    }

    fn objects(&self) -> &[Child] {
        self.children
    }

    fn wanted<'a>(&'a self, member: &'a Member) -> Wanted<'a> {
        let name = match member {
            Member::Wanted(wanted) => wanted.name(),
            Member::Kept(child) => &self.children[*child].name,
        };
        Wanted { id: name, namespace: self.object.namespace(), name: name.to_owned() }
    }

    fn existing<'a>(&'a self, child: &'a Child) -> Existing<'a> {
        let (namespace, name) = (self.object.namespace(), &*child.name);
        Existing { namespace, name, parent: Parent::This, id: Some(name), stale: false, deleting: child.deleting }
    }

    fn metadata(&self, child: &Child) -> ObjectMeta {
        child.metadata()
    }

    fn create(&self, member: &Member, wanted: &Wanted<'_>) -> Result<Resource, Failure> {
        match member {
            Member::Wanted(wanted) => Ok(Resource::clone(wanted)),
            Member::Kept(_) => Err(Failure::pending(format!("{} has no content to be made from", wanted.name))),
        }
    }

    fn update(&self, member: &Member, child: &Child) -> Result<Option<Update>, Failure> {
        let (source, controls) = (self.source.key(), Controls::of(&self.source.resource));
        Ok(match member {
            _ if child.deleting => None,
            Member::Wanted(wanted) => {
                (child::shape(wanted) != child.shape).then(|| Update::Operations(child::operations(wanted)))
            }
            Member::Kept(_)
                if child.controls == controls && child.is_from(&source) && child.is_owned_by(self.object) =>
            {
                None
            }
            Member::Kept(_) => {
                let ours = child::manifest(&source, self.part, self.object, &child.name, &[], json!({})).metadata;
                let metadata = json!({"labels": ours.labels, "ownerReferences": ours.owner_references});
                Some(Update::Patch(json!({"metadata": metadata, "spec": controls.fields()})))
            }
        })
    }

    fn removal(&self, _child: &Child) -> Removal {
        Removal::Prune
    }
}
