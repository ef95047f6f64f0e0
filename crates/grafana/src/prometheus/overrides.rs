//! Changes to a vendor's rules that need no fork.

use std::collections::BTreeMap;

use bowline_engine::Key;
use bowline_prometheus::rules::{Pairs, Rule};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::notify::references;
use crate::rule::{ExecErrState, NotificationSettings};
use crate::{duration, json, schema};

/// Changes or drops the rules that match.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-kubernetes-validations" = [
    {"rule": "has(self.set) != (has(self.drop) && self.drop)", "message": "give either set or drop: true"},
]))]
pub(crate) struct Override {
    /// The rules to change. All that is given must be equal; `{}` matches every rule.
    #[serde(rename = "match")]
    pub matcher: Matcher,

    /// What to change in them.
    #[serde(default)]
    pub set: Changes,

    /// Leaves them out.
    #[serde(default)]
    pub drop: bool,
}

/// What a rule must have, as its author wrote it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
// Kubernetes would drop a misspelt field, and what is left would match more rules.
#[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
pub(crate) struct Matcher {
    /// The alert's name.
    alert: Option<String>,
    /// The recorded metric's name.
    record: Option<String>,
    /// The name of the rule's group.
    group: Option<String>,
    /// The name of the PrometheusRule.
    resource: Option<String>,
    /// The namespace of the PrometheusRule.
    namespace: Option<String>,
    /// Labels of the rule or of its group.
    labels: BTreeMap<String, String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: BTreeMap<String, serde::de::IgnoredAny>,
}

/// New values for a rule. Recording rules take only `expr`, `labels` and `isPaused`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Changes {
    /// The query.
    #[schemars(length(min = 1))]
    expr: Option<String>,
    /// How long the condition must hold before the alert fires.
    #[serde(rename = "for")]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    pending_for: Option<String>,
    /// How long the alert keeps firing once the condition no longer holds.
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    keep_firing_for: Option<String>,
    /// Labels to add or replace. An empty value removes one.
    labels: BTreeMap<String, String>,
    /// Annotations to add or replace. An empty value removes one.
    annotations: BTreeMap<String, String>,
    #[serde(flatten)]
    pub grafana: GrafanaFields,
}

/// What Prometheus's rules have no field for.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct GrafanaFields {
    /// Stops Grafana evaluating the rule.
    is_paused: Option<bool>,
    /// The rule's state when its query fails. By default OK.
    exec_err_state: Option<ExecErrState>,
    /// Sends alerts straight to a contact point, past the notification policies.
    #[schemars(schema_with = "notification_settings")]
    notification_settings: Option<Value>,
}

/// As on a rule. A reference names a resource in the namespace of the PrometheusRule.
fn notification_settings(_: &mut SchemaGenerator) -> Schema {
    let mut settings = schema::of::<NotificationSettings>();
    json::fields(&mut settings["properties"]).append(json::fields(&mut references::schema(true)));
    std::mem::take(json::fields(&mut settings)).into()
}

impl Matcher {
    /// `rule` is `None` for one of which only the name could be read.
    pub(super) fn matches(&self, object: Option<&Key>, group: &str, name: &str, rule: Option<&Rule>) -> bool {
        let is = |wanted: &Option<String>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
        let named = |recording: bool| Some(name).filter(|_| rule.is_none_or(|rule| rule.record.is_some() == recording));
        let has = |label: (&String, &String)| rule.is_some_and(|rule| rule.labels.iter().any(|(k, v)| (k, v) == label));
        is(&self.alert, named(false))
            && is(&self.record, named(true))
            && is(&self.group, Some(group))
            && is(&self.resource, object.map(|key| key.name.as_str()))
            && is(&self.namespace, object.map(|key| key.namespace.as_str()))
            && self.labels.iter().all(has)
    }
}

impl Changes {
    pub(super) fn apply(&self, rule: &mut Rule) {
        let merge = |pairs: &mut Pairs, changes: &BTreeMap<String, String>| {
            pairs.retain(|(name, _)| !changes.contains_key(name));
            pairs.extend(changes.clone().into_iter().filter(|(_, value)| !value.is_empty()));
        };
        self.expr.iter().for_each(|expr| rule.expr = expr.trim().to_owned());
        merge(&mut rule.labels, &self.labels);
        if rule.record.is_none() {
            rule.pending_for = self.pending_for.clone().or(rule.pending_for.take());
            rule.keep_firing_for = self.keep_firing_for.clone().or(rule.keep_firing_for.take());
            merge(&mut rule.annotations, &self.annotations);
        }
    }
}
