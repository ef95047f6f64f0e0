//! A source as it was read, and which source serves an object.

use std::collections::BTreeMap;

use bowline_engine::registry::Finding;
use bowline_engine::{Key, Resource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Expression, Selector, SelectorExt};
use serde::Deserialize;
use serde_json::{Value, json};

use super::spec::{DashboardsSpec, RulesSpec, SourceSpec};
use super::{FINALIZER, ObjectId, Part};
use crate::scope::Scope;
use crate::text::{self, Placeholders};
use crate::{FolderPath, Release, json};

pub(super) const DEFAULT_FOLDER: &str = "${bowline.cluster}/${bowline.namespace}";
/// The name goes into a label's value, after a prefix.
const MAX_NAME: usize = 55;

pub(super) type Labels = BTreeMap<String, String>;

pub(super) struct Source {
    pub resource: Resource,
    /// What it asks for, unless its spec is wrong.
    pub settings: Result<Settings, Vec<Finding>>,
}

pub(super) struct Settings {
    pub namespaces: Selector,
    pub rules: Option<(Selector, RulesSpec)>,
    pub dashboards: Option<(Selector, DashboardsSpec)>,
    pub release: Option<Release>,
}

/// What decides whether deleting a child deletes anything in Grafana.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Controls {
    pub suspend: bool,
    pub orphan: bool,
}

impl Controls {
    pub fn of(resource: &Resource) -> Self {
        Self { suspend: resource.spec["suspend"] == true, orphan: resource.spec["reclaimPolicy"] == "Orphan" }
    }

    /// As fields of a spec, in which null stands for none.
    pub fn fields(self) -> Value {
        json!({"suspend": self.suspend.then_some(true), "reclaimPolicy": if self.orphan { "Orphan" } else { "Delete" }})
    }
}

impl Source {
    pub fn read(resource: Resource) -> Self {
        Self { settings: Settings::read(&resource), resource }
    }

    pub fn key(&self) -> Key {
        self.resource.key()
    }

    /// Changes whenever the source asks for something else.
    pub fn revision(resource: &Resource) -> (Option<&str>, Option<i64>, bool, bool) {
        let metadata = &resource.metadata;
        (metadata.uid.as_deref(), metadata.generation, resource.is_deleting(), resource.has_finalizer(FINALIZER))
    }

    /// Whether it asks for `object`. `None` if that depends on the labels of an unknown namespace.
    pub fn selects(&self, object: &ObjectId, labels: &Labels, namespace: Option<&Labels>) -> Option<bool> {
        let Some(settings) = self.settings.as_ref().ok().filter(|_| !self.resource.is_deleting()) else {
            return Some(false);
        };
        let reaches = ["", &object.key.namespace].contains(&self.resource.namespace());
        if !reaches || !settings.selector(object.part).is_some_and(|selector| selector.matches(labels)) {
            return Some(false);
        }
        if settings.namespaces.selects_all() {
            Some(true)
        } else {
            namespace.map(|labels| settings.namespaces.matches(labels))
        }
    }

    /// Of several sources that select an object, the oldest serves it. One that is not stored yet is the youngest.
    pub fn rank(&self) -> impl Ord + use<> {
        let created = self.resource.metadata.creation_timestamp.clone();
        (created.is_none(), created, self.key())
    }
}

impl Settings {
    pub fn selector(&self, part: Part) -> Option<&Selector> {
        match part {
            Part::Rules => self.rules.as_ref().map(|(selector, _)| selector),
            Part::Dashboards => self.dashboards.as_ref().map(|(selector, _)| selector),
        }
    }

    fn read(resource: &Resource) -> Result<Self, Vec<Finding>> {
        let spec =
            SourceSpec::deserialize(&resource.spec).map_err(|error| vec![Finding::error("spec", error.to_string())])?;
        let mut found = Vec::new();
        if resource.name().len() > MAX_NAME {
            found
                .push(Finding::error("metadata.name", format!("has over {MAX_NAME} characters; choose a shorter one")));
        }
        let namespaces = selector("spec.namespaceSelector", spec.namespace_selector, &mut found).unwrap_or_default();
        let mut release = None;
        let rules = spec.prometheus_rules.map(|mut rules| {
            found.extend(check_folder(resource, "prometheusRules", rules.folder.as_deref()));
            for (index, each) in rules.overrides.iter().enumerate() {
                let path = |field| format!("spec.prometheusRules.overrides[{index}].match.{field}");
                let message = "is no field; use alert, record, group, labels, resource or namespace";
                found.extend(each.matcher.unknown.keys().map(|field| Finding::error(path(field), message)));
            }
            let scope = Scope::new(rules.scope.clone().unwrap_or_default());
            found.extend(
                scope.err().map(|finding| Finding { path: "spec.prometheusRules.scope".to_owned(), ..finding }),
            );
            match rules.grafana_version.as_deref().map(str::parse).transpose() {
                Ok(parsed) => release = parsed,
                Err(problem) => found.push(Finding::error("spec.prometheusRules.grafanaVersion", problem)),
            }
            (selector("spec.prometheusRules.selector", rules.selector.take(), &mut found).unwrap_or_default(), rules)
        });
        let dashboards = spec.dashboards.map(|mut dashboards| {
            found.extend(check_folder(resource, "dashboards", dashboards.folder.as_deref()));
            let stated = selector("spec.dashboards.selector", dashboards.selector.take(), &mut found);
            (stated.unwrap_or_else(|| Expression::Equal("grafana_dashboard".into(), "1".into()).into()), dashboards)
        });
        if found.is_empty() { Ok(Self { namespaces, rules, dashboards, release }) } else { Err(found) }
    }
}

fn selector(path: &str, stated: Option<LabelSelector>, found: &mut Vec<Finding>) -> Option<Selector> {
    let stated = stated?;
    let lacks_values = stated.match_expressions.iter().flatten().any(|expression| {
        matches!(expression.operator.as_str(), "In" | "NotIn") == expression.values.as_ref().is_none_or(Vec::is_empty)
    });
    let parsed = Selector::try_from(stated).ok().filter(|_| !lacks_values);
    if parsed.is_none() {
        found.push(Finding::error(
            path,
            "has a wrong expression; In and NotIn need values, and Exists and DoesNotExist take none",
        ));
    }
    parsed
}

fn check_folder(resource: &Resource, section: &str, folder: Option<&str>) -> Option<Finding> {
    let mut folder = Value::from(folder?);
    Placeholders::sample(resource).fill(&mut folder);
    let folder = FolderPath::parse(json::text(&folder));
    let at_the_top = (folder.0.is_empty() && section == "prometheusRules")
        .then(|| Finding::error("", "a rule must be in a folder, and General is none; name one"));
    folder.check().or(at_the_top).map(|finding| Finding { path: format!("spec.{section}.folder"), ..finding })
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    [Settings::read(resource).err().unwrap_or_default(), text::misspelt("spec", &resource.spec)].concat()
}
