//! What the sweep takes, and the much longer list of what it leaves.

use bowline_testbed::{
    background,
    grafana::{Grafana, Kind},
    process::free_port,
    wait,
};
use serde_json::json;

use super::scene::{
    Service, a_sweep, assert_untouched, connection, contents, deleted, holds, ids, ledger_has, operator, rules, scene,
    seed, sweeping,
};
use crate::support;

#[tokio::test]
async fn the_sweep_takes_what_was_ripped_out_and_nothing_else() {
    let (sandbox, grafana) = scene().await;
    let unwatched = sandbox.add_namespace("unwatched").await;
    let mut first = operator(&sandbox, &grafana).start().await;
    let elsewhere = support::sandbox(&["grafana"]).await;
    let mut other_cluster = operator(&elsewhere, &grafana).start().await;

    let live = Service::apply(&sandbox, "live", json!({})).await;
    let lost = Service::apply(&sandbox, "lost", json!({})).await;
    let suspended = Service::apply(&sandbox, "suspended", json!({})).await;
    let spared = [
        Service::apply(&sandbox, "orphaned", json!({"reclaimPolicy": "Orphan"})).await,
        Service::apply(&unwatched, "unwatched", json!({})).await,
        Service::apply(&elsewhere, "foreign", json!({})).await,
    ];
    for service in spared.iter().chain([&live, &suspended]) {
        service.ready().await;
    }
    suspended.patch(json!({"suspend": true})).await;
    suspended.condition("Suspended", "True", "").await;
    let lost_ids = lost.ready().await;
    for (kind, uid) in &lost_ids {
        grafana.save_as(*kind, uid);
    }
    seed(&grafana, "bypeople", "lost", &[]);
    seed(&grafana, "legacy", "gone long ago", &[("createdby", "operator"), ("cluster", sandbox.id())]);

    first.kill();
    other_cluster.kill();
    for service in spared.iter().chain([&lost, &suspended]) {
        service.rip_out().await;
    }
    let mut staying = ids(&grafana);
    staying.retain(|id| !lost_ids.contains(id));
    let generated = [Kind::Rule, Kind::Dashboard].map(|kind| grafana.generated(kind).len());

    let second = sweeping(first.settings()).flag("watch-namespaces", sandbox.id()).start().await;
    holds(&grafana, &staying).await;
    a_sweep(&second).await;
    assert_eq!(deleted(&grafana), lost_ids);
    // Only the lost SLO's own rule and dashboard went, and the SLO app took those.
    assert_eq!([Kind::Rule, Kind::Dashboard].map(|kind| grafana.generated(kind).len() + 1), generated);
    assert!(second.logged("deleting the").await.contains("copy"), "a copy of what is deleted is logged");
}

#[tokio::test]
async fn losing_most_resources_trips_the_brake_until_a_person_confirms() {
    let (sandbox, grafana) = scene().await;
    let mut first = operator(&sandbox, &grafana).start().await;
    let kept = Service::apply(&sandbox, "kept", json!({})).await.ready().await;
    let lost = [Service::apply(&sandbox, "one", json!({})).await, Service::apply(&sandbox, "two", json!({})).await];
    let lost_ids = [lost[0].ready().await, lost[1].ready().await].concat();
    first.kill();
    for service in &lost {
        service.rip_out().await;
    }

    let metrics = format!("127.0.0.1:{}", free_port());
    let settings = first.settings().flag("metrics-bind-address", &metrics).flag("metrics-secure", "false");
    let second = settings.flag("sweep-interval", "1s").start().await;
    let brake_is = async |raised: bool| {
        wait::eventually("the brake's metric", async || {
            let reply = background::http_client().get(format!("http://{metrics}/metrics")).send().await;
            let text = reply.unwrap().text().await.unwrap();
            let line =
                text.lines().find(|line| line.starts_with("bowline_sweep_brake_held{") && line.contains("\"grafana\""));
            line.filter(|line| line.ends_with(" 0") != raised).map(drop).ok_or_else(|| format!("{line:?}"))
        })
        .await;
    };
    brake_is(true).await;
    a_sweep(&second).await;

    let report = second.cli(&["sweep"]).await;
    assert!(lost_ids.iter().all(|(_, uid)| report.stdout.contains(uid)), "{report:?}");
    assert!(!kept.iter().any(|(_, uid)| report.stdout.contains(uid)), "{report:?}");
    assert_eq!(deleted(&grafana), []);

    second.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(ids(&grafana), kept);
    brake_is(false).await;
}

#[tokio::test]
async fn the_limit_holds_back_even_a_small_sweep() {
    let (sandbox, grafana) = scene().await;
    let mut first = operator(&sandbox, &grafana).start().await;
    let lost = Service::apply(&sandbox, "lost", json!({})).await;
    lost.ready().await;
    first.kill();
    lost.rip_out().await;

    let mut limited = sweeping(first.settings()).flag("sweep-limit", "2").start().await;
    limited.logged("brake holds").await;
    a_sweep(&limited).await;
    assert_eq!(deleted(&grafana), []);

    // A brake that has tripped stays on, whatever would trip it now.
    let before = contents(&grafana);
    limited.kill();
    let wider = limited.settings().flag("sweep-limit", "3").start().await;
    a_sweep(&wider).await;
    assert_untouched(&grafana, &before);
    wider.cli(&["sweep", "--yes"]).await.success().unwrap();
    holds(&grafana, &[]).await;
    wait::until("our empty folder to go", || grafana.uids(Kind::Folder).is_empty()).await;
}

