//! `bowline import log`: whatever the operator deletes can be brought back from its log.

use std::collections::BTreeSet;

use bowline_testbed::cluster::{Object, documents};
use bowline_testbed::fleet_management::FleetManagement;
use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::process::Scratch;
use bowline_testbed::signoz::samples::{self, Form, NOWHERE};
use bowline_testbed::signoz::{self, API_KEY, Generation, SigNoz};
use futures::future::join_all;
use serde_json::{Value, json};

use super::import::contents;
use super::{alert, assert_has, exits, grafana_scene, items, offline};
use crate::support::{self, grafana::manifest};

/// A sample without the aliases that SigNoz stores as given. A manifest has their usual spelling.
pub(super) fn canonical(kind: signoz::Kind, name: &str, text: &str) -> Value {
    let body = samples::body(kind, name, text).to_string();
    serde_json::from_str(&body.replace(r#""avg""#, r#""on_average""#).replace(r#"">""#, r#""above""#)).unwrap()
}

/// `object` without what its server gives to each new one.
fn lasting(mut object: Value, passing: &[&str]) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| !passing.contains(&key.as_str())));
    serde_json::from_str(&regex::Regex::new("1d[a-z2-7]{30}").unwrap().replace_all(&object.to_string(), "mark"))
        .unwrap()
}

#[tokio::test]
async fn every_kind_comes_back_equal_and_the_secrets_to_supply_are_named() {
    let sandbox = support::sandbox(&["grafana", "signoz", "fleet-management"]).await;
    let (grafana, signoz, stack) = (Grafana::cloud(), SigNoz::of(Generation::Newer), FleetManagement::start());
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    let operator = sandbox.operator().envs(grafana.env()).envs(stack.env()).start().await;
    let pipeline = |name: &str, contents: &str| {
        let spec = json!({"contents": contents, "matchers": ["env=prod"], "enabled": false});
        json!({"apiVersion": "fleetmanagement.grafana.com/v1alpha1", "kind": "Pipeline", "metadata": {"name": name}, "spec": spec})
    };
    let mut manifests = vec![
        alert("rule", json!({"folder": "shop/Über", "evaluationInterval": "5m", "title": "$${bowline.cluster} \"x\""})),
        manifest(Kind::Dashboard, "board", "支付"),
        manifest(Kind::Slo, "slo", "API"),
        pipeline("plain", "prometheus.exporter.self \"a\" { }"),
    ];
    manifests.extend(
        signoz::Kind::ALL.map(|it| samples::manifest(it, "kept", Form::Typed, &canonical(it, "kept", "hook-token"))),
    );
    let everything = async || {
        let mut all: Vec<_> =
            items(&contents(&grafana)).iter().map(|it| lasting(it.clone(), &["id", "parents"])).collect();
        all.extend(stack.pipelines().into_iter().map(|it| lasting(it, &["id", "createdAt", "updatedAt"])));
        for kind in signoz::Kind::ALL {
            for listed in signoz.person().find(kind, &samples::identity(kind, "kept")).await {
                let row = signoz.person().get(kind, listed["id"].as_str().unwrap()).await.unwrap();
                let mut row = lasting(row, &["id", "createdAt", "updatedAt"]);
                row.get_mut("tags")
                    .into_iter()
                    .for_each(|tags| *tags = items(tags).iter().map(|it| lasting(it.clone(), &["id"])).collect());
                all.push(row);
            }
        }
        Value::from(all)
    };
    let resources = join_all(manifests.iter().map(|manifest| sandbox.apply_value(manifest))).await;
    join_all(resources.iter().map(Object::ready)).await;
    let before = everything().await;
    let leaky = sandbox.apply_value(&pipeline("leaky", "remote.http \"a\" {\n  password = \"hunter2\"\n}")).await;
    leaky.ready().await;
    join_all(resources.iter().chain([&leaky]).map(Object::remove)).await;
    assert_eq!(everything().await, json!([]));

    let folder = Scratch::new("log").unwrap();
    folder
        .write("pod.log", operator.log().lines().map(|line| format!("[pod/a/b] {line}\r\n")).collect::<String>())
        .unwrap();
    let output = offline(&folder, &["import", "log", "pod.log"]).await;
    assert!(["hunter2", "sample-client-secret", "9/hook-token"].iter().all(|secret| !operator.log().contains(secret)));
    assert_has(&output.stderr, &["Pipeline/leaky: spec.contents has [redacted] in place of a secret"]);
    let mut restored = documents(exits(0, &output));
    restored.retain(|manifest| manifest["metadata"]["name"] != "leaky");
    let names = |all: &[Value]| {
        all.iter().map(|it| format!("{} {}", it["kind"], it["metadata"]["name"])).collect::<BTreeSet<_>>()
    };
    assert_eq!(names(&restored), names(&manifests));
    for manifest in &restored {
        assert_eq!(manifest["metadata"]["namespace"], sandbox.id());
        for reference in manifest["spec"]["valuesFrom"].as_array().into_iter().flatten() {
            let [name, key] =
                ["name", "key"].map(|field| reference["valueFrom"]["secretKeyRef"][field].as_str().unwrap());
            assert_has(&output.stderr, &[&format!("create the Secret {name:?} with the keys {key}")]);
            let value = if key == "url" { format!("{NOWHERE}/hook-token") } else { "sample-client-secret".to_owned() };
            sandbox.secret(name, &[(key, &value)]).await;
        }
    }
    let resources = join_all(restored.iter().map(|manifest| sandbox.apply_value(manifest))).await;
    join_all(resources.iter().map(Object::ready)).await;
    let mut differences = bowline_engine::compare::differences(&before, &everything().await);
    // A manifest leaves out a panel's place where that is the default.
    differences.retain(|it| !(it.path.contains(".layouts[") && it.desired == Some(json!(0)) && it.observed.is_none()));
    assert_eq!(differences, []);
}

