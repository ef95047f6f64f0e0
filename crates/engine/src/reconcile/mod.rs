//! The shapes that a reconcile can have.

pub(crate) mod connection;
pub mod derive;
pub(crate) mod object;
