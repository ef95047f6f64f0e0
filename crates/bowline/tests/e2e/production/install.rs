//! Installing, upgrading and uninstalling, each in a cluster of its own.
//!
//! No pod runs there, so the tests play the kubelet: they start the binary with the installed
//! Deployment's arguments and service account.

use bowline_testbed::{
    cluster::{Object, Operator, Sandbox, documents},
    control_plane::ControlPlane,
    grafana::{self, Grafana, Kind},
    process::free_port,
    repository, wait,
};
use k8s_openapi::ByteString;
use serde_json::{Value, json};

use super::{assert_serves_webhook, chart::arguments, dashboard, shipped, trusting};
use crate::support;

pub(super) const NAMESPACE: &str = "bowline-system";
/// A release is stored in one Secret, which holds at most 1 MiB.
const RELEASE_LIMIT: usize = 1 << 20;

const OLD_CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: grafanadashboards.monitoring.grafana-operator.io}
spec:
  group: monitoring.grafana-operator.io
  names: {kind: GrafanaDashboard, plural: grafanadashboards}
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

pub(super) async fn empty_cluster() -> Sandbox {
    // Otherwise the API server would dial the webhook Service's cluster IP, which is not ours.
    let plane = ControlPlane::start(&["--enable-aggregator-routing=true"]).await.unwrap();
    Sandbox::new(&plane, support::binary(), &[]).await
}

/// Runs Helm with these flags and values.
pub(super) async fn helm(sandbox: &Sandbox, verb: &str, values: &[&str]) {
    let chart = repository::root().join("charts/bowline");
    let mut args = vec![verb, "bowline", "--namespace", NAMESPACE];
    if verb != "uninstall" {
        args.extend([chart.to_str().unwrap(), "--set=clusterId=prod"]);
    }
    args.extend(
        values.iter().flat_map(|value| if value.starts_with("--") { vec![*value] } else { vec!["--set", value] }),
    );
    let output = sandbox.tool("helm", &args).await;
    assert!(output.code == Some(0) && !output.stderr.contains("PodSecurity"), "{output:?}");
    if verb != "uninstall" {
        all_served(sandbox).await;
    }
}

/// Waits for every CRD, as Helm does only with `--wait`.
pub(super) async fn all_served(sandbox: &Sandbox) {
    for crd in crds(sandbox).await {
        sandbox.served(crd["metadata"]["name"].as_str().unwrap()).await;
    }
}

/// Starts the Deployment's container on loopback, with its webhook on `port`.
async fn run_pod(sandbox: &Sandbox, port: u16, env: &[(&str, &str)]) -> Operator {
    run_pod_in(sandbox, NAMESPACE, port, env).await
}

pub(super) async fn run_pod_in(sandbox: &Sandbox, namespace: &str, port: u16, env: &[(&str, &str)]) -> Operator {
    let deployment = [sandbox.within(namespace).object("apps/v1", "Deployment", "bowline").get().await];
    let account = deployment[0]["spec"]["template"]["spec"]["serviceAccountName"].as_str().unwrap();
    let mut pod = sandbox.operator().bare().in_namespace(namespace).service_account(account).envs(env.iter().copied());
    for (flag, value) in arguments(&deployment).iter().map(|arg| arg.split_once('=').unwrap()) {
        pod = pod.flag(flag, value);
    }
    let pod = pod.without("health-probe-bind-address").flag("metrics-bind-address", "127.0.0.1:0");
    pod.flag("webhook-bind-address", "127.0.0.1").flag("webhook-port", &port.to_string()).start().await
}

/// Writes the status that the Deployment's controller would, once the pods of `wanted` are ready.
pub(super) async fn report_available(deployment: &Object, wanted: &Value) {
    let count = &wanted["spec"]["replicas"];
    let status = json!({
        "observedGeneration": wanted["metadata"]["generation"],
        "replicas": count, "updatedReplicas": count, "readyReplicas": count, "availableReplicas": count,
        "conditions": [
            {"type": "Available", "status": "True"},
            {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
        ],
    });
    deployment.patch_status(status).await;
}

pub(super) fn assert_was_never_refused(operator: &Operator) {
    let refused: Vec<_> = operator.kube_calls().into_iter().filter(|call| call.status == 403).collect();
    assert!(refused.is_empty(), "{refused:?}");
}

pub(super) fn decoded(base64: &Value) -> Vec<u8> {
    serde_json::from_value::<ByteString>(base64.clone()).unwrap().0
}

/// Calls the webhook as the API server would: by its Service's name, trusting its CA bundle.
async fn assert_webhook_is_trusted(sandbox: &Sandbox, port: u16) {
    let configuration = sandbox.object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "bowline");
    let configuration = configuration.get().await;
    let config = &configuration["webhooks"][0]["clientConfig"];
    let service = sandbox.within(NAMESPACE).object("v1", "Service", config["service"]["name"].as_str().unwrap());
    assert_eq!(service.get().await["spec"]["ports"][0]["targetPort"], "webhook");
    let host = format!("{}.{NAMESPACE}.svc", service.name);
    let client = trusting(&decoded(&config["caBundle"])).resolve(&host, ([127, 0, 0, 1], port).into());
    assert_serves_webhook(&client.build().unwrap(), &format!("https://{host}:{port}")).await;
}

