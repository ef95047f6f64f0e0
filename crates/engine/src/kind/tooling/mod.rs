//! What the commands ask of a backend and of its kinds, so that they need to know neither.
//!
//! A backend is one [`Plugin`]. Each of its kinds may bring a [`Tooling`]. Nearly every method
//! has a default, and the operator calls only those that build the [`Backend`].

pub mod audit;
pub mod command;
pub mod doctor;
pub mod expand;
pub mod generate;
pub mod import;
pub mod review;

use async_trait::async_trait;
use clap::{Arg, ArgMatches};
use serde_json::Value;

use self::audit::Audit;
use self::command::Command;
use self::doctor::{Examination, Probe, Scratch};
use self::expand::Expander;
use self::generate::Generator;
use self::import::Importer;
use self::review::Review;
use crate::kind::adapter::{Call, Desired, Observed};
use crate::kind::registry::Backend;
use crate::{Failure, Resource};

/// A backend as the command line knows it, before any flag is parsed.
#[async_trait]
pub trait Plugin: Send + Sync + 'static {
    /// The name of the [`Backend`] that it builds.
    fn name(&self) -> &'static str;

    /// Its flags for the operator, and for the commands that see things as the operator does.
    /// Each has a default. [`flags`] gives those of a struct.
    fn flags(&self) -> Vec<Arg> {
        Vec::new()
    }

    /// The long names of the flags that change what a command sees. The help of other commands
    /// than `run` and `rbac` shows only these.
    fn shown_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Builds the backend from the values of [`Plugin::flags`].
    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error>;

    /// The line of help for `bowline import <name>`. With `None` there is no such command.
    fn import_help(&self) -> Option<String> {
        Some(format!("Objects from {}", self.name()))
    }

    /// Its subcommands of `bowline generate`.
    fn generators(&self) -> Vec<Generator> {
        Vec::new()
    }

    /// Its own subcommands of `bowline`.
    fn commands(&self) -> Vec<Command> {
        Vec::new()
    }

    /// The formats that `bowline import file` turns into its kinds.
    fn importers(&self) -> Vec<Importer> {
        Vec::new()
    }

    /// The role or the scopes that a credential needs, for `doctor` to name when one is refused.
    fn role(&self) -> Option<&'static str> {
        None
    }

    /// Checks for `doctor` the release and the features of a server that accepts the credential.
    async fn examine(&self, _call: &Call, _examination: &mut Examination) -> Result<(), Failure> {
        Ok(())
    }

    /// Gives `doctor --datasource` its help and its default, if a scratch object needs [`Scratch::datasource`].
    fn datasource_flag(&self, flag: Arg) -> Arg {
        flag
    }

    /// The questions that `doctor --write-test` puts to a server.
    fn probes(&self) -> Vec<Probe> {
        Vec::new()
    }
}

/// What the commands need to know of one kind; see [`crate::Kind::with_tooling`].
pub trait Tooling: Send + Sync + 'static {
    /// Where a person can look at an object on the server at `base`. `id` is already escaped.
    fn page(&self, _base: &str, _id: &str) -> Option<String> {
        None
    }

    /// The order in which its manifests and objects are written out.
    fn key_order(&self) -> KeyOrder {
        KeyOrder::default()
    }

    /// How `audit` treats its objects. With `None` they are not listed.
    fn audit(&self) -> Option<Audit> {
        None
    }

    /// The operator that made the objects whose origin is [`crate::adapter::Origin::Legacy`].
    fn replaced_operator(&self) -> &'static str {
        "the replaced operator"
    }

    /// Whether an imported spec is in this folder or below it, for `import --folder`.
    fn is_in_folder(&self, _spec: &Value, _folder: &str) -> bool {
        false
    }

    /// For a kind without an adapter: the remote object that a resource stands for, so that
    /// `validate` finds two that name the same.
    fn claim(&self, _resource: &Resource) -> Option<String> {
        None
    }

    /// What tells an imported spec from all others, from the most exact key to the loosest. By
    /// these `import file` finds the manifest that it wrote for the same object before.
    fn import_keys(&self, _spec: &Value) -> Vec<String> {
        Vec::new()
    }

    /// The field of a spec that names a ConfigMap with its content, and that name. `validate` warns
    /// if the ConfigMap is not among the files.
    fn config_map<'a>(&self, _spec: &'a Value) -> Option<(&'static str, &'a str)> {
        None
    }

    /// A way to make a manifest smaller, for the hint on any that Kubernetes would not store. It
    /// must say what it applies to.
    fn size_hint(&self) -> Option<&'static str> {
        None
    }

    /// For a kind that derives resources from other objects: how `validate` and `diff` do the same.
    fn expander(&self) -> Option<&dyn Expander> {
        None
    }

    /// What `validate`, `test`, `backtest` and `diff` can find out about a manifest before it is applied.
    fn review(&self) -> &dyn Review {
        &()
    }

    /// A spec that the schema admits and the kind's checks refuse. `doctor` sends it in a dry run
    /// to learn whether the webhook answers.
    fn refused_spec(&self) -> Option<Value> {
        None
    }

    /// The spec of an object that `doctor --write-test` creates, changes and deletes. It must have
    /// no effect on anyone, and as its [`Observed::title`] either [`Scratch::name`] or its resource's
    /// `namespace/name`: nothing with another title is deleted. With `None` the kind is not tested.
    fn scratch(&self, _scratch: &Scratch<'_>) -> Option<Value> {
        None
    }

    /// Whether the scratch object is written into a document that others write too. It is then
    /// tested only on request.
    fn scratch_is_shared(&self) -> bool {
        false
    }

    /// What the scratch object, as it was sent and as it was stored, tells of the server.
    fn scratch_fact(&self, _sent: &Desired, _stored: &Observed) -> Option<String> {
        None
    }

    /// Makes a last edit to the scratch spec, of a sort that servers are known to drop, and gives
    /// the fact to report if it takes effect.
    fn scratch_edit(&self, _spec: &mut Value) -> Option<&'static str> {
        None
    }
}

/// The tooling of a kind that registers none.
impl Tooling for () {}

/// Which keys open and which close a mapping, at any depth. The others go between, alphabetically.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyOrder {
    /// The keys that say what something is, in order.
    pub first: &'static [&'static str],
    /// The keys whose values run long, in order.
    pub last: &'static [&'static str],
}

/// The flags that a struct derives, ready to be added to any command.
pub fn flags<T: clap::Args>() -> Vec<Arg> {
    let command = T::augment_args(clap::Command::new("flags"));
    // Without a position of its own, each is listed where it is added.
    command.get_arguments().map(|flag| flag.clone().display_order(None::<usize>)).collect()
}
