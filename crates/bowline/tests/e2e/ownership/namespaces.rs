//! A namespace takes its Connection and Secret with it, and its objects must still go.

use bowline_testbed::{
    cluster::{Operator, Sandbox},
    grafana::{Kind, TOKEN},
    wait,
};
use serde_json::json;

use super::scene::{Service, connection, deleted, holds, ids, scene};

/// An operator with no default connection and no sweep, so that neither can do the work.
async fn start(sandbox: &Sandbox, delete_timeout: &str) -> Operator {
    sandbox.operator().flag("sweep-interval", "0").flag("delete-timeout", delete_timeout).start().await
}

#[tokio::test]
async fn a_namespace_with_its_own_connection_leaves_nothing_behind() {
    let (sandbox, grafana) = scene().await;
    let _operator = start(&sandbox, "10m").await;
    let via = connection(&sandbox, "stack", &grafana.url()).await;
    let uids = Service::apply(&sandbox, "checkout", via).await.ready().await;

    // Kubernetes deletes in no fixed order; this is the worst one.
    sandbox.object("v1", "Secret", "stack").remove().await;
    sandbox.object("bowline.dev/v1alpha1", "Connection", "stack").delete().await;
    sandbox.delete_namespace(sandbox.id()).await.gone().await;
    assert_eq!((ids(&grafana), deleted(&grafana)), (vec![], uids));
    assert_eq!(grafana.uids(Kind::Folder), [""; 0]);
}

#[tokio::test]
async fn with_grafana_down_the_namespace_goes_and_its_objects_follow_across_a_restart() {
    let (sandbox, grafana) = scene().await;
    let mut operator = start(&sandbox, "2s").await;
    let via = connection(&sandbox, "stack", &grafana.url()).await;
    let doomed = Service::apply(&sandbox, "doomed", via.clone()).await.ready().await;
    let spared = Service::apply(&sandbox, "spared", via).await;
    let spared_ids = spared.ready().await;

    grafana.down().await;
    // Grafana cannot be told of this, so only the ledger can remember it.
    spared.patch(json!({"reclaimPolicy": "Orphan"})).await;
    sandbox.delete_namespace(sandbox.id()).await.gone().await;
    assert_eq!(ids(&grafana).len(), 6);
    let ledger = sandbox.system().object("v1", "ConfigMap", "bowline-ledger");
    let owed = ledger.get().await.to_string();
    assert!(doomed.iter().all(|(_, uid)| owed.contains(uid)) && !owed.contains(TOKEN), "{owed}");
    // The events in a deleted namespace are gone with it, so the warning must be elsewhere.
    let warnings = sandbox.system().list("v1", "Event").await;
    assert!(warnings.iter().any(|event| event["reason"] == "LeftBehind" && event["type"] == "Warning"), "{warnings:?}");

    operator.restart().await;
    grafana.up();
    holds(&grafana, &spared_ids).await;
    ledger.wait("to be empty", |ledger| ledger["data"].as_object().is_none_or(|data| data.is_empty())).await;
    let credentials = sandbox.system().object("v1", "Secret", "bowline-ledger");
    wait::eventually("the credential to be forgotten", async || {
        let kept = credentials.try_get().await.and_then(|secret| secret["data"].as_object().map(|data| data.len()));
        if kept.unwrap_or(0) == 0 { Ok(()) } else { Err(format!("{kept:?} keys are left")) }
    })
    .await;

    operator.kill();
    operator
        .settings()
        .service_account("bowline")
        .envs(grafana.env())
        .start()
        .await
        .cli(&["sweep", "--yes"])
        .await
        .success()
        .unwrap();
    assert_eq!(deleted(&grafana), doomed);
}
