//! What a dashboard refers to by uid: data sources, and other dashboards.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::text;

/// The path of a dashboard's page. JSON may escape its slashes.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"((?-u:\b)d(?:-solo)?\\?/)([A-Za-z0-9_-]+)").expect("the pattern is a valid constant")
});

/// The longest uid or name that is put in. More would let a short spec make a huge dashboard.
pub(super) const MAX_REPLACEMENT: usize = 190;

/// The uids of the dashboards that `text` may link to.
pub(crate) fn linked_uids(text: &str) -> impl Iterator<Item = &str> {
    LINK.captures_iter(text).filter_map(|link| Some(link.get(2)?.as_str()))
}

/// Redirects links to other dashboards.
pub(super) fn relink(content: &mut Value, uids: &BTreeMap<String, String>) {
    let redirect = |link: &Captures<'_>| format!("{}{}", &link[1], uids.get(&link[2]).map_or(&link[2], String::as_str));
    if !uids.is_empty() {
        text::rewrite(content, &mut |text| {
            linked_uids(text).any(|uid| uids.contains_key(uid)).then(|| LINK.replace_all(text, redirect).into_owned())
        });
    }
}

/// Replaces data sources wherever a panel, a query, an annotation or a variable names one.
pub(super) fn remap(value: &mut Value, datasources: &BTreeMap<String, String>) {
    let replace = |name: Option<&mut Value>| {
        if let Some(Value::String(name)) = name
            && let Some(other) = datasources.get(name)
        {
            name.clone_from(other);
        }
    };
    // Classic dashboards have `uid` and `current`, those of schema v2 `name` and `spec.current`.
    let mut pointers = vec!["/datasource", "/datasource/uid", "/datasource/name", "/datasourceUid"];
    if value["type"] == "datasource" || value["kind"] == "DatasourceVariable" {
        pointers.extend(["/current/value", "/spec/current/value"]);
    }
    match value {
        _ if datasources.is_empty() => {}
        Value::Array(items) => items.iter_mut().for_each(|item| remap(item, datasources)),
        Value::Object(fields) => {
            fields
                .values_mut()
                .filter(|it| it.is_object() || it.is_array())
                .for_each(|field| remap(field, datasources));
            pointers.iter().for_each(|pointer| replace(value.pointer_mut(pointer)));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pairs(from: &str, to: &str) -> BTreeMap<String, String> {
        [(from.to_owned(), to.to_owned()), (to.to_owned(), "twice".to_owned())].into()
    }

    #[test]
    fn only_references_to_a_data_source_are_remapped() {
        let dashboard = |uid: &str| {
            json!({
                "title": "prometheus",
                "panels": [{"datasource": uid, "targets": [{"datasource": {"type": "prometheus", "uid": uid}}]}],
                "templating": {"list": [
                    {"type": "datasource", "query": "prometheus", "current": {"value": uid}},
                    {"type": "custom", "current": {"value": "prometheus"}},
                ]},
            })
        };
        let mut content = dashboard("prometheus");
        remap(&mut content, &pairs("prometheus", "mimir"));
        assert_eq!(content, dashboard("mimir"));
    }

    #[test]
    fn only_whole_uids_in_links_are_redirected() {
        let mut content =
            json!(["/d/pods/k8s?x=pods", "./d/pods", "d-solo/pods?p=1", "/d/pods2", "/build/pods", "pods"]);
        relink(&mut content, &pairs("pods", "new"));
        assert_eq!(
            content,
            json!(["/d/new/k8s?x=pods", "./d/new", "d-solo/new?p=1", "/d/pods2", "/build/pods", "pods"])
        );
    }
}
