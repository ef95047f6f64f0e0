//! One subject in one sandbox, and the clean-up after it.

use std::{cell::RefCell, collections::BTreeSet, panic::AssertUnwindSafe};

use bowline_testbed::{
    cluster::{Object, OperatorBuilder, Sandbox},
    wait,
};
use futures::FutureExt;
use serde_json::json;

use super::{Found, Subject, crashes, promises};
use crate::support;

/// The parts of the suite.
#[derive(Clone, Copy)]
pub enum Promise {
    LifeCycle,
    Keeping,
    Conflicts,
    Crashes,
}

/// Checks one promise. A real backend is cleaned up whether it holds or not.
pub async fn run(promise: Promise, subject: &dyn Subject) {
    let trial = Trial { subject, sandbox: sandbox_for(subject).await, names: RefCell::default() };
    let check = match promise {
        Promise::LifeCycle => promises::life_cycle(&trial).boxed_local(),
        Promise::Keeping => promises::keeping(&trial).boxed_local(),
        Promise::Conflicts => promises::conflicts(&trial).boxed_local(),
        Promise::Crashes => crashes::crashes(&trial).boxed_local(),
    };
    // The operators end with the check, so nothing makes the objects again.
    let outcome = AssertUnwindSafe(check).catch_unwind().await;
    if subject.wire().is_none() {
        for name in trial.names.take() {
            for found in subject.find(&name).await {
                subject.delete(&found.id).await;
            }
        }
        subject.clean_up().await;
    }
    if let Err(panic) = outcome {
        if let Some(wire) = subject.wire() {
            let calls = wire.calls();
            eprintln!("the last calls to the backend: {:#?}", &calls[calls.len().saturating_sub(25)..]);
        }
        std::panic::resume_unwind(panic);
    }
}

pub(super) async fn sandbox_for(subject: &dyn Subject) -> Sandbox {
    let backends = [subject.backend()];
    if subject.is_cluster_scoped() { support::exclusive(&backends).await } else { support::sandbox(&backends).await }
}

pub(super) struct Trial<'a> {
    pub subject: &'a dyn Subject,
    pub sandbox: Sandbox,
    names: RefCell<BTreeSet<String>>,
}

impl Trial<'_> {
    /// An operator for `sandbox`, whose random id is its cluster id.
    pub async fn operator(&self, sandbox: &Sandbox) -> OperatorBuilder {
        self.subject.connect(sandbox, sandbox.operator().flag("create-grace-period", "2s")).await
    }

    /// A name of this trial's own, which will be cleaned up.
    pub fn name(&self, suffix: &str) -> String {
        let name = format!("{}-{suffix}", self.sandbox.id());
        self.names.borrow_mut().insert(name.clone());
        name
    }

    pub async fn apply(&self, name: &str, text: &str) -> Object {
        self.sandbox.apply_value(&self.subject.manifest(name, text)).await
    }

    /// Applies a new resource, and gives it with its object's id once it is ready.
    pub async fn create(&self, suffix: &str, text: &str) -> (Object, String) {
        let resource = self.apply(&self.name(suffix), text).await;
        resource.ready().await;
        let id = self.only(&resource.name, text).await;
        (resource, id)
    }

    /// Asserts that `name` has exactly one object now, with `text`, and gives its id.
    pub async fn only(&self, name: &str, text: &str) -> String {
        self.sole(name, text)
            .await
            .unwrap_or_else(|found| panic!("{name} should have one object with {text:?}: {found}"))
    }

    /// Waits until `name` has exactly one object, with `text`, and gives its id.
    pub async fn becomes(&self, name: &str, text: &str) -> String {
        wait::eventually(&format!("{name} to have one object with {text:?}"), async || self.sole(name, text).await)
            .await
    }

    async fn sole(&self, name: &str, text: &str) -> Result<String, String> {
        match self.subject.find(name).await.as_slice() {
            [Found { id, text: found }] if found == text => Ok(id.clone()),
            other => Err(format!("found {other:?}")),
        }
    }

    /// Asserts that `name` has no object.
    pub async fn none(&self, name: &str) {
        assert_eq!(self.subject.find(name).await, [], "{name} should have no object");
    }
}

/// Sets one of the controls at the root of a spec.
pub(super) async fn control(resource: &Object, field: &str, value: impl serde::Serialize) {
    resource.patch(json!({"spec": {field: value}})).await;
}
