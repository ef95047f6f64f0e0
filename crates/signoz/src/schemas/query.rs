//! The query language that dashboards, rules and saved views share.

use serde_json::{Map, Value, json};

use crate::shape::{Field, Shape, choice, choice_or_blank, flag, list, number, open, record, step, text, union, whole};

const CONTEXTS: &str = "resource attribute|tag|point span|spanfield log|logfield \
    trace|tracefield metric body scope event";
const DATA_TYPES: &str = "string|str bool int64 \
    number|float64|float32|float|double|decimal|int|int8|int16|int32|uint|uint8|uint16|uint32|uint64 \
    []string|string[] []bool|bool[] []int64|int64[] []float64|float64[] []number|number[] \
    []json|json[] []dynamic|dynamic[]";

/// A list of queries of any type.
pub fn queries() -> Shape {
    let query = union(
        "type",
        [
            ("builder_query", builder()),
            ("builder_ai_query", ai_builder()),
            ("builder_formula", formula()),
            ("builder_trace_operator", trace_operator()),
            ("promql", promql()),
            ("clickhouse_sql", sql()),
        ],
    );
    // The bound keeps the API server's estimate for the union's rules within its budget.
    list(query).at_most(100).deciding()
}

pub fn request_type() -> Shape {
    choice("time_series scalar raw raw_stream trace distribution heatmap")
        .doc("The form of the result: series over time, single numbers, rows or traces.")
}

/// A query assembled in the query builder.
pub fn builder() -> Shape {
    builder_of(choice("metrics logs traces").required())
}

/// The same over the spans of AI models. SigNoz sets the signal, whatever it is sent.
pub fn ai_builder() -> Shape {
    builder_of(choice("traces metrics logs").assumed("traces").recent().cosmetic())
}

fn builder_of(signal: Shape) -> Shape {
    selection().and([
        ("signal", signal),
        bucket_options(),
        ("source", choice_or_blank("meter audit").doc("Reads a special store of the signal.")),
        ("limitBy", limit_by()),
        (
            "secondaryAggregations",
            list(
                record([
                    ("stepInterval", step()),
                    ("groupBy", list(field_key())),
                    ("order", order()),
                    ("limit", whole()),
                    ("limitBy", limit_by()),
                ])
                .and_texts("expression alias"),
            )
            .doc("Aggregations over the result of the first ones."),
        ),
    ])
}

pub fn formula() -> Shape {
    computed().and([("expression", expression()), bucket_options()])
}

pub fn trace_operator() -> Shape {
    selection()
        .and([("expression", expression()), ("returnSpansFrom", text().doc("The query whose spans are returned."))])
}

pub fn promql() -> Shape {
    written().and([("step", step()), ("stats", flag())])
}

pub fn sql() -> Shape {
    written()
}

/// A field of a log, span or metric.
pub fn field_key() -> Shape {
    record([
        ("name", text().required()),
        ("signal", choice_or_blank("metrics logs traces")),
        ("fieldContext", choice_or_blank(CONTEXTS)),
        ("fieldDataType", choice_or_blank(DATA_TYPES).cosmetic()),
        ("description", text().cosmetic()),
        ("unit", text().cosmetic()),
    ])
    .rewritten(split_name)
}

fn bucket_options() -> Field {
    let linear = record([("maxValue", number()), ("numBuckets", whole())]);
    let log = record([("scale", whole().zero_counts())]);
    let options = union("kind", [("linear", linear), ("log", log)]);
    ("bucketOptions", options.doc("How a heatmap groups values.").recent())
}

fn expression() -> Shape {
    text().doc("Combines other queries by name, such as `A / B`, or `A => B` for traces.")
}

fn named() -> Shape {
    record([
        ("name", text().doc("What formulas and rules call this query, such as `A`.")),
        ("legend", text().doc("Names each series; `{{label}}` stands for a label's value.").cosmetic()),
        ("disabled", flag().doc("Hides the result. Formulas can still use it.")),
    ])
}

