//! Compares the backends and the clusters with the model, once the operators have had their time.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use bowline_testbed::wait::PATIENCE;

use super::{
    Rig,
    backends::{Kind, Stored},
    mistakes,
    model::{Fate, Fault, Model, Role},
    site::{SOURCE, Site},
};

type Findings = Vec<(Fault, String)>;

/// Waits until nothing is amiss. Whatever still is when patience runs out is a fault.
pub async fn run(rig: &mut Rig) {
    let started = Instant::now();
    let mut findings = loop {
        rig.supervise().await;
        let mut findings = {
            let model = rig.model.lock();
            let objects: Vec<_> = Kind::ALL.into_iter().flat_map(|kind| rig.backends.list(kind)).collect();
            [compare(&model, &objects), misplaced(&model, &rig.backends.misplaced())].concat()
        };
        for site in &rig.sites {
            mistakes::confirm_brake(rig, site).await;
            findings.extend(terminating(site).await);
        }
        if findings.is_empty() || started.elapsed() > PATIENCE {
            break findings;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    };
    for site in &rig.sites {
        for log in site.replicas.iter().map(|replica| replica.log()) {
            let panics = log.lines().filter(|line| line.contains("panicked at"));
            findings.extend(panics.map(|line| (Fault::Panic, format!("{}: {line}", site.name))));
        }
    }
    rig.model.lock().faults.extend(findings);
}

fn compare(model: &Model, objects: &[Stored]) -> Findings {
    let mut findings = Findings::new();
    for original in &model.foreign {
        let now = objects.iter().find(|object| (object.kind, &object.id) == (original.kind, &original.id));
        if now != Some(original) {
            let fault = if now.is_some() { Fault::WrongWrite } else { Fault::WrongDelete };
            findings.push((fault, format!("a person's {original:?} is now {now:?}")));
        }
    }
    let mut held: BTreeMap<usize, Vec<&Stored>> = BTreeMap::new();
    for object in objects {
        match model.asker(object) {
            Some(asker) => held.entry(asker.number).or_default().push(object),
            None if model.foreign.iter().any(|it| (it.kind, &it.id) == (object.kind, &object.id)) => {}
            None => findings.push((Fault::Leak, format!("nobody asked for {object:?}"))),
        }
    }
    // For each contested object, whether any of its live contenders has it.
    let mut contests: BTreeMap<(Kind, usize), bool> = BTreeMap::new();
    for resource in &model.resources {
        let objects = held.get(&resource.number).map_or(&[][..], Vec::as_slice);
        if let (Role::Contender(slot), Fate::Live) = (resource.role, resource.fate) {
            *contests.entry((resource.kind, slot)).or_default() |= !objects.is_empty();
        }
        let fault = match (resource.fate, resource.role, objects) {
            (Fate::Live, Role::Plain | Role::Keeper | Role::Mover | Role::Derived | Role::Ballast, []) => {
                Fault::OutOfSync
            }
            (_, _, []) => continue,
            (Fate::Deleted, ..) => Fault::Leak,
            (_, _, [_, _, ..]) | (_, Role::Squatter, _) => Fault::Duplicate,
            (Fate::Live, _, [object]) if object.title != resource.title() => Fault::OutOfSync,
            (_, _, [_]) => continue,
        };
        let has: Vec<_> = objects.iter().map(|object| (&object.id, &object.title)).collect();
        findings.push((fault, format!("{resource} has {has:?}")));
    }
    let unheld = contests.into_iter().filter(|(_, held)| !held);
    findings.extend(
        unheld.map(|((kind, slot), _)| (Fault::OutOfSync, format!("no live contender has the {kind:?} {slot}"))),
    );
    findings
}

/// The objects in the wrong Grafanas that have outlived their resource.
fn misplaced(model: &Model, objects: &[Stored]) -> Findings {
    let askers = objects.iter().filter_map(|object| Some((model.asker(object)?, &object.id)));
    let gone = askers.filter(|(asker, _)| asker.fate == Fate::Deleted && !model.is_name_in_use(asker));
    gone.map(|(asker, id)| (Fault::Leak, format!("{asker} has {id} in a wrong Grafana"))).collect()
}

/// The resources and namespaces that are still being deleted.
async fn terminating(site: &Site) -> Findings {
    let mut findings = Findings::new();
    for (api_version, kind) in
        Kind::ALL.map(Kind::names).into_iter().chain([("v1", "Namespace"), ("bowline.dev/v1alpha1", SOURCE)])
    {
        for object in site.sandbox.within("").list(api_version, kind).await {
            let metadata = &object["metadata"];
            if !metadata["deletionTimestamp"].is_null() {
                let (namespace, name, conditions) =
                    (&metadata["namespace"], &metadata["name"], &object["status"]["conditions"]);
                findings
                    .push((Fault::StuckFinalizer, format!("{} {kind} {namespace}/{name}: {conditions}", site.name)));
            }
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::{
        super::model::tests::{model, stored},
        *,
    };

    #[test]
    fn each_kind_of_fault_is_found() {
        let mut model = model(&[Fate::Live, Fate::Deleted, Fate::Kept]);
        model.foreign.push(stored("theirs"));
        let faults = |titles: &[&str]| {
            let objects: Vec<_> = titles.iter().map(|title| stored(title)).collect();
            compare(&model, &objects).into_iter().map(|(fault, _)| fault).collect::<Vec<_>>()
        };
        assert_eq!(faults(&["theirs", "chaos_0_1", "chaos_2_1"]), []);
        assert_eq!(faults(&["chaos_0_1"]), [Fault::WrongDelete]);
        assert_eq!(faults(&["theirs"]), [Fault::OutOfSync]);
        assert_eq!(faults(&["theirs", "chaos_0_0"]), [Fault::OutOfSync]);
        assert_eq!(faults(&["theirs", "chaos_0_1", "chaos_0_0"]), [Fault::Duplicate]);
        assert_eq!(faults(&["theirs", "chaos_0_1", "chaos_1_1"]), [Fault::Leak]);
    }
}
