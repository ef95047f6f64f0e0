//! What is still owed to a backend after a resource is gone or has moved.
//!
//! The ledger is the ConfigMap `bowline-ledger` in the operator's namespace. It has three kinds of
//! key, and keys that it does not know are left alone:
//!
//! - `debt.<hash>`: a [`Debt`] as JSON.
//! - `keep.<owner>`: a resource whose object must outlive it although the mark does not say so
//!   yet. The value is its kind and name, for people.
//! - `brake.<hash>`: a brake that has tripped, as JSON.

mod brake;
mod credentials;
mod kept;
mod store;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use self::brake::{Brake, Braking};
use self::store::Store;
use crate::content::fingerprint::letters;
use crate::kind::context::Context;
use crate::ownership::mark::Owner;
use crate::ownership::record::{Binding, Record, differ};
use crate::runtime::kubernetes::Listener;
use crate::runtime::metrics;
use crate::{Failure, Key, KindId, reason};

/// The name of the ConfigMap, and of the Secret that goes with it.
pub const NAME: &str = "bowline-ledger";
/// The name of the ConfigMap that remembers which objects were told to stay.
pub const KEPT: &str = "bowline-kept";
/// Debts stop here, short of a ConfigMap's 1 MiB, so that there is always room for keeps.
const DEBT_BYTES: usize = 640 << 10;

/// What is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owed {
    /// The object's deletion.
    Delete,
    /// A mark that says to keep the object.
    Keep,
}

/// One thing owed to a backend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Debt {
    /// What is owed.
    pub owed: Owed,
    /// The resource's kind, as `<plural>.<group>`.
    pub kind: String,
    /// The resource.
    pub resource: Key,
    /// Where the object is. An empty id stands for whatever is marked as the resource's.
    pub remote: Record,
    /// When it fell due, in RFC 3339.
    pub since: String,
}

impl Debt {
    /// A debt that falls due now.
    pub fn new(owed: Owed, kind: &KindId, resource: &Key, record: &Record) -> Self {
        let remote = Record {
            asked: None,
            mark: None,
            revision: None,
            rendered: None,
            observed: None,
            basis: None,
            ..record.clone()
        };
        Self { owed, kind: kind.full_name(), resource: resource.clone(), remote, since: crate::resource::status::now() }
    }

    /// Its key in the ConfigMap. A later debt for the same object replaces it.
    pub fn key(&self) -> String {
        let unnamed = if self.remote.id.is_empty() { self.resource.to_string() } else { String::new() };
        debt_key(&self.kind, &self.remote, &unnamed)
    }
}

fn debt_key(kind: &str, record: &Record, resource: &str) -> String {
    format!("debt.{}", letters(&[kind, &record.connection.to_string(), &record.endpoint, &record.id, resource], 16))
}

/// Why a delete is owed although nobody deleted a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unasked {
    /// The resource's connection now leads to another server.
    ConnectionChanged,
    /// The object is marked as the resource's, beside the one that it records. A cause from a
    /// later release reads as this too, which is the more careful of the two.
    #[serde(other)]
    Stray,
}

/// A [`Debt`] as it is stored, with the fields that format 1 lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredDebt {
    #[serde(flatten)]
    pub debt: Debt,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub organisation: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unasked: Option<Unasked>,
    /// The id or natural key of the object that the resource meant when it was deleted. If that
    /// object's mark says "keep", the mark is out of date. Removed when a successor asks to keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meant: Option<String>,
}

impl std::ops::Deref for StoredDebt {
    type Target = Debt;

    fn deref(&self) -> &Debt {
        &self.debt
    }
}

impl StoredDebt {
    /// A debt that falls due now, because someone deleted or edited the resource.
    pub fn new(owed: Owed, kind: &KindId, resource: &Key, binding: &Binding) -> Self {
        Self {
            debt: Debt::new(owed, kind, resource, binding),
            organisation: binding.organisation.clone(),
            unasked: None,
            meant: None,
        }
    }

    /// The same debt, now that a person has asked for `owed`.
    pub fn asked(&self, owed: Owed) -> Self {
        Self { debt: Debt { owed, ..self.debt.clone() }, unasked: None, ..self.clone() }
    }

    /// Where the object is.
    pub fn binding(&self) -> Binding {
        Binding { record: self.remote.clone(), organisation: self.organisation.clone(), verified: false }
    }

    /// Its key in the ConfigMap.
    pub fn slot(&self) -> String {
        self.organisation.iter().fold(self.key(), |key, organisation| format!("{key}.{}", letters(&[organisation], 8)))
    }
}

/// This install's ledger. Reads come from memory; call [`Ledger::reload`] first.
pub(crate) struct Ledger {
    context: Arc<Context>,
    store: Store,
    kept: Store,
    /// Held while a credential is saved for a debt that is not stored yet, and while pruning.
    saving: tokio::sync::Mutex<()>,
    /// Signalled when there is a new debt to try.
    pub due: Listener,
}

