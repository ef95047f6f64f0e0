//! `/api/prometheus/grafana/api/v1/rules`: what the scheduler made of each rule.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Answer, State,
    json::{self, items, text},
    rules::Rule,
};
use crate::server::Request;

/// A rule's `health` and `lastError`.
pub(super) type Verdict = (String, String);

impl State {
    pub(super) fn rule_health(&self, request: &Request) -> Answer {
        let mut groups: BTreeMap<_, Vec<&Rule>> = BTreeMap::new();
        for rule in self.rules.values() {
            groups.entry((rule.folder(), rule.group())).or_default().push(rule);
        }
        let skipped = json::number(request, "group_next_token").unwrap_or(0);
        let limit = json::number(request, "group_limit").unwrap_or(groups.len());
        let more = groups.len() > skipped.saturating_add(limit);
        let page = groups.into_iter().skip(skipped).take(limit).map(|((folder, name), mut rules)| {
            rules.sort_by_key(|rule| rule.id);
            json!({
                "name": name,
                "file": self.folder_path(folder),
                "folderUid": folder,
                "interval": rules.first().map(|rule| rule.interval),
                "rules": rules.iter().map(|rule| self.evaluated(rule)).collect::<Value>(),
            })
        });
        let mut data = json!({"groups": page.collect::<Value>()});
        if more {
            data["groupNextToken"] = json!((skipped + limit).to_string());
        }
        json::ok(json!({"status": "success", "data": data}))
    }

    /// A saved rule still fails if its data source or its condition does not exist.
    fn verdict(&self, rule: &Value) -> Option<Verdict> {
        if let Some(given) = self.verdicts.get(text(&rule["uid"])) {
            return Some(given.clone());
        }
        let switched_off = !rule["record"].is_null() && !self.recording_rules;
        if self.quirks.rules_unevaluated || rule["isPaused"] == true || switched_off {
            return None;
        }
        let steps = items(&rule["data"]);
        let known = |source: &str| source == "__expr__" || self.datasources.contains_key(source);
        let error = if let Some(step) = steps.iter().find(|step| !known(text(&step["datasourceUid"]))) {
            format!("failed to build query '{}': data source not found", text(&step["refId"]))
        } else if rule["record"].is_null() && !steps.iter().any(|step| step["refId"] == rule["condition"]) {
            format!("condition {} does not exist", text(&rule["condition"]))
        } else {
            return Some(("ok".to_owned(), String::new()));
        };
        Some(("error".to_owned(), error))
    }

    fn evaluated(&self, rule: &Rule) -> Value {
        let body = &rule.body;
        let mut shown = json!({
            "name": body["title"],
            "type": if body["record"].is_null() { "alerting" } else { "recording" },
            "state": if self.firing.contains(text(&body["uid"])) && body["isPaused"] != true { "firing" } else { "inactive" },
            "isPaused": body["isPaused"],
            // A rule that has never run looks healthy but for its time.
            "health": "ok",
            "lastEvaluation": "0001-01-01T00:00:00Z",
        });
        for key in ["labels", "annotations"].into_iter().filter(|key| !body[key].is_null()) {
            shown[key] = body[key].clone();
        }
        if self.version > 11 {
            (shown["uid"], shown["folderUid"]) = (body["uid"].clone(), body["folderUID"].clone());
        }
        if let Some((health, error)) = self.verdict(body) {
            (shown["health"], shown["lastEvaluation"]) = (json!(health), json!(json::now()));
            if !error.is_empty() {
                shown["lastError"] = json!(error);
            }
        }
        shown
    }
}
