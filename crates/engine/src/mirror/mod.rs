//! The controller of kinds that mirror one remote object.
//!
//! | File | Job |
//! |---|---|
//! | `cache` | What is kept of each resource |
//! | `controller` | Watches, schedules, and writes the status |
//! | `locate` | Finds the object that a spec means |
//! | `sync` | Decides whether a shared listing suffices |
//! | `write` | Creates, updates and moves the object |
//! | `verify` | Checks that the server holds what it was sent |
//! | `finalize` | Releases a resource that is being deleted |
//! | `reclaim` | The only code that deletes anything remote |
//! | `reach` | Finds a credential for a recorded object |
//! | `probe` | Tells one object at two addresses from two objects |
//! | `notice` | Condemns orphans, and answers a clone that condemns ours |
//! | `keying` | Keys the fingerprints of bodies that hold a Secret's value |
//! | `peers` | Who else holds or wants an object |
//! | `preview` | `locate` and the plan, with no write |

mod cache;
mod controller;
mod finalize;
mod keying;
mod locate;
mod notice;
mod peers;
mod preview;
mod probe;
mod reach;
mod reclaim;
mod run;
mod sync;
mod verify;
mod write;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use crate::adapter::Naming;
use crate::fingerprint::Fingerprint;
use crate::inputs::Source;
use crate::ledger::Ledger;
use crate::listing::{self, Listing};
use crate::locks::{ObjectLock, ObjectLocks};
use crate::mark::{Fate, Mark, Marker, Owner};
use crate::registry::Registered;
use crate::{
    Adapter, Backend, Call, Context, Desired, Failure, Inputs, Kind, KindId, Observed, Remote, Resource, Traits,
};
use cache::Cache;
pub(crate) use controller::{serve, within};
pub(crate) use reclaim::{Permission, Reclaimed};

/// The running controllers whose caches are complete.
#[derive(Clone, Default)]
pub(crate) struct Mirrors(Arc<Mutex<HashMap<KindId, Arc<Mirror>>>>);

impl Mirrors {
    pub fn get(&self, kind: &KindId) -> Option<Arc<Mirror>> {
        self.0.lock().get(kind).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Mirror>> {
        self.0.lock().values().cloned().collect()
    }
}

/// One kind, under one incarnation of its CRD.
pub(crate) struct Mirror {
    pub context: Arc<Context>,
    pub backend: Arc<Backend>,
    pub kind: Kind,
    pub adapter: Arc<dyn Adapter>,
    pub traits: Traits,
    pub marker: Marker,
    pub crd_uid: String,
    cache: Cache,
    locks: ObjectLocks,
    notices: notice::Notices,
    hash_key: tokio::sync::OnceCell<String>,
}

/// A rendered spec.
struct Rendered {
    desired: Desired,
    /// Of the body.
    content: Fingerprint,
    /// Whether it depends on nothing but the resource.
    self_contained: bool,
    /// Whether a Secret went into it.
    confidential: bool,
}

impl Mirror {
    /// A mirror that knows no resource yet.
    pub fn new(context: &Arc<Context>, registered: &Registered, crd_uid: &str) -> Result<Self, Failure> {
        let Registered { backend, kind } = registered.clone();
        let adapter = kind
            .adapter()
            .cloned()
            .ok_or_else(|| Failure::invalid(format!("{} does not mirror a remote object", kind.id.name())))?;
        let traits = adapter.traits();
        let marker = Marker::new(&context.identity, crd_uid, traits.naming);
        Ok(Self {
            context: context.clone(),
            backend,
            kind,
            adapter,
            traits,
            marker,
            crd_uid: crd_uid.to_owned(),
            cache: Cache::default(),
            locks: ObjectLocks::default(),
            notices: notice::Notices::default(),
            hash_key: tokio::sync::OnceCell::new(),
        })
    }

    /// A mirror that knows the resources as they are now, and does not follow them.
    pub async fn snapshot(context: &Arc<Context>, registered: &Registered) -> Result<Self, Failure> {
        let crd = context.cluster.crd(&registered.kind.id).await?;
        let mirror = Self::new(context, registered, crd.uid().unwrap_or_default())?;
        if crd.uid().is_some() {
            context.cluster.list(&registered.kind.id, &mut |resource| mirror.remember(resource)).await?;
        }
        Ok(mirror)
    }

    pub fn call(&self, remote: Arc<Remote>, since: Instant) -> Call {
        Call { remote, identity: self.context.identity.clone(), since }
    }

    /// Learns which organisation `call` acts in. Records can be compared with it only after this.
    pub async fn identify(&self, call: &Call) -> Result<(), Failure> {
        let learnt = call.remote.learn_organisation(call.since, self.adapter.organisation(call)).await;
        learnt.map_err(|failure| failure.scrubbed(&call.remote.secrets()))
    }

    /// Locks the object with this id, if we choose ids, or else with this identity.
    async fn lock(&self, call: &Call, name: &str) -> ObjectLock {
        self.locks.lock(call.remote.address(), name).await
    }

    pub async fn listing(&self, call: &Call) -> Result<Arc<Listing>, Failure> {
        listing::of(&self.kind.id, &self.adapter, call).await
    }

    /// Reads an object live, and corrects the listing by it.
    pub async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(self.seen(call, id, self.adapter.read(call, id).await?))
    }

    fn seen(&self, call: &Call, id: &str, object: Option<Observed>) -> Option<Observed> {
        if object.is_some() {
            call.remote.recognise();
        }
        self.note(call, id, object.as_ref());
        object
    }

    fn note(&self, call: &Call, id: &str, object: Option<&Observed>) {
        if let Some(listing) = listing::cached(&self.kind.id, &call.remote) {
            listing.note(id, object.map(Observed::summary));
        }
    }

    async fn render(&self, resource: &Resource, source: &dyn Source) -> Result<Rendered, Failure> {
        crate::memory::draw_twice(self.kind.weight(resource)).await;
        if !self.adapter.render_checks(resource) {
            self.kind.require_valid(resource)?;
        }
        let inputs = Inputs::new(&self.context.identity, resource.namespace(), source);
        let desired = self.adapter.render(resource, &inputs).await?;
        Ok(Rendered {
            content: Fingerprint::of(&desired.body),
            desired,
            self_contained: !inputs.were_used(),
            confidential: inputs.held_a_secret(),
        })
    }

    /// The mark that an object should carry.
    fn mark_for(&self, owner: &Owner, keep: bool, desired: &Desired, id: Option<&str>) -> Option<String> {
        let fate = if keep { Fate::Keep } else { Fate::Delete };
        let mark = || self.marker.mark(owner, fate, id, desired.identity.as_deref());
        (self.traits.marked && !desired.unmarked).then(mark).as_ref().map(Mark::to_string)
    }

    /// What two resources that mean one object have in common: its id if we choose ids, else
    /// its identity.
    fn lock_name<'a>(&self, id: &'a str, identity: Option<&'a str>) -> &'a str {
        identity.filter(|_| self.traits.naming != Naming::Client).unwrap_or(id)
    }
}

/// A mirror with the right to change things.
#[derive(Clone)]
pub(crate) struct Steward {
    pub mirror: Arc<Mirror>,
    pub ledger: Arc<Ledger>,
}

impl std::ops::Deref for Steward {
    type Target = Mirror;

    fn deref(&self) -> &Mirror {
        &self.mirror
    }
}
