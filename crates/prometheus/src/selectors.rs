//! What a query selects, whatever its language.

use std::sync::LazyLock;

use promql_parser::label::{MatchOp, Matcher};
use promql_parser::parser::token::{T_LOR, T_LUNLESS};
use promql_parser::parser::{Expr, VectorSelector};
use regex::Regex;

use crate::promql;
pub use crate::templated::is_templated;

/// A matcher that leaves out the series which rules write about their own alerts. Those would keep
/// a removed service's labels alive.
pub const NOT_FROM_RULES: &str = r#"__name__!~"ALERTS|ALERTS_FOR_STATE|GRAFANA_ALERTS""#;

/// The values that a label must have. Matchers that only exclude are never kept: leaving one
/// out widens a selector, which can only make an alert look more alive.
#[derive(Clone, Debug)]
pub enum Wanted {
    OneOf(Vec<String>),
    /// The pattern as written, and compiled to match whole values.
    Pattern(String, Regex),
    /// Depends on a template variable, so it could be anything.
    Templated,
}

/// A condition on one label.
#[derive(Clone, Debug)]
pub struct Term {
    pub label: String,
    pub wanted: Wanted,
}

impl Term {
    pub fn accepts(&self, value: &str) -> bool {
        match &self.wanted {
            Wanted::OneOf(values) => values.iter().any(|wanted| wanted == value),
            Wanted::Pattern(_, regex) => regex.is_match(value),
            Wanted::Templated => true,
        }
    }
}

/// As a PromQL matcher.
impl std::fmt::Display for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (operator, value) = match &self.wanted {
            Wanted::OneOf(values) if values.len() == 1 => ("=", values.concat()),
            Wanted::OneOf(values) => ("=~", values.join("|")),
            Wanted::Pattern(pattern, _) => ("=~", pattern.clone()),
            Wanted::Templated => ("=~", ".*".to_owned()),
        };
        write!(f, "{}{operator}{}", self.label, serde_json::Value::from(value))
    }
}

/// Terms that must all hold.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub metric: Option<String>,
    pub terms: Vec<Term>,
}

/// Which selectors must have data for a query to be about anything.
#[derive(Clone, Debug)]
pub enum Needs {
    Selector(Selector),
    All(Vec<Needs>),
    Any(Vec<Needs>),
    /// We cannot tell, for this reason.
    Unknown(String),
}

/// What a PromQL query needs.
pub fn from_promql(query: &str) -> Needs {
    match promql::parse(query) {
        Ok(expr) => reach(&expr).map_or_else(|| Needs::Unknown("its query selects nothing".into()), |r| r.needs),
        Err(cause) => Needs::Unknown(format!("its query does not parse: {cause}")),
    }
}

/// LogQL's stream selectors are PromQL's; what follows them only filters lines.
pub fn from_logql(query: &str) -> Needs {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let string = r#""(?:[^"\\]|\\.)*"|`[^`]*`"#;
        Regex::new(&format!(r#"{string}|\{{(?:{string}|[^}}"`])*\}}"#)).expect("the pattern is a valid constant")
    });
    let streams = PART.find_iter(query).map(|part| part.as_str()).filter(|part| part.starts_with('{'));
    Needs::Any(streams.map(from_promql).collect())
}

struct Reach {
    needs: Needs,
    /// Yields a value even without data, as `absent()` and `or vector(0)` do, and so cannot
    /// silence the other side of an operator.
    survives: bool,
}

