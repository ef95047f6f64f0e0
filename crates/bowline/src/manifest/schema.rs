//! Admits a resource against its CRD as the API server does on a strict create: drop nulls, fill
//! in defaults, refuse unknown fields, check the schema, and then run the CEL rules.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use base64::Engine as _;
use kube_cel::{CompiledSchema, ErrorKind};
use regex::Regex;
use serde_json::{Map, Value};

use super::problem::{Problem, describe, nearest};
use super::{MAX_PROBLEMS, metadata};

/// The schema of one version of one kind, ready to check many resources.
pub struct Schema {
    root: Value,
    namespaced: bool,
    rules: CompiledSchema,
    patterns: RefCell<HashMap<String, Option<Regex>>>,
}

impl Schema {
    /// `root` is a CRD version's `openAPIV3Schema`.
    pub fn new(root: Value, namespaced: bool) -> Self {
        Self { rules: kube_cel::compile_schema(&root), root, namespaced, patterns: RefCell::default() }
    }

    /// Turns `resource` into what the API server would store, and says what it would refuse.
    pub fn admit(&self, resource: &mut Map<String, Value>) -> Vec<Problem> {
        let metadata = resource.remove("metadata").unwrap_or_default();
        let mut problems = metadata::check(&metadata, self.namespaced);
        let mut body = Value::Object(std::mem::take(resource));
        complete(&self.root, &mut body, "", &mut problems);
        if let Some(fields) = body.as_object_mut() {
            // Only the operator writes a status; the server drops one that comes with a manifest.
            fields.remove("status");
            fields.insert("metadata".to_owned(), metadata);
        }
        let before = problems.len();
        self.check(&self.root, &body, "", &mut problems);
        // The rules take the types for granted, so on a broken shape they would only add noise.
        if problems.len() == before {
            problems.extend(self.broken_rules(&body));
        }
        if let Value::Object(fields) = body {
            *resource = fields;
        }
        problems
    }

    fn broken_rules(&self, body: &Value) -> Vec<Problem> {
        let errors = kube_cel::validate_compiled(&self.rules, &described(&self.root, body), None).err();
        let problem = |error: kube_cel::ValidationError| match error.kind {
            ErrorKind::ValidationFailure | ErrorKind::EvaluationError => {
                Problem::error(error.field_path, error.message)
            }
            _ => Problem::warning(error.field_path, format!("only a cluster can check `{}`", error.rule)),
        };
        let mut problems: Vec<_> = errors.into_iter().flatten().map(problem).collect();
        problems.sort_by(|a, b| a.field.cmp(&b.field));
        problems
    }

