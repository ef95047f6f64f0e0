//! The values that shape the chart's objects, and not the operator's arguments.

use std::process::Command;

use bowline_testbed::{
    cluster::documents,
    process::{Output, Scratch},
    tools,
};
use serde_json::{Value, json};

use super::{
    chart::{render, template},
    shipped,
};
use crate::support;

fn named<'a>(objects: &'a [Value], kind: &str, name: &str) -> &'a Value {
    let found = objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == name);
    found.unwrap_or_else(|| panic!("no {kind} {name}"))
}

#[tokio::test]
async fn rollout_probe_and_service_settings_arrive_and_the_api_server_takes_them() {
    let objects = render(
        "updateStrategy.rollingUpdate.maxSurge=50% minReadySeconds=7 revisionHistoryLimit=0
         terminationGracePeriodSeconds=45 probes.liveness.initialDelaySeconds=45 probes.readiness.periodSeconds=10
         probes.startup.failureThreshold=30 podDisruptionBudget.minAvailable=0 metrics.service.port=80
         metrics.service.annotations.a=b metrics.service.labels.c=d deploymentAnnotations.e=f deploymentLabels.g=h
         deploymentLabels.app\\.kubernetes\\.io/name=other monitoring.dashboard.enabled=true",
    )
    .await;
    let sandbox = support::sandbox(&[]).await;
    let stored = async |kind, name| {
        let mut object = named(&objects, kind, name).clone();
        object["metadata"]["namespace"] = sandbox.id().into();
        sandbox.apply_value(&object).await.get().await
    };

    let deployment = stored("Deployment", "bowline").await;
    let container = &deployment["spec"]["template"]["spec"]["containers"][0];
    let (budget, service) =
        (stored("PodDisruptionBudget", "bowline").await, stored("Service", "bowline-metrics").await);
    for (object, pointer, expected) in [
        (&deployment, "/spec/strategy/rollingUpdate", json!({"maxSurge": "50%", "maxUnavailable": 0})),
        (&deployment, "/spec/minReadySeconds", json!(7)),
        (&deployment, "/spec/revisionHistoryLimit", json!(0)),
        (&deployment, "/spec/template/spec/terminationGracePeriodSeconds", json!(45)),
        (&deployment, "/metadata/annotations/e", json!("f")),
        (&deployment, "/metadata/labels/g", json!("h")),
        (&deployment, "/metadata/labels/app.kubernetes.io~1name", json!("bowline")),
        (container, "/livenessProbe/initialDelaySeconds", json!(45)),
        (container, "/livenessProbe/periodSeconds", json!(20)),
        (container, "/readinessProbe/periodSeconds", json!(10)),
        (container, "/startupProbe/failureThreshold", json!(30)),
        (&budget, "/spec/minAvailable", json!(0)),
        (&service, "/spec/ports/0/port", json!(80)),
        (&service, "/metadata/annotations/a", json!("b")),
        (&service, "/metadata/labels/c", json!("d")),
    ] {
        assert_eq!(object.pointer(pointer), Some(&expected), "{pointer}");
    }

    let config_map = stored("ConfigMap", "bowline-dashboard").await;
    let resource = documents(&shipped("deploy/monitoring/dashboard.yaml")).remove(0);
    assert_eq!(config_map["data"]["bowline.json"], resource["spec"]["json"]);
    assert_eq!(config_map["metadata"]["labels"]["grafana_dashboard"], "1");

    let objects = render("nameOverride=ops updateStrategy.type=Recreate updateStrategy.rollingUpdate.maxSurge=1").await;
    assert_eq!(named(&objects, "Deployment", "bowline-ops")["spec"]["strategy"], json!({"type": "Recreate"}));
}

#[tokio::test]
async fn the_users_labels_on_the_crds_change_nothing_else() {
    let base = "crds.install=true signoz.enabled=false";
    let plain = render(base).await;
    let labelled = render(&format!(r"{base} crds.labels.a=b crds.annotations.helm\.sh/resource-policy=delete")).await;
    assert!(plain.iter().any(|object| object["kind"] == "CustomResourceDefinition"));
    for (mut expected, found) in plain.into_iter().zip(labelled) {
        if expected["kind"] == "CustomResourceDefinition" {
            expected["metadata"]["labels"]["a"] = "b".into();
        }
        // Helm writes 1.0 as 1.
        let [found, expected] = [found, expected].map(|it| it.to_string().replace(".0,", ",").replace(".0}", "}"));
        assert_eq!(found, expected);
    }
}

