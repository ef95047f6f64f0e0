//! What every demo shares: the cluster, the narration and the clean-up.

use std::panic::AssertUnwindSafe;

use anyhow::{Context, anyhow};
use bowline_testbed::{
    cluster::{OperatorBuilder, Sandbox},
    control_plane::ControlPlane,
    live,
    process::Output,
    random_name, repository, tools,
};
use futures::FutureExt;

use super::Args;

/// A control plane with some backends' CRDs and the namespace `payments`.
pub struct Stage<'a> {
    args: &'a Args,
    /// The administrator's view of `payments`.
    pub sandbox: Sandbox,
    /// Random, so that a live demo cannot meet a real cluster's objects.
    pub cluster_id: String,
    /// What else the commands need with `--keep`.
    pub variables: Vec<(&'static str, String)>,
}

/// Starts a step of the story.
pub fn step(text: &str) {
    println!("\n==> {text}");
}

/// Prints what a step found, indented.
pub fn show(text: &str) {
    text.lines().for_each(|line| println!("{}", format!("    {line}").trim_end()));
}

/// Prints a command, runs it and prints what it says. It is an error if the command fails.
pub async fn narrate(
    name: &str,
    args: &[&str],
    run: impl Future<Output = anyhow::Result<Output>>,
) -> anyhow::Result<String> {
    show(&format!("$ {name} {}", args.join(" ")));
    let said = run.await?.success()?;
    show(&said);
    Ok(said)
}

/// A variable that `--live` needs.
pub fn live_variable(name: &str) -> anyhow::Result<String> {
    let [value] = live::credential([name])?.with_context(|| format!("--live needs {name} in the environment"))?;
    Ok(value)
}

impl<'a> Stage<'a> {
    /// Builds the binary and starts the control plane, fetching it if need be.
    pub async fn open(args: &'a Args, backends: &[&str]) -> anyhow::Result<Self> {
        step("Building bowline");
        let binary = repository::build_bowline(false)?;
        step("Starting a Kubernetes control plane and installing the CRDs");
        let plane = ControlPlane::start(&[]).await?;
        show(&format!("API server: {}", plane.url()));
        let sandbox = Sandbox::named("payments", &plane, &binary, backends).await;
        Ok(Self { args, sandbox, cluster_id: format!("demo-{}", random_name(6)), variables: Vec::new() })
    }

    /// An operator for all namespaces that looks for drift every few seconds.
    pub fn operator(&self) -> OperatorBuilder {
        let operator = self.sandbox.operator().without("watch-namespaces").env("CLUSTER_ID", &self.cluster_id);
        if !self.args.live {
            return operator.flag("default-resources-interval", "2s");
        }
        let network =
            ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "SSL_CERT_FILE"];
        let network = network.into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)));
        // The API server is on loopback, which no proxy can reach.
        let direct =
            ["127.0.0.1".to_owned()].into_iter().chain(std::env::var("NO_PROXY")).collect::<Vec<_>>().join(",");
        operator.envs(network).env("NO_PROXY", &direct).flag("default-resources-interval", "10s")
    }

    /// Runs `kubectl` or `helm` in the demo's folder, and prints the command and what it says.
    pub async fn tool(&self, name: &str, args: &[&str]) -> anyhow::Result<String> {
        let mut command = self.sandbox.plane().tool(name)?;
        command.args(args).env("KUBECONFIG", self.sandbox.kubeconfig()).current_dir(self.sandbox.scratch().path());
        narrate(name, args, Output::of(command)).await
    }

    /// Prints a `kubectl` command and what it says.
    pub async fn kubectl(&self, args: &[&str]) -> anyhow::Result<()> {
        self.tool("kubectl", args).await.map(drop)
    }

    /// Deletes `payments` and waits for it. With no controller manager, deletes its resources.
    pub async fn delete_namespace(&self) -> anyhow::Result<()> {
        if tools::has_controller_manager() {
            self.kubectl(&["delete", "namespace", self.sandbox.id()]).await
        } else {
            show("(this control plane has no controller manager, which namespace deletion needs)");
            self.kubectl(&["delete", "bowline", "--all"]).await
        }
    }

    /// Tells `story` and honours `--keep`. However that ends, a live backend is cleaned up, so
    /// the operator must still be running.
    pub async fn perform(&self, story: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
        let whole = async {
            AssertUnwindSafe(story).catch_unwind().await.map_err(|_| anyhow!("the demo failed"))??;
            if self.args.keep {
                step("Everything stays up until you press Ctrl-C");
                show(&format!("export KUBECONFIG={}", self.sandbox.plane().kubeconfig().display()));
                show(&format!("export CLUSTER_ID={}", self.cluster_id));
                self.variables.iter().for_each(|(name, value)| show(&format!("export {name}={value}")));
                show(&format!("{} get bowline --all-namespaces", tools::find("kubectl")?.display()));
                std::future::pending::<()>().await;
            }
            Ok(())
        };
        let outcome = tokio::select! {
            outcome = whole => outcome,
            interrupted = tokio::signal::ctrl_c() => interrupted.map_err(Into::into),
        };
        if self.args.live {
            step("Removing whatever is left in the backend");
            self.kubectl(&["delete", "bowline", "--all", "--all-namespaces", "--timeout=2m"]).await?;
        }
        outcome
    }
}
