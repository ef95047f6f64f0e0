//! The command line: which commands there are, and what each is given.

mod help;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::generate::Generate;
use crate::commands::installed::Installed;
use crate::commands::link::{self, Link};
use crate::commands::{self, audit, diff, doctor, generate, import, status, sync, validate};
use crate::flags::{BackendFlags, KubeFlags, OperatorFlags};
use crate::{arguments, terminal};

/// Each thread keeps freed memory of its own, so one for each core of a large node would multiply
/// what a pod without a CPU limit needs. The API server is the bottleneck long before these are.
const MAX_THREADS: usize = 4;

/// Observability as code: a Kubernetes operator and its command line
#[derive(Parser)]
#[command(name = "bowline", version, after_help = help::MAIN, max_term_width = 110)]
enum Command {
    /// Write a new manifest, from prompts or flags
    #[command(subcommand, after_help = help::GENERATE)]
    Generate(Box<Generate>),
    /// Check manifests, without a cluster
    #[command(after_help = help::VALIDATE)]
    Validate(Box<With<validate::Args, BackendFlags>>),
    /// Show what applying manifests would change in the backends
    #[command(after_help = help::DIFF)]
    Diff(Box<With<diff::Args, link::Flags>>),
    /// Write manifests for what already exists, in a backend or in files
    #[command(subcommand, after_help = help::IMPORT)]
    Import(Box<Import>),
    /// List whose each alert and dashboard is, and flag alerts that are likely dead
    #[command(after_help = help::AUDIT)]
    Audit(Box<With<audit::Args, link::Flags>>),
    /// List resources of all kinds, failures first
    #[command(after_help = help::STATUS)]
    Status(With<status::Args, Namespace>),
    /// Reconcile one resource now, and wait for the result
    #[command(after_help = help::SYNC)]
    Sync(With<sync::Args, Namespace>),
    /// Check the install and its connections, and say how to fix them
    #[command(after_help = help::DOCTOR)]
    Doctor(Box<With<doctor::Args, link::Flags>>),
    /// Show, and with --yes delete, remote objects whose resource is gone
    Sweep(Box<commands::sweep::Args>),
    /// Run the operator
    Run(Box<commands::run::Args>),
    /// Print the CRDs
    Crds(commands::crds::Args),
    /// Print the rights that the operator needs
    Rbac(Box<commands::rbac::Args>),
    /// Print a shell's completion script
    #[command(after_help = help::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Subcommand)]
enum Import {
    /// Alert rules, dashboards and SLOs from Grafana
    Grafana(With<import::remote::Args, link::Flags>),
    /// Objects of every kind from SigNoz
    Signoz(With<import::remote::Args, link::Flags>),
    /// Pipelines from Grafana Fleet Management
    FleetManagement(With<import::remote::Args, link::Flags>),
    /// Dashboard JSON, Grafana's alert exports, and PrometheusRule resources or rule files
    File(import::file::Args),
}

// A command's own flags, and those that it shares with others.
#[derive(clap::Args)]
#[group(skip)]
struct With<Own: clap::Args, Shared: clap::Args> {
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
#[group(skip)]
struct Namespace {
    /// The namespace [default: the kubeconfig's]
    #[arg(short, long, value_parser = commands::parse_namespace)]
    namespace: Option<String>,
    #[command(flatten)]
    kube: KubeFlags,
}

impl Namespace {
    async fn connect(self) -> Result<(kube::Client, String)> {
        let client = self.kube.client().await?;
        let namespace = self.namespace.unwrap_or_else(|| client.default_namespace().to_owned());
        Ok((client, namespace))
    }
}

fn definition() -> clap::Command {
    help::focused(arguments::with_environment(Command::command()))
}

fn parse(definition: clap::Command) -> Result<Command, clap::Error> {
    let mut args = arguments::normalise(&definition, std::env::args_os());
    // As grafana-cloud-operator spelt it.
    if args.get(1).is_some_and(|first| first == "--generate-alert" || first == "-generate-alert") {
        args.splice(1..2, ["generate", "alert"].map(OsString::from));
    }
    Command::from_arg_matches(&definition.try_get_matches_from(args)?)
}

/// A runtime with at most [`MAX_THREADS`] workers, unless `TOKIO_WORKER_THREADS` says how many.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if std::env::var_os("TOKIO_WORKER_THREADS").is_none() {
        builder.worker_threads(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS));
    }
    builder.enable_all().build()
}

/// Parses the command line and runs the command.
pub fn main() -> ExitCode {
    let command = parse(definition()).unwrap_or_else(|error| error.exit());
    let failure = if matches!(command, Command::Diff(_)) { ExitCode::from(diff::TROUBLE) } else { ExitCode::FAILURE };
    bowline_engine::http::install_crypto();
    let outcome = runtime().map_err(anyhow::Error::from).and_then(|runtime| runtime.block_on(command.run()));
    outcome.unwrap_or_else(|error| {
        terminal::note(format!("error: {error:#}"));
        failure
    })
}

