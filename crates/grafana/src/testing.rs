//! What the unit tests share.

use std::path::PathBuf;

use bowline_engine::Resource;
use bowline_engine::registry::{Finding, Severity};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::text::Placeholders;

pub const HERE: Placeholders = Placeholders { cluster: "prod", namespace: "shop" };

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

/// A resource in the namespace of [`HERE`] whose spec is `base` with `changes`; null removes.
pub fn resource(mut base: Value, changes: Value) -> Resource {
    let fields = base.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    serde_json::from_value(json!({"metadata": {"namespace": "shop", "name": "it"}, "spec": base})).unwrap()
}

#[track_caller]
pub fn assert_finds(findings: Vec<Finding>, severity: Severity, path: &str, words: &str) {
    let [found] = findings.as_slice() else { panic!("expected one finding at {path}: {findings:?}") };
    assert_eq!((found.severity, found.path.as_str()), (severity, path), "{found}");
    assert!(found.message.contains(words), "{found}");
}

/// The texts in one folder of the corpus. A test that calls this is marked as ignored.
pub fn corpus(folder: &str) -> Vec<String> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/grafana").join(folder);
    let files = std::fs::read_dir(path).expect("this test needs ../shared/corpus/grafana");
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}
