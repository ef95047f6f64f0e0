//! Brings a live resource's object in line with its spec.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::cache::Cache;
use super::cache::Entry;
use super::keying::HashKey;
use super::keying::Keying;
use super::kind::ObjectKind;
use super::locate::Locator;
use super::locate::Search;
use super::objects::Objects;
use super::render::Rendered;
use super::render::Renderer;
use super::run::{Ending, Run};
use super::schedule::{SOON, last_tick, within};
use super::write::Goal;
use super::write::Writer;
use crate::failure::Class;
use crate::kind::adapter::{Call, Desired, Naming, Observed, Standing, Word};
use crate::kind::context::Context;
use crate::kind::controls::Mode;
use crate::ownership::ledger::Unasked;
use crate::ownership::listing::{self, Listing};
use crate::ownership::mark::{Fate, Ownership};
use crate::ownership::record::{Binding, Hold};
use crate::resource::status;
use crate::runtime::kubernetes::Urgency;
use crate::{Failure, KindId, Resource, reason};

/// When each kind's list last failed on one connection.
#[derive(Default)]
struct ListFailures(Mutex<HashMap<KindId, Instant>>);

/// Checks a live resource as cheaply as is safe, and has its object written if need be.
pub(crate) struct Syncer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) renderer: Arc<Renderer>,
    pub(super) hash_key: Arc<HashKey>,
    pub(super) locator: Arc<Locator>,
    pub(super) writer: Arc<Writer>,
}

impl Syncer {
    /// Gives up at the resource's timeout. However it ends, a resource that was loaded has its finalizer.
    pub(super) async fn sync(&self, run: &mut Run<'_>) -> Result<Ending, Failure> {
        let ending = within(run.entry.controls.timeout, self.check(run)).await;
        let is_gone = run.owes_finalizer && !self.writer.add_finalizer(run, &run.entry.outline()).await?;
        if is_gone { Ok(Ending::Nothing) } else { ending }
    }

