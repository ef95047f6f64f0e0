//! Field-level comparison of JSON bodies, and masking of secrets.

use serde::Serialize;
use serde_json::Value;

/// What stands in for a secret.
pub const MASK: &str = "[redacted]";

/// One field that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The field, such as `panels[2].title`.
    pub path: String,
    /// What the backend has.
    pub observed: Option<Value>,
    /// What the spec asks for.
    pub desired: Option<Value>,
}

/// The fields that differ. Numbers compare by value, and an absent field equals a null, an
/// empty text, an empty list and an empty map, since servers drop and add those freely.
pub fn differences(desired: &Value, observed: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(&mut String::new(), Some(desired), Some(observed), &mut found);
    found
}

fn is_blank(value: Option<&Value>) -> bool {
    match value {
        None | Some(Value::Null) => true,
        Some(Value::String(text)) => text.is_empty(),
        Some(Value::Array(items)) => items.is_empty(),
        Some(Value::Object(fields)) => fields.is_empty(),
        Some(_) => false,
    }
}

fn walk(path: &mut String, desired: Option<&Value>, observed: Option<&Value>, found: &mut Vec<Difference>) {
    let length = path.len();
    match (desired, observed) {
        (Some(Value::Object(want)), Some(Value::Object(have))) => {
            for key in want.keys().chain(have.keys().filter(|key| !want.contains_key(*key))) {
                if length > 0 {
                    path.push('.');
                }
                path.push_str(key);
                walk(path, want.get(key), have.get(key), found);
                path.truncate(length);
            }
        }
        (Some(Value::Array(want)), Some(Value::Array(have))) => {
            for index in 0..want.len().max(have.len()) {
                path.push_str(&format!("[{index}]"));
                match (want.get(index), have.get(index)) {
                    (Some(want), Some(have)) => walk(path, Some(want), Some(have), found),
                    (want, have) => {
                        found.push(Difference { path: path.clone(), desired: want.cloned(), observed: have.cloned() })
                    }
                }
                path.truncate(length);
            }
        }
        (Some(Value::Number(want)), Some(Value::Number(have)))
            if (want.is_f64() || have.is_f64()) && want.as_f64() == have.as_f64() => {}
        _ if desired == observed || (is_blank(desired) && is_blank(observed)) => {}
        _ => found.push(Difference { path: path.clone(), desired: desired.cloned(), observed: observed.cloned() }),
    }
}

/// `text` with each of `secrets` masked, as written or as a JSON string would quote it.
pub fn scrub(text: &str, secrets: &[String]) -> String {
    let mut text = text.to_owned();
    mask(&mut text, &spellings(secrets));
    text
}

/// Masks `secrets` in every text of `value`.
pub fn scrub_value(value: &mut Value, secrets: &[String]) {
    fn walk(value: &mut Value, spellings: &[String]) {
        match value {
            Value::String(text) => mask(text, spellings),
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, spellings)),
            Value::Object(fields) => fields.values_mut().for_each(|field| walk(field, spellings)),
            _ => {}
        }
    }
    walk(value, &spellings(secrets));
}

/// Each secret as it is and as JSON escapes it, in the order in which to mask them.
fn spellings(secrets: &[String]) -> Vec<String> {
    let mut secrets: Vec<_> = secrets.iter().map(|secret| secret.trim()).filter(|secret| !secret.is_empty()).collect();
    // A secret that holds another goes first, or its remainder would show.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let both = |secret: &str| {
        let quoted = Value::from(secret).to_string();
        let escaped = quoted.get(1..quoted.len() - 1).filter(|escaped| *escaped != secret);
        [Some(secret.to_owned()), escaped.map(str::to_owned)]
    };
    secrets.into_iter().flat_map(both).flatten().collect()
}

fn mask(text: &mut String, spellings: &[String]) {
    for spelling in spellings {
        if text.contains(spelling) {
            *text = text.replace(spelling, MASK);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paths(desired: &Value, observed: &Value) -> Vec<String> {
        differences(desired, observed).into_iter().map(|difference| difference.path).collect()
    }

    #[test]
    fn what_servers_add_and_drop_freely_is_no_difference() {
        assert!(
            paths(&json!({ "n": 1.0, "tags": [], "note": "" }), &json!({ "n": 1, "labels": {}, "record": null }))
                .is_empty()
        );
    }

    #[test]
    fn real_differences_are_found_on_either_side() {
        let desired = json!({ "a": { "b": [1, 2] }, "big": 9_007_199_254_740_993_u64, "off": false });
        let observed = json!({ "a": { "b": [1, 3, null] }, "big": 9_007_199_254_740_992_u64, "extra": 0 });
        assert_eq!(paths(&desired, &observed), ["a.b[1]", "a.b[2]", "big", "off", "extra"]);
    }

    #[test]
    fn secrets_are_masked_whole_also_when_quoted() {
        let secrets = ["abc".to_owned(), "abc\"def\n".to_owned(), String::new()];
        assert_eq!(scrub(r#"abc"def and abc\"def and abc"#, &secrets), format!("{MASK} and {MASK} and {MASK}"));
    }
}
