//! Clusters that were started from a snapshot, and backends that were restored from a backup.

use bowline_testbed::{
    cluster::Sandbox,
    control_plane::ControlPlane,
    grafana::{Grafana, Kind},
    server::When,
    wait,
};
use serde_json::json;

use super::scene::{Service, a_sweep, contents, deleted, holds, ids, ledger_has, operator, rules, scene, sweeping};
use crate::support;

/// Production looks at its marks every second, and the copy's notice lasts twelve.
#[tokio::test]
async fn a_cluster_started_from_a_snapshot_deletes_nothing_that_production_holds() {
    assert!(ControlPlane::can_back_up(), "this test needs etcdctl beside etcd");
    let (production, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let _operator = operator(&production, &grafana).flag("default-resources-interval", "1s").start().await;
    let older = rules(&production, "older", 4).await;
    let copy = production.plane().start_copy().await.unwrap();

    let newer = rules(&production, "newer", 3).await;
    newer[1].patch(json!({"spec": {"suspend": true}})).await;
    newer[1].condition("Suspended", "True", "").await;
    newer[2].patch(json!({"spec": {"interval": "24h"}})).await;
    newer[2].ready().await;
    let uid = async |index: usize| newer[index].get().await["status"]["uid"].as_str().unwrap().to_owned();
    let theirs = [uid(0).await, uid(1).await, uid(2).await];

    let (drill, door) = (Sandbox::named(production.id(), &copy, support::binary(), &[]).await, grafana.another_door());
    let settings = sweeping(operator(&drill, &door)).flag("backends", "grafana");
    let clone = settings.flag("default-resources-interval", "6s").start().await;
    ledger_has(&drill, "brake.", 1).await;
    assert!(clone.logged("brake holds").await.contains("another cluster with this one's ids"));
    let condemned = |uid: &String| door.count(&When::call("PUT", uid)) > 0;
    for (rule, _) in newer.iter().zip(&theirs).filter(|(_, uid)| condemned(uid)) {
        assert_eq!(rule.event("MarkRestored").await["type"], "Warning");
    }

    // An object that production has moved to since is a stray to the copy, not an orphan.
    older[0].patch(json!({"spec": {"uid": "moved"}})).await;
    ledger_has(&drill, "brake.", 2).await;
    assert!(grafana.get(Kind::Rule, "moved").is_some());
    assert_eq!(door.count(&When::call("DELETE", "")), 0);
}

#[tokio::test]
async fn a_mark_that_no_drift_check_guards_is_put_back_all_the_same() {
    let (sandbox, grafana) = scene().await;
    let _operator = operator(&sandbox, &grafana).flag("default-resources-interval", "1s").start().await;
    let (suspended, rarely_checked) = (
        Service::apply(&sandbox, "suspended", json!({})).await,
        Service::apply(&sandbox, "rare", json!({"interval": "24h"})).await,
    );
    suspended.ready().await;
    rarely_checked.ready().await;
    suspended.patch(json!({"suspend": true})).await;
    suspended.condition("Suspended", "True", "").await;

    for resource in suspended.0.iter().chain(&rarely_checked.0) {
        let status = resource.get().await["status"].take();
        let (uid, mark) = (status["uid"].as_str().unwrap(), status["remote"]["mark"].as_str().unwrap());
        let (kind, _) = ids(&grafana).into_iter().find(|(_, id)| id == uid).unwrap();
        let condemned = mark.replacen("1d", "1m", 1);
        grafana.edit(kind, uid, |body| *body = body.to_string().replace(mark, &condemned).parse().unwrap());
        resource.event("MarkRestored").await;
        assert!(grafana.get(kind, uid).unwrap().to_string().contains(mark));
    }
}

#[tokio::test]
async fn an_orphan_is_condemned_two_intervals_before_it_is_deleted() {
    let (sandbox, grafana) = scene().await;
    let mut operator = operator(&sandbox, &grafana).flag("default-resources-interval", "2s").start().await;
    let lost = rules(&sandbox, "lost", 1).await;
    operator.kill();
    lost[0].rip_out().await;
    grafana.clear_calls();

    // The sweep is hourly, and comes back by itself when the notice is over.
    operator.restart().await;
    holds(&grafana, &[]).await;
    let [condemned, removed] = ["PUT", "DELETE"].map(|method| grafana.matching(&When::call(method, "/alert-rules")));
    assert_eq!((condemned.len(), removed.len()), (1, 1));
    assert!((removed[0].arrived - condemned[0].arrived).as_secs() >= 4);
}

#[tokio::test]
async fn what_was_kept_stays_after_grafana_is_restored_from_an_older_backup() {
    let (sandbox, grafana) = scene().await;
    let mut operator = sweeping(operator(&sandbox, &grafana)).start().await;
    let (orphaned, suspended) =
        (Service::apply(&sandbox, "orphaned", json!({})).await, Service::apply(&sandbox, "suspended", json!({})).await);
    orphaned.ready().await;
    suspended.ready().await;
    let backup = contents(&grafana);
    let keep_mark = format!("1k{}", &orphaned.0[0].get().await["status"]["remote"]["mark"].as_str().unwrap()[2..8]);
    orphaned.patch(json!({"reclaimPolicy": "Orphan"})).await;
    orphaned.ready().await;
    orphaned.remove().await;
    suspended.patch(json!({"suspend": true})).await;
    suspended.remove().await;
    ledger_has(&sandbox, "", 0).await;

    operator.kill();
    for ((kind, _), object) in &backup {
        grafana.seed(*kind, object.clone());
    }
    let keeps = || contents(&grafana).values().filter(|object| object.to_string().contains(&keep_mark)).count();
    operator.restart().await;
    wait::until("the marks to say keep again", || keeps() == backup.len()).await;
    a_sweep(&operator).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(deleted(&grafana), []);

    // A resource that takes them over with the policy Delete ends that.
    let again = Service::apply(&sandbox, "orphaned", json!({})).await;
    let uids = again.ready().await;
    operator.kill();
    again.rip_out().await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(deleted(&grafana), uids);
}
