//! One resource and its pipeline: drift, renames, pauses and failures.

use bowline_testbed::{
    background::http_client,
    fleet_management::{PASSWORD, Rate},
    process::free_port,
    server::{Fault, Reply},
    wait,
};

use super::*;

async fn drift_is_undone_and_rest_is_quiet(behaviour: Behaviour) {
    let scene = Scene::new(behaviour).await;
    let (sandbox, stack) = (&scene.sandbox, &scene.stack);
    let mut operator = scene.watchful_operator().start().await;
    let otel =
        json!({"configType": "OpenTelemetryCollector", "contents": "# why\nservice: {}\nreceivers: {otlp: {}}\n"});
    sandbox.apply_value(&pipeline("otel", otel)).await.ready().await;
    let logs = sandbox.apply_value(&pipeline("logs", json!({"matchers": ["z=1", "a = 2"]}))).await;
    let id = logs.ready().await["status"]["id"].take();
    assert_eq!(stack.pipeline("logs").unwrap()["id"], id);
    assert_eq!(stack.pipeline("otel").unwrap()["configType"], "CONFIG_TYPE_OTEL");

    stack.edit_pipeline("logs", |pipeline| pipeline["enabled"] = false.into());
    wait::until("the edit to be undone", || stack.pipeline("logs").unwrap()["enabled"] == true).await;
    stack.delete_pipeline("logs");
    logs.wait("to have a new pipeline", |logs| logs["status"]["id"].is_string() && logs["status"]["id"] != id).await;
    logs.event("Recreated").await;

    scene.drift_checks().await;
    stack.reset_counts();
    operator.clear_kube_calls();
    operator.restart().await;
    scene.drift_checks().await;
    assert_eq!(stack.writes(), 0);
    let writes = operator.kube_writes();
    assert!(writes.is_empty(), "{writes:?}");

    logs.remove().await;
    assert_eq!(scene.names(), ["otel"]);
}

#[tokio::test]
async fn drift_is_undone_and_rest_is_quiet_on_the_documented_service() {
    drift_is_undone_and_rest_is_quiet(Behaviour::default()).await;
}

#[tokio::test]
async fn drift_is_undone_and_rest_is_quiet_without_v2_or_metadata() {
    drift_is_undone_and_rest_is_quiet(Behaviour::contrary()).await;
}

#[tokio::test]
async fn a_rename_leaves_no_orphan_and_a_refused_one_loses_nothing() {
    let scene = Scene::new(Behaviour { identifier_names: true, ..Behaviour::default() }).await;
    let address = format!("127.0.0.1:{}", free_port());
    let operator = scene.operator().flag("metrics-bind-address", &address).flag("metrics-secure", "false");
    let _operator = operator.start().await;
    let logs = scene.sandbox.apply_value(&pipeline("logs", json!({}))).await;
    logs.ready().await;

    logs.patch(json!({"spec": {"name": "not-an-identifier"}})).await;
    let message = logs.condition("Ready", "False", "ValidationError").await;
    assert!(message.contains("not a valid identifier"), "{message}");
    assert_eq!(scene.names(), ["logs"]);

    logs.patch(json!({"spec": {"name": "app_logs"}})).await;
    assert_eq!(logs.ready().await["status"]["syncedName"], "app_logs");
    wait::until("the old name to go", || scene.names() == ["app_logs"]).await;
    logs.event("Migrated").await;

    let metrics = http_client().get(format!("http://{address}/metrics")).send().await.unwrap().text().await.unwrap();
    for series in [
        "fleet_pipeline_name_migrations_total 1",
        r#"fleet_api_requests_total{operation="/pipeline.v1.PipelineService/CreatePipeline"} 3"#,
        r#"fleet_api_errors_total{operation="/pipeline.v1.PipelineService/CreatePipeline",status="invalid_argument"} 1"#,
        r#"fleet_resource_synced_total{kind="Pipeline",reason="Synced"}"#,
        "fleet_api_rate_limiter_wait_duration_seconds_count",
    ] {
        assert!(metrics.contains(series), "no {series} in {metrics}");
    }
}

