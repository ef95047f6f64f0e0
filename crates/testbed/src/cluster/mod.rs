//! What a test does in a cluster: apply manifests, run the operator, wait for conditions.
//!
//! These methods panic with the evidence, as a test wants. Those named `try_…` give the refusal.

mod install;
mod kube;
mod object;
mod operator;
mod restore;
mod sandbox;
pub mod status;

pub use self::{
    kube::{Kube, Refusal, documents},
    object::Object,
    operator::{Operator, OperatorBuilder},
    sandbox::Sandbox,
};
