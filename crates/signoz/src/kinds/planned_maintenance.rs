//! Planned maintenance. An empty list of rules mutes every rule, so no step here may leave a
//! window that named rules both empty and in force.

use async_trait::async_trait;
use bowline_engine::adapter::Note;
use bowline_engine::failure::Class;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Call, Failure, Finding, Inputs, Observed, reason};
use serde_json::{Value, json};

use super::rule::Rule;
use super::{Draft, Facts, Object, Sending, items, retain_described, text};
use crate::api;
use crate::schemas::alerting::planned_maintenance;
use crate::shape::Shape;

/// The ids of the rules that `spec.ruleRefs` names.
const REFERENCED: Note<Vec<Value>> = Note::new("referenced");

pub struct PlannedMaintenance;

#[async_trait]
impl Object for PlannedMaintenance {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "PlannedMaintenance",
            plural: "plannedmaintenances",
            noun: "maintenance window",
            description: "A time during which SigNoz mutes alert rules.",
            shape: planned_maintenance,
            route: "/api/v1/downtime_schedules",
            ..Facts::REPEATABLE
        }
    }

    fn tooling(&self) -> &'static dyn Tooling {
        &super::review::MaintenanceWindows
    }

    fn own_field(&self) -> Option<(&'static str, Value)> {
        let name = json!({"type": "string", "minLength": 1, "maxLength": 253});
        let schema = json!({
            "type": "array",
            "description": "Rule resources in this namespace to mute, besides the template's \
                `alertIds`. Nothing is written until each of them exists in SigNoz.",
            "minItems": 1,
            "maxItems": 1000,
            "items": {"type": "object", "required": ["name"], "properties": {"name": name}},
        });
        Some(("ruleRefs", schema))
    }

    fn check(&self, body: &Value) -> Vec<Finding> {
        let (schedule, mut found) = (&body["schedule"], Vec::new());
        if text(&schedule["timezone"]).is_some_and(|zone| jiff::tz::TimeZone::get(zone).is_err()) {
            found.push(Finding::lint("schedule.timezone", "is not an IANA name such as Europe/Berlin"));
        }
        let time = |field| text(&schedule[field])?.parse::<jiff::Timestamp>().ok();
        if time("endTime").zip(time("startTime")).is_some_and(|(end, start)| end < start && end.as_second() > 0) {
            found.push(Finding::lint("schedule.endTime", "is before startTime"));
        }
        found
    }

    async fn extend(&self, draft: &mut Draft, spec: &Value, inputs: &Inputs<'_>) -> Result<(), Failure> {
        let references = match &spec["ruleRefs"] {
            Value::Null => return Ok(()),
            Value::Array(references) if !references.is_empty() => references,
            _ => return Err(Failure::invalid("spec.ruleRefs names no rule; remove it to mute every rule")),
        };
        let mut referenced = Vec::new();
        for reference in references {
            referenced.push(rule_id(inputs, reference["name"].as_str().unwrap_or_default()).await?);
        }
        let mut ids = [items(&draft.body["alertIds"]), &referenced].concat();
        ids.sort_by_cached_key(Value::to_string);
        ids.dedup();
        draft.body["alertIds"] = json!(ids);
        draft.meaning["alertIds"] = json!(ids);
        REFERENCED.set(&mut draft.notes, referenced);
        Ok(())
    }

    /// SigNoz reads an id in either case, and returns it in lower case.
    fn align(&self, shape: &Shape, desired: &mut Value, _observed: &mut Value) {
        retain_described(shape, desired);
        if let Some(Value::Array(ids)) = desired.get_mut("alertIds") {
            *ids = ids.iter().map(|id| id.as_str().map_or(id.clone(), |id| json!(id.to_lowercase()))).collect();
        }
    }

    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        match api::post(call, self.facts().route, &sending.body).await {
            Err(failure) => Err(explain(call, &sending, failure).await),
            created => created,
        }
    }

    async fn update(&self, call: &Call, id: &str, sending: Sending<'_>) -> Result<(), Failure> {
        match api::put(call, self.facts().route, id, &sending.body).await {
            Err(failure) => Err(explain(call, &sending, failure).await),
            updated => updated,
        }
    }

    /// SigNoz may refuse to delete a window that lists rules. The update that drops them also
    /// moves the window into the past, so it mutes nothing even if the delete never follows.
    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let (route, id) = (self.facts().route, &current.id);
        match api::delete(call, route, id).await {
            Err(failure) if failure.reason == reason::DEPENDENCY_NOT_READY => {}
            outcome => return outcome,
        }
        let long_over = json!({
            "name": current.title,
            "alertIds": [],
            "schedule": {"timezone": "UTC", "startTime": "2000-01-01T00:00:00Z", "endTime": "2000-01-01T00:00:01Z"},
        });
        api::put(call, route, id, &long_over).await?;
        api::delete(call, route, id).await
    }
}

async fn rule_id(inputs: &Inputs<'_>, name: &str) -> Result<Value, Failure> {
    let Some(rule) = inputs.sibling(&Rule.facts().id(), name).await? else {
        return Err(Failure::waiting(format!(
            "Rule {name:?} does not exist in this namespace; create it or change spec.ruleRefs"
        )));
    };
    let id = text(&rule.status["signozResource"]["id"]);
    id.map(|id| json!(id))
        .ok_or_else(|| Failure::waiting(format!("Rule {name:?} is not in SigNoz yet; see its conditions")))
}

/// SigNoz answers a rule id that it does not know with a bare 500. Finds that id, if any.
async fn explain(call: &Call, sending: &Sending<'_>, failure: Failure) -> Failure {
    if failure.reason != reason::BACKEND_ERROR && failure.class != Class::AlreadyExists {
        return failure;
    }
    for id in items(&sending.body["alertIds"]) {
        let name = id.as_str().unwrap_or_default();
        match Rule.get(call, name).await {
            Ok(Some(_)) => {}
            Ok(None) if REFERENCED.get(sending.notes).is_some_and(|ids| ids.contains(id)) => {
                return Failure::waiting(format!(
                    "this SigNoz has no rule {name}; the Rules in spec.ruleRefs must use the same one"
                ));
            }
            Ok(None) => {
                return Failure::terminal(
                    reason::REJECTED,
                    format!("alertIds names the rule {name}, which does not exist; correct it, or use spec.ruleRefs"),
                );
            }
            Err(_) => break,
        }
    }
    failure
}
