//! `bowline run`: the operator.

use std::{io::Write, process::ExitCode};

use bowline_engine::Registry;
use clap::{Args as _, Command};
use serde_json::json;

use crate::{admission, flags::OperatorFlags, operator, plugins::Plugins};

/// The flags of `bowline run`.
#[derive(Debug, clap::Args)]
#[group(id = "run")]
pub struct Args {
    #[command(flatten)]
    engine: OperatorFlags,

    #[command(flatten)]
    process: operator::Flags,

    /// Print the flags and the webhooks as JSON, for `cargo xtask generate`
    #[arg(long, hide = true)]
    describe: bool,
}

/// Runs the command.
pub async fn run(args: Args, plugins: &Plugins, registry: Registry) -> anyhow::Result<ExitCode> {
    if args.describe {
        let description = json!({
            "flags": operator::describe::flags(&plugins.extend(Args::augment_args(Command::new("run")))),
            "webhooks": admission::webhooks(&registry),
        });
        writeln!(std::io::stdout(), "{description}")?;
    } else {
        operator::run_with(&args.process, &args.engine, registry).await?;
    }
    Ok(ExitCode::SUCCESS)
}
