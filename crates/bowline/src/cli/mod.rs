//! The command line: which commands there are, and what each is given.

use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::tooling::Plugin;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser};
use futures::FutureExt;

use crate::commands::installed::Installed;
use crate::commands::link::{self, Link};
use crate::commands::namespace::Namespace;
use crate::commands::of_backend::{self, Invoked};
use crate::commands::{self, audit, backtest, diff, doctor, generate, import, retire, status, sync, test, validate};
use crate::flags::{BackendFlags, OperatorFlags};
use crate::plugins::Plugins;
use crate::{arguments, help, terminal};

/// Each thread keeps freed memory of its own, so one for each core of a large node would multiply
/// what a pod without a CPU limit needs. The API server is the bottleneck long before these are.
const MAX_THREADS: usize = 4;

/// Observability as code: a Kubernetes operator and its command line
#[derive(Parser)]
#[command(name = "bowline", version, after_help = help::MAIN, max_term_width = 110)]
enum Command {
    /// Write a new manifest, from prompts or flags
    #[command(subcommand_required = true, arg_required_else_help = true, after_help = help::GENERATE)]
    Generate,
    /// Check manifests, without a cluster
    #[command(after_help = help::VALIDATE)]
    Validate(Box<With<validate::Args, BackendFlags>>),
    /// Run unit tests of alert rules, with promtool
    #[command(after_help = help::TEST)]
    Test(Box<With<test::Args, BackendFlags>>),
    /// Show when alert rules would have fired, from their data sources' history
    #[command(after_help = help::BACKTEST)]
    Backtest(Box<With<backtest::Args, link::Flags>>),
    /// Show what applying manifests would change in the backends
    #[command(after_help = help::DIFF)]
    Diff(Box<With<diff::Args, link::Flags>>),
    /// Write manifests for what already exists, in a backend or in files
    #[command(subcommand_required = true, arg_required_else_help = true, after_help = help::IMPORT)]
    Import,
    // What `import` with the name of a backend becomes.
    #[command(skip)]
    ImportFrom(Box<ImportFrom>),
    // What `import log` becomes.
    #[command(skip)]
    ImportLog(Box<import::log::Args>),
    /// Find the alerts and dashboards that are likely dead, and say whose each is
    #[command(after_help = help::AUDIT)]
    Audit(Box<With<audit::Args, link::Flags>>),
    /// Pause or delete alerts that nobody manages, after backing them up
    #[command(after_help = help::RETIRE)]
    Retire(Box<With<retire::Args, link::Flags>>),
    /// List resources of all kinds, failures first
    #[command(after_help = help::STATUS)]
    Status(With<status::Args, Namespace>),
    /// Reconcile one resource now, and wait for the result
    #[command(after_help = help::SYNC)]
    Sync(With<sync::Args, Namespace>),
    // A command that a backend adds.
    #[command(skip)]
    OfBackend(Box<Invoked>),
    /// Check the install and its connections, and say how to fix them
    #[command(after_help = help::DOCTOR)]
    Doctor(Box<With<doctor::Args, link::Flags>>),
    /// Show, and with --yes delete, remote objects whose resource is gone
    Sweep(Box<commands::sweep::Args>),
    /// Run the operator
    Run(Box<commands::run::Args>),
    /// Print the CRDs
    Crds(commands::crds::Args),
    /// Write JSON Schemas of the kinds, for editors and kubeconform
    #[command(after_help = help::SCHEMAS)]
    Schemas(commands::schemas::Args),
    /// Print the rights that the operator needs
    Rbac(Box<commands::rbac::Args>),
    /// Print a shell's completion script
    #[command(after_help = help::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

type ImportFrom = With<import::remote::Args, link::Flags>;

/// A parsed command line.
struct Invocation {
    command: Command,
    /// The name of the innermost subcommand.
    name: String,
    /// That subcommand's flags, with those that the backends added.
    matches: ArgMatches,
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

fn definition(plugins: &Plugins) -> clap::Command {
    let importers = || {
        let from_backends = plugins.iter().filter_map(|plugin| {
            let command = ImportFrom::augment_args(clap::Command::new(plugin.name()));
            Some(command.about(plugin.import_help()?))
        });
        let log = import::log::Args::augment_args(clap::Command::new(import::log::NAME));
        let log = log.about(help::IMPORT_LOG).after_help(help::IMPORT_LOG_EXAMPLES);
        from_backends.chain([import::file::command(plugins).about(help::IMPORT_FILE), log])
    };
    let command = Command::command().subcommands(of_backend::definitions(plugins)).mut_subcommands(|command| {
        match command.get_name() {
            "generate" => command.subcommands(generate::commands(plugins)),
            "import" => command.subcommands(importers()),
            "doctor" => doctor::command(command, plugins),
            _ => command,
        }
    });
    help::focused(arguments::with_environment(plugins.extend(command)), plugins)
}

fn parse(definition: clap::Command, plugins: &Plugins) -> Result<Invocation, clap::Error> {
    let args = arguments::normalise(&definition, std::env::args_os());
    let all = definition.try_get_matches_from(args)?;
    let (mut name, mut matches) = ("", &all);
    while let Some(inner) = matches.subcommand() {
        (name, matches) = inner;
    }
    let command = match all.subcommand_name().and_then(|name| Invoked::parse(plugins, name, matches)) {
        Some(invoked) => Command::OfBackend(Box::new(invoked?)),
        None => Command::from_arg_matches(&all)?,
    };
    let command = match command {
        Command::Import if name == import::log::NAME => {
            Command::ImportLog(Box::new(import::log::Args::from_arg_matches(matches)?))
        }
        Command::Import if name != import::file::NAME => {
            Command::ImportFrom(Box::new(ImportFrom::from_arg_matches(matches)?))
        }
        command => command,
    };
    Ok(Invocation { command, name: name.to_owned(), matches: matches.clone() })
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
    main_with(&[])
}

/// The same, with more backends than the built-in ones.
pub fn main_with(backends: &[&'static dyn Plugin]) -> ExitCode {
    let plugins = Plugins::with(backends);
    let invocation = parse(definition(&plugins), &plugins).unwrap_or_else(|error| error.exit());
    let failure =
        if matches!(invocation.command, Command::Diff(_)) { ExitCode::from(diff::TROUBLE) } else { ExitCode::FAILURE };
    bowline_engine::http::install_crypto();
    // Unboxed, `block_on` has every command compiled three times over.
    let run = invocation.run(&plugins).boxed_local();
    let outcome = runtime().map_err(anyhow::Error::from).and_then(|runtime| runtime.block_on(run));
    outcome.unwrap_or_else(|error| {
        terminal::note(format!("error: {error:#}"));
        failure
    })
}

impl Command {
    /// The operator's flags, in a command that sees a cluster as the operator does.
    fn operator_flags(&self) -> Option<&OperatorFlags> {
        let link = match self {
            Self::Sweep(args) => return Some(&args.operator),
            Self::Backtest(args) => &args.shared,
            Self::Diff(args) => &args.shared,
            Self::Audit(args) => &args.shared,
            Self::Retire(args) => &args.shared,
            Self::Doctor(args) => &args.shared,
            Self::ImportFrom(args) => &args.shared,
            Self::OfBackend(invoked) if let Invoked::ReadingBackend(flags) = &**invoked => flags,
            _ => return None,
        };
        (!link.no_cluster).then_some(&link.operator)
    }
}

impl Invocation {
    async fn run(mut self, plugins: &Plugins) -> Result<ExitCode> {
        let installed = self.follow_install(plugins).await;
        let Self { command, name, matches } = self;
        let (selected, kinds) = (|| plugins.registry(&matches), || plugins.defaults(&[]));
        match command {
            Command::Generate => generate::run(&name, &matches, plugins).await,
            Command::Validate(args) => validate::run(args.own, &selected()?).await,
            Command::Test(args) => test::run(args.own, &selected()?).await,
            Command::Backtest(args) => backtest::run(args.own, &Link::open(&args.shared, selected()?).await?).await,
            Command::Diff(args) => diff::run(args.own, &Link::open(&args.shared, selected()?).await?).await,
            Command::Import => import::file::run(&matches, plugins).await,
            Command::ImportFrom(args) => {
                import::remote::run(args.own, &name, &Link::open(&args.shared, selected()?).await?).await
            }
            Command::Audit(args) => audit::run(args.own, &Link::open(&args.shared, selected()?).await?).await,
            Command::ImportLog(args) => import::log::run(*args, &kinds()?).await,
            Command::Retire(args) => retire::run(args.own, &Link::open(&args.shared, selected()?).await?).await,
            Command::Status(args) => {
                let (client, namespace) = args.shared.connect().await?;
                status::run(args.own, client, &namespace, &kinds()?).await
            }
            Command::Sync(args) => {
                let (client, namespace) = args.shared.connect().await?;
                sync::run(args.own, client, &namespace, &kinds()?).await
            }
            Command::OfBackend(invoked) => invoked.run(plugins, &name, matches).await,
            Command::Doctor(args) => doctor::run(args.own, &args.shared, plugins, selected()?, installed).await,
            Command::Sweep(args) => commands::sweep::run(&args, selected()?).await,
            Command::Run(args) => commands::run::run(*args, plugins, selected()?).await,
            Command::Crds(args) => commands::crds::run(&args, plugins),
            Command::Schemas(args) => commands::schemas::run(&args, &kinds()?),
            Command::Rbac(args) => commands::rbac::run(&args, &selected()?),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut definition(plugins), "bowline", &mut script);
                terminal::print(&String::from_utf8_lossy(&script))?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }

    /// Parses the command line again, with the installed operator's flags as the defaults.
    async fn follow_install(&mut self, plugins: &Plugins) -> Result<Installed, String> {
        let operator = self.command.operator_flags().ok_or("there is no cluster")?;
        let client = operator.kube.client().await.map_err(|error| error.to_string())?;
        let is_doctor = matches!(self.command, Command::Doctor(_));
        let installed = Installed::find(&client, operator.engine.operator_namespace.as_deref()).await.inspect_err(|why| {
            if matches!(self.command, Command::Diff(_) | Command::Audit(_) | Command::Retire(_) | Command::Sweep(_)) && operator.engine.cluster_id.is_none() {
                terminal::note(format!("note: the operator was not found ({why}); if there is one, pass its --cluster-id and --operator-namespace"));
            }
        })?;

        // Credentials in the environment beat the operator's Secret, which not everyone may read.
        let registry = plugins.registry(&self.matches).map_err(|error| error.to_string())?;
        let configured = registry
            .backends()
            .iter()
            .flat_map(|backend| &backend.default_connection)
            .filter(|default| default.is_configured());
        let mut own: Vec<_> = configured.map(|default| default.secret_flag.trim_start_matches('-')).collect();
        own.extend(["kubeconfig", "context", "dry-run"].into_iter().chain((!is_doctor).then_some("backends")));
        let borrowed = help::operator_flags(plugins).into_iter().filter(|flag| !own.contains(&flag.as_str()));
        let defaults: Vec<_> = borrowed.filter_map(|flag| Some((installed.flag(&flag)?.to_owned(), flag))).collect();
        match parse(with_defaults(definition(plugins), &defaults), plugins) {
            Ok(invocation) => *self = invocation,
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
        super::definition(&super::Plugins::with(&[])).debug_assert();
    }
}
