//! `bowline diff`.

use bowline_testbed::grafana::Kind;
use serde_json::{Value, json};

use super::{PROMETHEUS, alert, assert_has, exits, grafana_scene, handmade_rule, items, reports};
use crate::support::grafana::{KINDS, manifest};

#[tokio::test]
async fn diff_tells_what_would_change_and_writes_nothing() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let folder = grafana.seed(Kind::Folder, json!({"title": "theirs"}));
    grafana.seed(Kind::Rule, handmade_rule("taken", &folder, PROMETHEUS, "up"));
    let same = alert("same", json!({"for": "60m"}));
    for manifest in [&same, &alert("edited", json!({"for": "5m"}))] {
        sandbox.apply_value(manifest).await.ready().await;
    }
    let write = |manifests: &[Value]| {
        sandbox
            .scratch()
            .write("in.yaml", manifests.iter().map(|manifest| format!("{manifest}\n---\n")).collect::<String>())
            .unwrap()
    };
    grafana.clear_calls();

    write(std::slice::from_ref(&same));
    assert_eq!(exits(0, &operator.cli(&["diff", "in.yaml"]).await), "1 unchanged.\n");

    write(&[
        same,
        alert("edited", json!({"for": "10m"})),
        alert("new", json!({})),
        alert("intruder", json!({"uid": "taken"})),
    ]);
    let text = operator.cli(&["diff", "in.yaml"]).await;
    assert_has(
        exits(1, &text),
        &[
            "  for\n-   5m\n+   10m\n",
            "+ title: new\n",
            "bowline.dev/adopt",
            "1 to create, 1 to update, 1 in conflict, 1 unchanged.",
        ],
    );
    let report = reports(1, &operator.cli(&["diff", "-o", "json", "in.yaml"]).await);
    assert_eq!(
        items(&report["changes"]).iter().map(|change| change["action"].clone()).collect::<Value>(),
        json!(["unchanged", "update", "create", "conflict"])
    );
    assert_eq!(grafana.writes().len(), 0);
    assert_eq!(sandbox.list(super::GRAFANA, "GrafanaAlertRule").await.len(), 2);

    grafana.down().await;
    assert_has(exits(2, &operator.cli(&["diff", "in.yaml"]).await), &["4 not compared"]);
    write(&[alert("broken", json!({"folder": 1}))]);
    assert_has(exits(2, &operator.cli(&["diff", "in.yaml"]).await), &["spec.folder: must be a string"]);
    exits(2, &operator.cli(&["diff", "--context", "missing", "in.yaml"]).await);
}

#[tokio::test]
async fn diff_needs_no_flags_where_the_operator_is_deployed_and_no_cluster_where_it_has_credentials() {
    let (sandbox, grafana, _operator) = grafana_scene().await;
    let manifest = alert("a", json!({}));
    sandbox.apply_value(&manifest).await.ready().await;
    sandbox.scratch().write("a.yaml", manifest.to_string()).unwrap();
    let environment = grafana.env();
    let environment: Vec<_> = environment.iter().map(|(name, value)| (*name, value.as_str())).collect();

    let without_cluster = sandbox
        .run(&["diff", "--no-cluster", "--cluster-id", sandbox.id(), "-n", sandbox.id(), "a.yaml"], &environment)
        .await;
    assert_eq!(exits(0, &without_cluster), "1 unchanged.\n");

    sandbox.system().secret("grafana", &[environment.as_slice(), &[("CLUSTER_ID", sandbox.id())]].concat()).await;
    let labels = json!({"app.kubernetes.io/name": "bowline"});
    let container = json!({
        "name": "bowline", "image": "bowline", "envFrom": [{"secretRef": {"name": "grafana"}}],
        "args": ["run", "--grafana-secret", "grafana", format!("--watch-namespaces={},other", sandbox.id()), "--leader-elect"],
    });
    let spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}}});
    sandbox.system().apply_value(&json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "bowline", "labels": labels}, "spec": spec})).await;
    // Other tests' installs share this cluster, so the namespace must choose.
    let found = sandbox.run(&["diff", "--operator-namespace", &sandbox.operator_namespace(), "a.yaml"], &[]).await;
    assert_eq!(exits(0, &found), "1 unchanged.\n");
}

#[tokio::test]
async fn diff_says_what_else_a_write_would_do_and_what_the_release_lacks() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let folder = grafana.seed(Kind::Folder, json!({"title": "shop"}));
    grafana.seed(Kind::Rule, handmade_rule("theirs", &folder, PROMETHEUS, "up"));
    let mut adopting = alert("adopting", json!({"uid": "theirs"}));
    adopting["metadata"]["annotations"] = json!({"bowline.dev/adopt": "true"});
    let [rule, mut dashboard, mut slo] = KINDS.map(|kind| manifest(kind, "ours", "Ours"));
    for manifest in [&rule, &dashboard, &slo] {
        sandbox.apply_value(manifest).await.ready().await;
    }
    let (mut longer, mut unlocked) = (rule.clone(), rule);
    (longer["spec"]["for"], unlocked["spec"]["editable"]) = (json!("5m"), json!(true));
    (dashboard["spec"]["folder"], slo["spec"]["labels"]) = (json!("other"), json!({"team": "a"}));
    let diff = async |manifest: &Value, format: &str| {
        sandbox.scratch().write("in.yaml", manifest.to_string()).unwrap();
        operator.cli(&["diff", "-o", format, "in.yaml"]).await
    };

    let relabelled = "this adds the labels bowline_cluster, createdby, which resets its alerts";
    assert_has(exits(1, &diff(&adopting, "text").await), &[&format!("caution: {relabelled}")]);
    for (manifest, words) in [
        (&adopting, relabelled),
        (&adopting, "if its new group exists with another interval"),
        (&unlocked, "makes it again"),
        (&dashboard, "permissions"),
        (&slo, "adds the label team, which starts new series"),
    ] {
        assert_has(&reports(1, &diff(manifest, "json").await)["changes"][0]["cautions"].to_string(), &[words]);
    }
    assert_eq!(reports(1, &diff(&longer, "json").await)["changes"][0]["cautions"], json!([]));

    grafana.with(|state| (state.version, state.minor) = (11, 6));
    let refused = diff(&alert("new", json!({"keepFiringFor": "5m"})), "text").await;
    assert_has(exits(1, &refused), &["spec.keepFiringFor needs Grafana 12.0", "1 refused"]);
}
