//! Starts and stops controllers as CRDs come and go and as replaced operators stand down.

mod background;
mod debts;
mod holdings;
mod moves;
mod predecessor;
pub(crate) mod session;
pub mod sweep;
mod sweeping;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::KindId;
use crate::kind::context::Context;
use crate::kind::registry::{Backend, Controller, Registered, Role};
use crate::ownership::ledger::Ledger;
use crate::reconcile::connection;
use crate::reconcile::object::{KindParts, Reader, RunningKinds};
use crate::runtime::kubernetes::{Change, supervise};

pub use holdings::Holding;
pub use predecessor::Predecessors;

const RESTART_DELAY: Duration = Duration::from_secs(5);

/// The controllers, the ledger and the sweep of one process.
pub struct Operator {
    context: Arc<Context>,
    ledger: Arc<Ledger>,
    running: RunningKinds,
    held_back: Arc<background::HeldBack>,
    /// The mirrored kinds that should be running; `None` until the CRDs are known.
    expected: Mutex<Option<Vec<KindId>>>,
    predecessors: Predecessors,
    expects_verdicts: bool,
}

/// Running tasks by name. A name includes the UIDs of the task's CRDs, so a replaced CRD
/// restarts it.
type Tasks = HashMap<String, AbortOnDropHandle<()>>;

impl Operator {
    /// An operator that is not running yet.
    pub fn new(context: Arc<Context>) -> Self {
        context.references.start_watching();
        Self {
            ledger: Arc::new(Ledger::new(context.clone())),
            context,
            running: RunningKinds::default(),
            held_back: Arc::default(),
            expected: Mutex::default(),
            predecessors: Predecessors::default(),
            expects_verdicts: false,
        }
    }

    /// Says where to look for the operators that this one replaces.
    #[must_use]
    pub fn yielding_to(self, predecessors: Predecessors) -> Self {
        Self { predecessors, ..self }
    }

    /// A controller that is stuck, so that only a restart helps. An API server or a
    /// backend that does not answer is no such case.
    pub fn dead_loop(&self) -> Option<String> {
        self.context.cluster.stuck_watch()
    }

    /// Whether every kind that is served has a complete cache.
    pub fn is_synced(&self) -> bool {
        self.expected.lock().as_ref().is_some_and(|kinds| kinds.iter().all(|kind| self.running.get(kind).is_some()))
    }

    /// Runs until dropped. Call it on the leader only.
    pub async fn run(&self) {
        loop {
            let mut restores = self.context.cluster.restores();
            tokio::select! {
                () = self.serve() => return,
                _ = restores.changed() => {}
            }
            // Every cache and the ledger may hold a state that the cluster no longer has.
            tracing::warn!("the cluster has gone back to an earlier state, as after a restore; starting afresh");
            *self.expected.lock() = None;
            // Tasks end a moment after they are dropped, and must not overlap their successors.
            tokio::time::sleep(RESTART_DELAY).await;
        }
    }