/// `None` for an expression without selectors.
fn reach(expr: &Expr) -> Option<Reach> {
    match expr {
        Expr::VectorSelector(selector) => Some(Reach { needs: selected(selector), survives: false }),
        Expr::MatrixSelector(range) => Some(Reach { needs: selected(&range.vs), survives: false }),
        Expr::Aggregate(inner) => reach(&inner.expr),
        Expr::Unary(inner) => reach(&inner.expr),
        Expr::Paren(inner) => reach(&inner.expr),
        Expr::Subquery(inner) => reach(&inner.expr),
        Expr::Call(call) => {
            let arguments: Vec<_> = call.args.args.iter().filter_map(|argument| reach(argument)).collect();
            let survives = matches!(call.func.name, "absent" | "absent_over_time" | "scalar")
                || arguments.iter().any(|argument| argument.survives);
            let needs: Vec<_> = arguments.into_iter().map(|argument| argument.needs).collect();
            (!needs.is_empty()).then_some(Reach { needs: Needs::Any(needs), survives })
        }
        Expr::Binary(binary) if binary.op.id() == T_LUNLESS => reach(&binary.lhs),
        Expr::Binary(binary) => {
            let either = binary.op.id() == T_LOR;
            match (reach(&binary.lhs), reach(&binary.rhs)) {
                (Some(left), Some(right)) => {
                    let survives = left.survives || right.survives;
                    let combine = if either || survives { Needs::Any } else { Needs::All };
                    Some(Reach { needs: combine(vec![left.needs, right.needs]), survives })
                }
                (left, right) => left.or(right).map(|side| Reach { survives: side.survives || either, ..side }),
            }
        }
        Expr::NumberLiteral(_) | Expr::StringLiteral(_) | Expr::Extension(_) => None,
    }
}

fn selected(selector: &VectorSelector) -> Needs {
    if !selector.matchers.or_matchers.is_empty() {
        return Needs::Unknown("its selector uses `or`".into());
    }
    let terms = selector.matchers.matchers.iter().filter_map(term).collect();
    Needs::Selector(Selector { metric: metric(selector), terms })
}

fn term(matcher: &Matcher) -> Option<Term> {
    let wanted = match &matcher.op {
        MatchOp::NotEqual | MatchOp::NotRe(_) => return None,
        _ if is_templated(&matcher.value) => Wanted::Templated,
        _ if matcher.is_match("") || matcher.value == ".+" => return None,
        MatchOp::Equal => Wanted::OneOf(vec![matcher.value.clone()]),
        MatchOp::Re(regex) => Wanted::Pattern(matcher.value.clone(), regex.clone()),
    };
    Some(Term { label: matcher.name.clone(), wanted })
}

/// Whether a query reads the series that Prometheus writes about its own alerts.
pub fn reads_alerts(query: &str) -> bool {
    let tokens = crate::tokens::Tokens::new(query);
    (0..tokens.len()).any(|at| {
        let is_name = !tokens.text(at).starts_with(['"', '\'', '`']) || tokens.text(at.wrapping_sub(2)) == "__name__";
        is_name && matches!(tokens.text(at).trim_matches(['"', '\'', '`']), "ALERTS" | "ALERTS_FOR_STATE")
    })
}

/// The metrics that a PromQL query reads, but for those whose absence it asks about.
pub fn metrics(query: &str) -> std::collections::BTreeSet<String> {
    let (parsed, mut found) = (promql::parse(query).ok(), std::collections::BTreeSet::new());
    let mut pending = Vec::from_iter(&parsed);
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Call(call) if call.func.name.starts_with("absent") => {}
            Expr::VectorSelector(selector) => found.extend(metric(selector)),
            Expr::MatrixSelector(range) => found.extend(metric(&range.vs)),
            other => pending.extend(operands(other)),
        }
    }
    found
}

pub(crate) fn metric(selector: &VectorSelector) -> Option<String> {
    let named = selector.matchers.matchers.iter().find(|m| m.name == "__name__" && m.op == MatchOp::Equal);
    selector.name.clone().or_else(|| named.map(|matcher| matcher.value.clone())).filter(|name| !is_templated(name))
}

/// The expressions directly within `expr`.
pub(crate) fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Aggregate(inner) => vec![&inner.expr],
        Expr::Unary(inner) => vec![&inner.expr],
        Expr::Paren(inner) => vec![&inner.expr],
        Expr::Subquery(inner) => vec![&inner.expr],
        Expr::Call(call) => call.args.args.iter().map(AsRef::as_ref).collect(),
        Expr::Binary(binary) => vec![&binary.lhs, &binary.rhs],
        _ => Vec::new(),
    }
}
