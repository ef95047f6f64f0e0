//! Two teams' pagers, and an alert's way to one of them.

use anyhow::{Context, Result, ensure};
use bowline_testbed::{
    alertmanager::Alertmanager,
    grafana::{Grafana, Kind},
    prometheus::Prometheus,
    server::{Backend, Reply, Request, StandIn},
    tools, wait,
};
use serde_json::{Value, json};

use super::{QUEUE, items};
use crate::demo::stage::{Stage, show};

/// The service's team.
const OWNERS: &str = "payments";
/// Another team. Its route sorts first, so it would take the alert if routes ignored namespaces.
const NEIGHBOURS: &str = "catalog";

struct Pager;

impl Backend for Pager {
    fn handle(&mut self, _: &Request) -> Reply {
        Reply::empty(200)
    }
}

/// A webhook on loopback with a path for each team.
pub struct Pagers<'a> {
    grafana: &'a Grafana,
    cluster: &'a str,
    hooks: StandIn<Pager>,
}

impl<'a> Pagers<'a> {
    /// Gives both teams the same contact point and route, each in its own namespace.
    pub async fn set_up(stage: &'a Stage<'_>, grafana: &'a Grafana) -> Result<Self> {
        let pagers = Self { grafana, cluster: &stage.cluster_id, hooks: StandIn::start(Pager) };
        for team in [NEIGHBOURS, OWNERS] {
            let namespace = stage.sandbox.create_namespace(team).await;
            namespace.secret("pager", &[("url", &format!("{}/{team}", pagers.hooks.url()))]).await;
            for resource in namespace.apply_all(include_str!("paging.yaml")).await {
                resource.ready().await;
            }
        }
        stage.kubectl(&["get", "grafananotificationroutes", "--all-namespaces"]).await?;
        pagers.ensure_only(&[NEIGHBOURS, OWNERS])?;
        Ok(pagers)
    }

    fn contact_point(&self, team: &str) -> String {
        format!("{}.{team}.pager", self.cluster)
    }

    /// Checks that Grafana has a contact point and a route for these teams and for no other.
    fn ensure_only(&self, teams: &[&str]) -> Result<()> {
        let wanted: Vec<_> = teams.iter().map(|team| self.contact_point(team)).collect();
        let integrations = self.grafana.notifications().integrations.into_values().collect();
        for (objects, field) in [(integrations, "name"), (self.grafana.routes(), "receiver")] {
            let names = objects.iter().filter_map(|object| object[field].as_str());
            let mut names: Vec<_> = names.filter(|name| name.starts_with(self.cluster)).collect();
            names.sort_unstable();
            ensure!(names == wanted, "Grafana should page {wanted:?}, and has {names:?}");
        }
        Ok(())
    }

    /// Checks that the service's team has left Grafana, and that the other has not.
    pub fn ensure_owners_are_gone(&self) -> Result<()> {
        self.ensure_only(&[NEIGHBOURS])?;
        show(&format!("Its contact point and route are gone from Grafana. Those of the {NEIGHBOURS} team stay."));
        Ok(())
    }

    /// Starts an Alertmanager with Grafana's contact points and routes. The inner error says why
    /// this machine cannot run one.
    pub async fn alertmanager(&self) -> Result<Result<Alertmanager>> {
        match tools::find("prometheus-alertmanager").and_then(|_| tools::try_bubblewrap()) {
            Ok(()) => Alertmanager::start(&self.grafana.notifications()).await.map(Ok),
            Err(lack) => Ok(Err(lack)),
        }
    }

    /// Has Prometheus evaluate the queue's alert as Grafana stored it, and checks who is paged.
    pub async fn fire(&self, prometheus: &mut Prometheus, alertmanager: &Alertmanager) -> Result<()> {
        let rules = self.grafana.all(Kind::Rule);
        let stored = rules.iter().find(|rule| rule["title"] == QUEUE).context("Grafana lacks the queue's alert")?;
        // It came from a PrometheusRule, so each series of its first step is an alert.
        let query = &stored["data"][0]["model"]["expr"];
        let rule = json!({"alert": QUEUE, "expr": query, "for": stored["for"], "labels": stored["labels"]});
        show("The stand-in evaluates nothing. So Prometheus runs the rule that it stored, and Alertmanager,");
        show("whose routing Grafana also uses, gets its contact points and routes.");
        show(&format!("Query: {}", query.as_str().unwrap_or_default()));
        prometheus.alert(&[rule], alertmanager).await?;

        let first = async || self.hooks.calls().first().map(|call| call.request.clone()).ok_or_else(String::new);
        let page = wait::within(wait::PATIENCE, "a page", first).await?;
        let body: Value = page.json()?;
        show(&format!("POST {}: {} {}", page.path, body["status"].as_str().unwrap_or_default(), body["commonLabels"]));
        ensure!(page.path == format!("/{OWNERS}") && body["commonLabels"]["alertname"] == QUEUE, "a wrong page");

        let alerts = alertmanager.alerts().await?;
        let receivers = alerts.iter().flat_map(|alert| items(&alert["receivers"]));
        let receivers: Vec<_> = receivers.map(|receiver| &receiver["name"]).collect();
        ensure!(receivers == [&json!(self.contact_point(OWNERS))], "one alert should reach one team: {alerts:?}");
        show(&format!("The {OWNERS} team is paged. The {NEIGHBOURS} team, whose route has the same matcher, is not."));
        Ok(())
    }
}
