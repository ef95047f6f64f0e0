//! Notification channels, through either of SigNoz's two channel APIs.
//!
//! The first takes an Alertmanager receiver; the second, from SigNoz 0.142, a typed
//! configuration. A template may be in either format, and is translated for the API at hand. A
//! channel's natural key is its display name: both APIs have it, and rules refer to it. A template
//! that gives only `name` also finds the channel of that name, as it does for the SigNoz Operator.

mod delivery;
mod receiver;

use std::collections::HashMap;

use async_trait::async_trait;
use bowline_engine::adapter::Note;
use bowline_engine::compare::Difference;
use bowline_engine::shared::Shared;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Call, Failure, Inputs, Observed, reason};
use serde_json::{Value, json};

use super::{Draft, Facts, Object, Sending, list_whole, remove, text};
use crate::api::{self, Cursor, Rows};
use crate::credentials;
use crate::schemas::channel::notification_channel;
use crate::shape::Shape;
use crate::template::{Template, label};

/// The name of a channel whose spec knows it by that alone.
const NAME: Note<String> = Note::new("name");

const RECEIVERS: &str = "/api/v1/channels";
const CHANNELS: &str = "/api/v2/notification_channels";
const PAGE: usize = 200;
const MAX_PAGES: usize = 500;

pub struct NotificationChannel;

/// The channel API that a connection's server is spoken to in.
#[derive(Clone, Copy, PartialEq)]
enum Api {
    Receivers,
    Channels,
}

impl Api {
    /// The newer API if it is served. Asked once per drift check, so that an upgrade is noticed.
    async fn of(call: &Call) -> Result<Self, Failure> {
        let probe = async {
            let answer = api::ask(call, Cursor::default().request(CHANNELS, 1)).await?;
            if answer.is_unrouted() {
                // A gateway's error page looks the same, so the older API has to prove itself.
                list_whole(call, RECEIVERS).await.map(|_| Self::Receivers)
            } else {
                answer.data().map(|_| Self::Channels)
            }
        };
        Ok(*call.remote.state::<Shared<Self>>().get(call.since, probe).await?)
    }

    fn route(self) -> &'static str {
        match self {
            Self::Receivers => RECEIVERS,
            Self::Channels => CHANNELS,
        }
    }

    /// `body` in this API's format.
    fn translate(self, body: Value) -> Result<Value, Failure> {
        let translated = match (self, is_receiver(&body)) {
            (Self::Receivers, false) => receiver::from_channel(&body),
            (Self::Channels, true) => receiver::to_channel(&body),
            _ => Ok(body),
        };
        translated.map_err(|cause| Failure::terminal(reason::REJECTED, cause.to_string()))
    }
}

/// The display name of each channel, by its name. A name that is some channel's display name is
/// left out, since it means that channel.
struct DisplayNames(HashMap<String, String>);

impl DisplayNames {
    async fn fetch(call: &Call) -> Result<Self, Failure> {
        let (mut names, mut cursor) = (HashMap::new(), None);
        for _ in 0..MAX_PAGES {
            let Rows { rows, next, .. } = NotificationChannel.list(call, cursor.as_deref()).await?;
            let pairs = rows.iter().filter_map(|row| text(&row["name"]).zip(text(&row["displayName"])));
            names.extend(pairs.map(|(name, shown)| (name.to_owned(), shown.to_owned())));
            cursor = next;
            if cursor.is_none() {
                let shown: Vec<_> = names.values().cloned().collect();
                shown.iter().for_each(|shown| drop(names.remove(shown)));
                return Ok(Self(names));
            }
        }
        Err(Failure::backend("SigNoz's list of channels does not end"))
    }
}

fn is_receiver(body: &Value) -> bool {
    body.as_object().is_some_and(|fields| fields.keys().any(|field| field.ends_with("_configs")))
}

/// Drops from `observed` what `desired` is silent on, since the server fills in defaults that
/// differ between releases. A credential is never a default, so it stays.
fn drop_defaults(desired: &Value, observed: &mut Value) {
    match observed {
        Value::Object(fields) => fields.retain(|name, value| match desired.get(name) {
            Some(stated) => {
                drop_defaults(stated, value);
                true
            }
            None => !credentials::find(&json!({name: value})).is_empty(),
        }),
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(index, item)| drop_defaults(&desired[index], item));
        }
        _ => {}
    }
}

