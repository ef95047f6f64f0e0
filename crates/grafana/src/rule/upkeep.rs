//! Pausing a rule, describing it, and writing an edited one in the form of its resource.

use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::adapter::Imported;
use bowline_engine::http::Request;
use bowline_engine::upkeep::{Edit, Forms, Particulars, Upkeep};
use bowline_engine::{Adapter, Call, Desired, Failure, Observed};
use serde_json::{Value, json};

use super::adapter::{ADOPTING, Rules, body_of};
use super::{group, health, render, threshold};
use crate::client::{Client, ago};
use crate::folder::Placed;
use crate::json;

/// How old a group's interval may be in a logged copy. Without this, deleting a thousand rules
/// would fetch all of them a thousand times.
const INTERVAL_AGE: Duration = Duration::from_secs(60);
/// What Grafana's editor adds to a query, none of which changes its result.
const EDITORS_OWN: [&str; 4] = ["datasource", "editorMode", "legendFormat", "refId"];

#[async_trait]
impl Upkeep for Rules {
    fn can_pause(&self) -> bool {
        true
    }

    fn pause(&self, desired: &mut Desired) {
        json::set(&mut desired.body, "isPaused", true);
    }

    async fn pause_in_place(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let mut body = body_of(current).clone();
        json::set(&mut body, "folder", Placed::of(current).known_path()?);
        json::set(&mut body, "isPaused", true);
        self.replace(call, current, &body, current.mark.as_deref()).await
    }

    fn particulars(&self, observed: &Observed) -> Particulars {
        let (body, mut found) = (body_of(observed), Particulars::default());
        found.folder = Placed::of(observed).path.map(str::to_owned);
        found.labels = serde_json::from_value(body["labels"].clone()).unwrap_or_default();
        found.contact_points.extend(body["notification_settings"]["receiver"].as_str().map(str::to_owned));
        found.paused = body["isPaused"] == true;
        found.provisioner = (body["editable"] != true)
            .then(|| "a tool that uses Grafana's provisioning API, such as Terraform".to_owned());
        found
    }

    async fn is_firing(&self, call: &Call, observed: &Observed) -> Option<bool> {
        health::overview(Client::new(&call.remote), call.since).await.ok()?.verdict(observed).map(|it| it.firing)
    }

    /// The provisioning API names no author. The API of Grafana's own rule page does, in recent releases.
    async fn last_edit(&self, call: &Call, id: &str) -> Edit {
        let request = Request::get("/api/ruler/grafana/api/v1/rule").segment(id);
        let answer: Value = Client::new(&call.remote).json(request).await.unwrap_or_default();
        Edit::of(&answer["grafana_alert"]["updated_by"]["name"], &answer["grafana_alert"]["updated"])
    }

    async fn copy(&self, call: &Call, observed: &Observed) -> Option<Result<Imported, Failure>> {
        let copy = match group::requested(&body_of(observed)["annotations"]) {
            Some(requested) => self.import_with(call, observed, Some(requested)),
            None => {
                let recent = Call { since: call.since.min(ago(INTERVAL_AGE)), ..call.clone() };
                // A rule without its group's interval is better than none.
                self.import(&recent, observed).await.or_else(|_| self.import_with(call, observed, None))
            }
        };
        Some(copy.map(|mut copy| {
            copy.warnings.retain(|warning| !warning.starts_with(ADOPTING));
            copy
        }))
    }

    fn detach(&self, imported: &mut Imported) {
        self.scope.opt_out(&mut imported.spec);
    }

