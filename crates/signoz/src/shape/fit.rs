//! Where a body departs from its shape.

use serde_json::{Map, Value};

use super::{Form, Shape, Union, seconds, spellings, usual_spellings};

/// One place where a body and its shape disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct Misfit {
    /// The way from the root of the body, such as `spec.queries[0].type`.
    pub path: String,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("is required")]
    Missing,
    #[error("is not a known field; expected one of {}", known.join(", "))]
    Unknown { known: Vec<&'static str> },
    /// The value is not quoted, since it may be a secret.
    #[error("must be {0}")]
    Expected(String),
    /// A field, a kind or a word that is one slip away from a known one.
    #[error("looks misspelt; did you mean {0:?}?")]
    Misspelt(&'static str),
    /// A field of a plugin, which a newer SigNoz may have.
    #[error("is not a known field, and is sent as written; the known ones are {}", known.join(", "))]
    NewField { known: Vec<&'static str> },
    /// A kind or a word, which a newer SigNoz may have.
    #[error("is not a known value, and is sent as written; the known ones are {}", known.join(", "))]
    NewWord { known: Vec<&'static str> },
}

impl Flaw {
    /// Whether this is likelier a sign of a newer SigNoz than a mistake.
    pub fn is_new(&self) -> bool {
        matches!(self, Self::NewField { .. } | Self::NewWord { .. })
    }

    fn of_word(given: &str, known: Vec<&'static str>) -> Self {
        meant(given, &known).map_or(Self::NewWord { known }, Self::Misspelt)
    }
}

/// One pass over a body.
#[derive(Default)]
struct Walk {
    found: Vec<Misfit>,
    /// Whether the walk is inside a plugin, where an unknown field need not be a mistake.
    in_plugin: bool,
}

impl Walk {
    fn note(&mut self, path: &str, flaw: Flaw) {
        self.found.push(Misfit { path: path.to_owned(), flaw });
    }

    fn note_unknown_fields(&mut self, given: &Map<String, Value>, path: &str, known: &[&'static str]) {
        for name in given.keys().filter(|name| !known.contains(&name.as_str())) {
            let absent: Vec<_> = known.iter().copied().filter(|known| !given.contains_key(*known)).collect();
            // An object with nothing that we know is likelier `expr` for `expression` than news.
            let shortened = || absent.iter().copied().find(|whole| name.len() >= 4 && whole.starts_with(name.as_str()));
            let flaw = match meant(name, &absent).or_else(|| shortened().filter(|_| absent.len() == known.len())) {
                Some(meant) => Flaw::Misspelt(meant),
                None if self.in_plugin => Flaw::NewField { known: known.to_vec() },
                None => Flaw::Unknown { known: known.to_vec() },
            };
            self.note(&join(path, name), flaw);
        }
    }
}

impl Shape {
    /// Everything in `value` that the shape does not describe.
    pub fn misfits(&self, value: &Value) -> Vec<Misfit> {
        let mut walk = Walk::default();
        self.fit(value, "", &mut walk);
        walk.found
    }

    fn fit(&self, value: &Value, path: &str, walk: &mut Walk) {
        if let Some(expected) = self.unmet(value) {
            return walk.note(path, Flaw::Expected(expected));
        }
        match (&self.form, value) {
            (Form::Choice(words), Value::String(given)) if !spellings(words).contains(given) => {
                walk.note(path, Flaw::of_word(given, usual_spellings(words)));
            }
            (Form::List(item), Value::Array(items)) => {
                for (index, value) in items.iter().enumerate() {
                    item.fit(value, &format!("{path}[{index}]"), walk);
                }
            }
            (Form::Map(entry), Value::Object(entries)) => {
                for (key, value) in entries {
                    entry.fit(value, &join(path, key), walk);
                }
            }
            (Form::Record(_), Value::Object(given)) => self.fit_fields(given, path, walk),
            (Form::Union(union), Value::Object(given)) => {
                let outer = walk.in_plugin;
                walk.in_plugin |= union.is_plugin();
                union.fit(given, path, walk);
                walk.in_plugin = outer;
            }
            _ => {}
        }
    }

    fn fit_fields(&self, given: &Map<String, Value>, path: &str, walk: &mut Walk) {
        for (name, shape) in self.fields() {
            match given.get(*name).filter(|value| !value.is_null()) {
                Some(value) => shape.fit(value, &join(path, name), walk),
                None if shape.required => walk.note(&join(path, name), Flaw::Missing),
                None => {}
            }
        }
        walk.note_unknown_fields(given, path, &self.fields().iter().map(|(name, _)| *name).collect::<Vec<_>>());
    }

    /// What `value` should have been, if it is not that. Its parts are not looked at.
    fn unmet(&self, value: &Value) -> Option<String> {
        let text = value.as_str();
        let is_duration = || text.and_then(seconds).is_some();
        let (met, expected) = match &self.form {
            Form::Open => return None,
            Form::Text => (value.is_string(), "text"),
            Form::Flag => (value.is_boolean(), "true or false"),
            Form::Whole => (value.is_i64(), "a whole number"),
            Form::Number => (value.is_number(), "a number"),
            Form::Duration => (is_duration(), "a duration such as 90s, 5m or 24h"),
            Form::Step => (value.is_i64() || is_duration(), "seconds, or a duration such as 1m"),
            Form::Instant => (
                text.is_some_and(|text| text.parse::<jiff::Timestamp>().is_ok()),
                "a time such as 2030-01-31T22:00:00Z",
            ),
            Form::Precision => (
                matches!(value.as_u64(), Some(0..=4)) || matches!(text, Some("0" | "1" | "2" | "3" | "4" | "full")),
                "0 to 4, or full",
            ),
            Form::Choice(words) => {
                let met = text.is_some_and(|text| !text.is_empty() || words.contains(&""));
                return (!met).then(|| one_of(&usual_spellings(words)));
            }
            Form::List(_) => (value.is_array(), "a list"),
            Form::Map(_) | Form::Record(_) | Form::Union(_) => (value.is_object(), "an object"),
        };
        if !met {
            return Some(expected.to_owned());
        }
        let (size, unit) = match value {
            Value::String(text) => (text.chars().count(), "characters"),
            Value::Array(items) => (items.len(), "items"),
            Value::Object(entries) => (entries.len(), "entries"),
            _ => return None,
        };
        let limit = self.limit.filter(|limit| size > *limit)?;
        Some(format!("at most {limit} {unit}, not {size}"))
    }
}

impl Union {
    fn fit(&self, given: &Map<String, Value>, path: &str, walk: &mut Walk) {
        let names = || self.branches.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        let tag = given.get(self.tag).and_then(Value::as_str).filter(|tag| !tag.is_empty());
        let branch = self.branches.iter().find(|(name, _)| Some(*name) == tag);
        match (tag, branch, given.get("spec").filter(|spec| !spec.is_null())) {
            (_, Some((_, branch)), Some(spec)) => branch.fit(spec, &join(path, "spec"), walk),
            (_, Some(_), None) => walk.note(&join(path, "spec"), Flaw::Missing),
            (Some(tag), None, _) => walk.note(&join(path, self.tag), Flaw::of_word(tag, names())),
            (None, None, _) => walk.note(&join(path, self.tag), Flaw::Expected(one_of(&names()))),
        }
        walk.note_unknown_fields(given, path, &[self.tag, "spec"]);
    }
}

/// The one of `known` that `given` differs from only in case, separators and one letter.
///
/// Short names and other numbers are no slips: `p80` beside `p90` is how SigNoz's lists grow.
fn meant(given: &str, known: &[&'static str]) -> Option<&'static str> {
    let bare = |word: &str| word.replace(['-', '_', ' '], "").to_lowercase();
    let digits = |word: &str| word.replace(|c: char| !c.is_ascii_digit(), "");
    let given = bare(given);
    let slips = |word: &'static str| {
        let known = bare(word);
        let allowed = usize::from(known.len() >= 4 && digits(&known) == digits(&given));
        let slips = (known.len().abs_diff(given.len()) <= 1).then(|| strsim::osa_distance(&known, &given))?;
        (slips <= allowed).then_some((slips, word))
    };
    known.iter().copied().filter_map(slips).min().map(|(_, word)| word)
}

fn one_of(words: &[&str]) -> String {
    format!("one of {}", words.join(", "))
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

#[cfg(test)]
mod tests {
    use super::super::*;
    use serde_json::json;

    fn described(shape: &Shape, body: &Value) -> Vec<String> {
        shape.misfits(body).into_iter().map(|misfit| format!("{} {}", misfit.path, misfit.flaw)).collect()
    }

    #[test]
    fn each_misfit_names_its_place_and_what_was_expected() {
        let query = record([("name", text().required()), ("op", choice("above|1 below|2"))]);
        let shape = record([("queries", list(union("type", [("sql", query)])))]);
        let body = json!({"queries": [
            {"type": "sql", "spec": {"nmae": "A", "op": 1, "colour": "red"}},
            {"type": "SQL", "spec": {}},
            {"spec": {}},
        ]});
        assert_eq!(
            described(&shape, &body),
            [
                "queries[0].spec.name is required",
                "queries[0].spec.op must be one of above, below",
                "queries[0].spec.colour is not a known field; expected one of name, op",
                "queries[0].spec.nmae looks misspelt; did you mean \"name\"?",
                "queries[1].type looks misspelt; did you mean \"sql\"?",
                "queries[2].type must be one of sql",
            ]
        );
    }

    #[test]
    fn in_a_plugin_the_unknown_is_new_unless_it_is_a_slip() {
        let line = record([("groupBy", text()), ("fold", choice("p90 median3 latest")), ("size", number())]);
        let shape = record([("plugin", union("kind", [("line", line), ("pie", record([]))])), ("after", record([]))]);
        let is_new = |body: Value| shape.misfits(&body).iter().map(|misfit| misfit.flaw.is_new()).collect::<Vec<_>>();
        for (kind, spec, new) in [
            ("gauge", json!({"size": "any", "groupby": 1}), true),
            ("line", json!({"sizeBy": "a"}), true),
            ("line", json!({"size": 1, "sizes": [1]}), true),
            ("line", json!({"fold": "p80"}), true),
            ("line", json!({"fold": "median9"}), true),
            ("lien", json!({}), false),
            ("line", json!({"group_by": "a"}), false),
            ("line", json!({"group": "a"}), false),
            ("line", json!({"size": 1, "group": "a"}), true),
            ("line", json!({"gruopBy": "a"}), false),
            ("line", json!({"fold": "lates"}), false),
            ("line", json!({"size": "big"}), false),
        ] {
            assert_eq!(is_new(json!({"plugin": {"kind": kind, "spec": spec}})), [new], "{kind} {spec}");
        }
        assert_eq!(is_new(json!({"plugin": {"kind": "pie", "spec": {}}, "after": {"sizeBy": "a"}})), [false]);
    }
}
