//! The pipeline service's methods and messages.
//!
//! `SyncPipelines` and `UpsertPipeline` are left out on purpose: both overwrite by name, whoever
//! owns the pipeline, and the first also deletes whatever its request omits.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicBool, Ordering},
};

use bowline_engine::adapter::Note;
use bowline_engine::{Failure, Observed, adapter::Origin};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{manifest::is_grafanas, spec::ConfigType};
use crate::client::{Client, Error, Rpc};

pub(super) const GET: Rpc = Rpc::read("pipeline.v1.PipelineService/GetPipeline");
pub(super) const GET_ID: Rpc = Rpc::read("pipeline.v1.PipelineService/GetPipelineID");
pub(super) const CREATE: Rpc = Rpc::write("pipeline.v1.PipelineService/CreatePipeline");
pub(super) const UPDATE: Rpc = Rpc::idempotent("pipeline.v1.PipelineService/UpdatePipeline");
pub(super) const DELETE: Rpc = Rpc::idempotent("pipeline.v1.PipelineService/DeletePipeline");
pub(super) const BULK_DELETE: Rpc = Rpc::write("pipeline.v1.PipelineService/BulkDeletePipelines");
const LIST: Rpc = Rpc::read("pipeline.v1.PipelineService/ListPipelines");
const LIST_PAGE: Rpc = Rpc::read("pipeline.v2.PipelineService/ListPipelines");

/// The key of our mark in a pipeline's `metadata`.
pub(super) const MARK: &str = "bowline.dev/owner";

/// What else a pipeline's `metadata` holds.
pub(super) const METADATA: Note<Value> = Note::new("metadata");
pub(super) const SOURCE: Note<Source> = Note::new("source");
pub(super) const MATCHERS: Note<Vec<String>> = Note::new("matchers");
pub(super) const CREATED_AT: Note<Timestamp> = Note::new("createdAt");
pub(super) const UPDATED_AT: Note<Timestamp> = Note::new("updatedAt");

const PAGE_SIZE: usize = 500;

/// What a spec decides about a pipeline, as the service spells it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Content {
    pub name: String,
    pub contents: String,
    pub matchers: Vec<String>,
    pub enabled: bool,
    pub config_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Source {
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    pub namespace: String,
}

/// A pipeline that the service returned. Without an id, a reply is not one.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stored {
    id: String,
    #[serde(flatten)]
    content: Content,
    metadata: Option<Map<String, Value>>,
    created_at: Option<String>,
    updated_at: Option<String>,
}

impl From<Stored> for Observed {
    fn from(stored: Stored) -> Self {
        let Stored { id, mut content, metadata, created_at, updated_at } = stored;
        if matches!(content.config_type.as_str(), "" | "CONFIG_TYPE_UNSPECIFIED") {
            ConfigType::Alloy.wire().clone_into(&mut content.config_type);
        }
        content.source.take_if(|source| *source == Source::default());
        let mut metadata = metadata.unwrap_or_default();
        let mark = metadata.remove(MARK).and_then(|mark| mark.as_str().map(str::to_owned));
        let mut notes = Value::Null;
        METADATA.put(&mut notes, metadata.into());
        SOURCE.set(&mut notes, content.source.clone());
        MATCHERS.set(&mut notes, content.matchers.clone());
        CREATED_AT.set(&mut notes, created_at.and_then(|time| time.parse().ok()));
        UPDATED_AT.set(&mut notes, updated_at.and_then(|time| time.parse().ok()));
        Self {
            id,
            identity: Some(content.name.clone()),
            title: content.name.clone(),
            mark,
            origin: if is_grafanas(&content) { Origin::Protected("Grafana".to_owned()) } else { Origin::Unknown },
            notes,
            body: Some(json!(content)),
            ..Self::default()
        }
    }
}

impl Content {
    /// Reads back a body that was made from a [`Content`].
    pub fn of(body: Option<&Value>) -> Self {
        body.and_then(|body| Self::deserialize(body).ok()).unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    pipelines: Vec<Stored>,
    next_page_token: String,
}

/// Set once a stack has shown that it lacks the paged list.
#[derive(Default)]
struct Unpaged(AtomicBool);

/// One page of a stack's pipelines, and the cursor of the next.
pub(super) async fn page(client: &Client, cursor: Option<&str>) -> Result<(Vec<Observed>, Option<String>), Error> {
    let unpaged = client.remote().state::<Unpaged>();
    let listed: Listed = if cursor.is_none() && unpaged.0.load(Ordering::Relaxed) {
        client.call(LIST, &json!({})).await?
    } else {
        let request = json!({"pageSize": PAGE_SIZE, "pageToken": cursor.unwrap_or_default()});
        match client.call(LIST_PAGE, &request).await {
            Err(error) if error.is_unserved() && cursor.is_none() => {
                let listed = client.call(LIST, &json!({})).await?;
                unpaged.0.store(true, Ordering::Relaxed);
                listed
            }
            listed => listed?,
        }
    };
    let next = Some(listed.next_page_token).filter(|token| !token.is_empty());
    Ok((listed.pipelines.into_iter().map(Observed::from).collect(), next))
}

/// All of a stack's pipelines, with their contents.
pub(crate) async fn all(client: &Client) -> Result<Vec<Observed>, Failure> {
    let (mut pipelines, mut cursor) = page(client, None).await?;
    let mut seen = HashSet::new();
    while let Some(token) = cursor {
        if !seen.insert(token.clone()) {
            return Err(Failure::backend("the list of pipelines repeats a page, so it is incomplete"));
        }
        let (more, next) = page(client, Some(&token)).await?;
        pipelines.extend(more);
        cursor = next;
    }
    Ok(pipelines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_is_taken_out_of_the_metadata_and_the_rest_is_kept() {
        let reply = json!({"id": "7", "name": "p", "later": 1, "metadata": {MARK: "m", "cluster": "c"}});
        let observed = Observed::from(Stored::deserialize(reply).unwrap());
        assert_eq!(observed.mark.as_deref(), Some("m"));
        assert_eq!(observed.notes["metadata"], json!({"cluster": "c"}));
        assert_eq!(observed.body.unwrap()["configType"], "CONFIG_TYPE_ALLOY");
    }

    #[test]
    fn an_empty_reply_is_no_pipeline() {
        assert!(Stored::deserialize(json!({})).is_err());
    }
}
