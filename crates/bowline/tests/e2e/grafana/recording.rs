//! Recording rules record what their author wrote, and nothing else.

use std::process::Command;

use bowline_testbed::process::Output;
use bowline_testbed::server::{Fault, Reply};
use bowline_testbed::tools;

use super::*;

const RULE: Kind = Kind::Rule;

fn recording() -> Value {
    json!({"threshold": null, "record": {"metric": "job:up"}})
}

#[tokio::test]
async fn an_imported_alert_on_a_recorded_series_fires_in_promtool_as_grafana_holds_it() {
    let scene = Scene::new().await;
    let (operator, scratch) = (scene.operator().start().await, scene.cluster.scratch());
    scratch.write("in.yaml", include_str!("record-labels.yaml")).unwrap();
    let manifests = operator.cli(&["import", "file", "in.yaml"]).await.success().unwrap();
    let mut rules = Vec::new();
    for object in scene.cluster.apply_all(&manifests).await {
        let stored = scene.get(RULE, &uid(&object).await);
        let mut rule = json!({"expr": stored["data"][0]["model"]["expr"], "labels": stored["labels"]});
        match stored["record"]["metric"].as_str() {
            Some(metric) => rule["record"] = json!(metric),
            None => rule["alert"] = stored["title"].clone(),
        }
        rules.push(rule);
    }

    let series = |name: &str, values: &str| json!({"series": format!("{name}{{queue=\"q\"}}"), "values": values});
    let labels = json!({"queue": "q", "createdby": "operator", "bowline_cluster": scene.cluster.id()});
    let test = json!({"rule_files": ["rules.yaml"], "tests": [{
        "interval": "1m",
        "input_series": [series("worker_up", "1x5"), series("queue_depth", "500x5")],
        "alert_rule_test": [{"eval_time": "3m", "alertname": "QueueBacklog", "exp_alerts": [{"exp_labels": labels}]}],
    }]});
    scratch.write("rules.yaml", json!({"groups": [{"name": "shop", "rules": rules}]}).to_string()).unwrap();
    let mut promtool = Command::new(tools::find("promtool").unwrap());
    promtool.args(["test", "rules"]).arg(scratch.write("test.yaml", test.to_string()).unwrap());
    Output::of(promtool).await.unwrap().success().unwrap();
}

#[tokio::test]
async fn a_recording_rule_has_only_its_own_labels_and_is_ours_without_others() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", recording()).await;
    assert_eq!(scene.get(RULE, &uid)["labels"], Value::Null);
    // The labels of the replaced operator are kept on an alert, but not here.
    let cluster = scene.cluster.id();
    scene.grafana.edit(RULE, &uid, |rule| rule["labels"] = json!({"createdby": "operator", "cluster": cluster}));
    object.patch(json!({"spec": {"labels": {"team": "shop"}}})).await;
    object.ready().await;
    assert_eq!(scene.get(RULE, &uid)["labels"], json!({"team": "shop"}));
    object.remove().await;
    assert_eq!(scene.grafana.uids(RULE), [""; 0]);
}

#[tokio::test]
async fn a_recording_rule_waits_until_grafana_would_record() {
    for (profile, needed) in [
        (Profile::V11_1, "11.2"),
        (Profile::V11_6, "feature toggle grafanaManagedRecordingRules"),
        (Profile::V12_1, "[recording_rules]"),
    ] {
        let scene = Scene::of(profile).await;
        scene.grafana.with(|state| state.recording_rules = false);
        let _operator = scene.operator().start().await;
        let object = scene.apply(RULE, "it", recording()).await;
        assert_says(&object.condition("Ready", "False", "Unsupported").await, needed);
        scene.assert_no_writes();
        if profile == Profile::V11_6 {
            scene.grafana.with(|state| state.toggles.insert("grafanaManagedRecordingRules".to_owned()));
            assert_eq!(scene.get(RULE, &uid(&object).await)["record"]["metric"], "job:up");
        }
    }
}

#[tokio::test]
async fn an_old_grafana_that_hides_its_version_makes_no_alert_of_a_recording_rule() {
    let scene = Scene::of(Profile::V11_1).await;
    scene.grafana.inject(When::call("GET", "/frontend/settings"), Fault::Reply(Reply::json(200, &json!({}))));
    let _operator = scene.operator().start().await;
    scene.apply(RULE, "it", recording()).await.condition("Ready", "False", "Rejected").await;
    assert_eq!(scene.grafana.uids(RULE), [""; 0]);
}
