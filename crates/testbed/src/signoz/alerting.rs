//! Rules, route policies and maintenance windows, none of which minds a duplicate name.

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, is_uuid, require};
use super::{Generation, Kind, State, each, fill, items, omit_empty, pick, queries, text};

fn channels_of(rule: &Value) -> Vec<&Value> {
    let thresholds = items(&rule["condition"]["thresholds"]["spec"]).iter();
    thresholds.flat_map(|threshold| items(&threshold["channels"])).chain(items(&rule["preferredChannels"])).collect()
}

pub fn rule(state: &State, body: &Value) -> Result<Value> {
    let mut row = pick(
        body,
        "alert alertType ruleType description condition labels annotations disabled source version schemaVersion \
         evaluation notificationSettings evalWindow frequency preferredChannels",
    );
    fill(&mut row, &json!({"version": "v5", "disabled": false, "ruleType": "threshold_rule", "condition": {}}));
    let faults = rule_faults(state, &row);
    if !faults.is_empty() {
        return Err(Refusal::invalid("alert rule is not valid").detailed(faults));
    }
    // Outside the queries, a field that SigNoz does not know is ignored.
    row["condition"] = pick(
        &row["condition"],
        "compositeQuery op target alertOnAbsent absentFor matchType targetUnit algorithm seasonality \
         selectedQueryName requireMinPoints requiredNumPoints thresholds",
    );
    row["condition"]["compositeQuery"] = pick(&row["condition"]["compositeQuery"], "queries panelType queryType unit");
    queries::rewrite_all(state.generation, &mut row, "/condition/compositeQuery/queries")?;
    if row["schemaVersion"] == "v2alpha1" {
        let blank = json!({"targetUnit": "", "recoveryTarget": null});
        each(&mut row, "/condition/thresholds/spec").for_each(|threshold| fill(threshold, &blank));
        fill(&mut row["notificationSettings"], &json!({"usePolicy": false}));
    } else {
        for discarded in ["schemaVersion", "evaluation", "notificationSettings"] {
            row[discarded] = Value::Null;
        }
        row["condition"]["thresholds"] = Value::Null;
        fill(&mut row, &json!({"evalWindow": "5m", "frequency": "1m"}));
    }
    let mut missing = channels_of(&row);
    missing.retain(|channel| !state.has(Kind::NotificationChannel, "displayName", channel));
    let missing: Vec<_> = missing.into_iter().map(text).collect();
    require(missing.is_empty(), &format!("channels: the following channels do not exist: [{}]", missing.join(" ")))?;

    if row["condition"]["compositeQuery"]["queryType"] == "promql" {
        row["ruleType"] = json!("promql_rule");
    }
    row["state"] = json!(if row["disabled"] == true { "disabled" } else { "inactive" });
    omit_empty(&mut row["condition"], "alertOnAbsent absentFor thresholds");
    omit_empty(&mut row, "labels annotations description source schemaVersion evaluation notificationSettings");
    Ok(row)
}

fn rule_faults(state: &State, rule: &Value) -> Vec<String> {
    let condition = &rule["condition"];
    let (queries, thresholds) =
        (items(&condition["compositeQuery"]["queries"]), items(&condition["thresholds"]["spec"]));
    let selected = &condition["selectedQueryName"];
    let current = rule["schemaVersion"] == "v2alpha1";
    let named_well = |name: &String| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
    };
    let pairs = || ["labels", "annotations"].into_iter().filter_map(|field| rule[field].as_object()).flatten();
    let parses = |value: &Value| text(value).matches("{{").count() <= text(value).matches("}}").count();
    let routed = |threshold: &Value| {
        rule["notificationSettings"]["usePolicy"] == true || !items(&threshold["channels"]).is_empty()
    };
    let checks = [
        (!text(&rule["alert"]).is_empty(), "alert: field is required"),
        (
            rule["alertType"] != "AI_TRACES_BASED_ALERT" || state.generation == Generation::Newer,
            "alertType: unsupported value",
        ),
        (rule["version"] == "v5", "version: only v5 is supported"),
        (rule["ruleType"] != "anomaly_rule" || state.quirks.licensed, "ruleType: unsupported rule type"),
        (!queries.is_empty(), "condition.compositeQuery.queries: must have at least one query"),
        (
            selected.is_null() || queries.iter().any(|query| query["spec"]["name"] == *selected),
            "condition.selectedQueryName: matches no query",
        ),
        (current || state.generation == Generation::Older, "schemaVersion: must be v2alpha1"),
        (current || condition["target"].is_number(), "condition.target: field is required for schemaVersion \"v1\""),
        (!current || !thresholds.is_empty(), "condition.thresholds: field is required"),
        (!current || rule["evaluation"].is_object(), "evaluation: field is required"),
        (!current || rule["notificationSettings"].is_object(), "notificationSettings: field is required"),
        (thresholds.iter().all(routed), "at least one channel is required"),
        (pairs().all(|(name, _)| named_well(name)), "invalid label name"),
        (pairs().all(|(_, value)| parses(value)), "template parsing error: unclosed action"),
    ];
    checks.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| fault.to_owned()).collect()
}

