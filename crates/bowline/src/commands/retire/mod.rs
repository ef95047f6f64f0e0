//! `bowline retire`: pauses or deletes alerts that nobody manages, after backing them up.

mod backup;
mod report;
mod rules;
mod site;
mod targets;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use bowline_engine::{Failure, Observed};
use futures::{StreamExt, stream};

use self::backup::Backup;
use self::report::{Line, Outcome, Report};
use self::rules::{Action, Spared};
use self::site::{Expected, Site};
use self::targets::Target;
use super::audit::Details;
use super::link::{AT_ONCE, Link};
use super::servers::{self, Servers};
use crate::terminal::{self, Format};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Ids of alerts, or the file that `audit -o json` wrote (- for stdin), whose likely dead alerts are
    /// meant. Given both, the ids choose among those
    #[arg(required = true, value_name = "ID|FILE")]
    what: Vec<String>,
    /// Delete the alerts instead of pausing them
    #[arg(long)]
    delete: bool,
    /// Delete only those that are paused, and so spare any that someone has resumed
    #[arg(long, requires = "delete")]
    only_paused: bool,
    /// Carry out the plan; without this it is only shown
    #[arg(long)]
    yes: bool,
    /// The new file for the manifests that restore the alerts [default: retired-<time>.yaml]
    #[arg(long, value_name = "FILE")]
    backup: Option<PathBuf>,
    /// Look only behind this connection: default, NAME, NAMESPACE/NAME or cluster/NAME
    #[arg(long, value_name = "NAME")]
    connection: Option<String>,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

/// An alert that is to be retired, as it was backed up.
struct Step<'a> {
    site: &'a Site<'a>,
    object: Arc<Observed>,
    backup: Backup,
}

pub async fn run(args: Args, link: &Link) -> Result<ExitCode> {
    let (targets, action) = (targets::read(&args.what)?, if args.delete { Action::Delete } else { Action::Pause });
    let (sites, gaps) = sites(&args, link).await;
    gaps.iter().for_each(|gap| terminal::note(format!("warning: {gap}")));

    let bar = terminal::progress("Reading alerts", Some(targets.len()));
    let plans =
        stream::iter(&targets).map(|target| plan(link, &sites, gaps.is_empty(), target, action, args.only_paused));
    let mut plans: Vec<_> = plans.buffered(AT_ONCE).inspect(|_| bar.inc(1)).collect().await;
    drop(bar);

    let backups: Vec<_> = plans.iter().filter_map(|(_, step)| Some(&step.as_ref()?.backup)).collect();
    let mut backup = None;
    if args.yes && link.context.settings.dry_run {
        terminal::note("This is a dry run, so --yes has no effect.");
    } else if args.yes && !backups.is_empty() {
        let default = || jiff::Timestamp::now().strftime("retired-%Y%m%dT%H%M%S%.3fZ.yaml").to_string().into();
        let path = backup.insert(args.backup.clone().unwrap_or_else(default));
        backup::write(link, &backups, path).await?;
        terminal::note(format!("Wrote {} to {}.", terminal::count(backups.len(), "manifest"), path.display()));
        let bar = terminal::progress("Retiring alerts", Some(backups.len()));
        let steps = plans.iter_mut().filter_map(|(line, step)| Some((line, step.as_ref()?)));
        let work = stream::iter(steps).for_each_concurrent(AT_ONCE, async |(line, step)| {
            match step.site.retire(&step.object, action).await {
                Ok(Ok(())) => line.outcome = Outcome::Done,
                Ok(Err(spared)) => line.spare(&spared),
                Err(failure) => line.fail(failure.scrubbed(&step.site.call.remote.secrets()).message),
            }
            bar.inc(1);
        });
        link.writing(work).await;
    }
    let mut report = Report { action, backup, items: plans.into_iter().map(|(line, _)| line).collect() };
    report.items.sort_by_key(|line| line.outcome);
    args.output.print(&report, Report::text)?;
    Ok(ExitCode::from(u8::from(!report.is_success())))
}

