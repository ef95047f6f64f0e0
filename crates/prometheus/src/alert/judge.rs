//! Finds alerts that are valid and do not do what their authors can have meant.

use promql_parser::label::Matcher;
use promql_parser::parser::{Expr, VectorSelector};

use super::shape::bare;
use super::{Comparison, Condition, Evaluation, Language, NoData, Operator, bounds};
use crate::promql;
use crate::selectors::{metric, operands};

/// What is wrong with an alert, whatever the store holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// A comparison in the query lets nothing through.
    QueryIsAlwaysEmpty,
    /// No value that the query can return meets the condition.
    ConditionIsNeverMet,
    /// Nothing in the query or the condition tells good values from bad ones.
    AlwaysFires,
    /// A ratio's numerator has no series until this matcher matches, and no data is not taken for
    /// good news.
    RatioIsEmpty(String),
    /// The query returns only alerts, and no data is not taken for good news.
    FilterIsEmpty,
}

/// The first flaw of an alert in PromQL.
pub fn flaw(alert: &Evaluation) -> Option<Flaw> {
    let query = promql::parse(&alert.query).ok().filter(|_| alert.language == Language::PromQl)?;
    let Some(values) = bounds::of(&query) else { return Some(Flaw::QueryIsAlwaysEmpty) };
    // Such a rule may be there only to tell of missing data.
    if !values.can_meet(alert.condition) {
        return (alert.no_data != NoData::Fires).then_some(Flaw::ConditionIsNeverMet);
    }
    let minds_no_data = matches!(alert.no_data, NoData::Fires | NoData::IsReported);
    if values.must_meet(alert.condition) {
        if !filters(&query) {
            return measures(&query).then_some(Flaw::AlwaysFires);
        }
        return minds_no_data.then_some(Flaw::FilterIsEmpty);
    }
    let fires_when_high = matches!(alert.condition, Condition::One(Comparison(Operator::Above | Operator::AtLeast, _)));
    let matcher = rare_matcher(&query).filter(|_| minds_no_data && fires_when_high)?;
    Some(Flaw::RatioIsEmpty(matcher.to_string()))
}

/// Whether anything in `expr` lets only some values or series through.
fn filters(expr: &Expr) -> bool {
    let is_filter = match expr {
        Expr::Call(call) => call.func.name.starts_with("absent"),
        Expr::Binary(binary) => match bounds::filter(binary) {
            Some((series, comparison)) => {
                !bounds::of(series).is_some_and(|it| it.must_meet(Condition::One(comparison)))
            }
            None if binary.op.is_comparison_operator() => !binary.return_bool(),
            None => matches!(binary.op.to_string().as_str(), "and" | "unless"),
        },
        _ => false,
    };
    is_filter || operands(expr).into_iter().any(filters)
}

/// Whether the values of `expr` seem to be the point. An alert on `vector(1)` is meant to fire, and
/// one on `pod_status{phase="Failed"}` may be about whether such a series exists.
fn measures(expr: &Expr) -> bool {
    match expr {
        Expr::VectorSelector(selector) => {
            selector.name.as_deref() == Some("up") || selector.matchers.matchers.is_empty()
        }
        Expr::Call(call) if matches!(call.func.name, "rate" | "irate" | "increase" | "delta" | "deriv" | "changes") => {
            true
        }
        Expr::Binary(binary) if binary.return_bool() || binary.op.to_string() == "/" => true,
        other => operands(other).into_iter().any(measures),
    }
}

/// In a share of a counter such as `rate(x{code="500"}[5m]) / rate(x[5m])`, the matcher that only
/// the numerator has.
fn rare_matcher(expr: &Expr) -> Option<&Matcher> {
    let binary = match bare(expr) {
        Expr::Binary(binary) => binary,
        Expr::Subquery(inner) => return rare_matcher(&inner.expr),
        Expr::Call(call) if call.func.name.ends_with("_over_time") => return rare_matcher(call.args.args.last()?),
        _ => return None,
    };
    match (binary.op.to_string().as_str(), bounds::number(&binary.lhs), bounds::number(&binary.rhs)) {
        ("*", None, Some(_)) => rare_matcher(&binary.lhs),
        ("*", Some(_), None) => rare_matcher(&binary.rhs),
        ("/", None, None) => {
            let (part, whole) = (counter(&binary.lhs)?, counter(&binary.rhs)?);
            let only_here = part.matchers.matchers.iter().find(|it| !whole.matchers.matchers.contains(it));
            only_here.filter(|matcher| metric(part) == metric(whole) && matcher.name != "le")
        }
        _ => None,
    }
}

/// The selector of a rate or a sum of rates.
fn counter(expr: &Expr) -> Option<&VectorSelector> {
    match bare(expr) {
        Expr::Aggregate(aggregate) => counter(&aggregate.expr),
        Expr::Binary(binary) if binary.op.to_string() == "*" => {
            bounds::number(&binary.lhs).map_or_else(|| counter(&binary.lhs), |_| counter(&binary.rhs))
        }
        Expr::Call(call) if matches!(call.func.name, "rate" | "irate" | "increase") => {
            match bare(call.args.args.first()?) {
                Expr::MatrixSelector(range) => Some(&range.vs),
                _ => None,
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATIO: &str = r#"sum(rate(x{code=~"5.."}[5m])) / sum(rate(x[5m]))"#;

    fn judged(query: &str, threshold: &str, no_data: NoData) -> Option<Flaw> {
        let comparison =
            |(sign, number): (&str, &str)| Comparison(Operator::of(sign).unwrap(), number.parse().unwrap());
        let condition = threshold.split_once(' ').map(comparison).map_or(Condition::Any, Condition::One);
        flaw(&Evaluation { query: query.into(), condition, no_data, ..Evaluation::default() })
    }

    #[test]
    fn each_flaw_is_found() {
        for (query, threshold, expected) in [
            ("up == 0", "> 0", Flaw::ConditionIsNeverMet),
            ("sum(rate(x[5m]))", "< 0", Flaw::ConditionIsNeverMet),
            ("count(x) == 0", "", Flaw::QueryIsAlwaysEmpty),
            ("y and 3 > (x > 5)", "", Flaw::QueryIsAlwaysEmpty),
            ("sum(rate(x[5m]))", "", Flaw::AlwaysFires),
            ("x > bool 5", "", Flaw::AlwaysFires),
            ("increase(x[5m]) >= 0", "", Flaw::AlwaysFires),
            (RATIO, "> 0.05", Flaw::RatioIsEmpty(r#"code=~"5..""#.into())),
            ("x > 5", "> 0", Flaw::FilterIsEmpty),
        ] {
            assert_eq!(judged(query, threshold, NoData::IsReported), Some(expected), "{query} {threshold}");
        }
    }

    #[test]
    fn sound_alerts_draw_nothing() {
        for query in ["vector(1)", r#"pod{phase="Failed"}"#, "absent(x)", "a unless b", "(count(x) or vector(0)) == 0"]
        {
            assert_eq!(judged(query, "", NoData::Resolves), None, "{query}");
        }
        let guarded = r#"(sum(rate(x{code="500"}[5m])) or vector(0)) / sum(rate(x[5m]))"#;
        for (query, threshold) in [(guarded, "> 0.05"), (RATIO, "< 0.99"), ("x > 0", "> 5"), ("sum(up)", "> 3")] {
            assert_eq!(judged(query, threshold, NoData::IsReported), None, "{query} {threshold}");
        }
        assert_eq!(judged(RATIO, "> 0.05", NoData::Resolves), None);
    }
}
