//! One object's or one server's trouble holds up no other's deletes and edits.

use std::time::Duration;

use bowline_testbed::{
    grafana::{Grafana, Kind},
    server::{Fault, When},
    wait,
};
use serde_json::json;

use super::scene::{Service, connection, holds, ids, ledger_has, operator, rules, scene, sweeping};
use crate::support::grafana::manifest;

#[tokio::test]
async fn one_refused_delete_holds_up_no_other_in_the_ledger() {
    let (sandbox, grafana) = scene().await;
    let settings = operator(&sandbox, &grafana).flag("delete-timeout", "0").flag("sweep-interval", "0");
    let _operator = settings.start().await;
    let doomed = rules(&sandbox, "doomed", 12).await;
    let refused: Vec<_> = ids(&grafana).into_iter().take(10).collect();
    grafana.down().await;
    for rule in &doomed {
        rule.delete().await;
    }
    ledger_has(&sandbox, "debt.", 12).await;

    for (_, uid) in &refused {
        grafana.inject(When::call("DELETE", uid), Fault::Status(403));
    }
    grafana.up();
    holds(&grafana, &refused).await;
    ledger_has(&sandbox, "debt.", 10).await;
}

/// No call to the hung server ends while these tests run, so any wait for it would be for good.
#[tokio::test]
async fn a_hung_server_does_not_hold_an_edit_of_the_same_uid_on_another() {
    let ((sandbox, production), staging) = (scene().await, Grafana::cloud());
    let _operator = operator(&sandbox, &production).flag("default-resources-timeout", "10m").start().await;
    let live = Service::apply(&sandbox, "live", json!({"uid": "shared"})).await;
    let mut via = connection(&sandbox, "staging", &staging.url()).await;
    via["uid"] = json!("shared");
    let staged = Service::apply(&sandbox, "staged", via).await;
    live.ready().await;
    staged.ready().await;

    let hang = staging.inject(When::any().path("shared"), Fault::Hang);
    staged.patch(json!({"folder": "elsewhere"})).await;
    hang.hit(3).await;
    Service::apply(&sandbox, "live", json!({"uid": "shared", "title": "edited"})).await.ready().await;
    assert_eq!(production.get(Kind::Rule, "shared").unwrap()["title"], "edited");
}

#[tokio::test]
async fn a_hung_connection_does_not_hold_the_sweep_of_another() {
    let ((sandbox, grafana), hung) = (scene().await, Grafana::cloud());
    let mut operator = sweeping(operator(&sandbox, &grafana)).flag("default-resources-timeout", "10m").start().await;
    let lost = rules(&sandbox, "lost", 2).await;
    operator.kill();
    let hang = hung.inject(When::any(), Fault::Hang);
    connection(&sandbox, "unused", &hung.url()).await;
    lost[0].rip_out().await;

    operator.restart().await;
    hang.hit(1).await;
    wait::until("the orphan to go", || ids(&grafana).len() == 1).await;

    operator.kill();
    lost[1].rip_out().await;
    let report = operator.cli(&["sweep", "--yes", "--default-resources-timeout=5s"]).await;
    assert!(
        report.stdout.contains("deleted") && report.stderr.contains("/unused: the backend did not finish"),
        "{report:?}"
    );
    assert_eq!(ids(&grafana), []);
}

#[tokio::test]
async fn ready_stands_and_drift_is_undone_while_only_the_list_fails() {
    let (sandbox, grafana) = scene().await;
    let mut operator = operator(&sandbox, &grafana).flag("default-resources-interval", "1s").start().await;
    let dashboard = sandbox.apply_value(&manifest(Kind::Dashboard, "board", "board")).await;
    let uid = dashboard.ready().await["status"]["uid"].as_str().unwrap().to_owned();
    dashboard.event("Created").await;

    let reads = When::call("GET", &uid);
    // The oldest fault that takes a call gets it, so this spares the reads.
    grafana.inject(reads.clone(), Fault::Delay(Duration::ZERO));
    let lists = ["/dashboards", "/api/search"].map(|path| grafana.inject(When::call("GET", path), Fault::Status(500)));
    operator.clear_kube_calls();
    grafana.more_calls(&reads, 4).await;
    assert!(lists.iter().any(|list| list.hits() > 0));
    assert_eq!(operator.kube_writes(), []);

    grafana.edit(Kind::Dashboard, &uid, |body| body["title"] = json!("meddled"));
    wait::until("the edit to be undone", || grafana.get(Kind::Dashboard, &uid).unwrap()["title"] == "board").await;
}
