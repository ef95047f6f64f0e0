//! What it means for a resource to have changed. Every controller uses this one definition.

use kube::core::ObjectMeta;

use crate::content::fingerprint::Fingerprint;

/// A fingerprint of what a resource asks for: which object it is, its generation, whether it is
/// being deleted, its labels, and its annotations but for `own_annotation`, which its controller
/// writes. Statuses store hashes of it, so it never changes.
pub(crate) fn intent(metadata: &ObjectMeta, own_annotation: &str) -> Fingerprint {
    let generation = format!("{:?} {}", metadata.generation, metadata.deletion_timestamp.is_some());
    let annotations = metadata.annotations.iter().flatten().filter(|(key, _)| *key != own_annotation);
    let pairs =
        annotations.chain(metadata.labels.iter().flatten()).flat_map(|(key, value)| [key.as_str(), value.as_str()]);
    Fingerprint::of_parts(
        &[metadata.uid.as_deref().unwrap_or_default(), &generation].into_iter().chain(pairs).collect::<Vec<_>>(),
    )
}

/// As much of a resource as it takes to tell whether a later state calls for a reconcile.
pub(super) struct Revision {
    intent: Fingerprint,
    finalizers: Box<[Fingerprint]>,
}

impl Revision {
    pub fn of(metadata: &ObjectMeta, own_annotation: &str) -> Self {
        let finalizers = metadata.finalizers.iter().flatten().map(|name| Fingerprint::of_parts(&[name.as_str()]));
        Self { intent: intent(metadata, own_annotation), finalizers: finalizers.collect() }
    }

    /// Whether the resource asks for something else than at `earlier`, or has lost a finalizer.
    ///
    /// A new status or a new finalizer is no change. Otherwise a controller would answer its own
    /// writes, and two installs each other's, for ever.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.intent != earlier.intent || earlier.finalizers.iter().any(|held| !self.finalizers.contains(held))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn revision(field: &str, value: Value) -> Revision {
        let mut metadata = json!({"uid": "u", "generation": 1, "resourceVersion": "1", "finalizers": ["a"]});
        metadata[field] = value;
        Revision::of(&serde_json::from_value(metadata).unwrap(), "ours")
    }

    #[test]
    fn what_an_author_does_is_a_change_and_what_a_controller_writes_is_not() {
        let cases = [
            ("generation", json!(2), true),
            ("uid", json!("another"), true),
            ("deletionTimestamp", json!("2026-01-01T00:00:00Z"), true),
            ("labels", json!({"team": "web"}), true),
            ("annotations", json!({"force-sync": "1"}), true),
            ("finalizers", json!([]), true),
            ("finalizers", json!(["b"]), true),
            ("finalizers", json!(["b", "a"]), false),
            ("annotations", json!({"ours": "1"}), false),
            ("resourceVersion", json!("2"), false),
        ];
        let earlier = revision("uid", json!("u"));
        for (field, value, changed) in cases {
            assert_eq!(revision(field, value.clone()).differs_from(&earlier), changed, "{field}: {value}");
        }
    }
}
