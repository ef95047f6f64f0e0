//! What the operator would do with a manifest, by the operator's own search and plan.

use std::sync::Arc;
use std::time::Instant;

use futures::future::BoxFuture;
use serde_json::Value;
use tokio::time::sleep;

use super::cache::Cache;
use super::keying::HashKey;
use super::kind::ObjectKind;
use super::locate::Locator;
use super::locate::{Search, Target};
use super::objects::Objects;
use super::render::Rendered;
use super::render::Renderer;
use super::staleness::is_paused;
use super::write::Goal;
use crate::content::compare::{Difference, MASK, scrub, scrub_value};
use crate::failure::Class;
use crate::kind::adapter::{Call, Desired, Observed};
use crate::kind::context::Context;
use crate::kind::controls::Mode;
use crate::kind::workload::WorkloadRef;
use crate::ownership::plan::{Action, Claim};
use crate::runtime::inputs::Source;
use crate::{Failure, Resource, reason};

/// What applying a manifest would do in the backend.
#[derive(Debug)]
pub enum Preview {
    /// Nothing.
    Unchanged {
        /// The object's id.
        id: String,
    },
    /// Nothing, since the resource is suspended, paused or read-only.
    Skipped,
    /// An object would be created.
    Create {
        /// Its id, if we choose it.
        id: Option<String>,
        /// Its content, with secrets masked.
        body: serde_json::Value,
        /// The id of the object that it replaces, in a move.
        replaces: Option<String>,
    },
    /// An object would be written.
    Update {
        /// Its id.
        id: String,
        /// What would change, with secrets masked. Empty if only the mark would.
        differences: Vec<Difference>,
        /// Whether the resource would take over an object that it does not hold yet.
        adopts: bool,
        /// The id of the object that it replaces, in a move.
        replaces: Option<String>,
    },
    /// The resource would report this, a `Conflict` for instance, and write nothing.
    Refused(Failure),
}

/// An object beside what a resource renders to.
#[non_exhaustive]
pub struct Comparison {
    /// The fields that differ. Their values are not masked.
    pub differences: Vec<Difference>,
    /// The values that went into the rendering from Secrets.
    pub secrets: Vec<String>,
}

/// Plans a manifest, and writes nothing.
pub(crate) struct Previewer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) renderer: Arc<Renderer>,
    pub(super) hash_key: Arc<HashKey>,
    pub(super) locator: Arc<Locator>,
}

