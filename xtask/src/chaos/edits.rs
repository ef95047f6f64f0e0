//! What users do: to resources in the clusters, and to objects in the backends' UIs.
//!
//! The model learns of a deletion before the API server does, so the judge is never behind.

use serde_json::json;

use super::{
    Rig,
    backends::{DERIVE, Kind},
    model::{Fate, Resource, Role},
    site::insist,
};

/// The number of live resources, in both clusters together, around which the run hovers.
const POPULATION: usize = 120;
/// Contested objects of each kind.
const SLOTS: usize = 2;
const MOST_FOREIGN: usize = 30;

/// Makes one operation.
pub async fn random(rig: &mut Rig) -> anyhow::Result<()> {
    let live = live(rig, |it| it.role != Role::Ballast);
    // Half the time the newest, whose first reconcile is likely still under way.
    let among = if rig.random.bool() { live.len().saturating_sub(4) } else { 0 };
    let (dice, crowded) = (rig.random.u8(..100), rig.random.usize(..POPULATION * 2) < live.len());
    let Some(mut resource) = rig.random.choice(&live[among..]).cloned() else { return create_any(rig).await };
    match (dice, resource.role) {
        (0..50, _) if !crowded => create_any(rig).await,
        (0..2, Role::Plain) => rip_out(rig, &resource).await,
        (2..8, Role::Plain) => recreate(rig, resource).await,
        (0..30, Role::Derived) => withdraw(rig, &resource, dice < 15).await,
        (0..50, _) => delete(rig, &resource, "resources deleted").await,
        (50..65, Role::Plain | Role::Derived) if tamper(rig, &resource) => Ok(()),
        (50..70, Role::Keeper) => {
            (resource.orphan, resource.has_orphaned) = (!resource.orphan, true);
            update(rig, resource, "reclaim policies changed").await
        }
        (50..80, Role::Mover) => {
            resource.moves += 1;
            update(rig, resource, "objects moved to another id").await
        }
        // A rule with another name is another rule, so its query changes instead.
        (_, Role::Derived) if resource.kind == Kind::AlertRule => {
            resource.moves += 1;
            update(rig, resource, "resources edited").await
        }
        _ => {
            resource.revision += 1;
            update(rig, resource, "resources edited").await
        }
    }
}

pub fn live(rig: &Rig, wanted: impl Fn(&Resource) -> bool) -> Vec<Resource> {
    rig.model.lock().resources.iter().filter(|it| it.fate == Fate::Live && wanted(it)).cloned().collect()
}

async fn create_any(rig: &mut Rig) -> anyhow::Result<()> {
    let site = rig.random.usize(..rig.sites.len());
    // By its number, so that the same name in the other cluster has the same kind.
    let kind = Kind::ALL[rig.sites[site].names % Kind::ALL.len()];
    let role = match rig.random.u8(..100) {
        0..12 => Role::Keeper,
        12..27 => Role::Mover,
        27..45 => Role::Contender(rig.random.usize(..SLOTS)),
        45..50 => Role::Squatter,
        50..70 => Role::Derived,
        _ => Role::Plain,
    };
    create(rig, site, kind, if kind.suits(role) { role } else { Role::Plain }).await
}

pub async fn create(rig: &mut Rig, site: usize, kind: Kind, role: Role) -> anyhow::Result<()> {
    let place = &mut rig.sites[site];
    place.names += 1;
    let orphan = role == Role::Keeper && rig.random.bool();
    // The default connection gets pointed at the wrong server. What a kept or a contested object
    // should then do there is a matter of taste, so those keep off it.
    let own_connection = match role {
        Role::Ballast => false,
        Role::Plain | Role::Mover => rig.random.bool(),
        Role::Keeper | Role::Contender(_) | Role::Squatter | Role::Derived => true,
    };
    let choices = if role == Role::Ballast { 1 } else { place.namespaces.len() };
    let resource = Resource {
        number: rig.model.lock().resources.len(),
        site,
        kind,
        namespace: place.namespaces[rig.random.usize(..choices)].clone(),
        name: format!("r{}", place.names),
        role,
        fate: Fate::Live,
        revision: 1,
        moves: 0,
        orphan,
        has_orphaned: orphan,
        own_connection,
    };
    rig.model.lock().resources.push(resource.clone());
    update(rig, resource, "resources created").await
}

/// Gives each cluster one more lasting object than the brake lets go unasked.
pub async fn add_ballast(rig: &mut Rig) -> anyhow::Result<()> {
    for site in (0..rig.sites.len()).flat_map(|site| [site; 4]) {
        create(rig, site, Kind::Dashboard, Role::Ballast).await?;
    }
    Ok(())
}