pub(super) async fn crds(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.list("apiextensions.k8s.io/v1", "CustomResourceDefinition").await
}

async fn assert_namespace_roles_cover_the_safe_kinds(sandbox: &Sandbox) {
    for role in ["view", "edit"] {
        let binding = json!({
            "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": role},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
            "subjects": [{"kind": "User", "name": role}],
        });
        sandbox.apply_value(&binding).await;
    }
    for (user, question, expected) in [
        ("view", "list grafanadashboards", "yes"),
        ("edit", "create rules.resources.signoz.io", "yes"),
        ("view", "create grafanadashboards", "no"),
        ("view", "get notificationchannels", "no"),
        ("edit", "create users.resources.signoz.io", "no"),
        ("edit", "create clusterconnections", "no"),
        ("edit", "patch grafanadashboards --subresource=status", "no"),
    ] {
        let args: Vec<_> = ["auth", "can-i", "--as", user].into_iter().chain(question.split(' ')).collect();
        wait::eventually(&format!("{user}: {question}: {expected}"), async || {
            let answer = sandbox.tool("kubectl", &args).await;
            (answer.stdout.trim() == expected).then_some(()).ok_or(format!("{answer:?}"))
        })
        .await;
    }
}

#[tokio::test]
async fn helm_installs_upgrades_and_uninstalls_without_losing_anything() {
    let (sandbox, grafana, port) = (empty_cluster().await, Grafana::cloud(), free_port());
    let restricted = json!({"name": NAMESPACE, "labels": {"pod-security.kubernetes.io/warn": "restricted"}});
    sandbox.apply_value(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": restricted})).await;
    let system = sandbox.within(NAMESPACE);
    let (url, token) = (format!("grafana.url={}", grafana.url()), format!("grafana.token={}", grafana::TOKEN));

    // As a replaced operator left it: a CRD of its own making, with a resource.
    sandbox.apply_crds(OLD_CRD).await;
    let resource = sandbox.apply_value(&dashboard("overview")).await;

    helm(&sandbox, "install", &[&url, &token, "signoz.enabled=false", "--take-ownership", "--force-conflicts"]).await;
    assert!(crds(&sandbox).await.iter().all(|crd| crd["spec"]["group"] != "resources.signoz.io"));
    let mut pod = run_pod(&sandbox, port, &[]).await;
    resource.ready().await;
    assert_webhook_is_trusted(&sandbox, port).await;
    assert!(pod.stop().await.success());
    grafana.clear_calls();

    // An upgrade mends a CRD that is out of date, and keeps what the operator wrote.
    let crd = sandbox.object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "grafanaslos.monitoring.grafana-operator.io",
    );
    let names = crd.get().await["spec"]["names"].clone();
    crd.patch(json!({"spec": {"names": {"categories": null}}})).await;
    let certificate = system.object("v1", "Secret", "bowline-webhook-tls");
    let issued = certificate.get().await["data"].clone();
    helm(
        &sandbox,
        "upgrade",
        &[&url, &token, "networkPolicy.enabled=true", "fleetManagement.controllers.collector=true"],
    )
    .await;
    assert_eq!(crd.get().await["spec"]["names"], names);
    assert!(issued.is_object() && certificate.get().await["data"] == issued);
    let all_crds = documents(&sandbox.run(&["crds"], &[]).await.success().unwrap()).len();
    assert_eq!(crds(&sandbox).await.len(), all_crds);
    let release = system.object("v1", "Secret", "sh.helm.release.v1.bowline.v2").get().await;
    let size = decoded(&release["data"]["release"]).len();
    assert!(size < RELEASE_LIMIT * 3 / 4, "the release takes {size} bytes, which leaves little room for new kinds");

    let mut pod = run_pod(&sandbox, port, &[]).await;
    resource.force_sync().await;
    assert_webhook_is_trusted(&sandbox, port).await;
    assert_namespace_roles_cover_the_safe_kinds(&sandbox).await;
    assert!(pod.stop().await.success());
    assert_was_never_refused(&pod);

    helm(&sandbox, "uninstall", &[]).await;
    assert!(system.list("apps/v1", "Deployment").await.is_empty());
    assert!(sandbox.list("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration").await.is_empty());
    let kept = crds(&sandbox).await;
    assert!(kept.len() == all_crds && kept.iter().all(|crd| crd["metadata"]["deletionTimestamp"].is_null()));
    resource.ready().await;

    // Installed again, here for one namespace, it carries on where it stopped.
    helm(
        &sandbox,
        "install",
        &[&url, &token, "signoz.enabled=false", &format!("watchNamespaces={{{}}}", sandbox.id())],
    )
    .await;
    let mut pod = run_pod(&sandbox, port, &[]).await;
    resource.force_sync().await;
    assert_eq!((grafana.writes().len(), grafana.uids(Kind::Dashboard)), (0, vec!["overview".to_owned()]));
    resource.remove().await;
    assert!(grafana.uids(Kind::Dashboard).is_empty());
    assert_was_never_refused(&pod);

    // A command run in the pod has its variables and its account, but none of its arguments.
    let orphan = sandbox.apply_value(&dashboard("orphan")).await;
    orphan.ready().await;
    pod.kill();
    orphan.rip_out().await;
    let deployment = system.object("apps/v1", "Deployment", "bowline").get().await;
    let variables = deployment["spec"]["template"]["spec"]["containers"][0]["env"].as_array().unwrap().iter();
    let mut env: Vec<_> = variables.map(|it| (it["name"].as_str().unwrap(), it["value"].as_str().unwrap())).collect();
    env.push(("KUBECONFIG", pod.kubeconfig().to_str().unwrap()));
    sandbox.run(&["sweep", "--yes"], &env).await.success().unwrap();
    assert!(grafana.uids(Kind::Dashboard).is_empty());
}

