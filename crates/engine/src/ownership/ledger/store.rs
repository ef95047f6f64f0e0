//! A ConfigMap in the operator's namespace, used as a map that is read from memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::kind::context::Context;
use crate::{Failure, Key, KindId, Resource, reason};

const WRITE_ATTEMPTS: usize = 5;

pub(super) type Entries = BTreeMap<String, String>;

pub(super) struct Store {
    context: Arc<Context>,
    name: &'static str,
    /// Removes what has expired, before each write.
    prune: fn(&mut Entries),
    entries: Mutex<Entries>,
    /// Changes that wait for a write. One write takes them all, so a crowd costs few.
    queued: Mutex<BTreeMap<String, Option<String>>>,
    /// The stored object, less its entries. Holding the lock is the right to write it.
    stored: tokio::sync::Mutex<Option<Resource>>,
}

impl Store {
    pub fn new(context: Arc<Context>, name: &'static str, prune: fn(&mut Entries)) -> Self {
        Self {
            context,
            name,
            prune,
            entries: Mutex::default(),
            queued: Mutex::default(),
            stored: tokio::sync::Mutex::default(),
        }
    }

    pub fn key(&self) -> Key {
        Key::new(&self.context.settings.operator_namespace, self.name)
    }

    /// A new, empty object of `kind` under the store's name.
    pub fn blank(&self, kind: &KindId) -> Resource {
        let mut object = Resource { api_version: "v1".to_owned(), kind: kind.name().to_owned(), ..Resource::default() };
        object.metadata.namespace = Some(self.key().namespace);
        object.metadata.name = Some(self.name.to_owned());
        object.metadata.labels = Some([("bowline.dev/ledger-format".to_owned(), "1".to_owned())].into());
        object
    }

    /// Reads the ConfigMap live.
    pub async fn reload(&self) -> Result<(), Failure> {
        let mut stored = self.stored.lock().await;
        self.accept(&mut stored, self.context.cluster.get(&KindId::config_map(), &self.key()).await?);
        Ok(())
    }

    fn accept(&self, stored: &mut Option<Resource>, mut object: Option<Resource>) {
        *self.entries.lock() =
            object.as_mut().and_then(|object| serde_json::from_value(object.data.take()).ok()).unwrap_or_default();
        *stored = object;
    }

    pub fn read<T>(&self, look: impl FnOnce(&Entries) -> T) -> T {
        look(&self.entries.lock())
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.entries.lock().get(key).cloned()
    }

    /// The values under keys that start with `prefix`, whose text is `wanted` and reads as a `T`.
    pub fn parsed<T: DeserializeOwned>(&self, prefix: &str, wanted: impl Fn(&str) -> bool) -> Vec<T> {
        let entries = self.entries.lock();
        let texts = entries.range(prefix.to_owned()..).take_while(|(key, _)| key.starts_with(prefix));
        texts.filter(|(_, text)| wanted(text)).filter_map(|(_, text)| serde_json::from_str(text).ok()).collect()
    }

    /// Whether the entry is `value` already, in which case nothing stays queued for it.
    fn is_set(&self, key: &str, value: Option<&str>) -> bool {
        let is_set = self.entries.lock().get(key).map(String::as_str) == value;
        if is_set {
            self.queued.lock().remove(key);
        }
        is_set
    }

    /// Sets or removes one entry, unless that would change nothing.
    pub fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            if self.context.settings.dry_run || self.is_set(key, value) {
                return Ok(());
            }
            self.queued.lock().insert(key.to_owned(), value.map(str::to_owned));
            let mut stored = self.stored.lock().await;
            if self.is_set(key, value) {
                return Ok(());
            }
            let (kind, mut changes) = (KindId::config_map(), std::mem::take(&mut *self.queued.lock()));
            changes.insert(key.to_owned(), value.map(str::to_owned));
            for _ in 0..WRITE_ATTEMPTS {
                let mut entries = self.entries.lock().clone();
                for (key, value) in changes.clone() {
                    match value {
                        Some(value) => entries.insert(key, value),
                        None => entries.remove(&key),
                    };
                }
                (self.prune)(&mut entries);
                let object = Resource { data: json!(entries), ..stored.clone().unwrap_or_else(|| self.blank(&kind)) };
                if let Some(written) = self.context.cluster.put(&kind, &object).await? {
                    self.accept(&mut stored, Some(written));
                    return Ok(());
                }
                self.accept(&mut stored, self.context.cluster.get(&kind, &self.key()).await?);
            }
            Err(Failure::recoverable(
                reason::KUBERNETES_ERROR,
                format!(
                    "the ConfigMap {} keeps changing; check that only one Bowline runs in its namespace",
                    self.key()
                ),
            ))
        })
    }
}
