//! Ownership, the sweep and recovery from faults. They are the engine's work, shown on Grafana.

mod claimants;
mod clusters;
mod connections;
mod credentials;
mod drills;
mod faults;
mod hashes;
mod ledger;
mod legacy;
mod moves;
mod namespaces;
mod scene;
mod stalls;
mod sweep;
