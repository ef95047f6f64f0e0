//! The notification policy tree, which all clusters, tools and people share.
//!
//! To the engine, each route directly under the root is an object of its own. [`layout`] finds and
//! places them, [`batch`] turns many edits into one write, and [`store`] makes that write as safely
//! as the server allows. [`delivery`] says where an alert goes.

mod apis;
mod batch;
pub(super) mod delivery;
mod layout;
mod losses;
mod marker;
pub(super) mod node;
mod store;
#[cfg(test)]
mod tests;

pub(super) use layout::{Edit, Tree, is_placed_by_hand};
pub(super) use marker::MARKER;
