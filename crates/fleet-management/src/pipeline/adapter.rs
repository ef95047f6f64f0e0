//! Speaks to the pipeline service for the engine.

use std::sync::Arc;

use async_trait::async_trait;
use bowline_engine::adapter::Compat;
use bowline_engine::placeholders::Placeholders;
use bowline_engine::{
    Adapter, Call, Desired, Failure, Id, Inputs, Observed, Resource, Traits,
    adapter::{ADOPT, Imported, Naming, Page, Rename, Report, Word, Write, Written},
    compare::Difference,
    controls::{Controls, Mode},
    reason, status,
};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::{
    api::{self, Content, Stored},
    check::misspells_id,
    contents, deletes, manifest,
    naming::{self, IMPORT_MODE, READ_ONLY},
};
use crate::{
    Shared,
    client::{Client, Code, Error, RATE_LIMITED, Rpc},
    discovery::PIPELINES,
    flags::NameScope,
};

const KIND: &str = "Pipeline";
const READ_ONLY_REASON: &str = "ReadOnly";
const MATCHED: &str = "matchedCollectors";

pub(super) struct Pipelines {
    pub scope: NameScope,
    /// Whether anything in this process lists collectors.
    pub counts_collectors: bool,
    /// The calls a second that a stack allows.
    pub rate: f64,
    pub shared: Arc<Shared>,
}

impl Pipelines {
    fn client(&self, call: &Call) -> Client {
        Client::new(call.remote.clone(), &self.shared.metrics)
    }

    /// Sends the whole pipeline, since the service erases whatever is omitted.
    async fn send(&self, call: &Call, rpc: Rpc, write: Write<'_>, metadata: &Value) -> Result<Written, Error> {
        let mut pipeline = write.desired.body.as_object().cloned().unwrap_or_default();
        let mut metadata = metadata.as_object().cloned().unwrap_or_default();
        metadata.extend(write.mark.map(|mark| (api::MARK.to_owned(), mark.into())));
        if !metadata.is_empty() {
            pipeline.insert("metadata".to_owned(), metadata.into());
        }
        pipeline.extend(write.id.map(|id| ("id".to_owned(), id.into())));
        let stored: Stored = self.client(call).call(rpc, &json!({"pipeline": pipeline})).await?;
        let stored = Observed::from(stored);
        if stored.identity.as_deref() != write.desired.body["name"].as_str() {
            return Err(not_that_pipeline().into());
        }
        Ok(Written::Object(Box::new(stored)))
    }

    async fn is_taken(&self, call: &Call, name: Option<&str>) -> bool {
        let found = self.client(call).call::<Value>(api::GET_ID, &json!({"name": name})).await;
        found.is_ok_and(|reply| reply["id"].is_string())
    }

    fn matched_collectors(&self, call: &Call, observed: &Observed) -> Option<usize> {
        let texts = api::MATCHERS.get(&observed.notes).filter(|texts| !misspells_id(texts))?;
        self.shared.census.count(call.remote.address(), &manifest::stored_matchers(&texts)?)
    }
}

/// Every field of a reply is optional, so any JSON object would otherwise pass for a pipeline.
fn not_that_pipeline() -> Failure {
    Failure::backend("the reply is not the pipeline that was named; check that the endpoint is Fleet Management's API")
}

fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

/// A time in whole seconds, as the replaced operator stored it.
fn time_field(time: Option<Timestamp>) -> Value {
    time.map(|time| time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()).into()
}

