//! Turns a test file and its rules into the files that promtool is given.

use std::collections::BTreeSet;

use bowline_engine::tooling::review::Untranslated;
use bowline_prometheus::alert::{Labels, Rule};
use bowline_prometheus::selectors;
use serde_json::{Value, json};

use super::promtool::TEST_FILE;
use super::rules::Rules;
use crate::manifest::{Diagnostic, Manifest, Problem, nearest};

/// The groups of the translated rules. promtool evaluates every group at the test's interval.
const GROUPS: [&str; 2] = ["bowline recording rules", "bowline alerts"];

/// Whether a document is in promtool's format for tests.
pub fn is_test(document: &Manifest) -> bool {
    let value = &document.value;
    document.kind().is_empty()
        && value.get("tests").is_some()
        && (value.get("rule_files").is_some() || value["tests"][0].get("input_series").is_some())
}

/// What promtool is to run.
pub struct Suite {
    /// Each file's name and content.
    pub files: Vec<(String, Value)>,
    pub cases: usize,
    /// After an error the test has failed, whatever promtool says.
    pub problems: Vec<Diagnostic>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn items_mut<'a>(object: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten()
}

fn cases<'a>(tests: &'a Value, sort: &'a str) -> impl Iterator<Item = &'a Value> {
    items(&tests["tests"]).flat_map(move |test| items(&test[sort]))
}

fn plain_rules(files: &[Value]) -> impl Iterator<Item = &Value> {
    files.iter().flat_map(|file| items(&file["groups"])).flat_map(|group| items(&group["rules"]))
}

impl Suite {
    /// `tests` is the content of `file`, with its placeholders filled in.
    pub fn new(file: &Manifest, mut tests: Value, Rules { plain, sent, mut problems }: Rules) -> Self {
        let tested: BTreeSet<_> =
            cases(&tests, "alert_rule_test").filter_map(|case| case["alertname"].as_str().map(str::to_owned)).collect();
        let queries = cases(&tests, "promql_expr_test").chain(plain_rules(&plain)).filter_map(|it| it["expr"].as_str());
        let queries =
            queries.chain(sent.iter().filter_map(|(_, rule)| Some(rule.as_ref().ok()?.evaluation.query.as_str())));
        let queries = Vec::from_iter(queries).join("\n");

        let mut known: BTreeSet<_> =
            plain_rules(&plain).filter_map(|rule| rule["alert"].as_str().map(String::from)).collect();
        let mut translated = Vec::new();
        for (place, rule) in sent {
            let (name, record) = rule.as_ref().map_or_else(|it| (&it.name, &it.record), |it| (&it.name, &it.record));
            let is_needed = record.as_ref().map_or(tested.contains(name), |metric| queries.contains(metric));
            known.insert(name.clone());
            match runnable(rule) {
                Ok(rule) => {
                    let assumed = rule.assumptions.iter().chain(&rule.template_assumption).filter(|_| is_needed);
                    problems
                        .extend(assumed.map(|it| Diagnostic { problem: Problem::warning("", it), ..place.clone() }));
                    translated.push(rule);
                }
                Err(Untranslated { name, cause, .. }) => {
                    let report = if is_needed { Problem::error } else { Problem::warning };
                    problems.push(Diagnostic {
                        problem: report("", format!("{name:?} cannot be tested, as {cause}")),
                        ..place
                    });
                }
            }
        }
        for name in tested.difference(&known) {
            let problem =
                Problem::warning("tests", format!("no rule is named {name:?}, so no test of it can see an alert"));
            problems.push(file.diagnose(problem.suggest(nearest(name, known.iter().map(String::as_str)))));
        }
        let cases = cases(&tests, "alert_rule_test").chain(cases(&tests, "promql_expr_test")).count();
        if cases == 0 {
            problems.push(file.diagnose(Problem::warning("tests", "expects nothing").hint("add an alert_rule_test")));
        }
        settle_labels(&mut translated, &mut tests);
        Self { files: files(tests, plain, translated), cases, problems }
    }
}

fn runnable(rule: Result<Rule, Untranslated>) -> Result<Rule, Untranslated> {
    let rule = rule?;
    let cause = if rule.is_paused { Some("it is paused".to_owned()) } else { rule.for_promtool().err() };
    match cause {
        Some(cause) => Err(Untranslated { name: rule.name, record: rule.record, cause }),
        None => Ok(rule),
    }
}

fn expectations(tests: &mut Value) -> impl Iterator<Item = (String, &mut Value)> {
    items_mut(tests, "tests").flat_map(|test| items_mut(test, "alert_rule_test")).flat_map(|case| {
        let name = case["alertname"].as_str().unwrap_or_default().to_owned();
        items_mut(case, "exp_alerts").filter(|alert| alert.is_object()).map(move |alert| (name.clone(), alert))
    })
}

