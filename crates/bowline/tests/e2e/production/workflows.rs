//! The workflows and scripts that cannot run in a test, as far as their linters can judge them.

use std::process::Command;

use bowline_testbed::{process::Output, repository, tools};

#[tokio::test]
async fn the_workflows_pass_actionlint() {
    let workflows = std::fs::read_dir(repository::root().join(".github/workflows")).unwrap();
    let mut actionlint = Command::new(tools::find("actionlint").unwrap());
    actionlint.current_dir(repository::root()).arg("-shellcheck").arg(tools::find("shellcheck").unwrap());
    actionlint.args(workflows.map(|file| file.unwrap().path()));
    Output::of(actionlint).await.unwrap().success().unwrap();
}
