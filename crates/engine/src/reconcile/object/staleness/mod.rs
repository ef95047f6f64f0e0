//! Finds out whether what a resource is about still exists. [`decision`] says what follows.

mod decision;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use parking_lot::Mutex;

pub(super) use self::decision::{Assessment, is_paused, news};
use self::decision::{LIKELY_DEAD, decide};
use super::cache::{Cache, Entry};
use super::kind::ObjectKind;
use crate::Key;
use crate::kind::context::Context;
use crate::resource::status::{self, STALE};
use crate::runtime::kubernetes::Listener;

/// One spec of one resource, and the object that was in sync with it.
pub(crate) struct Subject {
    pub id: String,
    key: Key,
    uid: Option<String>,
    generation: Option<i64>,
}

impl Subject {
    fn is(&self, entry: &Entry) -> bool {
        (&self.uid, self.generation) == (&entry.uid, entry.generation)
    }
}

/// Judges the resources of one kind.
pub(crate) struct Staleness {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    /// Whether the periodic check runs. If not, its old verdicts are withdrawn.
    pub(super) checked: AtomicBool,
    /// The check's evidence against a resource, or none for one that it has cleared.
    pub(super) verdicts: Mutex<HashMap<Key, (Subject, Option<String>)>>,
}

impl Staleness {
    /// `None` if the resource names no workload, and nothing is or was said against it.
    pub(super) async fn assess(&self, entry: &Entry, listener: &Listener) -> Option<Assessment> {
        let evidence = self.checked.load(Ordering::Relaxed).then(|| {
            self.context.signals.subscribe(self.topic(&entry.key), listener);
            self.evidence(entry)
        });
        let evidence = evidence.flatten();
        let sighted = match entry.workload.as_deref() {
            Some(named) => {
                Some((named, self.context.references.workloads.look(&named.kind(), &named.key, listener).await))
            }
            None if evidence.is_none() && !entry.state.assessed => return None,
            None => None,
        };
        Some(decide(sighted, &entry.status(), evidence, Timestamp::now(), entry.controls.retry_interval))
    }

    /// What the check has against this very spec. Until it has run, as after a restart, the status stands.
    fn evidence(&self, entry: &Entry) -> Option<String> {
        if let Some((_, evidence)) = self.verdicts.lock().get(&entry.key).filter(|(subject, _)| subject.is(entry)) {
            return evidence.clone();
        }
        let status = entry.state.assessed.then(|| entry.status())?;
        let stored = status::condition(&status, STALE)?;
        let stands = stored["reason"] == LIKELY_DEAD && stored["observedGeneration"].as_i64() == entry.generation;
        stored["message"].as_str().filter(|_| stands).map(str::to_owned)
    }

    /// Says that the periodic check runs. Call it before the first reconcile.
    pub fn expect_verdicts(&self) {
        self.checked.store(true, Ordering::Relaxed);
    }

    /// The resources that are in sync, by the connection that leads to their objects.
    pub fn subjects(&self) -> HashMap<crate::remote::connection::ConnectionRef, Vec<Subject>> {
        let mut subjects = HashMap::<_, Vec<_>>::new();
        for entry in self.cache.matching(|entry| entry.is_ready() && !entry.is_deleting()) {
            if let Some(record) = entry.held() {
                let (id, key, uid) = (record.id.clone(), entry.key.clone(), entry.uid.clone());
                let subject = Subject { id, key, uid, generation: entry.generation };
                subjects.entry(record.connection.clone()).or_default().push(subject);
            }
        }
        subjects
    }

    /// Takes the check's verdict, and has the resource reconciled if that is news.
    pub fn record(&self, subject: Subject, evidence: Option<String>) {
        let Some(entry) = self.cache.get(&subject.key).filter(|entry| subject.is(entry)) else { return };
        let message = evidence.map(|evidence| {
            let noun = self.kind.traits.noun;
            format!("What the {noun} watches seems to be gone: {evidence}. Mend its queries, or delete this resource.")
        });
        if self.evidence(&entry) != message {
            self.verdicts.lock().insert(entry.key.clone(), (subject, message));
            self.context.signals.fire(&self.topic(&entry.key));
        }
    }

    pub(super) fn forget(&self, key: &Key) {
        self.verdicts.lock().remove(key);
    }

    fn topic(&self, key: &Key) -> String {
        format!("verdict on {}/{key}", self.kind.id.full_name())
    }
}
