//! Which pipeline a resource means, and whether it may change it.

use bowline_engine::{Id, Resource, adapter::ADOPT};
use serde_json::{Value, json};

use crate::discovery::PIPELINES;
use crate::flags::NameScope;

pub(crate) const IMPORT_MODE: &str = "fleetmanagement.grafana.com/import-mode";
pub(crate) const READ_ONLY: &str = "read-only";
pub(super) const IMPORT_ADOPT: &str = "adopt";
pub(super) const NAME_SCOPE: &str = "fleetmanagement.grafana.com/name-scope";

impl NameScope {
    /// The scope that `resource` asks for, else this one. The error is the unknown value.
    pub(super) fn for_resource(self, resource: &Resource) -> Result<Self, &str> {
        match resource.annotation(NAME_SCOPE) {
            None => Ok(self),
            Some("none") => Ok(Self::None),
            Some("namespace") => Ok(Self::Namespace),
            Some(other) => Err(other),
        }
    }
}

/// `spec.name`, unless it is absent or empty.
pub(super) fn spec_name(resource: &Resource) -> Option<&str> {
    resource.spec["name"].as_str().filter(|name| !name.is_empty())
}

/// Whether the resource stands for a pipeline that already had its name.
pub(super) fn is_imported(resource: &Resource) -> bool {
    is_read_only(resource) || PIPELINES.id_of(&resource.metadata).is_some()
}

/// The pipeline's name in the stack.
pub(crate) fn remote_name(resource: &Resource, default: NameScope) -> String {
    let name = spec_name(resource).unwrap_or(resource.name());
    match default.for_resource(resource).unwrap_or(default) {
        NameScope::Namespace if !is_imported(resource) => format!("{}.{name}", resource.namespace()),
        _ => name.to_owned(),
    }
}

/// Whether the resource only shows its pipeline.
pub(crate) fn is_read_only(resource: &Resource) -> bool {
    resource.annotation(IMPORT_MODE) == Some(READ_ONLY) || resource.spec["source"]["type"] == "Grafana"
}

/// Whether the resource may take over a pipeline that nobody has marked.
pub(super) fn adopts(resource: &Resource) -> bool {
    resource.annotation(ADOPT) == Some("true") || resource.annotation(IMPORT_MODE) == Some(IMPORT_ADOPT)
}

/// If the resource may take over a pipeline, all that decides which one.
pub(crate) fn adoption_target(resource: &Resource) -> Option<Value> {
    (adopts(resource) && !is_read_only(resource)).then(|| {
        let names = [NameScope::None, NameScope::Namespace].map(|scope| remote_name(resource, scope));
        json!([names, resource.spec["connectionRef"]])
    })
}

/// The id that the resource is tied to.
///
/// Anyone who can write the resource can write its id annotation, so an id only ever narrows what
/// a managed resource may touch: it keeps a child from creating anew what was deleted.
pub(super) fn pinned_id(resource: &Resource) -> Id {
    let annotated = PIPELINES.id_of(&resource.metadata);
    let recorded = resource.status["id"].as_str().filter(|id| !id.is_empty());
    let id = if is_read_only(resource) {
        annotated.or(recorded)
    } else if PIPELINES.is_child(&resource.metadata) {
        recorded.or(annotated)
    } else {
        None
    };
    id.map_or(Id::Any, |id| Id::Pinned(id.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pipeline(annotations: Value, spec: Value) -> Resource {
        let metadata = json!({"namespace": "team", "name": "logs", "annotations": annotations});
        serde_json::from_value(json!({"metadata": metadata, "spec": spec})).unwrap()
    }

    #[test]
    fn the_annotation_beats_the_flag_and_imported_pipelines_keep_their_names() {
        for (annotations, spec, flag, expected) in [
            (json!({}), json!({"name": ""}), NameScope::None, "logs"),
            (json!({}), json!({"name": "x"}), NameScope::Namespace, "team.x"),
            (json!({NAME_SCOPE: "namespace"}), json!({}), NameScope::None, "team.logs"),
            (json!({NAME_SCOPE: "none"}), json!({}), NameScope::Namespace, "logs"),
            (json!({IMPORT_MODE: READ_ONLY}), json!({}), NameScope::Namespace, "logs"),
            (json!({PIPELINES.id: "7"}), json!({}), NameScope::Namespace, "logs"),
            (json!({}), json!({"source": {"type": "Grafana"}}), NameScope::Namespace, "logs"),
        ] {
            assert_eq!(remote_name(&pipeline(annotations, spec), flag), expected);
        }
    }

    #[test]
    fn an_id_annotation_alone_gives_a_managed_resource_nothing() {
        let resource = pipeline(json!({PIPELINES.id: "7"}), json!({}));
        assert_eq!(pinned_id(&resource), Id::Any);
        assert!(!adopts(&resource));
    }
}
