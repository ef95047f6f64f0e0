//! Removing the folders that we made, once they are empty.
//!
//! Before Grafana 13 every call deletes a folder with the dashboards and folders in it, so there
//! empty folders stay. From 13 on the server refuses a folder that it counts as full, but its
//! count can miss rules. So each kind of content is listed first.

use std::collections::HashSet;
use std::time::Duration;

use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::{Call, Failure};
use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::timeout;

use super::{FILLING, Folder, Folders, may_be_ours};
use crate::client::{Client, RULES};
use crate::locks::Access;
use crate::{ids, notes};

/// How many of the rules last seen in a folder are looked up before all rules are listed.
const SAMPLE: usize = 3;
/// How long a removal waits for the writes that are under way. New writes into the folder queue
/// behind it, so one that hangs would otherwise stop them all.
const WAIT_FOR_WRITES: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct ListedRule {
    #[serde(rename = "folderUID")]
    folder: String,
}

/// The last sweep of folders, which the three kinds share.
#[derive(Default)]
struct Swept(Shared<()>);

/// Removes every folder that is ours and empty. Those that the sweep's lists show to be in use
/// cost no call.
pub(crate) async fn tidy(call: &Call) -> Result<(), Failure> {
    let client = Client::new(&call.remote);
    let sweep = async {
        if !client.server().await?.guards_folders() {
            return Ok(());
        }
        let folders = client.pages(Request::get("/api/search").query("type", "dash-folder")).await?;
        let listed = [ids::rule(), ids::dashboard()].into_iter().filter_map(|kind| client.listing(&kind));
        let objects: Vec<_> = listed.flat_map(|listing| listing.all()).collect();
        let mut in_use: HashSet<_> = objects.iter().map(|object| notes::folder_uid(object)).collect();
        in_use.extend(folders.iter().map(|folder| folder.parent_uid.as_str()));
        for folder in folders.iter().filter(|folder| !in_use.contains(folder.uid.as_str())) {
            client.tidy_folder(&folder.uid).await;
        }
        Ok(())
    };
    client.state::<Swept>().0.get(call.since, sweep).await.map(drop)
}

impl Client<'_> {
    /// Removes the folder and then its parents, as far as they are ours and empty. A failure is
    /// only logged, because the object that left is dealt with and the sweep tries again.
    pub(crate) async fn tidy_folder(&self, uid: &str) {
        if let Err(failure) = self.remove_upwards(uid).await {
            tracing::warn!(uid, error = %failure, "an empty folder may be left until the next sweep");
        }
    }

    fn remove_upwards<'a>(&'a self, uid: &'a str) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            let folders = self.state::<Folders>();
            let mut uid = uid.to_owned();
            while may_be_ours(&uid) {
                let Some(delete) = self.server().await?.delete_empty_folder(&uid) else {
                    break;
                };
                if !self.is_empty(&uid).await? {
                    break;
                }
                let Some(Folder { title, .. }) = self.read_folder(&uid).await?.filter(Folder::is_ours) else {
                    break;
                };
                // The first look spares other writes the wait. Only this one proves anything.
                let mut no_writes = timeout(WAIT_FOR_WRITES, FILLING.lock(self.url(), &[&title], Access::Exclusive))
                    .await
                    .map_err(|_| Failure::waiting("a write into the folder is still under way"))?;
                let Some(folder) = self.read_folder(&uid).await?.filter(Folder::is_ours) else {
                    break;
                };
                if !self.is_empty(&uid).await? {
                    break;
                }
                folders.known.lock().remove(&uid);
                let reply = no_writes.send(self.call(delete.repeatable(false))).await?;
                // It was filled or removed meanwhile.
                if matches!(reply.status, 400 | 404 | 409) {
                    break;
                }
                Self::accept(reply)?;
                tracing::info!(uid, title = folder.title, "removed an empty folder");
                uid = folder.parent_uid;
            }
            Ok(())
        })
    }

    /// Whether a rule that was last seen in the folder is still there. That spares a bulk deletion
    /// a list of all rules after each.
    async fn has_known_rule(&self, uid: &str) -> Result<bool, Failure> {
        let seen = self.listing(&ids::rule()).map(|rules| rules.matching(|rule| notes::folder_uid(rule) == uid));
        for rule in seen.iter().flatten().take(SAMPLE) {
            let reply = self.call(Request::get(RULES).segment(&rule.id)).await?;
            if reply.json::<ListedRule>().is_ok_and(|rule| rule.folder == uid) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the counts and a fresh list of each kind all show nothing. Only the counts know of
    /// library panels, and of what the token may not see.
    async fn is_empty(&self, uid: &str) -> Result<bool, Failure> {
        let reply = self.call(Request::get("/api/folders").segment(uid).segment("counts")).await?;
        if matches!(reply.status, 403 | 404) {
            return Ok(false);
        }
        let counts: Map<String, Value> = Self::accept(reply)?.json()?;
        if counts.values().any(|count| count.as_u64() != Some(0))
            || self.has_known_rule(uid).await?
            || !self.children(uid).await?.is_empty()
        {
            return Ok(false);
        }
        let dashboards: Vec<Value> =
            self.json(Request::get("/api/search").query("type", "dash-db").query("folderUIDs", uid)).await?;
        // An SLO may not have generated anything in its folder yet.
        if dashboards.iter().any(|hit| hit["isDeleted"] != true)
            || self.slos().await?.unwrap_or_default().iter().any(|slo| slo["folder"]["uid"] == uid)
        {
            return Ok(false);
        }
        // Rules come last, since they are what the server's own check misses.
        let rules: Vec<ListedRule> = self.json(Request::get(RULES).items_at(1)).await?;
        Ok(!rules.iter().any(|rule| rule.folder == uid))
    }
}
