//! The CRD of a kind. The engine adds the controls, the provider config and the conditions.

use bowline_engine::schema::{self, column, condition_column};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::json;

use crate::kinds::Object;
use bowline_engine::values;

pub fn build(object: &dyn Object) -> CustomResourceDefinition {
    let facts = object.facts();
    let shape = (facts.shape)()
        .required()
        .doc("The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent.");
    let mut spec = json!({
        "type": "object",
        "description": format!("The {} to keep in SigNoz.", facts.noun),
        "required": ["objectTemplate"],
        "properties": {
            "objectTemplate": {
                "type": "object",
                "description": "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`.",
                "minProperties": 1,
                "maxProperties": 1,
                "properties": {
                    "jsonSpec": {
                        "type": "string",
                        "minLength": 1,
                        "description": "The request body as JSON text, which SigNoz alone judges.",
                    },
                },
            },
            "valuesFrom": values::schema("the template, in either form,", "config.spec.url"),
        },
    });
    spec["properties"]["objectTemplate"]["properties"]["spec"] = shape.openapi();
    if let Some((name, schema)) = object.own_field() {
        spec["properties"][name] = schema;
    }
    let rules = shape.rules_without_values();
    if !rules.is_empty() {
        spec["x-kubernetes-validations"] = json!(rules);
    }
    let status = json!({
        "type": "object",
        "properties": {
            "signozResource": {
                "type": "object",
                "description": "The object in SigNoz, once it is created or adopted.",
                "properties": {"id": {"type": "string", "description": "The id that SigNoz gave it."}},
            },
            "observedHash": {
                "type": "string",
                "description": "A hash of what the template means, whatever its form or layout.",
            },
        },
    });
    let columns = json!([
        condition_column("Ready", "Ready", "status"),
        condition_column("Reason", "Ready", "reason"),
        column("ID", "string", ".status.signozResource.id"),
        column("Age", "date", ".metadata.creationTimestamp"),
    ]);
    schema::crd(&facts.id(), facts.description, &[], columns, spec, status)
}
