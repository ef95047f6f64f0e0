//! Creating, changing and deleting one rule, under the lock of its group.

use bowline_engine::http::{Reply, Request};
use bowline_engine::{Adapter, Call, Failure, Observed};
use serde_json::Value;

use super::adapter::{Rules, body_of};
use super::group::{self, GroupKey};
use super::{api, meaning};
use crate::client::{Client, RULES};
use crate::folder::{FolderPath, Placed};
use crate::json;
use crate::locks::{Access, Held};
use crate::notes;

/// Without the header, a write locks what it touches against the UI. Its value does not matter.
pub(super) fn with_provenance(request: Request, editable: bool) -> Request {
    if editable { request.header("X-Disable-Provenance", "true") } else { request }
}

fn is_editable(body: &Value) -> bool {
    body["editable"] == true
}

fn post(body: &Value, uid: &str, folder: &str, mark: Option<&str>) -> Request {
    with_provenance(Request::post(RULES), is_editable(body)).json(&api::wire(body, uid, folder, mark))
}

/// Whether writing `body` would change nothing. Grafana 11.0 to 11.4 answer such a write with 500.
fn is_stored(body: &Value, mark: Option<&str>, current: &Observed) -> bool {
    let sent = |body| api::wire(body, "", "", None);
    Placed::of(current).path == Some(json::text(&body["folder"]))
        && current.mark.as_deref() == mark
        && is_editable(body) == is_editable(body_of(current))
        && sent(body) == sent(body_of(current))
}

/// Gives the group that an editable rule joins its interval, just before and just after. Once it
/// has rules of both sorts, that is no longer possible. A failure is left for `settle` to report.
async fn prepare_group(client: Client<'_>, body: &Value, placed: Placed<'_>, held: &mut Held) {
    let align = async {
        match client.find_folder(json::text(&body["folder"]), placed).await? {
            Some(folder) => group::set_interval(client, &GroupKey::of(body, &folder), held).await.map(drop),
            None => Ok(()),
        }
    };
    if is_editable(body)
        && let Err(failure) = align.await
    {
        tracing::debug!(error = %failure, "a rule group's interval is left for later");
    }
}

async fn lock_groups(call: &Call, bodies: &[&Value], access: Access) -> Held {
    let groups: Vec<_> = bodies.iter().map(|body| json::text(&body["ruleGroup"])).collect();
    group::LOCKS.lock(call.remote.url(), &groups, access).await
}

impl Rules {
    pub(super) async fn add(&self, call: &Call, uid: &str, body: &Value, mark: Option<&str>) -> Result<(), Failure> {
        let (client, path) = (Client::new(&call.remote), json::text(&body["folder"]));
        let mut held =
            lock_groups(call, &[body], if is_editable(body) { Access::Exclusive } else { Access::Shared }).await;
        prepare_group(client, body, Placed::default(), &mut held).await;
        let (folder, reply) =
            client.write_into(path, Placed::default(), &|folder| post(body, uid, folder, mark)).await?;
        if !reply.is_success() {
            return Err(self.refusal(call, uid, &reply).await);
        }
        Client::accept(reply)?;
        prepare_group(client, body, Placed { uid: &folder, path: Some(path) }, &mut held).await;
        Ok(())
    }

    /// What a refused create means. Old servers answer a taken uid with 400 and blame the title.
    async fn refusal(&self, call: &Call, uid: &str, reply: &Reply) -> Failure {
        if matches!(reply.status, 400 | 409) && matches!(self.read(call, uid).await, Ok(Some(_))) {
            return Failure::already_exists(format!("a rule with the uid {uid:?} already exists"));
        }
        Client::failure(reply)
    }

    pub(super) async fn replace(
        &self,
        call: &Call,
        current: &Observed,
        body: &Value,
        mark: Option<&str>,
    ) -> Result<(), Failure> {
        if is_stored(body, mark, current) {
            return Ok(());
        }
        let (client, path) = (Client::new(&call.remote), json::text(&body["folder"]));
        let (uid, now, placed) = (current.id.as_str(), body_of(current), Placed::of(current));
        let moves = placed.path != Some(path) || body["ruleGroup"] != now["ruleGroup"];
        let unlocks = is_editable(body) && !is_editable(now);
        let joins = moves || unlocks;
        let mut held = lock_groups(call, &[body, now], if joins { Access::Exclusive } else { Access::Shared }).await;
        if joins {
            prepare_group(client, body, placed, &mut held).await;
        }
        let strays = moves && would_stray(client, body, current).await?;

        // Grafana refuses to unlock a rule in place. The locked write still comes first: it proves
        // that the new content is accepted before the old is deleted.
        let unlocked = is_editable(body) && is_editable(now);
        let nudge =
            meaning::UNSEEN.iter().any(|key| body[key] != now[key]) && notes::NUDGED.get(&current.notes).is_none();
        let put = |folder: &str| {
            let mut rule = api::wire(body, uid, folder, mark);
            if nudge {
                json::set(json::fields(&mut rule).entry("annotations").or_insert(Value::Null), api::NUDGE, "1");
            }
            with_provenance(Request::put(RULES).segment(uid), unlocked).json(&rule)
        };
        let (folder, reply) = client.write_into(path, placed, &put).await?;
        Client::accept(reply)?;

        if strays || unlocks {
            let _pinned = client.pin_folders(&FolderPath::parse(path)).await;
            self.send_delete(call, uid, unlocked).await?;
            Client::accept(client.call(post(body, uid, &folder, mark)).await?)?;
        }
        if joins {
            prepare_group(client, body, Placed { uid: &folder, path: Some(path) }, &mut held).await;
        }
        Ok(())
    }

    pub(super) async fn replace_mark(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        let body = body_of(current);
        let _group = lock_groups(call, &[body], Access::Shared).await;
        let rule = api::wire(body, &current.id, Placed::of(current).uid, Some(mark));
        let put = with_provenance(Request::put(RULES).segment(&current.id), is_editable(body)).json(&rule);
        Client::accept(Client::new(&call.remote).call(put).await?).map(drop)
    }

    pub(super) async fn remove(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let _group = lock_groups(call, &[body_of(current)], Access::Shared).await;
        self.send_delete(call, &current.id, is_editable(body_of(current))).await
    }

    async fn send_delete(&self, call: &Call, uid: &str, editable: bool) -> Result<(), Failure> {
        let reply =
            Client::new(&call.remote).call(with_provenance(Request::delete(RULES).segment(uid), editable)).await?;
        // A token that is limited to folders gets 500 for a rule that is already gone.
        if matches!(reply.status, 404 | 500) && self.read(call, uid).await?.is_none() {
            return Ok(());
        }
        Client::accept(reply).map(drop)
    }
}

/// A rule that changes group keeps its old interval. Whether that would leave the new group with two.
async fn would_stray(client: Client<'_>, body: &Value, current: &Observed) -> Result<bool, Failure> {
    let placed = Placed::of(current);
    let interval = async |key| Ok::<_, Failure>(group::read(client, &key).await?.map(|group| group.interval));
    if let Some(folder) = client.find_folder(json::text(&body["folder"]), placed).await?
        && let Some(there) = interval(GroupKey::of(body, &folder)).await?
    {
        return Ok(interval(GroupKey::of(body_of(current), placed.uid)).await? != Some(there));
    }
    Ok(false)
}
