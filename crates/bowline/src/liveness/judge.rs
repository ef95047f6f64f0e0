//! Decides whether an alert is about anything that still exists.
//!
//! People delete what this flags, so every doubt counts in the alert's favour. In particular a
//! selector without series proves nothing by itself: `errors_total{code="500"}` has none while
//! all is well. The question asked is whether *anything* reports from what the selector names.

use bowline_engine::tooling::audit::Store;
use bowline_prometheus::selectors::{NOT_FROM_RULES, Needs, Selector, Term, Wanted};
use serde::Serialize;

use super::inventory::{Inventory, Presence, Subject};

/// Words in the names of metrics that often appear only once something has gone wrong.
const TROUBLE: [&str; 10] =
    ["err", "fail", "panic", "oom", "drop", "reject", "refus", "timeout", "exception", "alerts"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    LikelyDead,
    NotJudged,
    Live,
}

/// A verdict, with its evidence or with the reason that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub evidence: Vec<String>,
}

impl Judgement {
    pub fn new(verdict: Verdict, evidence: impl Into<String>) -> Self {
        Self { verdict, evidence: vec![evidence.into()] }
    }

    /// For parts of which one with data is enough.
    pub fn any(parts: Vec<Self>) -> Self {
        let best = parts.iter().map(|part| part.verdict).max();
        Self::gather(parts, best)
    }

    fn all(parts: Vec<Self>) -> Self {
        let worst = parts.iter().map(|part| part.verdict).min();
        Self::gather(parts, worst)
    }

    fn gather(parts: Vec<Self>, verdict: Option<Verdict>) -> Self {
        let Some(verdict) = verdict else {
            return Self::new(Verdict::NotJudged, "it has no query to judge by");
        };
        let mut evidence = Vec::new();
        for line in parts.into_iter().filter(|part| part.verdict == verdict).flat_map(|part| part.evidence) {
            if !evidence.contains(&line) {
                evidence.push(line);
            }
        }
        Self { verdict, evidence }
    }
}

/// Answers whether a selector has series, or why that could not be learnt.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Result<bool, String>;

/// What is known besides the query.
pub struct Judge<'a> {
    /// `Err` says why the cluster's names are not known.
    pub inventory: Result<&'a Inventory, &'a str>,
    /// The names of the clusters that the inventory covers.
    pub clusters: &'a [String],
    /// Whether other clusters are known to use this backend too.
    pub shared: bool,
    /// How far back series were looked for, such as `7d`.
    pub lookback: &'a str,
}

/// The selectors that [`Judge::judge`] will look up.
pub fn questions(needs: &Needs, store: Store) -> Vec<String> {
    match needs {
        Needs::Selector(selector) => question(selector, store).into_iter().collect(),
        Needs::All(parts) | Needs::Any(parts) => parts.iter().flat_map(|part| questions(part, store)).collect(),
        Needs::Unknown(_) => Vec::new(),
    }
}

/// The terms that say where telemetry comes from.
fn naming(selector: &Selector) -> impl Iterator<Item = (Subject, &Term)> {
    let literal = selector.terms.iter().filter(|term| !matches!(term.wanted, Wanted::Templated));
    literal.filter_map(|term| Some((Subject::of(&term.label)?, term)))
}

fn matchers(selector: &Selector) -> String {
    let matcher = |(_, term): (Subject, &Term)| match term.to_string() {
        text if term.label.contains('.') => text.replacen(&term.label, &format!("{:?}", term.label), 1),
        text => text,
    };
    naming(selector).map(matcher).collect::<Vec<_>>().join(",")
}

/// The first word of a metric's name, which usually names its exporter.
fn family(metric: &str) -> Option<&str> {
    metric
        .split(['_', ':', '.'])
        .next()
        .filter(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric()))
}

