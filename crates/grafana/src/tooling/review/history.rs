//! Asks a rule's data source, through Grafana's proxy, for the past values of its query.

use std::ops::Range;

use bowline_engine::http::Request;
use bowline_engine::{Call, Failure, reason};
use bowline_prometheus::alert::replay::Series;
use bowline_prometheus::alert::{Evaluation, Labels, Language};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Client, datasources};

/// A longer reply is asked for again in halves.
const MAX_REPLY: usize = 32 << 20;
/// What Prometheus, Mimir and Loki say when a shorter range may pass.
const TOO_MUCH: [&str; 5] = ["too many samples", "maximum", "exceeds the limit", "timed out", "timeout"];

#[derive(Deserialize)]
struct Answer<'a> {
    #[serde(borrow)]
    data: Matrix<'a>,
    #[serde(default)]
    warnings: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Matrix<'a> {
    #[serde(borrow)]
    result: Vec<Samples<'a>>,
}

#[derive(Deserialize)]
struct Samples<'a> {
    metric: Labels,
    #[serde(borrow, default)]
    values: Vec<(f64, &'a str)>,
    histograms: Option<IgnoredAny>,
}

pub(super) async fn ask(call: &Call, rule: &Evaluation, at: Range<u64>) -> Result<Vec<Series>, Failure> {
    let uid = datasources::resolve(call, &rule.datasource).await?;
    // A token may be allowed to query what it may not list.
    let listed = datasources::list(call).await.unwrap_or_default();
    let plugin = listed.iter().find(|source| source.uid == uid).map(|source| source.plugin.as_str());
    let is_loki = plugin.map_or(rule.language == Language::LogQl, |plugin| plugin == "loki");
    let path = if is_loki { "loki/api/v1/query_range" } else { "api/v1/query_range" };
    let second = |evaluation: u64| evaluation.saturating_mul(rule.interval).saturating_sub(rule.offset) / 1000;
    let request = path.split('/').fold(Request::get("/api/datasources/proxy/uid").segment(&uid), Request::segment);
    let request = request
        .query("query", &rule.query)
        .query("start", second(at.start))
        .query("end", second(at.end.saturating_sub(1)))
        .query("step", rule.interval / 1000);
    let reply = Client::new(&call.remote).call(request.max_reply(MAX_REPLY).items_at(3)).await?;
    if !reply.is_success() {
        let mut failure = Client::failure(&reply);
        failure.message = format!("data source {uid:?}: {}", failure.message);
        if TOO_MUCH.iter().any(|words| String::from_utf8_lossy(&reply.body).contains(words)) {
            failure.reason = reason::REPLY_TOO_LARGE;
        }
        return Err(failure);
    }
    let Answer { data, warnings } = reply.json()?;
    // The engine's own remarks start so. Any other warning is of a store that could not reach all its parts.
    if let Some(warning) = warnings.iter().flatten().find(|warning| !warning.starts_with("PromQL ")) {
        return Err(Failure::backend(format!("the answer is incomplete: {}", reply.summary(warning))));
    }
    // A cache may move the times back to a multiple of the step.
    let evaluation = |time: f64| (((time * 1000.0).round() as u64).saturating_add(rule.offset)) / rule.interval.max(1);
    let read = |samples: Samples<'_>| {
        let points = samples.values.iter().map(|(time, value)| Some((evaluation(*time), value.parse().ok()?)));
        let points = points.collect::<Option<_>>().filter(|_| samples.histograms.is_none());
        Ok(Series {
            labels: samples.metric,
            points: points.ok_or_else(|| Failure::backend("its query gives no numbers"))?,
        })
    };
    data.result.into_iter().map(read).collect()
}
