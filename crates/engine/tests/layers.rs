//! The engine's folders import one another in one direction only, and so do the top-level modules
//! of every crate in the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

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

#[test]
fn no_backend_uses_another_and_the_engine_uses_none() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let ours = Regex::new(r"(?m)^bowline-([\w-]+)").unwrap();
    let mut checked = 0;
    for folder in fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path()).filter(|it| !it.ends_with("bowline"))
    {
        let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { continue };
        for used in ours.captures_iter(&manifest) {
            assert!(matches!(&used[1], "engine" | "prometheus" | "testbed"), "{} uses {}", folder.display(), &used[0]);
            checked += 1;
        }
    }
    assert!(checked >= 5);
}

/// A crate's code, by each file's path within `src`.
type Sources = BTreeMap<String, String>;

/// Without comments and test modules, and with `a::{b, c}` written out as `a::b, a::c`.
fn sources(files: impl IntoIterator<Item = (String, String)>) -> Sources {
    let ignored = Regex::new(r"(?m)^\s*//.*|^#\[cfg\(test\)\]\nmod \w+ \{(?s:.*?)^\}").unwrap();
    let group = Regex::new(r"((?:\w+::)+)\{([^{}]*)\}").unwrap();
    let write_out = |found: &Captures| {
        let items = found[2].split(',').map(str::trim).filter(|item| !item.is_empty());
        items.map(|item| format!("{}{item}", &found[1])).collect::<Vec<_>>().join(", ")
    };
    let code = |text: &str| {
        let mut text = ignored.replace_all(text, "").into_owned();
        while group.is_match(&text) {
            text = group.replace_all(&text, write_out).into_owned();
        }
        text
    };
    files.into_iter().filter(|(file, _)| !file.ends_with("tests.rs")).map(|(file, text)| (file, code(&text))).collect()
}

/// For each name that `lib.rs` imports or re-exports, the first part of its path.
fn root_imports(root: &str) -> BTreeMap<&str, &str> {
    let statement = Regex::new(r"(?m)^(?:pub\S* )?use ([^;]*);").unwrap();
    let paths = statement.captures_iter(root).flat_map(|found| found.get(1).unwrap().as_str().split(", "));
    paths
        .filter_map(|path| {
            let (first, rest) = path.trim_start_matches("crate::").trim_start_matches("self::").split_once("::")?;
            Some((rest.rsplit([':', ' ']).next()?, first))
        })
        .collect()
}

/// Each top-level module and another that it uses, with a file that does so. An item that `lib.rs`
/// re-exports counts for its module, and one that it defines for none.
fn imports(sources: &Sources) -> BTreeMap<(&str, &str), &str> {
    fn module_path(file: &str) -> Vec<&str> {
        file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect()
    }
    let files = || sources.iter().filter(|(file, _)| !["lib.rs", "main.rs"].contains(&file.as_str()));
    let modules: BTreeSet<_> = files().map(|(file, _)| module_path(file)[0]).collect();
    let at_root = root_imports(&sources["lib.rs"]);
    let path = Regex::new(r"\b(crate::|(?:super::)+)(\w+)").unwrap();
    let mut imports = BTreeMap::new();
    for (file, code) in files() {
        let own = module_path(file);
        for found in path.captures_iter(code) {
            let starts_at_root = &found[1] == "crate::" || found[1].matches("super").count() == own.len();
            let names = std::iter::successors(Some(&found[2]), |name| at_root.get(name).copied());
            let used = names.take(at_root.len() + 1).find_map(|name| modules.get(name));
            if let Some(used) = used.filter(|used| starts_at_root && **used != own[0]) {
                imports.insert((own[0], *used), file.as_str());
            }
        }
    }
    imports
}

/// The imports that are part of a circle.
fn circles(sources: &Sources) -> Vec<String> {
    let imports = imports(sources);
    let reaches = |start: &str, goal: &str| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(module) = open.pop() {
            open.extend(imports.keys().filter(|(from, to)| *from == module && seen.insert(*to)).map(|(_, to)| *to));
        }
        seen.contains(goal)
    };
    let circular = imports.iter().filter(|((from, to), _)| reaches(to, from));
    circular.map(|((_, to), file)| format!("{file} uses {to}")).collect()
}

#[test]
fn no_crate_has_a_circle_among_its_modules() {
    let crates = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let mut found = Vec::new();
    for folder in crates.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir() && !it.ends_with("testbed")) {
        let (name, source) = (folder.file_name().unwrap().to_str().unwrap(), folder.join("src"));
        let code = files(&source).into_iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
        let sources = sources(code.map(|file| {
            (file.strip_prefix(&source).unwrap().to_str().unwrap().to_owned(), fs::read_to_string(&file).unwrap())
        }));
        assert!(!imports(&sources).is_empty(), "no import was found in {name}");
        found.extend(circles(&sources).into_iter().map(|import| format!("{name}: {import}")));
    }
    assert!(
        found.is_empty(),
        "these imports form circles; move what is shared to a lower module:\n{}",
        found.join("\n")
    );
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let root = "pub use self::a::{Exported, Old as New};\npub struct Own;";
    for (file, text, is_circle) in [
        ("c.rs", "use crate::a::Thing;", true),
        ("c.rs", "fn f() { crate::a::f() }", true),
        ("c.rs", "use crate::{\n    Own,\n    a::{self, Thing},\n};", true),
        ("c.rs", "use crate::Exported;", true),
        ("c.rs", "use crate::New;", true),
        ("c/mod.rs", "use super::a;", true),
        ("c/inner.rs", "use super::super::a;", true),
        ("c/inner.rs", "use super::a;", false),
        ("c.rs", "use crate::Own;", false),
        ("c.rs", "/// See [`crate::a`].", false),
        ("c.rs", "#[cfg(test)]\nmod tests {\n    use crate::a;\n}", false),
    ] {
        let files = [("lib.rs", root), ("a.rs", "use crate::b;"), ("b.rs", "use crate::c;"), (file, text)];
        let found = circles(&sources(files.map(|(file, text)| (file.to_owned(), text.to_owned()))));
        assert_eq!(found.len(), if is_circle { 3 } else { 0 }, "{file}: {text}");
    }
}
