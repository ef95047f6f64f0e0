//! Silences as Alertmanager's API has them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use bowline_engine::adapter::Note;
use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::{Failure, Observed};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::render::time;
use crate::client::Client;
use crate::json;
use crate::notify::matchers::{self, Labels, Matcher, Op};

pub(super) const API: &str = "/api/alertmanager/grafana/api/v2";
const AUTHOR: &str = "bowline";
/// Grafana's ids of the silences in the body, in its order.
pub(super) const IDS: Note<Vec<String>> = Note::new("ids");

/// The silences that are not over, by the id of their object.
pub(in crate::notify) struct Silences(BTreeMap<String, Vec<Value>>);

impl Client<'_> {
    /// The silences, from a list that began at or after `since`.
    pub(in crate::notify) async fn silences(&self, since: Instant) -> Result<Arc<Silences>, Failure> {
        let fetch = async {
            let mut by_id = BTreeMap::<_, Vec<_>>::new();
            let all = self.items(Request::get(API).segment("silences")).await?;
            for silence in all.into_iter().filter(|it| it["id"].is_string() && it["status"]["state"] != "expired") {
                let id = signature(&silence).map_or(json::text(&silence["id"]), |(id, _)| id);
                by_id.entry(id.to_owned()).or_default().push(silence);
            }
            Ok(Silences(by_id))
        };
        self.state::<Shared<Silences>>().get(since, fetch).await
    }
}

/// Our id and the mark.
fn signature(silence: &Value) -> Option<(&str, &str)> {
    json::text(&silence["createdBy"])
        .strip_prefix(AUTHOR)?
        .strip_prefix(' ')?
        .split_once(' ')
        .filter(|(_, mark)| mark.len() == 32)
}

fn matchers_of(silence: &Value) -> Vec<Matcher> {
    let read = |matcher: &Value| {
        let op = match (matcher["isEqual"] != false, matcher["isRegex"] == true) {
            (true, false) => Op::Equal,
            (false, false) => Op::NotEqual,
            (true, true) => Op::Matches,
            (false, true) => Op::NotMatches,
        };
        Matcher::new(json::text(&matcher["name"]), op, json::text(&matcher["value"]))
    };
    json::items(&silence["matchers"]).iter().map(read).collect()
}

/// The body of an object, whose silences have no order of their own.
pub(super) fn body(mut silences: Vec<Value>) -> Value {
    silences.sort_by_cached_key(|silence| silence["matchers"].to_string());
    json!({"silences": silences})
}

impl Silences {
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn observe(&self, id: &str) -> Option<Observed> {
        let triples = |silence: &Value| matchers::to_triples(matchers_of(silence));
        let mut all = Vec::from_iter(self.0.get(id)?);
        all.sort_by_cached_key(|silence| (triples(silence).to_string(), silence["id"].to_string()));
        let shown = |silence: &&Value| {
            let [start, end] = ["startsAt", "endsAt"].map(|field| time(json::text(&silence[field])));
            json!({"matchers": triples(silence), "startsAt": start, "endsAt": end, "comment": silence["comment"]})
        };
        let (first, mut notes) = (*all.first()?, Value::Null);
        IDS.set(&mut notes, Vec::from_iter(all.iter().map(|silence| json::text(&silence["id"]).to_owned())));
        Some(Observed {
            id: id.to_owned(),
            title: json::text(&first["comment"]).to_owned(),
            mark: signature(first).map(|(_, mark)| mark.to_owned()),
            body: Some(body(all.iter().map(shown).collect())),
            notes,
            ..Observed::default()
        })
    }

    /// The end and the comment of each silence that holds for an alert at `now`.
    pub fn covering(&self, labels: &Labels, now: Timestamp) -> Vec<(Timestamp, &str)> {
        let covers = |silence: &'_ Value| {
            let (start, end) = (time(json::text(&silence["startsAt"]))?, time(json::text(&silence["endsAt"]))?);
            ((start..end).contains(&now) && matchers::all_hold(&matchers_of(silence), labels)).then_some(end)
        };
        self.0
            .values()
            .flatten()
            .filter_map(|silence| Some((covers(silence)?, json::text(&silence["comment"]))))
            .collect()
    }
}

/// Whether a silence of a body has begun.
pub(super) fn has_begun(silence: &Value) -> bool {
    time(json::text(&silence["startsAt"])).is_none_or(|start| start <= Timestamp::now())
}

/// A silence of a body as the API takes it, to replace the one with the given id and content.
pub(super) fn wire(silence: &Value, id: &str, mark: &str, replaced: Option<(&str, &Value)>) -> Value {
    let matcher = |Matcher { name, op, value }| json!({"name": name, "value": value, "isRegex": Op::is_regex(op), "isEqual": matches!(op, Op::Equal | Op::Matches)});
    // A silence that has begun is changed in place only if its start stays.
    let start = match replaced {
        Some((_, stored)) if has_begun(silence) && has_begun(stored) => stored["startsAt"].clone(),
        _ if has_begun(silence) => json!(Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()),
        _ => silence["startsAt"].clone(),
    };
    let mut sent = json!({
        "id": replaced.map(|(id, _)| id),
        "matchers": Vec::from_iter(matchers::from_triples(&silence["matchers"]).into_iter().map(matcher)),
        "startsAt": start,
        "endsAt": silence["endsAt"],
        "comment": silence["comment"],
        "createdBy": format!("{AUTHOR} {id} {mark}"),
    });
    json::prune(&mut sent);
    sent
}
