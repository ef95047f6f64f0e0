//! Grafana dashboards: Bowline beside the floor and the peer, and Bowline at ten times the size.

use std::time::{Duration, Instant};

use anyhow::ensure;
use bowline_testbed::{
    grafana::{Grafana, Kind},
    repository,
    server::When,
    wait,
};
use serde_json::{Value, json};

use super::{
    Bench, PATIENCE,
    floor::Floors,
    load, peer,
    table::{Table, goal, megabytes, seconds},
    trial::{self, Entrant, Figures, Load, Trial},
    usage::{Others, Usage},
};

pub const API_VERSION: &str = "monitoring.grafana-operator.io/v1alpha1";
pub const FOLDERS: usize = 20;
const KIND: &str = "GrafanaDashboard";
const CORPUS: &str = "corpus/grafana/dashboards/mixin-coredns.json";
/// The size of that dashboard without white space.
const BYTES: usize = 20_600;

#[derive(Clone, Copy, PartialEq)]
enum Who {
    Bowline,
    Peer,
    TunedPeer,
}

struct Outcome {
    figures: Figures,
    folders: usize,
    /// After an edit made as a drift check began: until it was in Grafana, and until the check ended.
    edit: (Duration, Duration),
}

struct Deletion {
    time: Duration,
    cpu: Duration,
    others: Others,
}

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, model) = (bench.size(2000), model()?);

    let mut peers = Vec::new();
    let mut headings = Vec::new();
    let entrants =
        [(Who::Peer, "Peer"), (Who::TunedPeer, "Peer, tuned")].into_iter().skip(bench.tuned_peer_only.into());
    for (who, heading) in entrants.filter(|_| bench.peer.is_some()) {
        headings.push(heading);
        peers.push(measure(bench, &model, size, who).await?.0);
    }
    let manifests = || (0..size).map(|number| manifest(&model, number));
    let before = Floors::of(bench, "grafana", manifests()).await?;
    let (ours, mut trial, grafana) = measure(bench, &model, size, Who::Bowline).await?;
    let bytes = bytes_of_a_later_check(&mut trial, &grafana).await?;
    let deletion = delete_all(&mut trial, &grafana, &model).await?;
    drop((trial, grafana));
    let floors = before.mean(Floors::of(bench, "grafana", manifests()).await?);
    let idle = idle_memory(bench).await?;

    let Figures { converge, restart, .. } = ours.figures;
    let share = |time: Duration, theirs: fn(&Figures) -> Duration, parts: u32| {
        let text = format!("at most 1/{parts} of the tuned peer's");
        let judged = |peer: &Outcome| goal(&text, time * parts <= theirs(&peer.figures));
        peers.last().map_or(format!("{text}: no peer was run"), judged)
    };
    let goals = [
        Some(floors.converge.goal(converge.time, 1.3) + "; " + &share(converge.time, |peer| peer.converge.time, 8)),
        Some(share(converge.usage.cpu, |peer| peer.converge.usage.cpu, 6)),
        Some(format!("for the floor: {}", floors.converge.cpu)),
        None,
        Some(share(restart.time, |peer| peer.restart.time, 5)),
        Some(goal("at most 40", restart.calls <= 40)),
        Some(goal("none", restart.kubernetes_writes + restart.backend_writes == 0)),
        Some(goal("at most 60 MB", ours.figures.peak_memory() <= 60_000_000)),
    ];
    headings.extend(["Bowline", "Goal"]);
    let all: Vec<_> = peers.iter().chain([&ours]).collect();
    let title = format!("{size} dashboards of {} KB", model.to_string().len() / 1000);
    let figures: Vec<_> = all.iter().map(|outcome| outcome.figures).collect();
    let folders = FOLDERS.min(size);
    let edit =
        |outcome: &&Outcome| format!("{}; the check ends after {}", seconds(outcome.edit.0), seconds(outcome.edit.1));
    let only_ours = |figure: String, goal: String| peers.iter().map(|_| String::new()).chain([figure, goal]);
    Ok(trial::tabulate(Table::new(title, &headings), &figures, goals)
        .with("Memory with no objects", only_ours(megabytes(idle), goal("at most 35 MB", idle <= 35_000_000)))
        .with(
            "Bytes from Grafana in the restart",
            all.iter().map(|outcome| megabytes(outcome.figures.restart.bytes as u64)),
        )
        .with(
            "Bytes in a later check of metadata",
            only_ours(megabytes(bytes as u64), goal("under 2 MB", bytes < 2_000_000)),
        )
        .with("Deleting them all", only_ours(seconds(deletion.time), floors.delete.goal(deletion.time, 1.5)))
        .with(
            "CPU for that; of the control plane and the benchmark",
            only_ours(
                format!("{}; {}", seconds(deletion.cpu), deletion.others),
                format!("for the floor: {}", floors.delete.cpu),
            ),
        )
        .with(
            "Folders made",
            all.iter()
                .map(|outcome| outcome.folders.to_string())
                .chain([goal(&format!("exactly {folders}"), ours.folders == folders)]),
        )
        .with("An edit during a drift check arrives after", all.iter().map(edit)))
}

