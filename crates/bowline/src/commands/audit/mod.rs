//! `bowline audit`: whose each alert and dashboard is, and which of them watch nothing.

mod details;
mod html;
mod report;
mod standing;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use bowline_engine::connection::DefaultAuth;
use bowline_engine::registry::Registered;
use bowline_engine::tooling::audit::Audit as Treatment;
use bowline_engine::{Backend, Call, Failure, Remote, Surveyed};
use futures::{StreamExt, stream};

pub(super) use self::details::Details;
pub(super) use self::report::shortened;
use self::report::{Item, Report};
use self::standing::{Place, Standing};
use super::link::{AT_ONCE, Link};
use super::servers::{self, Servers};
use super::{pages, saving, version};
use crate::liveness::{Inquiry, Inventory, Judgement, Verdict, parse_lookback};
use crate::terminal::{self, Format};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// List every object, not only the findings; JSON and HTML always have all
    #[arg(long)]
    all: bool,
    /// Also write the report to this file, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How long a job, namespace or other subject of a query must have been without series to count as gone
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = parse_lookback)]
    lookback: Duration,
    /// Ask the datasources for no series, and judge by the cluster alone
    #[arg(long)]
    no_series: bool,
    /// Another kubeconfig context whose workloads report to the same backend; repeat it for each
    #[arg(long, value_name = "CONTEXT")]
    also_context: Vec<String>,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

struct Audit<'a> {
    args: &'a Args,
    link: &'a Link,
    /// `Err` says why the cluster's names are not known.
    inventory: Result<Inventory, String>,
    report: Report,
}

pub async fn run(args: Args, link: &Link) -> Result<ExitCode> {
    let cluster = (!link.detached).then(|| link.context.identity.cluster_id.clone());
    let report = Report { cluster, time: bowline_engine::status::now(), items: Vec::new(), gaps: Vec::new() };
    let inventory =
        inventory(&args, link).await.map_err(|error| format!("the cluster's workloads are not known: {error}"));
    let mut audit = Audit { args: &args, link, inventory, report };
    let mut servers = 0;
    let mut audited = Vec::new();
    for backend in link.context.registry.backends() {
        let own = link.context.registry.kinds().iter().filter(|known| known.backend.name == backend.name);
        let mut kinds: Vec<_> = own.filter_map(|known| Some((known, known.kind.tooling().audit()?))).collect();
        if kinds.is_empty() {
            continue;
        }
        kinds.sort_by_key(|(_, treatment)| treatment.noun());
        audited.push(backend.as_ref());
        let Servers { remotes, gaps } = Servers::of(link, backend, None).await;
        audit.report.gaps.extend(gaps);
        for remote in remotes {
            servers += 1;
            audit.server(remote, &kinds).await;
        }
    }
    let Audit { mut report, inventory, .. } = audit;
    if servers == 0 && report.gaps.is_empty() {
        bail!("there is nothing to audit; {}", how_to_connect(&audited));
    }
    let complete = report.gaps.is_empty() && (inventory.is_ok() || link.detached);
    report.gaps.dedup();
    report.gaps.extend(inventory.err());
    report.items.sort_by_cached_key(Item::rank);
    args.output.print(&report, |report| report.text(args.all))?;
    if let Some(path) = &args.html {
        saving::save(path, &html::render(&report), true)?;
        terminal::note(format!("Wrote {}.", path.display()));
    }
    Ok(ExitCode::from(u8::from(!complete)))
}

