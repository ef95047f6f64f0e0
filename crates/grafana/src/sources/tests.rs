use std::collections::BTreeMap;
use std::sync::Arc;

use bowline_engine::derive::{self, Write};
use bowline_engine::{Key, Resource};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::child::{self, Child};
use super::plan::{Plan, Problem, Surroundings};
use super::prune::Pruning;
use super::source::Source;
use super::world::{Feed, Object, Server, World};
use super::{ObjectId, Part};
use crate::scope::Scope;

fn source(name: &str, year: u32, spec: Value) -> Source {
    let metadata = json!({"name": name, "uid": name, "creationTimestamp": format!("{year}-01-01T00:00:00Z")});
    Source::read(serde_json::from_value(json!({"metadata": metadata, "spec": spec})).unwrap())
}

fn all_rules() -> Source {
    source("all", 2020, json!({"prometheusRules": {}}))
}

fn object(rules: &[Value]) -> Resource {
    let metadata = json!({"namespace": "shop", "name": "alerts", "uid": "u", "labels": {"team": "shop"}});
    serde_json::from_value(json!({"metadata": metadata, "spec": {"groups": [{"name": "g", "rules": rules}]}})).unwrap()
}

fn alert(name: &str, severity: &str, expr: &str) -> Value {
    json!({"alert": name, "expr": expr, "labels": {"severity": severity}})
}

fn plan(source: &Source, rules: &[Value], children: &[Child]) -> Plan {
    let around = Surroundings { cluster_id: "prod", default_scope: &Scope::default(), links: &BTreeMap::new() };
    Plan::new(source, Part::Rules, &object(rules), children, &around)
}

/// The children once `plan` has been carried out.
fn stored(plan: &Plan) -> Vec<Child> {
    let store = |wanted: &Resource| {
        let mut wanted = wanted.clone();
        wanted.metadata.uid = wanted.metadata.name.clone();
        Child::read(Part::Rules, &wanted).unwrap()
    };
    let mut children: Vec<_> = plan.wanted.iter().map(store).collect();
    children.sort_by(|a, b| a.name.cmp(&b.name));
    children
}

fn name_of<'a>(plan: &'a Plan, expr: &str) -> &'a str {
    plan.wanted.iter().find(|wanted| wanted.spec["expr"] == expr).unwrap().name()
}

#[test]
fn a_rule_keeps_its_child_through_an_edit_of_its_query_or_its_labels() {
    let before = plan(&all_rules(), &[alert("Disk", "critical", "a > 9"), alert("Disk", "warning", "a > 8")], &[]);
    let edited = [alert("Disk", "info", "a > 7"), alert("Disk", "warning", "a > 6"), alert("Disk", "page", "a > 9")];
    let after = plan(&all_rules(), &edited[1..], &stored(&before));
    assert_eq!(name_of(&after, "a > 6"), name_of(&before, "a > 8"));
    assert_eq!(name_of(&after, "a > 9"), name_of(&before, "a > 9"));
    let grown = plan(&all_rules(), &edited, &stored(&after));
    assert_eq!(name_of(&grown, "a > 9"), name_of(&before, "a > 9"));
    assert!(after.removed.is_empty() && grown.removed.is_empty());
}

#[test]
fn a_bad_rule_keeps_its_last_good_version_and_stops_no_other() {
    let good = [alert("A", "x", "a"), alert("B", "x", "b"), alert("C", "x", "c")];
    let children = stored(&plan(&all_rules(), &good, &[]));
    for (bad, kept, removed) in
        [(alert("A", "x", "sum("), 1, 1), (json!({"alert": "A"}), 1, 1), (json!({"expr": "a"}), 2, 0)]
    {
        let after = plan(&all_rules(), &[bad, alert("B", "x", "b2")], &children);
        assert_eq!((after.wanted.len(), after.kept.len(), after.removed.len()), (1, kept, removed));
        assert!(children[after.kept[0]].name.starts_with("a-"));
        assert!(matches!(after.problems.first(), Some(Problem::Error(_))));
    }
}

#[test]
fn what_a_source_leaves_out_is_told_from_what_an_author_removed() {
    let rules = [alert("A", "x", "a"), json!({"record": "r", "expr": "b"}), alert("C", "x", "c")];
    let children = stored(&plan(&all_rules(), &rules, &[]));
    let narrow = json!({"recordingRules": false, "overrides": [{"match": {"alert": "A"}, "drop": true}]});
    let after = plan(&source("all", 2020, json!({"prometheusRules": narrow})), &rules[..2], &children);
    assert_eq!((after.wanted.len(), after.excluded.len(), after.removed.len()), (0, 2, 1));
    let suspended = plan(&source("all", 2020, json!({"prometheusRules": {}, "suspend": true})), &[], &children);
    assert_eq!((suspended.kept.len(), suspended.removed.len()), (3, 0));
}

#[test]
fn a_dropped_sibling_never_takes_a_live_rules_child() {
    let overrides = json!([{"match": {"labels": {"tier": "low"}}, "drop": true}]);
    let source = source("all", 2020, json!({"prometheusRules": {"overrides": overrides}}));
    let disk = |labels: Value, expr: &str| json!({"alert": "Disk", "expr": expr, "labels": labels});
    let before = plan(&source, &[disk(json!({"tier": "low"}), "x > 80"), disk(json!({"tier": "high"}), "x > 90")], &[]);
    for expr in ["x > 95", "x >"] {
        let rules = [disk(json!({"tier": "low", "a": "b"}), "x > 90"), disk(json!({"tier": "high", "a": "b"}), expr)];
        let after = plan(&source, &rules, &stored(&before));
        assert!(after.excluded.is_empty() && after.removed.is_empty(), "{expr}");
    }
}

