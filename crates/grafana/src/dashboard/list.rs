//! Listing dashboards: through `/apis` from Grafana 12 on, and through the search before.
//!
//! A page of `/apis` holds whole dashboards, of which only the title and the tags are wanted. Those
//! are remembered for each revision, so later lists ask for metadata alone. A server that cannot
//! do that sends the whole page again.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use bowline_engine::fingerprint::Fingerprint;
use bowline_engine::http::{Method, Reply};
use bowline_engine::{Failure, Observed, reason};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::fetch::{accept, read, search};
use super::stored::{Heading, Hit, Object};
use crate::Server;
use crate::client::Client;
use crate::folder::MAX_PAGES;

/// The size of a page decides the memory that a drift check needs.
const PAGE: usize = 100;
/// A larger page is asked for again in smaller ones.
const PAGE_BYTES: usize = 24 << 20;
const SEARCH_PAGE: usize = 5000;
/// If more dashboards of a page have changed, the page is fetched whole instead of each of them.
const MOST_CHANGED: usize = 10;
const METADATA_KIND: &str = "PartialObjectMetadataList";
const METADATA_OR_ALL: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json";

#[derive(Deserialize)]
struct List<'a> {
    #[serde(default)]
    kind: Value,
    metadata: Value,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

struct Page {
    objects: Vec<Object<Heading>>,
    next: Option<String>,
    /// Its objects have no headings.
    is_metadata: bool,
}

/// How many times the page size of a connection has been halved.
#[derive(Default)]
struct Halvings(AtomicU32);

/// The heading of each revision that a connection's last list showed, and the one under way.
#[derive(Default)]
struct Headings {
    last: Mutex<HashMap<Fingerprint, Heading>>,
    under_way: Mutex<HashMap<Fingerprint, Heading>>,
}

impl Headings {
    fn recall(&self, object: &Object<Heading>) -> Option<Heading> {
        self.last.lock().get(&object.edition()?).cloned()
    }

    fn remember(&self, object: Object<Heading>) -> Observed {
        self.under_way.lock().extend(object.edition().zip(object.spec.clone()));
        object.listed()
    }
}

/// One page of dashboards without their content, and the cursor of the next.
pub(super) async fn page(client: Client<'_>, cursor: Option<&str>) -> Result<(Vec<Observed>, Option<String>), Failure> {
    let server = client.server().await?;
    let Some(classic) = server.classic() else {
        return search_page(client, cursor).await;
    };
    let headings = client.state::<Headings>();
    if cursor.is_none() {
        headings.under_way.lock().clear();
    }
    let Page { objects, next, .. } = match from_metadata(client, &server, classic, cursor, &headings).await? {
        Some(page) => page,
        None => list_whole(client, &server, classic, cursor).await?,
    };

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
        native = list_whole(client, &server, stored, cursor).await?.objects;
        native.retain(|object| !object.is_unconverted());
    }
    for object in objects {
        if !object.is_unconverted() {
            listed.push(headings.remember(object));
        } else if let Some(place) = native.iter().position(|other| other.name() == object.name()) {
            listed.push(headings.remember(native.swap_remove(place)));
        } else {
            listed.extend(read(client, object.name()).await?.map(Observed::summarised));
        }
    }
    if next.is_none() {
        *headings.last.lock() = std::mem::take(&mut *headings.under_way.lock());
    }
    Ok((listed, next))
}

/// The page, from its metadata and the headings that are known. `None` if it must be asked for whole.
async fn from_metadata(
    client: Client<'_>,
    server: &Server,
    version: &str,
    cursor: Option<&str>,
    headings: &Headings,
) -> Result<Option<Page>, Failure> {
    if headings.last.lock().is_empty() {
        return Ok(None);
    }
    let reply = ask(client, server, version, cursor, METADATA_OR_ALL).await?;
    // Whatever a server says against a request that it does not know, the plain one has the last word.
    let Some(mut page) = Some(reply).filter(Reply::is_success).and_then(|reply| parse(&reply).ok()) else {
        return Ok(None);
    };
    if !page.is_metadata {
        return Ok(Some(page));
    }
    page.objects.iter_mut().for_each(|object| object.spec = headings.recall(object));
    let changed: Vec<_> = page.objects.iter_mut().filter(|object| object.spec.is_none()).collect();
    if changed.len() > MOST_CHANGED {
        return Ok(None);
    }
    for object in changed {
        let request = server.dashboards(Method::GET, version).segment(object.name()).items_at(2);
        match client.json::<Object<Heading>>(request.max_reply(PAGE_BYTES / MOST_CHANGED)).await {
            Ok(whole) if whole.name() == object.name() => *object = whole,
            _ => return Ok(None),
        }
    }
    Ok(Some(page))
}

async fn list_whole(client: Client<'_>, server: &Server, version: &str, cursor: Option<&str>) -> Result<Page, Failure> {
    parse(&accept(client, ask(client, server, version, cursor, "application/json").await?).await?)
}

async fn ask(
    client: Client<'_>,
    server: &Server,
    version: &str,
    cursor: Option<&str>,
    form: &str,
) -> Result<Reply, Failure> {
    let halvings = &client.state::<Halvings>().0;
    loop {
        let halved = halvings.load(Ordering::Relaxed);
        let limit = (PAGE >> halved).max(1);
        let request = server.dashboards(Method::GET, version).query("limit", limit).header("accept", form).items_at(2);
        let request = cursor.into_iter().fold(request, |request, cursor| request.query("continue", cursor));
        match client.call(if limit > 1 { request.max_reply(PAGE_BYTES) } else { request }).await {
            Err(failure) if failure.reason == reason::REPLY_TOO_LARGE => halvings.store(halved + 2, Ordering::Relaxed),
            reply => {
                let reply = reply?;
                let has_room = reply.is_success() && reply.body.len() < PAGE_BYTES / 4;
                halvings.store(halved.saturating_sub(has_room.into()), Ordering::Relaxed);
                return Ok(reply);
            }
        }
    }
}

fn parse(reply: &Reply) -> Result<Page, Failure> {
    let list: List = reply.json()?;
    Ok(Page {
        // A dashboard that is left out here is read on its own, and fails on its own.
        objects: list.items.iter().flatten().filter_map(|item| serde_json::from_str(item.get()).ok()).collect(),
        next: list.metadata["continue"].as_str().filter(|next| !next.is_empty()).map(str::to_owned),
        is_metadata: list.kind == METADATA_KIND,
    })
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
