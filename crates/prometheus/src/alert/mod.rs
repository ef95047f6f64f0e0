//! A rule of any backend in Prometheus's terms: one query, and a condition on its values.
//!
//! That is enough to have promtool test it, to replay it on a store's history, and to tell that it
//! can never fire. Nothing here evaluates PromQL.

mod bounds;
pub mod example;
pub mod judge;
pub mod replay;
pub mod shape;

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use crate::duration;

/// Names with their values.
pub type Labels = BTreeMap<String, String>;

/// An alerting or a recording rule, as it would be sent. Durations are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The name of its alerts.
    pub name: String,
    /// The metric that a recording rule writes.
    pub record: Option<String>,
    pub evaluation: Evaluation,
    /// The values are Prometheus's templates.
    pub labels: Labels,
    /// The names of the labels that its author did not write.
    pub added_labels: Vec<String>,
    pub annotations: Labels,
    pub is_paused: bool,
    /// What was assumed in translating its queries.
    pub assumptions: Vec<String>,
    /// What was assumed in translating its templates.
    pub template_assumption: Option<String>,
    /// Why promtool cannot test it, although it can be replayed.
    pub untestable: Option<String>,
}

/// All that decides when a rule fires.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// The store that answers the query, as the backend names it.
    pub datasource: String,
    pub language: Language,
    /// An instant query, whose values the condition judges.
    pub query: String,
    /// How long before each evaluation the query looks.
    pub offset: u64,
    pub condition: Condition,
    /// What ends an alert, if that is not the end of its condition.
    pub recovery: Option<Condition>,
    pub interval: u64,
    pub pending_for: u64,
    pub keep_firing_for: u64,
    /// For how many evaluations an alert outlasts its series. In Prometheus, none.
    pub missing_evaluations: u64,
    pub no_data: NoData,
}

/// The language of a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    #[default]
    PromQl,
    LogQl,
    /// One that is not read, such as MetricsQL.
    Other,
}

/// What a rule does when its query returns no series at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoData {
    /// All is well, as in Prometheus.
    #[default]
    Resolves,
    Fires,
    /// The backend raises an alert of its own.
    IsReported,
    KeepsState,
}

/// How a value is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Above,
    AtLeast,
    Below,
    AtMost,
    Equal,
    Unequal,
}

impl Operator {
    const SIGNS: [(Self, &str); 6] = [
        (Self::Above, ">"),
        (Self::AtLeast, ">="),
        (Self::Below, "<"),
        (Self::AtMost, "<="),
        (Self::Equal, "=="),
        (Self::Unequal, "!="),
    ];

    /// The operator that is written as `sign`.
    pub fn of(sign: &str) -> Option<Self> {
        Self::SIGNS.iter().find(|(_, known)| *known == sign).map(|(operator, _)| *operator)
    }

    /// The operator that says the same when its operands change sides.
    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Self::Above => Self::Below,
            Self::AtLeast => Self::AtMost,
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            same => same,
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::SIGNS.iter().find(|(operator, _)| operator == self).map_or("", |(_, sign)| sign))
    }
}

/// An operator and the number to its right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison(pub Operator, pub f64);

