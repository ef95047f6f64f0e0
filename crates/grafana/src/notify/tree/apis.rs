//! The tree as a `RoutingTree` under `/apis`, where a write can be conditional.

use serde_json::{Value, json};

use super::node::{self, MATCHERS, PLAIN_FIELDS};
use crate::json;

/// The `spec` for a tree, unless it has something that `/apis` would drop or respell.
pub(super) fn to_spec(root: &Value) -> Option<Value> {
    let mut defaults = to_route(root)?;
    let routes = json::take(&mut defaults, "routes");
    json::prune(&mut defaults);
    Some(json!({"defaults": defaults, "routes": routes}))
}

fn to_route(route: &Value) -> Option<Value> {
    let mut fields = Value::from_iter(
        route.as_object()?.iter().filter(|(key, _)| *key != "routes").map(|(key, field)| (key, field.clone())),
    );
    json::take(&mut fields, "provenance");
    let triples = json::take(&mut fields, MATCHERS);
    json::prune(&mut fields);
    if json::fields(&mut fields).keys().any(|key| !PLAIN_FIELDS.contains(&key.as_str())) {
        return None;
    }
    let matchers = json::items(&triples).iter().map(|it| json!({"label": it[0], "type": it[1], "value": it[2]}));
    json::set(&mut fields, "matchers", Vec::from_iter(matchers));
    json::set(&mut fields, "continue", route["continue"] == true);
    json::set(&mut fields, "routes", node::children(route).iter().map(to_route).collect::<Option<Vec<_>>>()?);
    Some(fields)
}

/// Whether two specs say the same.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
    fn tidy(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(tidy).collect(),
            Value::Object(fields) => {
                let mut tidied = Value::from_iter(fields.iter().map(|(key, field)| (key, tidy(field))));
                if let Some(Value::Array(matchers)) = tidied.get_mut("matchers") {
                    matchers.sort_by_cached_key(Value::to_string);
                }
                json::prune(&mut tidied);
                tidied
            }
            other => other.clone(),
        }
    }
    tidy(one) == tidy(other)
}