/// Lets a test leave out the labels that were added to a rule, and checks those that it lists.
/// Names that Prometheus 2 refuses, such as `runbook-url`, are respelt on both sides.
fn settle_labels(rules: &mut [Rule], tests: &mut Value) {
    let listed = expectations(tests).filter_map(|(_, alert)| alert["exp_labels"].as_object().cloned());
    let listed: BTreeSet<String> = listed.flatten().map(|(name, _)| name).collect();
    for rule in rules.iter_mut().filter(|rule| rule.record.is_none()) {
        // The label of a scope is on the series too, so it stays.
        let is_unseen = |name: &String| !listed.contains(name) && !rule.evaluation.query.contains(name);
        rule.labels.retain(|name, _| !(rule.added_labels.contains(name) && is_unseen(name)));
    }
    for (name, alert) in expectations(tests) {
        let namesakes = Vec::from_iter(rules.iter().filter(|rule| rule.name == name && rule.record.is_none()));
        let added =
            namesakes.iter().flat_map(|rule| rule.labels.iter().filter(|(it, _)| rule.added_labels.contains(it)));
        for (label, value) in
            added.filter(|(label, value)| namesakes.iter().all(|it| it.labels.get(*label) == Some(value)))
        {
            if alert["exp_labels"].is_object() || alert["exp_labels"].is_null() {
                let listed = &mut alert["exp_labels"][label];
                *listed = if listed.is_null() { json!(value) } else { listed.take() };
            }
        }
        for rule in namesakes {
            for (field, own) in [("exp_labels", &rule.labels), ("exp_annotations", &rule.annotations)] {
                if let Some(Value::Object(expected)) = alert.get_mut(field) {
                    let respell = |(name, value): (String, _)| {
                        (if own.contains_key(&name) { respelt(&name) } else { name }, value)
                    };
                    *expected = std::mem::take(expected).into_iter().map(respell).collect();
                }
            }
        }
    }
    for pairs in rules.iter_mut().flat_map(|rule| [&mut rule.labels, &mut rule.annotations]) {
        *pairs = Labels::from_iter(std::mem::take(pairs).into_iter().map(|(name, value)| (respelt(&name), value)));
    }
}

fn respelt(name: &str) -> String {
    let is_plain = |at: usize, c: char| c.is_ascii_alphabetic() || c == '_' || c.is_ascii_digit() && at > 0;
    name.char_indices()
        .map(|(at, c)| if is_plain(at, c) { c.to_string() } else { format!("_{:x}_", u32::from(c)) })
        .collect()
}

/// Each recording rule after those whose series it reads. Manifests have no order of their own.
fn in_order(rules: Vec<Rule>) -> Vec<Rule> {
    let mut waiting = Vec::from_iter(rules.into_iter().map(|rule| (selectors::metrics(&rule.evaluation.query), rule)));
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let unwritten: BTreeSet<_> = waiting.iter().filter_map(|(_, rule)| rule.record.clone()).collect();
        let is_ready = |(reads, rule): &(BTreeSet<String>, Rule)| {
            reads.intersection(&unwritten).all(|metric| rule.record.as_ref() == Some(metric))
        };
        let is_circle = !waiting.iter().any(is_ready);
        ordered.extend(waiting.extract_if(.., |each| is_circle || is_ready(each)).map(|(_, rule)| rule));
    }
    ordered
}

fn files(mut tests: Value, mut rule_files: Vec<Value>, translated: Vec<Rule>) -> Vec<(String, Value)> {
    if !translated.is_empty() {
        let stated = Vec::from_iter(items(&tests["group_eval_order"]).cloned());
        let mut order = vec![json!(GROUPS[0])];
        let written = rule_files.iter().flat_map(|file| items(&file["groups"])).map(|group| &group["name"]);
        for name in stated.iter().chain(written) {
            order.extend((!order.contains(name)).then(|| name.clone()));
        }
        tests["group_eval_order"] = order.into_iter().chain([json!(GROUPS[1])]).collect();
        let (recording, alerts) = translated.into_iter().partition(|rule| rule.record.is_some());
        let group = |name: &str, rules: Vec<Rule>| json!({"name": name, "rules": Value::from_iter(rules.iter().flat_map(Rule::for_promtool))});
        rule_files.push(json!({"groups": [group(GROUPS[0], in_order(recording)), group(GROUPS[1], alerts)]}));
    }
    // An old promtool lacks this default, and would put every sample at time 0.
    let interval = tests["evaluation_interval"].as_str().unwrap_or("1m").to_owned();
    for test in items_mut(&mut tests, "tests").filter_map(Value::as_object_mut) {
        test.entry("interval").or_insert_with(|| interval.as_str().into());
    }
    let mut files = Vec::from_iter((1..).zip(rule_files).map(|(number, file)| (format!("rules-{number}.yaml"), file)));
    tests["rule_files"] = files.iter().map(|(name, _)| name.as_str()).collect();
    files.push((TEST_FILE.to_owned(), tests));
    files
}
