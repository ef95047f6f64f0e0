//! Reading one dashboard: through `/apis` from Grafana 12 on, and through `/api` before.

use bowline_engine::document::{self, MAX_DEPTH, MAX_WEIGHT, Size};
use bowline_engine::fingerprint::Fingerprint;
use bowline_engine::http::{Method, Reply, Request};
use bowline_engine::{Failure, Observed, memory};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stored::{self, Heading, Hit, Object};
use crate::client::{Client, error_of};
use crate::notes;
use crate::{Release, Server, json};

/// An answer of `/api` without the dashboard's panels.
#[derive(Deserialize, Serialize)]
struct ClassicHeading {
    meta: Value,
    dashboard: ClassicFields,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct ClassicFields {
    id: Value,
    uid: Value,
    version: Value,
    title: Value,
    tags: Value,
}

pub(crate) async fn read(client: Client<'_>, uid: &str) -> Result<Option<Observed>, Failure> {
    let server = client.server().await?;
    let Some(classic) = server.classic() else {
        return read_classic(client, uid).await;
    };
    let Some((observed, stored)) = read_as(client, &server, classic, uid).await? else {
        return Ok(None);
    };
    // What the server converts is not what was written, so schema v2 is read as itself.
    match stored.as_deref().filter(|stored| stored.starts_with("v2")) {
        None => Ok(Some(observed)),
        Some(stored) => {
            let version = if server.serves(stored) { stored } else { server.newest_v2().unwrap_or(stored) };
            Ok(read_as(client, &server, version, uid).await?.map(|(observed, _)| observed))
        }
    }
}

/// The dashboard in `version`, and the version that it was saved in if that is another.
async fn read_as(
    client: Client<'_>,
    server: &Server,
    version: &str,
    uid: &str,
) -> Result<Option<(Observed, Option<String>)>, Failure> {
    let reply = client.call(server.dashboards(Method::GET, version).segment(uid).items_at(2)).await?;
    if is_absent(&reply) {
        return Ok(None);
    }
    // Grafana 12.0 to 12.2 fail to authorise an Editor for a dashboard that does not exist.
    if matches!(reply.status, 403 | 500)
        && server.release() < Some(Release(13, 0))
        && matches!(read_classic(client, uid).await, Ok(None))
    {
        return Ok(None);
    }
    let reply = accept(client, reply).await?;
    let size = Size::of_json(&reply.body);
    let (observed, stored) = if !is_readable(size) {
        let object: Object<Heading> = reply.json()?;
        let stored = object.stored_version().map(str::to_owned);
        (unread(object.listed(), &reply, Some(version)), stored)
    } else {
        memory::draw(size.weight).await;
        let object: Object<Value> = document::build(size.weight, || reply.json())?;
        let stored = object.stored_version().map(str::to_owned);
        (object.observed(version), stored)
    };
    if observed.id == uid { Ok(Some((observed, stored))) } else { Err(wrong_answer(uid)) }
}

fn is_readable(size: Size) -> bool {
    size.weight <= MAX_WEIGHT && size.depth <= 2 * MAX_DEPTH
}

/// A dashboard that is too large or too deep to parse, known by its heading alone. That is enough
/// to tell whose it is, and so to delete it.
fn unread(mut heading: Observed, reply: &Reply, version: Option<&str>) -> Observed {
    notes::API_VERSION.set(&mut heading.notes, version.map(str::to_owned));
    Observed { summary: Some(Fingerprint::of_parts(&[&String::from_utf8_lossy(&reply.body)])), ..heading }
}

/// The failure of whatever needs the content of such a dashboard.
pub(super) fn unreadable(uid: &str) -> Failure {
    Failure::backend(format!("the dashboard {uid:?} in Grafana is too large or too deep to read; delete it there"))
}

/// Whether `/apis` says that a dashboard is missing, rather than that it has no such route.
pub(super) fn is_absent(reply: &Reply) -> bool {
    reply.status == 404 && {
        let error = error_of(reply);
        error["kind"] == "Status" && !json::text(&error["message"]).contains("could not find the requested resource")
    }
}

pub(super) async fn accept(client: Client<'_>, reply: Reply) -> Result<Reply, Failure> {
    if matches!(reply.status, 403 | 404) {
        client.forget_server().await;
    }
    Client::accept(reply)
}

async fn read_classic(client: Client<'_>, uid: &str) -> Result<Option<Observed>, Failure> {
    let reply = client.call(Request::get("/api/dashboards/uid").segment(uid).items_at(2)).await?;
    if reply.status == 404 && json::text(&error_of(&reply)["message"]).eq_ignore_ascii_case("dashboard not found") {
        // This API says the same when its storage fails, so the search must agree.
        let hits: Vec<Hit> = client.json(search().query("dashboardUIDs", uid)).await?;
        if hits.iter().any(|hit| hit.uid == uid && !hit.is_deleted) {
            return Err(Failure::backend(format!(
                "Grafana cannot load the dashboard {uid:?} although its search still finds it"
            )));
        }
        return Ok(None);
    }
    let reply = Client::accept(reply)?;
    let size = Size::of_json(&reply.body);
    let observed = if is_readable(size) {
        memory::draw(size.weight).await;
        stored::classic(uid, document::build(size.weight, || reply.json())?)
    } else {
        let heading = stored::classic(uid, json::of(reply.json::<ClassicHeading>()?));
        heading.map(|heading| unread(Observed { body: None, ..heading }, &reply, None))
    };
    observed.map(Some).ok_or_else(|| wrong_answer(uid))
}

fn wrong_answer(uid: &str) -> Failure {
    Failure::backend(format!(
        "the answer for the dashboard {uid:?} is something else; check that the endpoint is Grafana"
    ))
}

pub(super) fn search() -> Request {
    Request::get("/api/search").query("type", "dash-db")
}
