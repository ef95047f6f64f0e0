//! Builds a `Value` from JSON that may be deeper than serde_json's 128 levels.

use std::fmt;

use kube::core::ObjectMeta;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::MAX_DEPTH;

/// Reads a value as `Value` does, down to some depth. serde_json skips any depth without recursion.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    levels: usize,
    /// What lies deeper is parsed afresh, instead of being left out.
    resume: bool,
}

impl Tree {
    /// Puts null in place of every value within more than `levels` maps and lists.
    pub fn pruned_below(levels: usize) -> Self {
        Self { levels: levels + 1, resume: false }
    }
}

/// Reads a part of a Kubernetes object. One that is too deep is cut to one level over
/// [`MAX_DEPTH`], so that it is refused on its own and does not fail the list that it came in.
pub fn pruned<'de, D: Deserializer<'de>>(json: D) -> Result<Value, D::Error> {
    Tree::pruned_below(MAX_DEPTH).deserialize(json)
}

/// Reads metadata, whose `managedFields` are as deep as the object.
pub fn metadata<'de, D: Deserializer<'de>>(json: D) -> Result<ObjectMeta, D::Error> {
    ObjectMeta::deserialize(pruned(json)?).map_err(D::Error::custom)
}

/// Parses `json` whole. The caller bounds its depth.
pub(crate) fn parse_deep(json: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = Tree { levels: MAX_DEPTH, resume: true }.deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

impl<'de> DeserializeSeed<'de> for Tree {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        match self.levels.checked_sub(1) {
            Some(levels) => json.deserialize_any(Self { levels, ..self }),
            None if self.resume => {
                parse_deep(<&RawValue>::deserialize(json)?.get().as_bytes()).map_err(D::Error::custom)
            }
            None => IgnoredAny::deserialize(json).map(|_| Value::Null),
        }
    }
}

impl<'de> Visitor<'de> for Tree {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_string<E>(self, text: String) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = access.next_key()? {
            fields.insert(key, access.next_value_seed(self)?);
        }
        Ok(fields.into())
    }
}
