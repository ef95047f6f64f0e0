//! The CRDs of connection kinds.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::KindId;
use crate::kind::schema::{self, column, condition_column};
use crate::remote::connection::ConnectionKinds;

fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn exactly_one(first: &str, second: &str) -> Value {
    json!([{ "rule": format!("has(self.{first}) != has(self.{second})"), "message": format!("set exactly one of {first} and {second}") }])
}

fn key_ref(description: &str) -> Value {
    json!({
        "type": "object",
        "description": description,
        "required": ["name", "key"],
        "properties": {
            "name": text("The object's name."),
            "key": text("The key within it."),
            "optional": { "type": "boolean", "description": "Has no effect: the connection is not ready until the key exists." },
        },
    })
}

fn given(description: &str) -> Value {
    json!({
        "type": "object",
        "description": description,
        "x-kubernetes-validations": exactly_one("value", "valueFrom"),
        "properties": {
            "value": text("The value, written out."),
            "valueFrom": {
                "type": "object",
                "description": "Where the value is kept. A change takes effect without a restart.",
                "x-kubernetes-validations": exactly_one("secretKeyRef", "configMapKeyRef"),
                "properties": { "secretKeyRef": key_ref("A key of a Secret."), "configMapKeyRef": key_ref("A key of a ConfigMap.") },
            },
        },
    })
}

/// The CRD of `id`, which is one of `kinds`. `types` names the backends that share them.
pub(super) fn build(kinds: &ConnectionKinds, id: &KindId, types: &[&str]) -> CustomResourceDefinition {
    let mut header = given("A credential that is sent in a header.");
    header["properties"]["name"] = text(&format!("The header's name. Defaults to `{}`.", kinds.header));
    let usual = kinds.scheme.map(|scheme| format!(" Defaults to `{scheme}` unless `name` is set.")).unwrap_or_default();
    header["properties"]["scheme"] = text(&format!("A word that is put before the value.{usual}"));
    let mut spec = json!({
        "type": "object",
        "description": "Where the server is and how to authenticate.",
        "required": ["endpoint", "auth"],
        "properties": {
            "endpoint": given("The server's base URL, `http://` or `https://`. A path is kept."),
            "auth": { "type": "object", "description": "How to authenticate.", "required": ["header"], "properties": { "header": header } },
            "tls": {
                "type": "object",
                "description": "How the server's certificate is checked.",
                "properties": {
                    "caSecretRef": key_ref("A key of a Secret with PEM certificates, which replace the system's roots."),
                    "insecureSkipVerify": { "type": "boolean", "description": "Accept any certificate." },
                },
            },
        },
    });
    let mut columns = vec![
        condition_column("Ready", "Ready", "status"),
        condition_column("Reason", "Ready", "reason"),
        column("Age", "date", ".metadata.creationTimestamp"),
    ];
    if kinds.typed {
        spec["required"] = json!(["type", "endpoint", "auth"]);
        spec["properties"]["type"] =
            json!({ "type": "string", "enum": types, "description": "The backend that it reaches." });
        let auth = &mut spec["properties"]["auth"];
        auth["required"] = Value::Null;
        auth["x-kubernetes-validations"] = exactly_one("header", "basic");
        auth["properties"]["basic"] = json!({
            "type": "object",
            "description": "Basic authentication.",
            "required": ["username", "password"],
            "properties": { "username": given("The user name."), "password": given("The password.") },
        });
        columns.insert(0, column("Type", "string", ".spec.type"));
    }
    let description = if id.namespaced {
        "How resources in this namespace reach a backend. Its Secrets and ConfigMaps are in this namespace too."
    } else {
        spec["properties"]["allowedNamespaces"] = json!({
            "type": "array",
            "description": "The namespaces whose resources may use it; a name may end in `*`. Without the field, all may; with an empty list, none.",
            "items": { "type": "string", "minLength": 1 },
        });
        "How resources in any namespace reach a backend. Its Secrets and ConfigMaps are in the operator's namespace."
    };
    let status = json!({
        "type": "object",
        "properties": { "observedRefVersions": {
            "type": "object",
            "description": "The version of each Secret and ConfigMap that was read, by kind and then by `namespace/name`.",
            "additionalProperties": { "type": "object", "additionalProperties": { "type": "string" } },
        }},
    });
    let mut crd = schema::crd(id, description, &[], columns.into(), spec, status);
    schema::add_common_status(&mut crd);
    crd
}
