//! What the tests share. The harness itself is `bowline_testbed::cluster`.

pub mod grafana;

use std::path::Path;

use bowline_testbed::{
    cluster::{Sandbox, documents},
    control_plane::ControlPlane,
    repository,
};

/// The binary under test.
pub fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_bowline"))
}

/// Namespaces of its own for one test, in the shared cluster, with the CRDs of `backends`.
pub async fn sandbox(backends: &[&str]) -> Sandbox {
    Sandbox::new(&ControlPlane::shared().await, binary(), backends).await
}

/// The same in a cluster of its own, which costs seconds of CPU. It has no other CRDs.
pub async fn exclusive(backends: &[&str]) -> Sandbox {
    Sandbox::new(&ControlPlane::exclusive().await, binary(), backends).await
}

/// Gives the sandbox's operator the cluster-wide rights that the chart renders with `rbac.readWorkloads`.
pub async fn let_read_workloads(sandbox: &Sandbox) {
    let (chart, namespace) = (repository::root().join("charts/bowline"), sandbox.operator_namespace());
    let values =
        format!("clusterId=a,fullnameOverride={namespace}-w,serviceAccount.name=bowline,rbac.readWorkloads=true");
    let args = ["template", chart.to_str().unwrap(), "-n", &namespace, "--set", &values, "-s", "templates/rbac.yaml"];
    for object in documents(&sandbox.tool("helm", &args).await.success().unwrap()) {
        if object["metadata"]["name"].as_str().unwrap().ends_with("-cluster") {
            sandbox.apply_value(&object).await;
        }
    }
}
