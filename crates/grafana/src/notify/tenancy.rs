//! Which alerts a namespaced route or silence may catch, and the label that shows it.

use bowline_engine::adapter::{Note, Report};
use bowline_engine::inputs::Selection;
use bowline_engine::{Desired, Failure, Inputs, Key, KindId, Resource};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::matchers::{Matcher, Op};
use super::references::{self, Missing};
use crate::alerts::{NAMESPACE_LABEL, NAMESPACE_STATUS_FIELD};
use crate::marks::{self, ClusterLabel};
use crate::text::Placeholders;
use crate::{ids, json};

/// The label that Grafana puts on every alert.
pub(super) const RULE_UID: &str = "__alert_rule_uid__";
const LABELLED: Note<bool> = Note::new("namespaceLabel");

/// Which alerts can be caught.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reach {
    /// Catches only the alerts of this rule or SLO, in place of those of the whole namespace.
    #[serde(default)]
    pub target_ref: Option<Target>,

    /// Also catches this cluster's other alerts whose `namespace` label names this namespace, such
    /// as a platform's KubePodCrashLooping.
    #[serde(default)]
    pub include_namespace_alerts: bool,
}

/// A rule or an SLO in this namespace.
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Target {
    /// Its kind.
    kind: TargetKind,
    /// Its name.
    #[schemars(length(min = 1, max = 253))]
    name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub(super) enum TargetKind {
    #[serde(rename = "GrafanaAlertRule")]
    Rule,
    #[serde(rename = "GrafanaSLO")]
    Slo,
}

impl TargetKind {
    pub fn id(self) -> KindId {
        match self {
            Self::Rule => ids::rule(),
            Self::Slo => ids::slo(),
        }
    }

    /// The label that carries the object's id on its alerts.
    pub fn label(self) -> &'static str {
        match self {
            Self::Rule => RULE_UID,
            Self::Slo => marks::SLO_LABEL,
        }
    }
}

impl Reach {
    pub fn check(&self) -> Option<bowline_engine::Finding> {
        let message = "does not go with targetRef; remove one of them";
        (self.target_ref.is_some() && self.include_namespace_alerts)
            .then(|| bowline_engine::Finding::error("spec.includeNamespaceAlerts", message))
    }

    /// The matchers for the namespace's own alerts, and then any for the others that it asks for.
    /// No alert meets both.
    pub async fn matchers(
        &self,
        resource: &Resource,
        inputs: &Inputs<'_>,
        cluster_label: &ClusterLabel,
        missing: Missing,
    ) -> Result<Vec<Vec<Matcher>>, Failure> {
        let here = Placeholders::of(resource, inputs);
        if let Some(Target { kind, name }) = &self.target_ref {
            let key = Key::new(here.namespace, name);
            let planned = |found: Option<&Resource>| {
                let mut uid = found.map(|found| found.spec["uid"].clone()).unwrap_or_default();
                here.fill(&mut uid);
                uid.as_str().map_or_else(|| inputs.identity().derive_id(kind.id().name(), &key), str::to_owned)
            };
            let id = references::id_of(&kind.id(), &key, inputs, missing, planned).await?;
            return Ok(vec![vec![Matcher::new(kind.label(), Op::Equal, id)]]);
        }
        let others = || {
            vec![
                Matcher::new(NAMESPACE_LABEL, Op::NotEqual, value(here)),
                Matcher::new(&cluster_label.0, Op::Equal, here.cluster),
                Matcher::new("namespace", Op::Equal, here.namespace),
            ]
        };
        let own = vec![Matcher::new(NAMESPACE_LABEL, Op::Equal, value(here))];
        Ok(std::iter::once(own).chain(self.include_namespace_alerts.then(others)).collect())
    }
}

/// Whether `matcher` is one that [`Reach::matchers`] makes for the namespace's own alerts.
pub(super) fn is_boundary(matcher: &Matcher) -> bool {
    matcher.name == NAMESPACE_LABEL && matcher.op == Op::Equal
}

fn value(here: Placeholders<'_>) -> String {
    format!("{}/{}", here.cluster, here.namespace)
}

/// The value of [`NAMESPACE_LABEL`] for a rule or an SLO, if it needs one. Once it has the label it keeps it,
/// since each change of labels resets its alerts.
async fn label_for(resource: &Resource, inputs: &Inputs<'_>, is_stated: bool) -> Option<Value> {
    let selects = |resource: &Resource| resource.spec["targetRef"].is_null();
    let routes = Selection { name: "routes of a whole namespace", kind: super::route::id(true), selects };
    let silences = Selection { name: "silences of a whole namespace", kind: super::silence::id(), selects };
    let is_needed = is_stated
        || resource.status[NAMESPACE_STATUS_FIELD] == true
        || inputs.any(&routes).await
        || inputs.any(&silences).await;
    is_needed.then(|| value(Placeholders::of(resource, inputs)).into())
}

/// Adds [`NAMESPACE_LABEL`] to the `labels` of the object at `pointer` in the body, if the resource needs it.
pub(crate) async fn label(desired: &mut Desired, pointer: &str, resource: &Resource, inputs: &Inputs<'_>) {
    // A value in the spec may have been copied from another namespace, whose routes would catch it.
    let is_stated = ["", pointer]
        .iter()
        .any(|holder| desired.body.pointer(&format!("{holder}/labels/{NAMESPACE_LABEL}")).is_some());
    if let Some(holder) = desired.body.pointer_mut(pointer)
        && let Some(value) = label_for(resource, inputs, is_stated).await
    {
        json::set(json::fields(holder).entry("labels").or_insert(Value::Null), NAMESPACE_LABEL, value);
        LABELLED.set(&mut desired.notes, true);
    }
}

/// Keeps in the status that the object has [`NAMESPACE_LABEL`].
pub(crate) fn remember(desired: &Desired, report: &mut Report) {
    report.fields.extend(LABELLED.get(&desired.notes).map(|labelled| (NAMESPACE_STATUS_FIELD.into(), labelled.into())));
}
