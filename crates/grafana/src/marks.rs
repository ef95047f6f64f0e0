//! Where the engine's mark goes, and the marks of the replaced operator that stand beside it.

use std::collections::BTreeMap;

use bowline_engine::adapter::{Compat, Origin, Report};
use bowline_engine::registry::Finding;
use bowline_engine::{Desired, Identity, Resource};
use serde_json::{Map, Value, json};

use crate::notes::LEGACY_LABEL;
use crate::{alerts, json};

/// What precedes the mark in a dashboard's tag and on the last line of an SLO's description.
pub(crate) const MARK_PREFIX: &str = "bowline=";
pub(crate) const DEFAULT_CLUSTER_LABEL: &str = "bowline_cluster";
/// The label that the SLO app puts on the rules that it generates.
pub(crate) const SLO_LABEL: &str = "grafana_slo_uuid";
/// Who is named as the owner of what the SLO app generates.
pub(crate) const SLO_APP: &str = "the SLO app";

const CREATED_BY: &str = "createdby";
const OPERATOR: &str = "operator";
/// The replaced operator's label. On a rule it overrides the `cluster` label of every series.
const LEGACY_CLUSTER: &str = "cluster";
/// The status field that remembers an adopted object's label, for when the object is made again.
const STATUS_FIELD: &str = "clusterLabel";

