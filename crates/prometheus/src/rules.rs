//! Rule files: `{groups: [...]}`, which is also the `spec` of a PrometheusRule.
//!
//! Reading never fails, so that one bad rule does not hide the others. What was not read is
//! named, for the caller to report. Durations stay as they were written.

use serde_json::Value;

/// Labels or annotations. The values are [templates](crate::template).
pub type Pairs = Vec<(String, String)>;

/// The groups of one file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct File {
    pub groups: Vec<Group>,
    /// The keys that were not read.
    pub other_keys: Vec<String>,
}

/// Rules that are evaluated together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    pub name: Option<String>,
    pub interval: Option<String>,
    pub query_offset: Option<String>,
    /// Given to each rule that has no label of the same name.
    pub labels: Pairs,
    /// `None` stands for a rule that lacks `expr`, or has neither `alert` nor `record`.
    pub rules: Vec<Option<Rule>>,
    /// The keys that were not read.
    pub other_keys: Vec<String>,
}

/// An alerting or a recording rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// The alert's name, or else the recorded metric's.
    pub name: String,
    /// The metric that a recording rule writes.
    pub record: Option<String>,
    pub expr: String,
    /// The rule's `for`.
    pub pending_for: Option<String>,
    pub keep_firing_for: Option<String>,
    pub labels: Pairs,
    pub annotations: Pairs,
    /// The keys that were not read.
    pub other_keys: Vec<String>,
}

impl File {
    /// Reads a parsed YAML or JSON document.
    pub fn read(file: &Value) -> Self {
        Self { groups: items(&file["groups"]).map(Group::read).collect(), other_keys: other_keys(file, &["groups"]) }
    }
}

impl Group {
    fn read(group: &Value) -> Self {
        Self {
            name: text(&group["name"]),
            interval: text(&group["interval"]),
            query_offset: text(&group["query_offset"]),
            labels: pairs(&group["labels"]),
            rules: items(&group["rules"]).map(Rule::read).collect(),
            other_keys: other_keys(group, &["name", "interval", "query_offset", "labels", "rules"]),
        }
    }
}

impl Rule {
    fn read(rule: &Value) -> Option<Self> {
        let known = ["alert", "record", "expr", "for", "keep_firing_for", "labels", "annotations"];
        let record = text(&rule["record"]);
        Some(Self {
            name: text(&rule["alert"]).or_else(|| record.clone())?,
            record,
            expr: text(&rule["expr"])?.trim().to_owned(),
            pending_for: text(&rule["for"]),
            keep_firing_for: text(&rule["keep_firing_for"]),
            labels: pairs(&rule["labels"]),
            annotations: pairs(&rule["annotations"]),
            other_keys: other_keys(rule, &known),
        })
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// Prometheus reads `severity: 1` and `expr: 1` as text.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn pairs(object: &Value) -> Pairs {
    entries(object).map(|(key, value)| (key.clone(), text(value).unwrap_or_default())).collect()
}

fn other_keys(object: &Value, known: &[&str]) -> Vec<String> {
    let others = entries(object).filter(|(key, value)| !known.contains(&key.as_str()) && !value.is_null());
    others.map(|(key, _)| key.clone()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_bad_rule_keeps_its_place_and_other_keys_are_named() {
        let file = File::read(&json!({"namespace": "n", "groups": [{"name": 7, "limit": 5, "tenant": null, "rules": [
            {"alert": "NoQuery"},
            "up",
            {"record": "one", "expr": 1, "labels": {"tier": 1}, "severity": "page"},
        ]}]}));
        let [group] = file.groups.as_slice() else { panic!("{file:?}") };
        let [None, None, Some(rule)] = group.rules.as_slice() else { panic!("{group:?}") };
        assert_eq!((group.name.as_deref(), &*rule.name, &*rule.expr), (Some("7"), "one", "1"));
        assert_eq!(rule.labels, [("tier".to_owned(), "1".to_owned())]);
        let others = [&file.other_keys, &group.other_keys, &rule.other_keys].map(|keys| keys.join(","));
        assert_eq!(others, ["namespace", "limit", "severity"]);
    }
}
