use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::resource::status::Condition;

/// Sources are `namespace/name=id`. One whose id is `bad` cannot be rendered, and `new` has changed.
struct Example {
    sources: Vec<String>,
    objects: Vec<Existing<'static>>,
    removal: Removal,
}

fn parts(text: &str) -> (&str, &str, &str) {
    let (namespace, rest) = text.split_once('/').unwrap();
    let (name, id) = rest.split_once('=').unwrap();
    (namespace, name, id)
}

fn child(text: &str) -> Existing<'static> {
    let (namespace, name, id) = parts(text.to_owned().leak());
    let id = Some(id).filter(|id| !id.is_empty());
    Existing { namespace, name, parent: Parent::This, id, stale: false, deleting: false }
}

impl Derivation for Example {
    type Source = String;
    type Object = Existing<'static>;

    fn kind(&self) -> KindId {
        KindId::config_map()
    }

    fn sources(&self) -> &[String] {
        &self.sources
    }

    fn objects(&self) -> &[Self::Object] {
        &self.objects
    }

    fn wanted<'a>(&'a self, source: &'a String) -> Wanted<'a> {
        let (namespace, name, id) = parts(source);
        Wanted { id, namespace, name: name.to_owned() }
    }

    fn existing<'a>(&'a self, object: &'a Self::Object) -> Existing<'a> {
        *object
    }

    fn metadata(&self, _: &Self::Object) -> ObjectMeta {
        unreachable!("a plan addresses nothing")
    }

    fn create(&self, _: &String, _: &Wanted<'_>) -> Result<Resource, Failure> {
        unreachable!("a plan holds no manifest")
    }

    fn update(&self, source: &String, _: &Self::Object) -> Result<Option<Update>, Failure> {
        match parts(source).2 {
            "bad" => Err(Failure::invalid("bad")),
            id => Ok((id == "new").then(|| Update::Patch(json!({})))),
        }
    }

    fn removal(&self, _: &Self::Object) -> Removal {
        self.removal
    }

    fn stale_annotation(&self) -> &'static str {
        "stale"
    }
}

