//! One cluster: its control plane, its two replicas, its namespaces and its doors.

use std::path::Path;

use anyhow::Context;
use bowline_testbed::{
    cluster::{Object, Operator, Refusal, Sandbox},
    control_plane::ControlPlane,
    fleet_management, grafana, prometheus_operator,
    server::StandIn,
    signoz::{self, samples},
    wait,
};
use serde_json::{Value, json};

use super::{
    backends::{Backends, DERIVE, OTHER_TOKEN, Server},
    door::Door,
    model::{Resource, SITES, Shared},
};

/// The namespace that is never deleted, so that the sweep always has a way to SigNoz.
pub const ANCHOR: &str = "team-0";
pub const SOURCE: &str = "ClusterMonitoringSource";
const NAMESPACES: usize = 4;
/// The namespace that may not use the default connections, and has none of its own.
pub const BARRED: &str = "barred";
/// The Secret of the default connection to Grafana.
const DEFAULT_SECRET: &str = "grafana";

/// Every period is short, so that a run of minutes sees many of each.
const FLAGS: [(&str, &str); 14] = [
    ("grafana-secret", DEFAULT_SECRET),
    ("default-connection-namespaces", "team-*"),
    ("leader-elect", "true"),
    ("leader-election-lease-duration", "4s"),
    ("leader-election-renew-deadline", "3s"),
    ("leader-election-retry-period", "500ms"),
    ("default-resources-interval", "4s"),
    ("default-resources-timeout", "4s"),
    ("create-grace-period", "4s"),
    ("delete-timeout", "6s"),
    ("sweep-interval", "3s"),
    ("sweep-limit", "1000"),
    ("fleet-api-rps", "500"),
    ("fleet-api-burst", "500"),
];

pub struct Site {
    pub name: &'static str,
    pub sandbox: Sandbox,
    pub replicas: [Operator; 2],
    /// To Grafana, SigNoz and Fleet Management.
    pub doors: [StandIn<Door>; 3],
    /// Other host names of the doors to Grafana and SigNoz.
    pub aliases: [StandIn<Door>; 2],
    /// The namespaces that take new resources.
    pub namespaces: Vec<String>,
    /// Those whose deletion has been asked for.
    pub doomed: Vec<Object>,
    /// How many names of resources have been given out. The other cluster gives out the same ones.
    pub names: usize,
    /// The number of its newest source.
    pub sources: usize,
}

impl Site {
    pub async fn start(index: usize, binary: &Path, backends: &Backends, model: &Shared) -> anyhow::Result<Self> {
        let name = SITES[index];
        let plane = ControlPlane::start(&[]).await?;
        let sandbox = Sandbox::named(name, &plane, binary, &["grafana", "signoz", "fleet-management"]).await;
        let doors = [Server::Grafana, Server::SigNoz, Server::FleetManagement]
            .map(|server| StandIn::start(Door::new(index, server, backends.clone(), model.clone())));
        let aliases = [doors[0].another_door(), doors[1].another_door()];
        doors.iter().chain(&aliases).for_each(|door| door.drop_bodies());
        point_default(&sandbox, &doors[0].url(), grafana::TOKEN).await?;
        sandbox.create_namespace(BARRED).await;
        prometheus_operator::install_crd(&sandbox).await;
        let settings = sandbox.operator().without("watch-namespaces").envs([
            ("FLEET_MANAGEMENT_BASE_URL", doors[2].url().as_str()),
            ("FLEET_MANAGEMENT_USERNAME", fleet_management::USERNAME),
            ("FLEET_MANAGEMENT_PASSWORD", fleet_management::PASSWORD),
        ]);
        let settings = FLAGS.iter().fold(settings, |settings, (flag, value)| settings.flag(flag, value));
        let replica = |number: usize| settings.clone().env("HOSTNAME", &format!("replica-{number}")).start();
        let replicas = [replica(0).await, replica(1).await];
        replicas[0].logged("became the leader").await;
        let mut site = Self {
            name,
            sandbox,
            replicas,
            doors,
            aliases,
            namespaces: Vec::new(),
            doomed: Vec::new(),
            names: 0,
            sources: 0,
        };
        site.add_source().await?;
        for _ in 0..NAMESPACES {
            site.add_namespace().await?;
        }
        // So that the sweep can find what a slip left where no resource records it.
        let wrong =
            [("wrong-url", backends.wrong[0].url(), "token"), ("wrong-token", site.doors[0].url(), "other-token")];
        for (name, url, key) in wrong {
            site.sandbox.within(ANCHOR).apply_value(&connection(name, &url, key)).await;
        }
        Ok(site)
    }

