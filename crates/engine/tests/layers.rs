//! The engine's folders import one another in one direction only.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Lowest first, each with the names that the root exports for it.
const LAYERS: [&[&str]; 9] = [
    &["content"],
    &["failure", "Failure", "reason"],
    &["resource", "Key", "KindId", "Resource"],
    &["runtime"],
    &["remote"],
    &["kind"],
    &["ownership"],
    &["reconcile"],
    &["operator"],
];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn no_layer_uses_a_higher_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let level = |name: &str| LAYERS.iter().position(|names| names.contains(&name));
    let (comment, path) = (Regex::new("//.*").unwrap(), Regex::new(r"\bcrate::(?:\{([^}]*)\}|(\w+))").unwrap());
    let mut checked = 0;
    for file in files(&source).into_iter().filter(|file| !file.ends_with("src/lib.rs") && !file.ends_with("tests.rs")) {
        let folder = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let own = level(folder.trim_end_matches(".rs")).unwrap_or_else(|| panic!("{folder} is in no layer"));
        let text = fs::read_to_string(&file).unwrap();
        for found in path.captures_iter(&comment.replace_all(&text, "")) {
            for name in found.get(1).or(found.get(2)).unwrap().as_str().split_terminator(',').map(str::trim) {
                assert!(level(name).is_some_and(|used| used <= own), "{} uses crate::{name}", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
