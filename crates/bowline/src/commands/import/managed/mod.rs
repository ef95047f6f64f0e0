//! `bowline import <backend> --managed`: each resource's own manifest, with what was edited in the backend.

mod merge;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use bowline_engine::compare::scrub_value;
use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::Crd;
use bowline_engine::record::Record;
use bowline_engine::registry::Registered;
use bowline_engine::upkeep::{Forms, Inlined};
use bowline_engine::{Adapter, Failure, Key, KindId, Resource, Session};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use self::merge::{Distance, merge};
use super::remote::Args;
use crate::commands::link::{AT_ONCE, Link};
use crate::commands::servers;
use crate::manifest::Manifest;
use crate::terminal;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The most fields that a note names.
const MAX_NAMED: usize = 8;

/// A resource with the edits to its object.
struct Revised {
    resource: Resource,
    /// The ConfigMap, its key and the text, if the edit belongs there.
    stored: Option<(Key, String, Value)>,
    notes: Vec<String>,
    /// What differs that no spec could say.
    left: Distance,
}

pub(super) async fn run(args: &Args, kinds: &[&Registered], link: &Link) -> Result<ExitCode> {
    anyhow::ensure!(!link.detached, "--managed needs the cluster that has the resources");
    let (mut manifests, mut stored, mut failures, mut seen) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0, Vec::new());
    let mut fail = |message: String| {
        failures += 1;
        terminal::note(format!("error: {message}"));
    };
    for known in kinds {
        let (name, Some(adapter)) = (known.kind.id.name(), known.kind.adapter()) else { continue };
        let (session, holders) = match holders(args, known, link).await {
            Ok(found) => found,
            Err(failure) => {
                fail(format!("no {name} was imported: {failure}"));
                continue;
            }
        };
        let revisions = stream::iter(&holders)
            .map(|(resource, record)| revise(args, known, adapter.as_ref(), &session, resource, record));
        let revisions: Vec<_> = revisions.buffered(AT_ONCE).collect().await;
        for ((resource, record), revised) in holders.iter().zip(revisions) {
            let label = format!("{name} {}", resource.key());
            seen.push(record.id.clone());
            match revised {
                Err(failure) => fail(format!("{label}: {failure}")),
                Ok(None) => {}
                Ok(Some(revised)) => {
                    revised.notes.iter().for_each(|note| terminal::note(format!("{label}: {note}")));
                    if !revised.left.is_empty() {
                        fail(format!(
                            "{label}: its manifest cannot say what the backend has in {}",
                            listed(&revised.left)
                        ));
                    }
                    if let Some((config_map, key, text)) = revised.stored {
                        stored.entry(config_map).or_default().push((key, text));
                    }
                    manifests.push(manifest(
                        &known.kind.id,
                        revised.resource,
                        adapter.traits().create_attempt_annotation,
                    ));
                }
            }
        }
    }
    args.id
        .iter()
        .filter(|id| !seen.contains(id))
        .for_each(|id| fail(format!("--id {id}: no resource here holds an object with this id")));
    for (key, texts) in stored {
        match config_map(link, &key, texts).await {
            Ok(config_map) => manifests.push(config_map),
            Err(failure) => fail(format!("ConfigMap {key}: {failure}")),
        }
    }
    args.destination.deliver_whole(manifests, &link.context.registry, failures).await
}

/// The resources that hold an object, as far as the flags can tell without reading that.
async fn holders(args: &Args, known: &Registered, link: &Link) -> Result<(Session, Vec<(Resource, Record)>), Failure> {
    let (cluster, kind, mut holders) = (&link.context.cluster, &known.kind.id, Vec::new());
    let connection: Option<ConnectionRef> =
        args.connection.as_deref().map(|name| servers::from_flag(name, &link.namespace));
    let is_asked = |resource: &Resource, record: &Record| {
        link.named_namespace.as_deref().is_none_or(|namespace| namespace == resource.namespace())
            && (args.id.is_empty() || args.id.contains(&record.id))
            && connection.as_ref().is_none_or(|connection| *connection == record.connection)
    };
    if cluster.crd(kind).await? != Crd::Absent {
        let mut add = |resource: Resource| {
            if let Some(record) = Record::of(&resource.status).filter(|it| it.is_held() && is_asked(&resource, it)) {
                holders.push((resource, record));
            }
        };
        cluster.list(kind, &mut add).await?;
    }
    Ok((link.session(known).await?, holders))
}

