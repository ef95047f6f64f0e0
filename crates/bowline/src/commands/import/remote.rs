//! `bowline import <backend>`: manifests that adopt a backend's objects in place.

use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use bowline_engine::adapter::Imported;
use bowline_engine::connection::{ConnectionKinds, ConnectionRef};
use bowline_engine::kubernetes::Crd;
use bowline_engine::mark::Ownership;
use bowline_engine::registry::Registered;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Adapter, Backend, Call, Failure, Observed, Surveyed};
use futures::{StreamExt, stream};
use regex::Regex;
use serde_json::Value;

use super::{Destination, Entry, Names};
use crate::commands::link::{AT_ONCE, Link};
use crate::commands::sync::find_kind;
use crate::help;
use crate::terminal;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The connection or provider config to read through and to name in the manifests: a name in
    /// the namespace, or cluster/NAME for a cluster-wide one [default: the default or only one]
    #[arg(long, value_name = "NAME")]
    pub(super) connection: Option<String>,
    /// Only these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only objects whose title matches
    #[arg(long, value_name = "REGEX")]
    pub(super) title: Option<Regex>,
    #[arg(long, value_name = "PATH", help = help::IMPORT_FOLDER)]
    folder: Option<String>,
    /// Only the objects with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(super) id: Vec<String>,
    /// Instead, write the manifests of this cluster's resources, with whatever was edited in the backend
    #[arg(long, conflicts_with = "orphan")]
    managed: bool,
    #[command(flatten)]
    pub(super) destination: Destination,
}

impl Args {
    /// Whether an imported spec is in the folder asked for.
    pub(super) fn admits_folder(&self, tooling: &dyn Tooling, spec: &Value) -> bool {
        self.folder
            .as_deref()
            .filter(|folder| !folder.is_empty())
            .is_none_or(|folder| tooling.is_in_folder(spec, folder))
    }
}

#[derive(Default)]
struct Harvest {
    entries: Vec<Entry>,
    failures: usize,
    managed: usize,
    /// The ids that were asked for and found.
    seen: Vec<String>,
}

impl Harvest {
    fn fail(&mut self, what: impl std::fmt::Display, failure: &Failure) {
        self.failures += 1;
        terminal::note(format!("error: {what}: {failure}"));
    }
}

pub async fn run(args: Args, backend: &str, link: &Link) -> Result<ExitCode> {
    let registry = &link.context.registry;
    let backend = registry.backend(backend).with_context(|| format!("--backends leaves out {backend}"))?;
    let connection_kinds = backend.connections.as_ref().context("this backend has no objects to import")?;
    let all: Vec<_> = registry
        .kinds()
        .iter()
        .filter(|known| known.backend.name == backend.name && known.kind.adapter().is_some())
        .collect();
    let chosen =
        args.kind.iter().map(|word| Ok(&find_kind(all.iter().copied(), word)?.kind.id)).collect::<Result<Vec<_>>>()?;
    let kinds: Vec<_> =
        all.iter().copied().filter(|known| chosen.is_empty() || chosen.contains(&&known.kind.id)).collect();
    if args.managed {
        return super::managed::run(&args, &kinds, link).await;
    }
    let connection = connection(args.connection.as_deref(), backend, connection_kinds, link).await?;
    link.context.connections.open(backend, &connection).await?;

    let mut harvest = Harvest::default();
    for known in kinds {
        if let Err(failure) = import_kind(known, &connection, &args, link, &mut harvest).await {
            harvest.fail(format!("no {} was imported", known.kind.id.name()), &failure);
        }
    }
    for id in &args.id {
        if !harvest.seen.contains(id) {
            harvest.fail(format!("--id {id}"), &Failure::invalid("no object has this id"));
        }
    }
    harvest.entries.iter_mut().for_each(|entry| connection_kinds.name_in(&mut entry.spec, &connection));
    if harvest.managed > 0 {
        terminal::note(format!(
            "Left out {} that Bowline already manages, here or in another cluster; see --managed.",
            terminal::count(harvest.managed, "object")
        ));
    }
    args.destination.deliver(harvest.entries, link.named_namespace.as_deref(), registry, harvest.failures).await
}

