//! One resource, one remote object: the controller of kinds that mirror one.
//!
//! Each file holds one part, whose fields name all the other parts that it uses. Nothing that
//! a [`Reader`] holds can write. [`KindParts`] adds the ledger and the parts that do.
//!
//! | Part | Job |
//! |---|---|
//! | `cache`, `packed` | What is kept of each resource |
//! | `objects` | Reads and locks remote objects |
//! | `render` | Turns a spec into content |
//! | `keying` | Keys the fingerprints of bodies that hold a Secret's value |
//! | `peers` | Who else holds or wants an object |
//! | `locate` | Finds the object that a spec means |
//! | `preview` | `locate` and the plan, with no write |
//! | `controller`, `schedule` | Watches, runs each reconcile and times the next |
//! | `sync` | Decides whether a shared listing suffices |
//! | `write`, `verify` | Creates, updates and moves the object, and checks that it took |
//! | `status`, `events` | Reports what happened |
//! | `staleness` | Follows the workload that a resource names, and says when to pause |
//! | `copy` | Logs what is about to be lost |
//! | `finalize` | Releases a resource that is being deleted |
//! | `reclaim` | The only code that deletes a managed object |
//! | `reach` | Finds a credential for a recorded object |
//! | `probe` | Tells one object at two addresses from two objects |
//! | `notice`, `guard` | Condemns orphans, and answers a clone that condemns ours |

mod cache;
mod controller;
mod copy;
mod events;
mod finalize;
mod guard;
mod keying;
mod kind;
mod locate;
mod notice;
mod objects;
mod packed;
mod peers;
mod preview;
mod probe;
mod reach;
mod reclaim;
mod render;
mod run;
mod running;
mod schedule;
mod staleness;
mod status;
mod sync;
mod unanswered;
mod verify;
mod write;

use std::sync::Arc;

use self::cache::Cache;
use self::controller::ObjectController;
use self::copy::Copier;
pub use self::copy::{LoggedCopy, Loss};
use self::events::Announcer;
use self::finalize::Finalizer;
use self::guard::MarkGuard;
use self::keying::HashKey;
use self::kind::ObjectKind;
use self::locate::Locator;
use self::notice::Notices;
use self::objects::Objects;
use self::peers::Peers;
use self::preview::Previewer;
pub use self::preview::{Comparison, Preview};
use self::probe::Prober;
use self::reach::Router;
use self::reclaim::Reclaimer;
pub(crate) use self::reclaim::{Permission, Reclaimed};
use self::render::Renderer;
pub(crate) use self::running::RunningKinds;
pub(crate) use self::schedule::within;
use self::staleness::Staleness;
pub(crate) use self::staleness::Subject;
use self::status::StatusWriter;
use self::sync::Syncer;
use self::write::Writer;
use crate::Failure;
use crate::kind::context::Context;
use crate::kind::registry::Registered;
use crate::ownership::ledger::Ledger;

/// A part that shares those named before the `;`. What comes after it is its own, and starts empty.
macro_rules! part {
    ($part:ident { $($shared:ident),+ $(; $($own:ident),+)? }) => {
        Arc::new($part { $($shared: Arc::clone(&$shared),)+ $($($own: Default::default()),+)? })
    };
}

/// The parts of one kind that only look.
pub(crate) struct Reader {
    pub context: Arc<Context>,
    pub kind: Arc<ObjectKind>,
    pub objects: Arc<Objects>,
    pub peers: Arc<Peers>,
    pub previewer: Arc<Previewer>,
    cache: Arc<Cache>,
    renderer: Arc<Renderer>,
    hash_key: Arc<HashKey>,
    locator: Arc<Locator>,
}

impl Reader {
    /// One that knows no resource yet.
    pub fn new(context: &Arc<Context>, registered: &Registered, crd_uid: &str) -> Result<Self, Failure> {
        let (context, kind) = (context.clone(), Arc::new(ObjectKind::new(&context.identity, registered, crd_uid)?));
        let cache = part!(Cache { context, kind; entries, packers });
        let objects = part!(Objects { context, kind; locks });
        let renderer = part!(Renderer { context, kind });
        let hash_key = part!(HashKey { context; key });
        let peers = part!(Peers { context, kind, cache, objects, renderer });
        let locator = part!(Locator { context, kind, cache, objects, peers });
        let previewer = part!(Previewer { context, kind, cache, objects, renderer, hash_key, locator });
        Ok(Self { context, kind, objects, peers, previewer, cache, renderer, hash_key, locator })
    }

    /// One that knows the resources as they are now, and does not follow them.
    pub async fn snapshot(context: &Arc<Context>, registered: &Registered) -> Result<Self, Failure> {
        let crd = context.cluster.crd(&registered.kind.id).await?;
        let reader = Self::new(context, registered, crd.uid().unwrap_or_default())?;
        if crd.uid().is_some() {
            context.cluster.list(&registered.kind.id, &mut |resource| reader.cache.remember(resource)).await?;
        }
        Ok(reader)
    }
}

/// All the parts of one kind that mirrors remote objects. Those that the ledger's rounds and the
/// sweep need are public.
pub(crate) struct KindParts {
    pub kind: Arc<ObjectKind>,
    pub objects: Arc<Objects>,
    pub peers: Arc<Peers>,
    pub notices: Arc<Notices>,
    pub router: Arc<Router>,
    pub guard: Arc<MarkGuard>,
    pub reclaimer: Arc<Reclaimer>,
    pub staleness: Arc<Staleness>,
    controller: Arc<ObjectController>,
}

impl KindParts {
    #[rustfmt::skip]
    pub fn new(reader: Reader, ledger: Arc<Ledger>) -> Arc<Self> {
        let Reader { context, kind, objects, peers, cache, renderer, hash_key, locator, .. } = reader;
        let announcer = part!(Announcer { context, kind });
        let copier = part!(Copier { context, kind, cache });
        let staleness = part!(Staleness { context, kind, cache; checked, verdicts });
        let notices = part!(Notices { context, kind, objects; given });
        let router = part!(Router { context, kind, ledger, cache, objects });
        let prober = part!(Prober { kind, objects, router });
        let guard = part!(MarkGuard { context, kind, cache, objects, announcer, router });
        let reclaimer = part!(Reclaimer { context, kind, ledger, cache, objects, peers, notices, router, prober, copier });
        let finalizer = part!(Finalizer { context, kind, ledger, cache, objects, renderer, locator, announcer, router, reclaimer });
        let writer = part!(Writer { context, kind, ledger, objects, locator, announcer, notices, copier });
        let syncer = part!(Syncer { context, kind, cache, objects, renderer, hash_key, locator, writer });
        let status_writer = part!(StatusWriter { context, kind, cache });
        let controller = part!(ObjectController { context, kind, ledger, cache, finalizer, syncer, staleness, status_writer; unanswered, synced });
        Arc::new(Self { kind, objects, peers, notices, router, guard, reclaimer, staleness, controller })
    }
}
