//! The demo for Grafana: a chart is installed, its alert is backtested and pages its team, an edit
//! is undone, and the chart is removed.

mod chart;
mod history;
mod paging;
mod person;

use anyhow::{Context, Result, ensure};
use bowline_testbed::{
    cluster::{Object, Operator},
    grafana::{Grafana, Kind, PROMETHEUS},
    prometheus::Prometheus,
    prometheus_operator, tools, wait,
};
use serde_json::{Value, json};

use self::{
    paging::Pagers,
    person::{Person, RULES, SLOS},
};
use super::stage::{Stage, live_variable, show, step};

const API_VERSION: &str = "monitoring.grafana-operator.io/v1alpha1";
/// The titles of the chart's two alerts.
const ERRORS: &str = "High error rate";
const QUEUE: &str = "QueueIsBackingUp";

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

struct Story<'a> {
    stage: &'a Stage<'a>,
    operator: &'a Operator,
    person: Person,
    /// `None` with `--live`.
    stand_in: Option<Grafana>,
    has_slos: bool,
}

/// Tells the story.
pub async fn run(args: &super::Args) -> Result<()> {
    let stand_in = (!args.live).then(Grafana::cloud);
    let person = Person::at(stand_in.as_ref())?;
    let datasource = args.live.then(|| live_variable("GRAFANA_DATASOURCE_UID").ok()).flatten();
    let has_slos = person.call("GET", SLOS, None).await?.is_some();

    let mut stage = Stage::open(args, &["grafana"]).await?;
    prometheus_operator::install_crd(&stage.sandbox).await;
    chart::write(&stage, datasource.as_deref().unwrap_or(PROMETHEUS), has_slos)?;
    step("Starting the operator");
    show(&match stand_in {
        Some(_) => format!("Grafana (a stand-in with no UI; its token is {}): {}", person.token, person.url),
        None => format!("Grafana: {}", person.url),
    });
    if !has_slos {
        show("This Grafana has no SLO app, so the demo has no SLO.");
    }
    show(&format!("Cluster id: {}", stage.cluster_id));
    show("The manifests are in xtask/src/demo/grafana.");
    let connection = [("GRAFANA_CLOUD_URL", &person.url), ("GRAFANA_CLOUD_API_KEY", &person.token)];
    // A real token is not printed.
    stage.variables.extend(connection.iter().filter(|_| !args.live).map(|(name, value)| (*name, (*value).clone())));
    let operator = stage.operator().envs(connection).start().await;

    let story = Story { stage: &stage, operator: &operator, person, stand_in, has_slos };
    // Out here, so that it still answers for the data source with `--keep`.
    let mut prometheus = None;
    stage.perform(story.tell(&mut prometheus)).await
}