async fn import_kind(
    known: &Registered,
    connection: &ConnectionRef,
    args: &Args,
    link: &Link,
    harvest: &mut Harvest,
) -> Result<(), Failure> {
    let (kind, Some(adapter)) = (&known.kind.id, known.kind.adapter()) else { return Ok(()) };
    let noun = adapter.traits().noun;
    let spinner = terminal::progress(format!("Listing {}", kind.api.plural), None);
    let session = link.session(known).await?;
    let call = session.call(connection).await?;
    let surveyed = session.survey(call.remote.clone()).await?;
    let mut names = Names::default();
    if !link.detached && link.context.cluster.crd(kind).await? != Crd::Absent {
        link.context.cluster.list(kind, &mut |resource| names.reserve(resource.name())).await?;
    }
    spinner.finish_and_clear();

    let mut wanted = Vec::new();
    for Surveyed { object, ownership, holder } in &surveyed {
        names.expect(&object.title);
        let asked = args.id.contains(&object.id);
        harvest.seen.extend(asked.then(|| object.id.clone()));
        if !asked && !args.id.is_empty() || args.title.as_ref().is_some_and(|title| !title.is_match(&object.title)) {
            continue;
        }
        match ownership {
            Ownership::Protected(by) => {
                terminal::note(format!("Left out the {noun} {:?}, which belongs to {by}.", object.title))
            }
            Ownership::OtherCluster | Ownership::OtherInstall(_) => harvest.managed += 1,
            _ if holder.is_some() => harvest.managed += 1,
            _ => wanted.push(object),
        }
    }
    wanted.sort_by_key(|object| (&object.title, &object.id));

    let bar = terminal::progress(format!("Reading {}", kind.api.plural), Some(wanted.len()));
    let reads = stream::iter(&wanted)
        .map(|object| import_one(adapter.as_ref(), known.kind.tooling(), &call, object, args))
        .buffered(AT_ONCE);
    let results: Vec<_> = reads.inspect(|_| bar.inc(1)).collect().await;
    bar.finish_and_clear();
    for (object, result) in wanted.into_iter().zip(results) {
        match result {
            Ok(Some(Imported { spec, annotations, warnings })) => {
                let name = names.give(kind, &object.title, &object.id);
                harvest.entries.push(Entry {
                    kind: kind.clone(),
                    name,
                    namespace: None,
                    file: None,
                    spec,
                    annotations,
                    notes: warnings,
                });
            }
            Ok(None) => {}
            Err(failure) => {
                harvest.fail(format!("the {noun} {:?}", object.title), &failure.scrubbed(&call.remote.secrets()))
            }
        }
    }
    Ok(())
}

/// `None` if the object is outside the folder asked for.
async fn import_one(
    adapter: &dyn Adapter,
    tooling: &dyn Tooling,
    call: &Call,
    listed: &Observed,
    args: &Args,
) -> Result<Option<Imported>, Failure> {
    let object =
        adapter.read(call, &listed.id).await?.ok_or_else(|| Failure::backend("it was deleted during the import"))?;
    let imported = adapter.import(call, &object).await?;
    Ok(args.admits_folder(tooling, &imported.spec).then_some(imported))
}

async fn connection(
    named: Option<&str>,
    backend: &Backend,
    kinds: &ConnectionKinds,
    link: &Link,
) -> Result<ConnectionRef> {
    if let Some(name) = named {
        return Ok(ConnectionRef::named(name, &link.namespace));
    }
    let default = backend.default_connection.as_ref();
    if default.is_some_and(|default| default.is_configured()) {
        return Ok(ConnectionRef::Default);
    }
    let mut usable = link.connections(backend).await?;
    usable.retain(|each| !matches!(each, ConnectionRef::Namespaced(key) if key.namespace != link.namespace));
    let (kind, namespace) = (kinds.namespaced.name(), &link.namespace);
    match (usable.as_slice(), default) {
        ([only], _) => Ok(only.clone()),
        ([], Some(default)) => bail!(
            "nothing says where the server is; set {} and its credential, or create a {kind} in namespace {namespace}",
            default.endpoint.name
        ),
        ([], None) => {
            bail!("namespace {namespace} has no {kind}; create one, or pass -n with the namespace that has it")
        }
        (several, _) => {
            let name = |each: &ConnectionRef| {
                kinds
                    .object(each)
                    .map(|(kind, key)| if kind.namespaced { key.name } else { format!("cluster/{}", key.name) })
            };
            bail!("pass --connection with one of {}", several.iter().filter_map(name).collect::<Vec<_>>().join(", "))
        }
    }
}
