//! The files and flags of the control plane's programs, chosen to spend little CPU.

use std::process::Command;

use serde_json::json;

use super::{ControlPlane, audit};
use crate::{
    process::{Process, free_port},
    server::Certificate,
    tools,
};

/// APIs that neither Bowline nor its chart uses. Each costs watches at start and a call whenever
/// a namespace is deleted.
const UNUSED_APIS: &str = "autoscaling/v1=false,autoscaling/v2=false,certificates.k8s.io/v1=false,\
    node.k8s.io/v1=false,storage.k8s.io/v1=false";

/// The admission plugins that would wait for those APIs.
const UNUSED_PLUGINS: &str = "DefaultStorageClass,PersistentVolumeClaimResize,RuntimeClass";

impl ControlPlane {
    pub(super) fn write_files(&self, certificate: &Certificate) -> anyhow::Result<()> {
        let signer = rcgen::KeyPair::generate()?;
        let token = &self.admin_token;
        for (name, content) in [
            ("serving.crt", certificate.cert_pem.clone()),
            ("serving.key", certificate.key_pem.clone()),
            ("signer.key", signer.serialize_pem()),
            ("signer.pub", signer.public_key_pem()),
            ("tokens.csv", format!("{token},admin,admin,system:masters\n")),
            ("audit.json", audit::policy().to_string()),
            ("kubeconfig", self.kubeconfig_for(&json!({"token": token}), "default")),
        ] {
            self.scratch.write(name, content)?;
        }
        Ok(())
    }

    pub(super) fn run_etcd(&self) -> anyhow::Result<Process> {
        let clients = self.etcd_url();
        let peers = format!("http://127.0.0.1:{}", free_port());
        let flags = format!(
            "--data-dir=etcd --unsafe-no-fsync --logger=zap --log-level=warn
             --listen-client-urls={clients} --advertise-client-urls={clients}
             --listen-peer-urls={peers} --initial-advertise-peer-urls={peers}
             --initial-cluster=default={peers}"
        );
        self.run("etcd", &flags, &[])
    }

    pub(super) fn run_api_server(&self) -> anyhow::Result<Process> {
        let flags = format!(
            "--etcd-servers={} --secure-port={} --bind-address=127.0.0.1
             --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
             --service-cluster-ip-range=10.96.0.0/16
             --tls-cert-file=serving.crt --tls-private-key-file=serving.key
             --authorization-mode=RBAC --token-auth-file=tokens.csv
             --service-account-issuer=https://kubernetes.default.svc
             --service-account-key-file=signer.pub --service-account-signing-key-file=signer.key
             --audit-policy-file=audit.json --audit-log-path=audit.log --audit-log-maxsize=10000
             --enable-priority-and-fairness=false --profiling=false
             --runtime-config={UNUSED_APIS} --disable-admission-plugins={UNUSED_PLUGINS}",
            self.etcd_url(),
            self.port,
        );
        self.run("kube-apiserver", &flags, &self.extra_flags)
    }

    /// `None` where there is no controller manager, as in an envtest release.
    pub(super) fn run_controller_manager(&self) -> anyhow::Result<Option<Process>> {
        if !tools::has_controller_manager() {
            return Ok(None);
        }
        let flags = "--kubeconfig=kubeconfig --leader-elect=false --secure-port=0 --profiling=false
             --controllers=namespace,garbagecollector,serviceaccount,clusterrole-aggregation
             --kube-api-qps=200 --kube-api-burst=400";
        self.run("kube-controller-manager", flags, &[]).map(Some)
    }

    pub(super) fn etcd_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.etcd_port)
    }

    fn run(&self, program: &str, flags: &str, extra: &[String]) -> anyhow::Result<Process> {
        let mut command = Command::new(tools::find(program)?);
        command.args(flags.split_whitespace()).args(extra).current_dir(self.scratch.path());
        // Memory is cheaper here than the collector's time.
        command.env_clear().env("GOGC", "400").env("GOMEMLIMIT", "2GiB");
        if program == "etcd" && cfg!(target_arch = "aarch64") {
            command.env("ETCD_UNSUPPORTED_ARCH", "arm64");
        }
        Process::start(&mut command, &self.path(format!("{program}.log")))
    }
}
