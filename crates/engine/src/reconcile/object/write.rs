//! Creates and updates the object that a resource may have, and records what was written.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::copy::{Copier, Loss};
use super::events::{Announcer, Drift};
use super::keying::Keying;
use super::kind::ObjectKind;
use super::locate::Locator;
use super::locate::{Search, Target};
use super::notice::Notices;
use super::notice::is_condemned;
use super::objects::Objects;
use super::run::Run;
use super::schedule::SOON;
use super::verify::ReadBack;
use crate::content::fingerprint::Fingerprint;
use crate::failure::Class;
use crate::kind::adapter::{Call, Naming, Observed, Standing, Word, Write, Written};
use crate::kind::context::Context;
use crate::ownership::ledger::Ledger;
use crate::ownership::ledger::{Owed, StoredDebt, Unasked};
use crate::ownership::mark::{Fate, Mark};
use crate::ownership::plan::{self, Action, Claim};
use crate::ownership::record::{Binding, Hold};
use crate::runtime::locks::ObjectLock;
use crate::runtime::metrics;
use crate::{Failure, Resource, reason};

/// What the object is to become.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub search: Search<'a>,
    /// Of the desired body.
    pub content: Fingerprint,
    pub keying: &'a Keying,
}

impl Goal<'_> {
    /// What to do to `object`, which a resource with this `record` may write to.
    pub(super) fn action(
        self,
        kind: &ObjectKind,
        record: Option<&Binding>,
        mark: Option<&str>,
        object: &Observed,
    ) -> Action {
        let (desired, rendered) = (self.search.desired, self.content.with(mark));
        let record = record.map(|record| self.keying.open(record, Some(rendered), object));
        let differs = || !kind.adapter.differences(desired, object).is_empty();
        match plan::action(&kind.traits, record.as_deref(), rendered, mark, object, differs) {
            // A write that the server finished later is reported on before it is sent again.
            Action::Rest if self.search.entry.state.ready.1 == kind.adapter.word(Word::Condition(reason::PENDING)) => {
                Action::Rest
            }
            // The object is as the last write left it, but that write did not take.
            Action::Rest
                if object.standing == Standing::Active
                    && !ReadBack::compare(&*kind.adapter, desired, object).is_applied() =>
            {
                Action::Apply
            }
            action => action,
        }
    }
}

/// Creates, updates and moves objects.
pub(crate) struct Writer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) objects: Arc<Objects>,
    pub(super) locator: Arc<Locator>,
    pub(super) announcer: Arc<Announcer>,
    pub(super) notices: Arc<Notices>,
    pub(super) copier: Arc<Copier>,
}

impl Writer {
    /// Finds the object and writes it if need be. `None` is a dry run that would write.
    pub(super) async fn converge(
        &self,
        run: &mut Run<'_>,
        goal: Goal<'_>,
        resource: &Resource,
    ) -> Result<Option<(&'static str, Observed)>, Failure> {
        let Target { id, object, recorded_gone, lock } = match self.locator.first_create(goal.search).await? {
            Some(target) => target,
            None => self.locator.locate(goal.search).await?,
        };
        id.iter().for_each(|id| self.notices.withdraw_notice(id));
        let Some(object) = object else {
            if self.kind.adapter.has_expired(goal.search.desired) {
                run.record = None;
                return Ok(Some((reason::EXPIRED, Observed::default())));
            }
            run.lock = Some(lock);
            return match self.create(run, goal, resource, id.as_deref(), recorded_gone).await {
                // Someone else was quicker. Whose it is decides what follows.
                Err(failure) if failure.class == Class::AlreadyExists => {
                    run.lock = None;
                    let call = Call { since: Instant::now(), ..goal.search.call.clone() };
                    let goal = Goal { search: Search { call: &call, ..goal.search }, ..goal };
                    let Target { object, lock, .. } = self.locator.locate(goal.search).await?;
                    let object = self.secure(run, goal.search, object.ok_or(failure)?, lock).await?;
                    self.update(run, goal, object).await
                }
                created => created,
            };
        };
        if !self.add_finalizer(run, resource).await? {
            return Ok(None);
        }
        let object = self.secure(run, goal.search, object, lock).await?;
        self.update(run, goal, object).await
    }

