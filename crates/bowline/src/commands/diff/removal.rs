//! What becomes of the object of each resource that a change removes, or moves to another id.
//!
//! In doubt the answer is `delete`: a reviewer should never be told that an object is safe when it is not.

use bowline_engine::adapter::Naming;
use bowline_engine::controls::{Controls, Mode};
use bowline_engine::{Preview, Resource};
use futures::{StreamExt, stream};

use super::base::Removed;
use super::{Action, Change, Pair, Scene};
use crate::commands::link::AT_ONCE;
use crate::manifest::Checked;

/// One change for each of `removed`. `changes` are those of the new manifests, in their order. One
/// that takes an object over, or replaces it, is corrected.
pub(super) async fn judge(
    scene: &Scene<'_>,
    removed: &[Removed<'_>],
    pair: &Pair<'_>,
    changes: &mut [Change],
) -> Vec<Change> {
    let alone = stream::iter(removed).map(|removed| alone(scene, removed, pair));
    let mut removals: Vec<_> = alone.buffered(AT_ONCE).collect().await;
    for (removal, removed) in removals.iter_mut().zip(removed) {
        let Some(old) = pair.earlier(&removed.kind.kind.id, &removed.key) else { continue };
        let mut peers =
            Vec::from_iter(pair.new.iter().zip(&mut *changes).filter(|(new, _)| new.kind.kind.id == old.kind.kind.id));
        for (new, change) in &mut peers {
            if takes_over(scene, (old, removal), (new, change)).await {
                hand_over(scene, (old, removal), (new, change), pair).await;
                break;
            }
        }
        // Nobody can give a derived resource an id.
        let id = removal.id.clone().filter(|_| !removed.is_derived);
        let created =
            peers.iter_mut().filter(|(_, it)| it.action == Action::Create && removal.action == Action::Delete);
        let mut renamed = created.filter_map(|(new, change)| {
            Some((old.review().renaming(old.subject(), id.as_deref(), new.subject())?, change))
        });
        if let Some((caution, change)) = renamed.next() {
            removal
                .cautions
                .push(format!("this looks like a rename to {}/{}: {caution}", change.namespace, change.name));
        }
    }
    removals
}

/// One change for each object that a resource on both sides leaves for another. `changes` are those
/// of the new manifests, in their order, and learn what they replace.
pub(super) async fn moves(scene: &Scene<'_>, pair: &Pair<'_>, changes: &mut [Change]) -> Vec<Change> {
    let each = stream::iter(pair.new.iter().zip(changes)).map(|(new, change)| left_behind(scene, pair, new, change));
    each.buffered(AT_ONCE).collect::<Vec<_>>().await.into_iter().flatten().collect()
}

async fn left_behind(scene: &Scene<'_>, pair: &Pair<'_>, new: &Checked<'_>, change: &mut Change) -> Option<Change> {
    let adapter = new.kind.kind.adapter()?;
    let old = pair.earlier(&new.kind.kind.id, &new.resource.key())?;
    let mut message = "the resource moves to another object, and this one is deleted".to_owned();
    // In a cluster, the resource's status has told already.
    if scene.link.detached && change.id.is_some() && (old.claim != new.claim || old.resource.spec != new.resource.spec)
    {
        let found = scene.compare(old, &old.resource, pair.old_files).await;
        match found.action {
            Action::Create => message += "; the backend has no such object now",
            Action::Error => (change.action, change.message) = (Action::Error, found.message),
            _ => {}
        }
        change.replaces = found.id;
        if adapter.traits().naming == Naming::Client && old.claim != new.claim {
            change.replaces.get_or_insert_with(|| asked_id(scene, old));
            // With no status, the old object was found by its mark. The operator would not stay with it.
            let id = Some(asked_id(scene, new));
            if change.id == change.replaces && change.id != id {
                *change = Change {
                    action: Action::Create,
                    id,
                    replaces: change.replaces.take(),
                    ..super::change(new, Ok((Preview::Skipped, Vec::new())))
                };
            }
        }
        change.replaces.take_if(|id| change.id.as_ref() == Some(id));
    }
    let id = change.replaces.clone()?;
    let mut controls = Controls::of(&new.resource, &scene.link.context.settings);
    adapter.controls(&new.resource, &mut controls);
    let (action, message) = if controls.keeps() {
        (Action::Orphan, "the resource moves to another object, and this one stays, as reclaimPolicy is Orphan".into())
    } else {
        (Action::Delete, message)
    };
    let cautions = Vec::from_iter(old.review().renaming(old.subject(), Some(&id), new.subject()));
    let blank = super::change(new, Ok((Preview::Skipped, cautions)));
    Some(Change { action, id: Some(id), message: Some(message), ..blank })
}

/// The id that a resource asks for or derives, if its kind lets the client choose.
fn asked_id(scene: &Scene<'_>, checked: &Checked<'_>) -> String {
    match &checked.claim {
        // A claim that only holds within a namespace starts with that.
        Some(claim) => claim.split_once('/').map_or(claim.as_str(), |(_, id)| id).to_owned(),
        None => scene.link.context.identity.derive_id(checked.kind.kind.id.name(), &checked.resource.key()),
    }
}

/// What would happen if no other resource wanted the object.
async fn alone(scene: &Scene<'_>, Removed { kind, key, start, written, .. }: &Removed<'_>, pair: &Pair<'_>) -> Change {
    let mut change = Change {
        kind: kind.kind.id.name().to_owned(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        source: format!("{}:{}", start.0, start.1),
        start: start.clone(),
        action: Action::Delete,
        ..Change::default()
    };
    let Some(adapter) = kind.kind.adapter() else {
        let message =
            "it stands for no single remote object; whatever it derives, here or from other files, may go with it";
        return Change { message: Some(message.to_owned()), ..change };
    };
    let reason_to_stay = |resource: &Resource| {
        let mut controls = Controls::of(resource, &scene.link.context.settings);
        adapter.controls(resource, &mut controls);
        controls.keeps().then_some(match controls.mode {
            Mode::Suspended => "the resource is suspended",
            Mode::ReadOnly => "the resource only reads it",
            Mode::Managed | Mode::Paused => "reclaimPolicy is Orphan",
        })
    };
    // The policy that counts is the one that the resource has in the cluster when it is deleted.
    let live = match scene.link.cluster() {
        Some(cluster) => match cluster.get(&kind.kind.id, key).await {
            Ok(live) => live,
            Err(failure) => {
                return Change { message: Some(format!("its policy is not known: {}", failure.message)), ..change };
            }
        },
        None => None,
    };
    let mut stays = live.as_ref().or(written.as_ref()).and_then(reason_to_stay).map(str::to_owned);
    if written.as_ref().is_some_and(|written| reason_to_stay(written).is_some() != stays.is_some()) {
        change
            .cautions
            .push("the resource in the cluster has another policy than its manifest, and that counts".to_owned());
    }
    change.id = live.as_ref().and_then(|live| live.status["remote"]["id"].as_str()).map(str::to_owned);
    if let Some(old) = pair.earlier(&kind.kind.id, key).filter(|_| change.id.is_none()) {
        let found = scene.compare(old, &old.resource, pair.old_files).await;
        match found.action {
            Action::Create => change.message = Some("the backend has no such object now".to_owned()),
            Action::Conflict if !scene.link.detached => stays = Some("it is not this resource's".to_owned()),
            _ => change.id = found.id,
        }
    }
    match stays {
        Some(reason) => {
            Change { action: Action::Orphan, message: Some(format!("the object stays, as {reason}")), ..change }
        }
        None => change,
    }
}

/// Whether `new` names the object of `old`, on the same server, and could take it.
async fn takes_over(
    scene: &Scene<'_>,
    (old, removal): (&Checked<'_>, &Change),
    (new, change): (&Checked<'_>, &Change),
) -> bool {
    let is_named = [&new.claim, &change.id]
        .into_iter()
        .flatten()
        .any(|name| [&old.claim, &removal.id].contains(&&Some(name.clone())));
    let could_take = matches!(change.action, Action::Conflict | Action::Adopt | Action::Update | Action::Unchanged);
    if !(is_named && could_take && removal.id.is_some()) {
        return false;
    }
    let calls = (scene.call(old).await, scene.call(new).await);
    matches!(calls, (Ok(old), Ok(new)) if old.remote.address() == new.remote.address())
}

async fn hand_over(
    scene: &Scene<'_>,
    (old, removal): (&Checked<'_>, &mut Change),
    (new, change): (&Checked<'_>, &mut Change),
    pair: &Pair<'_>,
) {
    let is_kept = removal.action == Action::Orphan;
    removal.action = Action::HandOver;
    removal.message = Some(format!("the object stays, and {} takes it over", new.resource.key()));
    if !is_kept {
        removal.cautions.push(
            "apply before you prune: if this resource goes first, the object is deleted and made again".to_owned(),
        );
    }
    // The old resource still holds the object, so only under its name does the new spec get compared.
    if change.action == Action::Conflict && old.resource.namespace() == new.resource.namespace() {
        let mut in_its_place = new.resource.clone();
        in_its_place.metadata.name.clone_from(&old.resource.metadata.name);
        *change = scene.compare(new, &in_its_place, pair.files).await;
    }
    if !matches!(change.action, Action::Refused | Action::Wait | Action::Error) {
        (change.action, change.id) = (Action::Adopt, removal.id.clone());
        change.message = Some(format!("it takes the object over from {}, once that is gone", old.resource.key()));
    }
}
