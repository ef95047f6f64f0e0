//! The Connect protocol's unary JSON calls, on the engine's HTTP layer.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bowline_engine::{
    Failure, Remote,
    failure::Class,
    http::{Policy, Reply, Request},
    reason,
};
use futures::future::BoxFuture;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::metrics::Metrics;

/// The reason of a failure caused by the stack's rate limit or quota.
pub const RATE_LIMITED: &str = "RateLimited";

/// How one stack is called, given the rate and the burst that it allows.
pub(crate) fn policy(rate: f64, burst: u32) -> Policy {
    // Calls do not arrive as evenly as they leave, so a second's worth of the burst is held back.
    let margin = rate.ceil().min(f64::from(burst / 2)) as u32;
    Policy {
        rate,
        burst: burst - margin,
        require_tls: true,
        strip_suffixes: &["/pipeline.v1.PipelineService", "/collector.v1.CollectorService"],
        ..Policy::default()
    }
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    None,
    Idempotent,
    Once,
}

/// A method, as `package.Service/Method`.
#[derive(Clone, Copy, Debug)]
pub struct Rpc {
    path: &'static str,
    effect: Effect,
}

impl Rpc {
    /// A method that changes nothing.
    pub const fn read(path: &'static str) -> Self {
        Self { path, effect: Effect::None }
    }

    /// A change that is harmless to send twice.
    pub const fn idempotent(path: &'static str) -> Self {
        Self { path, effect: Effect::Idempotent }
    }

    /// A change that is never sent again once it may have arrived.
    pub const fn write(path: &'static str) -> Self {
        Self { path, effect: Effect::Once }
    }
}

/// A Connect error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the protocol defines them")]
pub enum Code {
    Canceled,
    Unknown,
    InvalidArgument,
    DeadlineExceeded,
    NotFound,
    AlreadyExists,
    PermissionDenied,
    ResourceExhausted,
    FailedPrecondition,
    Aborted,
    OutOfRange,
    Unimplemented,
    Internal,
    Unavailable,
    DataLoss,
    Unauthenticated,
}

/// Each code, its name and the HTTP status that goes with it.
const CODES: [(Code, &str, u16); 16] = [
    (Code::Canceled, "canceled", 499),
    (Code::Unknown, "unknown", 500),
    (Code::InvalidArgument, "invalid_argument", 400),
    (Code::DeadlineExceeded, "deadline_exceeded", 504),
    (Code::NotFound, "not_found", 404),
    (Code::AlreadyExists, "already_exists", 409),
    (Code::PermissionDenied, "permission_denied", 403),
    (Code::ResourceExhausted, "resource_exhausted", 429),
    (Code::FailedPrecondition, "failed_precondition", 400),
    (Code::Aborted, "aborted", 409),
    (Code::OutOfRange, "out_of_range", 400),
    (Code::Unimplemented, "unimplemented", 501),
    (Code::Internal, "internal", 500),
    (Code::Unavailable, "unavailable", 503),
    (Code::DataLoss, "data_loss", 500),
    (Code::Unauthenticated, "unauthenticated", 401),
];

/// A call that did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{failure}")]
pub struct Error {
    code: Option<Code>,
    status: Option<u16>,
    failure: Failure,
}

impl Error {
    /// The service's own code. A gateway's error has none.
    pub fn code(&self) -> Option<Code> {
        self.code
    }

    /// Whether the service itself says that the object does not exist.
    pub fn is_not_found(&self) -> bool {
        self.code == Some(Code::NotFound)
    }

    /// Whether this stack does not have the method.
    pub fn is_unserved(&self) -> bool {
        matches!((self.code, self.status), (Some(Code::Unimplemented), _) | (None, Some(404)))
    }

    /// Whether the service refused the request for what it contains.
    pub fn is_refusal(&self) -> bool {
        matches!(self.code, Some(Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange))
    }

    /// The code as metrics spell it, by the protocol's rules where the reply has none.
    fn label(&self) -> &'static str {
        let code = self.code.unwrap_or(match self.status {
            Some(401) => Code::Unauthenticated,
            Some(403) => Code::PermissionDenied,
            Some(404) => Code::Unimplemented,
            None | Some(429 | 502..=504) => Code::Unavailable,
            Some(_) => Code::Unknown,
        });
        CODES.iter().find(|known| known.0 == code).map_or("unknown", |known| known.1)
    }

    fn of(reply: &Reply) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Body {
            code: String,
            message: String,
        }
        let body: Body = reply.json().unwrap_or_default();
        let known = CODES.iter().find(|(_, name, status)| *name == body.code && *status == reply.status);
        let code = known.map(|known| known.0);
        let mut failure = reply.failure(if code.is_some() { &body.message } else { "" });
        match (code, reply.status) {
            (_, 429) => failure.reason = RATE_LIMITED,
            // A full stack may be reported this way, and that can heal unaided.
            (Some(Code::FailedPrecondition), _) => {
                (failure.class, failure.reason) = (Class::Recoverable, reason::BACKEND_ERROR);
            }
            (None, 404) => failure.message.push_str("; check that the URL is the stack's Fleet Management URL"),
            _ => {}
        }
        Self { code, status: Some(reply.status), failure }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self { code: None, status: None, failure }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.failure
    }
}

/// Calls one stack. All clients of a stack share its rate limit, first come, first served.
#[derive(Clone)]
pub struct Client {
    remote: Arc<Remote>,
    metrics: Metrics,
}

impl Client {
    /// A client on a resolved connection.
    pub fn new(remote: Arc<Remote>, metrics: &Metrics) -> Self {
        Self { remote, metrics: metrics.clone() }
    }

    /// What tells this stack from others.
    pub fn stack(&self) -> &str {
        self.remote.address()
    }

    /// The connection.
    pub fn remote(&self) -> &Arc<Remote> {
        &self.remote
    }

    /// Calls `rpc`. The error's message holds no credential.
    pub async fn call<T: DeserializeOwned>(&self, rpc: Rpc, body: &Value) -> Result<T, Error> {
        let reply = self.send(rpc, body).await?;
        let message = reply.json().map_err(|failure| Error { code: None, status: Some(reply.status), failure })?;
        self.remote.recognise();
        Ok(message)
    }

    fn send<'a>(&'a self, rpc: Rpc, body: &'a Value) -> BoxFuture<'a, Result<Reply, Error>> {
        Box::pin(async move {
            let request = Request::post(rpc.path).header("connect-protocol-version", "1").json(body).items_at(2);
            let request = match rpc.effect {
                Effect::None => request.reading(),
                Effect::Idempotent => request.repeatable(true),
                Effect::Once => request,
            };
            let started = Instant::now();
            let sent = self.remote.call(request).await;
            let waited = sent.as_ref().map_or(Duration::ZERO, |reply| reply.waited);
            let result = match sent {
                Ok(reply) if reply.status == 200 => Ok(reply),
                Ok(reply) => Err(Error::of(&reply)),
                Err(failure) => Err(failure.into()),
            };
            let status = result.as_ref().map_or_else(Error::label, |_| "ok");
            self.metrics.called(rpc.path, status, started.elapsed(), waited);
            result.map_err(|error| Error { failure: error.failure.scrubbed(&self.remote.secrets()), ..error })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_the_burst_is_held_back_but_never_all_of_it() {
        let bursts = [(3.0, 50), (3.0, 3), (3.0, 1), (500.0, 50)].map(|(rate, burst)| policy(rate, burst).burst);
        assert_eq!(bursts, [47, 2, 1, 25]);
    }
}
