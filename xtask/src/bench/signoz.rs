//! SigNoz dashboards.

use anyhow::ensure;
use bowline_testbed::signoz::{self, Generation, SigNoz, samples};
use serde_json::{Value, json};

use super::{
    Bench,
    floor::Floors,
    load,
    table::Table,
    trial::{self, Entrant, Figures, Load, Trial},
};

/// Panels in a SigNoz dashboard, which make it about as large as the Grafana one.
const PANELS: usize = 24;

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let size = bench.size(2000);
    let before = Floors::of(bench, "signoz", (0..size).map(dashboard)).await?;
    let figures = measure(bench, size).await?;
    let floor = before.mean(Floors::of(bench, "signoz", (0..size).map(dashboard)).await?).converge;
    let mut goals: [_; trial::ROWS.len()] = Default::default();
    (goals[0], goals[2]) =
        (Some(floor.goal(figures.converge.time, 2.0)), Some(format!("for the floor: {}", floor.cpu)));
    let title = format!("{size} SigNoz dashboards of {} KB", dashboard(0).to_string().len() / 1000);
    Ok(trial::tabulate(Table::new(title, &["Bowline", "Goal"]), &[figures], goals))
}

async fn measure(bench: &Bench, size: usize) -> anyhow::Result<Figures> {
    let (sandbox, signoz) = (bench.sandbox(&["signoz"]).await?, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), signoz::API_KEY).await;
    load::create_all(&sandbox, (0..size).map(dashboard)).await?;
    let operator = Entrant::Bowline(Box::new(bench.operator(&sandbox)));
    let load =
        Load { sandbox, api_version: samples::API_VERSION, kind: "Dashboard", size, backend: signoz.wire().clone() };
    let (_, figures) = Trial::run(load, operator).await?;
    let stored = signoz.with(|state| state.rows(signoz::Kind::Dashboard).count());
    ensure!(stored == size, "all {size} are Ready, but SigNoz has {stored}");
    Ok(figures)
}

fn dashboard(number: usize) -> Value {
    let name = format!("dashboard-{number}");
    let mut body = samples::body(signoz::Kind::Dashboard, &name, "Measured");
    let panel = body["spec"]["panels"]["logs"].take();
    let place = |index: usize| {
        let content = json!({"$ref": format!("#/spec/panels/p{index}")});
        json!({"x": index % 2 * 6, "y": index / 2 * 6, "width": 6, "height": 6, "content": content})
    };
    body["spec"]["panels"] = (0..PANELS).map(|index| (format!("p{index}"), panel.clone())).collect();
    body["spec"]["layouts"][0]["spec"]["items"] = (0..PANELS).map(place).collect();
    samples::manifest(signoz::Kind::Dashboard, &name, samples::Form::Json, &body)
}
