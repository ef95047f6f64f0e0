//! `/mute-timings`.

use serde_json::{Value, json};

use super::{Answer, Reply, Request, State, coded, require, require_provenance, require_version, text};
use crate::grafana::json::{self, items};

const MONTHS: &str = "january february march april may june july august september october november december";

fn refusal(status: u16, id: &str) -> Reply {
    coded(status, &format!("alerting.notifications.time-intervals.{id}"), &format!("time interval: {id}"))
}

/// Months come back as numbers, and the ranges of each field must be texts.
fn rewritten(interval: &Value) -> Result<Value, Reply> {
    let mut kept = json!({});
    for (field, value) in interval.as_object().into_iter().flatten() {
        match field.as_str() {
            "times" | "location" => kept[field] = value.clone(),
            "weekdays" | "days_of_month" | "years" | "months" => {
                require(items(value).iter().all(Value::is_string), || refusal(400, "invalidFormat"))?;
                let number = |text: String, (at, name)| text.replace::<&str>(name, &usize::to_string(&(at + 1)));
                let spelt = |range| MONTHS.split(' ').enumerate().fold(text(range).to_lowercase(), number);
                kept[field] = items(value).iter().map(spelt).collect();
            }
            _ => {}
        }
    }
    Ok(kept)
}

impl State {
    pub(super) fn timing_api(&mut self, request: &Request, path: &[&str], provenance: &str) -> Answer {
        let stored = path.first().and_then(|name| self.notifications.timings.get(*name)).cloned();
        match (request.method.as_str(), path, stored) {
            ("GET", [], _) => json::ok(self.notifications.timings.values().map(|it| self.with_version(it)).collect()),
            ("GET", [_], Some(stored)) => json::ok(self.with_version(&stored)),
            ("POST", [], _) => {
                let sent = json::body(request)?;
                let name = text(&sent["name"]);
                require(!self.notifications.timings.contains_key(name), || refusal(400, "nameExists"))?;
                self.store_timing(name, &sent, provenance, 201)
            }
            ("PUT", [name], Some(stored)) => {
                let sent = json::body(request)?;
                require_provenance(&stored, provenance)?;
                require_version(&stored, text(&sent["version"]))?;
                self.store_timing(name, &sent, provenance, 202)
            }
            ("DELETE", [name], Some(stored)) => {
                require_version(&stored, request.param("version").unwrap_or_default())?;
                let names = |settings: &Value| {
                    ["mute_time_intervals", "active_time_intervals"]
                        .iter()
                        .any(|it| items(&settings[it]).contains(&json!(name)))
                };
                require(self.is_referred_to(names) == (false, false), || refusal(409, "used"))?;
                self.notifications.timings.remove(*name);
                Ok(Reply::empty(204))
            }
            ("DELETE", [_], None) => Ok(Reply::empty(204)),
            (_, [_], None) => Err(refusal(404, "notFound")),
            _ => json::no_route(),
        }
    }

    fn store_timing(&mut self, name: &str, sent: &Value, provenance: &str, status: u16) -> Answer {
        require(!name.is_empty(), || refusal(400, "invalidFormat"))?;
        let intervals = items(&sent["time_intervals"]).iter().map(rewritten).collect::<Result<Vec<_>, _>>()?;
        let timing = json!({"name": name, "time_intervals": intervals, "provenance": provenance});
        let reply = Reply::json(status, &self.with_version(&timing));
        self.notifications.timings.insert(name.to_owned(), timing);
        Ok(reply)
    }
}