    fn align(&self, Forms { own, live, notes, .. }: &mut Forms) {
        json::fields(live).entry("noDataState").or_insert_with(|| "NoData".into());
        if own["expr"].is_null() {
            return;
        }
        if let Some(mut short) = short_form(live) {
            // The default of `noDataState` depends on whether there is a threshold.
            if own["threshold"].is_null() != short["threshold"].is_null() {
                json::set(own, "noDataState", live["noDataState"].clone());
            }
            json::fields(live).retain(|key, _| !matches!(key.as_str(), "data" | "condition"));
            json::prune(&mut short);
            json::fields(live).append(json::fields(&mut short));
        } else {
            json::fields(own).retain(|key, _| !matches!(key.as_str(), "expr" | "threshold"));
            let steps = ["data", "condition"].map(|key| Some((key.to_owned(), live.get(key)?.clone())));
            json::fields(own).extend(steps.into_iter().flatten());
            notes.push("its steps no longer fit expr and threshold, so they are written as data".to_owned());
        }
    }
}

/// The `expr`, `threshold` and `datasourceUid` that stand for the steps of an imported spec.
fn short_form(spec: &Value) -> Option<Value> {
    let (query, threshold) = match json::items(&spec["data"]) {
        [query] if spec["record"].is_object() => (query, None),
        [query, condition] if spec["condition"] == "B" && condition["refId"] == "B" => {
            (query, threshold_in(&condition["model"])?)
        }
        _ => return None,
    };
    let expr = query["model"]["expr"].as_str()?;
    let (mut model, mut usual) = (query["model"].clone(), Value::Object(threshold::query(expr).model));
    for model in [&mut model, &mut usual] {
        json::fields(model).retain(|key, _| !EDITORS_OWN.contains(&key.as_str()));
        json::prune(model);
    }
    (query["refId"] == "A" && model == usual && query["relativeTimeRange"] == json::of(render::DEFAULT_RANGE))
        .then(|| json!({"expr": expr, "threshold": threshold, "datasourceUid": query["datasourceUid"]}))
}

/// The threshold, or none, that renders to a condition with this model.
fn threshold_in(model: &Value) -> Option<Option<String>> {
    let evaluator = &model["conditions"][0]["evaluator"];
    let text = match json::text(&evaluator["type"]) {
        "gt" => format!("> {}", evaluator["params"][0]),
        "lt" => format!("< {}", evaluator["params"][0]),
        _ => json::text(&model["expression"]).trim_start_matches("$A ").to_owned(),
    };
    let parsed = text.parse().ok();
    let usual = Value::Object(threshold::condition(parsed).model);
    let same = ["/type", "/expression", "/conditions/0/evaluator", "/conditions/0/unloadEvaluator", "/conditions/1"]
        .iter()
        .all(|pointer| model.pointer(pointer) == usual.pointer(pointer));
    same.then(|| parsed.map(|_| text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn long(threshold: Option<&str>) -> Value {
        let condition = threshold::condition(threshold.map(|text| text.parse().unwrap()));
        let mut spec = json!({"condition": "B", "data": [threshold::query("up"), condition]});
        spec["data"][0]["relativeTimeRange"] = json::of(render::DEFAULT_RANGE);
        spec
    }

    #[test]
    fn every_short_form_is_recognised_in_its_steps() {
        for threshold in [None, Some("> 0.5"), Some("< -1"), Some(">= 2"), Some("!= 0")] {
            let mut spec = long(threshold);
            spec["data"][0]["model"]["editorMode"] = json!("code");
            let short = short_form(&spec).unwrap();
            assert_eq!((&short["expr"], short["threshold"].as_str()), (&json!("up"), threshold));
        }
    }

    #[test]
    fn steps_that_say_more_stay_steps() {
        for (parent, key, value) in [
            ("/data/0/model", "range", json!(true)),
            ("/data/0/model", "intervalMs", json!(5000)),
            ("/data/0/relativeTimeRange", "to", json!(60)),
            ("/data/1/model/conditions/0", "unloadEvaluator", json!({"type": "lt", "params": [0]})),
            ("/data/1/model/conditions/0/evaluator", "type", json!("within_range")),
            ("/data/1/model", "expression", json!("C")),
            ("", "condition", json!("A")),
        ] {
            let mut spec = long(Some("> 1"));
            spec.pointer_mut(parent).unwrap()[key] = value;
            assert_eq!(short_form(&spec), None, "{key}");
        }
    }
}
