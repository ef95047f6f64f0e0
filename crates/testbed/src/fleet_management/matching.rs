//! Alertmanager's matchers, which are stricter than those that manifests may hold.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{
    Behaviour,
    wire::{Answer, invalid},
};

const MAX_LENGTH: usize = 200;

static GRAMMAR: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"("(?:[^"\\]|\\.)*"|[^\s{}!=~"'\\]+)"#;
    Regex::new(&format!(r"^\s*{word}\s*(=~|!~|!=|=)\s*{word}\s*$")).expect("the grammar is valid")
});

pub(super) struct Matcher {
    key: String,
    value: String,
    negated: bool,
    regex: Option<Regex>,
    /// The matcher with its value in quotes.
    pub quoted: String,
}

impl Matcher {
    pub fn parse(text: &str, behaviour: &Behaviour) -> Answer<Self> {
        if text.chars().count() > MAX_LENGTH {
            return invalid(format!("matcher is longer than {MAX_LENGTH} characters"));
        }
        let Some((_, [key, op, value])) = GRAMMAR.captures(text).map(|found| found.extract()) else {
            return invalid(format!("bad matcher format: {text}"));
        };
        let unquote = |word: &str| {
            if word.starts_with('"') {
                serde_json::from_str(word).or_else(|_| invalid(format!("bad escape in {text}")))
            } else {
                Ok(word.to_owned())
            }
        };
        let written_key = key;
        let (key, value): (String, String) = (unquote(key)?, unquote(value)?);
        let pattern = if behaviour.anchored_regex { format!("^(?:{value})$") } else { value.clone() };
        let Ok(regex) = op.ends_with('~').then(|| Regex::new(&pattern)).transpose() else {
            return invalid(format!("error parsing regexp in {text}"));
        };
        let quoted = format!("{written_key}{op}{}", Value::from(value.as_str()));
        Ok(Self { key, value, negated: op.starts_with('!'), regex, quoted })
    }

    pub fn holds(&self, collector: &Value, behaviour: &Behaviour) -> bool {
        let actual = match self.key.as_str() {
            "collector.ID" => collector["id"].as_str(),
            key => collector["remoteAttributes"][key].as_str().or(collector["localAttributes"][key].as_str()),
        };
        let Some(actual) = actual.or(behaviour.missing_key_is_empty.then_some("")) else {
            return false;
        };
        let found = self.regex.as_ref().map_or(actual == self.value, |regex| regex.is_match(actual));
        found != self.negated
    }
}

pub(super) fn parse_all(texts: &[&str], behaviour: &Behaviour) -> Answer<Vec<Matcher>> {
    texts.iter().map(|text| Matcher::parse(text, behaviour)).collect()
}
