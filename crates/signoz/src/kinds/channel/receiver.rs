//! Translates between a typed channel and an Alertmanager receiver, or refuses. A setting is
//! never dropped on the way.

use serde_json::{Map, Value, json};

use crate::kinds::{items, text};
use crate::schemas::channel::notification_channel;
use crate::shape::{Flaw, open};
use crate::template::label;

/// The kinds that both APIs have, and the list of a receiver that holds each.
const KINDS: [(&str, &str); 7] = [
    ("webhook", "webhook_configs"),
    ("slack", "slack_configs"),
    ("email", "email_configs"),
    ("pagerduty", "pagerduty_configs"),
    ("opsgenie", "opsgenie_configs"),
    ("msteams", "msteamsv2_configs"),
    ("googlechat", "googlechat_configs"),
];

/// Fields whose keys are the user's own text.
const FREE_FORM: [&str; 2] = ["details", "headers"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Untranslatable {
    #[error("a channel of kind {0:?} needs the channel API of SigNoz 0.142 or later")]
    Kind(String),
    #[error(
        "this SigNoz takes one destination per channel, of a known kind; write the template with config.kind and config.spec"
    )]
    Destinations,
    #[error("this SigNoz has no setting like the receiver's {0}; write the template with config.kind and config.spec")]
    Setting(String),
}

pub fn from_channel(channel: &Value) -> Result<Value, Untranslatable> {
    let kind = channel["config"]["kind"].as_str().unwrap_or_default();
    let list = KINDS.iter().find_map(|(known, list)| (*known == kind).then_some(*list));
    let list = list.ok_or_else(|| Untranslatable::Kind(kind.to_owned()))?;
    let mut config = respell(channel["config"]["spec"].as_object().unwrap_or(&Map::new()), snake_case);
    if kind == "webhook" {
        let mut take = |field| config.remove(field).filter(|value| text(value).is_some());
        let (username, password, token) = (take("username"), take("password"), take("bearer_token"));
        let mut http = Map::new();
        if username.is_some() || password.is_some() {
            http.insert("basic_auth".into(), json!({"username": username, "password": password}));
        }
        if token.is_some() {
            http.insert("authorization".into(), json!({"type": "Bearer", "credentials": token}));
        }
        if !http.is_empty() {
            config.insert("http_config".into(), Value::Object(http));
        }
    }
    let name = text(&channel["displayName"]).or(text(&channel["name"]));
    Ok(json!({"name": name, list: [config]}))
}

pub fn to_channel(receiver: &Value) -> Result<Value, Untranslatable> {
    let lists = receiver.as_object().into_iter().flatten().filter(|(field, _)| field.ends_with("_configs"));
    let destinations: Vec<_> =
        lists.flat_map(|(list, configs)| items(configs).iter().map(move |config| (list, config))).collect();
    let [(list, config)] = destinations[..] else { return Err(Untranslatable::Destinations) };
    let kind = KINDS.iter().find_map(|(kind, known)| (known == list).then_some(*kind));
    let kind = kind.ok_or(Untranslatable::Destinations)?;

    let mut stated = open().meaning(config).as_object().cloned().unwrap_or_default();
    stated.retain(|_, value| !is_stock_template(value));
    // Alertmanager reads silence as false, whereas the typed API has a default for each kind.
    stated.entry("send_resolved").or_insert(json!(false));
    if let Some(Value::Object(http)) = stated.remove("http_config") {
        stated.extend(credentials_of(http)?);
    }
    let name = receiver["name"].as_str().unwrap_or_default();
    let config = json!({"kind": kind, "spec": respell(&stated, camel_case)});
    let channel = json!({"name": label(name), "displayName": name, "config": config});
    let mut misfits = notification_channel().misfits(&channel).into_iter();
    match misfits.find(|misfit| matches!(misfit.flaw, Flaw::NewField { .. } | Flaw::Misspelt(_))) {
        Some(misfit) => Err(Untranslatable::Setting(snake_case(misfit.path.trim_start_matches("config.spec.")))),
        None => Ok(channel),
    }
}

