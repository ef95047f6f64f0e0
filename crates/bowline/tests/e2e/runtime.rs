//! The engine's controller runtime, as a backend uses it, against a real API server.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use bowline_engine::kubernetes::{Cluster, ControlLoop, Next, Observer, Reconciler, Turn};
use bowline_engine::{Key, KindId, Resource, WriteGate};
use bowline_testbed::cluster::{Object, Sandbox};
use bowline_testbed::wait;
use parking_lot::Mutex;
use serde_json::{Value, json};

async fn scene() -> (Sandbox, Cluster) {
    let sandbox = crate::support::sandbox(&["fleet-management"]).await;
    let cluster = Cluster::new(sandbox.client().await, vec![sandbox.namespace().to_owned()], WriteGate::open());
    (sandbox, cluster)
}

fn manifest(name: &str, labels: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "labels": labels}})
}

async fn config_map(sandbox: &Sandbox, name: &str, team: &str) -> Object {
    sandbox.apply_value(&manifest(name, json!({"team": team}))).await
}

/// What last happened to each name.
#[derive(Default)]
struct Log(Mutex<BTreeMap<String, &'static str>>);

#[async_trait]
impl Reconciler for Log {
    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.0.lock().insert(turn.key.name.clone(), "reconciled");
        Next::OnChange
    }
}

impl Observer for Log {
    fn deleted(&self, key: &Key) {
        self.0.lock().insert(key.name.clone(), "gone");
    }
}

#[tokio::test]
async fn a_loop_with_a_selector_follows_objects_into_it_and_out_of_it() {
    let (sandbox, cluster) = scene().await;
    config_map(&sandbox, "never", "db").await;
    let (leaves, joins) = (config_map(&sandbox, "leaves", "web").await, config_map(&sandbox, "joins", "db").await);
    let log = Arc::new(Log::default());
    let control =
        ControlLoop::new(&cluster, &KindId::config_map(), 1).labelled([("team", "web")].into_iter().collect());
    let shows = |expected: Value| {
        let log = log.clone();
        async move { wait::until(&expected.to_string(), || json!(*log.0.lock()) == expected).await }
    };
    let story = async {
        shows(json!({"leaves": "reconciled"})).await;
        leaves.patch(json!({"metadata": {"labels": {"team": "db"}}})).await;
        joins.patch(json!({"metadata": {"labels": {"team": "web"}}})).await;
        shows(json!({"leaves": "gone", "joins": "reconciled"})).await;
    };
    tokio::select! {
        () = control.run(log.clone()) => panic!("the loop ended"),
        () = story => {}
    }
}

#[tokio::test]
async fn a_delete_takes_only_the_object_that_was_read_and_what_it_owns() {
    let ((sandbox, cluster), kind) = (scene().await, KindId::config_map());
    let read = async |object: &Object| serde_json::from_value::<Resource>(object.get().await).unwrap();
    let owner = config_map(&sandbox, "owner", "web").await;
    let before = read(&owner).await;
    let mut child: Resource = serde_json::from_value(manifest("child", json!({}))).unwrap();
    child.metadata.namespace = before.metadata.namespace.clone();
    cluster.put(&kind, &child.owned_by(&kind, &before)).await.unwrap().unwrap();

    cluster.patch(&kind, &before.metadata, json!({"data": {"a": "b"}})).await.unwrap();
    assert!(cluster.delete(&kind, &before.metadata).await.is_err());
    let after = read(&owner).await;
    assert_eq!(after.data, json!({"a": "b"}));

    cluster.delete(&kind, &after.metadata).await.unwrap();
    sandbox.object("v1", "ConfigMap", "child").gone().await;
    cluster.delete(&kind, &after.metadata).await.unwrap();

    let successor = config_map(&sandbox, "owner", "web").await;
    assert!(cluster.patch(&kind, &after.metadata, json!({"data": {"a": "b"}})).await.is_err());
    assert_eq!(read(&successor).await.data, Value::Null);
}