pub async fn scaling(bench: &Bench) -> anyhow::Result<Table> {
    let (size, model) = (bench.size(1000), model()?);
    let small = measure(bench, &model, size, Who::Bowline).await?.0.figures;
    let large = measure(bench, &model, size * 10, Who::Bowline).await?.0.figures;
    let growth = large.converge.time.div_duration_f64(small.converge.time);
    let each = large.peak_memory().saturating_sub(small.peak_memory()) as f64 / 1000.0 / (size * 9) as f64;
    let mut goals: [_; trial::ROWS.len()] = Default::default();
    goals[0] = Some(goal(&format!("{growth:.1} × the time; at most 11"), growth <= 11.0));
    goals[trial::ROWS.len() - 1] = Some(goal(&format!("{each:.1} KB more for each; at most 10"), each <= 10.0));
    let table = Table::new("Ten times the dashboards", &[&size.to_string(), &(size * 10).to_string(), "Goal"]);
    Ok(trial::tabulate(table, &[small, large], goals))
}

async fn measure(bench: &Bench, model: &Value, size: usize, who: Who) -> anyhow::Result<(Outcome, Trial, Grafana)> {
    let (sandbox, grafana) =
        (bench.sandbox(if who == Who::Bowline { &["grafana"] } else { &[] }).await?, Grafana::cloud());
    let manifests = (0..size).map(|number| manifest(model, number));
    let (api_version, entrant) = match bench.peer.as_ref().filter(|_| who != Who::Bowline) {
        None => {
            load::create_all(&sandbox, manifests).await?;
            (API_VERSION, Entrant::Bowline(Box::new(bench.operator(&sandbox).envs(grafana.env()))))
        }
        Some(peer) => {
            let tuned = who == Who::TunedPeer;
            let launch = peer.install(&sandbox, &grafana, tuned).await?;
            load::create_all(&sandbox, manifests.map(|manifest| peer::dashboard(manifest, tuned))).await?;
            (peer::API_VERSION, Entrant::Peer(Box::new(launch)))
        }
    };
    let load = Load { sandbox, api_version, kind: KIND, size, backend: grafana.wire().clone() };
    let (mut trial, figures) = Trial::run(load, entrant).await?;
    let stored = grafana.uids(Kind::Dashboard).len();
    ensure!(stored == size, "all {size} are Ready, but Grafana has {stored}");
    let edit = edit_during_check(&mut trial, &grafana, model).await?;
    Ok((Outcome { figures, folders: grafana.uids(Kind::Folder).len(), edit }, trial, grafana))
}

/// Restarts once more, with one dashboard changed in Grafana, which shows that the check that was
/// just timed does find drift. As the check begins, the last resource is edited.
async fn edit_during_check(
    trial: &mut Trial,
    grafana: &Grafana,
    model: &Value,
) -> anyhow::Result<(Duration, Duration)> {
    let last = trial.load.size - 1;
    let (drifted, edited) = (name(0), name(last));
    let described = async |uid: &str, text: &Value| {
        let what = format!("the dashboard {uid} to be described as {text}");
        let has_it = || grafana.get(Kind::Dashboard, uid).is_some_and(|stored| stored["description"] == *text);
        wait::within(PATIENCE, &what, async || has_it().then(Instant::now).ok_or_else(String::new)).await
    };
    grafana.edit(Kind::Dashboard, &drifted, |stored| stored["description"] = json!("Drifted"));
    trial.restart().await?;
    let begun = async || (grafana.count(&When::any()) > 0).then_some(()).ok_or_else(String::new);
    wait::within(PATIENCE, "the drift check to begin", begun).await?;

    let mut changed = model.clone();
    changed["description"] = json!("Edited");
    let patch = json!({"spec": manifest(&changed, last)["spec"]});
    let started = Instant::now();
    trial.load.sandbox.object(trial.load.api_version, KIND, &name(last)).try_patch(patch).await?;
    let (arrived, checked) = tokio::try_join!(described(&edited, &changed["description"]), trial.checked(1))?;
    if drifted != edited {
        described(&drifted, &model["description"]).await?;
    }
    Ok((arrived - started, checked - started))
}

