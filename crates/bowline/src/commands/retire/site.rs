//! The alerts of one kind on one server: looking at one, and retiring it.

use std::collections::HashMap;
use std::sync::Arc;

use bowline_engine::registry::Registered;
use bowline_engine::{Adapter, Call, Failure, Observed, Remote, Session, Surveyed};

use super::rules::{self, Action, Case, Spared};
use super::targets::Target;
use crate::commands::link::Link;
use crate::commands::{servers, version};

pub struct Site<'a> {
    pub known: &'a Registered,
    pub adapter: &'a dyn Adapter,
    pub call: Call,
    /// By id, without bodies.
    pub listed: HashMap<String, Arc<Observed>>,
    session: Session,
}

/// The state in which an alert must still be.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Any,
    /// That of this token. Without one, nothing can show that it has not changed.
    Version(Option<&'a str>),
}

impl<'a> Site<'a> {
    pub async fn open(
        link: &Link,
        known: &'a Registered,
        adapter: &'a dyn Adapter,
        remote: Arc<Remote>,
    ) -> Result<Self, Failure> {
        let session = link.session(known).await?;
        let surveyed = session.survey(remote.clone()).await?;
        let listed = surveyed.into_iter().map(|it| (it.object.id.clone(), it.object)).collect();
        Ok(Self { known, adapter, call: link.call(remote), listed, session })
    }

    /// Whether `target` is to be looked for here.
    pub fn has(&self, target: &Target) -> bool {
        match &target.audited {
            None => self.listed.contains_key(&target.id),
            Some(audited) => {
                let (remote, backend) = (&self.call.remote, self.known.backend.name);
                audited.backend == backend
                    && audited.server == remote.url()
                    && audited.connection == servers::flag_for(remote.reference())
            }
        }
    }

    /// Reads an alert live, and gives it if it may be retired.
    pub async fn examine(
        &self,
        id: &str,
        expected: Expected<'_>,
        action: Action,
    ) -> Result<Result<Arc<Observed>, Spared>, Failure> {
        let Some(Surveyed { object, ownership, holder }) = self.session.inspect(&self.call, id).await? else {
            return Ok(Err(Spared::Gone));
        };
        let particulars = self.adapter.upkeep().particulars(&object);
        let case = Case {
            ownership: &ownership,
            holder: holder.as_ref(),
            provisioner: particulars.provisioner.as_deref(),
            paused: particulars.paused,
            changed: match expected {
                Expected::Any => false,
                Expected::Version(token) => !token.is_some_and(|token| version::is(&object, token)),
            },
        };
        Ok(rules::decide(case, action).map(|()| object))
    }

    /// Retires an alert if it is still as it was `backed_up`, and checks that this took.
    pub async fn retire(&self, backed_up: &Observed, action: Action) -> Result<Result<(), Spared>, Failure> {
        let token = version::of(backed_up);
        let current = match self.examine(&backed_up.id, Expected::Version(token.as_deref()), action).await? {
            Ok(current) => current,
            Err(spared) => return Ok(Err(spared)),
        };
        let upkeep = self.adapter.upkeep();
        match action {
            Action::Pause => upkeep.pause_in_place(&self.call, &current).await?,
            Action::Delete => self.adapter.delete(&self.call, &current).await?,
        }
        match self.adapter.read(&self.call, &current.id).await? {
            Some(left) if action == Action::Delete || !upkeep.particulars(&left).paused => {
                Err(Failure::backend("the server accepted the change but did not make it; check the credential's role"))
            }
            _ => Ok(Ok(())),
        }
    }
}
