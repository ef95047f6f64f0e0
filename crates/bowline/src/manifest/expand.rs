//! The resources that the operator would derive from a set of manifests.

use bowline_engine::kubernetes::Cluster;
use bowline_engine::tooling::expand::{Expander, Expansion};
use bowline_engine::{Failure, Key, KindId, Registry, Resource};
use serde::Deserialize;
use serde_json::json;

use super::place::Place;
use super::{Diagnostic, Manifest, Problem};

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
    /// What would be deleted, each with the location of the manifest that no longer asks for it.
    pub pruned: Vec<(KindId, Key, String)>,
    pub diagnostics: Vec<Diagnostic>,
    /// How many manifests something was derived from.
    pub origins: usize,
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

    /// With a `cluster`, what is there already counts too.
    pub async fn expand(self, cluster_id: &str, cluster: Option<&Cluster>) -> Result<Expanded, Failure> {
        let mut expanded = Expanded::default();
        for expander in &self.expanders {
            for Expansion { object, children, pruned, findings } in
                expander.expand(&self.objects, cluster_id, cluster).await?
            {
                let origin = &self.manifests[object];
                expanded.origins += usize::from(!children.is_empty());
                expanded
                    .diagnostics
                    .extend(findings.into_iter().map(|finding| origin.diagnose(Problem::from(finding))));
                expanded.pruned.extend(pruned.into_iter().map(|(kind, key)| (kind, key, origin.location())));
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
