//! A small Kubernetes client on raw JSON.

use std::{fmt, sync::Arc};

use serde_json::{Value, json};

use super::{Object, status};
use crate::{control_plane::ControlPlane, wait};

/// The API server's "no". The status is 0 if it did not answer.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: u16,
    pub message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the API server answered {}: {}", self.status, self.message)
    }
}

impl std::error::Error for Refusal {}

/// The documents of a YAML or JSON text, without the empty ones. Panics on bad syntax.
pub fn documents(text: &str) -> Vec<Value> {
    if let Ok(document) = serde_json::from_str(text) {
        return vec![document];
    }
    let options = serde_saphyr::options! { budget: None, strict_booleans: true };
    let all: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).unwrap_or_else(|error| panic!("bad YAML: {error}"));
    all.into_iter().filter(|document| !document.is_null()).collect()
}

/// One user's connection to a control plane, with a default namespace.
#[derive(Clone)]
pub struct Kube {
    plane: Arc<ControlPlane>,
    pub(crate) http: reqwest::Client,
    /// The user and groups to act as.
    impersonate: Option<(String, Vec<String>)>,
    namespace: String,
    warnings: Arc<parking_lot::Mutex<Vec<String>>>,
}

impl Kube {
    pub(crate) fn new(plane: Arc<ControlPlane>) -> Self {
        let ca = reqwest::Certificate::from_pem(plane.ca_pem.as_bytes()).expect("our own CA parses");
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([ca]).timeout(wait::PATIENCE);
        let http = http.build().expect("an HTTPS client builds");
        Self { plane, http, impersonate: None, namespace: "default".to_owned(), warnings: Arc::default() }
    }

    /// The control plane that it speaks to.
    pub fn plane(&self) -> &Arc<ControlPlane> {
        &self.plane
    }

