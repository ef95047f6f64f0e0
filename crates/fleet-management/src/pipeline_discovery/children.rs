//! The Pipelines that a discovery asks for, given what the stack and the cluster list.

use bowline_engine::{
    Failure, KindId, Observed, Resource,
    derive::{Derivation, Existing, Removal, Update, Wanted},
    mark::Marker,
};
use kube::core::ObjectMeta;

use super::{manifest, spec::DiscoverySpec};
use crate::{
    discovery::{Discovery, OnRemoved, PIPELINES, name_for},
    pipeline::{self, api::Content},
};

pub(super) struct Children<'a> {
    pub discovery: Discovery<'a>,
    pub spec: &'a DiscoverySpec,
    pub marker: Marker,
    /// The selected pipelines that no other resource manages.
    pub pipelines: Vec<(Content, Observed)>,
    /// The Pipelines in the target namespace. Only our own children keep their spec.
    pub resources: Vec<Resource>,
}

impl Derivation for Children<'_> {
    type Source = (Content, Observed);
    type Object = Resource;

    fn kind(&self) -> KindId {
        pipeline::kind()
    }

    fn sources(&self) -> &[Self::Source] {
        &self.pipelines
    }

    fn objects(&self) -> &[Resource] {
        &self.resources
    }

    fn wanted<'a>(&'a self, (content, observed): &'a Self::Source) -> Wanted<'a> {
        Wanted {
            id: &observed.id,
            namespace: self.spec.target(self.discovery.namespace),
            name: name_for(&content.name),
        }
    }

    fn existing<'a>(&'a self, object: &'a Resource) -> Existing<'a> {
        PIPELINES.existing(self.discovery, &object.metadata)
    }

    /// With the version that was listed: a Pipeline that has since lost its labels is no longer a
    /// child, and could take its pipeline with it.
    fn metadata(&self, object: &Resource) -> ObjectMeta {
        object.metadata.clone()
    }

    fn create(&self, (content, observed): &Self::Source, wanted: &Wanted<'_>) -> Result<Resource, Failure> {
        let metadata = PIPELINES.metadata(self.discovery, wanted.namespace, &wanted.name, wanted.id);
        manifest::new(self.spec, metadata, content, &self.marker.ownership(observed))
    }

    fn update(&self, (content, _): &Self::Source, child: &Resource) -> Result<Option<Update>, Failure> {
        Ok(manifest::refreshed(child, content)?.map(|fresh| Update::Replace(Box::new(fresh))))
    }

    fn removal(&self, _: &Resource) -> Removal {
        match self.spec.policy.on_pipeline_removed {
            OnRemoved::Keep => Removal::MarkStale,
            OnRemoved::Delete => Removal::Prune,
        }
    }

    fn stale_annotation(&self) -> &'static str {
        PIPELINES.stale
    }
}
