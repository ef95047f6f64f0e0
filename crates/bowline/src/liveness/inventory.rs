//! The names by which telemetry may know what runs in a cluster.

use std::collections::BTreeSet;

use bowline_engine::Failure;
use bowline_engine::kubernetes::list_paged;
use bowline_engine::registry::right;
use bowline_prometheus::selectors::{Term, Wanted};
use k8s_openapi::api::rbac::v1::PolicyRule;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind};
use serde_json::{Value, json};

use crate::manifest::is_dns_subdomain;

const PAGE: u32 = 250;
const KINDS: [(&str, &str); 8] = [
    ("", "Namespace"),
    ("", "Service"),
    ("", "Pod"),
    ("apps", "Deployment"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("batch", "CronJob"),
    ("batch", "Job"),
];
/// Labels and annotations from which collectors take a service's name.
const NAMING_KEYS: [&str; 6] = [
    "app",
    "k8s-app",
    "app.kubernetes.io/name",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/component",
    "resource.opentelemetry.io/service.name",
];

/// What a label of a selector names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Cluster,
    Namespace,
    /// A service or a workload. They share one set of names, as they do in most telemetry.
    Workload,
    /// A source whose name people choose freely, so that the cluster's lacking it proves nothing.
    Target,
}

impl Subject {
    pub fn of(label: &str) -> Option<Self> {
        let label = label.replace('.', "_");
        let label = ["exported_", "k8s_", "kubernetes_", "kube_", "destination_", "source_"]
            .iter()
            .find_map(|prefix| label.strip_prefix(prefix))
            .unwrap_or(&label);
        Some(match label.strip_suffix("_name").unwrap_or(label) {
            "cluster" | "cluster_id" => Self::Cluster,
            "namespace" | "workload_namespace" => Self::Namespace,
            "service" | "workload" | "deployment" | "statefulset" | "daemonset" | "cronjob" => Self::Workload,
            "app" | "pod" | "container" => Self::Target,
            "job" if label == "job" => Self::Target,
            _ => return None,
        })
    }
}

/// Whether the cluster has what a term selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
    Unknown,
}

#[derive(Debug, Default)]
pub struct Inventory {
    pub namespaces: BTreeSet<String>,
    pub workloads: BTreeSet<String>,
}

impl Inventory {
    /// The rights that [`Inventory::add`] needs, cluster-wide.
    pub fn rights() -> Vec<PolicyRule> {
        KINDS.iter().map(|(group, kind)| right(group, &[&format!("{}s", kind.to_lowercase())], &["list"])).collect()
    }

    /// Adds a cluster's names. A list that fails is an error: it never means "absent".
    pub async fn add(&mut self, client: &kube::Client) -> anyhow::Result<()> {
        for (group, kind) in KINDS {
            let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(group, "v1", kind));
            let api = Api::<DynamicObject>::all_with(client.clone(), &resource);
            let listed = list_paged(&api, PAGE, |object| self.learn(kind, &json!(object))).await;
            listed.map_err(|error| Failure::kubernetes(format!("list {}", resource.plural), &error))?;
        }
        Ok(())
    }

    fn learn(&mut self, kind: &str, object: &Value) {
        let name = object["metadata"]["name"].as_str().unwrap_or_default().to_owned();
        if kind == "Namespace" {
            self.namespaces.insert(name);
            return;
        }
        let templates = [object, &object["spec"]["template"], &object["spec"]["jobTemplate"]["spec"]["template"]];
        let mut names = vec![name.as_str()];
        for template in templates {
            let metadata = &template["metadata"];
            for key in NAMING_KEYS {
                names.extend(["labels", "annotations"].iter().filter_map(|map| metadata[map][key].as_str()));
            }
            names.extend(items(&metadata["ownerReferences"]).filter_map(|owner| owner["name"].as_str()));
            for container in items(&template["spec"]["containers"]) {
                names.extend(container["name"].as_str());
                names.extend(items(&container["env"]).filter_map(service_name));
            }
        }
        self.workloads.extend(names.into_iter().map(str::to_lowercase));
    }

    pub fn presence(&self, subject: Subject, term: &Term) -> Presence {
        let names = match subject {
            Subject::Cluster => return Presence::Unknown,
            Subject::Namespace => &self.namespaces,
            Subject::Workload | Subject::Target => &self.workloads,
        };
        let (found, could_be_ours) = match &term.wanted {
            Wanted::Templated => return Presence::Unknown,
            Wanted::OneOf(values) => {
                // Meshes and ingresses write `cart.shop.svc.cluster.local` and `shop/cart`.
                let known = |value: &String| {
                    let own = value.split('.').next().into_iter().chain(value.rsplit('/').next());
                    own.chain([value.as_str()]).any(|name| names.contains(&name.to_lowercase()))
                };
                (values.iter().any(known), values.iter().all(|value| is_dns_subdomain(value)))
            }
            Wanted::Pattern(pattern, _) => {
                // A workload scaled to zero has no pods, so try the names that they would have.
                let forms = ["", "-0", "-x2x9k", "-5d8f7c9b6d-x2x9k"];
                let found = names.iter().any(|name| forms.iter().any(|form| term.accepts(&format!("{name}{form}"))));
                (
                    found,
                    !pattern.contains(|c: char| c.is_ascii_uppercase() || "/@_ ".contains(c))
                        && !pattern.contains(r"\."),
                )
            }
        };
        match (found, could_be_ours && subject != Subject::Target) {
            (true, _) => Presence::Present,
            (false, true) => Presence::Absent,
            (false, false) => Presence::Unknown,
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The service name that an environment variable gives to OpenTelemetry.
fn service_name(variable: &Value) -> Option<&str> {
    let value = variable["value"].as_str()?;
    match variable["name"].as_str()? {
        "OTEL_SERVICE_NAME" => Some(value),
        "OTEL_RESOURCE_ATTRIBUTES" => value.split(',').find_map(|pair| pair.trim().strip_prefix("service.name=")),
        _ => None,
    }
}
