//! Deletes pipelines, several in one call where the rate limit would hold them up.
//!
//! The engine has read and judged each pipeline on its own, and holds its lock. A delete waits for
//! the rate limit twice at most: while its batch gathers, and for the call. A batch that does not
//! succeed deletes nothing later, since its pipelines are read and judged again.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bowline_engine::Failure;
use futures::future::select_all;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::sync::oneshot;

use super::api;
use crate::client::{Client, Error};

const RETRY: Duration = Duration::from_secs(1);
/// After a batch has failed, each delete gets its own call, and so its own answer, for this long.
const REST: Duration = Duration::from_secs(60);

/// A pipeline's id, and where to say whether a batch has deleted it.
type Waiting = (String, oneshot::Sender<bool>);

/// The deletes of one connection.
#[derive(Default)]
struct Queue {
    waiting: Mutex<Vec<Waiting>>,
    /// Held by whoever is to send the next batch.
    gathering: tokio::sync::Mutex<()>,
    /// When a batch last failed.
    failed: Mutex<Option<Instant>>,
}

/// Deletes the pipeline `id`; one that is gone counts as deleted. Once this is cancelled, no
/// further call names the pipeline.
pub(super) async fn delete(client: &Client, id: &str) -> Result<(), Error> {
    let queue = client.remote().state::<Queue>();
    let may_share = queue.failed.lock().is_none_or(|failed| failed.elapsed() > REST);
    if may_share && queue.join(client, id).await? {
        return Ok(());
    }
    match client.call::<IgnoredAny>(api::DELETE, &json!({"id": id})).await {
        Err(error) if !error.is_not_found() => Err(error),
        _ => Ok(()),
    }
}

impl Queue {
    /// Whether a batch has deleted the pipeline. If not, it had no company and needs a call of its own.
    async fn join(&self, client: &Client, id: &str) -> Result<bool, Failure> {
        let (reply, mut deleted) = oneshot::channel();
        self.waiting.lock().push((id.to_owned(), reply));
        let gather = async {
            let _gathering = self.gathering.lock().await;
            client.remote().wait_for_room().await;
            std::mem::take(&mut *self.waiting.lock())
        };
        let deleted = tokio::select! {
            biased;
            deleted = &mut deleted => deleted,
            batch = gather => {
                self.send(client, batch).await;
                deleted.await
            }
        };
        deleted.map_err(|_| Failure::pending("a delete of several pipelines did not succeed").in_doubt().after(RETRY))
    }

    /// Answers those in `batch`, unless its call fails.
    async fn send(&self, client: &Client, mut batch: Vec<Waiting>) {
        batch.retain(|(_, reply)| !reply.is_closed());
        let ids: BTreeSet<_> = batch.iter().map(|(id, _)| id.clone()).collect();
        let shares = ids.len() > 1;
        if shares {
            let (request, replies) = (json!({"ids": ids}), batch.iter_mut().map(|(_, reply)| Box::pin(reply.closed())));
            // The call may yet wait, or be sent again after a 429. Whoever gives up meanwhile lets go
            // of its lock, and its pipeline may then be kept or adopted.
            let deleted = tokio::select! {
                biased;
                _ = select_all(replies) => false,
                sent = client.call::<IgnoredAny>(api::BULK_DELETE, &request) => sent.is_ok(),
            };
            if !deleted {
                *self.failed.lock() = Some(Instant::now());
                return;
            }
        }
        for (_, reply) in batch {
            // Whoever asked may have given up.
            let _ = reply.send(shares);
        }
    }
}
