//! The one resolver of connections, for all backends.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use futures::future::BoxFuture;
use parking_lot::Mutex;

use crate::kind::registry::Backend;
use crate::remote::connection::spec::{Problem, Reader, Spec, Versions, admits};
use crate::remote::connection::{Access, ConnectionRef, Remote};
use crate::runtime::gate::WriteGate;
use crate::runtime::inputs::Source;
use crate::runtime::kubernetes::{Cluster, Listener, References, Signals};
use crate::runtime::limiter::Limiter;
use crate::runtime::settings::Settings;
use crate::{Failure, KindId, Resource, reason};

/// How many of the servers that a connection led to keep their credential, for clean-up after a move.
const SERVERS_REMEMBERED: usize = 3;

type Name = (&'static str, ConnectionRef);

/// A usable connection, and the namespaces that may use it (`None`: all).
#[derive(Clone)]
struct Opened {
    remote: Arc<Remote>,
    allowed: Option<Vec<String>>,
}

/// Resolves connections, and remembers each one's last credential for deletions.
pub struct Connections {
    cluster: Cluster,
    references: Arc<References>,
    signals: Arc<Signals>,
    settings: Arc<Settings>,
    gate: WriteGate,
    /// Per connection, one entry for each address and organisation that it has led to; the latest is last.
    opened: Mutex<HashMap<Name, Vec<Opened>>>,
    used: Mutex<HashSet<Name>>,
    limiters: Mutex<HashMap<(&'static str, String), Weak<Limiter>>>,
}

impl Connections {
    pub(crate) fn new(
        cluster: Cluster,
        references: Arc<References>,
        signals: Arc<Signals>,
        settings: Arc<Settings>,
        gate: WriteGate,
    ) -> Self {
        Self {
            cluster,
            references,
            signals,
            settings,
            gate,
            opened: Mutex::default(),
            used: Mutex::default(),
            limiters: Mutex::default(),
        }
    }

    /// The connection that `resource` names, if its namespace may use it. `listener` is
    /// signalled when the connection or one of its Secrets changes.
    pub async fn resolve(
        &self,
        backend: &Backend,
        resource: &Resource,
        listener: Option<&Listener>,
    ) -> Result<Arc<Remote>, Failure> {
        self.resolve_in(backend, &named_by(backend, resource), resource.namespace(), listener).await
    }

    /// As [`Connections::resolve`], for a reference made in `namespace`.
    pub async fn resolve_in(
        &self,
        backend: &Backend,
        reference: &ConnectionRef,
        namespace: &str,
        listener: Option<&Listener>,
    ) -> Result<Arc<Remote>, Failure> {
        let opened = self.load(backend, reference, &self.references.tracked(listener), &mut Versions::new()).await;
        let remote =
            permit(backend, reference, opened.map_err(|problem| not_ready(backend, reference, &problem))?, namespace)?;
        if self.used.lock().insert((backend.name, reference.clone())) {
            self.signals.fire(&use_topic(reference));
        }
        Ok(remote)
    }

    /// As [`Connections::resolve`], but a connection that has lost its Secret, as in a namespace
    /// that is being deleted, is served by its last credential.
    pub async fn resolve_for_delete(&self, backend: &Backend, resource: &Resource) -> Result<Arc<Remote>, Failure> {
        let reference = named_by(backend, resource);
        let opened = self
            .load(backend, &reference, &self.references.tracked(None), &mut Versions::new())
            .await
            .or_else(|problem| {
                let last =
                    self.opened.lock().get(&(backend.name, reference.clone())).and_then(|all| all.last().cloned());
                last.ok_or_else(|| not_ready(backend, &reference, &problem))
            })?;
        permit(backend, &reference, opened, resource.namespace())
    }

    /// A connection, whichever namespaces it is meant for.
    pub async fn open(&self, backend: &Backend, reference: &ConnectionRef) -> Result<Arc<Remote>, Failure> {
        let opened = self.load(backend, reference, &self.references.tracked(None), &mut Versions::new()).await;
        opened.map(|opened| opened.remote).map_err(|problem| not_ready(backend, reference, &problem))
    }

    /// Every connection of `backend`: the default one if it is configured, then the objects.
    pub async fn all(&self, backend: &Backend) -> Result<Vec<ConnectionRef>, Failure> {
        let default = backend.default_connection.as_ref().filter(|default| default.is_configured());
        let mut all: Vec<_> = default.map(|_| ConnectionRef::Default).into_iter().collect();
        let Some(kinds) = &backend.connections else { return Ok(all) };
        for kind in [&kinds.cluster, &kinds.namespaced] {
            if self.cluster.crd(kind).await?.uid().is_some() {
                let mut add = |object: Resource| {
                    if !kinds.typed || object.spec["type"] == backend.name {
                        all.push(ConnectionRef::to(object.key()));
                    }
                };
                self.cluster.list(kind, &mut add).await?;
            }
        }
        Ok(all)
    }

    /// The connection that a resource in `namespace` gets from `reference`, or `None` if it gets
    /// none. Fails only if Kubernetes cannot tell.
    pub(crate) async fn usable_in(
        &self,
        backend: &Backend,
        reference: &ConnectionRef,
        namespace: &str,
    ) -> Result<Option<Arc<Remote>>, Failure> {
        match self.load(backend, reference, &self.references.tracked(None), &mut Versions::new()).await {
            Ok(opened) => Ok(permit(backend, reference, opened, namespace).ok()),
            Err(problem) if problem.reason == Problem::READ_FAILED => Err(not_ready(backend, reference, &problem)),
            Err(_) => Ok(None),
        }
    }

    /// The credentials with which `reference` has led to `address`, the latest first. A new
    /// credential is never sent to an old address.
    pub(crate) fn remembered(&self, backend: &Backend, reference: &ConnectionRef, address: &str) -> Vec<Arc<Remote>> {
        let opened = self.opened.lock();
        let all = opened.get(&(backend.name, reference.clone())).into_iter().flatten();
        all.rev().filter(|opened| opened.remote.address() == address).map(|opened| opened.remote.clone()).collect()
    }

    /// Whether a resource has used the connection; `listener` is signalled at the first use.
    pub(crate) fn is_used(&self, backend: &Backend, reference: &ConnectionRef, listener: &Listener) -> bool {
        self.signals.subscribe(use_topic(reference), listener);
        self.used.lock().contains(&(backend.name, reference.clone()))
    }

    /// Drops the credentials of a connection that is gone.
    pub(crate) fn forget(&self, backend: &Backend, reference: &ConnectionRef) {
        self.opened.lock().remove(&(backend.name, reference.clone()));
        self.used.lock().remove(&(backend.name, reference.clone()));
    }

    /// Whether the connection can be used, noting the versions of what it refers to.
    pub(crate) async fn judge(
        &self,
        backend: &Backend,
        reference: &ConnectionRef,
        listener: &Listener,
        versions: &mut Versions,
    ) -> Result<(), Problem> {
        self.load(backend, reference, &self.references.tracked(Some(listener)), versions).await.map(drop)
    }

    fn load<'a>(
        &'a self,
        backend: &'a Backend,
        reference: &'a ConnectionRef,
        source: &'a dyn Source,
        versions: &'a mut Versions,
    ) -> BoxFuture<'a, Result<Opened, Problem>> {
        Box::pin(async move {
            let read_failed = |failure: Failure| Problem::new(Problem::READ_FAILED, failure.message);
            let operator_namespace = self.settings.operator_namespace.as_str();
            let object = backend.connections.as_ref().and_then(|kinds| Some((kinds, kinds.object(reference)?)));
            let (access, allowed) = if let Some((kinds, (kind, key))) = object {
                let found = source.get(kind, &key).await.map_err(read_failed)?;
                let object = found.ok_or_else(|| {
                    Problem::new("SpecInvalid", "it does not exist; create it or change the reference")
                })?;
                let spec = Spec::of(&object)?;
                if let Some(other) = spec.backend.as_deref().filter(|named| *named != backend.name) {
                    return Err(Problem::new(
                        "SpecInvalid",
                        format!("its type is {other:?}; name one of type {:?}", backend.name),
                    ));
                }
                let namespace = if kind.namespaced { &key.namespace } else { operator_namespace };
                let mut reader = Reader { source, namespace, versions: Versions::new() };
                let access = spec.access(kinds, &backend.http, &mut reader).await;
                *versions = reader.versions;
                (access?, spec.allowed_namespaces)
            } else {
                let default = backend
                    .default_connection
                    .as_ref()
                    .ok_or_else(|| Problem::new("SpecInvalid", "this backend has none; name a connection"))?;
                let secret = match default.secret_key(operator_namespace) {
                    Some(key) => {
                        let missing = || {
                            Problem::new(
                                "SecretNotFound",
                                format!("Secret \"{key}\" does not exist; create it or change {}", default.secret_flag),
                            )
                        };
                        Some(source.get(&KindId::secret(), &key).await.map_err(read_failed)?.ok_or_else(missing)?)
                    }
                    None => None,
                };
                let allowed = &self.settings.default_connection_namespaces;
                (default.access(secret.as_deref(), &backend.http)?, (!allowed.is_empty()).then(|| allowed.clone()))
            };
            let mut opened = self.opened.lock();
            let all = opened.entry((backend.name, reference.clone())).or_default();
            let remote = match all.iter().find(|known| *known.remote.access() == access) {
                Some(known) => known.remote.clone(),
                None => self.connect(backend, reference, access)?,
            };
            // An older credential for this address is of use only while it may be another organisation's.
            all.retain(|known| {
                let theirs = known.remote.organisation();
                known.remote.address() != remote.address() || (theirs.is_some() && theirs != remote.organisation())
            });
            all.drain(..all.len().saturating_sub(SERVERS_REMEMBERED));
            all.push(Opened { remote: remote.clone(), allowed: allowed.clone() });
            Ok(Opened { remote, allowed })
        })
    }

    /// A new connection. All that lead to one server share its rate limit.
    pub(crate) fn connect(
        &self,
        backend: &Backend,
        reference: &ConnectionRef,
        access: Access,
    ) -> Result<Arc<Remote>, Problem> {
        let mut limiters = self.limiters.lock();
        limiters.retain(|_, limiter| limiter.strong_count() > 0);
        let shared = limiters.entry((backend.name, access.address())).or_default();
        let limiter = shared.upgrade().unwrap_or_else(|| limiter_for(backend));
        *shared = Arc::downgrade(&limiter);
        Remote::new((backend.name, &backend.http), reference.clone(), access, limiter, self.gate.clone()).map(Arc::new)
    }
}

