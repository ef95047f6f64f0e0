use proptest::prelude::*;
use serde_json::{Value, json};

use super::layout::{Edit, Tree};
use super::{apis, node};

fn put(id: &str, resource: &str, priority: i32, routes: Value) -> Edit {
    let body = json!({"resource": resource, "priority": priority, "routes": routes});
    Edit { id: id.to_owned(), read: None, write: Some((body, format!("mark-{id}"))) }
}

fn matching(count: usize) -> Value {
    json!({"object_matchers": Vec::from_iter((0..count).map(|it| json!([format!("label{it}"), "=", "x"])))})
}

fn order(tree: &Tree) -> Vec<String> {
    let name =
        |route: &Value| node::marker(route).map_or_else(|| "person".to_owned(), |it| format!("{}.{}", it.id, it.part));
    node::children(&tree.to_value()).iter().map(name).collect()
}

fn persons() -> Value {
    json!({"receiver": "default", "provenance": "api", "unknown": 1, "routes": [
        {"match": {"team": "a"}, "group_wait": "60s", "newer_field": {"x": [null]}},
        {"receiver": "all"},
        {"receiver": "all too"},
    ]})
}

#[test]
fn ours_come_first_by_kind_priority_and_number_of_matchers() {
    let edits = [
        put("fallback", "fallback", 0, json!([matching(3)])),
        put("wide", "shop/a", 0, json!([matching(1), matching(3)])),
        put("narrow", "shop/z", 0, json!([matching(2)])),
        put("urgent", "shop/z2", 1000, json!([matching(1)])),
        put("audit", "audit", 1, json!([matching(0)])),
    ];
    let tree = Tree::new(persons()).with(&edits);
    assert_eq!(order(&tree)[..7], ["audit.0", "wide.1", "urgent.0", "narrow.0", "wide.0", "fallback.0", "person"]);
    assert_eq!(tree.shadow_of("audit"), None);
    assert_eq!(tree.shadow_of("narrow").unwrap(), "GrafanaClusterNotificationRoute audit");
}

#[test]
fn an_adopted_route_keeps_its_place_and_its_twin_keeps_its_id() {
    let tree = Tree::new(persons());
    let twin = tree.ids(false).find(|id| id.ends_with("-2")).unwrap().to_owned();
    let first = twin.trim_end_matches("-2");
    let edit = Edit { read: tree.observe(first), ..put(first, "all", 5, json!([{"receiver": "new"}])) };
    let after = Tree::new(tree.with([&edit]).to_value());
    assert_eq!(order(&after), ["person", &format!("{first}.0"), "person"]);
    assert_eq!(after.observe(&twin).unwrap().body, tree.observe(&twin).unwrap().body);

    // With the first one gone, its twin has its id, and is not what was read.
    let mut shifted = persons();
    shifted["routes"].as_array_mut().unwrap().remove(1);
    assert!(tree.admits(&edit) && !Tree::new(shifted).admits(&edit));
}

#[test]
fn a_removal_is_refused_once_the_route_has_another_mark() {
    let tree = Tree::new(persons()).with([&put("a", "shop/a", 0, json!([{}]))]);
    let removal = Edit { id: "a".into(), read: tree.observe("a"), write: None };
    let mut taken = put("a", "shop/b", 0, json!([{}]));
    taken.write.as_mut().unwrap().1 = "another".into();
    assert!(tree.admits(&removal) && !tree.with([&taken]).admits(&removal));
}

#[test]
fn a_persons_copy_of_our_route_outlasts_ours_wherever_it_stands() {
    for at in [0, 1] {
        let mut root =
            Tree::new(json!({"receiver": "default"})).with([&put("a", "shop/a", 0, json!([matching(1)]))]).to_value();
        let mut copy = root["routes"][0].clone();
        copy["object_matchers"][1] = json!(["team", "=", "db"]);
        root["routes"].as_array_mut().unwrap().insert(at, copy);
        let tree = Tree::new(root);
        let left = Tree::new(tree.with([&Edit { id: "a".into(), read: tree.observe("a"), write: None }]).to_value());
        assert_eq!(left.to_value()["routes"], json!([{"object_matchers": [["team", "=", "db"]]}]));
        assert!(left.observe("a").is_none());
    }
}

#[test]
fn a_tree_goes_through_apis_only_if_nothing_is_lost_there() {
    let root = |route: Value| json!({"receiver": "default", "provenance": "", "routes": [{"routes": [route]}]});
    assert!(apis::to_spec(&root(json!({"object_matchers": [["a", "=", "b"]], "continue": false}))).is_some());
    for lossy in [json!({"match": {"a": "b"}}), json!({"matchers": ["a=b"]}), json!({"newer_field": 1}), Value::Null] {
        assert_eq!(apis::to_spec(&root(lossy)), None);
    }
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = (any::<bool>(), -1..2, 0..3_usize, 1..3_usize);
    let numbered = |(index, (namespaced, priority, matchers, parts)): (usize, (bool, i32, usize, usize))| {
        let (resource, parts) = if namespaced { ("shop/it", parts) } else { ("it", 1) };
        put(&format!("r{index}"), resource, priority, json!(vec![matching(matchers); parts]))
    };
    proptest::collection::vec(edit, 1..8).prop_map(move |all| all.into_iter().enumerate().map(numbered).collect())
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_order_of_writes_gives_one_tree_and_their_removal_gives_back_the_persons(
        (edits, shuffled) in edits().prop_flat_map(|edits| (Just(edits.clone()), Just(edits).prop_shuffle())),
    ) {
        let at_once = Tree::new(persons()).with(&edits);
        let in_turns = shuffled.iter().fold(persons(), |root, edit| Tree::new(root).with([edit]).to_value());
        prop_assert_eq!(at_once.to_value(), in_turns);
        prop_assert!(at_once.with(&edits).has_same_routes(&at_once));
        let removals = Vec::from_iter(edits.into_iter().map(|edit| Edit { write: None, ..edit }));
        prop_assert_eq!(at_once.with(&removals).to_value(), persons());
    }

    #[test]
    fn a_shuffle_of_ours_shows_as_drift_and_one_write_ends_it(edits in edits(), turn in 0..8_usize) {
        let sorted = Tree::new(json!({"receiver": "default"})).with(&edits);
        let mut root = sorted.to_value();
        let routes = root["routes"].as_array_mut().unwrap();
        let turn = turn % routes.len();
        routes.rotate_left(turn);
        let shuffled = Tree::new(root);
        let drifted = edits.iter().find(|edit| shuffled.observe(&edit.id).unwrap().body != sorted.observe(&edit.id).unwrap().body);
        prop_assert_eq!(drifted.is_some(), turn > 0);
        prop_assert!(shuffled.with(drifted).has_same_routes(&sorted));
    }
}
