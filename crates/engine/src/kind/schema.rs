//! The parts of a CRD that all kinds share.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinition, CustomResourceSubresourceStatus, JSONSchemaProps,
};
use serde_json::{Value, json};

use crate::KindId;
use crate::remote::connection::ConnectionKinds;

/// What the controls accept as a duration.
pub const DURATION_PATTERN: &str = r"^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$";

/// A CRD from JSON schemas. `spec` is required; `columns` is a list of printer columns.
///
/// # Panics
/// If a schema or a column is malformed, which no input can cause and `bowline crds` shows.
pub fn crd(
    id: &KindId,
    description: &str,
    short_names: &[&str],
    columns: Value,
    spec: Value,
    status: Value,
) -> CustomResourceDefinition {
    let api = &id.api;
    let mut crd = json!({
        "metadata": { "name": id.full_name() },
        "spec": {
            "group": api.group,
            "scope": if id.namespaced { "Namespaced" } else { "Cluster" },
            "names": {
                "kind": api.kind,
                "listKind": format!("{}List", api.kind),
                "plural": api.plural,
                "singular": api.kind.to_lowercase(),
                "shortNames": (!short_names.is_empty()).then_some(short_names),
            },
            "versions": [{
                "name": api.version,
                "served": true,
                "storage": true,
                "subresources": { "status": {} },
                "additionalPrinterColumns": columns,
                "schema": { "openAPIV3Schema": { "type": "object", "description": description, "required": ["spec"] } },
            }],
        },
    });
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] =
        Value::from_iter([("spec", spec), ("status", status)]);
    serde_json::from_value(crd).expect("the CRD is written in this program")
}

/// A printer column.
pub fn column(name: &str, type_: &str, json_path: &str) -> Value {
    json!({ "name": name, "type": type_, "jsonPath": json_path })
}

/// A printer column that shows one field of a condition.
pub fn condition_column(name: &str, condition: &str, field: &str) -> Value {
    column(name, "string", &format!(".status.conditions[?(@.type==\"{condition}\")].{field}"))
}

fn props(schema: Value) -> JSONSchemaProps {
    serde_json::from_value(schema).expect("the schema is written in this program")
}

/// Adds `fields` to the top-level property `section`, leaving those that the kind defines.
pub(super) fn extend(
    crd: &mut CustomResourceDefinition,
    section: &str,
    fields: Value,
    finish: impl Fn(&mut JSONSchemaProps),
) {
    let roots = crd.spec.versions.iter_mut().filter_map(|version| version.schema.as_mut()?.open_api_v3_schema.as_mut());
    for root in roots {
        let section = root
            .properties
            .get_or_insert_default()
            .entry(section.to_owned())
            .or_insert_with(|| props(json!({ "type": "object" })));
        for (name, schema) in fields.as_object().into_iter().flatten() {
            section.properties.get_or_insert_default().entry(name.clone()).or_insert_with(|| props(schema.clone()));
        }
        finish(section);
    }
}

/// Puts the kind in the category `bowline`, for `kubectl get bowline`.
pub(crate) fn categorise(crd: &mut CustomResourceDefinition) {
    let categories = crd.spec.names.categories.get_or_insert_default();
    if !categories.iter().any(|category| category == "bowline") {
        categories.push("bowline".to_owned());
    }
}

/// Adds `interval`, `retryInterval`, `timeout`, `suspend` and `reclaimPolicy` to the spec.
pub fn add_controls(crd: &mut CustomResourceDefinition) {
    let duration = |description: &str| json!({ "type": "string", "maxLength": 64, "pattern": DURATION_PATTERN, "description": description });
    let fields = json!({
        "interval": duration("How often drift is looked for and undone. Defaults to the operator's setting (10m)."),
        "retryInterval": duration("The wait after a failure that may heal. Defaults to `interval` if that is set, else to the operator's setting (1m)."),
        "timeout": duration("The limit for one reconcile. Defaults to the operator's setting (30s)."),
        "suspend": { "type": "boolean", "description": "While true, the remote object is not changed, and deleting this resource leaves it in place." },
        "reclaimPolicy": {
            "type": "string", "enum": ["Delete", "Orphan"], "default": "Delete",
            "description": "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it.",
        },
    });
    extend(crd, "spec", fields, |_| {});
}

