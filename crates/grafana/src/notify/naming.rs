//! The names of contact points, mute timings and templates, by which Grafana knows them.

use bowline_engine::{Finding, Resource};
use serde_json::{Value, json};

use crate::json;
use crate::text::{self, Placeholders};

/// Grafana keys an object's provenance by its name, in a column of this width.
const MAX_NAME: usize = 190;

/// The name in Grafana of the object of the resource `name`, whose spec states `stated`.
pub(super) fn or_default(stated: Option<&str>, here: Placeholders<'_>, name: &str) -> String {
    stated.map_or_else(|| format!("{}.{}.{name}", here.cluster, here.namespace), |stated| stated.trim().to_owned())
}

/// The name in Grafana of the object of `resource`.
pub(super) fn of(resource: &Resource, here: Placeholders<'_>) -> String {
    let mut stated = resource.spec["name"].clone();
    here.fill(&mut stated);
    or_default(stated.as_str(), here, resource.name())
}

/// Refuses a name that Grafana could store but not find again.
pub(super) fn check(resource: &Resource, here: Placeholders<'_>) -> Option<Finding> {
    let (name, path) =
        (of(resource, here), if resource.spec["name"].is_null() { "metadata.name" } else { "spec.name" });
    let is_unusable = name.contains(|c: char| c == '/' || c.is_control()) || matches!(name.as_str(), "." | "..");
    let unusable = || Finding::error(path, format!("{name:?} cannot stand in a URL; set a spec.name without a slash"));
    text::check_length(path, &name, MAX_NAME).or_else(|| is_unusable.then(unusable))
}

/// The name that a spec states outright.
pub(super) fn stated(resource: &Resource) -> Option<String> {
    resource.spec["name"].as_str().map(|name| name.trim().to_owned())
}

/// The schema of `spec.name`.
pub(super) fn schema() -> Value {
    json!({"name": {
        "type": "string", "minLength": 1, "maxLength": MAX_NAME,
        "description": "The name in Grafana. By default `<cluster>.<namespace>.<name>`.",
    }})
}

/// An imported spec, with the name of its object.
pub(super) fn imported(name: &str, mut spec: Value, notes: Vec<String>) -> bowline_engine::adapter::Imported {
    json::set(&mut spec, "name", name);
    text::escape(&mut spec);
    crate::Converted { title: name.to_owned(), spec, notes }.into()
}
