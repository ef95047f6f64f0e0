//! Matchers such as `collector.os=linux`: parsing, comparing and evaluating them.
//!
//! The grammar is Alertmanager's. What only fleet-management-operator admitted still parses, so
//! that every stored object does. The service has the last word on what it accepts.

mod grammar;

use std::{cmp::Ordering, fmt, hash::Hash, sync::OnceLock};

use bowline_engine::Finding;
pub use bowline_prometheus::matcher::Op;
use bowline_prometheus::matcher::{self, pattern};
use regex::Regex;
use serde_json::{Value, json};

/// The attribute that holds a collector's id, as the service spells it.
pub const ID_KEY: &str = "collector.ID";

/// The longest matcher that the service takes, in characters.
pub const MAX_LENGTH: usize = 200;

/// How much of an attribute a regular expression must cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchoring {
    /// All of it, as when the service assigns pipelines.
    Whole,
    /// Any part, as in the selectors of attribute policies.
    Anywhere,
}

/// Why a string is not a matcher.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    /// It is longer than [`MAX_LENGTH`].
    #[error("the matcher has {0} characters and the limit is {MAX_LENGTH}; shorten it")]
    TooLong(usize),
    /// It has `==`.
    #[error("matcher {0:?} contains '=='; use '=' to test for equality")]
    DoubleEquals(String),
    /// It has several `=`, like two matchers in one string.
    #[error("matcher {0:?} has more than one '='; give each matcher a list item of its own")]
    SeveralEquals(String),
    /// It does not begin with a key.
    #[error("matcher {0:?} must begin with a key, as in team=a or \"team name\"=a")]
    Key(String),
    /// No operator follows the key.
    #[error("matcher {0:?} needs one of =, !=, =~ and !~ after its key, such as team=a")]
    Operator(String),
    /// Nothing follows the operator, or no single value.
    #[error("matcher {0:?} has no value that can be read; put it in double quotes, with each backslash doubled")]
    Value(String),
}

/// One condition on one attribute. Equality ignores spelling: `a=b` equals `a = "b"`.
#[derive(Clone, Debug)]
pub struct Matcher {
    key: String,
    op: Op,
    value: String,
    /// The value in fleet-management-operator's grammar, where that reads it otherwise, as it does
    /// `"\bprod"`. Attribute selectors keep to it, so that they keep their collectors.
    loose_value: Option<String>,
    // Compiled on first use, since most matchers are only ever compared.
    whole: OnceLock<Result<Regex, regex::Error>>,
    anywhere: OnceLock<Result<Regex, regex::Error>>,
}

impl Matcher {
    /// Parses a matcher as a manifest may spell it. Regular expressions are not compiled.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let length = text.chars().count();
        if length > MAX_LENGTH {
            return Err(SyntaxError::TooLong(length));
        }
        match (grammar::alertmanager(text), grammar::loose(text).filter(|_| !grammar::is_doubtful(text))) {
            (Ok(parts), loose) => {
                let loose_value = loose.map(|(_, _, value)| value).filter(|value| *value != parts.2);
                Ok(Self { loose_value, ..Self::of(parts) })
            }
            (Err(error), loose) => loose.map(Self::of).ok_or(error),
        }
    }

    /// Parses a matcher as the service reads it, which may break the rules for manifests.
    pub(crate) fn parse_stored(text: &str) -> Result<Self, SyntaxError> {
        grammar::alertmanager(text).or_else(|error| grammar::loose(text).ok_or(error)).map(Self::of)
    }

    fn of((key, op, value): grammar::Parts) -> Self {
        Self { key, op, value, loose_value: None, whole: OnceLock::new(), anywhere: OnceLock::new() }
    }

    fn value_for(&self, anchoring: Anchoring) -> &str {
        self.loose_value.as_ref().filter(|_| anchoring == Anchoring::Anywhere).unwrap_or(&self.value)
    }

    /// The attribute's name, without quotes.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The comparison.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The value or pattern, without quotes.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Why the pattern does not compile. Such a matcher matches nothing, even when negated.
    pub fn regex_error(&self) -> Option<String> {
        if !self.op.is_regex() {
            return None;
        }
        self.regex(Anchoring::Anywhere).as_ref().err().map(pattern::reason)
    }

    /// Whether an attribute with this value satisfies the matcher.
    pub fn accepts(&self, anchoring: Anchoring, actual: &str) -> bool {
        let found = || self.regex(anchoring).as_ref().map(|re| re.is_match(actual));
        match self.op {
            Op::Equal => actual == self.value_for(anchoring),
            Op::NotEqual => actual != self.value_for(anchoring),
            Op::Matches => found().is_ok_and(|found| found),
            Op::NotMatches => found().is_ok_and(|found| !found),
        }
    }

    /// Whether the collector whose attributes `attribute` looks up satisfies the matcher.
    ///
    /// A missing attribute counts as empty. The id is looked up as [`ID_KEY`] however it is spelt.
    pub fn matches<'a>(&self, anchoring: Anchoring, attribute: impl Fn(&str) -> Option<&'a str>) -> bool {
        let key = match self.key.as_str() {
            "collector.id" => ID_KEY,
            key => key,
        };
        self.accepts(anchoring, attribute(key).unwrap_or_default())
    }

    fn regex(&self, anchoring: Anchoring) -> &Result<Regex, regex::Error> {
        let value = self.value_for(anchoring);
        match anchoring {
            Anchoring::Whole => self.whole.get_or_init(|| pattern::whole(value)),
            Anchoring::Anywhere => self.anywhere.get_or_init(|| pattern::anywhere(value)),
        }
    }

    /// Both readings count, or a tenant could pass `env!=prod,` for a required `env!=prod`.
    fn comparison_key(&self) -> (&str, Op, &str, &str) {
        (&self.key, self.op, &self.value, self.value_for(Anchoring::Anywhere))
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        matcher::Matcher::new(&self.key, self.op, &self.value).fmt(f)
    }
}

