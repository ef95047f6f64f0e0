//! The memory and the time of `bowline validate` on input that is large, or would be once parsed.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::ensure;
use bowline_testbed::process::{Process, Scratch};
use serde_json::json;

use super::{
    Bench,
    dashboards::API_VERSION,
    large::{self, MEGABYTE},
    table::{Table, goal, megabytes},
    usage::Usage,
    validate,
};

struct Input {
    name: &'static str,
    text: String,
    /// Its size, with `gzipJson` unpacked.
    size: usize,
    /// What the report must say.
    says: &'static str,
    over_a_limit: bool,
}

impl Input {
    fn within(name: &'static str, text: String, says: &'static str) -> Self {
        Self { name, size: text.len(), text, says, over_a_limit: false }
    }

    fn over(name: &'static str, text: String, says: &'static str) -> Self {
        Self { over_a_limit: true, ..Self::within(name, text, says) }
    }
}

fn inputs(manifests: usize) -> anyhow::Result<Vec<Input>> {
    let mut aliases = "a0: &a0 {k: x}\n".to_owned();
    for level in 1..6 {
        aliases += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(","));
    }
    let unknown = |count| {
        let fields: String = (0..count).map(|number| format!("  f{number}: 1\n")).collect();
        format!("apiVersion: {API_VERSION}\nkind: GrafanaDashboard\nmetadata: {{name: a}}\nspec:\n{fields}")
    };
    let ordinary: Result<Vec<_>, _> =
        (0..manifests).map(|number| serde_saphyr::to_string(&validate::manifest(number))).collect();
    let query = json!({"refId": "A", "datasourceUid": "prometheus", "model": {"a": vec![json!({"a": 0}); 20_000]}});
    let spec = json!({"title": "a", "folder": "a", "condition": "A", "data": [query]});
    let dense = json!({"apiVersion": API_VERSION, "kind": "GrafanaAlertRule", "metadata": {"name": "a"}, "spec": spec});
    let (dashboard, heavy) = (large::ordinary("Large", 10 * MEGABYTE), "so many values");
    Ok(vec![
        Input::over("Aliases over 40 documents", (aliases + "---\n").repeat(40), "aliases expand"),
        Input::over("Small maps in one document", format!("a:\n{}", "- {a: 0}\n".repeat(900_000)), heavy),
        Input::over("The same on one line", format!("a: [[{}]]", "{a: 0}, ".repeat(1_000_000)), heavy),
        Input::over("The same as JSON", format!(r#"{{"a": [{}0]}}"#, r#"{"a":0},"#.repeat(1_000_000)), heavy),
        Input::over("Two million objects in gzipJson", large::packed("a", &large::tiny_objects())?.to_string(), heavy),
        Input::within("Small maps in many documents", "a: {b: 0}\n---\n".repeat(570_000), "Passed over 570000"),
        Input::within("Broken documents", "[\n---\n".repeat(200_000), "200000 errors"),
        Input::within("20,000 unknown fields", unknown(20_000), "spec.f19999: unknown field"),
        Input::within("80,000 unknown fields", unknown(80_000), "Only the first"),
        Input::within("A rule as dense as is allowed", dense.to_string(), "Checked 1 manifest"),
        Input::within("Ordinary manifests", ordinary?.join("---\n"), ": 0 errors"),
        Input {
            size: dashboard.len(),
            ..Input::within(
                "A dashboard in gzipJson, unpacked",
                large::packed("a", &dashboard)?.to_string(),
                "Checked 1 manifest: ",
            )
        },
    ])
}

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let mut table = Table::new("Validating large input", &["Input", "Peak memory", "Time", "Goal"]);
    for Input { name, text, size, says, over_a_limit } in inputs(bench.size(20_000))? {
        let folder = Scratch::new("manifests")?;
        let mut command = Command::new(&bench.binary);
        command.env_clear().arg("validate").arg(folder.write("input.yaml", text)?);
        let (started, mut peak) = (Instant::now(), 0);
        let mut process = Process::start(&mut command, &folder.path().join("report"))?;
        // The kernel keeps the peak, but only for as long as the process lives.
        while process.exit_status().is_none() {
            peak = Usage::of(process.pid()).map_or(peak, |usage| usage.peak_memory);
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        let time = started.elapsed();
        ensure!(process.log().contains(says), "{name}: validate did not say {says:?}:\n{}", process.log_tail(3));
        let allowed = (20 * size + 100 * MEGABYTE) as u64;
        let mut goals = goal(&format!("under {}", megabytes(allowed)), peak <= allowed);
        if over_a_limit {
            goals += &format!("; {}", goal("refused within a second", time < Duration::from_secs(1)));
        }
        let cells = [format!("{} kB", size / 1000), megabytes(peak), format!("{} ms", time.as_millis()), goals];
        table = table.with(name, cells);
    }
    Ok(table)
}
