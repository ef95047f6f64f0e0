//! Runs the commands of a docs page as a reader would.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use bowline_testbed::{process::Scratch, tools};

use super::shipped;

/// The fenced blocks of a language under the first heading that begins with `heading`.
pub(super) fn blocks(page: &str, heading: &str, language: &str) -> Vec<String> {
    let text = shipped(page);
    let (_, section) = text.split_once(&format!("# {heading}")).unwrap_or_else(|| panic!("{page} has no {heading}"));
    let fenced = section.split("\n##").next().unwrap().split("```").skip(1).step_by(2);
    let blocks: Vec<_> = fenced.filter_map(|block| block.strip_prefix(language)).map(str::to_owned).collect();
    assert!(!blocks.is_empty(), "{heading} in {page} has no {language} block");
    blocks
}

/// `script` with another value for a variable that it sets, as its reader is told to give.
pub(super) fn with_value(script: &str, name: &str, value: &str) -> String {
    let line = script.lines().find(|line| line.starts_with(&format!("{name}=")));
    script.replace(line.unwrap_or_else(|| panic!("{name} is not set in {script}")), &format!("{name}={value}"))
}

/// Bash in `home`, with kubectl, Helm, `programs` and [`stand_in`]s on its `PATH`. It stops at a
/// command that fails and at a variable that is not set.
pub(super) fn shell(home: &Scratch, programs: &[&Path], script: &str) -> Command {
    let tools = ["kubectl", "helm"].map(|name| tools::find(name).unwrap());
    let folders = programs.iter().copied().chain(tools.iter().map(AsRef::as_ref)).filter_map(Path::parent);
    let own = home.path().join("stand-ins");
    let path = [own.as_path()].into_iter().chain(folders).chain(["/usr/bin", "/bin"].map(AsRef::as_ref));
    let mut shell = Command::new("bash");
    shell.env_clear().current_dir(home.path()).env("HOME", home.path());
    shell.env("PATH", std::env::join_paths(path).unwrap()).args(["-euao", "pipefail", "-c", script]);
    shell
}

/// Puts a script in the place of a program that would reach beyond this machine.
pub(super) fn stand_in(home: &Scratch, program: &str, script: &str) {
    fs::create_dir_all(home.path().join("stand-ins")).unwrap();
    let file = home.write(&format!("stand-ins/{program}"), format!("#!/bin/sh\nset -eu\n{script}\n")).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}