#[tokio::test]
async fn the_plain_manifests_give_an_operator_that_outlasts_the_api_server_and_leaves_cleanly() {
    let (sandbox, grafana, port) = (empty_cluster().await, Grafana::cloud(), free_port());
    let manifests = sandbox.scratch().write("install.yaml", shipped("deploy/install.yaml")).unwrap();
    let applied = sandbox.tool("kubectl", &["apply", "--server-side", "-f", manifests.to_str().unwrap()]).await;
    assert_eq!((applied.code, applied.stderr.as_str()), (Some(0), ""));
    all_served(&sandbox).await;
    let credentials = [("GRAFANA_CLOUD_URL", &*grafana.url()), ("GRAFANA_CLOUD_API_KEY", grafana::TOKEN)];
    sandbox.within(NAMESPACE).secret("bowline-grafana", &credentials).await;

    // What the ConfigMap would hold. No argument in the file may override it.
    let settings = [
        ("BOWLINE_CLUSTER_ID", "from-the-configmap"),
        ("BOWLINE_LEADER_ELECTION_RENEW_DEADLINE", "4s"),
        ("BOWLINE_DEFAULT_RESOURCES_RETRY_INTERVAL", "1s"),
    ];
    let mut pod = run_pod(&sandbox, port, &settings).await;
    let resource = sandbox.apply_value(&dashboard("overview")).await;
    resource.ready().await;
    assert!(grafana.get(Kind::Dashboard, "overview").unwrap()["tags"].to_string().contains("from-the-configmap"));
    assert_was_never_refused(&pod);

    sandbox.plane().stop_api_server();
    pod.logged(r#""writing":false"#).await;
    sandbox.plane().start_api_server().await.unwrap();
    grafana.remove(Kind::Dashboard, "overview");
    resource.annotate("force-sync", "after the outage").await;
    wait::until("the dashboard to be made again", || grafana.get(Kind::Dashboard, "overview").is_some()).await;
    resource.force_sync().await;
    assert!(pod.exit_status().is_none());

    // The way out that keeps the remote objects: all CRDs at once, while the operator runs.
    let printed = sandbox.scratch().write("crds.yaml", sandbox.run(&["crds"], &[]).await.success().unwrap()).unwrap();
    sandbox.tool("kubectl", &["delete", "-f", printed.to_str().unwrap()]).await.success().unwrap();
    assert!(crds(&sandbox).await.is_empty());
    assert_eq!(grafana.uids(Kind::Dashboard), ["overview"]);
}
