//! From a route in Grafana to the spec of a GrafanaClusterNotificationRoute.

use bowline_engine::{Failure, Observed};
use serde_json::{Value, json};

use super::spec::MAX_NESTING;
use crate::notify::tree::node;
use crate::notify::{body_of, matchers};
use crate::{Converted, alerts, json, text};

/// A namespaced route loses the matcher that Bowline added, and its second part becomes a switch.
pub(super) fn from_observed(observed: &Observed, namespaced: bool) -> Result<Converted, Failure> {
    let (body, mut notes) = (body_of(observed), Vec::new());
    let mut top = body["routes"][0].clone();
    if namespaced {
        let mut own = node::matchers(&top);
        own.retain(|matcher| !crate::notify::tenancy::is_boundary(matcher));
        json::set(&mut top, node::MATCHERS, matchers::to_triples(own));
    }
    let mut spec = from_node(top, 0, &mut notes)?;
    json::set(&mut spec, "uid", observed.id.as_str());
    json::set(&mut spec, "priority", json!(body["priority"].as_i64().filter(|priority| *priority != 0)));
    json::set(&mut spec, "includeNamespaceAlerts", node::children(body).len() > 1);
    json::prune(&mut spec);
    text::escape(&mut spec);
    Ok(Converted { title: observed.title.clone(), spec, notes })
}

fn from_node(mut route: Value, depth: usize, notes: &mut Vec<String>) -> Result<Value, Failure> {
    if depth > MAX_NESTING {
        let message = format!("it has more than {MAX_NESTING} levels of routes below it; flatten it in Grafana first");
        return Err(Failure::invalid(message));
    }
    let fields = alerts::SETTINGS.into_iter().chain([("continue", "continue")]);
    let mut spec = Value::from_iter(fields.map(|(api, field)| (field, json::take(&mut route, api))));
    json::set(
        &mut spec,
        "matchers",
        matchers::to_texts(&matchers::from_triples(&json::take(&mut route, node::MATCHERS))),
    );
    let nested =
        json::items(&json::take(&mut route, "routes")).to_vec().into_iter().map(|it| from_node(it, depth + 1, notes));
    json::set(&mut spec, "routes", nested.collect::<Result<Vec<_>, _>>()?);
    notes.extend(json::leftovers("", &mut route));
    json::prune(&mut spec);
    Ok(spec)
}
