//! What a kind that mirrors one remote object provides.
//!
//! An adapter only translates and speaks to its server. It never decides whose an object is or
//! whether it may be deleted: by the time `update`, `restamp` or `delete` is called, the engine
//! has read the object live and found that this install holds it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::{Map, Value};

use crate::content::compare::{self, Difference};
use crate::content::fingerprint::Fingerprint;
pub use crate::kind::compat::{Compat, Word};
use crate::kind::controls::Controls;
pub use crate::kind::controls::{ADOPT, FORCE_SYNC};
pub use crate::kind::note::Note;
use crate::kind::upkeep::Upkeep;
use crate::remote::connection::Remote;
use crate::resource::status::Condition;
use crate::runtime::identity::Identity;
use crate::runtime::inputs::Inputs;
use crate::{Failure, Resource};

/// The finalizer of kinds whose replaced operator had none.
pub const FINALIZER: &str = "bowline.dev/finalizer";

/// How a backend treats one kind.
#[derive(Clone, Debug)]
pub struct Traits {
    /// What to call the object in messages, such as "alert rule".
    pub noun: &'static str,
    /// The finalizer that guards deletion.
    pub finalizer: &'static str,
    /// Who picks the id, and what else identifies an object.
    pub naming: Naming,
    /// Whether the object has room for a mark.
    pub marked: bool,
    /// Whether an object that matches by meaning is written just to give it a mark. If not, it
    /// gets one with its next real update.
    pub mark_eagerly: bool,
    /// Whether an unmarked object with the same natural key is adopted without [`ADOPT`].
    pub adopt_by_identity: bool,
    /// What a change of [`Desired::identity`] means.
    pub rename: Rename,
    /// Where a create is recorded before it is sent, when the server picks the id.
    pub create_attempt_annotation: &'static str,
    /// Whether a spec may leave parts of the object to others, so that a change in the backend
    /// is drift only if [`Adapter::differences`] says so.
    pub partial: bool,
    /// Whether to read after a delete, because the server may only claim it or finish it later.
    pub confirm_delete: bool,
    /// Whether a listing that shows no change ends a drift check, with no `render` and no
    /// `settle`. For kinds with large specs, which are not kept in memory.
    pub rest_on_listing: bool,
    /// Reconciles at once per connection. Edits get as many again, so they never queue behind
    /// a drift check.
    pub workers: usize,
}

impl Traits {
    /// The traits of a marked kind whose ids we choose; change what differs.
    pub fn new(noun: &'static str) -> Self {
        Self {
            noun,
            finalizer: FINALIZER,
            naming: Naming::Client,
            marked: true,
            mark_eagerly: true,
            adopt_by_identity: false,
            rename: Rename::InPlace,
            create_attempt_annotation: "bowline.dev/create-attempt",
            partial: false,
            confirm_delete: false,
            rest_on_listing: false,
            workers: 12,
        }
    }
}

/// Who picks an object's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// We do, and the server refuses a second object with it.
    Client,
    /// The server does, and refuses a second object with the same natural key. The mark is tied to
    /// the natural key, so it is complete from the create on.
    ServerUnique,
    /// The server does, and allows duplicates. The mark is tied to the natural key by the create, and
    /// to the id by an `update` that follows it.
    ServerDuplicates,
}

/// What a change of natural key means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rename {
    /// An update carries it.
    InPlace,
    /// It is refused as `ImmutableFieldChanged`.
    Refused,
    /// The new object is created, then the old one reclaimed.
    Move,
}

/// The id that a spec asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Id {
    /// None: it is derived ([`Naming::Client`]) or left to the server.
    #[default]
    Any,
    /// This one, unless another cluster holds it; then a derived one. [`Naming::Client`] only.
    Preferred(String),
    /// Exactly this one. Where the server picks ids, it must be among the objects with the
    /// desired natural key and never leads to a create.
    Pinned(String),
}

impl Id {
    /// The id asked for, if any.
    pub fn asked(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Preferred(id) | Self::Pinned(id) => Some(id),
        }
    }
}

