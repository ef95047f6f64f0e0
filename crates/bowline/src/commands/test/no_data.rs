//! Finds the cases in which a rule has no data, and its server would not take that for good news.
//!
//! Only promtool can tell whether a query is empty, so it is asked in a run of its own.

use bowline_prometheus::alert::{NoData, Rule};
use serde_json::{Value, json};

use super::suite::{items, items_mut};
use crate::manifest::{Diagnostic, Problem};

/// The label by which promtool's output tells which probe found no data.
const LABEL: &str = "bowline_probe";

/// A test file in which one expression stands for each case, and fails if its rule has no data.
pub struct Probes {
    pub tests: Value,
    /// One for each expression.
    warnings: Vec<Diagnostic>,
}

impl Probes {
    /// `None` if no case is about a rule that minds. Each rule comes with its place.
    pub fn new(tests: &Value, rules: &[(Diagnostic, Rule)]) -> Option<Self> {
        let (mut tests, mut warnings) = (tests.clone(), Vec::new());
        for test in items_mut(&mut tests, "tests").filter_map(Value::as_object_mut) {
            let (cases, mut probes) = (test.remove("alert_rule_test").unwrap_or_default(), Vec::new());
            for case in items(&cases) {
                let time = case["eval_time"].as_str().unwrap_or("0s");
                for (place, rule) in rules.iter().filter(|(_, it)| it.record.is_none() && case["alertname"] == it.name)
                {
                    let effect = match rule.evaluation.no_data {
                        NoData::IsReported => "raises DatasourceNoData",
                        NoData::KeepsState => "keeps its last state",
                        _ => continue,
                    };
                    let (absence, number) = (rule.evaluation.absence(), warnings.len());
                    let expr = format!(r#"label_replace({absence}, "{LABEL}", "{number}", "{LABEL}", "")"#);
                    probes.push(json!({"expr": expr, "eval_time": time}));
                    let message = format!(
                        "{:?} has no data at {time}, where its server {effect} and a test sees no alert",
                        rule.name
                    );
                    let problem = Problem::warning("", message).hint("give it input_series, or set noDataState: OK");
                    warnings.push(Diagnostic { problem, ..place.clone() });
                }
            }
            test.insert("promql_expr_test".to_owned(), probes.into());
        }
        (!warnings.is_empty()).then_some(Self { tests, warnings })
    }

    /// The warnings that hold, given what promtool `said` of [`Probes::tests`].
    pub fn warnings(self, said: &str) -> impl Iterator<Item = Diagnostic> {
        let numbered = self.warnings.into_iter().enumerate();
        numbered.filter(|(number, _)| said.contains(&format!("{LABEL}=\"{number}\""))).map(|(_, warning)| warning)
    }
}
