//! Checks the cluster's side: the operator, the CRDs and the webhook.

use std::sync::Arc;

use bowline_engine::kubernetes::describe;
use bowline_engine::registry::Registered;
use bowline_engine::{Backend, KindId, Registry, Resource};
use k8s_openapi::api::admissionregistration::v1::ValidatingWebhookConfiguration;
use kube::api::{Api, ListParams, PostParams};
use serde_json::{Value, json};

use super::Report;
use crate::commands::installed::Installed;
use crate::commands::link::Link;
use crate::terminal::count;

/// Gives the backends whose CRDs are installed. `named` says that `--backends` asks for them all.
pub async fn check(report: &mut Report, link: &Link, installed: &Result<Installed, String>, named: bool) -> Registry {
    let context = &link.context;
    match context.client.apiserver_version().await {
        Ok(version) => {
            report.ok("Kubernetes", format!("{}, cluster id {:?}", version.git_version, context.identity.cluster_id))
        }
        Err(error) => {
            report.warn("Kubernetes", format!("its version is not known: {}", describe(&error)), "check the kubeconfig")
        }
    }
    operator(report, installed);
    let mut served = Vec::new();
    for backend in context.registry.backends() {
        if crds(report, link, backend, named).await {
            served.push(backend.name);
        }
    }
    let served = context.registry.only(|backend| served.contains(&backend.name));
    if served.kinds().is_empty() && !named {
        report.fail(
            "CRDs",
            "none is installed",
            "install the chart, or: bowline crds | kubectl apply --server-side -f -",
        );
    } else if !served.kinds().is_empty() {
        webhook(report, link, &served).await;
    }
    served
}

fn operator(report: &mut Report, installed: &Result<Installed, String>) {
    let deployment = match installed {
        Ok(installed) => &installed.deployment,
        Err(why) => {
            return report.warn(
                "operator",
                why,
                "install the chart; if the operator runs elsewhere, pass its --cluster-id and --operator-namespace",
            );
        }
    };
    let (key, available) = (deployment.key(), deployment.status["availableReplicas"].as_u64().unwrap_or_default());
    if available == 0 {
        let fix = format!(
            "kubectl -n {0} describe deployment {1}; kubectl -n {0} logs deployment/{1}",
            key.namespace, key.name
        );
        report.fail("operator", format!("Deployment {key} has no available replica"), &fix);
    } else {
        report.ok(
            "operator",
            format!("Deployment {key} has {available} of {} replicas available", deployment.spec["replicas"]),
        );
    }
}

/// Whether the backend is in use.
async fn crds(report: &mut Report, link: &Link, backend: &Arc<Backend>, named: bool) -> bool {
    let name = format!("{} CRDs", backend.name);
    let api = link.context.cluster.api(
        &KindId::new("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false),
        "",
    );
    let own = link.context.registry.only(|other| other.name == backend.name);
    let (mut missing, mut stale, mut in_use) = (Vec::new(), Vec::new(), false);
    let wanted: Vec<_> = own.kinds().iter().filter(|known| known.kind.enabled).collect();
    for known in &wanted {
        let id = &known.kind.id;
        match api.get_opt(&id.full_name()).await {
            Ok(None) => missing.push(id.name()),
            Ok(Some(crd)) => {
                in_use |= backend.kinds.iter().any(|kind| kind.id == *id);
                stale.extend((!is_current(known, &crd)).then(|| id.name()));
            }
            Err(error) => {
                report.warn(
                    &name,
                    format!("they cannot be read: {}", describe(&error)),
                    "run doctor as someone who may get customresourcedefinitions",
                );
                return false;
            }
        }
    }
    let fix = format!(
        "upgrade the chart, or: bowline crds --backends {} | kubectl apply --server-side --force-conflicts -f -",
        backend.name
    );
    match (missing.as_slice(), stale.as_slice()) {
        _ if wanted.is_empty() => return named,
        _ if !in_use && !named => report.fact(&name, "not installed, so this backend is off"),
        ([], []) => report.ok(&name, format!("{} installed and current", wanted.len())),
        ([], _) => report.fail(
            &name,
            format!("these differ from this version's, and may drop its fields: {}", stale.join(", ")),
            &fix,
        ),
        _ => report.fail(&name, format!("these are missing: {}", missing.join(", ")), &fix),
    }
    in_use
}

fn is_current(known: &Registered, installed: &Resource) -> bool {
    let schema = |spec: &Value| spec["versions"][0]["schema"].clone();
    let differences = bowline_engine::compare::differences(&schema(&json!(known.crd().spec)), &schema(&installed.spec));
    // The API server leaves out what is false by default.
    differences.iter().all(|difference| difference.observed.is_none() && difference.desired == Some(false.into()))
}

async fn webhook(report: &mut Report, link: &Link, served: &Registry) {
    let configurations = match Api::<ValidatingWebhookConfiguration>::all(link.context.client.clone())
        .list(&ListParams::default())
        .await
    {
        Ok(list) => list.items,
        Err(error) => {
            return report.warn(
                "webhook",
                format!("it cannot be looked up: {}", describe(&error)),
                "run doctor as someone who may list validatingwebhookconfigurations",
            );
        }
    };
    let hooks: Vec<_> = configurations.into_iter().flat_map(|configuration| configuration.webhooks).flatten().collect();
    let covers = |id: &KindId| {
        let rules = hooks.iter().flat_map(|hook| &hook.rules).flatten();
        rules.into_iter().any(|rule| {
            rule.api_groups.iter().flatten().any(|group| *group == id.api.group)
                && rule.resources.iter().flatten().any(|plural| *plural == id.api.plural)
        })
    };
    let covered: Vec<_> = served.kinds().iter().map(|known| &known.kind).filter(|kind| covers(&kind.id)).collect();
    if covered.is_empty() {
        let (detail, fix) =
            ("none is configured, so some mistakes show only in status", "set webhook.enabled in the chart");
        return match served.backends().iter().any(|backend| !backend.guards.is_empty()) {
            true => report.warn("webhook", format!("{detail}, and no author's rights are checked"), fix),
            false => report.warn("webhook", detail, fix),
        };
    }
    let Some((kind, spec)) = covered.iter().find_map(|kind| Some((&kind.id, kind.tooling().refused_spec()?))) else {
        return report.ok("webhook", format!("configured for {}", count(covered.len(), "kind")));
    };
    let mut probe = Resource {
        api_version: kind.api.api_version.clone(),
        kind: kind.name().to_owned(),
        spec,
        ..Resource::default()
    };
    probe.metadata.generate_name = Some("bowline-doctor-".to_owned());
    let dry_run = PostParams { dry_run: true, ..PostParams::default() };
    let fix = "check that the operator is ready and that the API server can reach its webhook Service and trusts its caBundle";
    match link
        .context
        .cluster
        .api(kind, &link.namespace)
        .create(&dry_run, &probe)
        .await
        .map_err(|error| describe(&error))
    {
        Err(said) if said.contains("denied the request") => report.ok(
            "webhook",
            format!("configured for {}, and refuses a bad one in a dry run", count(covered.len(), "kind")),
        ),
        Err(said) if said.contains("failed calling webhook") => report.fail("webhook", said, fix),
        Err(said) => report.warn(
            "webhook",
            format!("it could not be tried: {said}"),
            "pass -n with a namespace in which you may create resources",
        ),
        Ok(_) => {
            report.fail("webhook", format!("it is configured, but let a bad {} through in a dry run", kind.name()), fix)
        }
    }
}