#[tokio::test]
async fn the_brake_holds_while_lost_resources_come_back_and_lets_go_with_the_last() {
    let (sandbox, grafana) = scene().await;
    let mut operator = sweeping(operator(&sandbox, &grafana)).start().await;
    let lost = rules(&sandbox, "lost", 8).await;
    operator.kill();
    for rule in &lost {
        rule.rip_out().await;
    }
    operator.restart().await;
    ledger_has(&sandbox, "brake.", 1).await;

    // Four of eight would not trip it, and nor would they under another host name.
    let before = contents(&grafana);
    rules(&sandbox, "lost", 4).await;
    let alias = grafana.another_door();
    connection(&sandbox, "alias", &alias.url()).await;
    operator.restart().await;
    ledger_has(&sandbox, "brake.", 2).await;
    for _ in 0..4 {
        a_sweep(&operator).await;
    }
    assert_untouched(&grafana, &before);

    rules(&sandbox, "lost", 8).await;
    ledger_has(&sandbox, "brake.", 0).await;
    assert_eq!(deleted(&grafana), []);
}

#[tokio::test]
async fn the_command_finds_the_install_and_claims_nothing_when_it_fails() {
    let (sandbox, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let mut operator = operator(&sandbox, &grafana).start().await;
    let lost = Service::apply(&sandbox, "lost", json!({})).await;
    let uids = lost.ready().await;
    operator.kill();
    lost.rip_out().await;

    let unconnected = sandbox.run(&["sweep"], &[]).await;
    assert!(
        unconnected.stderr.contains("no connection is configured") && unconnected.stdout.is_empty(),
        "{unconnected:?}"
    );

    let environment = grafana.env();
    sandbox.system().secret("grafana", &environment.each_ref().map(|(name, value)| (*name, value.as_str()))).await;
    let labels = json!({"app.kubernetes.io/name": "bowline"});
    let args = ["run", &format!("--cluster-id={}", sandbox.id()), "--grafana-secret=grafana"];
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "none", "args": args}]}});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "bowline", "labels": labels},
        "spec": {"replicas": 0, "selector": {"matchLabels": labels}, "template": pod},
    });
    sandbox.system().apply_value(&deployment).await;
    sandbox.run(&["sweep", "--yes"], &[]).await.success().unwrap();
    assert_eq!(deleted(&grafana), uids);
    assert_eq!(sandbox.run(&["sweep"], &[]).await.success().unwrap().trim(), "No orphans.");
}

#[tokio::test]
async fn an_earlier_installs_orphans_go_only_on_request() {
    let (sandbox, grafana) = scene().await;
    let mut earlier = operator(&sandbox, &grafana).start().await;
    let dropped = Service::apply(&sandbox, "dropped", json!({})).await.ready().await;
    Service::apply(&sandbox, "carried", json!({})).await.ready().await;
    earlier.kill();

    let rebuilt = sandbox.twin().await;
    let carried = Service::apply(&rebuilt, "carried", json!({})).await;
    let operator = operator(&rebuilt, &grafana).flag("sweep-interval", "1s").start().await;
    let carried = carried.ready().await;
    a_sweep(&operator).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(deleted(&grafana), []);

    operator.cli(&["sweep", "--yes", "--previous-installs"]).await.success().unwrap();
    assert_eq!((ids(&grafana), deleted(&grafana)), (carried, dropped));
}

/// These need a cluster of their own, and share one.
#[tokio::test]
async fn deleted_crds_keep_their_objects_and_legacy_orphans_go_only_on_request() {
    let (sandbox, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let legacy = |uid, title, cluster| seed(&grafana, uid, title, &[("createdby", "operator"), ("cluster", cluster)]);
    let abandoned: Vec<_> = legacy("abandoned", "gone long ago", sandbox.id()).into_keys().collect();
    legacy("foreign", "theirs", "another-cluster");
    legacy("waiting", "paused", sandbox.id());
    // A resource that has not adopted its object yet still wants it.
    Service::apply(&sandbox, "paused", json!({"suspend": true})).await;
    let mut operator =
        operator(&sandbox, &grafana).without("watch-namespaces").flag("sweep-interval", "1s").start().await;
    let service = Service::apply(&sandbox, "checkout", json!({})).await;
    let uids = service.ready().await;

    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(deleted(&grafana), []);
    operator.cli(&["sweep", "--yes", "--legacy"]).await.success().unwrap();
    assert_eq!(deleted(&grafana), abandoned);

    let staying = ids(&grafana);
    let crd = |plural| {
        let name = format!("{plural}.monitoring.grafana-operator.io");
        sandbox.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &name)
    };
    crd("grafanaalertrules").remove().await;
    crd("grafanaslos").remove().await;
    // The dashboards' CRD goes behind the operator's back, so no mark can say to keep them.
    operator.kill();
    for name in ["checkout", "paused"] {
        let dashboard = sandbox.object("monitoring.grafana-operator.io/v1alpha1", "GrafanaDashboard", name);
        dashboard.patch(json!({"metadata": {"finalizers": null}})).await;
    }
    crd("grafanadashboards").remove().await;
    sandbox.apply_crds(&sandbox.crds("grafana").await).await;
    operator.restart().await;
    a_sweep(&operator).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(ids(&grafana), staying);

    assert_eq!(Service::apply(&sandbox, "checkout", json!({})).await.ready().await, uids);
    assert_eq!(deleted(&grafana), abandoned);
}
