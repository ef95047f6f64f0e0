//! The API server's rules for `metadata`.

use bowline_engine::resource::slug;
use serde_json::Value;

use super::problem::{Problem, describe, nearest};

const MAX_ANNOTATIONS: usize = 256 << 10;
const FIELDS: &[&str] = &[
    "annotations",
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "generation",
    "labels",
    "managedFields",
    "name",
    "namespace",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// Whether `text` may name a namespace.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_dns_part(text)
}

/// Whether `text` may name a resource.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_part)
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|c: char| c.is_ascii_uppercase())
}

fn is_word(text: &str, inner: &str) -> bool {
    let edge = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(edge) && text.ends_with(edge) && text.chars().all(|c| edge(c) || inner.contains(c))
}

fn is_label_value(text: &str) -> bool {
    text.len() <= 63 && is_word(text, "-_.")
}

fn is_qualified_name(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => is_dns_subdomain(prefix) && is_label_value(name),
        None => is_label_value(text),
    }
}

/// What the API server would refuse in `metadata`.
pub fn check(metadata: &Value, namespaced: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for key in metadata.as_object().into_iter().flat_map(|fields| fields.keys()) {
        if !FIELDS.contains(&key.as_str()) {
            let problem = Problem::error(format!("metadata.{key}"), "unknown field");
            problems.push(problem.suggest(nearest(key, FIELDS.iter().copied())));
        }
    }
    match &metadata["name"] {
        Value::Null => problems.push(Problem::error("metadata.name", "is required")),
        name => problems.extend(check_name("metadata.name", name, is_dns_subdomain)),
    }
    let namespace = &metadata["namespace"];
    if namespaced && !namespace.is_null() && namespace != "" {
        problems.extend(check_name("metadata.namespace", namespace, is_dns_label));
    }
    check_map(metadata, "labels", &mut problems);
    check_map(metadata, "annotations", &mut problems);
    problems
}

fn check_name(path: &str, name: &Value, is_valid: fn(&str) -> bool) -> Option<Problem> {
    let Some(name) = name.as_str() else {
        return Some(not_text(path.to_owned(), name));
    };
    let hint = match slug(name) {
        better if better.is_empty() => "use lower-case letters, digits and '-'".to_owned(),
        better => format!("use lower-case letters, digits and '-', as in {better:?}"),
    };
    (!is_valid(name)).then(|| Problem::error(path, format!("{name:?} is not a valid name")).hint(hint))
}

fn not_text(path: String, value: &Value) -> Problem {
    Problem::error(path, format!("must be a string, not {}", describe(value))).hint("put it in quotes")
}

fn check_map(metadata: &Value, field: &str, problems: &mut Vec<Problem>) {
    let path = format!("metadata.{field}");
    let entries = match &metadata[field] {
        Value::Null => return,
        Value::Object(entries) => entries,
        other => {
            let cause = format!("must be a mapping, not {}", describe(other));
            return problems.push(Problem::error(path, cause));
        }
    };
    let labels = field == "labels";
    let shape = "up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";
    let mut size = 0;
    for (key, value) in entries {
        let path = format!("{path}.{key}");
        if !is_qualified_name(&if labels { key.clone() } else { key.to_lowercase() }) {
            let hint = format!("use {shape}, after an optional prefix such as example.com/");
            problems.push(Problem::error(&path, "is not a valid key").hint(hint));
        }
        match value {
            Value::String(text) if labels && !text.is_empty() && !is_label_value(text) => {
                let cause = format!("{text:?} is not a valid label value");
                problems.push(Problem::error(path, cause).hint(format!("use {shape}")));
            }
            Value::String(text) => size += key.len() + text.len(),
            Value::Null => problems.push(Problem::null(path)),
            other => problems.push(not_text(path, other)),
        }
    }
    if !labels && size > MAX_ANNOTATIONS {
        problems.push(Problem::error(path, format!("holds {size} bytes; the limit is {MAX_ANNOTATIONS}")));
    }
}
