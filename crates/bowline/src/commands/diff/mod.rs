//! `bowline diff`: what applying manifests would do in the backends.

mod text;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use bowline_engine::compare::Difference;
use bowline_engine::failure::Class;
use bowline_engine::tooling::KeyOrder;
use bowline_engine::{Failure, Key, Preview, reason};
use futures::{StreamExt, stream};
use serde::Serialize;
use serde_json::Value;

use super::link::{AT_ONCE, Link};
use crate::manifest::{self, Checked, Checker, Diagnostic, Dialect, Expanded, Files, Origins};
use crate::terminal::{self, Format};

/// The exit status of a diff that could not be made, as with `kubectl diff`.
pub const TROUBLE: u8 = 2;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Create,
    Update,
    Adopt,
    /// A derived resource that nothing would ask for any more.
    Delete,
    Conflict,
    /// The resource would report a failure other than a conflict.
    Refused,
    /// Something that it names does not exist yet, so its content is not known.
    Wait,
    #[default]
    Unchanged,
    /// It is suspended or read-only, or stands for no single remote object.
    Skipped,
    /// The backend could not be asked.
    Error,
}

#[derive(Default, Serialize)]
struct Change {
    kind: String,
    namespace: String,
    name: String,
    source: String,
    action: Action,
    id: Option<String>,
    /// The object that a move would reclaim.
    replaces: Option<String>,
    message: Option<String>,
    differences: Vec<Difference>,
    /// What the update would also do, such as reset a rule's alerts.
    cautions: Vec<String>,
    /// The content of an object to be created.
    body: Option<Value>,
    #[serde(skip)]
    key_order: KeyOrder,
}

#[derive(Serialize)]
struct Report {
    changes: Vec<Change>,
    problems: Vec<Diagnostic>,
}

pub async fn run(args: Args, link: &Link) -> Result<ExitCode> {
    let context = &link.context;
    if link.detached && context.settings.cluster_id.is_none() {
        bail!("without a cluster, pass --cluster-id: the ids of objects derive from it");
    }
    let (mut manifests, mut problems) = manifest::load(&args.paths, Dialect::Kubectl);
    let mut checker = Checker::new(&context.registry, Some(&context.identity.cluster_id), &link.namespace);
    let cluster = (!link.detached).then(|| context.cluster.clone());
    let mut origins = Origins::new(&context.registry, &link.namespace);
    manifests.iter().for_each(|manifest| origins.note(manifest, None));
    let Expanded { manifests: derived, pruned, diagnostics, .. } =
        origins.expand(checker.cluster_id(), cluster.as_ref()).await?;
    manifests.extend(derived);
    let outcome = checker.check_all(&manifests).await;
    problems.extend(diagnostics.into_iter().chain(outcome.diagnostics).filter(|found| found.problem.is_error()));

    let mut sessions = HashMap::new();
    for checked in outcome.valid.iter().filter(|checked| checked.kind.kind.adapter().is_some()) {
        if let Entry::Vacant(entry) = sessions.entry(&checked.kind.kind.id) {
            entry.insert(link.session(checked.kind).await);
        }
    }
    let files =
        Files::new(&manifests, &link.namespace, cluster).with(outcome.valid.iter().map(|checked| &checked.resource));
    let bar = terminal::progress("Comparing", Some(outcome.valid.len()));
    let compare = async |checked: &Checked<'_>| {
        let preview = match sessions.get(&checked.kind.kind.id) {
            Some(Ok(session)) => session.preview_with_cautions(&checked.resource, &files).await,
            Some(Err(failure)) => Err(failure.clone()),
            None => Ok((Preview::Skipped, Vec::new())),
        };
        bar.inc(1);
        change(checked, preview)
    };
    let mut changes: Vec<_> = stream::iter(&outcome.valid).map(compare).buffered(AT_ONCE).collect().await;
    changes.extend(pruned.into_iter().map(|(kind, Key { namespace, name }, source)| Change {
        kind: kind.api.kind,
        namespace,
        name,
        source,
        action: Action::Delete,
        ..Change::default()
    }));
    bar.finish_and_clear();

    let status = if !problems.is_empty() || changes.iter().any(|change| change.action == Action::Error) {
        TROUBLE
    } else {
        u8::from(changes.iter().any(|change| !matches!(change.action, Action::Unchanged | Action::Skipped)))
    };
    args.output.print(&Report { changes, problems }, text::render)?;
    Ok(ExitCode::from(status))
}

fn change(checked: &Checked<'_>, preview: Result<(Preview, Vec<String>), Failure>) -> Change {
    let resource = &checked.resource;
    let change = Change {
        kind: resource.kind.clone(),
        namespace: resource.namespace().to_owned(),
        name: resource.name().to_owned(),
        source: checked.manifest.location(),
        cautions: preview.as_ref().map(|(_, cautions)| cautions.clone()).unwrap_or_default(),
        key_order: checked.kind.kind.tooling().key_order(),
        ..Change::default()
    };
    match preview.map(|(preview, _)| preview) {
        Ok(Preview::Unchanged { id }) => Change { id: Some(id), ..change },
        Ok(Preview::Skipped) => Change { action: Action::Skipped, ..change },
        Ok(Preview::Create { id, body, replaces }) => {
            Change { action: Action::Create, id, replaces, body: Some(body), ..change }
        }
        Ok(Preview::Update { id, differences, adopts, replaces }) => Change {
            action: if adopts { Action::Adopt } else { Action::Update },
            id: Some(id),
            replaces,
            differences,
            ..change
        },
        Ok(Preview::Refused(failure)) => {
            let action = match failure.class {
                Class::Conflict => Action::Conflict,
                _ if failure.reason == reason::DEPENDENCY_NOT_READY => Action::Wait,
                _ => Action::Refused,
            };
            Change { action, message: Some(failure.message), ..change }
        }
        Err(failure) => Change { action: Action::Error, message: Some(failure.message), ..change },
    }
}
