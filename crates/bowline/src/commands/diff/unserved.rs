//! Changes that cannot be compared, because the source that would send them is not among the files.

use std::collections::HashSet;

use bowline_engine::Resource;
use bowline_engine::tooling::review::Check;
use serde::Deserialize;
use serde_json::Value;

use crate::manifest::{Diagnostic, Manifest, Problem, is_silenced};
use crate::registry::DASHBOARD_LABEL;

/// The names of the ConfigMaps that resources read for themselves, with no source.
pub fn named_config_maps(manifests: &[Manifest]) -> HashSet<&str> {
    manifests.iter().filter_map(|manifest| manifest.value["spec"]["configMapRef"]["name"].as_str()).collect()
}

/// A warning if `old`, from which nothing was derived, holds rules or dashboards that change or go.
pub fn warning(old: &Manifest, new: Option<&Manifest>, named: &HashSet<&str>) -> Option<Diagnostic> {
    let metadata = &old.value["metadata"];
    let (field, contents): (_, fn(&Value) -> Vec<&str>) = match old.kind() {
        "PrometheusRule" => ("spec", rules),
        "ConfigMap" if !metadata["labels"][DASHBOARD_LABEL].is_null() => ("data", keys),
        "ConfigMap" if !named.contains(metadata["name"].as_str()?) => ("data", dashboards),
        _ => return None,
    };
    let (before, after) = (&old.value[field], new.map_or(&Value::Null, |new| &new.value[field]));
    let (mut gone, place) = (contents(before), new.unwrap_or(old));
    let is_ignored = Resource::deserialize(&place.value).is_ok_and(|it| is_silenced(&it, Check::MissingReference));
    if before == after || gone.is_empty() || is_ignored {
        return None;
    }
    // Several rules may have one name.
    for kept in contents(after) {
        if let Some(at) = gone.iter().position(|name| *name == kept) {
            gone.remove(at);
        }
    }
    let mut message = format!(
        "is {}, and was not compared, as no source among the files sends it",
        if new.is_some() { "changed" } else { "removed" }
    );
    if !gone.is_empty() {
        let names = Vec::from_iter(gone.iter().map(|name| format!("{name:?}"))).join(", ");
        message += &format!("; a source elsewhere would delete {names}");
    }
    let problem = Problem::warning("", message).hint("pass its source both as a PATH and with --base");
    Some(place.diagnose(Problem { check: Some(Check::MissingReference.name()), ..problem }))
}

fn rules(spec: &Value) -> Vec<&str> {
    let groups = spec["groups"].as_array().into_iter().flatten();
    let rules = groups.filter_map(|group| group["rules"].as_array()).flatten();
    rules.filter_map(|rule| rule["alert"].as_str().or(rule["record"].as_str())).collect()
}

fn keys(data: &Value) -> Vec<&str> {
    data.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

/// A source may select by any label, so the content tells too.
fn dashboards(data: &Value) -> Vec<&str> {
    let parsed = |key: &str| serde_json::from_str::<Value>(data[key].as_str()?).ok();
    keys(data).into_iter().filter(|key| parsed(key).is_some_and(|json| json["panels"].is_array())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_config_maps_that_a_source_could_read_are_warned_of() {
        let removed = |name: &str, labels: Value, text: &str| {
            let metadata = json!({"name": name, "labels": labels});
            let old = Manifest::made(json!({"kind": "ConfigMap", "metadata": metadata, "data": {"a.json": text}}));
            warning(&old, None, &HashSet::from(["named"])).map(|found| found.problem.message)
        };
        let expected = "is removed, and was not compared, as no source among the files sends it; \
            a source elsewhere would delete \"a.json\"";
        assert_eq!(removed("named", json!({DASHBOARD_LABEL: "1"}), "{}").as_deref(), Some(expected));
        assert_eq!(removed("other", json!({}), r#"{"panels": []}"#).as_deref(), Some(expected));
        assert_eq!(removed("named", json!({}), r#"{"panels": []}"#), None);
        assert_eq!(removed("other", json!({}), r#"{"port": 80}"#), None);
    }
}
