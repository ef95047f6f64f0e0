//! Keeps a discovery from lending its author the operator's rights in another namespace.

use async_trait::async_trait;
use bowline_engine::{Context, Failure, Finding, Guard, registry::Admission};
use k8s_openapi::api::{
    authentication::v1::UserInfo,
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
};
use kube::{Api, api::PostParams};

use crate::GROUP;

pub(super) struct CrossNamespace;

#[async_trait]
impl Guard for CrossNamespace {
    async fn admit(&self, context: &Context, request: Admission<'_>) -> Vec<Finding> {
        let children = match request.kind.name() {
            "PipelineDiscovery" => "pipelines",
            "CollectorDiscovery" => "collectors",
            _ => return Vec::new(),
        };
        let target = request.new.spec["targetNamespace"].as_str().unwrap_or_default();
        let unchanged = request.old.is_some_and(|old| old.spec == request.new.spec);
        if target.is_empty() || target == request.new.namespace() || unchanged {
            return Vec::new();
        }
        let message = match may_create(context, request.user, children, target).await {
            Ok(true) => return Vec::new(),
            Ok(false) => format!(
                "{:?} may not create {children} in namespace {target:?}, so may not have a discovery create them there; get that right or remove the field",
                request.user.username.as_deref().unwrap_or_default()
            ),
            Err(failure) => format!("{failure}; try again"),
        };
        vec![Finding::error("spec.targetNamespace", message)]
    }
}

async fn may_create(context: &Context, user: &UserInfo, plural: &str, namespace: &str) -> Result<bool, Failure> {
    let review = SubjectAccessReview {
        spec: SubjectAccessReviewSpec {
            user: user.username.clone(),
            uid: user.uid.clone(),
            groups: user.groups.clone(),
            extra: user.extra.clone(),
            resource_attributes: Some(ResourceAttributes {
                verb: Some("create".to_owned()),
                group: Some(GROUP.to_owned()),
                resource: Some(plural.to_owned()),
                namespace: Some(namespace.to_owned()),
                ..ResourceAttributes::default()
            }),
            ..SubjectAccessReviewSpec::default()
        },
        ..SubjectAccessReview::default()
    };
    let answer = Api::all(context.client.clone()).create(&PostParams::default(), &review).await;
    let answer = answer.map_err(|error| Failure::kubernetes("check the author's rights", &error))?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}
