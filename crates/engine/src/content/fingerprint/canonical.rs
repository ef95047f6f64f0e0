//! The bytes that are hashed for a piece of JSON: the same whatever its key order and formatting,
//! and whether it comes as text or as a tree.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// A text's tag and length.
const HEADER: usize = 9;

/// Takes in JSON as a [`DeserializeSeed`].
#[derive(Default)]
pub(super) struct Canonical {
    pub bytes: Vec<u8>,
    /// The fields so far of the objects that are open, outermost first.
    fields: Vec<Field>,
}

/// Where a field starts, where its value does, and where it ends.
struct Field(usize, usize, usize);

impl Canonical {
    pub fn text(&mut self, tag: u8, text: &str) {
        let [a, b, c, d, e, f, g, h] = (text.len() as u64).to_be_bytes();
        self.bytes.extend([tag, a, b, c, d, e, f, g, h]);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Orders the fields from the `first` on by key. Of those with one key, the last counts.
    fn close_object(&mut self, first: usize) {
        let (bytes, fields) = (&mut self.bytes, &mut self.fields[first..]);
        let key = |Field(start, value, _): &Field| &bytes[start + HEADER..*value];
        if !fields.is_sorted_by(|a, b| key(a) < key(b)) {
            let start = fields[0].0;
            fields.sort_by_key(key);
            let kept = fields.chunk_by(|a, b| key(a) == key(b)).filter_map(<[Field]>::last);
            let ordered = kept.map(|Field(start, _, end)| &bytes[*start..*end]).collect::<Vec<_>>().concat();
            bytes.truncate(start);
            bytes.extend_from_slice(&ordered);
        }
        self.fields.truncate(first);
        self.bytes.push(b'}');
    }
}

impl<'de> DeserializeSeed<'de> for &mut Canonical {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Canonical {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.bytes.push(b'0');
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.bytes.push(if flag { b't' } else { b'f' });
        Ok(())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.text(b'n', &number.to_string());
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.text(b'n', &number.to_string());
        Ok(())
    }

    /// Writes 1.0 as 1, as Go servers and the API server do.
    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.text(b'n', &number.to_string());
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.text(b's', text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.bytes.push(b'[');
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.bytes.push(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.bytes.push(b'{');
        let (first, mut start) = (self.fields.len(), self.bytes.len());
        while fields.next_key_seed(&mut *self)?.is_some() {
            self.bytes[start] = b'k';
            let value = self.bytes.len();
            fields.next_value_seed(&mut *self)?;
            self.fields.push(Field(start, value, self.bytes.len()));
            start = self.bytes.len();
        }
        self.close_object(first);
        Ok(())
    }
}
