//! Grafana's math expressions, such as `$A / $B > 0.05`, as PromQL.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::sync::LazyLock;

use bowline_prometheus::alert::{Comparison, Condition, Operator, enclosed};
use bowline_prometheus::promql;
use regex::Regex;

/// Expressions are read recursively.
const MAX_TOKENS: usize = 400;
/// The operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!=", ">", ">=", "<", "<="], &["+", "-"], &["*", "/", "%"], &["**"]];
const NOT_ZERO: Comparison = Comparison(Operator::Unequal, 0.0);

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{[^}]*\}|\$\w+|[0-9.]+(?:[eE][-+]?[0-9]+)?|\w+|&&|\|\||\*\*|[=!<>]=|\S")
        .expect("the pattern is a valid constant")
});
/// What the short form writes for "every series".
static ANY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^is_number\((\$\w+)\)\|\|is_nan\((\$\w+)\)\|\|is_inf\((\$\w+)\)$")
        .expect("the pattern is a valid constant")
});

/// One value for each series.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Vector {
    pub query: String,
    pub labels: LabelSet,
}

/// As much as is known of which labels some series have.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum LabelSet {
    Exactly(BTreeSet<String>),
    /// Those of the query with this `refId`.
    Of(String),
}

/// The result of a step.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Number(f64),
    Values(Vector),
    /// 1 for each series that meets the condition, and 0 for the others.
    Test(Vector, Condition),
}

impl Term {
    pub fn vector(self) -> Vector {
        match self {
            Self::Number(number) => {
                Vector { query: format!("vector({number})"), labels: LabelSet::Exactly(BTreeSet::new()) }
            }
            Self::Values(vector) => vector,
            Self::Test(vector, condition) => Vector { query: condition.truth(&vector.query), ..vector },
        }
    }

    /// As a rule's condition, which holds for every value but 0.
    pub fn test(self) -> (Vector, Condition) {
        match self {
            Self::Test(vector, condition) => (vector, condition),
            other => (other.vector(), Condition::One(NOT_ZERO)),
        }
    }

    fn map(self, change: impl FnOnce(&str) -> String) -> Self {
        let vector = self.vector();
        Self::Values(Vector { query: change(&enclosed(&vector.query)), ..vector })
    }
}

type Outcome = Result<Term, String>;

/// `step` gives the result of the step with a name.
pub(super) fn translate(expression: &str, step: &dyn Fn(&str) -> Outcome) -> Outcome {
    let tokens: Vec<_> = TOKEN.find_iter(expression).map(|token| token.as_str()).take(MAX_TOKENS + 1).collect();
    if tokens.len() > MAX_TOKENS {
        return Err(format!("a math expression has more than {MAX_TOKENS} parts"));
    }
    if let Some((_, [name, second, third])) = ANY.captures(&tokens.concat()).map(|found| found.extract())
        && name == second
        && name == third
    {
        return Ok(Term::Test(step(&name[1..])?.vector(), Condition::Any));
    }
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), step };
    let term = parser.level(0)?;
    parser.tokens.next().map_or(Ok(term), |token| Err(unexpected(token)))
}

fn unexpected(token: &str) -> String {
    format!("its math has {token:?}, which has no counterpart in PromQL there")
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    step: &'a dyn Fn(&str) -> Outcome,
}

