//! How SigNoz treats each kind. [`Object`]'s defaults are what most have in common.

mod accounts;
mod auth_domain;
mod channel;
mod dashboard;
mod planned_maintenance;
mod review;
mod role;
mod route_policy;
mod rule;
mod saved_view;
mod tooling;

pub use self::dashboard::Dashboard;

use async_trait::async_trait;
use bowline_engine::adapter::{Naming, Origin, Rename};
use bowline_engine::compare::Difference;
use bowline_engine::http::Request;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Call, Failure, Finding, Inputs, KindId, Observed};
use serde_json::Value;

use crate::api::{self, Rows};
use crate::shape::{Shape, open};
use crate::template::{Template, is_label};

/// Every kind, each before those that refer to it.
pub const ALL: [&dyn Object; 10] = [
    &dashboard::Dashboard,
    &saved_view::SavedView,
    &channel::NotificationChannel,
    &rule::Rule,
    &route_policy::RoutePolicy,
    &planned_maintenance::PlannedMaintenance,
    &role::Role,
    &accounts::User,
    &accounts::ServiceAccount,
    &auth_domain::AuthDomain,
];

/// What never varies about a kind.
pub struct Facts {
    pub kind: &'static str,
    pub plural: &'static str,
    pub noun: &'static str,
    pub description: &'static str,
    pub shape: fn() -> Shape,
    /// The collection.
    pub route: &'static str,
    /// The field by which an object is found.
    pub natural_key_field: &'static str,
    /// A JSON pointer to what the UI calls an object, if that is not its natural key.
    pub title: &'static str,
    pub naming: Naming,
    pub rename: Rename,
    /// Whether an object has room for our mark.
    pub marked: bool,
    /// Whether a summary in a list shows the mark.
    pub summary_has_mark: bool,
    /// Whether `updatedAt` moves with every change, so that a summary can prove there was none.
    pub stamps_every_change: bool,
    /// Whether a deleted object stays, with `status: deleted`.
    pub soft_deleted: bool,
    /// Whether a template may leave parts of the object to be changed in SigNoz.
    pub partial: bool,
    pub holds_credentials: bool,
}

impl Facts {
    /// An unmarked object with a unique `name` that cannot change.
    const USUAL: Self = Self {
        kind: "",
        plural: "",
        noun: "",
        description: "",
        shape: open,
        route: "",
        natural_key_field: "name",
        title: "/name",
        naming: Naming::ServerUnique,
        rename: Rename::Refused,
        marked: false,
        summary_has_mark: false,
        stamps_every_change: true,
        soft_deleted: false,
        partial: false,
        holds_credentials: false,
    };

    /// An object whose name is only a label to SigNoz: it may repeat, and change.
    const REPEATABLE: Self = Self { naming: Naming::ServerDuplicates, rename: Rename::InPlace, ..Self::USUAL };

    pub fn id(&self) -> KindId {
        KindId::new(crate::GROUP, crate::VERSION, self.kind, self.plural, true)
    }
}

/// A rendering under way. `body` and `meaning` are JSON objects.
pub struct Draft {
    /// What will be sent.
    pub body: Value,
    /// What is compared and fingerprinted.
    pub meaning: Value,
    /// Whatever else the kind's `create` and `update` need.
    pub notes: Value,
}

/// A finished [`Draft`], on its way to SigNoz.
pub struct Sending<'a> {
    /// The body of a create, with the mark.
    pub body: Value,
    pub meaning: &'a Value,
    pub notes: &'a Value,
    pub marked: bool,
}

/// One kind of SigNoz object. A "row" is an object as SigNoz returns it.
#[async_trait]
pub trait Object: Send + Sync {
    fn facts(&self) -> &'static Facts;

