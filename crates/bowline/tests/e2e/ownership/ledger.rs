//! What only the ledger remembers.

use bowline_testbed::grafana::Kind;
use serde_json::json;

use super::scene::{Service, a_sweep, connection, deleted, holds, ids, ledger_has, operator, scene};
use crate::support::grafana::manifest;

#[tokio::test]
async fn an_orphan_policy_that_grafana_never_heard_of_still_stops_the_sweep() {
    let (sandbox, grafana) = scene().await;
    let mut first = operator(&sandbox, &grafana).start().await;
    let service = Service::apply(&sandbox, "kept", json!({})).await;
    let uids = service.ready().await;

    grafana.down().await;
    service.patch(json!({"reclaimPolicy": "Orphan"})).await;
    service.condition("Recoverable", "True", "BackendUnreachable").await;
    first.kill();
    service.rip_out().await;
    grafana.up();

    let second = first.settings().flag("sweep-interval", "1s").start().await;
    // Once the marks say "keep", the ledger lets go, and they alone must protect the objects.
    let ledger = sandbox.system().object("v1", "ConfigMap", "bowline-ledger");
    ledger.wait("to be empty", |ledger| ledger["data"].as_object().is_none_or(|data| data.is_empty())).await;
    a_sweep(&second).await;
    assert_eq!((ids(&grafana), deleted(&grafana)), (uids, vec![]));
}

#[tokio::test]
async fn a_debt_whose_credential_is_lost_is_paid_through_another_connection_past_the_brake() {
    let (sandbox, grafana) = scene().await;
    let settings = sandbox.operator().flag("delete-timeout", "0").flag("sweep-limit", "1");
    let mut operator = settings.flag("sweep-interval", "1s").start().await;
    let doomed = Service::apply(&sandbox, "doomed", connection(&sandbox, "lost", &grafana.url()).await).await;
    let doomed_ids = doomed.ready().await;
    let living = Service::apply(&sandbox, "living", connection(&sandbox, "other", &grafana.url()).await).await;
    let living_ids = living.ready().await;

    operator.kill();
    sandbox.object("v1", "Secret", "lost").remove().await;
    doomed.delete().await;
    operator.restart().await;
    doomed.gone().await;
    holds(&grafana, &living_ids).await;
    assert_eq!(deleted(&grafana), doomed_ids);
}

#[tokio::test]
async fn a_resource_that_returns_before_its_debt_is_paid_keeps_its_object() {
    let (sandbox, grafana) = scene().await;
    let _operator = operator(&sandbox, &grafana).flag("delete-timeout", "0").start().await;
    let service = Service::apply(&sandbox, "back", json!({})).await;
    let uids = service.ready().await;

    grafana.down().await;
    service.remove().await;
    let again = Service::apply(&sandbox, "back", json!({})).await;
    again.condition("Recoverable", "True", "BackendUnreachable").await;
    grafana.up();

    assert_eq!(again.ready().await, uids);
    let ledger = sandbox.system().object("v1", "ConfigMap", "bowline-ledger");
    ledger.wait("to be empty", |ledger| ledger["data"].as_object().is_none_or(|data| data.is_empty())).await;
    assert_eq!(deleted(&grafana), []);
}

#[tokio::test]
async fn a_delete_policy_that_grafana_never_heard_of_is_carried_out_unless_a_successor_asks_to_keep() {
    let (sandbox, grafana) = scene().await;
    let _operator = operator(&sandbox, &grafana).flag("delete-timeout", "0").start().await;
    let orphan = json!({"reclaimPolicy": "Orphan"});
    let doomed = Service::apply(&sandbox, "doomed", orphan.clone()).await;
    let spared = Service::apply(&sandbox, "spared", orphan.clone()).await;
    let (doomed_ids, spared_ids) = (doomed.ready().await, spared.ready().await);

    grafana.down().await;
    for service in [&doomed, &spared] {
        service.patch(json!({"reclaimPolicy": "Delete"})).await;
        service.remove().await;
    }
    let successor = Service::apply(&sandbox, "spared", orphan).await;
    successor.condition("Recoverable", "True", "BackendUnreachable").await;
    successor.remove().await;
    grafana.up();

    ledger_has(&sandbox, "debt.", 0).await;
    assert_eq!((ids(&grafana), deleted(&grafana)), (spared_ids, doomed_ids));
}

#[tokio::test]
async fn what_a_move_kept_stays_when_its_resource_is_deleted_out_of_sync() {
    let (sandbox, grafana) = scene().await;
    let mut operator = operator(&sandbox, &grafana).start().await;
    let mut kept = manifest(Kind::Rule, "moved", "Moved");
    (kept["spec"]["uid"], kept["spec"]["reclaimPolicy"]) = (json!("old"), json!("Orphan"));
    let rule = sandbox.apply_value(&kept).await;
    rule.ready().await;
    rule.patch(json!({"spec": {"uid": "new"}})).await;
    rule.ready().await;
    ledger_has(&sandbox, "debt.", 0).await;

    operator.kill();
    rule.patch(json!({"spec": {"reclaimPolicy": "Delete"}})).await;
    rule.delete().await;
    operator.restart().await;
    rule.gone().await;
    assert!(grafana.get(Kind::Rule, "old").is_some() && grafana.get(Kind::Rule, "new").is_none());
}
