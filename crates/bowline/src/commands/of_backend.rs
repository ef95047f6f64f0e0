//! The commands that backends add.

use std::process::ExitCode;

use anyhow::{Context as _, Result};
use bowline_engine::tooling::command::{Answer, Command, Run};
use clap::{ArgMatches, Args, FromArgMatches};

use super::link::{self, Link};
use super::namespace::Namespace;
use crate::plugins::Plugins;
use crate::terminal::{self, Format, Tone};

#[derive(Args)]
#[group(skip)]
struct Output {
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

/// One such command, with the flags that it shares with others.
pub enum Invoked {
    InCluster(Namespace),
    ReadingBackend(Box<link::Flags>),
}

fn all(plugins: &Plugins) -> impl Iterator<Item = Command> {
    plugins.iter().flat_map(|plugin| plugin.commands())
}

fn find(plugins: &Plugins, name: &str) -> Option<Run> {
    all(plugins).find(|command| command.definition.get_name() == name).map(|command| command.run)
}

pub fn definitions(plugins: &Plugins) -> impl Iterator<Item = clap::Command> {
    all(plugins).map(|Command { definition, run, .. }| {
        let about = definition.get_about().cloned().unwrap_or_default();
        let definition = Output::augment_args(definition);
        let definition = match run {
            Run::InCluster(_) => Namespace::augment_args(definition),
            Run::ReadingBackend(_) => link::Flags::augment_args(definition),
        };
        definition.about(about).long_about(None)
    })
}

impl Invoked {
    /// `None` if no backend has a command called `name`.
    pub fn parse(plugins: &Plugins, name: &str, matches: &ArgMatches) -> Option<Result<Self, clap::Error>> {
        Some(match find(plugins, name)? {
            Run::InCluster(_) => Namespace::from_arg_matches(matches).map(Self::InCluster),
            Run::ReadingBackend(_) => link::Flags::from_arg_matches(matches).map(Box::new).map(Self::ReadingBackend),
        })
    }

    pub async fn run(self, plugins: &Plugins, name: &str, matches: ArgMatches) -> Result<ExitCode> {
        let Output { output } = Output::from_arg_matches(&matches)?;
        let running = match (self, find(plugins, name)) {
            (Self::InCluster(flags), Some(Run::InCluster(run))) => {
                let (client, namespace) = flags.connect().await?;
                Some(run(matches, client, namespace))
            }
            (Self::ReadingBackend(flags), Some(Run::ReadingBackend(run))) => {
                let link = Link::open(&flags, plugins.registry(&matches)?).await?;
                Some(run(matches, link.context, link.namespace))
            }
            _ => None,
        };
        let Answer { lines, json, warnings, .. } = running.context("there is no such command")?.await?;
        output.print(&json, |_| lines.iter().map(|line| Tone::Plain.paint(line) + "\n").collect())?;
        warnings.iter().for_each(|warning| terminal::note(format!("warning: {warning}")));
        Ok(ExitCode::SUCCESS)
    }
}
