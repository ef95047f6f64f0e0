//! What every adapter promises, written once.
//!
//! Describe a kind as a [`Subject`], and `conformance::suite!(name, subject)` makes its tests.
//! They run against a stand-in, or with `cargo xtask test --live` against the backend whose
//! credentials are in the environment.

mod crashes;
pub mod grafana;
mod notify;
mod promises;
mod trial;

use async_trait::async_trait;
use bowline_testbed::{
    cluster::{OperatorBuilder, Sandbox},
    server::Wire,
};
use serde_json::{Value, json};
pub use trial::{Promise, run};

/// A remote object, as a person finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The backend's id for it.
    pub id: String,
    /// The value of the field that [`Subject::manifest`] varies.
    pub text: String,
}

/// One kind, and a backend to try it on.
///
/// A `name` is a DNS label that no other test or run uses. A `text` is a word in lower case.
/// What a person does here must not pass through [`Subject::wire`]: use the stand-in's state, or
/// `another_door`.
#[async_trait(?Send)]
pub trait Subject {
    /// The backend's name in `--backends`.
    fn backend(&self) -> &'static str;

    /// The stand-in that the operator calls; `None` for a real backend.
    fn wire(&self) -> Option<&Wire>;

    /// Whether the backend has room for the mark, and so can tell two clusters apart.
    fn is_marked(&self) -> bool;

    /// Whether every operator in a cluster would serve the kind, so that a trial needs its own cluster.
    fn is_cluster_scoped(&self) -> bool {
        false
    }

    /// Connects `operator` to the backend, applying in `sandbox` whatever that takes.
    async fn connect(&self, sandbox: &Sandbox, operator: OperatorBuilder) -> OperatorBuilder;

    /// A resource called `name` whose object can be found by `name`, and has `text` in a field
    /// that may change.
    fn manifest(&self, name: &str, text: &str) -> Value;

    /// A resource called `rival` that claims the object `id` of the resource `name`. The default
    /// suits kinds that find their object by a name in the spec.
    fn rival(&self, rival: &str, name: &str, _id: &str, text: &str) -> Value {
        let mut manifest = self.manifest(name, text);
        manifest["metadata"]["name"] = json!(rival);
        manifest
    }

    /// Every object that was made for `name`. More than one is a duplicate.
    async fn find(&self, name: &str) -> Vec<Found>;

    /// Changes the field to `text` as a person would, leaving all else.
    async fn edit(&self, id: &str, text: &str);

    /// Deletes the object as a person would.
    async fn delete(&self, id: &str);

    /// Removes from a real backend what is left once the objects are deleted.
    async fn clean_up(&self) {}
}

/// The values of these variables if the run is live and they are set. With only some of them set,
/// the test fails. Nothing else in the tests reads credentials from the environment.
pub fn live<const N: usize>(variables: [&str; N]) -> Option<[String; N]> {
    std::env::var_os("BOWLINE_TEST_LIVE")?;
    bowline_testbed::live::credential(variables).unwrap_or_else(|error| panic!("{error}"))
}

/// Makes the module `$name` with a test for each promise. `$subject` is evaluated for each test,
/// and may await.
macro_rules! suite {
    ($name:ident, $subject:expr) => {
        mod $name {
            #[allow(unused_imports, reason = "the subject may be named by a full path")]
            use super::*;

            $crate::conformance::suite!(@test conforms_from_create_to_delete, LifeCycle, $subject);
            $crate::conformance::suite!(@test conforms_on_orphan_and_suspend, Keeping, $subject);
            $crate::conformance::suite!(@test conforms_on_conflicts, Conflicts, $subject);
            $crate::conformance::suite!(@test conforms_after_a_crash_at_any_step, Crashes, $subject);
        }
    };
    (@test $test:ident, $promise:ident, $subject:expr) => {
        #[tokio::test]
        async fn $test() {
            $crate::conformance::run($crate::conformance::Promise::$promise, &$subject).await;
        }
    };
}
pub(crate) use suite;