/// The ways of giving one of these backends a connection.
fn how_to_connect(backends: &[&Backend]) -> String {
    let mut ways = Vec::new();
    for default in backends.iter().flat_map(|backend| &backend.default_connection) {
        let credential = match default.auth {
            DefaultAuth::Bearer(token) => token.name.to_owned(),
            DefaultAuth::Basic { username, password } => format!("{} and {}", username.name, password.name),
        };
        ways.push(format!("set {} and {credential}", default.endpoint.name));
    }
    let mut kinds = Vec::new();
    for kind in backends.iter().flat_map(|backend| &backend.connections).map(|kinds| kinds.namespaced.name()) {
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    ways.push(match kinds.as_slice() {
        [] => "--backends leaves out all that have alerts or dashboards".to_owned(),
        kinds => format!("create a {}", kinds.join(" or a ")),
    });
    ways.join(", or ")
}

async fn inventory(args: &Args, link: &Link) -> Result<Inventory> {
    if link.detached {
        bail!("there is no cluster");
    }
    let _spinner = terminal::progress("Listing workloads", None);
    let mut inventory = Inventory::default();
    inventory.add(&link.context.client).await?;
    for context in &args.also_context {
        inventory.add(&link.client_for(context).await?).await?;
    }
    Ok(inventory)
}

impl Audit<'_> {
    fn gap(&mut self, known: &Registered, remote: &Remote, failure: Failure) {
        self.report.gaps.push(servers::gap(&known.backend, remote.reference(), &failure.scrubbed(&remote.secrets())));
    }

    async fn server(&mut self, remote: Arc<Remote>, kinds: &[(&Registered, Treatment)]) {
        let mut listed = Vec::new();
        for &(known, treatment) in kinds {
            let _spinner = terminal::progress(format!("Listing {}s at {}", treatment.noun(), remote.url()), None);
            match async { self.link.session(known).await?.survey(remote.clone()).await }.await {
                Ok(surveyed) => {
                    let items = surveyed.iter().map(|surveyed| self.item(known, treatment, &remote, surveyed));
                    listed.push((known, items.collect::<Vec<_>>()));
                }
                Err(failure) => self.gap(known, &remote, failure),
            }
        }
        let shared = self.args.also_context.is_empty()
            && listed.iter().flat_map(|(_, items)| items).any(|item| item.ownership == Standing::OtherCluster);
        let call = self.link.call(remote.clone());
        for (known, mut items) in listed {
            if let Err(failure) = self.judge(&mut items, &call, known, shared).await {
                self.gap(known, &remote, failure);
            }
            describe(&mut items, &call, known).await;
            self.report.items.append(&mut items);
        }
    }

    fn item(&self, known: &Registered, treatment: Treatment, remote: &Remote, surveyed: &Surveyed) -> Item {
        let place = Place { known, connection: remote.reference(), detached: self.link.detached };
        let ((ownership, owner, next), object) = (place.standing(surveyed), &surveyed.object);
        Item {
            backend: known.backend.name,
            server: remote.url().to_owned(),
            connection: servers::flag_for(remote.reference()),
            noun: treatment.noun(),
            is_alert: treatment.is_alert(),
            id: object.id.clone(),
            title: object.title.clone(),
            url: pages::url(&known.kind, remote.url(), &object.id),
            version: version::of(object),
            ownership,
            owner,
            verdict: None,
            evidence: Vec::new(),
            details: None,
            next,
        }
    }

    /// Gives a verdict to each item that is not another cluster's, whose workloads are not known
    /// here. `shared` says that other clusters use the server too.
    async fn judge(&self, items: &mut [Item], call: &Call, known: &Registered, shared: bool) -> Result<(), Failure> {
        let is_open = |item: &Item| item.ownership != Standing::OtherCluster;
        let ids: BTreeSet<_> = items.iter().filter(|item| is_open(item)).map(|item| item.id.as_str()).collect();
        let clusters: Vec<_> =
            self.link.context.identity.cluster_ids().map(str::to_owned).chain(self.args.also_context.clone()).collect();
        let inquiry = Inquiry {
            call,
            inventory: self.inventory.as_ref().map_err(String::as_str),
            clusters: &clusters,
            shared,
            lookback: Some(self.args.lookback).filter(|_| !self.args.no_series),
            progress: terminal::progress(format!("Judging {}", known.kind.id.api.plural), Some(ids.len())),
        };
        let Some(mut judgements) = inquiry.judge(&known.kind, &ids).await? else { return Ok(()) };
        for item in items.iter_mut().filter(|item| is_open(item)) {
            let deleted = || Judgement::new(Verdict::NotJudged, "it was deleted during the audit");
            let Judgement { verdict, evidence } = judgements.remove(&item.id).unwrap_or_else(deleted);
            (item.verdict, item.evidence) = (Some(verdict), evidence);
        }
        Ok(())
    }
}

/// Gives the findings among `items` their details, and leaves only them a next command.
async fn describe(items: &mut [Item], call: &Call, known: &Registered) {
    let Some(adapter) = known.kind.adapter() else { return };
    let (findings, rest): (Vec<_>, Vec<_>) = items.iter_mut().partition(|item| item.section().is_finding());
    rest.into_iter().for_each(|item| item.next = None);
    let bar = terminal::progress("Reading the findings", Some(findings.len()));
    let describe = async |item: &mut Item| {
        if let Ok(Some(object)) = adapter.read(call, &item.id).await {
            let mut details = Details::of(adapter.as_ref(), call, &object).await;
            // Bowline locks what it manages, too.
            details.particulars.provisioner.take_if(|_| item.ownership != Standing::Unmanaged);
            if let Some(provisioner) = &details.particulars.provisioner {
                (item.owner, item.next) = (Some(format!("locked by {provisioner}")), None);
            }
            item.details = Some(details);
        }
        bar.inc(1);
    };
    stream::iter(findings).for_each_concurrent(AT_ONCE, describe).await;
}
