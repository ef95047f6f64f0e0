//! The CRDs and objects of Cluster API, Rancher and Rancher Fleet.
//!
//! None of their controllers runs here, so a test makes the objects that they would.

use serde_json::{Value, json};

use crate::{cluster::Kube, repository};

pub const RANCHER_FLEET: &str = "fleet.cattle.io/v1alpha1";
pub const MANAGEMENT: &str = "management.cattle.io/v3";
pub const CLASS_NAME: &str = "cluster-api.cattle.io/clusterclass-name";
pub const CLASS_NAMESPACE: &str = "cluster-api.cattle.io/clusterclass-namespace";

/// A version of Cluster API's `Cluster`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1Beta1,
    V1Beta2,
}

impl Version {
    fn name(self) -> &'static str {
        match self {
            Self::V1Beta1 => "v1beta1",
            Self::V1Beta2 => "v1beta2",
        }
    }

    pub fn api_version(self) -> String {
        format!("cluster.x-k8s.io/{}", self.name())
    }

    /// Installs the real CRDs from `../shared`, or schemaless ones of the same names without it.
    pub async fn install_crds(self, kube: &Kube) {
        let real = repository::shared("specs/crds");
        let clusters = if self == Self::V1Beta1 { "v1beta1-only/" } else { "" };
        for (folder, api_version, kind, plural) in [
            (clusters, self.api_version().as_str(), "Cluster", "clusters"),
            ("", "cluster.x-k8s.io/v1beta2", "ClusterClass", "clusterclasses"),
            ("", MANAGEMENT, "Cluster", "clusters"),
            ("", RANCHER_FLEET, "Cluster", "clusters"),
            ("", RANCHER_FLEET, "ClusterGroup", "clustergroups"),
            ("", RANCHER_FLEET, "BundleNamespaceMapping", "bundlenamespacemappings"),
            ("", RANCHER_FLEET, "HelmOp", "helmops"),
        ] {
            let (group, version) = api_version.split_once('/').expect("a group and a version");
            let text = match &real {
                Some(real) => std::fs::read_to_string(real.join(format!("{folder}{group}_{plural}.yaml")))
                    .expect("a readable CRD"),
                None => schemaless(group, version, kind, plural).to_string(),
            };
            kube.install_crds(&text).await;
        }
    }

    /// A `spec.topology` of this class.
    pub fn topology(self, class_namespace: &str, class: &str) -> Value {
        match self {
            Self::V1Beta1 => json!({"class": class, "classNamespace": class_namespace, "version": "v1.34.1"}),
            Self::V1Beta2 => json!({"classRef": {"name": class, "namespace": class_namespace}, "version": "v1.34.1"}),
        }
    }

    /// A Cluster API cluster.
    pub fn cluster(self, namespace: &str, name: &str, class_namespace: &str, class: &str) -> Value {
        json!({
            "apiVersion": self.api_version(),
            "kind": "Cluster",
            "metadata": {"namespace": namespace, "name": name},
            "spec": {"paused": false, "topology": self.topology(class_namespace, class)},
        })
    }

    /// The status that says whether a cluster's API server is up.
    pub fn status(self, up: bool) -> Value {
        match self {
            Self::V1Beta1 => json!({"conditions": [{
                "type": "ControlPlaneInitialized",
                "status": if up { "True" } else { "False" },
                "lastTransitionTime": "2026-01-01T00:00:00Z",
            }]}),
            Self::V1Beta2 => json!({"initialization": {"controlPlaneInitialized": up}}),
        }
    }
}

/// The management cluster that Turtles makes when it imports `owner_namespace/owner`.
pub fn management_cluster(name: &str, owner_namespace: &str, owner: &str, workspace: &str) -> Value {
    let labels = json!({
        "cluster-api.cattle.io/capi-cluster-owner": owner,
        "cluster-api.cattle.io/capi-cluster-owner-ns": owner_namespace,
        "cluster-api.cattle.io/owned": "",
    });
    json!({
        "apiVersion": MANAGEMENT,
        "kind": "Cluster",
        "metadata": {"name": name, "labels": labels},
        "spec": {"fleetWorkspaceName": workspace},
    })
}

/// The Rancher Fleet cluster that Rancher makes for the management cluster `name`.
pub fn rancher_fleet_cluster(name: &str, workspace: &str) -> Value {
    json!({
        "apiVersion": RANCHER_FLEET,
        "kind": "Cluster",
        "metadata": {"namespace": workspace, "name": name, "labels": {"management.cattle.io/cluster-name": name}},
        "spec": {"kubeConfigSecret": format!("{name}-kubeconfig")},
    })
}

pub(crate) fn schemaless(group: &str, version: &str, kind: &str, plural: &str) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": if group == "management.cattle.io" { "Cluster" } else { "Namespaced" },
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}
