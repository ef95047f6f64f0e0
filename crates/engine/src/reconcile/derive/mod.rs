//! Derived resources: one *parent* asks for many *children*, which are Kubernetes resources too.
//!
//! The parent's controller reads whatever it needs and describes the result as a [`Derivation`],
//! which does no I/O. The engine does the rest:
//!
//! ```text
//! sources ──▶ wanted children ─┐
//!                              ├─▶ Plan (pure) ─▶ apply, pruning under the brake ─▶ Report
//! objects ──▶ what exists ─────┘
//! ```
//!
//! It only ever changes or deletes an object that the derivation says is this parent's.

mod apply;
mod brake;
mod pairing;
mod plan;
#[cfg(test)]
mod tests;

use kube::core::ObjectMeta;
use serde_json::Value;

pub use self::apply::{Report, apply, apply_unbraked};
pub use self::brake::HeldParent;
pub use self::pairing::{Conflict, Pairing, recognise};
pub use self::plan::{Plan, Write};
use crate::{Failure, KindId, Resource};

/// The children of one kind that a parent asks for, and the objects that there are, at one instant.
///
/// Both lists must be complete: a child that no source asks for is pruned.
pub trait Derivation: Sync {
    /// What one child is made from.
    type Source;
    /// What is known of an object of the children's kind.
    type Object;

    /// How many writes are under way at once.
    const WRITES_AT_ONCE: usize = 1;
    /// When this many writes fail before any succeeds, the rest are not tried.
    const GIVE_UP_AFTER: usize = usize::MAX;

    /// The children's kind.
    fn kind(&self) -> KindId;

    /// The kind of one object, for a parent that prunes children of several kinds.
    fn kind_of(&self, _object: &Self::Object) -> KindId {
        self.kind()
    }

    /// What the brake's messages call the children.
    fn noun(&self) -> String {
        self.kind().name().to_owned()
    }

    /// One source for each child that the parent asks for.
    fn sources(&self) -> &[Self::Source];

    /// The parent's children, and any other object whose name a child may want.
    fn objects(&self) -> &[Self::Object];

    /// Names the child of `source`.
    fn wanted<'a>(&'a self, source: &'a Self::Source) -> Wanted<'a>;

    /// Says whose `object` is.
    fn existing<'a>(&'a self, object: &'a Self::Object) -> Existing<'a>;

    /// The name and the UID of `object`. With a resource version, it is only pruned unchanged.
    fn metadata(&self, object: &Self::Object) -> ObjectMeta;

    /// The manifest of a new child. [`Resource::owned_by`] ties its life to another object's.
    fn create(&self, source: &Self::Source, wanted: &Wanted<'_>) -> Result<Resource, Failure>;

    /// What brings `child` up to date, if it is behind. After a failure the child stays as it is.
    fn update(&self, source: &Self::Source, child: &Self::Object) -> Result<Option<Update>, Failure>;

    /// What becomes of a child that no source asks for.
    fn removal(&self, child: &Self::Object) -> Removal;

    /// The annotation that is `"true"` on a stale child.
    fn stale_annotation(&self) -> &'static str {
        "bowline.dev/stale"
    }
}

/// A child that a parent asks for.
#[derive(Clone, Debug)]
pub struct Wanted<'a> {
    /// What it stands for, unique in its namespace. A child follows its id, and keeps its name.
    pub id: &'a str,
    /// Its namespace.
    pub namespace: &'a str,
    /// Its name, if it has to be created.
    pub name: String,
}

/// An object of the children's kind.
#[derive(Clone, Copy, Debug)]
pub struct Existing<'a> {
    /// Its namespace.
    pub namespace: &'a str,
    /// Its name.
    pub name: &'a str,
    /// Whose child it is.
    pub parent: Parent,
    /// What it stands for. A child that does not say is recognised by its name.
    pub id: Option<&'a str>,
    /// Whether it is annotated as stale.
    pub stale: bool,
    /// Whether it is being deleted.
    pub deleting: bool,
}

/// Whose child an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    /// This parent's.
    This,
    /// Another parent's.
    Other,
    /// Nobody's, as when a person wrote it.
    Nobody,
}

/// A change to a child.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// The whole child, with the resource version at which it was read.
    Replace(Box<Resource>),
    /// A merge patch.
    Patch(Value),
    /// The operations of a JSON patch, which can replace a field without knowing what it holds.
    Operations(Vec<Value>),
}

/// What becomes of a child that is no longer wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// It is deleted, unless the brake holds.
    Prune,
    /// As `Prune`, for a child whose subject has gone by itself, as a host does. That is routine in
    /// any number, so such children trip the brake only by their share of all.
    Expire,
    /// It is kept, and annotated as stale.
    MarkStale,
    /// Nothing yet.
    Postpone,
}
