//! What one reconcile has found out so far. It outlives a timeout, so nothing learnt is lost.

use super::cache::Entry;
use super::staleness::Assessment;
use super::verify::ReadBack;
use crate::failure::Class;
use crate::kind::adapter::Report;
use crate::ownership::record::Binding;
use crate::runtime::kubernetes::Turn;
use crate::runtime::locks::ObjectLock;
use crate::{Failure, Resource, reason};

/// How a reconcile ended, short of a failure.
pub(super) enum Ending {
    /// The object is in sync, for this reason.
    InSync(&'static str, Box<Report>),
    /// A listing showed that nothing changed, so the status stands.
    Untouched,
    Suspended,
    /// There is nothing to report: the resource has changed or gone, or this is a dry run.
    Nothing,
}

pub(super) struct Run<'a> {
    pub turn: &'a Turn<'a>,
    pub entry: &'a Entry,
    /// The record as it should now be stored.
    pub record: Option<Binding>,
    /// The resource, if it bears a create-attempt annotation that is to go once the status is
    /// stored.
    pub attempt_over: Option<Resource>,
    /// The resource lacks its finalizer, which it must get before anything else is written.
    pub owes_finalizer: bool,
    /// Keeps others off the object until the record is known to them.
    pub lock: Option<ObjectLock>,
    /// What no message may show.
    pub secrets: Vec<String>,
    /// How the object compares with the spec, if this run read it live.
    pub read_back: Option<ReadBack>,
    /// No listing may vouch for the object.
    pub must_read: bool,
    /// An update was begun and has not succeeded.
    pub is_updating: bool,
    /// Whether a debt was added to the ledger.
    pub indebted: bool,
    /// What is known of what the resource watches, if anything is.
    pub staleness: Option<Assessment>,
}

impl<'a> Run<'a> {
    pub fn new(turn: &'a Turn<'a>, entry: &'a Entry) -> Self {
        Self {
            turn,
            entry,
            record: entry.record().cloned(),
            attempt_over: None,
            owes_finalizer: false,
            lock: None,
            secrets: Vec::new(),
            read_back: None,
            must_read: false,
            is_updating: false,
            indebted: false,
            staleness: None,
        }
    }
}

/// Whether a failure says nothing about the resource: a lost race, lost leadership, or a download under way.
pub(super) fn is_passing(failure: &Failure) -> bool {
    matches!(failure.reason, reason::WRITES_DISABLED | reason::DOWNLOADING)
        || (failure.reason == reason::KUBERNETES_ERROR && failure.class == Class::Pending)
}
