//! The service account, rights and arguments that the Helm chart gives an operator.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Sandbox, documents};
use crate::{process::Output, random_name, repository, tools};

/// The name of the operator's service account.
pub(super) const ACCOUNT: &str = "bowline";

/// The chart's arguments that a test must be able to leave out, or that suit only a pod.
const NOT_INHERITED: [&str; 6] =
    ["backends", "capi-fleet", "cluster-id", "health-probe-bind-address", "metrics-bind-address", "operator-namespace"];

type Settings = BTreeMap<String, String>;

/// The variable that stands in for a flag, without its prefix.
pub(super) fn variable(flag: &str) -> String {
    flag.replace('-', "_").to_uppercase()
}

/// Flags as arguments.
pub(super) fn arguments(flags: &Settings) -> Vec<String> {
    flags.iter().map(|(name, value)| format!("--{name}={value}")).collect()
}

/// Creates the account in `namespace` with the rights that a user with these settings gets, and
/// gives the chart's arguments that the settings do not replace.
pub(super) async fn install(sandbox: &Sandbox, namespace: &str, flags: &Settings, env: &Settings) -> Vec<String> {
    if !tools::is_available("helm") {
        install_without_helm(sandbox, namespace, flags).await;
        return Vec::new();
    }
    let flag_of = |name: &String| Some(name.strip_prefix("BOWLINE_")?.replace('_', "-").to_lowercase());
    let mut wanted: Settings = env.iter().filter_map(|(name, value)| Some((flag_of(name)?, value.clone()))).collect();
    wanted.extend(flags.clone());
    let file = format!("values-{}.json", random_name(5));
    let file = sandbox.scratch.write(&file, values(namespace, &wanted).to_string()).expect("a writable folder");
    let paths = [repository::root().join("charts/bowline"), file];
    let [chart, file] = paths.each_ref().map(|path| path.to_str().expect("a path in UTF-8"));
    let rendered =
        sandbox.tool("helm", &["template", "bowline", chart, "--namespace", namespace, "--values", file]).await;

    let mut args = Value::Null;
    for mut object in documents(&rendered.success().expect("the chart renders")) {
        match object["kind"].as_str().unwrap_or_default() {
            "Deployment" => args = object["spec"]["template"]["spec"]["containers"][0]["args"].take(),
            "Secret" | "ServiceAccount" | "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding" => {
                sandbox.apply_value(&object).await;
            }
            _ => {}
        }
    }
    let inherited = |arg: &&str| {
        let Some((name, _)) = arg.trim_start_matches('-').split_once('=') else { return false };
        let by_variable = env.keys().any(|set| set.ends_with(&variable(name)));
        !(NOT_INHERITED.contains(&name) || flags.contains_key(name) || by_variable)
    };
    let args = args.as_array().expect("the chart has a Deployment with arguments");
    args.iter().filter_map(Value::as_str).filter(inherited).map(str::to_owned).collect()
}

/// The chart's values for one process outside a pod. Its rights follow its arguments.
fn values(namespace: &str, flags: &Settings) -> Value {
    let list = |name: &str| flags.get(name).map(|list| list.split(',').filter(|it| !it.is_empty()).collect::<Vec<_>>());
    let runs = |backend| list("backends").is_none_or(|backends| backends.contains(&backend));
    let only_by_name = if list("backends").is_some() && runs("cluster-api") { "rancher" } else { "off" };
    json!({
        "clusterId": "testbed",
        // The names of cluster-wide objects must differ between installs.
        "fullnameOverride": namespace,
        "serviceAccount": {"name": ACCOUNT},
        "watchNamespaces": list("watch-namespaces").unwrap_or_default(),
        "grafana": {"enabled": runs("grafana")},
        "signoz": {"enabled": runs("signoz")},
        "fleetManagement": {"enabled": runs("fleet-management")},
        "clusterApi": {"mode": only_by_name},
        "replicas": 1,
        "leaderElection": {"enabled": false},
        "crds": {"install": false},
        "rbac": {"aggregate": {"enabled": false}},
        "webhook": {"enabled": flags.contains_key("webhook-configuration")},
        "metrics": {"enabled": flags.contains_key("metrics-bind-address")},
        "extraArgs": arguments(flags),
    })
}

/// The same rights from `bowline rbac`, so that the demo runs on an envtest release.
async fn install_without_helm(sandbox: &Sandbox, namespace: &str, flags: &Settings) {
    let kube = sandbox.within(namespace);
    kube.apply_value(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": ACCOUNT}})).await;
    let mut command = sandbox.command();
    command.args(["rbac", "--namespace", namespace, "--service-account", ACCOUNT]);
    command.envs(flags.iter().map(|(flag, value)| (format!("BOWLINE_{}", variable(flag)), value)));
    let printed = Output::of(command).await.and_then(Output::success);
    kube.apply_all(&printed.expect("bowline rbac works")).await;
}
