//! `spec.workloadRef`: the workload that an alert is about, wherever its manifest lives.

use std::fmt;
use std::time::Duration;

use k8s_openapi::api::rbac::v1::PolicyRule;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::kind::controls::{LONGEST, parse_duration};
use crate::kind::rights::right;
use crate::kind::schema::{self, DURATION_PATTERN};
use crate::{Key, KindId, Resource};

const DEFAULT_GRACE: Duration = Duration::from_secs(24 * 3600);

/// Each kind that a reference may name, with its API group and its plural.
const KINDS: [(&str, &str, &str); 6] = [
    ("Deployment", "apps", "deployments"),
    ("StatefulSet", "apps", "statefulsets"),
    ("DaemonSet", "apps", "daemonsets"),
    ("CronJob", "batch", "cronjobs"),
    ("Job", "batch", "jobs"),
    ("Service", "", "services"),
];

/// The rights that following any workload takes. They must be cluster-wide: a namespace takes its
/// RoleBindings with it, and the workloads in it would then be unknown instead of gone.
pub fn rights() -> Vec<PolicyRule> {
    KINDS.iter().map(|(_, group, plural)| right(group, &[plural], &["get", "list", "watch"])).collect()
}

/// The workload that a resource names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkloadRef {
    /// An index into [`KINDS`], since every resource with a reference keeps one in memory.
    kind: usize,
    pub key: Key,
    /// How long the workload may be gone before the object is paused.
    pub grace: Duration,
}

impl WorkloadRef {
    pub fn of(resource: &Resource) -> Option<Self> {
        let given = resource.spec.get("workloadRef")?;
        let namespace = given["namespace"].as_str().unwrap_or(resource.namespace());
        Some(Self {
            kind: KINDS.iter().position(|(kind, ..)| given["kind"] == *kind)?,
            key: Key::new(namespace, given["name"].as_str()?),
            // The schema has checked its form, so one that cannot be read is too long to count.
            grace: given["grace"].as_str().map_or(DEFAULT_GRACE, |text| parse_duration(text).unwrap_or(LONGEST)),
        })
    }

    pub fn kind(&self) -> KindId {
        let (kind, group, plural) = KINDS[self.kind];
        KindId::new(group, "v1", kind, plural, true)
    }
}

impl fmt::Display for WorkloadRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", KINDS[self.kind].0, self.key)
    }
}

/// Adds `workloadRef` to the spec, and its clock to the status.
pub(super) fn add_to(crd: &mut CustomResourceDefinition) {
    schema::extend(crd, "spec", spec_schema(), |_| {});
    schema::extend(crd, "status", status_schema(), |_| {});
}

/// The field that a spec gains.
fn spec_schema() -> Value {
    json!({"workloadRef": {
        "type": "object",
        "description": "The workload that this is about. While it is gone the resource is `Stale`, and after `grace` its alerts are paused. Nothing is deleted.",
        "required": ["kind", "name"],
        "properties": {
            "kind": {"type": "string", "enum": KINDS.map(|(kind, ..)| kind), "description": "Its kind."},
            "name": {"type": "string", "maxLength": 253, "pattern": "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", "description": "Its name."},
            "namespace": {"type": "string", "maxLength": 63, "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", "description": "Its namespace. By default this resource's."},
            "grace": {"type": "string", "maxLength": 64, "pattern": DURATION_PATTERN, "description": "How long it may be gone before the alerts are paused, such as `168h`. By default `24h`."},
        },
    }})
}

/// The field that a status gains.
fn status_schema() -> Value {
    json!({"missingWorkload": {
        "type": "object",
        "description": "Set while the workload in `spec.workloadRef` is gone.",
        "properties": {
            "name": {"type": "string", "description": "Its kind, namespace and name."},
            "since": {"type": "string", "format": "date-time", "description": "When it was first found gone."},
            "paused": {"type": "boolean", "description": "Whether the alerts have been paused for it."},
        },
    }})
}