impl Previewer {
    /// What applying `manifest` would do, and the side effects of that.
    pub fn preview<'a>(
        &'a self,
        manifest: &'a Resource,
        source: &'a dyn Source,
        since: Instant,
    ) -> BoxFuture<'a, Result<(Preview, Vec<String>), Failure>> {
        Box::pin(async move {
            let mut secrets = Vec::new();
            match self.plan(manifest, source, since, &mut secrets).await.map_err(|failure| failure.scrubbed(&secrets)) {
                Err(failure)
                    if matches!(failure.class, Class::Conflict | Class::Terminal)
                        || matches!(failure.reason, reason::DEPENDENCY_NOT_READY | reason::UNSUPPORTED) =>
                {
                    Ok((Preview::Refused(failure), Vec::new()))
                }
                other => other,
            }
        })
    }

    async fn plan(
        &self,
        manifest: &Resource,
        source: &dyn Source,
        since: Instant,
        secrets: &mut Vec<String>,
    ) -> Result<(Preview, Vec<String>), Failure> {
        let status = self.cache.get(&manifest.key()).map(|live| live.status()).unwrap_or_default();
        let resource = Resource { status, ..manifest.clone() };
        let entry = self.cache.entry(resource.clone());
        if entry.controls.mode != Mode::Managed {
            return Ok((Preview::Skipped, Vec::new()));
        }
        let call =
            self.objects.call(self.context.connections.resolve(&self.kind.backend, &resource, None).await?, since);
        *secrets = call.remote.secrets();
        let Rendered { mut desired, content, confidential, .. } = self.render(&resource, source, &call).await?;
        secrets.extend_from_slice(&desired.secrets);
        self.objects.identify(&call).await?;
        desired.identity = self.kind.adapter.resolve_natural_key(&call, &desired).await?.or(desired.identity);
        let mut cautions = Vec::new();
        if let Some(warning) = self.kind.adapter.warning_if_shared(&desired).filter(|it| it.status == Some(true))
            && self.objects.listing(&call).await.is_ok_and(|listing| listing.is_shared(&self.kind.marker))
        {
            cautions.push(warning.message);
        }
        let search = Search { call: &call, entry: &entry, desired: &desired, attempt: None, due: since };
        let Target { id, object, .. } = self.locator.locate(search).await?;
        let replaces = entry
            .held()
            .filter(|old| Some(&old.id) != id.as_ref() || !old.is_through(&call.remote))
            .map(|old| old.id.clone());
        let Some(object) = object else {
            if self.kind.adapter.has_expired(&desired) {
                return Ok((Preview::Unchanged { id: id.unwrap_or_default() }, cautions));
            }
            self.kind.adapter.supports(&call, &desired).await?;
            return Ok((Preview::Create { id, body: self.masked(&desired.body, secrets), replaces }, cautions));
        };
        let adopts = match self.locator.claim(search, &object) {
            Claim::Held => false,
            Claim::Adopt => self.locator.check_legacy(search, &object).await.map(|()| true)?,
            Claim::Displaced(message) | Claim::Refused(message) => return Err(Failure::conflict(message)),
        };
        let differences = self.masked_differences(&desired, &object, secrets);
        // With no cluster to ask, this install cannot be told from another, so marks say nothing.
        let detached = self.kind.crd_uid.is_empty()
            && self.kind.marker.ownership(&object).mark().is_some_and(|mark| mark.owner == entry.owner);
        let record =
            self.locator.record_for(&call, &entry, &object).filter(|record| !adopts && record.is_through(&call.remote));
        let mark = self.kind.mark_for(&entry.owner, entry.controls.orphan, &desired, Some(&object.id));
        let keying = self.hash_key.keying(&entry.key, confidential).await?;
        let action = Goal { search, content, keying: &keying }.action(&self.kind, record, mark.as_deref(), &object);
        let unchanged = if detached { differences.is_empty() } else { action == Action::Rest };
        if unchanged && replaces.is_none() {
            return Ok((Preview::Unchanged { id: object.id }, cautions));
        }
        self.kind.adapter.supports(&call, &desired).await?;
        cautions.extend(self.kind.adapter.cautions(&desired, &object).iter().map(|text| scrub(text, secrets)));
        Ok((Preview::Update { id: object.id, differences, adopts: adopts && !detached, replaces }, cautions))
    }

    /// Renders as the operator now would, which is paused if the status says so.
    async fn render(&self, resource: &Resource, source: &dyn Source, call: &Call) -> Result<Rendered, Failure> {
        let paused = is_paused(WorkloadRef::of(resource).as_ref(), &resource.status);
        loop {
            match self.renderer.render(resource, source, Some(call)).await {
                Err(Failure { reason: reason::DOWNLOADING, retry_after: Some(wait), .. }) => sleep(wait).await,
                rendered => return Ok(self.renderer.paused_if(paused, rendered?)),
            }
        }
    }

    /// How `object` differs from what `resource` renders to.
    pub fn compare<'a>(
        &'a self,
        call: &'a Call,
        resource: &'a Resource,
        object: &'a Observed,
    ) -> BoxFuture<'a, Result<Comparison, Failure>> {
        Box::pin(async move {
            let Rendered { desired, .. } = self.render(resource, &self.context.references.tracked(None), call).await?;
            Ok(Comparison { differences: self.kind.adapter.differences(&desired, object), secrets: desired.secrets })
        })
    }

    fn masked(&self, body: &Value, secrets: &[String]) -> Value {
        let mut body = body.clone();
        self.kind.adapter.redact(&mut body);
        scrub_value(&mut body, secrets);
        body
    }

    /// The differences, with values taken from masked bodies. One that masking hides altogether
    /// is a changed secret, and so is one whose desired side holds a secret.
    fn masked_differences(&self, desired: &Desired, object: &Observed, secrets: &[String]) -> Vec<Difference> {
        let real = self.kind.adapter.differences(desired, object);
        let masked_desired = Desired { body: self.masked(&desired.body, secrets), ..desired.clone() };
        let masked_object =
            Observed { body: object.body.as_ref().map(|body| self.masked(body, secrets)), ..object.summary() };
        let shown = self.kind.adapter.differences(&masked_desired, &masked_object);
        let hidden = |path| Difference { path, observed: Some(MASK.into()), desired: Some(MASK.into()) };
        let holds_secret =
            |value: &Option<Value>| value.as_ref().and_then(Value::as_str).is_some_and(|text| text.contains(MASK));
        real.into_iter()
            .map(|difference| match shown.iter().find(|shown| shown.path == difference.path) {
                Some(shown) if !holds_secret(&shown.desired) || shown.observed.is_none() => shown.clone(),
                _ => hidden(difference.path),
            })
            .collect()
    }
}
