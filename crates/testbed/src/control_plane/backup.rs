//! Snapshots of etcd, taken and restored as an administrator would.

use std::{path::Path, process::Command, sync::Arc};

use super::ControlPlane;
use crate::{process::Output, tools};

const SNAPSHOT: &str = "snapshot.db";

impl ControlPlane {
    /// Whether etcdctl came with etcd. An envtest release has none.
    pub fn can_back_up() -> bool {
        tools::find("etcd").is_ok_and(|etcd| etcd.with_file_name("etcdctl").is_file())
    }

    /// Saves a snapshot of etcd.
    pub async fn back_up(&self) -> anyhow::Result<()> {
        self.etcdctl(&["--endpoints", &format!("127.0.0.1:{}", self.etcd_port), "snapshot", "save", SNAPSHOT]).await
    }

    /// Stops etcd and the API server, and starts both again from the snapshot.
    pub async fn restore_backup(self: &Arc<Self>) -> anyhow::Result<()> {
        self.stop_api_server();
        self.others.lock()[0].kill();
        std::fs::remove_dir_all(self.path("etcd"))?;
        self.unpack(&self.path(SNAPSHOT)).await?;
        self.others.lock()[0] = self.run_etcd()?;
        self.start_api_server().await
    }

    /// Starts a second cluster from a snapshot of this one, as for a recovery drill.
    pub async fn start_copy(&self) -> anyhow::Result<Arc<Self>> {
        self.back_up().await?;
        Self::start_from(Some(&self.path(SNAPSHOT)), &[]).await
    }

    /// Makes etcd's data folder from a snapshot.
    pub(super) async fn unpack(&self, snapshot: &Path) -> anyhow::Result<()> {
        self.etcdctl(&["snapshot", "restore", &snapshot.to_string_lossy(), "--data-dir", "etcd"]).await
    }

    async fn etcdctl(&self, args: &[&str]) -> anyhow::Result<()> {
        let mut command = Command::new(tools::find("etcd")?.with_file_name("etcdctl"));
        command.env_clear().current_dir(self.scratch.path()).args(args);
        Output::of(command).await?.success().map(drop)
    }
}