    fn check(&self, schema: &Value, value: &Value, path: &str, problems: &mut Vec<Problem>) {
        if value.is_null() && schema["nullable"] == true || is_full(problems) {
            return;
        }
        if let Some(problem) = wrong_type(schema, value, path).or_else(|| not_offered(schema, value, path)) {
            return problems.push(problem);
        }
        let mut refuse = |cause: Option<String>| problems.extend(cause.map(|cause| Problem::error(path, cause)));
        match value {
            Value::String(text) => {
                refuse(out_of_size(schema, "Length", text.chars().count(), "characters"));
                refuse(self.off_pattern(schema, text));
                refuse(off_format(schema, text));
            }
            Value::Number(number) => refuse(number.as_f64().and_then(|n| out_of_range(schema, n))),
            Value::Array(items) => {
                refuse(out_of_size(schema, "Items", items.len(), "items"));
                problems.extend(repeated_item(schema, items, path));
                for (index, item) in items.iter().enumerate().filter(|_| schema["items"].is_object()) {
                    self.check(&schema["items"], item, &format!("{path}[{index}]"), problems);
                }
            }
            Value::Object(fields) => {
                refuse(out_of_size(schema, "Properties", fields.len(), "entries"));
                for key in list(&schema["required"]).iter().filter_map(Value::as_str) {
                    if !fields.contains_key(key) {
                        problems.push(missing(&schema["properties"][key], join(path, key)));
                    }
                }
                for (key, value) in fields {
                    if let Some(schema) = field_schema(schema, key) {
                        self.check(schema, value, &join(path, key), problems);
                    }
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
        self.check_alternatives(schema, value, path, problems);
    }

    fn check_alternatives(&self, schema: &Value, value: &Value, path: &str, problems: &mut Vec<Problem>) {
        let fits = |branch: &&Value| {
            let mut problems = Vec::new();
            self.check(branch, value, path, &mut problems);
            problems.is_empty()
        };
        for branch in list(&schema["allOf"]) {
            self.check(branch, value, path, problems);
        }
        let (any, one) = (list(&schema["anyOf"]), list(&schema["oneOf"]));
        if !any.is_empty() && !any.iter().any(|branch| fits(&branch))
            || !one.is_empty() && one.iter().filter(fits).count() != 1
            || schema.get("not").is_some_and(|branch| fits(&branch))
        {
            problems.push(Problem::error(path, "has none of the forms that this field takes"));
        }
    }

    fn off_pattern(&self, schema: &Value, text: &str) -> Option<String> {
        let pattern = schema["pattern"].as_str()?;
        let mut patterns = self.patterns.borrow_mut();
        let regex = patterns.entry(pattern.to_owned()).or_insert_with(|| Regex::new(pattern).ok());
        (!regex.as_ref()?.is_match(text)).then(|| match summary(schema) {
            Some(summary) => format!("must match {pattern} ({summary})"),
            None => format!("must match {pattern}"),
        })
    }
}

/// Drops and reports nulls and unknown fields, and fills in defaults.
fn complete(schema: &Value, value: &mut Value, path: &str, problems: &mut Vec<Problem>) {
    match value {
        Value::Object(fields) if schema["type"] == "object" => {
            let open = schema["x-kubernetes-preserve-unknown-fields"] == true || schema["additionalProperties"] == true;
            fields.retain(|key, value| match field_schema(schema, key) {
                Some(field) if value.is_null() && field["nullable"] != true => {
                    let told = field.get("default").is_none() && problems.len() < MAX_PROBLEMS / 2;
                    problems.extend(told.then(|| Problem::null(join(path, key))));
                    false
                }
                Some(_) => true,
                None if open || path.is_empty() && matches!(key.as_str(), "apiVersion" | "kind") => true,
                None => {
                    problems.extend((!is_full(problems)).then(|| unknown(schema, key, path)));
                    false
                }
            });
            for (key, field) in schema["properties"].as_object().into_iter().flatten() {
                if let Some(default) = field.get("default") {
                    fields.entry(key).or_insert_with(|| default.clone());
                }
            }
            for (key, value) in fields {
                if let Some(field) = field_schema(schema, key) {
                    complete(field, value, &join(path, key), problems);
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                complete(&schema["items"], item, &format!("{path}[{index}]"), problems);
            }
        }
        _ => {}
    }
}

/// Whether to stop looking. Warnings fill half of the room at most, so the verdict stands.
fn is_full(problems: &[Problem]) -> bool {
    problems.len() > MAX_PROBLEMS && problems.last().is_some_and(Problem::is_error)
}

/// `value` without the fields that `schema` does not describe. Rules cannot see those, and running
/// them copies all that they are given.
fn described(schema: &Value, value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| described(&schema["items"], item)).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter_map(|(key, field)| Some((key.as_str(), described(field_schema(schema, key)?, field))))
            .collect(),
        scalar => scalar.clone(),
    }
}

fn field_schema<'s>(schema: &'s Value, key: &str) -> Option<&'s Value> {
    schema["properties"].get(key).or_else(|| schema.get("additionalProperties").filter(|s| s.is_object()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// The first sentence of a field's description.
fn summary(schema: &Value) -> Option<String> {
    let text = schema["description"].as_str()?.replace('\n', " ");
    Some(text.split(". ").next()?.trim_end_matches('.').to_owned())
}

fn missing(schema: &Value, path: String) -> Problem {
    let hint = summary(schema).map_or("add it".to_owned(), |summary| format!("add it: {summary}"));
    Problem::error(path, "is required").hint(hint)
}

fn unknown(schema: &Value, key: &str, path: &str) -> Problem {
    let fields = || schema["properties"].as_object().into_iter().flatten();
    let known: Vec<_> = fields().map(|(key, _)| key.as_str()).collect();
    let hint = match fields().find(|(name, field)| *name != "status" && field["properties"].get(key).is_some()) {
        Some((parent, _)) => format!("it belongs under {}; check the indentation", join(path, parent)),
        None => format!("the fields here are {}", known.join(", ")),
    };
    Problem::error(join(path, key), "unknown field").hint(hint).suggest(nearest(key, known))
}

fn wrong_type(schema: &Value, value: &Value, path: &str) -> Option<Problem> {
    let whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let (fits, wanted) = match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"] == true => (whole || value.is_string(), "a whole number or a string"),
        Some("string") => (value.is_string(), "a string"),
        Some("integer") => (whole, "a whole number"),
        Some("number") => (value.is_number(), "a number"),
        Some("boolean") => (value.is_boolean(), "true or false"),
        Some("array") => (value.is_array(), "a list"),
        Some("object") => (value.is_object(), "a mapping"),
        _ => return None,
    };
    if fits {
        return None;
    }
    let problem = Problem::error(path, format!("must be {wanted}, not {}", describe(value)));
    Some(match (schema["type"].as_str(), value) {
        (Some("string"), Value::Bool(_)) => {
            problem.hint("put it in quotes: YAML reads yes, no, on, off, y and n as booleans")
        }
        (Some("string"), Value::Number(_)) => problem.hint("put it in quotes, with its unit if it has one"),
        (Some("string"), _) => problem.hint("begin the value with `|` to write it as text"),
        (Some("integer" | "number" | "boolean"), Value::String(_)) => problem.hint("write it without quotes or a unit"),
        (Some("array"), _) => problem.hint("begin each item with `- `"),
        _ => problem,
    })
}

fn not_offered(schema: &Value, value: &Value, path: &str) -> Option<Problem> {
    let choices = schema["enum"].as_array().filter(|choices| !choices.contains(value))?;
    let shown: Vec<_> = choices.iter().filter(|c| !c.is_null()).map(Value::to_string).collect();
    let meant = value.as_str().and_then(|text| nearest(text, choices.iter().filter_map(Value::as_str)));
    Some(Problem::error(path, format!("must be one of {}, not {value}", shown.join(", "))).suggest(meant))
}

fn out_of_size(schema: &Value, keyword: &str, size: usize, unit: &str) -> Option<String> {
    let bound = |side: &str| schema[format!("{side}{keyword}")].as_u64();
    match (bound("min"), bound("max")) {
        (Some(1), _) if size == 0 => Some("must not be empty".to_owned()),
        (Some(min), _) if (size as u64) < min => Some(format!("has {size} {unit}; it needs at least {min}")),
        (_, Some(max)) if size as u64 > max => Some(format!("has {size} {unit}; the limit is {max}")),
        _ => None,
    }
}

fn out_of_range(schema: &Value, number: f64) -> Option<String> {
    let int32 = |bound: i32| (schema["format"] == "int32").then_some(f64::from(bound));
    let min = schema["minimum"].as_f64().or(int32(i32::MIN));
    let max = schema["maximum"].as_f64().or(int32(i32::MAX));
    let (relation, bound) = match (min, max) {
        (Some(min), _) if schema["exclusiveMinimum"] == true && number <= min => ("above", min),
        (Some(min), _) if number < min => ("at least", min),
        (_, Some(max)) if schema["exclusiveMaximum"] == true && number >= max => ("below", max),
        (_, Some(max)) if number > max => ("at most", max),
        _ => return None,
    };
    Some(format!("must be {relation} {bound}, not {number}"))
}

fn off_format(schema: &Value, text: &str) -> Option<String> {
    let wanted = match schema["format"].as_str()? {
        "byte" if base64::engine::general_purpose::STANDARD.decode(text).is_err() => "base64 on one line",
        "date-time" if text.parse::<jiff::Timestamp>().is_err() || !text.contains(['T', 't']) => {
            "a time such as 2026-01-31T09:00:00Z"
        }
        _ => return None,
    };
    Some(format!("must be {wanted}"))
}

fn repeated_item(schema: &Value, items: &[Value], path: &str) -> Option<Problem> {
    let keys: Vec<_> = list(&schema["x-kubernetes-list-map-keys"]).iter().filter_map(Value::as_str).collect();
    let list_key = |item: &Value| match keys.as_slice() {
        [] => item.to_string(),
        keys => keys.iter().map(|key| format!("{key} {}", item[*key])).collect::<Vec<_>>().join(", "),
    };
    schema["x-kubernetes-list-type"].as_str().filter(|kind| *kind != "atomic")?;
    let mut seen = HashSet::new();
    let (index, item) = items.iter().enumerate().find(|(_, item)| !seen.insert(list_key(item)))?;
    Some(Problem::error(format!("{path}[{index}]"), format!("repeats {}", list_key(item))).hint("remove or rename one"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn admit(spec: Value) -> (Value, Vec<String>) {
        let schema = json!({"type": "object", "properties": {"spec": {
            "type": "object",
            "required": ["title"],
            "x-kubernetes-validations": [{"rule": "self.mode == 'Keep' || has(self.count)", "message": "Drop needs a count"}],
            "properties": {
                "title": {"type": "string", "maxLength": 3},
                "mode": {"type": "string", "enum": ["Keep", "Drop"], "default": "Keep"},
                "count": {"type": "integer", "minimum": 1},
                "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
                "model": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
            },
        }}});
        let mut resource = json!({"apiVersion": "g/v1", "kind": "K", "metadata": {"name": "a"}, "spec": spec});
        let problems = Schema::new(schema, true).admit(resource.as_object_mut().unwrap());
        let lines = problems.iter().map(|p| format!("{p} [{}]", p.hint.as_deref().unwrap_or(""))).collect();
        (resource["spec"].take(), lines)
    }

    #[test]
    fn nulls_give_way_to_defaults_and_open_fields_are_kept() {
        let (spec, problems) = admit(json!({"title": "ééé", "mode": null, "model": {"a": null}}));
        assert_eq!(spec, json!({"title": "ééé", "mode": "Keep", "model": {"a": null}}));
        assert_eq!(problems, [""; 0]);
    }

    #[test]
    fn each_refusal_names_the_field_the_cause_and_the_fix() {
        for (spec, expected) in [
            (json!({"title": "a", "cuont": 1}), "spec.cuont: unknown field [did you mean \"count\"?]"),
            (json!({}), "spec.title: is required [add it]"),
            (json!({"title": "a", "count": 0}), "spec.count: must be at least 1, not 0 []"),
            (json!({"title": "a", "mode": "Drop"}), "spec: Drop needs a count []"),
            (json!({"title": "a", "tags": ["x", "x"]}), "spec.tags[1]: repeats \"x\" [remove or rename one]"),
            (
                json!({"title": "a", "mode": "keep"}),
                "spec.mode: must be one of \"Keep\", \"Drop\", not \"keep\" [did you mean \"Keep\"?]",
            ),
        ] {
            assert_eq!(admit(spec).1, [expected]);
        }
    }
}
