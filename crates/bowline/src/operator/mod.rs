//! The process around the engine: logs, traces, probes, metrics, leader election and shutdown.
//!
//! Every replica serves the probes, the metrics and the webhook. Only the leader runs controllers.

mod cluster;
pub mod describe;
mod election;
mod logging;
mod metrics;
mod probes;
mod replica;
mod stale;
mod traces;

use clap::{Arg, ArgAction, builder::BoolishValueParser};

pub(crate) use self::replica::run_with;
pub use self::replica::{Error, run};
use self::server::BindAddress;
pub use crate::serving::{server, tls};

/// The flags of the process itself.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Servers")]
#[group(id = "process")]
pub struct Flags {
    /// Where /healthz and /readyz are served; 0 turns them off
    #[arg(long, value_name = "ADDRESS", default_value = ":8081")]
    health_probe_bind_address: BindAddress,

    /// Offer HTTP/2 on the metrics and webhook servers
    #[arg(long, switch = false)]
    enable_http2: bool,

    #[command(flatten)]
    metrics: metrics::Flags,

    #[command(flatten)]
    webhook: crate::admission::Flags,

    #[command(flatten)]
    election: election::Flags,

    #[command(flatten)]
    logging: logging::Flags,

    #[command(flatten)]
    cluster: cluster::Flags,

    #[command(flatten)]
    stale: stale::Flags,
}

/// Lets a flag be written `#[arg(switch = DEFAULT)]`.
trait Switch {
    /// A boolean as Go programs take it: `--flag` or `--flag=false`.
    fn switch(self, default: bool) -> Self;
}

impl Switch for Arg {
    fn switch(self, default: bool) -> Self {
        self.action(ArgAction::Set)
            .value_name("BOOL")
            .value_parser(BoolishValueParser::new())
            .hide_possible_values(true)
            .num_args(0..=1)
            .require_equals(true)
            .default_value(default.to_string())
            .default_missing_value("true")
    }
}
