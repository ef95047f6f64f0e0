//! Carries an edit over into a spec, and changes nothing else in it.
//!
//! An imported spec says everything the long way, with placeholders filled in and references
//! resolved. So a part of it is taken only if the resource then renders closer to the live object.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

/// The most renderings for one resource. What is left by then is taken whole.
const MAX_TRIES: usize = 2000;

/// The paths in which a rendering differs from the live object.
pub type Distance = BTreeSet<String>;

enum Visit {
    /// Look at the parts, if taking the whole would change anything.
    Enter(String),
    /// Take the whole, if the parts were not enough.
    Leave(String),
}

/// `own` with those parts of `live` that bring it closer, and the distance that is left. `measure`
/// gives `None` for a spec that cannot be rendered.
pub async fn merge(
    mut own: Value,
    live: &Value,
    measure: impl AsyncFn(&Value) -> Option<Distance>,
) -> (Value, Option<Distance>) {
    let mut left = measure(&own).await;
    let is_closer = |tried: &Option<Distance>, left: &Option<Distance>| match (tried, left) {
        (Some(tried), Some(left)) => tried.len() < left.len() && tried.is_subset(left),
        (tried, _) => tried.is_some(),
    };
    let mut visits: Vec<_> = parts(&own, live, "").unwrap_or_default().into_iter().map(Visit::Enter).collect();
    for _ in 0..MAX_TRIES {
        let Some(visit) = visits.pop().filter(|_| left.as_ref().is_none_or(|left| !left.is_empty())) else { break };
        let (Visit::Enter(pointer) | Visit::Leave(pointer)) = &visit;
        let candidate = with(&own, pointer, live.pointer(pointer));
        let tried = measure(&candidate).await;
        match parts(&own, live, pointer).filter(|_| matches!(visit, Visit::Enter(_))) {
            Some(_) if tried.is_some() && tried == left => {}
            Some(parts) => {
                visits.extend([Visit::Leave(pointer.clone())].into_iter().chain(parts.into_iter().map(Visit::Enter)))
            }
            None if is_closer(&tried, &left) => (own, left) = (candidate, tried),
            None => {}
        }
    }
    // Some fields make sense only together, such as a step and the condition that names it.
    if let (Value::Object(mut whole), Some(fields)) = (own.clone(), live.as_object())
        && left.as_ref().is_none_or(|left| !left.is_empty())
    {
        whole.extend(fields.clone());
        let whole = Value::Object(whole);
        let tried = measure(&whole).await;
        if is_closer(&tried, &left) {
            return (whole, tried);
        }
    }
    (own, left)
}

/// Pointers to the parts that differ, if both have an object or equally long lists at `pointer`.
/// An object that `own` lacks counts as an empty one.
fn parts(own: &Value, live: &Value, pointer: &str) -> Option<Vec<String>> {
    let empty = Value::Object(Map::new());
    let steps: BTreeSet<String> = match (own.pointer(pointer).unwrap_or(&empty), live.pointer(pointer)?) {
        (Value::Object(own), Value::Object(live)) => {
            own.keys().chain(live.keys()).map(|key| key.replace('~', "~0").replace('/', "~1")).collect()
        }
        (Value::Array(own), Value::Array(live)) if own.len() == live.len() => {
            (0..own.len()).map(|at| at.to_string()).collect()
        }
        _ => return None,
    };
    let pointers = steps.into_iter().map(|step| format!("{pointer}/{step}"));
    Some(pointers.filter(|part| own.pointer(part) != live.pointer(part)).collect())
}

/// `spec` with `value` at `pointer`, or with nothing there.
fn with(spec: &Value, pointer: &str, value: Option<&Value>) -> Value {
    let (mut spec, (parent, step)) = (spec.clone(), pointer.rsplit_once('/').unwrap_or_default());
    let key = step.replace("~1", "/").replace("~0", "~");
    match (spec.pointer_mut(parent), value) {
        (Some(Value::Object(fields)), Some(value)) => drop(fields.insert(key, value.clone())),
        (Some(Value::Object(fields)), None) => drop(fields.remove(&key)),
        (Some(list), Some(value)) => {
            list.pointer_mut(&format!("/{step}")).into_iter().for_each(|item| *item = value.clone())
        }
        (None, Some(value)) => return with(&spec, parent, Some(&json!({key: value}))),
        _ => {}
    }
    spec
}

#[cfg(test)]
mod tests {
    use bowline_engine::compare::differences;
    use futures::executor::block_on;

    use super::*;

    /// Fills in `$x`, and ignores the field `control`.
    fn render(spec: &Value) -> Value {
        let mut body: Value = serde_json::from_str(&spec.to_string().replace("$x", "filled")).unwrap();
        body.as_object_mut().unwrap().remove("control");
        body
    }

    fn merged(own: &Value, live: &Value, valid: impl Fn(&Value) -> bool) -> (Value, Option<Distance>) {
        block_on(merge(own.clone(), live, async |spec: &Value| {
            valid(spec).then(|| differences(&render(spec), live).into_iter().map(|it| it.path).collect())
        }))
    }

    #[test]
    fn any_edit_is_carried_over_and_what_it_did_not_touch_keeps_its_form() {
        let mut random = fastrand::Rng::with_seed(20);
        let own =
            json!({"control": 1, "a": "$x", "m": {"a/b": "$x", "~": "$x"}, "l": [{"a": "$x", "b": "$x"}, {"a": "$x"}]});
        let places = ["/a", "/new", "/m/a~1b", "/m/~0", "/m/new", "/l/0/a", "/l/0/b", "/l/1/a", "/l/1/new"];
        for _ in 0..300 {
            let mut expected = own.clone();
            for place in places.iter().filter(|_| random.u8(..3) == 0).collect::<Vec<_>>() {
                let value = [None, Some(json!("edited")), Some(json!({"deep": [1]}))][random.usize(..3)].clone();
                expected = with(&expected, place, value.as_ref());
            }
            assert_eq!(merged(&own, &render(&expected), |_| true), (expected, Some(Distance::new())));
        }
    }

    #[test]
    fn fields_that_are_valid_only_together_are_taken_together() {
        let (own, live) =
            (json!({"control": 1, "step": "B", "condition": "B"}), json!({"step": "C", "condition": "C"}));
        let (spec, _) = merged(&own, &live, |spec| spec["step"] == spec["condition"]);
        assert_eq!(spec, json!({"control": 1, "step": "C", "condition": "C"}));
    }

    #[test]
    fn what_no_valid_spec_can_say_is_left_and_reported() {
        let (spec, left) = merged(&json!({"a": 1}), &json!({"a": 2, "odd": 1}), |spec| spec["odd"].is_null());
        assert_eq!((spec, left), (json!({"a": 2}), Some(["odd".to_owned()].into())));
    }
}
