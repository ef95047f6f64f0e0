//! What the chart renders. No cluster is needed.

use std::{collections::BTreeSet, process::Command};

use bowline_testbed::{cluster::documents, process::Output, repository, tools};
use serde_json::Value;

use crate::support;

/// Runs `helm template` with a `--set` for each word of `values`.
pub(super) async fn template(values: &str) -> Output {
    let mut helm = Command::new(tools::find("helm").unwrap());
    helm.current_dir(repository::root());
    helm.args(["template", "bowline", "charts/bowline", "--namespace=system", "--kube-version=1.30.0"]);
    helm.args(
        ["clusterId=test", "crds.install=false"]
            .into_iter()
            .chain(values.split_whitespace())
            .map(|value| format!("--set={value}")),
    );
    Output::of(helm).await.unwrap()
}

pub(super) async fn render(values: &str) -> Vec<Value> {
    documents(&template(values).await.success().unwrap())
}

/// The operator's arguments in rendered or installed objects, less `run`.
pub(super) fn arguments(objects: &[Value]) -> Vec<&str> {
    let deployment = objects.iter().find(|object| object["kind"] == "Deployment").unwrap();
    let args = deployment["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
    assert_eq!(args[0], "run");
    args[1..].iter().map(|arg| arg.as_str().unwrap()).collect()
}

async fn bowline(args: &[&str]) -> String {
    let mut command = Command::new(support::binary());
    command.env_clear().args(args);
    Output::of(command).await.unwrap().success().unwrap()
}

/// Rules as single rights: `verb group/resource name`.
fn rights(rules: &Value) -> BTreeSet<String> {
    let mut rights = BTreeSet::new();
    for rule in rules.as_array().into_iter().flatten() {
        let words = |field: &str| {
            rule[field].as_array().map_or(vec![""], |words| words.iter().filter_map(Value::as_str).collect())
        };
        for group in words("apiGroups") {
            for resource in words("resources") {
                for name in words("resourceNames") {
                    rights.extend(words("verbs").iter().map(|verb| format!("{verb} {group}/{resource} {name}")));
                }
            }
        }
    }
    rights
}

fn role<'a>(objects: &'a [Value], name: &str) -> Vec<&'a Value> {
    objects.iter().filter(|object| object["metadata"]["name"] == name && object.get("rules").is_some()).collect()
}

#[tokio::test]
async fn the_chart_grants_exactly_what_its_arguments_need() {
    let switches = [
        "grafana.enabled",
        "signoz.enabled",
        "fleetManagement.controllers.pipeline",
        "fleetManagement.controllers.pipelineDiscovery",
        "fleetManagement.controllers.remoteAttributePolicy",
        "fleetManagement.controllers.externalAttributeSync",
        "fleetManagement.authorizeCrossNamespaceDiscovery",
        "clusterApi.clusterGroups",
        "clusterApi.templateValues",
    ];
    let collectors = ["", "collector=true", "collector=true,fleetManagement.controllers.collectorDiscovery=true"];
    let taken = bowline(&["rbac", "--help"]).await;
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let mut values: Vec<_> = switches.iter().map(|switch| format!("{switch}={}", random.bool())).collect();
        values.push(format!("clusterApi.mode={}", ["off", "rancher", "standalone"][round % 3]));
        values.extend(
            random.choice(collectors).filter(|on| !on.is_empty()).map(|on| format!("fleetManagement.controllers.{on}")),
        );
        values.push(format!("extraArgs[0]=--enable-tenant-policy-enforcement={}", random.bool()));
        // The process's own rights are no concern of `bowline rbac`.
        values.push("replicas=1 leaderElection.enabled=false metrics.enabled=false webhook.enabled=false".into());
        let objects = render(&values.join(" ")).await;

        let mut args = vec!["rbac", "--output=json"];
        args.extend(arguments(&objects).into_iter().filter(|arg| taken.contains(arg.split('=').next().unwrap())));
        let needed: Value = serde_json::from_str(&bowline(&args).await).unwrap();
        for scope in ["cluster", "watched", "operator"] {
            let granted: BTreeSet<_> =
                role(&objects, &format!("bowline-{scope}")).iter().flat_map(|role| rights(&role["rules"])).collect();
            let needed = rights(&needed[scope]);
            let differing: Vec<_> = granted.symmetric_difference(&needed).collect();
            assert!(differing.is_empty(), "{scope} with {values:?}: {differing:?}");
        }
    }
}