/// The mark in a text that is [`MARK_PREFIX`] and a mark.
pub(crate) fn parse(text: &str) -> Option<&str> {
    text.strip_prefix(MARK_PREFIX)
        .filter(|mark| mark.len() == 32 && mark.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Whether Prometheus takes `name` as a label's name.
pub(crate) fn is_label_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Reads a flag's `name=value`.
pub(crate) fn parse_label(text: &str) -> Result<(String, String), &'static str> {
    let label = text.split_once('=').filter(|(name, _)| !name.is_empty());
    label.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write NAME=VALUE, as in team=payments")
}

pub(crate) fn parse_cluster_label(name: &str) -> Result<String, String> {
    if !is_label_name(name) || name.starts_with("__") || name.starts_with("grafana_") || name == CREATED_BY {
        return Err(format!(
            "use letters, digits and _, as in {DEFAULT_CLUSTER_LABEL}, and no name that Grafana or Bowline sets itself"
        ));
    }
    Ok(name.to_owned())
}

/// The label that carries the cluster id on rules and SLOs.
#[derive(Clone, Debug)]
pub(crate) struct ClusterLabel(pub String);

impl ClusterLabel {
    /// The user's labels and ours. A user's label of the same name wins.
    pub(crate) fn labels(&self, own: &BTreeMap<String, String>, cluster: &str) -> Value {
        let ours = [(CREATED_BY, OPERATOR), (self.0.as_str(), cluster)];
        Value::from_iter(ours.into_iter().chain(own.iter().map(|(name, value)| (name.as_str(), value.as_str()))))
    }

    /// Whether `labels` carry the cluster id as the replaced operator wrote it, and only so.
    fn is_inherited(&self, labels: &Value, identity: &Identity) -> bool {
        labels[&self.0].is_null() && matches!(origin(labels), Origin::Legacy(cluster) if identity.is_cluster(&cluster))
    }

    /// The notes that [`ClusterLabel::apply`] needs of a resource.
    pub(crate) fn notes(resource: &Resource) -> Value {
        let mut notes = Value::Null;
        LEGACY_LABEL.set(&mut notes, resource.status[STATUS_FIELD] == LEGACY_CLUSTER);
        notes
    }

    /// The body to write over an object with the `current` labels. Our label is named `cluster`
    /// if the object has or had that, since someone may route on it.
    pub(crate) fn apply(&self, desired: &Desired, current: &Value) -> Value {
        let mut body = desired.body.clone();
        let has_it = current[&self.0].is_null() && matches!(origin(current), Origin::Legacy(_));
        if let Some(labels) = body.get_mut("labels")
            && (has_it || LEGACY_LABEL.get(&desired.notes) == Some(true))
            && labels[LEGACY_CLUSTER].is_null()
        {
            let cluster = json::take(labels, &self.0);
            json::set(labels, LEGACY_CLUSTER, cluster);
        }
        body
    }

    /// The note that [`ClusterLabel::remember`] reads, for an object with these labels.
    pub(crate) fn note(&self, notes: &mut Value, labels: &Value, identity: &Identity) {
        if self.is_inherited(labels, identity) {
            LEGACY_LABEL.set(notes, true);
        }
    }

    /// Keeps in the status that the object has the replaced operator's label.
    pub(crate) fn remember(notes: &Value, report: &mut Report) {
        if LEGACY_LABEL.get(notes) == Some(true) {
            report.fields.insert(STATUS_FIELD.into(), LEGACY_CLUSTER.into());
        }
    }

    /// Removes from a body the labels that we or the replaced operator added.
    pub(crate) fn strip(&self, body: &mut Value) {
        if let Some(labels) = body.get_mut("labels").filter(|labels| labels[CREATED_BY] == OPERATOR) {
            json::take(labels, CREATED_BY);
            json::take(labels, alerts::NAMESPACE_LABEL);
            if json::take(labels, &self.0).is_null() {
                json::take(labels, LEGACY_CLUSTER);
            }
        }
    }

    /// The labels that an object with the `current` ones has once it is imported and adopted.
    pub(crate) fn adopted(&self, current: &Value, cluster: &str) -> Value {
        let mut body = json!({"labels": current});
        self.strip(&mut body);
        let own = serde_json::from_value(json::take(&mut body, "labels")).unwrap_or_default();
        let desired = Desired { body: json!({"labels": self.labels(&own, cluster)}), ..Desired::default() };
        json::take(&mut self.apply(&desired, current), "labels")
    }

    /// The schemas of the status fields that remember labels.
    pub(crate) fn status_schema() -> Value {
        let (namespace_field, namespace_schema) = alerts::namespace_status_schema();
        json!({namespace_field: namespace_schema, STATUS_FIELD: {"type": "string", "description": "The label that carries the cluster id, if the object was adopted with another than the operator's."}})
    }
}

/// How the labels change from `before` to `after`, as in "adds the label team". `None` if not.
pub(crate) fn relabelling(before: &Value, after: &Value) -> Option<String> {
    let part = |verb: &str, labels: &Value, applies: &dyn Fn(&str) -> bool| {
        let names: Vec<_> = labels.as_object()?.keys().map(String::as_str).filter(|name| applies(name)).collect();
        let noun = if names.len() == 1 { "label" } else { "labels" };
        (!names.is_empty()).then(|| format!("{verb} the {noun} {}", names.join(", ")))
    };
    let parts = [
        part("adds", after, &|name| before[name].is_null()),
        part("changes", after, &|name| !before[name].is_null() && before[name] != after[name]),
        part("removes", before, &|name| after[name].is_null()),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty())
}

/// Refuses the labels that would make an object look like someone else's.
pub(crate) fn check_labels(labels: &BTreeMap<String, String>) -> Option<Finding> {
    labels
        .contains_key(SLO_LABEL)
        .then(|| Finding::error(format!("spec.labels.{SLO_LABEL}"), "marks what the SLO app generates; remove it"))
}

/// What the labels of a rule or an SLO say about who made it.
pub(crate) fn origin(labels: &Value) -> Origin {
    match labels[LEGACY_CLUSTER].as_str() {
        Some(cluster) if labels[CREATED_BY] == OPERATOR => Origin::Legacy(cluster.to_owned()),
        _ => Origin::Unknown,
    }
}

/// The value of a tag such as `name=value` or `name:value`.
fn tag_value<'a>(tag: &'a Value, name: &str) -> Option<&'a str> {
    tag.as_str()?.strip_prefix(name)?.strip_prefix(['=', ':'])
}

fn is_operators(tags: &[Value]) -> bool {
    tags.iter().any(|tag| tag_value(tag, CREATED_BY) == Some(OPERATOR))
}

/// What a dashboard's tags say about who made it.
pub(crate) fn origin_of_tags(tags: &[Value]) -> Origin {
    match tags.iter().rev().find_map(|tag| tag_value(tag, LEGACY_CLUSTER)) {
        Some(cluster) if is_operators(tags) => Origin::Legacy(cluster.to_owned()),
        _ => Origin::Unknown,
    }
}