    async fn check(&self, run: &mut Run<'_>) -> Result<Ending, Failure> {
        let (entry, listener) = (run.entry, run.turn.listener);
        let (context, controls) = (&self.context, &entry.controls);
        if matches!(controls.mode, Mode::Suspended | Mode::Paused) {
            return Ok(Ending::Suspended);
        }
        let remote = context
            .connections
            .resolve_in(&self.kind.backend, &entry.connection, &entry.key.namespace, Some(listener))
            .await?;
        run.secrets = remote.secrets();
        crate::runtime::memory::attribute(remote.url());
        let call = self.objects.call(remote, last_tick(controls.list_interval(&context.settings)));
        if run.turn.urgency == Urgency::Routine
            && entry.state.ready.1 == self.kind.adapter.word(Word::Condition(reason::UNAUTHORIZED))
            && entry.state.ready.0 == "False"
        {
            // One shared list a retry interval is the probe of a refused credential.
            let since = last_tick(controls.probe_interval(&context.settings));
            let probe = self.objects.listing(&Call { since, ..call.clone() }).await;
            if let Some(failure) = probe.err().filter(|failure| failure.class == Class::Unauthorized) {
                // The spec is not rendered, so its secrets could not be removed from a new message.
                let status = entry.status();
                let message = status::condition(&status, "Ready").and_then(|ready| ready["message"].as_str());
                return Err(Failure { message: message.unwrap_or_default().to_owned(), ..failure });
            }
        }

        let guarded = entry.has_finalizer || context.settings.dry_run;
        if entry.is_ready() {
            self.objects.identify(&call).await?;
        }
        let settled = entry.held().filter(|_| !run.must_read).filter(|record| {
            guarded && entry.is_ready() && !entry.is_forced() && record.verified && record.is_through(&call.remote)
        });
        let current = |record: &&Binding| {
            record.basis == Some(self.renderer.inputs_hash(entry))
                || entry.rendered.get().is_some_and(|rendered| record.rendered == Some(*rendered))
        };
        let pause = run.staleness.as_ref().is_some_and(|staleness| staleness.pause);
        if let Some(record) = settled.filter(|_| self.kind.traits.rest_on_listing && !pause).filter(current)
            && self.listed_unchanged(run, &call, record, &Keying::Plain).await?.is_some()
        {
            return Ok(Ending::Untouched);
        }

        // A create that is noted on the resource beforehand takes the finalizer along in that write.
        let along = !guarded && self.kind.traits.naming != Naming::Client && entry.record().is_none();
        let Some(resource) = self.load(entry, guarded || along).await? else { return Ok(Ending::Nothing) };
        run.owes_finalizer = along;
        let rendered =
            self.renderer.render(&resource, &context.references.tracked(Some(listener)), Some(&call)).await?;
        let Rendered { mut desired, content, self_contained, confidential } = self.renderer.paused_if(pause, rendered);
        run.secrets.extend_from_slice(&desired.secrets);
        self.objects.identify(&call).await?;
        desired.identity = self.kind.adapter.resolve_natural_key(&call, &desired).await?.or(desired.identity);
        let search = Search {
            call: &call,
            entry,
            desired: &desired,
            attempt: self.locator.attempt(&resource),
            due: run.turn.due,
        };
        if controls.mode == Mode::ReadOnly {
            return self.observe(run, search, &resource).await;
        }

        let keying = self.hash_key.keying(&entry.key, confidential).await?;
        let unchanged = settled.filter(|record| {
            let mark = self.kind.mark_for(&entry.owner, controls.orphan, &desired, Some(&record.id));
            record.asked.as_deref() == desired.id.asked()
                && record.rendered == Some(keying.seal(content.with(mark.as_deref())))
        });
        let listed = match unchanged {
            Some(record) => self.listed_unchanged(run, &call, record, &keying).await?,
            None => None,
        };
        let (reason, object) = match listed {
            Some(object) => (reason::SYNCED, object),
            None => {
                let Some(done) =
                    self.writer.converge(run, Goal { search, content, keying: &keying }, &resource).await?
                else {
                    return Ok(Ending::Nothing);
                };
                if let Some(record) = &mut run.record {
                    // A hash that only a new release or flag outdated is not worth a status write.
                    let stands =
                        self_contained && Some(&*record) == entry.record() && entry.is_ready() && !entry.is_forced();
                    record.basis = if stands {
                        record.basis
                    } else {
                        (self.kind.traits.rest_on_listing && self_contained).then(|| self.renderer.inputs_hash(entry))
                    };
                }
                done
            }
        };
        if let Some(rendered) = run.record.as_ref().and_then(|record| record.rendered).filter(|_| self_contained) {
            entry.rendered.get_or_init(|| rendered);
        }
        if search.attempt.is_some() {
            run.attempt_over = Some(entry.outline());
        }
        run.read_back.iter().try_for_each(|read_back| read_back.require_applied(self.kind.traits.noun))?;
        let mut ending = self.report(&call, &resource, &desired, &object, reason).await?;
        if let Ending::InSync(_, report) = &mut ending {
            // A kind may repeat the body's fingerprint in a field of its own.
            let repeats = report.fields.values_mut().filter(|field| confidential && **field == content.to_string());
            repeats.for_each(|field| *field = keying.seal(content).to_string().into());
        }
        Ok(ending)
    }

    /// The whole resource, given our finalizer unless it is `guarded` already. `None` if it has
    /// changed or gone since its entry, in which case the watch is about to say so.
    async fn load(&self, entry: &Entry, guarded: bool) -> Result<Option<Resource>, Failure> {
        let (cluster, kind) = (&self.context.cluster, &self.kind.id);
        let live = if !guarded {
            cluster.set_finalizer(kind, &entry.outline(), self.kind.traits.finalizer, true).await?
        } else if let Some(resource) = self.cache.recall(entry) {
            return Ok(Some(resource));
        } else {
            cluster.get(kind, &entry.key).await?
        };
        Ok(live.and_then(|live| self.cache.as_of(entry, live)))
    }

    async fn report(
        &self,
        call: &Call,
        resource: &Resource,
        desired: &Desired,
        object: &Observed,
        reason: &'static str,
    ) -> Result<Ending, Failure> {
        match &object.standing {
            Standing::Pending(message) => Err(Failure::pending(message).after(SOON * 2)),
            Standing::Failed(message) => Err(Failure::recoverable(reason::BACKEND_ERROR, message)),
            Standing::Active if self.context.settings.dry_run => Ok(Ending::Nothing),
            Standing::Active => {
                let mut report = self.kind.adapter.settle(call, resource, desired, object).await?;
                if let Some(warning) = self.kind.adapter.warning_if_shared(desired) {
                    let listing = listing::cached(&self.kind.id, &call.remote);
                    match (warning.status, listing.map(|listing| listing.is_shared(&self.kind.marker))) {
                        (Some(true), Some(true)) => report.conditions.push(warning),
                        // With no list at hand, the last verdict stands.
                        (Some(true), None) => {}
                        _ => report.cleared.push(warning.kind),
                    }
                }
                Ok(Ending::InSync(reason, Box::new(report)))
            }
        }
    }

