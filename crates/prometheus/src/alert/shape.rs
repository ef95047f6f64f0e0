//! What can be told of a query's result without running it.

use std::collections::BTreeSet;

use promql_parser::parser::value::ValueType;
use promql_parser::parser::{BinaryExpr, Expr, LabelModifier};

use super::{Condition, Evaluation, bounds};
use crate::promql;
use crate::tokens::Tokens;

/// What a query returns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    Number,
    /// One value for each series. If it is known, these are the only labels that they have.
    Series(Option<BTreeSet<String>>),
    /// Several values for each series, or a text.
    Range,
}

/// The shape of a PromQL query's result.
pub fn of(query: &str) -> Result<Shape, String> {
    let parsed = promql::parse(query)?;
    Ok(match parsed.value_type() {
        ValueType::Scalar => Shape::Number,
        ValueType::Vector => Shape::Series(labels(&parsed)),
        ValueType::Matrix | ValueType::String => Shape::Range,
    })
}

/// For an alert such as `x > 5`, the same as a query `x` and a condition, which a chart can show.
pub fn unfiltered(alert: &Evaluation) -> Option<Evaluation> {
    let Expr::Binary(binary) = promql::parse(&alert.query).ok()? else { return None };
    let (_, comparison) = bounds::filter(&binary).filter(|_| alert.condition == Condition::Any)?;
    let tokens = Tokens::new(&alert.query);
    let sign = tokens.len().checked_sub(2).filter(|sign| tokens.text(*sign) == comparison.0.to_string())?;
    let query = bounds::number(&binary.rhs).map(|_| tokens.source(0..sign).to_owned())?;
    Some(Evaluation { query, condition: Condition::One(comparison), ..alert.clone() })
}

fn labels(expr: &Expr) -> Option<BTreeSet<String>> {
    match expr {
        Expr::Paren(inner) => labels(&inner.expr),
        Expr::Aggregate(aggregate) if aggregate.param.is_none() => match &aggregate.modifier {
            None => Some(BTreeSet::new()),
            Some(LabelModifier::Include(names)) => Some(names.labels.iter().cloned().collect()),
            Some(LabelModifier::Exclude(_)) => None,
        },
        Expr::Call(call) if call.func.name == "vector" => Some(BTreeSet::new()),
        Expr::Binary(binary) if binary.rhs.value_type() == ValueType::Scalar => labels(&binary.lhs),
        Expr::Binary(binary) if binary.lhs.value_type() == ValueType::Scalar => labels(&binary.rhs),
        Expr::Binary(binary) if binary.modifier.as_ref().is_none_or(|modifier| modifier.matching.is_none()) => {
            labels(&binary.lhs).filter(|left| labels(&binary.rhs).as_ref() == Some(left))
        }
        _ => None,
    }
}

/// PromQL for the values of `query`, but NaN for each series whose range of `points` adds up to NaN.
pub fn or_nan(query: &str, points: &str) -> String {
    format!("{query} + clamp(sum_over_time({points}), 0, 0)")
}

/// Whether `binary` adds 0 or NaN to its left side, as [`or_nan`] does.
pub(super) fn adds_nothing(binary: &BinaryExpr) -> bool {
    let Expr::Call(call) = &*binary.rhs else { return false };
    let is_zero = call.func.name == "clamp" && call.args.args.iter().skip(1).all(|it| bounds::number(it) == Some(0.0));
    is_zero && binary.op.to_string() == "+"
}

/// `expr` without the parentheses around it, or a term that adds nothing.
pub(super) fn bare(mut expr: &Expr) -> &Expr {
    loop {
        expr = match expr {
            Expr::Paren(inner) => &inner.expr,
            Expr::Binary(binary) if adds_nothing(binary) => &binary.lhs,
            _ => return expr,
        };
    }
}
