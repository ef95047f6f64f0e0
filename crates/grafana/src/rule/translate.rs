//! From the steps of a rule as it is sent to one query and a condition, for `test` and `backtest`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use bowline_engine::Resource;
use bowline_prometheus::alert::shape::{self, Shape};
use bowline_prometheus::alert::{
    Comparison, Condition, Evaluation, Labels, Language, NoData, Operator, Rule, enclosed,
};
use bowline_prometheus::template::Role;
use bowline_prometheus::{duration, go_template, promql, template};
use regex::Regex;
use serde_json::Value;

use super::language::{Query, queries};
use super::math::{self, LabelSet, Term, Vector};
use crate::json;

/// The interval of a group that states none, which is Grafana's default.
const USUAL_INTERVAL: u64 = 60_000;
/// Grafana's scheduler ticks this often. A range is sampled no finer, unless its points are counted.
const TICK: u64 = 10_000;
/// Steps are translated recursively.
const MAX_DEPTH: usize = 16;

/// Why a rule has no counterpart in Prometheus.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Untranslatable {
    /// Grafana cannot alert on it either. This is the query's field.
    #[error("{0} gives a range of values for each series, and no step reduces it")]
    NotReduced(String),
    #[error("{0}")]
    Other(String),
}

impl<T: Into<String>> From<T> for Untranslatable {
    fn from(cause: T) -> Self {
        Self::Other(cause.into())
    }
}

/// The rule that Grafana makes of `body`, which `resource` renders to.
pub(crate) fn translate(resource: &Resource, body: &Value) -> Result<Rule, Untranslatable> {
    let steps = Steps { body, queries: queries(resource, body), done: RefCell::default(), read: RefCell::default() };
    let record = body["record"]["metric"].as_str().map(str::to_owned);
    let last = json::text(if record.is_some() { &body["record"]["from"] } else { &body["condition"] });
    let term = steps.term(last, 0)?;
    let (vector, condition) = if record.is_some() { (term.vector(), Condition::Any) } else { term.test() };

    let read = Vec::from_iter(steps.queries.iter().filter(|query| steps.read.borrow().contains(&query.path)));
    let Some(first) = read.first() else { return Err("it asks no data source".into()) };
    if read.iter().any(|query| (query.datasource, offset(query)) != (first.datasource, offset(first))) {
        return Err("its queries ask different data sources, or end at different times".into());
    }
    if first.language == Language::LogQl && vector.query != steps.text(first)? {
        return Err("LogQL has no counterpart of its steps; only an instant query with a threshold is taken".into());
    }
    let period = |field: &Value| field.as_str().and_then(duration::parse);
    let recovery = &steps.model(last)["conditions"][0]["unloadEvaluator"];
    let evaluation = Evaluation {
        datasource: first.datasource.to_owned(),
        language: first.language,
        query: vector.query,
        offset: offset(first),
        condition,
        recovery: recovery.is_object().then(|| evaluator(recovery)).transpose()?,
        interval: period(&body["annotations"][super::api::INTERVAL]).filter(|it| *it > 0).unwrap_or(USUAL_INTERVAL),
        pending_for: period(&body["for"]).unwrap_or_default(),
        keep_firing_for: period(&body["keep_firing_for"]).unwrap_or_default(),
        missing_evaluations: body["missingSeriesEvalsToResolve"].as_u64().unwrap_or(2).saturating_sub(1),
        no_data: match json::text(&body["noDataState"]) {
            "NoData" => NoData::IsReported,
            "Alerting" => NoData::Fires,
            "KeepLast" => NoData::KeepsState,
            _ => NoData::Resolves,
        },
    };
    let mut rule = Rule { name: json::text(&body["title"]).to_owned(), record, evaluation, ..Rule::default() };
    rule.is_paused = body["isPaused"] == true;
    if read.iter().any(|query| query.text.contains("__rate_interval")) {
        rule.assumptions.push("$__rate_interval is taken as 1m, as with a scrape interval of 15s".to_owned());
    }
    rule.labels = steps.templates(&body["labels"], last, &mut rule);
    rule.annotations = steps.templates(&body["annotations"], last, &mut rule);
    rule.added_labels = rule.labels.keys().filter(|name| resource.spec["labels"][name].is_null()).cloned().collect();
    Ok(rule)
}

