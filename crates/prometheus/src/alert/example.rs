//! A first unit test for an alert: series that make it fire, and series that leave it quiet.
//!
//! It works backwards from the threshold through the commonest forms of query. For any other it
//! gives the series with values that the author must choose.

use std::sync::LazyLock;

use promql_parser::label::MatchOp;
use promql_parser::parser::{Expr, LabelModifier, VectorSelector};
use regex::Regex;
use serde_json::{Value, json};

use super::shape::bare;
use super::{Condition, Labels, Rule, bounds};
use crate::selectors::{metric, operands};
use crate::{duration, promql};

/// Longer than the ranges of most queries, in minutes.
const LEAD: u64 = 60;
/// What the denominator of a ratio is given.
const WHOLE: f64 = 100.0;

/// The `tests` of a file in promtool's format.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    pub tests: Value,
    /// Whether the values were worked out. If not, the test fails until its author chooses them.
    pub is_complete: bool,
}

/// One input series.
struct Input {
    labels: Labels,
    first: f64,
    /// What it grows by each minute.
    slope: f64,
}

/// The first test of `rule`.
pub fn of(rule: &Rule) -> Example {
    let parsed = promql::parse(&rule.evaluation.query).ok();
    let (expr, condition) = match (parsed.as_ref().map(bare), rule.evaluation.condition) {
        (Some(whole @ Expr::Binary(binary)), Condition::Any) => match bounds::filter(binary) {
            Some((series, comparison)) => (Some(series), Condition::One(comparison)),
            None => (Some(whole), Condition::Any),
        },
        other => other,
    };
    let near = |number: f64| [number * 2.0, number / 2.0, number + 1.0, number, number - 1.0];
    let values = Vec::from_iter(condition.thresholds().into_iter().flat_map(near));
    let worked_out = |fires: bool| {
        let mut fitting = values.iter().filter(|value| condition.holds(**value) == fires);
        fitting.find_map(|value| inputs(expr?, *value))
    };
    let (firing, quiet) = (worked_out(true), worked_out(false));
    let is_complete = firing.is_some() && quiet.is_some();
    let blank = || (expr.map(blank_inputs).unwrap_or_default(), Labels::new());
    let ((firing, series), (quiet, _)) = (firing.unwrap_or_else(blank), quiet.unwrap_or_else(blank));

    // A slow rule may wait an interval to become pending, and another to fire.
    let waiting = if rule.evaluation.interval > 60_000 { 2 * rule.evaluation.interval } else { 0 };
    let minutes = LEAD + (rule.evaluation.pending_for + rule.evaluation.offset + waiting).div_ceil(60_000);
    let test = |name: &str, inputs: Vec<Input>, alerts: Value| {
        let case =
            json!({"eval_time": duration::format(minutes * 60_000), "alertname": rule.name, "exp_alerts": alerts});
        let inputs: Value = inputs.iter().map(|input| input.written(minutes)).collect();
        json!({"name": name, "interval": "1m", "input_series": inputs, "alert_rule_test": [case]})
    };
    let annotations: Vec<_> =
        rule.annotations.iter().map(|(name, text)| (name, text, expanded(text, &series))).collect();
    let is_complete = is_complete && annotations.iter().all(|(.., expanded)| expanded.is_some());
    let annotations = annotations.into_iter().map(|(name, text, expanded)| (name, expanded.unwrap_or(text.clone())));
    let alert = json!({"exp_labels": rule.labels_of(&series), "exp_annotations": Value::from_iter(annotations)});
    Example {
        tests: json!([test("fires", firing, json!([alert])), test("stays quiet", quiet, json!([]))]),
        is_complete,
    }
}

/// `template` filled in, if it does no more than repeat labels.
pub(super) fn expanded(template: &str, series: &Labels) -> Option<String> {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{ *\$labels\.(\w+) *\}\}").expect("the pattern is a valid constant"));
    let value = |found: &regex::Captures<'_>| series.get(&found[1]).cloned().unwrap_or_default();
    (!LABEL.replace_all(template, "").contains("{{")).then(|| LABEL.replace_all(template, value).into_owned())
}

impl Input {
    fn written(&self, minutes: u64) -> Value {
        let name = self.labels.get("__name__").map_or("", String::as_str);
        let others = self.labels.iter().filter(|(name, _)| *name != "__name__");
        let labels = Vec::from_iter(others.map(|(name, value)| format!("{name}={}", json!(value)))).join(", ");
        let series = if labels.is_empty() { name.to_owned() } else { format!("{name}{{{labels}}}") };
        json!({"series": series, "values": format!("{}{:+}x{minutes}", self.first, self.slope)})
    }
}

