//! Prometheus's rule files and PrometheusRule resources.

use bowline_engine::Key;
use bowline_engine::tooling::import::{Conversion, Found};
use bowline_prometheus::logql;
use serde_json::{Value, json};

use super::{Args, DEFAULT_DATASOURCE, found_rule};
use crate::prometheus::{self, Outcome, Target};
use crate::{FolderPath, json};

pub(super) fn from_file(file: &Value, args: &Args) -> Conversion {
    convert(file, None, args)
}

pub(super) fn from_resource(resource: &Value, args: &Args) -> Conversion {
    let [namespace, name] = ["namespace", "name"].map(|field| json::text(&resource["metadata"][field]));
    convert(&resource["spec"], Some(&Key::new(namespace, name)).filter(|_| !name.is_empty()), args)
}

fn convert(file: &Value, object: Option<&Key>, args: &Args) -> Conversion {
    let own_folder = FolderPath(vec![object.map_or("Prometheus", |key| &key.name).to_owned()]).to_string();
    let folder = args.folder.as_ref().unwrap_or(&own_folder);
    let converted =
        prometheus::convert(file, &Target { folder, datasource: &args.datasource, object, ..Target::default() });
    let mut conversion = Conversion { notes: converted.notes, ..Conversion::default() };
    for entry in converted.rules {
        match (entry.outcome, entry.written) {
            (Outcome::Bad(problem), _) => conversion.errors.push(format!("{} is left out: it {problem}", entry.label)),
            (Outcome::Converted(mut converted), Some(rule)) => {
                if args.datasource == DEFAULT_DATASOURCE && logql::is_logql(&rule.expr) {
                    converted.notes.push(
                        "its query is LogQL, which Prometheus cannot answer; name a Loki with --datasource".to_owned(),
                    );
                }
                // Rules share a name and differ in their labels, so a name with those needs no look at the others.
                let values = rule.labels.iter().map(|(_, value)| value.as_str()).filter(|value| !value.contains("{{"));
                conversion.found.push(Found {
                    title: [rule.name.as_str()].into_iter().chain(values).collect::<Vec<_>>().join(" "),
                    id: json!([object, entry.group, rule.name, rule.labels, rule.expr]).to_string(),
                    namespace: object.map(|key| key.namespace.clone()).filter(|namespace| !namespace.is_empty()),
                    ..found_rule(converted, args)
                });
            }
            _ => {}
        }
    }
    if conversion.found.iter().any(|found| found.imported.spec["record"].is_null()) {
        conversion.notes.push(
            "a query that fails raises no alert, as in Prometheus; set execErrState: Error on a rule to hear of that"
                .to_owned(),
        );
    }
    conversion
}
