//! The one registration through which the operator, the webhook and every command find kinds.

use std::sync::Arc;

use async_trait::async_trait;
use k8s_openapi::api::authentication::v1::UserInfo;
use k8s_openapi::api::rbac::v1::PolicyRule;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

use crate::content::document::Size;
use crate::kind::adapter::Adapter;
use crate::kind::context::Context;
pub use crate::kind::rights::right;
use crate::kind::tooling::Tooling;
use crate::kind::{connection_crd, schema, workload};
use crate::remote::connection::{ConnectionKinds, DefaultConnection, spec};
use crate::remote::http::Policy;
pub use crate::resource::finding::{Finding, Severity};
use crate::{Failure, KindId, Resource};

/// What the engine does for a kind.
#[derive(Clone)]
pub enum Role {
    /// Mirrors one remote object through this adapter.
    Mirror(Arc<dyn Adapter>),
    /// Describes how to reach a backend.
    Connection,
    /// Nothing: one of the backend's own controllers serves it.
    Plain,
}

type Build = Arc<dyn Fn() -> CustomResourceDefinition + Send + Sync>;
type Check = Arc<dyn Fn(&Resource) -> Vec<Finding> + Send + Sync>;

/// One custom resource kind. Its CRD is built on demand, since the operator never needs it.
#[derive(Clone)]
pub struct Kind {
    /// Its names.
    pub id: KindId,
    /// What the engine does for it.
    pub role: Role,
    /// Whether its controller runs and gets rights. A disabled kind is still validated.
    pub enabled: bool,
    build: Build,
    check: Option<Check>,
    parent: bool,
    weigh: fn(&Resource) -> usize,
    tooling: &'static dyn Tooling,
}

impl Kind {
    /// A kind whose CRD is complete as `crd` builds it, but for the category `bowline`.
    pub fn plain(id: KindId, crd: impl Fn() -> CustomResourceDefinition + Send + Sync + 'static) -> Self {
        Self {
            id,
            role: Role::Plain,
            enabled: true,
            build: Arc::new(crd),
            check: None,
            parent: false,
            weigh: |_| 0,
            tooling: &(),
        }
    }

    /// A kind that mirrors a remote object. The engine adds the controls, the connection
    /// reference and the common status to the schema that `crd` builds.
    pub fn mirror(
        id: KindId,
        crd: impl Fn() -> CustomResourceDefinition + Send + Sync + 'static,
        adapter: impl Adapter,
    ) -> Self {
        Self { role: Role::Mirror(Arc::new(adapter)), ..Self::plain(id, crd) }
    }

    /// Adds the checks that a schema cannot express. They are pure and quick.
    #[must_use]
    pub fn checked_by(mut self, check: impl Fn(&Resource) -> Vec<Finding> + Send + Sync + 'static) -> Self {
        self.check = Some(Arc::new(check));
        self
    }

    /// Says what the documents weigh that a spec holds as text, such as a dashboard's JSON.
    #[must_use]
    pub fn weighed_by(mut self, weigh: fn(&Resource) -> usize) -> Self {
        self.weigh = weigh;
        self
    }

    /// The memory that checking or rendering `resource` takes, for [`crate::memory::draw`].
    pub fn weight(&self, resource: &Resource) -> usize {
        Size::of(&resource.spec).weight + (self.weigh)(resource)
    }

    /// Adds what the commands need to know of the kind.
    #[must_use]
    pub fn with_tooling(mut self, tooling: &'static dyn Tooling) -> Self {
        self.tooling = tooling;
        self
    }

    /// What the commands need to know of the kind.
    pub fn tooling(&self) -> &'static dyn Tooling {
        self.tooling
    }

    /// Says that the kind's resources [derive](crate::derive) others, so that `bowline sweep` looks
    /// for their brakes.
    #[must_use]
    pub fn parent(mut self) -> Self {
        self.parent = true;
        self
    }

    pub(crate) fn is_parent(&self) -> bool {
        self.parent
    }

    /// Turns the kind's controller on or off.
    #[must_use]
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }

    /// The adapter, if the kind mirrors a remote object.
    pub fn adapter(&self) -> Option<&Arc<dyn Adapter>> {
        match &self.role {
            Role::Mirror(adapter) => Some(adapter),
            Role::Connection | Role::Plain => None,
        }
    }

    /// Runs the kind's own checks, on a spec that is within the limits of [`crate::document`].
    pub fn check(&self, resource: &Resource) -> Vec<Finding> {
        if let Err(finding) = within_limits(resource) {
            return vec![finding];
        }
        self.check.as_ref().map(|check| check(resource)).unwrap_or_default()
    }

    /// Fails with `InvalidSpec` if the checks find an error.
    pub fn require_valid(&self, resource: &Resource) -> Result<(), Failure> {
        let findings = self.check(resource);
        let errors: Vec<_> =
            findings.iter().filter(|found| found.severity == Severity::Error).map(Finding::to_string).collect();
        if errors.is_empty() { Ok(()) } else { Err(Failure::invalid(errors.join("; "))) }
    }
}

