//! `valuesFrom`: values from Secrets and ConfigMaps, written into a body.

use serde_json::{Map, Value, json};

use crate::Failure;
use crate::resource::finding::Finding;
use crate::runtime::inputs::{Inputs, trimmed_text};

/// The deepest path; real bodies are about a third as deep.
const MAX_DEPTH: usize = 48;

/// The way from the root of a body to one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path(pub Vec<String>);

impl Path {
    /// Reads `a.b[0].c`, `a.b.0.c` or the JSON pointer `/a/b/0/c`. In the dotted forms a
    /// backslash escapes the next character.
    pub fn parse(text: &str) -> Option<Self> {
        let steps = match text.strip_prefix('/') {
            Some(pointer) => pointer.split('/').map(|step| step.replace("~1", "/").replace("~0", "~")).collect(),
            None => dotted(text)?,
        };
        (steps.len() <= MAX_DEPTH && !steps.iter().any(String::is_empty)).then_some(Self(steps))
    }

    /// The path as a JSON pointer.
    pub fn pointer(&self) -> String {
        let escaped = self.0.iter().map(|step| step.replace('~', "~0").replace('/', "~1"));
        escaped.flat_map(|step| ["/".to_owned(), step]).collect()
    }

    /// Sets the value, making the objects on the way. Items of lists must exist.
    pub fn place(&self, body: &mut Value, value: Value) -> Result<(), String> {
        let mut at = body;
        for step in &self.0 {
            let index = step.parse::<usize>().ok();
            if at.is_null() && index.is_none() {
                *at = Value::Object(Map::new());
            }
            let next = match at {
                Value::Object(fields) => Some(fields.entry(step).or_insert(Value::Null)),
                Value::Array(items) => index.and_then(|index| items.get_mut(index)),
                _ => None,
            };
            at = next.ok_or_else(|| format!("the template has no place for {step:?}"))?;
        }
        if at.is_object() || at.is_array() {
            return Err("the template holds a list or an object there; name one value".into());
        }
        *at = value;
        Ok(())
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0.iter().any(|step| step.contains(['.', '[', ']', '\\', '/'])) {
            f.write_str(&self.pointer())
        } else {
            f.write_str(&self.0.join("."))
        }
    }
}

fn dotted(text: &str) -> Option<Vec<String>> {
    let mut steps = vec![String::new()];
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '.' | '[' => steps.push(String::new()),
            ']' => {}
            '\\' => steps.last_mut()?.push(characters.next()?),
            other => steps.last_mut()?.push(other),
        }
    }
    Some(steps)
}

/// One entry of `valuesFrom`.
pub struct Reference<'a> {
    /// The entry's own place in the resource.
    pub at: String,
    /// Where the value goes.
    pub path: Path,
    /// Whether it comes from a Secret.
    pub secret: bool,
    name: &'a str,
    key: &'a str,
}

impl<'a> Reference<'a> {
    /// The entries of `holder`, which is the field `at` of a resource.
    pub fn all(at: &str, holder: &'a Value) -> Result<Vec<Self>, Finding> {
        let entries = holder["valuesFrom"].as_array().into_iter().flatten();
        entries.enumerate().map(|(index, entry)| Self::read(format!("{at}.valuesFrom[{index}]"), entry)).collect()
    }

    fn read(at: String, entry: &'a Value) -> Result<Self, Finding> {
        let path = entry["path"]
            .as_str()
            .and_then(Path::parse)
            .ok_or_else(|| Finding::error(format!("{at}.path"), "is not a path such as config.spec.url"))?;
        let from = &entry["valueFrom"];
        let secret = from["secretKeyRef"].is_object();
        let source = &from[if secret { "secretKeyRef" } else { "configMapKeyRef" }];
        let (name, key) = source["name"].as_str().zip(source["key"].as_str()).ok_or_else(|| {
            let message = "needs a secretKeyRef or a configMapKeyRef, with name and key";
            Finding::error(format!("{at}.valueFrom"), message)
        })?;
        Ok(Self { at, path, secret, name, key })
    }

    /// The value, without the newline that an editor or `echo` leaves.
    pub async fn fetch(&self, inputs: &Inputs<'_>) -> Result<String, Failure> {
        let Self { name, key, .. } = self;
        let (kind, bytes) = if self.secret {
            ("Secret", inputs.secret(name, key).await?)
        } else {
            ("ConfigMap", inputs.config_map(name, key).await?)
        };
        let text = trimmed_text(&bytes);
        if text.is_empty() {
            return Err(Failure::waiting(format!("key {key:?} of {kind} {name:?} is empty; set it")));
        }
        Ok(text)
    }
}

/// The schema of `valuesFrom`, for values that go `into` something, with an `example` of a path.
pub fn schema(into: &str, example: &str) -> Value {
    let name = |description| json!({"type": "string", "minLength": 1, "maxLength": 253, "description": description});
    let key_of = |kind: &str| {
        json!({
            "type": "object",
            "description": format!("A key of a {kind} in this namespace."),
            "required": ["name", "key"],
            "properties": {
                "name": name("The object's name."),
                "key": name("The key."),
                "optional": {"type": "boolean", "description": "Has no effect: nothing is sent until the key exists."},
            },
        })
    };
    json!({
        "type": "array",
        "description": format!("Values written into {into} before it is sent. \
            Those from Secrets never show in status, events, logs or diffs."),
        "minItems": 1,
        "maxItems": 64,
        "items": {
            "type": "object",
            "required": ["path", "valueFrom"],
            "properties": {
                "path": {
                    "type": "string", "minLength": 1, "maxLength": 1024,
                    "description": format!("Where the value goes, such as `{example}`; or a JSON pointer."),
                },
                "valueFrom": {
                    "type": "object", "minProperties": 1, "maxProperties": 1,
                    "description": "Exactly one source.",
                    "properties": {"secretKeyRef": key_of("Secret"), "configMapKeyRef": key_of("ConfigMap")},
                },
            },
        },
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_way_to_write_a_path_reaches_the_same_value() {
        for text in [r"a[1].b\.c", r"a.1.b\.c", "/a/1/b.c"] {
            let mut body = json!({"a": [0, {}]});
            Path::parse(text).unwrap().place(&mut body, json!("x")).unwrap();
            assert_eq!(body, json!({"a": [0, {"b.c": "x"}]}), "{text}");
        }
    }

    #[test]
    fn a_path_never_grows_a_list_or_replaces_a_structure() {
        for text in ["a[2]", "a.x", "a", "text.deeper", "absent[0]"] {
            let mut body = json!({"a": [0], "text": "t"});
            assert!(Path::parse(text).unwrap().place(&mut body, json!("x")).is_err(), "{text}");
        }
        for text in ["", "a..b", "/", "a\\", &"a.".repeat(100)] {
            assert_eq!(Path::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_written_path_reads_back(steps in prop::collection::vec(r"[a-c0.~/\[\]\\é]{1,4}", 1..5)) {
            let path = Path(steps);
            prop_assert_eq!(Path::parse(&path.to_string()), Some(path));
        }
    }
}
