//! The shipped binary, run as the operator under a service account.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    process::{Command, ExitStatus},
};

use serde_json::json;

use super::{Sandbox, install};
use crate::{
    background,
    control_plane::KubeCall,
    process::{Output, Process, Signal, free_port},
    random_name, wait,
};

/// How an operator is to run.
///
/// It has the rights and base arguments that the Helm chart renders for its flags.
/// By default it runs the sandbox's backends in the sandbox's namespaces, has the sandbox's id as
/// `CLUSTER_ID` and retries after a second. The interval is the product's ten minutes, so a test
/// that wants drift checks sets `default-resources-interval`.
#[derive(Clone)]
pub struct OperatorBuilder {
    sandbox: Sandbox,
    flags: BTreeMap<String, String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    namespace: String,
    account: Option<String>,
}

impl OperatorBuilder {
    pub(super) fn new(sandbox: Sandbox) -> Self {
        let namespace = sandbox.operator_namespace();
        let (id, backends) = (sandbox.id().to_owned(), sandbox.backends.join(","));
        let watched = sandbox.watched.lock().join(",");
        let flags = BTreeMap::new();
        let builder = Self { sandbox, flags, args: Vec::new(), env: BTreeMap::new(), namespace, account: None }
            .env("CLUSTER_ID", &id)
            .flag("watch-namespaces", &watched)
            .flag("default-resources-retry-interval", "1s");
        if backends.is_empty() { builder } else { builder.flag("backends", &backends) }
    }

    /// Sets `--name=value`, replacing an earlier value.
    pub fn flag(mut self, name: &str, value: &str) -> Self {
        self.flags.insert(name.trim_start_matches('-').to_owned(), value.to_owned());
        self
    }

    /// Adds an argument as it is. It has no effect on the rights.
    pub fn arg(mut self, arg: &str) -> Self {
        self.args.push(arg.to_owned());
        self
    }

    /// Sets a variable. The operator inherits none.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Sets several variables.
    pub fn envs(self, pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        pairs.into_iter().fold(self, |builder, (name, value)| builder.env(name.as_ref(), value.as_ref()))
    }

    /// Removes a flag or a variable.
    pub fn without(mut self, name: &str) -> Self {
        self.flags.remove(name.trim_start_matches('-'));
        self.env.remove(name);
        self
    }

    /// Runs it in another namespace, which must exist. That makes it another install.
    pub fn in_namespace(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    /// Runs it in another cluster that has the same namespaces.
    pub fn in_sandbox(self, sandbox: &Sandbox) -> Self {
        Self { sandbox: sandbox.clone(), ..self }
    }

    /// Runs it as an existing service account in its namespace, and grants nothing.
    pub fn service_account(self, name: &str) -> Self {
        Self { account: Some(name.to_owned()), ..self }
    }

    /// Drops every flag and variable set so far, the defaults too.
    pub fn bare(self) -> Self {
        Self { flags: BTreeMap::new(), env: BTreeMap::new(), ..self }
    }

    /// Starts it and waits until `/readyz` answers.
    pub async fn start(self) -> Operator {
        let mut operator = self.spawn().await;
        operator.ready().await;
        operator
    }

    /// Starts it and does not wait.
    pub async fn spawn(self) -> Operator {
        let mut flags = install::arguments(&self.flags);
        if self.account.is_none() {
            flags.extend(install::install(&self.sandbox, &self.namespace, &self.flags, &self.env).await);
        }
        let probes = self.flags.get("health-probe-bind-address").cloned().unwrap_or_else(|| {
            let address = format!("127.0.0.1:{}", free_port());
            flags.push(format!("--health-probe-bind-address={address}"));
            address
        });
        let name = format!("operator-{}", random_name(5));
        let kubeconfig = self.kubeconfig(&name).await;
        let mut command = self.sandbox.command();
        command.arg("run").args(flags).args(&self.args).env("KUBECONFIG", &kubeconfig).envs(&self.env);
        let log = self.sandbox.scratch.path().join(format!("{name}.log"));
        let process = Process::start(&mut command, &log).expect("bowline starts");
        Operator { process, command, log, probes, kubeconfig, forgotten: 0, settings: self }
    }

    fn account(&self) -> &str {
        self.account.as_deref().unwrap_or(install::ACCOUNT)
    }

    /// A kubeconfig whose namespace is the operator's, which is how the operator learns it.
    async fn kubeconfig(&self, name: &str) -> PathBuf {
        let account = self.sandbox.within(&self.namespace).object("v1", "ServiceAccount", self.account());
        let request = json!({"spec": {"expirationSeconds": 7 * 24 * 3600}});
        let granted = account.call("POST", "/token", Some(&request)).await.expect("a token for the account");
        let text = self.sandbox.plane().kubeconfig_for(&json!({"token": granted["status"]["token"]}), &self.namespace);
        self.sandbox.scratch.write(&format!("{name}.kubeconfig"), text).expect("a writable folder")
    }
}

/// A running operator. Dropping it kills it, and shows the end of its log if the test is failing.
#[must_use = "dropping an operator kills it"]
pub struct Operator {
    process: Process,
    command: Command,
    log: PathBuf,
    probes: String,
    kubeconfig: PathBuf,
    forgotten: usize,
    settings: OperatorBuilder,
}

impl Operator {
    /// Waits until `/readyz` answers. Panics at once if the operator has ended.
    pub async fn ready(&mut self) {
        let (http, url) = (background::http_client(), self.probe_url("/readyz"));
        wait::eventually("the operator to be ready", async || {
            if let Some(status) = self.process.exit_status() {
                panic!("the operator ended with {status}");
            }
            let reply = http.get(&url).send().await.and_then(reqwest::Response::error_for_status);
            reply.map(drop).map_err(|error| error.to_string())
        })
        .await;
    }

