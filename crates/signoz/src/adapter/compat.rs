//! The status that signoz-operator wrote, which its users still get.

use bowline_engine::adapter::{Compat, Word};
use bowline_engine::reason;
use serde_json::{Map, Value, json};

pub(super) struct SigNozOperator;

impl Compat for SigNozOperator {
    fn id_fields(&self, id: Option<&str>) -> Map<String, Value> {
        let mut fields = Map::new();
        fields.insert("signozResource".to_owned(), id.map_or(Value::Null, |id| json!({"id": id})));
        if id.is_none() {
            fields.insert("observedHash".to_owned(), Value::Null);
        }
        fields
    }

    fn inherited(&self, status: &Value) -> Option<String> {
        status["signozResource"]["id"].as_str().filter(|id| !id.is_empty()).map(str::to_owned)
    }

    fn word(&self, word: Word) -> &'static str {
        match word.text() {
            reason::ID_MISMATCH => "SigNozResourceIDMismatch",
            other => other,
        }
    }
}
