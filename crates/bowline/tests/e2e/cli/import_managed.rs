//! Keeping an edit that was made in a backend: `import --managed`, and the event of a revert.

use bowline_testbed::cluster::{Object, Sandbox, documents};
use bowline_testbed::grafana::{Kind, PROMETHEUS};
use bowline_testbed::signoz::samples::{self, Form};
use bowline_testbed::signoz::{self, API_KEY, Generation, SigNoz};
use serde_json::{Value, json};

use super::import::{assert_same, contents};
use super::{alert, assert_has, exits, grafana_scene};
use crate::support::{self, grafana::manifest};

async fn ready(sandbox: &Sandbox, manifest: &Value) -> Object {
    let resource = sandbox.apply_value(manifest).await;
    resource.ready().await;
    resource
}

async fn revert(resource: &Object) -> String {
    resource.force_sync().await;
    resource.event("DriftUndone").await["message"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn an_edit_in_grafana_becomes_the_smallest_change_to_its_manifest() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let more = json!({"threshold": "> 1", "folder": "${bowline.namespace}", "interval": "1h", "scope": {"cluster": "${bowline.cluster}"}, "expr": "up"});
    let named = |mut manifest: Value| {
        manifest["spec"]["uid"] = manifest["metadata"]["name"].clone();
        manifest
    };
    let (mut short, long) = (named(alert("short", more.clone())), named(alert("long", json!({}))));
    let (query, untouched) = (named(alert("query", more.clone())), named(alert("untouched", more)));
    let (board, mut slo) =
        (named(manifest(Kind::Dashboard, "board", "Board")), named(manifest(Kind::Slo, "slo", "API")));
    let mut mapped = named(manifest(Kind::Dashboard, "mapped", "Mapped"));
    let data = json!({"board.json": mapped["spec"].as_object_mut().unwrap().remove("json"), "other": "stays"});
    sandbox
        .apply_value(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "boards"}, "data": data}))
        .await;
    mapped["spec"]["configMapRef"] = json!({"name": "boards", "key": "board.json"});
    let mut resources = Vec::new();
    for manifest in [&short, &board, &long, &query, &untouched, &slo, &mapped] {
        resources.push(ready(&sandbox, manifest).await);
    }

    let threshold = "/data/1/model/conditions/0/evaluator/params/0";
    grafana.edit(Kind::Rule, "short", |rule| {
        (*rule.pointer_mut(threshold).unwrap(), rule["labels"]["team"]) = (json!(5), json!("a"))
    });
    grafana.edit(Kind::Rule, "long", |rule| rule["data"][0]["relativeTimeRange"]["from"] = json!(3600));
    grafana.edit(Kind::Rule, "query", |rule| {
        let expr = &mut rule["data"][0]["model"]["expr"];
        *expr = expr.as_str().unwrap().replace("up", "down").into();
    });
    grafana.edit(Kind::Slo, "slo", |slo| slo["objectives"][0]["value"] = json!(0.95));
    for uid in ["board", "mapped"] {
        grafana.edit(Kind::Dashboard, uid, |board| board["panels"] = json!([{"title": "2 am"}]));
    }
    let edited = contents(&grafana);
    grafana.clear_calls();
    let output = operator.cli(&["import", "grafana", "--managed"]).await;
    let written = documents(exits(0, &output));
    assert_eq!(grafana.writes().len(), 0);
    let of = |name: &str| written.iter().find(|it| it["metadata"]["name"] == name).unwrap();
    (short["spec"]["threshold"], short["spec"]["labels"], slo["spec"]["target"]) =
        (json!("> 5"), json!({"team": "a"}), json!(95));
    for expected in [&short, &untouched, &slo, &mapped] {
        assert_eq!(of(expected["metadata"]["name"].as_str().unwrap())["spec"], expected["spec"]);
    }
    assert_eq!(
        (&of("long")["spec"]["expr"], &of("long")["spec"]["data"][0]["datasourceUid"]),
        (&Value::Null, &json!(PROMETHEUS))
    );
    assert_eq!(
        (&of("boards")["data"]["other"], &of("query")["spec"]["scope"]),
        (&json!("stays"), &query["spec"]["scope"])
    );
    assert_has(
        &output.stderr,
        &["/short: edited in the backend: data[1].model.conditions[0].evaluator.params[0], labels.team"],
    );

    assert_has(
        &revert(&resources[0]).await,
        &["by \"ann\" and was put back. Changed: data[1].model.conditions[0]", "labels.team."],
    );
    assert_has(&revert(&resources[1]).await, &["by \"ann\"", "Changed: dashboard.panels[0]."]);
    for manifest in written.iter().rev() {
        sandbox.apply_value(manifest).await;
    }
    for resource in &resources {
        resource.force_sync().await;
        resource.ready().await;
    }
    assert_same(&edited, &contents(&grafana));
}

#[tokio::test]
async fn an_edit_in_signoz_keeps_the_templates_form_and_its_references_to_secrets() {
    let (sandbox, signoz) = (support::sandbox(&["signoz"]).await, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    let (operator, kind) = (sandbox.operator().start().await, signoz::Kind::Rule);
    sandbox.secret("runbook", &[("url", "s3cret-link")]).await;
    let rule = |name: &str, form| {
        let mut manifest = samples::manifest(kind, name, form, &samples::body(kind, name, "before"));
        let from = json!({"secretKeyRef": {"name": "runbook", "key": "url"}});
        manifest["spec"]["valuesFrom"] = json!([{"path": "annotations.runbook", "valueFrom": from}]);
        manifest
    };
    let (mut typed, mut resources) = (rule("typed", Form::Typed), Vec::new());
    for manifest in [&typed, &rule("json", Form::Json)] {
        resources.push(ready(&sandbox, manifest).await);
    }
    for id in signoz.rows(kind).iter().map(|row| row["id"].as_str().unwrap()) {
        signoz.person().edit(kind, id, |rule| rule["condition"]["thresholds"]["spec"][0]["target"] = json!(99)).await;
        signoz.with(|state| state.row_mut(kind, id).unwrap()["updatedBy"] = json!("ann@example.com"));
    }

    let output = operator.cli(&["import", "signoz", "--managed"]).await;
    let [as_json, as_typed] = <[Value; 2]>::try_from(documents(exits(0, &output))).unwrap();
    assert!(!output.stdout.contains("s3cret") && !output.stderr.contains("s3cret"));
    typed["spec"]["objectTemplate"]["spec"]["condition"]["thresholds"]["spec"][0]["target"] = json!(99);
    typed["spec"]["providerConfigRef"]["kind"] = json!("ProviderConfig");
    assert_eq!(as_typed["spec"], typed["spec"]);
    assert_has(as_json["spec"]["objectTemplate"]["jsonSpec"].as_str().unwrap(), &["\"target\": 99"]);
    assert_has(
        &revert(&resources[0]).await,
        &["by \"ann@example.com\"", "Changed: condition.thresholds.spec[0].target."],
    );
    assert!(!operator.log().contains("s3cret"));
}