    /// The URL of a health probe, such as `/healthz`.
    pub fn probe_url(&self, path: &str) -> String {
        format!("http://{}{path}", self.probes)
    }

    /// Its settings: start them for a second replica, or change them first for a new release.
    pub fn settings(&self) -> OperatorBuilder {
        self.settings.clone()
    }

    /// The kubeconfig of its service account.
    pub fn kubeconfig(&self) -> &std::path::Path {
        &self.kubeconfig
    }

    /// The process id.
    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    /// `kill -9`. It is gone on return.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Sends a signal, such as `SIGSTOP` or `SIGCONT`.
    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal);
    }

    /// Sends `SIGTERM` and waits for the end.
    pub async fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.exited().await
    }

    /// How it ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.exit_status()
    }

    /// Waits until it ends.
    pub async fn exited(&mut self) -> ExitStatus {
        wait::eventually("the operator to end", async || self.exit_status().ok_or_else(String::new)).await
    }

    /// Kills it if it runs, starts it again and waits until it is ready. The log goes on.
    pub async fn restart(&mut self) {
        self.kill();
        self.process = Process::start(&mut self.command, &self.log).expect("bowline starts");
        self.ready().await;
    }

    /// All that it has logged.
    pub fn log(&self) -> String {
        self.process.log()
    }

    /// Waits for a log line that contains `text`, and gives the first.
    pub async fn logged(&self, text: &str) -> String {
        let line =
            async || self.log().lines().find(|line| line.contains(text)).map(str::to_owned).ok_or_else(String::new);
        wait::eventually(&format!("{text:?} in the operator's log"), line).await
    }

    /// Its service account's user name.
    pub fn user(&self) -> String {
        format!("system:serviceaccount:{}:{}", self.settings.namespace, self.settings.account())
    }

    /// Its account's calls to Kubernetes since [`Operator::clear_kube_calls`], across restarts.
    pub fn kube_calls(&self) -> Vec<KubeCall> {
        self.settings.sandbox.plane().calls_by(&self.user()).split_off(self.forgotten)
    }

    /// The writes among [`Operator::kube_calls`], events and leases included.
    pub fn kube_writes(&self) -> Vec<KubeCall> {
        self.kube_calls().into_iter().filter(KubeCall::is_write).collect()
    }

    /// Forgets the calls so far.
    pub fn clear_kube_calls(&mut self) {
        self.forgotten += self.kube_calls().len();
    }

    /// Runs a command, such as `sweep`, as an administrator would for this install. The
    /// operator's flags reach it as their `BOWLINE_*` variables.
    pub async fn cli(&self, args: &[&str]) -> Output {
        let settings = &self.settings;
        let variable = |flag: &String| format!("BOWLINE_{}", install::variable(flag));
        let mut command = settings.sandbox.command();
        command.args(args).envs(&settings.env).env("BOWLINE_OPERATOR_NAMESPACE", &settings.namespace);
        command.envs(settings.flags.iter().map(|(flag, value)| (variable(flag), value)));
        Output::of(command).await.expect("bowline runs")
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("---- the end of the log of {} ----\n{}", self.user(), self.process.log_tail(40));
        }
    }
}
