//! The demo for Grafana Fleet Management: a policy labels collectors, and a pipeline reaches them.

use anyhow::{Result, ensure};
use bowline_testbed::{background, cluster::documents, fleet_management::FleetManagement, wait};
use serde_json::{Value, json};

use super::stage::{Stage, live_variable, show, step};

const PIPELINE: &str = include_str!("../../../examples/fleet-management/pipeline.yaml");
const DISCOVERY: &str = include_str!("../../../examples/fleet-management/collector-discovery.yaml");
const POLICY: &str = include_str!("../../../examples/fleet-management/remote-attribute-policy.yaml");

const VARIABLES: [&str; 3] = ["FLEET_MANAGEMENT_BASE_URL", "FLEET_MANAGEMENT_USERNAME", "FLEET_MANAGEMENT_PASSWORD"];
const SERVICE: &str = "/pipeline.v1.PipelineService";
/// What the example policy gives to Linux collectors.
const TEAM: &str = "infrastructure";

/// Someone with a browser. They use the API, so the story is the same on a real stack.
struct Person {
    http: reqwest::Client,
    /// The values of [`VARIABLES`].
    access: [String; 3],
}

impl Person {
    async fn call(&self, rpc: &str, body: Value) -> Result<Value> {
        let [url, username, password] = &self.access;
        let url = format!("{}{SERVICE}/{rpc}", url.trim_end_matches('/').trim_end_matches(SERVICE));
        let request = self.http.post(url).basic_auth(username, Some(password)).header("connect-protocol-version", "1");
        Ok(request.json(&body).send().await?.error_for_status()?.json().await?)
    }

    async fn pipeline(&self, id: &Value) -> Result<Option<Value>> {
        let listed = self.call("ListPipelines", json!({})).await?;
        Ok(listed["pipelines"].as_array().into_iter().flatten().find(|pipeline| pipeline["id"] == *id).cloned())
    }
}

/// Tells the story.
pub async fn run(args: &super::Args) -> Result<()> {
    let stand_in = (!args.live).then(FleetManagement::start);
    let person = match &stand_in {
        Some(stack) => Person { http: background::http_client(), access: stack.env().map(|(_, value)| value) },
        None => {
            let [url, username, password] = VARIABLES.map(live_variable);
            background::init_tls();
            Person { http: reqwest::Client::new(), access: [url?, username?, password?] }
        }
    };

    let stage = Stage::open(args, &["fleet-management"]).await?;
    step("Starting the operator");
    show(&format!("Fleet Management{}: {}", if args.live { "" } else { " (a stand-in)" }, person.access[0]));
    let mut operator = stage.operator().envs(VARIABLES.iter().zip(&person.access));
    for kind in ["collector", "collector-discovery", "policy"] {
        operator = operator.flag(&format!("enable-{kind}-controller"), "true");
    }
    let _operator = operator.start().await;
    stage.perform(story(&stage, &person, stand_in.as_ref())).await
}

async fn story(stage: &Stage<'_>, person: &Person, stand_in: Option<&FleetManagement>) -> Result<()> {
    let mut manifest = documents(PIPELINE).remove(0);
    if let Some(stack) = stand_in {
        label_collectors(stage, stack).await?;
        manifest["spec"]["matchers"] = json!([format!("team={TEAM}")]);
    } else {
        show("Real collectors are left alone: there is no policy, and the pipeline selects none of them.");
        manifest["spec"]["name"] = json!(format!("bowline_{}", stage.cluster_id.replace('-', "_")));
        manifest["spec"]["matchers"] = json!([format!("bowline_demo={}", stage.cluster_id)]);
    }

    step(&format!("A pipeline goes to the collectors that match {}", manifest["spec"]["matchers"][0]));
    let pipeline = stage.sandbox.apply_value(&manifest).await;
    let id = pipeline.ready().await["status"]["id"].take();
    if stand_in.is_some() {
        pipeline.wait("to count its collectors", |pipeline| pipeline["status"]["matchedCollectors"] == 2).await;
    }
    stage.kubectl(&["get", "pipelines", "-o", "wide"]).await?;

    step("Someone switches the pipeline off in the UI, and Bowline switches it on again");
    let mut stored = person.call("GetPipeline", json!({"id": id})).await?;
    stored["enabled"] = json!(false);
    person.call("UpdatePipeline", json!({"pipeline": stored})).await?;
    let event = pipeline.event("DriftUndone").await;
    ensure!(person.pipeline(&id).await?.is_some_and(|stored| stored["enabled"] == true), "the pipeline is still off");
    show(&format!("DriftUndone: {}", event["message"].as_str().unwrap_or_default()));

    step("The namespace is deleted");
    stage.delete_namespace().await?;
    ensure!(person.pipeline(&id).await?.is_none(), "the pipeline was left behind");
    show("The pipeline is gone.");
    if let Some(stack) = stand_in {
        ensure!(labelled(stack) == 0, "attributes were left behind");
        show("The collectors remain, with only the attributes that Bowline did not set:");
        show_collectors(stack);
    }
    Ok(())
}

async fn label_collectors(stage: &Stage<'_>, stack: &FleetManagement) -> Result<()> {
    step("Three collectors register, and someone labels one by hand");
    for (id, os) in [("edge-1", "linux"), ("edge-2", "linux"), ("kiosk", "windows")] {
        stack.register(id, &[("collector.os", os)]);
    }
    stack.set_remote("edge-1", "rack", "r12");
    show_collectors(stack);

    step("A discovery mirrors the Linux ones, and a policy gives them attributes");
    stage.sandbox.apply(DISCOVERY).await.ready().await;
    stage.sandbox.apply(POLICY).await.ready().await;
    wait::until("the attributes to arrive", || labelled(stack) == 2).await;
    stage.kubectl(&["get", "collectors,remoteattributepolicies"]).await?;
    show_collectors(stack);
    Ok(())
}

fn labelled(stack: &FleetManagement) -> usize {
    stack.count_collectors(|collector| collector["remoteAttributes"]["team"] == TEAM)
}

fn show_collectors(stack: &FleetManagement) {
    for collector in stack.collectors() {
        let id = collector["id"].as_str().unwrap_or_default();
        show(&format!("{id:<7} {}", collector.get("remoteAttributes").unwrap_or(&json!({}))));
    }
}
