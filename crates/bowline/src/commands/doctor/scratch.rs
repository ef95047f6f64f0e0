//! The write test: a scratch object's whole life, through the operator's own adapters.
//!
//! The objects are inert (never true, disabled, or asking for a metric that nothing reports) and bear
//! a cluster id made up for the run, so no operator takes them for its own. Only ids that a
//! create of this run returned or chose are ever deleted.

use std::time::{Duration, Instant};

use bowline_engine::adapter::{Naming, Standing, Write, Written};
use bowline_engine::connection::ConnectionRef;
use bowline_engine::failure::Class;
use bowline_engine::fingerprint::letters;
use bowline_engine::mark::{Fate, Marker, Owner};
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::{
    Adapter, Backend, Call, Context, Desired, Failure, Identity, Inputs, Key, Kind, Observed, Resource, Settings,
    WriteGate, compare, listing, reason,
};
use serde_json::Value;

use super::Report;
use crate::commands::link::Link;
use crate::manifest::Files;

/// How long a backend may take to finish with an object.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(500);

pub async fn run(
    report: &mut Report,
    link: &Link,
    backend: &Backend,
    reference: &ConnectionRef,
    kinds: &[&Kind],
    datasource: &str,
) {
    let name = format!(
        "bowline_doctor_{}",
        letters(&[&jiff::Timestamp::now().to_string(), &std::process::id().to_string()], 8)
    );
    let identity = Identity::new(Some(&name), &[], &name, "");
    let settings = Settings { dry_run: false, ..Settings::clone(&link.context.settings) };
    let writing =
        Context::new(link.context.client.clone(), link.context.registry.clone(), settings, identity, WriteGate::open());
    let remote = match writing.connections.open(backend, reference).await {
        Ok(remote) => remote,
        Err(failure) => return report.fail("write test", &failure, &report.fix(&failure)),
    };
    remote.recognise();
    let call = Call { remote, identity: writing.identity.clone(), since: Instant::now() };
    for kind in kinds {
        let specs =
            ["first", "second"].map(|edition| kind.tooling().scratch(&Scratch::new(&name, edition, datasource)));
        let (Some(adapter), [Some(first), Some(second)]) = (kind.adapter(), specs) else { continue };
        let mut trial =
            Trial { kind, adapter: adapter.as_ref(), call: &call, name: &name, made: Vec::new(), facts: Vec::new() };
        let outcome = trial.write(first, second).await;
        let (check, secrets) = (format!("{} write test", kind.id.name()), call.remote.secrets());
        match (outcome, trial.clean_up().await) {
            (Ok(()), Ok(())) => report.ok(&check, "created, read, changed and deleted"),
            (outcome, cleaned) => {
                if let Err(failure) = outcome {
                    report.fail(&check, failure.clone().scrubbed(&secrets), &report.fix(&failure));
                }
                if let Err(failure) = cleaned {
                    report.fail(
                        &check,
                        format!("it could not be deleted: {}", failure.scrubbed(&secrets)),
                        &format!("delete {name} by hand"),
                    );
                }
            }
        }
        trial.facts.iter().for_each(|fact| report.fact(kind.id.name(), compare::scrub(fact, &secrets)));
    }
}

struct Trial<'a> {
    kind: &'a Kind,
    adapter: &'a dyn Adapter,
    call: &'a Call,
    name: &'a str,
    /// The ids to delete at the end.
    made: Vec<String>,
    facts: Vec<String>,
}

