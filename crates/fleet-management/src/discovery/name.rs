//! Kubernetes names for things whose own names Kubernetes would refuse.

use sha2::{Digest, Sha256};

/// Leaves room for the suffix within the 63 characters of a label value.
const MAX_BASE: usize = 53;

/// The name of the child of a collector id or a pipeline name.
///
/// Equal to fleet-management-operator's choice, or its children would be duplicated.
pub fn name_for(original: &str) -> String {
    let mut base = String::new();
    // One character for one, as in Go; `str::to_lowercase` can add combining marks.
    for c in original.chars().filter_map(|c| c.to_lowercase().next()) {
        if c.is_ascii_lowercase() || c.is_ascii_digit() {
            base.push(c);
        } else if !base.is_empty() && !base.ends_with('-') {
            base.push('-');
        }
    }
    base.truncate(MAX_BASE);
    let base = base.trim_end_matches('-');
    if base == original && !base.is_empty() {
        return base.to_owned();
    }
    let hash = Sha256::digest(original);
    let hex: String = hash.iter().take(3).map(|b| format!("{b:02x}")).collect();
    format!("{}-{hex:.5}", if base.is_empty() { "c" } else { base })
}

/// Whether `text` could name a namespace.
pub(crate) fn is_dns_label(text: &str) -> bool {
    (1..=63).contains(&text.len())
        && text.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && !text.starts_with('-')
        && !text.ends_with('-')
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_valid_name_is_kept_and_any_other_gets_a_hash() {
        assert_eq!(name_for("edge-host-42"), "edge-host-42");
        assert_eq!(name_for("my_pipeline"), "my-pipeline-46e17");
        assert_eq!(name_for(""), "c-e3b0c");
        assert!(name_for("a--b").starts_with("a-b-"));
        assert_eq!(name_for(&"a".repeat(53)).len(), 53);
        assert_eq!(name_for(&"a".repeat(54)).len(), 59);
    }

    #[test]
    fn names_that_differ_only_in_case_stay_apart() {
        assert_ne!(name_for("Host"), name_for("HOST"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_name_is_a_dns_label(original in "[a-cA-C0-2_. İé-]{0,80}") {
            prop_assert!(is_dns_label(&name_for(&original)));
        }
    }
}
