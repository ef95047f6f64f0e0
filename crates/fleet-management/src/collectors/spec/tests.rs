use serde_json::{Value, json};

use super::*;

fn found(check: impl Fn(&Resource) -> Vec<Finding>, spec: Value) -> Vec<String> {
    let resource = json!({"metadata": {"namespace": "team"}, "spec": spec});
    let findings = check(&serde_json::from_value(resource).unwrap());
    let shown = |f: &Finding| format!("{:?} {}", f.severity, f.path);
    findings.iter().map(shown).collect()
}

#[test]
fn what_the_service_would_refuse_is_admitted_with_a_warning() {
    let spec = json!({"selector": {"matchers": ["a=~("]}, "attributes": {"k": "v".repeat(151)}});
    assert_eq!(found(check_policy, spec), ["Warning spec.selector.matchers[0]", "Warning spec.attributes[k]"]);
}

#[test]
fn each_fault_of_a_collector_or_policy_names_its_field() {
    assert_eq!(
        found(check_collector, json!({"id": " ", "remoteAttributes": {"collector.os": "x"}})),
        ["Error spec.id", "Error spec.remoteAttributes[collector.os]"]
    );
    assert_eq!(found(check_collector, json!({"id": 7})), ["Error spec"]);
    assert_eq!(
        found(check_policy, json!({"selector": {"matchers": []}})),
        ["Error spec.selector", "Error spec.attributes"]
    );
}

#[test]
fn children_cannot_take_a_namespaced_connection_elsewhere() {
    let spec = |kind| {
        json!({
            "selector": {"matchers": ["a=b"]},
            "targetNamespace": "other",
            "connectionRef": {"name": "stack", "kind": kind},
        })
    };
    assert_eq!(found(check_discovery, spec("Connection")), ["Error spec.connectionRef"]);
    assert_eq!(found(check_discovery, spec("ClusterConnection")), [""; 0]);
}

#[test]
fn each_fault_of_a_sync_names_its_field() {
    let good = json!({
        "source": {
            "kind": "HTTP",
            "http": {"url": "https://cmdb.example.com"},
            "secretRef": {"name": "cmdb", "namespace": "team"},
        },
        "schedule": "5m",
        "selector": {"collectorIDs": ["a"]},
        "mapping": {"collectorIDField": "host", "attributeFields": {"env": "env"}},
    });
    let check = |resource: &Resource| check_sync(resource, &AllowList::default());
    assert_eq!(found(check, good.clone()), [""; 0]);
    let sql = |driver, query| {
        let sql = json!({"driver": driver, "query": query});
        json!({"kind": "SQL", "sql": sql, "secretRef": {"name": "cmdb"}})
    };
    for (pointer, value, field) in [
        ("/source/kind", json!("SQL"), "source"),
        ("/source/http/url", json!("https://10.0.0.1"), "source.http.url"),
        ("/source/secretRef/namespace", json!("other"), "source.secretRef.namespace"),
        ("/source", sql("oracle", "SELECT 1"), "source.sql.driver"),
        ("/source", sql("MySQL", "DROP TABLE t"), "source.sql.query"),
        ("/schedule", json!("@daily"), "schedule"),
        ("/selector/collectorIDs/0", json!(" "), "selector.collectorIDs[0]"),
        ("/mapping/attributeFields/env", json!(""), "mapping.attributeFields[env]"),
    ] {
        let mut spec = good.clone();
        *spec.pointer_mut(pointer).unwrap() = value;
        assert_eq!(found(check, spec), [format!("Error spec.{field}")]);
    }
}
