//! `bowline generate alert --test`: a first unit test beside the manifest.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use bowline_engine::Registry;
use bowline_engine::tooling::KeyOrder;
use bowline_prometheus::alert::example;
use bowline_prometheus::duration;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Value, json};

use crate::commands::saving;
use crate::manifest::{self, Checker, Manifest};
use crate::terminal;

const FLAG: &str = "test";
const KEY_ORDER: KeyOrder = KeyOrder {
    first: &[
        "rule_files",
        "evaluation_interval",
        "interval",
        "input_series",
        "series",
        "eval_time",
        "alertname",
        "exp_labels",
    ],
    last: &[],
};

/// The flag, for the generator that writes alerts.
pub fn flag(noun: &str) -> Option<Arg> {
    let help = "Also write a first test for `bowline test`, to <file>-test.yaml";
    (noun == "alert").then(|| Arg::new(FLAG).long(FLAG).action(ArgAction::SetTrue).help(help))
}

pub struct FirstTest {
    path: PathBuf,
    text: String,
    is_complete: bool,
}

/// The test of the manifest that is about to be written to `file`, if one is asked for.
pub async fn draft(
    flags: &ArgMatches,
    manifest: &Value,
    file: &Path,
    registry: &Registry,
    replace: bool,
) -> Result<Option<FirstTest>> {
    if !matches!(flags.try_get_one::<bool>(FLAG), Ok(Some(true))) {
        return Ok(None);
    }
    let names = file.file_name().zip(file.file_stem()).filter(|_| file != Path::new("-"));
    let (name, stem) = names.context("--test needs a file to refer to; pass -f FILE, or leave -f out")?;
    let path = file.with_file_name(format!("{}-test.yaml", stem.display()));
    if path.exists() && !replace {
        bail!("{} exists; pass --force to replace it", path.display());
    }
    let manifests = [Manifest::made(manifest.clone())];
    let valid = Checker::new(registry, None, "default").check_all(&manifests).await.valid;
    let rule = valid.first().and_then(|checked| checked.review().rule(checked.subject())).context("it is no rule")?;
    let rule = rule.or_else(|rule| bail!("the alert cannot be tested, as {}; leave --test out", rule.cause))?;
    let example = example::of(&rule);
    let test = json!({
        "rule_files": [glob::Pattern::escape(&name.to_string_lossy())],
        "evaluation_interval": duration::format(rule.evaluation.interval),
        "tests": example.tests,
    });
    Ok(Some(FirstTest { path, text: manifest::to_yaml(&test, KEY_ORDER), is_complete: example.is_complete }))
}

impl FirstTest {
    pub fn save(self, replace: bool) -> Result<()> {
        saving::save(&self.path, &self.text, replace)?;
        let next = if self.is_complete { "Run it" } else { "Fill in its values and what it expects, then run it" };
        terminal::note(format!("Wrote {0}. {next} with: bowline test {0}", self.path.display()));
        Ok(())
    }
}