#[async_trait]
impl Adapter for Pipelines {
    fn traits(&self) -> Traits {
        Traits {
            finalizer: "pipeline.fleetmanagement.grafana.com/finalizer",
            naming: Naming::ServerUnique,
            // Any write makes every matching collector fetch its configuration again.
            mark_eagerly: false,
            rename: Rename::Move,
            // As many as the rate limit lets through in three seconds. That is enough for deletes
            // to share calls, and many more would only wait until they time out.
            workers: (self.rate * 3.0).clamp(3.0, 12.0) as usize,
            ..Traits::new("pipeline")
        }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let resource = &*Placeholders::of(resource, inputs).resource(resource);
        let content = manifest::content_of(resource, self.scope)?;
        let id = naming::pinned_id(resource);
        // A read-only resource follows its id even through a rename.
        let by_name = id == Id::Any || !naming::is_read_only(resource);
        Ok(Desired { id, identity: by_name.then(|| content.name.clone()), body: json!(content), ..Desired::default() })
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        match self.client(call).call::<Stored>(api::GET, &json!({"id": id})).await {
            Ok(stored) => {
                Some(Observed::from(stored)).filter(|stored| stored.id == id).map(Some).ok_or_else(not_that_pipeline)
            }
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Page, Failure> {
        let (items, next) = api::page(&self.client(call), cursor).await?;
        Ok(Page { items, next })
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let error = match self.send(call, api::CREATE, Write { id: None, ..write }, &Value::Null).await {
            Ok(written) => return Ok(written),
            Err(error) => error,
        };
        // The code for a taken name is not documented, so any refusal is looked into.
        let taken = error.code() == Some(Code::AlreadyExists)
            || (error.is_refusal() && self.is_taken(call, write.desired.identity.as_deref()).await);
        Err(if taken { Failure::already_exists(error.to_string()) } else { error.into() })
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        let write = Write { id: Some(&current.id), ..write };
        Ok(self.send(call, api::UPDATE, write, api::METADATA.value(&current.notes)).await?)
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        Ok(deletes::delete(&self.client(call), &current.id).await?)
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        manifest::differences(&Content::of(Some(&desired.body)), Content::of(observed.body.as_ref()))
    }

    fn decides(&self, difference: &Difference) -> bool {
        manifest::decides(difference)
    }

    async fn settle(
        &self,
        call: &Call,
        resource: &Resource,
        _: &Desired,
        observed: &Observed,
    ) -> Result<Report, Failure> {
        if let Some(synced) = time(&resource.status["updatedAt"]) {
            let age = Timestamp::now().duration_since(synced);
            self.shared.metrics.sync_age(KIND, age.try_into().unwrap_or_default());
        }
        let read_only = naming::is_read_only(resource);
        let source = api::SOURCE.get(&observed.notes);
        let mut fields: Map<_, _> = [
            ("id", json!(observed.id)),
            ("syncedName", json!(observed.identity)),
            ("createdAt", time_field(api::CREATED_AT.get(&observed.notes))),
            ("updatedAt", time_field(api::UPDATED_AT.get(&observed.notes))),
            ("source", json!(manifest::source_field(source.as_ref()))),
            ("readOnly", json!(read_only.then_some(true))),
        ]
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect();
        // After a restart the count stands until collectors are listed again, unless it may now
        // be about other matchers.
        let matched = self.matched_collectors(call, observed);
        let edited = resource.status["observedGeneration"].as_i64() != resource.metadata.generation;
        if matched.is_some() || edited || !self.counts_collectors {
            fields.insert(MATCHED.to_owned(), json!(matched));
        }
        Ok(Report { fields, reason: read_only.then_some(READ_ONLY_REASON), ..Report::default() })
    }

    fn redact(&self, body: &mut Value) {
        if let Some(Value::String(text)) = body.get_mut("contents") {
            *text = contents::redact(text);
        }
    }

    fn controls(&self, resource: &Resource, controls: &mut Controls) {
        controls.adopt = naming::adopts(resource);
        // Older children have no `reclaimPolicy`, and no child takes its original with it.
        controls.orphan |= PIPELINES.is_child(&resource.metadata);
        if naming::is_read_only(resource) {
            controls.mode = Mode::ReadOnly;
        } else if controls.mode == Mode::Managed && resource.spec["paused"] == true {
            controls.mode = Mode::Paused;
        }
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        (!naming::is_read_only(resource)).then(|| naming::remote_name(resource, self.scope))
    }

    fn compat(&self) -> &dyn Compat {
        self
    }

    async fn import(&self, _: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let content = Content::of(observed.body.as_ref());
        let consent = if manifest::is_grafanas(&content) { (IMPORT_MODE, READ_ONLY) } else { (ADOPT, "true") };
        // The id annotation also keeps the name as it is under `--pipeline-name-scope`.
        let annotations =
            [consent, (PIPELINES.id, observed.id.as_str())].map(|(key, value)| (key.to_owned(), value.to_owned()));
        let mut warnings = Vec::new();
        if contents::redact(&content.contents) != content.contents {
            warnings.push("spec.contents may hold a credential; look before you commit it".to_owned());
        }
        Ok(Imported { spec: manifest::spec_of(&content)?, annotations: annotations.into(), warnings })
    }
}

/// The status, reasons and metrics of fleet-management-operator.
impl Compat for Pipelines {
    fn id_fields(&self, id: Option<&str>) -> Map<String, Value> {
        Map::from_iter([("id".to_owned(), json!(id))])
    }

    fn inherited(&self, stored: &Value) -> Option<String> {
        // A read-only resource shows any id that it is given, which must not become a title to it.
        let shown = stored["readOnly"] == true
            || status::condition(stored, "Ready").is_some_and(|ready| ready["reason"] == READ_ONLY_REASON);
        stored["id"].as_str().filter(|id| !id.is_empty() && !shown).map(str::to_owned)
    }

    fn word(&self, word: Word) -> &'static str {
        use reason::*;
        match word {
            Word::DeleteCondition(_) => "DeleteFailed",
            Word::Condition(CREATED | UPDATED) => SYNCED,
            Word::Condition(INVALID_SPEC | REJECTED) => "ValidationError",
            Word::Event(INVALID_SPEC | REJECTED) => "ValidationFailed",
            Word::Event("Moved") => "Migrated",
            Word::Condition(RATE_LIMITED) => "SyncFailed",
            _ => match word.text() {
                // All that a Pipeline ever waits for is the pipeline that it is to show.
                DEPENDENCY_NOT_READY => READ_ONLY_REASON,
                BACKEND_ERROR | BACKEND_UNREACHABLE | UNAUTHORIZED | PROVIDER_CONFIG_NOT_READY | ID_MISMATCH => {
                    "SyncFailed"
                }
                other => other,
            },
        }
    }

    fn finished(&self, word: Word) {
        match word {
            Word::Event("Moved") => self.shared.metrics.migrated(),
            Word::Event(deleted @ "Deleted") => self.shared.metrics.synced(KIND, deleted),
            Word::Event(_) => {}
            condition => self.shared.metrics.synced(KIND, Compat::word(self, condition)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasons_that_the_replaced_operator_lacked_keep_their_own_words() {
        let adapter = Pipelines { scope: NameScope::None, counts_collectors: false, rate: 3.0, shared: Arc::default() };
        for reason in [reason::NOT_APPLIED, reason::UNSUPPORTED] {
            assert_eq!(
                [Word::Condition(reason), Word::Event(reason)].map(|word| adapter.compat().word(word)),
                [reason; 2]
            );
        }
    }
}
