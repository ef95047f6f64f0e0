//! The demo for SigNoz: apply in the wrong order, edit in the UI, delete the namespace.

use anyhow::{Context, Result, ensure};
use bowline_testbed::cluster::{Object, documents};
use bowline_testbed::signoz::{API_KEY, Client, Generation, Kind, SigNoz, samples};
use serde_json::{Value, json};

use super::stage::{Stage, live_variable, show, step};

const DASHBOARD: &str = include_str!("../../../examples/signoz/dashboard.yaml");
const RULE: &str = include_str!("../../../examples/signoz/rule.yaml");
const WINDOW: &str = include_str!("../../../examples/signoz/planned-maintenance.yaml");
const CHANNEL: &str = include_str!("../../../examples/signoz/notification-channel.yaml");

/// Tells the story.
pub async fn run(args: &super::Args) -> Result<()> {
    let stand_in = (!args.live).then(|| SigNoz::of(Generation::Older));
    let (url, key) = match &stand_in {
        Some(signoz) => (signoz.url(), API_KEY.to_owned()),
        None => (live_variable("SIGNOZ_URL")?, live_variable("SIGNOZ_API_KEY")?),
    };
    let person = Client::connect(&url, &key).await;
    let stage = Stage::open(args, &["signoz"]).await?;
    step("Starting the operator");
    show(&match stand_in {
        Some(_) => format!("SigNoz (a stand-in with no UI; its key is {API_KEY}): {url}"),
        None => format!("SigNoz: {url}"),
    });
    let _operator = stage.operator().start().await;
    samples::connect(&stage.sandbox, &url, &key).await;
    stage.perform(story(&stage, &person)).await
}

/// Applies the resource in an example. SigNoz objects are adopted by name, so each name gets the
/// demo's random id: a live demo must not meet, and later delete, an object of someone's own.
async fn apply(stage: &Stage<'_>, example: &str) -> Result<Object> {
    let id = &stage.cluster_id;
    let example = example.replace("payments-on-call", &format!("payments-on-call-{id}"));
    let mut manifest = documents(&example).pop().context("the example is empty")?;
    let body = &mut manifest["spec"]["objectTemplate"]["spec"];
    if body["alert"].is_string() {
        body["alert"] = json!(format!("Payments are failing ({id})"));
        body["disabled"] = json!(true);
    } else if body["config"].is_null() {
        body["name"] = json!(format!("payments-{id}"));
    }
    Ok(stage.sandbox.apply_value(&manifest).await)
}

fn id_in(resource: &Value) -> String {
    resource["status"]["signozResource"]["id"].as_str().unwrap_or_default().to_owned()
}

async fn story(stage: &Stage<'_>, person: &Client) -> Result<()> {
    step("The payments service ships with its monitoring (examples/signoz), in the wrong order");
    let window = apply(stage, WINDOW).await?;
    let rule = apply(stage, RULE).await?;
    let dashboard = apply(stage, DASHBOARD).await?;
    for waiting in [&rule, &window] {
        show(&format!("{}: {}", waiting.kind, waiting.condition("Recoverable", "True", "DependencyNotReady").await));
    }

    step("The channel arrives, with its address in a Secret, and the rest follows");
    stage.sandbox.secret("payments-webhook", &[("url", samples::NOWHERE)]).await;
    let channel = apply(stage, CHANNEL).await?;
    let mut objects = Vec::new();
    for (kind, resource) in [
        (Kind::NotificationChannel, &channel),
        (Kind::Rule, &rule),
        (Kind::PlannedMaintenance, &window),
        (Kind::Dashboard, &dashboard),
    ] {
        objects.push((kind, id_in(&resource.ready().await)));
    }
    stage.kubectl(&["get", "bowline"]).await?;

    step("Someone renames the dashboard in the UI, and Bowline puts it back at its next drift check");
    let id = id_in(&dashboard.get().await);
    person
        .edit(Kind::Dashboard, &id, |body| body["spec"]["display"]["name"] = json!("Payments (old, do not use)"))
        .await;
    show(dashboard.event("DriftUndone").await["message"].as_str().unwrap_or_default());
    let stored = person.get(Kind::Dashboard, &id).await.context("the dashboard is gone")?;
    show(&format!("SigNoz has the dashboard {}", stored["spec"]["display"]["name"]));

    step("The service is retired, together with the key that reaches SigNoz");
    stage.delete_namespace().await?;
    for (kind, id) in objects {
        ensure!(person.get(kind, &id).await.is_none(), "the {kind:?} {id} was left behind");
    }
    show("The window went first, then the rule, then the channel. Nothing of the service is left in SigNoz.");
    Ok(())
}
