//! Channels: Alertmanager receivers in the older generation, typed in the newer.
//!
//! A row holds `receiver` or `config`. After an upgrade, only a webhook's address is carried over.

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, is_label, require, strict};
use super::{Generation, Kind, State, each, fill, items, pick, text};

/// Each kind, its required field, and its others.
const TYPED: [(&str, &str, &str); 8] = [
    ("webhook", "url", "username password bearerToken"),
    ("slack", "apiUrl", "channel title titleLink pretext text fallback footer color fields actions"),
    ("email", "to", "html headers"),
    ("pagerduty", "routingKey", "url source client clientUrl description severity component group class details"),
    ("opsgenie", "apiKey", "apiUrl message description source priority details"),
    ("msteams", "webhookUrl", "title text"),
    ("googlechat", "webhookUrl", "title text"),
    ("telegram", "botToken", "chatId message messageThreadId apiUrl disableNotifications"),
];

/// Each list of a receiver, and the field that its items need.
const RECEIVERS: [(&str, &str); 7] = [
    ("webhook_configs", "url"),
    ("slack_configs", "api_url"),
    ("email_configs", "to"),
    ("pagerduty_configs", "routing_key"),
    ("opsgenie_configs", "api_key"),
    ("msteamsv2_configs", "webhook_url"),
    ("googlechat_configs", "webhook_url"),
];

pub fn channel(state: &State, body: &Value, old: Option<&Value>) -> Result<Value> {
    let typed = state.generation == Generation::Newer;
    let row = if typed { typed_channel(state, body, old)? } else { receiver(body, old)? };
    require(row["displayName"] != "default-receiver", "the name default-receiver is reserved")?;
    let taken = ["name", "displayName"].iter().any(|field| state.has(Kind::NotificationChannel, field, &row[field]));
    match (old.is_none() && taken, typed && state.quirks.channel_conflicts) {
        (true, true) => Err(Refusal::new(409, "already_exists", "the channel already exists")),
        (true, false) => Err(Refusal::new(400, "alertmanager_config_conflict", "the receiver name has to be unique")),
        (false, _) => Ok(row),
    }
}

/// Like the real server, quotes an address that it refuses.
fn check_address(field: &str, value: &Value) -> Result {
    let address = text(value);
    require(!address.is_empty(), &format!("{field} is required"))?;
    let fine = !field.to_lowercase().ends_with("url") || address.starts_with("http");
    require(fine, &format!("parse {address:?}: unsupported scheme"))
}

fn typed_channel(state: &State, body: &Value, old: Option<&Value>) -> Result<Value> {
    strict(body, if old.is_some() { "config" } else { "name generateName displayName config" })?;
    let mut config = body["config"].clone();
    strict(&config, "kind spec")?;
    let known = TYPED.iter().find(|(kind, ..)| config["kind"] == *kind);
    let (kind, needed, others) = known.ok_or_else(|| Refusal::invalid("unknown notification channel kind"))?;
    strict(&config["spec"], &format!("sendResolved {needed} {others}"))?;
    check_address(needed, &config["spec"][needed])?;
    if state.quirks.fills_channel_defaults {
        let title = format!("{{{{ template \"{kind}.default.title\" . }}}}");
        fill(
            &mut config["spec"],
            &pick(&json!({"sendResolved": true, "title": title}), &format!("sendResolved {others}")),
        );
    }
    let mut row = pick(old.unwrap_or(body), "name displayName");
    require(is_label(text(&row["name"])), "name must be a DNS-1123 label")?;
    fill(&mut row, &json!({"displayName": body["name"]}));
    row["config"] = config;
    Ok(row)
}

fn receiver(body: &Value, old: Option<&Value>) -> Result<Value> {
    let name = &body["name"];
    if old.is_some_and(|old| old["displayName"] != *name) {
        return Err(Refusal::new(400, "alertmanager_channel_name_mismatch", "cannot update channel name"));
    }
    let found = RECEIVERS.iter().find(|(list, _)| !items(&body[list]).is_empty());
    let (list, needed) = found.ok_or_else(|| Refusal::invalid("the channel must have a notifier"))?;
    let kind = list.trim_end_matches("_configs");
    let stock = |part: &str| format!("{{{{ template \"{kind}.default.{part}\" . }}}}");
    let defaults = match kind {
        "webhook" => json!({"url_file": "", "max_alerts": 0, "timeout": 0}),
        "slack" => json!({
            "username": stock("username"), "title": stock("title"), "text": stock("text"), "icon_url": stock("iconurl"),
            "color": "{{ if eq .Status \"firing\" }}danger{{ else }}good{{ end }}", "timeout": 0,
        }),
        "email" => json!({"html": stock("html"), "smarthost": "", "threading": {}}),
        "pagerduty" => json!({"client": stock("client"), "details": {"firing": "{{ .Alerts.Firing | toJson }}"}}),
        "opsgenie" => json!({"message": stock("message"), "description": stock("description")}),
        _ => json!({"title": stock("title"), "text": stock("text")}),
    };
    let mut receiver = pick(body, &format!("name {list}"));
    for config in each(&mut receiver, &format!("/{list}")) {
        check_address(needed, &config[needed])?;
        fill(config, &defaults);
        fill(config, &json!({"send_resolved": false}));
        if let Some(http) = config.get_mut("http_config") {
            let tls = json!({"insecure_skip_verify": false});
            fill(http, &json!({"tls_config": tls, "follow_redirects": true, "enable_http2": true, "proxy_url": null}));
        }
    }
    let generated = format!("{kind}-{}", crate::random_name(8));
    Ok(
        json!({"name": old.map_or(&*generated, |old| text(&old["name"])), "displayName": name, "type": kind, "receiver": receiver}),
    )
}

/// A row as a read gives it, credentials and all.
pub fn view(state: &State, row: &Value) -> Value {
    if state.generation == Generation::Older {
        let mut view = pick(row, "id createdAt updatedAt type");
        (view["name"], view["data"]) = (row["displayName"].clone(), json!(row["receiver"].to_string()));
        return view;
    }
    let mut view = pick(row, "id createdAt updatedAt name displayName config");
    if view["config"].is_null() {
        view["config"] = json!({"kind": row["type"], "spec": pick(&row["receiver"]["webhook_configs"][0], "url")});
    }
    if state.withholds_credentials {
        let needed = TYPED.iter().find(|(kind, ..)| view["config"]["kind"] == *kind && *kind != "email");
        if let Some((_, credential, _)) = needed {
            view["config"]["spec"][credential] = json!("<secret>");
        }
    }
    view
}