#[tokio::test]
async fn turning_the_name_scope_on_moves_pipelines_under_their_namespace() {
    let scene = Scene::new(Behaviour { pipeline_page: 1, ..Behaviour::default() }).await;
    let operator = scene.operator().start().await;
    let opted_out = annotated(pipeline("shared", json!({})), json!({"fleetmanagement.grafana.com/name-scope": "none"}));
    scene.sandbox.apply_value(&opted_out).await.ready().await;
    scene.sandbox.apply_value(&pipeline("logs", json!({}))).await.ready().await;
    drop(operator);

    let _operator = scene.operator().flag("pipeline-name-scope", "namespace").start().await;
    let scoped = format!("{}.logs", scene.sandbox.id());
    wait::until("the move", || scene.names() == ["shared", scoped.as_str()]).await;
}

#[tokio::test]
async fn a_refused_token_or_a_full_stack_heals_without_an_edit() {
    let scene = Scene::new(Behaviour { max_pipelines: Some(0), ..Behaviour::contrary() }).await;
    let operator = scene.operator().start().await;
    scene.stack.set_password("another");
    let logs = scene.sandbox.apply_value(&pipeline("logs", json!({}))).await;
    assert!(logs.condition("Ready", "False", "SyncFailed").await.contains("401"));

    scene.stack.set_password(PASSWORD);
    logs.wait("to meet the quota", |logs| logs["status"].to_string().contains("pipeline limit reached")).await;
    scene.stack.behave(|behaviour| behaviour.quota_code = "resource_exhausted");
    logs.event("RateLimited").await;
    scene.stack.behave(|behaviour| behaviour.max_pipelines = None);
    logs.ready().await;
    assert!(!operator.log().contains(PASSWORD));
}

#[tokio::test]
async fn a_paused_pipeline_is_left_alone_until_it_is_deleted() {
    let scene = Scene::new(Behaviour::default()).await;
    let _operator = scene.operator().start().await;
    let logs = scene.sandbox.apply_value(&pipeline("logs", json!({}))).await;
    logs.ready().await;

    logs.patch(json!({"spec": {"paused": true, "enabled": false}})).await;
    logs.condition("Suspended", "True", "").await;
    assert_eq!(scene.stack.pipeline("logs").unwrap()["enabled"], true);
    logs.remove().await;
    assert!(scene.names().is_empty());
}

#[tokio::test]
async fn a_gateways_404_is_not_taken_for_a_deleted_pipeline() {
    let scene = Scene::new(Behaviour::default()).await;
    let _operator = scene.operator().start().await;
    let logs = scene.sandbox.apply_value(&pipeline("logs", json!({}))).await;
    logs.ready().await;

    let gateway = Reply::json(404, &json!({"code": 404, "message": "no route"}));
    let fault = scene.stack.server().inject(When::any(), Fault::Reply(gateway));
    logs.delete().await;
    logs.event("DeleteFailed").await;
    assert!(logs.try_get().await.is_some());
    fault.clear();
    logs.gone().await;
    assert!(scene.names().is_empty());
}

#[tokio::test]
async fn an_invalid_object_that_no_webhook_saw_reaches_no_collector() {
    let scene = Scene::new(Behaviour { max_contents: Some(10), ..Behaviour::default() }).await;
    let _operator = scene.operator().start().await;
    for (spec, expected) in [
        (json!({"matchers": ["a==b"]}), "use '='"),
        (json!({"matchers": ["linux"]}), "must be a key"),
        (json!({"source": {"type": "Git"}}), "namespace is required"),
    ] {
        let refusal = scene.sandbox.try_apply_value(&pipeline("a", spec)).await.unwrap_err();
        assert!(refusal.message.contains(expected), "{refusal}");
    }

    let mismatch = scene.sandbox.apply_value(&pipeline("b", json!({"configType": "OpenTelemetryCollector"}))).await;
    assert!(mismatch.condition("Ready", "False", "ValidationError").await.contains("spec.contents"));
    mismatch.remove().await;
    assert_eq!(scene.stack.writes(), 0);

    let large = scene.sandbox.apply_value(&pipeline("c", json!({}))).await;
    assert!(large.condition("Ready", "False", "ValidationError").await.contains("too large"));
}

