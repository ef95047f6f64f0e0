//! End-to-end tests: the shipped binary, with its shipped RBAC, on a real API server.
//!
//! They are one program, so that they link once and share one control plane.

mod admission;
mod cli;
mod cluster_api;
mod collectors;
mod conformance;
mod grafana;
mod moving_in;
mod neighbours;
mod notify;
mod ownership;
mod pipelines;
mod production;
mod runtime;
mod scope;
mod signoz;
mod sources;
mod support;
