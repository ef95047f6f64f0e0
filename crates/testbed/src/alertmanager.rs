//! A real Alertmanager, set up from what has reached a Grafana stand-in. Grafana routes with the
//! same code.

use std::{path::PathBuf, process::Command};

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    background,
    grafana::Notifications,
    process::{Output, Process, Scratch, free_port},
    tools, wait,
};

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Only webhooks are carried over. Other contact points send nothing.
fn configuration(settings: &Notifications) -> Value {
    let names: std::collections::BTreeSet<_> =
        settings.integrations.values().filter_map(|it| it["name"].as_str()).collect();
    let receiver = |name: &str| {
        let hooks = settings.integrations.values().filter(|it| it["name"] == name && it["type"] == "webhook");
        json!({"name": name, "webhook_configs": Vec::from_iter(hooks.map(|it| json!({"url": it["settings"]["url"]})))})
    };
    let timing = |it: &Value| json!({"name": it["name"], "time_intervals": it["time_intervals"]});
    json!({
        "route": route(&settings.tree),
        "receivers": Vec::from_iter(names.into_iter().map(receiver)),
        "time_intervals": Vec::from_iter(settings.timings.values().map(timing)),
    })
}

fn route(stored: &Value) -> Value {
    let others = stored
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !["object_matchers", "provenance"].contains(&key.as_str()));
    let mut converted = Value::from_iter(others.map(|(key, field)| (key, field.clone())));
    let spelt = |it: &Value| {
        json!(format!("{}{}{}", it[0].as_str().unwrap_or_default(), it[1].as_str().unwrap_or_default(), it[2]))
    };
    converted["matchers"] =
        items(&stored["matchers"]).iter().cloned().chain(items(&stored["object_matchers"]).iter().map(spelt)).collect();
    converted["routes"] = items(&stored["routes"]).iter().map(route).collect();
    converted
}

fn write(folder: &Scratch, settings: &Notifications) -> Result<PathBuf> {
    folder.write("alertmanager.yml", configuration(settings).to_string())
}

/// The receivers that `amtool` finds for an alert with these `name=value` labels, in order.
pub async fn receivers_by_amtool(settings: &Notifications, labels: &[String]) -> Result<Vec<String>> {
    let folder = Scratch::new("amtool")?;
    let mut amtool = Command::new(tools::find("amtool")?);
    amtool.args(["config", "routes", "test", "--config.file"]).arg(write(&folder, settings)?).args(labels);
    Ok(Output::of(amtool).await?.success()?.trim().split(',').map(str::to_owned).collect())
}

/// It listens on loopback, has no peers, and ends when it is dropped. It runs under bubblewrap.
pub struct Alertmanager {
    process: Process,
    url: String,
    _folder: Scratch,
}

impl Alertmanager {
    /// Starts one with these settings and silences.
    pub async fn start(settings: &Notifications) -> Result<Self> {
        let (folder, address) = (Scratch::new("alertmanager")?, format!("127.0.0.1:{}", free_port()));
        // Debian's build reads its templates from a fixed path. Webhooks use none, so empty ones do.
        let (mut command, empty) = (Command::new(tools::find("bwrap")?), folder.write("empty", "")?);
        command.env_clear().args([
            "--unshare-user",
            "--die-with-parent",
            "--dev-bind",
            "/",
            "/",
            "--tmpfs",
            "/usr/share",
        ]);
        for template in ["default", "email"] {
            command.arg("--ro-bind").arg(&empty).arg(format!("/usr/share/prometheus/alertmanager/{template}.tmpl"));
        }
        command.arg(tools::find("prometheus-alertmanager")?);
        command.arg("--config.file").arg(write(&folder, settings)?).arg("--storage.path").arg(folder.path());
        command.args(["--web.listen-address", &address, "--cluster.listen-address", "", "--log.level", "debug"]);
        let process = Process::start(&mut command, &folder.path().join("log"))?;
        let mut started = Self { process, url: format!("http://{address}"), _folder: folder };
        wait::eventually("Alertmanager to answer", async || {
            assert!(started.process.exit_status().is_none(), "Alertmanager ended:\n{}", started.process.log());
            started.post("alerts", &json!([])).await.map_err(|error| error.to_string())
        })
        .await;
        for silence in settings.silences.values() {
            let fields = ["matchers", "startsAt", "endsAt", "createdBy", "comment"];
            started.post("silences", &Value::from_iter(fields.map(|field| (field, silence[field].clone())))).await?;
        }
        Ok(started)
    }

    async fn post(&self, path: &str, body: &Value) -> Result<()> {
        background::http_client()
            .post(format!("{}/api/v2/{path}", self.url))
            .json(body)
            .send()
            .await?
            .error_for_status()?;
        Ok(())
    }

    /// Fires an alert with each of these sets of labels.
    pub async fn fire(&self, alerts: &[Value]) -> Result<()> {
        self.post("alerts", &alerts.iter().map(|labels| json!({"labels": labels})).collect()).await
    }

    /// Its host and port.
    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    /// The alerts that it has, each with its `labels` and the `receivers` that it is routed to.
    pub async fn alerts(&self) -> Result<Vec<Value>> {
        let reply = background::http_client().get(format!("{}/api/v2/alerts", self.url)).send().await?;
        Ok(reply.error_for_status()?.json().await?)
    }

    /// All that it has logged.
    pub fn log(&self) -> String {
        self.process.log()
    }
}
