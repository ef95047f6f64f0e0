//! Turns a test file and its rules into the files that promtool is given.

use std::collections::BTreeSet;

use bowline_engine::tooling::review::Untranslated;
use bowline_prometheus::alert::{Labels, Rule};
use bowline_prometheus::{duration, selectors};
use serde_json::{Value, json};

use super::no_data::Probes;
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

/// What is wrong with a document that is no test, if it seems meant as one.
pub fn misspelt_test(document: &Manifest) -> Option<Problem> {
    const OWN: [&str; 4] = ["rule_files", "evaluation_interval", "group_eval_order", "fuzzy_compare"];
    // A server's configuration has `rule_files` too.
    const OF_SERVERS: [&str; 10] = [
        "global",
        "runtime",
        "alerting",
        "scrape_configs",
        "scrape_config_files",
        "remote_write",
        "remote_read",
        "otlp",
        "storage",
        "tracing",
    ];
    let fields = document.value.as_object().filter(|_| document.kind().is_empty() && !is_test(document))?;
    let has_cases = |list: &Value| {
        items(list)
            .any(|it| ["input_series", "alert_rule_test", "promql_expr_test"].iter().any(|key| it.get(key).is_some()))
    };
    let names_rules = fields.contains_key("rule_files") && !OF_SERVERS.iter().any(|key| fields.contains_key(*key));
    let mut unknown = fields.keys().filter(|key| !OWN.contains(&key.as_str()));
    let key = fields.keys().find(|key| has_cases(&fields[*key])).or(unknown.next().filter(|_| names_rules))?;
    Some(if key == "tests" {
        Problem::error("rule_files", "is missing, so this test was not run").hint("list the files with its rules")
    } else {
        Problem::error(key, "is no field of a test file, so this one was not run").hint("its cases go under tests")
    })
}

/// What promtool is to run.
pub struct Suite {
    /// Each file's name and content.
    pub rule_files: Vec<(String, Value)>,
    pub tests: Value,
    pub probes: Option<Probes>,
    pub cases: usize,
    /// After an error the test has failed, whatever promtool says.
    pub problems: Vec<Diagnostic>,
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn items_mut<'a>(object: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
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
        let (mut translated, mut needed) = (Vec::new(), Vec::new());
        for (place, rule) in sent {
            let (name, record) = rule.as_ref().map_or_else(|it| (&it.name, &it.record), |it| (&it.name, &it.record));
            let is_needed = record.as_ref().map_or(tested.contains(name), |metric| queries.contains(metric));
            known.insert(name.clone());
            match runnable(rule) {
                Ok(rule) => {
                    let assumed = rule.assumptions.iter().chain(&rule.template_assumption).filter(|_| is_needed);
                    problems
                        .extend(assumed.map(|it| Diagnostic { problem: Problem::warning("", it), ..place.clone() }));
                    needed.extend(is_needed.then(|| (place, rule.clone())));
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
        problems.extend(
            needed.iter().filter_map(|(place, rule)| {
                Some(Diagnostic { problem: other_interval(rule, &tests)?, ..place.clone() })
            }),
        );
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
        let rule_files = rule_files(&mut tests, plain, translated);
        Self { rule_files, probes: Probes::new(&tests, &needed), tests, cases, problems }
    }
}

fn evaluation_interval(tests: &Value) -> &str {
    tests["evaluation_interval"].as_str().unwrap_or("1m")
}

/// A warning if promtool would evaluate `rule` more or less often than its backend does.
fn other_interval(rule: &Rule, tests: &Value) -> Option<Problem> {
    let (own, tested) = (duration::format(rule.evaluation.interval), evaluation_interval(tests));
    (duration::parse(tested)? != rule.evaluation.interval).then(|| {
        Problem::warning("", format!("{:?} is evaluated every {own}, but tested every {tested}", rule.name))
            .hint(format!("test it in a file with evaluation_interval: {own}"))
    })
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

/// The files of rules, which `tests` is made to name.
fn rule_files(tests: &mut Value, mut rule_files: Vec<Value>, translated: Vec<Rule>) -> Vec<(String, Value)> {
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
    let interval = evaluation_interval(tests).to_owned();
    for test in items_mut(tests, "tests").filter_map(Value::as_object_mut) {
        test.entry("interval").or_insert_with(|| interval.as_str().into());
    }
    let files = Vec::from_iter((1..).zip(rule_files).map(|(number, file)| (format!("rules-{number}.yaml"), file)));
    tests["rule_files"] = files.iter().map(|(name, _)| name.as_str()).collect();
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_test_is_told_from_other_documents() {
        for (document, field) in [
            (json!({"rule_files": ["a"], "test": []}), Some("test")),
            (json!({"rulefiles": ["a"], "test": [{"input_series": []}]}), Some("test")),
            (json!({"rulefiles": ["a"], "tests": [{"alert_rule_test": []}]}), Some("rule_files")),
            (json!({"rule_files": ["a"], "tests": []}), None),
            (json!({"rule_files": ["a"]}), None),
            (json!({"rule_files": ["a"], "scrape_configs": [], "newer": {}}), None),
            (json!({"groups": []}), None),
        ] {
            let problem = misspelt_test(&Manifest::made(document.clone()));
            assert_eq!(problem.map(|it| it.field).as_deref(), field, "{document}");
        }
    }
}
