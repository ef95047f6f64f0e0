//! The one adapter, which does for every kind what they have in common.
//!
//! The engine is shown meanings (see [`Shape::recorded_meaning`]), so neither the form of a template nor
//! the server's rewriting counts as a change. What is sent is the template as it was written.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Note, Page, Report, Write, Written};
use bowline_engine::compare::{self, Difference, MASK};
use bowline_engine::fingerprint::Fingerprint;
use bowline_engine::placeholders::{self, Placeholders};
use bowline_engine::upkeep::Upkeep;
use bowline_engine::{Adapter, Call, Desired, Failure, Finding, Id, Inputs, KindId, Observed, Resource, Traits};
use serde_json::{Map, Value, json};

use crate::kinds::{Draft, Object, Sending, remove};
use crate::shape::{Flaw, Shape};
use crate::template::Template;
use crate::{PIN, api, credentials, import};
use bowline_engine::values::Reference;

/// What is sent. The desired body is only its meaning.
const BODY: Note<Value> = Note::new("body");
/// JSON pointers to the values in [`BODY`] that came from Secrets.
const SECRETS: Note<Vec<String>> = Note::new("secrets");
/// The kind's own notes.
const KIND: Note<Value> = Note::new("kind");

/// Stands in for a value of `valuesFrom` where none can be read.
const PLACEHOLDER: &str = "placeholder";
/// A body in the wrong format has hundreds of misfits, of which the first few tell the story.
const MAX_MISFITS: usize = 10;
/// The field of a desired body that holds the fingerprint of the template as it was written.
const VERBATIM: &str = "$verbatim";

#[derive(Clone)]
pub struct Mirrored {
    object: &'static dyn Object,
    marks: bool,
    shape: Arc<OnceLock<Shape>>,
}

impl Mirrored {
    pub fn new(object: &'static dyn Object, marks: bool) -> Self {
        Self { object, marks, shape: Arc::default() }
    }

    pub fn id(&self) -> KindId {
        self.object.facts().id()
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(self.object.facts().shape)
    }

    /// The template with its defaults, and whether it is typed.
    fn body(&self, resource: &Resource, here: Placeholders<'_>) -> Result<(Value, bool), Finding> {
        let mut template = Template::of(resource)?;
        let mut fields = Value::Object(template.fields);
        here.fill(&mut fields);
        template.fields = fields.as_object_mut().map(std::mem::take).unwrap_or_default();
        self.object.complete(&mut template, resource.name());
        let mut body = Value::Object(template.fields);
        // A template exported from a marked object must not pass the mark on.
        self.object.take_mark(&mut body);
        Ok((body, template.typed))
    }

    /// What can be said against a resource without a cluster or a server.
    pub fn check(&self, resource: &Resource) -> Vec<Finding> {
        let found = self.findings(resource).unwrap_or_else(|unreadable| vec![unreadable]);
        [found, placeholders::misspelt("spec", &resource.spec)].concat()
    }

    fn findings(&self, resource: &Resource) -> Result<Vec<Finding>, Finding> {
        let (mut body, typed) = self.body(resource, Placeholders::sample(resource))?;
        let natural_key = self.object.natural_key(&body);
        let references = Reference::all("spec", &resource.spec)?;
        for Reference { at, path, .. } in &references {
            let refuse = |message| Finding::error(format!("{at}.path"), message);
            path.place(&mut body, json!(PLACEHOLDER)).map_err(refuse)?;
            if self.object.natural_key(&body) != natural_key {
                return Err(refuse("names the object's identity; write that in the template".into()));
            }
        }
        let mut found = self.object.check(&body);
        if natural_key.is_none() {
            let facts = self.object.facts();
            let message = format!("is required: it identifies the {} in SigNoz", facts.noun);
            found.push(Finding::error(facts.natural_key_field, message));
        }
        if natural_key.is_some() && (typed || self.object.is_described(&body)) {
            found.extend(self.misfits(&body, typed, &references));
        }
        for finding in &mut found {
            if typed {
                finding.path = format!("spec.objectTemplate.spec.{}", finding.path);
            } else {
                finding.message = format!("{} {}", finding.path, finding.message);
                finding.path = "spec.objectTemplate.jsonSpec".to_owned();
            }
        }
        Ok(found)
    }

