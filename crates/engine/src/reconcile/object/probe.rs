//! Tells one object at two addresses, as after a change of host name, from two objects.

use std::sync::Arc;

use super::kind::ObjectKind;
use super::objects::Objects;
use super::reach::Router;
use crate::Failure;
use crate::kind::adapter::{Call, Observed};
use crate::ownership::mark::{Fate, Ownership};
use crate::ownership::record::{Binding, differ};

/// Compares objects across addresses.
pub(crate) struct Prober {
    pub(super) kind: Arc<ObjectKind>,
    pub(super) objects: Arc<Objects>,
    pub(super) router: Arc<Router>,
}

impl Prober {
    /// Whether `old` and the object that `now` records, which share an id, are one object. A mark
    /// put on one and looked for on the other tells; whatever cannot be told apart counts as one.
    pub(super) async fn is_same_object(
        &self,
        call: &Call,
        old: &Observed,
        ownership: &Ownership,
        now: &Binding,
    ) -> Result<bool, Failure> {
        let Some(mark) = ownership.mark() else { return Ok(true) };
        let other = self.router.reach(now, call.since).await?;
        // The holder must not write in between, and it locks the object at the other address.
        let elsewhere = other.remote.address() != call.remote.address();
        let _lock = if elsewhere {
            Some(self.objects.lock(&other, self.kind.lock_name(&now.id, now.identity.as_deref())).await)
        } else {
            None
        };
        let unseen = || Failure::pending(format!("the {} is not at its new place yet", self.kind.traits.noun));
        let new = self.objects.read(&other, &now.id).await?.ok_or_else(unseen)?;
        let incarnations = (old.incarnation.as_ref(), new.incarnation.as_ref());
        if differ(call.remote.organisation(), other.remote.organisation()) || differ(incarnations.0, incarnations.1) {
            return Ok(false);
        }
        if mark.fate == Fate::Keep
            || (incarnations.0.and(incarnations.1).is_some() && now.endpoint == call.remote.address())
        {
            return Ok(true);
        }
        // `old` was read before that lock was had, and stamping it would undo a write since.
        let Some(old) = &self.objects.read(call, &old.id).await?.filter(|read| read.mark == old.mark) else {
            return Err(Failure::pending(format!("the {} changed while it was compared", self.kind.traits.noun)));
        };
        let probe = mark.with_fate(Fate::Moving).to_string();
        let bears_probe = |object: &Observed| object.mark.as_ref() == Some(&probe);
        if !bears_probe(old) {
            self.kind.adapter.restamp(call, old, &probe).await?;
        }
        let new = self.objects.read(&other, &now.id).await?.ok_or_else(unseen)?;
        if bears_probe(&new) {
            self.kind.adapter.restamp(&other, &new, &mark.with_fate(Fate::Delete).to_string()).await?;
            return Ok(true);
        }
        // The holder may have put its mark back in between.
        Ok(!self.objects.read(call, &old.id).await?.is_some_and(|old| bears_probe(&old)))
    }
}
