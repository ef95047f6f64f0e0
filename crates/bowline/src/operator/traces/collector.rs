//! The connection to the collector. The OTLP library encodes, compresses and retries.

use std::{sync::Arc, time::Duration};

use bowline_engine::http::{Tls, client_builder, install_crypto};
use hyper_util::client::{
    legacy::connect::{HttpConnector, proxy::Tunnel},
    proxy::matcher::Matcher,
};
use opentelemetry::KeyValue;
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig, WithHttpConfig, WithTonicConfig};
use opentelemetry_sdk::{
    Resource,
    error::OTelSdkError,
    trace::{SpanData, SpanExporter as _},
};
use parking_lot::Mutex;
use tonic::{
    metadata::MetadataMap,
    transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity},
};

use super::settings::Settings;

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub(super) struct Collector {
    exporter: SpanExporter,
    timeout: Duration,
    unreachable: Arc<Mutex<Option<String>>>,
}

impl Collector {
    /// Connects only when there is something to export.
    pub(super) fn new(settings: &Settings) -> Result<Self, Cause> {
        let unreachable = Arc::new(Mutex::new(None));
        let mut exporter = if settings.grpc {
            SpanExporter::builder()
                .with_tonic()
                .with_channel(channel(settings)?)
                .with_metadata(MetadataMap::from_headers(settings.headers.clone()))
                .with_timeout(settings.timeout)
                .build()?
        } else {
            SpanExporter::builder()
                .with_http()
                .with_http_client(Http { client: http_client(settings)?, unreachable: unreachable.clone() })
                .with_protocol(Protocol::HttpBinary)
                .with_endpoint(settings.url.as_str())
                .with_timeout(settings.timeout)
                .build()?
        };
        let attributes = settings.resource.iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        exporter.set_resource(&Resource::builder_empty().with_attributes(attributes).build());
        Ok(Self { exporter, timeout: settings.timeout, unreachable })
    }

    /// Sends one batch, with retries. The error holds neither the URL nor the collector's words,
    /// since either may hold a credential.
    pub(super) async fn export(&self, batch: Vec<SpanData>) -> Result<(), String> {
        let outcome = tokio::time::timeout(self.timeout, self.exporter.export(batch)).await;
        match (outcome, self.unreachable.lock().take()) {
            (Ok(Ok(())), _) => Ok(()),
            (_, Some(cause)) => Err(format!("cannot reach the trace collector: {cause}")),
            (Ok(Err(OTelSdkError::InternalFailure(message))), None) => Err(message),
            (Ok(Err(error)), None) => Err(error.to_string()),
            (Err(_), None) => Err(format!("the trace collector did not answer within {:?}", self.timeout)),
        }
    }
}

fn channel(settings: &Settings) -> Result<Channel, Cause> {
    install_crypto();
    let mut endpoint =
        Endpoint::from_shared(settings.url.origin().ascii_serialization())?.connect_timeout(settings.timeout);
    if settings.url.scheme() == "https" {
        let tls = ClientTlsConfig::new().assume_http2(true).timeout(settings.timeout);
        let mut tls = match &settings.ca {
            Some(pem) => tls.ca_certificate(Certificate::from_pem(pem)),
            None => tls.with_native_roots(),
        };
        if let Some((certificate, key)) = &settings.client_certificate {
            tls = tls.identity(Identity::from_pem(certificate, key));
        }
        endpoint = endpoint.tls_config(tls)?;
    }
    // Unlike reqwest, tonic does not read HTTPS_PROXY.
    let Some(proxy) = Matcher::from_env().intercept(endpoint.uri()) else {
        return Ok(endpoint.connect_lazy());
    };
    let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    Ok(endpoint.connect_with_connector_lazy(tunnel))
}

fn http_client(settings: &Settings) -> Result<reqwest::Client, Cause> {
    let mut client = client_builder(&Tls { ca: settings.ca.clone(), insecure: false })?;
    if let Some((certificate, key)) = &settings.client_certificate {
        client = client.identity(reqwest::Identity::from_pem(format!("{certificate}\n{key}").as_bytes())?);
    }
    Ok(client.default_headers(settings.headers.clone()).build()?)
}

/// Notes why the last call got no reply, which the library reports only as "network error".
#[derive(Debug)]
struct Http {
    client: reqwest::Client,
    unreachable: Arc<Mutex<Option<String>>>,
}

#[async_trait::async_trait]
impl HttpClient for Http {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let outcome = self.client.send_bytes(request).await;
        // The outermost error is passed over, since it quotes the URL.
        let causes =
            std::iter::successors(outcome.as_ref().err().and_then(|error| error.source()), |it| (*it).source());
        *self.unreachable.lock() = causes.last().map(ToString::to_string);
        outcome
    }
}
