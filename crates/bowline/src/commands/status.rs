//! `bowline status`: one table over all kinds, failures first.

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::failure::answer_in;
use bowline_engine::kubernetes::list_paged;
use bowline_engine::record::Record;
use bowline_engine::status::{STALE, condition, lasting_cause};
use bowline_engine::{Key, Kind, Registry, Resource};
use kube::api::Api;
use serde::Serialize;
use serde_json::Value;

use super::pages;
use crate::terminal::{self, Format, Table, Tone};

const PAGE: u32 = 100;
/// The most resources that are named for one cause. The table has them all.
const MAX_NAMED: usize = 3;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Show every namespace, and the cluster-wide kinds
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Show only what has failed, is being retried, is unhealthy or is stale
    #[arg(long)]
    failed: bool,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

/// In the order shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub enum State {
    Failed,
    Retrying,
    /// In sync, but the backend cannot evaluate it.
    Unhealthy,
    /// In sync, but what it watches is gone.
    Stale,
    Deleting,
    Pending,
    Suspended,
    Ready,
}

impl State {
    fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Retrying | Self::Unhealthy | Self::Stale)
    }

    fn tone(self) -> Tone {
        match self {
            Self::Failed | Self::Retrying | Self::Unhealthy => Tone::Bad,
            Self::Stale | Self::Deleting | Self::Pending | Self::Suspended => Tone::Doubtful,
            Self::Ready => Tone::Good,
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Row {
    pub state: State,
    namespace: String,
    kind: String,
    name: String,
    pub reason: String,
    pub message: String,
    pub url: Option<String>,
    /// The connection that the spec names; `None` for the default one.
    #[serde(skip)]
    connection: Option<String>,
}

#[derive(Default, Serialize)]
struct Report {
    resources: Vec<Row>,
    /// The kinds that could not be listed.
    errors: Vec<String>,
}

impl Row {
    /// What resources that fail for one reason have in common: the server, and the message without
    /// the call that met the failure or any passing detail.
    fn cause(&self) -> (Option<&str>, String) {
        let answer = answer_in(&self.message);
        (answer.and(self.connection.as_deref()), lasting_cause(answer.unwrap_or(&self.message)))
    }

    pub fn of(kind: &Kind, resource: &Resource) -> Self {
        let status = &resource.status;
        let is = |kind, value: &str| condition(status, kind).filter(|condition| condition["status"] == value);
        let seen = status["observedGeneration"].as_i64().is_none_or(|seen| Some(seen) >= resource.metadata.generation);
        let ready = condition(status, "Ready").filter(|_| seen);
        let (state, cause) = match ready.map(|ready| &ready["status"]).and_then(Value::as_str) {
            _ if resource.is_deleting() => (State::Deleting, ready),
            None => (State::Pending, None),
            Some("True") if let Some(stale) = is(STALE, "True") => (State::Stale, Some(stale)),
            Some("True") => {
                is("Healthy", "False").map_or((State::Ready, ready), |unhealthy| (State::Unhealthy, Some(unhealthy)))
            }
            _ if is("Suspended", "True").is_some() => (State::Suspended, ready),
            Some("False") => (State::Failed, ready),
            _ if is("Recoverable", "True").is_some() => (State::Retrying, ready),
            _ => (State::Pending, ready),
        };
        let said = |field: &str| cause.and_then(|cause| cause[field].as_str()).map(str::to_owned);
        let recorded = || Record::of(status).and_then(|record| pages::url(kind, &record.endpoint, &record.id));
        Self {
            state,
            namespace: resource.namespace().to_owned(),
            kind: kind.id.name().to_owned(),
            name: resource.name().to_owned(),
            reason: said("reason").unwrap_or_else(|| "NotReconciled".to_owned()),
            message: said("message").unwrap_or_else(|| {
                "the operator has not reported on this spec; if that lasts, run bowline doctor".to_owned()
            }),
            url: status["url"].as_str().map(str::to_owned).or_else(recorded),
            connection: ["connectionRef", "providerConfigRef"].iter().find_map(|field| {
                let reference = resource.spec.get(field)?;
                let is_shared = reference["kind"].as_str().is_some_and(|kind| kind.starts_with("Cluster"));
                Some(format!("{}/{}", if is_shared { "" } else { resource.namespace() }, reference["name"]))
            }),
        }
    }
}

pub async fn run(args: Args, client: kube::Client, namespace: &str, registry: &Registry) -> Result<ExitCode> {
    let namespace = Some(namespace).filter(|_| !args.all_namespaces);
    let kinds =
        registry.kinds().iter().map(|known| &known.kind).filter(|kind| kind.id.namespaced || args.all_namespaces);
    let lists = futures::future::join_all(kinds.map(async |kind| (kind, rows(&client, kind, namespace).await))).await;
    let (mut report, mut served) = (Report::default(), false);
    for (kind, rows) in lists {
        match rows {
            Ok(rows) => {
                served = true;
                report.resources.extend(rows);
            }
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            Err(error @ kube::Error::Api(_)) => report
                .errors
                .push(bowline_engine::Failure::kubernetes(format!("list {}", kind.id.api.plural), &error).message),
            Err(error) => return Err(bowline_engine::Failure::kubernetes("reach the cluster", &error).into()),
        }
    }
    let found = report.resources.len();
    report.resources.retain(|row| !args.failed || row.state.is_failure());
    report.resources.sort();
    report.errors.iter().for_each(|error| terminal::note(format!("error: {error}")));
    if report.resources.is_empty() && report.errors.is_empty() {
        terminal::note(match namespace {
            _ if found > 0 => format!("No failures in {}.", terminal::count(found, "resource")),
            _ if !served => "This cluster has none of Bowline's CRDs; see bowline doctor.".to_owned(),
            Some(namespace) => format!("No resources in namespace {namespace}; -A shows all namespaces."),
            None => "No resources.".to_owned(),
        });
    }
    args.output.print(&report, |report| text(report, args.all_namespaces))?;
    Ok(ExitCode::from(u8::from(!report.errors.is_empty())))
}

async fn rows(client: &kube::Client, kind: &Kind, namespace: Option<&str>) -> kube::Result<Vec<Row>> {
    let api: Api<Resource> = match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, &kind.id.api),
        None => Api::all_with(client.clone(), &kind.id.api),
    };
    let mut rows = Vec::new();
    list_paged(&api, PAGE, |resource| rows.push(Row::of(kind, &resource))).await?;
    Ok(rows)
}

