//! `bowline import log`: manifests from the copies that were logged before a delete or an overwrite.

mod lines;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};
use bowline_engine::compare::MASK;
use bowline_engine::registry::Registered;
use bowline_engine::{LoggedCopy, Loss, Registry};
use jiff::Timestamp;
use regex::Regex;
use serde_json::Value;

use super::{Destination, Entry, Names};
use crate::commands::parse_namespace;
use crate::commands::sync::find_kind;
use crate::help;
use crate::manifest::{is_dns_label, is_dns_subdomain};
use crate::terminal::{self, count};

/// The subcommand's name.
pub const NAME: &str = "log";
const MAX_LOG: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Only {
    Deleted,
    Overwritten,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The operator's logs, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The namespace to write into the manifests [default: that of each one's resource]
    #[arg(short, long, value_parser = parse_namespace)]
    namespace: Option<String>,
    /// Only what belonged to resources in these namespaces
    #[arg(long, value_name = "NAMESPACE", value_delimiter = ',', value_parser = parse_namespace)]
    from_namespace: Vec<String>,
    /// Only these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only objects whose title matches
    #[arg(long, value_name = "REGEX")]
    title: Option<Regex>,
    #[arg(long, value_name = "PATH", help = help::IMPORT_FOLDER)]
    folder: Option<String>,
    /// Only the objects with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    id: Vec<String>,
    /// Only copies from this long ago on, such as 2h, or from this time on, such as 2026-03-01T02:00:00Z
    #[arg(long, value_name = "DURATION|TIME", value_parser = parse_since)]
    since: Option<Timestamp>,
    /// Only what was deleted, or only the edits that were overwritten
    #[arg(long, value_name = "WHAT", value_enum)]
    only: Option<Only>,
    #[command(flatten)]
    destination: Destination,
}

fn parse_since(text: &str) -> Result<Timestamp, &'static str> {
    let ago = || Timestamp::now().saturating_sub(crate::liveness::parse_lookback(text).ok()?).ok();
    text.parse().ok().or_else(ago).ok_or("write a duration such as 2h, or a time such as 2026-03-01T02:00:00Z")
}

/// A logged copy of one of our kinds.
struct Found<'a> {
    known: &'a Registered,
    copy: LoggedCopy,
    /// `file:line`.
    at: String,
}

impl Found<'_> {
    /// These go into a file's name, so nothing else may pass for them.
    fn namespace(&self) -> Option<&str> {
        self.copy.manifest["metadata"]["namespace"].as_str().filter(|it| is_dns_label(it))
    }

    fn name(&self) -> Option<&str> {
        self.copy.manifest["metadata"]["name"].as_str().filter(|it| is_dns_subdomain(it))
    }
}

impl Args {
    fn admits(&self, found: &Found<'_>) -> bool {
        let (copy, only) =
            (&found.copy, self.only.map(|only| if only == Only::Deleted { Loss::Deleted } else { Loss::Overwritten }));
        let folder = self.folder.as_deref().filter(|folder| !folder.is_empty());
        (self.id.is_empty() || self.id.contains(&copy.id))
            && (self.from_namespace.is_empty()
                || self.from_namespace.iter().any(|it| Some(it.as_str()) == found.namespace()))
            && self.title.as_ref().is_none_or(|title| title.is_match(&copy.title))
            && folder.is_none_or(|folder| found.known.kind.tooling().is_in_folder(&copy.manifest["spec"], folder))
            && self.since.is_none_or(|since| copy.time >= since)
            && only.is_none_or(|only| only == copy.loss)
    }
}

pub async fn run(args: Args, registry: &Registry) -> Result<ExitCode> {
    let kinds =
        args.kind.iter().map(|word| Ok(&find_kind(registry.kinds(), word)?.kind.id)).collect::<Result<Vec<_>>>()?;
    let (mut found, mut errors) = (Vec::new(), Vec::new());
    for path in &args.files {
        read(path, registry, &mut found, &mut errors)?;
    }
    let logged = found.len();
    found.retain(|it| args.admits(it) && (kinds.is_empty() || kinds.contains(&&it.known.kind.id)));
    let missing = args.id.iter().filter(|id| found.iter().all(|it| it.copy.id != **id));
    errors.extend(missing.map(|id| format!("--id {id}: error: no copy that passes the filters has this id")));

    let (matching, namespace) = (found.len(), args.namespace.as_deref());
    let found = latest(found);
    if found.len() < matching {
        terminal::note(format!(
            "Passed over {} of the same objects or resources.",
            count(matching - found.len(), "earlier version")
        ));
    }
    let entries = entries(found, namespace, &mut errors);
    errors.iter().for_each(terminal::note);
    match (entries.is_empty(), logged) {
        (true, 0) => bail!(
            "the log has no usable copy; they are logged at level info by the leader, so try each pod, and --previous"
        ),
        (true, _) if matching == 0 => {
            bail!("the log has {}, but none passes the filters", count(logged, "logged object"))
        }
        _ => args.destination.deliver(entries, namespace, registry, errors.len()).await,
    }
}

