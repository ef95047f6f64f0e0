//! `spec.scope`: the labels that confine a rule or an SLO to one cluster's series.

use std::collections::BTreeMap;

use bowline_engine::adapter::Note;
use bowline_engine::registry::Finding;
use bowline_engine::status::Condition;
use bowline_engine::{Desired, Resource, placeholders};
use bowline_prometheus::scope::{self, Error, Language};
use serde_json::{Value, json};

use crate::text::Placeholders;
use crate::{json, marks};

const MAX_LABELS: usize = 8;
const CONDITION: &str = "Unscoped";
/// The queries read every cluster's series, and nothing says that this is meant.
const UNSCOPED: Note<bool> = Note::new("unscoped");

/// Label names with their values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scope {
    labels: BTreeMap<String, String>,
    /// The labels whose values are only samples, so that no matcher can be judged against them.
    samples: Vec<String>,
}

impl Scope {
    /// Keeps this default from being applied to `spec`, whose queries are to stay as they are.
    pub(crate) fn opt_out(&self, spec: &mut Value) {
        if !self.is_empty() {
            crate::json::set(spec, "scope", json!({}));
        }
    }

    /// Reads `name=value,name=value`, as flags have it.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let pair = |pair: &str| match pair.split_once('=') {
            Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
            None => Err(format!("{pair:?} has no value; write one such as 'cluster=${{bowline.cluster}}'")),
        };
        let labels = text.split(',').filter(|pair| !pair.trim().is_empty()).map(pair).collect::<Result<_, _>>()?;
        Self::new(labels).map_err(|finding| finding.message)
    }

    /// Refuses what no series could have.
    pub(crate) fn new(labels: BTreeMap<String, String>) -> Result<Self, Finding> {
        let problem = labels.iter().find_map(|(name, value)| {
            if !marks::is_label_name(name) || name.starts_with("__") {
                Some(format!("{name:?} is no label name; use letters, digits and _, and no digit or __ first"))
            } else if value.is_empty() || value.contains("{{") {
                Some(format!("{name} needs a value, and one that is no template; write the label's text"))
            } else {
                None
            }
        });
        let too_many = || (labels.len() > MAX_LABELS).then(|| format!("has over {MAX_LABELS} labels; use fewer"));
        match problem.or_else(too_many) {
            Some(problem) => Err(Finding::error("spec.scope", problem)),
            None => Ok(Self { labels, samples: Vec::new() }),
        }
    }

    /// The scope that `resource` states, or else this one, with its placeholders filled in.
    pub(crate) fn or_stated(&self, resource: &Resource, here: Placeholders<'_>) -> Result<Self, Finding> {
        let mut labels =
            resource.spec.get("scope").filter(|it| !it.is_null()).cloned().unwrap_or_else(|| self.to_json());
        here.fill(&mut labels);
        Self::new(serde_json::from_value(labels).map_err(|error| Finding::error("spec.scope", error.to_string()))?)
    }

    /// The scope that `resource` states, for checks that know no cluster.
    pub(crate) fn sample(resource: &Resource) -> Result<Self, Finding> {
        let stated = resource.spec["scope"].as_object().into_iter().flatten();
        let samples = stated.filter(|(_, value)| json::text(value).contains("${")).map(|(name, _)| name.clone());
        Ok(Self { samples: samples.collect(), ..Self::default().or_stated(resource, Placeholders::sample(resource))? })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.labels.keys()
    }

    pub(crate) fn to_json(&self) -> Value {
        json::of(&self.labels)
    }

    /// Rewrites the query at `path`.
    pub(crate) fn confine(&self, path: &str, query: &mut String, language: Language) -> Option<Finding> {
        if self.is_empty() {
            return None;
        }
        let error = scope::apply(query, language, &self.labels).map(|scoped| *query = scoped).err()?;
        let fix = match &error {
            Error::Pinned { label, .. } if self.samples.contains(label) => return None,
            Error::Pinned { .. } => "remove the matcher, check --cluster-id",
            _ => "change the query",
        };
        Some(refusal(path, &format!("the query {error}"), fix))
    }

    /// Adds the scope to a rule's own labels, so that alerts about errors and missing data have it too.
    pub(crate) fn label(&self, labels: &mut BTreeMap<String, String>, are_templates: bool) -> Option<Finding> {
        self.labels.iter().find_map(|(name, value)| {
            let own = labels.entry(name.clone()).or_insert_with(|| value.clone());
            let repeats_it = are_templates && own.replace(' ', "") == format!("{{{{$labels.{name}}}}}");
            (own != value && !repeats_it && !self.samples.contains(name)).then(|| {
                refusal(
                    &format!("spec.labels.{name}"),
                    &format!("it is {own:?}, but the scope's is {value:?}"),
                    "remove it",
                )
            })
        })
    }

    /// Notes whether `queries`, as they are written in `resource`, may be unscoped by oversight.
    pub(crate) fn note(&self, notes: &mut Value, resource: &Resource, queries: &[&Value]) {
        let meant = !self.is_empty() || !resource.spec["scope"].is_null();
        let is_open = |query: &&Value| query.is_string() && !placeholders::names_cluster(query);
        if !meant && queries.iter().any(is_open) {
            UNSCOPED.set(notes, true);
        }
    }
}

/// Why the field at `path` cannot be scoped.
pub(crate) fn refusal(path: &str, cause: &str, fix: &str) -> Finding {
    Finding::error(path, format!("cannot be scoped, as {cause}; {fix}, or set scope: {{}} to read all series"))
}

/// What to say if other clusters use the same Grafana.
pub(crate) fn warning(desired: &Desired) -> Condition {
    let message = "other clusters use this Grafana too, and the query is not confined to this one's series; \
                   set scope: {cluster: \"${bowline.cluster}\"}, or scope: {} if it should read them all";
    Condition::new(CONDITION, UNSCOPED.get(&desired.notes) == Some(true), "SharedServer", message)
}

/// The schema of the field.
pub(crate) fn schema() -> Value {
    json!({"scope": {
        "type": "object",
        "maxProperties": MAX_LABELS,
        "additionalProperties": {"type": "string", "minLength": 1},
        "description": "Labels that confine the queries to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series.",
    }})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_gives_labels_or_says_what_is_wrong() {
        let scope = Scope::parse("cluster=${bowline.cluster}, env = a=b,").unwrap();
        assert_eq!(scope.to_json(), json!({"cluster": "${bowline.cluster}", "env": "a=b"}));
        assert!(Scope::parse("").unwrap().is_empty());
        for (text, words) in [("cluster", "no value"), ("a.b=c", "no label name"), ("a=", "needs a value")] {
            assert!(Scope::parse(text).unwrap_err().contains(words), "{text}");
        }
    }
}