impl Story<'_> {
    async fn tell(&self, prometheus: &mut Option<Prometheus>) -> Result<()> {
        let pagers = self.set_up_paging().await?;
        self.install().await?;
        *prometheus = self.backtest().await?;
        self.fire(pagers.as_ref().zip(prometheus.as_mut())).await?;
        self.undo_edits().await?;
        self.uninstall().await?;

        step("The team's namespace is deleted");
        self.stage.delete_namespace().await?;
        pagers.as_ref().map_or(Ok(()), Pagers::ensure_owners_are_gone)
    }

    async fn set_up_paging(&self) -> Result<Option<Pagers<'_>>> {
        step("Two teams each route their critical alerts to their own pager");
        let Some(grafana) = &self.stand_in else {
            show("SKIPPED: a live demo leaves your notification policies alone.");
            return Ok(None);
        };
        Pagers::set_up(self.stage, grafana).await.map(Some)
    }

    async fn install(&self) -> Result<()> {
        let (stage, sandbox) = (self.stage, &self.stage.sandbox);
        step("The payments chart is installed, and its alerts and its dashboard appear in Grafana");
        stage.kubectl(&["apply", "-f", chart::SOURCE]).await?;
        chart::install(stage).await?;
        let source = sandbox.object("bowline.dev/v1alpha1", "ClusterMonitoringSource", "charts");
        source.wait("to serve the PrometheusRule and the ConfigMap", |it| it["status"]["objects"] == 2).await;
        source.ready().await;
        self.errors().ready().await;
        if self.has_slos {
            sandbox.object(API_VERSION, "GrafanaSLO", "availability").ready().await;
        }
        stage.kubectl(&["get", "grafanaalertrules"]).await?;
        let found = self.person.inventory(&stage.cluster_id).await?;
        show("In Grafana, where the placeholders are filled in:");
        show(&found.join("\n"));
        for title in [ERRORS, QUEUE, "Payments"].into_iter().chain(self.has_slos.then_some("API Availability")) {
            ensure!(found.iter().any(|line| line.contains(title)), "{title:?} did not reach Grafana");
        }
        Ok(())
    }

    async fn backtest(&self) -> Result<Option<Prometheus>> {
        step("The alerts are replayed on six hours of history in a real Prometheus");
        let Some(grafana) = &self.stand_in else {
            show("SKIPPED: your data source does not have this made-up service's history.");
            return Ok(None);
        };
        if let Err(lack) = tools::find("prometheus").and_then(|_| tools::find("promtool")) {
            show(&format!("SKIPPED: {lack}."));
            return Ok(None);
        }
        let prometheus = history::start(&self.stage.cluster_id).await?;
        grafana.connect_datasource(PROMETHEUS, prometheus.address());
        history::backtest(self.operator).await?;
        Ok(Some(prometheus))
    }

    async fn fire(&self, parts: Option<(&Pagers<'_>, &mut Prometheus)>) -> Result<()> {
        step("The queue's alert fires, and a real Alertmanager pages its team");
        let Some((pagers, prometheus)) = parts else {
            show("SKIPPED: this needs the Prometheus of the step before.");
            return Ok(());
        };
        match pagers.alertmanager().await? {
            Ok(alertmanager) => pagers.fire(prometheus, &alertmanager).await?,
            Err(lack) => show(&format!("SKIPPED: Alertmanager cannot run here, under bubblewrap: {lack}.")),
        }
        Ok(())
    }

    async fn undo_edits(&self) -> Result<()> {
        step("Someone renames the dashboard in Grafana, someone else deletes an alert, and Bowline puts both back");
        let (person, sandbox) = (&self.person, &self.stage.sandbox);
        let derived = sandbox.list(API_VERSION, "GrafanaDashboard").await;
        let name = derived.first().and_then(|it| it["metadata"]["name"].as_str()).context("there is no dashboard")?;
        let (dashboard, rule) = (sandbox.object(API_VERSION, "GrafanaDashboard", name), self.errors());
        let dashboard_path = format!("/api/dashboards/uid/{}", uid(&dashboard).await?);
        let rule_path = format!("{RULES}/{}", uid(&rule).await?);

        let mut stored = person.get(&dashboard_path).await?;
        stored["dashboard"]["title"] = json!("Payments (old, do not use)");
        let save =
            json!({"dashboard": stored["dashboard"], "folderUid": stored["meta"]["folderUid"], "overwrite": true});
        person.call("POST", "/api/dashboards/db", Some(&save)).await?;
        person.call("DELETE", &rule_path, None).await?;

        person.sees(&dashboard_path, "/dashboard/title", "Payments").await?;
        person.sees(&rule_path, "/title", ERRORS).await?;
        for (resource, reason) in [(dashboard, "DriftUndone"), (rule, "Recreated")] {
            show(&format!("{reason}: {}", resource.event(reason).await["message"].as_str().unwrap_or_default()));
        }
        Ok(())
    }

    async fn uninstall(&self) -> Result<()> {
        step("The chart is removed");
        chart::uninstall(self.stage).await?;
        wait::within(wait::PATIENCE, "nothing to be left in Grafana", async || {
            let mut left = self.person.inventory(&self.stage.cluster_id).await.map_err(|error| error.to_string())?;
            // The stand-in began empty, so there folders and what the SLO app generated count too.
            if let Some(grafana) = &self.stand_in {
                left.extend([Kind::Rule, Kind::Dashboard, Kind::Slo, Kind::Folder].map(|it| grafana.uids(it)).concat());
                left.extend([Kind::Rule, Kind::Dashboard].map(|kind| grafana.generated(kind)).concat());
            }
            if left.is_empty() { Ok(()) } else { Err(left.join("\n")) }
        })
        .await?;
        show("Nothing of it is left in Grafana: no alert fires for a service that is gone.");
        Ok(())
    }

    fn errors(&self) -> Object {
        self.stage.sandbox.object(API_VERSION, "GrafanaAlertRule", "high-error-rate")
    }
}

async fn uid(resource: &Object) -> Result<String> {
    let uid = resource.ready().await["status"]["uid"].as_str().map(str::to_owned);
    uid.with_context(|| format!("{resource} has no uid"))
}
