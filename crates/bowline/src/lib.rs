//! Bowline's operator and command line: commands, flags, wiring and admission.

pub mod admission;
pub mod arguments;
pub mod cli;
mod commands;
pub mod flags;
mod help;
mod liveness;
mod manifest;
pub mod operator;
mod plugins;
pub mod rbac;
pub mod registry;
mod serving;
mod terminal;