    /// Where objects go that name no namespace.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The same user with another default namespace.
    pub fn within(&self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self.clone() }
    }

    /// Another user, who has no rights until a test binds some. Webhooks see this name and groups.
    pub fn as_user(&self, name: &str, groups: &[&str]) -> Self {
        let groups = groups.iter().map(|group| (*group).to_owned()).collect();
        Self { impersonate: Some((name.to_owned(), groups)), ..self.clone() }
    }

    /// The text of a kubeconfig for this user and namespace.
    pub fn kubeconfig_text(&self) -> String {
        let mut user = json!({"token": self.plane.admin_token});
        if let Some((name, groups)) = &self.impersonate {
            user["as"] = json!(name);
            user["as-groups"] = json!(groups);
        }
        self.plane.kubeconfig_for(&user, &self.namespace)
    }

    /// A kube-rs client for this user, bound to the caller's runtime.
    pub async fn client(&self) -> kube::Client {
        let file = kube::config::Kubeconfig::from_yaml(&self.kubeconfig_text()).expect("our kubeconfig parses");
        let config = kube::Config::from_custom_kubeconfig(file, &Default::default()).await;
        let mut config = config.expect("our kubeconfig is complete");
        config.proxy_url = None;
        config.try_into().expect("a client builds")
    }

    /// The `Warning` headers that came since the last call of this.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }

    /// Any call. A PATCH is an apply if `path` names a `fieldManager`, a JSON patch if the body
    /// is an array, and else a merge patch. A reply that is not JSON comes as a string.
    pub async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value, Refusal> {
        let unanswered = |error: reqwest::Error| Refusal { status: 0, message: format!("{error:?}") };
        let verb = method.parse().expect("an HTTP method");
        let mut request = self.http.request(verb, self.plane.url() + path).bearer_auth(&self.plane.admin_token);
        if let Some((name, groups)) = &self.impersonate {
            request = request.header("Impersonate-User", name);
            request = groups.iter().fold(request, |request, group| request.header("Impersonate-Group", group));
        }
        if let Some(body) = body {
            let format = match method {
                "PATCH" if path.contains("fieldManager=") => "application/apply-patch+yaml",
                "PATCH" if body.is_array() => "application/json-patch+json",
                "PATCH" => "application/merge-patch+json",
                _ => "application/json",
            };
            request = request.header("content-type", format).body(body.to_string());
        }
        let reply = request.send().await.map_err(unanswered)?;
        let status = reply.status().as_u16();
        let warnings = reply.headers().get_all("warning").into_iter();
        self.warnings.lock().extend(warnings.map(|text| String::from_utf8_lossy(text.as_bytes()).into_owned()));
        let text = reply.text().await.map_err(unanswered)?;
        let value = serde_json::from_str(&text).unwrap_or_else(|_| json!(text));
        if status < 300 {
            return Ok(value);
        }
        Err(Refusal { status, message: value["message"].as_str().unwrap_or(&text).to_owned() })
    }

    /// The path of a kind's collection; in every namespace if `namespace` is empty.
    pub async fn collection(&self, api_version: &str, kind: &str, namespace: &str) -> Result<String, Refusal> {
        let base = format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" });
        let key = (api_version.to_owned(), kind.to_owned());
        if !self.plane.kinds.lock().contains_key(&key) {
            let listed = self.call("GET", &base, None).await?;
            for resource in listed["resources"].as_array().into_iter().flatten() {
                if let (Some(kind), Some(plural)) = (resource["kind"].as_str(), resource["name"].as_str())
                    && !plural.contains('/')
                {
                    let found = (plural.to_owned(), resource["namespaced"] == true);
                    self.plane.kinds.lock().insert((api_version.to_owned(), kind.to_owned()), found);
                }
            }
        }
        match self.plane.kinds.lock().get(&key) {
            Some((plural, true)) if !namespace.is_empty() => Ok(format!("{base}/namespaces/{namespace}/{plural}")),
            Some((plural, _)) => Ok(format!("{base}/{plural}")),
            None => Err(Refusal { status: 404, message: format!("{api_version} has no kind {kind}") }),
        }
    }

    /// A handle on an object in the default namespace, which need not exist.
    pub fn object(&self, api_version: &str, kind: &str, name: &str) -> Object {
        Object::new(self.clone(), api_version, kind, name)
    }

    /// Applies every document of a YAML or JSON text, and gives a handle on the last.
    pub async fn apply(&self, text: &str) -> Object {
        self.apply_all(text).await.pop().expect("the text has a document")
    }

    /// Applies every document of a YAML or JSON text.
    pub async fn apply_all(&self, text: &str) -> Vec<Object> {
        self.try_apply(text).await.unwrap_or_else(|refusal| panic!("cannot apply: {refusal}"))
    }

    /// Applies documents until one is refused.
    pub async fn try_apply(&self, text: &str) -> Result<Vec<Object>, Refusal> {
        let mut applied = Vec::new();
        for document in documents(text) {
            applied.push(self.try_apply_value(&document).await?);
        }
        Ok(applied)
    }

    /// Applies one manifest.
    pub async fn apply_value(&self, manifest: &Value) -> Object {
        let applied = self.try_apply_value(manifest).await;
        applied.unwrap_or_else(|refusal| panic!("cannot apply {}: {refusal}", manifest["metadata"]["name"]))
    }

    /// A forced server-side apply that refuses unknown fields.
    pub async fn try_apply_value(&self, manifest: &Value) -> Result<Object, Refusal> {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str);
        let kube = self.within(text("/metadata/namespace").unwrap_or(&self.namespace));
        let [api_version, kind, name] =
            ["/apiVersion", "/kind", "/metadata/name"].map(|at| text(at).unwrap_or_default());
        let object = kube.object(api_version, kind, name);
        object.call("PATCH", "?fieldManager=testbed&force=true&fieldValidation=Strict", Some(manifest)).await?;
        Ok(object)
    }

    /// Applies a Secret in the default namespace.
    pub async fn secret(&self, name: &str, entries: &[(&str, &str)]) -> Object {
        use base64::{Engine, prelude::BASE64_STANDARD};
        let data: Value = entries.iter().map(|(key, value)| (*key, BASE64_STANDARD.encode(value))).collect();
        self.apply_value(&json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data})).await
    }

    /// The objects of a kind in the default namespace.
    pub async fn list(&self, api_version: &str, kind: &str) -> Vec<Value> {
        let list = async { self.call("GET", &self.collection(api_version, kind, &self.namespace).await?, None).await };
        match list.await.map(|mut list| list["items"].take()) {
            Ok(Value::Array(items)) => items,
            other => panic!("cannot list {kind}: {other:?}"),
        }
    }

    /// Applies the CRDs in a YAML text and waits until they are served. A text that this control
    /// plane has had before is skipped.
    pub async fn install_crds(&self, text: &str) {
        let mut installed = self.plane.installed.lock().await;
        if !installed.contains(text) {
            self.apply_crds(text).await;
            installed.insert(text.to_owned());
        }
    }

    /// Applies the CRDs in a YAML text and waits until they are served.
    pub async fn apply_crds(&self, text: &str) {
        for crd in self.apply_all(text).await {
            self.served(&crd.name).await;
        }
    }

    /// Waits until the kind of the CRD with this name is served, which is a while after it is stored.
    pub async fn served(&self, crd: &str) {
        let crd = self.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", crd);
        let established = |crd: &Value| status::condition(crd, "Established").is_some_and(|it| it["status"] == "True");
        let spec = crd.wait("to be established", established).await["spec"].take();
        let versions = spec["versions"].as_array().into_iter().flatten();
        for version in versions.filter(|version| version["served"] == true) {
            let [group, version, kind] =
                [&spec["group"], &version["name"], &spec["names"]["kind"]].map(|it| it.as_str().unwrap_or_default());
            let discovered =
                async || self.collection(&format!("{group}/{version}"), kind, "").await.map_err(|no| no.to_string());
            wait::eventually("discovery to list a new kind", discovered).await;
        }
    }
}
