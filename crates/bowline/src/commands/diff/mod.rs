//! `bowline diff`: what applying manifests would do in the backends.

mod base;
mod names;
mod removal;
mod replay;
mod text;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use bowline_engine::compare::Difference;
use bowline_engine::failure::Class;
use bowline_engine::tooling::KeyOrder;
use bowline_engine::{Call, Failure, Key, KindId, Preview, Resource, Session, reason};
use futures::{StreamExt, stream};
use serde::Serialize;
use serde_json::Value;

use self::base::Sides;
use super::backtest::{self, Window};
use super::link::{AT_ONCE, Link};
use super::report::Format;
use crate::manifest::{Checked, Checker, Diagnostic, Files};
use crate::terminal;

/// The exit status of a diff that could not be made, as with `kubectl diff`.
pub const TROUBLE: u8 = 2;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders, or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The manifests before the change, so that what it removes shows too; may be repeated
    #[arg(long, value_name = "PATH")]
    base: Vec<PathBuf>,
    /// Also warn of a rule's metric that has had no series for 7 days
    #[arg(long)]
    series: bool,
    /// Replay each changed rule on its data source's history, old against new
    #[arg(long)]
    backtest: bool,
    /// How far back --backtest looks
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = backtest::parse_since)]
    since: u64,
    /// Exit with 2 on warnings, conflicts and refusals too
    #[arg(long)]
    strict: bool,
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
    /// The resource would go, and its object with it.
    Delete,
    /// The resource would go, and its object stay.
    Orphan,
    /// The resource would go, and another take its object over.
    HandOver,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    backtest: Option<replay::Comparison>,
    /// The file and the line of `source`.
    #[serde(skip)]
    start: (String, usize),
    #[serde(skip)]
    key_order: KeyOrder,
}

#[derive(Serialize)]
struct Report {
    changes: Vec<Change>,
    problems: Vec<Diagnostic>,
}

impl Report {
    fn status(&self, strict: bool) -> u8 {
        let of_change = |change: &Change| match change.action {
            Action::Unchanged | Action::Skipped => 0,
            Action::Error => TROUBLE,
            Action::Conflict | Action::Refused if strict => TROUBLE,
            _ => 1,
        };
        if self.problems.iter().any(|found| strict || found.problem.is_error()) {
            return TROUBLE;
        }
        self.changes.iter().map(of_change).max().unwrap_or(0)
    }
}

/// What the parts of one diff share.
struct Scene<'a> {
    link: &'a Link,
    sessions: HashMap<&'a KindId, Result<Session, Failure>>,
    since: Instant,
}

impl<'a> Scene<'a> {
    async fn open(link: &'a Link, manifests: impl Iterator<Item = &'a Checked<'a>>) -> Self {
        let mut sessions = HashMap::new();
        for checked in manifests.filter(|checked| checked.kind.kind.adapter().is_some()) {
            if let Entry::Vacant(entry) = sessions.entry(&checked.kind.kind.id) {
                entry.insert(link.session(checked.kind).await);
            }
        }
        Self { link, sessions, since: Instant::now() }
    }

    /// What applying `resource` would do, in the words of the manifest `checked`.
    async fn compare(&self, checked: &Checked<'_>, resource: &Resource, files: &Files) -> Change {
        let preview = match self.sessions.get(&checked.kind.kind.id) {
            Some(Ok(session)) => session.preview_with_cautions(resource, files).await,
            Some(Err(failure)) => Err(failure.clone()),
            None => Ok((Preview::Skipped, Vec::new())),
        };
        change(checked, preview)
    }

    async fn call(&self, checked: &Checked<'_>) -> Result<Call, Failure> {
        Ok(Call { since: self.since, ..self.link.call_for(checked.kind, &checked.resource).await? })
    }
}

pub async fn run(args: Args, link: &Link) -> Result<ExitCode> {
    let context = &link.context;
    if link.detached && context.settings.cluster_id.is_none() {
        bail!("without a cluster, pass --cluster-id: the ids of objects derive from it");
    }
    let Sides { before, after, removed, mut problems } = Sides::read(&args.paths, &args.base, link).await?;
    let mut checker = Checker::new(&context.registry, Some(&context.identity.cluster_id), &link.namespace);
    let (old, new) = (checker.check_all(&before).await.valid, checker.check_all(&after).await);
    problems.extend(new.diagnostics.into_iter().filter(|found| found.problem.is_error()));
    let new = new.valid;

    let scene = Scene::open(link, new.iter().chain(&old)).await;
    let [old_files, files] = [(&before, &old), (&after, &new)].map(|(side, valid)| {
        Files::new(side, &link.namespace, link.cluster().cloned()).with(valid.iter().map(|checked| &checked.resource))
    });
    let bar = terminal::progress("Comparing", Some(new.len()));
    let compare = async |checked: &Checked<'_>| {
        let change = scene.compare(checked, &checked.resource, &files).await;
        bar.inc(1);
        change
    };
    let mut changes: Vec<_> = stream::iter(&new).map(compare).buffered(AT_ONCE).collect().await;
    bar.finish_and_clear();
    let pair = Pair { old: &old, new: &new, old_files: &old_files, files: &files };
    let mut removals = removal::judge(&scene, &removed, &pair, &mut changes).await;
    removals.extend(removal::moves(&scene, &pair, &mut changes).await);
    if args.backtest {
        replay::compare(&scene, &pair, &mut changes, Window::ending_now(args.since)).await;
    }
    changes.extend(removals);
    problems.extend(names::missing(&scene, &pair, args.series).await);

    let report = Report { changes, problems };
    args.output.print(&report, text::render, text::digest)?;
    Ok(ExitCode::from(report.status(args.strict)))
}

/// The valid manifests before and after the change, and the files that each side may name.
struct Pair<'a> {
    old: &'a [Checked<'a>],
    new: &'a [Checked<'a>],
    old_files: &'a Files,
    files: &'a Files,
}

impl Pair<'_> {
    /// The manifest that a resource had before the change.
    fn earlier(&self, kind: &KindId, key: &Key) -> Option<&Checked<'_>> {
        let is_it = |old: &&Checked<'_>| old.resource.name() == key.name && old.resource.namespace() == key.namespace;
        self.old.iter().filter(is_it).rfind(|old| old.kind.kind.id == *kind)
    }
}

fn change(checked: &Checked<'_>, preview: Result<(Preview, Vec<String>), Failure>) -> Change {
    let resource = &checked.resource;
    let change = Change {
        kind: resource.kind.clone(),
        namespace: resource.namespace().to_owned(),
        name: resource.name().to_owned(),
        source: checked.manifest.location(),
        start: checked.manifest.start(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conflict_or_a_refusal_is_trouble_only_when_strict() {
        for (action, expected) in [
            (Action::Unchanged, [0, 0]),
            (Action::Delete, [1, 1]),
            (Action::Wait, [1, 1]),
            (Action::Conflict, [1, 2]),
            (Action::Refused, [1, 2]),
            (Action::Error, [2, 2]),
        ] {
            let changes = vec![Change { action, ..Change::default() }, Change::default()];
            let report = Report { changes, problems: Vec::new() };
            assert_eq!([false, true].map(|strict| report.status(strict)), expected, "{action:?}");
        }
    }
}