pub fn route_policy(body: &Value) -> Result<Value> {
    let expression = text(&body["expression"]);
    require(!text(&body["name"]).is_empty(), "name is required")?;
    require(!expression.is_empty() && !expression.trim_end().ends_with(['=', '&', '|']), "invalid expression syntax")?;
    require(!items(&body["channels"]).is_empty(), "at least one channel is required")?;
    let mut row = pick(body, "name description expression channels tags");
    fill(&mut row, &json!({"kind": "policy", "description": ""}));
    omit_empty(&mut row, "tags");
    Ok(row)
}

pub fn window(state: &State, body: &Value) -> Result<Value> {
    require(!text(&body["name"]).is_empty(), "missing name in the payload")?;
    let mut row = pick(body, "name description scope");
    let mut schedule = pick(&body["schedule"], "timezone startTime endTime recurrence");
    let zone =
        jiff::tz::TimeZone::get(text(&schedule["timezone"])).map_err(|_| Refusal::invalid("invalid timezone"))?;
    let mut instants = Vec::new();
    for field in ["startTime", "endTime"] {
        if field == "startTime" || !schedule[field].is_null() {
            let instant: jiff::Timestamp =
                text(&schedule[field]).parse().map_err(|_| Refusal::invalid("invalid time"))?;
            let local = instant.display_with_offset(zone.to_offset(instant)).to_string();
            schedule[field] = json!(local.replace("+00:00", "Z"));
            instants.push(instant);
        }
    }
    require(instants.is_sorted(), "start time cannot be after end time")?;
    let recurring = schedule["recurrence"].is_object();
    if recurring {
        queries::seconds(text(&schedule["recurrence"]["duration"]))?;
        fill(&mut schedule["recurrence"], &json!({"repeatOn": null}));
    }
    let ids: Vec<_> = items(&body["alertIds"]).iter().map(|id| text(id).to_lowercase()).collect();
    for id in &ids {
        require(is_uuid(id), "id is not a valid uuid")?;
        state.row(Kind::Rule, id).map_err(|_| Refusal::new(500, "unknown", "FOREIGN KEY constraint failed (787)"))?;
    }
    // No order is promised.
    row["alertIds"] = ids.into_iter().rev().collect();
    row["schedule"] = schedule;
    let begun = instants.iter().filter(|instant| **instant <= jiff::Timestamp::now()).count();
    let status = ["upcoming", "active", "expired"][begun];
    fill(
        &mut row,
        &json!({"description": "", "status": status, "kind": if recurring { "recurring" } else { "fixed" }}),
    );
    Ok(row)
}

/// Refuses the delete of a channel, a rule or a window that is tied to another.
pub fn unused(state: &State, kind: Kind, row: &Value) -> Result {
    let tied = |message: &str| Err(Refusal::new(409, "already_exists", message));
    match kind {
        Kind::NotificationChannel => {
            let name = &row["displayName"];
            let used = state.rows(Kind::Rule).any(|rule| channels_of(rule).contains(&name))
                || state.rows(Kind::RoutePolicy).any(|policy| items(&policy["channels"]).contains(name));
            require(!used, &format!("channel {name} cannot be deleted because it is used by routing policies"))
        }
        Kind::Rule
            if state.rows(Kind::PlannedMaintenance).any(|window| items(&window["alertIds"]).contains(&row["id"])) =>
        {
            tied("cannot delete rule because it is referenced by a planned maintenance")
        }
        Kind::PlannedMaintenance if !items(&row["alertIds"]).is_empty() && !state.quirks.deletes_listed_windows => {
            tied("cannot delete planned maintenance because it is referenced by associated rules")
        }
        _ => Ok(()),
    }
}
