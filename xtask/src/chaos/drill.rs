//! Recovery drills and restores: a cluster started from a snapshot, and a backend from a backup.

use std::{path::Path, time::Duration};

use bowline_testbed::cluster::{Operator, Sandbox};
use serde_json::json;

use super::{
    Rig,
    backends::{Kind, Stored},
    model::Role,
    site::Site,
};

/// The copy's default interval. Its notice is twice that, which outlasts any outage of the original.
const COPY_INTERVAL: &str = "10s";
/// Long enough for a notice to end.
pub const COPY_LIFE: Duration = Duration::from_secs(26);

/// Starts a second cluster from a snapshot of `site`. Its resources are suspended, since two
/// clusters that both undo drift have no outcome that could be judged. Its sweep is not.
pub async fn copy(site: &Site, binary: &Path) -> anyhow::Result<Sandbox> {
    let sandbox = Sandbox::named(site.name, &site.sandbox.plane().start_copy().await?, binary, &[]).await;
    for (api_version, kind) in Kind::ALL.map(Kind::names) {
        for namespace in &site.namespaces {
            let kube = sandbox.within(namespace);
            for resource in
                kube.list(api_version, kind).await.iter().filter(|it| it["metadata"]["deletionTimestamp"].is_null())
            {
                let name = resource["metadata"]["name"].as_str().unwrap_or_default();
                kube.object(api_version, kind, name).try_patch(json!({"spec": {"suspend": true}})).await?;
            }
        }
    }
    Ok(sandbox)
}

/// Starts the operator in a [`copy`], as it is set up in the original.
pub async fn start(original: &Site, copy: &Sandbox) -> Operator {
    let settings = original.replicas[0].settings().in_sandbox(copy);
    settings.flag("leader-elect", "false").flag("default-resources-interval", COPY_INTERVAL).start().await
}

/// Backs up the dashboards and alert rules whose return has a certain outcome. One that was
/// contested may be another cluster's by then, and one that says "keep" rightly stays for good.
pub fn back_up(rig: &Rig) -> Vec<Stored> {
    let model = rig.model.lock();
    let is_certain = |object: &Stored| {
        model.asker(object).is_some_and(|asker| !asker.has_orphaned && !matches!(asker.role, Role::Contender(_)))
    };
    [Kind::Dashboard, Kind::AlertRule].into_iter().flat_map(|kind| rig.backends.list(kind)).filter(is_certain).collect()
}

/// Brings a backup back, with the marks that it had.
pub fn restore(rig: &Rig, backup: &[Stored]) {
    let mut model = rig.model.lock();
    let count = backup.iter().filter(|object| rig.backends.put_back(object)).count();
    model.note("Grafanas restored from a backup", format!("{count} objects"));
}
