//! Commands that belong to one backend.

use std::sync::Arc;

use clap::ArgMatches;
use futures::future::LocalBoxFuture;
use serde_json::Value;

use crate::Failure;
use crate::kind::context::Context;

/// What a command has to say.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The lines for a person.
    pub lines: Vec<String>,
    /// The same for `-o json`.
    pub json: Value,
    /// What goes to stderr, in either format.
    pub warnings: Vec<String>,
}

/// A command under way.
pub type Running = LocalBoxFuture<'static, Result<Answer, Failure>>;

/// What a command is given, besides its arguments and the namespace.
#[derive(Clone, Copy)]
pub enum Run {
    /// A client with the user's own rights.
    InCluster(fn(ArgMatches, kube::Client, String) -> Running),
    /// The cluster and the backends as the operator sees them. Nothing can be written.
    ReadingBackend(fn(ArgMatches, Arc<Context>, String) -> Running),
}

/// One subcommand of `bowline`.
#[non_exhaustive]
pub struct Command {
    /// Its name, help and own arguments. It is given `-n`, `-o` and the flags that [`Run`] needs.
    pub definition: clap::Command,
    /// What it does.
    pub run: Run,
}

impl Command {
    /// A command with the arguments of `Args`.
    pub fn new<Args: clap::Args>(name: &'static str, help: &'static str, examples: &'static str, run: Run) -> Self {
        Self { definition: Args::augment_args(clap::Command::new(name)).about(help).after_help(examples), run }
    }
}
