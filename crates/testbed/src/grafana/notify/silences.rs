//! Silences. The server picks their ids, and a delete only ends one.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Answer, Reply, Request, State, plain, require, text};
use crate::grafana::json::{self, items};

fn time(value: &Value) -> Result<Timestamp, Reply> {
    text(value).parse().map_err(|_| plain(400, "bad request data"))
}

fn spelt(time: Timestamp) -> Value {
    time.strftime("%Y-%m-%dT%H:%M:%S%.3fZ").to_string().into()
}

fn state(silence: &Value) -> &'static str {
    let has_passed = |field: &str| time(&silence[field]).is_ok_and(|time| time <= Timestamp::now());
    match (has_passed("startsAt"), has_passed("endsAt")) {
        (_, true) => "expired",
        (true, false) => "active",
        (false, false) => "pending",
    }
}

fn shown(silence: &Value) -> Value {
    let mut shown = silence.clone();
    shown["status"] = json!({"state": state(silence)});
    shown
}

impl State {
    pub(in crate::grafana) fn silence_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        let missing = || plain(404, "silence not found");
        match (request.method.as_str(), path) {
            ("GET", ["silences"]) => json::ok(self.notifications.silences.values().map(shown).collect()),
            ("GET", ["silence", id]) => json::ok(shown(self.notifications.silences.get(*id).ok_or_else(missing)?)),
            ("POST", ["silences"]) => self.store_silence(json::body(request)?),
            ("DELETE", ["silence", id]) => {
                require(self.notifications.silences.contains_key(*id), missing)?;
                self.expire_silence(id);
                json::ok(json!({"message": "silence deleted"}))
            }
            _ => json::no_route(),
        }
    }

    fn expire_silence(&mut self, id: &str) {
        if let Some(silence) = self.notifications.silences.get_mut(id).filter(|it| state(it) != "expired") {
            silence["endsAt"] = spelt(Timestamp::now());
        }
    }

    fn store_silence(&mut self, mut sent: Value) -> Answer {
        let (now, mut start, end) = (Timestamp::now(), time(&sent["startsAt"])?, time(&sent["endsAt"])?);
        require(start < end, || plain(400, "start time must be before end time"))?;
        require(end > now, || plain(400, "end time can't be in the past"))?;
        let selects = items(&sent["matchers"]).iter().any(|it| it["isEqual"] != false && it["value"] != "");
        require(selects, || plain(400, "at least one matcher must not match the empty string"))?;
        require(sent["comment"].is_string() && sent["createdBy"].is_string(), || {
            plain(400, "comment and createdBy are required")
        })?;
        let mut id = text(&sent["id"]).to_owned();
        let stored = self.notifications.silences.get(&id);
        require(id.is_empty() || stored.is_some(), || plain(404, "silence not found"))?;
        let is_in_place =
            stored.filter(|stored| stored["matchers"] == sent["matchers"]).is_some_and(|stored| match state(stored) {
                "active" => time(&stored["startsAt"]).is_ok_and(|stored| stored.as_second() == start.as_second()),
                other => other == "pending" && start >= now,
            });
        if !is_in_place {
            self.expire_silence(&id);
            (id, start) = (crate::random_name(36), start.max(now));
        }
        (sent["id"], sent["startsAt"], sent["endsAt"], sent["updatedAt"]) =
            (json!(id), spelt(start), spelt(end), spelt(now));
        self.notifications.silences.insert(id.clone(), sent);
        Ok(Reply::json(202, &json!({"silenceID": id})))
    }
}
