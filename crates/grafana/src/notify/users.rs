//! Who refers to a contact point or a timing. Grafana refuses the delete, and does not say.

use std::time::Instant;

use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::{Failure, reason};
use serde::Deserialize;
use serde_json::Value;

use crate::client::{Client, RULES};
use crate::json;

/// The most users that a message names.
const MAX_NAMED: usize = 5;

/// A contact point or a timing, by name.
#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    ContactPoint(&'a str),
    Timing(&'a str),
}

impl Named<'_> {
    /// Whether a route, or a rule's notification settings, name it.
    pub fn is_named_by(self, settings: &Value) -> bool {
        match self {
            Self::ContactPoint(name) => settings["receiver"] == name,
            Self::Timing(name) => ["mute_time_intervals", "active_time_intervals"]
                .iter()
                .any(|field| json::items(&settings[field]).iter().any(|each| each == name)),
        }
    }
}

#[derive(Deserialize)]
struct Rule {
    #[serde(default)]
    title: String,
    #[serde(default)]
    notification_settings: Value,
}

impl Client<'_> {
    /// Fails as `InUse` while a route or a rule refers to `named`.
    pub(super) async fn require_unused(&self, named: Named<'_>) -> Result<(), Failure> {
        let now = Instant::now();
        let fetch = async {
            let mut rules: Vec<Rule> = self.json(Request::get(RULES).items_at(1)).await?;
            rules.retain(|rule| rule.notification_settings.is_object());
            Ok(rules)
        };
        let rules = self.state::<Shared<Vec<Rule>>>().get(now, fetch).await?;
        let mut users = self.tree(now).await?.users(named);
        let using = rules.iter().filter(|rule| named.is_named_by(&rule.notification_settings));
        users.extend(using.map(|rule| format!("the alert rule {:?}", rule.title)));
        users.sort();
        users.dedup();
        if users.is_empty() {
            return Ok(());
        }
        let more =
            if users.len() > MAX_NAMED { format!(" and {} more", users.len() - MAX_NAMED) } else { String::new() };
        users.truncate(MAX_NAMED);
        let what = match named {
            Named::ContactPoint(name) => format!("the contact point {name:?}"),
            Named::Timing(name) => format!("the mute timing {name:?}"),
        };
        let message =
            format!("{what} is still used by {}{more}; it is deleted once they no longer name it", users.join(", "));
        Err(Failure::recoverable(reason::IN_USE, message))
    }
}
