//! Turns the edits of many resources into one write of the tree.
//!
//! Whoever finds no write under way makes the next one, for all who are waiting by then. If it is
//! cancelled, they are told that the outcome is unknown.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bowline_engine::batch::{Member, Queue, unless_one_leaves};
use bowline_engine::{Failure, reason};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::layout::{Edit, Tree};
use super::store::Stored;
use crate::client::Client;
use crate::locks::{Access, ServerLocks};
use crate::notify::config::back_off;

/// How long a write waits for company, for each edit in the one before it. So a lone edit is quick,
/// and a flood is written in few parts.
const GATHER: Duration = Duration::from_millis(100);
const MAX_GATHER: Duration = Duration::from_secs(3);
/// How long after an unconditional write the tree is read, to see whether another writer undid it.
const SECOND_LOOK: Duration = Duration::from_millis(500);
/// How often a write is tried while others keep writing first.
const TRIES: u32 = 10;

/// Held from the read of a tree until its write has landed.
static TREES: ServerLocks = ServerLocks::new();

type Outcome = Result<Arc<Tree>, Failure>;
type Waiting = Member<Edit, Outcome>;

/// The edits of one connection.
#[derive(Default)]
struct Edits {
    queue: Queue<Edit, Outcome>,
    /// Held by whoever writes. It has the end and the size of the last batch.
    writer: Mutex<Option<(Instant, u32)>>,
}

impl Client<'_> {
    /// Makes `edit`, and gives the tree as it is afterwards. An edit that is cancelled before its
    /// write begins is not made, and no call leaves with a delete that was cancelled.
    pub(in crate::notify) async fn edit_tree(&self, edit: Edit) -> Outcome {
        let edits = self.state::<Edits>();
        let turn = async {
            let last = edits.writer.lock().await;
            let pause = last.map(|(ended, size)| (GATHER * size).min(MAX_GATHER).saturating_sub(ended.elapsed()));
            sleep(pause.unwrap_or_default().max(GATHER)).await;
            last
        };
        let outcome = edits.queue.join(edit, turn, |mut last, batch| async move {
            let size = batch.len().try_into().unwrap_or(1);
            self.write_all(batch).await;
            *last = Some((Instant::now(), size));
        });
        outcome.await.unwrap_or_else(|| Err(cut_short()))
    }

    /// Grafana refuses a whole tree for one bad route, so a refused batch is halved until that is found.
    async fn write_all(&self, batch: Vec<Waiting>) {
        let mut batches = vec![batch];
        while let Some(mut batch) = batches.pop() {
            match self.write(&mut batch).await {
                Ok(Err(_)) if batch.len() > 1 => {
                    let second_half = batch.split_off(batch.len() / 2);
                    batches.extend([second_half, batch]);
                }
                outcome => batch.into_iter().for_each(|waiting| waiting.answer(outcome.clone().flatten())),
            }
        }
    }

    /// Ends the edits that come too late, and makes the rest. The inner failure is a refusal of the tree.
    async fn write(&self, batch: &mut Vec<Waiting>) -> Result<Outcome, Failure> {
        for attempt in 1..=TRIES {
            let held = TREES.lock(self.url(), &["tree"], Access::Exclusive).await;
            let Some(base) = self.base().await? else { continue };
            batch.retain(Waiting::is_waiting);
            for overtaken in batch.extract_if(.., |waiting| !base.tree.admits(&waiting.item)) {
                let failure = overtaken_by(&overtaken.item);
                overtaken.answer(Err(failure));
            }
            let wanted = base.tree.with(batch.iter().map(|waiting| &waiting.item));
            if batch.is_empty() || wanted.has_same_routes(&base.tree) {
                return Ok(Ok(base.tree));
            }
            let deletes = Vec::from_iter(batch.iter_mut().filter(|waiting| waiting.item.write.is_none()));
            let stored = unless_one_leaves(deletes, self.store(&base, &wanted, held)).await;
            match stored.ok_or_else(cut_short)?? {
                Stored::Conditionally => return self.tree(Instant::now()).await.map(Ok),
                Stored::Unconditionally => {
                    sleep(SECOND_LOOK).await;
                    let now = self.tree(Instant::now()).await?;
                    let content = |tree: &Tree, id: &str| tree.observe(id).map(|object| (object.mark, object.body));
                    let is_undone = |Waiting { item: Edit { id, .. }, .. }: &Waiting| {
                        let (was, is) = (content(&base.tree, id), content(&now, id));
                        is == was && was != content(&wanted, id)
                    };
                    // A tree that is just as before was not overwritten: the server did not take the write.
                    let is_overwritten = now.to_value() != base.tree.to_value();
                    batch
                        .extract_if(.., |waiting| !(is_overwritten && is_undone(waiting)))
                        .for_each(|it| it.answer(Ok(now.clone())));
                    if batch.is_empty() {
                        return Ok(Ok(now));
                    }
                }
                Stored::Refused(failure) => return Ok(Err(failure)),
                Stored::Not => {}
            }
            back_off(attempt).await;
        }
        let message = "others keep writing the policy tree first; if this lasts, find the tool that rewrites it";
        Err(Failure::recoverable(reason::BACKEND_ERROR, message).after(MAX_GATHER))
    }
}

fn cut_short() -> Failure {
    Failure::pending("the write of the policy tree was cut short").in_doubt().after(GATHER)
}

fn overtaken_by(edit: &Edit) -> Failure {
    match edit.read {
        None => Failure::already_exists(format!("the route {} already exists", edit.id)),
        Some(_) => Failure::pending(format!("the route {} changed while it was being written", edit.id)).after(GATHER),
    }
}
