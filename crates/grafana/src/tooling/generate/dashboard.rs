//! `bowline generate dashboard`.

use bowline_engine::tooling::generate::{Ask, Error, Question, Reader};
use serde_json::{Value, json};

use super::{which_datasource, which_folder};
use crate::dashboard;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The Grafana folder: a title, or a path such as payments/overview [default: none]
    #[arg(long)]
    folder: Option<String>,
    /// A dashboard's JSON to wrap, in place of a new dashboard with one panel
    #[arg(long, value_name = "FILE", conflicts_with_all = ["title", "datasource", "query"])]
    from_file: Option<String>,
    /// The new dashboard's title [default: the name]
    #[arg(long)]
    title: Option<String>,
    /// Its panel's datasource [default: grafanacloud-prom]
    #[arg(long, value_name = "UID")]
    datasource: Option<String>,
    /// Its panel's PromQL query
    #[arg(long, value_name = "PROMQL", allow_hyphen_values = true)]
    query: Option<String>,
}

pub fn draft(args: Args, ask: &mut dyn Ask) -> Result<Value, Error> {
    let name = ask.begin(&[("--query or --from-file", args.query.is_some() || args.from_file.is_some())])?;
    let folder = ask.optional(which_folder(), args.folder)?;
    let reader = ask.reader();
    let file = Question::new("--from-file", "JSON file:", "a dashboard saved from Grafana; empty to start a new one");
    let file = match args.query {
        Some(_) => None,
        None => ask.optional(file.checked(move |path| read(reader, path).map(drop)), args.from_file)?,
    };
    let content = match file {
        Some(path) => read(reader, &path)?,
        None => {
            let title = ask.required(
                Question::new("--title", "Title:", "the dashboard's name in Grafana").or(&name),
                args.title,
            )?;
            let datasource = ask.required(which_datasource(), args.datasource)?;
            let query =
                ask.required(Question::new("--query", "Query:", "PromQL for the first panel").query(), args.query)?;
            starter(&title, &datasource, &query)
        }
    };
    let converted = dashboard::from_json(&content, folder.as_deref())?;
    converted.notes.iter().for_each(|note| ask.warn(note));
    Ok(converted.spec)
}

fn read(reader: Reader, path: &str) -> Result<Value, String> {
    serde_json::from_str(&reader(path)?).map_err(|error| format!("{path} is not JSON: {error}"))
}

fn starter(title: &str, datasource: &str, query: &str) -> Value {
    json!({
        "title": title,
        "schemaVersion": 39,
        "time": {"from": "now-6h", "to": "now"},
        "panels": [{
            "id": 1,
            "type": "timeseries",
            "title": title,
            "gridPos": {"x": 0, "y": 0, "w": 24, "h": 10},
            "datasource": {"type": "prometheus", "uid": datasource},
            "targets": [{"refId": "A", "expr": query}],
        }],
    })
}
