//! What every remote object that Bowline manages shares. This crate knows no backend.
//!
//! A backend describes itself with a [`Backend`]. Each of its kinds that mirrors one remote
//! object supplies an [`Adapter`], which only speaks to the server; the engine owns
//! finalizers, ownership, status, retries and deletion.
//!
//! | Module | Job |
//! |---|---|
//! | [`adapter`], [`registry`] | What a backend provides |
//! | [`plan`], [`mark`], [`record`] | Pure decisions, and the stored formats they rest on |
//! | [`connection`], [`http`] | Reaching a backend |
//! | [`document`], [`memory`] | The limits on one document, and the memory budget of the process |
//! | [`kubernetes`] | Reading, watching and writing resources |
//! | [`Operator`] | Runs the controllers, the ledger and the [`sweep`] |
//! | [`Session`] | The same machinery, read-only, for one-off commands |

pub mod adapter;
pub mod compare;
pub mod connection;
pub mod context;
pub mod controls;
pub mod document;
pub mod failure;
pub mod fingerprint;
pub mod http;
pub mod identity;
pub mod inputs;
pub mod kubernetes;
pub mod ledger;
pub mod listing;
pub mod locks;
pub mod mark;
pub mod memory;
pub mod metrics;
mod mirror;
mod operator;
pub mod plan;
mod reconcile;
pub mod record;
pub mod registry;
pub mod resource;
pub mod schema;
mod session;
pub mod shared;
pub mod status;
pub mod sweep;
pub mod tooling;

pub use adapter::{Adapter, Call, Desired, Id, Observed, Traits};
pub use connection::Remote;
pub use context::{Context, Settings, WriteGate};
pub use failure::{Failure, reason};
pub use identity::Identity;
pub use inputs::Inputs;
pub use operator::{Operator, Predecessors};
pub use reconcile::derive;
pub use registry::{Backend, Controller, Finding, Guard, Kind, Registry};
pub use resource::{Key, KindId, Resource};
pub use session::{Preview, Session, Surveyed};
