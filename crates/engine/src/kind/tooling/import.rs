//! What a backend adds to `bowline import file`.

use clap::{Arg, ArgMatches};
use serde_json::Value;

use crate::KindId;
use crate::kind::adapter::Imported;

/// One object of a document, as a manifest.
#[derive(Debug)]
pub struct Found {
    /// The manifest's kind.
    pub kind: KindId,
    /// What the resource is named after.
    pub title: String,
    /// What tells it from others with the same title. It must be the same in every import.
    pub id: String,
    /// The namespace of the object that it came from, if that had one.
    pub namespace: Option<String>,
    /// The manifest's content.
    pub imported: Imported,
}

/// What one document gave.
#[derive(Debug, Default)]
pub struct Conversion {
    /// Its objects.
    pub found: Vec<Found>,
    /// What it held besides, and is not carried over.
    pub notes: Vec<String>,
    /// The objects that are left out, each with its cause and its fix.
    pub errors: Vec<String>,
    /// The name and the text of each file that it holds, to be imported like any other.
    pub files: Vec<(String, String)>,
}

/// One YAML or JSON document.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    /// Its value.
    pub value: &'a Value,
    /// The same with each number and boolean as the text that stands in the file, such as `1.10`.
    /// That is what a Go program reads into a field that holds text.
    pub verbatim: &'a Value,
}

/// What one document gives: `None` if it is of another format, else `Err` with what is wrong in it.
pub type Outcome = Result<Option<Conversion>, String>;

type Convert = Box<dyn Fn(Document<'_>, &ArgMatches) -> Outcome>;

/// Turns files of other formats into manifests.
pub struct Importer {
    /// What it reads, to follow "this reads".
    pub reads: &'static str,
    /// What it takes one document for, to follow "this is no".
    pub expects: &'static str,
    /// The flags that it adds to the command.
    pub flags: Vec<Arg>,
    convert: Convert,
}

impl Importer {
    /// An importer with the flags of `Args`.
    pub fn new<Args: clap::Args + 'static>(
        reads: &'static str,
        expects: &'static str,
        convert: fn(Document<'_>, &Args) -> Outcome,
    ) -> Self {
        let convert: Convert = Box::new(move |document, flags| {
            convert(document, &Args::from_arg_matches(flags).map_err(|error| error.to_string())?)
        });
        Self { reads, expects, flags: super::flags::<Args>(), convert }
    }

    /// Converts one YAML or JSON document.
    pub fn convert(&self, document: Document<'_>, flags: &ArgMatches) -> Outcome {
        (self.convert)(document, flags)
    }
}
