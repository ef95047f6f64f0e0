//! `bowline test`: promtool's unit tests, on rules as they would be sent.

mod no_data;
mod promtool;
mod rules;
mod suite;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::Registry;
use bowline_engine::placeholders::Placeholders;
use futures::{StreamExt, stream};
use serde::Serialize;

use self::promtool::Promtool;
use self::rules::Rules;
use self::suite::Suite;
use super::report::{Digest, Level, Note};
use super::validate::Flags;
use crate::manifest::{Checker, Diagnostic, Dialect, Manifest, Problem, Sources};
use crate::terminal::{self, Tone, count};

const CLUSTER_ID_HELP: &str = "The value of ${bowline.cluster}, in rules and in tests [default: cluster]";

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(mut_args(|flag| if flag.get_id() == "cluster_id" { flag.help(CLUSTER_ID_HELP) } else { flag }))]
pub struct Args {
    /// Test files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Serialize)]
struct Outcome {
    file: String,
    line: usize,
    passed: bool,
    /// How many expectations it has.
    cases: usize,
    /// What promtool said of those that failed.
    output: String,
}

#[derive(Default, Serialize)]
struct Report {
    files: Vec<Outcome>,
    problems: Vec<Diagnostic>,
}

pub async fn run(Args { paths, flags }: Args, registry: &Registry) -> Result<ExitCode> {
    let promtool = Promtool::find()?;
    let mut report = Report::default();
    let mut files = Vec::new();
    for path in &paths {
        files.extend(find(path, &mut report.problems));
    }
    let bar = terminal::progress("Testing", Some(files.len()));
    let test = async |file: &Manifest| {
        let outcome = test(file, &flags, registry, &promtool).await;
        bar.inc(1);
        outcome
    };
    let at_once = std::thread::available_parallelism().map_or(1, usize::from);
    for outcome in stream::iter(&files).map(test).buffered(at_once).collect::<Vec<_>>().await {
        let (outcome, problems) = outcome?;
        report.files.push(outcome);
        report.problems.extend(problems);
    }
    bar.finish_and_clear();
    // Several tests may read the same manifests.
    let mut seen = std::collections::HashSet::new();
    report.problems.retain(|found| seen.insert(found.to_string()));
    flags.output.print(&report, text, digest)?;
    let has_failed = report.problems.iter().any(|found| flags.strict || found.problem.is_error());
    Ok(ExitCode::from(u8::from(has_failed || report.files.iter().any(|file| !file.passed))))
}

/// The test files at `path`. Their numbers keep their text, as in Go's fields for text.
fn find(path: &PathBuf, problems: &mut Vec<Diagnostic>) -> Vec<Manifest> {
    let (before, sources) = (problems.len(), Sources::read(std::slice::from_ref(path), Dialect::Verbatim));
    let read = sources.manifests().filter_map(|read| read.map_err(|unread| problems.push(*unread)).ok());
    let (files, others): (Vec<_>, Vec<_>) = read.partition(suite::is_test);
    problems.extend(others.iter().filter_map(|other| Some(other.diagnose(suite::misspelt_test(other)?))));
    if files.is_empty() && problems.len() == before {
        let problem = Problem::error("", "there is no test here")
            .hint("a test file has rule_files and tests; bowline generate alert --test writes one");
        problems.push(Diagnostic::of_file(&path.to_string_lossy(), problem));
    }
    files
}

async fn test(
    file: &Manifest,
    flags: &Flags,
    registry: &Registry,
    promtool: &Promtool,
) -> Result<(Outcome, Vec<Diagnostic>)> {
    let mut checker = Checker::new(registry, flags.cluster_id.as_deref(), &flags.namespace);
    let mut tests = file.value.clone();
    Placeholders { cluster: checker.cluster_id(), namespace: &flags.namespace }.fill(&mut tests);
    let rules = Rules::read(file, &mut checker, registry, &flags.namespace).await?;
    let Suite { rule_files, tests, probes, cases, mut problems } = Suite::new(file, tests, rules);
    let failures = promtool.test(&rule_files, &tests).await?;
    if let Some(probes) = probes
        && let Some(said) = promtool.test(&rule_files, &probes.tests).await?
    {
        problems.extend(probes.warnings(&said));
    }
    let passed = failures.is_none() && !problems.iter().any(|found| found.problem.is_error());
    let (file, line) = file.start();
    Ok((Outcome { file, line, passed, cases, output: failures.unwrap_or_default() }, problems))
}

fn text(report: &Report) -> String {
    let mut out: String = report.problems.iter().map(Diagnostic::render).collect();
    for Outcome { file, passed, cases, output, .. } in &report.files {
        let verdict = if *passed { Tone::Good.paint("passed") } else { Tone::Bad.paint("FAILED") };
        out += &format!("{verdict} {} ({})\n", Tone::Strong.paint(file), count(*cases, "case"));
        out.extend(output.lines().map(|line| Tone::Plain.paint(line) + "\n"));
    }
    out + &summary(report) + "\n"
}

fn summary(report: &Report) -> String {
    let failed = report.files.iter().filter(|file| !file.passed).count();
    let errors = report.problems.iter().filter(|found| found.problem.is_error()).count();
    let errors = if errors > 0 { format!(", {}", count(errors, "error")) } else { String::new() };
    format!(
        "Ran {}: {} passed, {failed} failed{errors}.",
        count(report.files.len(), "test file"),
        report.files.len() - failed
    )
}

fn digest(report: &Report) -> Digest {
    let failures = report.files.iter().filter(|file| !file.output.is_empty()).map(|file| Note {
        level: Level::Error,
        label: "test",
        subject: String::new(),
        file: file.file.clone(),
        line: Some(file.line),
        column: None,
        text: file.output.clone(),
        is_diff: false,
    });
    Digest {
        command: "test",
        summary: summary(report),
        notes: failures.chain(report.problems.iter().map(Note::from)).collect(),
    }
}