    fn serve(&self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            // What must be kept has to be known before anything is reconciled.
            while let Err(failure) = self.ledger.reload().await {
                tracing::error!(error = %failure, "cannot read the ledger; retrying");
                tokio::time::sleep(RESTART_DELAY).await;
            }
            tokio::join!(self.supervise(), self.pay_debts(), self.sweep_periodically(), self.guard_marks());
        })
    }

    async fn supervise(&self) {
        let mut crds = self.context.cluster.watch_crds();
        let mut predecessors = predecessor::watch(self.context.clone(), self.predecessors.clone());
        let (mut installed, mut crds_known, mut standing_by) = (HashMap::new(), false, None);
        let mut tasks = Tasks::new();
        loop {
            tokio::select! {
                Some(change) = crds.next() => match change {
                    Change::Applied(crd) => drop(installed.insert(crd.name().to_owned(), crd.metadata.uid.unwrap_or_default())),
                    Change::Deleted(key) => drop(installed.remove(&key.name)),
                    Change::Synced => crds_known = true,
                },
                Some(backends) = predecessors.next() => standing_by = Some(backends),
                else => return,
            }
            if let Some(standing_by) = standing_by.as_ref().filter(|_| crds_known) {
                self.adjust(&mut tasks, &installed, standing_by);
            }
        }
    }

    fn adjust(&self, tasks: &mut Tasks, installed: &HashMap<String, String>, standing_by: &HashSet<&'static str>) {
        let first = self.expected.lock().is_none();
        let (registry, mut old, mut expected) = (&self.context.registry, std::mem::take(tasks), Vec::new());
        let mut ensure = |name: &str, needs: &[KindId], start: &dyn Fn(&str) -> Option<AbortOnDropHandle<()>>| {
            let uids: Option<Vec<_>> =
                needs.iter().map(|kind| installed.get(&kind.full_name()).map(String::as_str)).collect();
            let Some(uids) = uids.map(|uids| uids.join(",")) else {
                if first {
                    let missing: Vec<_> =
                        needs.iter().map(KindId::full_name).filter(|name| !installed.contains_key(name)).collect();
                    tracing::info!(
                        controller = name,
                        missing = missing.join(", "),
                        "idle until its CRDs are installed"
                    );
                }
                return false;
            };
            let name = format!("{name} {uids}");
            tasks.extend(old.remove(&name).or_else(|| start(&uids)).map(|task| (name, task)));
            true
        };
        for known in
            registry.kinds().iter().filter(|known| known.kind.enabled && !matches!(known.kind.role, Role::Plain))
        {
            let id = &known.kind.id;
            let ours = id.api.group == "bowline.dev" || !standing_by.contains(known.backend.name);
            if ours
                && ensure(&id.full_name(), std::slice::from_ref(id), &|uid| self.start_kind(known, uid))
                && known.kind.adapter().is_some()
            {
                expected.push(id.clone());
            }
        }
        for backend in registry.backends().iter().filter(|backend| !standing_by.contains(backend.name)) {
            for controller in &backend.controllers {
                ensure(controller.name(), &controller.needs(), &|_| Some(self.start_controller(backend, controller)));
            }
        }
        old.keys().for_each(|name| tracing::info!(controller = name.split(' ').next(), "stopped"));
        *self.expected.lock() = Some(expected);
    }

    fn start_kind(&self, known: &Registered, crd_uid: &str) -> Option<AbortOnDropHandle<()>> {
        let (context, running, name) = (self.context.clone(), self.running.clone(), known.kind.id.full_name());
        let task = match known.kind.role {
            Role::Mirror(_) => {
                let (known, crd_uid, ledger) = (known.clone(), crd_uid.to_owned(), self.ledger.clone());
                let expects_verdicts = self.expects_verdicts;
                tokio::spawn(supervise(name, move || {
                    let (reader, ledger, running) =
                        (Reader::new(&context, &known, &crd_uid), ledger.clone(), running.clone());
                    async move {
                        if let Ok(reader) = reader {
                            let parts = KindParts::new(reader, ledger);
                            if expects_verdicts {
                                parts.staleness.expect_verdicts();
                            }
                            running.serve(parts).await;
                        }
                    }
                }))
            }
            Role::Connection => {
                let kind = known.kind.id.clone();
                tokio::spawn(supervise(name, move || connection::run(context.clone(), kind.clone(), running.clone())))
            }
            Role::Plain => return None,
        };
        Some(AbortOnDropHandle::new(task))
    }

    fn start_controller(&self, backend: &Arc<Backend>, controller: &Arc<dyn Controller>) -> AbortOnDropHandle<()> {
        let (context, backend, controller) = (self.context.clone(), backend.clone(), controller.clone());
        AbortOnDropHandle::new(tokio::spawn(supervise(controller.name().to_owned(), move || {
            let (context, backend, controller) = (context.clone(), backend.clone(), controller.clone());
            async move {
                tracing::info!(controller = controller.name(), "starting");
                controller.run(context, backend).await;
            }
        })))
    }
}
