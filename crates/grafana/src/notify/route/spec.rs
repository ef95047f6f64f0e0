//! The specs of the two kinds of route.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notify::references;
use crate::notify::tenancy::Reach;
use crate::{duration, json, schema};

/// How many levels of routes a resource may have below its own. A CRD's schema cannot recurse.
pub(super) const MAX_NESTING: usize = 3;

/// Sends some of this namespace's alerts to a contact point. `${bowline.cluster}` and
/// `${bowline.namespace}` are filled in wherever they stand in its text.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Namespaced {
    #[serde(flatten)]
    pub top: ClusterWide,
    #[serde(flatten)]
    pub reach: Reach,
}

/// A route for any alert in Grafana, from whichever cluster. `${bowline.cluster}` is filled in
/// wherever it stands in its text.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ClusterWide {
    #[serde(flatten)]
    pub route: Route,

    /// A route with a higher number is tried earlier. By default 0. Cluster routes above 0 come
    /// before all namespaced routes, and the others after them.
    #[serde(default)]
    #[schemars(range(min = -1000, max = 1000))]
    pub priority: i32,

    /// The route's id, to take over one that exists; `bowline import` gives it. By default it
    /// derives from the cluster id, namespace and name.
    #[serde(default)]
    #[schemars(length(min = 1, max = 128), pattern(schema::UID_PATTERN))]
    pub uid: Option<String>,
}

/// A route.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Route {
    /// What an alert's labels must meet, such as `severity="critical"`. By default any alert does.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub matchers: Vec<String>,

    /// The name of a contact point in Grafana, in place of `contactPointRef`. With neither, it is
    /// that of the route above.
    #[serde(default)]
    #[schemars(length(min = 1))]
    pub receiver: Option<String>,

    /// Lets an alert that matches go on to later routes too.
    #[serde(default, rename = "continue")]
    pub goes_on: bool,

    /// The labels that alerts share to be sent together, or `...` for all labels.
    #[serde(default)]
    pub group_by: Vec<String>,

    /// How long to wait before the first notification of a new group.
    #[serde(default)]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub group_wait: Option<String>,

    /// How long to wait before telling of a change to a group.
    #[serde(default)]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub group_interval: Option<String>,

    /// How long to wait before repeating a notification.
    #[serde(default)]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub repeat_interval: Option<String>,

    /// Timings in which nothing is sent, by their names in Grafana.
    #[serde(default)]
    pub mute_time_intervals: Vec<String>,

    /// Timings outside which nothing is sent, by their names in Grafana.
    #[serde(default)]
    pub active_time_intervals: Vec<String>,

    #[serde(default)]
    #[schemars(skip)]
    pub routes: Vec<Route>,
}

/// The schemas of the references and of the nested routes.
pub(super) fn nested_schema(namespaced: bool) -> Value {
    let description = "Routes for some of this one's alerts, tried in order. They inherit its contact point, grouping and timers, but not its timings.";
    (0..MAX_NESTING).fold(references::schema(namespaced), |mut inner, _| {
        let (mut route, mut fields) = (schema::of::<Route>(), references::schema(namespaced));
        json::fields(&mut route["properties"]).append(json::fields(&mut inner));
        json::set(
            &mut fields,
            "routes",
            json!({"type": "array", "maxItems": 64, "description": description, "items": route}),
        );
        fields
    })
}