    /// Adds the finalizer if the run still owes it. False means that the resource is gone.
    pub(super) async fn add_finalizer(&self, run: &mut Run<'_>, resource: &Resource) -> Result<bool, Failure> {
        if !std::mem::take(&mut run.owes_finalizer) {
            return Ok(true);
        }
        let (kind, finalizer) = (&self.kind.id, self.kind.traits.finalizer);
        Ok(self.context.cluster.set_finalizer(kind, resource, finalizer, true).await?.is_some())
    }

    /// Keeps `lock` for the run. If the resource is about to take `object`, it widens the lock, and
    /// gives the object as it is then.
    async fn secure(
        &self,
        run: &mut Run<'_>,
        search: Search<'_>,
        object: Observed,
        lock: ObjectLock,
    ) -> Result<Observed, Failure> {
        let (lock, call) = (run.lock.insert(lock), search.call);
        let holds = search.entry.held().is_some_and(|record| record.id == object.id && record.is_through(&call.remote));
        if holds || !matches!(self.locator.claim(search, &object), Claim::Held | Claim::Adopt) || !lock.widen().await {
            return Ok(object);
        }
        let gone = || {
            Failure::pending(format!("the {} {} has just been deleted", self.kind.traits.noun, object.id))
                .after(SOON / 10)
        };
        self.objects.read(call, &object.id).await?.ok_or_else(gone)
    }

