//! Whether a difference between what was sent and what was stored changes what an object does.
//!
//! Only a field that the shape knows can decide. SigNoz ignores unknown fields in many places, and
//! exports from its earlier releases are full of them.

use bowline_engine::compare::Difference;
use serde_json::Value;

use super::{Form, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Cosmetic,
    Deciding,
    DecidingWhenAbsent,
}

impl Shape {
    /// Whether `difference`, between two meanings of this shape, changes what the object does.
    pub fn decides(&self, Difference { path, desired, observed }: &Difference) -> bool {
        let only_case = match (desired, observed) {
            (Some(Value::String(sent)), Some(Value::String(stored))) => sent.eq_ignore_ascii_case(stored),
            _ => false,
        };
        let weighs = |side: &Option<Value>, least: Weight| {
            let mut leaves = side.iter().flat_map(|value| leaves(path, value));
            leaves.any(|leaf| self.weight_at(&format!(".{leaf}"), Weight::Cosmetic, only_case) >= least)
        };
        // A field that was not sent may be a default. A further item of a list is not.
        let unsent = if path.ends_with(']') { Weight::Deciding } else { Weight::DecidingWhenAbsent };
        weighs(desired, Weight::Deciding) || weighs(observed, unsent)
    }

    /// The weight of what lies at `path`, whose every step is `.name` or `[index]`.
    fn weight_at(&self, path: &str, inherited: Weight, only_case: bool) -> Weight {
        let own = self.weight.unwrap_or(inherited);
        let within = |part: &Shape, rest: &str| part.weight_at(rest, own, only_case);
        let steps = path.strip_prefix('.').unwrap_or(path);
        let (name, rest) = steps.split_at(steps.find(['.', '[']).unwrap_or(steps.len()));
        let weight = match &self.form {
            // SigNoz lower-cases most words, those that are new to us included.
            Form::Choice(_) if only_case => None,
            _ if path.is_empty() => Some(own),
            Form::Open => Some(own),
            Form::List(item) => path.split_once(']').map(|(_, rest)| within(item, rest)),
            // A key is the user's own text, so it may end at any dot.
            Form::Map(entry) => {
                let ends = steps.match_indices('.').map(|(end, _)| end).chain([steps.len()]);
                ends.map(|end| within(entry, &steps[end..])).max()
            }
            Form::Union(union) if name == union.tag => Some(own).filter(|_| !only_case),
            Form::Union(union) if name == "spec" => union.branches.iter().map(|(_, spec)| within(spec, rest)).max(),
            _ => self.field(name).map(|field| within(field, rest)),
        };
        weight.unwrap_or(Weight::Cosmetic)
    }
}

/// The path of each text, number and flag in `value`, which lies at `path`.
pub fn leaves(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| leaves(&format!("{path}[{index}]"), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| leaves(&format!("{path}.{name}"), field)).collect()
        }
        _ => vec![path.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use bowline_engine::compare::differences;
    use serde_json::json;

    use super::super::*;

    #[test]
    fn only_known_fields_that_were_stated_decide() {
        let query = record([("text", text()), ("op", choice("sum")), ("legend", text().cosmetic())]);
        let panel = record([("title", text()), ("queries", list(union("type", [("sql", query)])).deciding())]);
        let shape = record([("panels", map(panel)), ("off", flag().deciding_when_absent())]);
        let body = |spec: Value| json!({"panels": {"a.b": {"queries": [{"type": "sql", "spec": spec}]}}});
        let two = json!({"panels": {"a.b": {"queries": [{"type": "sql", "spec": {}}, {"type": "sql"}]}}});
        for (sent, stored, decides) in [
            (body(json!({"text": "a"})), body(json!({})), true),
            (body(json!({"text": "a"})), body(json!({"text": "A"})), true),
            (body(json!({})), json!({}), true),
            (body(json!({})), two, true),
            (json!({}), json!({"off": true}), true),
            (body(json!({})), body(json!({"text": "a default"})), false),
            (body(json!({"op": "newWord"})), body(json!({"op": "newword"})), false),
            (body(json!({"legend": "a", "obsolete": 1})), body(json!({})), false),
            (json!({"panels": {"p": {"title": "a"}}}), json!({}), false),
        ] {
            let found = differences(&sent, &stored);
            assert!(!found.is_empty());
            assert_eq!(found.iter().any(|difference| shape.decides(difference)), decides, "{sent} as {stored}");
        }
    }
}
