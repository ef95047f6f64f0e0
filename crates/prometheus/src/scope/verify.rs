//! Checks on the parser's tree that every vector of a rewritten query carries the label.

use promql_parser::label::MatchOp;
use promql_parser::parser::{AggregateExpr, Call, Expr, LabelModifier, VectorSelector};

use super::{CALENDAR, Error, Label, SELECTIONS};

const LOST: Error = Error::Unsupported("a form in which the label would be lost");

/// `given` says that an enclosing `label_replace` sets the label on this very expression.
pub(super) fn verify(expr: &Expr, label: Label<'_>, given: bool) -> Result<(), Error> {
    let inner = |expr: &Expr| verify(expr, label, false);
    match expr {
        Expr::VectorSelector(selector) => require(selects(selector, label)),
        Expr::MatrixSelector(range) => require(selects(&range.vs, label)),
        Expr::Unary(unary) => inner(&unary.expr),
        Expr::Paren(paren) => inner(&paren.expr),
        Expr::Subquery(subquery) => inner(&subquery.expr),
        Expr::Aggregate(AggregateExpr { op, expr, param, modifier }) => {
            require(param.as_deref().and_then(string) != Some(label.name))?;
            require(modifier.as_ref().map_or(SELECTIONS.contains(&&*op.to_string()), |it| preserves(it, label)))?;
            param.iter().chain([expr]).try_for_each(|expr| inner(expr))
        }
        Expr::Binary(binary) => {
            let matching = binary.modifier.as_ref().and_then(|modifier| modifier.matching.as_ref());
            require(matching.is_none_or(|matching| preserves(matching, label)))?;
            inner(&binary.lhs).and_then(|()| inner(&binary.rhs))
        }
        Expr::Call(call) => verify_call(call, label, given),
        Expr::NumberLiteral(_) | Expr::StringLiteral(_) => Ok(()),
        Expr::Extension(_) => Err(LOST),
    }
}

fn verify_call(call: &Call, label: Label<'_>, mut given: bool) -> Result<(), Error> {
    let (function, arguments) = (call.func.name, &call.args.args);
    let text = |index: usize| arguments.get(index).and_then(|argument| string(argument));
    match function {
        "label_replace" | "label_join" if text(1) == Some(label.name) => {
            given = function == "label_replace" && [2, 3, 4].map(text) == [&*label.replacement(), "", ""].map(Some);
            require(given)?;
        }
        "vector" => require(given)?,
        "absent" | "absent_over_time" => {
            let is_selector = |argument: &Expr| matches!(argument, Expr::VectorSelector(_) | Expr::MatrixSelector(_));
            require(given || arguments.iter().all(|argument| is_selector(argument)))?;
        }
        _ => require(given || !arguments.is_empty() || !CALENDAR.contains(&function))?,
    }
    arguments.iter().try_for_each(|argument| verify(argument, label, given && function == "label_replace"))
}

fn require(holds: bool) -> Result<(), Error> {
    holds.then_some(()).ok_or(LOST)
}

fn selects(selector: &VectorSelector, label: Label<'_>) -> bool {
    let on_label: Vec<_> = selector.matchers.matchers.iter().filter(|matcher| matcher.name == label.name).collect();
    selector.matchers.or_matchers.is_empty()
        && matches!(on_label.as_slice(), [only] if only.op == MatchOp::Equal && only.value == label.value)
}

fn preserves(modifier: &LabelModifier, label: Label<'_>) -> bool {
    modifier.labels().labels.iter().any(|name| name == label.name) == modifier.is_include()
}

fn string(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::StringLiteral(literal) => Some(&literal.val),
        Expr::Paren(paren) => string(&paren.expr),
        _ => None,
    }
}
