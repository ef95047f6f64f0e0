//! The values that an expression can have, whatever the store holds.

use promql_parser::parser::value::ValueType;
use promql_parser::parser::{BinaryExpr, Expr};

use super::shape::{adds_nothing, bare};
use super::{Comparison, Condition, Operator};

/// The least and the greatest value, both included. NaN is left out of account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds(f64, f64);

const ALL: Bounds = Bounds(f64::NEG_INFINITY, f64::INFINITY);
const NOT_NEGATIVE: Bounds = Bounds(0.0, f64::INFINITY);
const POSITIVE_COUNT: Bounds = Bounds(1.0, f64::INFINITY);

impl Bounds {
    /// Those of its values that pass, if any do.
    fn passing(self, Comparison(operator, number): Comparison) -> Option<Self> {
        let Self(low, high) = match operator {
            Operator::Above => Self(number.next_up(), f64::INFINITY),
            Operator::AtLeast => Self(number, f64::INFINITY),
            Operator::Below => Self(f64::NEG_INFINITY, number.next_down()),
            Operator::AtMost => Self(f64::NEG_INFINITY, number),
            Operator::Equal => Self(number, number),
            Operator::Unequal => return Some(self).filter(|it| *it != Self(number, number)),
        };
        Some(Self(self.0.max(low), self.1.min(high))).filter(|it| it.0 <= it.1)
    }

    pub fn can_meet(self, condition: Condition) -> bool {
        match condition {
            Condition::Any => true,
            Condition::One(only) => self.passing(only).is_some(),
            Condition::Both(first, second) => self.passing(first).and_then(|it| it.passing(second)).is_some(),
            Condition::Either(first, second) => self.passing(first).or(self.passing(second)).is_some(),
        }
    }

    pub fn must_meet(self, condition: Condition) -> bool {
        let must = |comparison: Comparison| match comparison {
            Comparison(Operator::Unequal, number) => number < self.0 || number > self.1,
            _ => self.passing(comparison) == Some(self),
        };
        match condition {
            Condition::Any => true,
            Condition::One(only) => must(only),
            Condition::Both(first, second) => must(first) && must(second),
            Condition::Either(first, second) => must(first) || must(second),
        }
    }
}

/// The number that `expr` is.
pub(super) fn number(expr: &Expr) -> Option<f64> {
    match bare(expr) {
        Expr::NumberLiteral(literal) => Some(literal.val).filter(|value| value.is_finite()),
        _ => None,
    }
}

/// The series and the comparison of a filter such as `x > 5` or `5 < x`.
pub(super) fn filter(binary: &BinaryExpr) -> Option<(&Expr, Comparison)> {
    let operator = Operator::of(&binary.op.to_string()).filter(|_| !binary.return_bool())?;
    match (number(&binary.lhs), number(&binary.rhs)) {
        (None, Some(number)) => Some((&binary.lhs, Comparison(operator, number))),
        (Some(number), None) => Some((&binary.rhs, Comparison(operator.flipped(), number))),
        _ => None,
    }
}

/// `None` if `expr` never returns anything.
pub(super) fn of(expr: &Expr) -> Option<Bounds> {
    Some(match expr {
        Expr::NumberLiteral(literal) if literal.val.is_finite() => Bounds(literal.val, literal.val),
        Expr::VectorSelector(selector) if selector.name.as_deref() == Some("up") => Bounds(0.0, 1.0),
        Expr::Paren(inner) => of(&inner.expr)?,
        Expr::Subquery(inner) => of(&inner.expr)?,
        Expr::Aggregate(aggregate) => {
            let inner = of(&aggregate.expr)?;
            match aggregate.op.to_string().as_str() {
                "count" | "count_values" => POSITIVE_COUNT,
                "group" => Bounds(1.0, 1.0),
                "min" | "max" | "avg" | "topk" | "bottomk" => inner,
                "sum" => summed(inner),
                _ => ALL,
            }
        }
        Expr::Call(call) => {
            let first = || call.args.args.first().map_or(Some(ALL), |argument| of(argument));
            match call.func.name {
                "absent" | "absent_over_time" | "present_over_time" => Bounds(1.0, 1.0),
                "abs" | "changes" | "resets" | "rate" | "irate" | "increase" => first().map(|_| NOT_NEGATIVE)?,
                "count_over_time" => first().map(|_| POSITIVE_COUNT)?,
                "sum_over_time" => summed(first()?),
                "last_over_time" | "min_over_time" | "max_over_time" | "avg_over_time" | "label_replace" | "vector" => {
                    first()?
                }
                _ => ALL,
            }
        }
        Expr::Binary(binary) if adds_nothing(binary) => of(&binary.lhs)?,
        Expr::Binary(binary) => of_binary(binary)?,
        _ => ALL,
    })
}

fn summed(each: Bounds) -> Bounds {
    if each.0 >= 0.0 { Bounds(each.0, if each.1 == 0.0 { 0.0 } else { f64::INFINITY }) } else { ALL }
}

fn of_binary(binary: &BinaryExpr) -> Option<Bounds> {
    if let Some((series, comparison)) = filter(binary) {
        return of(series)?.passing(comparison);
    }
    let (left, right) = (of(&binary.lhs), of(&binary.rhs));
    let fills = |modifier: &promql_parser::parser::BinModifier| modifier.fill_values != Default::default();
    match binary.op.to_string().as_str() {
        _ if binary.modifier.as_ref().is_some_and(fills) => Some(ALL),
        "or" => left.into_iter().chain(right).reduce(|a, b| Bounds(a.0.min(b.0), a.1.max(b.1))),
        "unless" => left,
        _ if left.is_none() || right.is_none() => None,
        "and" => left,
        _ if binary.return_bool() => Some(Bounds(0.0, 1.0)),
        _ if binary.op.is_comparison_operator() && binary.lhs.value_type() == ValueType::Scalar => right,
        _ if binary.op.is_comparison_operator() => left,
        "+" | "*" | "/" if left?.0 >= 0.0 && right?.0 >= 0.0 => Some(NOT_NEGATIVE),
        _ => Some(ALL),
    }
}
