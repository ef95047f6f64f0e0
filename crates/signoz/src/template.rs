//! `spec.objectTemplate`: the request body, from either of its two forms.

use bowline_engine::fingerprint::letters;
use bowline_engine::{Finding, Resource};
use serde_json::{Map, Value};

/// What SigNoz adds to an object, and what asks it to make up a name. Exports hold them, and
/// strict endpoints refuse them.
const NOT_CONTENT: [&str; 9] =
    ["id", "orgId", "createdAt", "createdBy", "updatedAt", "updatedBy", "locked", "state", "generateName"];

const MAX_LABEL: usize = 63;

/// A body as the resource gives it.
pub struct Template {
    pub fields: Map<String, Value>,
    /// Whether it came from `objectTemplate.spec`, which must fit the kind's shape.
    pub typed: bool,
}

impl Template {
    pub fn of(resource: &Resource) -> Result<Self, Finding> {
        Self::within(&resource.spec)
    }

    /// The template in a resource's `spec`.
    pub fn within(spec: &Value) -> Result<Self, Finding> {
        let template = &spec["objectTemplate"];
        let (mut fields, typed) = match (&template["spec"], &template["jsonSpec"]) {
            (Value::Object(fields), Value::Null) => (fields.clone(), true),
            (Value::Null, Value::String(text)) => (parse(text)?, false),
            _ => {
                let message = "needs exactly one of spec and jsonSpec";
                return Err(Finding::error("spec.objectTemplate", message));
            }
        };
        fields.retain(|name, _| !NOT_CONTENT.contains(&name.as_str()));
        Ok(Self { fields, typed })
    }

    /// Sets a field that is absent, null or empty text.
    pub fn default_to(&mut self, field: &str, value: impl Into<Value>) {
        default_to(&mut self.fields, field, value);
    }
}

/// Sets a field that is absent, null or empty text.
pub fn default_to(fields: &mut Map<String, Value>, field: &str, value: impl Into<Value>) {
    if fields.get(field).is_none_or(|given| given.is_null() || given == "") {
        fields.insert(field.to_owned(), value.into());
    }
}

/// The memory that reading `jsonSpec` takes.
pub fn weight(resource: &Resource) -> usize {
    let text = resource.spec["objectTemplate"]["jsonSpec"].as_str().unwrap_or_default();
    let size = bowline_engine::document::Size::of_json(text.as_bytes());
    size.check(text.len()).map_or(0, |()| size.weight)
}

fn parse(text: &str) -> Result<Map<String, Value>, Finding> {
    // Serde's message for a wrong type quotes the value, which may be a secret.
    let message = match bowline_engine::document::parse(text.as_bytes()) {
        Ok(Value::Object(fields)) => return Ok(fields),
        Ok(_) => "must be a JSON object".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Finding::error("spec.objectTemplate.jsonSpec", message))
}

/// Whether `text` is a DNS label, which SigNoz wants of several names.
pub fn is_label(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    (1..=MAX_LABEL).contains(&text.len()) && text.chars().all(allowed) && !text.starts_with('-') && !text.ends_with('-')
}

/// `name` if it is a DNS label; otherwise a label that no other name gives.
pub fn label(name: &str) -> String {
    if is_label(name) {
        return name.to_owned();
    }
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-");
    stem.truncate(MAX_LABEL - 7);
    let label = format!("{}-{}", stem.trim_end_matches('-'), letters(&[name], 6));
    label.trim_start_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_that_differ_give_labels_that_differ() {
        assert_eq!(label("checkout"), "checkout");
        assert_ne!(label("a.b"), label("a-b"));
        assert_ne!(label(&"a".repeat(100)), label(&"a".repeat(101)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_name_gives_a_label(name in "[-a-cA.0 éİ]{0,90}") {
            prop_assert!(is_label(&label(&name)));
        }
    }
}
