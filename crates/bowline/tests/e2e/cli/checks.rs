//! The named checks of `bowline validate`.

use bowline_engine::tooling::review::Check;
use bowline_testbed::process::Scratch;
use bowline_testbed::repository;
use serde_json::{Value, json};

use super::{alert, assert_has, exits, items, offline, read, reports, yaml};

fn case(name: &str) -> String {
    read(repository::root().join(format!("crates/bowline/tests/e2e/cli/mistakes/{name}.yaml")))
}

/// Each problem of `text`, as the resource's name, the severity and the check.
async fn found(text: &str) -> Vec<String> {
    let folder = Scratch::new("checks").unwrap();
    folder.write("in.yaml", text).unwrap();
    let output = offline(&folder, &["validate", "--strict", "-o", "json", "in.yaml"]).await;
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    exits(i32::from(report["problems"] != json!([])), &output);
    let line = |problem: &Value| {
        let [resource, severity, check] =
            ["resource", "severity", "check"].map(|it| problem[it].as_str().unwrap_or("-"));
        format!("{} {severity} {check}", resource.rsplit('/').next().unwrap())
    };
    items(&report["problems"]).iter().map(line).collect()
}

#[tokio::test]
async fn each_kind_of_mistake_is_found_and_valid_queries_pass() {
    let mistakes = [
        "bad-template error template-syntax",
        "never-fires warning never-fires",
        "always-fires warning always-fires",
        "range-vector warning range-result",
        "placeholder-typo warning field-value",
        "dash-var warning query-variable",
        "wrong-ds warning dashboard-query",
        "fraction warning field-value",
    ];
    let cases: [(&str, &[&str]); 11] = [
        ("unchecked-query", &["till-errors error query-syntax"]),
        ("query-variable", &["cart-slow error query-variable"]),
        ("template-unclosed", &["cart-down error template-syntax"]),
        ("alloy-syntax", &["tills error alloy-syntax"]),
        ("signoz-promql", &["checkout-errors error query-syntax"]),
        ("metricsql", &["orders-stalled error query-syntax"]),
        ("signoz-team", &["checkout warning near-name", "weekends warning mutes-everything"]),
        ("mistakes", &mistakes),
        ("promql-new", &[]),
        ("promql-regex", &[]),
        ("logql-refused", &[]),
    ];
    for (name, expected) in cases {
        assert_eq!(found(&case(name)).await, expected, "{name}");
    }
    assert_eq!(found(&(case("metricsql") + "  queryLanguage: MetricsQL\n")).await, [""; 0]);
}

#[tokio::test]
async fn a_check_is_silenced_for_one_resource_and_for_what_it_derives() {
    let silenced = |mut manifest: Value, checks: &str| {
        manifest["metadata"]["annotations"] = json!({"bowline.dev/ignore-checks": checks});
        manifest
    };
    let ratio = json!({"expr": r#"sum(rate(x{code=~"5.."}[5m])) / sum(rate(x[5m]))"#, "threshold": "> 0.05"});
    let source = json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "MonitoringSource", "metadata": {"name": "all"}, "spec": {"prometheusRules": {}}});
    let groups = json!([{"name": "g", "rules": [{"alert": "Always", "expr": "up"}]}]);
    let rules = json!({"apiVersion": "monitoring.coreos.com/v1", "kind": "PrometheusRule", "metadata": {"name": "r"}, "spec": {"groups": groups}});
    let manifests = [
        alert("loud", ratio.clone()),
        silenced(alert("quiet", ratio.clone()), "never-fires, empty-when-well"),
        silenced(alert("newer", json!({"expr": "newer_function(x) > 1"})), "query-syntax"),
        silenced(alert("misspelt", json!({})), "never-fire"),
        source.clone(),
        silenced(rules.clone(), "always-fires"),
    ];
    assert_eq!(found(&yaml(&manifests)).await, ["loud warning empty-when-well", "misspelt warning -"]);
    assert_has(&found(&yaml(&[source, rules])).await.concat(), &["warning always-fires"]);
}

#[test]
fn every_check_has_its_entry_in_the_docs() {
    let page = read(repository::root().join("docs/checks.md"));
    Check::ALL.iter().for_each(|check| assert_has(&page, &[&format!("| `{}` |", check.name())]));
}

#[tokio::test]
async fn the_formats_for_ci_place_each_problem_and_offline_help_lists_no_operator_flag() {
    let folder = Scratch::new("formats").unwrap();
    folder.write("in.yaml", case("template-unclosed")).unwrap();
    let report = async |format| offline(&folder, &["validate", "-o", format, "./in.yaml"]).await;
    assert_has(exits(1, &report("github").await), &["::error file=in.yaml,line=11,col=5,title=template-syntax "]);
    assert_has(exits(1, &report("markdown").await), &["**error** (template-syntax) ` GrafanaAlertRule/cart-down `"]);
    let result = &reports(1, &report("sarif").await)["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 11);

    for command in ["validate", "test"] {
        let help = offline(&folder, &[command, "--help"]).await;
        assert!(!exits(0, &help).contains("--grafana") && !help.stdout.contains("--backends"), "{}", help.stdout);
    }
    exits(1, &offline(&folder, &["validate", "--grafana-default-scope=a=b", "in.yaml"]).await);
}
