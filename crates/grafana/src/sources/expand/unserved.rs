//! Changes that cannot be compared, because the source that would send them is not among the files.

use std::collections::HashSet;

use serde_json::Value;

use super::Part;

/// The label of a ConfigMap whose keys are dashboards.
const DASHBOARD_LABEL: &str = "grafana_dashboard";

pub(super) fn warnings(changes: &[(&Value, Option<&Value>)]) -> Vec<(usize, String)> {
    let named = changes.iter().filter_map(|(old, _)| old["spec"]["configMapRef"]["name"].as_str()).collect();
    changes.iter().enumerate().filter_map(|(at, (old, new))| Some((at, warning(old, *new, &named)?))).collect()
}

/// A warning if `old` holds rules or dashboards that change or go. `named` has the ConfigMaps that
/// resources read for themselves, with no source.
fn warning(old: &Value, new: Option<&Value>, named: &HashSet<&str>) -> Option<String> {
    let metadata = &old["metadata"];
    let part = Part::ALL.into_iter().find(|part| old["kind"] == part.object_kind().name())?;
    let (field, contents): (_, fn(&Value) -> Vec<&str>) = match part {
        Part::Rules => ("spec", rules),
        Part::Dashboards if !metadata["labels"][DASHBOARD_LABEL].is_null() => ("data", keys),
        Part::Dashboards if !named.contains(metadata["name"].as_str()?) => ("data", dashboards),
        Part::Dashboards => return None,
    };
    let (before, after) = (&old[field], new.map_or(&Value::Null, |new| &new[field]));
    let mut gone = (before != after).then(|| contents(before)).filter(|names| !names.is_empty())?;
    // Several rules may have one name.
    for staying in contents(after) {
        if let Some(at) = gone.iter().position(|name| *name == staying) {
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
    Some(message)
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
            let old = json!({"kind": "ConfigMap", "metadata": metadata, "data": {"a.json": text}});
            warning(&old, None, &HashSet::from(["named"]))
        };
        let expected = "is removed, and was not compared, as no source among the files sends it; \
            a source elsewhere would delete \"a.json\"";
        assert_eq!(removed("named", json!({DASHBOARD_LABEL: "1"}), "{}").as_deref(), Some(expected));
        assert_eq!(removed("other", json!({}), r#"{"panels": []}"#).as_deref(), Some(expected));
        assert_eq!(removed("named", json!({}), r#"{"panels": []}"#), None);
        assert_eq!(removed("other", json!({}), r#"{"port": 80}"#), None);
    }
}