/// `helm upgrade --reuse-values` renders the new templates with the old chart's values.
#[tokio::test]
async fn the_chart_renders_without_the_values_that_the_first_release_lacked() {
    let added = "grafana.existingSecretKeys fleetManagement.existingSecretKeys updateStrategy minReadySeconds
        revisionHistoryLimit terminationGracePeriodSeconds crds.labels crds.annotations webhook.certificateSecret
        webhook.caBundle webhook.annotations metrics.service monitoring probes.liveness probes.readiness probes.startup
        podDisruptionBudget.minAvailable deploymentAnnotations deploymentLabels nameOverride staleCheck
        rbac.readWorkloads";
    let unset: String = added.split_whitespace().map(|value| format!("{value}=null ")).collect();
    assert_eq!(render(&unset).await, render("revisionHistoryLimit=null").await);
}

#[tokio::test]
async fn the_chart_and_the_command_grant_the_same_rights_on_workloads_and_only_on_request() {
    let mut granted = Vec::new();
    for (values, flag) in [
        ("staleCheck.interval=0s", "--stale-check-interval=0s"),
        ("staleCheck.interval=0h30m", "--stale-check-interval=30m"),
        ("rbac.readWorkloads=true", "--read-workloads"),
    ] {
        let on_workloads = |rules: Vec<&Value>| {
            let named =
                |rule: &&Value| ["deployments", "jobs", "services"].iter().any(|it| rule.to_string().contains(it));
            rules.into_iter().filter(named).map(|rule| rule.to_string()).collect::<std::collections::BTreeSet<_>>()
        };
        let objects = render(values).await;
        let roles = objects.iter().filter(|object| object["kind"] == "ClusterRole");
        let chart = on_workloads(roles.filter_map(|role| role["rules"].as_array()).flatten().collect());
        let mut command = Command::new(crate::support::binary());
        command.env_clear().args(["rbac", "-o", "json", flag]);
        let printed: Value = serde_json::from_str(&Output::of(command).await.unwrap().success().unwrap()).unwrap();
        assert_eq!(chart, on_workloads(printed["cluster"].as_array().unwrap().iter().collect()), "{values}");
        granted.push(chart.len());
    }
    assert_eq!(granted, [0, 3, 3]);
}

#[tokio::test]
async fn prometheus_fires_the_shipped_alerts_for_this_cluster_only() {
    let objects = render(
        "clusterId=eu.1 monitoring.prometheusRule.enabled=true monitoring.prometheusRule.alertLabels.team=platform
         monitoring.prometheusRule.disabled={BowlineDriftLoop}",
    )
    .await;
    let spec = &named(&objects, "PrometheusRule", "bowline")["spec"];
    let alerts = documents(&shipped("deploy/monitoring/alerts.yaml"));
    assert_eq!(spec["groups"][0]["rules"].as_array().unwrap().len(), alerts.len() - 1);

    let no_leader = &alerts[0]["spec"];
    let firing = json!([{"exp_labels": {"severity": "critical", "team": "platform"}, "exp_annotations": no_leader["annotations"]}]);
    let case = |leader: &str, expected: &Value| {
        json!({
            "interval": "1m",
            "input_series": [{"series": format!("bowline_leader{{cluster=\"{leader}\"}}"), "values": "1x10"}],
            "alert_rule_test": [{"eval_time": "9m", "alertname": no_leader["title"], "exp_alerts": expected}],
        })
    };
    let scratch = Scratch::new("promtool").unwrap();
    scratch.write("rules.yaml", spec.to_string()).unwrap();
    let tests = json!({"rule_files": ["rules.yaml"], "tests": [case("eu.1", &json!([])), case("eu-1", &firing)]});
    scratch.write("tests.yaml", tests.to_string()).unwrap();
    let mut promtool = Command::new(tools::find("promtool").unwrap());
    promtool.current_dir(scratch.path()).args(["test", "rules", "tests.yaml"]);
    Output::of(promtool).await.unwrap().success().unwrap();
}

#[tokio::test]
async fn settings_that_contradict_each_other_are_refused_by_name() {
    for (values, named) in [
        ("webhook.certificateSecret=tls", "needs webhook.caBundle"),
        ("webhook.certificateSecret=tls webhook.caBundle=bm8=", "must hold certificates"),
        ("webhook.certificateSecret=tls webhook.certManager.enabled=true", "not both"),
        ("webhook.caBundle=bm8=", "needs webhook.certificateSecret"),
        ("grafana.existingSecretKeys.token=key", "needs grafana.existingSecret"),
        ("fleetManagement.existingSecret=a fleetManagement.existingSecretKeys.token=key", "token"),
        ("replicas=1 leaderElection.enabled=false updateStrategy.rollingUpdate.maxSurge=1", "two operators"),
        ("updateStrategy.rollingUpdate.maxSurge=0", "above 0"),
        ("terminationGracePeriodSeconds=5", "above 5"),
        ("probes.liveness.periodSecond=1", "periodSecond"),
        ("monitoring.prometheusRule.enabled=true monitoring.prometheusRule.disabled={NoLeader}", "NoLeader"),
    ] {
        let output = template(values).await;
        assert!(output.code != Some(0) && output.stderr.contains(named), "{values}: {}", output.stderr);
    }
}
