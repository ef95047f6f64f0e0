//! The server that every stand-in shares.
//!
//! A [`Backend`] turns a raw request into a raw reply over its own state. A [`StandIn`] serves one
//! on loopback, and its [`Wire`] records the calls and makes them go wrong on request.

mod fault;
mod listener;
mod message;
#[cfg(test)]
mod tests;
mod wire;

use std::{ops::Deref, sync::Arc};

pub use fault::{Fault, Gate, Injected, Moment, When};
pub use listener::Certificate;
pub use message::{Reply, Request};
use parking_lot::Mutex;
pub use wire::{Call, Wire};

/// The behaviour and state of one server.
pub trait Backend: Send + 'static {
    /// Answers a request. Calls are handled one at a time.
    fn handle(&mut self, request: &Request) -> Reply;

    /// Sees a request as it comes in, before any latency, gate or fault. For a server that reads
    /// its state first and acts on that later.
    fn arrive(&mut self, _request: &Request) {}

    /// Whether a request asks for a change. An API that reads by POST overrides this.
    fn is_write(&self, request: &Request) -> bool {
        !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }
}

impl<F: FnMut(&Request) -> Reply + Send + 'static> Backend for F {
    fn handle(&mut self, request: &Request) -> Reply {
        self(request)
    }
}

/// A backend listening on loopback until its last clone is dropped. It derefs to its [`Wire`].
pub struct StandIn<B> {
    backend: Arc<Mutex<B>>,
    wire: Wire,
}

impl<B: Backend> StandIn<B> {
    /// Serves `backend` over HTTP. It needs no runtime of the caller's.
    pub fn start(backend: B) -> Self {
        Self::serve(backend, None)
    }

    /// Serves `backend` over HTTPS, under a new CA that [`Wire::ca_pem`] gives.
    pub fn start_tls(backend: B) -> Self {
        Self::serve(backend, Some(Certificate::for_loopback()))
    }

    fn serve(backend: B, certificate: Option<Certificate>) -> Self {
        let backend = Arc::new(Mutex::new(backend));
        let wire = Wire::start(backend.clone(), certificate);
        Self { backend, wire }
    }

    /// Reads or changes the backend's state, unseen by the call log and by faults.
    pub fn with<T>(&self, action: impl FnOnce(&mut B) -> T) -> T {
        action(&mut self.backend.lock())
    }

    /// The part that is the same for every backend.
    pub fn wire(&self) -> &Wire {
        &self.wire
    }

    /// A second address for the same state, with its own call log and faults. Giving each client
    /// its own shows who wrote what.
    pub fn another_door(&self) -> Self {
        Self { backend: self.backend.clone(), wire: Wire::start(self.backend.clone(), None) }
    }
}

impl<B> Clone for StandIn<B> {
    fn clone(&self) -> Self {
        Self { backend: self.backend.clone(), wire: self.wire.clone() }
    }
}

impl<B> Deref for StandIn<B> {
    type Target = Wire;

    fn deref(&self) -> &Wire {
        &self.wire
    }
}
