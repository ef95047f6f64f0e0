//! The notice that an object gets before it is deleted on the word of its mark alone.
//!
//! A cluster that was started from another's etcd snapshot writes the same marks, and takes that
//! one's newer objects for orphans. So the mark is changed first. Whoever holds the object puts it
//! back, which stops the delete.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::cache::Entry;
use super::run::last_tick;
use super::{Mirror, Steward, within};
use crate::controls::Mode;
use crate::mark::{Fate, Mark, Ownership};
use crate::plan::deletion::Notice;
use crate::record::{Binding, Place, Server};
use crate::{Call, Failure, Observed};

/// A notice is forgotten this long after it is over, since its object may have gone unseen.
const FORGET_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// The notices that this process gave, by object id and then by server. They are not stored: a
/// new process cannot know that a mark stood all the while, and starts the period again.
#[derive(Default)]
pub(super) struct Notices(Mutex<HashMap<String, HashMap<Server, Given>>>);

struct Given {
    over: Instant,
    /// The object's revision then. Another one means that the mark may have been away.
    revision: Option<String>,
}

pub(super) fn is_condemned(mark: Option<&str>) -> bool {
    mark.and_then(Mark::parse).is_some_and(|mark| mark.fate == Fate::Moving)
}

impl Mirror {
    /// How the notice for `object` stands, and when it is over.
    pub(crate) fn notice(&self, call: &Call, object: &Observed) -> (Notice, Instant) {
        let (notices, now) = (self.notices.0.lock(), Instant::now());
        match notices.get(&object.id).and_then(|servers| servers.get(&Server::of(&call.remote))) {
            Some(_) if !is_condemned(object.mark.as_deref()) => (Notice::Contested, now),
            Some(given) if given.revision == object.revision => {
                (if given.over <= now { Notice::Over } else { Notice::Running }, given.over)
            }
            _ => (Notice::NotGiven, now),
        }
    }

    /// Forgets the notices for the objects with this id.
    pub(super) fn withdraw_notice(&self, id: &str) {
        self.notices.0.lock().remove(id);
    }
}

impl Steward {
    /// Gives notice to `object`, which was just read under its lock. Returns when that is over.
    pub(super) async fn condemn(&self, call: &Call, object: &Observed, mark: &Mark) -> Result<Instant, Failure> {
        let (noun, period) = (self.traits.noun, self.context.settings.interval * 2);
        if mark.fate != Fate::Moving {
            self.adapter.restamp(call, object, &mark.with_fate(Fate::Moving).to_string()).await?;
        }
        let condemned = self.read(call, &object.id).await?.filter(|object| is_condemned(object.mark.as_deref()));
        let condemned = condemned.ok_or_else(|| {
            Failure::backend(format!(
                "the mark of the {noun} {} did not change as sent, so it is left for now",
                object.id
            ))
        })?;
        tracing::info!(
            id = object.id,
            title = object.title,
            ?period,
            "condemned the {noun}; it goes unless its mark is put back"
        );
        let (mut notices, now) = (self.notices.0.lock(), Instant::now());
        notices.retain(|_, servers| servers.values().any(|given| given.over + FORGET_AFTER > now));
        let given = Given { over: now + period, revision: condemned.revision };
        notices.entry(object.id.clone()).or_default().insert(Server::of(&call.remote), given);
        Ok(now + period)
    }

    /// Reports that someone had condemned the object of `entry`.
    pub(super) fn report_condemned(&self, entry: &Entry, id: &str) {
        let message = format!(
            "The {} {id} was marked for deletion, and the mark was put back. Another cluster has this one's ids; if it was started from a snapshot, stop Bowline there or give it --dry-run.",
            self.traits.noun
        );
        self.warn(entry, "MarkRestored", &message);
    }

    /// Whether no drift check would put the resource's mark back within the default interval.
    fn is_unguarded(&self, entry: &Entry) -> bool {
        let checked = entry.controls.mode == Mode::Managed
            && entry.controls.interval <= self.context.settings.interval
            && entry.is_ready();
        !checked && !entry.is_deleting() && entry.held().is_some_and(|record| record.is_sweepable())
    }

    /// The places with objects whose marks no drift check guards.
    pub fn unguarded(&self) -> HashMap<Place, Binding> {
        let entries = self.cache.matching(|entry| self.is_unguarded(entry));
        entries.iter().filter_map(|entry| entry.held()).map(|record| (record.place(), record.clone())).collect()
    }

    /// Puts back the marks of unguarded objects in the place of `sample` that someone condemned.
    pub async fn guard_marks(&self, sample: &Binding) -> Result<(), Failure> {
        let call = self.reach(sample, last_tick(self.context.settings.interval)).await?;
        let listing = self.listing(&call).await?;
        let there = |entry: &Entry| entry.held().is_some_and(|record| record.place() == sample.place());
        let mut outcome = Ok(());
        for entry in self.cache.matching(|entry| self.is_unguarded(entry) && there(entry)) {
            let Some((record, listed)) = entry.held().and_then(|record| Some((record, listing.get(&record.id)?)))
            else {
                continue;
            };
            if is_condemned(listed.mark.as_deref()) || (listed.mark_unlisted && !record.vouches_for(&listed)) {
                outcome = outcome.and(within(entry.controls.timeout, self.restore_mark(&call, &entry, record)).await);
            }
        }
        outcome.map_err(|failure| failure.unquoted().scrubbed(&call.remote.secrets()))
    }

    async fn restore_mark(&self, call: &Call, entry: &Entry, record: &Binding) -> Result<(), Failure> {
        let _lock = self.lock(call, self.lock_name(&record.id, record.identity.as_deref())).await;
        let Some(object) = self.read(call, &record.id).await? else { return Ok(()) };
        if let Ownership::Ours(mark) = self.marker.ownership(&object)
            && mark.owner == entry.owner
            && mark.fate == Fate::Moving
            && self.cache.get(&entry.key).is_some_and(|now| now.held() == Some(record))
        {
            self.adapter.restamp(call, &object, &mark.with_fate(Fate::Delete).to_string()).await?;
            self.report_condemned(entry, &object.id);
        }
        Ok(())
    }
}