    async fn add_source(&mut self) -> anyhow::Result<()> {
        self.sources += 1;
        let part = json!({"selector": {"matchLabels": {DERIVE: "yes"}}, "folder": "${bowline.namespace}"});
        let spec = json!({"connectionRef": {"name": "grafana"}, "prometheusRules": part, "dashboards": part});
        self.apply(ANCHOR, &[prometheus_operator::source(SOURCE, &format!("source-{}", self.sources), spec)]).await
    }

    /// Puts a new source in the place of the one that serves everything, which must delete nothing.
    pub async fn replace_source(&mut self) -> anyhow::Result<()> {
        let old = self.sandbox.object("bowline.dev/v1alpha1", SOURCE, &format!("source-{}", self.sources));
        self.add_source().await?;
        insist(async || old.call("DELETE", "", None).await).await??;
        Ok(())
    }

    /// Makes the next namespace, with connections and a Secret of its own.
    pub async fn add_namespace(&mut self) -> anyhow::Result<()> {
        let name = format!("team-{}", self.namespaces.len() + self.doomed.len());
        let secret = json!({"api-key": signoz::API_KEY, "token": grafana::TOKEN, "other-token": OTHER_TOKEN});
        let manifests = [
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": samples::PROVIDER}, "stringData": secret}),
        ];
        self.apply(&name, &manifests).await?;
        self.connect(&name, false).await?;
        self.namespaces.push(name);
        Ok(())
    }

    /// Points a namespace's connections at the doors, by their first or their second host name.
    pub async fn connect(&self, namespace: &str, by_alias: bool) -> anyhow::Result<()> {
        let doors = if by_alias { &self.aliases[..] } else { &self.doors[..] };
        self.apply(
            namespace,
            &[connection("grafana", &doors[0].url(), "token"), samples::provider_config(&doors[1].url())],
        )
        .await
    }

    pub async fn apply(&self, namespace: &str, manifests: &[Value]) -> anyhow::Result<()> {
        let kube = self.sandbox.within(namespace);
        for manifest in manifests {
            insist(async || kube.try_apply_value(manifest).await).await??;
        }
        Ok(())
    }

    pub fn object(&self, resource: &Resource) -> Object {
        let (api_version, kind) = resource.names();
        self.sandbox.within(&resource.namespace).object(api_version, kind, &resource.name)
    }

    /// The number of the replica that the Lease names; the first if it names none.
    pub async fn leader(&self) -> anyhow::Result<usize> {
        let lease = self.sandbox.system().object("coordination.k8s.io/v1", "Lease", "bowline");
        let lease = insist(async || lease.call("GET", "", None).await).await?.unwrap_or(Value::Null);
        Ok(usize::from(lease["spec"]["holderIdentity"].as_str().is_some_and(|holder| holder.starts_with("replica-1"))))
    }

    pub async fn supervise(&mut self) {
        for replica in &mut self.replicas {
            if replica.exit_status().is_some() {
                replica.restart().await;
            }
        }
    }

    pub fn break_ownership_check(&self) {
        self.doors[0].with(|door| door.lies = true);
    }
}

fn connection(name: &str, url: &str, key: &str) -> Value {
    let token = json!({"valueFrom": {"secretKeyRef": {"name": samples::PROVIDER, "key": key}}});
    json!({
        "apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": {"name": name},
        "spec": {"type": "grafana", "endpoint": {"value": url}, "auth": {"header": token}},
    })
}

/// Sets the default connection to Grafana.
pub async fn point_default(sandbox: &Sandbox, url: &str, token: &str) -> anyhow::Result<()> {
    let entries = json!({"GRAFANA_CLOUD_URL": url, "GRAFANA_CLOUD_API_KEY": token});
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": DEFAULT_SECRET}, "stringData": entries});
    insist(async || sandbox.system().try_apply_value(&secret).await).await??;
    Ok(())
}

/// Repeats a call until the API server gives a real answer, which just after a restart it may not.
pub async fn insist<T>(mut call: impl AsyncFnMut() -> Result<T, Refusal>) -> anyhow::Result<Result<T, Refusal>> {
    let answered = wait::within(wait::PATIENCE, "the API server to answer", async || match call().await {
        Err(refusal) if matches!(refusal.status, 0 | 429 | 500..) => Err(refusal.to_string()),
        answer => Ok(answer),
    });
    answered.await.context("the rig itself has failed")
}
