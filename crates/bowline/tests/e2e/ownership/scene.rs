//! A sandbox, a Grafana, and a service with one resource of each kind.

use std::collections::BTreeMap;

use bowline_testbed::{
    cluster::{Kube, Object, Operator, OperatorBuilder, Sandbox},
    grafana::{Grafana, Kind, PROMETHEUS, TOKEN},
    wait,
};
use serde_json::{Value, json};

use crate::support::{
    self,
    grafana::{KINDS, manifest},
};

/// Objects by kind and uid.
pub type Contents = BTreeMap<(Kind, String), Value>;

pub async fn scene() -> (Sandbox, Grafana) {
    (support::sandbox(&["grafana"]).await, Grafana::cloud())
}

/// An operator whose default connection is `grafana`.
pub fn operator(sandbox: &Sandbox, grafana: &Grafana) -> OperatorBuilder {
    sandbox.operator().envs(grafana.env()).flag("log-level", "debug")
}

/// The same, sweeping every second. An orphan's notice is two default intervals, so those are short too.
pub fn sweeping(settings: OperatorBuilder) -> OperatorBuilder {
    settings.flag("sweep-interval", "1s").flag("default-resources-interval", "1s")
}

/// Applies `count` alert rules, and waits until they are ready.
pub async fn rules(kube: &Kube, prefix: &str, count: usize) -> Vec<Object> {
    let mut all = Vec::new();
    for name in (0..count).map(|number| format!("{prefix}{number}")) {
        all.push(kube.apply_value(&manifest(Kind::Rule, &name, &name)).await);
    }
    for rule in &all {
        rule.ready().await;
    }
    all
}

/// Waits until the ledger has exactly `count` keys that start with `prefix`.
pub async fn ledger_has(sandbox: &Sandbox, prefix: &str, count: usize) {
    let keys = |ledger: &Value| {
        ledger["data"].as_object().into_iter().flatten().filter(|(key, _)| key.starts_with(prefix)).count()
    };
    let ledger = sandbox.system().object("v1", "ConfigMap", "bowline-ledger");
    wait::eventually(&format!("{count} keys {prefix}* in the ledger"), async || {
        let stored = ledger.try_get().await.unwrap_or_default();
        if keys(&stored) == count { Ok(()) } else { Err(stored["data"].to_string()) }
    })
    .await;
}

/// One resource of each kind, in the order of [`KINDS`].
pub struct Service(pub Vec<Object>);

impl Service {
    /// Applies them under `name`, with the fields of `extra` in their specs. The title is the
    /// name unless `extra` has one.
    pub async fn apply(kube: &Kube, name: &str, extra: Value) -> Self {
        let mut resources = Vec::new();
        for kind in KINDS {
            let mut manifest = manifest(kind, name, extra["title"].as_str().unwrap_or(name));
            for (field, value) in extra.as_object().into_iter().flatten().filter(|(field, _)| *field != "title") {
                manifest["spec"][field] = value.clone();
            }
            resources.push(kube.apply_value(&manifest).await);
        }
        Self(resources)
    }

    /// Waits until all are ready, and gives the kind and uid of their objects.
    pub async fn ready(&self) -> Vec<(Kind, String)> {
        let mut ids = Vec::new();
        for (kind, resource) in KINDS.into_iter().zip(&self.0) {
            ids.push((kind, resource.ready().await["status"]["uid"].as_str().expect("status has the uid").to_owned()));
        }
        ids.sort();
        ids
    }

    pub async fn condition(&self, kind: &str, value: &str, reason: &str) {
        for resource in &self.0 {
            resource.condition(kind, value, reason).await;
        }
    }

    pub async fn patch(&self, spec: Value) {
        for resource in &self.0 {
            resource.patch(json!({"spec": spec})).await;
        }
    }

    pub async fn force_sync(&self) {
        for resource in &self.0 {
            resource.force_sync().await;
        }
    }

    pub async fn delete(&self) {
        for resource in &self.0 {
            resource.delete().await;
        }
    }

    pub async fn gone(&self) {
        for resource in &self.0 {
            resource.gone().await;
        }
    }

    pub async fn remove(&self) {
        self.delete().await;
        self.gone().await;
    }

    pub async fn rip_out(&self) {
        for resource in &self.0 {
            resource.rip_out().await;
        }
    }
}