async fn update(rig: &Rig, resource: Resource, what: &'static str) -> anyhow::Result<()> {
    let (sandbox, manifest, number) = (&rig.sites[resource.site].sandbox, resource.manifest(), resource.number);
    rig.model.lock().note(what, &resource);
    rig.model.lock().resources[number] = resource;
    insist(async || sandbox.try_apply_value(&manifest).await).await??;
    Ok(())
}

fn doom(rig: &Rig, resource: &Resource) {
    rig.model.lock().resources[resource.number].fate = if resource.orphan { Fate::Kept } else { Fate::Deleted };
}

pub async fn delete(rig: &Rig, resource: &Resource, what: &'static str) -> anyhow::Result<()> {
    doom(rig, resource);
    rig.model.lock().note(what, resource);
    let object = rig.sites[resource.site].object(resource);
    insist(async || object.call("DELETE", "", None).await).await??;
    Ok(())
}

/// Takes a rule or a dashboard out of its object, or the object out of its source's selection.
async fn withdraw(rig: &Rig, resource: &Resource, by_label: bool) -> anyhow::Result<()> {
    let (what, patch) = match resource.kind {
        _ if by_label => ("objects that a source no longer selects", json!({"metadata": {"labels": {DERIVE: null}}})),
        Kind::Dashboard => ("rules and dashboards taken out of their object", json!({"data": null})),
        _ => ("rules and dashboards taken out of their object", json!({"spec": {"groups": []}})),
    };
    doom(rig, resource);
    rig.model.lock().note(what, resource);
    let object = rig.sites[resource.site].object(resource);
    insist(async || object.try_patch(patch.clone()).await).await??;
    Ok(())
}

/// Deletes a resource and strips its finalizer, which leaves its object to the sweep.
async fn rip_out(rig: &Rig, resource: &Resource) -> anyhow::Result<()> {
    delete(rig, resource, "resources deleted and their finalizer stripped").await?;
    let object = rig.sites[resource.site].object(resource);
    match insist(async || object.try_patch(json!({"metadata": {"finalizers": null}})).await).await? {
        Err(refusal) if refusal.status != 404 => Err(refusal.into()),
        _ => Ok(()),
    }
}

/// Puts a new resource in the place of one that has just been ripped out.
async fn recreate(rig: &Rig, old: Resource) -> anyhow::Result<()> {
    rip_out(rig, &old).await?;
    let new = Resource { number: rig.model.lock().resources.len(), ..old };
    rig.model.lock().resources.push(new.clone());
    update(rig, new, "names used again at once").await
}

/// Edits, deletes or copies a resource's object in the backend. False if it cannot yet.
fn tamper(rig: &mut Rig, resource: &Resource) -> bool {
    let mut model = rig.model.lock();
    let objects = rig.backends.list(resource.kind);
    let Some(object) = objects.iter().find(|object| object.title == resource.title()) else { return false };
    let dice = rig.random.u8(..3);
    if let Some(copy) = (dice == 0 && model.foreign.len() < MOST_FOREIGN).then(|| rig.backends.copy(object)).flatten() {
        model.foreign.push(copy);
        model.note("objects copied in a UI, mark and all", resource);
    } else if dice == 1 {
        rig.backends.remove(object);
        model.note("objects deleted in a UI", resource);
    } else if !rig.backends.may_retitle(object) {
        return false;
    } else {
        rig.backends.retitle(object, &Resource { revision: 0, ..resource.clone() }.title());
        model.note("objects edited in a UI", resource);
    }
    true
}

/// Deletes a namespace with all that is in it, connections included, and opens another.
pub async fn delete_namespace(rig: &mut Rig, site: usize) -> anyhow::Result<()> {
    let place = &mut rig.sites[site];
    // Never the first, which is the anchor.
    let name = place.namespaces.remove(rig.random.usize(1..place.namespaces.len()));
    let namespace = place.sandbox.object("v1", "Namespace", &name);
    for resource in live(rig, |it| it.site == site && it.namespace == name) {
        doom(rig, &resource);
    }
    rig.model.lock().note("namespaces deleted", format!("{} {name}", rig.sites[site].name));
    insist(async || namespace.call("DELETE", "", None).await).await??;
    rig.sites[site].doomed.push(namespace);
    rig.sites[site].add_namespace().await
}

pub async fn delete_everything(rig: &Rig) -> anyhow::Result<()> {
    for resource in live(rig, |_| true) {
        delete(rig, &resource, "resources deleted at the end").await?;
    }
    Ok(())
}
