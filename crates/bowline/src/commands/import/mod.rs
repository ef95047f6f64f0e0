//! `bowline import`: manifests for what already exists, in a backend or in files.

mod earlier;
pub mod file;
pub mod log;
mod managed;
pub mod remote;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use bowline_engine::fingerprint::letters;
use bowline_engine::{KindId, Registry};
use serde_json::{Value, json};

use super::saving;
use crate::manifest::{self, Checker, Manifest};
use crate::terminal::{self, count};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Encoding {
    #[default]
    Yaml,
    Json,
}

/// Where the manifests go.
#[derive(Debug, clap::Args)]
pub struct Destination {
    /// Write one file for each manifest into this folder, instead of all to stdout
    #[arg(long, value_name = "FOLDER")]
    output_dir: Option<PathBuf>,
    /// Replace files in that folder
    #[arg(long, requires = "output_dir")]
    force: bool,
    /// Set reclaimPolicy: Orphan, so that deleting a resource leaves its object
    #[arg(long)]
    orphan: bool,
    /// The format on stdout; json is one kind: List
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t, conflicts_with = "output_dir")]
    output: Encoding,
}

/// One manifest to be written.
struct Entry {
    kind: KindId,
    name: String,
    /// The namespace of what it came from, unless the user names one.
    namespace: Option<String>,
    /// The file that an earlier import wrote it to.
    file: Option<PathBuf>,
    spec: Value,
    annotations: BTreeMap<String, String>,
    notes: Vec<String>,
}

/// Names resources after titles. Where titles would give one name, each gets a suffix from its
/// id, so that a name never depends on the order or the filters of an import. A later import
/// that reused a name would point its resource at another object and delete the first.
#[derive(Default)]
pub(super) struct Names {
    uses: HashMap<String, usize>,
    given: HashSet<String>,
}

impl Names {
    fn expect(&mut self, title: &str) {
        *self.uses.entry(manifest::slug(title)).or_default() += 1;
    }

    /// Keeps the name of an existing resource from being given.
    pub(super) fn reserve(&mut self, name: &str) {
        self.take(name);
    }

    /// Reserves `name`, and says whether it was free.
    fn take(&mut self, name: &str) -> bool {
        self.given.insert(name.to_owned())
    }

    /// A name that no resource is likely to have, whenever the manifest is applied.
    pub(super) fn give_with_suffix(&mut self, kind: &KindId, title: &str, id: &str) -> String {
        self.reserve(&manifest::slug(title));
        self.give(kind, title, id)
    }

    fn give(&mut self, kind: &KindId, title: &str, id: &str) -> String {
        let slug = manifest::slug(title);
        let alone = !slug.is_empty() && self.uses.get(&slug).is_none_or(|uses| *uses < 2);
        let base = if slug.is_empty() { manifest::slug(kind.name()) } else { slug };
        let (mut name, mut attempt) = (base.clone(), 0u32);
        while attempt == 0 && !alone || !self.given.insert(name.clone()) {
            name = format!("{base}-{}", letters(&[id, &attempt.to_string()], 5));
            attempt += 1;
        }
        name
    }
}

impl Destination {
    /// Writes `entries` and tells what was left out. `failures` counts what could not be imported.
    async fn deliver(
        &self,
        entries: Vec<Entry>,
        namespace: Option<&str>,
        registry: &Registry,
        failures: usize,
    ) -> Result<ExitCode> {
        let (mut manifests, mut files) = (Vec::new(), Vec::new());
        for Entry { kind, name, namespace: own, file, mut spec, annotations, notes } in entries {
            // Two namespaces may have resources of one name.
            let suffix = own.as_ref().map(|namespace| format!(".{namespace}")).unwrap_or_default();
            files.push(file.unwrap_or_else(|| format!("{}-{name}{suffix}.yaml", kind.name().to_lowercase()).into()));
            notes.iter().for_each(|note| terminal::note(format!("warning: {}/{name}: {note}", kind.name())));
            if let Some(fields) = spec.as_object_mut().filter(|_| self.orphan) {
                fields.insert("reclaimPolicy".to_owned(), "Orphan".into());
            }
            let mut metadata = json!({"name": name});
            if let Some(namespace) = namespace.or(own.as_deref()).filter(|_| kind.namespaced) {
                metadata["namespace"] = json!(namespace);
            }
            if !annotations.is_empty() {
                metadata["annotations"] = json!(annotations);
            }
            manifests.push(Manifest::made(
                json!({"apiVersion": kind.api.api_version, "kind": kind.name(), "metadata": metadata, "spec": spec}),
            ));
        }
        self.write(manifests, files, namespace, registry, failures).await
    }

