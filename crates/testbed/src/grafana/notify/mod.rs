//! An organisation's notification settings and silences.

mod contact_points;
mod policies;
mod silences;
mod templates;
mod timings;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Answer, Grafana, State,
    json::{self, coded, plain, require, text},
};
use crate::server::{Reply, Request};

pub(super) use policies::GROUP;

const DEFAULT_RECEIVER: &str = "grafana-default-email";

/// What Grafana keeps in its Alertmanager. Each object has its `provenance` in it.
#[derive(Clone)]
pub struct Notifications {
    /// By uid, with their secrets.
    pub integrations: BTreeMap<String, Value>,
    /// The root route.
    pub tree: Value,
    /// By name.
    pub timings: BTreeMap<String, Value>,
    /// By name.
    pub templates: BTreeMap<String, Value>,
    /// By id, the expired ones too.
    pub silences: BTreeMap<String, Value>,
    /// This many of the next writes collide with another client's, and get 409.
    pub collisions: usize,
    /// Settings that an integration's type does not have are dropped. No release is known to do that.
    pub drops_unknown_settings: bool,
}

impl Default for Notifications {
    fn default() -> Self {
        Self {
            integrations: [contact_points::email(DEFAULT_RECEIVER)].into(),
            tree: json!({"receiver": DEFAULT_RECEIVER, "group_by": ["grafana_folder", "alertname"]}),
            timings: BTreeMap::new(),
            templates: BTreeMap::new(),
            silences: BTreeMap::new(),
            collisions: 0,
            drops_unknown_settings: false,
        }
    }
}

impl Notifications {
    pub(super) fn has_receiver(&self, name: &str) -> bool {
        self.integrations.values().any(|integration| integration["name"] == name)
    }

    fn collide(&mut self) -> Result<(), Reply> {
        let collides = self.collisions > 0;
        self.collisions -= usize::from(collides);
        require(!collides, conflict)
    }
}

fn conflict() -> Reply {
    coded(409, "alerting.notifications.conflict", "the configuration has changed")
}

/// A hash of an object's content.
fn version(object: &Value) -> String {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    object.to_string().hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// An empty version skips the check.
fn require_version(stored: &Value, given: &str) -> Result<(), Reply> {
    require(given.is_empty() || given == version(stored), conflict)
}

/// Only an object without a provenance can get another.
fn require_provenance(stored: &Value, wanted: &str) -> Result<(), Reply> {
    let has = text(&stored["provenance"]);
    require(has.is_empty() || has == wanted, || {
        plain(500, &format!("cannot change provenance from '{has}' to '{wanted}'"))
    })
}

impl State {
    pub(super) fn notification_api(&mut self, request: &Request, path: &[&str], provenance: &str) -> Answer {
        if request.method != "GET" {
            self.notifications.collide()?;
        }
        match path {
            ["contact-points", rest @ ..] => self.contact_point_api(request, rest, provenance),
            ["mute-timings", rest @ ..] => self.timing_api(request, rest, provenance),
            ["templates", rest @ ..] => self.template_api(request, rest, provenance),
            ["policies"] => self.policy_api(request, provenance),
            _ => json::no_route(),
        }
    }

    /// An object with a name, as a read gives it. Versions came with Grafana 11.3.
    fn with_version(&self, stored: &Value) -> Value {
        let mut shown = stored.clone();
        if self.since(11, 3) {
            shown["version"] = version(stored).into();
        }
        shown
    }

    /// Whether a route or a rule meets `test`. A rule is given as its notification settings.
    fn is_referred_to(&self, test: impl Fn(&Value) -> bool) -> (bool, bool) {
        let by_route = policies::all_routes(&self.notifications.tree).into_iter().any(&test);
        (by_route, self.rules.values().any(|rule| test(&rule.body["notification_settings"])))
    }
}

impl Grafana {
    /// A copy of the notification settings and silences.
    pub fn notifications(&self) -> Notifications {
        self.with(|state| state.notifications.clone())
    }

    /// The routes directly under the root.
    pub fn routes(&self) -> Vec<Value> {
        self.with(|state| json::items(&state.notifications.tree["routes"]).to_vec())
    }

    /// Changes the tree in one step, as the UI does.
    pub fn edit_routes(&self, change: impl FnOnce(&mut Vec<Value>)) {
        self.with(|state| {
            let mut routes = json::items(&state.notifications.tree["routes"]).to_vec();
            change(&mut routes);
            json::remove(&mut state.notifications.tree, "routes");
            if !routes.is_empty() {
                state.notifications.tree["routes"] = routes.into();
            }
        });
    }

    /// Adds a contact point that sends email.
    pub fn add_receiver(&self, name: &str) {
        self.with(|state| state.notifications.integrations.extend([contact_points::email(name)]));
    }

    /// Adds a mute timing that holds on Sundays.
    pub fn add_timing(&self, name: &str) {
        let timing = json!({"name": name, "time_intervals": [{"weekdays": ["sunday"]}]});
        self.with(|state| state.notifications.timings.insert(name.to_owned(), timing));
    }
}
