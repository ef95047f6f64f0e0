//! A stand-in for SigNoz, in two generations.
//!
//! The older one follows a real v0.138 community server, down to its error codes. The newer one
//! follows SigNoz's later source and upgrade notes; what those leave open is in [`Quirks`].

mod access;
mod alerting;
mod channels;
mod client;
mod dashboards;
mod queries;
mod refusal;
mod routes;
pub mod samples;

use std::collections::BTreeMap;

pub use client::Client;
use refusal::{Refusal, Result};
use serde_json::{Value, json};

use crate::server::StandIn;

/// The API key that a new stand-in accepts.
pub const API_KEY: &str = "signoz-stand-in-api-key";

/// A running stand-in.
pub type SigNoz = StandIn<State>;

/// Which routes the server has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// v0.138: the whole rule list at v2, and channels as Alertmanager receivers.
    Older,
    /// v0.156: a paged rule list at v3, and typed channels only.
    Newer,
}

/// What differs between installations, or is not known of the newer generation. The defaults are
/// those of a v0.138 community server without its UI.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks {
    /// Custom roles can be written.
    pub licensed: bool,
    /// An unknown route gets the UI, with status 200.
    pub serves_ui: bool,
    /// An API key can delete a user. Otherwise that is a 404 which deletes nothing.
    pub keys_delete_users: bool,
    /// A maintenance window that lists rules can be deleted. Otherwise that is a 409.
    pub deletes_listed_windows: bool,
    /// A second typed channel with the same name is a 409, not a 400.
    pub channel_conflicts: bool,
    /// A typed channel is read back with defaults filled in.
    pub fills_channel_defaults: bool,
}

impl Quirks {
    /// Every switch the other way.
    pub fn opposite() -> Self {
        Self {
            licensed: true,
            serves_ui: true,
            keys_delete_users: true,
            deletes_listed_windows: true,
            channel_conflicts: true,
            fills_channel_defaults: true,
        }
    }
}

/// A kind of object, named as its resource is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Dashboard,
    SavedView,
    NotificationChannel,
    Rule,
    RoutePolicy,
    PlannedMaintenance,
    Role,
    User,
    ServiceAccount,
    AuthDomain,
}

impl Kind {
    pub const ALL: [Self; 10] = [
        Self::Dashboard,
        Self::SavedView,
        Self::NotificationChannel,
        Self::Rule,
        Self::RoutePolicy,
        Self::PlannedMaintenance,
        Self::Role,
        Self::User,
        Self::ServiceAccount,
        Self::AuthDomain,
    ];

    /// The collection.
    pub fn route(self, generation: Generation) -> &'static str {
        match self {
            Self::Dashboard => "/api/v2/dashboards",
            Self::SavedView => "/api/v2/saved_views",
            Self::NotificationChannel if generation == Generation::Older => "/api/v1/channels",
            Self::NotificationChannel => "/api/v2/notification_channels",
            Self::Rule => "/api/v2/rules",
            Self::RoutePolicy => "/api/v1/route_policies",
            Self::PlannedMaintenance => "/api/v1/downtime_schedules",
            Self::Role => "/api/v1/roles",
            Self::User => "/api/v2/users",
            Self::ServiceAccount => "/api/v1/service_accounts",
            Self::AuthDomain => "/api/v2/auth_domains",
        }
    }
}

/// One organisation.
pub struct State {
    /// May be changed at any time, as an upgrade does.
    pub generation: Generation,
    pub quirks: Quirks,
    /// The one key that is accepted, in the header `SIGNOZ-API-KEY`.
    pub api_key: String,
    /// The path under which the API is served, such as `/signoz`.
    pub prefix: String,
    /// The rules that are being evaluated.
    pub evaluated: Vec<String>,
    /// Kinds of panel that a later release has. Their settings are stored as they come.
    pub later_panels: Vec<String>,
    /// JSON pointers to fields of a row that a write accepts and does not store.
    pub loses: Vec<(Kind, String)>,
    /// A read shows `<secret>` for each credential of a typed channel, and none of an auth domain's.
    pub withholds_credentials: bool,
    /// Rows by id, which is also the order of creation.
    tables: BTreeMap<Kind, BTreeMap<String, Value>>,
    /// Each dashboard tag in lower case, and as it was first written.
    tags: BTreeMap<String, Value>,
    /// The service account that the key belongs to.
    caller: String,
    /// How every new id begins. It is random, so that no two servers share an id.
    pub id_prefix: u32,
    ticks: u64,
}

