//! A failure that lasts is told once, and a hasty resource does not make its backend pay.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use bowline_testbed::server::{Reply, Request, StandIn};

use super::*;

#[tokio::test]
async fn a_changing_detail_in_an_error_costs_no_write_and_a_new_cause_does() {
    static PORT: AtomicU32 = AtomicU32::new(9990);
    static STATUS: AtomicU32 = AtomicU32::new(500);
    let (sandbox, _grafana, operator) = scene().await;
    let server = StandIn::start(|_: &Request| {
        let port = PORT.fetch_add(7, SeqCst);
        let message =
            format!("read tcp 10.0.0.7:{port}->10.0.0.9:5432: connection reset (traceID={:032x})", port * 977);
        Reply::json(STATUS.load(SeqCst).try_into().unwrap(), &json!({"message": message}))
    });
    let mut operator = operator.env("GRAFANA_CLOUD_URL", &server.url()).start().await;
    let rule = sandbox.apply_value(&rule("a")).await;
    assert_says(&rule.condition("Recoverable", "True", "BackendError").await, "connection reset");
    rule.event("BackendError").await;
    let retries = async |operator: &bowline_testbed::cluster::Operator, more: usize| {
        let failed = || operator.log().lines().filter(|line| line.contains("BackendError")).count();
        let before = failed();
        wait::until("further retries", || failed() >= before + more).await;
    };
    retries(&operator, 1).await;
    operator.clear_kube_calls();
    retries(&operator, 3).await;
    assert_eq!(operator.kube_writes(), []);

    STATUS.store(501, SeqCst);
    rule.wait("to name the new cause", |rule| rule["status"].to_string().contains("answered 501")).await;
}

#[tokio::test]
async fn a_very_short_interval_reads_one_object_and_lists_nothing() {
    let (sandbox, grafana, operator) = scene().await;
    let _operator = operator.start().await;
    sandbox.apply_value(&resource(Kind::Rule, "hasty", json!({"interval": "100ms"}))).await.ready().await;
    grafana.clear_calls();
    grafana.more_calls(&When::call("GET", "/alert-rules/hasty"), 4).await;
    let calls = grafana.calls();
    let allowed = 1 + calls[0].arrived.elapsed().as_secs() / 30;
    for list in ["/alert-rules", "/api/v1/rules"] {
        let lists = calls.iter().filter(|call| call.request.path.ends_with(list)).count();
        assert!(lists as u64 <= allowed, "{lists} calls to {list}");
    }
    grafana.edit(Kind::Rule, "hasty", |rule| rule["title"] = json!("Drifted"));
    wait::until("the drift to be undone", || grafana.get(Kind::Rule, "hasty").unwrap()["title"] == "hasty").await;
}

#[tokio::test]
async fn status_gives_one_cause_once_and_can_leave_out_what_is_well() {
    let (sandbox, grafana, operator) = scene().await;
    let _operator = operator.start().await;
    sandbox.apply_value(&rule("well")).await.ready().await;
    let quiet = sandbox.run(&["status", "--failed"], &[]).await;
    assert_eq!((quiet.stdout.as_str(), quiet.stderr.as_str()), ("", "No failures in 1 resource.\n"));

    connection(&sandbox, "expired", &grafana.url(), "expired-token").await;
    for number in 0..6 {
        let refused = resource(Kind::Rule, &format!("r{number}"), json!({"connectionRef": {"name": "expired"}}));
        sandbox.apply_value(&refused).await.condition("Ready", "False", "Unauthorized").await;
    }
    let missing = resource(Kind::Rule, "lost", json!({"connectionRef": {"name": "missing"}}));
    sandbox.apply_value(&missing).await.condition("Recoverable", "True", "").await;
    let text = sandbox.run(&["status", "--failed"], &[]).await.success().unwrap();
    let (table, causes) = text.split_once("\n\n").unwrap();
    assert_eq!((table.lines().count(), causes.lines().count()), (8, 2), "{text}");
    assert_says(causes, "GrafanaAlertRule r0, GrafanaAlertRule r1, GrafanaAlertRule r2 and 3 more: ");
    assert_says(causes, "GrafanaAlertRule lost: ");
}
