//! Puts back the marks that a clone of this cluster has condemned, where no drift check would.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache::Cache;
use super::cache::Entry;
use super::events::Announcer;
use super::kind::ObjectKind;
use super::notice::is_condemned;
use super::objects::Objects;
use super::reach::Router;
use super::schedule::{last_tick, within};
use crate::Failure;
use crate::kind::adapter::Call;
use crate::kind::context::Context;
use crate::kind::controls::Mode;
use crate::ownership::mark::{Fate, Ownership};
use crate::ownership::record::{Binding, Place};
use crate::remote::http;

/// Watches over the marks of resources that are suspended, failing or rarely checked.
pub(crate) struct MarkGuard {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) announcer: Arc<Announcer>,
    pub(super) router: Arc<Router>,
}

impl MarkGuard {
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
        let call = self.router.reach(sample, last_tick(self.context.settings.interval)).await?;
        let listing = self.objects.listing(&call).await?;
        let there = |entry: &Entry| entry.held().is_some_and(|record| record.place() == sample.place());
        let mut outcome = Ok(());
        for entry in self.cache.matching(|entry| self.is_unguarded(entry) && there(entry)) {
            let Some((record, listed)) = entry.held().and_then(|record| Some((record, listing.get(&record.id)?)))
            else {
                continue;
            };
            if is_condemned(listed.mark.as_deref()) || (listed.mark_unlisted && !record.vouches_for(&listed)) {
                let restored = http::unquoted(self.restore_mark(&call, &entry, record));
                outcome = outcome.and(within(entry.controls.timeout, restored).await);
            }
        }
        outcome.map_err(|failure| failure.scrubbed(&call.remote.secrets()))
    }

    async fn restore_mark(&self, call: &Call, entry: &Entry, record: &Binding) -> Result<(), Failure> {
        let _lock = self.objects.lock(call, self.kind.lock_name(&record.id, record.identity.as_deref())).await;
        let Some(object) = self.objects.read(call, &record.id).await? else { return Ok(()) };
        if let Ownership::Ours(mark) = self.kind.marker.ownership(&object)
            && mark.owner == entry.owner
            && mark.fate == Fate::Moving
            && self.cache.get(&entry.key).is_some_and(|now| now.held() == Some(record))
        {
            self.kind.adapter.restamp(call, &object, &mark.with_fate(Fate::Delete).to_string()).await?;
            self.announcer.report_condemned(entry, &object.id);
        }
        Ok(())
    }
}
