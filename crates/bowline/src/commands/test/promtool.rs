//! Runs the promtool that is on PATH.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context as _, Result};
use bowline_engine::tooling::KeyOrder;
use serde_json::Value;
use tokio::process::Command;

use super::suite::items_mut;
use crate::manifest::to_yaml;

/// The name of the test among the files that promtool is given.
const TEST_FILE: &str = "test.yaml";
/// How long one test file may take.
const PATIENCE: Duration = Duration::from_secs(600);
const MISSING: &str = "promtool is not on PATH; it comes with Prometheus: download it from \
    https://prometheus.io/download/, or run `brew install prometheus` or `apt install prometheus`";

pub struct Promtool(PathBuf);

impl Promtool {
    pub fn find() -> Result<Self> {
        let (folders, name) =
            (std::env::var_os("PATH").unwrap_or_default(), format!("promtool{}", std::env::consts::EXE_SUFFIX));
        let found = std::env::split_paths(&folders).map(|folder| folder.join(&name)).find(|file| file.is_file());
        Ok(Self(std::path::absolute(found.context(MISSING)?)?))
    }

    /// Runs `tests` beside the files that it names, and gives what promtool said if it failed.
    pub async fn test(&self, rule_files: &[(String, Value)], tests: &Value) -> Result<Option<String>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder; set TMPDIR")?;
        for (name, content) in rule_files.iter().map(|(name, rules)| (name.as_str(), rules)).chain([(TEST_FILE, tests)])
        {
            std::fs::write(folder.path().join(name), yaml(content)).context("cannot write a temporary file")?;
        }
        let mut command = Command::new(&self.0);
        command.args(["test", "rules", TEST_FILE]).current_dir(folder.path()).stdin(Stdio::null()).kill_on_drop(true);
        let Ok(output) = tokio::time::timeout(PATIENCE, command.output()).await else {
            return Ok(Some(format!("promtool took over {} s; use earlier eval_times", PATIENCE.as_secs())));
        };
        let output = output.with_context(|| format!("cannot run {}", self.0.display()))?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let is_news = |line: &&str| !matches!(line.trim(), "" | "FAILED:") && !line.starts_with("Unit Testing:");
        let said = Vec::from_iter(said.lines().filter(is_news)).join("\n");
        Ok((!output.status.success())
            .then(|| if said.is_empty() { format!("promtool ended with {}", output.status) } else { said }))
    }
}

/// The fields that promtool reads as something else than text. All but the last name are of lists.
const TYPED: [&[&str]; 4] = [
    &["fuzzy_compare"],
    &["groups", "limit"],
    &["tests", "start_timestamp"],
    &["tests", "promql_expr_test", "exp_samples", "value"],
];

/// `content` holds every scalar as text, and those of [`TYPED`] are written without quotes. JSON has
/// no `.inf`, so each is made a plain word by a prefix that occurs nowhere else, which is then cut.
fn yaml(content: &Value) -> String {
    let (quoted, mut prefix) = (to_yaml(content, KeyOrder::default()), "unquoted_".to_owned());
    while quoted.contains(&prefix) {
        prefix.push('_');
    }
    let mut content = content.clone();
    for path in TYPED {
        mark(&mut content, path, &prefix);
    }
    to_yaml(&content, KeyOrder::default()).replace(&prefix, "")
}

fn mark(value: &mut Value, path: &[&str], prefix: &str) {
    let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c));
    match path {
        [field] => match value.get_mut(field) {
            Some(Value::String(text)) if !text.is_empty() && is_word(text) => text.insert_str(0, prefix),
            _ => {}
        },
        [list, rest @ ..] => items_mut(value, list).for_each(|item| mark(item, rest, prefix)),
        [] => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_typed_fields_lose_their_quotes() {
        let samples = json!([{"value": "9"}, {"value": "-.inf"}]);
        let test = json!({"name": "unquoted_\nvalue: \"9\"\n", "promql_expr_test": [{"exp_samples": samples}]});
        let written = yaml(&json!({"fuzzy_compare": "true", "tests": [test]}));
        let lines = Vec::from_iter(written.lines().map(str::trim));
        assert_eq!(lines[..5], ["fuzzy_compare: true", "tests:", "- name: |", "unquoted_", "value: \"9\""]);
        assert_eq!(lines[7..], ["- value: 9", "- value: -.inf"]);
    }
}
