//! The manifests before and after a change, and the resources that it removes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use bowline_engine::registry::Registered;
use bowline_engine::tooling::review::Check;
use bowline_engine::{Key, Resource};
use serde::Deserialize;

use crate::commands::link::Link;
use crate::manifest::{self, Diagnostic, Dialect, Manifest, Origins, Problem, Pruned, is_silenced};

/// A resource that would be deleted.
pub struct Removed<'a> {
    pub kind: &'a Registered,
    pub key: Key,
    /// The file and the line where it was asked for.
    pub start: (String, usize),
    /// What the files said of it, even if that is not valid.
    pub written: Option<Resource>,
    pub is_derived: bool,
}

/// Each side has the manifests that are derived from it too.
pub struct Sides<'a> {
    pub before: Vec<Manifest>,
    pub after: Vec<Manifest>,
    pub removed: Vec<Removed<'a>>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Sides<'a> {
    pub async fn read(paths: &[PathBuf], base: &[PathBuf], link: &'a Link) -> Result<Self> {
        let (registry, cluster_id) = (&link.context.registry, &link.context.identity.cluster_id);
        let (mut after, mut problems) = manifest::load(paths, Dialect::Kubectl);
        // A change may remove a folder's last manifest. An empty pipe or file is still what a failed command leaves.
        let may_be_empty = !base.is_empty() && paths.iter().all(|path| path.is_dir());
        problems.retain(|found| !(may_be_empty && found.is_of_no_documents));
        let mut before = read_base(base, paths, &mut problems)?;

        let mut origins = Origins::new(registry, &link.namespace);
        before.iter().for_each(|manifest| origins.note(manifest, None));
        let derived_before = origins.expand(cluster_id, link.cluster()).await?.manifests;
        // A cluster shows every source, so there an object that none sends has nothing to lose.
        if link.cluster().is_none() {
            problems.extend(uncompared(&before, &derived_before, &after, link));
        }

        let mut seen: HashSet<_> = after.iter().map(|manifest| full_name(manifest, link)).collect();
        let gone = Vec::from_iter(before.iter().rev().filter(|manifest| seen.insert(full_name(manifest, link))));
        let mut origins = Origins::new(registry, &link.namespace);
        after.iter().for_each(|manifest| origins.note(manifest, None));
        gone.iter().for_each(|manifest| origins.note_removed(manifest));
        let expanded = origins.expand_after(&derived_before, cluster_id, link.cluster()).await?;
        problems.extend(expanded.diagnostics.into_iter().filter(|found| found.problem.is_error()));

        let written = |manifest: &Manifest| Resource::deserialize(&manifest.value).ok();
        let direct = gone.into_iter().rev().filter_map(|manifest| {
            let kind = registry.find(manifest.api_version(), manifest.kind())?;
            Some(Removed {
                kind,
                key: full_name(manifest, link).2,
                start: manifest.start(),
                written: written(manifest),
                is_derived: false,
            })
        });
        let pruned = expanded.pruned.into_iter().filter_map(|Pruned { kind, key, origin }| {
            let is_it =
                |child: &&Manifest| child.value["metadata"]["name"] == key.name && full_name(child, link).2 == key;
            let written =
                derived_before.iter().filter(is_it).find(|child| child.kind() == kind.name()).and_then(written);
            Some(Removed {
                kind: registry.find(&kind.api.api_version, kind.name())?,
                key,
                start: origin,
                written,
                is_derived: true,
            })
        });
        let removed = direct.chain(pruned).collect();
        before.extend(derived_before);
        after.extend(expanded.manifests);
        Ok(Self { before, after, removed, problems })
    }
}

/// Warnings of the changes to those of `before` that nothing is `derived` from.
fn uncompared(before: &[Manifest], derived: &[Manifest], after: &[Manifest], link: &Link) -> Vec<Diagnostic> {
    let served: HashSet<_> = derived.iter().map(Manifest::start).collect();
    let after: HashMap<_, _> = after.iter().map(|manifest| (full_name(manifest, link), manifest)).collect();
    let successor = |old: &Manifest| after.get(&full_name(old, link)).copied();
    let changes = Vec::from_iter(before.iter().map(|old| (&old.value, successor(old).map(|new| &new.value))));
    let diagnose = |(at, message): (usize, String)| {
        let old = before.get(at).filter(|old| !served.contains(&old.start()))?;
        let (place, check) = (successor(old).unwrap_or(old), Check::MissingReference);
        let is_ignored = Resource::deserialize(&place.value).is_ok_and(|it| is_silenced(&it, check));
        let problem = Problem::warning("", message).hint("pass its source both as a PATH and with --base");
        (!is_ignored).then(|| place.diagnose(Problem { check: Some(check.name()), ..problem }))
    };
    let expanders = link.context.registry.known_tooling().filter_map(|tooling| tooling.expander());
    expanders.flat_map(|expander| expander.uncompared(&changes)).filter_map(diagnose).collect()
}

/// A base that cannot be parsed is only a warning, or no change could mend it.
fn read_base(base: &[PathBuf], paths: &[PathBuf], problems: &mut Vec<Diagnostic>) -> Result<Vec<Manifest>> {
    let is_stdin = |path: &PathBuf| path.as_os_str() == "-";
    if base.iter().any(is_stdin) && paths.iter().any(is_stdin) {
        bail!("only one side can come from stdin; save the other to a file");
    }
    if let Some(missing) = base.iter().find(|path| !is_stdin(path) && !path.exists()) {
        bail!("--base {} does not exist; if there was nothing before, name an empty folder", missing.display());
    }
    let (manifests, unread) = manifest::load(base, Dialect::Kubectl);
    for found in unread.into_iter().filter(|found| !(found.is_of_no_documents && base.iter().all(|it| it.is_dir()))) {
        let problem =
            Problem::warning("", found.problem.message.clone()).hint("what the change removes from here is not shown");
        problems.push(Diagnostic { problem, ..found });
    }
    Ok(manifests)
}

/// The group, the kind and the key by which Kubernetes knows a manifest's resource.
fn full_name(manifest: &Manifest, link: &Link) -> (String, String, Key) {
    let (metadata, kind) = (&manifest.value["metadata"], manifest.kind());
    let is_global = link.context.registry.find(manifest.api_version(), kind).is_some_and(|it| !it.kind.id.namespaced);
    let namespace = metadata["namespace"].as_str().filter(|it| !it.is_empty()).unwrap_or(&link.namespace);
    let key = Key::new(if is_global { "" } else { namespace }, metadata["name"].as_str().unwrap_or_default());
    (manifest.api_version().split_once('/').unwrap_or_default().0.to_owned(), kind.to_owned(), key)
}
