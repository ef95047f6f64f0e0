//! How a status reaches the API server: as one patch, and without harm to the rest.

use bowline_testbed::{
    cluster::{Object, Operator},
    grafana::{Grafana, Kind},
    server::{Moment, When},
    wait,
};
use serde_json::{Value, json};

use super::dashboard;
use crate::support;

/// The verb and the outcome of each write to a dashboard's status, once there are `count`.
async fn status_writes(operator: &Operator, count: usize) -> Vec<String> {
    wait::eventually("the audit log", async || {
        let writes = operator.kube_writes().into_iter().filter(|call| call.resource == "grafanadashboards/status");
        let writes: Vec<_> = writes.map(|call| format!("{} {}", call.verb, call.status)).collect();
        if writes.len() >= count { Ok(writes) } else { Err(format!("{writes:?}")) }
    })
    .await
}

/// All that is not Bowline's: the spec, the labels, the annotations, and who manages which.
async fn theirs(resource: &Object) -> Value {
    let object = resource.get().await;
    let metadata = &object["metadata"];
    let managed = metadata["managedFields"].as_array().unwrap().iter().filter(|fields| fields["manager"] != "bowline");
    json!([object["spec"], metadata["labels"], metadata["annotations"], managed.collect::<Vec<_>>()])
}

#[tokio::test]
async fn a_status_write_leaves_every_other_field_with_its_manager() {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let mut manifest = dashboard("overview");
    manifest["metadata"]["labels"] = json!({"team": "payments"});
    let file = sandbox.scratch().write("dashboard.json", manifest.to_string()).unwrap();
    // This leaves the last-applied annotation, which the operator's cache drops.
    sandbox.tool("kubectl", &["apply", "-f", file.to_str().unwrap()]).await.success().unwrap();
    let resource = sandbox.object(manifest["apiVersion"].as_str().unwrap(), "GrafanaDashboard", "overview");
    let before = theirs(&resource).await;
    assert!(before[3].to_string().contains("f:kubectl.kubernetes.io/last-applied-configuration"), "{before}");

    let operator = sandbox.operator().envs(grafana.env()).start().await;
    resource.ready().await;
    assert_eq!(status_writes(&operator, 1).await, ["patch 200"]);
    assert_eq!(theirs(&resource).await, before);
}

#[tokio::test]
async fn a_change_during_the_create_costs_neither_the_record_nor_the_change() {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let operator = sandbox.operator().envs(grafana.env()).start().await;
    let create = grafana.hold(When::call("POST", "/api/dashboards/db"), Moment::AfterEffect);
    let resource = sandbox.apply_value(&dashboard("overview")).await;
    create.reached().await;
    let owners = json!([{"apiVersion": "v1", "kind": "Namespace", "name": sandbox.id(),
        "uid": sandbox.object("v1", "Namespace", sandbox.id()).get().await["metadata"]["uid"]}]);
    resource.patch(json!({"metadata": {"ownerReferences": owners}})).await;
    create.release();

    let ready = resource.ready().await;
    assert_eq!(
        (&ready["metadata"]["ownerReferences"], &ready["status"]["remote"]["hold"]),
        (&owners, &json!("Created"))
    );
    assert_eq!(status_writes(&operator, 1).await, ["patch 200"]);
}

#[tokio::test]
async fn the_right_to_patch_a_status_is_enough() {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let operator = sandbox.operator().envs(grafana.env()).start().await;
    let question = ["auth", "can-i", "update", "grafanadashboards", "--subresource=status", "--as", &operator.user()];
    assert!(sandbox.tool("kubectl", &question).await.stdout.starts_with("no"));

    let resource = sandbox.apply_value(&dashboard("overview")).await;
    resource.ready().await;
    assert_eq!(status_writes(&operator, 1).await, ["patch 200"]);
    resource.remove().await;
    assert_eq!(grafana.uids(Kind::Dashboard), [""; 0]);
}