    /// Where `body` departs from the shape, errors first. The API server has checked little of that.
    fn misfits(&self, body: &Value, typed: bool, references: &[Reference<'_>]) -> Vec<Finding> {
        let supplied = |path: &str| {
            let path = bowline_engine::values::Path::parse(path);
            references.iter().any(|reference| Some(&reference.path) == path.as_ref())
        };
        let mut misfits = self.shape().misfits(body);
        misfits.retain(|m| !(matches!(m.flaw, Flaw::Expected(_) | Flaw::NewWord { .. }) && supplied(&m.path)));
        misfits.sort_by_key(|misfit| misfit.flaw.is_new());
        let findings = misfits.into_iter().take(MAX_MISFITS).map(|misfit| match misfit.flaw {
            // A newer SigNoz may know what we do not, and jsonSpec reaches it whatever we think.
            flaw if !typed || flaw.is_new() => Finding::warning(misfit.path, flaw.to_string()),
            flaw @ Flaw::Misspelt(_) => Finding::error(misfit.path, format!("{flaw} If not, use jsonSpec")),
            flaw => Finding::error(misfit.path, flaw.to_string()),
        });
        findings.collect()
    }

    /// Whether an edit of `body` might leave its recorded `meaning` as it is. That drops a zero or a
    /// `false` wherever it knows no better, and in a new setting either may say something.
    fn outruns(&self, body: &Value, meaning: &Value) -> bool {
        zeros(&self.shape().meaning(body)) != zeros(meaning)
            || self.shape().misfits(body).iter().any(|misfit| misfit.flaw.is_new())
    }

    /// Writes a value from `valuesFrom`: as text, unless the field takes a number or a flag.
    fn supply(&self, body: &mut Value, reference: &Reference<'_>, text: &str) -> Result<(), Failure> {
        let mut misfits_with = |value: Value| {
            let placed = reference.path.place(body, value);
            placed.map_err(|cause| Failure::invalid(format!("{}.path: {cause}", reference.at)))?;
            Ok::<_, Failure>(self.shape().misfits(body).len())
        };
        let as_text = misfits_with(json!(text))?;
        if let Ok(scalar @ (Value::Number(_) | Value::Bool(_))) = serde_json::from_str(text)
            && misfits_with(scalar)? >= as_text
        {
            misfits_with(json!(text))?;
        }
        Ok(())
    }

    /// Reads a row. `None` is a soft-deleted one.
    fn observe(&self, mut row: Value, complete: bool) -> Result<Option<Observed>, Failure> {
        let id = api::id_of(&row)?;
        if row["status"] == "deleted" {
            return Ok(None);
        }
        let facts = self.object.facts();
        let natural_key = self.object.natural_key(&row);
        let shown = row.pointer(facts.title).and_then(Value::as_str).filter(|title| !title.is_empty());
        let title = shown.or(natural_key.as_deref()).unwrap_or(&id).to_owned();
        Ok(Some(Observed {
            mark: self.object.take_mark(&mut row),
            mark_unlisted: !complete && !facts.summary_has_mark && facts.marked,
            revision: row["updatedAt"].as_str().filter(|_| facts.stamps_every_change).map(str::to_owned),
            origin: self.object.origin(&row),
            body: complete.then(|| self.shape().recorded_meaning(&self.object.content(self.shape(), row))),
            id,
            identity: natural_key,
            title,
            ..Observed::default()
        }))
    }

    fn marked(&self, mut body: Value, mark: Option<&str>) -> Value {
        if let Some(mark) = mark {
            self.object.put_mark(&mut body, mark);
        }
        body
    }

    fn sending<'a>(&self, write: Write<'a>) -> Sending<'a> {
        let Desired { body: meaning, notes, .. } = write.desired;
        let body = self.marked(BODY.value(notes).clone(), write.mark);
        Sending { body, meaning, notes: KIND.value(notes), marked: write.mark.is_some() }
    }

    fn mask(&self, desired: &Desired, mut body: Value) -> Value {
        self.redact(&mut body);
        let pointers = SECRETS.get(&desired.notes).unwrap_or_default();
        pointers.iter().for_each(|pointer| credentials::mask(&mut body, pointer));
        body
    }
}

