//! Carries out planned writes. Whatever takes something away is first planned again from live reads.
//!
//! Every write is safe to repeat and to cancel. Its reply goes straight into the cache, so the next
//! plan builds on it without waiting for the watch.

use bowline_engine::WriteGate;
use kube::{
    Api,
    api::{DeleteParams, DynamicObject, Patch, PatchParams, PostParams, Preconditions},
    runtime::watcher::Event,
};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use crate::{
    apis::{Apis, Error, says_absent},
    flags::Settings,
    names::MANAGER,
    plan::{Change, ClusterWrite, Plan, SharedWrite, plan},
    view::{Key, at, template_values},
    world::{Kind, World},
};

/// How an attempt ended, short of an error.
#[derive(Debug)]
pub enum Outcome {
    /// It was made. The reason and message of an event come with it, if it is news.
    Written(Option<(&'static str, String)>),
    /// The API server knew better than the cache, and nothing was written.
    Stale,
}

pub struct Writer<'a> {
    pub apis: &'a Apis,
    pub settings: &'a Settings,
    pub gate: &'a WriteGate,
    pub cache: &'a Mutex<World>,
}

impl Writer<'_> {
    /// Creates or repairs a mapping or a group.
    pub async fn write_shared(&self, write: &SharedWrite) -> Result<Outcome, Error> {
        let (kind, key) = (write.kind, &write.key);
        match (&write.change, kind) {
            (Change::Repair { .. }, _) => {
                let stored = self.apply(kind, key, write.manifest(), true).await?;
                if let Some(patch) = foreign_terms(&stored, write) {
                    self.patch(kind, key, &Patch::Merge(patch), false).await?;
                }
            }
            // A plain create cannot take over a mapping that someone has just made by hand.
            (Change::Create, Kind::Mapping) => {
                let object =
                    serde_json::from_value(self.typed(kind, write.manifest())?).map_err(kube::Error::SerdeError)?;
                let params = PostParams { field_manager: Some(MANAGER.into()), ..PostParams::default() };
                let created = self.gated(kind, key)?.create(&params, &object).await?;
                self.cache.lock().absorb(kind, Event::Apply(&created));
            }
            // A group's labels come and go, and only what an apply set can a later apply remove.
            (Change::Create, _) if self.apis.get(kind, key).await?.is_some() => return Ok(Outcome::Stale),
            (Change::Create, _) => drop(self.apply(kind, key, write.manifest(), false).await?),
        }
        Ok(Outcome::Written(None))
    }

    /// Registers, labels or unlabels a Rancher Fleet cluster.
    pub async fn write_cluster(&self, planned: &ClusterWrite) -> Result<Outcome, Error> {
        let key = &planned.key;
        // Template values need the live read too: the cache holds only their fingerprint.
        let (write, template) = if planned.takes_away || planned.uid.is_none() || planned.with_template {
            let (chain, source) = self.read_chain(key).await?;
            let Some(write) = plan(&chain, self.settings).clusters.pop() else { return Ok(Outcome::Stale) };
            let template = source.filter(|_| write.with_template).map(|source| template_values(&source));
            (write, template)
        } else {
            (planned.clone(), None)
        };
        // A registration is not forced, lest it overwrite a cluster made since the read.
        let stored =
            self.apply(Kind::FleetCluster, key, write.manifest(template.as_ref()), write.uid.is_some()).await?;
        if let Some(patch) = leftovers(&stored, &write.dropped_class_labels, template.as_ref()) {
            self.patch(Kind::FleetCluster, key, &Patch::Merge(patch), false).await?;
        }
        Ok(Outcome::Written(write.news))
    }

    /// Reads everything live and plans from that, as the ground for [`Writer::delete`].
    pub async fn recheck(&self) -> Result<(World, Plan), Error> {
        let world = self.apis.read_world().await?;
        let plan = plan(&world, self.settings);
        Ok((world, plan))
    }

    /// Deletes a mapping or a group if the live plan finds it unused, and only as it was then.
    pub async fn delete(&self, kind: Kind, key: &Key, (live, plan): &(World, Plan)) -> Result<Outcome, Error> {
        let store = live.shared(kind);
        let Some(object) = store.get(key).filter(|_| plan.unused.contains(&(kind, key.clone()))) else {
            return Ok(Outcome::Stale);
        };
        let preconditions = Preconditions {
            uid: Some(object.uid.clone()),
            resource_version: store.resource_version(key).map(Into::into),
        };
        match self.gated(kind, key)?.delete(&key.name, &DeleteParams::default().preconditions(preconditions)).await {
            Err(error) if !says_absent(&error, key) => return Err(error.into()),
            _ => self.cache.lock().shared_mut(kind).forget(key, |cached| cached.uid == object.uid),
        }
        Ok(Outcome::Written(None))
    }

