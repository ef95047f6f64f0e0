//! `import --managed` and `import log`, which know nothing of these kinds.

use bowline_testbed::cluster::documents;
use futures::future::join_all;

use super::*;

/// What decides who is told, without the ids that Grafana gives and the marks.
fn paging(grafana: &Grafana) -> Value {
    let all = grafana.notifications();
    let integrations =
        all.integrations.values().map(|it| (it["name"].to_string(), json!([it["type"], it["settings"]])));
    let live = super::silences::live(grafana).into_iter().map(|it| json!([it["matchers"], it["endsAt"]]));
    let rules = grafana.all(Kind::Rule).into_iter().map(|it| json!([it["labels"], it["notification_settings"]]));
    let found = json!({
        "integrations": Value::from_iter(integrations), "tree": all.tree, "silences": Value::from_iter(live),
        "timings": Value::from_iter(all.timings.values().map(|it| json!([it["name"], it["time_intervals"]]))),
        "templates": Value::from_iter(all.templates.values().map(|it| json!([it["name"], it["template"]]))),
        "rules": Value::from_iter(rules),
    });
    serde_json::from_str(&regex::Regex::new("1d[a-z2-7]{30}").unwrap().replace_all(&found.to_string(), "mark")).unwrap()
}

#[tokio::test]
async fn an_edit_is_kept_and_every_kind_comes_back_from_the_log() {
    let (sandbox, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let operator =
        sandbox.operator().envs(grafana.env()).flag("default-connection-namespaces", sandbox.id()).start().await;
    let empty = paging(&grafana);
    sandbox.secret("pagerduty", &[("key", "the-integration-key")]).await;
    let key = json!({"path": "integrationKey", "valueFrom": {"secretKeyRef": {"name": "pagerduty", "key": "key"}}});
    let (pager, theirs) = (json!({"name": "pager"}), json!({"name": "pager", "namespace": sandbox.id()}));
    let mut route = json!({"matchers": ["a=b"], "contactPointRef": pager, "muteTimingRefs": [{"name": "weekends"}]});
    let resources = [
        apply(&sandbox, CONTACT_POINT, "pager", json!({"integrations": [{"type": "pagerduty", "valuesFrom": [key]}]}))
            .await,
        apply(&sandbox, TIMING, "weekends", json!({"timeIntervals": [{"weekdays": ["saturday", "sunday"]}]})).await,
        apply(&sandbox, "GrafanaNotificationTemplate", "short", json!({"template": "{{ .Status }}"})).await,
        apply(&sandbox, ROUTE, "critical", route.clone()).await,
        apply(&sandbox, CLUSTER_ROUTE, "audit", json!({"contactPointRef": theirs, "continue": true})).await,
        apply(&sandbox, SILENCE, "quiet", json!({"matchers": ["a=c"], "duration": "1h"})).await,
        alert(&sandbox, Kind::Rule, "direct", json!({"notificationSettings": {"contactPointRef": pager}})).await,
    ];
    let is_labelled = || grafana.all(Kind::Rule).iter().any(|rule| rule["labels"]["bowline_namespace"].is_string());
    join_all(resources.iter().map(Object::ready)).await;
    wait::until("the rule's label", is_labelled).await;

    grafana.edit_routes(|routes| {
        routes.iter_mut().find(|it| it["mute_time_intervals"].is_array()).unwrap()["repeat_interval"] = json!("1d");
    });
    let kept = documents(&operator.cli(&["import", "grafana", "--managed"]).await.success().unwrap());
    let spec = |name: &str| &kept.iter().find(|it| it["metadata"]["name"] == name).unwrap()["spec"];
    route["repeatInterval"] = json!("1d");
    assert_eq!((kept.len(), spec("critical")), (resources.len(), &route));
    assert_eq!(spec("pager")["integrations"][0]["valuesFrom"][0], key);
    resources[3].patch(json!({"spec": route})).await;
    resources[3].ready().await;

    let before = paging(&grafana);
    for resource in resources.iter().rev() {
        resource.remove().await;
    }
    assert_eq!(paging(&grafana)["integrations"], empty["integrations"]);
    assert!(grafana.routes().is_empty() && !operator.log().contains("the-integration-key"));
    sandbox.scratch().write("pod.log", operator.log()).unwrap();
    let output = sandbox.run(&["import", "log", "pod.log"], &[]).await;
    let (warnings, restored) = (output.stderr.clone(), documents(&output.success().unwrap()));
    assert_eq!((restored.len(), warnings.matches("warning").count()), (resources.len(), 1), "{warnings}");
    let contact_point = restored.iter().find(|it| it["kind"] == CONTACT_POINT).unwrap();
    let [name, key] = ["name", "key"].map(|field| {
        contact_point["spec"]["integrations"][0]["valuesFrom"][0]["valueFrom"]["secretKeyRef"][field].as_str().unwrap()
    });
    assert_says(&warnings, &format!("create the Secret {name:?} with the keys {key}"));
    sandbox.secret(name, &[(key, "the-integration-key")]).await;
    for manifest in restored.iter().rev() {
        sandbox.apply_value(manifest).await.ready().await;
    }
    wait::until("the rule's label", is_labelled).await;
    assert_eq!(bowline_engine::compare::differences(&before, &paging(&grafana)), []);
}
