//! Gets all that the tests need, and runs them.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use bowline_testbed::{control_plane::ControlPlane, databases, live, process::Scratch, repository, tools};

/// Runs every test and a short chaos run, first fetching the programs that they need.
#[derive(clap::Args)]
pub struct Args {
    /// Run only the conformance suite, against each real backend whose credentials are in the
    /// environment
    #[arg(long)]
    live: bool,
    /// Fail if this machine would leave a test out. Then run again, with ../shared hidden, the
    /// tests that do something else without it
    #[arg(long, conflicts_with = "live")]
    complete: bool,
    /// Run only the tests whose names contain one of these
    filters: Vec<String>,
}

/// An end-to-end test mostly waits, so more of them run at once than there are cores.
const TESTS_PER_CORE: usize = 2;

/// The tests that run a pod or Alertmanager under bubblewrap.
const WRAPPED: [&str; 2] = ["production::pod::", "notify::delivery::each_teams_alert"];

/// The tests that take a snapshot of etcd.
const SNAPSHOTTING: [&str; 2] = [
    "neighbours::kubernetes::the_operator_follows_a_cluster_that_is_restored",
    "ownership::drills::a_cluster_started_from_a_snapshot",
];

/// The tests that hold a call to the backend, which only a stand-in can do.
const CRASHING: &str = "conforms_after_a_crash";

/// The test that fits only the older generation of SigNoz. A live run must ask for it by name.
const OLDER_SIGNOZ: &str = "the_stand_in_answers_as_the_older_server_does";

/// Runs the task.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut cargo = cargo_test()?;
    let mut filters = args.filters.clone();
    if args.live {
        ensure_a_live_backend()?;
        cargo.args(["--test", "e2e"]).env("BOWLINE_TEST_LIVE", "1");
        if filters.is_empty() {
            filters.push("conforms_".to_owned());
        }
    }
    for program in ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm"] {
        tools::find(program)?;
    }
    cargo.arg("--").args(&filters);
    if args.live {
        eprintln!("Leaving out the tests {CRASHING:?}, which need a stand-in");
        cargo.args(["--skip", CRASHING]);
        if !filters.iter().any(|filter| filter.contains(OLDER_SIGNOZ)) {
            cargo.args(["--skip", OLDER_SIGNOZ]);
        }
    }
    // A filtered run fetches these only if one of its tests asks.
    if filters.is_empty() {
        databases::provision()?;
        for program in ["promtool", "prometheus", "prometheus-alertmanager", "amtool", "actionlint", "shellcheck"] {
            tools::find(program)?;
        }
        if let Err(cause) = tools::try_bubblewrap() {
            ensure!(!args.complete, "the tests {WRAPPED:?} cannot run: {cause:#}");
            eprintln!("Leaving out the tests {WRAPPED:?}, which need Linux user namespaces: {cause:#}");
            cargo.args(WRAPPED.iter().flat_map(|tests| ["--skip", tests]));
        }
    }
    if !ControlPlane::can_back_up() {
        ensure!(!args.complete, "the tests {SNAPSHOTTING:?} cannot run: there is no etcdctl beside etcd");
        eprintln!("Leaving out the tests {SNAPSHOTTING:?}, which need etcdctl beside etcd");
        cargo.args(SNAPSHOTTING.iter().flat_map(|tests| ["--skip", tests]));
    }
    if ["corpus", "specs"].into_iter().all(|folder| repository::shared(folder).is_some()) {
        cargo.arg("--include-ignored");
    } else {
        ensure!(!args.complete, "../shared/corpus or ../shared/specs is missing, so some tests would be ignored");
    }

    let scratch = Scratch::new("readers")?;
    let readers = scratch.write("readers", "")?;
    pass(cargo.env(repository::SHARED_READERS, &readers))?;
    if args.complete {
        again_without_shared(&std::fs::read_to_string(readers)?)?;
    }
    if filters.is_empty() {
        let chaos = repository::cargo().args(["xtask", "chaos"]).status()?;
        ensure!(chaos.success(), "the short chaos run failed");
    }
    Ok(())
}

fn cargo_test() -> anyhow::Result<Command> {
    let mut cargo = repository::cargo();
    cargo.args(["test", "--workspace", "--no-fail-fast"]).env_remove("BOWLINE_TEST_LIVE");
    if std::env::var_os("RUST_TEST_THREADS").is_none() {
        let threads = std::thread::available_parallelism()?.get() * TESTS_PER_CORE;
        cargo.env("RUST_TEST_THREADS", threads.min(16).to_string());
    }
    Ok(cargo)
}

/// Runs the tests. The error repeats what the failed ones printed, which later tests push out of sight.
fn pass(cargo: &mut Command) -> anyhow::Result<()> {
    let mut child = cargo.stdout(Stdio::piped()).spawn()?;
    let (mut failures, mut is_failure) = (String::new(), false);
    for line in BufReader::new(child.stdout.take().context("cargo has no output")?).lines() {
        let line = line?;
        println!("{line}");
        is_failure = line == "failures:" || (is_failure && !line.starts_with("test result:"));
        // The operators' logs are too long to repeat.
        failures.extend((is_failure && !line.starts_with("{\"timestamp")).then(|| format!("\n{line:.500}")));
    }
    ensure!(child.wait()?.success(), "some tests failed{failures}");
    Ok(())
}

fn ensure_a_live_backend() -> anyhow::Result<()> {
    let given = [
        live::credential(live::GRAFANA)?.is_some(),
        live::credential(live::SIGNOZ)?.is_some(),
        live::credential(live::FLEET_MANAGEMENT)?.is_some(),
    ];
    let endpoints = [live::GRAFANA[0], live::SIGNOZ[0], live::FLEET_MANAGEMENT[0]].join(", ");
    ensure!(given.contains(&true), "--live needs one of {endpoints} in the environment, with its credentials");
    Ok(())
}

/// Runs the tests named in `readers`, one a line, as they would run in a fresh clone.
fn again_without_shared(readers: &str) -> anyhow::Result<()> {
    let names: BTreeSet<_> = readers.lines().collect();
    ensure!(
        !names.is_empty() && names.iter().all(|name| name.contains("::")),
        "cannot tell which tests look in ../shared, from {names:?}; call `repository::shared` on the test's own thread"
    );
    eprintln!("Running {} tests again with ../shared hidden", names.len());
    let mut cargo = cargo_test()?;
    cargo.args(["--tests", "--", "--exact"]).args(names).env(repository::HIDE_SHARED, "1");
    ensure!(cargo.status()?.success(), "some tests fail without ../shared");
    Ok(())
}