impl Trial<'_> {
    fn key(&self) -> Key {
        Key::new("bowline-doctor", self.name.replace('_', "-"))
    }

    async fn render(&self, spec: Value) -> Result<Desired, Failure> {
        let (mut resource, key) = (Resource { spec, ..Resource::default() }, self.key());
        (resource.metadata.namespace, resource.metadata.name) = (Some(key.namespace), Some(key.name));
        self.adapter
            .render(&resource, &Inputs::new(&self.call.identity, resource.namespace(), &Files::new(&[], "", None)))
            .await
    }

    fn mark(&self, id: Option<&str>, desired: &Desired) -> String {
        let marker = Marker::new(&self.call.identity, "", self.adapter.traits().naming);
        marker.mark(&Owner::of(&self.kind.id, &self.key()), Fate::Delete, id, desired.identity.as_deref()).to_string()
    }

    async fn create(&mut self, desired: &Desired) -> Result<String, Failure> {
        let derived = || self.call.identity.derive_id(self.kind.id.name(), &self.key());
        let chosen = (self.adapter.traits().naming == Naming::Client)
            .then(|| desired.id.asked().map_or_else(derived, str::to_owned));
        let mark = self.mark(chosen.as_deref(), desired);
        let write = Write { desired, id: chosen.as_deref(), mark: self.adapter.traits().marked.then_some(&mark) };
        let id = match self.adapter.create(self.call, write).await {
            Ok(Written::Id(id)) => id,
            Ok(Written::Object(object)) => object.id,
            Err(mut failure) => {
                if failure.in_doubt {
                    failure.message += &format!("; {} may have been created all the same", self.name);
                    self.made.extend(chosen);
                }
                return Err(failure);
            }
        };
        self.made.push(id.clone());
        Ok(id)
    }

    /// Reads the object once the backend has finished with it.
    async fn settled(&self, id: &str) -> Result<Option<Observed>, Failure> {
        let started = Instant::now();
        loop {
            let object = self.adapter.read(self.call, id).await?;
            match object.as_ref().map(|object| &object.standing) {
                Some(Standing::Pending(_)) if started.elapsed() < PATIENCE => tokio::time::sleep(POLL).await,
                _ => return Ok(object),
            }
        }
    }

    /// Reads the object, and fails unless it does what `desired` says.
    async fn read_back(&mut self, id: &str, desired: &Desired) -> Result<Observed, Failure> {
        let object = self
            .settled(id)
            .await?
            .ok_or_else(|| Failure::backend("the object cannot be read after it was written"))?;
        if let Standing::Pending(why) | Standing::Failed(why) = &object.standing {
            return Err(Failure::backend(why.clone()));
        }
        let (mut deciding, mut harmless) = (Vec::new(), Vec::new());
        for difference in self.adapter.differences(desired, &object) {
            if self.adapter.decides(&difference) { &mut deciding } else { &mut harmless }.push(difference.path);
        }
        if !deciding.is_empty() {
            let message = format!("the server stored something else in {}", deciding.join(", "));
            return Err(Failure::recoverable(reason::NOT_APPLIED, message));
        }
        let rewritten = format!("the server rewrites {}, which decides nothing", harmless.join(", "));
        if !harmless.is_empty() && !self.facts.contains(&rewritten) {
            self.facts.push(rewritten);
        }
        Ok(object)
    }

    /// Makes the kind's own last edit, if it has one.
    async fn edit(&mut self, mut spec: Value, object: &Observed) -> Result<(), Failure> {
        let Some(fact) = self.kind.tooling().scratch_edit(&mut spec) else { return Ok(()) };
        let desired = self.render(spec).await?;
        let write = Write { desired: &desired, id: Some(&object.id), mark: object.mark.as_deref() };
        self.adapter.update(self.call, write, object).await?;
        self.read_back(&object.id, &desired).await?;
        self.facts.push(fact.to_owned());
        Ok(())
    }

    async fn write(&mut self, first: Value, second: Value) -> Result<(), Failure> {
        let last = second.clone();
        let (first, second, traits) = (self.render(first).await?, self.render(second).await?, self.adapter.traits());
        let id = self.create(&first).await?;
        let object = self.read_back(&id, &first).await?;
        self.facts.extend(self.kind.tooling().scratch_fact(&first, &object));

        let mark = self.mark(Some(&id), &second);
        let write = Write { desired: &second, id: Some(&id), mark: traits.marked.then_some(&mark) };
        self.adapter.update(self.call, write, &object).await?;
        let object = self.read_back(&id, &second).await?;
        if object.mark.as_deref() == write.mark {
            self.facts.extend(write.mark.map(|_| "the ownership mark is kept".to_owned()));
        } else {
            self.facts.push(
                "the ownership mark is dropped, so only status says whose an object is, and the sweep finds none"
                    .to_owned(),
            );
        }

        self.edit(last, &object).await?;
        if let Some(adapter) = self.kind.adapter() {
            let listed = listing::of(&self.kind.id, adapter, &Call { since: Instant::now(), ..self.call.clone() })
                .await?
                .get(&id)
                .is_some();
            self.facts
                .push(if listed { "a new object is listed at once" } else { "lists lag behind writes" }.to_owned());
        }
        if traits.naming != Naming::ServerDuplicates {
            let answer = match self.create(&second).await {
                Ok(again) if again == id => "overwrites the first".to_owned(),
                Ok(_) => "makes another object".to_owned(),
                Err(failure) if failure.class == Class::AlreadyExists => "is refused".to_owned(),
                Err(failure) => format!("fails with: {failure}"),
            };
            self.facts.push(format!("a second create of the same object {answer}"));
        }
        Ok(())
    }

    async fn clean_up(&self) -> Result<(), Failure> {
        for id in &self.made {
            let is_scratch = |object: &Observed| object.title == self.name || object.title == self.key().to_string();
            let Some(object) = self.adapter.read(self.call, id).await?.filter(is_scratch) else { continue };
            self.adapter.delete(self.call, &object).await?;
            if self.settled(id).await?.is_some() {
                return Err(Failure::backend("the server confirmed the delete, yet the object is still there"));
            }
        }
        Ok(())
    }
}
