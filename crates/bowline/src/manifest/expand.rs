//! The resources that the operator would derive from a set of manifests.

use bowline_engine::kubernetes::Cluster;
use bowline_engine::tooling::expand::{Expander, Expansion};
use bowline_engine::tooling::review::IGNORE_CHECKS;
use bowline_engine::{Failure, Key, KindId, Registry, Resource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Deserialize;
use serde_json::json;

use super::place::Place;
use super::{Diagnostic, Manifest, Problem};

/// Whether the `spec` of `manifest` is a Prometheus rule file, to any backend in use or not.
pub fn holds_rules(registry: &Registry, manifest: &Manifest) -> bool {
    registry.known_tooling().filter_map(|tooling| tooling.expander()).any(|it| it.reads_rules(manifest.kind()))
}

/// The manifests that something may be derived from.
pub struct Origins<'a> {
    expanders: Vec<&'a dyn Expander>,
    namespace: &'a str,
    /// Each manifest without its content, which is in `objects`.
    manifests: Vec<Manifest>,
    objects: Vec<Resource>,
}

/// What was derived.
#[derive(Default)]
pub struct Expanded {
    /// Each is located where the manifest is that it came from.
    pub manifests: Vec<Manifest>,
    pub pruned: Vec<Pruned>,
    pub diagnostics: Vec<Diagnostic>,
    /// How many manifests something was derived from.
    pub origins: usize,
}

/// A derived resource that would be deleted.
pub struct Pruned {
    pub kind: KindId,
    pub key: Key,
    /// The file and the line of the manifest that no longer asks for it.
    pub origin: (String, usize),
}

impl<'a> Origins<'a> {
    /// `namespace` is for manifests that name none.
    pub fn new(registry: &'a Registry, namespace: &'a str) -> Self {
        let expanders = registry.kinds().iter().filter_map(|known| known.kind.tooling().expander()).collect();
        Self { expanders, namespace, manifests: Vec::new(), objects: Vec::new() }
    }

    /// Keeps `manifest` if it has a part in deriving. `stored` is its form after admission, if it has one.
    pub fn note(&mut self, manifest: &Manifest, stored: Option<&Resource>) {
        let is_read = self.expanders.iter().any(|expander| expander.reads(manifest.api_version(), manifest.kind()));
        let Some(mut object) =
            is_read.then(|| stored.cloned().or_else(|| Resource::deserialize(&manifest.value).ok())).flatten()
        else {
            return;
        };
        if object.namespace().is_empty() {
            object.metadata.namespace = Some(self.namespace.to_owned());
        }
        let value = json!({"kind": object.kind, "metadata": {"name": object.name()}});
        self.manifests.push(Manifest {
            file: manifest.file.clone(),
            value,
            place: manifest.place.clone(),
            repeated: Vec::new(),
        });
        self.objects.push(object);
    }

    /// As [`Origins::note`], for a manifest that a change removes.
    pub fn note_removed(&mut self, manifest: &Manifest) {
        let before = self.objects.len();
        self.note(manifest, None);
        for object in &mut self.objects[before..] {
            object.metadata.deletion_timestamp = Some(Time(jiff::Timestamp::now()));
        }
    }

    /// With a `cluster`, what is there already counts too.
    pub async fn expand(self, cluster_id: &str, cluster: Option<&Cluster>) -> Result<Expanded, Failure> {
        self.expand_after(&[], cluster_id, cluster).await
    }

    /// The same, where `earlier` was derived before a change.
    pub async fn expand_after(
        mut self,
        earlier: &[Manifest],
        cluster_id: &str,
        cluster: Option<&Cluster>,
    ) -> Result<Expanded, Failure> {
        self.objects.extend(earlier.iter().filter_map(|child| Resource::deserialize(&child.value).ok()));
        let mut expanded = Expanded::default();
        for expander in &self.expanders {
            for Expansion { object, mut children, pruned, findings } in
                expander.expand(&self.objects, cluster_id, cluster).await?
            {
                let Some(origin) = self.manifests.get(object) else { continue };
                // A derived resource cannot be annotated, so it heeds the annotation of its origin.
                if let Some(ignored) = self.objects[object].annotation(IGNORE_CHECKS) {
                    for annotations in children.iter_mut().map(|it| it.metadata.annotations.get_or_insert_default()) {
                        annotations.insert(IGNORE_CHECKS.to_owned(), ignored.to_owned());
                    }
                }
                expanded.origins += usize::from(!children.is_empty());
                expanded
                    .diagnostics
                    .extend(findings.into_iter().map(|finding| origin.diagnose(Problem::from(finding))));
                expanded.pruned.extend(pruned.into_iter().map(|(kind, key)| Pruned {
                    kind,
                    key,
                    origin: origin.start(),
                }));
                expanded.manifests.extend(children.into_iter().map(|child| Manifest {
                    file: origin.file.clone(),
                    place: Place::at(origin.place.position),
                    ..Manifest::made(json!(child))
                }));
            }
        }
        Ok(expanded)
    }
}
