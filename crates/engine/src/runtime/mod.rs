//! The process and its cluster: the controller loop, watches, writes, metrics and the memory budget.

pub mod batch;
pub(crate) mod gate;
pub mod identity;
pub mod inputs;
pub mod kubernetes;
pub(crate) mod limiter;
pub mod locks;
pub mod memory;
pub mod metrics;
pub(crate) mod settings;
pub mod shared;
