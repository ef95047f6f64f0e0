//! The GrafanaDashboard resource.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::schema;

pub(super) const ONE_ORIGIN: &str = "set exactly one of json, gzipJson, configMapRef, url and grafanaCom";

/// A Grafana dashboard, in the classic schema or schema v2. `${bowline.cluster}` and
/// `${bowline.namespace}` are filled in wherever they stand in its text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "(has(self.json) ? 1 : 0) + (has(self.gzipJson) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) + (has(self.url) ? 1 : 0) + (has(self.grafanaCom) ? 1 : 0) == 1",
    "message": ONE_ORIGIN,
}, {
    "rule": "!has(self.sha256) || has(self.url) || has(self.grafanaCom)",
    "message": "sha256 goes with url or grafanaCom",
}]))]
pub struct DashboardSpec {
    /// The folder's title, or a path such as `payments/overview`. Missing folders are made. Write
    /// a slash that belongs to a title as `\/`. By default the dashboard is in no folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 2048))]
    pub folder: Option<String>,

    /// The dashboard's uid in Grafana. By default the JSON's own, unless another cluster holds
    /// that; else it derives from the cluster id, namespace and name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 128), pattern(schema::UID_PATTERN))]
    pub uid: Option<String>,

    /// The dashboard's JSON, as Grafana exports it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub json: Option<String>,

    /// The dashboard's JSON, gzipped and in base64: `gzip -c dashboard.json | base64`. At most
    /// 16 MiB once unpacked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub gzip_json: Option<String>,

    /// A key of a ConfigMap in this namespace that holds the JSON. Changes to it apply at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_map_ref: Option<ConfigMapRef>,

    /// Values for the `__inputs` of a dashboard exported for sharing, by name, such as
    /// `DS_PROMETHEUS: grafanacloud-prom`. A data source input without a value gets Grafana's default
    /// data source of its type.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, String>,
}

/// One key of a ConfigMap.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ConfigMapRef {
    /// The ConfigMap's name.
    #[schemars(length(min = 1, max = 253), pattern(r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"))]
    pub name: String,

    /// The key that holds the JSON.
    #[schemars(length(min = 1, max = 253))]
    pub key: String,
}

/// The fields of a spec that [`DashboardSpec`] lacks.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Options {
    /// Where to download the JSON, at each drift check. At most 16 MiB.
    #[schemars(length(min = 1, max = 2048))]
    pub url: Option<String>,

    /// A dashboard to download from grafana.com.
    pub grafana_com: Option<GrafanaCom>,

    /// The checksum that the download must have, as `sha256sum` prints it.
    #[schemars(pattern("^[0-9A-Fa-f]{64}$"))]
    pub sha256: Option<String>,

    /// Replaces the data sources that the JSON names, by uid or by name, such as
    /// `prometheus: grafanacloud-prom`.
    pub datasources: BTreeMap<String, String>,

    /// Gives the dashboard a derived uid if its own is held by another namespace, as always
    /// happens if another cluster holds it.
    pub uid_fallback: bool,

    /// Redirects the dashboard's links to other dashboards, from one uid to another.
    pub linked_uids: BTreeMap<String, String>,
}

/// A dashboard that is published on grafana.com.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub(super) struct GrafanaCom {
    /// The number in its address.
    #[schemars(range(min = 1))]
    pub id: i64,

    /// Its revision. By default the newest.
    #[serde(default)]
    #[schemars(range(min = 1))]
    pub revision: Option<i64>,
}