impl PartialEq for Matcher {
    fn eq(&self, other: &Self) -> bool {
        self.comparison_key() == other.comparison_key()
    }
}

impl Eq for Matcher {}

impl PartialOrd for Matcher {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Matcher {
    fn cmp(&self, other: &Self) -> Ordering {
        self.comparison_key().cmp(&other.comparison_key())
    }
}

impl Hash for Matcher {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.comparison_key().hash(state);
    }
}

/// Matchers that must all hold. Equality ignores their order and repetition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matchers(Vec<Matcher>);

impl Matchers {
    /// Parses each of `texts`, failing on the first that is not a matcher.
    pub fn parse(texts: &[String]) -> Result<Self, SyntaxError> {
        texts.iter().map(|text| Matcher::parse(text)).collect()
    }

    /// The matchers as a selector reads them, however they are then anchored or printed.
    pub(crate) fn into_selector(self) -> Self {
        self.0.into_iter().map(|m| Matcher::of((m.key, m.op, m.loose_value.unwrap_or(m.value)))).collect()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The matchers, sorted.
    pub fn iter(&self) -> impl Iterator<Item = &Matcher> {
        self.0.iter()
    }

    /// Whether every matcher holds, which is true when there are none. See [`Matcher::matches`].
    pub fn matches<'a>(&self, anchoring: Anchoring, attribute: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.iter().all(|m| m.matches(anchoring, &attribute))
    }
}

impl FromIterator<Matcher> for Matchers {
    fn from_iter<I: IntoIterator<Item = Matcher>>(matchers: I) -> Self {
        let mut matchers = Vec::from_iter(matchers);
        matchers.sort();
        matchers.dedup();
        Self(matchers)
    }
}

/// Checks the list of matchers at `field`.
///
/// A pattern that does not compile is only a warning: stored objects have such patterns.
pub fn check(field: &str, texts: &[String]) -> Vec<Finding> {
    let finding = |(index, text): (usize, &String)| {
        let field = format!("{field}[{index}]");
        match Matcher::parse(text) {
            Err(error) => Some(Finding::error(field, error.to_string())),
            Ok(matcher) => matcher.regex_error().map(|reason| {
                let message = format!("{text:?} is not a valid pattern ({reason}) and matches nothing");
                Finding::warning(field, message)
            }),
        }
    };
    texts.iter().enumerate().filter_map(finding).collect()
}

/// The schema of a list of matchers. It refuses the commonest mistakes even without the webhook.
pub fn schema(description: &str) -> Value {
    json!({
        "type": "array",
        "description": description,
        "maxItems": 100,
        "items": {
            "type": "string",
            "minLength": 1,
            "maxLength": MAX_LENGTH,
            "x-kubernetes-validations": [
                {"rule": "!self.contains('==') || self.contains('\"')", "message": "contains '=='; use '=' to test for equality"},
                {
                    "rule": "self.trim().matches('(?s)^([^=!~]+|[^\"]*\".*\"[^=!~]*)(=|!=|!~).')",
                    "message": "must be a key, one of =, !=, =~ and !~, and a value, such as team=a",
                },
            ],
        },
    })
}

#[cfg(test)]
mod tests;