/// How many of the values in `value` are zero or `false`.
fn zeros(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(zeros).sum(),
        Value::Object(fields) => fields.values().map(zeros).sum(),
        other => usize::from(other == false || other.as_f64() == Some(0.0)),
    }
}

#[async_trait]
impl Adapter for Mirrored {
    fn traits(&self) -> Traits {
        let facts = self.object.facts();
        Traits {
            finalizer: "resources.signoz.io/finalizer",
            create_attempt_annotation: "resources.signoz.io/create-attempt",
            naming: facts.naming,
            rename: facts.rename,
            marked: facts.marked && self.marks,
            adopt_by_identity: true,
            confirm_delete: facts.soft_deleted,
            partial: facts.partial,
            rest_on_listing: facts.marked,
            ..Traits::new(facts.noun)
        }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let invalid = |finding: Finding| Failure::invalid(finding.to_string());
        let (mut body, typed) = self.body(resource, Placeholders::of(resource, inputs)).map_err(invalid)?;
        let (mut secrets, mut pointers) = (Vec::new(), Vec::new());
        for reference in Reference::all("spec", &resource.spec).map_err(invalid)? {
            let text = reference.fetch(inputs).await?;
            self.supply(&mut body, &reference, &text)?;
            if reference.secret {
                secrets.push(text);
                pointers.push(reference.path.pointer());
            }
        }
        if self.object.facts().holds_credentials {
            secrets.extend(credentials::find(&body).into_iter().map(|(_, value)| value));
        }
        let mut draft = Draft { meaning: self.shape().recorded_meaning(&body), body, notes: Value::Null };
        let outruns = typed && self.outruns(&draft.body, &draft.meaning);
        self.object.extend(&mut draft, &resource.spec, inputs).await?;
        if outruns {
            draft.meaning[VERBATIM] = json!(Fingerprint::of(&draft.body).to_string());
        }
        let pin = resource.annotation(PIN).map(str::trim).filter(|pin| !pin.is_empty());
        let mut desired = Desired {
            id: pin.map_or(Id::Any, |pin| Id::Pinned(pin.to_lowercase())),
            identity: self.object.natural_key(&draft.body),
            unmarked: !self.object.has_room(&draft.body),
            body: draft.meaning,
            notes: Value::Null,
            secrets,
        };
        SECRETS.set(&mut desired.notes, pointers);
        KIND.put(&mut desired.notes, draft.notes);
        BODY.put(&mut desired.notes, draft.body);
        Ok(desired)
    }

    async fn resolve_natural_key(&self, call: &Call, desired: &Desired) -> Result<Option<String>, Failure> {
        self.object.resolve_natural_key(call, KIND.value(&desired.notes)).await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        match self.object.get(call, id).await? {
            Some(row) if row["id"] == id => self.observe(row, true),
            Some(_) => Err(Failure::backend(format!("SigNoz returned something else for {id}"))),
            None => Ok(None),
        }
    }

    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Page, Failure> {
        let api::Rows { rows, complete, next } = self.object.list(call, cursor).await?;
        let items = rows.into_iter().filter_map(|row| self.observe(row, complete).transpose());
        let items = items.map(|item| item.map(Observed::summarised));
        Ok(Page { items: items.collect::<Result<_, _>>()?, next })
    }

