//! `bowline rbac`: prints the operator's rights.

use std::process::ExitCode;
use std::time::Duration;

use bowline_engine::controls::parse_duration;
use bowline_engine::{Registry, workload};
use k8s_openapi::api::rbac::v1::PolicyRule;
use serde_json::{Value, json};

use crate::flags::{BackendFlags, tidy};
use crate::help;
use crate::liveness::Inventory;
use crate::rbac::Rights;
use crate::terminal;

const GROUP: &str = "rbac.authorization.k8s.io";

/// The flags of `bowline rbac`.
#[derive(clap::Args)]
#[command(after_help = help::RBAC)]
pub struct Args {
    /// The operator's namespace
    #[arg(long, short, default_value = "bowline-system")]
    namespace: String,

    /// The operator's service account
    #[arg(long, value_name = "NAME", default_value = "bowline")]
    service_account: String,

    /// Grant rights on namespaced kinds only in these namespaces and the operator's
    #[arg(long, value_name = "NAMESPACE,...", value_delimiter = ',')]
    watch_namespaces: Vec<String>,

    /// Let it read the workloads that spec.workloadRef names, in all namespaces
    #[arg(long)]
    read_workloads: bool,

    /// As for `run`; above 0, it may list namespaces, services, pods and workloads in all namespaces
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = parse_duration)]
    stale_check_interval: Duration,

    /// `yaml` prints roles and bindings; `json` prints the bare rules, by where they are needed
    #[arg(long, short, value_name = "FORMAT", default_value = "yaml", value_parser = ["yaml", "json"])]
    output: String,

    #[command(flatten)]
    backends: BackendFlags,
}

/// Prints the rights that these flags call for.
pub fn run(args: &Args, registry: &Registry) -> anyhow::Result<ExitCode> {
    let rights = Rights::of(registry)
        .with(if args.read_workloads { workload::rights() } else { Vec::new() })
        .with(if args.stale_check_interval.is_zero() { Vec::new() } else { Inventory::rights() });
    if args.output == "json" {
        terminal::print(&format!("{:#}\n", json!(rights)))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut watched = tidy(&args.watch_namespaces);
    let mut objects = vec![
        args.grant("cluster", None, &rights.cluster),
        args.grant("operator", Some(&args.namespace), &rights.operator),
    ];
    if watched.is_empty() {
        objects.push(args.grant("watched", None, &rights.watched));
    } else {
        watched.push(args.namespace.clone());
        watched.sort();
        watched.dedup();
        objects.extend(watched.iter().map(|namespace| args.grant("watched", Some(namespace), &rights.watched)));
    }
    for object in objects.iter().flatten() {
        terminal::print(&format!("---\n{}", serde_saphyr::to_string(object)?))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// A role and its binding, in `namespace` or cluster-wide.
    fn grant(&self, what: &str, namespace: Option<&String>, rules: &[PolicyRule]) -> [Value; 2] {
        let name = format!("bowline:{}:{what}", self.namespace);
        let (kind, metadata) = match namespace {
            Some(namespace) => ("Role", json!({ "name": name, "namespace": namespace })),
            None => ("ClusterRole", json!({ "name": name })),
        };
        let version = format!("{GROUP}/v1");
        [
            json!({ "apiVersion": version, "kind": kind, "metadata": metadata, "rules": rules }),
            json!({
                "apiVersion": version,
                "kind": format!("{kind}Binding"),
                "metadata": metadata,
                "roleRef": { "apiGroup": GROUP, "kind": kind, "name": name },
                "subjects": [{ "kind": "ServiceAccount", "name": self.service_account, "namespace": self.namespace }],
            }),
        ]
    }
}
