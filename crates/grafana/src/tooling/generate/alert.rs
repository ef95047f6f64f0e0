//! `bowline generate alert`.

use std::collections::BTreeMap;

use bowline_engine::tooling::generate::{Ask, Error, Question};
use serde_json::{Value, json};

use super::{which_datasource, which_folder};
use crate::rule::Threshold;
use crate::{duration, marks};

const REDUCERS: [&str; 7] = ["last", "mean", "median", "min", "max", "sum", "count"];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The Grafana folder: a title, or a path such as payments/alerts
    #[arg(long)]
    folder: Option<String>,
    /// The alert's title [default: the name]
    #[arg(long)]
    title: Option<String>,
    /// The datasource's uid [default: grafanacloud-prom]
    #[arg(long, value_name = "UID")]
    datasource: Option<String>,
    /// The PromQL query
    #[arg(long, value_name = "PROMQL", allow_hyphen_values = true)]
    query: Option<String>,
    /// Reduce the last ten minutes of each series to one value
    #[arg(long, value_name = "FUNCTION", value_parser = REDUCERS)]
    reduce: Option<String>,
    /// When a value is an alert, such as '> 0.05' [default: whenever the query returns one]
    #[arg(long, value_name = "COMPARISON")]
    threshold: Option<String>,
    /// How long that must hold before the alert fires [default: 5m]
    #[arg(long = "for", value_name = "DURATION")]
    pending: Option<String>,
    /// The severity label, by which routes tell what pages someone [default: none]
    #[arg(long)]
    severity: Option<String>,
    /// One line for whoever is notified [default: none]
    #[arg(long)]
    summary: Option<String>,
    /// Another label for its alerts
    #[arg(long, value_name = "NAME=VALUE", value_parser = marks::parse_label)]
    label: Vec<(String, String)>,
    /// The contact point to notify [default: as the notification policies say]
    #[arg(long, value_name = "NAME")]
    contact_point: Option<String>,
}

pub fn draft(args: Args, ask: &mut dyn Ask) -> Result<Value, Error> {
    let name = ask.begin(&[("--folder", args.folder.is_some()), ("--query", args.query.is_some())])?;
    let folder = ask.required(which_folder(), args.folder)?;
    let title =
        ask.required(Question::new("--title", "Title:", "what people see when it fires").or(&name), args.title)?;
    let datasource = ask.required(which_datasource(), args.datasource)?;
    let query = ask.required(Question::new("--query", "Query:", "PromQL").query(), args.query)?;
    let reduce = Question::new(
        "--reduce",
        "Reduce:",
        "last, mean, median, min, max, sum or count over ten minutes; empty for none",
    );
    let reduce = ask.optional(reduce.checked(check_reducer), args.reduce)?;
    let threshold = Question::new("--threshold", "Threshold:", "such as > 0.05; empty if the query itself decides");
    let threshold = ask.optional(threshold.checked(|text| text.parse::<Threshold>().map(drop)), args.threshold)?;
    let pending = Question::new("--for", "For:", "how long that must hold before the alert fires").or("5m");
    let pending = ask.required(pending.checked(check_duration), args.pending)?;
    let severity = Question::new("--severity", "Severity:", "such as critical or warning; routes can match on it");
    let severity = ask.optional(severity, args.severity)?;
    let summary =
        ask.optional(Question::new("--summary", "Summary:", "one line for whoever is notified"), args.summary)?;
    let receiver = ask.optional(
        Question::new("--contact-point", "Contact point:", "empty to follow the notification policies"),
        args.contact_point,
    )?;

    let mut spec = json!({"title": title, "folder": folder, "datasourceUid": datasource, "for": pending});
    let labels =
        BTreeMap::from_iter(args.label.into_iter().chain(severity.map(|severity| ("severity".to_owned(), severity))));
    spec["labels"] = json!((!labels.is_empty()).then_some(labels));
    spec["annotations"] = json!(summary.map(|summary| json!({"summary": summary})));
    match reduce {
        Some(reducer) => {
            let steps = steps(&query, &reducer, threshold.as_deref());
            spec["condition"] = json!(steps.last().map(|step| &step["refId"]));
            spec["data"] = steps.into();
        }
        None => (spec["expr"], spec["threshold"]) = (query.into(), json!(threshold)),
    }
    spec["notificationSettings"] = json!(receiver.map(|receiver| json!({"receiver": receiver})));
    Ok(spec)
}

fn check_duration(text: &str) -> Result<(), String> {
    duration::parse(text).map(drop).ok_or_else(|| "write a duration such as 30s, 5m or 1h".to_owned())
}

fn check_reducer(text: &str) -> Result<(), String> {
    if REDUCERS.contains(&text) { Ok(()) } else { Err(format!("choose one of {}", REDUCERS.join(", "))) }
}

/// The short form has no room for a reduce step.
fn steps(query: &str, reducer: &str, threshold: Option<&str>) -> Vec<Value> {
    let models = [
        Some(json!({"expr": query, "range": true, "instant": false})),
        Some(json!({"type": "reduce", "expression": "A", "reducer": reducer})),
        threshold.map(|threshold| json!({"type": "math", "expression": format!("$B {threshold}")})),
    ];
    ["A", "B", "C"]
        .into_iter()
        .zip(models)
        .filter_map(|(name, model)| Some(json!({"refId": name, "model": model?})))
        .collect()
}
