//! Queries, which are read strictly and written back through Go structs.

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, require, strict};
use super::{Generation, each, fill, omit_empty, text};

const COMPUTED: &str = "name disabled legend having order limit functions";
const SELECTION: &str = "stepInterval aggregations filter groupBy selectFields offset cursor";

/// Rewrites the `{type, spec}` items of the list at `pointer`.
pub fn rewrite_all(generation: Generation, holder: &mut Value, pointer: &str) -> Result {
    for query in each(holder, pointer) {
        strict(query, "type spec")?;
        let kind = text(&query["type"]).to_owned();
        rewrite(generation, &kind, &mut query["spec"])?;
    }
    Ok(())
}

pub fn rewrite(generation: Generation, kind: &str, spec: &mut Value) -> Result {
    let buckets = if generation == Generation::Newer { "bucketOptions" } else { "" };
    match kind {
        "builder_query" | "builder_ai_query" => {
            strict(spec, &format!("{COMPUTED} {SELECTION} signal source limitBy secondaryAggregations {buckets}"))?;
            if kind == "builder_ai_query" {
                spec["signal"] = json!("traces");
            }
            require(matches!(text(&spec["signal"]), "metrics" | "logs" | "traces"), "unknown signal")?;
            fill(spec, &json!({"source": ""}));
            if spec["signal"] == "metrics" {
                let blank = json!({"temporality": "", "timeAggregation": "", "spaceAggregation": "", "reduceTo": ""});
                each(spec, "/aggregations").for_each(|aggregation| fill(aggregation, &blank));
            }
            each(spec, "/groupBy").for_each(rewrite_key);
            each(spec, "/selectFields").for_each(rewrite_key);
            each(spec, "/order").filter_map(|order| order.get_mut("key")).for_each(rewrite_key);
        }
        "builder_formula" => strict(spec, &format!("{COMPUTED} expression {buckets}"))?,
        "builder_trace_operator" => strict(spec, &format!("{COMPUTED} {SELECTION} expression returnSpansFrom"))?,
        "promql" => {
            strict(spec, "name query disabled legend step stats")?;
            fill(spec, &json!({"step": 0, "stats": false}));
        }
        "clickhouse_sql" => strict(spec, "name query disabled legend")?,
        other => return Err(Refusal::invalid(format!("unknown query type {other:?}"))),
    }
    for field in ["step", "stepInterval"] {
        if let Some(given) = spec[field].as_str() {
            spec[field] = json!(seconds(given)?);
        }
    }
    fill(spec, &json!({"disabled": false, "legend": ""}));
    omit_empty(spec, "stepInterval limit offset");
    Ok(())
}

/// Reads a Go duration.
pub fn seconds(given: &str) -> Result<i64> {
    let duration = given.parse::<jiff::SignedDuration>().ok().filter(|_| !given.contains(' '));
    duration.map(|duration| duration.as_secs()).ok_or_else(|| Refusal::invalid(format!("invalid duration {given:?}")))
}

fn rewrite_key(key: &mut Value) {
    let context = |given: &str| match given {
        "tag" | "point" | "attribute" => "attribute",
        "spanfield" | "span" => "span",
        "logfield" | "log" => "log",
        "tracefield" | "trace" => "trace",
        other => {
            ["resource", "scope", "event", "body", "metric"].into_iter().find(|known| *known == other).unwrap_or("")
        }
    };
    let data_type = |given: &str| match given {
        "str" | "string" => "string",
        "int" | "int32" | "float" | "float64" | "double" | "number" => "number",
        other => ["bool", "int64", "[]string"].into_iter().find(|known| *known == other).unwrap_or(""),
    };
    fill(key, &json!({"signal": ""}));
    let full = text(&key["name"]).to_owned();
    let (mut name, mut place, mut kind) =
        (full.as_str(), context(text(&key["fieldContext"])), data_type(text(&key["fieldDataType"])));
    if let Some((rest, suffix)) = name.rsplit_once(':').filter(|(_, s)| kind.is_empty() && !data_type(s).is_empty()) {
        (name, kind) = (rest, data_type(suffix));
    }
    if let Some((prefix, rest)) = name.split_once('.').filter(|(p, _)| place.is_empty() && !context(p).is_empty()) {
        (name, place) = (rest, context(prefix));
    }
    (key["name"], key["fieldContext"], key["fieldDataType"]) = (json!(name), json!(place), json!(kind));
}
