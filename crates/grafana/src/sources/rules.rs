//! The children that a PrometheusRule asks for.

use std::collections::BTreeSet;

use bowline_engine::fingerprint::letters;
use bowline_engine::{Resource, registry::Finding};
use bowline_prometheus::logql;
use serde_json::{Value, json};

use super::plan::{Candidate, Content, Reading, Surroundings};
use super::source::DEFAULT_FOLDER;
use super::spec::RulesSpec;
use crate::datasources::DEFAULT_PROMETHEUS;
use crate::prometheus::{self, Entry, Outcome, Target};
use crate::release::Feature;
use crate::text::Placeholders;
use crate::{Release, json, rule};

/// Prometheus's own default. A group in Grafana would keep an interval that its author removed.
const DEFAULT_INTERVAL: &str = "1m";

pub(super) fn read(
    object: &Resource,
    spec: &RulesSpec,
    release: Option<Release>,
    around: &Surroundings<'_>,
) -> Reading {
    let (key, scope) = (object.key(), spec.scope.as_ref().map(json::of));
    let target = Target {
        folder: spec.folder.as_deref().unwrap_or(DEFAULT_FOLDER),
        datasource: spec.datasource_uid.as_deref().unwrap_or(DEFAULT_PROMETHEUS),
        recording_target: spec.target_datasource_uid.as_deref(),
        object: Some(&key),
        overrides: &spec.overrides,
        without_recording_rules: spec.recording_rules == Some(false),
    };
    let conversion = prometheus::convert(&object.spec, &target);
    let mut notes = BTreeSet::from_iter(conversion.notes);
    let here = Placeholders { cluster: around.cluster_id, namespace: object.namespace() };
    let candidate = |entry: Entry| {
        let keys = keys(&entry);
        let is_logql = entry.written.as_ref().is_some_and(|rule| logql::is_logql(&rule.expr));
        let content = match entry.outcome {
            Outcome::Excluded => Content::Excluded,
            Outcome::Bad(problem) => Content::Bad(problem),
            Outcome::Converted(_) if is_logql && target.datasource == DEFAULT_PROMETHEUS => {
                Content::Bad("is LogQL; select it with a source whose datasourceUid is a Loki".to_owned())
            }
            Outcome::Converted(mut converted) => {
                notes.extend(converted.notes.iter().map(|note| format!("{}: {note}", entry.label)));
                notes.extend(release.into_iter().flat_map(|release| fit(&mut converted.spec, release)));
                json::fields(&mut converted.spec).entry("evaluationInterval").or_insert(DEFAULT_INTERVAL.into());
                scope.iter().for_each(|scope| json::set(&mut converted.spec, "scope", scope.clone()));
                if let Some(language) = spec.query_language {
                    json::set(&mut converted.spec, "queryLanguage", json::of(language));
                }
                checked(converted.spec, here, around)
            }
        };
        Candidate { label: entry.label, title: entry.name, keys, content }
    };
    let candidates = conversion.rules.into_iter().map(candidate).collect();
    Reading { candidates, notes, matched: conversion.matched }
}

/// Leaves out what `release` lacks, and names what of that the rule's author wrote.
fn fit(spec: &mut Value, release: Release) -> Vec<String> {
    let mut notes = rule::fit_release(spec, release);
    notes.retain(|note| note.starts_with(Feature::KEEP_FIRING.field));
    notes
}

/// A rule that could not work is not sent, so that its last good version stays.
fn checked(spec: Value, here: Placeholders<'_>, around: &Surroundings<'_>) -> Content {
    let resource = Resource { spec, ..Resource::default() };
    match rule::problems(&resource, here, around.default_scope).first() {
        Some(Finding { path, message, .. }) => {
            Content::Bad(format!("cannot work: {}: {message}", path.trim_start_matches("spec.")))
        }
        None => Content::Spec(resource.spec),
    }
}

/// What a rule is recognised by after an edit, from the most exact key to the loosest. Neither its
/// position nor any other rule has a part in them.
fn keys(entry: &Entry) -> Vec<String> {
    let name = entry.name.as_deref().unwrap_or_default();
    let (labels, expr) = match &entry.written {
        Some(rule) => (json!(rule.labels).to_string(), rule.expr.as_str()),
        None => (String::new(), ""),
    };
    let (group, labels) = (entry.group.as_str(), labels.as_str());
    let rest =
        json!(entry.written.as_ref().map(|it| (&it.pending_for, &it.keep_firing_for, &it.annotations))).to_string();
    let severity = entry.written.iter().flat_map(|rule| &rule.labels).find(|(name, _)| name == "severity");
    // Without one, this key says no more than the one before it.
    let severity = severity.map_or(labels, |(_, value)| value);
    let parts: [&[&str]; 8] = [
        &[group, name, labels, expr, &rest],
        &[group, name, labels, expr],
        &[name, labels, expr],
        &[name, labels],
        &[name, "severity", severity],
        &[name, expr],
        &[group, name],
        &[name],
    ];
    parts.map(|parts| letters(parts, 8)).into()
}
