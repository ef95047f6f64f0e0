//! Finds the credentials in the body of a channel or an auth domain.
//!
//! They are told by the name of their field, in either API's spelling, so that the fields of
//! channel types that Bowline has never heard of are covered too.

use bowline_engine::compare::MASK;
use serde_json::{Value, json};

use bowline_engine::values::Path;

/// What a server that withholds credentials returns in place of one.
pub const WITHHELD: &str = "<secret>";

pub fn is_credential(field: &str) -> bool {
    const ENDINGS: [&str; 8] =
        ["url", "key", "token", "password", "secret", "credentials", "httpheaders", "serviceaccountjson"];
    let field = field.replace('_', "").to_lowercase();
    // These two are links shown in a notification. Any other address may hold a token.
    let is_link = matches!(field.as_str(), "clienturl" | "iconurl");
    field == "pat" || (!is_link && ENDINGS.iter().any(|ending| field.ends_with(ending)))
}

/// Each credential in `body`, and where it is.
pub fn find(body: &Value) -> Vec<(Path, String)> {
    let mut found = Vec::new();
    walk(body, false, &mut Vec::new(), &mut found);
    found
}

fn walk(value: &Value, secret: bool, steps: &mut Vec<String>, found: &mut Vec<(Path, String)>) {
    let parts: Vec<(String, &Value)> = match value {
        Value::String(text) if secret && !text.is_empty() => {
            return found.push((Path(steps.clone()), text.clone()));
        }
        Value::Array(items) => items.iter().enumerate().map(|(i, item)| (i.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        _ => return,
    };
    for (step, part) in parts {
        let secret = secret || is_credential(&step);
        steps.push(step);
        walk(part, secret, steps, found);
        steps.pop();
    }
}

/// Masks the value at a JSON pointer, if there is one.
pub fn mask(body: &mut Value, pointer: &str) {
    if let Some(value) = body.pointer_mut(pointer) {
        *value = json!(MASK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_found_in_either_spelling_and_nothing_else_is() {
        let body = json!({
            "name": "shown",
            "config": {"spec": {"clientId": "shown", "clientSecret": "1", "webhookUrl": "2"}},
            "webhook_configs": [{"url": "3", "http_config": {
                "authorization": {"type": "shown", "credentials": "4"},
                "http_headers": {"X-Auth": {"values": ["5"]}},
            }}],
            "pagerduty_configs": [{"routing_key": "6", "client_url": "shown", "url": ""}],
            "auth": {"pat": "7", "compat": "shown"},
        });
        let mut found: Vec<_> = find(&body).into_iter().map(|(_, value)| value).collect();
        found.sort();
        assert_eq!(found, ["1", "2", "3", "4", "5", "6", "7"]);
    }
}