/// What a spec asks for.
#[derive(Clone, Debug, Default)]
pub struct Desired {
    /// The id asked for.
    pub id: Id,
    /// The natural key. Where the server picks ids it finds the object; where we do, it finds an
    /// object of the replaced operator (see [`Origin::Legacy`]).
    pub identity: Option<String>,
    /// Everything that should reach the backend but the id and the mark, shaped like
    /// [`Observed::body`]. Any change here is a write.
    pub body: Value,
    /// The adapter's own [notes](Note) for `create`, `update` and `settle`. Not fingerprinted.
    pub notes: Value,
    /// This object has no room for a mark although its kind has.
    pub unmarked: bool,
    /// Values from Secrets, which the engine removes from every message, log and diff.
    pub secrets: Vec<String>,
}

/// Whether the backend has finished with an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// It is in effect.
    #[default]
    Active,
    /// The backend is still applying or deleting it.
    Pending(String),
    /// The backend accepted it and then failed. The engine writes it again every retry interval.
    Failed(String),
}

/// What an object's own content says about who made it, apart from our mark.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Nothing.
    #[default]
    Unknown,
    /// It bears the replaced operator's marks with this cluster id.
    Legacy(String),
    /// It is generated or provisioned by what the text names, and is never changed or deleted.
    Protected(String),
}

/// A remote object, from a read or a list.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// The id in the backend.
    pub id: String,
    /// The natural key, comparable with [`Desired::identity`].
    pub identity: Option<String>,
    /// What a person calls it.
    pub title: String,
    /// The mark's text, as it was given in [`Write::mark`].
    pub mark: Option<String>,
    /// This came from a list that does not show marks, so only a read can tell whose it is.
    pub mark_unlisted: bool,
    /// The content, less the mark and whatever changes without a write. A read always has it. A
    /// list gives it only if it is exactly what a read would give.
    pub body: Option<Value>,
    /// The fingerprint of a body that was dropped; see [`Observed::summarised`].
    pub summary: Option<Fingerprint>,
    /// A token, the same in lists and reads, that changes with every write. It lets a list
    /// without bodies prove that nothing changed.
    pub revision: Option<String>,
    /// Where we choose ids: a token that stays through edits and differs when an object is
    /// deleted and another made under its id.
    pub incarnation: Option<String>,
    /// Whether the backend has finished with it.
    pub standing: Standing,
    /// Who else claims it.
    pub origin: Origin,
    /// The adapter's own small [notes](Note) (a URL, a folder), kept in listings. Not fingerprinted.
    pub notes: Value,
}

impl Observed {
    /// The fingerprint of the content, if it is or was known.
    pub fn content(&self) -> Option<Fingerprint> {
        self.body.as_ref().map(Fingerprint::of).or(self.summary)
    }

    /// Replaces the body by its fingerprint.
    #[must_use]
    pub fn summarised(mut self) -> Self {
        self.summary = self.content();
        self.body = None;
        self
    }

    /// A copy with the body's fingerprint in place of the body.
    pub(crate) fn summary(&self) -> Self {
        Self { summary: self.content(), ..self.with_body(None) }
    }

    /// A copy with other content.
    pub(crate) fn with_body(&self, body: Option<Value>) -> Self {
        Self {
            id: self.id.clone(),
            identity: self.identity.clone(),
            title: self.title.clone(),
            mark: self.mark.clone(),
            mark_unlisted: self.mark_unlisted,
            body,
            summary: None,
            revision: self.revision.clone(),
            incarnation: self.incarnation.clone(),
            standing: self.standing.clone(),
            origin: self.origin.clone(),
            notes: self.notes.clone(),
        }
    }
}

