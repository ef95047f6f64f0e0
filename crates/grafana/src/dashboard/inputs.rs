//! The `__inputs` of a dashboard that was exported for sharing.
//!
//! Grafana fills them in only on its import page. `${x}` is also how dashboard variables are
//! written, so only declared names are touched.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{json, text};

const EXPRESSIONS: &str = "__expr__";

/// One declared input.
#[derive(Debug)]
pub(super) struct Input {
    /// The kind of data source that it wants, if it wants one.
    pub plugin: String,
    default: Option<String>,
}

/// The declared inputs by name.
pub(super) fn declared(content: &Value) -> BTreeMap<String, Input> {
    let input = |input: &Value| {
        let plugin = json::text(&input["pluginId"]).to_owned();
        let stated = input["value"].as_str().filter(|value| !value.is_empty() || input["type"] == "constant");
        let default = stated.or((plugin == EXPRESSIONS).then_some(EXPRESSIONS)).map(str::to_owned);
        Some((input["name"].as_str()?.to_owned(), Input { plugin, default }))
    };
    json::items(&content["__inputs"]).iter().filter_map(input).collect()
}

/// Fills in the inputs, and gives the names of those that are used and have no value.
pub(super) fn fill(content: &mut Value, values: &BTreeMap<String, String>) -> BTreeSet<String> {
    substitute(&declared(content), content, values)
}

/// Fills in just these inputs.
pub(super) fn fill_only(content: &mut Value, values: &BTreeMap<String, String>) {
    let mut declared = declared(content);
    declared.retain(|name, _| values.contains_key(name));
    substitute(&declared, content, values);
}

fn substitute(
    declared: &BTreeMap<String, Input>,
    content: &mut Value,
    values: &BTreeMap<String, String>,
) -> BTreeSet<String> {
    let mut missing = BTreeSet::new();
    if declared.is_empty() {
        return missing;
    }
    let declarations = json::take(content, "__inputs");
    // A long value that is used very often could otherwise fill the memory.
    let mut room = super::document::MAX_SIZE;
    text::rewrite(content, &mut |text| {
        let mut pieces = text.split("${");
        let first = pieces.next().filter(|first| first.len() < text.len())?;
        let mut filled = first.to_owned();
        for piece in pieces {
            let used = piece.split_once('}').and_then(|(name, rest)| Some((name, declared.get(name)?, rest)));
            let value = used.and_then(|(name, input, rest)| {
                let value = values.get(name).or(input.default.as_ref()).filter(|value| value.len() <= room);
                if value.is_none() {
                    missing.insert(name.to_owned());
                }
                room -= value?.len();
                Some([value?.as_str(), rest])
            });
            filled.extend(value.unwrap_or(["${", piece]));
        }
        (filled != text).then_some(filled)
    });
    json::set(content, "__inputs", declarations);
    missing
}

/// The inputs that are used and have no default.
pub(super) fn required(content: &Value) -> BTreeSet<String> {
    fill(&mut content.clone(), &BTreeMap::new())
}

/// The inputs that are used, with a default or without.
pub(super) fn used(content: &Value) -> BTreeSet<String> {
    let mut declared = declared(content);
    declared.values_mut().for_each(|input| input.default = None);
    substitute(&declared, &mut content.clone(), &BTreeMap::new())
}

/// Whether the dashboard has a variable of this name, to which `${name}` can be left.
pub(super) fn is_variable(content: &Value, name: &str) -> bool {
    json::items(&content["templating"]["list"]).iter().any(|variable| variable["name"] == name)
        || json::items(&content["variables"]).iter().any(|variable| variable["spec"]["name"] == name)
}
