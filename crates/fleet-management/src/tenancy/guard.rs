//! Holds each write to the TenantPolicies of its author. Whatever cannot be looked up denies.

use std::collections::BTreeMap;

use async_trait::async_trait;
use bowline_engine::placeholders::Placeholders;
use bowline_engine::{Context, Failure, Finding, Guard, Key, KindId, Resource, registry::Admission};
use k8s_openapi::api::authentication::v1::{SelfSubjectReview, UserInfo};
use kube::{Api, api::PostParams};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::OnceCell;

use super::{rules::Confinement, spec::TenantPolicySpec};
use crate::{
    NAME,
    client::{Client, Rpc},
    matcher::ID_KEY,
    metrics::Metrics,
};

const GET_COLLECTOR: Rpc = Rpc::read("collector.v1.CollectorService/GetCollector");

type Attributes = BTreeMap<String, String>;

pub(super) struct Tenants {
    metrics: Metrics,
    operator: OnceCell<Option<String>>,
}

#[async_trait]
impl Guard for Tenants {
    async fn admit(&self, context: &Context, request: Admission<'_>) -> Vec<Finding> {
        if !request.kind.namespaced {
            return Vec::new();
        }
        // A tenant is judged by what its placeholders come to.
        let here = Placeholders::within(request.new, &context.identity);
        let (new, old) = (here.resource(request.new), request.old.map(|old| here.resource(old)));
        let refusal = self.refusal(context, Admission { new: &new, old: old.as_deref(), ..request }).await;
        let refusal = refusal.unwrap_or_else(|failure| Some(format!("TenantPolicies cannot be checked: {failure}")));
        Vec::from_iter(refusal.map(|message| Finding::error("spec", message)))
    }
}

impl Tenants {
    pub fn new(metrics: Metrics) -> Self {
        Self { metrics, operator: OnceCell::new() }
    }

    async fn refusal(&self, context: &Context, request: Admission<'_>) -> Result<Option<String>, Failure> {
        if self.is_operator(context, request.user).await {
            return Ok(None);
        }
        let tenant = confinement(context, request.user, request.new.namespace()).await?;
        if tenant.is_empty() {
            return Ok(None);
        }
        let kind = request.kind.name();
        // The stored object counts too, or a tenant could take another's by editing it into theirs.
        let stored = |old: &Resource| {
            tenant
                .check_reach(kind, &old.spec)
                .map_err(|problem| format!("the stored object is not the tenant's: {problem}"))
        };
        let mut verdict = tenant
            .check_reach(kind, &request.new.spec)
            .and_then(|()| request.old.map_or(Ok(()), stored))
            .and_then(|()| Confinement::check_adoption(kind, request.new, request.old));
        if kind == "Collector" {
            let elsewhere = request.old.filter(|old| old.spec["connectionRef"] != request.new.spec["connectionRef"]);
            for collector in std::iter::once(request.new).chain(elsewhere) {
                let id = collector.spec["id"].as_str().unwrap_or_default();
                let attributes = self.attributes(context, collector, id).await?;
                verdict = verdict.and_then(|()| tenant.check_collector(id, attributes.as_ref()));
            }
        }
        Ok(verdict.err().map(|problem| tenant.refusal(&problem)))
    }

    /// A policy on a wide group such as `system:serviceaccounts` must not stop the operator from
    /// keeping its children.
    async fn is_operator(&self, context: &Context, user: &UserInfo) -> bool {
        let ask = async || {
            let api = Api::all(context.client.clone());
            let review = api.create(&PostParams::default(), &SelfSubjectReview::default()).await?;
            kube::Result::<_>::Ok(review.status.and_then(|status| status.user_info?.username))
        };
        self.operator.get_or_try_init(ask).await.is_ok_and(|name| name.is_some() && *name == user.username)
    }

    /// A collector's attributes as the service matches on them; `None` if it is not registered.
    ///
    /// They are read live because a resource's status may be stale, and a new one has none.
    async fn attributes(
        &self,
        context: &Context,
        resource: &Resource,
        id: &str,
    ) -> Result<Option<Attributes>, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Collector {
            id: String,
            #[serde(default)]
            local_attributes: Attributes,
            #[serde(default)]
            remote_attributes: Attributes,
        }
        let backend =
            context.registry.backend(NAME).ok_or_else(|| Failure::invalid("Fleet Management is turned off"))?;
        let client = Client::new(context.connections.resolve(backend, resource, None).await?, &self.metrics);
        match client.call::<Collector>(GET_COLLECTOR, &json!({"id": id})).await {
            Ok(Collector { id, local_attributes: mut attributes, remote_attributes }) => {
                attributes.extend(remote_attributes);
                attributes.insert(ID_KEY.to_owned(), id);
                Ok(Some(attributes))
            }
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// Reads the policies live, so that one holds from the moment it is applied, on every replica.
async fn confinement(context: &Context, user: &UserInfo, namespace: &str) -> Result<Confinement, Failure> {
    let mut policies = Vec::new();
    context.cluster.list(&super::kind(), &mut |policy| policies.push(policy)).await?;
    let mut labels = None;
    let mut confinement = Confinement::default();
    for policy in policies {
        let spec: TenantPolicySpec = policy.spec_as()?;
        if !spec.binds(user) {
            continue;
        }
        if labels.is_none() {
            labels = Some(namespace_labels(context, namespace).await?);
        }
        if labels.as_ref().is_some_and(|labels| spec.covers(labels)) {
            confinement.add(policy.name(), &spec);
        }
    }
    Ok(confinement)
}

async fn namespace_labels(context: &Context, name: &str) -> Result<Attributes, Failure> {
    let kind = KindId::new("", "v1", "Namespace", "namespaces", false);
    let namespace = context.cluster.get(&kind, &Key::new("", name)).await?;
    let namespace = namespace.ok_or_else(|| Failure::waiting(format!("namespace {name:?} does not exist")))?;
    Ok(namespace.metadata.labels.unwrap_or_default())
}
