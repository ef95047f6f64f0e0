//! `bowline import file`: Grafana's and Prometheus's own formats as manifests.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::adapter::ADOPT;
use bowline_engine::{KindId, Registry};
use bowline_grafana::{Converted, FolderPath, Release, dashboard, rule};
use serde_json::{Value, json};

use super::prometheus::{self, Target};
use super::{Destination, Entry, Names};
use crate::manifest::{self, Dialect, Manifest};
use crate::terminal;

const RELABELLED: &str = "adopting the rule adds the label createdby and the cluster's label unless it has them, which resets its alerts; bowline diff shows whether it does";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The namespace to write into the manifests [default: none]
    #[arg(short, long, value_parser = crate::commands::parse_namespace)]
    namespace: Option<String>,
    /// The Grafana folder [default: an export's own; a PrometheusRule's name; none for a dashboard]
    #[arg(long)]
    folder: Option<String>,
    /// The datasource that Prometheus rules ask
    #[arg(long, value_name = "UID", default_value = "grafanacloud-prom")]
    datasource: String,
    /// Leave out of rules what this release of Grafana lacks, such as 11.6 [default: the newest]
    #[arg(long, value_name = "VERSION")]
    grafana_version: Option<Release>,
    /// Let the resources take over objects that already have these uids in Grafana
    #[arg(long)]
    adopt: bool,
    #[command(flatten)]
    destination: Destination,
}

/// The specs that one document gave, all of one kind, and what it held besides.
struct Yield {
    kind: KindId,
    specs: Vec<Converted>,
    notes: Vec<String>,
}

pub async fn run(args: Args, registry: &Registry) -> Result<ExitCode> {
    let (documents, unread) = manifest::load(&args.paths, Dialect::Modern);
    unread.iter().for_each(|diagnostic| terminal::note(diagnostic.to_string()));
    let (mut failures, mut found) = (unread.len(), Vec::new());
    for document in &documents {
        match convert(document, &args) {
            Ok(Some(Yield { kind, specs, notes })) => {
                notes.iter().for_each(|note| terminal::note(format!("{}: warning: {note}", document.location())));
                found.extend(specs.into_iter().map(|spec| (kind.clone(), spec)));
            }
            Ok(None) => terminal::note(format!("{}: passed over {}", document.location(), document.label())),
            Err(cause) => {
                failures += 1;
                terminal::note(format!("{}: error: {cause}", document.location()));
            }
        }
    }
    if found.is_empty() {
        anyhow::bail!(
            "found nothing to import; this reads dashboard JSON, Grafana's alert exports and Prometheus rules"
        );
    }

    for (_, converted) in found.iter_mut().filter(|(kind, _)| *kind == rule::id()) {
        converted
            .notes
            .extend(args.grafana_version.into_iter().flat_map(|old| rule::fit_release(&mut converted.spec, old)));
        if args.adopt && converted.spec["record"].is_null() {
            converted.notes.push(RELABELLED.to_owned());
        }
    }

    let mut names: HashMap<KindId, Names> = HashMap::new();
    found.iter().for_each(|(kind, converted)| names.entry(kind.clone()).or_default().expect(&converted.title));
    let entry = |(kind, Converted { title, spec, notes }): (KindId, Converted)| {
        // Rules often share a title and differ only in their severity.
        let id = json!([title, spec["uid"], spec["folder"], spec["ruleGroup"], spec["labels"]]).to_string();
        let name = names.entry(kind.clone()).or_default().give(&kind, &title, &id);
        let annotations = args.adopt.then(|| (ADOPT.to_owned(), "true".to_owned())).into_iter().collect();
        Entry { kind, name, spec, annotations, notes }
    };
    let entries = found.into_iter().map(entry).collect();
    args.destination.deliver(entries, args.namespace.as_deref(), registry, failures).await
}

/// `None` for a Kubernetes resource of another kind.
fn convert(document: &Manifest, args: &Args) -> Result<Option<Yield>, String> {
    let value = &document.value;
    let rules = |(specs, notes)| Ok(Some(Yield { kind: rule::id(), specs, notes }));
    let from_prometheus = |file: &Value, own_folder: &str| {
        let folder = args.folder.clone().unwrap_or_else(|| FolderPath(vec![own_folder.to_owned()]).to_string());
        rules(prometheus::convert(file, &Target { folder: &folder, datasource: &args.datasource }))
    };
    let has_any = |value: &Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let is_dashboard =
        |value: &Value| has_any(value, &["panels", "rows", "elements", "schemaVersion"]) && value["spec"].is_null();

    if document.kind() == "PrometheusRule" {
        from_prometheus(&value["spec"], value["metadata"]["name"].as_str().unwrap_or("Prometheus"))
    } else if document.api_version().starts_with("dashboard.grafana.app/")
        || is_dashboard(value)
        || is_dashboard(&value["dashboard"])
    {
        let converted = dashboard::from_json(value, args.folder.as_deref())?;
        Ok(Some(Yield { kind: dashboard::id(), specs: vec![converted], notes: Vec::new() }))
    } else if !document.kind().is_empty() {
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
        Err("this is no Grafana dashboard, Grafana alert export or Prometheus rule file".to_owned())
    }
}
