//! `bowline validate`: all that can be known of manifests without a cluster.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::Registry;
use serde::Serialize;

use super::report::{Digest, Format, Note};
use crate::manifest::{Checker, Claims, Diagnostic, Dialect, MAX_PROBLEMS, Names, Origins, Sources, Verdict};
use crate::terminal::{self, count};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

// The flags that `test` takes too.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Flags {
    /// The namespace of manifests that name none
    #[arg(short, long, default_value = "default", value_parser = super::parse_namespace)]
    pub namespace: String,
    /// The value of ${bowline.cluster}, for checks on length
    #[arg(long, value_name = "ID")]
    pub cluster_id: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    pub output: Format,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    checked: usize,
    /// The resources that sources would make, which are checked too.
    #[serde(skip_serializing_if = "is_zero")]
    derived: usize,
    passed_over: usize,
    errors: usize,
    warnings: usize,
    /// The first [`MAX_PROBLEMS`] that were found.
    problems: Vec<Diagnostic>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Report {
    fn add(&mut self, found: Diagnostic) {
        *(if found.problem.is_error() { &mut self.errors } else { &mut self.warnings }) += 1;
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push(found);
        }
    }
}

/// Manifests are checked one by one and not kept: parsed, they take many times their text.
pub async fn run(Args { paths, flags }: Args, registry: &Registry) -> Result<ExitCode> {
    let sources = Sources::read(&paths, Dialect::Kubectl);
    let mut checker = Checker::new(registry, flags.cluster_id.as_deref(), &flags.namespace).linting();
    let (files, mut claims, mut report) = (sources.files(&flags.namespace), Claims::default(), Report::default());
    let (mut origins, mut names) = (Origins::new(registry, &flags.namespace), Names::default());
    for manifest in sources.manifests() {
        let Ok(manifest) = manifest.map_err(|unread| report.add(*unread)) else { continue };
        match checker.check_one(&manifest, &files, &mut claims).await {
            Some(Verdict { valid, diagnostics }) => {
                report.checked += 1;
                diagnostics.into_iter().for_each(|found| report.add(found));
                valid.iter().for_each(|checked| origins.note(&manifest, Some(&checked.resource)));
                valid.iter().for_each(|checked| names.note(checked));
            }
            None => {
                report.passed_over += 1;
                origins.note(&manifest, None);
            }
        }
    }
    let expanded = origins.expand(checker.cluster_id(), None).await?;
    report.passed_over -= expanded.origins;
    expanded.diagnostics.into_iter().for_each(|found| report.add(found));
    for manifest in &expanded.manifests {
        let verdict = checker.check_one(manifest, &files, &mut claims).await;
        report.derived += 1;
        verdict.into_iter().flat_map(|verdict| verdict.diagnostics).for_each(|found| report.add(found));
    }
    report.checked += expanded.origins;
    claims.collisions().chain(claims.loose_references()).chain(names.near_misses()).for_each(|found| report.add(found));
    report.problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    flags.output.print(&report, text, digest)?;
    Ok(ExitCode::from(u8::from(report.errors > 0 || flags.strict && report.warnings > 0)))
}

fn text(report: &Report) -> String {
    report.problems.iter().map(Diagnostic::render).collect::<String>() + &summary(report) + "\n"
}

fn digest(report: &Report) -> Digest {
    Digest { command: "validate", summary: summary(report), notes: report.problems.iter().map(Note::from).collect() }
}

fn summary(report: &Report) -> String {
    let verdict = match (report.errors, report.warnings) {
        (0, 0) => terminal::Tone::Good.paint("no problems"),
        (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    };
    let derived =
        if report.derived > 0 { format!(" and {}", count(report.derived, "derived resource")) } else { String::new() };
    let mut out = format!("Checked {}{derived}: {verdict}.", count(report.checked, "manifest"));
    if report.errors + report.warnings > report.problems.len() {
        out += &format!(" Only the first {MAX_PROBLEMS} are shown.");
    }
    if report.passed_over > 0 {
        out += &format!(" Passed over {} of other kinds.", count(report.passed_over, "document"));
    }
    out
}
