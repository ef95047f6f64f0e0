//! Live reads and gated writes.

use std::sync::Arc;

use futures::future::BoxFuture;
use http::Method;
use kube::api::{Api, GetParams, ListParams, Patch, PatchParams, PostParams};
use kube::core::Request;
use kube::{Client, Resource as _};
use serde_json::{Value, json};

use super::informer::Watches;
use super::list_paged;
use crate::runtime::gate::WriteGate;
use crate::{Failure, Key, KindId, Resource, reason};

/// Objects per page of full bodies. Peak memory grows with it.
pub(super) const PAGE: u32 = 50;

/// The state of a kind's CRD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Crd {
    /// It is not installed.
    Absent,
    /// It is installed under this UID.
    Installed(String),
    /// It has this UID and is being deleted, and with it all its resources.
    Deleting(String),
}

impl Crd {
    /// The UID, unless it is absent.
    pub fn uid(&self) -> Option<&str> {
        match self {
            Self::Absent => None,
            Self::Installed(uid) | Self::Deleting(uid) => Some(uid),
        }
    }
}

/// The API server, within the namespaces served.
#[derive(Clone)]
pub struct Cluster {
    pub(super) client: Client,
    namespaces: Vec<String>,
    gate: WriteGate,
    dry_run: bool,
    pub(super) watches: Arc<Watches>,
}

impl Cluster {
    /// Serves `namespaces`; none means all.
    pub fn new(client: Client, namespaces: Vec<String>, gate: WriteGate) -> Self {
        Self { client, namespaces, gate, dry_run: false, watches: Arc::default() }
    }

    /// The same cluster for a dry run, in which every write is refused.
    pub(crate) fn for_dry_run(self) -> Self {
        Self { gate: WriteGate::closed(), dry_run: true, ..self }
    }

    /// Whether this is a dry run. Its writes are refused anyway, so ask only to say what would be done.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Whether a write may leave now: this process leads, and it is no dry run.
    pub fn gate(&self) -> &WriteGate {
        &self.gate
    }

    /// The namespaces served; none means all.
    pub fn namespaces(&self) -> &[String] {
        &self.namespaces
    }

    /// The namespaces to list or watch for `kind`; an empty one stands for all.
    pub(super) fn scopes(&self, kind: &KindId) -> Vec<String> {
        if kind.namespaced && !self.namespaces.is_empty() { self.namespaces.clone() } else { vec![String::new()] }
    }

    /// The API of `kind` in `namespace`, or cluster-wide if that is empty. It is not gated.
    pub fn api(&self, kind: &KindId, namespace: &str) -> Api<Resource> {
        if namespace.is_empty() {
            Api::all_with(self.client.clone(), &kind.api)
        } else {
            Api::namespaced_with(self.client.clone(), namespace, &kind.api)
        }
    }

    fn request(kind: &KindId, namespace: &str) -> Request {
        Request::new(Resource::url_path(&kind.api, Some(namespace).filter(|namespace| !namespace.is_empty())))
    }

