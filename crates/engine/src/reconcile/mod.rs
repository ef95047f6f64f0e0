//! The shapes that a reconcile can have.

pub mod derive;
