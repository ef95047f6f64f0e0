//! PipelineDiscovery. Polls are a minute apart, so the tests ask for them with `force-sync`.

use bowline_testbed::{cluster::Operator, random_name, server::Fault, wait};

use super::*;

const STALE: &str = "fleetmanagement.grafana.com/pipeline-discovery-stale";

async fn start(scene: &Scene) -> Operator {
    scene.operator().flag("enable-pipeline-discovery-controller", "true").start().await
}

async fn discover(scene: &Scene, spec: Value) -> Object {
    scene.sandbox.apply_value(&manifest("PipelineDiscovery", "all", spec)).await
}

async fn poll(discovery: &Object) {
    discovery.annotate("force-sync", &random_name(6)).await;
}

#[tokio::test]
async fn adopting_writes_nothing_skips_what_is_owned_and_survives_a_bad_pipeline() {
    let scene = Scene::new(Behaviour { pipeline_page: 2, ..Behaviour::default() }).await;
    let source = |kind: &str| json!({"type": kind, "namespace": "x"});
    // The service takes so many matchers, and the CRD does not.
    scene.foreign("a_refused_one", json!({"matchers": vec!["team=a"; 101]}));
    scene.foreign("my_pipeline", json!({"source": source("SOURCE_TYPE_TERRAFORM"), "metadata": {"k": "v"}}));
    scene.foreign("grafanas", json!({"source": source("SOURCE_TYPE_GRAFANA")}));
    scene.foreign("taken", json!({}));
    let _operator = start(&scene).await;
    scene.sandbox.apply_value(&pipeline("taken", json!({"name": "owned"}))).await.ready().await;
    scene.stack.reset_counts();

    let discovery = discover(&scene, json!({})).await;
    let message = discovery.condition("Recoverable", "True", "UpsertFailed").await;
    assert!(message.contains("a-refused-one"), "{message}");
    let status = discovery.get().await["status"].take();
    let counts = ["pipelinesObserved", "pipelinesManaged", "pipelinesSkipped"].map(|field| status[field].clone());
    assert_eq!(counts, [5, 2, 1]);
    assert_eq!(
        status["conflicts"],
        json!([{"pipelineID": "taken", "crName": "taken", "reason": "NotOwnedByDiscovery"}])
    );
    let mirror = scene.pipeline("my-pipeline-46e17");
    mirror.condition("Ready", "True", "Synced").await;
    scene.pipeline("grafanas").condition("Ready", "True", "ReadOnly").await;
    assert_eq!(scene.stack.writes(), 0);

    mirror.patch(json!({"spec": {"matchers": ["team=b"]}})).await;
    mirror.ready().await;
    let stored = scene.stack.pipeline("my_pipeline").unwrap();
    assert_eq!((&stored["matchers"][0], &stored["metadata"]["k"]), (&json!("team=\"b\""), &json!("v")));
}

#[tokio::test]
async fn a_pipeline_that_leaves_the_selector_loses_its_mirror_and_nothing_else() {
    let scene = Scene::new(Behaviour::default()).await;
    scene.foreign("logs", json!({}));
    let _operator = start(&scene).await;
    let discovery =
        discover(&scene, json!({"selector": {"enabled": true}, "policy": {"onPipelineRemoved": "Delete"}})).await;
    let mirror = scene.pipeline("logs");
    mirror.ready().await;

    let outage = scene.stack.server().inject(When::any(), Fault::Html200);
    poll(&discovery).await;
    discovery.condition("Recoverable", "True", "ListPipelinesFailed").await;
    assert!(mirror.get().await["metadata"]["deletionTimestamp"].is_null());
    outage.clear();
    discovery.ready().await;

    mirror.patch(json!({"spec": {"enabled": false, "reclaimPolicy": "Delete"}})).await;
    mirror.ready().await;
    poll(&discovery).await;
    mirror.gone().await;
    discovery.event("PipelinePruned").await;
    assert_eq!(scene.names(), ["logs"]);

    scene.stack.edit_pipeline("logs", |pipeline| pipeline["enabled"] = true.into());
    poll(&discovery).await;
    mirror.condition("Ready", "True", "Synced").await;
}

