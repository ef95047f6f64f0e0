//! One route, as the provisioning API has it.

use serde_json::Value;

use super::marker::{MARKER, Marker};
use crate::notify::matchers::{self, Matcher, Op};
use crate::{duration, json};

/// The field that Grafana's own tools put matchers in.
pub(in crate::notify) const MATCHERS: &str = "object_matchers";
pub(in crate::notify) const TIMERS: [&str; 3] = ["group_wait", "group_interval", "repeat_interval"];
/// The fields that are the same under `/apis`.
pub(in crate::notify) const PLAIN_FIELDS: [&str; 8] = [
    "receiver",
    "continue",
    "group_by",
    TIMERS[0],
    TIMERS[1],
    TIMERS[2],
    "mute_time_intervals",
    "active_time_intervals",
];

/// The route's matchers, in all four of Alertmanager's forms.
fn all_matchers(route: &Value) -> Vec<Matcher> {
    let map = |field: &'static str, op| {
        route[field]
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(name, value)| Matcher::new(name, op, json::text(value)))
    };
    let texts = json::items(&route["matchers"]).iter().filter_map(|text| json::text(text).parse().ok());
    let older = map("match", Op::Equal).chain(map("match_re", Op::Matches)).chain(texts);
    older.chain(matchers::from_triples(&route[MATCHERS])).collect()
}

/// The matchers that say which alerts the route is for.
pub(in crate::notify) fn matchers(route: &Value) -> Vec<Matcher> {
    let mut all = all_matchers(route);
    all.retain(|matcher| matcher.name != MARKER || Marker::of(matcher).is_none());
    all.sort();
    all.dedup();
    all
}

pub(super) fn marker(route: &Value) -> Option<Marker> {
    matchers::from_triples(&route[MATCHERS]).iter().find_map(Marker::of)
}

/// Removes the marker of `id`. That always holds, so the route means what it did.
pub(super) fn remove_marker(route: &mut Value, id: &str) {
    let is_it = |it: &Value| {
        matchers::from_parts(&it[0], &it[1], &it[2]).and_then(|it| Marker::of(&it)).is_some_and(|it| it.id == id)
    };
    if let Some(Value::Array(all)) = route.get_mut(MATCHERS) {
        all.retain(|matcher| !is_it(matcher));
    }
}

pub(in crate::notify) fn children(route: &Value) -> &[Value] {
    json::items(&route["routes"])
}

/// The route with one spelling for each meaning, and without its marker.
pub(in crate::notify) fn normalised(route: &Value) -> Value {
    let other = |(key, _): &(&String, &Value)| {
        !["match", "match_re", "matchers", "provenance", "routes"].contains(&key.as_str())
    };
    let fields = route.as_object().into_iter().flatten().filter(other);
    let mut tidy = Value::from_iter(fields.map(|(key, field)| (key.clone(), field.clone())));
    json::set(&mut tidy, MATCHERS, matchers::to_triples(matchers(route)));
    for timer in TIMERS {
        json::set(&mut tidy, timer, duration::canonical(json::text(&route[timer])));
    }
    json::set(&mut tidy, "routes", Vec::from_iter(children(route).iter().map(normalised)));
    json::prune(&mut tidy);
    tidy
}

/// What a person would call the route.
pub(in crate::notify) fn describe(route: &Value) -> String {
    marker(route)
        .map_or_else(|| format!("{{{}}}", matchers::to_texts(&matchers(route)).join(", ")), |it| it.to_string())
}

/// Whether `test` holds for the route or for one below it.
pub(super) fn any(route: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    test(route) || children(route).iter().any(|child| any(child, test))
}
