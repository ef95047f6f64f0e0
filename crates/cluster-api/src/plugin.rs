//! The backend as the command line knows it. It has no kinds, so it adds only flags.

use bowline_engine::Backend;
use bowline_engine::tooling::{self, Plugin};
use clap::{Arg, ArgMatches, FromArgMatches};

use crate::Flags;

/// The backend, for the command line.
pub const PLUGIN: &dyn Plugin = &ClusterApi;

struct ClusterApi;

impl Plugin for ClusterApi {
    fn name(&self) -> &'static str {
        "cluster-api"
    }

    fn flags(&self) -> Vec<Arg> {
        tooling::flags::<Flags>()
    }

    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error> {
        Ok(crate::backend(&Flags::from_arg_matches(flags)?))
    }

    fn import_help(&self) -> Option<String> {
        None
    }
}
