//! The notice that an object gets before it is deleted on the word of its mark alone.
//!
//! A cluster that was started from another's etcd snapshot writes the same marks, and takes that
//! one's newer objects for orphans. So the mark is changed first. Whoever holds the object puts it
//! back, which stops the delete.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::kind::ObjectKind;
use super::objects::Objects;
use crate::Failure;
use crate::kind::adapter::{Call, Observed};
use crate::kind::context::Context;
use crate::ownership::mark::{Fate, Mark};
use crate::ownership::plan::deletion::Notice;
use crate::ownership::record::Server;

/// A notice is forgotten this long after it is over, since its object may have gone unseen.
const FORGET_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// The notices that this process gave, by object id and then by server. They are not stored: a
/// new process cannot know that a mark stood all the while, and starts the period again.
type AllGiven = Mutex<HashMap<String, HashMap<Server, Given>>>;

pub(super) struct Given {
    over: Instant,
    /// The object's revision then. Another one means that the mark may have been away.
    revision: Option<String>,
}

pub(super) fn is_condemned(mark: Option<&str>) -> bool {
    mark.and_then(Mark::parse).is_some_and(|mark| mark.fate == Fate::Moving)
}

/// Gives notice, and knows how each one stands.
pub(crate) struct Notices {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) objects: Arc<Objects>,
    pub(super) given: AllGiven,
}

impl Notices {
    /// How the notice for `object` stands, and when it is over.
    pub(crate) fn notice(&self, call: &Call, object: &Observed) -> (Notice, Instant) {
        let (notices, now) = (self.given.lock(), Instant::now());
        match notices.get(&object.id).and_then(|servers| servers.get(&Server::of(&call.remote))) {
            Some(_) if !is_condemned(object.mark.as_deref()) => (Notice::Contested, now),
            Some(given) if given.revision == object.revision => {
                (if given.over <= now { Notice::Over } else { Notice::Running }, given.over)
            }
            _ => (Notice::NotGiven, now),
        }
    }

    /// Forgets the notices for the objects with this id.
    pub(super) fn withdraw_notice(&self, id: &str) {
        self.given.lock().remove(id);
    }

    /// Gives notice to `object`, which was just read under its lock. Returns when that is over.
    pub(super) async fn condemn(&self, call: &Call, object: &Observed, mark: &Mark) -> Result<Instant, Failure> {
        let (noun, period) = (self.kind.traits.noun, self.context.settings.interval * 2);
        if mark.fate != Fate::Moving {
            self.kind.adapter.restamp(call, object, &mark.with_fate(Fate::Moving).to_string()).await?;
        }
        let condemned =
            self.objects.read(call, &object.id).await?.filter(|object| is_condemned(object.mark.as_deref()));
        let condemned = condemned.ok_or_else(|| {
            Failure::backend(format!(
                "the mark of the {noun} {} did not change as sent, so it is left for now",
                object.id
            ))
        })?;
        tracing::info!(
            id = object.id,
            title = object.title,
            ?period,
            "condemned the {noun}; it goes unless its mark is put back"
        );
        let (mut notices, now) = (self.given.lock(), Instant::now());
        notices.retain(|_, servers| servers.values().any(|given| given.over + FORGET_AFTER > now));
        let given = Given { over: now + period, revision: condemned.revision };
        notices.entry(object.id.clone()).or_default().insert(Server::of(&call.remote), given);
        Ok(now + period)
    }
}
