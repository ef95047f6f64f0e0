//! Reads records from a JSON reply, keeping numbers exactly as they were written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Error;
use super::records::{Mapping, Reader, Records};

type Object<'a> = HashMap<String, &'a RawValue>;

/// Reads the array at `path`, a dotted list of keys that is empty for the root.
pub(super) fn read(body: &[u8], path: &str, mapping: &Mapping) -> Result<Records, Error> {
    let text = bowline_engine::inputs::decode(body);
    let body = text.as_deref().map_or(body, str::as_bytes);
    // The parser's own message may quote the body, so only its position is kept.
    let mut at: &RawValue =
        serde_json::from_slice(body).map_err(|error| Error::NotJson { line: error.line(), column: error.column() })?;
    let no_array = || Error::NoArray(path.to_owned());
    for key in path.split('.').filter(|key| !key.is_empty()) {
        let object: Object = serde_json::from_str(at.get()).map_err(|_| no_array())?;
        at = object.get(key).copied().ok_or_else(no_array)?;
    }
    let mut rows = Rows { reader: Reader::new(mapping), refusal: None };
    match serde_json::Deserializer::from_str(at.get()).deserialize_seq(&mut rows) {
        Ok(()) => Ok(rows.reader.finish()),
        Err(_) => Err(rows.refusal.unwrap_or_else(no_array)),
    }
}

/// Visits the array's elements one by one, so that a cap stops the work early.
struct Rows<'a> {
    reader: Reader<'a>,
    refusal: Option<Error>,
}

impl<'de> Visitor<'de> for &mut Rows<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<&RawValue>()? {
            let record: Object = serde_json::from_str(element.get()).unwrap_or_default();
            if let Err(refusal) = self.reader.push(|name| scalar(record.get(name)?)) {
                self.refusal = Some(refusal);
                return Err(de::Error::custom("over a cap"));
            }
        }
        Ok(())
    }
}

fn scalar(value: &RawValue) -> Option<Cow<'_, str>> {
    let text = value.get();
    match text.bytes().next()? {
        b'"' => serde_json::from_str(text).ok().map(Cow::Owned),
        b'{' | b'[' | b'n' => None,
        _ => Some(Cow::Borrowed(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::MAX_RECORDS;

    fn records(body: &str, path: &str) -> Result<Records, Error> {
        let mapping = Mapping {
            collector_id_field: "host".into(),
            attribute_fields: [("value".into(), "v".into())].into(),
            required_keys: vec!["ok".into()],
        };
        read(body.as_bytes(), path, &mapping)
    }

    #[test]
    fn scalars_keep_their_exact_text() {
        for text in ["1234567", "18446744073709551617", "0.10", "-1e3", "true"] {
            let body = format!(r#"[{{"host": 7654321, "ok": 1, "v": {text} }}]"#);
            let found = records(&body, "").unwrap();
            assert_eq!(found.by_collector["7654321"].get("value"), Some(text));
        }
    }

    #[test]
    fn unusable_records_are_skipped_and_the_last_duplicate_wins() {
        let body = r#"{"data": {"items": [
            {"host": "a", "ok": 1, "v": "first"}, {"host": "a", "ok": 1, "v": "l\u00e4st"},
            {"ok": 1, "v": "no id"}, {"host": "b", "ok": null, "v": "not ok"},
            {"host": "c", "ok": 1, "v": {"nested": 1}}, 7, null]}}"#;
        let found = records(&format!("\u{feff}{body}\r\n"), "data.items").unwrap();
        assert_eq!((found.seen, found.by_collector.len()), (7, 1));
        assert_eq!(found.by_collector["a"].get("value"), Some("läst"));
    }

    #[test]
    fn a_reply_of_the_wrong_shape_is_an_error_that_quotes_none_of_it() {
        for (body, path) in [
            ("<html>hunter2</html>", ""),
            (r#""hunter2""#, ""),
            (r#"{"data": "hunter2"}"#, "data"),
            (r#"{"data": null}"#, "data"),
            (r#"{"hunter2": []}"#, "data"),
            (r#"[{"host": "hunter2""#, ""),
        ] {
            let message = records(body, path).unwrap_err().to_string();
            assert!(!message.contains("hunter2"), "{message}");
        }
    }

    #[test]
    fn too_many_records_are_refused() {
        let body = format!("[{}{{}}]", "{},".repeat(MAX_RECORDS));
        assert!(matches!(records(&body, ""), Err(Error::TooManyRecords)));
    }
}
