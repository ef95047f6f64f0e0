//! `bowline validate` on a folder of ordinary manifests.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::ensure;
use bowline_testbed::process::{Output, Scratch};
use serde_json::{Value, json};

use super::{
    Bench,
    alert_rules::alert_rule,
    dashboards::API_VERSION,
    table::{Table, goal},
};

const RUNS: usize = 5;

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, folder) = (bench.size(1000), Scratch::new("manifests")?);
    for number in 0..size {
        folder.write(&format!("{number}.yaml"), serde_saphyr::to_string(&manifest(number))?)?;
    }
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let mut command = Command::new(&bench.binary);
        command.env_clear().arg("validate").arg(folder.path());
        let started = Instant::now();
        let output = Output::of(command).await?;
        times.push(started.elapsed());
        let said = output.stderr.clone() + &output.success()?;
        ensure!(said.contains(&format!("Checked {size} manifest")), "validate did not check them all:\n{said}");
    }
    times.sort();
    let median = times[RUNS / 2];
    let cells = [format!("{} ms", median.as_millis()), goal("under a second", median < Duration::from_secs(1))];
    Ok(Table::new(format!("Validating {size} manifests"), &["Bowline", "Goal"])
        .with(&format!("Median of {RUNS} runs"), cells))
}

/// Of every ten: six alert rules, two SLOs, a dashboard and a pipeline.
pub fn manifest(number: usize) -> Value {
    let (name, series) = (format!("service-{number}"), format!("requests_total{{service=\"s{number}\""));
    let (api_version, kind, spec) = match number % 10 {
        0..6 => return alert_rule(number),
        6..8 => {
            let params = json!({"good": format!("{series}, ok=\"true\"}}"), "total": format!("{series}}}")});
            let indicator = json!({"type": "ratio", "source": "prometheus", "params": params});
            (API_VERSION, "GrafanaSLO", json!({"title": name, "target": 99.9, "indicator": indicator}))
        }
        8 => {
            let panel = json!({"id": 1, "type": "timeseries", "targets": [{"refId": "A", "expr": format!("rate({series}}}[5m])")}]});
            (API_VERSION, "GrafanaDashboard", json!({"json": json!({"title": name, "panels": [panel]}).to_string()}))
        }
        _ => {
            let spec = json!({"name": format!("service_{number}"), "contents": "logging {}", "matchers": ["collector.os=linux"]});
            ("fleetmanagement.grafana.com/v1alpha1", "Pipeline", spec)
        }
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}
