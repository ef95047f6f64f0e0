//! `bowline crds`: prints the CRDs.

use std::process::ExitCode;

use serde_json::json;

use crate::help;
use crate::plugins::Plugins;
use crate::terminal;

/// The flags of `bowline crds`.
#[derive(clap::Args)]
#[command(after_help = help::CRDS)]
pub struct Args {
    /// Print only the CRDs of these backends
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    backends: Vec<String>,
}

/// Prints the CRDs as YAML documents.
pub fn run(args: &Args, plugins: &Plugins) -> anyhow::Result<ExitCode> {
    for kind in plugins.defaults(&args.backends)?.kinds() {
        terminal::print(&format!("---\n{}", serde_saphyr::to_string(&json!(kind.crd()))?))?;
    }
    Ok(ExitCode::SUCCESS)
}
