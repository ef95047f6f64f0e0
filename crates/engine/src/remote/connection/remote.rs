//! A resolved connection: an endpoint, a credential, and what is known of the server.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::ConnectionRef;
use super::spec::Problem;
use crate::Failure;
use crate::remote::http::{Policy, Reply, Request, Tls, Transport};
use crate::runtime::gate::WriteGate;
use crate::runtime::limiter::Limiter;
use crate::runtime::shared::Shared;

/// A credential. It has no `Debug`, so that it cannot be logged.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Credential {
    Header { name: String, scheme: Option<String>, value: String },
    Basic { username: String, password: String },
}

impl Credential {
    fn header(&self) -> (&str, String) {
        match self {
            Self::Header { name, scheme: Some(scheme), value } => (name, format!("{scheme} {value}")),
            Self::Header { name, scheme: None, value } => (name, value.clone()),
            Self::Basic { username, password } => {
                ("Authorization", format!("Basic {}", STANDARD.encode(format!("{username}:{password}"))))
            }
        }
    }

    fn secrets(&self) -> Vec<String> {
        match self {
            Self::Header { value, .. } => vec![value.clone()],
            Self::Basic { username, password } => {
                vec![password.clone(), STANDARD.encode(format!("{username}:{password}"))]
            }
        }
    }
}

/// All that is needed to reach a server.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub endpoint: String,
    pub credential: Credential,
    pub tls: Tls,
}

impl Access {
    /// The endpoint, with the user name of basic auth: stacks can share one URL.
    pub fn address(&self) -> String {
        let base = self.endpoint.trim_end_matches('/');
        match &self.credential {
            Credential::Basic { username, .. } => format!("{base} as {username}"),
            Credential::Header { .. } => base.to_owned(),
        }
    }
}

/// The user name in an [address](Access::address).
pub(crate) fn user_in(address: &str) -> Option<&str> {
    address.split_once(" as ").map(|(_, user)| user)
}

/// A connection that is ready for calls. A changed endpoint or credential makes a new one.
pub struct Remote {
    reference: ConnectionRef,
    address: String,
    access: Access,
    transport: Transport,
    recognised: AtomicBool,
    /// The credential's organisation, once the server has been asked.
    organisation: OnceLock<Option<String>>,
    asking: Shared<Option<String>>,
    state: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Remote {
    pub(crate) fn new(
        (backend, policy): (&'static str, &Policy),
        reference: ConnectionRef,
        access: Access,
        limiter: Arc<Limiter>,
        gate: WriteGate,
    ) -> Result<Self, Problem> {
        let base = Url::parse(&access.endpoint)
            .map_err(|error| Problem::new("EndpointInvalid", format!("the endpoint is not a URL: {error}")))?;
        let (name, value) = access.credential.header();
        let transport = Transport::new((backend, policy), base, (name, &value), &access.tls, limiter, gate)
            .map_err(|(reason, message)| Problem::new(reason, message))?;
        let recognised = AtomicBool::new(!matches!(reference, ConnectionRef::Namespaced(_)));
        Ok(Self {
            reference,
            address: access.address(),
            access,
            transport,
            recognised,
            organisation: OnceLock::new(),
            asking: Shared::default(),
            state: Mutex::default(),
        })
    }

    /// Makes a call. Any complete answer is a [`Reply`], whatever its status. A 429 is waited
    /// out a few times, and a repeatable call is also tried again after a 502, 503, 504 or a
    /// lost connection.
    pub async fn call(&self, request: Request) -> Result<Reply, Failure> {
        self.transport.call(&request, self.recognised.load(Ordering::Relaxed)).await
    }

    /// Waits until the rate limit would let a call leave. A batch can gather for that long at no cost.
    pub async fn wait_for_room(&self) {
        self.transport.wait_for_room().await;
    }

    /// Which connection this is.
    pub fn reference(&self) -> &ConnectionRef {
        &self.reference
    }

    /// The base URL, without a trailing slash.
    pub fn url(&self) -> &str {
        self.access.endpoint.trim_end_matches('/')
    }

    /// What tells this server from others: the URL, and the user name of basic auth.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Notes that the server answered as the backend does, so its errors may be quoted. The
    /// engine calls this after a list or a read; plain controllers call it themselves.
    pub fn recognise(&self) {
        self.recognised.store(true, Ordering::Relaxed);
    }

    /// The one `T` of this connection, for caches and what was learnt about the server.
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut state = self.state.lock();
        let held = state.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        held.clone().downcast().unwrap_or_default()
    }

    /// The credential's forms, for [`Failure::scrubbed`].
    pub fn secrets(&self) -> Vec<String> {
        self.access.credential.secrets()
    }

    /// The credential's organisation, if it has been learnt and the server has them.
    pub(crate) fn organisation(&self) -> Option<&String> {
        self.organisation.get()?.as_ref()
    }

    /// Learns the credential's organisation from `ask`, unless that was done before.
    pub(crate) async fn learn_organisation(
        &self,
        since: Instant,
        ask: impl Future<Output = Result<Option<String>, Failure>>,
    ) -> Result<(), Failure> {
        if self.organisation.get().is_none() {
            let answer = self.asking.get(since, ask).await?;
            self.organisation.get_or_init(|| Option::clone(&answer));
        }
        Ok(())
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }
}
