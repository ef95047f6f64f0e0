//! `bowline generate slo`.

use bowline_engine::tooling::generate::{Ask, Error, Question};
use bowline_prometheus::promql;
use bowline_prometheus::promql_parser::parser::Expr;
use serde_json::{Value, json};

use super::which_datasource;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The SLO's title [default: the name]
    #[arg(long)]
    title: Option<String>,
    /// The share of events that must be good [default: 99.9]
    #[arg(long, value_name = "PERCENT")]
    target: Option<String>,
    /// The time over which the target must be met [default: 28d]
    #[arg(long, value_name = "DURATION")]
    window: Option<String>,
    /// The datasource's uid [default: grafanacloud-prom]
    #[arg(long, value_name = "UID")]
    datasource: Option<String>,
    /// The counter of good events, without rate()
    #[arg(long, value_name = "SELECTOR")]
    good: Option<String>,
    /// The counter of all events, without rate()
    #[arg(long, value_name = "SELECTOR")]
    total: Option<String>,
    /// Leave out the fast and slow burn-rate alerts
    #[arg(long)]
    no_alerts: bool,
}

pub fn draft(args: Args, ask: &mut dyn Ask) -> Result<Value, Error> {
    let name = ask.begin(&[("--good", args.good.is_some()), ("--total", args.total.is_some())])?;
    let title = ask.required(Question::new("--title", "Title:", "the SLO's name in Grafana").or(&name), args.title)?;
    let target = ask.required(
        Question::new("--target", "Target:", "in percent").or("99.9").checked(|text| percent(text).map(drop)),
        args.target,
    )?;
    let window =
        ask.required(Question::new("--window", "Window:", "7d or more").or("28d").checked(check_window), args.window)?;
    let source = ask.required(which_datasource(), args.datasource)?;
    let good = Question::new("--good", "Good events:", r#"a counter, such as http_requests_total{status!~"5.."}"#);
    let good = ask.required(good.query().checked(check_counter), args.good)?;
    let total = Question::new("--total", "All events:", "a counter, such as http_requests_total");
    let total = ask.required(total.query().checked(check_counter), args.total)?;
    let alerts = !args.no_alerts && ask.yes("Alert when the error budget burns?", true)?;
    Ok(json!({
        "title": title,
        "target": percent(&target)?,
        "timeWindow": window,
        "indicator": {"type": "ratio", "source": source, "params": {"good": good, "total": total}},
        "alerting": alerts.then(|| json!({"fastBurn": {}, "slowBurn": {}})),
    }))
}

fn percent(text: &str) -> Result<f64, String> {
    let share = text.trim_end_matches('%').trim().parse().ok().filter(|share| 0.0 < *share && *share < 100.0);
    share.ok_or_else(|| "write a number above 0 and below 100, such as 99.9".to_owned())
}

fn check_window(text: &str) -> Result<(), String> {
    let long_enough = |(unit, least): (char, u32)| {
        text.strip_suffix(unit).and_then(|count| count.parse().ok()).is_some_and(|count: u32| count >= least)
    };
    if [('h', 168), ('d', 7), ('w', 1)].into_iter().any(long_enough) {
        Ok(())
    } else {
        Err("write seven days or more, such as 28d or 4w".to_owned())
    }
}

fn check_counter(text: &str) -> Result<(), String> {
    match promql::parse(text)? {
        Expr::VectorSelector(_) => Ok(()),
        _ => Err("write the bare counter; Grafana adds rate() and sum() itself".to_owned()),
    }
}
