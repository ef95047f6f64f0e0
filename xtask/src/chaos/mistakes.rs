//! What people get wrong about connections, and how they mend it.

use bowline_testbed::{cluster::status, grafana};
use serde_json::json;

use super::{
    Rig,
    backends::{Kind, OTHER_TOKEN},
    edits,
    model::Role,
    site::{BARRED, SOURCE, Site, point_default},
};

/// Puts a wrong URL or another organisation's token in the default Secret. Both work.
pub async fn slip(rig: &mut Rig, site: usize) -> anyhow::Result<()> {
    let place = &rig.sites[site];
    let (what, url, token) = match rig.random.bool() {
        true => ("wrong URLs in the default Secret", rig.backends.wrong[0].url(), grafana::TOKEN),
        false => ("other organisations' tokens in the default Secret", place.doors[0].url(), OTHER_TOKEN),
    };
    rig.model.lock().note(what, place.name);
    point_default(&place.sandbox, &url, token).await
}

pub async fn mend_slip(site: &Site) -> anyhow::Result<()> {
    point_default(&site.sandbox, &site.doors[0].url(), grafana::TOKEN).await
}

/// Points one namespace's connections at one of the two host names of their servers.
pub async fn change_host_name(rig: &mut Rig, site: usize) -> anyhow::Result<()> {
    let (place, by_alias) = (&rig.sites[site], rig.random.bool());
    let namespace = &place.namespaces[rig.random.usize(..place.namespaces.len())];
    rig.model.lock().note("host names changed", format!("{} {namespace}, alias: {by_alias}", place.name));
    place.connect(namespace, by_alias).await
}

/// Has a namespace that can reach no backend name a resource's object, and deletes that resource.
pub async fn intrude(rig: &mut Rig, site: usize) -> anyhow::Result<()> {
    let victims = edits::live(rig, |it| it.site == site && it.role == Role::Plain && it.kind != Kind::Slo);
    let Some(victim) = rig.random.choice(victims) else { return Ok(()) };
    let mut manifest = victim.manifest();
    manifest["metadata"] = json!({"name": format!("intruder{}", victim.number)});
    if matches!(victim.kind, Kind::Dashboard | Kind::AlertRule) {
        let objects = rig.backends.list(victim.kind);
        let Some(object) = objects.iter().find(|object| object.title == victim.title()) else { return Ok(()) };
        manifest["spec"]["uid"] = json!(object.id);
    }
    rig.sites[site].apply(BARRED, &[manifest]).await?;
    edits::delete(rig, &victim, "resources deleted whose object a barred namespace names").await
}

/// Confirms a brake that holds, as its runbook says: once every resource is back on its server.
pub async fn confirm_brake(rig: &Rig, site: &Site) {
    let ledger = site.sandbox.system().object("v1", "ConfigMap", "bowline-ledger").try_get().await.unwrap_or_default();
    let sources = site.sandbox.list("bowline.dev/v1alpha1", SOURCE).await;
    if !ledger["data"].as_object().is_some_and(|entries| entries.keys().any(|key| key.starts_with("brake.")))
        && sources.iter().all(|source| status::condition(source, "PruningHeld").is_none())
    {
        return;
    }
    for (api_version, kind) in Kind::ALL.map(Kind::names) {
        for resource in site.sandbox.within("").list(api_version, kind).await {
            let record = &resource["status"]["remote"];
            if record["endpoint"] == rig.backends.wrong[0].url() || record["organisation"] == "2" {
                return;
            }
        }
    }
    let output = site.replicas[0].cli(&["sweep", "--yes"]).await;
    rig.model.lock().note("brakes confirmed", format!("{}\n{}", site.name, output.stdout));
}