/// Series for which `expr` has `value`, and the labels that it then has.
fn inputs(expr: &Expr, value: f64) -> Option<(Vec<Input>, Labels)> {
    let one = |selector, first, slope| {
        let labels = matching(selector)?;
        Some((vec![Input { labels: labels.clone(), first, slope }], labels))
    };
    match bare(expr) {
        Expr::VectorSelector(selector) => one(selector, value, 0.0),
        Expr::MatrixSelector(range) => one(&range.vs, value, 0.0),
        Expr::Subquery(inner) => inputs(&inner.expr, value),
        Expr::Call(call) => match (call.func.name, bare(call.args.args.last()?)) {
            ("rate" | "irate", Expr::MatrixSelector(range)) if value >= 0.0 => one(&range.vs, 0.0, value * 60.0),
            ("increase", Expr::MatrixSelector(range)) if value >= 0.0 => {
                one(&range.vs, 0.0, value * 60.0 / range.range.as_secs_f64())
            }
            ("avg_over_time" | "min_over_time" | "max_over_time" | "last_over_time" | "quantile_over_time", inner) => {
                inputs(inner, value)
            }
            _ => None,
        },
        Expr::Aggregate(aggregate) if matches!(&*aggregate.op.to_string(), "sum" | "avg" | "min" | "max") => {
            let (mut inputs, mut labels) = inputs(&aggregate.expr, value)?;
            match &aggregate.modifier {
                None => labels.clear(),
                Some(LabelModifier::Exclude(names)) => labels.retain(|name, _| !names.labels.contains(name)),
                Some(LabelModifier::Include(names)) => {
                    labels.retain(|name, _| names.labels.contains(name));
                    for all in inputs.iter_mut().map(|input| &mut input.labels).chain([&mut labels]) {
                        for name in &names.labels {
                            all.entry(name.clone()).or_insert_with(|| "example".into());
                        }
                    }
                }
            }
            Some((inputs, labels))
        }
        Expr::Binary(binary) => {
            match (&*binary.op.to_string(), bounds::number(&binary.lhs), bounds::number(&binary.rhs)) {
                ("or", ..) => inputs(&binary.lhs, value),
                ("*", None, Some(factor)) if factor != 0.0 => inputs(&binary.lhs, value / factor),
                ("*", Some(factor), None) if factor != 0.0 => inputs(&binary.rhs, value / factor),
                ("/", None, Some(divisor)) => inputs(&binary.lhs, value * divisor),
                ("-", Some(number), None) => inputs(&binary.rhs, number - value),
                ("/", None, None) => ratio(inputs(&binary.lhs, value * WHOLE)?, inputs(&binary.rhs, WHOLE)?),
                _ => None,
            }
        }
        _ => None,
    }
}

fn ratio(part: (Vec<Input>, Labels), whole: (Vec<Input>, Labels)) -> Option<(Vec<Input>, Labels)> {
    let ([top], [mut bottom]) = (<[_; 1]>::try_from(part.0).ok()?, <[_; 1]>::try_from(whole.0).ok()?);
    let named = |labels: &Labels| Vec::from_iter(labels.clone().into_iter().filter(|(name, _)| name != "__name__"));
    // The denominator then counts the numerator's series too.
    if bottom.labels.iter().all(|(name, value)| top.labels.get(name) == Some(value)) {
        (bottom.first, bottom.slope) = (bottom.first - top.first, bottom.slope - top.slope);
    }
    let works = named(&part.1) == named(&whole.1) && bottom.slope >= 0.0 && top.labels != bottom.labels;
    works.then(|| (vec![top, bottom], part.1))
}

fn blank_inputs(expr: &Expr) -> Vec<Input> {
    let mut all = match expr {
        Expr::VectorSelector(_) | Expr::MatrixSelector(_) => inputs(expr, 0.0).map(|(all, _)| all).unwrap_or_default(),
        other => operands(other).into_iter().flat_map(blank_inputs).collect(),
    };
    all.sort_by(|a, b| a.labels.cmp(&b.labels));
    all.dedup_by(|a, b| a.labels == b.labels);
    all
}

/// The labels of a series that `selector` selects.
fn matching(selector: &VectorSelector) -> Option<Labels> {
    let mut labels = Labels::from([("__name__".to_owned(), metric(selector)?)]);
    for matcher in &selector.matchers.matchers {
        let first = matcher.value.trim_matches(['(', ')', '^', '$']).split('|').next().unwrap_or_default();
        let guess = first.replace(".*", "").replace(".+", "example").replace('.', "0");
        let known = labels.get(&matcher.name).cloned().unwrap_or_default();
        let exact = Some(matcher.value.clone()).filter(|_| matcher.op == MatchOp::Equal);
        let mut choices = exact.into_iter().chain([known, guess, "example".to_owned()]);
        labels.insert(matcher.name.clone(), choices.find(|value| matcher.is_match(value))?);
    }
    labels.retain(|_, value| !value.is_empty());
    Some(labels)
}
