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
}

/// What one document gives: `None` if it is of another format, else `Err` with what is wrong in it.
pub type Outcome = Result<Option<Conversion>, String>;

type Convert = Box<dyn Fn(&Value, &ArgMatches) -> Outcome>;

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
        convert: fn(&Value, &Args) -> Outcome,
    ) -> Self {
        let convert: Convert = Box::new(move |document, flags| {
            convert(document, &Args::from_arg_matches(flags).map_err(|error| error.to_string())?)
        });
        Self { reads, expects, flags: super::flags::<Args>(), convert }
    }

    /// Converts one YAML or JSON document.
    pub fn convert(&self, document: &Value, flags: &ArgMatches) -> Outcome {
        (self.convert)(document, flags)
    }
}