/// The typed API's three fields for what a receiver keeps in `http_config`.
fn credentials_of(http: Map<String, Value>) -> Result<Map<String, Value>, Untranslatable> {
    let mut fields = Map::new();
    for (setting, value) in http {
        match (setting.as_str(), value) {
            ("follow_redirects" | "enable_http2", _) => {}
            ("basic_auth", Value::Object(pair)) => fields.extend(pair),
            ("authorization", value) if text(&value["type"]).is_none_or(|t| t.eq_ignore_ascii_case("bearer")) => {
                fields.insert("bearer_token".into(), value["credentials"].clone());
            }
            _ => return Err(Untranslatable::Setting(format!("http_config.{setting}"))),
        }
    }
    Ok(fields)
}

/// Whether `value` is one of Alertmanager's defaults, such as `{{ template "slack.default.text" . }}`.
fn is_stock_template(value: &Value) -> bool {
    let name = value.as_str().and_then(|text| text.strip_prefix("{{ template \"")?.strip_suffix("\" . }}"));
    name.is_some_and(|name| name.contains(".default.") && !name.contains(' '))
}

fn respell(fields: &Map<String, Value>, spell: fn(&str) -> String) -> Map<String, Value> {
    fn within(value: &Value, spell: fn(&str) -> String) -> Value {
        match value {
            Value::Object(fields) => Value::Object(respell(fields, spell)),
            Value::Array(items) => items.iter().map(|item| within(item, spell)).collect(),
            other => other.clone(),
        }
    }
    let field = |(name, value): (&String, &Value)| {
        (spell(name), if FREE_FORM.contains(&name.as_str()) { value.clone() } else { within(value, spell) })
    };
    fields.iter().map(field).collect()
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(kind: &str, spec: Value) -> Value {
        json!({"name": "on-call", "displayName": "on-call", "config": {"kind": kind, "spec": spec}})
    }

    #[test]
    fn a_channel_survives_the_round_trip() {
        for channel in [
            channel("webhook", json!({"url": "u", "bearerToken": "t", "sendResolved": true})),
            channel("webhook", json!({"url": "u", "username": "a", "password": "b", "sendResolved": false})),
            channel("pagerduty", json!({"routingKey": "k", "details": {"myKey": "v"}, "sendResolved": true})),
            channel(
                "slack",
                json!({"apiUrl": "u", "sendResolved": true, "actions": [
                    {"type": "button", "text": "t", "confirm": {"text": "?", "okText": "ok"}},
                ]}),
            ),
        ] {
            assert_eq!(to_channel(&from_channel(&channel).unwrap()), Ok(channel));
        }
    }

    #[test]
    fn a_bearer_token_becomes_an_authorization_header() {
        assert_eq!(
            from_channel(&channel("webhook", json!({"url": "u", "bearerToken": "t"}))),
            Ok(json!({"name": "on-call", "webhook_configs": [
                {"url": "u", "http_config": {"authorization": {"type": "Bearer", "credentials": "t"}}},
            ]}))
        );
    }

    #[test]
    fn what_the_other_api_cannot_hold_is_refused_and_not_dropped() {
        let refusal = |config: Value| to_channel(&json!({"name": "a", "webhook_configs": config})).unwrap_err();
        assert_eq!(refusal(json!([{"url": "u"}, {"url": "v"}])), Untranslatable::Destinations);
        assert_eq!(refusal(json!([{"url": "u", "max_alerts": 3}])), Untranslatable::Setting("max_alerts".into()));
        assert_eq!(
            refusal(json!([{"url": "u", "http_config": {"proxy_url": "p"}}])),
            Untranslatable::Setting("http_config.proxy_url".into())
        );
        assert_eq!(from_channel(&channel("jira", json!({}))), Err(Untranslatable::Kind("jira".into())));
    }
}
