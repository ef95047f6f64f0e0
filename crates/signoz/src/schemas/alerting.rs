//! Alert rules, and what routes and mutes their notifications.

use serde_json::{Map, Value, json};

use super::query;
use crate::shape::{Shape, choice, duration, flag, instant, list, map, number, record, text, union, whole};

pub fn rule() -> Shape {
    let alert_type =
        choice("METRIC_BASED_ALERT LOGS_BASED_ALERT TRACES_BASED_ALERT EXCEPTIONS_BASED_ALERT AI_TRACES_BASED_ALERT");
    let renotify = record([
        ("enabled", flag()),
        ("interval", duration()),
        ("alertStates", list(choice("firing nodata")).unordered()),
    ]);
    let notifications = record([
        ("groupBy", list(text()).doc("Alerts that agree on these labels are sent together.")),
        ("usePolicy", flag().doc("Routes by route policies, not by the thresholds' channels.")),
        ("renotify", renotify.doc("Repeats a notification while the alert lasts.")),
        ("newGroupEvalDelay", duration().doc("How long a series that has just appeared is spared.")),
    ]);
    record([
        ("alert", text().required().doc("The rule's name, which identifies it in SigNoz.")),
        ("alertType", alert_type.doc("The signal that the rule watches.")),
        ("ruleType", choice("threshold_rule promql_rule anomaly_rule")),
        ("description", text().cosmetic()),
        ("disabled", flag().deciding_when_absent()),
        ("condition", condition().required()),
        ("evaluation", evaluation().doc("When the rule runs, and over what window.")),
        ("notificationSettings", notifications),
        ("labels", map(text()).doc("Added to each alert. Route policies match on them.")),
        ("annotations", map(text()).doc("Text for notifications; values are Go templates.").cosmetic()),
        ("source", text().doc("The address that notifications link to.").cosmetic()),
        ("version", choice("v5").assumed("v5").doc("The version of the query format.").cosmetic()),
        ("schemaVersion", choice("v2alpha1 v1").doc("If left out: `v2alpha1` with thresholds, otherwise `v1`.")),
        ("evalWindow", duration().assumed("5m").doc("Schema `v1` only.")),
        ("frequency", duration().assumed("1m").doc("Schema `v1` only.")),
        ("preferredChannels", list(text()).doc("Schema `v1` only.")),
    ])
    .deciding()
    .rewritten(settle_rule)
}

/// SigNoz derives the rule's type from its query, and drops what its schema version lacks.
fn settle_rule(rule: &mut Map<String, Value>) {
    let query_type = rule.get("condition").and_then(|c| c.pointer("/compositeQuery/queryType"));
    match query_type.and_then(Value::as_str) {
        Some("promql") => drop(rule.insert("ruleType".into(), json!("promql_rule"))),
        Some("builder") => drop(rule.entry("ruleType").or_insert(json!("threshold_rule"))),
        _ => {}
    }
    if rule.get("schemaVersion").is_none_or(|version| version == "v1") {
        for dropped in ["schemaVersion", "evaluation", "notificationSettings"] {
            rule.remove(dropped);
        }
        if let Some(Value::Object(condition)) = rule.get_mut("condition") {
            condition.remove("thresholds");
        }
    }
}

fn operator() -> Shape {
    choice(
        "above|1|> below|2|< equal|3|eq|= not_equal|4|not_eq|!= above_or_equal|5|above_or_eq|>= \
         below_or_equal|6|below_or_eq|<= outside_bounds|7",
    )
}

fn match_type() -> Shape {
    choice("at_least_once|1 all_the_times|2 on_average|3|avg in_total|4|sum last|5")
        .doc("Which points of the window must cross the target.")
}

fn condition() -> Shape {
    let queries = record([
        ("queryType", choice("builder promql clickhouse_sql").required()),
        ("panelType", choice("graph value table").cosmetic()),
        ("queries", query::queries().required()),
        ("unit", text().doc("The unit of the result, from which `targetUnit` is converted.")),
    ]);
    let threshold = record([
        ("name", text().required().doc("The severity, such as `critical`.")),
        ("op", operator().required()),
        ("target", number().required()),
        ("targetUnit", text()),
        ("matchType", match_type().required()),
        ("recoveryTarget", number().zero_counts().doc("The value at which the alert resolves.")),
        ("channels", list(text()).doc("Display names of channels. Needed without `usePolicy`.")),
    ]);
    record([
        ("compositeQuery", queries.required()),
        ("selectedQueryName", text().doc("The query that is compared with the thresholds.")),
        ("thresholds", union("kind", [("basic", list(threshold))])),
        ("alertOnAbsent", flag().doc("Also fires when the query returns no data.")),
        ("absentFor", whole().doc("Minutes without data before that.")),
        ("requireMinPoints", flag()),
        ("requiredNumPoints", whole()),
        ("algorithm", text().doc("For anomaly rules.")),
        ("seasonality", choice("hourly daily weekly").doc("For anomaly rules.")),
        ("op", operator().doc("Schema `v1` only.")),
        ("target", number().zero_counts().doc("Schema `v1` only.")),
        ("targetUnit", text().doc("Schema `v1` only.")),
        ("matchType", match_type().doc("Schema `v1` only.")),
    ])
}

fn evaluation() -> Shape {
    let every = record([("frequency", duration().required().doc("The time between runs."))]);
    let start = record([
        ("type", choice("hourly daily weekly monthly").required()),
        ("minute", whole().zero_counts()),
        ("hour", whole().zero_counts()),
        ("weekday", whole().zero_counts().doc("0 is Sunday.")),
        ("day", whole()),
    ]);
    let rolling = [("evalWindow", duration().required().doc("How far back each run looks."))];
    let cumulative =
        [("schedule", start.required().doc("When the window starts afresh.")), ("timezone", text().required())];
    union("kind", [("rolling", every.clone().and(rolling)), ("cumulative", every.and(cumulative))])
}

pub fn planned_maintenance() -> Shape {
    let days = choice("monday tuesday wednesday thursday friday saturday sunday");
    let recurrence = record([
        ("repeatType", choice("daily weekly monthly").required()),
        ("repeatOn", list(days).unordered()),
        ("duration", duration().required().doc("How long each repetition lasts.")),
    ]);
    let schedule = record([
        ("timezone", text().required().doc("An IANA name, such as `Europe/Berlin`.")),
        ("startTime", instant().required()),
        ("endTime", instant().deciding_when_absent()),
        ("recurrence", recurrence),
    ]);
    record([
        ("name", text().required().doc("Identifies the window in SigNoz.")),
        ("description", text()),
        ("schedule", schedule.required().deciding()),
        (
            "alertIds",
            list(text()).unordered().deciding_when_absent().doc(
                "SigNoz ids of the rules to mute. With neither these nor `spec.ruleRefs`, every \
                 rule is muted.",
            ),
        ),
        ("scope", text().deciding_when_absent().doc("Mutes only alerts whose labels satisfy this expression.")),
    ])
}

pub fn route_policy() -> Shape {
    record([
        ("name", text().required().doc("Identifies the policy in SigNoz.")),
        ("description", text()),
        ("expression", text().required().deciding().doc("Selects alerts by label, such as `team == \"payments\"`.")),
        ("channels", list(text()).required().deciding().doc("Display names of the channels to notify.")),
        ("kind", choice("policy rule").doc("Has no effect: SigNoz stores `policy`.")),
        ("tags", list(text())),
    ])
    .rewritten(|policy| drop(policy.remove("kind")))
}