    /// What the commands need to know of the kind.
    fn tooling(&self) -> &'static dyn Tooling {
        &tooling::Usual
    }

    /// The name and schema of a field that the kind has beside its template.
    fn own_field(&self) -> Option<(&'static str, Value)> {
        None
    }

    /// The field of a body that stops the object from alerting while it is true.
    fn pause_switch(&self) -> Option<&'static str> {
        None
    }

    /// Fills in what a template may leave out. `name` is the resource's.
    fn complete(&self, _template: &mut Template, _name: &str) {}

    /// Whether the kind's shape is meant to describe `body`.
    fn is_described(&self, _body: &Value) -> bool {
        true
    }

    /// What SigNoz would refuse and the shape cannot tell. Paths start at the body.
    fn check(&self, _body: &Value) -> Vec<Finding> {
        Vec::new()
    }

    /// Adds what [`Object::own_field`] asks for.
    async fn extend(&self, _draft: &mut Draft, _spec: &Value, _inputs: &Inputs<'_>) -> Result<(), Failure> {
        Ok(())
    }

    /// The natural key in a body or a row.
    fn natural_key(&self, body: &Value) -> Option<String> {
        text(&body[self.facts().natural_key_field]).map(str::to_owned)
    }

    /// The natural key of the object that a draft with these notes means, if it is not the body's.
    async fn resolve_natural_key(&self, _call: &Call, _notes: &Value) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Whether SigNoz itself manages the row.
    fn origin(&self, _row: &Value) -> Origin {
        Origin::Unknown
    }

    /// The part of a row that a template can set.
    fn content(&self, shape: &Shape, mut row: Value) -> Value {
        retain_described(shape, &mut row);
        row
    }

    /// Reduces two meanings to the parts that can and should agree.
    fn align(&self, shape: &Shape, desired: &mut Value, _observed: &mut Value) {
        retain_described(shape, desired);
    }

    /// Whether a difference between two aligned meanings changes what the object does.
    fn decides(&self, shape: &Shape, difference: &Difference) -> bool {
        shape.decides(difference)
    }

    /// Makes a template of a meaning, moving into `spec` what belongs there.
    fn export(&self, _body: &mut Value, _spec: &mut Value) {}

    /// Removes our mark from a body or a row.
    fn take_mark(&self, _body: &mut Value) -> Option<String> {
        None
    }

    fn put_mark(&self, _body: &mut Value, _mark: &str) {}

    /// Whether this body leaves room for a mark.
    fn has_room(&self, _body: &Value) -> bool {
        true
    }

    async fn get(&self, call: &Call, id: &str) -> Result<Option<Value>, Failure> {
        api::get(call, self.facts().route, id).await
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Rows, Failure> {
        list_whole(call, self.facts().route).await
    }

    /// Creates the object and gives its id. A failure after the POST must be in doubt.
    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        api::post(call, self.facts().route, &sending.body).await
    }

    async fn update(&self, call: &Call, id: &str, sending: Sending<'_>) -> Result<(), Failure> {
        api::put(call, self.facts().route, id, &sending.body).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        api::delete(call, self.facts().route, &current.id).await
    }
}

async fn list_whole(call: &Call, route: &str) -> Result<Rows, Failure> {
    Rows::whole(api::ask(call, Request::get(route)).await?.data()?)
}

/// A list whose rows lack something that a read gives.
async fn list_summaries(call: &Call, route: &str) -> Result<Rows, Failure> {
    Ok(Rows { complete: false, ..list_whole(call, route).await? })
}

/// Text that is not empty.
fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// The items of a list; anything else has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn remove(body: &mut Value, field: &str) -> Option<Value> {
    body.as_object_mut()?.remove(field)
}

fn retain_described(shape: &Shape, body: &mut Value) {
    if let Value::Object(fields) = body {
        fields.retain(|name, _| shape.fields().iter().any(|(known, _)| known == name));
    }
}

/// Removes the tags that `mark_in` finds a mark in, and gives the last of those marks.
fn take_tag(body: &mut Value, mark_in: impl Fn(&Value) -> Option<&str>) -> Option<String> {
    let tags = body.get_mut("tags")?.as_array_mut()?;
    let mark = tags.iter().rev().find_map(&mark_in).map(str::to_lowercase);
    tags.retain(|tag| mark_in(tag).is_none());
    mark
}

fn push_tag(body: &mut Value, tag: Value) {
    match body.as_object_mut().map(|fields| fields.entry("tags").or_insert(Value::Null)) {
        Some(Value::Array(tags)) => tags.push(tag),
        Some(unset @ Value::Null) => *unset = Value::Array(vec![tag]),
        _ => {}
    }
}

/// Checks the two fields that dashboards and saved views have in common.
fn check_name_and_version(body: &Value, version: &str) -> Vec<Finding> {
    let mut found = Vec::new();
    if text(&body["name"]).is_some_and(|name| !is_label(name)) {
        found.push(Finding::lint("name", "must be at most 63 lower-case letters, digits and dashes"));
    }
    if text(&body["schemaVersion"]).is_none() {
        let message = format!("is required and should be {version}; export the object from a current SigNoz");
        found.push(Finding::error("schemaVersion", message));
    }
    found
}