fn seconds(query: &Query<'_>, end: &str) -> u64 {
    query.step["relativeTimeRange"][end].as_u64().unwrap_or_default().min(u32::MAX.into())
}

fn offset(query: &Query<'_>) -> u64 {
    seconds(query, "to") * 1000
}

fn span(query: &Query<'_>) -> u64 {
    (seconds(query, "from") * 1000).saturating_sub(offset(query))
}

fn is_instant(query: &Query<'_>) -> bool {
    let model = &query.step["model"];
    // Only Loki's plugin reads the step's own type.
    let kind = if query.language == Language::LogQl { &query.step["queryType"] } else { &model["queryType"] };
    kind == "instant" || model["instant"] == true && model["range"] != true
}

struct Steps<'a> {
    body: &'a Value,
    queries: Vec<Query<'a>>,
    done: RefCell<HashMap<String, Result<Term, Untranslatable>>>,
    /// The paths of the queries that the result rests on.
    read: RefCell<BTreeSet<String>>,
}

impl Steps<'_> {
    fn model(&self, name: &str) -> &Value {
        let step = json::items(&self.body["data"]).iter().find(|step| step["refId"] == name);
        step.map_or(&Value::Null, |step| &step["model"])
    }

    fn query(&self, name: &str) -> Option<&Query<'_>> {
        self.queries.iter().find(|query| query.step["refId"] == name)
    }

    /// The result of the step with this name.
    fn term(&self, name: &str, depth: usize) -> Result<Term, Untranslatable> {
        if let Some(known) = self.done.borrow().get(name) {
            return known.clone();
        }
        if depth > MAX_DEPTH {
            return Err(format!("its steps refer to each other in a circle, or more than {MAX_DEPTH} deep").into());
        }
        let term = match self.query(name) {
            Some(query) if is_instant(query) => self.vector(query).map(Term::Values),
            Some(query) if query.language == Language::Other => {
                Err(format!("{} is not known to give one value for each series", query.path).into())
            }
            Some(query) => self.vector(query).and(Err(Untranslatable::NotReduced(query.path.clone()))),
            None => self.expression(name, depth + 1),
        };
        self.done.borrow_mut().insert(name.to_owned(), term.clone());
        term
    }

    fn expression(&self, name: &str, depth: usize) -> Result<Term, Untranslatable> {
        let model = self.model(name);
        let input = json::text(&model["expression"]);
        match json::text(&model["type"]) {
            // Math may work on whole ranges, for a later step to reduce.
            "math" => Ok(math::translate(input, &|name| self.term(name, depth).map_err(|it| it.to_string()))?),
            "threshold" if depth > 1 && model["conditions"][0]["unloadEvaluator"].is_object() => {
                Err("a step before the last has a recovery threshold".into())
            }
            "threshold" => {
                let vector = self.term(input.trim_start_matches('$'), depth)?.vector();
                Ok(Term::Test(vector, evaluator(&model["conditions"][0]["evaluator"])?))
            }
            "reduce" => self.reduce(model, input.trim_start_matches('$'), depth).map(Term::Values),
            "" => Err(format!("it has no step {name:?}").into()),
            other => Err(format!("step {name} is of the type {other}, which PromQL has no counterpart of").into()),
        }
    }

    /// A query's text, less the variables that Grafana fills in.
    fn text(&self, query: &Query<'_>) -> Result<String, Untranslatable> {
        let mut text = query.text.to_owned();
        let mut variables = promql::variables(query.text);
        // `$__range` is also how `$__range_s` starts.
        variables.sort_by_key(|variable| std::cmp::Reverse(variable.text.len()));
        for variable in variables.iter().filter(|variable| !variable.is_quoted) {
            let value = match variable.name {
                "__rate_interval" => "1m".to_owned(),
                "__range" => format!("{}s", span(query) / 1000),
                "__range_s" => (span(query) / 1000).to_string(),
                _ => return Err(format!("its query has {}, whose value is not known", variable.text).into()),
            };
            text = text.replace(variable.text, &value);
        }
        if text.is_empty() { Err(format!("{} is no PromQL query", query.path).into()) } else { Ok(text) }
    }

    fn vector(&self, query: &Query<'_>) -> Result<Vector, Untranslatable> {
        self.read.borrow_mut().insert(query.path.clone());
        let (text, own) = (self.text(query)?, LabelSet::Of(query.path.clone()));
        match (query.language == Language::PromQl).then(|| shape::of(&text)).transpose()? {
            Some(Shape::Range) => Err(Untranslatable::NotReduced(query.path.clone())),
            Some(Shape::Number) => {
                Ok(Vector { query: format!("vector{}", enclosed(&text)), labels: LabelSet::Exactly(BTreeSet::new()) })
            }
            Some(Shape::Series(Some(names))) => Ok(Vector { query: text, labels: LabelSet::Exactly(names) }),
            _ => Ok(Vector { query: text, labels: own }),
        }
    }

    fn reduce(&self, model: &Value, input: &str, depth: usize) -> Result<Vector, Untranslatable> {
        let reducer = json::text(&model["reducer"]);
        let function = match reducer {
            "mean" => "avg_over_time(".to_owned(),
            "median" => "quantile_over_time(0.5, ".to_owned(),
            "last" | "min" | "max" | "sum" | "count" => format!("{reducer}_over_time("),
            other => return Err(format!("the reducer {other:?} is not known").into()),
        };
        let mode = json::text(&model["settings"]["mode"]);
        // One NaN makes Grafana's result NaN, while Prometheus passes over it in these.
        let skips_nan = mode.is_empty() && matches!(reducer, "min" | "max" | "median");
        let range = self.query(input).filter(|query| !is_instant(query));
        let mut vector = match range.map_or_else(|| self.term(input, depth).map(Term::vector), |it| self.vector(it)) {
            // An instant query for `x[5m]` gives a range that a step can reduce.
            Err(Untranslatable::NotReduced(path)) => {
                let query = self.query(input).filter(|_| range.is_none() && mode.is_empty());
                let points = enclosed(&self.text(query.ok_or("it reduces a range that is no plain query")?)?);
                let reduced = format!("{function}{points})");
                let query = if skips_nan { shape::or_nan(&reduced, &points) } else { reduced };
                return Ok(Vector { query, labels: LabelSet::Of(path) });
            }
            other => other?,
        };
        let inner = enclosed(&vector.query);
        match mode {
            "dropNN" => vector.query = format!("{inner} > -Inf < +Inf"),
            "replaceNN" => {
                let other = model["settings"]["replaceWithValue"].as_f64().unwrap_or_default();
                vector.query = format!("{inner} > -Inf < +Inf or ({inner} > bool 0) * 0 + {other}");
            }
            _ => {}
        }
        // Reducing one value leaves it as it is.
        if let Some(query) = range {
            let step = step(query).max(if matches!(reducer, "sum" | "count") { 1 } else { TICK });
            // The range has both its ends. Prometheus 3 leaves out the start of a subquery.
            let (span, step) = (duration::format(span(query) + 1), duration::format(step));
            let window = format!("[{span}:{step}]");
            let reduced = format!("{function}{}{window})", enclosed(&vector.query));
            vector.query = match (mode, reducer) {
                // Without `sgn`, infinities of both signs would add up to NaN too.
                _ if skips_nan => shape::or_nan(&reduced, &format!("sgn{inner}{window}")),
                // A series whose points are all dropped stays, and these make 0 of it.
                ("dropNN", "count" | "sum") => format!("{reduced} or 0 * count_over_time({inner}{window})"),
                _ => reduced,
            };
        }
        Ok(vector)
    }

    /// Grafana's templates as Prometheus's. What stands in the way is noted in `rule`.
    fn templates(&self, texts: &Value, last: &str, rule: &mut Rule) -> Labels {
        let mut translated = Labels::new();
        for (name, text) in texts.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with("__")) {
            let text = json::text(text);
            let result = if rule.record.is_some() { Ok(text.to_owned()) } else { self.template(text, last, rule) };
            let text = result.unwrap_or_else(|cause| {
                rule.untestable.get_or_insert(format!("in the template {name}, {cause}"));
                text.to_owned()
            });
            translated.insert(name.clone(), text);
        }
        translated
    }

    fn template(&self, text: &str, last: &str, rule: &mut Rule) -> Result<String, String> {
        let text = without_index(text);
        let (mut out, mut copied) = (String::new(), 0);
        for (span, used) in template::uses(&text) {
            let replacement = match Vec::from_iter(used.trim_start_matches('.').split('.')).as_slice() {
                ["$values" | "Values", _, "Labels", rest @ ..] => [&["$labels"], rest].concat().join("."),
                ["$values" | "Values", _] if template::role(&text, span.start) != Role::Printed => {
                    return Err(format!("{used} is a struct that only prints as a number; write {used}.Value"));
                }
                ["$values" | "Values", name] | ["$values" | "Values", name, "Value"] => {
                    self.value_of(name, last, rule)?.to_owned()
                }
                ["$values" | "Values", ..] => return Err("Prometheus has only one value, not all $values".into()),
                ["$value" | "Value"] if used != "value" => {
                    let [only] = self.queries.as_slice() else { return Err("$value describes several steps".into()) };
                    let note = "$value is taken for the query's value, as in Grafana 12; before that it is a sentence";
                    rule.template_assumption = Some(note.to_owned());
                    self.value_of(json::text(&only.step["refId"]), last, rule)?.to_owned()
                }
                ["query" | "$externalLabels" | "$externalURL" | "ExternalLabels" | "ExternalURL", ..] => {
                    return Err(format!("{used} gives nothing in Grafana"));
                }
                _ => continue,
            };
            out.extend([&text[copied..span.start], &replacement]);
            copied = span.end;
        }
        out += &text[copied..];
        let known =
            |name: &str| matches!(name, "$labels" | "$value") || go_template::PROMETHEUS_FUNCTIONS.contains(&name);
        go_template::check(&out, &known).map(|()| out).map_err(|error| format!("Prometheus finds that {error}"))
    }

    /// What stands in a Prometheus template for the value of a step, while the alert fires.
    fn value_of(&self, name: &str, last: &str, rule: &Rule) -> Result<&'static str, String> {
        match self.done.borrow().get(name) {
            Some(Ok(Term::Values(vector))) if vector.query == rule.evaluation.query => Ok("$value"),
            Some(Ok(Term::Test(..))) if name == last => Ok("1.0"),
            _ => Err(format!("the value of step {name} is not the one that the threshold judges")),
        }
    }
}

