//! Confines a query to the series that have certain labels, such as those of one cluster.
//!
//! Over a store that many clusters write to, a scoped query returns what the original returns on
//! that cluster's own Prometheus, plus the scope's labels. One rule makes it so: *every vector in
//! the query carries the label*. Selectors match it, aggregations and `on` keep it, and functions
//! that make series from nothing are given it. Vectors then match each other as they did without it.

mod rewrite;
#[cfg(test)]
mod tests;
mod verify;

use std::collections::BTreeMap;

use crate::promql;

/// The language of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    PromQl,
    LogQl,
}

/// Why a query cannot be scoped. Each message follows "the query".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("does not parse: {0}")]
    Syntax(String),
    #[error("has the matcher {matcher}, which leaves out the scope's {label}={value:?}")]
    Pinned { matcher: String, label: String, value: String },
    #[error("changes or drops the scope's label {label} with {operation}")]
    Overwritten { label: String, operation: String },
    #[error("uses {0}, which cannot be confined to a scope")]
    Unsupported(&'static str),
}

/// `query`, confined to the series that have all of `labels`. The names must be plain label names
/// and the values not empty. Scoping the result again changes nothing.
pub fn apply(query: &str, language: Language, labels: &BTreeMap<String, String>) -> Result<String, Error> {
    if query.len() > promql::MAX_LENGTH {
        return Err(Error::Syntax(format!("it is longer than {} bytes", promql::MAX_LENGTH)));
    }
    let mut scoped = query.to_owned();
    for (name, value) in labels {
        scoped = rewrite::rewrite(&scoped, language, Label { name, value })?;
    }
    // The rewrite sees only tokens, so the parser has the last word on what it made.
    if language == Language::PromQl {
        let as_written = |cause| Error::Syntax(promql::check(query).err().unwrap_or(cause));
        let parsed = promql::parse(&scoped).map_err(as_written)?;
        labels.iter().try_for_each(|(name, value)| verify::verify(&parsed, Label { name, value }, false))?;
    }
    Ok(scoped)
}

#[derive(Clone, Copy)]
struct Label<'a> {
    name: &'a str,
    value: &'a str,
}

impl Label<'_> {
    /// The value as `label_replace` takes it, where `$` starts a reference.
    fn replacement(self) -> String {
        self.value.replace('$', "$$")
    }

    fn overwritten_by(self, operation: &str) -> Error {
        Error::Overwritten { label: self.name.to_owned(), operation: operation.to_owned() }
    }
}

/// The aggregations whose result has only the labels that they group by.
const AGGREGATIONS: [&str; 10] =
    ["sum", "avg", "count", "min", "max", "group", "stddev", "stdvar", "count_values", "quantile"];
/// The aggregations that pick series, and leave their labels alone.
const SELECTIONS: [&str; 4] = ["topk", "bottomk", "limitk", "limit_ratio"];
/// The functions that return a series without labels when they are given no argument.
const CALENDAR: [&str; 8] =
    ["minute", "hour", "day_of_week", "day_of_month", "day_of_year", "days_in_month", "month", "year"];
