//! `bowline backtest`: when alerts would have fired, by the history in their data sources.

mod chart;
mod history;
mod html;
mod outcome;
mod text;

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use bowline_engine::Call;
use bowline_prometheus::duration;
use futures::{StreamExt, stream};
use jiff::Timestamp;
use serde::Serialize;

pub use self::history::{Job, Window};
pub use self::outcome::Outcome;
pub use self::text::{figures, timeline};
use super::link::Link;
use super::saving;
use crate::manifest::{self, Checked, Checker, Diagnostic, Dialect, Manifest, Origins, holds_rules};
use crate::terminal::{self, Format};

/// Range queries are heavy, and the store has other users.
pub const AT_ONCE: usize = 4;
/// What `${bowline.cluster}` stands for when nothing says.
const UNKNOWN_CLUSTER: &str = "bowline-unknown-cluster";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How much history to replay
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = parse_since)]
    since: u64,
    /// Where that history ends, such as 2026-03-01T00:00:00Z [default: now]
    #[arg(long, value_name = "TIME")]
    until: Option<Timestamp>,
    /// Also write a page that draws each rule's series against its threshold
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

/// Reads the value of `--since`, as milliseconds.
pub fn parse_since(text: &str) -> Result<u64, &'static str> {
    duration::parse(text).filter(|millis| *millis > 0).ok_or("write a duration such as 12h, 7d or 4w")
}

#[derive(Serialize)]
struct Report {
    from: Timestamp,
    to: Timestamp,
    rules: Vec<Outcome>,
    problems: Vec<Diagnostic>,
    #[serde(skip)]
    window: Window,
}

pub async fn run(args: Args, link: &Link) -> Result<ExitCode> {
    let (context, since) = (&link.context, Instant::now());
    let is_unknown = link.detached && context.settings.cluster_id.is_none();
    let cluster_id = if is_unknown { UNKNOWN_CLUSTER } else { &context.identity.cluster_id };
    let (mut manifests, mut problems) = manifest::load(&args.paths, Dialect::Kubectl);
    let mut origins = Origins::new(&context.registry, &link.namespace);
    manifests.iter().for_each(|manifest| origins.note(manifest, None));
    let expanded = origins.expand(cluster_id, link.cluster()).await?;
    let served: HashSet<_> = expanded.manifests.iter().map(Manifest::start).collect();
    for unserved in manifests.iter().filter(|it| holds_rules(&context.registry, it) && !served.contains(&it.start())) {
        terminal::note(format!(
            "{}: passed over {}, as no source sends its rules",
            unserved.location(),
            unserved.label()
        ));
    }
    manifests.extend(expanded.manifests);
    let checked = Checker::new(&context.registry, Some(cluster_id), &link.namespace).check_all(&manifests).await;
    problems.extend(expanded.diagnostics.into_iter().chain(checked.diagnostics).filter(|it| it.problem.is_error()));

    let window = Window::new(args.since, args.until.unwrap_or(Timestamp::MAX).min(Timestamp::now()));
    let jobs = checked.valid.iter().filter_map(|it| Some((it, Job::new(it.review(), it.subject(), window)?)));
    let jobs = Vec::from_iter(jobs.map(|(checked, job)| (checked, job.drawing(args.html.is_some()))));
    let bar = terminal::progress("Replaying", Some(jobs.iter().map(|(_, job)| job.stretches()).sum()));
    let replay = async |(checked, job): &(&Checked<'_>, Job)| {
        let call = link.call_for(checked.kind, &checked.resource).await.map(|call| Call { since, ..call });
        let mut outcome = if job.evaluation().is_some_and(|it| it.query.contains(UNKNOWN_CLUSTER)) {
            job.failed("its query names the cluster; pass --cluster-id".to_owned())
        } else {
            job.run(call, &bar).await
        };
        (outcome.resource, outcome.source) = (checked.resource.key().to_string(), checked.manifest.location());
        outcome
    };
    // A slow rule must not keep the places of those after it.
    let numbered = stream::iter(jobs.iter().enumerate()).map(async |(index, job)| (index, replay(job).await));
    let mut rules: Vec<_> = numbered.buffer_unordered(AT_ONCE).collect().await;
    rules.sort_by_key(|(index, _)| *index);
    bar.finish_and_clear();

    let rules = rules.into_iter().map(|(_, outcome)| outcome).collect();
    let report = Report { from: history::time(window.from), to: history::time(window.to), rules, problems, window };
    args.output.print(&report, text::render)?;
    if let Some(path) = &args.html {
        saving::save(path, &html::render(&report), true)?;
        terminal::note(format!("Wrote {}.", path.display()));
    }
    let is_whole = report.problems.is_empty() && report.rules.iter().all(|rule| rule.error.is_none());
    Ok(ExitCode::from(u8::from(!is_whole || report.rules.is_empty())))
}
