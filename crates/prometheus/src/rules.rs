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
    pub rules: Vec<Result<Rule, BadRule>>,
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
}

/// A rule that Prometheus would refuse.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BadRule {
    /// Its `alert` or `record`, if it has one.
    pub name: Option<String>,
    /// The cause and the fix, to follow the rule's name.
    pub problem: String,
}

impl File {
    /// Reads a parsed YAML or JSON document.
    pub fn read(file: &Value) -> Self {
        let mut groups: Vec<_> = items(&file["groups"]).map(Group::read).collect();
        if !is_list(&file["groups"]) {
            groups.push(Group {
                rules: vec![unreadable("is in groups that are no list; start each group with -")],
                ..Group::read(&Value::Null)
            });
        }
        Self { groups, other_keys: other_keys(file, &["groups"]) }
    }
}

impl Group {
    fn read(group: &Value) -> Self {
        let other_keys = other_keys(group, &["name", "interval", "query_offset", "labels", "rules"]);
        let flaw = flaw(group, &["name", "interval", "query_offset"], &["labels"]);
        let read = |rule: &Value| match (Rule::read(rule), &flaw) {
            (Ok(rule), Some(flaw)) => {
                Err(BadRule { name: Some(rule.name), problem: format!("is in a group that {flaw}") })
            }
            (read, _) => read,
        };
        let mut rules: Vec<_> = items(&group["rules"]).map(read).collect();
        let is_misspelt = group["rules"].is_null() && other_keys.iter().any(|key| group[key].is_array());
        if !is_list(&group["rules"]) || is_misspelt || !(group.is_object() || group.is_null()) {
            rules.push(unreadable("is not in a list called rules; write rules:, and start each rule with -"));
        }
        Self {
            name: text(&group["name"]),
            interval: text(&group["interval"]),
            query_offset: text(&group["query_offset"]),
            labels: pairs(&group["labels"]),
            rules,
            other_keys,
        }
    }
}

fn unreadable(problem: &str) -> Result<Rule, BadRule> {
    Err(BadRule { name: None, problem: problem.to_owned() })
}

fn is_list(value: &Value) -> bool {
    value.is_array() || value.is_null()
}

/// The first of these fields that is not a text, or not names with texts.
fn flaw(object: &Value, texts: &[&str], maps: &[&str]) -> Option<String> {
    let is_text = |value: &Value| !value.is_object() && !value.is_array();
    let is_map = |value: &Value| value.is_null() || (value.is_object() && entries(value).all(|(_, it)| is_text(it)));
    let wrong =
        texts.iter().find(|key| !is_text(&object[key])).map(|key| format!("has a list or a mapping as its {key}"));
    let wrong = wrong.or_else(|| {
        maps.iter().find(|key| !is_map(&object[key])).map(|key| format!("has {key} that are not names with texts"))
    });
    wrong.map(|wrong| format!("{wrong}; remove the brackets, or quote a value that starts with {{ or ["))
}

impl Rule {
    fn read(rule: &Value) -> Result<Self, BadRule> {
        let known = ["alert", "record", "expr", "for", "keep_firing_for", "labels", "annotations"];
        let (alert, record) = (text(&rule["alert"]), text(&rule["record"]));
        let name = alert.clone().or_else(|| record.clone());
        let bad = |problem: String| Err(BadRule { name: name.clone(), problem });
        // A misspelt `for` or `labels` would change what the alert does.
        if let Some(key) = other_keys(rule, &known).first() {
            return bad(format!("has the unknown field {key:?}; a rule's fields are {}", known.join(", ")));
        }
        if let Some(flaw) =
            flaw(rule, &["alert", "record", "expr", "for", "keep_firing_for"], &["labels", "annotations"])
        {
            return bad(flaw);
        }
        let (Some(title), false) = (&name, alert.is_some() && record.is_some()) else {
            return bad("needs exactly one of alert and record".to_owned());
        };
        let Some(expr) = text(&rule["expr"]) else { return bad("has no expr; give it its query".to_owned()) };
        Ok(Self {
            name: title.clone(),
            record,
            expr: expr.trim().to_owned(),
            pending_for: text(&rule["for"]),
            keep_firing_for: text(&rule["keep_firing_for"]),
            labels: pairs(&rule["labels"]),
            annotations: pairs(&rule["annotations"]),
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
    fn a_value_of_the_wrong_shape_is_never_passed_over() {
        let rule = json!({"alert": "A", "expr": "up"});
        for groups in [
            json!({"name": "g", "rules": [rule]}),
            json!([{"name": "g", "rules": rule}]),
            json!([{"name": "g", "rule": [rule]}]),
            json!([{"name": "g", "labels": [{"a": "b"}], "rules": [rule]}]),
            json!([{"name": "g", "interval": ["1m"], "rules": [rule]}]),
            json!([{"name": "g", "rules": [{"alert": "A", "expr": "up", "for": ["5m"]}]}]),
        ] {
            let rules =
                Vec::from_iter(File::read(&json!({"groups": groups})).groups.into_iter().flat_map(|it| it.rules));
            assert!(matches!(rules.as_slice(), [Err(_)]), "{groups}");
        }
    }

    #[test]
    fn a_bad_rule_keeps_its_place_and_other_keys_are_named() {
        let file = File::read(&json!({"namespace": "n", "groups": [{"name": 7, "limit": 5, "tenant": null, "rules": [
            {"alert": "NoQuery"},
            "up",
            {"alert": "Misspelt", "expr": "up", "fro": "5m"},
            {"record": "one", "expr": 1, "labels": {"tier": 1}},
        ]}]}));
        let [group] = file.groups.as_slice() else { panic!("{file:?}") };
        let [Err(no_query), Err(_), Err(misspelt), Ok(rule)] = group.rules.as_slice() else { panic!("{group:?}") };
        assert_eq!(no_query.name.as_deref(), Some("NoQuery"));
        assert!(no_query.problem.contains("no expr") && misspelt.problem.contains("\"fro\""));
        assert_eq!((group.name.as_deref(), &*rule.name, &*rule.expr), (Some("7"), "one", "1"));
        assert_eq!(rule.labels, [("tier".to_owned(), "1".to_owned())]);
        assert_eq!([&file.other_keys, &group.other_keys].map(|keys| keys.join(",")), ["namespace", "limit"]);
    }
}
