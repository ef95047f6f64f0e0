//! Takes manifests through all that would judge them later: the API server, the webhook and
//! rendering.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use bowline_engine::failure::Class;
use bowline_engine::inputs::Source;
use bowline_engine::placeholders::Placeholders;
use bowline_engine::registry::{Registered, Severity};
use bowline_engine::tooling::review::{Check, Review, Subject};
use bowline_engine::{Desired, Failure, Finding, Identity, Inputs, Key, KindId, Registry, Resource};
use serde_json::{Value, json};

use super::schema::Schema;
use super::{Claims, Diagnostic, Files, MAX_PROBLEMS, Manifest, Problem, checks, claims, nearest};

/// What `kubectl apply` can repeat in its annotation.
const MAX_APPLIED: usize = 256 << 10;
/// What etcd stores unless told otherwise.
const MAX_STORED: usize = 3 << 19;

/// A manifest of one of our kinds in which nothing is wrong.
pub struct Checked<'a> {
    pub manifest: &'a Manifest,
    pub kind: &'a Registered,
    /// As the API server would store it.
    pub resource: Resource,
    /// The id or the name of the object that it asks for, unless that is derived.
    pub claim: Option<String>,
    /// The resources of our kinds that it names.
    pub(super) refers_to: Vec<(KindId, Key)>,
    /// The resource with its placeholders filled in, if it has any.
    filled: Option<Resource>,
    desired: Option<Desired>,
}

impl Checked<'_> {
    pub fn review(&self) -> &'static dyn Review {
        self.kind.kind.tooling().review()
    }

    /// What its kind's [`Review`] is given.
    pub fn subject(&self) -> Subject<'_> {
        Subject::new(self.filled.as_ref().unwrap_or(&self.resource), self.desired.as_ref())
    }
}

/// What became of a set of manifests.
#[derive(Default)]
pub struct Outcome<'a> {
    pub valid: Vec<Checked<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What became of one manifest of our kinds.
pub struct Verdict<'a> {
    pub valid: Option<Checked<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks manifests against the kinds of one registry.
pub struct Checker<'a> {
    registry: &'a Registry,
    identity: Identity,
    namespace: &'a str,
    schemas: HashMap<&'a KindId, Schema>,
    lints: bool,
}

impl<'a> Checker<'a> {
    /// `namespace` is for manifests that name none.
    pub fn new(registry: &'a Registry, cluster_id: Option<&str>, namespace: &'a str) -> Self {
        let identity = Identity::new(cluster_id, &[], "cluster", "");
        Self { registry, identity, namespace, schemas: HashMap::new(), lints: false }
    }

    /// Also looks for the mistakes that a backend would accept.
    pub fn linting(self) -> Self {
        Self { lints: true, ..self }
    }

    /// What `${bowline.cluster}` stands for.
    pub fn cluster_id(&self) -> &str {
        &self.identity.cluster_id
    }

