//! Restarts the API server as if it were behind a load balancer.
//!
//! A starting API server answers discovery before it knows its CRDs. A namespace controller that
//! asks at that moment removes a namespace and leaves its custom resources behind for good.

use std::{collections::BTreeSet, sync::Arc};

use nix::sys::signal::Signal;
use serde_json::Value;

use super::ControlPlane;

const DISCOVERY: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

impl ControlPlane {
    /// Kills the API server and starts it again. The controller manager is kept away until every
    /// kind is back in discovery; other clients are not.
    pub async fn restart_api_server(self: &Arc<Self>) -> anyhow::Result<()> {
        let before = self.discovered().await?;
        self.signal_controller_manager(Signal::SIGSTOP);
        self.start_api_server().await?;
        self.wait_for("discovery", async || self.discovered().await.is_ok_and(|now| now.is_superset(&before))).await?;
        self.signal_controller_manager(Signal::SIGCONT);
        Ok(())
    }

    fn signal_controller_manager(&self, signal: Signal) {
        // The first is etcd.
        self.others.lock().iter_mut().skip(1).for_each(|manager| manager.signal(signal));
    }

    /// Each resource as `plural.group`, from the document that controllers read.
    async fn discovered(self: &Arc<Self>) -> anyhow::Result<BTreeSet<String>> {
        let request = self.admin().http.get(self.url() + "/apis").bearer_auth(&self.admin_token);
        let document: Value = request.header("accept", DISCOVERY).send().await?.error_for_status()?.json().await?;
        let mut found = BTreeSet::new();
        for group in items(&document["items"]) {
            let resources = items(&group["versions"]).flat_map(|version| items(&version["resources"]));
            found.extend(resources.map(|resource| format!("{}.{}", resource["resource"], group["metadata"]["name"])));
        }
        Ok(found)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
