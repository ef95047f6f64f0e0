//! Paths in and beside the repository, and the binary built from it.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use serde_json::Value;

/// The root of the repository.
pub fn root() -> PathBuf {
    // Cargo sets the variable at run time too, which stays right when a build is copied.
    let package = std::env::var_os("CARGO_MANIFEST_DIR");
    let package = package.map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    let root = package.ancestors().find(|folder| folder.join("Cargo.lock").exists());
    root.unwrap_or(Path::new(".")).to_owned()
}

/// While this variable is set, [`shared`] finds nothing, as in a fresh clone.
pub const HIDE_SHARED: &str = "BOWLINE_TEST_HIDE_SHARED";

/// This variable names a file. Each test that calls [`shared`] adds its name to it, as a line.
pub const SHARED_READERS: &str = "BOWLINE_TEST_SHARED_READERS";

/// A path in `../shared`, which holds other projects' files that are never copied in here.
/// It is for a test that proves something without them too; any other calls [`corpus`].
pub fn shared(path: &str) -> Option<PathBuf> {
    if let Some(readers) = std::env::var_os(SHARED_READERS) {
        // The test runner names each thread after its test.
        let line = format!("{}\n", std::thread::current().name().unwrap_or_default());
        let noted = File::options().append(true).open(readers).and_then(|mut file| file.write_all(line.as_bytes()));
        noted.expect("a writable list of readers");
    }
    Some(root().join("../shared").join(path)).filter(|full| full.exists() && std::env::var_os(HIDE_SHARED).is_none())
}

/// A path in `../shared`, for a test that is nothing without it. Mark that test
/// `#[ignore = "needs ../shared"]`: `cargo xtask test` includes it where the folder is.
pub fn corpus(path: &str) -> PathBuf {
    let full = root().join("../shared").join(path);
    assert!(full.exists() && std::env::var_os(HIDE_SHARED).is_none(), "this test needs ../shared/{path}");
    full
}

/// Cargo, in the repository's root.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes xtask in these. Build scripts that watch them would run again.
    let describes_caller =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR";
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(describes_caller) {
            cargo.env_remove(name);
        }
    }
    cargo.current_dir(root());
    cargo
}

/// Builds `bowline` and gives its path. `BOWLINE_TEST_BINARY` names one to use instead.
pub fn build_bowline(release: bool) -> anyhow::Result<PathBuf> {
    if let Some(given) = std::env::var_os("BOWLINE_TEST_BINARY") {
        return Ok(std::path::absolute(given)?);
    }
    // Selecting the workspace gives the dependencies the features that xtask was built with.
    let scope = if release { "--package=bowline" } else { "--workspace" };
    build(&[scope, "--bin=bowline"], release)
}

/// Gives the path of an example program. `cargo test` has built it, unless one test target was named.
pub fn build_example(name: &str) -> anyhow::Result<PathBuf> {
    build(&["--workspace", "--example", name], !cfg!(debug_assertions))
}

fn build(selection: &[&str], release: bool) -> anyhow::Result<PathBuf> {
    let mut build = cargo();
    build.arg("build").args(selection).arg("--message-format=json-render-diagnostics");
    let output = build.args(release.then_some("--release")).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo build {} failed", selection.join(" "));
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo named no executable")
}
