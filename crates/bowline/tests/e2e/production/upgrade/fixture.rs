//! What a release left in a cluster and in its backends: recording it, and putting it back.

use std::{collections::BTreeMap, path::Path};

use bowline_testbed::{
    cluster::{Object, Sandbox},
    control_plane::ControlPlane,
    grafana::{self, Kind},
    repository,
    signoz::{self, samples},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::backends::{Backends, SIGNOZ, TEAM_GRAFANA, Write, drift_checks};
use crate::{
    production::{connection, shipped, using},
    support::grafana::manifest,
};

const FILE: &str = "crates/bowline/tests/e2e/production/upgrade/v0.1.0.json";
const CRDS: (&str, &str) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");

/// In an order in which each can become Ready. The channel has a Secret's value in its body.
const EXAMPLES: [&str; 13] = [
    "signoz/notification-channel",
    "signoz/rule",
    "signoz/route-policy",
    "signoz/dashboard",
    "signoz/saved-view",
    "fleet-management/pipeline",
    "fleet-management/collector",
    "grafana/alert-rule",
    "grafana/alert-rule-steps",
    "grafana/recording-rule",
    "grafana/dashboard",
    "grafana/dashboard-config-map",
    "grafana/slo",
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fixture {
    /// The install's identity, which its marks hold, derives from these UIDs.
    kube_system_uid: Value,
    crd_uids: BTreeMap<String, Value>,
    /// The resources, their Secrets and ConfigMaps, and the ledger, without `managedFields`.
    pub objects: Vec<Value>,
    /// Every write that reached a backend.
    pub writes: Vec<Write>,
}

/// A cluster with the CRDs of `binary`, whose names are the same in every run.
pub async fn cluster(binary: &Path) -> Sandbox {
    Sandbox::named("shop", &ControlPlane::exclusive().await, binary, &["grafana", "signoz", "fleet-management"]).await
}

impl Fixture {
    pub fn load() -> Self {
        serde_json::from_str(&shipped(FILE)).unwrap()
    }

    /// Restores the cluster's part, under the CRDs that `sandbox` has. Gives a handle on each object.
    pub async fn restore(&self, sandbox: &Sandbox) -> Vec<Object> {
        let crds = self.crd_uids.iter().map(|(name, uid)| (sandbox.object(CRDS.0, CRDS.1, name), uid));
        for (object, uid) in crds.chain([(sandbox.object("v1", "Namespace", "kube-system"), &self.kube_system_uid)]) {
            let mut object = object.get().await;
            object["metadata"]["uid"] = uid.clone();
            sandbox.restore(&object).await;
        }
        let mut restored = Vec::new();
        for object in &self.objects {
            restored.push(sandbox.restore(object).await);
        }
        restored
    }

    /// Runs a release's binary, and saves what it stored.
    pub async fn record(binary: &Path) {
        let (sandbox, backends) = (cluster(binary).await, Backends::start());
        let proxy = backends.proxy();
        let mut operator = backends.connect(sandbox.operator(), &proxy).flag("delete-timeout", "0").start().await;

        let mut objects = apply_resources(&sandbox).await;
        let secret = sandbox.secret("team", &[("token", grafana::TOKEN)]).await;
        let team =
            sandbox.apply_value(&connection("Connection", "team", &format!("http://{TEAM_GRAFANA}"), "team")).await;
        let owed = sandbox.apply_value(&using(manifest(Kind::Dashboard, "owed", "Owed"), "Connection", "team")).await;
        owed.ready().await;
        proxy.with(|proxy| proxy.down = Some(TEAM_GRAFANA));
        for object in [owed, team, secret] {
            object.remove().await;
        }
        drift_checks(&proxy).await;
        assert!(operator.stop().await.success());
        objects.extend(["ConfigMap", "Secret"].map(|kind| sandbox.system().object("v1", kind, "bowline-ledger")));

        let mut metadata = sandbox.object("v1", "Namespace", "kube-system").get().await["metadata"].take();
        let crds = sandbox.list(CRDS.0, CRDS.1).await;
        let uid = |crd: &Value| (crd["metadata"]["name"].as_str().unwrap().to_owned(), crd["metadata"]["uid"].clone());
        let mut fixture = Self {
            kube_system_uid: metadata["uid"].take(),
            crd_uids: crds.iter().map(uid).collect(),
            objects: Vec::new(),
            writes: proxy.with(|proxy| proxy.writes.clone()),
        };
        for object in objects {
            let mut stored = object.get().await;
            stored["metadata"].as_object_mut().unwrap().remove("managedFields");
            fixture.objects.push(stored);
        }
        std::fs::write(repository::root().join(FILE), format!("{:#}\n", json!(fixture))).unwrap();
    }
}

async fn apply_resources(sandbox: &Sandbox) -> Vec<Object> {
    let mut objects = vec![
        samples::connect(sandbox, &format!("http://{SIGNOZ}"), signoz::API_KEY).await,
        sandbox.object("v1", "Secret", samples::PROVIDER),
    ];
    for (kind, name, field, value) in [
        (Kind::Rule, "paused", "isPaused", json!(true)),
        (Kind::Dashboard, "orphan", "reclaimPolicy", json!("Orphan")),
        (Kind::Rule, "suspended", "suspend", json!(false)),
    ] {
        let mut resource = manifest(kind, name, name);
        resource["spec"][field] = value;
        let resource = sandbox.apply_value(&resource).await;
        resource.ready().await;
        if field == "suspend" {
            resource.patch(json!({"spec": {"suspend": true}})).await;
            resource.condition("Suspended", "True", "").await;
        }
        objects.push(resource);
    }
    for example in EXAMPLES {
        let applied = sandbox.apply_all(&shipped(&format!("examples/{example}.yaml"))).await;
        for resource in applied.iter().filter(|it| it.api_version != "v1") {
            resource.ready().await;
        }
        objects.extend(applied);
    }
    objects
}