    fn send(
        &self,
        request: Result<http::Request<Vec<u8>>, kube::core::request::Error>,
    ) -> BoxFuture<'_, kube::Result<Resource>> {
        Box::pin(async { self.client.request(request.map_err(kube::Error::BuildRequest)?).await })
    }

    /// Reads one object live.
    pub async fn get(&self, kind: &KindId, key: &Key) -> Result<Option<Resource>, Failure> {
        // Such a name could address another path, and no object has it.
        if matches!(key.name.as_str(), "" | "." | "..") || key.name.contains(['/', '%', '?', '#', ' ']) {
            return Ok(None);
        }
        let found = self.send(Self::request(kind, &key.namespace).get(&key.name, &GetParams::default())).await;
        absent_if_missing(found).map_err(|error| Failure::kubernetes(format!("read {} {key}", kind.name()), &error))
    }

    /// Whether an object exists, by a live read of its metadata.
    pub(super) async fn exists(&self, kind: &KindId, key: &Key) -> kube::Result<bool> {
        let request = Self::request(kind, &key.namespace).get_metadata(&key.name, &GetParams::default());
        Ok(absent_if_missing(self.send(request).await)?.is_some())
    }

    /// Reads the state of the CRD of `kind` live.
    pub async fn crd(&self, kind: &KindId) -> Result<Crd, Failure> {
        let name = kind.full_name();
        let found = self.send(Self::request(&crd_kind(), "").get_metadata(&name, &GetParams::default())).await;
        let found =
            absent_if_missing(found).map_err(|error| Failure::kubernetes(format!("read the CRD {name}"), &error))?;
        Ok(found.map_or(Crd::Absent, |crd| {
            let uid = crd.metadata.uid.clone().unwrap_or_default();
            if crd.is_deleting() { Crd::Deleting(uid) } else { Crd::Installed(uid) }
        }))
    }

    /// Lists `kind` live in the namespaces served, handing each object to `visit`. An error
    /// means that the list is incomplete.
    pub async fn list(&self, kind: &KindId, visit: &mut (dyn FnMut(Resource) + Send)) -> Result<(), Failure> {
        self.list_scopes(kind, visit).await
    }

    fn list_scopes<'a>(
        &'a self,
        kind: &'a KindId,
        visit: &'a mut (dyn FnMut(Resource) + Send),
    ) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            for namespace in self.scopes(kind) {
                let listed = list_paged(&self.api(kind, &namespace), PAGE, &mut *visit).await;
                listed.map_err(|error| Failure::kubernetes(format!("list {}", kind.api.plural), &error))?;
            }
            Ok(())
        })
    }

    /// Whether the namespaces served have any object of `kind`, by a live list of at most one.
    pub async fn has_any(&self, kind: &KindId) -> Result<bool, Failure> {
        for namespace in self.scopes(kind) {
            let first = self.api(kind, &namespace).list(&ListParams::default().limit(1)).await;
            let first = first.map_err(|error| Failure::kubernetes(format!("list {}", kind.api.plural), &error))?;
            if !first.items.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Creates `object`, or replaces it if it has a `resourceVersion`. `None` means that
    /// someone else wrote first.
    pub async fn put(&self, kind: &KindId, object: &Resource) -> Result<Option<Resource>, Failure> {
        self.gate.check()?;
        let (request, params) = (Self::request(kind, object.namespace()), PostParams::default());
        let body = json!(object).to_string().into_bytes();
        let request = if object.metadata.resource_version.is_some() {
            request.replace(object.name(), &params, body)
        } else {
            request.create(&params, body)
        };
        match self.send(request).await {
            Err(kube::Error::Api(status))
                if status.code == 409 || (status.code == 404 && object.metadata.resource_version.is_some()) =>
            {
                Ok(None)
            }
            stored => stored
                .map(Some)
                .map_err(|error| Failure::kubernetes(format!("write {} {}", kind.name(), object.key()), &error)),
        }
    }

    /// Merges `metadata` into the object's, if it is still the same object. Returns it whole.
    pub async fn patch_metadata(
        &self,
        kind: &KindId,
        resource: &Resource,
        mut metadata: Value,
    ) -> Result<Option<Resource>, Failure> {
        self.gate.check()?;
        metadata["uid"] = json!(resource.metadata.uid);
        let patch = Patch::Merge(json!({ "metadata": metadata }));
        let patched =
            self.send(Self::request(kind, resource.namespace()).patch(resource.name(), &patch_params(), &patch)).await;
        absent_if_missing(patched).map_err(|error| write_failure(kind, resource, &error))
    }

    /// Adds or removes one finalizer, provided that the object has not changed since it was
    /// read, so that nobody else's is lost. `None` means that the object is gone.
    pub async fn set_finalizer(
        &self,
        kind: &KindId,
        resource: &Resource,
        finalizer: &str,
        present: bool,
    ) -> Result<Option<Resource>, Failure> {
        let finalizers = resource.finalizers_with(finalizer, present);
        self.patch_metadata(
            kind,
            resource,
            json!({ "finalizers": finalizers, "resourceVersion": resource.metadata.resource_version }),
        )
        .await
    }

    /// Replaces the status, if it is still the same object. Returns the object's metadata only,
    /// or `None` if it is gone.
    pub async fn put_status(
        &self,
        kind: &KindId,
        resource: &Resource,
        status: &Value,
    ) -> Result<Option<Resource>, Failure> {
        self.gate.check()?;
        let operations = [json!({ "op": "add", "path": "/status", "value": status })];
        let patched = self.send_operations(kind, &resource.metadata, "/status", &operations).await;
        patched.map_err(|error| write_failure(kind, resource, &error))
    }

    /// Applies a JSON patch to the object that has the name and the UID in `target`, if it exists.
    pub(super) async fn send_operations(
        &self,
        kind: &KindId,
        target: &kube::core::ObjectMeta,
        subresource: &str,
        operations: &[Value],
    ) -> kube::Result<Option<Resource>> {
        let same = json!({ "op": "test", "path": "/metadata/uid", "value": target.uid });
        let key = Key::of(target);
        let collection = Self::request(kind, &key.namespace).url_path;
        let request = http::Request::builder()
            .method(Method::PATCH)
            .uri(format!("{collection}/{}{subresource}?fieldManager=bowline", key.name))
            .header("content-type", "application/json-patch+json")
            .header("accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
            .body(json!(Vec::from_iter([&same].into_iter().chain(operations))).to_string().into_bytes())
            .map_err(kube::core::request::Error::BuildRequest);
        absent_if_missing(self.send(request).await)
    }
}

pub(super) fn crd_kind() -> KindId {
    KindId::new("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false)
}

pub(super) fn patch_params() -> PatchParams {
    PatchParams { field_manager: Some("bowline".to_owned()), ..PatchParams::default() }
}

/// Only a 404 that names the object means that it is absent; an unserved kind gives a bare one.
pub(super) fn absent_if_missing<T>(result: kube::Result<T>) -> kube::Result<Option<T>> {
    match result {
        Err(kube::Error::Api(status))
            if status.code == 404 && status.details.as_ref().is_some_and(|details| !details.name.is_empty()) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

fn write_failure(kind: &KindId, resource: &Resource, error: &kube::Error) -> Failure {
    let failure = Failure::kubernetes(format!("update {} {}", kind.name(), resource.key()), error);
    match error {
        kube::Error::Api(status) if status.code == 409 => {
            Failure::new(crate::failure::Class::Pending, reason::KUBERNETES_ERROR, failure.message)
                .after(std::time::Duration::from_millis(100))
        }
        // The API server is shedding load, which says nothing about the resource.
        kube::Error::Api(status) if status.code == 429 => {
            Failure::new(crate::failure::Class::Pending, reason::KUBERNETES_ERROR, failure.message)
                .after(std::time::Duration::from_secs(1))
        }
        _ => failure,
    }
}
