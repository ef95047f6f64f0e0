//! The routes for an SLO's burn alerts.
//!
//! The SLO app cannot be told a contact point. So a burn alert that names one gets a
//! GrafanaNotificationRoute, which the SLO owns.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::derive::{self, Derivation, Existing, Parent, Removal, Update, Wanted};
use bowline_engine::fingerprint::letters;
use bowline_engine::kubernetes::{Change, ControlLoop, Detail, Next, Observer, Reconciler, Turn};
use bowline_engine::{Backend, Context, Controller, Failure, Finding, Inputs, Key, KindId, Resource, status};
use futures::StreamExt;
use kube::core::{Expression, ObjectMeta};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::alerts::{BURNS, Burn, SEVERITY_LABEL};
use crate::json;
use crate::notify::{references, route};

/// The label on a derived route.
const DERIVED: &str = "bowline.dev/slo-route";
/// Above the default, so that a namespace's general routes do not take the alerts first.
const PRIORITY: i32 = 100;
/// The fields that a route has in common with its SLO.
const CONTROLS: [&str; 5] = ["connectionRef", "reclaimPolicy", "suspend", "interval", "retryInterval"];
const RETRY: Duration = Duration::from_secs(30);

/// The name and the spec of each route that `slo` asks for.
fn wanted(slo: &Resource) -> Vec<(String, Value)> {
    let route = |burn: &Burn| {
        let alert =
            Some(&slo.spec["alerting"][burn.field]).filter(|alert| alert[references::CONTACT_POINT].is_object())?;
        let named = references::FIELDS.map(|field| (field, alert[field].clone()));
        let mut spec =
            Value::from_iter(named.into_iter().chain(CONTROLS.map(|field| (field, slo.spec[field].clone()))));
        json::prune(&mut spec);
        json::set(&mut spec, "targetRef", json!({"kind": super::id().name(), "name": slo.name()}));
        json::set(&mut spec, "matchers", json!([format!("{SEVERITY_LABEL}={}", burn.severity)]));
        json::set(&mut spec, "priority", PRIORITY);
        let stem = if slo.name().len() > 240 { letters(&[slo.name()], 20) } else { slo.name().to_owned() };
        Some((format!("{stem}-{}", burn.name), spec))
    };
    BURNS.iter().filter_map(route).collect()
}

/// Refuses a burn alert that has timings and no contact point, as its route would lead to the default one.
pub(super) fn check(slo: &Resource) -> Vec<Finding> {
    let finding = |burn: &Burn| {
        let alert = &slo.spec["alerting"][burn.field];
        let message = "is required beside timings; name the contact point, or put the timings on a route";
        (references::has_any(alert) && alert[references::CONTACT_POINT].is_null())
            .then(|| Finding::error(format!("spec.alerting.{}.contactPointRef", burn.field), message))
    };
    BURNS.iter().filter_map(finding).collect()
}

/// The name and the UID of the SLO that controls `route`.
fn owner(route: &Resource) -> Option<(&str, &str)> {
    let mut owners = route.metadata.owner_references.iter().flatten();
    owners
        .find(|it| it.controller == Some(true) && it.kind == super::id().name())
        .map(|it| (it.name.as_str(), it.uid.as_str()))
}

fn is_child(route: &Resource, slo: &Resource) -> bool {
    owner(route).is_some_and(|(_, uid)| Some(uid) == slo.metadata.uid.as_deref())
}

/// The API server may have added defaults to `stored`.
fn is_current(stored: &Value, spec: &Value) -> bool {
    let set = spec.as_object().into_iter().flatten().all(|(field, value)| stored[field] == *value);
    let is_default = |field: &String, value: &Value| value == false || (field == "reclaimPolicy" && value == "Delete");
    set && stored
        .as_object()
        .into_iter()
        .flatten()
        .all(|(field, value)| !spec[field].is_null() || is_default(field, value))
}

/// Why the burn alerts of `slo` do not go where it says yet, if they do not.
pub(super) async fn shortfall(slo: &Resource, inputs: &Inputs<'_>) -> Result<Option<String>, Failure> {
    for (name, spec) in wanted(slo) {
        let why = match inputs.sibling(&route::id(true), &name).await?.as_deref() {
            None => "does not exist yet; if that lasts, install its CRD and the chart's current rights".to_owned(),
            Some(route) if !is_child(route, slo) => "is not this SLO's; rename one of the two".to_owned(),
            Some(route)
                if !is_current(&route.spec, &spec)
                    || route.status["observedGeneration"] != json!(route.metadata.generation) =>
            {
                "is being updated".to_owned()
            }
            Some(route) if let Some(shadowed) = status::condition(&route.status, route::SHADOWED) => {
                format!("is shadowed: {}", json::text(&shadowed["message"]))
            }
            Some(route) if status::is_true(&route.status, "Ready") => continue,
            Some(route) => format!(
                "is not Ready: {}",
                status::condition(&route.status, "Ready").map_or("", |it| json::text(&it["message"]))
            ),
        };
        return Ok(Some(format!("its {} {name:?} {why}", route::id(true).name())));
    }
    Ok(None)
}

pub(super) struct BurnRoutes;

