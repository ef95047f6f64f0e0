//! Keeps the shared Secret, the CA bundle and the served certificate in step.
//!
//! Every replica does this, leader or not. Each write names the version that it read, so of two
//! replicas that race, one wins and the other takes its result.

use std::{collections::BTreeSet, time::Duration};

use bowline_engine::{Context, kubernetes::describe};
use jiff::Timestamp;
use k8s_openapi::{
    ByteString,
    api::{
        admissionregistration::v1::{ValidatingWebhookConfiguration, WebhookClientConfig},
        core::v1::Secret,
    },
};
use kube::{Api, api::PostParams};

use super::keyring::Keyring;
use crate::serving::tls::{self, ServedCertificate};

/// Also how long a bundle that a deployment tool wiped stays wiped.
const PERIOD: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("cannot {0}: {cause}", cause = describe(.1))]
    Kubernetes(String, Box<kube::Error>),
    #[error("ValidatingWebhookConfiguration {0:?} names no service or URL to make a certificate for")]
    NoHosts(String),
    #[error(
        "Secret {0:?} holds a certificate that is not Bowline's; name another in --webhook-secret, or mount it and pass --webhook-cert-path"
    )]
    Foreign(String),
    #[error(transparent)]
    Certificate(#[from] tls::Error),
}

pub(super) struct Renewer {
    configurations: Api<ValidatingWebhookConfiguration>,
    secrets: Api<Secret>,
    configuration: String,
    secret: String,
}

impl Renewer {
    pub fn new(context: &Context, configuration: String, secret: String) -> Self {
        Self {
            configurations: Api::all(context.client.clone()),
            secrets: Api::namespaced(context.client.clone(), &context.settings.operator_namespace),
            configuration,
            secret,
        }
    }

    /// Runs until dropped. While it fails, the last certificate stays in service.
    pub async fn run(&self, served: &ServedCertificate) {
        loop {
            let pause = match self.step(served).await {
                Ok(()) => PERIOD,
                Err(Error::Kubernetes(_, error)) if matches!(&*error, kube::Error::Api(status) if status.code == 409) => {
                    RETRY / 4
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot keep the webhook's certificate current");
                    if served.is_set() { PERIOD } else { RETRY }
                }
            };
            tokio::time::sleep(pause).await;
        }
    }

    async fn step(&self, served: &ServedCertificate) -> Result<(), Error> {
        let name = &self.configuration;
        let failed = |verb| {
            move |error| Error::Kubernetes(format!("{verb} ValidatingWebhookConfiguration {name:?}"), Box::new(error))
        };
        let mut configuration = self.configurations.get(name).await.map_err(failed("read"))?;
        let webhooks = configuration.webhooks.get_or_insert_default();
        let hosts: BTreeSet<_> = webhooks.iter().filter_map(|webhook| host(&webhook.client_config)).collect();
        if hosts.is_empty() {
            return Err(Error::NoHosts(name.clone()));
        }

        let keyring = self.keyring(&hosts).await?;
        let bundle = Some(ByteString(keyring.bundle().into_bytes()));
        if webhooks.iter().any(|webhook| webhook.client_config.ca_bundle != bundle) {
            for webhook in webhooks {
                webhook.client_config.ca_bundle.clone_from(&bundle);
            }
            self.configurations.replace(name, &params(), &configuration).await.map_err(failed("update"))?;
            tracing::info!(configuration = name, "updated the webhook's CA bundle");
        }
        // Last, so that a certificate is never served before it is trusted.
        Ok(keyring.serve_as(served)?)
    }

    async fn keyring(&self, hosts: &BTreeSet<String>) -> Result<Keyring, Error> {
        let name = &self.secret;
        let failed = |verb| move |error| Error::Kubernetes(format!("{verb} Secret {name:?}"), Box::new(error));
        let mut secret = self.secrets.get_opt(name).await.map_err(failed("read"))?.unwrap_or_default();
        let data = secret.data.get_or_insert_default();
        if Keyring::is_foreign(data) {
            return Err(Error::Foreign(name.clone()));
        }
        let stored = Keyring::from_data(data);
        let keyring = Keyring::renewed(stored.clone(), hosts, Timestamp::now()).map_err(tls::Error::from)?;
        if stored.as_ref() != Some(&keyring) {
            data.extend(keyring.to_data());
            secret.metadata.name = Some(name.clone());
            let written = match secret.metadata.resource_version {
                Some(_) => self.secrets.replace(name, &params(), &secret).await,
                None => self.secrets.create(&params(), &secret).await,
            };
            written.map_err(failed("write"))?;
            tracing::info!(secret = name, "issued a certificate for the webhook");
        }
        Ok(keyring)
    }
}

fn params() -> PostParams {
    PostParams { field_manager: Some("bowline".to_owned()), ..PostParams::default() }
}

/// The name under which the API server expects to find the webhook.
fn host(client: &WebhookClientConfig) -> Option<String> {
    if let Some(service) = &client.service {
        return Some(format!("{}.{}.svc", service.name, service.namespace));
    }
    let url = reqwest::Url::parse(client.url.as_deref()?).ok()?;
    Some(url.host_str()?.trim_matches(['[', ']']).to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn the_host_comes_from_the_service_or_the_url() {
        for (client, expected) in [
            (json!({"service": {"name": "hook", "namespace": "ops"}}), "hook.ops.svc"),
            (json!({"url": "https://[::1]:9443/validate"}), "::1"),
        ] {
            assert_eq!(host(&from_value(client).unwrap()).as_deref(), Some(expected));
        }
    }
}
