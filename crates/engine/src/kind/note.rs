//! Typed keys into the `notes` of a desired or an observed object.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// One thing that an adapter notes about an object. Declare each as a constant, so that the code
/// that writes it and the code that reads it cannot disagree on its name or its type.
pub struct Note<T>(&'static str, PhantomData<fn() -> T>);

impl<T: Serialize + DeserializeOwned> Note<T> {
    /// The note with this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// A copy of the note, if it was made.
    pub fn get(&self, notes: &Value) -> Option<T> {
        T::deserialize(notes.get(self.0)?).ok()
    }

    /// Makes the note. `None` makes none.
    pub fn set(&self, notes: &mut Value, value: impl Into<Option<T>>) {
        if let Some(value) = value.into().and_then(|value| serde_json::to_value(value).ok()) {
            put(notes, self.0, value);
        }
    }
}

impl Note<String> {
    /// The note, without a copy.
    pub fn text<'a>(&self, notes: &'a Value) -> Option<&'a str> {
        notes[self.0].as_str()
    }
}

impl Note<Value> {
    /// The note, without a copy; null if it was not made.
    pub fn value<'a>(&self, notes: &'a Value) -> &'a Value {
        &notes[self.0]
    }

    /// Makes the note, without a copy.
    pub fn put(&self, notes: &mut Value, value: Value) {
        put(notes, self.0, value);
    }
}

fn put(notes: &mut Value, name: &str, value: Value) {
    match notes {
        Value::Object(all) => drop(all.insert(name.to_owned(), value)),
        _ => *notes = Value::from_iter([(name, value)]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDER: Note<String> = Note::new("folder");
    const VERSION: Note<u64> = Note::new("version");

    #[test]
    fn notes_come_back_as_they_were_made_and_do_not_disturb_each_other() {
        let mut notes = Value::Null;
        VERSION.set(&mut notes, None);
        assert_eq!((VERSION.get(&notes), FOLDER.text(&notes)), (None, None));
        FOLDER.set(&mut notes, "shop".to_owned());
        VERSION.set(&mut notes, 7);
        assert_eq!((VERSION.get(&notes), FOLDER.text(&notes)), (Some(7), Some("shop")));
    }
}