impl Ledger {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            store: Store::new(context.clone(), NAME, |_| {}),
            kept: Store::new(context.clone(), KEPT, kept::prune),
            context,
            saving: tokio::sync::Mutex::default(),
            due: Listener::default(),
        }
    }

    /// Publishes a warning about the ledger, in the operator's namespace.
    pub fn warn(&self, reason: &str, message: &str) {
        let kind = KindId::config_map();
        self.context.events.warning(&kind, &self.store.blank(&kind), reason, message);
    }

    /// Reads the ledger live.
    pub async fn reload(&self) -> Result<(), Failure> {
        tokio::try_join!(self.store.reload(), self.kept.reload())?;
        self.count_debts();
        Ok(())
    }

    fn count_debts(&self) {
        let count = self.store.read(|entries| entries.keys().filter(|key| key.starts_with("debt.")).count());
        metrics::engine().ledger_entries.set(count.try_into().unwrap_or(i64::MAX));
    }

    async fn set_debt(&self, slot: &str, debt: Option<&StoredDebt>) -> Result<(), Failure> {
        self.store.set(slot, debt.map(|debt| json!(debt).to_string()).as_deref()).await?;
        self.count_debts();
        Ok(())
    }

    /// The debts that this release can read.
    pub fn debts(&self) -> Vec<StoredDebt> {
        self.store.parsed("debt.", |_| true)
    }

    /// The debts of `kind` whose text mentions `word`. Only those are parsed.
    fn debts_naming(&self, kind: &KindId, word: &str) -> Vec<StoredDebt> {
        let (kind, word) = (kind.full_name(), json!(word).to_string());
        let mut debts: Vec<StoredDebt> = self.store.parsed("debt.", |text| text.contains(&word));
        debts.retain(|debt| debt.kind == kind);
        debts
    }

    /// What one resource owes.
    pub fn debts_of(&self, kind: &KindId, resource: &Key) -> Vec<StoredDebt> {
        self.debts_naming(kind, &resource.name).into_iter().filter(|debt| debt.resource == *resource).collect()
    }

    /// Whether `debt` still stands as it is.
    pub fn has(&self, debt: &StoredDebt) -> bool {
        let stored = self.store.get(&debt.slot()).and_then(|text| serde_json::from_str::<StoredDebt>(&text).ok());
        let terms = |it: &StoredDebt| (it.owed, it.unasked, it.resource.clone(), it.meant.clone());
        stored.is_some_and(|it| terms(&it) == terms(debt))
    }

    /// Records a debt, and the credential that paying it will take.
    pub async fn owe(&self, debt: &StoredDebt) -> Result<(), Failure> {
        let is_new = self.store.get(&debt.slot()).is_none();
        // That an object is a stray is no news if something is owed for it already.
        if self.has(debt) || (debt.unasked == Some(Unasked::Stray) && !is_new) {
            return Ok(());
        }
        if is_new && self.store.read(|entries| entries.values().map(String::len).sum::<usize>()) > DEBT_BYTES {
            return Err(Failure::recoverable(
                reason::LEDGER_FULL,
                format!("the ledger {} is full; restore the backends that it names", self.store.key()),
            ));
        }
        let _no_pruning = self.saving.lock().await;
        if let Err(failure) = self.save_credential(debt).await {
            tracing::warn!(error = %failure, "cannot keep the credential for a later clean-up");
        }
        self.set_debt(&debt.slot(), Some(debt)).await
    }

    /// Removes a debt that is paid, unless another has taken its place.
    pub async fn settle(&self, debt: &StoredDebt) -> Result<(), Failure> {
        if self.has(debt) { self.set_debt(&debt.slot(), None).await } else { Ok(()) }
    }

    /// Removes any debt on an object that a live resource holds again. With no mark to tell,
    /// the same id at another address may be the same object.
    pub async fn forgive(&self, kind: &KindId, held: &Binding) -> Result<(), Failure> {
        for debt in self.debts_naming(kind, &held.id).iter().filter(|debt| debt.remote.id == held.id) {
            let untold = held.mark.is_none() && !differ(held.organisation.as_ref(), debt.organisation.as_ref());
            if untold || debt.binding().shares_place_with(held) {
                self.settle(debt).await?;
            }
        }
        Ok(())
    }

    /// Whether the sweep must leave the objects of `owner`.
    pub fn keeps(&self, owner: &Owner) -> bool {
        self.store.get(&format!("keep.{owner}")).is_some()
    }

    /// Has the sweep leave the objects of `owner`, described for people as `whose`; or no longer.
    pub async fn set_keep(&self, owner: &Owner, whose: Option<&str>) -> Result<(), Failure> {
        self.store.set(&format!("keep.{owner}"), whose).await
    }
}
