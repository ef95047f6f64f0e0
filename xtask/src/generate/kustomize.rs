//! The kustomize component that tells which fields name a ConfigMap or a Secret.

use serde_json::{Value, json};

use super::{Files, binary::Bowline, yaml};

const FOLDER: &str = "deploy/kustomize";
const REFERENCES: [(&str, [&str; 2]); 2] =
    [("ConfigMap", ["configMapRef", "configMapKeyRef"]), ("Secret", ["secretRef", "secretKeyRef"])];

pub fn component(bowline: &Bowline) -> anyhow::Result<Files> {
    let named = |(target, fields): (&str, [&str; 2])| {
        let mut specs = Vec::new();
        // A cluster-scoped resource's references lead to the operator's namespace, or state their own.
        for crd in bowline.crds().into_iter().filter(|crd| crd.namespaced()) {
            let (schema, mut paths) = (&crd.0["spec"]["versions"][0]["schema"]["openAPIV3Schema"], Vec::new());
            find(&schema["properties"]["spec"], "spec", &fields, &mut paths);
            specs.extend(paths.iter().map(|path| json!({"group": crd.group(), "kind": crd.kind(), "path": path})));
        }
        json!({"kind": target, "version": "v1", "fieldSpecs": specs})
    };
    let component = json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "configurations": ["name-references.yaml"],
    });
    Ok(Files::from([
        (format!("{FOLDER}/kustomization.yaml"), yaml([component])?),
        (format!("{FOLDER}/name-references.yaml"), yaml([json!({"nameReference": REFERENCES.map(named)})])?),
    ]))
}

/// Adds the path of the name in each of `fields`. Kustomize passes through lists by itself.
fn find(schema: &Value, path: &str, fields: &[&str], paths: &mut Vec<String>) {
    let schema = schema.get("items").unwrap_or(schema);
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        if fields.contains(&name.as_str()) && inner["properties"]["name"].is_object() {
            paths.push(format!("{path}/{name}/name"));
        } else {
            find(inner, &format!("{path}/{name}"), fields, paths);
        }
    }
}
