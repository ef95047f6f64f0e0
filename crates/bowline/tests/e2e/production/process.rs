//! Flags, variables, logs and exit codes.

use bowline_testbed::{background, fleet_management::FleetManagement};
use serde_json::Value;

use super::{address_of, pipeline};
use crate::support;

/// Every flag of each operator, in both of the forms that Go takes.
const FLEET_MANAGEMENT_OPERATOR: &str = "
    --enable-pipeline-controller=true --enable-collector-controller --enable-policy-controller
    --enable-external-sync-controller --enable-collector-discovery-controller --enable-pipeline-discovery-controller
    --enable-tenant-policy-enforcement=false --enable-http2 --leader-elect --fleet-api-rps=2.5 --fleet-api-burst=50
    --controller-policy-max-concurrent=4 --controller-sync-max-concurrent=4 --controller-discovery-max-concurrent=1
    --controller-pipeline-discovery-max-concurrent=1 --controller-sync-target-rate=0 --controller-sync-target-burst=4
    --leader-election-lease-duration=15s --leader-election-renew-deadline=10s --leader-election-retry-period=2s
    --metrics-bind-address=:8443 --metrics-secure --health-probe-bind-address=:8081 --webhook-port=9443
    --webhook-cert-path=/certs --webhook-cert-name=tls.crt --webhook-cert-key=tls.key --pipeline-name-scope=namespace
    --enforce-cross-namespace-discovery-authz=false --external-source-secret-label-selector=source=true
    --zap-devel=false --zap-encoder=json --zap-log-level=2 --zap-stacktrace-level=error --zap-time-encoding=rfc3339";

const SIGNOZ_OPERATOR: &str = "
    --log-level panic --watch-namespaces a,b --operator-namespace signoz-operator-system --leader-elect=false
    --default-resources-interval 10m --default-resources-retry-interval 1m --default-resources-timeout 30s
    --health-probe-bind-address :8081 --metrics-bind-address 0 --metrics-secure=false --enable-http2=false
    --metrics-cert-path= --metrics-cert-name tls.crt --metrics-cert-key tls.key
    --webhook-cert-path= --webhook-cert-name tls.crt --webhook-cert-key tls.key";

#[tokio::test]
async fn the_command_lines_of_the_replaced_operators_are_accepted() {
    let sandbox = support::sandbox(&[]).await;
    for line in [FLEET_MANAGEMENT_OPERATOR, SIGNOZ_OPERATOR, "--feature-gates=fleet-integration=true,other=false"] {
        let args: Vec<_> = ["run", "--describe"].into_iter().chain(line.split_whitespace()).collect();
        sandbox.run(&args, &[]).await.success().unwrap();
    }
}

#[tokio::test]
async fn a_flag_beats_our_variable_which_beats_the_signoz_operators() {
    let (sandbox, stack) = (support::sandbox(&["fleet-management"]).await, FleetManagement::start());
    let mut operator = sandbox
        .operator()
        .envs(stack.env())
        .env("SIGNOZ_OPERATOR_METRICS_BIND_ADDRESS", "127.0.0.1:0")
        .env("SIGNOZ_OPERATOR_LOG_LEVEL", "error")
        .env("BOWLINE_LOG_LEVEL", "debug")
        .env("BOWLINE_METRICS_SECURE", "true")
        .flag("metrics-secure", "false")
        .start()
        .await;
    sandbox.apply_value(&pipeline("scrape", "v1")).await.ready().await;
    let url = format!("http://{}/metrics", address_of(&operator, "metrics").await);
    assert!(background::http_client().get(url).send().await.unwrap().status().is_success());
    // A reconcile is logged after its status is written.
    operator.logged("reconciled").await;
    assert!(operator.stop().await.success());

    let lines: Vec<Value> = operator.log().lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(lines.iter().any(|line| line["level"] == "DEBUG"));
    let call = lines.iter().find(|line| line["message"] == "backend call" && line["name"] == "scrape").unwrap();
    assert_eq!([&call["kind"], &call["namespace"], &call["status"]], ["Pipeline", sandbox.id(), "200"]);
    assert!(lines.iter().all(|line| line["timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok()));
    assert_eq!(lines.last().unwrap()["message"], "stopped");
}

#[tokio::test]
async fn a_setting_that_cannot_work_stops_the_start_and_is_named() {
    let sandbox = support::sandbox(&["fleet-management"]).await;
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (variable, value, named) in [
        ("BOWLINE_LEADER_ELECTION_RENEW_DEADLINE", "15s", "--leader-election-lease-duration"),
        ("BOWLINE_METRICS_BIND_ADDRESS", "8443", "--metrics-bind-address"),
        ("BOWLINE_METRICS_BIND_ADDRESS", &taken, &taken),
        ("BOWLINE_METRICS_CERT_PATH", "missing", "missing/tls.crt"),
        ("BOWLINE_LOG_LEVEL", "loud", "--log-level"),
        ("BOWLINE_ENABLE_TENANT_POLICY_ENFORCEMENT", "true", "needs the webhook"),
    ] {
        let env = [("BOWLINE_METRICS_BIND_ADDRESS", "127.0.0.1:0"), (variable, value)];
        let output = sandbox.run(&["run", "--health-probe-bind-address=0"], &env).await;
        assert!(output.code != Some(0) && output.stderr.contains(named), "{variable}: {output:?}");
    }
}
