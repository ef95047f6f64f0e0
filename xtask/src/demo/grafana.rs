//! The demo for Grafana: apply, edit in the UI, see it put back, delete the namespace.

use anyhow::{Result, bail, ensure};
use bowline_testbed::{
    background,
    cluster::documents,
    grafana::{Grafana, PROMETHEUS, TOKEN},
    prometheus_operator, wait,
};
use serde_json::{Value, json};

use super::stage::{Stage, live_variable, show, step};

const SERVICE: &str = include_str!("grafana.yaml");
const CHART: &str = include_str!("chart.yaml");
const RULES: &str = "/api/v1/provisioning/alert-rules";
const SLOS: &str = "/api/plugins/grafana-slo-app/resources/v1/slo";

/// Someone with a browser. They use the HTTP API, so the story is the same on a real Grafana.
struct Person {
    http: reqwest::Client,
    url: String,
    token: String,
}

impl Person {
    /// The reply's JSON, or `None` for a 404.
    async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Option<Value>> {
        let mut request = self.http.request(method.parse()?, format!("{}{path}", self.url)).bearer_auth(&self.token);
        if let Some(body) = body {
            request = request.json(body);
        }
        let reply = request.send().await?;
        match reply.status().as_u16() {
            404 => Ok(None),
            200..300 => Ok(Some(reply.json().await.unwrap_or_default())),
            status => bail!("Grafana answered {method} {path} with {status}: {}", reply.text().await?),
        }
    }

    async fn get(&self, path: &str) -> Result<Value> {
        Ok(self.call("GET", path, None).await?.unwrap_or_default())
    }

    /// A line for each rule, dashboard and SLO that carries this cluster id, but generated ones.
    async fn inventory(&self, cluster: &str) -> Result<Vec<String>> {
        let lists = [
            ("alert rule", self.get(RULES).await?, "title"),
            ("dashboard", self.get(&format!("/api/search?type=dash-db&tag=cluster={cluster}")).await?, "title"),
            ("SLO", self.get(SLOS).await?["slos"].take(), "name"),
        ];
        let mut lines = Vec::new();
        for (noun, list, title) in lists {
            let shown = list.as_array().into_iter().flatten().filter(|object| {
                let text = object.to_string();
                text.contains(cluster) && !text.contains("grafana_slo_uuid") && !text.contains(r#""deleting""#)
            });
            lines.extend(shown.map(|object| format!("Grafana has the {noun} {}", object[title])));
        }
        Ok(lines)
    }

    /// Waits until the JSON at `path` has `wanted` at `pointer`.
    async fn sees(&self, path: &str, pointer: &str, wanted: &str) -> Result<()> {
        wait::within(wait::PATIENCE, &format!("{wanted:?} to be back"), async || match self.get(path).await {
            Ok(object) if object.pointer(pointer).is_some_and(|found| found == wanted) => Ok(()),
            other => Err(format!("{other:?}")),
        })
        .await
    }
}

/// Tells the story.
pub async fn run(args: &super::Args) -> Result<()> {
    let stand_in = (!args.live).then(Grafana::cloud);
    let (person, datasource) = match &stand_in {
        Some(grafana) => {
            (Person { http: background::http_client(), url: grafana.url(), token: TOKEN.to_owned() }, None)
        }
        None => {
            let url = live_variable("GRAFANA_CLOUD_URL")?.trim_end_matches('/').to_owned();
            let person = Person { http: reqwest::Client::new(), url, token: live_variable("GRAFANA_CLOUD_API_KEY")? };
            (person, live_variable("GRAFANA_DATASOURCE_UID").ok())
        }
    };
    let read = |text: &str| documents(&text.replace(PROMETHEUS, datasource.as_deref().unwrap_or(PROMETHEUS)));
    let (mut service, chart) = (read(SERVICE), read(CHART));
    if person.call("GET", SLOS, None).await?.is_none() {
        show("This Grafana has no SLO app, so the demo has no SLO.");
        service.retain(|manifest| manifest["kind"] != "GrafanaSLO");
    }

    let stage = Stage::open(args, "grafana").await?;
    prometheus_operator::install_crd(&stage.sandbox).await;
    step("Starting the operator");
    show(&match stand_in {
        Some(_) => format!("Grafana (a stand-in with no UI; its token is {TOKEN}): {}", person.url),
        None => format!("Grafana: {}", person.url),
    });
    show(&format!("Cluster id: {}", stage.cluster_id));
    let connection = [("GRAFANA_CLOUD_URL", &person.url), ("GRAFANA_CLOUD_API_KEY", &person.token)];
    let _operator = stage.operator().envs(connection).start().await;
    stage.perform(story(&stage, &person, &service, &chart)).await
}

async fn story(stage: &Stage<'_>, person: &Person, service: &[Value], chart: &[Value]) -> Result<()> {
    step("The payments service ships with its monitoring (xtask/src/demo/grafana.yaml)");
    let mut uids = Vec::new();
    for manifest in service {
        let ready = stage.sandbox.apply_value(manifest).await.ready().await;
        uids.push(ready["status"]["uid"].as_str().unwrap_or_default().to_owned());
    }
    stage.kubectl(&["get", "bowline"]).await?;
    show(&person.inventory(&stage.cluster_id).await?.join("\n"));
    let (rule, dashboard) = (format!("{RULES}/{}", uids[0]), format!("/api/dashboards/uid/{}", uids[1]));

    step("Someone renames the dashboard in the UI, and someone else deletes the alert rule");
    let mut stored = person.get(&dashboard).await?;
    stored["dashboard"]["title"] = json!("Payments (old, do not use)");
    let save = json!({"dashboard": stored["dashboard"], "folderUid": stored["meta"]["folderUid"], "overwrite": true});
    person.call("POST", "/api/dashboards/db", Some(&save)).await?;
    person.call("DELETE", &rule, None).await?;

    step("Bowline puts both back at its next drift check");
    person.sees(&dashboard, "/dashboard/title", "Payments").await?;
    person.sees(&rule, "/title", "High Error Rate").await?;
    let api_version = "monitoring.grafana-operator.io/v1alpha1";
    for (kind, name, reason) in
        [("GrafanaDashboard", "overview", "DriftUndone"), ("GrafanaAlertRule", "high-error-rate", "Recreated")]
    {
        let event = stage.sandbox.object(api_version, kind, name).event(reason).await;
        show(&format!("{reason}: {}", event["message"].as_str().unwrap_or_default()));
    }

    step(
        "A vendor's chart brings a PrometheusRule and a dashboard, and a source reads them (xtask/src/demo/chart.yaml)",
    );
    for manifest in chart {
        let object = stage.sandbox.apply_value(manifest).await;
        if manifest["kind"] == "MonitoringSource" {
            object.wait("to serve both", |it| it["status"]["objects"] == 2).await;
            object.ready().await;
        }
    }
    stage.kubectl(&["get", "monitoringsources"]).await?;
    let rules = person.get(RULES).await?;
    let queries = rules.as_array().into_iter().flatten().filter_map(|rule| rule["data"][0]["model"]["expr"].as_str());
    for query in queries.filter(|query| query.contains(&stage.cluster_id)) {
        show(&format!("In Grafana its alert asks only about this cluster: {query}"));
    }

    step("The service is retired");
    stage.delete_namespace().await?;
    let left = person.inventory(&stage.cluster_id).await?;
    ensure!(left.is_empty(), "something was left behind:\n{}", left.join("\n"));
    show("Nothing of it is left in Grafana: no alert fires for a service that is gone.");
    Ok(())
}
