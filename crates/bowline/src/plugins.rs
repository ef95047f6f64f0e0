//! The backends that this program was built with, and how their flags join a command.

use bowline_engine::Registry;
use bowline_engine::tooling::Plugin;
use clap::builder::PossibleValuesParser;
use clap::{ArgMatches, Args, Command};

use crate::registry::{BUILT_IN, BackendFlags, select};

/// The id of `--backends`.
const SELECTION: &str = "backends";

pub struct Plugins(Vec<&'static dyn Plugin>);

impl Plugins {
    /// The built-in backends, then `more`.
    pub fn with(more: &[&'static dyn Plugin]) -> Self {
        Self(BUILT_IN.iter().chain(more).copied().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static dyn Plugin> {
        self.0.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<&'static dyn Plugin> {
        self.iter().find(|plugin| plugin.name() == name)
    }

    /// In `command` and below it, lets `--backends` take every backend's name, and adds to
    /// [`BackendFlags`] the flags that it has no field for.
    pub fn extend(&self, command: Command) -> Command {
        let names = PossibleValuesParser::new(self.iter().map(|plugin| plugin.name()));
        let command = command
            .mut_subcommands(|subcommand| self.extend(subcommand))
            .mut_args(|flag| if flag.get_id() == SELECTION { flag.value_parser(names.clone()) } else { flag });
        if !command.get_groups().any(|group| Some(group.get_id()) == BackendFlags::group_id().as_ref()) {
            return command;
        }
        let declared = bowline_engine::tooling::flags::<BackendFlags>();
        let flags = self.iter().flat_map(|plugin| plugin.flags());
        command.args(flags.filter(|flag| declared.iter().all(|known| known.get_id() != flag.get_id())))
    }

    /// The backends that a command with [`BackendFlags`] selects, as its flags set them up.
    pub fn registry(&self, matches: &ArgMatches) -> Result<Registry, clap::Error> {
        let selected: Vec<_> = matches.get_many::<String>(SELECTION).into_iter().flatten().cloned().collect();
        self.build(matches, &selected)
    }

    /// The backends as they are with no flag given, whatever the environment says, for commands
    /// that need only the kinds.
    pub fn defaults(&self, selected: &[String]) -> Result<Registry, clap::Error> {
        let command = Command::new("bowline").args(self.iter().flat_map(|plugin| plugin.flags()));
        self.build(&command.try_get_matches_from(["bowline"])?, selected)
    }

    fn build(&self, matches: &ArgMatches, selected: &[String]) -> Result<Registry, clap::Error> {
        let backends = self.iter().map(|plugin| plugin.backend(matches)).collect::<Result<_, _>>()?;
        Ok(select(&Registry::new(backends), selected))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::BACKENDS;

    #[test]
    fn each_plugin_builds_the_backend_of_its_name() {
        let plugins = Plugins::with(&[]);
        let built: Vec<_> = plugins.defaults(&[]).unwrap().backends().iter().map(|backend| backend.name).collect();
        assert_eq!(built, plugins.iter().map(|plugin| plugin.name()).collect::<Vec<_>>());
        assert!(built.starts_with(&BACKENDS), "{built:?}");
    }
}