fn plan(sources: &[&str], objects: &[Existing<'static>], removal: Removal) -> Plan {
    Plan::new(&Example {
        sources: sources.iter().map(ToString::to_string).collect(),
        objects: objects.to_vec(),
        removal,
    })
}

#[test]
fn children_are_created_and_updated_before_any_is_pruned() {
    let objects = [child("a/old=1"), child("a/same=2"), child("a/behind=new")];
    let plan = plan(&["a/same=2", "a/behind=new", "a/missing=3"], &objects, Removal::Prune);
    assert_eq!(plan.writes, [Write::Create(2), Write::Update(2, Update::Patch(json!({}))), Write::Prune(0)]);
}

#[test]
fn what_is_not_this_parents_is_never_written() {
    let objects =
        [Existing { parent: Parent::Nobody, ..child("a/x=new") }, Existing { parent: Parent::Other, ..child("a/y=2") }];
    assert_eq!(plan(&[], &objects, Removal::Prune).writes, []);
    let plan = plan(&["a/x=new", "a/y=2"], &objects, Removal::Prune);
    assert_eq!(plan.writes, []);
    let taken = [Conflict { source: 1, taken_by: Parent::Other }, Conflict { source: 0, taken_by: Parent::Nobody }];
    assert_eq!(plan.conflicts, taken);
}

#[test]
fn a_child_that_cannot_be_rendered_stays_and_stops_no_other() {
    let plan = plan(&["a/x=bad", "a/y=2"], &[child("a/x=bad")], Removal::Prune);
    assert_eq!((plan.writes, plan.failures.len()), (vec![Write::Create(1)], 1));
}

#[test]
fn namespaces_keep_equal_names_and_ids_apart() {
    let plan = plan(&["a/x=1", "b/x=1"], &[child("b/x=1"), child("c/x=1")], Removal::Prune);
    assert_eq!(plan.writes, [Write::Create(0), Write::Prune(1)]);
}

#[test]
fn a_child_without_an_id_is_recognised_by_its_name_once() {
    let plan = plan(&["a/x=1", "a/x=2"], &[child("a/x=")], Removal::Prune);
    assert_eq!(plan.writes, []);
    assert_eq!((plan.present, plan.conflicts), (1, vec![Conflict { source: 1, taken_by: Parent::This }]));
}

#[test]
fn of_a_child_and_its_copy_the_one_in_use_stays() {
    let (original, copy) = (child("a/x=1"), child("a/copy=1"));
    assert_eq!(plan(&["a/x=1"], &[copy, original], Removal::Prune).writes, [Write::Prune(0)]);
    assert_eq!(plan(&["a/x=1"], &[copy, Existing { stale: true, ..original }], Removal::MarkStale).writes, []);
    assert_eq!(plan(&["a/x=1"], &[copy, Existing { deleting: true, ..original }], Removal::Prune).writes, []);
}

#[test]
fn a_kept_child_is_marked_once_and_unmarked_when_it_is_wanted_again() {
    let (fresh, stale) = (child("a/x=1"), Existing { stale: true, ..child("a/y=2") });
    let gone = plan(&[], &[fresh, stale], Removal::MarkStale);
    assert_eq!((gone.writes, gone.stale), (vec![Write::SetStale(0, true)], vec![0, 1]));
    assert_eq!(plan(&["a/y=2"], &[stale], Removal::MarkStale).writes, [Write::SetStale(0, false)]);
    assert_eq!(plan(&[], &[fresh], Removal::Postpone).writes, []);
}

/// A plan that removes `gone` of `children`.
fn pruning(gone: usize, children: usize, removal: Removal) -> Plan {
    let all: Vec<_> = (0..children).map(|n| format!("a/{n}={n}")).collect();
    let objects = all.iter().map(|text| child(text)).collect();
    Plan::new(&Example { sources: all[gone..].to_vec(), objects, removal })
}

fn held(children: impl Iterator<Item = usize>) -> Condition {
    let metadata =
        |n| ObjectMeta { name: Some(format!("web-{n}")), uid: Some(format!("{n}")), ..ObjectMeta::default() };
    brake::condition("ConfigMap", children.map(metadata))
}

#[test]
fn the_brake_trips_on_too_many_prunes_or_too_large_a_share() {
    let cases = [
        (3, 3, Removal::Prune, false),
        (4, 8, Removal::Prune, false),
        (4, 7, Removal::Prune, true),
        (20, 100, Removal::Prune, false),
        (21, 100, Removal::Prune, true),
        (50, 100, Removal::Expire, false),
        (51, 100, Removal::Expire, true),
        (100, 100, Removal::MarkStale, false),
    ];
    for (gone, children, removal, holds) in cases {
        let plan = pruning(gone, children, removal);
        assert_eq!(
            brake::holds(&Resource::default(), &plan, &held(0..gone), 20),
            holds,
            "{removal:?} {gone} of {children}"
        );
    }
}

#[test]
fn a_tripped_brake_holds_until_just_those_children_are_confirmed_or_none_is_left_to_prune() {
    let shown = held(10..100).message;
    assert_eq!(shown, held((10..100).rev()).message);
    let parent = |confirmed: Option<&str>, tripped: Option<&str>| -> Resource {
        let conditions = Vec::from_iter(
            tripped.map(|at| json!({"type": brake::CONDITION, "lastTransitionTime": at, "message": shown})),
        );
        let annotations = confirmed.map(|at| json!({brake::CONFIRMATION: format!("{at} {shown}")}));
        let metadata = serde_json::from_value(json!({"annotations": annotations})).unwrap();
        Resource { metadata, status: json!({"conditions": conditions}), ..Resource::default() }
    };
    let swapped = (10..99).chain([999]);
    let cases: [(_, _, Vec<_>, _); 8] = [
        (None, Some("monday"), vec![10], true),
        (None, Some("monday"), vec![], false),
        (Some("monday"), Some("monday"), (10..100).collect(), false),
        (Some("monday"), Some("monday"), swapped.collect(), true),
        (Some("monday"), Some("monday"), (10..50).collect(), true),
        (Some("monday"), Some("monday"), (9..100).collect(), true),
        (Some("monday"), Some("friday"), (10..100).collect(), true),
        (Some("monday"), None, (10..100).collect(), true),
    ];
    for (confirmed, tripped, gone, holds) in cases {
        let (plan, held) = (pruning(gone.len(), 100, Removal::Prune), held(gone.iter().copied()));
        assert_eq!(
            brake::holds(&parent(confirmed, tripped), &plan, &held, 20),
            holds,
            "{confirmed:?} {tripped:?} {gone:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_wanted_child_is_never_pruned_and_a_taken_name_never_created(
        sources in prop::collection::vec("[ab]/[xyz]=[1-4]", 0..8),
        objects in prop::collection::btree_map("[ab]/[xyz]", "[1-4]?", 0..6),
    ) {
        let objects: Vec<_> = objects.iter().map(|(key, id)| child(&format!("{key}={id}"))).collect();
        let example = Example { sources: sources.clone(), objects: objects.clone(), removal: Removal::Prune };
        let plan = Plan::new(&example);
        let pruned: Vec<_> = plan.prunes().collect();
        for (namespace, _, id) in sources.iter().map(|source| parts(source)) {
            let is_its = |at: &usize| (objects[*at].namespace, objects[*at].id) == (namespace, Some(id));
            let mut its = (0..objects.len()).filter(is_its).peekable();
            prop_assert!(its.peek().is_none() || its.any(|at| !pruned.contains(&at)));
        }
        let mut names: Vec<_> = objects.iter().map(|object| (object.namespace, object.name)).collect();
        for write in &plan.writes {
            if let Write::Create(source) = write {
                let (namespace, name, _) = parts(&sources[*source]);
                prop_assert!(!names.contains(&(namespace, name)));
                names.push((namespace, name));
            }
        }
    }
}
