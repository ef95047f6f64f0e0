//! Finds out which of the kinds are served, and reads them live.

use std::{collections::BTreeMap, time::Duration};

use bowline_engine::kubernetes::{describe, list_paged};
use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject},
    runtime::watcher::Event,
};

use crate::{
    flags::Settings,
    view::Key,
    world::{Kind, World},
};

pub const CAPI_GROUP: &str = "cluster.x-k8s.io";
pub const MANAGEMENT_GROUP: &str = "management.cattle.io";
pub const RANCHER_FLEET_GROUP: &str = "fleet.cattle.io";

/// Objects in one page of a list. A page is all that is ever held whole.
pub const PAGE: u32 = 100;
pub const CALL_TIMEOUT: Duration = Duration::from_secs(30);

impl Kind {
    /// The group, the versions in order of preference, the kind and the plural.
    fn names(self) -> (&'static str, &'static [&'static str], &'static str, &'static str) {
        match self {
            Self::CapiCluster => (CAPI_GROUP, &["v1beta2", "v1beta1"], "Cluster", "clusters"),
            Self::ClusterClass => (CAPI_GROUP, &["v1beta2", "v1beta1"], "ClusterClass", "clusterclasses"),
            Self::ManagementCluster => (MANAGEMENT_GROUP, &["v3"], "Cluster", "clusters"),
            Self::FleetCluster => (RANCHER_FLEET_GROUP, &["v1alpha1"], "Cluster", "clusters"),
            Self::Mapping => (RANCHER_FLEET_GROUP, &["v1alpha1"], "BundleNamespaceMapping", "bundlenamespacemappings"),
            Self::Group => (RANCHER_FLEET_GROUP, &["v1alpha1"], "ClusterGroup", "clustergroups"),
        }
    }

    /// The name of its CRD, which tells the three kinds of `Cluster` apart.
    pub fn full_name(self) -> String {
        let (group, _, _, plural) = self.names();
        format!("{plural}.{group}")
    }

    fn resource(self, version: &str) -> ApiResource {
        let (group, _, kind, plural) = self.names();
        ApiResource {
            group: group.into(),
            version: version.into(),
            api_version: format!("{group}/{version}"),
            kind: kind.into(),
            plural: plural.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", describe(.0))]
    Kubernetes(#[from] kube::Error),
    #[error("these CRDs are not installed: {}", .0.iter().map(|kind| kind.full_name()).collect::<Vec<_>>().join(", "))]
    NotServed(Vec<Kind>),
    #[error("the API server did not answer in time")]
    Timeout,
    #[error("this replica is not the leader")]
    NotLeader,
}

/// The kinds in use, each at the best version that is served.
#[derive(Clone)]
pub struct Apis {
    client: Client,
    pub served: BTreeMap<Kind, ApiResource>,
}

impl Apis {
    /// Fails with [`Error::NotServed`] if a kind that `settings` cannot do without is missing.
    pub async fn discover(client: &Client, settings: &Settings) -> Result<Self, Error> {
        let mut wanted = vec![
            (Kind::CapiCluster, true),
            (Kind::FleetCluster, true),
            (Kind::Mapping, true),
            (Kind::ManagementCluster, !settings.standalone),
        ];
        if settings.groups {
            wanted.extend([(Kind::Group, true), (Kind::ClusterClass, false)]);
        }
        let (mut served, mut missing) = (BTreeMap::new(), Vec::new());
        for (kind, required) in wanted {
            match best_version(client, kind).await? {
                Some(resource) => drop(served.insert(kind, resource)),
                None if required => missing.push(kind),
                None => {}
            }
        }
        if missing.is_empty() { Ok(Self { client: client.clone(), served }) } else { Err(Error::NotServed(missing)) }
    }

    pub fn resource(&self, kind: Kind) -> Result<&ApiResource, Error> {
        self.served.get(&kind).ok_or_else(|| Error::NotServed(vec![kind]))
    }

    /// The API of `kind` in `namespace`, or cluster-wide if that is empty.
    pub fn api(&self, kind: Kind, namespace: &str) -> Result<Api<DynamicObject>, Error> {
        let (client, resource) = (self.client.clone(), self.resource(kind)?);
        Ok(if namespace.is_empty() {
            Api::all_with(client, resource)
        } else {
            Api::namespaced_with(client, namespace, resource)
        })
    }

    pub fn empty_world(&self) -> World {
        World { has_rancher: self.served.contains_key(&Kind::ManagementCluster), ..World::default() }
    }

    /// Reads one object live. `None` is proof that it does not exist.
    pub async fn get(&self, kind: Kind, key: &Key) -> Result<Option<DynamicObject>, Error> {
        match self.api(kind, &key.namespace)?.get(&key.name).await {
            Err(error) if says_absent(&error, key) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    /// Reads every kind live. It is whole, or an error.
    pub async fn read_world(&self) -> Result<World, Error> {
        let mut world = self.empty_world();
        for &kind in self.served.keys() {
            let api = self.api(kind, "")?;
            list_paged(&api, PAGE, |object| _ = world.absorb(kind, Event::Apply(&object))).await?;
        }
        Ok(world)
    }
}

/// Only a 404 that names the object says that it is absent. A kind that is not served, or a proxy,
/// gives one that names nothing.
pub fn says_absent(error: &kube::Error, key: &Key) -> bool {
    matches!(error, kube::Error::Api(status)
        if status.code == 404 && status.details.as_ref().is_some_and(|details| details.name == key.name))
}

pub async fn within<T>(limit: Duration, call: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(limit, call).await.unwrap_or(Err(Error::Timeout))
}

async fn best_version(client: &Client, kind: Kind) -> Result<Option<ApiResource>, Error> {
    let (_, versions, _, _) = kind.names();
    for resource in versions.iter().map(|version| kind.resource(version)) {
        match client.list_api_group_resources(&resource.api_version).await {
            Ok(list) if list.resources.iter().any(|served| served.name == resource.plural) => {
                return Ok(Some(resource));
            }
            Ok(_) => {}
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_a_404_that_names_the_object_proves_it_absent() {
        let absent = |status: Value| {
            says_absent(&kube::Error::Api(serde_json::from_value(status).unwrap()), &Key::new("apps", "web"))
        };
        assert!(absent(json!({"code": 404, "reason": "NotFound", "details": {"name": "web"}})));
        assert!(!absent(json!({"code": 404, "reason": "NotFound", "details": {}})));
        assert!(!absent(json!({"code": 404, "message": "404 page not found"})));
        assert!(!absent(json!({"code": 403, "details": {"name": "web"}})));
    }
}