#[tokio::test]
async fn read_only_mirrors_follow_the_stack_and_outlive_their_discovery() {
    let scene = Scene::new(Behaviour::contrary()).await;
    let target = scene.sandbox.add_namespace("mirrors").await;
    scene.foreign("logs", json!({}));
    let mut operator = start(&scene).await;
    let spec = json!({"importMode": "ReadOnly", "selector": {"enabled": true}, "targetNamespace": target.namespace()});
    let discovery = discover(&scene, spec).await;
    let mirror = target.object(API, "Pipeline", "logs");
    mirror.condition("Ready", "True", "ReadOnly").await;

    scene.stack.edit_pipeline("logs", |pipeline| pipeline["enabled"] = false.into());
    poll(&discovery).await;
    mirror.wait("to be stale", |mirror| mirror["metadata"]["annotations"][STALE] == "true").await;
    discovery.wait("to list it", |it| it["status"]["stalePipelines"] == json!(["logs"])).await;

    scene.stack.edit_pipeline("logs", |pipeline| {
        *pipeline = merged(pipeline.take(), json!({"enabled": true, "name": "renamed"}))
    });
    poll(&discovery).await;
    mirror.wait("to follow", |it| it["spec"]["name"] == "renamed").await;
    mirror.wait("to be fresh", |mirror| mirror["metadata"]["annotations"][STALE].is_null()).await;
    assert_eq!(mirror.force_sync().await["status"]["syncedName"], "renamed");
    discovery.wait("to list none", |it| it["status"]["stalePipelines"].is_null()).await;

    // The second poll begins only once the first has written whatever it had to.
    operator.clear_kube_calls();
    for _ in 0..2 {
        let lists = scene.stack.calls("ListPipelines");
        poll(&discovery).await;
        wait::until("a poll", || scene.stack.calls("ListPipelines") > lists).await;
    }
    let writes = operator.kube_writes();
    assert!(writes.iter().all(|call| call.resource == "events"), "{writes:?}");

    discovery.remove().await;
    mirror.remove().await;
    assert_eq!((scene.names(), scene.stack.writes()), (vec![json!("renamed")], 0));
}

#[tokio::test]
async fn an_adopted_mirror_does_not_bring_back_a_deleted_pipeline() {
    let scene = Scene::new(Behaviour::default()).await;
    scene.foreign("logs", json!({}));
    let _operator = start(&scene).await;
    let discovery = discover(&scene, json!({})).await;
    let mirror = scene.pipeline("logs");
    mirror.ready().await;

    scene.stack.delete_pipeline("logs");
    poll(&discovery).await;
    mirror.wait("to be stale", |mirror| mirror["metadata"]["annotations"][STALE] == "true").await;
    mirror.force_sync().await;
    mirror.condition("Ready", "False", "SyncFailed").await;
    assert_eq!(scene.stack.writes(), 0);
}

#[tokio::test]
async fn each_stack_is_mirrored_through_its_own_connection_and_a_hung_one_delays_no_other() {
    let scene = Scene::new(Behaviour::default()).await;
    let sandbox = &scene.sandbox;
    // The default connection comes from the Secret of the replaced operator's chart.
    let [url, username, password] = scene.stack.env().map(|(_, value)| value + "\n");
    sandbox.system().secret("stack", &[("base-url", &url), ("username", &username), ("password", &password)]).await;
    let operator = sandbox.operator().flag("fleet-management-secret", "stack");
    let _operator = operator.flag("enable-pipeline-discovery-controller", "true").start().await;
    sandbox.apply_value(&pipeline("first", json!({"name": "logs"}))).await.ready().await;
    let hang = scene.stack.server().inject(When::any(), Fault::Hang);
    let stuck = discover(&scene, json!({})).await;
    hang.hit(1).await;

    let second = FleetManagement::start();
    let id = second.put_pipeline(json!({"name": "logs", "contents": CONTENTS}));
    let [url, username, password] = second.env().map(|(_, value)| json!({"value": value}));
    let auth = json!({"basic": {"username": username, "password": password}});
    let mut connection =
        manifest("Connection", "second", json!({"type": "fleet-management", "endpoint": url, "auth": auth}));
    connection["apiVersion"] = "bowline.dev/v1alpha1".into();
    sandbox.apply_value(&connection).await;
    sandbox.apply_value(&manifest("PipelineDiscovery", "second", json!({"connectionRef": {"name": "second"}}))).await;

    let mirror = scene.pipeline("logs").ready().await;
    assert_eq!((&mirror["status"]["id"], &mirror["spec"]["connectionRef"]["name"]), (&json!(id), &json!("second")));
    assert_eq!(stuck.get().await["status"], Value::Null);
}
