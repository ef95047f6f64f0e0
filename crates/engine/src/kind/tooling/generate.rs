//! What a backend adds to `bowline generate`: questions, and the spec that their answers make.

use std::sync::Arc;

use clap::{Arg, ArgMatches};
use serde_json::Value;

use crate::KindId;

/// Why there is no spec.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The person pressed Escape or Ctrl-C.
    #[error("the questions were not answered")]
    Cancelled,
    /// An answer is missing or unusable; the text says which and why.
    #[error("{0}")]
    Unusable(String),
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::Unusable(cause)
    }
}

/// Says what is wrong with an answer.
pub type Check = Arc<dyn Fn(&str) -> Result<(), String> + Send + Sync>;

/// Reads a text file that the user names, or says why it cannot.
pub type Reader = fn(&str) -> Result<String, String>;

/// One question, answered by a flag, by a person, or by its default.
#[derive(Clone)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The flag that answers it.
    pub flag: &'static str,
    /// What a person is asked.
    pub prompt: &'static str,
    /// What is shown under the prompt.
    pub help: &'static str,
    /// The answer if none is given.
    pub default: Option<&'a str>,
    /// What an answer must pass.
    pub check: Check,
    /// Whether the answer is PromQL, which is parsed at each key press.
    pub is_query: bool,
}

impl<'a> Question<'a> {
    /// A question that takes any answer.
    pub fn new(flag: &'static str, prompt: &'static str, help: &'static str) -> Self {
        Self { flag, prompt, help, default: None, check: Arc::new(|_| Ok(())), is_query: false }
    }

    /// Gives it a default.
    #[must_use]
    pub fn or(self, default: &'a str) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Replaces its check.
    #[must_use]
    pub fn checked(self, check: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { check: Arc::new(check), ..self }
    }

    /// Says that the answer is PromQL.
    #[must_use]
    pub fn query(self) -> Self {
        Self { is_query: true, ..self.checked(bowline_prometheus::promql::check) }
    }
}

/// The command's side of a generator. `given` is the value of the question's flag.
pub trait Ask {
    /// Comes first, and gives the resource's name. `needed` lists the flags without a default, and
    /// whether each was given: a person is asked only if one was not.
    fn begin(&mut self, needed: &[(&str, bool)]) -> Result<String, Error>;

    /// Gets an answer that is not empty.
    fn required(&self, question: Question<'_>, given: Option<String>) -> Result<String, Error>;

    /// Gets an answer, if there is one.
    fn optional(&self, question: Question<'_>, given: Option<String>) -> Result<Option<String>, Error>;

    /// Gets a yes or a no.
    fn yes(&self, prompt: &str, default: bool) -> Result<bool, Error>;

    /// Shows a warning.
    fn warn(&self, warning: &str);

    /// How files are read, so that they may be saved in all the ways that manifests may.
    fn reader(&self) -> Reader;
}

type Draft = Box<dyn Fn(&ArgMatches, &mut dyn Ask) -> Result<Value, Error>>;

/// One subcommand of `bowline generate`.
pub struct Generator {
    /// The subcommand's name, which also ends the name of the file.
    pub noun: &'static str,
    /// Its line of help.
    pub help: &'static str,
    /// The kind that it writes.
    pub kind: KindId,
    /// Its own flags.
    pub flags: Vec<Arg>,
    draft: Draft,
}

impl Generator {
    /// A generator with the flags of `Args`. `draft` gives the spec; its null fields are left out.
    pub fn new<Args: clap::Args + 'static>(
        noun: &'static str,
        help: &'static str,
        kind: KindId,
        draft: fn(Args, &mut dyn Ask) -> Result<Value, Error>,
    ) -> Self {
        let draft: Draft =
            Box::new(move |flags, ask| draft(Args::from_arg_matches(flags).map_err(|error| error.to_string())?, ask));
        Self { noun, help, kind, flags: super::flags::<Args>(), draft }
    }

    /// Asks its questions, and gives the spec.
    pub fn draft(&self, flags: &ArgMatches, ask: &mut dyn Ask) -> Result<Value, Error> {
        (self.draft)(flags, ask)
    }
}
