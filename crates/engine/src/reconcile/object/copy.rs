//! Logs what is about to be deleted or overwritten, as a manifest that brings it back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cache::Cache;
use super::kind::ObjectKind;
use super::staleness;
use crate::content::compare::{scrub, scrub_value};
use crate::content::document::Size;
use crate::kind::adapter::{Call, Imported, Observed};
use crate::kind::context::Context;
use crate::remote::connection::ConnectionRef;
use crate::{Failure, Key};

/// Longer copies are cut in the log.
const MAX_COPY: usize = 1 << 20;
/// Kubernetes stores no resource of this size.
const MAX_MANIFEST: usize = 2 << 20;

/// What was about to happen to an object when it was logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Loss {
    /// It was deleted.
    Deleted,
    /// An edit to it was undone, or a resource that took it over changed it.
    Overwritten,
}

/// The field `restore` of a log line, as JSON. It is whole in itself, whatever the log's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoggedCopy {
    /// When it was logged.
    pub time: jiff::Timestamp,
    /// Why.
    pub loss: Loss,
    /// The server's address.
    pub server: String,
    /// The object's id.
    pub id: String,
    /// What a person calls it.
    pub title: String,
    /// It lacks a name or a namespace if those are not known, and a spec if none could be made.
    pub manifest: Value,
    /// What the manifest lacks, and why.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl LoggedCopy {
    /// The name of the field.
    pub const FIELD: &str = "restore";
}

/// Writes the copies of one kind.
pub(crate) struct Copier {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
}

impl Copier {
    /// Logs `object`, which was just read, without its credentials. `holder` is its resource, if known.
    pub(super) async fn log(
        &self,
        call: &Call,
        object: &Observed,
        holder: Option<&Key>,
        secrets: &[String],
        loss: Loss,
    ) {
        // Masking needs a second tree, and the log would hold only the start of so large a one.
        let weight = object.body.as_ref().map(|body| Size::of(body).weight).filter(|weight| *weight <= 32 * MAX_COPY);
        crate::runtime::memory::draw(2 * weight.unwrap_or_default()).await;
        let mut body = weight.and_then(|_| object.body.clone()).unwrap_or_default();
        self.kind.adapter.redact(&mut body);
        scrub_value(&mut body, secrets);
        let mut copy = serde_json::to_string(&body).unwrap_or_default();
        copy.truncate(copy.floor_char_boundary(MAX_COPY));

        let api = &self.kind.id.api;
        let mut manifest = json!({"apiVersion": api.api_version, "kind": api.kind});
        manifest["metadata"] = self.metadata(call, object, holder, loss);
        let warnings = match self.import(call, object.with_body(Some(body)), secrets).await {
            Ok(mut imported) => {
                self.add_controls(&mut imported, holder, loss).await;
                let Imported { spec, annotations, warnings } = imported;
                (manifest["spec"], manifest["metadata"]["annotations"]) = (spec, json!(annotations));
                warnings
            }
            Err(failure) => vec![failure.message],
        };
        let restore = LoggedCopy {
            time: jiff::Timestamp::now(),
            loss,
            server: call.remote.address().to_owned(),
            id: object.id.clone(),
            title: scrub(&object.title, secrets),
            manifest,
            warnings: warnings.iter().map(|warning| scrub(warning, secrets)).collect(),
        };
        tracing::info!(
            id = object.id,
            title = object.title,
            copy,
            restore = serde_json::to_string(&restore).unwrap_or_default(),
            "{} the {}",
            if loss == Loss::Deleted { "deleting" } else { "overwriting" },
            self.kind.traits.noun
        );
    }

    async fn import(&self, call: &Call, redacted: Observed, secrets: &[String]) -> Result<Imported, Failure> {
        let too_large = || Failure::invalid(format!("the {} is too large for the log", self.kind.traits.noun));
        if redacted.body.as_ref().is_none_or(Value::is_null) {
            return Err(too_large());
        }
        let adapter = &self.kind.adapter;
        let mut imported = match adapter.upkeep().copy(call, &redacted).await {
            Some(copied) => copied?,
            None => adapter.import(call, &redacted).await?,
        };
        adapter.upkeep().detach(&mut imported);
        // An adapter may have read the object again.
        scrub_value(&mut imported.spec, secrets);
        if let Some(kinds) = &self.kind.backend.connections {
            kinds.name_in(&mut imported.spec, call.remote.reference());
        }
        let length = serde_json::to_vec(&imported.spec).map_or(usize::MAX, |json| json.len());
        if length > MAX_MANIFEST { Err(too_large()) } else { Ok(imported) }
    }

    /// The manifest may replace its resource, so it keeps what guards the object. Nor may a pause
    /// for a missing workload become the author's own.
    async fn add_controls(&self, imported: &mut Imported, holder: Option<&Key>, loss: Loss) {
        let Some(entry) = holder.and_then(|holder| self.cache.get(holder)) else { return };
        if entry.controls.orphan {
            imported.spec["reclaimPolicy"] = "Orphan".into();
        }
        if entry.workload.is_none() {
            return;
        }
        let is_paused = staleness::is_paused(entry.workload.as_deref(), &entry.status());
        match self.context.cluster.get(&self.kind.id, &entry.key).await.ok().flatten() {
            Some(resource) if is_paused && loss == Loss::Deleted && entry.is_deleting() => {
                imported.spec = resource.spec
            }
            resource => {
                resource
                    .iter()
                    .for_each(|resource| imported.spec["workloadRef"] = resource.spec["workloadRef"].clone());
                let paused = "it was paused for its missing workload; undo that pause in the manifest, or it lasts";
                imported.warnings.extend(is_paused.then(|| paused.to_owned()));
            }
        }
    }

    fn metadata(&self, call: &Call, object: &Observed, holder: Option<&Key>, loss: Loss) -> Value {
        let Some(holder) = holder else { return json!({"namespace": self.namespace_in_mark(call, object)}) };
        // A resource that has moved on to another object would be replaced by a manifest of its name.
        let is_taken = loss == Loss::Deleted && self.cache.get(holder).is_some_and(|entry| !entry.is_deleting());
        json!({"namespace": holder.namespace, "name": (!is_taken).then_some(&holder.name)})
    }

    /// A mark has only a hash of the namespace, so each one that is known is tried.
    fn namespace_in_mark(&self, call: &Call, object: &Observed) -> Option<String> {
        let owner = self.kind.marker.ownership(object).mark().filter(|_| self.kind.id.namespaced)?.owner.clone();
        let neighbour = self.cache.matching(|entry| entry.owner.is_beside(&owner)).pop();
        let connection = match call.remote.reference() {
            ConnectionRef::Namespaced(key) => Some(key.namespace.clone()),
            ConnectionRef::Default | ConnectionRef::Cluster(_) => None,
        };
        let known = neighbour.map(|entry| entry.key.namespace.clone()).into_iter().chain(connection);
        let mut known = known.chain(self.context.cluster.namespaces().iter().cloned());
        known.find(|namespace| owner.is_within(std::slice::from_ref(namespace)))
    }
}