/// The sorted kinds and uids of all rules, dashboards and SLOs, but those that the SLO app made.
pub fn ids(grafana: &Grafana) -> Vec<(Kind, String)> {
    contents(grafana).into_keys().collect()
}

/// The objects of [`ids`]. A write changes a rule's `updated` or a dashboard's `version`.
pub fn contents(grafana: &Grafana) -> Contents {
    let of_kind = |kind: Kind| {
        let id = move |object: &Value| object[kind.id_field()].as_str().unwrap().to_owned();
        grafana.all(kind).into_iter().map(move |object| ((kind, id(&object)), object))
    };
    KINDS.into_iter().flat_map(of_kind).collect()
}

/// Asserts that each of these objects is still exactly as it was.
#[track_caller]
pub fn assert_untouched(grafana: &Grafana, before: &Contents) {
    for ((kind, uid), object) in before {
        assert_eq!(grafana.get(*kind, uid).as_ref(), Some(object), "{kind:?} {uid} was not ours to touch");
    }
}

/// What clients have ever deleted, sorted, without folders.
pub fn deleted(grafana: &Grafana) -> Vec<(Kind, String)> {
    let mut deleted: Vec<_> = grafana.deleted().into_iter().filter(|(kind, _)| *kind != Kind::Folder).collect();
    deleted.sort();
    deleted
}

/// Waits until Grafana holds exactly these objects.
pub async fn holds(grafana: &Grafana, wanted: &[(Kind, String)]) {
    let what = format!("Grafana to hold exactly {wanted:?}");
    wait::eventually(&what, async || if ids(grafana) == wanted { Ok(()) } else { Err(format!("{:?}", ids(grafana))) })
        .await;
}

/// Waits until a whole sweep has begun and ended on the one connection.
pub async fn a_sweep(operator: &Operator) {
    let done = || operator.log().matches("sweep done").count();
    let goal = done() + 2;
    wait::until("a sweep", || done() >= goal).await;
}

/// Makes an object of each kind as a person or another tool would, in the folder `payments`.
/// `labels` become a dashboard's tags.
pub fn seed(grafana: &Grafana, uid: &str, title: &str, labels: &[(&str, &str)]) -> Contents {
    let known = grafana.all(Kind::Folder).into_iter().find(|folder| folder["title"] == "payments");
    let folder =
        known.map_or_else(|| json!(grafana.seed(Kind::Folder, json!({"title": "payments"}))), |it| it["uid"].clone());
    let tags: Value = labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let pairs: Value = labels.iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
    let step = json!({"refId": "A", "datasourceUid": PROMETHEUS, "relativeTimeRange": {"from": 600, "to": 0}, "model": {"expr": "up"}});
    let rule = json!({
        "uid": uid, "title": title, "folderUID": folder, "ruleGroup": uid, "condition": "A", "data": [step],
        "noDataState": "NoData", "execErrState": "Error", "provenance": "api",
        "labels": labels.iter().copied().collect::<Value>(),
    });
    let slo = json!({
        "uuid": uid, "name": title, "description": "", "folder": {"uid": folder}, "labels": pairs,
        "objectives": [{"value": 0.99, "window": "28d"}],
        "query": {"type": "freeform", "freeform": {"query": "avg(rate(up[$__rate_interval]))"}},
    });
    grafana.seed(Kind::Rule, rule);
    grafana.seed(Kind::Dashboard, json!({"uid": uid, "title": title, "tags": tags, "folderUid": folder}));
    grafana.seed(Kind::Slo, slo);
    contents(grafana).into_iter().filter(|((_, id), _)| id == uid).collect()
}

/// Applies a Connection to `url` and its Secret, and gives the part of a spec that uses it.
pub async fn connection(kube: &Kube, name: &str, url: &str) -> Value {
    connection_as(kube, name, url, TOKEN).await
}

/// The same with another token.
pub async fn connection_as(kube: &Kube, name: &str, url: &str, token: &str) -> Value {
    kube.secret(name, &[("token", token)]).await;
    let auth = json!({"header": {"valueFrom": {"secretKeyRef": {"name": name, "key": "token"}}}});
    let spec = json!({"type": "grafana", "endpoint": {"value": url}, "auth": auth});
    kube.apply_value(
        &json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": {"name": name}, "spec": spec}),
    )
    .await;
    json!({"connectionRef": {"name": name}})
}
