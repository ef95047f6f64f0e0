//! Series that give queries something to work on.

use std::collections::{BTreeMap, BTreeSet};

use bowline_prometheus::promql;
use bowline_prometheus::promql_parser::label::{MatchOp, Matcher};
use bowline_prometheus::promql_parser::parser::{Expr, VectorSelector};
use bowline_prometheus::promql_parser::util::{ExprVisitor, walk_expr};
use serde_json::{Value, json};

/// How long each series is.
pub const MINUTES: usize = 20;

type Labels = BTreeMap<String, String>;

pub struct Series {
    labels: Labels,
    values: String,
}

impl Series {
    /// As promtool takes it.
    pub fn written(&self, cluster: Option<&str>) -> Value {
        let labels = self
            .labels
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .chain(cluster.map(|it| ("cluster", it)));
        let labels: Vec<_> = labels.map(|(name, value)| format!("{name}={}", json!(value))).collect();
        json!({"series": format!("{{{}}}", labels.join(",")), "values": self.values})
    }
}

/// What queries select, and the labels that they group and join by.
#[derive(Default)]
struct Needs {
    selectors: Vec<VectorSelector>,
    labels: BTreeSet<String>,
}

impl ExprVisitor for Needs {
    type Error = ();

    fn pre_visit(&mut self, expr: &Expr) -> Result<bool, ()> {
        let modifier = match expr {
            Expr::VectorSelector(selector) => return Ok(self.select(selector)),
            Expr::MatrixSelector(range) => return Ok(self.select(&range.vs)),
            Expr::Aggregate(aggregate) => aggregate.modifier.as_ref(),
            Expr::Binary(binary) => binary.modifier.as_ref().and_then(|modifier| modifier.matching.as_ref()),
            _ => None,
        };
        self.labels.extend(modifier.into_iter().flat_map(|modifier| modifier.labels().labels.clone()));
        Ok(true)
    }
}

impl Needs {
    fn of(queries: &[&str]) -> Self {
        let mut needs = Self::default();
        for query in queries {
            walk_expr(&mut needs, &promql::parse(query).unwrap()).unwrap();
        }
        needs
    }

    fn select(&mut self, selector: &VectorSelector) -> bool {
        self.selectors.push(selector.clone());
        true
    }
}

pub fn matches_on(query: &str, label: &str) -> bool {
    Needs::of(&[query]).selectors.iter().any(|it| it.matchers.matchers.iter().any(|matcher| matcher.name == label))
}

/// A value that `matcher` accepts, if a simple guess finds one.
fn accepted(matcher: &Matcher) -> Option<String> {
    if matcher.op == MatchOp::Equal {
        return Some(matcher.value.clone());
    }
    let plain = |part: &str| {
        part.replace(".*", "x").replace(".+", "x").replace('.', "0").replace(['^', '$', '(', ')', '\\', '?'], "")
    };
    matcher.value.split('|').map(plain).chain(["other".to_owned()]).find(|value| matcher.is_match(value))
}

/// Series for two clusters. They have the same labels and other values, and the second lacks some.
pub fn invent(queries: &[&str], recorded: &[&str], random: &mut fastrand::Rng) -> [Vec<Series>; 2] {
    let needs = Needs::of(queries);
    let mut all = BTreeSet::new();
    for selector in &needs.selectors {
        for number in ["1", "2"] {
            let common = needs.labels.iter().map(String::as_str).chain(["job", "instance"]);
            let mut labels: Labels =
                common.map(|name| (name.to_owned(), if name == "job" { "1" } else { number }.to_owned())).collect();
            labels.extend(selector.name.clone().map(|name| ("__name__".to_owned(), name)));
            for matcher in &selector.matchers.matchers {
                if !matcher.is_match(labels.get(&matcher.name).map_or("", String::as_str)) {
                    labels.extend(accepted(matcher).map(|value| (matcher.name.clone(), value)));
                }
            }
            let name = labels.entry("__name__".to_owned()).or_insert_with(|| "unnamed".to_owned()).clone();
            if name.ends_with("_bucket") {
                all.insert(Labels::from_iter(labels.clone().into_iter().chain([("le".to_owned(), "+Inf".to_owned())])));
                labels.entry("le".to_owned()).or_insert_with(|| number.to_owned());
            }
            labels.retain(|name, value| name != "cluster" && !value.is_empty());
            all.extend(
                (!recorded.contains(&name.as_str()) && (name != "ALERTS" || recorded.is_empty())).then_some(labels),
            );
        }
    }
    all.retain(|labels| labels.values().all(|value| !value.is_empty()) && !labels.contains_key("cluster"));
    [1.0, 0.7].map(|share| {
        let series = |labels: &Labels| {
            let values = format!("{:.4}+{:.4}x{MINUTES}", random.f64() * 10.0, random.f64() * 3.0);
            (random.f64() < share).then(|| Series { labels: labels.clone(), values })
        };
        all.iter().filter_map(series).collect()
    })
}