impl Comparison {
    pub fn holds(self, value: f64) -> bool {
        match self.0 {
            Operator::Above => value > self.1,
            Operator::AtLeast => value >= self.1,
            Operator::Below => value < self.1,
            Operator::AtMost => value <= self.1,
            Operator::Equal => value == self.1,
            Operator::Unequal => value != self.1,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

/// Which values are an alert.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Condition {
    /// Every series that the query returns, as in Prometheus.
    #[default]
    Any,
    One(Comparison),
    Both(Comparison, Comparison),
    Either(Comparison, Comparison),
}

impl Condition {
    pub fn holds(self, value: f64) -> bool {
        match self {
            Self::Any => true,
            Self::One(only) => only.holds(value),
            Self::Both(first, second) => first.holds(value) && second.holds(value),
            Self::Either(first, second) => first.holds(value) || second.holds(value),
        }
    }

    /// The numbers that it compares with.
    pub fn thresholds(self) -> Vec<f64> {
        match self {
            Self::Any => Vec::new(),
            Self::One(only) => vec![only.1],
            Self::Both(first, second) | Self::Either(first, second) => vec![first.1, second.1],
        }
    }

    /// PromQL for the series of `query` that meet it, with their values.
    pub fn filter(self, query: &str) -> String {
        let inner = enclosed(query);
        match self {
            Self::Any => query.to_owned(),
            Self::One(only) => format!("{inner} {only}"),
            Self::Both(first, second) => format!("{inner} {first} {second}"),
            Self::Either(first, second) => format!("{inner} {first} or {inner} {second}"),
        }
    }

    /// PromQL for every series of `query`, with 1 where it is met and else 0.
    pub fn truth(self, query: &str) -> String {
        let is = |Comparison(operator, number)| format!("({} {operator} bool {number})", enclosed(query));
        match self {
            Self::Any => format!("{} >= bool 0", is(Comparison(Operator::Above, 0.0))),
            Self::One(only) => is(only),
            Self::Both(first, second) => format!("{} * {}", is(first), is(second)),
            Self::Either(first, second) => format!("{} + {} > bool 0", is(first), is(second)),
        }
    }
}

/// Empty for [`Condition::Any`].
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => Ok(()),
            Self::One(only) => write!(f, "{only}"),
            Self::Both(first, second) => write!(f, "{first} and {second}"),
            Self::Either(first, second) => write!(f, "{first} or {second}"),
        }
    }
}

/// `query` in parentheses, which a comment at its end does not swallow.
pub fn enclosed(query: &str) -> String {
    format!("({query}{})", if query.contains('#') { "\n" } else { "" })
}

impl Evaluation {
    /// PromQL that returns one series whenever the rule has no data.
    pub fn absence(&self) -> String {
        self.shifted(format!("absent({} > bool 0)", enclosed(&self.query)))
    }

    /// `expr` as of the time that the query looks at.
    fn shifted(&self, expr: String) -> String {
        if self.offset == 0 {
            return expr;
        }
        // This subquery has one point. A group's `query_offset` needs a newer promtool.
        format!("last_over_time({}[999ms:1s] offset {})", enclosed(&expr), duration::format(self.offset))
    }
}

impl Rule {
    /// The rule as it stands in a Prometheus rule file, or why there is no such rule.
    pub fn for_promtool(&self) -> Result<Value, String> {
        let Evaluation { query, condition, .. } = &self.evaluation;
        match (&self.untestable, &self.evaluation) {
            (Some(cause), _) => return Err(cause.clone()),
            (_, Evaluation { language: Language::LogQl | Language::Other, .. }) => {
                return Err("its query is not PromQL".into());
            }
            (_, Evaluation { recovery: Some(_), .. }) => return Err("Prometheus has no recovery threshold".into()),
            _ => {}
        }
        let mut expr = condition.filter(query);
        if self.evaluation.no_data == NoData::Fires {
            expr = format!("{} or absent({} > bool 0)", enclosed(&expr), enclosed(query));
        }
        let expr = self.evaluation.shifted(expr);
        if let Some(metric) = &self.record {
            return Ok(json!({"record": metric, "expr": expr, "labels": self.labels}));
        }
        let mut rule =
            json!({"alert": self.name, "expr": expr, "labels": self.labels, "annotations": self.annotations});
        let periods = [("for", self.evaluation.pending_for), ("keep_firing_for", self.evaluation.keep_firing_for)];
        for (field, millis) in periods.into_iter().filter(|(_, millis)| *millis > 0) {
            rule[field] = duration::format(millis).into();
        }
        Ok(rule)
    }

    /// The labels of the alert for `series`, less those that were added and those whose templates
    /// do more than repeat labels.
    pub fn labels_of(&self, series: &Labels) -> Labels {
        let own = self.labels.iter().filter(|(name, _)| !self.added_labels.contains(name));
        let mut labels = series.clone();
        labels.extend(own.filter_map(|(name, text)| Some((name.clone(), example::expanded(text, series)?))));
        labels.retain(|name, value| name != "__name__" && !value.is_empty());
        labels
    }
}