fn text(report: &Report, with_namespace: bool) -> String {
    if report.resources.is_empty() {
        return String::new();
    }
    let mut table = Table::new(["NAMESPACE", "KIND", "NAME", "STATE", "REASON", "LINK"]);
    for row in &report.resources {
        let namespace = if with_namespace { row.namespace.as_str() } else { "" };
        let (state, url) = (format!("{:?}", row.state), row.url.as_deref().unwrap_or_default());
        table.row([
            (Tone::Plain, namespace),
            (Tone::Plain, &row.kind),
            (Tone::Plain, &row.name),
            (row.state.tone(), &state),
            (Tone::Plain, &row.reason),
            (Tone::Faint, url),
        ]);
    }
    let causes = causes(&report.resources, with_namespace);
    table.render() + if causes.is_empty() { "" } else { "\n" } + &causes
}

/// A line for each cause, with the resources that it stops.
fn causes(rows: &[Row], with_namespace: bool) -> String {
    let (mut groups, mut places) = (Vec::<Vec<&Row>>::new(), HashMap::new());
    for row in rows.iter().filter(|row| row.state < State::Suspended) {
        let place = *places.entry((row.state, &row.reason, row.cause())).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    let name =
        |row: &&Row| format!("{} {}", row.kind, Key::new(if with_namespace { &row.namespace } else { "" }, &row.name));
    let line = |group: &Vec<&Row>| {
        let mut names = group.iter().take(MAX_NAMED).map(name).collect::<Vec<_>>().join(", ");
        if group.len() > MAX_NAMED {
            names += &format!(" and {} more", group.len() - MAX_NAMED);
        }
        format!("{}: {}\n", group[0].state.tone().paint(names), Tone::Plain.paint(&group[0].message))
    };
    groups.iter().map(line).collect()
}