#[tokio::test]
async fn listing_namespaces_leaves_no_cluster_wide_access_to_secrets() {
    let objects = render("watchNamespaces={a,b} fleetManagement.controllers.externalAttributeSync=true").await;
    let watched = role(&objects, "bowline-watched");
    let namespaces: BTreeSet<_> = watched.iter().map(|role| role["metadata"]["namespace"].as_str()).collect();
    assert_eq!(namespaces, [Some("a"), Some("b"), Some("system")].into());
    assert!(rights(&watched[0]["rules"]).contains("get /secrets "));
    for role in objects.iter().filter(|object| object["kind"] == "ClusterRole") {
        assert!(
            !rights(&role["rules"]).iter().any(|right| right.contains("/secrets") || right.contains('*')),
            "{role}"
        );
    }
    let webhooks = objects.iter().find_map(|object| object["webhooks"].as_array()).unwrap();
    for webhook in webhooks {
        assert_eq!(
            webhook["namespaceSelector"]["matchExpressions"][0]["values"],
            serde_json::json!(["a", "b", "system"])
        );
    }
}

#[tokio::test]
async fn the_binary_accepts_what_every_value_renders() {
    let objects = render(
        r"previousClusterIds={old,older} watchNamespaces={a} defaultConnectionNamespaces={a} dryRun=true sweep.limit=1000000
          sweep.interval=0 grafana.existingSecret=grafana grafana.clusterLabel=site fleetManagement.existingSecret=stack
          fleetManagement.externalSources.allow={10.1.0.0/16,cmdb.example} fleetManagement.externalSources.secretSelector=a=b
          clusterApi.mode=standalone clusterApi.clusterSelector=env=prod clusterApi.classNamespaces={classes}
          clusterApi.agent.namespace=agent clusterApi.agent.env.NO_PROXY=a\,b clusterApi.agent.tolerations={a:NoSchedule,b}
          metrics.certificateSecret=tls webhook.certManager.enabled=true extraArgs={--log-level=debug,--enable-http2}",
    )
    .await;
    let args = arguments(&objects);
    for expected in ["--sweep-limit=1000000", "--capi-agent-env=NO_PROXY=a,b", "--previous-cluster-ids=old,older"] {
        assert!(args.contains(&expected), "{args:?}");
    }
    assert!(!args.contains(&"--log-level=info"));
    bowline(&[&["run", "--describe"], &args[..]].concat()).await;
}

#[tokio::test]
async fn values_that_cannot_work_are_refused_by_name() {
    for (values, named) in [
        ("clusterId=", "clusterId is required"),
        ("image.repository=", "image.repository is empty"),
        ("image.repository=null", "image.repository is empty"),
        ("image.repository=registry.example.com:5000/bowline:1.0", "image.repository has a tag"),
        ("grafana.existingSecrets=x", "existingSecrets"),
        ("reconcile.interval=1d", "interval"),
        ("leaderElection.enabled=false", "replicas=1"),
        ("grafana.url=https://grafana.example", "grafana.token"),
        ("fleetManagement.enforceTenantPolicies=true webhook.enabled=false", "webhook.enabled"),
        ("grafana.enabled=false signoz.enabled=false fleetManagement.enabled=false", "no backend is on"),
    ] {
        let output = template(values).await;
        assert!(output.code != Some(0) && output.stderr.contains(named), "{values}: {}", output.stderr);
    }
}
