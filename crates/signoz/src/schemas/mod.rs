//! The request body of each kind, described once as a [`Shape`](crate::shape::Shape).

pub mod access;
pub mod alerting;
pub mod channel;
mod chart;
pub mod dashboard;
pub mod query;
pub mod saved_view;
