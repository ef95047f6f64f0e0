//! `bowline sweep`: shows, and on request deletes, remote objects whose resource is gone.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use bowline_engine::derive::HeldParent;
use bowline_engine::sweep::{Batch, Moved, Scope, Sweep, Why};
use bowline_engine::{Context, Failure, WriteGate};
use futures::future::join_all;
use serde::Serialize;

use crate::flags::OperatorFlags;
use crate::terminal::{self, Format, Table, Tone};

/// The flags of `bowline sweep`.
#[derive(clap::Args)]
#[command(after_help = "\
The cluster id, namespace and connections are those of the installed operator, unless you give others.

Examples:
  bowline sweep
  bowline sweep --yes
  kubectl -n bowline-system exec deploy/bowline -- bowline sweep --yes")]
pub struct Args {
    /// Delete the objects at once, even if the brake holds, and release it
    #[arg(long)]
    yes: bool,

    /// Include objects of the replaced operator that no resource matches
    #[arg(long)]
    legacy: bool,

    /// Include objects of other installs with this cluster id; be sure that none still runs
    #[arg(long)]
    previous_installs: bool,

    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,

    #[command(flatten)]
    pub(crate) operator: OperatorFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    backend: &'static str,
    connection: String,
    /// Where the object is, if the connection may lead elsewhere by now.
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<String>,
    kind: String,
    id: String,
    title: String,
    why: Cause,
    braked: bool,
    action: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Cause {
    Moved,
    Pruning,
    #[serde(untagged)]
    Orphan(Why),
}

/// What one part of the sweep found and did.
#[derive(Default)]
struct Report {
    rows: Vec<Row>,
    failures: Vec<String>,
}

/// Runs the sweep once. Fails if anything could not be looked at or deleted.
pub async fn run(args: &Args, registry: bowline_engine::Registry) -> anyhow::Result<ExitCode> {
    let delete = args.yes && !args.operator.engine.dry_run;
    // The copy of each deleted object goes to standard error.
    tracing_subscriber::fmt()
        .with_env_filter("bowline_engine::reconcile::object=info")
        .with_ansi(false)
        .with_writer(std::io::stderr)
        .init();
    let context =
        args.operator.connect_with(registry, if delete { WriteGate::open() } else { WriteGate::closed() }).await?;
    terminal::note(format!(
        "Cluster id {:?}, operator namespace {:?}.",
        context.identity.cluster_id, context.settings.operator_namespace
    ));
    let sweep = Sweep::open(&context).await?;
    let (scope, since) = (Scope { legacy: args.legacy, previous_installs: args.previous_installs }, Instant::now());
    let (connections, moved) = (sweep.connections(scope).await?, sweep.moved());
    // Each server at its own pace, so that a dead one holds up no other's deletes.
    let orphans = connections.iter().map(async |(backend, connection)| {
        sweep_batch(&sweep, &sweep.survey_connection(backend, connection, scope, since).await, delete).await
    });
    let mut by_server: BTreeMap<_, Vec<_>> = BTreeMap::new();
    moved.iter().for_each(|moved| by_server.entry(&moved.server).or_default().push(moved));
    let moves = by_server.values().map(|moved| confirm_moves(&sweep, moved, delete));
    let (orphans, moves, pruning) = tokio::join!(join_all(orphans), join_all(moves), confirm_pruning(&context, delete));

    let Report { mut rows, mut failures } = Report::default();
    for report in orphans.into_iter().chain(moves).chain([pruning]) {
        rows.extend(report.rows);
        failures.extend(report.failures);
    }
    if connections.is_empty() {
        failures.push(
            "no connection is configured; set the operator's variables, or pass the flag that names its Secret"
                .to_owned(),
        );
    }
    if delete && failures.is_empty() {
        sweep.release_all().await?;
    }
    if args.output == Format::Json {
        terminal::print(&format!("{:#}\n", serde_json::json!({ "orphans": rows, "failures": failures })))?;
    } else {
        if !rows.is_empty() {
            terminal::print(&table(&rows, delete))?;
        } else if failures.is_empty() {
            terminal::print("No orphans.\n")?;
        }
        failures.iter().for_each(|failure| terminal::note(format!("error: {failure}")));
    }
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What to call the outcome of a delete; `None` if none was tried.
fn action(outcome: Option<&Result<bool, Failure>>) -> &'static str {
    match outcome {
        None => "would delete",
        Some(Ok(true)) => "deleted",
        Some(Ok(false)) => "left: no longer an orphan",
        Some(Err(_)) => "failed",
    }
}

async fn sweep_batch(sweep: &Sweep, batch: &Batch, delete: bool) -> Report {
    let (mut rows, mut failures) = (Vec::new(), batch.failures.clone());
    for orphan in &batch.orphans {
        let outcome = if delete { Some(sweep.take(orphan).await) } else { None };
        rows.push(Row {
            backend: batch.backend,
            connection: batch.connection.to_string(),
            server: None,
            kind: orphan.kind.clone(),
            id: orphan.object.id.clone(),
            title: orphan.object.title.clone(),
            why: Cause::Orphan(orphan.why),
            braked: batch.braked,
            action: action(outcome.as_ref()),
        });
        failures.extend(outcome.and_then(Result::err));
    }
    if delete {
        if failures.is_empty() {
            failures.extend(sweep.release(batch).await.err());
        }
        failures.extend(sweep.finish(batch).await.err());
    }
    let describe = |failure| format!("{} connection {}: {failure}", batch.backend, batch.connection);
    Report { rows, failures: failures.iter().map(describe).collect() }
}

async fn confirm_moves(sweep: &Sweep, all: &[&Moved], delete: bool) -> Report {
    let mut report = Report::default();
    for moved in all {
        let outcome = if delete { Some(sweep.confirm(moved).await) } else { None };
        report.rows.push(Row {
            backend: moved.backend,
            connection: moved.connection.to_string(),
            server: Some(moved.server.clone()),
            kind: moved.kind.clone(),
            id: moved.id.clone(),
            title: moved.resource.to_string(),
            why: Cause::Moved,
            braked: moved.braked,
            action: action(outcome.as_ref()),
        });
        if let Some(Err(failure)) = outcome {
            report
                .failures
                .push(format!("{} {}: {failure}; any connection that leads there will do", moved.kind, moved.id));
        }
    }
    report
}

/// One row for each parent whose pruning the brake holds back. The operator does the deleting.
async fn confirm_pruning(context: &Context, confirm: bool) -> Report {
    let parents = match HeldParent::all(context).await {
        Ok(parents) => parents,
        Err(failure) => return Report { rows: Vec::new(), failures: vec![failure.message] },
    };
    let mut report = Report::default();
    for parent in &parents {
        let outcome = if confirm { Some(parent.confirm(context).await) } else { None };
        report.rows.push(Row {
            backend: parent.backend,
            connection: String::new(),
            server: None,
            kind: parent.kind.name().to_owned(),
            id: parent.resource.key().to_string(),
            title: parent.children().to_owned(),
            why: Cause::Pruning,
            braked: true,
            action: match outcome {
                None => "would prune",
                Some(Ok(())) => "confirmed",
                Some(Err(_)) => "failed",
            },
        });
        report.failures.extend(outcome.and_then(Result::err).map(|failure| failure.message));
    }
    report
}

fn table(rows: &[Row], deleted: bool) -> String {
    let mut table = Table::new(["ACTION", "KIND", "ID", "TITLE", "CONNECTION", "WHY"]);
    for row in rows {
        let why = match row.why {
            Cause::Orphan(Why::ResourceGone) => "its resource is gone",
            Cause::Orphan(Why::PreviousInstall) => "an earlier install made it, and its resource is gone",
            Cause::Orphan(Why::Legacy) => "the replaced operator made it, and no resource matches",
            Cause::Pruning => "it made these resources, and no longer selects them",
            Cause::Moved => {
                &format!("its resource has moved, and left it on {}", row.server.as_deref().unwrap_or_default())
            }
        };
        table.row([row.action, &row.kind, &row.id, &row.title, &row.connection, why].map(|cell| (Tone::Plain, cell)));
    }
    let mut text = table.render();
    if !deleted {
        text += "\n";
        let is_pruning = |row: &Row| matches!(row.why, Cause::Pruning);
        if rows.iter().any(is_pruning) {
            text += "The brake holds back pruning. Make sure that the selector and the connection of each resource\n\
                     marked \"would prune\" are as they should be.\n";
        }
        if rows.iter().any(|row| row.braked && !is_pruning(row)) {
            text += "The brake holds, so the operator will not delete these by itself. Make sure that this cluster is\n\
                     not a copy of one that still runs, and that its connections lead where they should.\n";
        }
        text += "Run again with --yes to delete them.\n";
    }
    text
}
