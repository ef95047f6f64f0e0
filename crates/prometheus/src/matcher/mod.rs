//! Alertmanager's matchers, such as `severity=~"critical|page"`.

mod grammar;
pub mod pattern;

use std::fmt;

/// How a matcher compares a label with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `=~`
    Matches,
    /// `!~`
    NotMatches,
}

impl Op {
    /// The operator as written.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Matches => "=~",
            Self::NotMatches => "!~",
        }
    }

    /// The operator that `text` begins with, after any space, and what follows it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        // Two-character operators come first, so that `=~` is not read as `=`.
        let all = [Self::Matches, Self::NotMatches, Self::NotEqual, Self::Equal];
        all.into_iter().find_map(|op| Some((op, text.trim_start().strip_prefix(op.as_str())?)))
    }

    /// Whether the value is a regular expression.
    pub fn is_regex(self) -> bool {
        matches!(self, Self::Matches | Self::NotMatches)
    }
}

/// Why a text is not a matcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// It has `==`.
    #[error("contains '=='; use '=' to test for equality")]
    DoubleEquals,
    /// It has several `=`, like two matchers in one text.
    #[error("has more than one '='; give each matcher a list item of its own")]
    SeveralEquals,
    /// It does not begin with a name.
    #[error("must begin with a label's name, as in team=a or \"team name\"=a")]
    Name,
    /// No operator follows the name.
    #[error("needs one of =, !=, =~ and !~ after the label's name, such as team=a")]
    Operator,
    /// Nothing follows the operator, or no single value.
    #[error("has no value that can be read; put it in double quotes, with each backslash doubled")]
    Value,
}

/// One condition on one label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Matcher {
    /// The label's name.
    pub name: String,
    /// The comparison.
    pub op: Op,
    /// The value or the pattern, without quotes.
    pub value: String,
}

impl Matcher {
    /// A matcher from its parts.
    pub fn new(name: impl Into<String>, op: Op, value: impl Into<String>) -> Self {
        Self { name: name.into(), op, value: value.into() }
    }

    /// Why the pattern does not compile, in Go or here, if there is one.
    pub fn pattern_error(&self) -> Option<String> {
        let refused = || crate::go_regex::check(&self.value).err().map(str::to_owned);
        self.op
            .is_regex()
            .then(|| refused().or_else(|| pattern::whole(&self.value).err().as_ref().map(pattern::reason)))?
    }

    /// Whether a label with this value satisfies the matcher. A missing label counts as empty. A
    /// pattern that does not compile is satisfied by nothing.
    pub fn accepts(&self, actual: &str) -> bool {
        match self.op {
            Op::Equal => actual == self.value,
            Op::NotEqual => actual != self.value,
            op => pattern::whole(&self.value).is_ok_and(|regex| regex.is_match(actual) == (op == Op::Matches)),
        }
    }
}

impl std::str::FromStr for Matcher {
    type Err = Malformed;

    /// Reads one matcher as Alertmanager does from 0.27 on, braces and a final comma included.
    fn from_str(text: &str) -> Result<Self, Malformed> {
        grammar::parse(text)
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = !self.name.is_empty() && !self.name.contains(grammar::is_reserved);
        let name = if is_word { self.name.clone() } else { grammar::quote(&self.name) };
        write!(f, "{name}{}{}", self.op.as_str(), grammar::quote(&self.value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_printed_matcher_reads_back_the_same(name in any::<String>(), op in 0..4_usize, value in any::<String>()) {
            let matcher = Matcher::new(name, [Op::Equal, Op::NotEqual, Op::Matches, Op::NotMatches][op], value);
            prop_assert_eq!(matcher.to_string().parse(), Ok(matcher));
        }
    }

    #[test]
    fn a_pattern_must_cover_the_whole_value() {
        let accepts = |text: &str, actual| text.parse::<Matcher>().unwrap().accepts(actual);
        assert!(accepts(r#"a=~"x|y""#, "y") && !accepts(r#"a=~"x|y""#, "xy") && accepts(r#"a!~"x|y""#, ""));
        assert!(!accepts(r#"a=~"(""#, "(") && !accepts(r#"a!~"(""#, ""));
    }
}