/// Removes the tags that an operator added. JSON exported from a managed dashboard has them.
pub(crate) fn strip_tags(tags: &mut Vec<Value>) {
    if is_operators(tags)
        && let Some(last) = tags.iter().rposition(|tag| tag_value(tag, LEGACY_CLUSTER).is_some())
    {
        tags.remove(last);
    }
    tags.retain(|tag| parse(json::text(tag)).is_none() && tag_value(tag, CREATED_BY) != Some(OPERATOR));
}

/// The longest tag that every Grafana stores, in bytes.
pub(crate) const MAX_TAG: usize = 50;
/// The longest tag that the newest Grafana may store.
pub(crate) const MAX_NEWER_TAG: usize = 255;

/// Our two readable tags. A cluster id too long for a tag is cut; the mark is what counts.
pub(crate) fn tags(cluster: &str) -> [Value; 2] {
    let tag = format!("{LEGACY_CLUSTER}={cluster}");
    [format!("{CREATED_BY}={OPERATOR}").into(), tag[..tag.floor_char_boundary(MAX_TAG)].into()]
}

/// The status fields with which grafana-cloud-operator named an object.
pub(crate) struct UidInStatus;

impl Compat for UidInStatus {
    fn id_fields(&self, id: Option<&str>) -> Map<String, Value> {
        let mut fields = Map::from_iter([("uid".to_owned(), id.into())]);
        if id.is_none() {
            fields.insert("url".into(), Value::Null);
        }
        fields
    }
}

/// A report that gives the object's page.
pub(crate) fn linking(url: String) -> Report {
    Report { fields: Map::from_iter([("url".to_owned(), url.into())]), ..Report::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label() -> ClusterLabel {
        ClusterLabel(DEFAULT_CLUSTER_LABEL.into())
    }

    fn written(own: &[(&str, &str)], current: Value) -> Value {
        let own = own.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let desired = Desired { body: json!({"labels": label().labels(&own, "prod")}), ..Desired::default() };
        label().apply(&desired, &current)["labels"].take()
    }

    #[test]
    fn an_adopted_object_keeps_its_cluster_label() {
        let legacy = json!({"createdby": "operator", "cluster": "prod"});
        assert_eq!(written(&[], legacy.clone()), legacy);
        assert_eq!(
            written(&[("cluster", "eu")], legacy),
            json!({"createdby": "operator", "cluster": "eu", "bowline_cluster": "prod"})
        );
    }

    #[test]
    fn a_cluster_label_that_the_user_removed_goes() {
        let current = json!({"createdby": "operator", "cluster": "prod", "bowline_cluster": "prod"});
        assert_eq!(written(&[], current), json!({"createdby": "operator", "bowline_cluster": "prod"}));
    }

    #[test]
    fn an_adoption_is_said_to_change_only_the_labels_that_it_does() {
        let change = |current: Value| relabelling(&current, &label().adopted(&current, "prod"));
        assert_eq!(change(Value::Null).unwrap(), "adds the labels bowline_cluster, createdby");
        assert_eq!(change(json!({"createdby": "operator", "cluster": "prod", "team": "a"})), None);
        assert_eq!(change(json!({"createdby": "ann"})).unwrap(), "adds the label bowline_cluster");
        assert_eq!(
            relabelling(&json!({"a": "1", "b": "1"}), &json!({"a": "2"})).unwrap(),
            "changes the label a and removes the label b"
        );
    }

    #[test]
    fn legacy_tags_are_read_with_either_separator_and_only_as_a_pair() {
        let read = |tags: Value| origin_of_tags(json::items(&tags));
        assert_eq!(read(json!(["createdby:operator", "cluster:a"])), Origin::Legacy("a".into()));
        assert_eq!(read(json!(["cluster=a", "createdby=operator"])), Origin::Legacy("a".into()));
        assert_eq!(read(json!(["cluster=a"])), Origin::Unknown);
    }

    #[test]
    fn only_an_operators_tags_are_stripped() {
        let mark = format!("bowline=1d{}", "a".repeat(30));
        let mut tags = vec![
            json!("cluster=mine"),
            json!("bowline=nice"),
            json!("createdby=operator"),
            json!("cluster=prod"),
            json!(mark),
        ];
        strip_tags(&mut tags);
        assert_eq!(tags, ["cluster=mine", "bowline=nice"]);
    }

    #[test]
    fn a_long_cluster_id_still_fits_a_tag() {
        assert_eq!(json::text(&tags(&"é".repeat(40))[1]).len(), MAX_TAG);
    }
}
