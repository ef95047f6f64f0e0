//! A real etcd, API server and controller manager on loopback.
//!
//! Namespace deletion, garbage collection, RBAC, webhooks and `helm install` work. Pods do not run.

mod audit;
mod backup;
mod programs;
mod restart;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::bail;
pub use audit::KubeCall;
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::{
    background,
    cluster::Kube,
    process::{Process, Scratch, free_port},
    random_name,
    server::Certificate,
    tools, wait,
};

/// One cluster's control plane. Its programs end when it is dropped or this process ends.
pub struct ControlPlane {
    /// Etcd and the controller manager.
    others: Mutex<Vec<Process>>,
    api_server: Mutex<Option<Process>>,
    port: u16,
    etcd_port: u16,
    extra_flags: Vec<String>,
    pub(crate) ca_pem: String,
    pub(crate) admin_token: String,
    audit: Mutex<audit::Log>,
    /// The plural, and whether it is namespaced, by API version and kind.
    pub(crate) kinds: Mutex<BTreeMap<(String, String), (String, bool)>>,
    /// The sets of CRDs that have been installed.
    pub(crate) installed: tokio::sync::Mutex<BTreeSet<String>>,
    scratch: Scratch,
}

impl ControlPlane {
    /// The one that the tests of this process share.
    pub async fn shared() -> Arc<Self> {
        static FIRST: OnceCell<Arc<ControlPlane>> = OnceCell::const_new();
        FIRST.get_or_init(Self::exclusive).await.clone()
    }

    /// A second shared one, for tests that need the same namespace in two clusters.
    pub async fn second() -> Arc<Self> {
        static SECOND: OnceCell<Arc<ControlPlane>> = OnceCell::const_new();
        SECOND.get_or_init(Self::exclusive).await.clone()
    }

    /// One for a test that deletes CRDs, restarts the API server or watches every namespace.
    pub async fn exclusive() -> Arc<Self> {
        Self::start(&[]).await.unwrap_or_else(|error| panic!("no control plane: {error:#}"))
    }

    /// Starts one, with further flags for the API server. Missing programs are installed first.
    pub async fn start(extra_flags: &[&str]) -> anyhow::Result<Arc<Self>> {
        Self::start_from(None, extra_flags).await
    }

    /// Starts one that holds what an etcd snapshot does, if one is given.
    async fn start_from(snapshot: Option<&Path>, extra_flags: &[&str]) -> anyhow::Result<Arc<Self>> {
        background::init_tls();
        let certificate = Certificate::for_loopback();
        let plane = Arc::new(Self {
            others: Mutex::default(),
            api_server: Mutex::default(),
            port: free_port(),
            etcd_port: free_port(),
            extra_flags: extra_flags.iter().map(|flag| (*flag).to_owned()).collect(),
            ca_pem: certificate.ca_pem.clone(),
            admin_token: random_name(32),
            audit: Mutex::default(),
            kinds: Mutex::default(),
            installed: tokio::sync::Mutex::default(),
            scratch: Scratch::new("cluster")?,
        });
        plane.write_files(&certificate)?;
        if let Some(snapshot) = snapshot {
            plane.unpack(snapshot).await?;
        }
        let etcd = plane.run_etcd()?;
        plane.others.lock().push(etcd);
        // An API server that finds no etcd waits for seconds before it tries again.
        let etcd = (std::net::Ipv4Addr::LOCALHOST, plane.etcd_port);
        plane.wait_for("etcd", async || tokio::net::TcpStream::connect(etcd).await.is_ok()).await?;
        plane.start_api_server().await?;
        let manager = plane.run_controller_manager()?;
        plane.others.lock().extend(manager);
        Ok(plane)
    }

    /// The API server's URL.
    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    /// The CA of the API server's certificate.
    pub fn ca_pem(&self) -> &str {
        &self.ca_pem
    }

    /// A kubeconfig for the administrator.
    pub fn kubeconfig(&self) -> PathBuf {
        self.path("kubeconfig")
    }

    /// A client for the administrator. Make one per runtime.
    pub fn admin(self: &Arc<Self>) -> Kube {
        Kube::new(self.clone())
    }

    /// `kubectl`, `helm` or another tool, as the administrator and blind to the user's settings.
    pub fn tool(&self, name: &str) -> anyhow::Result<std::process::Command> {
        let mut command = std::process::Command::new(tools::find(name)?);
        command.env_clear().env("KUBECONFIG", self.kubeconfig()).env("HOME", self.scratch.path());
        Ok(command)
    }

    /// A kubeconfig's text, for `user` (such as `{"token": …}`) with `namespace` as its default.
    pub fn kubeconfig_for(&self, user: &Value, namespace: &str) -> String {
        let ca = BASE64_STANDARD.encode(&self.ca_pem);
        let context = json!({"cluster": "testbed", "user": "testbed", "namespace": namespace});
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "testbed", "cluster": {"server": self.url(), "certificate-authority-data": ca}}],
            "users": [{"name": "testbed", "user": user}],
            "contexts": [{"name": "testbed", "context": context}],
            "current-context": "testbed",
        })
        .to_string()
    }

    /// Every call that the service account `user` (`system:serviceaccount:…`) has made.
    pub fn calls_by(&self, user: &str) -> Vec<KubeCall> {
        self.audit.lock().calls_by(&self.path("audit.log"), user)
    }

    /// Writes a key through etcd's JSON gateway. The API server reads JSON for every kind.
    pub(crate) async fn put_in_etcd(&self, key: &str, value: &Value) -> anyhow::Result<()> {
        let put = json!({"key": BASE64_STANDARD.encode(key), "value": BASE64_STANDARD.encode(value.to_string())});
        let request = background::http_client().post(self.etcd_url() + "/v3/kv/put").json(&put);
        request.send().await?.error_for_status()?;
        Ok(())
    }

    /// The ids of its processes.
    pub fn pids(&self) -> Vec<u32> {
        self.others.lock().iter().chain(self.api_server.lock().as_ref()).map(Process::pid).collect()
    }

    /// Kills the API server. Its data stays.
    pub fn stop_api_server(&self) {
        *self.api_server.lock() = None;
    }

    /// Starts the API server on its port, ending any that runs, and waits until it is ready.
    pub async fn start_api_server(self: &Arc<Self>) -> anyhow::Result<()> {
        self.stop_api_server();
        *self.api_server.lock() = Some(self.run_api_server()?);
        let admin = self.admin();
        self.wait_for("the API server", async || {
            admin.call("GET", "/readyz", None).await.is_ok()
                && admin.call("GET", "/api/v1/namespaces/kube-system", None).await.is_ok()
        })
        .await
    }

    /// Waits for `ready`, and fails at once if one of the programs has ended.
    async fn wait_for(&self, what: &str, mut ready: impl AsyncFnMut() -> bool) -> anyhow::Result<()> {
        let ended = wait::within(wait::PATIENCE * 2, what, async || {
            if ready().await {
                return Ok(None);
            }
            let (mut others, mut api_server) = (self.others.lock(), self.api_server.lock());
            let mut last_words = String::new();
            for program in others.iter_mut().chain(api_server.as_mut()) {
                last_words = program.log_tail(15);
                if program.exit_status().is_some() {
                    return Ok(Some(last_words));
                }
            }
            Err(last_words)
        });
        match ended.await? {
            Some(last_words) => bail!("a program ended while {what} was starting:\n{last_words}"),
            None => Ok(()),
        }
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }
}