impl Parser<'_> {
    fn level(&mut self, level: usize) -> Outcome {
        let mut left = self.operand()?;
        let level_of = |sign: &str| LEVELS.iter().position(|signs| signs.contains(&sign)).filter(|own| *own >= level);
        while let Some((sign, own)) = self.tokens.peek().and_then(|sign| Some((*sign, level_of(sign)?))) {
            self.tokens.next();
            left = combine(left, sign, self.level(own + 1)?)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Outcome {
        match self.tokens.next().ok_or("its math ends too soon")? {
            "(" => {
                let inner = self.level(0)?;
                self.tokens.next_if_eq(&")").map(|_| inner).ok_or_else(|| "its math lacks a )".to_owned())
            }
            "-" => combine(Term::Number(0.0), "-", self.operand()?),
            "!" => combine(self.operand()?, "==", Term::Number(0.0)),
            name @ ("abs" | "ceil" | "floor" | "log") if self.tokens.peek() == Some(&"(") => {
                Ok(self.operand()?.map(|inner| format!("{}{inner}", if name == "log" { "ln" } else { name })))
            }
            name if name.starts_with('$') => (self.step)(name.trim_matches(['$', '{', '}'])),
            other => other.parse().ok().filter(|it: &f64| it.is_finite()).map(Term::Number).ok_or(unexpected(other)),
        }
    }
}

fn combine(left: Term, sign: &str, right: Term) -> Outcome {
    let arithmetic = if sign == "**" { "^" } else { sign };
    let term = match (left, Operator::of(sign), right) {
        (left, _, right) if matches!(sign, "&&" | "||") => logic(left.test(), sign == "&&", right.test())?,
        (Term::Number(left), operator, Term::Number(right)) => Term::Number(match (operator, sign) {
            (Some(operator), _) => u8::from(Comparison(operator, right).holds(left)).into(),
            (_, "+") => left + right,
            (_, "-") => left - right,
            (_, "*") => left * right,
            (_, "/") => left / right,
            (_, "%") => left % right,
            _ => left.powf(right),
        }),
        (left, Some(operator), Term::Number(number)) => {
            Term::Test(left.vector(), Condition::One(Comparison(operator, number)))
        }
        (Term::Number(number), Some(operator), right) => {
            Term::Test(right.vector(), Condition::One(Comparison(operator.flipped(), number)))
        }
        (left, None, Term::Number(number)) => left.map(|left| format!("{left} {arithmetic} {number}")),
        (Term::Number(number), None, right) => right.map(|right| format!("({number}) {arithmetic} {right}")),
        (left, Some(_), right) => Term::Values(join(left.vector(), &format!("{sign} bool"), right.vector())?),
        (left, None, right) => Term::Values(join(left.vector(), arithmetic, right.vector())?),
    };
    // A step that is named twice is written out twice, which may double the length with each step.
    match &term {
        Term::Values(vector) | Term::Test(vector, _) if vector.query.len() > promql::MAX_LENGTH => {
            Err(format!("as one query it is longer than {} bytes", promql::MAX_LENGTH))
        }
        _ => Ok(term),
    }
}

fn logic(left: (Vector, Condition), needs_both: bool, right: (Vector, Condition)) -> Outcome {
    if let (Condition::One(first), Condition::One(second), true) = (left.1, right.1, left.0 == right.0) {
        return Ok(Term::Test(left.0, if needs_both { Condition::Both } else { Condition::Either }(first, second)));
    }
    let [left, right] = [left, right].map(|(vector, condition)| Term::Test(vector, condition).vector());
    Ok(Term::Test(join(left, if needs_both { "*" } else { "+" }, right)?, Condition::One(NOT_ZERO)))
}

/// Grafana pairs two series if the labels of one are among those of the other. PromQL can say that
/// only if it is known which labels those are.
fn join(left: Vector, operator: &str, right: Vector) -> Result<Vector, String> {
    let on = |names: &BTreeSet<String>, side: &str| {
        format!("on ({}) group_{side} ()", Vec::from_iter(names.iter().map(String::as_str)).join(", "))
    };
    let is_within = |few: &BTreeSet<String>, many: &LabelSet| {
        few.is_empty() || matches!(many, LabelSet::Exactly(many) if few.is_subset(many))
    };
    let (matching, labels) = match (&left.labels, &right.labels) {
        (one, other) if one == other => (String::new(), one),
        (many, LabelSet::Exactly(few)) if is_within(few, many) => (on(few, "left"), many),
        (LabelSet::Exactly(few), many) if is_within(few, many) => (on(few, "right"), many),
        _ => return Err("its math pairs queries whose labels are not known; aggregate each with by (...)".into()),
    };
    let query = format!("{} {operator} {matching} {}", enclosed(&left.query), enclosed(&right.query));
    Ok(Vector { query, labels: labels.clone() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn translated(expression: &str) -> Result<String, String> {
        let step = |name: &str| {
            let labels = if name == "T" { LabelSet::Exactly(BTreeSet::new()) } else { LabelSet::Of(name.into()) };
            Ok(Term::Values(Vector { query: name.to_lowercase(), labels }))
        };
        let (vector, condition) = translate(expression, &step)?.test();
        Ok(condition.filter(&vector.query))
    }

    #[test]
    fn math_keeps_its_meaning_or_is_refused() {
        for (math, promql) in [
            ("$A >= 2 * 5 + 1", "(a) >= 11"),
            ("-1 > ${A} || $A > 1", "(a) < -1 or (a) > 1"),
            ("$A / $T > 0.5", "((a) / on () group_left () (t)) > 0.5"),
            ("is_number($A) || is_nan($A) || is_inf($A)", "a"),
            ("abs($A)", "(abs(a)) != 0"),
        ] {
            assert_eq!(translated(math).as_deref(), Ok(promql));
        }
        for math in ["$A > $B", "is_null($A)", "$A >", "($A", "$A 1", &"(".repeat(9999)] {
            assert!(translated(math).is_err(), "{math:.20}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn whatever_is_translated_is_promql(math in r"([-!]?(\$A|\$T|0|2|abs\(\$A\)|\(\$A>1\))(\+|/|\*\*|>|==|&&|\|\|)){0,4}(\$A|2|é)") {
            if let Ok(query) = translated(&math) {
                prop_assert_eq!(promql::check(&query), Ok(()), "{}", query);
            }
        }
    }
}
