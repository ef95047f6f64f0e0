//! What a body says, with the ways of saying it taken out.
//!
//! SigNoz returns what it was sent through Go structs: zero values come and go, defaults appear
//! and aliases are resolved. Two bodies mean the same when their meanings are equal.

use serde_json::{Map, Value, json};

use super::{Form, Shape, open, seconds, usual_spelling};

/// Whether [recent](Shape::recent) parts are read by their shapes.
#[derive(Clone, Copy, PartialEq)]
enum Recent {
    Described,
    Unknown,
}

impl Shape {
    /// The shortest body that SigNoz would store just as it stores `value`. Fields that the
    /// shape does not know are kept, so a newer server's settings are still compared.
    pub fn meaning(&self, value: &Value) -> Value {
        self.reduce(value, Recent::Described)
    }

    /// The meaning as statuses record it, which no release may change: [recent](Shape::recent)
    /// parts count as unknown.
    pub fn recorded_meaning(&self, value: &Value) -> Value {
        self.reduce(value, Recent::Unknown)
    }

    fn reduce(&self, value: &Value, recent: Recent) -> Value {
        match (&self.form, value) {
            (Form::Choice(words), Value::String(given)) => {
                json!(usual_spelling(words, given).unwrap_or(given))
            }
            (Form::Duration, Value::String(given)) => match seconds(given) {
                Some(seconds) => json!(go_duration(seconds)),
                None => value.clone(),
            },
            (Form::Step, Value::String(given)) => seconds(given).map_or(value.clone(), plain),
            (Form::Instant, Value::String(given)) => match given.parse::<jiff::Timestamp>() {
                // Go's zero time stands for "not set".
                Ok(_) if given.starts_with("0001-01-01T") => Value::Null,
                Ok(instant) => json!(instant.to_string()),
                Err(_) => value.clone(),
            },
            (Form::Precision, Value::Number(given)) => json!(given.to_string()),
            (_, Value::Number(given)) if given.is_f64() => given.as_f64().map_or(Value::Null, plain),
            (form, Value::Array(items)) => {
                let any = open();
                let item = if let Form::List(item) = form { item } else { &any };
                let mut items: Vec<_> = items.iter().map(|value| item.reduce(value, recent)).collect();
                if self.unordered {
                    items.sort_by_cached_key(Value::to_string);
                    items.dedup();
                }
                Value::Array(items)
            }
            // An entry with an empty value, such as a label, is still an entry.
            (Form::Map(entry), Value::Object(entries)) => {
                let entries = entries.iter();
                entries.map(|(key, value)| (key.clone(), entry.reduce(value, recent))).collect()
            }
            (_, Value::Object(given)) => Value::Object(self.reduce_fields(given, recent)),
            _ => value.clone(),
        }
    }

    fn reduce_fields(&self, given: &Map<String, Value>, recent: Recent) -> Map<String, Value> {
        let any = open();
        let described = |shape: &&Shape| !shape.recent || recent == Recent::Described;
        let mut fields = Map::new();
        for (name, value) in given {
            let branch = match &self.form {
                Form::Union(union) if name == "spec" => union.branch(given).map(|(_, spec)| spec).filter(described),
                _ => None,
            };
            let shape = branch.or(self.field(name).filter(described)).unwrap_or(&any);
            let meaning = shape.reduce(value, recent);
            // What is required stays, so that a meaning is itself a valid body.
            let needed = (shape.required || branch.is_some()) && !meaning.is_null();
            if needed || !shape.goes_without_saying(&meaning) {
                fields.insert(name.clone(), meaning);
            }
        }
        if let Some(rewrite) = self.rewrite {
            rewrite(&mut fields);
        }
        fields
    }

    fn goes_without_saying(&self, meaning: &Value) -> bool {
        match meaning {
            Value::Null => true,
            Value::Bool(set) => !set && !self.zero_counts,
            Value::Number(number) => number.as_f64() == Some(0.0) && !self.zero_counts,
            Value::String(text) => text.is_empty() || Some(text.as_str()) == self.assumed,
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.is_empty(),
        }
    }
}

/// A whole number without its `.0`, which is how both Go and the API server write it.
fn plain(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number && whole != i64::MAX { json!(whole) } else { json!(number) }
}

fn go_duration(seconds: f64) -> String {
    if seconds == 0.0 {
        String::new()
    } else if seconds % 3600.0 == 0.0 {
        format!("{}h", seconds / 3600.0)
    } else if seconds % 60.0 == 0.0 {
        format!("{}m", seconds / 60.0)
    } else {
        format!("{seconds}s")
    }
}

#[cfg(test)]
mod tests {
    use super::super::*;
    use serde_json::json;

    fn shape() -> Shape {
        record([
            ("op", choice("above|1|> below|2|<").assumed("above")),
            ("every", duration()),
            ("step", step()),
            ("from", instant()),
            ("floor", number().zero_counts()),
            ("limit", whole()),
            ("labels", map(text())),
            ("ids", list(text()).unordered()),
        ])
    }

    #[test]
    fn spellings_zero_values_and_defaults_mean_nothing() {
        let sent = json!({
            "every": "300s", "step": "1m", "from": "2030-01-01T00:00:00Z", "ids": ["b", "a"],
            "floor": 1.0,
        });
        let stored = json!({
            "op": "1", "every": "5m0s", "step": 60, "from": "2030-01-01T05:30:00+05:30",
            "ids": ["a", "b"], "floor": 1, "limit": 0, "labels": null, "new": {"on": false},
        });
        assert_eq!(shape().meaning(&sent), shape().meaning(&stored));
    }

    #[test]
    fn real_changes_are_kept() {
        for change in [
            json!({"op": "<"}),
            json!({"floor": 0}),
            json!({"labels": {"team": ""}}),
            json!({"new": {"on": true}}),
            json!({"every": "soon"}),
        ] {
            assert_ne!(shape().meaning(&change), json!({}), "{change}");
        }
    }
}
