//! Runs docs/migrating.md as it is written, once for each replaced operator.

use std::collections::BTreeMap;

use bowline_testbed::{
    cluster::{Kube, Object, Sandbox, documents},
    fleet_management::{self, FleetManagement},
    grafana::{self, Grafana, Kind, PROMETHEUS},
    process::{Output, free_port},
    repository,
    server::Wire,
    signoz::{self, Generation, SigNoz, samples},
};
use serde_json::{Value, json};

use super::{
    guide,
    install::{assert_was_never_refused, empty_cluster, report_available, run_pod_in},
    pipeline, using,
};
use crate::support;

/// The fenced blocks of a language under the first heading that begins with `heading`.
fn blocks(heading: &str, language: &str) -> String {
    guide::blocks("docs/migrating.md", heading, language).concat()
}

/// A cluster that runs an old operator, and a person's shell.
struct Migration {
    sandbox: Sandbox,
    /// The guide's variables, as it sets them and as they come out.
    preamble: String,
    variables: BTreeMap<String, String>,
}

impl Migration {
    /// Installs what the guide's section names: the Deployment, and CRDs that store any field.
    async fn from(section: &str) -> Self {
        let sandbox = empty_cluster().await;
        sandbox.scratch().write("values.yaml", blocks(section, "yaml")).unwrap();
        std::os::unix::fs::symlink(repository::root().join("charts"), sandbox.scratch().path().join("charts")).unwrap();
        let mut this = Self { sandbox, preamble: blocks(section, "sh"), variables: BTreeMap::new() };
        let printed = this.shell("env -0").await.success().unwrap();
        this.variables =
            printed.split('\0').filter_map(|line| line.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect();

        let [group, namespace, name, release] =
            ["GROUP", "OLD_NAMESPACE", "OLD_DEPLOYMENT", "OLD_RELEASE"].map(|name| this.variables[name].as_str());
        let old = this.sandbox.create_namespace(namespace).await;
        let ours = documents(&this.sandbox.run(&["crds"], &[]).await.success().unwrap());
        let mut objects: Vec<_> = ours.iter().filter(|crd| crd["spec"]["group"] == group).map(old_crd).collect();
        let crds: String = objects.iter().map(|crd| format!("---\n{crd}\n")).collect();
        objects.push(old_deployment(name));
        let manifests: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
        if release.is_empty() {
            old.apply_all(&manifests).await;
        } else {
            std::fs::create_dir_all(this.sandbox.scratch().path().join("old/templates")).unwrap();
            this.sandbox.scratch().write("old/Chart.yaml", "{apiVersion: v2, name: old, version: 1.0.0}").unwrap();
            this.sandbox.scratch().write("old/templates/all.yaml", manifests).unwrap();
            this.shell(r#"helm install "$OLD_RELEASE" old -n "$OLD_NAMESPACE""#).await.success().unwrap();
        }
        this.sandbox.apply_crds(&crds).await;
        this
    }

    /// The old operator's namespace.
    fn old(&self) -> Kube {
        self.sandbox.within(&self.variables["OLD_NAMESPACE"])
    }

    /// Stores a resource as the old operator leaves it.
    async fn store(&self, mut manifest: Value, finalizers: &[&str], mut status: Value) -> Object {
        manifest["metadata"]["finalizers"] = json!(finalizers);
        let resource = self.sandbox.apply_value(&manifest).await;
        status["observedGeneration"] = 1.into();
        resource.patch_status(status).await;
        resource
    }

    async fn shell(&self, script: &str) -> Output {
        let script = format!("{}\n{script}", self.preamble);
        let mut shell = guide::shell(self.sandbox.scratch(), &[support::binary()], &script);
        shell.env("KUBECONFIG", self.sandbox.kubeconfig()).env("IMAGE", "example.test/bowline");
        Output::of(shell).await.unwrap()
    }

    async fn step(&self, number: u8) -> Output {
        self.shell(&blocks(&format!("{number}. "), "sh")).await
    }

    /// Does for Bowline's Deployment what its controller and a kubelet would. It never returns.
    async fn play_the_kubelet(&self) {
        let namespace = &self.variables["NAMESPACE"];
        let deployment = self.sandbox.within(namespace).object("apps/v1", "Deployment", "bowline");
        let mut pod = None;
        for generation in 1..=2 {
            let wanted = deployment.wait("to change", |it| it["metadata"]["generation"] == generation).await;
            if let Some(mut old) = pod.replace(run_pod_in(&self.sandbox, namespace, free_port(), &[]).await) {
                assert!(old.stop().await.success());
                assert_was_never_refused(&old);
            }
            report_available(&deployment, &wanted).await;
        }
        std::future::pending().await
    }

    /// Takes the six steps, and checks that `resource` ends up holding the old object `id`. Then
    /// deletes the resource.
    async fn run(&self, resource: &Object, id: &str, backend: &Wire) {
        let before = resource.get().await;
        resource.patch(json!({"spec": {"unheardOf": 1}})).await;
        // A sound one that is listed after it must not hide it.
        let metadata = json!({"name": "zz-sound", "namespace": resource.namespace()});
        let sound = json!({"apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, "spec": before["spec"]});
        let sound = self.sandbox.apply_value(&sound).await;
        let refused = self.step(1).await;
        sound.remove().await;
        assert!(refused.code == Some(1) && refused.stdout.contains("spec.unheardOf"), "{refused:?}");
        resource.patch(json!({"spec": {"unheardOf": null}})).await;
        self.add_old_webhook().await;

        let steps = async {
            for number in 1..=3 {
                self.step(number).await.success().unwrap();
            }
            let planned = resource.event("DryRun").await;
            let events = self.step(4).await.success().unwrap();
            assert!(events.contains(planned["message"].as_str().unwrap()), "{events}");
            let diff = self.shell("bowline diff live.json").await;
            assert!(diff.code == Some(1) && diff.stdout.contains(&resource.name), "{diff:?}");
            assert!(backend.writes().is_empty(), "{:?}", backend.writes());

            assert!(self.step(5).await.success().unwrap().contains(&resource.name));
            resource.wait("to hold its object", |it| it["status"]["remote"]["id"] == id).await;
            let after = resource.ready().await;
            assert_eq!(after["metadata"]["uid"], before["metadata"]["uid"]);
            assert_eq!(backend.writes().len(), 1, "{:?}", backend.writes());

            self.step(6).await.success().unwrap();
            let releases = self.shell("helm list --all-namespaces --short").await.success().unwrap();
            assert_eq!(releases.trim(), "bowline");
            resource.remove().await;
        };
        tokio::select! {
            () = steps => {}
            () = self.play_the_kubelet() => {}
        }
    }

    /// With the old operator stopped, this refuses every write to the group.
    async fn add_old_webhook(&self) {
        let name = &self.variables["OLD_WEBHOOK"];
        if name.is_empty() {
            return;
        }
        let rule = json!({
            "apiGroups": [self.variables["GROUP"]], "apiVersions": ["*"], "resources": ["*"], "operations": ["*"],
        });
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": name},
            "webhooks": [{
                "name": "old.example.test", "rules": [rule], "sideEffects": "None", "admissionReviewVersions": ["v1"],
                "clientConfig": {"service": {"namespace": self.old().namespace(), "name": "stopped"}},
            }],
        });
        self.sandbox.apply_value(&configuration).await;
    }
}

fn old_crd(ours: &Value) -> Value {
    let spec = &ours["spec"];
    json!({
        "apiVersion": ours["apiVersion"], "kind": ours["kind"], "metadata": {"name": ours["metadata"]["name"]},
        "spec": {
            "group": spec["group"], "scope": spec["scope"],
            "names": {"kind": spec["names"]["kind"], "plural": spec["names"]["plural"]},
            "versions": [{
                "name": "v1alpha1", "served": true, "storage": true, "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}

fn old_deployment(name: &str) -> Value {
    let labels = json!({"app": name});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "old"}]}});
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": labels}, "template": pod},
    })
}

#[tokio::test]
async fn the_guide_moves_in_from_grafana_cloud_operator() {
    let (migration, grafana) = (Migration::from("From grafana-cloud-operator").await, Grafana::cloud());
    let credentials = [("GRAFANA_CLOUD_URL", &*grafana.url()), ("GRAFANA_CLOUD_API_KEY", grafana::TOKEN)];
    migration.old().secret("grafana-operator-secret", &credentials).await;
    let folder = grafana.seed(Kind::Folder, json!({"title": "payments"}));
    let query = json!({
        "refId": "A", "datasourceUid": PROMETHEUS, "relativeTimeRange": {"from": 600, "to": 0},
        "model": {"expr": "vector(0)"},
    });
    let uid = grafana.seed(
        Kind::Rule,
        json!({
            "title": "Errors", "folderUID": folder, "ruleGroup": "old", "condition": "A", "data": [query],
            "noDataState": "NoData", "execErrState": "Error", "for": "0s", "provenance": "api",
            "labels": {"createdby": "operator", "cluster": "prod-eu"},
        }),
    );
    let manifest = support::grafana::manifest(Kind::Rule, "errors", "Errors");
    let rule = migration.store(manifest, &[], json!({"hash": "theirs"})).await;
    migration.run(&rule, &uid, grafana.wire()).await;
    assert_eq!(grafana.uids(Kind::Rule).len(), 0);
}

#[tokio::test]
async fn the_guide_moves_in_from_the_signoz_operator() {
    let (migration, server) = (Migration::from("From the SigNoz Operator").await, SigNoz::of(Generation::Newer));
    migration.old().secret(samples::PROVIDER, &[("api-key", signoz::API_KEY)]).await;
    let mut provider = samples::provider_config(&server.url());
    provider["kind"] = "ClusterProviderConfig".into();
    migration.sandbox.apply_value(&provider).await;

    let kind = signoz::Kind::Dashboard;
    let body = samples::body(kind, "overview", "kept");
    let id = server.person().create(kind, &body).await;
    let manifest = samples::manifest(kind, "overview", samples::Form::Typed, &body);
    let manifest = using(manifest, "ClusterProviderConfig", samples::PROVIDER);
    let status = json!({"signozResource": {"id": id}, "observedHash": "theirs"});
    let dashboard = migration.store(manifest, &["resources.signoz.io/finalizer"], status).await;
    migration.run(&dashboard, &id, server.wire()).await;
    assert_eq!(server.rows(kind).len(), 0);
}

#[tokio::test]
async fn the_guide_moves_in_from_fleet_management_operator() {
    let (migration, stack) = (Migration::from("From fleet-management-operator").await, FleetManagement::start());
    let credentials =
        [("base-url", &*stack.url()), ("username", fleet_management::USERNAME), ("token", fleet_management::PASSWORD)];
    migration.old().secret("credentials", &credentials).await;

    let manifest = pipeline("logs", "v1");
    let edited = pipeline("logs", "edited")["spec"]["contents"].take();
    let id = stack.put_pipeline(json!({"name": "logs", "contents": edited, "matchers": ["env=test"], "enabled": true}));
    let finalizers = ["pipeline.fleetmanagement.grafana.com/finalizer"];
    let logs = migration.store(manifest, &finalizers, json!({"id": id})).await;
    migration.run(&logs, &id, stack.server().wire()).await;
    assert_eq!(stack.pipelines().len(), 0);
}
