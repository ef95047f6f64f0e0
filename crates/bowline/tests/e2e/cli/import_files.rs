//! `import file` on files as people have them.

use bowline_testbed::cluster::documents;
use bowline_testbed::repository;

use super::*;

fn case(name: &str) -> String {
    format!("{}/tests/e2e/cli/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The manifests of an import that ends with `code`, and what it said.
async fn import(code: i32, path: &str, more: &[&str]) -> (Vec<Value>, String) {
    let output = offline(&Scratch::new("import").unwrap(), &[&["import", "file", path], more].concat()).await;
    (documents(exits(code, &output)), output.stderr)
}

async fn import_value(code: i32, document: &Value) -> (Vec<Value>, String) {
    let folder = Scratch::new("import").unwrap();
    import(code, folder.write("in.json", document.to_string()).unwrap().to_str().unwrap(), &[]).await
}

#[tokio::test]
async fn each_field_means_what_it_meant_in_its_file() {
    let template = "{{ range $name, $value := $labels }}{{ $name }}={{ $value }} {{ end }}";
    for (file, pointer, expected) in [
        (
            "number-text.yaml",
            "/0/spec/labels",
            json!({"release": "1.10", "cost_centre": "0042", "account": "012345678901"}),
        ),
        ("number-text.yaml", "/0/spec/annotations", json!({"objective": "99.90", "phone": "+15550100"})),
        ("time-range-text.yaml", "/0/spec/data/0/relativeTimeRange/from", json!(3600)),
        ("left-out.yaml", "/1/spec/uid", json!("cart-old")),
        ("exec-err-default.yaml", "/0/spec/execErrState", json!("Alerting")),
        ("template.yaml", "/0/spec/annotations/description", json!(template)),
        ("same-name.yaml", "/0/spec/ruleGroup", json!("cart:alerts:availability")),
        ("same-name.yaml", "/1/spec/evaluationInterval", json!("5m")),
        ("same-name.yaml", "/1/metadata", json!({"name": "target-down", "namespace": "till"})),
    ] {
        let (manifests, _) = import(0, &case(file), &[]).await;
        assert_eq!(Value::from(manifests).pointer(pointer), Some(&expected), "{file}");
    }
}

#[tokio::test]
async fn what_is_left_out_or_needs_a_look_is_named() {
    for (file, code, count, words) in [
        ("misspelt-field.yaml", 1, 1, &["\"TillDown\"", "\"exp\""][..]),
        ("folder-general.yaml", 1, 0, &["cannot live in General"]),
        ("env-vars.yaml", 0, 1, &["${METRICS_UID}", "$OWNER"]),
        ("loki-as-prometheus.yaml", 0, 1, &["LogQL", "--datasource"]),
        ("several-clusters.yaml", 0, 4, &["reads ALERTS"]),
        ("empty-rule-file.yaml", 0, 0, &["passed over"]),
        ("unfilled-input.json", 0, 1, &["validate will refuse it", "${DS_STOCK} is no variable"]),
    ] {
        let (manifests, said) = import(code, &case(file), &[]).await;
        assert_eq!(manifests.len(), count, "{file}");
        assert_has(&said, words);
    }
    let (manifests, _) = import(0, &case("several-clusters.yaml"), &["--scope", "cluster=${bowline.cluster}"]).await;
    assert!(manifests.iter().all(|it| it["spec"]["scope"] == json!({"cluster": "${bowline.cluster}"})));
}

#[tokio::test]
async fn a_rule_keeps_its_name_and_its_file_through_an_upgrade() {
    let folder = Scratch::new("import").unwrap();
    let run = async |file: &str| {
        exits(0, &offline(&folder, &["import", "file", &case(file), "--output-dir", "out", "--force"]).await);
        Vec::from_iter(files(&folder.path().join("out")).iter().map(|file| file.file_name().unwrap().to_owned()))
    };
    let (before, after) = (run("upgrade-before.yaml").await, run("upgrade-after.yaml").await);
    assert!(after.len() == 3 && after.contains(&before[0]), "{before:?} {after:?}");

    // A name that an earlier release or a person gave stays too.
    let old = folder.path().join("out").join(&before[0]);
    folder.write("out/mine.yaml", read(&old).replace("name: disk-full-critical", "name: disk-full")).unwrap();
    std::fs::remove_file(old).unwrap();
    assert_eq!(run("upgrade-after.yaml").await.len(), 3);
    assert_has(&read(folder.path().join("out/mine.yaml")), &["name: disk-full\n", "critical"]);
}

#[tokio::test]
async fn a_namesake_in_another_group_replaces_no_file() {
    let folder = Scratch::new("import").unwrap();
    for group in ["api", "db", "api"] {
        let rules = json!([{"alert": "Down", "expr": format!("{group}_up == 0")}]);
        folder.write("in.json", json!({"groups": [{"name": group, "rules": rules}]}).to_string()).unwrap();
        exits(0, &offline(&folder, &["import", "file", "in.json", "--output-dir", "out"]).await);
    }
    assert_eq!(files(&folder.path().join("out")).len(), 2);
}

#[tokio::test]
async fn labelled_config_maps_are_read_as_the_sidecar_reads_them() {
    let config_map = |label: &str, data: Value| {
        let metadata = json!({"name": "it", "namespace": "shop", "labels": {label: "1"}, "annotations": {"grafana_folder": "Sales"}});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
    };
    let data = json!({"a.json": "{\"title\": \"Cart\"}", "b.json.url": "https://example.com/b.json\n", "c.json": "{"});
    let (manifests, said) = import_value(1, &config_map("grafana_dashboard", data)).await;
    assert_eq!([&manifests[0]["metadata"]["namespace"], &manifests[0]["spec"]["folder"]], ["shop", "Sales"]);
    assert_eq!(manifests[1]["spec"]["url"], "https://example.com/b.json");
    assert_has(&said, &["key \"c.json\" is left out"]);

    let (manifests, _) =
        import_value(0, &config_map("grafana_alert", json!({"a.yaml": read(case("left-out.yaml"))}))).await;
    assert_eq!([&manifests[1]["spec"]["uid"], &manifests[1]["metadata"]["namespace"]], ["cart-old", "shop"]);
}

#[tokio::test]
async fn grafana_operators_resources_are_carried_over_or_named() {
    let resource = |kind: &str, mut spec: Value| {
        spec["instanceSelector"] = json!({});
        json!({"apiVersion": "grafana.integreatly.org/v1beta1", "kind": kind, "metadata": {"name": "it", "namespace": "shop"}, "spec": spec})
    };
    let inputs = json!([{"inputName": "DS", "datasourceName": "mimir"}]);
    let inline = json!({"json": json!({"title": "T", "panels": [{"datasource": "${DS}"}]}).to_string(), "datasources": inputs, "plugins": [{"name": "p"}]});
    let (manifests, said) = import_value(0, &resource("GrafanaDashboard", inline)).await;
    assert_has(manifests[0]["spec"]["json"].as_str().unwrap(), &["\"datasource\": \"mimir\""]);
    assert_eq!([&manifests[0]["metadata"]["name"], &manifests[0]["spec"]["folder"]], ["it", "shop"]);
    assert_has(&said, &["spec.plugins"]);
    let published = json!({"grafanaCom": {"id": 1860}, "folder": "CI/CD", "uid": "nodes", "resyncPeriod": "1h"});
    let (manifests, _) = import_value(0, &resource("GrafanaDashboard", published)).await;
    assert_eq!(
        manifests[0]["spec"],
        json!({"grafanaCom": {"id": 1860}, "folder": "CI\\/CD", "uid": "nodes", "interval": "1h"})
    );
    assert_has(
        &import_value(1, &resource("GrafanaDashboard", json!({"jsonnet": "{}"}))).await.1,
        &["render it to JSON"],
    );

    let mut rule = documents(&read(case("left-out.yaml")))[0]["groups"][0]["rules"][0].clone();
    rule["notificationSettings"] = json!({"receiver": "oncall", "group_wait": "1m"});
    rule["labels"] = json!({"price": "$$5"});
    let group = json!({"folderRef": "alerts", "interval": "5m", "rules": [rule]});
    let (manifests, said) = import_value(0, &resource("GrafanaAlertRuleGroup", group)).await;
    let spec = &manifests[0]["spec"];
    assert_eq!(
        [&spec["uid"], &spec["ruleGroup"], &spec["evaluationInterval"], &spec["labels"]["price"]],
        ["cart-slow", "it", "5m", "$$5"]
    );
    assert_eq!(spec["notificationSettings"], json!({"receiver": "oncall", "groupWait": "1m"}));
    assert_has(&said, &["taken to be \"alerts\""]);
}

#[tokio::test]
async fn a_signoz_dashboard_becomes_signozs_kind() {
    let body = bowline_testbed::signoz::samples::body(bowline_testbed::signoz::Kind::Dashboard, "shop", "text");
    let (manifests, said) = import_value(0, &body).await;
    assert_eq!([&manifests[0]["apiVersion"], &manifests[0]["kind"]], ["resources.signoz.io/v1alpha1", "Dashboard"]);
    assert!(!said.contains("warning"), "{said}");
    assert_has(&import_value(1, &json!({"title": "Old", "widgets": []})).await.1, &["SigNoz's UI"]);
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_signoz_dashboards_of_the_corpus_are_all_valid_once_imported() {
    let folder = repository::corpus("corpus/signoz/dashboards");
    let (manifests, said) = import(0, folder.to_str().unwrap(), &[]).await;
    assert!(manifests.len() == files(&folder).len() && manifests.iter().all(|it| it["kind"] == "Dashboard"));
    assert!(!said.contains("validate will refuse"), "{said}");
}
