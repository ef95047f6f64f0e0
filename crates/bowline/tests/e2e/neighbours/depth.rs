//! Documents that are nested too deeply to be read back.

use bowline_testbed::grafana::PROMETHEUS;
use bowline_testbed::signoz::{self, API_KEY, Generation, SigNoz, samples};

use super::*;
use crate::admission::Hook;

const TOO_DEEP: &str = "nested more than 120 levels deep";

fn nested(levels: usize) -> Value {
    (0..levels).fold(json!(1), |inner, _| Value::from_iter([("a", inner)]))
}

fn dashboard(name: &str, levels: usize) -> Value {
    resource(Kind::Dashboard, name, json!({"json": json!({"title": name, "a": nested(levels - 1)}).to_string()}))
}

#[tokio::test]
async fn a_document_that_could_not_be_read_back_is_never_created() {
    let sandbox = support::sandbox(&["grafana", "signoz"]).await;
    let (grafana, signoz) = (Grafana::cloud(), SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), API_KEY).await;
    let _operator = sandbox.operator().envs(grafana.env()).start().await;
    let mut body = samples::body(signoz::Kind::Dashboard, "deep", "first");
    body["spec"]["extra"] = nested(124);
    for manifest in
        [dashboard("deep", 127), samples::manifest(signoz::Kind::Dashboard, "deep", samples::Form::Json, &body)]
    {
        let refused = sandbox.apply_value(&manifest).await;
        assert_says(&refused.condition("Ready", "False", "InvalidSpec").await, TOO_DEEP);
        refused.remove().await;
        assert_says(&on_file(&["validate"], &manifest.to_string()).await.stdout, TOO_DEEP);
    }
    assert!(grafana.writes().is_empty() && signoz.writes().is_empty());

    let deepest = sandbox.apply_value(&dashboard("deepest", 120)).await;
    deepest.ready().await;
    deepest.remove().await;
    assert_eq!(grafana.uids(Kind::Dashboard), [""; 0]);
}

#[tokio::test]
async fn an_object_that_is_already_too_deep_or_too_heavy_is_still_deleted() {
    let heavy: Value = std::iter::repeat_n(json!({"a": 0}), 240_000).collect();
    for version in [11, 13] {
        let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::of_version(version));
        let _operator = sandbox.operator().envs(grafana.env()).start().await;
        for (name, content) in [("deep", nested(126)), ("deeper", nested(260)), ("heavy", heavy.clone())] {
            let dashboard = sandbox.apply_value(&dashboard(name, 2)).await;
            dashboard.ready().await;
            grafana.edit(Kind::Dashboard, name, |stored| stored["a"] = content);
            dashboard.remove().await;
        }
        let rule = sandbox.apply_value(&rule("deep")).await;
        rule.ready().await;
        grafana.edit(Kind::Rule, "deep", |stored| stored["data"][0]["model"]["a"] = nested(130));
        rule.remove().await;
        assert!(grafana.uids(Kind::Dashboard).is_empty() && grafana.uids(Kind::Rule).is_empty());
    }
}

#[tokio::test]
async fn a_resource_too_deep_to_parse_fails_alone_and_can_be_removed() {
    let (sandbox, grafana, operator) = scene().await;
    let query = json!({"refId": "A", "datasourceUid": PROMETHEUS, "model": nested(200)});
    let spec = json!({"datasourceUid": null, "expr": null, "threshold": null, "condition": "A", "data": [query]});
    let mut deep = resource(Kind::Rule, "deep", spec);
    let stored = sandbox.apply_value(&deep).await;
    let hook = Hook::install(&sandbox).await;
    let _operator = hook.self_certified(operator).start().await;

    // The test's own parser cannot read the resource either, so it goes by events and by text.
    assert_says(stored.event("InvalidSpec").await["message"].as_str().unwrap(), TOO_DEEP);
    deep["metadata"]["name"] = json!("another");
    assert_says(&sandbox.try_apply_value(&deep).await.unwrap_err().message, TOO_DEEP);
    sandbox.apply_value(&rule("plain")).await.ready().await;
    assert_says(&sandbox.run(&["status"], &[]).await.success().unwrap(), TOO_DEEP);
    stored.delete().await;
    let gone = async || stored.call("GET", "", None).await.err().filter(|no| no.status == 404).ok_or_else(String::new);
    wait::eventually("the resource to be gone", gone).await;
    assert_eq!(grafana.uids(Kind::Rule), ["plain"]);
}
