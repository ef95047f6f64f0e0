//! The workflows and scripts that cannot run in a test, as far as their linters can judge them.

use std::process::Command;

use bowline_testbed::{cluster::documents, grafana::Grafana, process::Output, repository, tools};

use super::shipped;
use crate::support;

#[tokio::test]
async fn the_workflows_pass_actionlint() {
    let workflows = std::fs::read_dir(repository::root().join(".github/workflows")).unwrap();
    let mut actionlint = Command::new(tools::find("actionlint").unwrap());
    actionlint.current_dir(repository::root()).arg("-shellcheck").arg(tools::find("shellcheck").unwrap());
    actionlint.args(workflows.map(|file| file.unwrap().path()));
    Output::of(actionlint).await.unwrap().success().unwrap();
}

#[tokio::test]
async fn the_scripts_pass_shellcheck() {
    let mut shellcheck = Command::new(tools::find("shellcheck").unwrap());
    shellcheck.current_dir(repository::root()).args([
        ".ci/run",
        ".github/start-grafana.sh",
        "action/install.sh",
        "action/gate.sh",
        "action/comment.sh",
    ]);
    Output::of(shellcheck).await.unwrap().success().unwrap();
}

/// A filter that matches no test would pass on every Grafana.
#[tokio::test]
async fn the_live_workflow_names_tests_that_exist_and_its_doctor_passes_on_a_stand_in() {
    let workflow = documents(&shipped(".github/workflows/live.yaml")).remove(0);
    let words_after = |start: &str| {
        let mut steps = workflow["jobs"]["grafana"]["steps"].as_array().unwrap().iter();
        steps.find_map(|step| step["run"].as_str()?.strip_prefix(start)).unwrap().split_whitespace()
    };
    for filter in words_after("cargo xtask test --live ") {
        let mut tests = Command::new(std::env::current_exe().unwrap());
        tests.args(["--list", filter]);
        let listed = Output::of(tests).await.unwrap().success().unwrap();
        assert!(listed.contains("conforms_from_create_to_delete"), "{filter}: {listed}");
    }

    let (grafana, mut doctor) = (Grafana::cloud(), Command::new(support::binary()));
    doctor.env_clear().envs(grafana.env()).args(words_after("target/debug/bowline "));
    Output::of(doctor).await.unwrap().success().unwrap();
    assert!(!grafana.writes().is_empty());
}
