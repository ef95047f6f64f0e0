//! Deletes pipelines, several in one call where the rate limit would hold them up.
//!
//! The engine has read and judged each pipeline on its own, and holds its lock. A delete waits for
//! the rate limit twice at most: while its batch gathers, and for the call. A batch that does not
//! succeed deletes nothing later, since its pipelines are read and judged again.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bowline_engine::Failure;
use bowline_engine::batch::{Member, Queue, unless_one_leaves};
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::json;

use super::api;
use crate::client::{Client, Error};

const RETRY: Duration = Duration::from_secs(1);
/// After a batch has failed, each delete gets its own call, and so its own answer, for this long.
const REST: Duration = Duration::from_secs(60);

/// The deletes of one connection.
#[derive(Default)]
struct Deletes {
    /// Pipelines' ids. The answer says whether a batch has deleted the pipeline.
    queue: Queue<String, bool>,
    /// Held by whoever is to send the next batch.
    gathering: tokio::sync::Mutex<()>,
    /// When a batch last failed.
    failed: Mutex<Option<Instant>>,
}

/// Deletes the pipeline `id`; one that is gone counts as deleted. Once this is cancelled, no
/// further call names the pipeline.
pub(super) async fn delete(client: &Client, id: &str) -> Result<(), Error> {
    let deletes = client.remote().state::<Deletes>();
    let may_share = deletes.failed.lock().is_none_or(|failed| failed.elapsed() > REST);
    if may_share && deletes.join(client, id).await? {
        return Ok(());
    }
    match client.call::<IgnoredAny>(api::DELETE, &json!({"id": id})).await {
        Err(error) if !error.is_not_found() => Err(error),
        _ => Ok(()),
    }
}

impl Deletes {
    /// Whether a batch has deleted the pipeline. If not, it had no company and needs a call of its own.
    async fn join(&self, client: &Client, id: &str) -> Result<bool, Failure> {
        let turn = async {
            let _gathering = self.gathering.lock().await;
            client.remote().wait_for_room().await;
        };
        let deleted = self.queue.join(id.to_owned(), turn, |(), batch| self.send(client, batch)).await;
        deleted.ok_or_else(|| Failure::pending("a delete of several pipelines did not succeed").in_doubt().after(RETRY))
    }

    /// Answers those in `batch`, unless its call fails.
    async fn send(&self, client: &Client, mut batch: Vec<Member<String, bool>>) {
        let ids: BTreeSet<_> = batch.iter().map(|member| member.item.clone()).collect();
        let shares = ids.len() > 1;
        if shares {
            let request = json!({"ids": ids});
            let sent = unless_one_leaves(&mut batch, client.call::<IgnoredAny>(api::BULK_DELETE, &request)).await;
            if !matches!(sent, Some(Ok(_))) {
                *self.failed.lock() = Some(Instant::now());
                return;
            }
        }
        batch.into_iter().for_each(|member| member.answer(shares));
    }
}
