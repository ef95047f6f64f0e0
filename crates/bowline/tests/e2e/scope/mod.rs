//! The promise of a scope, judged by promtool: over two clusters' merged series, a scoped query
//! gives each cluster what the unscoped one gives over its own series, plus the scope's label.

mod promtool;
pub mod series;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bowline_prometheus::promql;
use bowline_prometheus::promql_parser::parser::Expr;
use bowline_prometheus::rules::{File, Rule};
use bowline_prometheus::scope::{self, Language};
use bowline_testbed::cluster::documents;
use bowline_testbed::repository;
use serde_json::{Value, json};

use self::promtool::{Answer, Group};
use self::series::Series;

const CLUSTERS: [&str; 2] = ["east", "west"];

fn scoped(query: &str, cluster: &str) -> Result<String, scope::Error> {
    scope::apply(query, Language::PromQl, &BTreeMap::from([("cluster".to_owned(), cluster.to_owned())]))
}

/// Queries that are asked of the same series.
struct Case {
    queries: Vec<String>,
    /// The series of each cluster.
    series: [Vec<Series>; 2],
}

impl Case {
    /// With series made for `queries`, and for the rules that feed them.
    fn new(queries: Vec<String>, feeds: &[Rule], random: &mut fastrand::Rng) -> Self {
        let all: Vec<_> = queries.iter().chain(feeds.iter().map(|rule| &rule.expr)).map(String::as_str).collect();
        let recorded: Vec<_> = feeds.iter().map(|rule| rule.name.as_str()).collect();
        Self { series: series::invent(&all, &recorded, random), queries }
    }
}

#[derive(Debug, Default)]
struct Tally {
    compared: usize,
    /// Of those, the queries that returned something, and those that fail for either.
    answered: usize,
    failed: usize,
    /// Those for which the unscoped query is wrong over the merged series.
    needed_scope: usize,
}

