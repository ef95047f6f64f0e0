//! What a pipeline's child looks like.

use bowline_engine::{
    Failure, Resource,
    adapter::ADOPT,
    mark::{Fate, Ownership},
};
use kube::core::ObjectMeta;
use serde_json::Value;

use super::spec::{DiscoverySpec, ImportMode};
use crate::pipeline::{self, IMPORT_MODE, READ_ONLY, api::Content};

/// The fields of a spec that come from the pipeline. The rest are the user's.
const COPIED: [&str; 6] = ["name", "contents", "matchers", "enabled", "configType", "source"];

/// Whether a pipeline is nobody's, or was let go by a resource of this cluster.
fn is_free(ownership: &Ownership) -> bool {
    *ownership == Ownership::Unmarked || ownership.mark().is_some_and(|mark| mark.fate == Fate::Keep)
}

/// A new child. It is read-only, whatever the mode, if the pipeline is someone else's.
pub(super) fn new(
    spec: &DiscoverySpec,
    metadata: ObjectMeta,
    content: &Content,
    ownership: &Ownership,
) -> Result<Resource, Failure> {
    let api = pipeline::kind().api;
    let mut child = Resource {
        api_version: api.api_version,
        kind: api.kind,
        metadata,
        spec: pipeline::spec_of(content)?,
        ..Resource::default()
    };
    child.spec["reclaimPolicy"] = "Orphan".into();
    if let Some(reference) = &spec.connection_ref {
        child.spec["connectionRef"] = reference.clone();
    }
    if spec.import_mode == ImportMode::Adopt && is_free(ownership) {
        annotate(&mut child, ADOPT, "true");
    } else {
        annotate(&mut child, IMPORT_MODE, READ_ONLY);
    }
    Ok(child)
}

/// `child` brought up to date, if it is read-only and behind.
pub(super) fn refreshed(child: &Resource, content: &Content) -> Result<Option<Resource>, Failure> {
    if !pipeline::is_read_only(child) || child.is_deleting() || pipeline::asks_for(child, content) {
        return Ok(None);
    }
    let mut spec = child.spec.as_object().cloned().unwrap_or_default();
    spec.retain(|field, _| !COPIED.contains(&field.as_str()));
    if let Value::Object(copied) = pipeline::spec_of(content)? {
        spec.extend(copied);
    }
    let mut child = Resource { spec: spec.into(), ..child.clone() };
    // It may have been read-only only by a source that the pipeline no longer has.
    annotate(&mut child, IMPORT_MODE, READ_ONLY);
    Ok(Some(child))
}

fn annotate(child: &mut Resource, key: &str, value: &str) {
    child.metadata.annotations.get_or_insert_default().insert(key.to_owned(), value.to_owned());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn content(contents: &str) -> Content {
        Content::of(Some(
            &json!({"name": "p", "contents": contents, "enabled": true, "configType": "CONFIG_TYPE_ALLOY"}),
        ))
    }

    fn adopted(ownership: Ownership) -> Resource {
        new(&DiscoverySpec::default(), ObjectMeta::default(), &content("a {}"), &ownership).unwrap()
    }

    #[test]
    fn only_a_free_pipeline_is_adopted() {
        assert!(!pipeline::is_read_only(&adopted(Ownership::Unmarked)));
        assert!(pipeline::is_read_only(&adopted(Ownership::OtherCluster)));
        assert!(pipeline::is_read_only(&adopted(Ownership::Protected("Grafana".into()))));
    }

    #[test]
    fn only_read_only_children_follow_the_stack_and_they_keep_the_users_fields() {
        assert_eq!(refreshed(&adopted(Ownership::Unmarked), &content("b {}")), Ok(None));

        let mut child = adopted(Ownership::OtherCluster);
        child.spec["interval"] = "1h".into();
        assert_eq!(refreshed(&child, &content("a {}")), Ok(None));
        let spec = refreshed(&child, &content("b {}")).unwrap().unwrap().spec;
        assert_eq!((&spec["contents"], &spec["interval"]), (&json!("b {}"), &json!("1h")));
    }
}
