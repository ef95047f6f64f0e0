//! The GrafanaAlertRule resource.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::threshold;
use crate::{duration, schema};

/// An alerting or recording rule that Grafana evaluates. `${bowline.cluster}` and
/// `${bowline.namespace}` are filled in wherever they stand in its text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [
    {"rule": "has(self.expr) != has(self.data)", "message": "set exactly one of expr and data"},
    {"rule": "!has(self.expr) || has(self.datasourceUid)", "message": "expr needs datasourceUid, the data source to ask"},
    {"rule": "!has(self.threshold) || has(self.expr)", "message": "threshold goes with expr; with data, add a threshold step"},
    {"rule": "!has(self.condition) || has(self.data)", "message": "condition goes with data; with expr, use threshold"},
    {"rule": "!has(self.data) || has(self.condition) || has(self.record)", "message": "data needs condition, the refId of the step that decides"},
    {"rule": "!has(self.record) || !(has(self.threshold) || has(self.notificationSettings))", "message": "a recording rule takes no threshold or notificationSettings"},
]))]
pub struct AlertRuleSpec {
    /// The rule's name in Grafana, and the `alertname` of its alerts.
    #[schemars(length(min = 1, max = 190))]
    pub title: String,

    /// The folder's title, or a path such as `payments/alerts`. Missing folders are made. Write a
    /// slash that belongs to a title as `\/`.
    #[schemars(length(min = 1, max = 2048))]
    pub folder: String,

    /// The rule's uid in Grafana. By default it derives from the cluster id, namespace and name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 128), pattern(schema::UID_PATTERN))]
    pub uid: Option<String>,

    /// The evaluation group. By default there is one for each namespace and evaluation interval,
    /// such as `payments-1m`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 190))]
    pub rule_group: Option<String>,

    /// How often Grafana evaluates the rule's whole group; a multiple of 10s. By default 1m, or
    /// with `ruleGroup` whatever that group has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub evaluation_interval: Option<String>,

    /// The data source for `expr`, and for the steps in `data` that name none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub datasource_uid: Option<String>,

    /// A PromQL query, in place of `data` and `condition`. Without `threshold`, every series that
    /// it returns is an alert, as in Prometheus.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub expr: Option<String>,

    /// When a value of `expr` is an alert: one of `>`, `>=`, `<`, `<=`, `==` and `!=`, and a
    /// number, as in "> 0.05".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(pattern(threshold::PATTERN))]
    pub threshold: Option<String>,

    /// Queries and expressions, as Grafana's API has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 200))]
    pub data: Option<Vec<Step>>,

    /// The `refId` of the step in `data` that decides whether the rule fires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub condition: Option<String>,

    /// How long the condition must hold before the alert fires. By default it fires at once.
    #[serde(default, rename = "for", skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub pending_for: Option<String>,

    /// How long the alert keeps firing once the condition no longer holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub keep_firing_for: Option<String>,

    /// Labels for each alert or recorded series.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,

    /// Annotations such as `summary` and `runbook_url`. `__dashboardUid__` and `__panelId__`
    /// together link the rule to a panel.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,

    /// The rule's state when its query returns nothing. By default NoData, but OK for an `expr`
    /// without `threshold`, where an empty result means that all is well.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_data_state: Option<NoDataState>,

    /// The rule's state when its query fails. By default Error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exec_err_state: Option<ExecErrState>,

    /// After how many evaluations without a series its alert resolves. By default 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub missing_series_evals_to_resolve: Option<i64>,

    /// Stops Grafana evaluating the rule. To stop Bowline managing it, use `suspend`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_paused: bool,

    /// Sends alerts straight to a contact point, past the notification policies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notification_settings: Option<NotificationSettings>,

    /// Makes this a recording rule, which stores its result as a metric and raises no alert.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<Record>,

    /// Lets people edit the rule in Grafana, until the next drift check undoes their edit.
    /// Turning this on re-creates the rule under the same uid.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub editable: bool,
}

/// A query or an expression.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// The name by which `condition` and other steps refer to this one.
    #[schemars(length(min = 1))]
    pub ref_id: String,

    /// The data source to ask, or `__expr__` for an expression. By default `__expr__` if the
    /// model is an expression, else the one the model names, else `spec.datasourceUid`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub datasource_uid: Option<String>,

    /// The kind of query, for data sources that have several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query_type: Option<String>,

    /// The span of time that a query covers. By default the last ten minutes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative_time_range: Option<TimeRange>,

    /// The query or expression itself, in its data source's own format.
    #[schemars(schema_with = "schema::any_object")]
    pub model: Map<String, Value>,
}

/// A span of time that ends at or before the evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct TimeRange {
    /// Its start, in seconds before the evaluation.
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub from: i64,

    /// Its end, in seconds before the evaluation.
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub to: i64,
}

/// What a rule does when its query returns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub enum NoDataState {
    NoData,
    Alerting,
    #[serde(rename = "OK")]
    Ok,
    KeepLast,
}

/// What a rule does when its query fails.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub enum ExecErrState {
    Error,
    Alerting,
    #[serde(rename = "OK")]
    Ok,
    KeepLast,
}

/// Where a rule's alerts go, and how they are batched.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [
    {"rule": "has(self.receiver) != has(self.contactPointRef)", "message": "set exactly one of receiver and contactPointRef"},
]))]
pub struct NotificationSettings {
    /// The name of a contact point that exists in Grafana, in place of `contactPointRef`.
    #[serde(default)]
    #[schemars(length(min = 1))]
    pub receiver: String,

    /// The labels that alerts share to be sent together, or `...` for all labels. Grafana wants
    /// `alertname` and `grafana_folder` among them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub group_by: Vec<String>,

    /// How long to wait before the first notification of a new group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub group_wait: Option<String>,

    /// How long to wait before telling of a change to a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub group_interval: Option<String>,

    /// How long to wait before repeating a notification.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pub repeat_interval: Option<String>,

    /// Time intervals, by name, in which nothing is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mute_time_intervals: Vec<String>,

    /// Time intervals, by name, outside which nothing is sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub active_time_intervals: Vec<String>,
}

/// The metric that a recording rule writes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// The metric's name.
    #[schemars(length(min = 1))]
    pub metric: String,

    /// The `refId` of the step to record. By default the last one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub from: Option<String>,

    /// The data source to write to. By default the one Grafana is configured with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_datasource_uid: Option<String>,
}