fn written() -> Shape {
    named().and([("query", text().doc("The PromQL or ClickHouse SQL."))])
}

fn computed() -> Shape {
    let function = record([
        (
            "name",
            choice(
                "absolute anomaly clampMax clampMin cumulativeSum cutOffMax cutOffMin ewma3 ewma5 \
                 ewma7 fillZero log10 log2 median3 median5 median7 runningDiff timeShift",
            ),
        ),
        ("args", list(record([("name", text()), ("value", open().zero_counts())]))),
    ]);
    named().and([
        ("having", record([("expression", text())]).doc("Filters the aggregated result.")),
        ("order", order()),
        ("limit", whole()),
        ("functions", list(function).doc("Applied to each series, in order.")),
    ])
}

fn selection() -> Shape {
    computed().and([
        ("filter", record([("expression", text())]).doc("Selects data, such as `service.name = 'cart'`.")),
        ("aggregations", list(aggregation())),
        ("groupBy", list(field_key())),
        ("selectFields", list(field_key()).doc("The columns of a list of logs or spans.")),
        ("stepInterval", step().doc("The width of a bucket: seconds, or a duration.")),
        ("offset", whole()),
        ("cursor", text()),
    ])
}

fn aggregation() -> Shape {
    record([
        ("expression", text().doc("For logs and traces, such as `p99(duration_nano)`.")),
        ("alias", text()),
        ("metricName", text().doc("For metrics, as are the fields that aggregate and reduce.")),
        ("temporality", choice_or_blank("cumulative delta unspecified").cosmetic()),
        ("timeAggregation", choice_or_blank("rate increase latest sum avg min max count count_distinct")),
        ("spaceAggregation", choice_or_blank("sum avg min max count p50 p75 p90 p95 p99")),
        ("reduceTo", choice_or_blank("last sum avg median min max count")),
        (
            "comparisonSpaceAggregationParam",
            record([("operator", text().required()), ("threshold", number().required())]),
        ),
    ])
}

fn order() -> Shape {
    list(record([("key", field_key()), ("direction", choice("asc desc"))]))
}

fn limit_by() -> Shape {
    record([("keys", list(text())), ("value", text())])
}

/// SigNoz reads `resource.service.name:string` as a context, a name and a type.
fn split_name(key: &mut Map<String, Value>) {
    let usual = |words: &'static str, given: &str| {
        let mut words = words.split_whitespace();
        words.find(|word| word.split('|').any(|spelling| spelling == given))?.split('|').next()
    };
    let Some(full) = key.get("name").and_then(Value::as_str).map(str::to_owned) else {
        return;
    };
    let mut name = full.as_str();
    if !key.contains_key("fieldDataType")
        && let Some((rest, suffix)) = name.rsplit_once(':')
        && let Some(data_type) = usual(DATA_TYPES, suffix)
    {
        key.insert("fieldDataType".into(), json!(data_type));
        name = rest;
    }
    if !key.contains_key("fieldContext")
        && let Some((prefix, rest)) = name.split_once('.')
        && let Some(context) = usual(CONTEXTS, prefix)
    {
        let in_body = rest.strip_prefix("body.").filter(|_| context == "log");
        key.insert("fieldContext".into(), json!(in_body.map_or(context, |_| "body")));
        name = in_body.unwrap_or(rest);
    }
    key.insert("name".into(), json!(name));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_means_the_same_in_its_short_and_its_stored_form() {
        for (short, name, context, data_type) in [
            ("resource.service.name:string", "service.name", "resource", "string"),
            ("tag.code:float64", "code", "attribute", "number"),
            ("log.body.user", "user", "body", ""),
            ("service.name", "service.name", "", ""),
        ] {
            let stored = json!({"name": name, "fieldContext": context, "fieldDataType": data_type});
            assert_eq!(field_key().meaning(&json!({"name": short})), field_key().meaning(&stored));
        }
    }
}
