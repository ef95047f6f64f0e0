//! Dashboards that were exported from SigNoz, as manifests.

use bowline_engine::Observed;
use bowline_engine::adapter::Imported;
use bowline_engine::tooling::import::{Conversion, Document, Found, Importer, Outcome};
use serde_json::{Value, json};

use crate::kinds::{Dashboard, Object};
use crate::template::{self, Template};

#[derive(Debug, clap::Args)]
#[group(skip)]
struct Args {
    /// The ProviderConfig that SigNoz's dashboards name
    #[arg(long, value_name = "NAME", default_value = "signoz")]
    provider_config: String,
}

pub fn importer() -> Importer {
    Importer::new("SigNoz's dashboard JSON", "SigNoz dashboard", convert)
}

fn convert(Document { value, .. }: Document<'_>, args: &Args) -> Outcome {
    // The API's answer wraps the dashboard.
    let value = value.get("data").filter(|_| value["status"] == "success").unwrap_or(value);
    if value["widgets"].is_array() && value["panels"].is_null() {
        return Err("this dashboard has a format that SigNoz's current API does not take; import it in SigNoz's UI, and export it again".to_owned());
    }
    if !value["schemaVersion"].is_string() || !value["spec"]["display"].is_object() {
        return Ok(None);
    }
    let title = value["spec"]["display"]["name"].as_str().unwrap_or_default().to_owned();
    let mut template =
        Template::within(&json!({"objectTemplate": {"spec": value}})).map_err(|finding| finding.message)?;
    template.fields.remove("source");
    template.fields.retain(|name, field| !(name == "name" && (field.is_null() || field == "")));
    let mut body = Value::Object(template.fields);
    Dashboard.take_mark(&mut body);

    let facts = Dashboard.facts();
    let (id, observed) = (
        body["name"].to_string(),
        Observed { title: template::label(&title), body: Some(body), ..Observed::default() },
    );
    // A file names no object on a server, so the manifest is pinned to none.
    let mut imported = Imported {
        annotations: Default::default(),
        ..crate::import::manifest(&Dashboard, &(facts.shape)(), &observed)
    };
    imported.spec["providerConfigRef"] = json!({"name": args.provider_config});
    let found = Found { kind: facts.id(), title, id, namespace: None, imported };
    Ok(Some(Conversion { found: vec![found], ..Conversion::default() }))
}
