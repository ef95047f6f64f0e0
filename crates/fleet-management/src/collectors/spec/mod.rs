//! The kinds' specs, and the checks that the webhook, `validate` and reconcile share.

use std::collections::BTreeMap;

use bowline_engine::connection::{ConnectionKinds, ConnectionRef};
use bowline_engine::registry::Severity;
use bowline_engine::{Failure, Finding, Resource};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::attributes::{MAX_ATTRIBUTES, RESERVED_PREFIX, oversize};
use crate::discovery::OnRemoved;
use crate::sources::{self, AllowList, Mapping, Schedule, Source};
use crate::{discovery, matcher};

type Strings = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SelectorSpec {
    pub matchers: Vec<String>,
    #[serde(rename = "collectorIDs")]
    pub ids: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CollectorSpec {
    pub id: String,
    pub name: String,
    pub enabled: Option<bool>,
    pub remote_attributes: Strings,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DiscoverySpec {
    pub poll_interval: Option<String>,
    pub selector: SelectorSpec,
    pub target_namespace: String,
    pub include_inactive: bool,
    pub policy: RemovalPolicy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RemovalPolicy {
    pub on_collector_removed: OnRemoved,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PolicySpec {
    pub selector: SelectorSpec,
    pub attributes: Strings,
    pub priority: i32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SyncSpec {
    pub source: SourceSpec,
    pub schedule: String,
    pub selector: SelectorSpec,
    pub mapping: Mapping,
    pub allow_empty_results: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SourceSpec {
    kind: String,
    http: Option<HttpSpec>,
    sql: Option<SqlSpec>,
    secret_ref: SecretRef,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HttpSpec {
    url: String,
    method: String,
    records_path: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SqlSpec {
    driver: String,
    query: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SecretRef {
    name: String,
    namespace: String,
}

impl SourceSpec {
    /// The Secret's name, which is always looked up in the resource's own namespace.
    pub fn secret(&self) -> Option<&str> {
        Some(self.secret_ref.name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn parse(&self, allowed: &AllowList) -> Result<Source, Finding> {
        let at = |path| move |message| Finding::error(format!("spec.source.{path}"), message);
        match (self.kind.as_str(), &self.http, &self.sql) {
            ("HTTP", Some(http), None) => Ok(Source::Http {
                url: sources::check_url(&http.url, self.secret().is_some(), allowed).map_err(at("http.url"))?,
                post: http.method == "POST",
                records_path: http.records_path.clone(),
            }),
            ("SQL", None, Some(sql)) => {
                sources::check_query(&sql.query).map_err(at("sql.query"))?;
                Ok(Source::Sql { driver: sql.driver.parse().map_err(at("sql.driver"))?, query: sql.query.clone() })
            }
            _ => Err(Finding::error("spec.source", "give either kind: HTTP with http, or kind: SQL with sql")),
        }
    }
}

/// The errors among `findings` as one terminal failure.
pub(super) fn refusal(findings: &[Finding], reason: &'static str) -> Option<Failure> {
    let errors = findings.iter().filter(|f| f.severity == Severity::Error);
    let errors: Vec<_> = errors.map(Finding::to_string).collect();
    (!errors.is_empty()).then(|| Failure::terminal(reason, errors.join("; ")).scrubbed(&[]))
}

fn checked<T: DeserializeOwned>(resource: &Resource, check: impl FnOnce(T, &mut Vec<Finding>)) -> Vec<Finding> {
    let mut findings = Vec::new();
    match resource.spec_as() {
        Ok(spec) => check(spec, &mut findings),
        Err(failure) => findings.push(Finding::error("spec", failure.message)),
    }
    findings
}

pub(super) fn check_collector(resource: &Resource) -> Vec<Finding> {
    checked(resource, |spec: CollectorSpec, findings| {
        require("spec.id", &spec.id, findings);
        check_attributes("spec.remoteAttributes", &spec.remote_attributes, findings);
    })
}

pub(super) fn check_discovery(resource: &Resource) -> Vec<Finding> {
    checked(resource, |spec: DiscoverySpec, findings| {
        let target = spec.target_namespace.as_str();
        findings.extend(discovery::check(spec.poll_interval.as_deref(), Some(target)));
        if check_selector(&spec.selector, findings) {
            let message = "is empty, so every collector of the stack gets a Collector";
            findings.push(Finding::warning("spec.selector", message));
        }
        let connection = ConnectionKinds::bowline().named_by(resource);
        let elsewhere = !target.is_empty() && target != resource.namespace();
        if elsewhere && matches!(connection, ConnectionRef::Namespaced(_)) {
            let message = "Collectors in another namespace cannot use a Connection from this one; \
                use a ClusterConnection";
            findings.push(Finding::error("spec.connectionRef", message));
        }
    })
}

pub(super) fn check_policy(resource: &Resource) -> Vec<Finding> {
    checked(resource, |spec: PolicySpec, findings| {
        check_rule(&spec.selector, "spec.attributes", &spec.attributes, findings);
    })
}

pub(super) fn check_sync(resource: &Resource, allowed: &AllowList) -> Vec<Finding> {
    checked(resource, |spec: SyncSpec, findings| {
        findings.extend(spec.source.parse(allowed).err());
        let namespace = &spec.source.secret_ref.namespace;
        // A manifest that `validate` reads may not name its own namespace.
        if !["", resource.namespace()].contains(&namespace.as_str()) && !resource.namespace().is_empty() {
            let message = "the Secret must be in this resource's namespace; remove this field";
            findings.push(Finding::error("spec.source.secretRef.namespace", message));
        }
        if spec.source.sql.is_some() && spec.source.secret().is_none() {
            let message = "a SQL source needs a Secret with the key \"dsn\"";
            findings.push(Finding::warning("spec.source.secretRef", message));
        }
        if let Err(error) = spec.schedule.parse::<Schedule>() {
            findings.push(Finding::error("spec.schedule", error.to_string()));
        }
        let (mapping, path) = (&spec.mapping, "spec.mapping.attributeFields");
        require("spec.mapping.collectorIDField", &mapping.collector_id_field, findings);
        check_rule(&spec.selector, path, &mapping.attribute_fields, findings);
        for (key, field) in &mapping.attribute_fields {
            require(&format!("{path}[{key}]"), field, findings);
        }
    })
}

fn require(path: &str, text: &str, findings: &mut Vec<Finding>) {
    if text.trim().is_empty() {
        findings.push(Finding::error(path, "must not be blank"));
    }
}

/// Returns whether the selector is empty.
fn check_selector(selector: &SelectorSpec, findings: &mut Vec<Finding>) -> bool {
    findings.extend(matcher::check("spec.selector.matchers", &selector.matchers));
    for (index, id) in selector.ids.iter().enumerate() {
        require(&format!("spec.selector.collectorIDs[{index}]"), id, findings);
    }
    selector.matchers.is_empty() && selector.ids.is_empty()
}

fn check_rule(selector: &SelectorSpec, path: &str, attributes: &Strings, findings: &mut Vec<Finding>) {
    if check_selector(selector, findings) {
        let message = "give matchers or collectorIDs; an empty selector selects nothing";
        findings.push(Finding::error("spec.selector", message));
    }
    if attributes.is_empty() {
        findings.push(Finding::error(path, "give at least one attribute"));
    }
    check_attributes(path, attributes, findings);
}

fn check_attributes(path: &str, attributes: &Strings, findings: &mut Vec<Finding>) {
    if attributes.len() > MAX_ATTRIBUTES {
        let message = format!("give at most {MAX_ATTRIBUTES} attributes");
        findings.push(Finding::error(path, message));
    }
    for (key, value) in attributes {
        let path = format!("{path}[{key}]");
        if key.is_empty() {
            findings.push(Finding::error(path, "a key must not be empty"));
        } else if key.starts_with(RESERVED_PREFIX) {
            let message = "Fleet Management reserves keys that start with \"collector.\"; rename it";
            findings.push(Finding::error(path, message));
        } else if let Some(reason) = oversize(key, value) {
            let message = format!("{reason}, so it will not be set");
            findings.push(Finding::warning(path, message));
        }
    }
}

#[cfg(test)]
mod tests;
