//! Lets rendering read the ConfigMaps and Secrets that come with a set of manifests.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bowline_engine::inputs::{Selection, Source};
use bowline_engine::kubernetes::Cluster;
use bowline_engine::{Failure, Key, KindId, Resource};
use kube::core::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;

use super::Manifest;

/// The ConfigMaps and Secrets among some manifests, as the API server would store them.
pub struct Files {
    objects: HashMap<(String, Key), Arc<Resource>>,
    cluster: Option<Cluster>,
    /// What the cluster has of a selection in a namespace.
    listed: tokio::sync::Mutex<HashMap<(&'static str, String), bool>>,
}

impl Files {
    /// `namespace` is for those that name none. `cluster` is asked for what the files lack.
    pub fn new(
        manifests: impl IntoIterator<Item: Borrow<Manifest>>,
        namespace: &str,
        cluster: Option<Cluster>,
    ) -> Self {
        let wanted = manifests.into_iter().filter(|manifest| {
            let manifest = manifest.borrow();
            // The values of a file that is encrypted with SOPS are not the ones that get applied.
            manifest.api_version() == "v1"
                && matches!(manifest.kind(), "ConfigMap" | "Secret")
                && manifest.value["sops"].is_null()
        });
        let stored = |manifest: &Manifest| {
            let mut object = Resource::deserialize(&manifest.value).ok()?;
            if object.namespace().is_empty() {
                object.metadata.namespace = Some(namespace.to_owned());
            }
            // They are all kept at once, so only what rendering reads is.
            let key = object.key();
            object.metadata = ObjectMeta {
                name: object.metadata.name,
                namespace: object.metadata.namespace,
                ..ObjectMeta::default()
            };
            (object.spec, object.status) = Default::default();
            let mut data = object.data.as_object_mut().map(std::mem::take).unwrap_or_default();
            for (key, text) in manifest.value["stringData"].as_object().into_iter().flatten() {
                data.insert(key.clone(), STANDARD.encode(text.as_str()?).into());
            }
            object.data = Value::Object(data);
            Some(((object.kind.clone(), key), Arc::new(object)))
        };
        Self {
            objects: wanted.filter_map(|manifest| stored(manifest.borrow())).collect(),
            cluster,
            listed: Default::default(),
        }
    }

    /// Adds resources that others may refer to.
    pub fn with<'a>(mut self, resources: impl Iterator<Item = &'a Resource>) -> Self {
        let filed = |resource: &Resource| ((resource.kind.clone(), resource.key()), Arc::new(resource.clone()));
        self.objects.extend(resources.map(filed));
        self
    }
}

#[async_trait]
impl Source for Files {
    async fn get(&self, kind: &KindId, key: &Key) -> Result<Option<Arc<Resource>>, Failure> {
        match (self.objects.get(&(kind.name().to_owned(), key.clone())), &self.cluster) {
            (None, Some(cluster)) => Ok(cluster.get(kind, key).await?.map(Arc::new)),
            (found, _) => Ok(found.cloned()),
        }
    }

    async fn any(&self, selection: &Selection, namespace: &str) -> bool {
        let is_selected = |((kind, key), resource): (&(String, Key), &Arc<Resource>)| {
            kind == selection.kind.name() && key.namespace == namespace && (selection.selects)(resource)
        };
        if self.objects.iter().any(is_selected) {
            return true;
        }
        let Some(cluster) = &self.cluster else { return false };
        let mut listed = self.listed.lock().await;
        let asked = (selection.name, namespace.to_owned());
        if !listed.contains_key(&asked) {
            let found = cluster.has(selection, namespace).await.unwrap_or_else(|failure| {
                crate::terminal::note(format!("warning: {failure}; going on as if there were no {}", selection.name));
                false
            });
            listed.insert(asked.clone(), found);
        }
        listed.get(&asked) == Some(&true)
    }
}
