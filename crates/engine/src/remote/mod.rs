//! Reaching a backend.

pub mod connection;
pub mod http;