    /// As [`Destination::deliver`], for manifests that are complete.
    async fn deliver_whole(&self, manifests: Vec<Manifest>, registry: &Registry, failures: usize) -> Result<ExitCode> {
        let file = |manifest: &Manifest| {
            let parts = ["name", "namespace"].iter().filter_map(|it| manifest.value["metadata"][it].as_str());
            format!("{}-{}.yaml", manifest.kind().to_lowercase(), Vec::from_iter(parts).join(".")).into()
        };
        let files = manifests.iter().map(file).collect();
        self.write(manifests, files, None, registry, failures).await
    }

    async fn write(
        &self,
        manifests: Vec<Manifest>,
        files: Vec<PathBuf>,
        namespace: Option<&str>,
        registry: &Registry,
        failures: usize,
    ) -> Result<ExitCode> {
        let outcome = Checker::new(registry, None, namespace.unwrap_or("default")).check_all(&manifests).await;
        for found in outcome.diagnostics.iter().filter(|found| found.problem.is_error()) {
            let fix = found.problem.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
            terminal::note(format!(
                "warning: {}: validate will refuse it: {}{fix}",
                found.resource.as_deref().unwrap_or_default(),
                found.problem
            ));
        }

        let values: Vec<_> = manifests.iter().map(|manifest| &manifest.value).collect();
        let mut summary = format!("Wrote {}", count(values.len(), "manifest"));
        match (&self.output_dir, self.output) {
            (Some(folder), _) => {
                let texts = manifests.iter().map(|manifest| to_yaml(manifest, registry));
                self.write_files(folder, files.iter().map(|file| folder.join(file)).zip(texts).collect())?;
                summary += &format!(" to {}", folder.display());
            }
            (None, Encoding::Yaml) => {
                let documents: Vec<_> = manifests.iter().map(|manifest| to_yaml(manifest, registry)).collect();
                terminal::print(&documents.join("---\n"))?
            }
            (None, Encoding::Json) => {
                terminal::print(&format!("{:#}\n", json!({"apiVersion": "v1", "kind": "List", "items": values})))?
            }
        }
        terminal::note(if failures == 0 {
            summary + "."
        } else {
            format!("{summary}; {failures} could not be imported.")
        });
        Ok(ExitCode::from(u8::from(failures > 0)))
    }

    /// Writes all files, or none if one of them would replace another.
    fn write_files(&self, folder: &std::path::Path, mut files: Vec<(PathBuf, String)>) -> Result<()> {
        files.retain(|(path, text)| !fs::read(path).is_ok_and(|old| old == text.as_bytes()));
        if let Some((path, _)) = files.iter().find(|(path, _)| !self.force && path.exists()) {
            bail!("{} exists and differs, so nothing was written; pass --force to replace such files", path.display());
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        files.iter().try_for_each(|(path, text)| saving::save(path, text, self.force))
    }
}

pub(super) fn to_yaml(manifest: &Manifest, registry: &Registry) -> String {
    let known = registry.find(manifest.api_version(), manifest.kind());
    manifest::to_yaml(&manifest.value, known.map(|known| known.kind.tooling().key_order()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct_and_do_not_depend_on_order() {
        let objects = [("CPU high", "a"), ("cpu: high!", "b"), ("Disk", "c"), ("Taken", "d"), ("支付", "e")];
        let name_all = |order: Vec<&(&str, &str)>| {
            let mut names = Names::default();
            names.reserve("taken");
            objects.iter().for_each(|(title, _)| names.expect(title));
            order
                .into_iter()
                .map(|(title, id)| (id.to_string(), names.give(&KindId::secret(), title, id)))
                .collect::<BTreeMap<_, _>>()
        };
        let names = name_all(objects.iter().collect());
        assert_eq!(names, name_all(objects.iter().rev().collect()));
        assert_eq!(names["c"], "disk");
        assert_ne!(names["a"], names["b"]);
        for (id, start) in [("a", "cpu-high-"), ("b", "cpu-high-"), ("d", "taken-"), ("e", "secret-")] {
            assert!(names[id].starts_with(start), "{names:?}");
        }
    }
}