/// A log may be cut anywhere, so bytes that are no text spoil only their own line.
fn read<'a>(path: &Path, registry: &'a Registry, found: &mut Vec<Found<'a>>, errors: &mut Vec<String>) -> Result<()> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let reader: io::Result<Box<dyn Read>> = if path.as_os_str() == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    let length = reader.and_then(|reader| reader.take(MAX_LOG + 1).read_to_end(&mut bytes));
    let length = length.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        length as u64 <= MAX_LOG,
        "{name} is over 1 GiB; keep only the lines that have the word {}",
        LoggedCopy::FIELD
    );
    let text = bowline_engine::inputs::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes));
    for (index, line) in text.lines().enumerate() {
        let Some(copy) = lines::copy_in(line) else { continue };
        let at = format!("{name}:{}", index + 1);
        let known = copy.map_err(|cause| cause.to_string()).and_then(|copy| {
            let [version, kind] = ["apiVersion", "kind"].map(|field| copy.manifest[field].as_str().unwrap_or_default());
            let known = registry.find(version, kind).filter(|known| known.kind.adapter().is_some());
            Ok((
                known.ok_or_else(|| format!("this version of bowline has no kind {kind:?}; use the operator's"))?,
                copy,
            ))
        });
        match known {
            Ok((known, copy)) => found.push(Found { known, copy, at }),
            Err(cause) => errors.push(format!("{at}: error: {cause}")),
        }
    }
    Ok(())
}

/// The last copy of each object, and of those the last of each resource, oldest first. Where the
/// server picks ids, one resource's object has another each time that it is made.
fn latest(mut found: Vec<Found<'_>>) -> Vec<Found<'_>> {
    found.sort_by_key(|it| it.copy.time);
    found.reverse();
    let (mut objects, mut resources) = (HashSet::new(), HashSet::new());
    found.retain(|it| {
        let kind = &it.known.kind.id;
        objects.insert((kind, it.copy.server.clone(), it.copy.id.clone()))
            && it.name().is_none_or(|name| resources.insert((kind, it.namespace().map(str::to_owned), name.to_owned())))
    });
    found.reverse();
    found
}

fn entries(found: Vec<Found<'_>>, namespace: Option<&str>, errors: &mut Vec<String>) -> Vec<Entry> {
    let (mut names, mut entries) = (HashMap::<_, Names>::new(), Vec::new());
    for found in found {
        let (kind, own) = (&found.known.kind.id, found.namespace().filter(|_| namespace.is_none()).map(str::to_owned));
        let names = names.entry((kind, own.clone())).or_default();
        let name = found.name().filter(|name| names.take(name)).map(str::to_owned);
        let LoggedCopy { id, title, mut manifest, warnings: mut notes, .. } = found.copy;
        let spec = manifest["spec"].take();
        if !spec.is_object() {
            errors.push(format!(
                "{}: error: {} {title:?} was logged without a manifest: {}",
                found.at,
                kind.name(),
                notes.join("; ")
            ));
            continue;
        }
        notes.extend(
            masked("spec", &spec)
                .into_iter()
                .map(|path| format!("{path} has {MASK} in place of a secret; supply it before you apply this")),
        );
        let is_homeless = kind.namespaced && own.is_none() && namespace.is_none();
        notes.extend(is_homeless.then(|| "its namespace is not known; pass -n".to_owned()));
        let name = name.unwrap_or_else(|| names.give_with_suffix(kind, &title, &id));
        let annotations = serde_json::from_value(manifest["metadata"]["annotations"].clone()).unwrap_or_default();
        entries.push(Entry { kind: kind.clone(), name, namespace: own, file: None, spec, annotations, notes });
    }
    entries
}

/// The paths of the texts in `value` from which a secret was removed.
fn masked(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::String(text) if text.contains(MASK) => vec![path.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| masked(&format!("{path}[{at}]"), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| masked(&format!("{path}.{key}"), field)).collect()
        }
        _ => Vec::new(),
    }
}
