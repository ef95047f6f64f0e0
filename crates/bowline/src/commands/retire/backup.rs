//! The manifests that bring retired alerts back.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};
use bowline_engine::adapter::{Imported, Naming};
use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::Crd;
use bowline_engine::{Failure, Inputs, KindId, Observed, Resource};
use serde_json::json;

use super::rules::{Action, Spared};
use super::site::Site;
use crate::commands::import::{Names, to_yaml};
use crate::commands::link::Link;
use crate::manifest::{Files, Manifest};

/// An alert as a manifest that has no name yet.
pub struct Backup {
    kind: KindId,
    namespace: String,
    title: String,
    id: String,
    imported: Imported,
    /// What restoring it would not bring back, though the alert would do what it did.
    pub cautions: Vec<String>,
}

impl Backup {
    /// For a delete, it is first rendered and compared with `object`.
    pub async fn of(
        link: &Link,
        site: &Site<'_>,
        object: &Observed,
        action: Action,
    ) -> Result<Result<Self, Spared>, Failure> {
        let (mut imported, connection) = (site.adapter.import(&site.call, object).await?, site.call.remote.reference());
        site.known.backend.connections.iter().for_each(|kinds| kinds.name_in(&mut imported.spec, connection));
        let namespace = match connection {
            ConnectionRef::Namespaced(key) => key.namespace.clone(),
            ConnectionRef::Default | ConnectionRef::Cluster(_) => link.namespace.clone(),
        };
        let (kind, title, id) = (site.known.kind.id.clone(), object.title.clone(), object.id.clone());
        let mut backup = Self { kind, namespace, title, id, imported, cautions: Vec::new() };
        if action == Action::Delete {
            site.adapter.upkeep().detach(&mut backup.imported);
            if let Err(cause) = backup.verify(link, site, object).await {
                return Ok(Err(Spared::Unrestorable(cause)));
            }
        }
        Ok(Ok(backup))
    }

    async fn verify(&mut self, link: &Link, site: &Site<'_>, object: &Observed) -> Result<(), String> {
        let resource: Resource =
            serde_json::from_value(self.manifest("backup").value).map_err(|error| error.to_string())?;
        let nothing = Files::new(Vec::<Manifest>::new(), &self.namespace, None);
        let inputs = Inputs::new(&link.context.identity, &self.namespace, &nothing);
        site.known.kind.require_valid(&resource).map_err(|failure| failure.message)?;
        let desired = site.adapter.render(&resource, &inputs).await.map_err(|failure| failure.message)?;
        // What the manifest adds is what Bowline puts on everything that it manages.
        for lost in site.adapter.differences(&desired, object).iter().filter(|it| it.observed.is_some()) {
            if site.adapter.decides(lost) {
                return Err(format!("{} would differ", lost.path));
            }
            self.cautions.push(format!("its backup does not keep {}", lost.path));
        }
        let is_namesake = |other: &std::sync::Arc<Observed>| other.id != object.id && other.identity == object.identity;
        if site.adapter.traits().naming != Naming::Client && site.listed.values().any(is_namesake) {
            self.cautions.push(
                "another alert has its name; rename it in the backup, or applying that takes the other over".to_owned(),
            );
        }
        Ok(())
    }

    fn manifest(&self, name: &str) -> Manifest {
        let mut metadata = json!({"name": name, "namespace": self.namespace});
        if !self.imported.annotations.is_empty() {
            metadata["annotations"] = json!(self.imported.annotations);
        }
        let (api, spec) = (&self.kind.api, &self.imported.spec);
        Manifest::made(json!({"apiVersion": api.api_version, "kind": api.kind, "metadata": metadata, "spec": spec}))
    }
}

/// Writes all of them to a new file, and returns once it is on the disk.
pub async fn write(link: &Link, backups: &[&Backup], path: &Path) -> Result<()> {
    let mut names = HashMap::<&KindId, Names>::new();
    for kind in backups.iter().map(|backup| &backup.kind).collect::<HashSet<_>>() {
        // A manifest with the name of a resource would replace that, and so delete its object.
        let (cluster, names) = (&link.context.cluster, names.entry(kind).or_default());
        if !link.detached && cluster.crd(kind).await? != Crd::Absent {
            cluster.list(kind, &mut |resource| names.reserve(resource.name())).await?;
        }
    }
    let mut documents = Vec::new();
    for backup in backups {
        let name = names.entry(&backup.kind).or_default().give_with_suffix(&backup.kind, &backup.title, &backup.id);
        documents.push(to_yaml(&backup.manifest(&name), &link.context.registry));
    }
    let text = documents.join("---\n");
    let written =
        File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()));
    written.with_context(|| {
        format!("cannot write the backup {}, so nothing was changed; name a new file with --backup", path.display())
    })
}
