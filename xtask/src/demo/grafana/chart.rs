//! The service's chart, installed with Helm where there is one.

use anyhow::Result;
use bowline_testbed::{grafana::PROMETHEUS, tools};

use crate::demo::stage::{Stage, show};

/// The chart's manifests, within the demo's folder.
pub const TEMPLATES: &str = "payments/templates";
/// The source that reads them.
pub const SOURCE: &str = "source.yaml";

const SLO: &str = "payments/templates/slo.yaml";
const FILES: [(&str, &str); 5] = [
    (SOURCE, include_str!("source.yaml")),
    ("payments/Chart.yaml", include_str!("payments/Chart.yaml")),
    ("payments/templates/errors.yaml", include_str!("payments/templates/errors.yaml")),
    ("payments/templates/queue.yaml", include_str!("payments/templates/queue.yaml")),
    (SLO, include_str!("payments/templates/slo.yaml")),
];

/// Writes the chart and the source to the demo's folder, for a Grafana with this data source.
pub fn write(stage: &Stage<'_>, datasource: &str, with_slo: bool) -> Result<()> {
    let folder = stage.sandbox.scratch();
    std::fs::create_dir_all(folder.path().join(TEMPLATES))?;
    for (name, text) in FILES.into_iter().filter(|(name, _)| with_slo || *name != SLO) {
        folder.write(name, text.replace(PROMETHEUS, datasource))?;
    }
    Ok(())
}

pub async fn install(stage: &Stage<'_>) -> Result<()> {
    if tools::is_available("helm") {
        return stage.tool("helm", &["install", "payments", "./payments"]).await.map(drop);
    }
    show("(this machine has no Helm, so kubectl applies the chart's manifests)");
    stage.kubectl(&["apply", "-f", TEMPLATES]).await
}

pub async fn uninstall(stage: &Stage<'_>) -> Result<()> {
    if tools::is_available("helm") {
        stage.tool("helm", &["uninstall", "payments"]).await?;
    } else {
        stage.kubectl(&["delete", "-f", TEMPLATES]).await?;
    }
    if tools::has_controller_manager() {
        show("(Kubernetes collects the derived resources; a new cluster takes up to 30 s to learn of their kinds)");
        return Ok(());
    }
    show("(this control plane has no controller manager, which would collect the derived resources)");
    stage.kubectl(&["delete", "gar,gdash", "--all"]).await
}
