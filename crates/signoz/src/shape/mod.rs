//! A small language for describing SigNoz request bodies.
//!
//! One [`Shape`] per kind answers four questions, so that they cannot disagree: what the API
//! server accepts ([`Shape::openapi`]), what is wrong with a body or new in it ([`Shape::misfits`]),
//! whether two bodies say the same thing ([`Shape::meaning`]), and whether a difference between
//! them changes what the object does ([`Shape::decides`]).

mod fit;
mod meaning;
mod openapi;
mod weight;

pub use fit::Flaw;
use serde_json::{Map, Value};
use weight::Weight;
pub use weight::leaves;

/// A named part of a record, or a branch of a union.
pub type Field = (&'static str, Shape);

/// The description of one JSON value.
#[derive(Clone, Debug)]
pub struct Shape {
    form: Form,
    doc: &'static str,
    required: bool,
    /// Zero or `false` says something that leaving the field out does not.
    zero_counts: bool,
    /// What SigNoz assumes when the field is left out.
    assumed: Option<&'static str>,
    /// The most items or entries.
    limit: Option<usize>,
    unordered: bool,
    /// Fingerprints treat it as unknown. See [`Shape::recent`].
    recent: bool,
    /// If not set, that of what holds it.
    weight: Option<Weight>,
    /// Repeats a rewrite that SigNoz applies to this record when it stores it.
    rewrite: Option<fn(&mut Map<String, Value>)>,
}

#[derive(Clone, Debug)]
enum Form {
    Text,
    Flag,
    Whole,
    Number,
    /// A Go duration, such as `1m30s`.
    Duration,
    /// Whole seconds, or a Go duration.
    Step,
    /// An RFC 3339 time.
    Instant,
    /// One of a few words. Each is its spellings, separated by `|`, the usual one first.
    Choice(Vec<&'static str>),
    /// A number of decimals, written as a number or as text, or `full`.
    Precision,
    /// Anything at all.
    Open,
    List(Box<Shape>),
    Map(Box<Shape>),
    Record(Vec<Field>),
    Union(Union),
}

/// `{<tag>: <branch name>, spec: <branch>}`, which is how SigNoz writes every union.
#[derive(Clone, Debug)]
struct Union {
    tag: &'static str,
    branches: Vec<Field>,
    /// Its required fields may arrive through `valuesFrom`, which a rule placed on the union
    /// cannot see.
    filled_later: bool,
}

impl Union {
    /// Whether its branches are plugins: SigNoz adds to them, and to their fields, in most releases.
    fn is_plugin(&self) -> bool {
        self.branches.len() > 1
    }

    fn branch(&self, value: &Map<String, Value>) -> Option<&Field> {
        let name = value.get(self.tag)?.as_str()?;
        let mut branches = self.branches.iter();
        branches.find(|(known, _)| known.eq_ignore_ascii_case(name))
    }
}

impl From<Form> for Shape {
    fn from(form: Form) -> Self {
        Self {
            form,
            doc: "",
            required: false,
            zero_counts: false,
            assumed: None,
            limit: None,
            unordered: false,
            recent: false,
            weight: None,
            rewrite: None,
        }
    }
}

pub fn text() -> Shape {
    Form::Text.into()
}

pub fn flag() -> Shape {
    Form::Flag.into()
}

pub fn whole() -> Shape {
    Form::Whole.into()
}

pub fn number() -> Shape {
    Form::Number.into()
}

pub fn duration() -> Shape {
    Form::Duration.into()
}

pub fn step() -> Shape {
    Form::Step.into()
}

pub fn instant() -> Shape {
    Form::Instant.into()
}

pub fn precision() -> Shape {
    Form::Precision.into()
}

pub fn open() -> Shape {
    Form::Open.into()
}

/// One of the space-separated `words`; `above|1|>` gives a word and its other spellings.
pub fn choice(words: &'static str) -> Shape {
    Form::Choice(words.split_whitespace().collect()).into()
}

/// As [`choice`], or the empty string, which SigNoz's own exports hold for "not set".
pub fn choice_or_blank(words: &'static str) -> Shape {
    Form::Choice(words.split_whitespace().chain([""]).collect()).into()
}

pub fn list(item: Shape) -> Shape {
    Form::List(Box::new(item)).into()
}

pub fn map(entry: Shape) -> Shape {
    Form::Map(Box::new(entry)).into()
}

pub fn record(fields: impl Into<Vec<Field>>) -> Shape {
    Form::Record(fields.into()).into()
}

/// A union whose branch is named by the field `tag` and held by the field `spec`.
pub fn union(tag: &'static str, branches: impl Into<Vec<Field>>) -> Shape {
    Form::Union(Union { tag, branches: branches.into(), filled_later: false }).into()
}

impl Shape {
    /// Sets what `kubectl explain` prints.
    pub fn doc(mut self, doc: &'static str) -> Self {
        self.doc = doc;
        self
    }

    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// Tells zero and `false` from a field that is left out.
    pub fn zero_counts(mut self) -> Self {
        self.zero_counts = true;
        self
    }

    /// Names the value that SigNoz fills in when the field is left out.
    pub fn assumed(mut self, value: &'static str) -> Self {
        self.assumed = Some(value);
        self
    }

    pub fn at_most(mut self, limit: usize) -> Self {
        self.limit = Some(limit);
        self
    }

    /// Says that the order of a list means nothing.
    pub fn unordered(mut self) -> Self {
        self.unordered = true;
        self
    }

    /// Marks a field or a branch that the first release did not describe. Statuses hold
    /// fingerprints of bodies that have it, and describing it there too would have them all written.
    pub fn recent(mut self) -> Self {
        self.recent = true;
        self
    }

    /// Says that what a body states here must be stored as stated. So must its parts, unless they
    /// are [cosmetic](Shape::cosmetic).
    pub fn deciding(mut self) -> Self {
        self.weight = Some(Weight::Deciding);
        self
    }

    /// As [`Shape::deciding`], and leaving it out says something too, since SigNoz never fills it in.
    pub fn deciding_when_absent(mut self) -> Self {
        self.weight = Some(Weight::DecidingWhenAbsent);
        self
    }

    /// Says that SigNoz may store this part of something [deciding](Shape::deciding) otherwise.
    pub fn cosmetic(mut self) -> Self {
        self.weight = Some(Weight::Cosmetic);
        self
    }

    /// Applies `rewrite` to this record before it is compared.
    pub fn rewritten(mut self, rewrite: fn(&mut Map<String, Value>)) -> Self {
        self.rewrite = Some(rewrite);
        self
    }

    /// Lets `valuesFrom` supply the required fields of this union.
    pub fn filled_later(mut self) -> Self {
        if let Form::Union(union) = &mut self.form {
            union.filled_later = true;
        }
        self
    }

    /// Adds fields to a record.
    pub fn and(mut self, more: impl Into<Vec<Field>>) -> Self {
        if let Form::Record(fields) = &mut self.form {
            fields.extend(more.into());
        }
        self
    }

    /// Adds optional text fields, named in a space-separated list, to a record.
    pub fn and_texts(self, names: &'static str) -> Self {
        let names = names.split_whitespace();
        self.and(names.map(|name| (name, text())).collect::<Vec<_>>())
    }

    /// The fields of a record; nothing else has any.
    pub fn fields(&self) -> &[Field] {
        match &self.form {
            Form::Record(fields) => fields,
            _ => &[],
        }
    }

    fn field(&self, name: &str) -> Option<&Shape> {
        let mut fields = self.fields().iter();
        fields.find_map(|(known, shape)| (*known == name).then_some(shape))
    }
}

/// Every way to write one of `words`. SigNoz lower-cases camel-case words, and accepts both.
fn spellings(words: &[&'static str]) -> Vec<String> {
    let mut all = Vec::new();
    for spelling in words.iter().flat_map(|word| word.split('|')) {
        all.push(spelling.to_owned());
        if spelling.starts_with(char::is_lowercase) && spelling.contains(char::is_uppercase) {
            all.push(spelling.to_lowercase());
        }
    }
    all
}

/// The usual spelling of each of `words`.
fn usual_spellings(words: &[&'static str]) -> Vec<&'static str> {
    words.iter().filter_map(|word| word.split('|').next()).filter(|word| !word.is_empty()).collect()
}

/// The usual spelling of `given`, if it is one of `words`.
fn usual_spelling(words: &[&'static str], given: &str) -> Option<&'static str> {
    let is_given = |spelling: &str| spelling.eq_ignore_ascii_case(given.trim());
    let word = words.iter().find(|word| word.split('|').any(is_given))?;
    word.split('|').next()
}

/// The length of a Go duration in seconds.
fn seconds(text: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 7] =
        [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let mut rest = text;
    let mut total = 0.0;
    while !rest.is_empty() && text != "0" {
        let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let mut units = UNITS.iter();
        let (tail, unit) = units.find_map(|(name, unit)| Some((tail.strip_prefix(name)?, unit)))?;
        total += digits.parse::<f64>().ok()? * unit;
        rest = tail;
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn durations_are_read_as_go_reads_them() {
        assert_eq!(seconds("1h30m"), Some(5400.0));
        assert_eq!(seconds("1.5s"), Some(1.5));
        assert_eq!(seconds("500ms"), Some(0.5));
        assert_eq!(seconds("0"), Some(0.0));
        for wrong in ["1d", "5", "m", "1m5", "-1s", "1..2s"] {
            assert_eq!(seconds(wrong), None, "{wrong}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_duration_is_the_sum_of_its_parts(h in 0u32..99, m in 0u32..99, s in 0u32..99) {
            let total = f64::from(h * 3600 + m * 60 + s);
            prop_assert_eq!(seconds(&format!("{h}h{m}m{s}s")), Some(total));
        }

        #[test]
        fn no_text_is_a_negative_duration(text in "[-0-9.µnumshé]{0,8}") {
            prop_assert!(seconds(&text).is_none_or(|seconds| seconds >= 0.0));
        }
    }
}
