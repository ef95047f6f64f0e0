//! From a spec to the routes that it stands for, and what is wrong with the spec.

use std::collections::HashSet;

use bowline_engine::{Desired, Failure, Finding, Id, Inputs, Resource};
use serde_json::{Value, json};

use super::spec::{Namespaced, Route};
use crate::marks::ClusterLabel;
use crate::notify::references::{self, Missing};
use crate::notify::tree::{self, node};
use crate::notify::{matchers, tenancy};
use crate::text::{self, Placeholders};
use crate::{duration, json, schema};

/// The most milliseconds that a duration holds in Go.
const MAX_TIMER: u64 = i64::MAX as u64 / 1_000_000;

pub(super) async fn render(
    resource: &Resource,
    inputs: &Inputs<'_>,
    label: &ClusterLabel,
    missing: Missing,
) -> Result<Desired, Failure> {
    let (here, namespaced) = (Placeholders::of(resource, inputs), !resource.namespace().is_empty());
    text::refuse(findings(resource, here, namespaced))?;
    let mut resolved = Resource { spec: resource.spec.clone(), ..Resource::default() };
    references::resolve(&mut resolved.spec, resource, inputs, missing).await?;
    let Namespaced { top, reach } = here.spec(&resolved).map_err(text::invalid)?;
    let bounds = if namespaced { reach.matchers(resource, inputs, label, missing).await? } else { vec![Vec::new()] };
    let bounded = |(part, bounds): (usize, Vec<_>)| {
        let mut route = to_node(&top.route);
        json::set(
            &mut route,
            node::MATCHERS,
            matchers::to_triples([bounds, matchers::parse(&top.route.matchers)].concat()),
        );
        // These alerts are also someone else's, and must still reach their own routes.
        if part > 0 {
            json::set(&mut route, "continue", true);
        }
        node::normalised(&route)
    };
    let name = if namespaced { format!("{}/{}", here.namespace, resource.name()) } else { resource.name().to_owned() };
    let routes = Vec::from_iter(bounds.into_iter().enumerate().map(bounded));
    Ok(Desired {
        id: top.uid.clone().map_or(Id::Any, Id::Pinned),
        body: json!({"resource": name, "priority": top.priority, "routes": routes}),
        ..Desired::default()
    })
}

fn to_node(route: &Route) -> Value {
    json!({
        node::MATCHERS: matchers::to_triples(matchers::parse(&route.matchers)),
        "receiver": route.receiver,
        "continue": route.goes_on,
        "group_by": route.group_by,
        "group_wait": route.group_wait,
        "group_interval": route.group_interval,
        "repeat_interval": route.repeat_interval,
        "mute_time_intervals": route.mute_time_intervals,
        "active_time_intervals": route.active_time_intervals,
        "routes": Vec::from_iter(route.routes.iter().map(to_node)),
    })
}

pub(super) fn check(resource: &Resource, namespaced: bool) -> Vec<Finding> {
    [findings(resource, Placeholders::sample(resource), namespaced), text::misspelt("spec", &resource.spec)].concat()
}

fn findings(resource: &Resource, here: Placeholders<'_>, namespaced: bool) -> Vec<Finding> {
    let Namespaced { top, reach } = match here.spec(resource) {
        Ok(spec) => spec,
        Err(finding) => return vec![finding],
    };
    let mut found = Vec::from_iter(schema::check_uid(top.uid.as_deref()).into_iter().chain(reach.check()));
    check_route("spec", &top.route, &resource.spec, &mut found);
    let is_by_hand = top.uid.as_deref().is_some_and(tree::is_placed_by_hand);
    if is_by_hand && namespaced {
        found.push(Finding::error(
            "spec.uid",
            "is that of a route made by hand, which only a cluster route can take over; remove it",
        ));
    } else if is_by_hand && top.priority != 0 {
        found.push(Finding::warning(
            "spec.priority",
            "has no effect, since a route that was taken over keeps its place; remove it",
        ));
    }
    if namespaced && matchers::parse(&top.route.matchers).iter().any(tenancy::is_boundary) {
        found.push(Finding::warning(
            "spec.matchers",
            format!("Bowline adds the matcher on {} itself; remove it", crate::alerts::NAMESPACE_LABEL),
        ));
    }
    let has_receiver = references::check("spec", &resource.spec, true).is_none() || top.route.receiver.is_some();
    if !has_receiver && top.route.routes.is_empty() && !is_by_hand {
        let message =
            "names no contact point, so its alerts go to Grafana's default one; add contactPointRef or receiver";
        found.push(Finding::warning("spec", message));
    }
    let connection = &resource.spec["connectionRef"];
    if !namespaced && connection.is_object() && connection["kind"] != "ClusterConnection" {
        found.push(Finding::error(
            "spec.connectionRef.kind",
            "a cluster route is in no namespace; write ClusterConnection",
        ));
    }
    found
}

