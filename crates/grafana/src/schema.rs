//! The CRDs, from the spec types.

use std::collections::BTreeMap;

use bowline_engine::KindId;
use bowline_engine::registry::Finding;
use bowline_engine::schema::{column, condition_column};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinition, JSONSchemaProps, JSONSchemaPropsOrArray,
};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::json;

/// What `spec.uid` may hold before its placeholders are filled in.
pub(crate) const UID_PATTERN: &str = r"^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$";

/// Whether Grafana takes `text` as a uid.
pub(crate) fn is_uid(text: &str) -> bool {
    (1..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Refuses a `spec.uid` that Grafana would.
pub(crate) fn check_uid(uid: Option<&str>) -> Option<Finding> {
    let uid = uid.filter(|uid| !is_uid(uid))?;
    Some(Finding::error("spec.uid", format!("{uid:?} is no uid; use at most 40 letters, digits, - and _")))
}

/// An object that the API server stores as it is given.
pub(crate) fn any_object(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

/// The schema of `T`, as Kubernetes takes it.
pub(crate) fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(structural));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    json::take(&mut schema, "$schema");
    json::take(&mut schema, "title");
    schema
}

/// The CRD of a kind whose spec has the fields of `T` and those in `more`, which the public `T`
/// cannot gain without a break. `columns` follow `Ready` and its reason.
pub(crate) fn crd<T: JsonSchema>(
    id: &KindId,
    short_names: &[&str],
    columns: Vec<Value>,
    mut more: Value,
    mut status: Value,
) -> CustomResourceDefinition {
    let mut spec = of::<T>();
    let description = json::take(&mut spec, "description");
    json::fields(&mut spec["properties"]).append(json::fields(&mut more));
    json::set(&mut spec, "description", "What should be in Grafana.");

    json::set(&mut status, "uid", json!({"type": "string", "description": "The object's uid in Grafana."}));
    json::set(&mut status, "url", json!({"type": "string", "description": "The object's page in Grafana."}));

    let wide = |mut column: Value| {
        json::set(&mut column, "priority", 1);
        column
    };
    let mut all = vec![condition_column("Ready", "Ready", "status"), condition_column("Reason", "Ready", "reason")];
    all.extend(columns);
    all.extend([
        wide(column("UID", "string", ".status.uid")),
        wide(column("URL", "string", ".status.url")),
        wide(condition_column("Message", "Ready", "message")),
        column("Age", "date", ".metadata.creationTimestamp"),
    ]);
    let status = json!({"type": "object", "properties": status});
    bowline_engine::schema::crd(id, json::text(&description), short_names, all.into(), spec, status)
}

/// Changes the schema of the object at `path` in the spec, or of its items if it is a list.
fn edit(crd: &mut CustomResourceDefinition, path: &[&str], change: impl FnOnce(&mut JSONSchemaProps)) {
    fn field<'a>(schema: &'a mut JSONSchemaProps, name: &&str) -> Option<&'a mut JSONSchemaProps> {
        let field = schema.properties.as_mut()?.get_mut(*name)?;
        if field.items.is_none() {
            return Some(field);
        }
        match field.items.as_mut()? {
            JSONSchemaPropsOrArray::Schema(item) => Some(item),
            JSONSchemaPropsOrArray::Schemas(_) => None,
        }
    }
    let root = crd.spec.versions.first_mut().and_then(|version| version.schema.as_mut()?.open_api_v3_schema.as_mut());
    if let Some(schema) = root.and_then(|root| ["spec"].iter().chain(path).try_fold(root, field)) {
        change(schema);
    }
}

/// Adds `fields` to the object at `path` in the spec.
pub(crate) fn extend(crd: &mut CustomResourceDefinition, path: &[&str], fields: Value) {
    let fields: BTreeMap<_, _> = serde_json::from_value(fields).expect("the schema is written in this program");
    edit(crd, path, |schema| schema.properties.get_or_insert_default().extend(fields));
}

/// Makes a field of the spec required.
pub(crate) fn require(crd: &mut CustomResourceDefinition, field: &str) {
    edit(crd, &[], |schema| schema.required.get_or_insert_default().push(field.to_owned()));
}

/// Kubernetes takes one type for each field, and drops a null where a field is optional. No
/// default is stored, so that a manifest reads back as it was written.
fn structural(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.remove("default");
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_described(path: &str, schema: &Value) {
        assert!(
            schema["type"].is_string() || schema["x-kubernetes-int-or-string"] == true,
            "{path} has no single type"
        );
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            assert!(field["description"].is_string(), "{path}.{name} has no description");
            assert_described(&format!("{path}.{name}"), field);
        }
        if schema["items"].is_object() {
            assert_described(path, &schema["items"]);
        }
    }

    #[test]
    fn every_field_has_one_type_and_a_description() {
        let registry = bowline_engine::Registry::new(vec![crate::backend(&crate::Flags::default())]);
        let ours: Vec<_> = registry.kinds().iter().filter(|known| known.kind.adapter().is_some()).collect();
        assert_eq!(ours.len(), 9);
        for known in ours {
            let crd = json::of(known.crd());
            assert_described(
                known.kind.id.name(),
                &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"],
            );
        }
    }
}