/// Every place that has alerts, and what could not be asked.
async fn sites<'a>(args: &Args, link: &'a Link) -> (Vec<Site<'a>>, Vec<String>) {
    let only = args.connection.as_deref().map(|name| servers::from_flag(name, &link.namespace));
    let (mut sites, mut gaps) = (Vec::new(), Vec::new());
    for known in link.context.registry.kinds() {
        let is_alert = known.kind.tooling().audit().is_some_and(|treatment| treatment.is_alert());
        let Some(adapter) = known.kind.adapter().filter(|_| is_alert) else { continue };
        let servers = Servers::of(link, &known.backend, only.as_ref()).await;
        gaps.extend(servers.gaps);
        for remote in servers.remotes {
            match Site::open(link, known, adapter.as_ref(), remote.clone()).await {
                Ok(site) => sites.push(site),
                Err(failure) => {
                    gaps.push(servers::gap(&known.backend, remote.reference(), &failure.scrubbed(&remote.secrets())))
                }
            }
        }
    }
    (sites, gaps)
}

/// The one place where `target` is. `complete` says that every server has answered.
fn locate<'a>(sites: &'a [Site<'a>], complete: bool, target: &Target) -> Result<&'a Site<'a>, String> {
    let found: Vec<_> = sites.iter().filter(|site| site.has(target)).collect();
    match (found.as_slice(), &target.audited) {
        ([], Some(audited)) => {
            Err(format!("the connection {} does not lead to {} now", audited.connection, audited.server))
        }
        // A staging server that was copied from production has the same ids.
        (_, None) if !complete => {
            Err("a server that could not be asked may have this id; mend that, or pass --connection".to_owned())
        }
        ([], None) => Err("no alert has this id; see bowline audit --all -o json".to_owned()),
        ([site], _) => Ok(site),
        (several, _) => {
            let names: Vec<_> = several.iter().map(|site| servers::flag_for(site.call.remote.reference())).collect();
            Err(format!("several servers have this id; pass --connection with one of {}", names.join(", ")))
        }
    }
}

async fn plan<'a>(
    link: &Link,
    sites: &'a [Site<'a>],
    complete: bool,
    target: &Target,
    action: Action,
    only_paused: bool,
) -> (Line, Option<Step<'a>>) {
    let mut line = Line {
        outcome: Outcome::Planned,
        id: target.id.clone(),
        title: String::new(),
        server: String::new(),
        notes: Vec::new(),
        details: None,
        named: target.named,
    };
    let site = match locate(sites, complete, target) {
        Ok(site) => site,
        Err(cause) => {
            line.fail(cause);
            return (line, None);
        }
    };
    site.call.remote.url().clone_into(&mut line.server);
    line.title = site.listed.get(&target.id).map(|listed| listed.title.clone()).unwrap_or_default();
    // One that is resumed after this has changed, and is skipped for that.
    let is_running = |step: &Step<'_>| !site.adapter.upkeep().particulars(&step.object).paused;
    let step = match prepare(link, site, target, action).await {
        Ok(Ok(step)) if only_paused && is_running(&step) => Ok(Err(Spared::Running)),
        step => step,
    };
    match &step {
        Ok(Ok(step)) => {
            line.details = Some(Details::of(site.adapter, &site.call, &step.object).await);
            line.notes.clone_from(&step.backup.cautions);
            line.notes
                .extend((action == Action::Delete && is_running(step)).then(|| "it was not paused first".to_owned()));
        }
        Ok(Err(spared)) => line.spare(spared),
        Err(failure) => line.fail(failure.clone().scrubbed(&site.call.remote.secrets()).message),
    }
    (line, step.ok().and_then(Result::ok))
}

async fn prepare<'a>(
    link: &Link,
    site: &'a Site<'a>,
    target: &Target,
    action: Action,
) -> Result<Result<Step<'a>, Spared>, Failure> {
    let expected =
        target.audited.as_ref().map_or(Expected::Any, |audited| Expected::Version(audited.version.as_deref()));
    let object = match site.examine(&target.id, expected, action).await? {
        Ok(object) => object,
        Err(spared) => return Ok(Err(spared)),
    };
    Ok(Backup::of(link, site, &object, action).await?.map(|backup| Step { site, object, backup }))
}

impl Line {
    fn spare(&mut self, why: &Spared) {
        self.outcome = match why {
            Spared::Gone | Spared::Paused => Outcome::Unneeded,
            Spared::Changed | Spared::Running => Outcome::Skipped,
            _ => Outcome::Refused,
        };
        self.notes = vec![why.to_string()];
    }

    fn fail(&mut self, cause: String) {
        (self.outcome, self.notes) = (Outcome::Failed, vec![cause]);
    }
}