    async fn create(
        &self,
        run: &mut Run<'_>,
        goal: Goal<'_>,
        resource: &Resource,
        id: Option<&str>,
        recorded_gone: bool,
    ) -> Result<Option<(&'static str, Observed)>, Failure> {
        let Search { call, entry, desired, attempt, .. } = goal.search;
        let (noun, grace) = (self.kind.traits.noun, self.context.settings.create_grace);
        self.kind.adapter.supports(call, desired).await?;
        if self.context.settings.dry_run {
            self.announcer.announce(entry, "DryRun", &format!("Would create the {noun}."));
            return Ok(None);
        }
        if let Some(left) = attempt
            .and_then(|age| grace.checked_sub(age))
            .filter(|_| self.kind.traits.naming == Naming::ServerDuplicates)
        {
            return Err(Failure::pending(format!(
                "a create was sent and its outcome is unknown; waiting for the {noun} to show before sending another"
            ))
            .after(left.min(SOON * 5) + SOON / 10));
        }
        let vanished = recorded_gone && entry.held().is_some();
        if self.kind.traits.naming != Naming::Client {
            if vanished {
                // The old id must be gone from the status before a create is recorded beside it.
                run.record = None;
                metrics::count(&metrics::engine().drift_undone, self.kind.id.name());
                let message = format!("the {noun} is gone from the backend and is being created again");
                self.announcer.warn(entry, "Recreated", &message);
                return Err(Failure::pending(message).after(SOON / 10));
            }
            // The version makes sure that no earlier attempt is hidden by a stale cache.
            let annotations = json!({ self.kind.traits.create_attempt_annotation: jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%S%.3fZ").to_string() });
            let mut metadata =
                json!({ "annotations": annotations, "resourceVersion": resource.metadata.resource_version });
            if std::mem::take(&mut run.owes_finalizer) {
                metadata["finalizers"] = json!(resource.finalizers_with(self.kind.traits.finalizer, true));
            }
            if self.context.cluster.patch_metadata(&self.kind.id, resource, metadata).await?.is_none() {
                return Ok(None);
            }
        }
        let mark = self.kind.mark_for(&entry.owner, entry.controls.orphan, desired, id);
        if let Some(id) = id {
            self.note_fate(call, id, None, mark.as_deref()).await?;
        }
        let written = self.kind.adapter.create(call, Write { desired, id, mark: mark.as_deref() }).await;
        let recorded = self.kind.traits.naming != Naming::Client;
        let written = written.inspect_err(|failure| {
            if recorded && !failure.in_doubt && attempt.is_none_or(|age| age > grace) {
                run.attempt_over = Some(entry.outline());
            }
        })?;
        let mut object = self.record_write(run, goal, written, Hold::Created, mark.as_deref()).await?;
        let sealed = self.kind.mark_for(&entry.owner, entry.controls.orphan, desired, Some(&object.id));
        if sealed != mark {
            let written = self
                .kind
                .adapter
                .update(call, Write { desired, id: Some(&object.id), mark: sealed.as_deref() }, &object)
                .await?;
            object = self.record_write(run, goal, written, Hold::Created, sealed.as_deref()).await?;
        }
        run.attempt_over = recorded.then(|| entry.outline());
        if vanished {
            metrics::count(&metrics::engine().drift_undone, self.kind.id.name());
            self.announcer.warn(
                entry,
                "Recreated",
                &format!("The {noun} {} was gone from the backend and was created again.", object.id),
            );
        } else {
            self.announcer.announce(entry, reason::CREATED, &format!("Created the {noun} {}.", object.id));
        }
        Ok(Some((reason::CREATED, object)))
    }

    async fn update(
        &self,
        run: &mut Run<'_>,
        goal: Goal<'_>,
        object: Observed,
    ) -> Result<Option<(&'static str, Observed)>, Failure> {
        let Search { call, entry, desired, .. } = goal.search;
        let (noun, id) = (self.kind.traits.noun, object.id.clone());
        self.context.signals.subscribe(self.kind.release_topic(&id), run.turn.listener);
        let known = self.locator.record_for(call, entry, &object);
        let (hold, known) = match self.locator.claim(goal.search, &object) {
            Claim::Held => known
                .filter(|record| record.is_held())
                .map_or((Hold::Created, None), |record| (record.hold, Some(record))),
            Claim::Adopt => self.locator.check_legacy(goal.search, &object).await.map(|()| (Hold::Adopted, None))?,
            Claim::Displaced(message) => {
                run.record.iter_mut().for_each(|record| record.hold = Hold::Displaced);
                return Err(Failure::conflict(message));
            }
            Claim::Refused(message) => {
                // A record that names someone else's object would only mislead the next decision.
                run.record.take_if(|record| known.is_some() && record.is_through(&call.remote));
                return Err(Failure::conflict(message));
            }
        };
        let known = known.filter(|record| record.is_through(&call.remote));
        let mark = self.kind.mark_for(&entry.owner, entry.controls.orphan, desired, Some(&id));
        let action = match goal.action(&self.kind, known, mark.as_deref(), &object) {
            // A failure is reported once before the write is tried again.
            Action::Rest
                if matches!(object.standing, Standing::Failed(_))
                    && entry.state.ready.1 == self.kind.adapter.word(Word::Condition(reason::BACKEND_ERROR)) =>
            {
                Action::Apply
            }
            action => action,
        };
        if action != Action::Rest {
            self.kind.adapter.supports(call, desired).await?;
        }
        if self.context.settings.dry_run {
            if action != Action::Rest {
                self.announcer.announce(entry, "DryRun", &format!("Would update the {noun} {id}."));
            }
            return Ok(None);
        }
        let adopted = hold == Hold::Adopted && known.is_none();
        if action == Action::Revert || (adopted && action == Action::Apply) {
            self.copier.log(call, &object, Some(&entry.key), &run.secrets, Loss::Overwritten).await;
        }
        let condemned = known.is_some() && is_condemned(object.mark.as_deref());
        let drift = match action {
            Action::Revert if !condemned => self.announcer.drift(call, desired, &object).await,
            _ => Drift::default(),
        };
        if action != Action::Rest {
            self.note_fate(call, &id, object.mark.as_deref(), mark.as_deref()).await?;
        }
        let written = match action {
            Action::Rest => Written::Object(Box::new(object)),
            Action::Apply | Action::Revert => {
                // Moved here, so that its body is freed before the read-back's is built.
                let old = object;
                let write = Write { desired, id: Some(&id), mark: mark.as_deref() };
                run.is_updating = true;
                let written = self.kind.adapter.update(call, write, &old).await?;
                run.is_updating = false;
                written
            }
        };
        let object = self.record_write(run, goal, written, hold, mark.as_deref()).await?;
        match action {
            _ if adopted => self.announcer.announce(entry, "Adopted", &format!("Took over the {noun} {id}.")),
            Action::Rest => {}
            Action::Revert if condemned => self.announcer.report_condemned(entry, &id),
            _ if run.read_back.as_ref().is_some_and(|read_back| !read_back.is_applied()) => {}
            Action::Apply => self.announcer.announce(entry, reason::UPDATED, &format!("Updated the {noun} {id}.")),
            Action::Revert => {
                metrics::count(&metrics::engine().drift_undone, self.kind.id.name());
                self.announcer.report_drift(run, &id, drift);
            }
        }
        Ok(Some((if action == Action::Rest { reason::SYNCED } else { reason::UPDATED }, object)))
    }

    /// Has the ledger follow a change of an object's mark from `old` to `new`, ahead of the write.
    async fn note_fate(&self, call: &Call, id: &str, old: Option<&str>, new: Option<&str>) -> Result<(), Failure> {
        let keeps = |mark: Option<&str>| mark.and_then(Mark::parse).map(|mark| mark.fate == Fate::Keep);
        match (keeps(old), keeps(new)) {
            (Some(false), Some(true)) => self.ledger.remember_kept(&self.kind.id, id, call.remote.address()).await,
            (_, Some(false)) => self.ledger.forget_kept(&self.kind.id, id, call.remote.address()).await,
            _ => Ok(()),
        }
    }

    /// Records a written object, and owes the backend whichever object it replaces.
    async fn record_write(
        &self,
        run: &mut Run<'_>,
        goal: Goal<'_>,
        written: Written,
        hold: Hold,
        mark: Option<&str>,
    ) -> Result<Observed, Failure> {
        let (call, noun) = (goal.search.call, self.kind.traits.noun);
        let (id, object) = match written {
            Written::Id(id) => (id, None),
            Written::Object(object) => (object.id.clone(), Some(*object)),
        };
        let mut record = self.new_record(goal.search, &id, hold);
        if let Some(mut old) =
            run.record.clone().filter(|old| old.is_held() && !(old.id == id && old.is_through(&call.remote)))
        {
            if old.endpoint.is_empty() {
                old.endpoint.clone_from(&record.endpoint);
            }
            let led_away = old.connection == record.connection && !old.is_behind(&call.remote);
            self.owe(run, &old, led_away.then_some(Unasked::ConnectionChanged)).await?;
            self.announcer.announce(
                run.entry,
                "Moved",
                &format!("The {noun} is now {id} on {}; {} on {} is reclaimed.", record.server(), old.id, old.server()),
            );
        }
        // Until the read-back arrives, the id is recorded and the content is compared by meaning.
        record.rendered = Some(goal.keying.seal(goal.content.with(mark)));
        record.mark = object.as_ref().map_or(mark, |object| object.mark.as_deref()).map(str::to_owned);
        record.basis = run.record.as_ref().and_then(|old| old.basis);
        let record = run.record.insert(record);
        self.ledger.forgive(&self.kind.id, record).await?;
        let object = match object {
            Some(object) => Some(object),
            None => self.kind.adapter.read_back(call, &id).await?,
        };
        let object = match object {
            Some(object) if object.body.is_none() => self.kind.adapter.read(call, &id).await?,
            object => object,
        };
        let summary = self.objects.seen(call, &id, object.as_ref().map(Observed::summary));
        let unreadable = || Failure::pending(format!("the {noun} {id} was written but cannot be read yet")).after(SOON);
        let (object, summary) = object.zip(summary).ok_or_else(unreadable)?;
        run.read_back = (object.standing == Standing::Active)
            .then(|| ReadBack::compare(&*self.kind.adapter, goal.search.desired, &object));
        record.observe(&summary);
        record.observed = record.observed.map(|observed| goal.keying.seal(observed));
        record.verified = true;
        Ok(object)
    }

    /// Notes in the ledger that the resource has left the object of `record`, and why if nobody
    /// asked for that.
    pub(super) async fn owe(
        &self,
        run: &mut Run<'_>,
        record: &Binding,
        unasked: Option<Unasked>,
    ) -> Result<(), Failure> {
        let (owed, unasked) = if run.entry.controls.keeps() { (Owed::Keep, None) } else { (Owed::Delete, unasked) };
        run.indebted = true;
        self.ledger.owe(&StoredDebt { unasked, ..StoredDebt::new(owed, &self.kind.id, &run.entry.key, record) }).await
    }

    pub(super) fn new_record(&self, Search { call, desired, .. }: Search<'_>, id: &str, hold: Hold) -> Binding {
        let natural_key = desired.identity.as_deref().filter(|_| self.kind.traits.naming != Naming::Client);
        let mut record = self.kind.place(&call.remote).to_object(id, natural_key, hold);
        record.asked = desired.id.asked().map(str::to_owned);
        record
    }
}