/// Refuses a spec that is too deep or too heavy. One that is too deep was cut short when it was read.
pub(crate) fn within_limits(resource: &Resource) -> Result<(), Finding> {
    let size = Size::of(&resource.spec);
    let checked = size.check(0).or_else(|_| size.check(resource.spec.to_string().len()));
    checked.map_err(|error| Finding::error("spec", error.to_string()))
}

/// A controller for kinds that are not one-to-one with a remote object.
#[async_trait]
pub trait Controller: Send + Sync + 'static {
    /// Its name in logs.
    fn name(&self) -> &'static str;

    /// The kinds whose CRDs must be installed before it starts; it is stopped if one goes.
    fn needs(&self) -> Vec<KindId>;

    /// Runs until dropped, on the leader only. Tasks that it spawns must end with it (keep them
    /// in a `JoinSet`). If it returns, it is started again.
    async fn run(&self, context: Arc<Context>, backend: Arc<Backend>);
}

/// A create or an update awaiting admission.
#[derive(Clone, Copy)]
pub struct Admission<'a> {
    /// The kind written.
    pub kind: &'a KindId,
    /// Who writes.
    pub user: &'a UserInfo,
    /// The object as it would be stored.
    pub new: &'a Resource,
    /// The stored object, on an update.
    pub old: Option<&'a Resource>,
}

/// An admission check that needs the requester, the old object or the cluster.
#[async_trait]
pub trait Guard: Send + Sync + 'static {
    /// Any finding of severity `Error` denies the request.
    async fn admit(&self, context: &Context, request: Admission<'_>) -> Vec<Finding>;
}

/// All that one backend registers.
#[derive(Clone)]
pub struct Backend {
    /// Its name in `--backends`, metrics and a Connection's `type`.
    pub name: &'static str,
    /// Its kinds.
    pub kinds: Vec<Kind>,
    /// Its plain controllers.
    pub controllers: Vec<Arc<dyn Controller>>,
    /// Its admission checks, asked about its own kinds.
    pub guards: Vec<Arc<dyn Guard>>,
    /// The kinds that its resources name to reach a server; `None` if it calls none.
    pub connections: Option<ConnectionKinds>,
    /// The connection of resources that name none.
    pub default_connection: Option<DefaultConnection>,
    /// How its servers are called.
    pub http: Policy,
    /// Rights on namespaced kinds, beyond reading and patching its enabled kinds and their
    /// status. Granted in the watched namespaces.
    pub rights: Vec<PolicyRule>,
    /// Rights that are granted cluster-wide even when namespaces are listed.
    pub cluster_rights: Vec<PolicyRule>,
    /// The leader-election Lease of the replaced operator. While it is renewed, we stay off.
    pub replaced_lease: Option<&'static str>,
    /// The flags that affect rendering, as text. A change has every resource rendered again.
    pub render_settings: String,
}

impl Backend {
    /// A backend with nothing registered.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            kinds: Vec::new(),
            controllers: Vec::new(),
            guards: Vec::new(),
            connections: None,
            default_connection: None,
            http: Policy::default(),
            rights: Vec::new(),
            cluster_rights: Vec::new(),
            replaced_lease: None,
            render_settings: String::new(),
        }
    }
}