#[test]
fn a_misspelt_field_of_a_match_is_refused() {
    let overrides = json!([{"match": {"alertname": "A"}, "drop": true}]);
    let findings = source("all", 2020, json!({"prometheusRules": {"overrides": overrides}})).settings.err().unwrap();
    assert_eq!(findings[0].path, "spec.prometheusRules.overrides[0].match.alertname");
}

#[test]
fn a_persons_copy_of_a_child_is_no_child() {
    let mut copy = plan(&all_rules(), &[alert("A", "x", "a")], &[]).wanted.remove(0);
    assert!(Child::read(Part::Rules, &copy).is_some());
    copy.metadata.name = Some("mine".to_owned());
    assert!(Child::read(Part::Rules, &copy).is_none());
}

/// One object with two children of the source `all`.
fn world(sources: Vec<Source>) -> (World, ObjectId) {
    let (mut world, id) = (World::default(), ObjectId { part: Part::Rules, key: Key::new("shop", "alerts") });
    world.synced.extend([true, false].map(|namespaced| Feed::Sources { namespaced }));
    world.synced.extend(Part::ALL.into_iter().flat_map(|part| [Feed::Children(part), Feed::Objects(part)]));
    world.sources.extend(sources.into_iter().map(|source| (source.key(), Arc::new(source))));
    world.objects.insert(id.clone(), Object::read(&object(&[])));
    for child in stored(&plan(&all_rules(), &[alert("A", "x", "a"), alert("B", "x", "b")], &[])) {
        world.set_child(Part::Rules, &child.key(), Some(child));
    }
    (world, id)
}

#[test]
fn the_oldest_source_serves_an_object() {
    let (world, id) = world(vec![
        source("all", 2021, json!({"prometheusRules": {}})),
        source("old", 2020, json!({"prometheusRules": {}})),
    ]);
    assert!(matches!(world.server(&id), Server::Source(source) if source.resource.name() == "old"));
}

#[test]
fn a_source_prunes_only_what_it_is_sure_that_nobody_wants() {
    let elsewhere = json!({"selector": {"matchLabels": {"team": "other"}}});
    let wrong = json!({"selector": {"matchExpressions": [{"key": "team", "operator": "In"}]}});
    // Whether a younger source selects the object too, and the prunes and the updates that follow.
    for (spec, has_rival, expected) in [
        (json!({"prometheusRules": elsewhere}), false, Some((2, 0))),
        (json!({"dashboards": {}}), false, Some((2, 0))),
        (json!({"prometheusRules": elsewhere}), true, Some((0, 0))),
        (json!({"prometheusRules": elsewhere, "reclaimPolicy": "Orphan"}), false, Some((0, 2))),
        (json!({"prometheusRules": elsewhere, "suspend": true}), false, Some((0, 2))),
        (json!({"prometheusRules": wrong}), true, Some((0, 0))),
        (json!({"prometheusRules": {}, "namespaceSelector": {"matchLabels": {"a": "b"}}}), false, None),
        (json!({"prometheusRules": {}}), false, None),
    ] {
        let rival = has_rival.then(|| source("rival", 2021, json!({"prometheusRules": {}})));
        let (world, _) = world([source("all", 2020, spec.clone())].into_iter().chain(rival).collect());
        let writes = Pruning::of(&world, &world.sources[&Key::new("", "all")]).map(|it| derive::Plan::new(&it).writes);
        let count = |writes: Vec<Write>| {
            let prunes = writes.iter().filter(|write| matches!(write, Write::Prune(_))).count();
            (prunes, writes.len() - prunes)
        };
        assert_eq!(writes.map(count), expected, "{spec}");
    }
}

fn rules() -> impl Strategy<Value = Vec<Value>> {
    let rule = ("[AB]", "[xy]", "[abc]", "[12]m").prop_map(|(name, severity, expr, pending)| {
        let mut rule = alert(&name, &severity, &expr);
        rule["for"] = pending.into();
        rule
    });
    prop::collection::vec(rule, 0..8)
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn reordering_changes_no_child_and_adding_changes_only_its_own(
        (rules, shuffled) in rules().prop_flat_map(|rules| (Just(rules.clone()), Just(rules).prop_shuffle())),
        added in rules(),
    ) {
        let shapes = |plan: &Plan| BTreeMap::from_iter(plan.wanted.iter().map(|it| (it.name().to_owned(), child::shape(it))));
        let first = plan(&all_rules(), &rules, &[]);
        prop_assert_eq!(shapes(&first).len(), rules.len());
        prop_assert_eq!(shapes(&plan(&all_rules(), &shuffled, &[])), shapes(&first));
        prop_assert_eq!(shapes(&plan(&all_rules(), &shuffled, &stored(&first))), shapes(&first));
        let grown = plan(&all_rules(), &[added, shuffled].concat(), &stored(&first));
        prop_assert!(grown.removed.is_empty());
        prop_assert!(shapes(&first).iter().all(|(name, shape)| shapes(&grown).get(name) == Some(shape)));
    }
}
