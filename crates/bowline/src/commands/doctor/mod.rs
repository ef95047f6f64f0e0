//! `bowline doctor`: checks an install, and says how to fix what is wrong with it.

mod backends;
mod cluster;
mod rights;
mod scratch;
mod usage;

use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::failure::Class;
use bowline_engine::tooling::doctor::{Check, Outcome};
use bowline_engine::{Failure, Registry, reason};
use serde::Serialize;

use super::installed::Installed;
use super::link::{self, Link};
use crate::plugins::Plugins;
use crate::terminal::{self, Format, Tone, count};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Create, change and delete scratch objects in each backend, and report how it behaves
    #[arg(long)]
    write_test: bool,
    /// In the write test, also add and remove a scratch route in the policy tree that everyone shares
    #[arg(long, requires = "write_test")]
    include_shared: bool,
    // The backend that needs it gives its help and its default, in `command`.
    #[arg(long, value_name = "UID")]
    datasource: Option<String>,
    /// The service account whose rights to check, in the operator's namespace [default: the Deployment's]
    #[arg(long, value_name = "NAME")]
    service_account: Option<String>,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

/// Completes the definition of the command with what the backends register.
pub fn command(command: clap::Command, plugins: &Plugins) -> clap::Command {
    command.mut_args(|flag| match flag.get_long() {
        Some("datasource") => plugins.iter().fold(flag, |flag, plugin| plugin.datasource_flag(flag)),
        _ => flag,
    })
}

#[derive(Debug, Serialize)]
struct Line {
    area: String,
    #[serde(flatten)]
    check: Check,
}

#[derive(Serialize)]
struct Report {
    checks: Vec<Line>,
    /// The heading under which checks are being added.
    #[serde(skip)]
    area: String,
    /// What a credential needs in each backend.
    #[serde(skip)]
    roles: Vec<&'static str>,
}

impl Report {
    fn push(&mut self, check: Check) {
        self.checks.push(Line { area: self.area.clone(), check });
    }

    fn add(&mut self, outcome: Outcome, name: &str, detail: impl ToString, fix: Option<&str>) {
        self.push(Check::new(outcome, name, detail, fix));
    }

    /// What to do about a failed call.
    fn fix(&self, failure: &Failure) -> String {
        if failure.class == Class::Unauthorized {
            return format!("use a credential that has not expired and may write: {}", self.roles.join(", "));
        }
        match failure.reason {
            reason::NOT_APPLIED | reason::UNSUPPORTED => "check the server's version and the credential's role",
            reason::PROVIDER_CONFIG_NOT_READY => "correct the connection or its Secret",
            reason::BACKEND_UNREACHABLE => {
                "check the URL, the CA and any proxy; a server inside the cluster can only be checked from there"
            }
            _ => "check that the URL is the server's own, and look at the server's log",
        }
        .to_owned()
    }

    fn ok(&mut self, name: &str, detail: impl ToString) {
        self.add(Outcome::Ok, name, detail, None);
    }

    fn fact(&mut self, name: &str, detail: impl ToString) {
        self.add(Outcome::Fact, name, detail, None);
    }

    fn warn(&mut self, name: &str, detail: impl ToString, fix: &str) {
        self.add(Outcome::Warning, name, detail, Some(fix));
    }

    fn fail(&mut self, name: &str, detail: impl ToString, fix: &str) {
        self.add(Outcome::Failed, name, detail, Some(fix));
    }

    fn number(&self, outcome: Outcome) -> usize {
        self.checks.iter().filter(|line| line.check.outcome == outcome).count()
    }

    fn text(&self) -> String {
        let mut out = String::new();
        for area in self.checks.chunk_by(|a, b| a.area == b.area) {
            out.extend(area.first().map(|line| Tone::Strong.paint(&line.area) + "\n"));
            for Line { check, .. } in area {
                let sign = match check.outcome {
                    Outcome::Ok => Tone::Good.paint("ok  "),
                    Outcome::Fact => Tone::Faint.paint("fact"),
                    Outcome::Warning => Tone::Doubtful.paint("warn"),
                    Outcome::Failed => Tone::Bad.paint("FAIL"),
                };
                out += &format!("  {sign}  {}\n", Tone::Plain.paint(format!("{}: {}", check.name, check.detail)));
                out.extend(
                    check
                        .fix
                        .iter()
                        .map(|fix| format!("        {} {}\n", Tone::Faint.paint("fix:"), Tone::Plain.paint(fix))),
                );
            }
            out.push('\n');
        }
        out + &format!(
            "{} passed, {}, {} failed.\n",
            count(self.number(Outcome::Ok), "check"),
            count(self.number(Outcome::Warning), "warning"),
            self.number(Outcome::Failed)
        )
    }
}

/// `installed` is the operator's Deployment, or why it was not found.
pub async fn run(
    args: Args,
    flags: &link::Flags,
    plugins: &Plugins,
    registry: Registry,
    installed: Result<Installed, String>,
) -> Result<ExitCode> {
    let spinner = terminal::progress("Checking", None);
    let roles = plugins.iter().filter_map(|plugin| plugin.role()).collect();
    let mut report = Report { checks: Vec::new(), area: "Cluster".to_owned(), roles };
    match Link::open(flags, registry).await {
        Err(error) => report.fail(
            "Kubernetes",
            error,
            "check that kubectl get namespace kube-system works with the same kubeconfig",
        ),
        Ok(link) => {
            if link.detached {
                report.warn(
                    "Kubernetes",
                    "there is no cluster, so only the backends are checked",
                    "pass --kubeconfig to check the install too",
                );
            } else {
                let named = !flags.operator.backends.backends.is_empty();
                let served = cluster::check(&mut report, &link, &installed, named).await;
                rights::check(&mut report, &link, &served, installed.as_ref().ok(), args.service_account.as_deref())
                    .await;
            }
            backends::check(&mut report, &link, plugins, &args).await;
        }
    }
    spinner.finish_and_clear();
    args.output.print(&report, Report::text)?;
    Ok(ExitCode::from(u8::from(report.number(Outcome::Failed) > 0)))
}
