//! `bowline import file`: the formats that the backends' importers read, as manifests.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use bowline_engine::adapter::Imported;
use bowline_engine::tooling::import::{Conversion, Document, Found, Importer};
use clap::{ArgMatches, Args as _, Command, FromArgMatches};
use serde_json::Value;

use super::earlier::{self, Earlier, Family};
use super::{Destination, Entry, Names};
use crate::manifest::{self, Dialect, Manifest, Sources};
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
    /// The namespace to write into the manifests [default: that of the resource read, or none]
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

/// What the files gave.
struct Harvest<'a> {
    importers: Vec<Importer>,
    flags: &'a ArgMatches,
    found: Vec<Found>,
    /// Whether any document had a format that is imported.
    recognised: bool,
    failures: usize,
}

impl Harvest<'_> {
    fn listed(&self, words: fn(&Importer) -> &'static str) -> String {
        self.importers.iter().map(words).collect::<Vec<_>>().join(", or ")
    }

    fn fail(&mut self, message: String) {
        self.failures += 1;
        terminal::note(message);
    }

    /// `outer` is the manifest that holds these files, if one does.
    fn read(&mut self, sources: &Sources, outer: Option<&Manifest>) {
        for read in sources.with_verbatim() {
            match read {
                Ok((manifest, verbatim)) => self.convert(&manifest, verbatim.as_ref(), outer),
                Err(diagnostic) => self.fail(diagnostic.to_string()),
            }
        }
    }

    fn convert(&mut self, manifest: &Manifest, verbatim: Option<&Value>, outer: Option<&Manifest>) {
        let (document, at) =
            (Document { value: &manifest.value, verbatim: verbatim.unwrap_or(&manifest.value) }, manifest.location());
        let converted = self.importers.iter().find_map(|importer| importer.convert(document, self.flags).transpose());
        let Conversion { found, notes, errors, files } = match converted {
            Some(Ok(conversion)) => conversion,
            Some(Err(cause)) => return self.fail(format!("{at}: error: {cause}")),
            // A Kubernetes resource of another kind is no mistake: it comes along in any folder of manifests.
            None if !manifest.kind().is_empty() => {
                return terminal::note(format!("{at}: passed over {}", manifest.label()));
            }
            None => return self.fail(format!("{at}: error: this is no {}", self.listed(|importer| importer.expects))),
        };
        self.recognised = true;
        notes.iter().for_each(|note| terminal::note(format!("{at}: warning: {note}")));
        errors.iter().for_each(|error| self.fail(format!("{at}: error: {error}")));
        let namespace = outer.and_then(|outer| outer.value["metadata"]["namespace"].as_str()).map(str::to_owned);
        self.found
            .extend(found.into_iter().map(|found| Found { namespace: found.namespace.or(namespace.clone()), ..found }));
        for (name, text) in files {
            match outer {
                None => self.read(&Sources::embedded(format!("{at}: {name}"), text, Dialect::Modern), Some(manifest)),
                Some(_) => self.fail(format!("{at}: error: {name} lies two files deep; save it as a file of its own")),
            }
        }
    }
}

pub async fn run(matches: &ArgMatches, plugins: &Plugins) -> Result<ExitCode> {
    let (args, destination) = (Args::from_arg_matches(matches)?, Destination::from_arg_matches(matches)?);
    let mut harvest =
        Harvest { importers: importers(plugins), flags: matches, found: Vec::new(), recognised: false, failures: 0 };
    harvest.read(&Sources::read(&args.paths, Dialect::Modern), None);
    if harvest.found.is_empty() && (!harvest.recognised || harvest.failures > 0) {
        bail!("found nothing to import; this reads {}", harvest.listed(|importer| importer.reads));
    }

    let (registry, namespace, mut found) = (plugins.defaults(&[])?, args.namespace.as_deref(), harvest.found);
    // The namespace goes into a file's name, so nothing else may pass for one.
    found
        .iter_mut()
        .for_each(|it| drop(it.namespace.take_if(|own| namespace.is_some() || !manifest::is_dns_label(own))));
    let (earlier, taken) = earlier::find(&found, destination.output_dir.as_deref(), namespace, &registry);
    let mut names: HashMap<Family, Names> = HashMap::new();
    taken.into_iter().for_each(|(family, name)| names.entry(family).or_default().reserve(&name));
    for found in &found {
        names.entry((found.kind.name().to_owned(), found.namespace.clone())).or_default().expect(&found.title);
    }
    let entry = |(Found { kind, title, id, namespace, imported }, earlier): (Found, Option<Earlier>)| {
        let (name, file) = earlier.map(|earlier| (earlier.name, earlier.file)).unzip();
        let name = name.unwrap_or_else(|| {
            names.entry((kind.name().to_owned(), namespace.clone())).or_default().give(&kind, &title, &id)
        });
        let Imported { spec, annotations, warnings: notes } = imported;
        Entry { kind, name, namespace, file, spec, annotations, notes }
    };
    let entries = found.into_iter().zip(earlier).map(entry).collect();
    destination.deliver(entries, namespace, &registry, harvest.failures).await
}