/// Panics if the promise is broken for any query. `rules` are evaluated first, scoped or not.
async fn judge(cases: &[Case], rules: &[Rule]) -> Tally {
    let file = |clusters: &[Option<&str>]| -> Value {
        let group = |cluster: &Option<&str>| {
            let rule = |rule: &Rule| {
                let mut labels = BTreeMap::from_iter(rule.labels.clone());
                labels.extend(cluster.map(|cluster| ("cluster".to_owned(), cluster.to_owned())));
                let expr = cluster.map_or(Ok(rule.expr.clone()), |cluster| scoped(&rule.expr, cluster)).unwrap();
                json!({if rule.record.is_some() { "record" } else { "alert" }: rule.name, "expr": expr, "labels": labels})
            };
            json!({"name": cluster.unwrap_or("own"), "rules": rules.iter().map(rule).collect::<Value>()})
        };
        json!({"groups": clusters.iter().map(group).collect::<Value>()})
    };
    let mut alone = Vec::new();
    let mut merged = Vec::new();
    for case in cases {
        // A cluster's own Prometheus has no such label, unless the query itself counts on it.
        let counts_on_it = case.queries.iter().any(|query| series::matches_on(query, "cluster"));
        for (cluster, series) in CLUSTERS.iter().zip(&case.series) {
            let series = series.iter().map(|it| it.written(counts_on_it.then_some(cluster))).collect();
            alone.push(Group { series, queries: case.queries.clone() });
        }
        let series =
            CLUSTERS.iter().zip(&case.series).flat_map(|(cluster, all)| all.iter().map(|it| it.written(Some(cluster))));
        let confined =
            CLUSTERS.iter().flat_map(|cluster| case.queries.iter().map(|query| scoped(query, cluster).unwrap()));
        merged.push(Group { series: series.collect(), queries: confined.chain(case.queries.clone()).collect() });
    }
    let (own_rules, scoped_rules) = (file(&[None]), file(&CLUSTERS.map(Some)));
    let (alone, merged) = tokio::join!(promtool::ask(&own_rules, &alone), promtool::ask(&scoped_rules, &merged));

    let (mut tally, mut broken) = (Tally::default(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let count = case.queries.len();
        for (at, query) in case.queries.iter().enumerate() {
            let expected = [0, 1].map(|side| alone[index * 2 + side][at].labelled("cluster", CLUSTERS[side]));
            let actual = [0, 1].map(|side| merged[index][side * count + at].clone());
            if actual != expected {
                broken.push(format!("{query}\n  expected {expected:?}\n  got {actual:?}"));
            }
            tally.compared += 1;
            tally.answered +=
                usize::from(expected.iter().any(|it| matches!(it, Answer::Samples(all) if !all.is_empty())));
            tally.failed += usize::from(expected.contains(&Answer::Failed));
            tally.needed_scope += usize::from(Answer::union(&expected) != merged[index][2 * count + at]);
        }
    }
    assert!(
        broken.is_empty(),
        "{} of {} queries break the promise:\n{}",
        broken.len(),
        tally.compared,
        broken.join("\n")
    );
    tally
}

/// A query, and its operands. Those often have results where a threshold leaves the whole with none.
fn with_operands(query: &str) -> Vec<String> {
    fn operands(expr: &Expr, found: &mut Vec<String>) {
        match expr {
            Expr::Paren(inner) => operands(&inner.expr, found),
            Expr::Binary(binary) => {
                for side in
                    [&binary.lhs, &binary.rhs].into_iter().filter(|side| side.value_type().to_string() == "vector")
                {
                    found.push(side.to_string());
                    operands(side, found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    operands(&promql::parse(query).unwrap(), &mut found);
    found.retain(|operand| scoped(operand, "east").is_ok());
    [vec![query.to_owned()], found].concat()
}

fn rules_in(path: &Path) -> Vec<Rule> {
    if path.is_dir() {
        let mut entries: Vec<PathBuf> = std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
        entries.sort();
        let wanted = |path: &&PathBuf| path.is_dir() || path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        return entries.iter().filter(wanted).flat_map(|entry| rules_in(entry)).collect();
    }
    rules_of(&std::fs::read_to_string(path).unwrap())
}

fn rules_of(text: &str) -> Vec<Rule> {
    let groups = documents(text).into_iter().flat_map(|file| File::read(file.get("spec").unwrap_or(&file)).groups);
    groups.flat_map(|group| group.rules).map(Result::unwrap).collect()
}

/// Evaluates `rules` together, and compares the series that they record and the alerts that they raise.
async fn judge_together(rules: &[Rule], seed: u64) -> Tally {
    let result = |rule: &Rule| rule.record.clone().unwrap_or_else(|| format!("ALERTS{{alertname=\"{}\"}}", rule.name));
    judge(&[Case::new(rules.iter().map(result).collect(), rules, &mut fastrand::Rng::with_seed(seed))], rules).await
}

/// `BOWLINE_TEST_RULES` names another folder of rule files, for which refusals are only counted.
#[tokio::test]
#[ignore = "needs ../shared"]
async fn every_rule_of_the_corpus_keeps_the_promise() {
    let other = std::env::var_os("BOWLINE_TEST_RULES").map(PathBuf::from);
    let rules = rules_in(&other.clone().unwrap_or_else(|| repository::corpus("corpus/prometheus")));
    let (mut random, mut cases, mut refused) = (fastrand::Rng::with_seed(17), Vec::new(), Vec::new());
    for rule in &rules {
        match scoped(&rule.expr, "east") {
            Ok(_) => cases.push(Case::new(with_operands(&rule.expr), &[], &mut random)),
            Err(error) => refused.push(format!("{}: {error}", rule.name)),
        }
    }
    let tally = judge(&cases, &[]).await;
    println!("{} of {} rules keep the promise: {tally:?}; refused: {refused:#?}", cases.len(), rules.len());
    assert!(other.is_some() || refused.is_empty(), "{refused:?}");
    assert!(tally.answered * 2 > tally.compared && tally.needed_scope > 0, "{tally:?}");

    let recording: Vec<_> = rules.iter().filter(|rule| rule.record.is_some() && other.is_none()).cloned().collect();
    if other.is_none() {
        let tally = judge_together(&recording, 17).await;
        assert!(tally.answered * 2 > tally.compared, "{tally:?}");
    }
}

#[tokio::test]
async fn chains_of_recording_rules_and_their_alerts_keep_it() {
    let rules = rules_of(
        r#"groups: [{name: chain, rules: [
          {record: "job:requests:sum", expr: "sum by (job) (rate(requests_total[5m]))"},
          {record: "all:requests:sum", expr: "sum(job:requests:sum) or vector(0)"},
          {record: "job:requests:share", expr: "job:requests:sum / on () group_left all:requests:sum", labels: {unit: ratio}},
          {alert: Dominates, expr: "job:requests:share > 0.1"},
          {alert: Missing, expr: "absent(job:requests:sum{job='nowhere'})"},
          {alert: Always, expr: "vector(1)"},
        ]}]"#,
    );
    let tally = judge_together(&rules, 1).await;
    assert_eq!((tally.compared, tally.answered), (6, 6));
}

fn generated(random: &mut fastrand::Rng, depth: usize) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let selector = format!(
        "{}{}",
        pick(&["up", "load", "sum_total"]),
        pick(&["", "", "{job=\"a\"}", "{job!=\"a\",}", "{zone=~\"x|y\"}"])
    );
    let labels = pick(&["", "job", "job, instance", "instance", "cluster", "job, cluster"]);
    let form = if depth == 0 {
        pick(&[
            "S",
            "S",
            "rate(S[5m])",
            "S offset 2m",
            "vector(1)",
            "absent(S)",
            "absent_over_time(S[5m])",
            "hour()",
            "topk(1, S)",
            "bottomk by (L) (1, S)",
        ])
    } else {
        pick(&[
            "sum(X)",
            "count by (L) (X)",
            "max(X) by (L)",
            "avg without (L) (X)",
            "quantile(0.5, X)",
            "count_values(\"v\", round(X))",
            "(X) or (Y)",
            "(X) or vector(0)",
            "(X) and on (L) (Y)",
            "(X) unless ignoring (L) (Y)",
            "(X) / (Y)",
            "(X) > bool 20",
            "(X) * on (L) group_left max by (L) (Y)",
            "sum by (L) (X) - on (L) sum by (L) (Y)",
            "(X) * scalar(sum(Y))",
            "absent(X)",
            "max_over_time((X)[5m:1m])",
            "-(X)",
            "(X) > 20",
            "label_replace(X, \"team\", \"$1\", \"job\", \"(.*)\")",
            "vector(scalar(count(X)))",
        ])
    };
    let part = |letter: char| match letter {
        'S' => selector.clone(),
        'L' => labels.to_owned(),
        'X' | 'Y' => {
            let depth = random.usize(..depth);
            generated(random, depth)
        }
        other => other.to_string(),
    };
    form.chars().map(part).collect()
}

#[tokio::test]
async fn generated_queries_keep_it() {
    let mut random = fastrand::Rng::with_seed(17);
    let case = |_| {
        let queries = (0..100).map(|number| generated(&mut random, number % 5)).collect();
        Case::new(queries, &[], &mut random)
    };
    let tally = judge(&Vec::from_iter((0..10).map(case)), &[]).await;
    println!("{tally:?}");
    assert!(tally.answered > 500 && tally.needed_scope > 300 && tally.failed < 100, "{tally:?}");
}
