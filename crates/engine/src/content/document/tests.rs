use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::Resource;

fn nested(levels: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(levels), "}".repeat(levels))
}

fn any_value() -> impl Strategy<Value = Value> {
    let text = r#"[a-c"\\\[\]{},: é\n]{0,30}"#;
    let leaf = prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), text.prop_map(Value::from)];
    leaf.prop_recursive(4, 200, 24, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..8).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..24).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_text_measures_as_its_tree_does_however_it_is_cut(value in any_value(), piece in 1..40_usize) {
        let (text, mut meter) = (format!("{value:#}"), Meter::default());
        text.as_bytes().chunks(piece).for_each(|piece| meter.feed(piece));
        prop_assert_eq!(meter.size(), Size::of(&value));
        prop_assert_eq!(parse(text.as_bytes()).unwrap(), value);
    }

    #[test]
    fn broken_text_is_measured_without_a_panic(text in r#"[\[\]{}",:\\a ]{0,60}"#) {
        prop_assert!(Size::of_json(text.as_bytes()).depth <= text.len());
        prop_assert_eq!(parse(text.as_bytes()).is_ok(), serde_json::from_str::<Value>(&text).is_ok());
    }
}

#[test]
fn the_deepest_document_is_read_whole_and_a_deeper_one_refused() {
    assert_eq!(parse(nested(MAX_DEPTH).as_bytes()).unwrap().to_string(), nested(MAX_DEPTH));
    assert!(matches!(parse(nested(MAX_DEPTH + 1).as_bytes()), Err(Error::TooDeep)));
    assert!(matches!(parse(&vec![b'['; 1 << 20]), Err(Error::TooDeep)));
    assert_eq!(parse_deep(nested(250).as_bytes()).unwrap().to_string(), nested(250));
}

#[test]
fn many_tiny_objects_are_refused_where_as_many_bytes_of_text_are_not() {
    let tiny = format!("[{}0]", r#"{"a":0},"#.repeat(100_000));
    assert!(matches!(parse(tiny.as_bytes()), Err(Error::TooHeavy(_))));
    assert!(parse(json!([tiny]).to_string().as_bytes()).is_ok());
    assert_eq!(Meter::count_at(1, tiny.as_bytes()), 100_001);
}

#[test]
fn a_resource_of_any_depth_is_read_and_still_measures_as_too_deep() {
    for (levels, fits) in [(MAX_DEPTH, true), (MAX_DEPTH + 1, false), (5000, false)] {
        let deep = nested(levels);
        let list = format!(
            r#"{{"items": [{{"metadata": {{"name": "a", "managedFields": [{{"fieldsV1": {deep}}}]}}, "spec": {deep}}}]}}"#
        );
        let list: std::collections::HashMap<String, Vec<Resource>> = serde_json::from_str(&list).unwrap();
        let resource = &list["items"][0];
        assert_eq!((resource.name(), Size::of(&resource.spec).check(0).is_ok()), ("a", fits));
        assert_eq!(resource.spec.to_string().len() == deep.len(), fits);
    }
}