/// `None` if the filters leave the object out.
async fn revise(
    args: &Args,
    known: &Registered,
    adapter: &dyn Adapter,
    session: &Session,
    resource: &Resource,
    record: &Record,
) -> Result<Option<Revised>, Failure> {
    let call = session.call(&record.connection).await?;
    let revision = async {
        let gone =
            || Failure::backend(format!("its {} is not in the backend; see bowline status", adapter.traits().noun));
        let object = adapter.read(&call, &record.id).await?.ok_or_else(gone)?;
        if args.title.as_ref().is_some_and(|title| !title.is_match(&object.title)) {
            return Ok(None);
        }
        let mut live = adapter.import(&call, &object).await?.spec;
        if !args.admits_folder(known.kind.tooling(), &live) {
            return Ok(None);
        }
        let now = session.compare(&call, resource, &object).await?;
        let mut revised =
            Revised { resource: resource.clone(), stored: None, notes: Vec::new(), left: Distance::new() };
        let changed: Distance = now.differences.into_iter().map(|difference| difference.path).collect();
        // What the server rewrote when it was stored is nobody's edit.
        let is_applied = resource.status["observedGeneration"].as_i64() == resource.metadata.generation
            && bowline_engine::status::is_true(&resource.status, "Ready");
        if changed.is_empty() || (is_applied && record.vouches_for(&object)) {
            return Ok(Some(revised));
        }
        scrub_value(&mut live, &now.secrets);
        let mut forms = Forms::new(resource.spec.clone(), live, changed.iter().cloned().collect());
        adapter.upkeep().align(&mut forms);
        let measure = async |spec: &Value| {
            let compared =
                session.compare(&call, &Resource { spec: spec.clone(), ..resource.clone() }, &object).await.ok()?;
            Some(compared.differences.into_iter().map(|difference| difference.path).collect())
        };
        let (spec, left) = merge(forms.own, &forms.live, measure).await;
        let invalid = || Failure::invalid("no valid spec says what the backend has; see bowline diff");
        let left = left.ok_or_else(invalid)?;
        revised.resource.spec = spec;
        let rest = session.compare(&call, &revised.resource, &object).await?.differences;
        revised.left = rest.iter().filter(|it| adapter.decides(it)).map(|it| it.path.clone()).collect();
        revised.notes = forms.notes;
        revised.notes.insert(0, format!("edited in the backend: {}", listed(&changed)));
        let harmless = &left - &revised.left;
        revised.notes.extend(
            (!harmless.is_empty())
                .then(|| format!("left out, and not known to decide behaviour: {}", listed(&harmless))),
        );
        let parent = resource.metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true));
        revised
            .notes
            .extend(parent.map(|it| format!("it is derived from {} {}, so make the change there", it.kind, it.name)));
        revised.stored = forms.inlined.and_then(|inlined| put_back(inlined, resource, &mut revised.resource.spec));
        Ok(Some(revised))
    };
    revision.await.map_err(|failure: Failure| failure.scrubbed(&call.remote.secrets()))
}

/// Gives `spec` its reference again, and says which text belongs where.
fn put_back(
    Inlined { text, reference }: Inlined,
    resource: &Resource,
    spec: &mut Value,
) -> Option<(Key, String, Value)> {
    let (fields, named) = (spec.as_object_mut()?, &resource.spec[reference]);
    let (name, key) = (named["name"].as_str()?, named["key"].as_str()?);
    let text = fields.remove(text)?;
    fields.insert(reference.to_owned(), named.clone());
    Some((Key::new(resource.namespace(), name), key.to_owned(), text))
}

/// The whole ConfigMap, since applying a part of one removes its other keys.
async fn config_map(link: &Link, key: &Key, texts: Vec<(String, Value)>) -> Result<Manifest, Failure> {
    let kind = KindId::config_map();
    let mut found =
        link.context.cluster.get(&kind, key).await?.ok_or_else(|| Failure::waiting("it no longer exists"))?;
    let mut data = found.data.as_object().cloned().unwrap_or_default();
    found
        .binary_data
        .as_object_mut()
        .into_iter()
        .for_each(|binary| binary.retain(|key, _| texts.iter().all(|(ours, _)| ours != key)));
    data.extend(texts);
    Ok(manifest(&kind, Resource { data: data.into(), ..found }, ""))
}

/// What an author writes of a resource. `own_annotation` is one that the operator sets.
fn manifest(kind: &KindId, mut resource: Resource, own_annotation: &str) -> Manifest {
    let stored = std::mem::take(&mut resource.metadata);
    let mut annotations = stored.annotations.unwrap_or_default();
    annotations.retain(|key, _| key != LAST_APPLIED && key != own_annotation);
    (resource.metadata.name, resource.metadata.namespace, resource.metadata.labels) =
        (stored.name, stored.namespace, stored.labels);
    resource.metadata.annotations = Some(annotations).filter(|annotations| !annotations.is_empty());
    // The API server has filled this default in.
    resource
        .spec
        .as_object_mut()
        .into_iter()
        .for_each(|spec| spec.retain(|key, value| key != "reclaimPolicy" || value != "Delete"));
    let (api_version, kind) = (kind.api.api_version.clone(), kind.name().to_owned());
    Manifest::made(json!(Resource { api_version, kind, status: Value::Null, ..resource }))
}

fn listed(paths: &Distance) -> String {
    let named = paths.iter().take(MAX_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
    if paths.len() > MAX_NAMED { format!("{named} and {} more", paths.len() - MAX_NAMED) } else { named }
}