#[tokio::test]
async fn a_rollout_costs_one_write_each_and_draws_no_429() {
    let scene = Scene::new(Behaviour::default()).await;
    scene.stack.behave(|behaviour| behaviour.rate = Some(Rate { per_second: 3.0, burst: 8 }));
    let mut pipelines = Vec::new();
    for n in 0..16 {
        pipelines.push(scene.sandbox.apply_value(&pipeline(&format!("p{n}"), json!({}))).await);
    }
    // The replaced operator's users have the service's name in their URL.
    let url = format!("{}/pipeline.v1.PipelineService/", scene.stack.url());
    let operator = scene.operator().without("fleet-api-rps").flag("fleet-api-burst", "8");
    let _operator = operator.env("FLEET_MANAGEMENT_BASE_URL", &url).start().await;
    for pipeline in pipelines {
        pipeline.ready().await;
    }
    let stack = &scene.stack;
    assert_eq!((stack.calls("CreatePipeline"), stack.writes(), stack.throttled()), (16, 16, 0));
    assert!(stack.total_calls() <= 24, "{:#?}", stack.server().calls());
}

#[tokio::test]
async fn status_counts_the_selected_collectors_while_they_are_listed_anyway() {
    let scene = Scene::new(Behaviour::default()).await;
    for (id, team) in [("one", "a"), ("two", "b"), ("three", "ab")] {
        scene.stack.register(id, &[("team", team)]);
    }
    scene.stack.set_remote("two", "team", "a");
    let _operator = scene.watchful_operator().flag("enable-collector-controller", "true").start().await;
    scene.sandbox.apply_value(&manifest("Collector", "one", json!({"id": "one"}))).await;
    let logs = scene.sandbox.apply_value(&pipeline("logs", json!({"matchers": ["team=~a"]}))).await;
    logs.wait("to count two collectors", |logs| logs["status"]["matchedCollectors"] == 2).await;
}

#[tokio::test]
async fn a_pipeline_edit_does_not_wait_for_a_rollout_to_collectors() {
    const COLLECTORS: usize = 120;
    let scene = Scene::new(Behaviour::default()).await;
    let (sandbox, stack) = (&scene.sandbox, &scene.stack);
    stack.behave(|behaviour| behaviour.rate = Some(Rate { per_second: 3.0, burst: 8 }));
    // Values that differ from host to host cannot be sent in bulk.
    for id in (0..COLLECTORS).map(|n| format!("host-{n}")) {
        stack.register(&id, &[]);
        sandbox.apply_value(&manifest("Collector", &id, json!({"id": id, "remoteAttributes": {"host": id}}))).await;
    }
    let operator = scene.operator().without("fleet-api-rps").flag("fleet-api-burst", "8");
    let _operator = operator.flag("enable-collector-controller", "true").start().await;
    let reached = || stack.count_collectors(|collector| collector["remoteAttributes"]["host"].is_string());
    wait::until("the rollout to use up the burst", || reached() > 8).await;

    sandbox.apply_value(&pipeline("logs", json!({}))).await.ready().await;
    assert!(reached() < COLLECTORS);
    assert_eq!(stack.throttled(), 0);
}

#[tokio::test]
async fn placeholders_are_filled_in_and_an_import_escapes_what_looks_like_one() {
    let scene = Scene::new(Behaviour::default()).await;
    let (operator, id) = (scene.operator().start().await, scene.sandbox.id());
    let contents = |cluster: &str, text: &str| format!("a \"b\" {{\n\tc = \"{cluster} {text}\"\n}}\n");
    let spec = json!({
        "name": "logs_${bowline.namespace}",
        "contents": contents("${bowline.cluster}", "$${bowline.cluster}"),
        "matchers": ["cluster=${bowline.cluster}"],
    });
    scene.sandbox.apply_value(&pipeline("logs", spec)).await.ready().await;
    let stored = scene.stack.pipeline(&format!("logs_{id}")).unwrap();
    assert!(stored["contents"].as_str().unwrap().contains(&format!("{id} ${{bowline.cluster}}")), "{stored}");
    assert!(stored["matchers"][0].as_str().unwrap().contains(id), "{stored}");

    scene.foreign("theirs", json!({"contents": contents("x", "${bowline.cluster}")}));
    let imported = operator.cli(&["import", "fleet-management"]).await.success().unwrap();
    assert!(imported.contains("x $${bowline.cluster}"), "{imported}");
}
