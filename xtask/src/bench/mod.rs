//! Measures speed, calls and memory on a real API server, against the stand-ins.
//!
//! A scenario is a module with `run(&Bench) -> Result<Table>`. Each measurement has a control plane
//! to itself. Nothing here passes or fails on a figure: the tables say which goals are met.

mod alert_rules;
mod backtest;
mod clusters;
mod collectors;
mod dashboards;
mod floor;
mod large;
mod load;
mod memory;
mod peer;
mod pipelines;
mod routes;
mod signoz;
mod sources;
mod table;
mod trial;
mod usage;
mod validate;
mod validate_memory;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use bowline_testbed::{
    cluster::{OperatorBuilder, Sandbox},
    control_plane::ControlPlane,
    repository,
};
use clap::ValueEnum;

/// How long every call to a stand-in takes.
const LATENCY: Duration = Duration::from_millis(20);
/// How long one step may take before the scenario is given up.
const PATIENCE: Duration = Duration::from_secs(1800);

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scenario {
    /// 2,000 dashboards in 20 folders, beside the floor and the peer
    Dashboards,
    /// 1,000 dashboards, then ten times as many
    Scaling,
    /// 2,000 Grafana alert rules
    AlertRules,
    /// 1,000 PrometheusRules of 20 rules each, through one source
    Sources,
    /// 500 notification routes in one policy tree
    Routes,
    /// 2,000 SigNoz dashboards
    Signoz,
    /// Deleting 300 pipelines at three calls a second
    Pipelines,
    /// 30,000 Grafana Fleet Management collectors
    Collectors,
    /// 1,000 Cluster API clusters
    Clusters,
    /// `bowline validate` on 1,000 manifests
    Validate,
    /// Six 10 MB dashboards, a gzip bomb and two 250 MB replies at once, beside ordinary resources
    Memory,
    /// The memory and time of `bowline validate` on large and hostile input
    ValidateMemory,
    /// `bowline backtest` of 200 rules over 7 days, on a real Prometheus
    Backtest,
}

/// Measures speed, calls and memory (Linux only).
#[derive(clap::Args)]
pub struct Args {
    /// The scenarios to run [default: all]
    #[arg(value_enum)]
    scenarios: Vec<Scenario>,

    /// The number of objects, in place of each scenario's own (for scaling: the smaller number)
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    size: Option<u32>,

    /// The bowline binary to measure [default: a release build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    /// A grafana-operator v5 binary, to be given the same dashboards
    #[arg(long, value_name = "PATH", requires = "peer_crds")]
    peer: Option<PathBuf>,

    /// A file or a folder with that operator's CRDs
    #[arg(long, value_name = "PATH", requires = "peer")]
    peer_crds: Option<PathBuf>,

    /// Leave out the peer at its defaults, which takes longest and is in no goal
    #[arg(long, requires = "peer")]
    tuned_peer_only: bool,

    /// Make no release builds. Times then say little, since the stand-ins compete for the CPU.
    #[arg(long)]
    debug: bool,
}

/// What every scenario is given.
struct Bench {
    binary: PathBuf,
    size: Option<u32>,
    peer: Option<peer::Peer>,
    tuned_peer_only: bool,
}

impl Bench {
    /// The number of objects: `--size`, or else the scenario's own.
    fn size(&self, default: usize) -> usize {
        self.size.map_or(default, |size| size as usize)
    }

    /// A new cluster with the CRDs of `backends`. It ends with the last clone of the sandbox.
    async fn sandbox(&self, backends: &[&str]) -> anyhow::Result<Sandbox> {
        Ok(Sandbox::new(&ControlPlane::start(&[]).await?, &self.binary, backends).await)
    }

    /// An operator at the product's defaults, not those of the tests.
    fn operator(&self, sandbox: &Sandbox) -> OperatorBuilder {
        sandbox.operator().without("watch-namespaces").without("default-resources-retry-interval")
    }
}

/// Runs the task.
pub async fn run(args: Args) -> anyhow::Result<()> {
    usage::Usage::of(std::process::id()).context("the benchmarks read /proc, so they need Linux")?;
    if cfg!(debug_assertions) && !args.debug {
        // The stand-ins run in this process, and must not be what is measured.
        let mut optimised = repository::cargo();
        optimised
            .args(["run", "--release", "--bin", "xtask", "--manifest-path"])
            .arg(repository::root().join("Cargo.toml"));
        optimised.current_dir(std::env::current_dir()?).arg("--").args(std::env::args_os().skip(1));
        ensure!(optimised.status()?.success(), "the benchmarks did not finish");
        return Ok(());
    }
    let existing = |path: PathBuf| path.canonicalize().with_context(|| format!("cannot find {}", path.display()));
    let bench = Bench {
        peer: args
            .peer
            .zip(args.peer_crds)
            .map(|(binary, crds)| peer::Peer::new(existing(binary)?, &existing(crds)?))
            .transpose()?,
        binary: args.binary.map_or_else(|| repository::build_bowline(!args.debug), existing)?,
        size: args.size,
        tuned_peer_only: args.tuned_peer_only,
    };
    let scenarios = if args.scenarios.is_empty() { Scenario::value_variants() } else { &args.scenarios };
    println!("{} cores; {} ms a call to a stand-in\n", std::thread::available_parallelism()?, LATENCY.as_millis());
    let mut failures = 0;
    for scenario in scenarios {
        eprintln!("running {scenario:?}");
        let table = match scenario {
            Scenario::Dashboards => dashboards::run(&bench).await,
            Scenario::Scaling => dashboards::scaling(&bench).await,
            Scenario::AlertRules => alert_rules::run(&bench).await,
            Scenario::Sources => sources::run(&bench).await,
            Scenario::Routes => routes::run(&bench).await,
            Scenario::Signoz => signoz::run(&bench).await,
            Scenario::Pipelines => pipelines::run(&bench).await,
            Scenario::Collectors => collectors::run(&bench).await,
            Scenario::Clusters => clusters::run(&bench).await,
            Scenario::Validate => validate::run(&bench).await,
            Scenario::Backtest => backtest::run(&bench).await,
            Scenario::Memory => memory::run(&bench).await,
            Scenario::ValidateMemory => validate_memory::run(&bench).await,
        };
        match table {
            Ok(table) => println!("{table}"),
            Err(error) => {
                eprintln!("{scenario:?} failed: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} scenarios failed", scenarios.len());
    Ok(())
}
