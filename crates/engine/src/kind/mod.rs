//! What a backend registers, and the context that its code is given in return.

pub mod adapter;
mod compat;
mod connection_crd;
pub mod context;
pub mod controls;
mod note;
pub mod placeholders;
pub mod registry;
pub(crate) mod resolver;
mod rights;
pub mod schema;
pub mod tooling;
pub mod upkeep;
pub mod values;
pub mod workload;
