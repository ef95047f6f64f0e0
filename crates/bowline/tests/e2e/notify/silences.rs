//! Silences end once.

use super::*;

/// The silences that are not over.
pub(super) fn live(grafana: &Grafana) -> Vec<Value> {
    let all = grafana.api("GET", "/api/alertmanager/grafana/api/v2/silences", Value::Null).value();
    all.as_array().unwrap().iter().filter(|it| it["status"]["state"] != "expired").cloned().collect()
}

#[tokio::test]
async fn a_silence_that_is_over_is_never_renewed() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let mut operator = operator.start().await;
    let long = apply(
        &sandbox,
        SILENCE,
        "long",
        json!({"matchers": ["a=b"], "duration": "1h", "includeNamespaceAlerts": true}),
    )
    .await;
    long.ready().await;
    long.patch(json!({"spec": {"matchers": ["a=~\"b|c\""]}})).await;
    long.ready().await;
    assert_eq!((live(&grafana).len(), grafana.notifications().silences.len()), (2, 4));

    // One ends by itself, and one is cut short.
    let short = apply(&sandbox, SILENCE, "short", json!({"matchers": ["a=b"], "duration": "3s"})).await;
    long.patch(json!({"spec": {"duration": "1s"}})).await;
    for silence in [&short, &long] {
        assert_says(&silence.condition("Ready", "True", "Expired").await, "not renewed");
    }
    grafana.clear_calls();
    operator.restart().await;
    for silence in [&short, &long] {
        silence.force_sync().await;
        silence.condition("Ready", "True", "Expired").await;
        silence.remove().await;
    }
    assert!(live(&grafana).is_empty() && grafana.writes().is_empty());
}

#[tokio::test]
async fn the_silence_command_mutes_one_rule_without_relabelling_it() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let operator = operator.start().await;
    let (noisy, other) =
        (alert(&sandbox, Kind::Rule, "noisy", json!({})).await, alert(&sandbox, Kind::Rule, "other", json!({})).await);
    let id = uid(&noisy).await;
    other.ready().await;
    let before = grafana.get(Kind::Rule, &id);

    // It needs no credential for Grafana.
    let said =
        sandbox.run(&["silence", "gar/noisy", "--for", "2h", "--comment", "known"], &[]).await.success().unwrap();
    assert_says(&said, "is silenced until");
    assert_says(&operator.cli(&["route", "gar/noisy"]).await.success().unwrap(), "MUTED: silenced until");
    assert!(!operator.cli(&["route", "gar/other"]).await.success().unwrap().contains("MUTED"));
    noisy.force_sync().await;
    assert_eq!(grafana.get(Kind::Rule, &id), before);
    assert_says(&sandbox.run(&["silence", "gar/absent", "--for", "2h"], &[]).await.stderr, "absent does not exist");

    let hint = Vec::from_iter(said.split("kubectl ").nth(1).unwrap().split_whitespace());
    sandbox.tool("kubectl", &hint).await.success().unwrap();
    assert!(live(&grafana).is_empty());
}

#[tokio::test]
async fn a_persons_silence_outlasts_the_deletion_and_the_sweep_of_ours() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let mut operator = operator.start().await;
    let spec = json!({"matchers": ["a=b"], "duration": "1h"});
    let deleted = apply(&sandbox, SILENCE, "deleted", spec.clone()).await;
    deleted.ready().await;
    // Theirs differs from ours in nothing but its author.
    let mut theirs = live(&grafana).remove(0);
    (theirs["id"], theirs["createdBy"]) = (json!(""), json!("on-call"));
    let id = grafana.api("POST", "/api/alertmanager/grafana/api/v2/silences", theirs).value()["silenceID"].take();
    let left = || Vec::from_iter(live(&grafana).iter().map(|silence| silence["id"].clone()));
    let swept = apply(&sandbox, SILENCE, "swept", spec).await;
    swept.ready().await;

    deleted.remove().await;
    assert!(left().len() == 2 && left().contains(&id), "{:?}", left());
    operator.kill();
    swept.rip_out().await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(left(), [id]);
}
