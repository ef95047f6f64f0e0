//! Where an alert goes, by Alertmanager's rules.

use serde_json::Value;

use super::node;
use crate::json;
use crate::notify::matchers::{self, Labels};

/// A route at which an alert ends.
#[derive(Debug, PartialEq)]
pub(in crate::notify) struct Delivery {
    pub contact_point: String,
    /// The routes that led there, from the top. The default policy has none.
    pub routes: Vec<String>,
    /// The last route's own timings. They are not inherited.
    pub mute_timings: Vec<String>,
    pub active_timings: Vec<String>,
}

impl Delivery {
    /// The delivery of a route, or of a rule's notification settings.
    pub fn by(settings: &Value, contact_point: &str, routes: Vec<String>) -> Self {
        let names =
            |field: &str| json::items(&settings[field]).iter().map(|name| json::text(name).to_owned()).collect();
        let (mute_timings, active_timings) = (names("mute_time_intervals"), names("active_time_intervals"));
        Self { contact_point: contact_point.to_owned(), routes, mute_timings, active_timings }
    }
}

/// The deliveries of an alert with these labels. There is at least one.
pub(in crate::notify) fn all(root: &Value, labels: &Labels) -> Vec<Delivery> {
    below(root, "", &[], labels)
}

fn below(route: &Value, inherited: &str, path: &[String], labels: &Labels) -> Vec<Delivery> {
    let receiver = route["receiver"].as_str().filter(|name| !name.is_empty()).unwrap_or(inherited);
    let mut found = Vec::new();
    for child in node::children(route).iter().filter(|child| matchers::all_hold(&node::matchers(child), labels)) {
        found.extend(below(child, receiver, &[path, &[node::describe(child)]].concat(), labels));
        if child["continue"] != true {
            break;
        }
    }
    if found.is_empty() { vec![Delivery::by(route, receiver, path.to_vec())] } else { found }
}