fn question(selector: &Selector, store: Store) -> Option<String> {
    match (matchers(selector), store) {
        (matchers, _) if matchers.is_empty() => {
            Some(format!(r#"{{__name__=~"{}([_:.].*)?"}}"#, family(selector.metric.as_ref()?)?))
        }
        (matchers, Store::Prometheus) => Some(format!("{{{matchers},{NOT_FROM_RULES}}}")),
        (matchers, Store::Loki) => Some(format!("{{{matchers}}}")),
    }
}

impl Judge<'_> {
    /// `series` is `None` where the datasource cannot be asked.
    pub fn judge(&self, needs: &Needs, series: Option<(Store, Lookup<'_>)>) -> Judgement {
        let each = |parts: &[Needs]| parts.iter().map(|part| self.judge(part, series)).collect();
        match (needs, series) {
            (Needs::All(parts), _) => Judgement::all(each(parts)),
            (Needs::Any(parts), _) => Judgement::any(each(parts)),
            (Needs::Unknown(why), _) => Judgement::new(Verdict::NotJudged, why),
            (Needs::Selector(selector), None) => self.by_cluster(selector),
            (Needs::Selector(selector), Some((store, lookup))) => match question(selector, store).map(|q| lookup(&q)) {
                None => unnamed(selector),
                Some(Ok(true)) => Judgement::new(Verdict::Live, "what it selects is reporting"),
                Some(Ok(false)) => self.without_series(selector),
                Some(Err(why)) => Judgement::new(Verdict::NotJudged, why),
            },
        }
    }

    fn presence(&self, subject: Subject, term: &Term) -> Presence {
        self.inventory.map_or(Presence::Unknown, |inventory| inventory.presence(subject, term))
    }

    /// One line for each thing that the selector names and the cluster lacks.
    fn lacking(&self, selector: &Selector) -> Vec<String> {
        let absent = naming(selector).filter(|(subject, term)| self.presence(*subject, term) == Presence::Absent);
        let line = |(subject, term)| match subject {
            Subject::Namespace => format!("the cluster has no namespace for {term}"),
            _ => format!("the cluster has no service or workload for {term}"),
        };
        absent.map(line).collect()
    }

    fn without_series(&self, selector: &Selector) -> Judgement {
        let (matchers, lookback) = (matchers(selector), self.lookback);
        if matchers.is_empty() {
            let metric = selector.metric.as_deref().unwrap_or_default();
            if TROUBLE.iter().any(|word| metric.to_lowercase().contains(word)) {
                let why = format!("{metric} has no series, but may have them only when something is wrong");
                return Judgement::new(Verdict::NotJudged, why);
            }
            let family = family(metric).unwrap_or_default();
            let evidence = format!("neither {metric} nor any other {family}* metric had series in the last {lookback}");
            return Judgement::new(Verdict::LikelyDead, evidence);
        }
        let silence = format!("no series matched {{{matchers}}} in the last {lookback}");
        let mut local = naming(selector).filter(|(subject, _)| *subject != Subject::Cluster).peekable();
        if local.peek().is_some() && local.all(|(subject, term)| self.presence(subject, term) == Presence::Present) {
            return Judgement::new(Verdict::NotJudged, format!("{silence}, though the cluster has what it names"));
        }
        if let Err(why) = self.inventory {
            return Judgement::new(Verdict::NotJudged, format!("{silence}, but {why}"));
        }
        let mut evidence = self.lacking(selector);
        evidence.push(silence);
        Judgement { verdict: Verdict::LikelyDead, evidence }
    }

    fn by_cluster(&self, selector: &Selector) -> Judgement {
        if naming(selector).next().is_none() {
            return unnamed(selector);
        }
        if let Err(why) = self.inventory {
            return Judgement::new(Verdict::NotJudged, why);
        }
        let mut clusters =
            selector.terms.iter().filter(|term| Subject::of(&term.label) == Some(Subject::Cluster)).peekable();
        let pinned = clusters.peek().is_some();
        let only_ours = |term: &Term| matches!(&term.wanted, Wanted::OneOf(names) if names.iter().all(|name| self.clusters.contains(name)));
        if pinned && !clusters.any(only_ours) {
            return Judgement::new(Verdict::NotJudged, "it may select another cluster");
        }
        let lacking = self.lacking(selector);
        if lacking.is_empty() {
            return match naming(selector).any(|(subject, term)| self.presence(subject, term) == Presence::Present) {
                true => Judgement::new(Verdict::Live, "the cluster has what it selects"),
                false => Judgement::new(Verdict::NotJudged, "what it selects may live outside Kubernetes"),
            };
        }
        if self.shared && !pinned {
            let why = format!("{}, but other clusters use this backend too", lacking.join("; "));
            return Judgement::new(Verdict::NotJudged, why);
        }
        Judgement { verdict: Verdict::LikelyDead, evidence: lacking }
    }
}

fn unnamed(selector: &Selector) -> Judgement {
    let templated = selector.terms.iter().any(|term| matches!(term.wanted, Wanted::Templated));
    let why =
        if templated { "its selector depends on a variable" } else { "it names no namespace, service or workload" };
    Judgement::new(Verdict::NotJudged, why)
}

#[cfg(test)]
mod tests {
    use bowline_engine::tooling::audit::Audit;
    use bowline_prometheus::selectors::{from_logql, from_promql};
    use serde_json::json;

    use super::Verdict::{LikelyDead, Live, NotJudged};
    use super::*;
    use crate::plugins::Plugins;

    /// What a rule with this filter selects, to the kind of alert that is judged by the cluster alone.
    fn from_filter(filter: &str) -> Needs {
        let query = json!({"type": "builder_query", "spec": {"filter": {"expression": filter}}});
        let rule = json!({"condition": {"compositeQuery": {"queries": [query]}}});
        let registry = Plugins::with(&[]).defaults(&[]).unwrap();
        let needs = registry.known_tooling().find_map(|tooling| match tooling.audit()? {
            Audit::Alert(needs) => Some(needs(&rule)),
            _ => None,
        });
        needs.unwrap()
    }

    fn inventory() -> Inventory {
        let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        Inventory { namespaces: names(&["shop"]), workloads: names(&["cart", "idle"]) }
    }

    fn judged(needs: &Needs, shared: bool, series: Option<(Store, Lookup<'_>)>) -> Judgement {
        let clusters = ["prod".to_owned()];
        Judge { inventory: Ok(&inventory()), clusters: &clusters, shared, lookback: "7d" }.judge(needs, series)
    }

    #[test]
    fn with_series_only_what_is_silent_and_unknown_to_the_cluster_is_dead() {
        let lookup = |selector: &str| Ok(!["gone", "idle"].iter().any(|name| selector.contains(name)));
        for (query, verdict) in [
            (r#"up{service="gone"} == 0"#, LikelyDead),
            (r#"absent(up{job="gone"})"#, LikelyDead),
            (r#"x{namespace="gone",pod=~"$pod"}"#, LikelyDead),
            (r#"x{service=~"gone-.*$"} * on(pod) kube_pod_info"#, LikelyDead),
            (r#"(x{service="gone"} or vector(0)) < 1"#, LikelyDead),
            ("gone_queue_depth > 5", LikelyDead),
            (r#"x{service="elsewhere"}"#, Live),
            (r#"x{service="cart",code="gone"}"#, Live),
            (r#"x{service!="gone",namespace!~"gone.*"}"#, Live),
            (r#"x{service=~"gone|"}"#, Live),
            (r#"x{service=~"${gone}"}"#, Live),
            (r#"x{service="gone"} or x{service="cart"}"#, Live),
            (r#"x{service="cart"} unless x{service="gone"}"#, Live),
            (r#"x{service="cart"} and on() absent(x{service="gone"})"#, Live),
            (r#"x{service="cart"} + on() (x{service="gone"} or vector(0))"#, Live),
            (r#"x{namespace="shop",pod=~"idle-.+"}"#, NotJudged),
            ("gone_errors_total > 0", NotJudged),
            ("sum(", NotJudged),
            ("vector(1)", NotJudged),
        ] {
            let judgement = judged(&from_promql(query), false, Some((Store::Prometheus, &lookup)));
            assert_eq!(judgement.verdict, verdict, "{query}: {:?}", judgement.evidence);
        }
    }

    #[test]
    fn a_failed_lookup_is_never_evidence() {
        let lookup = |_: &str| Err("502".to_owned());
        let judgement = judged(&from_promql(r#"up{service="gone"}"#), false, Some((Store::Prometheus, &lookup)));
        assert_eq!(judgement, Judgement::new(NotJudged, "502"));
    }

    #[test]
    fn without_series_the_cluster_speaks_only_for_itself() {
        for (filter, shared, verdict) in [
            ("service.name = 'gone'", false, LikelyDead),
            ("service.name = 'gone'", true, NotJudged),
            ("service.name = 'gone' AND k8s.cluster.name = 'prod'", true, LikelyDead),
            ("service.name = 'gone' AND k8s.cluster.name IN ('prod', 'dev')", false, NotJudged),
            ("service.name = 'gone' AND k8s.cluster.name = $cluster", false, NotJudged),
            ("service.name IN ('gone', 'cart')", false, Live),
            ("service.name = 'Cart'", false, Live),
            ("service.name = 'cart.shop.svc'", false, Live),
            ("service.name = 'gone' OR has_error = true", false, NotJudged),
            ("service.name = 'Billing Mainframe'", false, NotJudged),
        ] {
            assert_eq!(judged(&from_filter(filter), shared, None).verdict, verdict, "{filter}");
        }
    }

    #[test]
    fn log_queries_are_judged_by_their_streams_alone() {
        let needs = from_logql(r#"count_over_time({app="a}"} |= `{app="b"}` | line_format "{{.x}}" [5m])"#);
        assert_eq!(questions(&needs, Store::Loki), [r#"{app="a}"}"#]);
    }
}
