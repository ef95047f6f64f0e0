//! Reading dashboards: through `/apis` from Grafana 12 on, and through `/api` before.

use std::sync::atomic::{AtomicU32, Ordering};

use bowline_engine::document::{self, MAX_DEPTH, MAX_WEIGHT, Size};
use bowline_engine::fingerprint::Fingerprint;
use bowline_engine::http::{Method, Reply, Request};
use bowline_engine::{Failure, Observed, memory, reason};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::stored::{self, Heading, Hit, Object};
use crate::client::{Client, error_of};
use crate::folder::MAX_PAGES;
use crate::notes;
use crate::{Release, Server, json};

/// A page holds whole dashboards, so its size decides the memory that a drift check needs.
const PAGE: usize = 100;
/// A larger page is asked for again in smaller ones.
const PAGE_BYTES: usize = 24 << 20;
const SEARCH_PAGE: usize = 5000;

#[derive(Deserialize)]
struct List<'a> {
    metadata: Value,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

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

/// How many times the page size of a connection has been halved.
#[derive(Default)]
struct Halvings(AtomicU32);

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

async fn accept(client: Client<'_>, reply: Reply) -> Result<Reply, Failure> {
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

fn search() -> Request {
    Request::get("/api/search").query("type", "dash-db")
}

/// One page of dashboards without their content, and the cursor of the next.
pub(super) async fn page(client: Client<'_>, cursor: Option<&str>) -> Result<(Vec<Observed>, Option<String>), Failure> {
    let server = client.server().await?;
    let Some(classic) = server.classic() else {
        return search_page(client, cursor).await;
    };
    let (objects, next) = list_as(client, &server, classic, cursor).await?;

    // Some builds cannot give schema v2 as classic, not even its tags. The same page in that
    // schema has them; if the pages should differ, the rest is read one by one.
    let mut native = Vec::new();
    let mut listed = Vec::with_capacity(objects.len());
    if let Some(stored) = objects
        .iter()
        .filter(|object| object.is_unconverted())
        .find_map(Object::stored_version)
        .filter(|stored| server.serves(stored))
    {
        native = list_as(client, &server, stored, cursor).await?.0;
        native.retain(|object| !object.is_unconverted());
    }
    for object in objects {
        if !object.is_unconverted() {
            listed.push(object.listed());
        } else if let Some(place) = native.iter().position(|other| other.name() == object.name()) {
            listed.push(native.swap_remove(place).listed());
        } else {
            listed.extend(read(client, object.name()).await?.map(Observed::summarised));
        }
    }
    Ok((listed, next))
}

async fn list_as(
    client: Client<'_>,
    server: &Server,
    version: &str,
    cursor: Option<&str>,
) -> Result<(Vec<Object<Heading>>, Option<String>), Failure> {
    let halvings = &client.state::<Halvings>().0;
    let reply = loop {
        let halved = halvings.load(Ordering::Relaxed);
        let limit = (PAGE >> halved).max(1);
        let request = server.dashboards(Method::GET, version).query("limit", limit).items_at(2);
        let request = cursor.into_iter().fold(request, |request, cursor| request.query("continue", cursor));
        match client.call(if limit > 1 { request.max_reply(PAGE_BYTES) } else { request }).await {
            Err(failure) if failure.reason == reason::REPLY_TOO_LARGE => halvings.store(halved + 2, Ordering::Relaxed),
            reply => {
                let reply = accept(client, reply?).await?;
                let has_room = reply.body.len() < PAGE_BYTES / 4;
                halvings.store(halved.saturating_sub(has_room.into()), Ordering::Relaxed);
                break reply;
            }
        }
    };
    let list: List = reply.json()?;
    let next = list.metadata["continue"].as_str().filter(|next| !next.is_empty()).map(str::to_owned);
    // A dashboard that is left out here is read on its own, and fails on its own.
    Ok((list.items.iter().flatten().filter_map(|item| serde_json::from_str(item.get()).ok()).collect(), next))
}

/// The search shows no revision, so the engine goes on to read each dashboard that it holds.
async fn search_page(client: Client<'_>, cursor: Option<&str>) -> Result<(Vec<Observed>, Option<String>), Failure> {
    let page = cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(1);
    if page > MAX_PAGES {
        return Err(Failure::backend("Grafana's list of dashboards does not end"));
    }
    let hits: Vec<Hit> = client.json(search().query("limit", SEARCH_PAGE).query("page", page)).await?;
    let next = (hits.len() >= SEARCH_PAGE).then(|| (page + 1).to_string());
    Ok((hits.into_iter().filter(|hit| !hit.is_deleted).map(Hit::listed).collect(), next))
}