#[async_trait]
impl Controller for BurnRoutes {
    fn name(&self) -> &'static str {
        "slo-routes"
    }

    fn needs(&self) -> Vec<KindId> {
        vec![super::id(), route::id(true)]
    }

    async fn run(&self, context: Arc<Context>, _backend: Arc<Backend>) {
        let control = ControlLoop::new(&context.cluster, &super::id(), 4).ending_with_crd();
        let labelled = Expression::Exists(DERIVED.to_owned()).into();
        let mut changes = context.cluster.watch_labelled(&route::id(true), Detail::Full, &labelled);
        let state = Arc::new(State { context, slos: Mutex::default(), routes: Mutex::default() });
        // A route that has not been seen would pass for one that is missing.
        while let Some(change @ (Change::Applied(_) | Change::Deleted(_))) = changes.next().await {
            state.note(change);
        }
        tokio::select! {
            () = control.run(state.clone()) => {}
            () = changes.for_each(async |change| state.note(change)) => {}
        }
    }
}

struct State {
    context: Arc<Context>,
    /// The SLOs that name a contact point or a timing.
    slos: Mutex<HashMap<Key, Resource>>,
    /// The derived routes, without their status.
    routes: Mutex<HashMap<Key, Resource>>,
}

fn topic(namespace: &str, slo: &str) -> String {
    format!("routes of the SLO {namespace}/{slo}")
}

impl State {
    fn note(&self, change: Change) {
        let route = match change {
            Change::Applied(route) => {
                self.routes.lock().insert(route.key(), Resource { status: Value::Null, ..*route.clone() });
                Some(*route)
            }
            Change::Deleted(key) => self.routes.lock().remove(&key),
            Change::Synced => None,
        };
        if let Some((route, (slo, _))) = route.as_ref().and_then(|route| Some((route, owner(route)?))) {
            self.context.signals.fire(&topic(route.namespace(), slo));
        }
    }

    async fn derive(&self, key: &Key) -> Result<bool, Failure> {
        let is_its = |route: &&Resource| {
            route.namespace() == key.namespace && owner(route).is_some_and(|(name, _)| name == key.name)
        };
        let routes: Vec<_> = self.routes.lock().values().filter(is_its).cloned().collect();
        let slo = match self.slos.lock().get(key).cloned() {
            None if routes.is_empty() => return Ok(true),
            known => known,
        };
        // Routes are removed only on a live read of their SLO.
        let slo = if slo.is_some() { slo } else { self.context.cluster.get(&super::id(), key).await? };
        let Some(slo) = slo.filter(|slo| !slo.is_deleting()) else { return Ok(true) };
        let report = derive::apply_unbraked(&self.context, &Children { wanted: wanted(&slo), routes, slo }).await;
        let is_done = report.conflicts.is_empty() && report.overtaken.is_empty();
        report.failed_writes.into_iter().chain(report.failed_removals).next().map_or(Ok(is_done), Err)
    }
}

impl Observer for State {
    fn applied(&self, slo: Resource, _changed: bool) {
        if wanted(&slo).is_empty() {
            self.deleted(&slo.key());
        } else {
            self.slos.lock().insert(slo.key(), Resource { status: Value::Null, ..slo });
        }
    }

    fn deleted(&self, key: &Key) {
        self.slos.lock().remove(key);
    }
}

#[async_trait]
impl Reconciler for State {
    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        self.context.signals.subscribe(topic(&turn.key.namespace, &turn.key.name), turn.listener);
        let outcome = self
            .derive(turn.key)
            .await
            .inspect_err(|failure| tracing::warn!(slo = %turn.key, %failure, "cannot derive its routes"));
        if outcome == Ok(true) { Next::OnChange } else { Next::after(RETRY) }
    }
}

struct Children {
    slo: Resource,
    wanted: Vec<(String, Value)>,
    routes: Vec<Resource>,
}

impl Derivation for Children {
    type Source = (String, Value);
    type Object = Resource;

    fn kind(&self) -> KindId {
        route::id(true)
    }

    fn sources(&self) -> &[Self::Source] {
        &self.wanted
    }

    fn objects(&self) -> &[Resource] {
        &self.routes
    }

    fn wanted<'a>(&'a self, (name, _): &'a Self::Source) -> Wanted<'a> {
        Wanted { id: name, namespace: self.slo.namespace(), name: name.clone() }
    }

    fn existing<'a>(&'a self, route: &'a Resource) -> Existing<'a> {
        let parent = if is_child(route, &self.slo) { Parent::This } else { Parent::Other };
        let (namespace, name) = (route.namespace(), route.name());
        Existing { namespace, name, parent, id: Some(name), stale: false, deleting: route.is_deleting() }
    }

    fn metadata(&self, route: &Resource) -> ObjectMeta {
        ObjectMeta { resource_version: None, ..route.metadata.clone() }
    }

    fn create(&self, (name, spec): &Self::Source, _wanted: &Wanted<'_>) -> Result<Resource, Failure> {
        let metadata = ObjectMeta {
            name: Some(name.clone()),
            namespace: self.slo.metadata.namespace.clone(),
            labels: Some([(DERIVED.to_owned(), "true".to_owned())].into()),
            ..ObjectMeta::default()
        };
        let api = self.kind().api;
        let route = Resource {
            api_version: api.api_version,
            kind: api.kind,
            metadata,
            spec: spec.clone(),
            ..Resource::default()
        };
        Ok(route.owned_by(&super::id(), &self.slo))
    }

    fn update(&self, (_, spec): &Self::Source, route: &Resource) -> Result<Option<Update>, Failure> {
        let replace = || Update::Operations(vec![json!({"op": "replace", "path": "/spec", "value": spec})]);
        Ok((!is_current(&route.spec, spec)).then(replace))
    }

    fn removal(&self, _route: &Resource) -> Removal {
        Removal::Prune
    }
}
