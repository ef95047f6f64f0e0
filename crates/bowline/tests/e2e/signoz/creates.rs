//! Where SigNoz allows duplicates, a create happens at most once.
//!
//! `BOWLINE_TEST_REPEATS` sets how often each accident is staged.

use bowline_testbed::cluster::Object;
use bowline_testbed::server::{Fault, Moment, When};
use bowline_testbed::signoz::{Generation, Kind};
use serde_json::json;

use super::{ATTEMPT, Scene, id_of, recoverable};

const KINDS: [Kind; 3] = [Kind::Rule, Kind::RoutePolicy, Kind::PlannedMaintenance];

fn repeats() -> usize {
    std::env::var("BOWLINE_TEST_REPEATS").map_or(5, |count| count.parse().unwrap())
}

fn create_of(kind: Kind) -> When {
    When::call("POST", kind.route(Generation::Older)).times(1)
}

/// Checks that each resource ends with one object, and clears both away.
async fn each_has_one_object(scene: &Scene, resources: Vec<(Kind, Object)>) {
    for (kind, resource) in resources {
        let id = id_of(&resource).await;
        resource.wait("the attempt to be cleared", |it| it["metadata"]["annotations"][ATTEMPT].is_null()).await;
        let ids: Vec<_> = scene.signoz().rows(kind).iter().map(|row| row["id"].clone()).collect();
        assert_eq!(ids, [id], "{resource}");
        resource.remove().await;
    }
}

#[tokio::test]
async fn a_lost_reply_to_a_create_leaves_exactly_one_object() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    for round in 0..repeats() {
        let mut resources = Vec::new();
        for kind in KINDS {
            let fault = if round % 2 == 0 { Fault::LostReply } else { Fault::StatusAfterEffect(504) };
            let lost = scene.signoz().inject(create_of(kind), fault);
            resources.push((kind, scene.sample(kind, &format!("r{round}"), json!({"retryInterval": "200ms"})).await));
            lost.hit(1).await;
        }
        each_has_one_object(&scene, resources).await;
    }
    assert_eq!(scene.signoz().count(&When::call("POST", "/")), repeats() * KINDS.len());
}

#[tokio::test]
async fn a_kill_just_after_a_create_leaves_exactly_one_object() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let mut operator = scene.start().await;
    for round in 0..repeats() {
        let (mut resources, mut gates) = (Vec::new(), Vec::new());
        for kind in KINDS {
            let gate = scene.signoz().hold(create_of(kind), Moment::AfterEffect);
            resources.push((kind, scene.sample(kind, &format!("r{round}"), json!({})).await));
            gate.reached().await;
            gates.push(gate);
        }
        operator.kill();
        drop(gates);
        operator.restart().await;
        each_has_one_object(&scene, resources).await;
    }
    assert_eq!(scene.signoz().count(&When::call("POST", "/")), repeats() * KINDS.len());
}

#[tokio::test]
async fn a_rule_that_is_renamed_before_its_create_is_recorded_is_not_created_again() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let mut operator = scene.start().await;
    let gate = scene.signoz().hold(create_of(Kind::Rule), Moment::AfterEffect);
    let rule = scene.sample(Kind::Rule, "before", json!({})).await;
    gate.reached().await;
    operator.kill();
    drop(gate);
    // A person's rule under the earlier name is newer, and so is looked at first.
    scene.by_hand(Kind::Rule, "before").await;
    rule.patch(json!({"spec": {"objectTemplate": {"spec": {"alert": "after"}}}})).await;
    operator.restart().await;
    rule.ready().await;
    let rows = scene.signoz().rows(Kind::Rule);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["alert"])), ["after", "before"]);
    assert_eq!(scene.signoz().count(&When::call("POST", "/")), 1);
    rule.remove().await;
    assert_eq!(scene.signoz().rows(Kind::Rule), rows[1..]);
}

#[tokio::test]
async fn a_create_that_lands_late_is_waited_for_and_not_sent_again() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let mut operator = scene.settings().flag("create-grace-period", "10m").start().await;
    let gate = scene.signoz().hold(create_of(Kind::Rule), Moment::BeforeEffect);
    let rule = scene.sample(Kind::Rule, "late", json!({})).await;
    gate.reached().await;
    operator.restart().await;
    rule.condition("Synced", "Unknown", "Pending").await;
    gate.release();
    each_has_one_object(&scene, vec![(Kind::Rule, rule)]).await;
    assert_eq!(scene.signoz().count(&When::call("POST", "/")), 1);
}

#[tokio::test]
async fn a_create_that_never_arrived_is_sent_again_after_the_grace_period() {
    let scene = Scene::on_stand_in(Generation::Older).await;
    let _operator = scene.start().await;
    let outage = scene.signoz().inject(When::call("POST", "/downtime_schedules"), Fault::Status(503));
    let window = scene.sample(Kind::PlannedMaintenance, "again", json!({})).await;
    recoverable(&window, "BackendError").await;
    assert!(window.get().await["metadata"]["annotations"][ATTEMPT].is_string());
    outage.clear();
    each_has_one_object(&scene, vec![(Kind::PlannedMaintenance, window)]).await;
}

#[tokio::test]
async fn a_rule_created_disabled_is_not_evaluated_with_or_without_marks() {
    for marks in ["true", "false"] {
        let scene = Scene::on_stand_in(Generation::Older).await;
        let _operator = scene.settings().flag("signoz-marks", marks).start().await;
        scene.sample(Kind::Rule, "off", json!({})).await.ready().await;
        assert_eq!(scene.signoz().with(|state| state.evaluated.len()), 0);
        let marked = scene.signoz().rows(Kind::Rule)[0]["annotations"]["_bowline_mark"].is_string();
        assert_eq!(marked.to_string(), marks);
    }
}

#[tokio::test]
async fn the_finalizer_and_the_attempt_are_one_write_that_comes_before_the_create() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let operator = scene.start().await;
    let gate = scene.signoz().hold(When::writes().times(1), Moment::BeforeEffect);
    let resource = scene.sample(Kind::Dashboard, "it", json!({})).await;
    gate.reached().await;
    let metadata = resource.get().await["metadata"].take();
    assert_eq!(metadata["finalizers"], json!(["resources.signoz.io/finalizer"]));
    assert!(metadata["annotations"][ATTEMPT].is_string());
    let writes = || operator.kube_writes().iter().filter(|call| format!("{call:?}").contains("dashboards")).count();
    bowline_testbed::wait::until("the audit log to show the write", || writes() > 0).await;
    assert_eq!(writes(), 1);
    gate.release();
    each_has_one_object(&scene, vec![(Kind::Dashboard, resource)]).await;
}

#[tokio::test]
async fn a_resource_gets_its_finalizer_while_the_server_hangs() {
    let scene = Scene::on_stand_in(Generation::Newer).await;
    let _operator = scene.start().await;
    let _hang = scene.signoz().inject(When::reads().path("dashboards"), Fault::Hang);
    let resource = scene.sample(Kind::Dashboard, "it", json!({"timeout": "1s"})).await;
    resource.wait("to have its finalizer", |it| it["metadata"]["finalizers"][0].is_string()).await;
}
