//! Has promtool evaluate queries. It is told to expect nothing, and so prints each result.

use std::collections::BTreeMap;
use std::process::Command;

use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::tools;
use regex::Regex;
use serde_json::{Value, json};

use super::series::MINUTES;

/// Queries, and the series that they are asked of.
pub struct Group {
    pub series: Vec<Value>,
    pub queries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Each sample's labels and its value, rounded since sums are made in any order. They are sorted.
    Samples(Vec<(BTreeMap<String, String>, String)>),
    Failed,
}

impl Answer {
    fn of(mut samples: Vec<(BTreeMap<String, String>, String)>) -> Self {
        samples.sort();
        Self::Samples(samples)
    }

    pub fn labelled(&self, name: &str, value: &str) -> Self {
        let Self::Samples(mut samples) = self.clone() else { return Self::Failed };
        samples.iter_mut().for_each(|(labels, _)| drop(labels.insert(name.to_owned(), value.to_owned())));
        Self::of(samples)
    }

    pub fn union(both: &[Self; 2]) -> Self {
        let [Self::Samples(one), Self::Samples(other)] = both else { return Self::Failed };
        Self::of([one.clone(), other.clone()].concat())
    }
}

/// The answer to each query of each group, once `rules` have been evaluated.
pub async fn ask(rules: &Value, groups: &[Group]) -> Vec<Vec<Answer>> {
    let test = |(number, group): (usize, &Group)| {
        let ask = |(at, query)| json!({"expr": format!("#{number} {at}\n{query}"), "eval_time": format!("{MINUTES}m")});
        let queries: Value = group.queries.iter().enumerate().map(ask).collect();
        json!({"interval": "1m", "input_series": group.series, "promql_expr_test": queries})
    };
    let scratch = Scratch::new("promtool").unwrap();
    scratch.write("rules.yaml", rules.to_string()).unwrap();
    let file = json!({"rule_files": ["rules.yaml"], "tests": groups.iter().enumerate().map(test).collect::<Value>()});
    let mut promtool = Command::new(tools::find("promtool").unwrap());
    promtool.args(["test", "rules"]).arg(scratch.write("test.yaml", file.to_string()).unwrap());
    let output = Output::of(promtool).await.unwrap();

    let mut answers: Vec<_> =
        groups.iter().map(|group| vec![Answer::Samples(Vec::new()); group.queries.len()]).collect();
    let heading = Regex::new(r##"^\s*expr: "#(\d+) (\d+)\\n.*", time: \w+,( err: )?"##).unwrap();
    let sample = Regex::new(r#"\{((?:\w+="(?:[^"\\]|\\.)*",? ?)*)\} ([^,\s]+)"#).unwrap();
    let label = Regex::new(r#"(\w+)="((?:[^"\\]|\\.)*)""#).unwrap();
    let mut asked = (0, 0);
    for line in output.stdout.lines().chain(output.stderr.lines()).map(str::trim) {
        if let Some(found) = heading.captures(line) {
            asked = (found[1].parse().unwrap(), found[2].parse().unwrap());
            answers[asked.0][asked.1] = Answer::Failed;
        } else if let Some(got) = line.strip_prefix("got: ") {
            let read = |found: regex::Captures<'_>| {
                let labels = label.captures_iter(&found[1]).map(|it| (it[1].to_owned(), it[2].to_owned())).collect();
                (labels, format!("{:.7e}", found[2].parse::<f64>().unwrap() + 0.0))
            };
            answers[asked.0][asked.1] = Answer::of(sample.captures_iter(got).map(read).collect());
        } else {
            // Anything else, such as a rule that fails, would leave queries looking empty.
            let known = ["Unit Testing:", "FAILED:", "SUCCESS", "exp: nil"];
            assert!(line.is_empty() || known.iter().any(|start| line.starts_with(start)), "promtool says: {line}");
        }
    }
    answers
}
