//! `spec.workloadRef` and `--stale-check-interval`, and how the commands show what they find.

use bowline_testbed::cluster::{Object, Operator};
use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{self, API_KEY, Generation, SigNoz};
use bowline_testbed::wait;
use serde_json::{Value, json};

use super::audit::deploy;
use super::{PROMETHEUS, alert, assert_has, exits};
use crate::neighbours::relay::Relay;
use crate::support::{self, grafana::manifest};

/// Restarts an operator that logs at level debug, and waits for this many lines with `message`.
async fn restart_until(operator: &mut Operator, count: usize, message: &str) {
    operator.kill();
    let seen = |operator: &Operator| operator.log().matches(&format!("\"message\":\"{message}\"")).count();
    let before = seen(operator);
    operator.clear_kube_calls();
    operator.restart().await;
    wait::until(message, || seen(operator) >= before + count).await;
}

fn status_writes(operator: &Operator) -> usize {
    // Events are sent in the background, so one from before may still be logged.
    operator.kube_writes().iter().filter(|call| call.resource != "events").count()
}

async fn all_are(resources: &[&Object], status: &str, reason: &str) {
    for resource in resources {
        resource.condition("Stale", status, reason).await;
        resource.ready().await;
    }
}

#[tokio::test]
async fn alerts_on_a_workload_in_another_namespace_are_flagged_paused_and_resumed_but_never_on_an_error() {
    let (sandbox, grafana) = (support::sandbox(&["grafana", "signoz"]).await, Grafana::cloud());
    let (signoz, shop) = (SigNoz::of(Generation::Newer), format!("{}-shop", sandbox.id()));
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    deploy(&sandbox.create_namespace(&shop).await, "cart").await;
    let settings = sandbox.operator().envs(grafana.env()).flag("log-level", "debug");
    let (relay, settings) = Relay::before(&sandbox, settings).await;
    let mut operator = settings.start().await;
    let bystander = sandbox.apply_value(&alert("bystander", json!({"uid": "bystander"}))).await;
    bystander.ready().await;
    assert!(operator.kube_calls().iter().all(|call| call.resource != "deployments"));

    let following = |mut manifest: Value, grace: Option<&str>| {
        manifest["spec"]["workloadRef"] = json!({"kind": "Deployment", "name": "cart", "namespace": shop});
        manifest["spec"]["workloadRef"].as_object_mut().unwrap().extend(grace.map(|it| ("grace".into(), it.into())));
        manifest
    };
    let hasty = following(alert("hasty", json!({"uid": "hasty"})), Some("1s"));
    let (mut slo, mut body) = (manifest(Kind::Slo, "slo", "API"), samples::body(signoz::Kind::Rule, "logs", "text"));
    (slo["spec"]["alerting"], body["disabled"]) = (json!({"fastBurn": {}}), json!(false));
    let rule = sandbox.apply_value(&hasty).await;
    let slo = sandbox.apply_value(&following(slo, Some("0s"))).await;
    let logs = samples::manifest(signoz::Kind::Rule, "logs", Form::Typed, &body);
    let logs = sandbox.apply_value(&following(logs, Some("0s"))).await;
    let patient = sandbox.apply_value(&following(alert("patient", json!({"uid": "patient"})), None)).await;
    let is_paused = |uid: &str| grafana.get(Kind::Rule, uid).unwrap()["isPaused"] == true;
    let paused = || {
        let burns = grafana.all(Kind::Slo)[0]["alerting"]["fastBurn"].is_object();
        [is_paused("hasty"), !burns, signoz.rows(signoz::Kind::Rule)[0]["disabled"] == true, is_paused("patient")]
    };
    let all = [&rule, &slo, &logs, &patient];

    all_are(&all, "Unknown", "WorkloadUnknown").await;
    assert_has(&rule.condition("Stale", "Unknown", "").await, &["rbac.readWorkloads"]);
    assert_eq!(paused(), [false; 4]);
    support::let_read_workloads(&sandbox).await;
    all_are(&all, "False", "WorkloadPresent").await;

    // The drift check is ten minutes away, so what follows comes from the watch and the clock.
    sandbox.delete_namespace(&shop).await.gone().await;
    all_are(&all[..3], "True", "Paused").await;
    assert_has(
        &patient.condition("Stale", "True", "WorkloadGone").await,
        &[&format!("Deployment {shop}/cart is gone")],
    );
    assert_eq!(paused(), [true, true, true, false]);
    rule.event("Paused").await;
    sandbox.scratch().write("hasty.json", hasty.to_string()).unwrap();
    assert_eq!(exits(0, &operator.cli(&["diff", "hasty.json"]).await), "1 unchanged.\n");
    assert!(!exits(0, &operator.cli(&["import", "grafana", "--managed"]).await).contains("isPaused"));
    assert_has(exits(0, &operator.cli(&["status", "--failed"]).await), &["Stale", "WorkloadGone", "Paused"]);

    grafana.clear_calls();
    signoz.clear_calls();
    restart_until(&mut operator, 5, "reconciled").await;
    assert_eq!((grafana.writes().len(), signoz.writes().len(), status_writes(&operator)), (0, 0, 0));

    // A day passes while the operator is down, and the API server then fails.
    operator.kill();
    let yesterday = jiff::Timestamp::now() - std::time::Duration::from_secs(24 * 3600);
    patient.patch_status(json!({"missingWorkload": {"since": yesterday}})).await;
    relay.fail(Some("/deployments/cart"));
    operator.restart().await;
    patient.force_sync().await;
    assert!(relay.failed() > 0);
    assert_eq!(paused(), [true, true, true, false]);
    relay.fail(None);
    all_are(&all, "True", "Paused").await;
    assert_eq!(paused(), [true; 4]);

    deploy(&sandbox.create_namespace(&shop).await, "cart").await;
    all_are(&all, "False", "WorkloadPresent").await;
    assert_eq!((paused(), is_paused("bystander")), ([false; 4], false));
    rule.event("Resumed").await;
    assert!(grafana.deleted().iter().all(|(_, uid)| !["hasty", "patient"].contains(&uid.as_str())));
    assert!(bystander.get().await["status"].to_string().find("Stale").is_none());

    // A copy in the log has neither Bowline's pause, nor less protection than its resource.
    sandbox.within(&shop).object("apps/v1", "Deployment", "cart").remove().await;
    all_are(&all[..1], "True", "Paused").await;
    rule.remove().await;
    bystander.patch(json!({"spec": {"reclaimPolicy": "Orphan"}})).await;
    bystander.ready().await;
    grafana.edit(Kind::Rule, "bystander", |rule| rule["for"] = json!("1h"));
    bystander.force_sync().await;
    sandbox.scratch().write("operator.log", operator.log()).unwrap();
    let restored = async |id| exits(0, &operator.cli(&["import", "log", "operator.log", "--id", id]).await).to_owned();
    let (deleted, overwritten) = (restored("hasty").await, restored("bystander").await);
    assert!(deleted.contains("workloadRef") && !deleted.contains("isPaused"), "{deleted}");
    assert_has(&overwritten, &["reclaimPolicy: Orphan", "for: 1h"]);
}

