//! One HTTP policy for all backends.
//!
//! Calls are rate-limited and capped per server, honour `Retry-After`, use the proxy variables,
//! and follow no redirect, so a credential reaches only the host that it was given for.

pub mod address;
mod body;
mod client;
pub mod download;
mod reply;
mod request;

use std::time::Duration;

pub(crate) use client::Transport;
pub use client::{BundleError, Tls, client_builder, install_crypto};
pub use reply::Reply;
pub(crate) use reply::unquoted;
pub use request::Request;
pub use reqwest::Method;

/// How one backend's servers are called.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Calls a second per server; zero means no limit.
    pub rate: f64,
    /// Calls that may leave at once after a quiet spell.
    pub burst: u32,
    /// Calls in flight per server.
    pub concurrency: usize,
    /// The limit for one call, from sending to the last byte.
    pub timeout: Duration,
    /// The largest reply that is read, in bytes.
    pub max_reply: usize,
    /// Refuse `http://`, except on loopback.
    pub require_tls: bool,
    /// Path endings that users add to an endpoint by mistake or by habit, removed from it.
    pub strip_suffixes: &'static [&'static str],
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            rate: 500.0,
            burst: 500,
            concurrency: 32,
            timeout: Duration::from_secs(60),
            max_reply: 64 << 20,
            require_tls: false,
            strip_suffixes: &[],
        }
    }
}
