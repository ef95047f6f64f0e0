//! Sends calls: limits, retries, the write gate, logs and metrics.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Certificate, Client, ClientBuilder, redirect};
use serde::{Deserialize, Serialize};
use tracing::Instrument;
use url::Url;

use super::{Policy, Reply, Request, address, body};
use crate::failure::root_cause;
use crate::runtime::gate::WriteGate;
use crate::runtime::limiter::Limiter;
use crate::runtime::memory;
use crate::runtime::metrics::{self, labels};
use crate::{Failure, reason};

const ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// A longer `Retry-After` is not waited out within a reconcile.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// A longer `Retry-After` is cut to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// How a server's certificate is checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tls {
    /// PEM certificates that replace the system's roots.
    pub ca: Option<String>,
    /// Accept any certificate.
    pub insecure: bool,
}

/// A CA bundle that holds no usable certificate.
#[derive(Debug, thiserror::Error)]
#[error("the CA bundle holds no PEM certificate")]
pub struct BundleError;

/// Selects the TLS implementation. Call it before building any client; repeating it is harmless.
#[allow(deprecated, reason = "kube and sqlx use ring, and a second provider would need a C toolchain to build")]
pub fn install_crypto() {
    // An error only says that one is selected already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client builder that follows no redirect and checks certificates as `tls` says.
pub fn client_builder(tls: &Tls) -> Result<ClientBuilder, BundleError> {
    install_crypto();
    let builder = Client::builder()
        .user_agent(concat!("bowline/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .tls_danger_accept_invalid_certs(tls.insecure);
    let Some(pem) = &tls.ca else { return Ok(builder) };
    let roots = Certificate::from_pem_bundle(pem.as_bytes()).ok().filter(|roots| !roots.is_empty());
    Ok(builder.tls_certs_only(roots.ok_or(BundleError)?))
}

pub(crate) struct Transport {
    backend: &'static str,
    base: Url,
    client: Client,
    credential: (HeaderName, HeaderValue),
    policy: Policy,
    limiter: Arc<Limiter>,
    gate: WriteGate,
}

impl Transport {
    /// Fails with a connection's reason and message.
    pub fn new(
        (backend, policy): (&'static str, &Policy),
        base: Url,
        (name, value): (&str, &str),
        tls: &Tls,
        limiter: Arc<Limiter>,
        gate: WriteGate,
    ) -> Result<Self, (&'static str, String)> {
        let name = HeaderName::try_from(name).map_err(|_| ("SpecInvalid", format!("{name:?} is not a header name")))?;
        let mut value = HeaderValue::try_from(value).map_err(|_| {
            ("SpecInvalid", "the credential holds a line break or a control character; remove it".to_owned())
        })?;
        value.set_sensitive(true);
        let client = shared_client(tls).map_err(|message| ("CABundleInvalid", message))?;
        Ok(Self { backend, base, client, credential: (name, value), policy: policy.clone(), limiter, gate })
    }

    pub fn call<'a>(&'a self, request: &'a Request, quotable: bool) -> BoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(memory::ensure_scope(self.call_with_retries(request, quotable)))
    }

    pub async fn wait_for_room(&self) {
        self.limiter.wait_for_room().await;
    }

    async fn call_with_retries(&self, request: &Request, quotable: bool) -> Result<Reply, Failure> {
        memory::attribute(self.base.as_str().trim_end_matches('/'));
        let url = request.url(&self.base)?;
        let (mut attempt, mut waited, mut doubted) = (0, Duration::ZERO, false);
        loop {
            attempt += 1;
            let span = tracing::info_span!("call", backend = self.backend, method = %request.method, path = url.path(), status = tracing::field::Empty);
            let result = self.attempt(request, &url, quotable, &mut waited).instrument(span).await;
            let backoff = (FIRST_BACKOFF * 2_u32.pow(attempt - 1)).mul_f64(0.5 + fastrand::f64());
            let wait = match &result {
                // A 429 was refused before it took effect, so any call may be sent again.
                Ok(reply) if reply.status == 429 => {
                    let wait = reply.retry_after.unwrap_or(backoff * 2);
                    self.limiter.pause(wait);
                    Some(wait)
                }
                Ok(reply) if request.repeatable && matches!(reply.status, 502..=504) => {
                    Some(reply.retry_after.unwrap_or(backoff))
                }
                Err(failure) if request.repeatable && failure.reason == reason::BACKEND_UNREACHABLE => Some(backoff),
                _ => None,
            };
            // The read that allowed a write is stale after a long wait.
            let patience = if request.writes { LONGEST_WAIT / 5 } else { LONGEST_WAIT };
            match wait.filter(|wait| attempt < ATTEMPTS && *wait <= patience) {
                Some(wait) => {
                    doubted |= result.as_ref().map_or_else(|failure| failure.in_doubt, |reply| reply.status != 429);
                    tokio::time::sleep(wait).await;
                }
                None => return result.map_err(|failure| if doubted { failure.in_doubt() } else { failure }),
            }
        }
    }

    async fn attempt(
        &self,
        request: &Request,
        url: &Url,
        quotable: bool,
        waited: &mut Duration,
    ) -> Result<Reply, Failure> {
        let (metrics, backend) = (metrics::engine(), labels(&[("backend", self.backend)]));
        let queued = Instant::now();
        let _turn = self.limiter.admit().await;
        *waited += queued.elapsed();
        metrics.limiter_wait.get_or_create(&backend).observe(queued.elapsed().as_secs_f64());
        if request.writes {
            self.gate.check()?;
        }
        let sent = Instant::now();
        let result = self.exchange(request, url, quotable).await.map(|reply| Reply { waited: *waited, ..reply });
        let code = result.as_ref().map_or_else(|_| "error".to_owned(), |reply| reply.status.to_string());
        metrics.call_duration.get_or_create(&backend).observe(sent.elapsed().as_secs_f64());
        metrics
            .calls
            .get_or_create(&labels(&[("backend", self.backend), ("method", request.method.as_str()), ("code", &code)]))
            .inc();
        tracing::Span::current().record("status", code.as_str());
        let millis = sent.elapsed().as_millis();
        match &result {
            Ok(_) if request.writes => tracing::info!(millis, "backend call"),
            Ok(_) => tracing::debug!(millis, "backend call"),
            Err(failure) => tracing::warn!(millis, error = %failure, "backend call failed"),
        }
        result
    }

    async fn exchange(&self, request: &Request, url: &Url, quotable: bool) -> Result<Reply, Failure> {
        let call = format!("{} {}", request.method, url.path());
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        let mut builder = self.client.request(request.method.clone(), url.clone()).timeout(self.policy.timeout);
        if let Some(body) = &request.body {
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            builder = builder.body(
                body.clone()
                    .map_err(|error| Failure::invalid(format!("the body of {call} cannot be written: {error}")))?,
            );
        }
        for (name, value) in &request.headers {
            let header = HeaderName::try_from(*name).ok().zip(HeaderValue::try_from(value).ok());
            let (name, value) = header
                .ok_or_else(|| Failure::invalid(format!("the header {name} of {call} holds a control character")))?;
            headers.insert(name, value);
        }
        headers.insert(self.credential.0.clone(), self.credential.1.clone());

        let unreachable = |error: reqwest::Error| {
            let cause = if error.is_timeout() { "timed out".to_owned() } else { root_cause(&error) };
            let failure = Failure::recoverable(
                reason::BACKEND_UNREACHABLE,
                format!("cannot reach {}: {cause}", url.origin().ascii_serialization()),
            );
            if error.is_connect() { failure } else { failure.in_doubt() }
        };
        let response = builder.headers(headers).send().await.map_err(unreachable)?;
        let retry_after = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|value| parse_retry_after(value.to_str().ok()?, jiff::Timestamp::now()));
        let status = response.status().as_u16();
        let body = body::receive(response, request, self.policy.max_reply, &call, unreachable).await?;
        Ok(Reply { status, body, retry_after, waited: Duration::ZERO, call, quotable })
    }
}

/// Connections with the default TLS settings share one client, and so one copy of the roots.
fn shared_client(tls: &Tls) -> Result<Client, String> {
    static PLAIN: OnceLock<Result<Client, String>> = OnceLock::new();
    let build = || {
        let builder = client_builder(tls).map_err(|error| error.to_string())?.dns_resolver(address::Resolver);
        builder.build().map_err(|error| format!("the trusted certificates cannot be loaded: {}", root_cause(&error)))
    };
    if *tls == Tls::default() { PLAIN.get_or_init(build).clone() } else { build() }
}

fn parse_retry_after(text: &str, now: jiff::Timestamp) -> Option<Duration> {
    let wait = match text.trim().parse::<u64>() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => Duration::try_from(jiff::fmt::rfc2822::parse(text).ok()?.timestamp().duration_since(now)).ok()?,
    };
    Some(wait.clamp(FIRST_BACKOFF, LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_both_forms_and_bounded() {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        assert_eq!(parse_retry_after("7", now), Some(Duration::from_secs(7)));
        assert_eq!(parse_retry_after("Thu, 01 Jan 2026 00:00:30 GMT", now), Some(Duration::from_secs(30)));
        assert_eq!(parse_retry_after("18446744073709551615", now), Some(LONGEST_PAUSE));
        assert_eq!(parse_retry_after("0", now), Some(FIRST_BACKOFF));
        assert_eq!(parse_retry_after("soon", now), None);
    }
}