    pub async fn check_all<'m>(&mut self, manifests: &'m [Manifest]) -> Outcome<'m>
    where
        'a: 'm,
    {
        let files = Files::new(manifests, self.namespace, None);
        let (mut outcome, mut claims) = (Outcome::default(), Claims::default());
        for manifest in manifests {
            if let Some(Verdict { valid, diagnostics }) = self.check_one(manifest, &files, &mut claims).await {
                outcome.valid.extend(valid);
                outcome.diagnostics.extend(diagnostics);
            }
        }
        outcome.diagnostics.extend(claims.collisions());
        outcome
    }

    /// Checks one manifest, and notes what it claims. `None` for a document of another kind.
    pub async fn check_one<'m>(
        &mut self,
        manifest: &'m Manifest,
        files: &Files,
        claims: &mut Claims<'a>,
    ) -> Option<Verdict<'m>>
    where
        'a: 'm,
    {
        let Some(kind) = self.registry.find(manifest.api_version(), manifest.kind()) else {
            return Some(Verdict { valid: None, diagnostics: vec![manifest.diagnose(self.misnamed(manifest)?)] });
        };
        let mut problems = Vec::new();
        let valid = self.check(manifest, kind, files, &mut problems).await;
        valid.iter().for_each(|checked| claims.note(kind, checked));
        let mut diagnostics: Vec<_> = problems.into_iter().map(|problem| manifest.diagnose(problem)).collect();
        for (key, position) in manifest.repeated.iter().take(MAX_PROBLEMS) {
            let problem = Problem::warning("", format!("the key {key:?} is given twice"))
                .hint("only the last value counts; remove one");
            diagnostics.push(manifest.diagnose_at(*position, problem));
        }
        diagnostics.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        Some(Verdict { valid, diagnostics })
    }

    /// What is wrong with a manifest that is about to be written.
    pub async fn check_made(&mut self, value: &Value) -> Vec<Problem> {
        let manifests = [Manifest::made(value.clone())];
        self.check_all(&manifests).await.diagnostics.into_iter().map(|diagnostic| diagnostic.problem).collect()
    }

    async fn check<'m>(
        &mut self,
        manifest: &'m Manifest,
        kind: &'a Registered,
        files: &Files,
        problems: &mut Vec<Problem>,
    ) -> Option<Checked<'m>>
    where
        'a: 'm,
    {
        let resource = self.admit(manifest, kind, problems)?;
        problems.extend(checks::of_kind(&kind.kind, &resource));
        // An error of a named check does not keep a resource from being rendered, nor hide other mistakes.
        if problems.iter().any(|problem| problem.is_error() && problem.check.is_none()) {
            return None;
        }
        let filled = match Placeholders::within(&resource, &self.identity).resource(&resource) {
            Cow::Owned(filled) => Some(filled),
            Cow::Borrowed(_) => None,
        };
        let unrendered =
            Checked { manifest, kind, resource, filled, claim: None, refers_to: Vec::new(), desired: None };
        let checked = self.render(unrendered, files, problems).await?;
        if self.lints {
            problems.extend(checks::lints(&checked));
        }
        Some(checked).filter(|_| !problems.iter().any(Problem::is_error))
    }

    /// Adds what a resource claims and refers to, and what would be sent if that can be known.
    async fn render<'m>(
        &self,
        checked: Checked<'m>,
        files: &Files,
        problems: &mut Vec<Problem>,
    ) -> Option<Checked<'m>> {
        let (kind, resource) = (&checked.kind.kind, &checked.resource);
        let Some(adapter) = kind.adapter() else {
            return Some(Checked { claim: kind.tooling().claim(resource), ..checked });
        };
        let source = Noting { files, missed: Default::default() };
        let rendered = adapter.render(resource, &Inputs::new(&self.identity, resource.namespace(), &source)).await;
        let mut missed = source.missed.into_inner();
        if let Err(failure) = &rendered {
            if failure.class == Class::Terminal || missed.is_empty() {
                problems.push(Finding::of_failure(failure).into());
                return None;
            }
            if let Some((field, name)) = kind.tooling().config_map(&resource.spec) {
                let problem = Problem::warning(
                    field,
                    format!("ConfigMap {name:?} is not among the files, so its content was not checked"),
                );
                problems.push(problem.hint("pass its manifest too"));
            }
        }
        let claim = claims::of(adapter.as_ref(), resource, rendered.as_ref().ok());
        let is_checked = !checks::is_silenced(resource, Check::MissingReference);
        missed.retain(|(id, _)| is_checked && self.registry.find(&id.api.api_version, id.name()).is_some());
        Some(Checked { claim, refers_to: missed, desired: rendered.ok(), ..checked })
    }

    /// The API server's part.
    fn admit(&mut self, manifest: &Manifest, kind: &'a Registered, problems: &mut Vec<Problem>) -> Option<Resource> {
        let id = &kind.kind.id;
        let schema = self.schemas.entry(id).or_insert_with(|| {
            let version = kind.crd().spec.versions.into_iter().next();
            Schema::new(json!(version.and_then(|version| version.schema?.open_api_v3_schema)), id.namespaced)
        });
        let length = manifest.value.to_string().len();
        problems.extend(oversized(length, self.registry));
        // Checking copies the manifest, which for one that no cluster takes may be huge.
        if length > MAX_STORED {
            return None;
        }
        let mut fields = manifest.value.as_object()?.clone();
        problems.extend(schema.admit(&mut fields));
        if problems.iter().any(Problem::is_error) {
            return None;
        }
        for map in ["labels", "annotations"] {
            let entries = fields.get_mut("metadata").and_then(|metadata| metadata.get_mut(map)?.as_object_mut());
            entries
                .into_iter()
                .flat_map(|entries| entries.values_mut())
                .filter(|value| value.is_null())
                .for_each(|value| *value = "".into());
        }
        let read = serde_json::from_value::<Resource>(fields.into());
        let mut resource = read.map_err(|error| problems.push(Problem::error("metadata", error.to_string()))).ok()?;
        let named = resource.metadata.namespace.take().filter(|namespace| !namespace.is_empty());
        resource.metadata.namespace = id.namespaced.then(|| named.unwrap_or_else(|| self.namespace.to_owned()));
        Some(resource)
    }

    /// The mistake in a manifest that is meant to be of one of our kinds, but names none.
    fn misnamed(&self, manifest: &Manifest) -> Option<Problem> {
        let ids = || self.registry.kinds().iter().map(|known| &known.kind.id);
        let (version, kind) = (manifest.api_version(), manifest.kind());
        let group = version.split('/').next().unwrap_or_default();
        let near = |id: &&KindId| {
            version.is_empty() && manifest.value["metadata"].is_object()
                || strsim::osa_distance(group, &id.api.group) <= 2
        };
        if let Some(id) = ids().filter(|id| id.name() == kind).find(near) {
            let cause =
                if version.is_empty() { "is required".to_owned() } else { format!("{version:?} has no {kind}") };
            return Some(Problem::error("apiVersion", cause).hint(format!("write {}", id.api.api_version)));
        }
        let kinds: Vec<_> = ids().filter(|id| id.api.group == group).map(KindId::name).collect();
        let cause = if kind.is_empty() { "is required".to_owned() } else { format!("{group} has no kind {kind:?}") };
        let problem = Problem::error("kind", cause).hint(format!("its kinds are {}", kinds.join(", ")));
        (!kinds.is_empty()).then(|| problem.suggest(nearest(kind, kinds)))
    }
}

