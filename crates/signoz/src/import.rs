//! Turns an object in SigNoz into the spec of a resource that adopts it.

use bowline_engine::Observed;
use bowline_engine::adapter::{Imported, Naming};
use serde_json::{Value, json};

use crate::kinds::Object;
use crate::shape::Shape;
use crate::{PIN, credentials, template};
use bowline_engine::values::Path;

pub const WHERE_VALUES_ARE: &str = "their values are in SigNoz";

pub fn manifest(object: &dyn Object, shape: &Shape, observed: &Observed) -> Imported {
    let facts = object.facts();
    let mut imported = Imported { spec: json!({}), ..Imported::default() };
    let mut body = observed.body.clone().unwrap_or_default();
    object.export(&mut body, &mut imported.spec);
    bowline_engine::placeholders::escape(&mut body);
    let misfit = shape.misfits(&body).into_iter().next();

    if facts.holds_credentials {
        let secret = template::label(&format!("signoz-{}", observed.title));
        extract_credentials(&mut body, &secret, &mut imported);
    }
    imported.spec["objectTemplate"] = match misfit {
        None => json!({"spec": body}),
        Some(misfit) => {
            let (path, flaw) = (misfit.path, misfit.flaw);
            imported.warnings.push(format!("written as jsonSpec, since in the typed form {path} {flaw}"));
            let mut template = template::Template { fields: Default::default(), typed: true };
            template.fields.extend(body.as_object().cloned().unwrap_or_default());
            // What only the typed form may leave out has to be spelt out here.
            object.complete(&mut template, &observed.title);
            json!({"jsonSpec": format!("{:#}\n", Value::Object(template.fields))})
        }
    };
    if facts.naming == Naming::ServerDuplicates {
        imported.annotations.insert(PIN.to_owned(), observed.id.clone());
    }
    imported
}

/// Replaces each credential in `body` by a reference to a key of the Secret `secret`.
fn extract_credentials(body: &mut Value, secret: &str, imported: &mut Imported) {
    let mut references = Vec::new();
    let mut keys: Vec<String> = Vec::new();
    for (path, _) in credentials::find(body) {
        let Some((field, parents)) = path.0.split_last() else { continue };
        match body.pointer_mut(&Path(parents.to_vec()).pointer()) {
            Some(Value::Object(fields)) => drop(fields.remove(field)),
            // An item of a list keeps its place.
            _ => credentials::mask(body, &path.pointer()),
        }
        let mut key = field.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        if keys.contains(&key) {
            key = format!("{key}-{}", keys.len() + 1);
        }
        let from = json!({"secretKeyRef": {"name": secret, "key": key}});
        references.push(json!({"path": path.to_string(), "valueFrom": from}));
        keys.push(key);
    }
    if !references.is_empty() {
        imported.spec["valuesFrom"] = json!(references);
        let keys = keys.join(", ");
        imported.warnings.push(format!("create the Secret {secret:?} with the keys {keys}; {WHERE_VALUES_ARE}"));
    }
}
