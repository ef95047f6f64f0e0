//! One list of a kind per connection, shared by all its resources.
//!
//! A listing is a hint. It can prove that nothing changed and it can suggest where to look, but
//! every update and every delete rests on a live read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use crate::kind::adapter::{Adapter, Call, Observed};
use crate::ownership::mark::{Mark, Marker, Owner, Ownership};
use crate::remote::connection::Remote;
use crate::runtime::memory;
use crate::runtime::shared::Shared;
use crate::{Failure, KindId};

/// More pages than any real list has; a server that exceeds it is looping.
const MAX_PAGES: usize = 10_000;

/// The objects of one kind behind one connection, without their bodies.
#[derive(Default)]
pub struct Listing(Mutex<Index>);

#[derive(Default)]
struct Index {
    objects: HashMap<String, Arc<Observed>>,
    /// Owner and id. May name objects that have since changed.
    owners: BTreeSet<(Owner, String)>,
    /// Natural key and id, likewise.
    natural_keys: BTreeSet<(String, String)>,
    /// Whether other clusters have objects here, once that has been asked.
    shared: Option<bool>,
}

impl Index {
    /// The objects that `ids` files under `key`.
    fn under<'a, K: Ord + Clone>(
        &'a self,
        ids: &'a BTreeSet<(K, String)>,
        key: &'a K,
    ) -> impl Iterator<Item = &'a Arc<Observed>> {
        let filed = ids.range((key.clone(), String::new())..).take_while(move |(filed, _)| filed == key);
        filed.filter_map(|(_, id)| self.objects.get(id))
    }
}

impl Listing {
    /// All objects, by id.
    pub fn all(&self) -> Vec<Arc<Observed>> {
        self.matching(|_| true)
    }

    /// The object with this id.
    pub fn get(&self, id: &str) -> Option<Arc<Observed>> {
        self.0.lock().objects.get(id).cloned()
    }

    /// The objects that `wanted` accepts, by id.
    pub fn matching(&self, wanted: impl Fn(&Observed) -> bool) -> Vec<Arc<Observed>> {
        let mut found: Vec<_> = self.0.lock().objects.values().filter(|object| wanted(object)).cloned().collect();
        found.sort_by(|a, b| a.id.cmp(&b.id));
        found
    }

    /// The objects whose mark names `owner`, in any cluster.
    pub(crate) fn marked_for(&self, owner: &Owner) -> Vec<Arc<Observed>> {
        let index = self.0.lock();
        index.under(&index.owners, owner).filter(|object| owner_of(object).as_ref() == Some(owner)).cloned().collect()
    }

    /// The objects with this natural key, by id.
    pub(crate) fn called(&self, natural_key: Option<&str>) -> Vec<Arc<Observed>> {
        let (index, Some(name)) = (self.0.lock(), natural_key.map(str::to_owned)) else { return Vec::new() };
        index
            .under(&index.natural_keys, &name)
            .filter(|object| object.identity.as_deref() == natural_key)
            .cloned()
            .collect()
    }

    /// Whether another cluster had an object on the server when this was first asked of the list.
    pub(crate) fn is_shared(&self, marker: &Marker) -> bool {
        let Index { objects, shared, .. } = &mut *self.0.lock();
        *shared
            .get_or_insert_with(|| objects.values().any(|object| marker.ownership(object) == Ownership::OtherCluster))
    }

    /// Notes what a live read or a write showed.
    pub(crate) fn note(&self, id: &str, object: Option<Observed>) {
        let mut index = self.0.lock();
        match object.map(Observed::summarised) {
            Some(object) => {
                index.owners.extend(owner_of(&object).map(|owner| (owner, id.to_owned())));
                index.natural_keys.extend(object.identity.clone().map(|natural_key| (natural_key, id.to_owned())));
                index.objects.insert(id.to_owned(), Arc::new(object));
            }
            None => drop(index.objects.remove(id)),
        }
    }
}

fn owner_of(object: &Observed) -> Option<Owner> {
    Mark::parse(object.mark.as_deref()?).map(|mark| mark.owner)
}

#[derive(Default)]
struct Listings(Mutex<HashMap<KindId, Arc<Slot>>>);

#[derive(Default)]
struct Slot {
    shared: Shared<Listing>,
    /// The pages so far of a fetch whose caller timed out. The next caller goes on from there,
    /// so a list that takes longer than one reconcile still ends.
    unfinished: tokio::sync::Mutex<Option<Pages>>,
}

struct Pages {
    started: Instant,
    listing: Listing,
    cursor: Option<String>,
    seen: HashSet<String>,
}

fn slot(kind: &KindId, remote: &Remote) -> Arc<Slot> {
    let listings = remote.state::<Listings>();
    let mut listings = listings.0.lock();
    listings.get(kind).cloned().unwrap_or_else(|| listings.entry(kind.clone()).or_default().clone())
}

/// A complete listing that was started at or after `call.since`.
pub async fn of(kind: &KindId, adapter: &Arc<dyn Adapter>, call: &Call) -> Result<Arc<Listing>, Failure> {
    let slot = slot(kind, &call.remote);
    let fetch = async {
        let mut unfinished = slot.unfinished.lock().await;
        unfinished.take_if(|pages| pages.started < call.since);
        let pages = unfinished.get_or_insert_with(|| Pages {
            started: Instant::now(),
            listing: Listing::default(),
            cursor: None,
            seen: HashSet::new(),
        });
        let fetched = pages.fetch(adapter.as_ref(), call).await;
        *unfinished = None;
        fetched
    };
    slot.shared.get(call.since, fetch).await
}

/// The last listing, with this process's later writes, unless a new one is under way.
pub fn cached(kind: &KindId, remote: &Remote) -> Option<Arc<Listing>> {
    slot(kind, remote).shared.peek()
}

impl Pages {
    async fn fetch(&mut self, adapter: &dyn Adapter, call: &Call) -> Result<Listing, Failure> {
        loop {
            // Each page's memory is given back before the next is asked for.
            let page = memory::shared(adapter.list(call, self.cursor.as_deref())).await?;
            call.remote.recognise();
            for object in page.items {
                self.listing.note(&object.id.clone(), Some(object));
            }
            let Some(next) = page.next else { return Ok(std::mem::take(&mut self.listing)) };
            if self.seen.len() >= MAX_PAGES || !self.seen.insert(next.clone()) {
                return Err(Failure::backend(format!(
                    "the server's list of each {} does not end",
                    adapter.traits().noun
                )));
            }
            self.cursor = Some(next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_follows_what_reads_show_of_a_rename_and_a_delete() {
        let listing = Listing::default();
        let note = |id: &str, name: Option<&str>| {
            let object =
                |name: &str| Observed { id: id.to_owned(), identity: Some(name.to_owned()), ..Observed::default() };
            listing.note(id, name.map(object));
        };
        let called = |name| Vec::from_iter(listing.called(Some(name)).iter().map(|object| object.id.clone()));
        [("2", "errors"), ("1", "errors"), ("3", "errors, too")]
            .into_iter()
            .for_each(|(id, name)| note(id, Some(name)));
        assert_eq!(called("errors"), ["1", "2"]);
        note("1", Some("latency"));
        note("2", None);
        assert_eq!((called("errors"), called("latency")), (vec![], vec!["1".to_owned()]));
    }
}
