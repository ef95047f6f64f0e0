//! Grafana's and Prometheus's own files, and other operators' resources, as manifests.

mod grafana_operator;
mod prometheus;

use bowline_engine::adapter::{ADOPT, Imported};
use bowline_engine::tooling::import::{Conversion, Document, Found, Importer, Outcome};
use bowline_engine::{KindId, Resource};
use serde::Deserialize;
use serde_json::{Value, json};

use super::DEFAULT_DATASOURCE;
use crate::scope::Scope;
use crate::{Converted, Release, dashboard, json, rule, sidecar};

const RELABELLED: &str = "adopting the rule adds the label createdby and the cluster's label unless it has them, which resets its alerts; bowline diff shows whether it does";

#[derive(Debug, clap::Args)]
struct Args {
    /// The Grafana folder [default: an export's own; a PrometheusRule's name; none for a dashboard]
    #[arg(long)]
    folder: Option<String>,
    /// The datasource that Prometheus rules ask
    #[arg(long, value_name = "UID", default_value = DEFAULT_DATASOURCE)]
    datasource: String,
    /// Confine rules to the series with these labels, such as 'cluster=${bowline.cluster}'
    #[arg(long, value_name = "LABEL=VALUE,...", value_parser = Scope::parse)]
    scope: Option<Scope>,
    /// Leave out of rules what this release of Grafana lacks, such as 11.6 [default: the newest]
    #[arg(long, value_name = "VERSION")]
    grafana_version: Option<Release>,
    /// Let the resources take over objects that already have these uids in Grafana
    #[arg(long)]
    adopt: bool,
}

pub fn importer() -> Importer {
    Importer::new(
        "dashboard JSON, Grafana's alert exports, Prometheus rules, labelled ConfigMaps and grafana-operator's resources",
        "Grafana dashboard, Grafana alert export or Prometheus rule file",
        convert,
    )
}

fn convert(Document { value, verbatim }: Document<'_>, args: &Args) -> Outcome {
    let has_any = |value: &Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let is_dashboard =
        |value: &Value| has_any(value, &["panels", "rows", "elements", "schemaVersion"]) && value["spec"].is_null();
    let [api_version, kind] = ["apiVersion", "kind"].map(|field| value[field].as_str().unwrap_or_default());

    // Of any group, since forks of the Prometheus operator serve the same kind in their own.
    if kind == "PrometheusRule" {
        Ok(Some(prometheus::from_resource(verbatim, args)))
    } else if api_version.starts_with("grafana.integreatly.org/") {
        grafana_operator::convert(value, args)
    } else if kind == "ConfigMap" {
        Ok(Resource::deserialize(verbatim).ok().and_then(|config_map| from_config_map(&config_map, args)))
    } else if api_version.starts_with("dashboard.grafana.app/")
        || is_dashboard(value)
        || is_dashboard(&value["dashboard"])
    {
        let converted = dashboard::from_json(value, args.folder.as_deref())?;
        Ok(Some(Conversion { found: vec![found(dashboard::id(), converted, args)], ..Conversion::default() }))
    } else if !kind.is_empty() {
        Ok(None)
    } else if value["apiVersion"].is_number() || has_any(&value["groups"][0], &["folder", "orgId"]) {
        let (export, errors) = rule::read_export(value, verbatim, args.folder.as_deref());
        let found = export.rules.into_iter().map(|converted| found_rule(converted, args)).collect();
        Ok(Some(Conversion { found, notes: export.notes, errors, ..Conversion::default() }))
    } else if value["groups"].is_array() {
        Ok(Some(prometheus::from_file(verbatim, args)))
    } else if [json!({}), json!({"groups": null})].contains(value) {
        // Charts write this for a rule file that has no rules.
        Ok(Some(Conversion { notes: vec!["it is empty, and is passed over".to_owned()], ..Conversion::default() }))
    } else {
        Ok(None)
    }
}

/// A ConfigMap that the sidecar of Grafana's chart would read.
fn from_config_map(config_map: &Resource, args: &Args) -> Option<Conversion> {
    let mut conversion = Conversion::default();
    if config_map.label("grafana_alert").is_some() {
        let texts =
            sidecar::files(config_map).map(|file| (file.key.to_owned(), file.text().unwrap_or_default().into_owned()));
        return Some(Conversion { files: texts.collect(), ..conversion });
    }
    config_map.label("grafana_dashboard")?;
    let folder = args.folder.clone().or_else(|| sidecar::folder(config_map, None));
    for file in sidecar::files(config_map) {
        let converted = match (file.dashboard(), file.url()) {
            (None, _) => {
                conversion.notes.push(file.passed_over());
                continue;
            }
            (Some(name), Some(url)) => {
                let mut spec = json!({"url": url.trim(), "folder": folder});
                json::prune(&mut spec);
                Ok(Converted { title: name.to_owned(), spec, notes: Vec::new() })
            }
            (Some(_), None) => dashboard::from_bytes(&file.bytes, folder.as_deref()),
        };
        match converted {
            Ok(converted) => {
                let id = format!("{} {}", config_map.name(), file.key);
                let namespace = config_map.metadata.namespace.clone();
                conversion.found.push(Found { id, namespace, ..found(dashboard::id(), converted, args) });
            }
            Err(problem) => conversion.errors.push(format!("key {:?} is left out: {problem}", file.key)),
        }
    }
    Some(conversion)
}

fn found_rule(mut converted: Converted, args: &Args) -> Found {
    if let Some(release) = args.grafana_version {
        converted.notes.extend(rule::fit_release(&mut converted.spec, release));
    }
    if let Some(scope) = &args.scope {
        json::set(&mut converted.spec, "scope", scope.to_json());
    }
    if args.adopt && converted.spec["record"].is_null() {
        converted.notes.push(RELABELLED.to_owned());
    }
    found(rule::id(), converted, args)
}

fn found(kind: KindId, Converted { title, spec, notes }: Converted, args: &Args) -> Found {
    // Rules often share a title and differ only in their severity.
    let id = json!([title, spec["uid"], spec["folder"], spec["ruleGroup"], spec["labels"]]).to_string();
    let annotations = args.adopt.then(|| (ADOPT.to_owned(), "true".to_owned())).into_iter().collect();
    Found { kind, title, id, namespace: None, imported: Imported { spec, annotations, warnings: notes } }
}
