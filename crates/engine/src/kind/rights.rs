//! The rights that a backend asks of the cluster.

use k8s_openapi::api::rbac::v1::PolicyRule;

/// An RBAC rule over one API group.
pub fn right(group: &str, resources: &[&str], verbs: &[&str]) -> PolicyRule {
    let owned = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    PolicyRule {
        api_groups: Some(vec![group.to_owned()]),
        resources: Some(owned(resources)),
        verbs: owned(verbs),
        ..PolicyRule::default()
    }
}
