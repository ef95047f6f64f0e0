//! `bowline audit`: whose each alert and dashboard is, and which alerts watch nothing.

mod filter;
mod grafana;
mod html;
mod inventory;
mod judge;
mod report;
mod signoz;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use bowline_engine::connection::ConnectionRef;
use bowline_engine::mark::{Fate, Ownership};
use bowline_engine::registry::Registered;
use bowline_engine::{Backend, Failure, Remote, Surveyed};
use bowline_prometheus::promql_parser::util::{display_duration, parse_duration};
use bowline_prometheus::selectors as query;

use self::inventory::Inventory;
use self::judge::{Judge, Judgement, Verdict};
use self::report::{Item, Report, Standing};
use super::link::Link;
use super::{pages, saving};
use crate::terminal::{self, Format};

/// Each backend with its kind of alert and its kind of dashboard.
const AUDITED: [(&str, &str, &str); 2] =
    [("grafana", "GrafanaAlertRule", "GrafanaDashboard"), ("signoz", "Rule", "Dashboard")];

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also write the report to this file, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How long a source must have been without series to count as gone
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = parse_duration)]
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
    for (name, alerts, dashboards) in AUDITED {
        let registry = &link.context.registry;
        let kind = |kind: &str| {
            registry.kinds().iter().find(|known| known.backend.name == name && known.kind.id.name() == kind)
        };
        let (Some(alerts), Some(dashboards)) = (kind(alerts), kind(dashboards)) else { continue };
        for remote in audit.servers(&alerts.backend).await {
            servers += 1;
            audit.server(remote, alerts, dashboards).await;
        }
    }
    let Audit { mut report, inventory, .. } = audit;
    if servers == 0 && report.gaps.is_empty() {
        bail!(
            "there is nothing to audit; set GRAFANA_CLOUD_URL and GRAFANA_CLOUD_API_KEY, or create a Connection or a ProviderConfig"
        );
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

    async fn server(&mut self, remote: Arc<Remote>, alerts: &Registered, dashboards: &Registered) {
        let mut items = Vec::new();
        for (known, noun) in [(alerts, "alert"), (dashboards, "dashboard")] {
            let _spinner = terminal::progress(format!("Listing {noun}s at {}", remote.url()), None);
            match async { self.link.session(known).await?.survey(remote.clone()).await }.await {
                Ok(surveyed) => {
                    items.extend(surveyed.into_iter().map(|surveyed| self.item(known, noun, &remote, surveyed)))
                }
                Err(failure) => self.gap(&known.backend, remote.reference(), &failure.scrubbed(&remote.secrets())),
            }
        }
        if let Err(failure) = self.judge(&mut items, &remote, alerts).await {
            self.gap(&alerts.backend, remote.reference(), &failure.scrubbed(&remote.secrets()));
        }
        self.report.items.append(&mut items);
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
            (Ownership::Legacy, _) => (Standing::Orphaned, said("left by grafana-cloud-operator")),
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
            url: pages::url(&known.kind.id, remote.url(), &object.id),
            ownership: standing,
            owner,
            verdict: None,
            evidence: Vec::new(),
        }
    }

    /// Gives a verdict to each alert among `items` that no cluster manages.
    async fn judge(&self, items: &mut [Item], remote: &Arc<Remote>, alerts: &Registered) -> Result<(), Failure> {
        let is_open =
            |item: &Item| item.noun == "alert" && matches!(item.ownership, Standing::Unmanaged | Standing::Orphaned);
        let ids: BTreeSet<_> = items.iter().filter(|item| is_open(item)).map(|item| item.id.as_str()).collect();
        let Some(adapter) = alerts.kind.adapter().filter(|_| !ids.is_empty()) else { return Ok(()) };
        let clusters: Vec<_> =
            self.link.context.identity.cluster_ids().map(str::to_owned).chain(self.args.also_context.clone()).collect();
        let judge = Judge {
            inventory: self.inventory.as_ref().map_err(String::as_str),
            clusters: &clusters,
            shared: self.args.also_context.is_empty()
                && items.iter().any(|item| item.ownership == Standing::OtherCluster),
            lookback: &display_duration(&self.args.lookback),
        };
        let mut judgements = if alerts.backend.name == bowline_grafana::NAME {
            let lookback = Some(self.args.lookback).filter(|_| !self.args.no_series);
            grafana::judge_rules(bowline_grafana::Client::new(remote), &ids, &judge, lookback).await?
        } else {
            signoz::judge_rules(adapter.as_ref(), &self.link.call(remote.clone()), &ids, &judge).await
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