#[tokio::test]
async fn the_latest_copy_that_passes_the_filters_is_taken_also_from_a_sweep() {
    let (sandbox, grafana, mut operator) = grafana_scene().await;
    let edited = sandbox.apply_value(&alert("edited", json!({"uid": "edited"}))).await;
    let swept = sandbox.apply_value(&alert("swept", json!({"uid": "swept", "folder": "elsewhere"}))).await;
    swept.ready().await;
    edited.ready().await;
    for pending in ["1h", "2h"] {
        grafana.edit(Kind::Rule, "edited", |rule| rule["for"] = json!(pending));
        edited.force_sync().await;
    }
    edited.remove().await;
    operator.kill();
    swept.rip_out().await;
    let sweep = operator.cli(&["sweep", "--yes"]).await;
    sandbox.scratch().write("sweep.log", &sweep.stderr).unwrap();
    sandbox.scratch().write("pod.log", operator.log()).unwrap();

    let found = async |filters: &[&str]| {
        let output = offline(sandbox.scratch(), &[&["import", "log", "sweep.log", "pod.log"], filters].concat()).await;
        let shown =
            |it: &Value| json!([it["metadata"]["namespace"] == sandbox.id(), it["spec"]["uid"], it["spec"]["for"]]);
        documents(exits(0, &output)).iter().map(shown).collect::<Value>()
    };
    assert_eq!(found(&["--since", "1h"]).await, json!([[true, "edited", null], [true, "swept", null]]));
    assert_eq!(found(&["--only", "overwritten"]).await, json!([[true, "edited", "2h"]]));
    assert_eq!(found(&["--folder", "elsewhere", "--kind", "gar"]).await, json!([[true, "swept", null]]));
    let none = offline(sandbox.scratch(), &["import", "log", "pod.log", "--from-namespace", "other"]).await;
    exits(1, &none);
    assert_has(&none.stderr, &["none passes the filters"]);
}
