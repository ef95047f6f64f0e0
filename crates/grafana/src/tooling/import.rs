//! Grafana's and Prometheus's own files as manifests.

use bowline_engine::KindId;
use bowline_engine::adapter::{ADOPT, Imported};
use bowline_engine::tooling::import::{Conversion, Found, Importer, Outcome};
use serde_json::{Value, json};

use super::DEFAULT_DATASOURCE;
use super::prometheus::{self, Target};
use crate::{Converted, FolderPath, Release, dashboard, rule};

const RELABELLED: &str = "adopting the rule adds the label createdby and the cluster's label unless it has them, which resets its alerts; bowline diff shows whether it does";

#[derive(Debug, clap::Args)]
struct Args {
    /// The Grafana folder [default: an export's own; a PrometheusRule's name; none for a dashboard]
    #[arg(long)]
    folder: Option<String>,
    /// The datasource that Prometheus rules ask
    #[arg(long, value_name = "UID", default_value = DEFAULT_DATASOURCE)]
    datasource: String,
    /// Leave out of rules what this release of Grafana lacks, such as 11.6 [default: the newest]
    #[arg(long, value_name = "VERSION")]
    grafana_version: Option<Release>,
    /// Let the resources take over objects that already have these uids in Grafana
    #[arg(long)]
    adopt: bool,
}

pub fn importer() -> Importer {
    Importer::new(
        "dashboard JSON, Grafana's alert exports and Prometheus rules",
        "Grafana dashboard, Grafana alert export or Prometheus rule file",
        convert,
    )
}

fn convert(value: &Value, args: &Args) -> Outcome {
    let rules = |(specs, notes): (Vec<Converted>, Vec<String>)| {
        Ok(Some(Conversion { found: specs.into_iter().map(|spec| found_rule(spec, args)).collect(), notes }))
    };
    let from_prometheus = |file: &Value, own_folder: &str| {
        let folder = args.folder.clone().unwrap_or_else(|| FolderPath(vec![own_folder.to_owned()]).to_string());
        rules(prometheus::convert(file, &Target { folder: &folder, datasource: &args.datasource }))
    };
    let has_any = |value: &Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let is_dashboard =
        |value: &Value| has_any(value, &["panels", "rows", "elements", "schemaVersion"]) && value["spec"].is_null();
    let [api_version, kind] = ["apiVersion", "kind"].map(|field| value[field].as_str().unwrap_or_default());

    // Of any group, since forks of the Prometheus operator serve the same kind in their own.
    if kind == "PrometheusRule" {
        from_prometheus(&value["spec"], value["metadata"]["name"].as_str().unwrap_or("Prometheus"))
    } else if api_version.starts_with("dashboard.grafana.app/")
        || is_dashboard(value)
        || is_dashboard(&value["dashboard"])
    {
        let converted = dashboard::from_json(value, args.folder.as_deref())?;
        Ok(Some(Conversion { found: vec![found(dashboard::id(), converted, args)], notes: Vec::new() }))
    } else if !kind.is_empty() {
        Ok(None)
    } else if value["apiVersion"].is_number() || has_any(&value["groups"][0], &["folder", "orgId"]) {
        let mut export = value.clone();
        let groups = export.get_mut("groups").and_then(Value::as_array_mut).into_iter().flatten();
        for (group, folder) in groups.filter_map(Value::as_object_mut).zip(args.folder.iter().cycle()) {
            group.insert("folder".to_owned(), folder.replace('$', "$$").into());
        }
        let export = rule::from_export(&export);
        rules((export.rules, export.notes))
    } else if value["groups"].is_array() {
        from_prometheus(value, "Prometheus")
    } else {
        Ok(None)
    }
}

fn found_rule(mut converted: Converted, args: &Args) -> Found {
    if let Some(release) = args.grafana_version {
        converted.notes.extend(rule::fit_release(&mut converted.spec, release));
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
    Found { kind, title, id, imported: Imported { spec, annotations, warnings: notes } }
}