    // The reply to a write differs from a read in small ways, so the engine always reads back.
    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        self.object.create(call, self.sending(write)).await.map(Written::Id)
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        match write.mark {
            // Adopting an object that already matches changes nothing but its mark.
            Some(mark) if current.mark.is_none() && current.body.as_ref() == Some(&write.desired.body) => {
                self.restamp(call, current, mark).await?;
            }
            _ => self.object.update(call, &current.id, self.sending(write)).await?,
        }
        Ok(Written::Id(current.id.clone()))
    }

    async fn restamp(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        let Some(mut row) = self.object.get(call, &current.id).await? else { return Ok(()) };
        self.object.take_mark(&mut row);
        let body = self.marked(self.object.content(self.shape(), row), Some(mark));
        let sending = Sending { body, meaning: &Value::Null, notes: &Value::Null, marked: true };
        self.object.update(call, &current.id, sending).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        self.object.delete(call, current).await
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        let (mut want, mut have) = (desired.body.clone(), observed.body.clone().unwrap_or_default());
        remove(&mut want, VERBATIM);
        self.object.align(self.shape(), &mut want, &mut have);
        if want == have {
            return Vec::new();
        }
        let (want, have) = (self.shape().meaning(&want), self.shape().meaning(&have));
        let all = compare::differences(&want, &have);
        if desired.secrets.is_empty() && !self.object.facts().holds_credentials {
            return all;
        }
        // The engine masks the secrets that it knows, but not the ones that they replace.
        let masked = compare::differences(&self.mask(desired, want), &self.mask(desired, have));
        let mask = |difference: Difference| {
            let shown = masked.iter().find(|shown| shown.path == difference.path);
            let hide = |side: Option<Value>| side.map(|value| if value == "" { value } else { json!(MASK) });
            let withheld = difference.observed.clone().filter(|value| value == credentials::WITHHELD);
            let Difference { path, desired, observed } = shown.cloned().unwrap_or(Difference {
                desired: hide(difference.desired),
                observed: hide(difference.observed),
                path: difference.path,
            });
            Difference { path, desired, observed: withheld.or(observed) }
        };
        all.into_iter().map(mask).collect()
    }

    fn decides(&self, difference: &Difference) -> bool {
        let withheld = difference.observed.as_ref().is_some_and(|value| value == credentials::WITHHELD);
        !withheld && self.object.decides(self.shape(), difference)
    }

    async fn settle(&self, _: &Call, _: &Resource, desired: &Desired, _: &Observed) -> Result<Report, Failure> {
        let hash = json!(Fingerprint::of(&desired.body).to_string());
        Ok(Report { fields: Map::from_iter([("observedHash".to_owned(), hash)]), ..Report::default() })
    }

    fn redact(&self, body: &mut Value) {
        remove(body, VERBATIM);
        if self.object.facts().holds_credentials {
            for (path, _) in credentials::find(body) {
                credentials::mask(body, &path.pointer());
            }
        }
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        self.object.natural_key(&self.body(resource, Placeholders::sample(resource)).ok()?.0)
    }

    fn upkeep(&self) -> &dyn Upkeep {
        self
    }

    fn compat(&self) -> &dyn Compat {
        &compat::SigNozOperator
    }

    async fn import(&self, call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        // A recorded meaning lacks the zeros of recent settings, so the object is read afresh.
        let body = self.object.get(call, &observed.id).await?.map(|mut row| {
            self.object.take_mark(&mut row);
            self.shape().meaning(&self.object.content(self.shape(), row))
        });
        let observed = Observed { body: body.or_else(|| observed.body.clone()), ..observed.clone() };
        Ok(import::manifest(self.object, self.shape(), &observed))
    }
}

mod compat;
#[cfg(test)]
mod tests;
mod upkeep;