/// `template` with `$values.A` for each `(index $values "A")`.
fn without_index(template: &str) -> Cow<'_, str> {
    static INDEXED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\(\s*index \$values "(\w+)"\s*\)"#).expect("the pattern is a valid constant"));
    INDEXED.replace_all(template, "$$values.$1")
}

/// The first struct such as `$values.A` that a template gives to a function in place of a number.
pub(crate) fn struct_as_number(text: &str) -> Option<String> {
    let text = without_index(text);
    let is_struct = |used: &str| {
        used.strip_prefix("$values.").or(used.strip_prefix(".Values.")).is_some_and(|step| !step.contains('.'))
    };
    let mut uses = template::uses(&text).into_iter();
    let (_, used) = uses.find(|(span, used)| is_struct(used) && template::role(&text, span.start) == Role::Number)?;
    Some(used.to_owned())
}

/// The time between the points of a range query.
fn step(query: &Query<'_>) -> u64 {
    let model = &query.step["model"];
    let least = model["interval"].as_str().and_then(duration::parse).or(model["intervalMs"].as_u64());
    least.unwrap_or(1000).max(span(query) / model["maxDataPoints"].as_u64().unwrap_or(43_200).max(1))
}

fn evaluator(evaluator: &Value) -> Result<Condition, Untranslatable> {
    use Operator::{Above, AtLeast, AtMost, Below, Equal, Unequal};
    let compare = |operator, index: usize| {
        let number = evaluator["params"][index].as_f64().ok_or("a threshold lacks its number")?;
        Ok::<_, Untranslatable>(Comparison(operator, number))
    };
    Ok(match json::text(&evaluator["type"]) {
        "gt" => Condition::One(compare(Above, 0)?),
        "lt" => Condition::One(compare(Below, 0)?),
        "gte" => Condition::One(compare(AtLeast, 0)?),
        "lte" => Condition::One(compare(AtMost, 0)?),
        "eq" => Condition::One(compare(Equal, 0)?),
        "ne" => Condition::One(compare(Unequal, 0)?),
        "within_range" => Condition::Both(compare(Above, 0)?, compare(Below, 1)?),
        "within_range_included" => Condition::Both(compare(AtLeast, 0)?, compare(AtMost, 1)?),
        "outside_range" => Condition::Either(compare(Below, 0)?, compare(Above, 1)?),
        "outside_range_included" => Condition::Either(compare(AtMost, 0)?, compare(AtLeast, 1)?),
        other => return Err(format!("the threshold {other:?} is not known").into()),
    })
}
