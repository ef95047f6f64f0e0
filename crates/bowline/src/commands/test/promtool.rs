//! Runs the promtool that is on PATH.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context as _, Result};
use bowline_engine::tooling::KeyOrder;
use regex::Regex;
use serde_json::Value;
use tokio::process::Command;

use crate::manifest::to_yaml;

/// The name of the test among the files that promtool is given.
pub const TEST_FILE: &str = "test.yaml";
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

    /// Runs [`TEST_FILE`] among these files, and gives what promtool said if it failed.
    pub async fn test(&self, files: &[(String, Value)]) -> Result<Option<String>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder; set TMPDIR")?;
        for (name, content) in files {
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

/// `content` holds every scalar as text. The few fields that promtool reads as something else lose
/// their quotes here, which changes nothing for a label of the same name.
fn yaml(content: &Value) -> String {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        let scalar = r"[-+]?[.0-9][-+.\w]*|(?i:true|false|yes|no)";
        Regex::new(&format!(r#"(?m)^([ -]*(?:value|limit|fuzzy_compare): )["']({scalar})["']$"#))
            .expect("the pattern is a valid constant")
    });
    TYPED.replace_all(&to_yaml(content, KeyOrder::default()), "$1$2").into_owned()
}