    /// The shared listing, unless it cannot be had in this drift check. A live read then has to
    /// tell, so a fault of the list alone does not touch `Ready`.
    async fn listing_if_up(&self, entry: &Entry, call: &Call) -> Result<Option<Arc<Listing>>, Failure> {
        let failures = call.remote.state::<ListFailures>();
        if failures.0.lock().get(&self.kind.id).is_some_and(|failed| *failed >= call.since) {
            return Ok(None);
        }
        // Some of the time must be left for the read.
        match within(entry.controls.timeout.mul_f32(0.8), self.objects.listing(call)).await {
            Ok(listing) => Ok(Some(listing)),
            Err(failure) if failure.class == Class::Unauthorized => Err(failure),
            Err(failure) => {
                let failure = failure.scrubbed(&call.remote.secrets());
                tracing::warn!(error = %failure, "cannot list; each object is read instead");
                failures.0.lock().insert(self.kind.id.clone(), Instant::now());
                Ok(None)
            }
        }
    }

    /// The listed object, if the shared listing proves that it is as `record` says.
    async fn listed_unchanged(
        &self,
        run: &mut Run<'_>,
        call: &Call,
        record: &Binding,
        keying: &Keying,
    ) -> Result<Option<Observed>, Failure> {
        // Checks that come sooner than lists read their own object.
        if run.entry.controls.interval < run.entry.controls.list_interval(&self.context.settings) {
            let object = self.objects.read(call, &record.id).await?.map(Observed::summarised);
            let is_ours = |object: &Observed| object.mark == record.mark && object.standing == Standing::Active;
            return Ok(object.filter(|object| keying.open(record, None, object).vouches_for(object) && is_ours(object)));
        }
        // An edit does not wait for a list that is under way.
        if run.turn.urgency == Urgency::Edit && listing::cached(&self.kind.id, &call.remote).is_none() {
            return Ok(None);
        }
        let entry = run.entry;
        let Some(listing) = self.listing_if_up(entry, call).await? else { return Ok(None) };
        // Objects marked as ours beside the recorded one are left over from an interrupted move.
        for stray in listing.marked_for(&entry.owner).iter().filter(|object| object.id != record.id) {
            if matches!(self.kind.marker.ownership(stray), Ownership::Ours(mark) if mark.fate != Fate::Keep) {
                let natural_key = stray.identity.as_deref().filter(|_| self.kind.traits.naming != Naming::Client);
                self.writer
                    .owe(run, &record.to_object(&stray.id, natural_key, Hold::Watching), Some(Unasked::Stray))
                    .await?;
            }
        }
        let unchanged = |object: &Observed| {
            let contested = !matches!(self.kind.marker.ownership(object), Ownership::Ours(_))
                && record.mark.is_some()
                && !object.mark_unlisted;
            keying.open(record, None, object).vouches_for(object) && object.standing == Standing::Active && !contested
        };
        Ok(listing.get(&record.id).filter(|object| unchanged(object)).map(|object| object.summary()))
    }

    /// Reports on an object without holding it.
    async fn observe(&self, run: &mut Run<'_>, search: Search<'_>, resource: &Resource) -> Result<Ending, Failure> {
        let Search { call, entry, desired, .. } = search;
        let listing = self.objects.listing(call).await?;
        let by_natural_key = || listing.called(desired.identity.as_deref()).first().map(|object| object.id.clone());
        let id = desired
            .id
            .asked()
            .or(entry.record().map(|record| record.id.as_str()))
            .map(str::to_owned)
            .or_else(by_natural_key);
        let object = match id.as_deref().map(|id| (id, listing.get(id).filter(|_| !entry.is_forced()))) {
            Some((_, Some(listed))) => Some(listed.summary()),
            Some((id, None)) => self.objects.read(call, id).await?,
            None => None,
        };
        let object = object.ok_or_else(|| {
            Failure::waiting(format!(
                "the {} does not exist, and a read-only resource does not create it",
                self.kind.traits.noun
            ))
        })?;
        if !entry.held().is_some_and(|record| record.id == object.id && record.install == self.kind.marker.install()) {
            run.record = Some(self.writer.new_record(search, &object.id, Hold::Watching));
        }
        self.report(call, resource, desired, &object, reason::SYNCED).await
    }
}
