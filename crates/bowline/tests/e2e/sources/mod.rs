//! Sources: from PrometheusRules and ConfigMaps to Grafana, and away again.

mod chart;
mod dashboards;
mod pruning;
mod rules;

use bowline_testbed::cluster::{Kube, Object, Operator, OperatorBuilder, Sandbox};
use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::prometheus_operator::{self as objects, dashboard, rules};
use bowline_testbed::server::When;
use bowline_testbed::wait;
use serde_json::{Value, json};

use crate::support;

const CHILDREN: &str = "monitoring.grafana-operator.io/v1alpha1";

struct Scene {
    cluster: Sandbox,
    grafana: Grafana,
}

impl Scene {
    async fn new() -> Self {
        Self::within(support::sandbox(&["grafana"]).await).await
    }

    /// Every operator of a cluster serves a ClusterMonitoringSource, so a test with one needs its own.
    async fn exclusive() -> Self {
        Self::within(support::exclusive(&["grafana"]).await).await
    }

    async fn within(cluster: Sandbox) -> Self {
        objects::install_crd(&cluster).await;
        Self { cluster, grafana: Grafana::cloud() }
    }

    fn operator(&self) -> OperatorBuilder {
        self.cluster.operator().envs(self.grafana.env())
    }

    async fn source(&self, name: &str, spec: Value) -> Object {
        self.cluster.apply_value(&objects::source("MonitoringSource", name, spec)).await
    }

    fn rule(&self, title: &str) -> Value {
        let found = self.grafana.all(Kind::Rule).into_iter().find(|rule| rule["title"] == title);
        found.unwrap_or_else(|| panic!("Grafana has no rule {title}"))
    }

    /// Waits until Grafana has the objects of `kind` with just these titles.
    async fn shows(&self, kind: Kind, titles: &[&str]) {
        wait::eventually(&format!("Grafana to have {titles:?}"), async || {
            let mut found: Vec<_> = self.grafana.all(kind).iter().map(|it| text(&it["title"]).to_owned()).collect();
            found.sort();
            if found == titles { Ok(()) } else { Err(format!("it has {found:?}")) }
        })
        .await;
    }

    fn deleted_rules(&self) -> usize {
        self.grafana.deleted().iter().filter(|(kind, _)| *kind == Kind::Rule).count()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn alert(name: &str, expr: &str) -> Value {
    json!({"alert": name, "expr": expr})
}

fn alerts(names: &[&str]) -> Vec<Value> {
    names.iter().map(|name| alert(name, &format!("up{{job=\"{name}\"}} == 0"))).collect()
}

fn labelled(mut manifest: Value, labels: Value) -> Value {
    manifest["metadata"]["labels"] = labels;
    manifest
}

/// Waits until the source is Ready with this many rules and dashboards.
async fn serves(source: &Object, rules: usize, dashboards: usize) -> Value {
    let what = format!("to be Ready with {rules} rules and {dashboards} dashboards");
    let holds = |it: &Value| {
        bowline_testbed::cluster::status::has(it, "Ready", "True", "")
            && it["status"]["rules"] == rules
            && it["status"]["dashboards"] == dashboards
    };
    source.wait(&what, holds).await
}

/// Waits until the source lists a problem with these words.
async fn lists(source: &Object, words: &str) {
    source.wait(&format!("to list {words:?}"), |it| it["status"]["problems"].to_string().contains(words)).await;
}

/// The operator's writes to derived resources, as `verb name`.
fn derived_writes(operator: &Operator) -> Vec<String> {
    let writes = operator.kube_writes().into_iter().filter(|call| call.resource == "grafanaalertrules");
    writes.map(|call| format!("{} {}", call.verb, call.name)).collect()
}

async fn children(kube: &Kube, kind: &str) -> Vec<Value> {
    kube.list(CHILDREN, kind).await
}
