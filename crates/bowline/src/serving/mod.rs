//! HTTP and TLS for the operator's servers and the webhook. Both modules are public under `operator`.

pub mod server;
pub mod tls;