impl Command {
    async fn run(mut self) -> Result<ExitCode> {
        let installed = self.follow_install().await;
        let kinds = || Ok::<_, clap::Error>(BackendFlags::defaults(&[])?.registry());
        match self {
            Self::Generate(what) => generate::run(*what, &kinds()?).await,
            Self::Validate(args) => validate::run(args.own, &args.shared.registry()).await,
            Self::Diff(args) => diff::run(args.own, &Link::open(&args.shared).await?).await,
            Self::Import(source) => {
                let (backend, args) = match *source {
                    Import::File(args) => return import::file::run(args, &kinds()?).await,
                    Import::Grafana(args) => (bowline_grafana::NAME, args),
                    Import::Signoz(args) => ("signoz", args),
                    Import::FleetManagement(args) => (bowline_fleet_management::NAME, args),
                };
                import::remote::run(args.own, backend, &Link::open(&args.shared).await?).await
            }
            Self::Audit(args) => audit::run(args.own, &Link::open(&args.shared).await?).await,
            Self::Status(args) => {
                let (client, namespace) = args.shared.connect().await?;
                status::run(args.own, client, &namespace, &kinds()?).await
            }
            Self::Sync(args) => {
                let (client, namespace) = args.shared.connect().await?;
                sync::run(args.own, client, &namespace, &kinds()?).await
            }
            Self::Doctor(args) => doctor::run(args.own, &args.shared, installed).await,
            Self::Sweep(args) => commands::sweep::run(&args).await,
            Self::Run(args) => commands::run::run(*args).await,
            Self::Crds(args) => commands::crds::run(&args),
            Self::Rbac(args) => commands::rbac::run(&args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut definition(), "bowline", &mut script);
                terminal::print(&String::from_utf8_lossy(&script))?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }

    /// The operator's flags, in a command that sees a cluster as the operator does.
    fn operator_flags(&self) -> Option<&OperatorFlags> {
        let link = match self {
            Self::Sweep(args) => return Some(&args.operator),
            Self::Diff(args) => &args.shared,
            Self::Audit(args) => &args.shared,
            Self::Doctor(args) => &args.shared,
            Self::Import(source) => match &**source {
                Import::Grafana(args) | Import::Signoz(args) | Import::FleetManagement(args) => &args.shared,
                Import::File(_) => return None,
            },
            _ => return None,
        };
        (!link.no_cluster).then_some(&link.operator)
    }

    /// Parses the command line again, with the installed operator's flags as the defaults.
    async fn follow_install(&mut self) -> Result<Installed, String> {
        let operator = self.operator_flags().ok_or("there is no cluster")?;
        let client = operator.kube.client().await.map_err(|error| error.to_string())?;
        let is_doctor = matches!(self, Self::Doctor(_));
        let installed = Installed::find(&client, operator.engine.operator_namespace.as_deref()).await.inspect_err(|why| {
            if matches!(self, Self::Diff(_) | Self::Audit(_) | Self::Sweep(_)) && operator.engine.cluster_id.is_none() {
                terminal::note(format!("note: the operator was not found ({why}); if there is one, pass its --cluster-id and --operator-namespace"));
            }
        })?;

        // Credentials in the environment beat the operator's Secret, which not everyone may read.
        let registry = operator.backends.registry();
        let configured = registry
            .backends()
            .iter()
            .flat_map(|backend| &backend.default_connection)
            .filter(|default| default.is_configured());
        let mut own: Vec<_> = configured.map(|default| default.secret_flag.trim_start_matches('-')).collect();
        own.extend(["kubeconfig", "context", "dry-run"].into_iter().chain((!is_doctor).then_some("backends")));
        let borrowed = help::operator_flags().into_iter().filter(|flag| !own.contains(&flag.as_str()));
        let defaults: Vec<_> = borrowed.filter_map(|flag| Some((installed.flag(&flag)?.to_owned(), flag))).collect();
        match parse(with_defaults(definition(), &defaults)) {
            Ok(command) => *self = command,
            Err(_) => terminal::note(format!(
                "warning: the flags of Deployment {} are not this version's, and are not used",
                installed.deployment.key()
            )),
        }
        Ok(installed)
    }
}

/// `defaults` pairs values with the long names of their flags.
fn with_defaults(command: clap::Command, defaults: &[(String, String)]) -> clap::Command {
    command.mut_subcommands(|subcommand| with_defaults(subcommand, defaults)).mut_args(|arg| {
        match defaults.iter().find(|(_, flag)| arg.get_long() == Some(flag)) {
            Some((value, _)) => arg.default_value(value.clone()),
            None => arg,
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_commands_and_their_flags_are_consistent() {
        super::definition().debug_assert();
    }
}