/// One page of a list.
#[derive(Debug, Default)]
pub struct Page {
    /// The objects, whoever owns them, without soft-deleted ones.
    pub items: Vec<Observed>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// The setting of one adapter call.
#[derive(Clone)]
pub struct Call {
    /// The connection.
    pub remote: Arc<Remote>,
    /// Who we are.
    pub identity: Arc<Identity>,
    /// Shared answers fetched at or after this instant are fresh enough. All resources of one
    /// drift check get the same instant; pass it to [`crate::shared::Shared::get`].
    pub since: Instant,
}

/// What to write.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    /// The content.
    pub desired: &'a Desired,
    /// The id. `None` only in a create where the server picks it.
    pub id: Option<&'a str>,
    /// The mark: 32 characters of `a-z0-9`. `None` means the object carries none.
    pub mark: Option<&'a str>,
}

/// The result of a create or an update.
#[derive(Debug)]
pub enum Written {
    /// The object's id; the engine reads the object back.
    Id(String),
    /// The object exactly as a read would now give it.
    Object(Box<Observed>),
}

/// What a kind adds to the common status.
#[derive(Debug, Default)]
pub struct Report {
    /// Top-level status fields; null removes one. Others stay as they are.
    pub fields: Map<String, Value>,
    /// Conditions of the kind's own types to set. Others stay as they are.
    pub conditions: Vec<Condition>,
    /// Types of the kind's own conditions to remove.
    pub cleared: Vec<&'static str>,
    /// The reason for `Ready` and `Synced`, in place of the engine's.
    pub reason: Option<&'static str>,
    /// Look again after this long, if that is sooner than the interval.
    pub recheck: Option<Duration>,
}

/// A remote object as a manifest that adopts it in place.
#[derive(Debug, Default)]
pub struct Imported {
    /// The spec, less the connection reference and whatever equals a default.
    pub spec: Value,
    /// Annotations that the adoption needs.
    pub annotations: BTreeMap<String, String>,
    /// What could not be carried over, and the Secrets that the user must create.
    pub warnings: Vec<String>,
}

