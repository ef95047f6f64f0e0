//! Putting objects back as a restore of etcd does.

use serde_json::Value;

use super::{Kube, Object};

impl Kube {
    /// Stores an object with the UID, generation and status that it has, which no call to the API
    /// server can do. It knows the keys of core kinds, CRDs and custom resources.
    pub async fn restore(&self, object: &Value) -> Object {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let [api_version, kind, namespace, name] =
            ["/apiVersion", "/kind", "/metadata/namespace", "/metadata/name"].map(text);
        let collection = self.collection(api_version, kind, "").await.expect("the kind is served");
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let plural = collection.rsplit('/').next().unwrap_or_default();
        let key: Vec<_> =
            ["/registry", group, plural, namespace, name].into_iter().filter(|it| !it.is_empty()).collect();

        let mut stored = object.clone();
        if let Some(metadata) = stored["metadata"].as_object_mut() {
            metadata.remove("resourceVersion");
        }
        self.plane().put_in_etcd(&key.join("/"), &stored).await.expect("etcd takes the object");
        let handle = self.within(namespace).object(api_version, kind, name);
        handle.wait("to be restored", |found| found["metadata"]["uid"] == object["metadata"]["uid"]).await;
        handle
    }
}
