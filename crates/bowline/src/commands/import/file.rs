//! `bowline import file`: the formats that the backends' importers read, as manifests.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use bowline_engine::KindId;
use bowline_engine::adapter::Imported;
use bowline_engine::tooling::import::{Conversion, Found, Importer};
use clap::{ArgMatches, Args as _, Command, FromArgMatches};

use super::{Destination, Entry, Names};
use crate::manifest::{self, Dialect};
use crate::plugins::Plugins;
use crate::terminal;

/// The subcommand's name.
pub const NAME: &str = "file";

#[derive(Debug, clap::Args)]
#[group(skip)]
struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The namespace to write into the manifests [default: none]
    #[arg(short, long, value_parser = crate::commands::parse_namespace)]
    namespace: Option<String>,
}

fn importers(plugins: &Plugins) -> Vec<Importer> {
    plugins.iter().flat_map(|plugin| plugin.importers()).collect()
}

/// The subcommand, with the flags of every importer.
pub fn command(plugins: &Plugins) -> Command {
    let flags = importers(plugins).into_iter().flat_map(|importer| importer.flags);
    Destination::augment_args(Args::augment_args(Command::new(NAME)).args(flags))
}

pub async fn run(matches: &ArgMatches, plugins: &Plugins) -> Result<ExitCode> {
    let (args, destination) = (Args::from_arg_matches(matches)?, Destination::from_arg_matches(matches)?);
    let importers = importers(plugins);
    let listed = |words: fn(&Importer) -> &'static str| importers.iter().map(words).collect::<Vec<_>>().join(", or ");
    let (documents, unread) = manifest::load(&args.paths, Dialect::Modern);
    unread.iter().for_each(|diagnostic| terminal::note(diagnostic.to_string()));
    let (mut failures, mut found) = (unread.len(), Vec::new());
    for document in &documents {
        let converted = importers.iter().find_map(|importer| importer.convert(&document.value, matches).transpose());
        let unknown = || Err(format!("this is no {}", listed(|importer| importer.expects)));
        // A Kubernetes resource of another kind is no mistake: it comes along in any folder of manifests.
        match converted.or_else(|| document.kind().is_empty().then(unknown)) {
            Some(Ok(Conversion { found: more, notes })) => {
                notes.iter().for_each(|note| terminal::note(format!("{}: warning: {note}", document.location())));
                found.extend(more);
            }
            Some(Err(cause)) => {
                failures += 1;
                terminal::note(format!("{}: error: {cause}", document.location()));
            }
            None => terminal::note(format!("{}: passed over {}", document.location(), document.label())),
        }
    }
    if found.is_empty() {
        bail!("found nothing to import; this reads {}", listed(|importer| importer.reads));
    }

    let mut names: HashMap<KindId, Names> = HashMap::new();
    found.iter().for_each(|found| names.entry(found.kind.clone()).or_default().expect(&found.title));
    let entry = |Found { kind, title, id, imported: Imported { spec, annotations, warnings } }: Found| {
        let name = names.entry(kind.clone()).or_default().give(&kind, &title, &id);
        Entry { kind, name, spec, annotations, notes: warnings }
    };
    let entries = found.into_iter().map(entry).collect();
    destination.deliver(entries, args.namespace.as_deref(), &plugins.defaults(&[])?, failures).await
}