/// Speaks to the backend for one kind. Any call may be cancelled at any await.
#[async_trait]
pub trait Adapter: Send + Sync + 'static {
    /// How the backend treats this kind.
    fn traits(&self) -> Traits;

    /// Turns a spec into content. Calls no backend, so that `validate` can run it offline.
    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure>;

    /// As `render`, for the server that the object is written to. Here a kind fills in what only
    /// that server or a download can tell, and says so with [`Inputs::depend_on_the_outside`].
    async fn render_for(&self, _call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        self.render(resource, inputs).await
    }

    /// Whether an [`Id::Preferred`] gives way to a resource in another namespace, as it always does
    /// to another cluster.
    fn shares_preferred_id(&self, _desired: &Desired) -> bool {
        false
    }

    /// The kind's warning for a server that also holds other clusters' objects of this kind. It is
    /// in the status, and `bowline diff` shows it, while its status is true and the server is shared.
    fn warning_if_shared(&self, _desired: &Desired) -> Option<Condition> {
        None
    }

    /// Whether `render` refuses all that the kind's checks would for this resource. They are then
    /// not run before it, which spares a large spec a second parse.
    fn render_checks(&self, _resource: &Resource) -> bool {
        false
    }

    /// The id of the organisation that the credential belongs to, where one address serves
    /// several. It is asked once for each credential.
    async fn organisation(&self, _call: &Call) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// The natural key of the object that `desired` means, where only the server can tell that it is
    /// not [`Desired::identity`]: the spec knows the object by a second name. It runs after every
    /// `render`, so it takes what it reads from [`crate::shared::Shared`].
    async fn resolve_natural_key(&self, _call: &Call, _desired: &Desired) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Reads one object live. `None` only when the backend itself says that there is no such
    /// object (or it is soft-deleted): a gateway's 404 or an HTML page is a failure.
    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure>;

    /// Reads an object that was just written. The engine compares it with what was sent, so one
    /// that comes without its body is read again.
    async fn read_back(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        self.read(call, id).await
    }

    /// Lists one page of all objects of this kind.
    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Page, Failure>;

    /// Refuses, with [`Failure::unsupported`], what this server's release lacks. It runs before
    /// every create and update, and for `bowline diff`.
    async fn supports(&self, _call: &Call, _desired: &Desired) -> Result<(), Failure> {
        Ok(())
    }

    /// Whether the object was to last until a time that has passed. It is then not created again.
    fn has_expired(&self, _desired: &Desired) -> bool {
        false
    }

    /// Creates the object and never overwrites one: if it exists, the failure is
    /// [`Failure::already_exists`].
    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure>;

    /// Replaces the content and the mark of `current`, which was just read.
    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure>;

    /// Changes only the mark of `current`, which was just read. By default this is an `update`
    /// with the observed body and notes as the desired ones.
    async fn restamp(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        let desired = Desired {
            identity: current.identity.clone(),
            body: current.body.clone().unwrap_or_default(),
            notes: current.notes.clone(),
            ..Desired::default()
        };
        let write = Write { desired: &desired, id: Some(&current.id), mark: Some(mark) };
        self.update(call, write, current).await.map(drop)
    }

    /// Deletes `current`, which was just read. Already gone is success.
    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure>;

    /// Compares by meaning, allowing for what the server is known to rewrite. Used after every
    /// write, when nothing is recorded about the last one, and by `bowline diff`. `observed` has
    /// a body.
    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        compare::differences(&desired.body, observed.body.as_ref().unwrap_or(&Value::Null))
    }

    /// Whether one of the [`Adapter::differences`] changes what the object does. If such a one
    /// remains after a write, the resource is `NotApplied`; any other only makes it `Rewritten`.
    fn decides(&self, _difference: &Difference) -> bool {
        false
    }

    /// What writing `desired` over `observed` would also do that its author may not expect, for
    /// `bowline diff`.
    fn cautions(&self, _desired: &Desired, _observed: &Observed) -> Vec<String> {
        Vec::new()
    }

    /// Runs after every reconcile that leaves the object in sync, except in a dry run: keeps
    /// what hangs off the object in step and reports on it. `observed` may come from a list.
    /// At rest it writes nothing and takes what it reads from [`crate::shared::Shared`].
    async fn settle(
        &self,
        _call: &Call,
        _resource: &Resource,
        _desired: &Desired,
        _observed: &Observed,
    ) -> Result<Report, Failure> {
        Ok(Report::default())
    }

    /// Removes containers that we made and that are now empty. Runs at the end of a sweep.
    async fn tidy(&self, _call: &Call) -> Result<(), Failure> {
        Ok(())
    }

    /// Masks the credentials in a body before it is logged or shown.
    fn redact(&self, _body: &mut Value) {}

    /// Adjusts the controls for fields and annotations of the kind's own.
    fn controls(&self, _resource: &Resource, _controls: &mut Controls) {}

    /// The id or natural key that a spec names outright, for when it cannot be rendered yet. It
    /// keeps a departing holder from deleting an object that this resource is about to take.
    fn claim(&self, _resource: &Resource) -> Option<String> {
        None
    }

    /// What the kind keeps from the operator that it replaces.
    fn compat(&self) -> &dyn Compat {
        &()
    }

    /// How the kind is paused, described and brought back.
    fn upkeep(&self) -> &dyn Upkeep {
        &()
    }

    /// See [`Compat::id_fields`].
    fn id_fields(&self, id: Option<&str>) -> Map<String, Value> {
        self.compat().id_fields(id)
    }

    /// See [`Compat::inherited`].
    fn inherited(&self, status: &Value) -> Option<String> {
        self.compat().inherited(status)
    }

    /// See [`Compat::word`].
    fn word(&self, word: Word) -> &'static str {
        self.compat().word(word)
    }

    /// See [`Compat::finished`].
    fn finished(&self, word: Word) {
        self.compat().finished(word);
    }

    /// Turns an object, from a read, into a manifest.
    async fn import(&self, call: &Call, observed: &Observed) -> Result<Imported, Failure>;
}