#[tokio::test]
async fn the_operator_marks_what_audit_would_flag_and_pauses_nothing() {
    const CHECKED: &str = "checked for stale resources";
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let settings = sandbox.operator().envs(grafana.env()).flag("log-level", "debug");
    let mut operator = settings.clone().flag("stale-check-interval", "1s").start().await;
    let query = |service: &str| format!("up{{service={service:?}}} == 0");
    grafana.add_series(PROMETHEUS, &[("__name__", "up"), ("service", "running")]);
    let live = sandbox.apply_value(&alert("live", json!({"expr": query("running")}))).await;
    live.ready().await;
    let dead = sandbox.apply_value(&alert("dead", json!({"expr": query("back-soon")}))).await;
    let mut board = manifest(Kind::Dashboard, "board", "Board");
    let panels = json!([{"datasource": {"uid": PROMETHEUS}, "targets": [{"expr": query("retired")}]}]);
    board["spec"]["json"] = json!({"title": "Board", "panels": panels}).to_string().into();
    let board = sandbox.apply_value(&board).await;

    assert_has(&dead.condition("Stale", "True", "LikelyDead").await, &["no series matched {service=\"back-soon\"}"]);
    all_are(&[&board], "True", "LikelyDead").await;
    grafana.clear_calls();
    restart_until(&mut operator, 2, CHECKED).await;
    assert_eq!((grafana.writes().len(), status_writes(&operator)), (0, 0));
    let is_clear = |resource: &Value| !resource["status"].to_string().contains("Stale");
    assert!(is_clear(&live.get().await) && grafana.all(Kind::Rule).iter().all(|rule| rule["isPaused"] != true));

    grafana.add_series(PROMETHEUS, &[("__name__", "up"), ("service", "back-soon")]);
    dead.wait("to be cleared", is_clear).await;
    operator.kill();
    let _without_the_check = settings.start().await;
    board.wait("to lose a verdict that nothing renews", is_clear).await;
}