impl State {
    /// An organisation with the built-in roles, a root user and the account `bowline`.
    pub fn new(generation: Generation, quirks: Quirks) -> Self {
        let mut state = Self {
            generation,
            quirks,
            api_key: API_KEY.to_owned(),
            prefix: String::new(),
            evaluated: Vec::new(),
            later_panels: Vec::new(),
            loses: Vec::new(),
            withholds_credentials: false,
            tables: BTreeMap::new(),
            tags: BTreeMap::new(),
            caller: String::new(),
            id_prefix: fastrand::u32(..),
            ticks: 0,
        };
        access::seed(&mut state);
        state
    }

    /// The stored objects of a kind, oldest first, without soft-deleted ones.
    pub fn rows(&self, kind: Kind) -> impl Iterator<Item = &Value> {
        self.all_rows(kind).filter(|row| row["status"] != "deleted")
    }

    /// A stored object, for changes that no route can make.
    pub fn row_mut(&mut self, kind: Kind, id: &str) -> Option<&mut Value> {
        self.tables.get_mut(&kind)?.get_mut(id)
    }

    fn all_rows(&self, kind: Kind) -> impl Iterator<Item = &Value> {
        self.tables.get(&kind).into_iter().flat_map(BTreeMap::values)
    }

    fn row(&self, kind: Kind, id: &str) -> Result<&Value> {
        self.tables.get(&kind).and_then(|table| table.get(id)).ok_or_else(|| Refusal::absent(kind, id))
    }

    fn has(&self, kind: Kind, field: &str, value: &Value) -> bool {
        self.rows(kind).any(|row| row[field] == *value)
    }

    fn new_id(&mut self) -> String {
        self.ticks += 1;
        format!("{:08x}-0000-7000-8000-{:012x}", self.id_prefix, self.ticks)
    }

    /// Stores `row` under `id`, with the audit fields.
    fn store(&mut self, kind: Kind, id: &str, mut row: Value) {
        self.ticks += 1;
        // No two writes share a time, however coarse the clock.
        let now = json!(format!("{}.{:06}Z", jiff::Timestamp::now().strftime("%FT%T"), self.ticks % 1_000_000));
        row["createdAt"] = self.row(kind, id).map_or(now.clone(), |old| old["createdAt"].clone());
        row["updatedAt"] = now;
        row["id"] = json!(id);
        self.lose(kind, &mut row);
        self.tables.entry(kind).or_default().insert(id.to_owned(), row);
    }

    /// Takes out of `row` what this server [loses](State::loses).
    fn lose(&self, kind: Kind, row: &mut Value) {
        for (parent, field) in self.loses.iter().filter(|(of, _)| *of == kind).filter_map(|(_, at)| at.rsplit_once('/'))
        {
            row.pointer_mut(parent).and_then(Value::as_object_mut).map(|fields| fields.remove(field));
        }
    }

    fn insert(&mut self, kind: Kind, row: Value) -> String {
        let id = self.new_id();
        self.store(kind, &id, row);
        id
    }

    fn remove(&mut self, kind: Kind, id: &str) {
        self.tables.entry(kind).or_default().remove(id);
    }
}

impl SigNoz {
    /// Starts a server of the older generation with the default quirks, or one of the newer with
    /// the opposite ones.
    pub fn of(generation: Generation) -> Self {
        let quirks = if generation == Generation::Older { Quirks::default() } else { Quirks::opposite() };
        Self::start(State::new(generation, quirks))
    }

    /// A client whose calls bypass this door's log and faults, as a person's would.
    pub fn person(&self) -> Client {
        Client::of_stand_in(self.clone())
    }

    /// See [`State::rows`].
    pub fn rows(&self, kind: Kind) -> Vec<Value> {
        self.with(|state| state.rows(kind).cloned().collect())
    }
}

/// The items of a list; anything else has none.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Text; anything else is empty, as in a Go struct.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Gives `value`, which becomes an object, each field of `defaults` that it lacks, at any depth.
fn fill(value: &mut Value, defaults: &Value) {
    if !value.is_object() {
        *value = json!({});
    }
    for (name, default) in defaults.as_object().into_iter().flatten() {
        if default.is_object() {
            fill(&mut value[name], default);
        } else if value[name].is_null() {
            value[name] = default.clone();
        }
    }
}

/// The space-separated `fields` of `body` that are set, as a Go struct that ignores others.
fn pick(body: &Value, fields: &str) -> Value {
    let set = fields.split_whitespace().filter(|field| !body[field].is_null());
    set.map(|field| (field, body[field].clone())).collect()
}

/// Removes those of the space-separated `fields` that hold a zero value, as `omitempty` does.
fn omit_empty(value: &mut Value, fields: &str) {
    let zeros = [json!(null), json!(false), json!(0), json!(""), json!([]), json!({})];
    if let Value::Object(all) = value {
        all.retain(|name, field| !(fields.split_whitespace().any(|listed| listed == name) && zeros.contains(field)));
    }
}

/// The items of the list at a JSON pointer, to change.
fn each<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}
