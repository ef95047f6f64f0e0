//! `/contact-points`, where the object is one integration.

use serde_json::{Value, json};

use super::{Answer, Reply, Request, State, require_provenance};
use crate::grafana::json::{self, coded, plain, require, text};

const REDACTED: &str = "[REDACTED]";

/// A type, the setting that it needs, those that are secrets, and some others.
const TYPES: [(&str, &str, &[&str], &[&str]); 4] = [
    ("email", "/addresses", &[], &["addresses", "subject", "message", "singleEmail"]),
    ("pagerduty", "/integrationKey", &["/integrationKey"], &["integrationKey", "severity", "summary"]),
    ("slack", "/url", &["/url", "/token"], &["url", "token", "recipient", "title", "text"]),
    (
        "webhook",
        "/url",
        &["/password", "/hmacConfig/secret"],
        &["url", "username", "password", "hmacConfig", "title", "message"],
    ),
];

pub(super) fn email(name: &str) -> (String, Value) {
    let uid = json::slug(name);
    let settings = json!({"addresses": "<example@example.com>"});
    (
        uid.clone(),
        json!({"uid": uid, "name": name, "type": "email", "settings": settings, "disableResolveMessage": false}),
    )
}

fn secrets(integration: &Value) -> &'static [&'static str] {
    TYPES.iter().find(|(kind, ..)| integration["type"] == *kind).map_or(&[], |(_, _, secrets, _)| secrets)
}

fn redacted(integration: &Value) -> Value {
    let mut shown = integration.clone();
    for pointer in secrets(integration) {
        shown["settings"].pointer_mut(pointer).into_iter().for_each(|secret| *secret = REDACTED.into());
    }
    shown
}

impl State {
    pub(super) fn contact_point_api(&mut self, request: &Request, path: &[&str], provenance: &str) -> Answer {
        let stored = path.first().and_then(|uid| self.notifications.integrations.get(*uid)).cloned();
        match (request.method.as_str(), path, stored) {
            ("GET", [], _) => {
                let mut all = Vec::from_iter(self.notifications.integrations.values());
                all.retain(|it| request.param("name").is_none_or(|name| it["name"] == name));
                all.sort_by_key(|it| text(&it["name"]));
                json::ok(all.into_iter().map(redacted).collect())
            }
            ("POST", [], _) => {
                let sent = json::body(request)?;
                let uid = json::uid_or_new(&sent["uid"]);
                require(json::is_uid(&uid), || plain(400, "invalid object specification: invalid uid"))?;
                require(!self.notifications.integrations.contains_key(&uid), || {
                    coded(409, "alerting.notifications.contact-points.uidInUse", "the uid is in use")
                })?;
                self.store_integration(&uid, sent, &Value::Null, provenance)
            }
            ("PUT", [uid], Some(stored)) => {
                require_provenance(&stored, provenance)?;
                self.store_integration(uid, json::body(request)?, &stored, provenance)
            }
            ("PUT", [_], None) => Err(plain(404, "contact point not found")),
            ("DELETE", [uid], stored) => {
                let name = stored.as_ref().map_or(&Value::Null, |stored| &stored["name"]);
                if self.notifications.integrations.values().filter(|it| it["name"] == *name).count() == 1 {
                    let (by_route, by_rule) = self.is_referred_to(|settings| settings["receiver"] == *name);
                    let used =
                        |id: &str| coded(409, &format!("alerting.notifications.contact-points.{id}"), "it is in use");
                    require(!by_route, || used("referenced"))?;
                    require(!by_rule, || used("used-by-rule"))?;
                }
                self.notifications.integrations.remove(*uid);
                Ok(Reply::json(202, &json!({"message": "contactpoint deleted"})))
            }
            _ => json::no_route(),
        }
    }

    fn store_integration(&mut self, uid: &str, sent: Value, stored: &Value, provenance: &str) -> Answer {
        let invalid = |message: String| plain(400, &format!("invalid object specification: {message}"));
        let (kind, mut settings) = (text(&sent["type"]), sent["settings"].clone());
        let (_, needed, secrets, known) =
            TYPES.iter().find(|(name, ..)| *name == kind).ok_or_else(|| invalid(format!("unknown type '{kind}'")))?;
        require(settings.is_object() && !text(&sent["name"]).is_empty(), || {
            invalid("settings should not be empty".into())
        })?;
        for pointer in *secrets {
            if let Some(secret) = settings.pointer_mut(pointer).filter(|secret| *secret == REDACTED) {
                *secret = stored["settings"].pointer(pointer).cloned().unwrap_or_default();
            }
        }
        let given = settings.pointer(needed).map_or("", text);
        require(!given.is_empty(), || invalid(format!("could not find {needed} in settings")))?;
        // Grafana repeats a URL that it cannot parse.
        require(*needed != "/url" || given.starts_with("http"), || invalid(format!("invalid URL {given:?}")))?;
        if let Some(fields) = settings.as_object_mut().filter(|_| self.notifications.drops_unknown_settings) {
            fields.retain(|key, _| known.contains(&key.as_str()));
        }
        let integration = json!({
            "uid": uid, "name": sent["name"], "type": kind, "settings": settings, "provenance": provenance,
            "disableResolveMessage": sent["disableResolveMessage"] == true,
        });
        let reply = Reply::json(202, &redacted(&integration));
        self.notifications.integrations.insert(uid.to_owned(), integration);
        Ok(reply)
    }
}