fn limiter_for(backend: &Backend) -> Arc<Limiter> {
    Arc::new(Limiter::new(backend.http.rate, backend.http.burst, backend.http.concurrency))
}

fn named_by(backend: &Backend, resource: &Resource) -> ConnectionRef {
    backend.connections.as_ref().map(|kinds| kinds.named_by(resource)).unwrap_or_default()
}

fn use_topic(reference: &ConnectionRef) -> String {
    format!("use of {reference}")
}

fn permit(
    backend: &Backend,
    reference: &ConnectionRef,
    opened: Opened,
    namespace: &str,
) -> Result<Arc<Remote>, Failure> {
    // A cluster-scoped resource is no tenant's.
    if namespace.is_empty() || opened.allowed.is_none_or(|allowed| admits(&allowed, namespace)) {
        return Ok(opened.remote);
    }
    let list = if *reference == ConnectionRef::Default {
        "--default-connection-namespaces"
    } else {
        "its spec.allowedNamespaces"
    };
    let problem = Problem::new(
        "SpecInvalid",
        format!("namespace {namespace:?} may not use it; have it added to {list}, or name another connection"),
    );
    Err(not_ready(backend, reference, &problem))
}

/// Says that `reference` no longer leads to `place`.
pub(crate) fn leads_elsewhere(backend: &Backend, reference: &ConnectionRef, place: &dyn std::fmt::Display) -> Failure {
    let message = format!("it no longer leads to {place}, where the object is");
    not_ready(backend, reference, &Problem::new("EndpointInvalid", message))
}

fn not_ready(backend: &Backend, reference: &ConnectionRef, problem: &Problem) -> Failure {
    let object = backend.connections.as_ref().and_then(|kinds| kinds.object(reference));
    let what = object.map_or_else(
        || format!("the default {} connection", backend.name),
        |(kind, key)| format!("{} {:?}", kind.name(), key.name),
    );
    Failure::recoverable(reason::PROVIDER_CONFIG_NOT_READY, format!("{what} cannot be used: {problem}"))
}
