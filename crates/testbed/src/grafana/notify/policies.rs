//! The policy tree: `/policies`, which replaces it blindly, and `routingtrees`, which can check.

use serde_json::{Value, json};

use super::{Answer, Notifications, Reply, Request, State, coded, require, require_provenance, text, version};
use crate::grafana::apis::failure;
use crate::grafana::json::{self, items};

pub const GROUP: &str = "notifications.alerting.grafana.app";
const TIMERS: [&str; 3] = ["group_wait", "group_interval", "repeat_interval"];
const TIMINGS: [&str; 2] = ["mute_time_intervals", "active_time_intervals"];

pub(super) fn all_routes(route: &Value) -> Vec<&Value> {
    std::iter::once(route).chain(items(&route["routes"]).iter().flat_map(all_routes)).collect()
}

fn invalid(message: &str) -> Reply {
    coded(
        400,
        "alerting.notifications.routes.invalidFormat",
        &format!("Invalid format of the submitted route: {message}"),
    )
}

impl State {
    pub(super) fn policy_api(&mut self, request: &Request, provenance: &str) -> Answer {
        match request.method.as_str() {
            "GET" => return json::ok(self.notifications.tree.clone()),
            "PUT" => self.store_tree(&json::body(request)?, provenance)?,
            "DELETE" => self.notifications.tree = Notifications::default().tree,
            _ => return json::no_route(),
        }
        Ok(Reply::json(202, &json!({"message": "policies updated"})))
    }

    fn store_tree(&mut self, sent: &Value, provenance: &str) -> Result<(), Reply> {
        require_provenance(&self.notifications.tree, provenance)?;
        require(!text(&sent["receiver"]).is_empty(), || invalid("root route must specify a default receiver"))?;
        require(items(&sent["object_matchers"]).is_empty(), || invalid("root route must not have any matchers"))?;
        self.notifications.tree = self.rewritten(sent)?;
        if !provenance.is_empty() {
            self.notifications.tree["provenance"] = provenance.into();
        }
        Ok(())
    }

    /// A field that it does not know stands for one of a later release, and is kept.
    fn rewritten(&self, sent: &Value) -> Result<Value, Reply> {
        let mut route = sent.clone();
        json::remove(&mut route, "provenance");
        if !self.since(12, 1) {
            json::remove(&mut route, TIMINGS[1]);
        }
        let receiver = text(&sent["receiver"]);
        require(receiver.is_empty() || self.notifications.has_receiver(receiver), || {
            invalid(&format!("receiver '{receiver}' does not exist"))
        })?;
        for timing in TIMINGS.iter().flat_map(|field| items(&route[field])).map(text) {
            require(self.notifications.timings.contains_key(timing), || {
                invalid(&format!("time interval '{timing}' does not exist"))
            })?;
        }
        for timer in TIMERS.into_iter().filter(|timer| !sent[timer].is_null()) {
            let length = json::milliseconds(text(&sent[timer])).filter(|length| *length > 0 || timer == TIMERS[0]);
            route[timer] = json::canonical(length.ok_or_else(|| invalid(&format!("invalid {timer}")))?).into();
        }
        let mut matchers = items(&sent["object_matchers"]).to_vec();
        require(matchers.iter().all(|it| ["=", "!=", "=~", "!~"].contains(&text(&it[1]))), || {
            invalid("unsupported match type")
        })?;
        matchers.sort_by_key(|matcher| text(&matcher[0]).to_owned());
        route["object_matchers"] = matchers.into();
        route["routes"] = items(&sent["routes"]).iter().map(|child| self.rewritten(child)).collect::<Result<_, _>>()?;
        route.as_object_mut().into_iter().for_each(|fields| {
            fields.retain(|_, field| !(field.is_null() || *field == false || *field == "" || *field == json!([])));
        });
        Ok(route)
    }

    pub(in crate::grafana) fn routing_tree_api(&mut self, request: &Request, api_version: &str) -> Answer {
        if request.method == "PUT" {
            self.notifications.collide()?;
            let sent = json::body(request)?;
            let given = text(&sent["metadata"]["resourceVersion"]);
            require(given.is_empty() || given == version(&self.notifications.tree), || {
                failure(409, "Conflict", "the provided version of the routing tree does not match the current one")
            })?;
            let mut root = from_api(&sent["spec"]["defaults"]);
            root["routes"] = items(&sent["spec"]["routes"]).iter().map(from_api).collect();
            self.store_tree(&root, "").map_err(|no| failure(400, "BadRequest", text(&no.value()["message"])))?;
        }
        let tree = &self.notifications.tree;
        let mut defaults = to_api(tree);
        let [routes, ..] = ["routes", "matchers", "continue"].map(|field| json::remove(&mut defaults, field));
        let provenance = Some(text(&tree["provenance"])).filter(|it| !it.is_empty()).unwrap_or("none");
        json::ok(json!({
            "apiVersion": format!("{GROUP}/{api_version}"), "kind": "RoutingTree",
            "metadata": {
                "name": "user-defined", "namespace": self.quirks.namespace, "resourceVersion": version(tree),
                "annotations": {"grafana.com/provenance": provenance},
            },
            "spec": {"defaults": defaults, "routes": routes},
        }))
    }
}

/// The fields that both APIs have. All others are lost under `/apis`.
fn common(route: &Value) -> Value {
    let fields = ["receiver", "group_by"].into_iter().chain(TIMERS).chain(TIMINGS).filter(|it| !route[it].is_null());
    fields
        .map(|field| (field, route[field].clone()))
        .chain([("continue", (route["continue"] == true).into())])
        .collect()
}

fn to_api(route: &Value) -> Value {
    let older = |field: &str, op: &'static str| {
        route[field]
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(label, value)| json!({"label": label, "type": op, "value": value}))
    };
    let triples =
        items(&route["object_matchers"]).iter().map(|it| json!({"label": it[0], "type": it[1], "value": it[2]}));
    let mut shown = common(route);
    shown["matchers"] = older("match", "=").chain(older("match_re", "=~")).chain(triples).collect();
    shown["routes"] = items(&route["routes"]).iter().map(to_api).collect();
    shown
}

fn from_api(route: &Value) -> Value {
    let mut stored = common(route);
    stored["object_matchers"] =
        items(&route["matchers"]).iter().map(|it| json!([it["label"], it["type"], it["value"]])).collect();
    stored["routes"] = items(&route["routes"]).iter().map(from_api).collect();
    stored
}
