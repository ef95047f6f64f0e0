//! Mirrors.

use bowline_testbed::server::Fault;

use super::*;

const STALE: &str = "fleetmanagement.grafana.com/discovery-stale";

#[tokio::test]
async fn mirrors_follow_the_list_and_removing_one_never_deletes_its_collector() {
    let site = Site::new(&["a", "my_pipeline", "taken", "idle"]).await;
    site.stack.register("windows", &[("collector.os", "windows")]);
    site.stack.edit_collector("idle", |c| c["markedInactiveAt"] = "2026-01-01T00:00:00Z".into());
    let taken = site.collector("taken", json!({})).await;
    let _operator = site.operator().start().await;
    let discovery = site.apply("CollectorDiscovery", "all", json!({"selector": linux()})).await;

    let status = discovery.ready().await["status"].take();
    assert_eq!((&status["collectorsObserved"], &status["collectorsManaged"]), (&json!(3), &json!(2)));
    let conflict = json!({"collectorID": "taken", "crName": "taken", "reason": "NotOwnedByDiscovery"});
    assert_eq!(status["conflicts"], json!([conflict]));
    let hashed = site.sandbox.object(API, "Collector", "my-pipeline-46e17").ready().await;
    assert_eq!(hashed["spec"], json!({"id": "my_pipeline"}));
    assert_eq!(hashed["status"]["localAttributes"], json!({"collector.os": "linux"}));

    let mirror = site.sandbox.object(API, "Collector", "a");
    for (os, stale) in [("bsd", json!("true")), ("linux", Value::Null)] {
        site.stack.register("a", &[("collector.os", os)]);
        let status = discovery.force_sync().await["status"].take();
        assert_eq!(status["staleCollectors"][0] == "a", os == "bsd");
        mirror.wait("to be marked or not", |m| m["metadata"]["annotations"][STALE] == stale).await;
    }

    let fault = site.stack.server().inject(When::any(), Fault::Html200);
    discovery.patch(json!({"spec": {"policy": {"onCollectorRemoved": "Delete"}}})).await;
    discovery.condition("Ready", "False", "ListCollectorsFailed").await;
    assert_eq!(site.sandbox.list(API, "Collector").await.len(), 3);

    site.stack.register("a", &[("collector.os", "bsd")]);
    site.stack.expire("taken");
    fault.clear();
    discovery.force_sync().await;
    mirror.gone().await;
    assert!(taken.try_get().await.is_some());
    assert_eq!(site.stack.writes(), 0);
}

#[tokio::test]
async fn where_a_matcher_is_ambiguous_the_service_decides() {
    let site = Site::new(&[]).await;
    site.stack.register("prod", &[("env", "prod")]);
    site.stack.register("preprod", &[("env", "preprod")]);
    site.stack.register("bare", &[]);
    let _operator = site.operator().start().await;
    for (matcher, likely, contrary) in [("env=~prod", 1, 2), ("env!=prod", 2, 1)] {
        let spec = json!({"selector": {"matchers": [matcher]}});
        let discovery = site.apply("CollectorDiscovery", "some", spec).await;
        for (setting, expected) in [(true, likely), (false, contrary)] {
            site.stack.behave(|b| (b.anchored_regex, b.missing_key_is_empty) = (setting, setting));
            let observed = discovery.force_sync().await["status"]["collectorsObserved"].take();
            assert_eq!(observed, expected, "{matcher} {setting}");
        }
    }
}

#[tokio::test]
async fn the_brake_holds_a_mass_prune_through_a_restart_until_it_is_confirmed() {
    let site = Site::new(&["a", "b", "c", "d", "e"]).await;
    let mut operator = site.operator().start().await;
    let spec = json!({"selector": linux(), "policy": {"onCollectorRemoved": "Delete"}});
    let discovery = site.apply("CollectorDiscovery", "all", spec).await;
    discovery.ready().await;
    for id in ["a", "b", "c", "d", "e"] {
        site.sandbox.object(API, "Collector", id).ready().await;
    }

    discovery.patch(json!({"spec": {"selector": {"collectorIDs": ["a"]}}})).await;
    let message = discovery.condition("Ready", "False", "BrakeHeld").await;
    assert!(message.contains("4 of its 5 Collector resources"), "{message}");
    assert!(discovery.condition("PruningHeld", "True", "BrakeHeld").await.starts_with("Collector b, c, d, e ("));

    // One prune would not have tripped it.
    operator.restart().await;
    discovery.patch(json!({"spec": {"selector": {"collectorIDs": ["a", "b", "c", "d"]}}})).await;
    discovery.force_sync().await;
    let held = discovery.condition("PruningHeld", "True", "BrakeHeld").await;
    assert!(held.starts_with("Collector e ("), "{held}");
    assert!(operator.cli(&["sweep"]).await.stdout.contains(&held));
    let last = site.sandbox.object(API, "Collector", "e");
    assert!(last.get().await["metadata"]["deletionTimestamp"].is_null());

    assert!(operator.cli(&["sweep", "--yes"]).await.stdout.contains("confirmed"));
    last.gone().await;
    discovery.ready().await;
    assert_eq!(site.sandbox.list(API, "Collector").await.len(), 4);
}

#[tokio::test]
async fn a_confirmation_prunes_no_other_children_than_those_that_were_shown() {
    let ids = ["web-1", "web-2", "web-3", "web-4", "web-5", "web-6", "web-7"];
    let site = Site::new(&ids).await;
    let mut operator = site.operator().start().await;
    let spec = json!({"selector": linux(), "policy": {"onCollectorRemoved": "Delete"}});
    let discovery = site.apply("CollectorDiscovery", "all", spec).await;
    discovery.ready().await;
    for id in ids {
        site.sandbox.object(API, "Collector", id).ready().await;
    }
    discovery.patch(json!({"spec": {"selector": {"collectorIDs": ids[4..]}}})).await;
    discovery.condition("PruningHeld", "True", "BrakeHeld").await;

    // The operator meets the confirmation together with another set of the same size.
    operator.kill();
    assert!(operator.cli(&["sweep", "--yes"]).await.stdout.contains("web-1, web-2, web-3, web-4"));
    discovery.patch(json!({"spec": {"selector": {"collectorIDs": ids[..3]}}})).await;
    operator.restart().await;
    discovery.force_sync().await;
    let held = discovery.condition("PruningHeld", "True", "BrakeHeld").await;
    assert!(held.contains("web-4, web-5, web-6, web-7"), "{held}");
    let left = site.sandbox.list(API, "Collector").await;
    assert_eq!(left.iter().filter(|child| child["metadata"]["deletionTimestamp"].is_null()).count(), 7);
}

#[tokio::test]
async fn a_dry_run_of_a_discovery_says_what_it_would_create_and_writes_nothing() {
    let site = Site::new(&["a"]).await;
    let discovery = site.apply("CollectorDiscovery", "all", json!({})).await;
    let operator = site.operator().flag("dry-run", "true").start().await;
    assert!(operator.logged("would change a derived resource").await.contains("create"));

    let lists = site.stack.calls("ListCollectors");
    discovery.annotate("force-sync", "1").await;
    wait::until("a poll", || site.stack.calls("ListCollectors") > lists).await;
    assert_eq!(kube_writes(&operator), [""; 0]);
}