/// `raw` is the same route with its references.
fn check_route(path: &str, route: &Route, raw: &Value, found: &mut Vec<Finding>) {
    found.extend(matchers::check(&format!("{path}.matchers"), &route.matchers));
    found.extend(references::check(path, raw, false));
    let mut error = |field: &str, message: &str| found.push(Finding::error(format!("{path}.{field}"), message));
    let timers = [
        ("groupWait", &route.group_wait),
        ("groupInterval", &route.group_interval),
        ("repeatInterval", &route.repeat_interval),
    ];
    for (field, timer) in timers {
        match timer.as_deref().map(duration::parse) {
            Some(Some(0)) if field != "groupWait" => error(field, "cannot be zero; leave it out to inherit it"),
            Some(length) if length.is_none_or(|millis| millis > MAX_TIMER) => {
                error(field, "is too long for Grafana; shorten it")
            }
            _ => {}
        }
    }
    let labels = &route.group_by;
    if HashSet::<_>::from_iter(labels).len() < labels.len() || (labels.len() > 1 && labels.iter().any(|it| it == "..."))
    {
        error("groupBy", "repeats a label; name each once, or write only \"...\" for all of them");
    }
    let has_timings = |raw: &Value| {
        ["muteTimingRefs", "activeTimingRefs", "muteTimeIntervals", "activeTimeIntervals"]
            .iter()
            .any(|it| !raw[it].is_null())
    };
    for (index, nested) in route.routes.iter().enumerate() {
        let (path, inner) = (format!("{path}.routes[{index}]"), &raw["routes"][index]);
        if has_timings(raw) && !has_timings(inner) {
            let message = "does not inherit the timings of the route above it; repeat them, or write muteTimingRefs: [] if it is to have none";
            found.push(Finding::warning(&path, message));
        }
        if route.routes[..index].iter().any(|earlier| earlier.matchers.is_empty() && !earlier.goes_on) {
            found.push(Finding::warning(
                &path,
                "is never reached, since an earlier route has no matchers; move that one to the end",
            ));
        }
        check_route(&path, nested, inner, found);
    }
}

#[cfg(test)]
mod tests {
    use bowline_engine::registry::Severity::{Error, Warning};

    use super::*;
    use crate::testing::{assert_finds, resource};

    #[test]
    fn each_mistake_is_named_where_it_stands() {
        let base = json!({"contactPointRef": {"name": "pager"}});
        assert_eq!(check(&resource(base.clone(), json!({})), true), []);
        for (changes, severity, path, words) in [
            (json!({"matchers": ["a=b", "severity==critical"]}), Error, "spec.matchers[1]", "'=='"),
            (json!({"routes": [{"matchers": ["a=~\"(\""]}]}), Error, "spec.routes[0].matchers[0]", "no valid pattern"),
            (json!({"matchers": ["bowline_route!=x"]}), Error, "spec.matchers[0]", "Bowline's own"),
            (json!({"receiver": "other"}), Error, "spec.receiver", "contactPointRef"),
            (json!({"repeatInterval": "0s"}), Error, "spec.repeatInterval", "zero"),
            (json!({"matchers": ["a=~\"x{1001}\""]}), Error, "spec.matchers[0]", "no valid pattern"),
            (json!({"groupWait": "999y"}), Error, "spec.groupWait", "too long"),
            (json!({"matchers": [r#"a="b\"""#]}), Error, "spec.matchers[0]", "double quote"),
            (json!({"contactPointRef": null}), Warning, "spec", "default one"),
            (json!({"groupBy": ["...", "a"]}), Error, "spec.groupBy", "repeats"),
            (json!({"uid": "hand-abc"}), Error, "spec.uid", "only a cluster route"),
            (json!({"muteTimingRefs": [{"name": "a"}], "routes": [{}]}), Warning, "spec.routes[0]", "does not inherit"),
            (json!({"routes": [{}, {"matchers": ["a=b"]}]}), Warning, "spec.routes[1]", "never reached"),
        ] {
            assert_finds(check(&resource(base.clone(), changes), true), severity, path, words);
        }
    }
}
