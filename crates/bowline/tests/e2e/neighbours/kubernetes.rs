//! An API server that does not answer, goes silent, or goes back in time.

use bowline_testbed::control_plane::ControlPlane;

use super::relay::Relay;
use super::*;

#[tokio::test]
async fn an_unanswered_call_is_given_up_and_made_again() {
    let (sandbox, _grafana, operator) = scene().await;
    let (relay, operator) = Relay::before(&sandbox, operator).await;
    for call in ["/configmaps/bowline-ledger", "/customresourcedefinitions?", "/grafanaalertrules?", "/a/status"] {
        relay.hang_once(call);
    }
    let rule = sandbox.apply_value(&rule("a")).await;
    let operator = operator.flag("kube-api-timeout", "3s").start().await;
    rule.ready().await;
    assert_eq!(relay.unmet(), [""; 0]);
    operator.logged("the API server did not answer within 3s").await;
}

#[tokio::test]
async fn a_command_does_not_wait_for_ever() {
    let sandbox = support::sandbox(&["grafana"]).await;
    let relay = Relay::start(&sandbox, &sandbox.kubeconfig()).await;
    relay.hang_once("/grafanaalertrules");
    let output = sandbox.run(&["status", &relay.flag()], &[]).await;
    assert_eq!(output.code, Some(1));
    assert_says(&output.stderr, "the API server did not answer within 30s");
}

#[tokio::test]
async fn a_silent_watch_is_found_out_and_a_sound_one_is_left_alone() {
    let (sandbox, grafana, operator) = scene().await;
    let (relay, operator) = Relay::before(&sandbox, operator).await;
    let mut operator = operator.flag("watch-check-interval", "2s").start().await;
    let (edited, deleted) = (sandbox.apply_value(&rule("edited")).await, sandbox.apply_value(&rule("deleted")).await);
    edited.ready().await;
    deleted.ready().await;
    operator.clear_kube_calls();
    let calls = |verb: &str| {
        let all = operator.kube_calls().into_iter();
        all.filter(|call| call.verb == verb && call.resource == "grafanaalertrules" && call.namespace == sandbox.id())
            .count()
    };
    wait::until("two checks of the watch", || calls("list") >= 2).await;
    assert_eq!(calls("watch"), 0);

    relay.silence_watches();
    edited.patch(json!({"spec": {"title": "New"}})).await;
    deleted.remove().await;
    sandbox.apply_value(&rule("created")).await.ready().await;
    edited.ready().await;
    assert_eq!(grafana.uids(Kind::Rule), ["created", "edited"]);
    operator.logged("the watch has missed a change").await;
}

#[tokio::test]
async fn the_operator_follows_a_cluster_that_is_restored_under_it() {
    assert!(ControlPlane::can_back_up(), "this test needs etcdctl beside etcd");
    let (sandbox, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let mut operator = sandbox.operator().envs(grafana.env()).start().await;
    let old = sandbox.apply_value(&rule("old")).await;
    old.ready().await;
    sandbox.plane().back_up().await.unwrap();
    // The watch must be further ahead than the restored cluster gets within this test.
    for number in 0..200 {
        sandbox.secret("filler", &[("number", &number.to_string())]).await;
    }
    old.patch(json!({"spec": {"title": "After the backup"}})).await;
    old.ready().await;

    sandbox.plane().restore_backup().await.unwrap();
    sandbox.apply_value(&rule("new")).await.ready().await;
    let title = || grafana.get(Kind::Rule, "old").unwrap()["title"].clone();
    wait::until("the restored spec to be applied", || title() == "old").await;
    old.ready().await;
    operator.logged("gone back to an earlier state").await;
    assert_eq!(operator.exit_status(), None);
    let health = bowline_testbed::background::http_client().get(operator.probe_url("/healthz")).send().await;
    assert_eq!(health.unwrap().status(), 200);
}
