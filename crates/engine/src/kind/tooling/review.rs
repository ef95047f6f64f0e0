//! What a kind tells the commands that judge a change before it is merged.
//!
//! The operator and the webhook run none of this, so a new check never stops a resource that works.

use std::ops::Range;

use async_trait::async_trait;
use bowline_prometheus::alert::replay::Series;
use bowline_prometheus::alert::{Evaluation, Rule};
use serde_json::Value;

use crate::kind::adapter::{Call, Desired};
use crate::resource::finding::Finding;
use crate::{Failure, Resource};

/// The annotation that lists the checks which do not apply to a resource, with commas between them.
pub const IGNORE_CHECKS: &str = "bowline.dev/ignore-checks";
/// The words in which every backend says that a query does not parse.
pub const INVALID_QUERY: [&str; 2] = ["is not valid PromQL", "is not valid LogQL"];

macro_rules! checks {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// A check that a resource can silence.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = $summary] $variant,)*
        }

        impl Check {
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in reports, in the docs and in [`IGNORE_CHECKS`].
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it finds, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

checks! {
    QuerySyntax "query-syntax" "A query does not parse.",
    QueryVariable "query-variable" "A rule's query has a dashboard variable.",
    DashboardQuery "dashboard-query" "A panel's PromQL does not parse.",
    TemplateSyntax "template-syntax" "A Go template does not parse.",
    TemplateEmpty "template-empty" "A template renders empty, or fails when the alert fires.",
    AlloySyntax "alloy-syntax" "A pipeline's Alloy configuration does not parse.",
    NeverFires "never-fires" "An alert cannot fire.",
    AlwaysFires "always-fires" "An alert fires whenever it has data.",
    RangeResult "range-result" "A rule's result has several values for each series.",
    EmptyWhenWell "empty-when-well" "An alert reports missing data while all is well.",
    MutesEverything "mutes-everything" "A window mutes every alert.",
    NearName "near-name" "A name is nearly that of something in the files.",
    MissingReference "missing-reference" "A name is neither in the backend nor in the files.",
    NoSeries "no-series" "A metric has no series.",
    FieldValue "field-value" "A field has a value that is doubtful, or has no effect.",
}

impl Check {
    /// A finding that fails `validate`.
    pub fn error(self, path: impl Into<String>, message: impl Into<String>) -> Lint {
        Lint { check: self, finding: Finding::lint(path, message) }
    }

    /// A finding that fails `validate` only with `--strict`.
    pub fn warning(self, path: impl Into<String>, message: impl Into<String>) -> Lint {
        Lint { check: self, finding: Finding::warning(path, message) }
    }
}

/// What a check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lint {
    /// The check.
    pub check: Check,
    /// The field, the cause and the fix.
    pub finding: Finding,
}

/// A manifest that the webhook would admit.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// The resource, with its placeholders filled in.
    pub resource: &'a Resource,
    /// What would be sent, or null if that takes something that only a cluster has.
    pub body: &'a Value,
    /// The id that it then asks for, if it asks for one.
    pub id: Option<&'a str>,
}

impl<'a> Subject<'a> {
    /// A resource, and what it renders to.
    pub fn new(resource: &'a Resource, desired: Option<&'a Desired>) -> Self {
        let id = desired.and_then(|desired| desired.id.asked());
        Self { resource, body: desired.map_or(&Value::Null, |desired| &desired.body), id }
    }
}

/// Something that one object names, and that another object or the server provides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Name {
    /// What it is, such as "contact point".
    pub noun: &'static str,
    /// The name or the id.
    pub text: String,
    /// For a metric, the data source that is asked for it.
    pub store: Option<String>,
}

impl Name {
    /// The name of a `noun`.
    pub fn new(noun: &'static str, text: impl Into<String>) -> Self {
        Self { noun, text: text.into(), store: None }
    }

    /// The name of a metric in a data source.
    pub fn metric(text: impl Into<String>, store: impl Into<String>) -> Self {
        Self { store: Some(store.into()), ..Self::new("metric", text) }
    }
}

/// Whether a server has what a [`Name`] names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It has.
    Present,
    /// It has not. These are the names that it has, if they were listed.
    Absent(Vec<String>),
    /// It is not asked about such things.
    Unknown,
}

/// Judges the manifests of one kind. Every method is optional.
#[async_trait]
pub trait Review: Send + Sync {
    /// The mistakes that the backend would accept.
    fn lint(&self, _subject: Subject<'_>) -> Vec<Lint> {
        Vec::new()
    }

    /// The check that a warning or a lint of [`Kind::check`](crate::Kind::check) belongs to, if not
    /// [`Check::FieldValue`]. Go by its path and the resource, never by its words.
    fn check_of(&self, _resource: &Resource, _finding: &Finding) -> Option<Check> {
        None
    }

    /// The names by which other objects refer to this one.
    fn provides(&self, _subject: Subject<'_>) -> Vec<Name> {
        Vec::new()
    }

    /// The names that it refers to, each after its field.
    fn needs(&self, _subject: Subject<'_>) -> Vec<(String, Name)> {
        Vec::new()
    }

    /// Asks the server for one of the names that [`Review::needs`] gave.
    async fn look_up(&self, _call: &Call, _name: &Name) -> Result<Presence, Failure> {
        Ok(Presence::Unknown)
    }

    /// If deleting the object `old` and creating `new` looks like a rename: what that loses, and
    /// how to keep it if `new` can be given the `id` of the old one.
    fn renaming(&self, _old: Subject<'_>, _id: Option<&str>, _new: Subject<'_>) -> Option<String> {
        None
    }

    /// For a kind of alerting or recording rule: the rule in Prometheus's terms.
    fn rule(&self, _subject: Subject<'_>) -> Option<Result<Rule, Untranslated>> {
        None
    }

    /// The values of a rule's query at these evaluations, which are counted in its intervals since
    /// 1970. A failure with the reason [`REPLY_TOO_LARGE`](crate::reason::REPLY_TOO_LARGE) asks for
    /// fewer. An incomplete answer is a failure too.
    async fn history(&self, _call: &Call, _of: &Evaluation, _at: Range<u64>) -> Result<Vec<Series>, Failure> {
        Err(Failure::invalid("this backend keeps no history to ask"))
    }
}

/// The review of a kind that registers none.
impl Review for () {}

/// A rule that has no faithful counterpart in Prometheus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Untranslated {
    /// The name of its alerts.
    pub name: String,
    /// The metric that it records, if it does.
    pub record: Option<String>,
    /// Why, as a clause.
    pub cause: String,
}
