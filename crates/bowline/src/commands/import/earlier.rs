//! The manifests that an earlier import left in the output folder.
//!
//! A resource that got a new name would replace its object, and so reset its alerts.

use std::path::{Path, PathBuf};

use bowline_engine::Registry;
use bowline_engine::derive::recognise;
use bowline_engine::tooling::import::Found;
use serde_json::Value;

use crate::manifest::{self, Dialect};

/// A kind, and the namespace that the files themselves name. Names must differ within one.
pub(super) type Family = (String, Option<String>);

/// Where an object was written before.
pub(super) struct Earlier {
    pub name: String,
    /// The file's name within the folder.
    pub file: PathBuf,
}

/// The earlier manifest of each of `found`, if `folder` has one alone in a file. Also the names, each
/// with its kind and namespace, of all manifests there that could be recognised so.
pub(super) fn find(
    found: &[Found],
    folder: Option<&Path>,
    namespace: Option<&str>,
    registry: &Registry,
) -> (Vec<Option<Earlier>>, Vec<(Family, String)>) {
    let folder = folder.filter(|folder| folder.is_dir());
    let (mut manifests, _) = manifest::load(&Vec::from_iter(folder.map(Path::to_owned)), Dialect::Kubectl);
    let shared: Vec<_> =
        manifests.windows(2).filter(|pair| pair[0].file == pair[1].file).map(|pair| pair[0].file.clone()).collect();
    manifests.retain(|manifest| !shared.contains(&manifest.file) && Path::new(&manifest.file).parent() == folder);

    let keys = |api_version: &str, kind: &str, namespace: Option<&str>, spec: &Value| -> Vec<String> {
        let keys =
            registry.find(api_version, kind).map(|known| known.kind.tooling().import_keys(spec)).unwrap_or_default();
        keys.iter().map(|key| format!("{kind} {namespace:?} {key}")).collect()
    };
    let existing = manifests
        .iter()
        .map(|it| keys(it.api_version(), it.kind(), it.value["metadata"]["namespace"].as_str(), &it.value["spec"]));
    let wanted = found.iter().map(|Found { kind, namespace: own, imported, .. }| {
        keys(&kind.api.api_version, kind.name(), namespace.or(own.as_deref()), &imported.spec)
    });
    let earlier = |at: usize| {
        let name = manifests[at].value["metadata"]["name"].as_str()?.to_owned();
        Some(Earlier { name, file: Path::new(&manifests[at].file).file_name()?.into() })
    };
    let existing = Vec::from_iter(existing);
    let taken = manifests.iter().zip(&existing).filter(|(_, keys)| !keys.is_empty()).filter_map(|(manifest, _)| {
        let own = manifest.value["metadata"]["namespace"].as_str().filter(|_| namespace.is_none()).map(str::to_owned);
        Some(((manifest.kind().to_owned(), own), manifest.value["metadata"]["name"].as_str()?.to_owned()))
    });
    (recognise(&Vec::from_iter(wanted), &existing).into_iter().map(|at| earlier(at?)).collect(), taken.collect())
}
