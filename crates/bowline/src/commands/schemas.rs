//! `bowline schemas`: the kinds' JSON Schemas, for editors and kubeconform.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use bowline_engine::Registry;
use bowline_engine::registry::Registered;
use serde_json::{Value, json};

use super::saving;
use crate::terminal;

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write GROUP/KIND_VERSION.json and all.json here [default: print all.json]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub fn run(args: &Args, registry: &Registry) -> Result<ExitCode> {
    let schemas = Vec::from_iter(registry.kinds().iter().map(|kind| (&kind.kind.id.api, schema(kind))));
    // A file may hold other kinds too, which this leaves to other schemas.
    let cases = schemas.iter().map(|(api, schema)| {
        let names = json!({"apiVersion": {"const": api.api_version}, "kind": {"const": api.kind}});
        json!({"if": {"type": "object", "required": ["apiVersion", "kind"], "properties": names}, "then": schema})
    });
    let all = format!("{}\n", json!({"$schema": DRAFT, "title": "Bowline's kinds", "allOf": cases.collect::<Value>()}));
    let Some(folder) = &args.output_dir else { return Ok(terminal::print(&all).map(|()| ExitCode::SUCCESS)?) };
    for (api, mut schema) in schemas {
        let group = folder.join(&api.group);
        std::fs::create_dir_all(&group).with_context(|| format!("cannot make {}", group.display()))?;
        schema["$schema"] = DRAFT.into();
        let path = group.join(format!("{}_{}.json", api.kind.to_lowercase(), api.version));
        saving::save(&path, &format!("{schema:#}\n"), true)?;
    }
    saving::save(&folder.join("all.json"), &all, true)?;
    terminal::note(format!("Wrote {} to {}.", terminal::count(registry.kinds().len() + 1, "schema"), folder.display()));
    Ok(ExitCode::SUCCESS)
}

fn schema(kind: &Registered) -> Value {
    let version = kind.crd().spec.versions.into_iter().next();
    let mut schema = json!(version.and_then(|version| version.schema?.open_api_v3_schema).unwrap_or_default());
    translate(&mut schema);
    let api = &kind.kind.id.api;
    schema["properties"]["apiVersion"] = json!({"type": "string", "enum": [api.api_version]});
    schema["properties"]["kind"] = json!({"type": "string", "enum": [api.kind]});
    schema["properties"]["metadata"] = json!({"type": "object"});
    schema
}

/// Says in JSON Schema what Kubernetes says with its extensions, or does without being told.
fn translate(schema: &mut Value) {
    let Value::Object(fields) = schema else { return };
    let is_set = |name: &str| fields.get(name) == Some(&Value::Bool(true));
    let (is_open, is_nullable) = (is_set("x-kubernetes-preserve-unknown-fields"), is_set("nullable"));
    if is_set("x-kubernetes-int-or-string") {
        fields.insert("type".into(), json!(["integer", "string"]));
    }
    if fields.contains_key("properties") && !is_open {
        fields.entry("additionalProperties").or_insert(false.into());
    }
    if let Some(only @ Value::String(_)) = fields.get_mut("type").filter(|_| is_nullable) {
        *only = json!([only.take(), "null"]);
    }
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if fields.remove(flag) == Some(true.into())
            && let Some(number) = fields.remove(bound)
        {
            fields.insert(flag.into(), number);
        }
    }
    // The API server fills in a default before it asks for a required field.
    let properties = fields.get("properties").cloned().unwrap_or_default();
    if let Some(Value::Array(required)) = fields.get_mut("required") {
        required.retain(|name| properties[name.as_str().unwrap_or_default()]["default"].is_null());
    }
    fields.retain(|name, _| !name.starts_with("x-kubernetes-") && !matches!(name.as_str(), "nullable" | "format"));
    for (name, field) in fields {
        match (name.as_str(), field) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(translate),
            ("items" | "additionalProperties", inner) => translate(inner),
            _ => {}
        }
    }
}
