//! What every remote object that Bowline manages shares. This crate knows no backend.
//!
//! A backend describes itself with a [`Backend`]. Each of its kinds that mirrors one remote
//! object supplies an [`Adapter`], which only speaks to the server; the engine owns
//! finalizers, ownership, status, retries and deletion.
//!
//! The source is in layers, and each uses only those listed before it. Their modules are all
//! exported here at the root.
//!
//! | Folder | Job | Start at |
//! |---|---|---|
//! | `content` | JSON documents | [`document`], [`compare`], [`fingerprint`] |
//! | `failure`, `resource` | The words that all layers use | [`Failure`], [`Resource`], [`status`] |
//! | `runtime` | The process and its cluster | [`kubernetes::ControlLoop`], [`memory`] |
//! | `remote` | Reaching a backend | [`Remote`], [`http`] |
//! | `kind` | What a backend registers | [`Backend`], [`Adapter`], [`tooling`] |
//! | `ownership` | Stored formats and pure decisions | [`mark`], [`record`], [`plan`], [`ledger`] |
//! | `reconcile` | One resource to one remote object, or to many resources | `object`, [`mod@derive`] |
//! | `operator` | Runs it all, or looks on for a command | [`Operator`], [`sweep`], [`Session`] |

mod content;
pub mod failure;
mod kind;
mod operator;
mod ownership;
mod reconcile;
mod remote;
pub mod resource;
mod runtime;

/// How a resource reaches its backend: connection kinds, default connections and the resolver.
pub mod connection {
    pub use crate::kind::resolver::Connections;
    pub use crate::remote::connection::*;
}

pub use adapter::{Adapter, Call, Desired, Id, Observed, Traits};
pub use connection::Remote;
pub use content::{compare, document, fingerprint};
pub use context::{Context, Settings, WriteGate};
pub use failure::{Failure, reason};
pub use identity::Identity;
pub use inputs::Inputs;
pub use kind::{adapter, context, controls, placeholders, registry, schema, tooling, upkeep, values, workload};
pub use operator::session::{Session, Surveyed};
pub use operator::{Holding, Operator, Predecessors, sweep};
pub use ownership::{ledger, listing, mark, plan, record};
pub use reconcile::derive;
pub use reconcile::object::{Comparison, LoggedCopy, Loss, Preview};
pub use registry::{Backend, Controller, Finding, Guard, Kind, Registry};
pub use remote::http;
pub use resource::{Key, KindId, Resource, status};
pub use runtime::{batch, identity, inputs, kubernetes, locks, memory, metrics, shared};
