//! The validating webhook, for the kinds of all backends. Every replica serves it.

mod certificate;
mod configuration;
mod keyring;
mod review;

use std::{path::PathBuf, sync::Arc};

use bowline_engine::Context;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

pub use self::configuration::webhooks;
use crate::serving::{
    server::{self, BindAddress},
    tls::{self, ServedCertificate},
};

/// Where Go operators find a mounted certificate when no flag names one.
const CONVENTIONAL_CERT_PATH: &str = "/tmp/k8s-webhook-server/serving-certs";

/// Settings for the webhook. It is served if it has a source for its certificate.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "admission")]
#[command(next_help_heading = "Admission webhook")]
pub struct Flags {
    /// Serve the webhook with a certificate of the operator's own making, and keep the CA bundle
    /// of this ValidatingWebhookConfiguration current
    #[arg(long, value_name = "NAME")]
    webhook_configuration: Option<String>,

    /// The Secret through which replicas share that certificate [default: <configuration>-tls]
    #[arg(long, value_name = "NAME", requires = "webhook_configuration")]
    webhook_secret: Option<String>,

    /// Serve the webhook with the certificate in this folder instead, following its changes
    #[arg(long, value_name = "FOLDER")]
    webhook_cert_path: Option<String>,

    /// The certificate's file in that folder
    #[arg(long, value_name = "FILE", default_value = "tls.crt")]
    webhook_cert_name: String,

    /// The key's file in that folder
    #[arg(long, value_name = "FILE", default_value = "tls.key")]
    webhook_cert_key: String,

    /// The webhook's port
    #[arg(long, value_name = "PORT", default_value_t = 9443)]
    webhook_port: u16,

    /// The address that the webhook listens on [default: all]
    #[arg(long, value_name = "HOST")]
    webhook_bind_address: Option<String>,
}

/// Charts pass an empty value for a setting that is off.
fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.is_empty())
}

impl Flags {
    fn cert_folder(&self) -> Option<PathBuf> {
        let conventional = || {
            let folder = PathBuf::from(CONVENTIONAL_CERT_PATH);
            let wanted = given(&self.webhook_configuration).is_none();
            (wanted && folder.join(&self.webhook_cert_name).is_file()).then_some(folder)
        };
        given(&self.webhook_cert_path).map(PathBuf::from).or_else(conventional)
    }

    fn address(&self) -> BindAddress {
        match given(&self.webhook_bind_address) {
            Some(host) => BindAddress::Host(host.to_owned(), self.webhook_port),
            None => BindAddress::Any(self.webhook_port),
        }
    }
}

/// Why the webhook cannot start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The port is not to be had.
    #[error("the webhook cannot listen on {0}: {1}; choose another --webhook-port")]
    Bind(BindAddress, std::io::Error),
    /// The given certificate is unusable.
    #[error("the webhook has no certificate: {0}; check --webhook-cert-path")]
    Certificate(tls::Error),
}

/// A webhook that is listening but not yet answering.
pub struct Webhook {
    listener: TcpListener,
    acceptor: TlsAcceptor,
    served: Arc<ServedCertificate>,
    renewer: Option<certificate::Renewer>,
    context: Arc<Context>,
}

impl Webhook {
    /// Takes the port, unless `flags` leave the webhook off.
    pub async fn bind(flags: &Flags, http2: bool, context: Arc<Context>) -> Result<Option<Self>, Error> {
        let (served, renewer) = if let Some(folder) = flags.cert_folder() {
            let (cert, key) = (folder.join(&flags.webhook_cert_name), folder.join(&flags.webhook_cert_key));
            (ServedCertificate::from_files(cert, key).await.map_err(Error::Certificate)?, None)
        } else if let Some(configuration) = given(&flags.webhook_configuration) {
            let secret = given(&flags.webhook_secret).map_or_else(|| format!("{configuration}-tls"), str::to_owned);
            let renewer = certificate::Renewer::new(&context, configuration.to_owned(), secret);
            (Arc::default(), Some(renewer))
        } else {
            let guarded = context.registry.backends().iter().filter(|backend| !backend.guards.is_empty());
            for backend in guarded {
                tracing::warn!(
                    backend = backend.name,
                    "the webhook is off, so nothing checks who writes what; pass --webhook-configuration or --webhook-cert-path"
                );
            }
            return Ok(None);
        };
        let acceptor = served.acceptor(http2).map_err(Error::Certificate)?;
        let address = flags.address();
        let listener = address.bind().await.map_err(|cause| Error::Bind(address.clone(), cause))?;
        tracing::info!(%address, "serving the webhook");
        Ok(listener.map(|listener| Self { listener, acceptor, served, renewer, context }))
    }

    /// What it serves. The replica is ready once that [is set](ServedCertificate::is_set).
    pub fn identity(&self) -> Arc<ServedCertificate> {
        self.served.clone()
    }

    /// Answers until `stop`, then finishes the reviews in progress.
    pub async fn serve(self, stop: CancellationToken) {
        let renewing = stop.run_until_cancelled(async {
            if let Some(renewer) = &self.renewer {
                renewer.run(&self.served).await;
            }
        });
        let serving = server::serve(self.listener, Some(self.acceptor), review::router(self.context), stop.clone());
        tokio::join!(renewing, serving);
    }
}
