//! The metrics endpoint, and the metrics about the process itself.

mod access;
pub(super) mod process;

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bowline_engine::WriteGate;
use kube::Client;
use tokio_rustls::TlsAcceptor;

use self::access::{Reviewer, Verdict};
use super::{
    Switch,
    server::BindAddress,
    tls::{self, ServedCertificate},
};

const PATH: &str = "/metrics";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Where the metrics are served, and to whom.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Metrics")]
#[group(id = "metrics")]
pub struct Flags {
    /// Where /metrics is served, such as :8443; 0 turns it off
    #[arg(long, value_name = "ADDRESS", default_value = "0")]
    pub(super) metrics_bind_address: BindAddress,

    /// Serve over TLS, and only to Kubernetes users who may get /metrics
    #[arg(long, switch = true)]
    metrics_secure: bool,

    /// A directory with the serving certificate, re-read as it changes [default: self-signed]
    #[arg(long, value_name = "DIR")]
    metrics_cert_path: Option<String>,

    /// The certificate's file in that directory
    #[arg(long, value_name = "FILE", default_value = "tls.crt")]
    metrics_cert_name: String,

    /// The key's file in that directory
    #[arg(long, value_name = "FILE", default_value = "tls.key")]
    metrics_cert_key: String,
}

struct Endpoint {
    reviewer: Option<Reviewer>,
    gate: WriteGate,
}

impl Flags {
    /// The TLS that the endpoint is served with, if it is secured.
    pub(super) async fn tls(&self, http2: bool) -> Result<Option<TlsAcceptor>, tls::Error> {
        if !self.metrics_secure {
            return Ok(None);
        }
        let served = match self.metrics_cert_path.as_deref() {
            None | Some("") => ServedCertificate::self_signed()?,
            Some(directory) => {
                let file = |name| PathBuf::from(directory).join(name);
                ServedCertificate::from_files(file(&self.metrics_cert_name), file(&self.metrics_cert_key)).await?
            }
        };
        served.acceptor(http2).map(Some)
    }

    pub(super) fn router(&self, client: Client, gate: WriteGate) -> Router {
        let reviewer = self.metrics_secure.then(|| Reviewer::new(client));
        Router::new().route(PATH, get(scrape)).with_state(Arc::new(Endpoint { reviewer, gate }))
    }
}

async fn scrape(State(endpoint): State<Arc<Endpoint>>, headers: HeaderMap) -> Response {
    let verdict = match (&endpoint.reviewer, bearer_token(&headers)) {
        (None, _) => Verdict::Allowed,
        (Some(_), None) => Verdict::Unknown,
        (Some(reviewer), Some(token)) => reviewer.judge(token).await,
    };
    match verdict {
        Verdict::Allowed => {
            process::metrics().refresh(&endpoint.gate);
            let text = bowline_engine::metrics::encode();
            ([(header::CONTENT_TYPE, OPEN_METRICS)], text).into_response()
        }
        Verdict::Unknown => {
            let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
            (StatusCode::UNAUTHORIZED, challenge, "send a valid Kubernetes bearer token\n").into_response()
        }
        Verdict::Forbidden => {
            (StatusCode::FORBIDDEN, "this user may not get the non-resource URL /metrics\n").into_response()
        }
        Verdict::Undecided => {
            (StatusCode::SERVICE_UNAVAILABLE, "the API server did not review the token\n").into_response()
        }
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}