/// Adds the field that names a connection to the spec.
pub fn add_connection_ref(crd: &mut CustomResourceDefinition, kinds: &ConnectionKinds) {
    let (namespaced, cluster) = (kinds.namespaced.name(), kinds.cluster.name());
    let otherwise = if kinds.required { "" } else { " Without it, the operator's default connection is used." };
    let fields = json!({ kinds.field: {
        "type": "object",
        "description": format!("The {namespaced} in this namespace, or the {cluster}, that reaches the backend.{otherwise}"),
        "required": ["name"],
        "properties": {
            "name": { "type": "string", "minLength": 1, "maxLength": 253, "description": "Its name." },
            "kind": { "type": "string", "enum": [namespaced, cluster], "default": namespaced, "description": "Its kind." },
        },
    }});
    extend(crd, "spec", fields, |spec| {
        if kinds.required && !spec.required.iter().flatten().any(|field| field == kinds.field) {
            spec.required.get_or_insert_default().push(kinds.field.to_owned());
        }
    });
}

/// Adds the status subresource, `conditions` and an `observedGeneration` that starts at -1, so
/// that no tool takes a fresh object for healthy.
pub fn add_common_status(crd: &mut CustomResourceDefinition) {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let fields = json!({
        "observedGeneration": { "type": "integer", "format": "int64", "description": "The generation that this status describes; -1 before the first reconcile." },
        "conditions": {
            "type": "array",
            "description": "The resource's state. `Ready` sums it up.",
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["type"],
            "items": {
                "type": "object",
                "required": ["type", "status"],
                "properties": {
                    "type": text("The aspect described."),
                    "status": { "type": "string", "enum": ["True", "False", "Unknown"], "description": "Whether it holds." },
                    "reason": text("The cause, in one word."),
                    "message": text("The cause and what to do about it."),
                    "observedGeneration": { "type": "integer", "format": "int64", "description": "The generation judged." },
                    "lastTransitionTime": { "type": "string", "format": "date-time", "description": "When `status` last changed." },
                },
            },
        },
    });
    extend(crd, "status", fields, |status| {
        status.nullable = None;
        status.default = props(json!({ "default": { "observedGeneration": -1 } })).default;
        status.description.get_or_insert_with(|| "What the operator last saw.".to_owned());
    });
    for version in &mut crd.spec.versions {
        version.subresources.get_or_insert_default().status = Some(CustomResourceSubresourceStatus(json!({})));
    }
}

/// For a kind whose controller is off: with nobody to raise `observedGeneration` from -1, Helm and
/// Flux would wait for its objects forever.
pub(crate) fn expect_no_status(crd: &mut CustomResourceDefinition) {
    extend(crd, "status", Value::Null, |status| status.default = None);
}

/// Adds the status fields of kinds that mirror a remote object.
pub(crate) fn add_record(crd: &mut CustomResourceDefinition) {
    let fields = json!({
        "remote": record(),
        "lastForceSync": { "type": "string", "description": "The last value of the `force-sync` annotation that was acted on." },
        "reconciledAt": { "type": "string", "format": "date-time", "description": "When this status last changed. A check that finds nothing to do does not move it." },
    });
    extend(crd, "status", fields, |_| {});
}

/// The schema of [`Record`](crate::record::Record).
fn record() -> Value {
    let fields = [
        ("id", "The object's id in the backend."),
        ("endpoint", "The server that has the object."),
        ("organisation", "The organisation that has the object, where a server has several."),
        (
            "connection",
            "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one.",
        ),
        ("install", "The install of Bowline that wrote this."),
        ("hold", "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."),
        ("asked", "The id that the spec asked for."),
        ("identity", "The name by which the backend knows the object."),
        ("mark", "The ownership mark on the object."),
        ("incarnation", "Tells the object from a later one with the same id."),
        ("revision", "The backend's version of the object."),
        ("rendered", "The fingerprint of what was last sent."),
        ("observed", "The fingerprint of what the backend then returned."),
        ("basis", "The fingerprint of all that rendering depended on."),
    ];
    let mut properties = Value::from_iter(
        fields.map(|(name, description)| (name, json!({ "type": "string", "description": description }))),
    );
    properties["verified"] = json!({ "type": "boolean", "description": "Whether the object was compared with the spec when it was last read." });
    json!({ "type": "object", "description": "Where the remote object is, and what was last written to it.", "properties": properties })
}