    /// Reads one cluster's chain live. Returns it as a world of its own, and the Cluster API
    /// cluster at its end.
    async fn read_chain(&self, key: &Key) -> Result<(World, Option<DynamicObject>), Error> {
        let mut chain = World::default();
        self.read_into(&mut chain, Kind::FleetCluster, Some(key.clone())).await?;
        let source = if self.settings.standalone {
            Some(key.clone())
        } else {
            let management = chain.clusters.get(key).and_then(|cluster| cluster.management_key());
            self.read_into(&mut chain, Kind::ManagementCluster, management.clone()).await?;
            management.and_then(|key| chain.management.get(&key)?.owner.clone())
        };
        let source = self.read_into(&mut chain, Kind::CapiCluster, source).await?;
        chain.mappings = self.cache.lock().mappings.clone();
        Ok((chain, source))
    }

    async fn read_into(&self, world: &mut World, kind: Kind, key: Option<Key>) -> Result<Option<DynamicObject>, Error> {
        let Some(key) = key else { return Ok(None) };
        let found = self.apis.get(kind, &key).await?;
        if let Some(object) = &found {
            world.absorb(kind, Event::Apply(object));
        }
        Ok(found)
    }

    async fn apply(&self, kind: Kind, key: &Key, manifest: Value, force: bool) -> Result<DynamicObject, Error> {
        self.patch(kind, key, &Patch::Apply(self.typed(kind, manifest)?), force).await
    }

    async fn patch(&self, kind: Kind, key: &Key, patch: &Patch<Value>, force: bool) -> Result<DynamicObject, Error> {
        let params = PatchParams { force, ..PatchParams::apply(MANAGER) };
        let stored = self.gated(kind, key)?.patch(&key.name, &params, patch).await?;
        self.cache.lock().absorb(kind, Event::Apply(&stored));
        Ok(stored)
    }

    /// The API for a write that leaves at once.
    fn gated(&self, kind: Kind, key: &Key) -> Result<Api<DynamicObject>, Error> {
        if self.gate.is_open() { self.apis.api(kind, &key.namespace) } else { Err(Error::NotLeader) }
    }

    fn typed(&self, kind: Kind, mut manifest: Value) -> Result<Value, Error> {
        let resource = self.apis.resource(kind)?;
        if let Some(fields) = manifest.as_object_mut() {
            fields.insert("apiVersion".into(), json!(resource.api_version));
            fields.insert("kind".into(), json!(resource.kind));
        }
        Ok(manifest)
    }
}

/// A merge patch that removes what an apply could not, because another field manager (Turtles,
/// say) has a share in it: dropped class labels, and surplus keys in `templateValues.Cluster`.
fn leftovers(stored: &DynamicObject, dropped_labels: &[&str], template: Option<&Value>) -> Option<Value> {
    let is_borne = |key: &&&str| stored.metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(**key));
    let labels: Map<_, _> = dropped_labels.iter().filter(is_borne).map(|key| ((*key).into(), Value::Null)).collect();
    let metadata = json!({"uid": stored.metadata.uid, "labels": labels});
    match template.and_then(|wanted| surplus(at(&stored.data, "/spec/templateValues/Cluster"), wanted)) {
        Some(surplus) => Some(json!({"metadata": metadata, "spec": {"templateValues": {"Cluster": surplus}}})),
        None => (!labels.is_empty()).then(|| json!({"metadata": metadata})),
    }
}

/// A merge patch that removes the terms that others added to our selectors. An apply replaces a
/// selector whole only if the CRD declares it atomic; otherwise it leaves them, at every retry.
fn foreign_terms(stored: &DynamicObject, write: &SharedWrite) -> Option<Value> {
    let holder = if write.kind == Kind::Group { at(&stored.data, "/spec") } else { &stored.data };
    let nulls = write
        .selectors
        .as_object()?
        .iter()
        .filter_map(|(name, wanted)| Some((name.clone(), surplus(holder.get(name)?, wanted)?)));
    let nulls = Some(nulls.collect::<Map<_, _>>()).filter(|nulls| !nulls.is_empty())?;
    let mut patch = if write.kind == Kind::Group { Map::from_iter([("spec".into(), nulls.into())]) } else { nulls };
    patch.insert("metadata".into(), json!({"resourceVersion": stored.metadata.resource_version}));
    Some(patch.into())
}

/// A null for each key, at any depth, that `stored` has and `wanted` lacks.
fn surplus(stored: &Value, wanted: &Value) -> Option<Value> {
    let (stored, wanted) = stored.as_object().zip(wanted.as_object())?;
    let nulls = stored.iter().filter_map(|(key, value)| {
        let patch = wanted.get(key).map_or(Some(Value::Null), |wanted| surplus(value, wanted))?;
        Some((key.clone(), patch))
    });
    Some(nulls.collect::<Map<_, _>>()).filter(|nulls| !nulls.is_empty()).map(Value::Object)
}