#[async_trait]
impl Object for NotificationChannel {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "NotificationChannel",
            plural: "notificationchannels",
            noun: "channel",
            description: "Where SigNoz sends notifications: a webhook, Slack, PagerDuty and others.",
            shape: notification_channel,
            route: CHANNELS,
            title: "/displayName",
            holds_credentials: true,
            ..Facts::USUAL
        }
    }

    fn tooling(&self) -> &'static dyn Tooling {
        &super::review::Channels
    }

    fn complete(&self, template: &mut Template, name: &str) {
        template.default_to("name", label(name));
    }

    fn is_described(&self, body: &Value) -> bool {
        !is_receiver(body)
    }

    async fn extend(&self, draft: &mut Draft, spec: &Value, _: &Inputs<'_>) -> Result<(), Failure> {
        if !is_receiver(&draft.body) {
            // `name` counts only in a create, and the older API has no place for it.
            remove(&mut draft.meaning, "name");
            draft.meaning["displayName"] = json!(self.natural_key(&draft.body));
            // A name that we made up is no claim on a channel that happens to have it.
            let stated = Template::within(spec).is_ok_and(|it| it.fields.get("name").and_then(text).is_some());
            if stated && text(&draft.body["displayName"]).is_none() {
                NAME.set(&mut draft.notes, text(&draft.body["name"]).map(str::to_owned));
            }
        }
        Ok(())
    }

    fn natural_key(&self, body: &Value) -> Option<String> {
        text(&body["displayName"]).or(text(&body["name"])).map(str::to_owned)
    }

    async fn resolve_natural_key(&self, call: &Call, notes: &Value) -> Result<Option<String>, Failure> {
        let Some(name) = NAME.text(notes) else { return Ok(None) };
        if Api::of(call).await? == Api::Receivers {
            return Ok(None);
        }
        let names = call.remote.state::<Shared<DisplayNames>>().get(call.since, DisplayNames::fetch(call)).await?;
        Ok(names.0.get(name).cloned())
    }

    fn content(&self, _: &Shape, row: Value) -> Value {
        match row["data"].as_str() {
            Some(receiver) => serde_json::from_str(receiver).unwrap_or_default(),
            None => json!({"displayName": row["displayName"], "config": row["config"]}),
        }
    }

    fn align(&self, shape: &Shape, desired: &mut Value, observed: &mut Value) {
        let api = if is_receiver(observed) { Api::Receivers } else { Api::Channels };
        if let Ok(mut translated) = api.translate(desired.clone()) {
            if api == Api::Channels {
                // Neither name can change, and one of them found the channel.
                remove(&mut translated, "name");
                remove(&mut translated, "displayName");
            }
            // Before the meaning is taken, a stated `false` still shows that it was stated.
            drop_defaults(&translated, observed);
            *desired = shape.meaning(&translated);
            *observed = shape.meaning(observed);
            delivery::align(desired, observed);
        }
    }

    fn decides(&self, _: &Shape, difference: &Difference) -> bool {
        delivery::decides(difference)
    }

    fn export(&self, body: &mut Value, _spec: &mut Value) {
        if let Ok(mut channel) = Api::Channels.translate(body.clone()) {
            remove(&mut channel, "name");
            *body = channel;
        }
    }

    async fn get(&self, call: &Call, id: &str) -> Result<Option<Value>, Failure> {
        api::get(call, Api::of(call).await?.route(), id).await
    }

    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Rows, Failure> {
        if Api::of(call).await? == Api::Receivers {
            return list_whole(call, RECEIVERS).await;
        }
        let cursor = Cursor::parse(cursor);
        cursor.rows(api::ask(call, cursor.request(CHANNELS, PAGE)).await?.data()?, "channels")
    }

    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        let api = Api::of(call).await?;
        api::post(call, api.route(), &api.translate(sending.body)?).await
    }

    async fn update(&self, call: &Call, id: &str, sending: Sending<'_>) -> Result<(), Failure> {
        let api = Api::of(call).await?;
        let body = api.translate(sending.body)?;
        let body = if api == Api::Channels { json!({"config": body["config"]}) } else { body };
        api::put(call, api.route(), id, &body).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        api::delete(call, Api::of(call).await?.route(), &current.id).await
    }
}
