//! Matchers as specs and Grafana's APIs write them.

use std::collections::BTreeMap;

use bowline_engine::Finding;
pub(super) use bowline_prometheus::matcher::{Matcher, Op};
use serde_json::{Value, json};

use crate::json;

/// An alert's labels.
pub(super) type Labels = BTreeMap<String, String>;

/// Whether every matcher holds for an alert.
pub(super) fn all_hold(matchers: &[Matcher], labels: &Labels) -> bool {
    matchers.iter().all(|matcher| matcher.accepts(labels.get(&matcher.name).map_or("", String::as_str)))
}

/// The matchers of a spec that has passed [`check`].
pub(super) fn parse(texts: &[String]) -> Vec<Matcher> {
    texts.iter().filter_map(|text| text.parse().ok()).collect()
}

/// Checks the list at `path`.
pub(super) fn check(path: &str, texts: &[String]) -> Vec<Finding> {
    let problem = |text: &String| match text.parse::<Matcher>() {
        Err(malformed) => Some(format!("{text:?} {malformed}")),
        Ok(matcher) if matcher.name.is_empty() => Some(format!("{text:?} names no label; write one such as team=a")),
        Ok(matcher) if matcher.value.starts_with('"') || matcher.value.ends_with('"') => Some(format!(
            "Grafana drops the double quote at either end of the value in {text:?}; match it with a pattern such as [\"]"
        )),
        Ok(matcher) if matcher.name == super::tree::MARKER => {
            Some(format!("the label {} is Bowline's own; remove this matcher", matcher.name))
        }
        Ok(matcher) => {
            matcher.pattern_error().map(|reason| format!("{text:?} is no valid pattern ({reason}); correct it"))
        }
    };
    let finding = |(index, text)| Some(Finding::error(format!("{path}[{index}]"), problem(text)?));
    texts.iter().enumerate().filter_map(finding).collect()
}

/// A matcher from its three parts as JSON.
pub(super) fn from_parts(name: &Value, op: &Value, value: &Value) -> Option<Matcher> {
    let (op, _) = Op::split(op.as_str()?).filter(|(_, rest)| rest.is_empty())?;
    Some(Matcher::new(name.as_str()?, op, json::text(value)))
}

/// A list of `[name, operator, value]`.
pub(super) fn from_triples(list: &Value) -> Vec<Matcher> {
    json::items(list).iter().filter_map(|triple| from_parts(&triple[0], &triple[1], &triple[2])).collect()
}

/// The matchers as a sorted list of `[name, operator, value]`.
pub(super) fn to_triples(mut matchers: Vec<Matcher>) -> Value {
    matchers.sort();
    matchers.dedup();
    matchers.iter().map(|matcher| json!([matcher.name, matcher.op.as_str(), matcher.value])).collect()
}

/// The matchers as a spec writes them.
pub(super) fn to_texts(matchers: &[Matcher]) -> Vec<String> {
    matchers.iter().map(Matcher::to_string).collect()
}