/// The bytes of a drift check on a Grafana that can list metadata alone, once a first check has
/// fetched the dashboards whole.
async fn bytes_of_a_later_check(trial: &mut Trial, grafana: &Grafana) -> anyhow::Result<usize> {
    grafana.with(|state| state.quirks.metadata_lists = true);
    trial.restart_with("default-resources-interval", &format!("{}s", 5 + trial.load.size / 400)).await;
    trial.checked(1).await?;
    grafana.clear_calls();
    trial.checked(2).await?;
    ensure!(grafana.count(&When::any()) > 0, "the second check never asked Grafana");
    Ok(grafana.bytes_sent())
}

/// Deletes every resource, with the operator at its default interval.
async fn delete_all(trial: &mut Trial, grafana: &Grafana, model: &Value) -> anyhow::Result<Deletion> {
    trial.restart_with("default-resources-interval", "10m").await;
    trial.checked(1).await?;
    let Load { sandbox, size, .. } = &trial.load;
    let objects = load::handles(sandbox, (0..*size).map(|number| manifest(model, number)));
    let (before, others) = (Usage::of(trial.pid())?, Others::now(sandbox.plane())?);
    let time = load::delete_all(load::api(sandbox, API_VERSION, KIND).await?, &objects).await?;
    let left = grafana.uids(Kind::Dashboard).len();
    ensure!(left == 0, "the resources are gone, but {left} dashboards are not");
    Ok(Deletion { time, cpu: Usage::of(trial.pid())?.cpu - before.cpu, others: others.elapsed(sandbox.plane())? })
}

/// The peak memory of an operator that serves all three backends and has nothing to do.
async fn idle_memory(bench: &Bench) -> anyhow::Result<u64> {
    let sandbox = bench.sandbox(&["grafana", "signoz", "fleet-management"]).await?;
    let operator = bench.operator(&sandbox).start().await;
    tokio::time::sleep(Duration::from_secs(5)).await;
    Ok(Usage::of(operator.pid())?.peak_memory)
}

fn name(number: usize) -> String {
    format!("dashboard-{number:06}")
}

fn manifest(model: &Value, number: usize) -> Value {
    let mut dashboard = model.clone();
    (dashboard["uid"], dashboard["title"]) = (json!(name(number)), json!(name(number)));
    json!({
        "apiVersion": API_VERSION,
        "kind": KIND,
        "metadata": {"name": name(number)},
        "spec": {"folder": format!("Team {}", number % FOLDERS), "json": dashboard.to_string()},
    })
}

/// The dashboard to copy.
fn model() -> anyhow::Result<Value> {
    let mut dashboard = match repository::shared(CORPUS) {
        Some(path) => serde_json::from_slice(&std::fs::read(path)?)?,
        None => generated(),
    };
    dashboard["description"] = json!("Measured");
    Ok(dashboard)
}

/// A dashboard as large as the corpus's.
fn generated() -> Value {
    let panel = |id: usize| {
        let target = |(name, quantile)| {
            let expr = format!("histogram_quantile({quantile}, sum by (le) (rate(step_{id}_seconds_bucket[5m])))");
            json!({"refId": name, "expr": expr, "legendFormat": "{{instance}}"})
        };
        json!({
            "id": id,
            "type": "timeseries",
            "title": format!("Step {id}"),
            "gridPos": {"x": id % 2 * 12, "y": id / 2 * 8, "w": 12, "h": 8},
            "fieldConfig": {"defaults": {"unit": "s", "min": 0, "custom": {"lineWidth": 1, "fillOpacity": 10}}, "overrides": []},
            "options": {"legend": {"showLegend": true, "placement": "bottom"}, "tooltip": {"mode": "multi"}},
            "targets": ([("A", 0.5), ("B", 0.99)].map(target)),
        })
    };
    let panels: Vec<_> = (1..=BYTES / panel(10).to_string().len()).map(panel).collect();
    json!({"schemaVersion": 39, "refresh": "10s", "panels": panels})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generated_dashboard_is_as_large_as_the_corpus_one() {
        let corpus = repository::shared(CORPUS).map(|_| model().unwrap());
        for dashboard in corpus.into_iter().chain([generated()]) {
            let size = dashboard.to_string().len();
            assert!(size.abs_diff(BYTES) < BYTES / 20, "{size}");
        }
    }
}