fn oversized(size: usize, registry: &Registry) -> Option<Problem> {
    let cause = |limit: &str| format!("is {} KiB, more than {limit}", size >> 10);
    if size > MAX_STORED {
        let ways = registry.known_tooling().filter_map(|tooling| tooling.size_hint());
        let hint = ways.fold("make it smaller".to_owned(), |hint, way| format!("{hint}; {way}"));
        return Some(Problem::error("spec", cause("Kubernetes stores")).hint(hint));
    }
    (size > MAX_APPLIED)
        .then(|| Problem::warning("spec", cause("a plain kubectl apply takes")).hint("apply it with --server-side"))
}

impl From<Finding> for Problem {
    fn from(finding: Finding) -> Self {
        let (cause, fix) = finding.cause_and_fix();
        let problem = match finding.severity {
            Severity::Warning => Self::warning(&finding.path, cause),
            Severity::Lint | Severity::Error => Self::error(&finding.path, cause),
        };
        Self { hint: fix.map(str::to_owned), ..problem }
    }
}

/// Notes what rendering asked for and did not get.
struct Noting<'a> {
    files: &'a Files,
    missed: tokio::sync::Mutex<Vec<(KindId, Key)>>,
}

#[async_trait]
impl Source for Noting<'_> {
    async fn get(&self, kind: &KindId, key: &Key) -> Result<Option<Arc<Resource>>, Failure> {
        let found = self.files.get(kind, key).await?;
        self.missed.lock().await.extend(found.is_none().then(|| (kind.clone(), key.clone())));
        Ok(found)
    }
}