/// The two kinds of `pair`. `types` names the backends that share them.
fn connection_kinds(pair: &ConnectionKinds, types: &[&'static str]) -> [Kind; 2] {
    [&pair.namespaced, &pair.cluster].map(|id| {
        let (kinds, own, types) = (pair.clone(), id.clone(), types.to_vec());
        let mut kind =
            Kind::plain(id.clone(), move || connection_crd::build(&kinds, &own, &types)).checked_by(spec::check);
        kind.role = Role::Connection;
        kind
    })
}

/// A kind with the backend that registered it.
#[derive(Clone)]
pub struct Registered {
    /// The backend. `Connection` and `ClusterConnection` go with the first that uses them.
    pub backend: Arc<Backend>,
    /// The kind.
    pub kind: Kind,
}

impl Registered {
    /// The complete CRD.
    pub fn crd(&self) -> CustomResourceDefinition {
        let mut crd = (self.kind.build)();
        schema::categorise(&mut crd);
        if self.kind.adapter().is_some() {
            schema::add_controls(&mut crd);
            schema::add_common_status(&mut crd);
            schema::add_record(&mut crd);
            if let Some(kinds) = &self.backend.connections {
                schema::add_connection_ref(&mut crd, kinds);
            }
        }
        if self.kind.adapter().is_some_and(|adapter| adapter.upkeep().can_pause()) {
            workload::add_to(&mut crd);
        }
        if !self.kind.enabled {
            schema::expect_no_status(&mut crd);
        }
        crd
    }
}

/// The backends in use.
#[derive(Clone)]
pub struct Registry {
    backends: Vec<Arc<Backend>>,
    kinds: Vec<Registered>,
    /// Every backend that was registered, in use or not.
    known: Arc<[Arc<Backend>]>,
}

impl Registry {
    /// Registers `backends`, and the connection kinds that they use.
    pub fn new(backends: Vec<Backend>) -> Self {
        let backends: Vec<_> = backends.into_iter().map(Arc::new).collect();
        Self::using(backends.clone(), backends.into())
    }

    /// The same with only some backends in use. A connection kind that several share keeps all
    /// their types, so its CRD is the same whichever of them installs it.
    #[must_use]
    pub fn only(&self, is_used: impl Fn(&Backend) -> bool) -> Self {
        Self::using(self.backends.iter().filter(|backend| is_used(backend)).cloned().collect(), self.known.clone())
    }

    fn using(backends: Vec<Arc<Backend>>, known: Arc<[Arc<Backend>]>) -> Self {
        let with_types = |shared: &ConnectionKinds| {
            let shares = |other: &ConnectionKinds| other.namespaced == shared.namespaced;
            let users = known.iter().filter(|backend| backend.connections.as_ref().is_some_and(shares));
            connection_kinds(shared, &users.map(|backend| backend.name).collect::<Vec<_>>())
        };
        let mut kinds: Vec<Registered> = Vec::new();
        for backend in &backends {
            let in_use = backend.kinds.iter().any(|kind| kind.enabled);
            let connections = backend.connections.iter().flat_map(with_types).map(|kind| kind.enabled(in_use));
            for kind in connections.chain(backend.kinds.iter().cloned()) {
                match kinds.iter_mut().find(|known| known.kind.id == kind.id) {
                    Some(known) => known.kind.enabled |= kind.enabled,
                    None => kinds.push(Registered { backend: backend.clone(), kind }),
                }
            }
        }
        Self { backends, kinds, known }
    }

    /// All backends.
    pub fn backends(&self) -> &[Arc<Backend>] {
        &self.backends
    }

    /// The backend with this name.
    pub fn backend(&self, name: &str) -> Option<&Arc<Backend>> {
        self.backends.iter().find(|backend| backend.name == name)
    }

    /// All kinds, enabled or not.
    pub fn kinds(&self) -> &[Registered] {
        &self.kinds
    }

    /// The tooling of every backend's kinds, in use or not.
    pub fn known_tooling(&self) -> impl Iterator<Item = &'static dyn Tooling> {
        self.known.iter().flat_map(|backend| &backend.kinds).map(Kind::tooling)
    }

    /// The kind of a manifest.
    pub fn find(&self, api_version: &str, kind: &str) -> Option<&Registered> {
        self.kinds.iter().find(|known| known.kind.id.api.api_version == api_version && known.kind.id.name() == kind)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shared_connection_kind_has_the_types_of_all_its_backends_whichever_are_in_use() {
        let connected = |name| Backend { connections: Some(ConnectionKinds::bowline()), ..Backend::new(name) };
        let all = Registry::new(vec![connected("first"), Backend::new("unconnected"), connected("second")]);
        for registry in [all.only(|backend| backend.name == "second"), all] {
            let crd = json!(registry.find("bowline.dev/v1alpha1", "Connection").unwrap().crd());
            let types = crd.pointer("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/type/enum");
            assert_eq!(types, Some(&json!(["first", "second"])));
        }
    }
}
