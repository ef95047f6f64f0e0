//! `bowline audit`: whose each alert and dashboard is, and which alerts watch nothing.

mod alerts;
mod html;
mod inventory;
mod judge;
mod report;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use bowline_engine::connection::{ConnectionRef, DefaultAuth};
use bowline_engine::mark::{Fate, Ownership};
use bowline_engine::registry::Registered;
use bowline_engine::tooling::audit::Audit as Treatment;
use bowline_engine::{Backend, Failure, Remote, Surveyed};
use bowline_prometheus::duration;
use bowline_prometheus::promql_parser::util::display_duration;

use self::inventory::Inventory;
use self::judge::{Judge, Judgement, Verdict};
use self::report::{Item, Report, Standing};
use super::link::Link;
use super::{pages, saving};
use crate::terminal::{self, Format};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also write the report to this file, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How long a source must have been without series to count as gone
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

fn parse_lookback(text: &str) -> Result<Duration, &'static str> {
    let millis = duration::parse_or_seconds(text).filter(|millis| *millis > 0);
    millis.map(Duration::from_millis).ok_or("write a duration above zero, such as 12h or 30d")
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
        for remote in audit.servers(backend).await {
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
    args.output.print(&report, Report::text)?;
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
    /// One connection to each of a backend's servers.
    async fn servers(&mut self, backend: &Backend) -> Vec<Arc<Remote>> {
        let mut servers: Vec<Arc<Remote>> = Vec::new();
        let references = self.link.connections(backend).await.unwrap_or_else(|failure| {
            self.report.gaps.push(format!("{}: {failure}", backend.name));
            Vec::new()
        });
        for reference in references {
            match self.link.context.connections.open(backend, &reference).await {
                Ok(remote) if servers.iter().any(|known| known.address() == remote.address()) => {}
                Ok(remote) => servers.push(remote),
                Err(failure) => self.gap(backend, &reference, &failure),
            }
        }
        servers
    }

    fn gap(&mut self, backend: &Backend, reference: &ConnectionRef, failure: &Failure) {
        self.report.gaps.push(format!("{} through the connection {reference}: {failure}", backend.name));
    }

    async fn server(&mut self, remote: Arc<Remote>, kinds: &[(&Registered, Treatment)]) {
        let mut listed = Vec::new();
        for &(known, treatment) in kinds {
            let noun = treatment.noun();
            let _spinner = terminal::progress(format!("Listing {noun}s at {}", remote.url()), None);
            match async { self.link.session(known).await?.survey(remote.clone()).await }.await {
                Ok(surveyed) => {
                    let items = surveyed.into_iter().map(|surveyed| self.item(known, noun, &remote, surveyed));
                    listed.push((known, treatment, items.collect::<Vec<_>>()));
                }
                Err(failure) => self.gap(&known.backend, remote.reference(), &failure.scrubbed(&remote.secrets())),
            }
        }
        let shared = self.args.also_context.is_empty()
            && listed.iter().flat_map(|(_, _, items)| items).any(|item| item.ownership == Standing::OtherCluster);
        for (known, treatment, mut items) in listed {
            if let Err(failure) = self.judge(&mut items, &remote, known, treatment, shared).await {
                self.gap(&known.backend, remote.reference(), &failure.scrubbed(&remote.secrets()));
            }
            self.report.items.append(&mut items);
        }
    }

    fn item(
        &self,
        known: &Registered,
        noun: &'static str,
        remote: &Remote,
        Surveyed { object, ownership, holder }: Surveyed,
    ) -> Item {
        let said = |text: &str| Some(text.to_owned());
        let (standing, owner) = match (ownership, holder) {
            (_, Some(holder)) => (Standing::Managed, Some(holder.to_string())),
            (Ownership::OtherCluster, _) => (Standing::OtherCluster, None),
            (Ownership::Unmarked, _) => (Standing::Unmanaged, None),
            (Ownership::Protected(by), _) => (Standing::Unmanaged, Some(format!("belongs to {by}"))),
            _ if self.link.detached => (Standing::Managed, said("by its mark; there is no cluster to ask")),
            (Ownership::Legacy, _) => {
                (Standing::Orphaned, Some(format!("left by {}", known.kind.tooling().replaced_operator())))
            }
            (Ownership::Ours(mark) | Ownership::OtherInstall(mark), _) if mark.fate == Fate::Keep => {
                (Standing::Orphaned, said("kept on purpose"))
            }
            (Ownership::OtherInstall(_), _) => {
                (Standing::Orphaned, said("made by another install with this cluster id"))
            }
            (Ownership::Ours(_), _) => (Standing::Orphaned, said("its resource is gone")),
        };
        Item {
            backend: known.backend.name,
            server: remote.url().to_owned(),
            noun,
            id: object.id.clone(),
            title: object.title.clone(),
            url: pages::url(&known.kind, remote.url(), &object.id),
            ownership: standing,
            owner,
            verdict: None,
            evidence: Vec::new(),
        }
    }

    /// If `items` are alerts, gives a verdict to each that no cluster manages. `shared` says that
    /// other clusters use the server too.
    async fn judge(
        &self,
        items: &mut [Item],
        remote: &Arc<Remote>,
        known: &Registered,
        treatment: Treatment,
        shared: bool,
    ) -> Result<(), Failure> {
        let is_open = |item: &Item| matches!(item.ownership, Standing::Unmanaged | Standing::Orphaned);
        let ids: BTreeSet<_> = items.iter().filter(|item| is_open(item)).map(|item| item.id.as_str()).collect();
        let Some(adapter) = known.kind.adapter().filter(|_| !ids.is_empty()) else { return Ok(()) };
        let clusters: Vec<_> =
            self.link.context.identity.cluster_ids().map(str::to_owned).chain(self.args.also_context.clone()).collect();
        let judge = Judge {
            inventory: self.inventory.as_ref().map_err(String::as_str),
            clusters: &clusters,
            shared,
            lookback: &display_duration(&self.args.lookback),
        };
        let call = self.link.call(remote.clone());
        let mut judgements = match treatment {
            Treatment::Alert(needs) => alerts::by_cluster(adapter.as_ref(), needs, &call, &ids, &judge).await,
            Treatment::AlertWithDatasources(datasources) => {
                let lookback = Some(self.args.lookback).filter(|_| !self.args.no_series);
                alerts::by_datasources(datasources, &call, &ids, &judge, lookback).await?
            }
            _ => return Ok(()),
        };
        let secrets = remote.secrets();
        for item in items.iter_mut().filter(|item| is_open(item)) {
            let judgement = judgements
                .remove(&item.id)
                .unwrap_or_else(|| Judgement::new(Verdict::NotJudged, "it was deleted during the audit"));
            item.verdict = Some(judgement.verdict);
            item.evidence =
                judgement.evidence.iter().map(|line| bowline_engine::compare::scrub(line, &secrets)).collect();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookback_is_a_duration_above_zero() {
        assert_eq!(["1d12h", "129600"].map(parse_lookback), [Ok(Duration::from_secs(129_600)); 2]);
        for text in ["0", "0s", "-5", "1e99", "NaN", "soon", ""] {
            assert!(parse_lookback(text).is_err(), "{text}");
        }
    }
}
