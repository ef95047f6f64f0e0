use bowline_engine::adapter::Standing;
use bowline_engine::registry::Severity::{Error, Lint, Warning};
use bowline_engine::{Adapter, Desired, Resource};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::adapter::Slos;
use super::{api, convert, render};
use crate::marks::ClusterLabel;
use crate::testing::{HERE, assert_finds, resource};

const MARK: &str = "1daaaaaabbbbbbccccccddddddeeeeee";

fn label() -> ClusterLabel {
    ClusterLabel("bowline_cluster".into())
}

fn slo(changes: Value) -> Resource {
    let indicator =
        json!({"type": "ratio", "source": "prom", "params": {"good": "requests{code!~\"5..\"}", "total": "requests"}});
    resource(json!({"title": "API", "target": 99.9, "timeWindow": "30d", "indicator": indicator}), changes)
}

fn rendered(resource: &Resource) -> Desired {
    render::render(resource, HERE, &label(), &crate::scope::Scope::default()).unwrap()
}

#[test]
fn the_app_gets_a_fraction_lists_of_labels_and_empty_burn_alerts() {
    let desired = rendered(&slo(json!({"description": "Up.", "alerting": {"fastBurn": {}}})));
    let expected = json!({
        "uuid": "u", "name": "API", "description": format!("Up.\n\nbowline={MARK}"), "folder": {"uid": "f"},
        "objectives": [{"value": 0.999, "window": "30d"}],
        "destinationDatasource": {"uid": "prom"},
        "query": {"type": "ratio", "ratio": {"successMetric": {"prometheusMetric": "requests{code!~\"5..\"}"}, "totalMetric": {"prometheusMetric": "requests"}}},
        "labels": [{"key": "bowline_cluster", "value": "prod"}, {"key": "createdby", "value": "operator"}],
        "alerting": {"fastBurn": {}},
    });
    assert_eq!(api::wire(&desired.body, "u", "f", Some(MARK)), expected);
}

#[test]
fn a_missing_burn_alert_is_a_difference() {
    let with = |alerting| rendered(&slo(json!({"alerting": alerting})));
    let observed = api::observe(api::wire(&with(json!({"slowBurn": {}})).body, "u", "", Some(MARK))).unwrap();
    assert_eq!(observed.mark.as_deref(), Some(MARK));
    let differences =
        |alerting| Slos { label: label(), scope: Default::default() }.differences(&with(alerting), &observed).len();
    assert_eq!([differences(json!({"slowBurn": {}})), differences(json!({"slowBurn": {}, "fastBurn": {}}))], [0, 1]);
}

#[test]
fn what_is_measured_and_alerted_on_decides_and_the_apps_defaults_do_not() {
    let desired = rendered(&slo(json!({"timeWindow": "28d", "alerting": {"fastBurn": {}}})));
    let pairs = json!([{"key": "a", "value": "b"}]);
    for (parent, key, value, decides) in [
        ("/objectives/0", "window", json!("4w"), None),
        ("", "name", json!("Other"), Some(true)),
        ("", "alerting", json!(null), Some(true)),
        ("", "labels", json!([]), Some(true)),
        ("/alerting", "slowBurn", json!({}), Some(true)),
        ("/objectives/0", "value", json!(0.99), Some(true)),
        ("/query/ratio", "groupByLabels", json!(["job"]), Some(true)),
        ("/query/ratio/totalMetric", "prometheusMetric", json!("other"), Some(true)),
        ("", "description", json!("Added"), Some(false)),
        ("", "searchExpression", json!("a"), Some(false)),
        ("/alerting/fastBurn", "annotations", pairs.clone(), Some(false)),
        ("/alerting/fastBurn", "labels", pairs, Some(false)),
        ("/query/ratio/successMetric", "prometheusMetric", json!("requests{code !~ \"5..\"}"), Some(false)),
    ] {
        let mut stored = api::wire(&desired.body, "u", "", Some(MARK));
        stored.pointer_mut(parent).unwrap()[key] = value;
        let adapter = Slos { label: label(), scope: Default::default() };
        let found = adapter.differences(&desired, &api::observe(stored).unwrap());
        let verdicts: Vec<_> = found.iter().map(|difference| adapter.decides(difference)).collect();
        assert_eq!(verdicts, decides.as_slice(), "{parent}/{key}: {found:?}");
    }
}

#[test]
fn of_the_reported_states_only_a_success_is_active() {
    let active = |status: &str| {
        api::observe(json!({"uuid": "u", "readOnly": {"status": {"type": status}}})).unwrap().standing
            == Standing::Active
    };
    let all = ["creating", "created", "updating", "updated", "deleting", "error", "unknown"];
    assert_eq!(all.into_iter().filter(|status| active(status)).collect::<Vec<_>>(), ["created", "updated"]);
}

#[test]
fn an_import_gives_back_the_spec() {
    let manifest = slo(json!({
        "uid": "u", "folder": "a/b", "destination": "other", "description": "Two\nlines", "labels": {"team": "shop"},
        "alerting": {"minFailures": 5, "labels": {"a": "b"}, "fastBurn": {"annotations": {"c": "d"}}, "slowBurn": {}},
    }));
    let mut body = api::observe(api::wire(&rendered(&manifest).body, "u", "f", Some(MARK))).unwrap().body.unwrap();
    label().strip(&mut body);
    let imported = convert::from_body(body, "u", "a/b").unwrap();
    assert_eq!((imported.spec, imported.notes), (manifest.spec, vec![]));
}

#[test]
fn mistakes_are_found_at_their_fields() {
    let indicator = |kind: &str, params: Value| json!({"indicator": {"type": kind, "source": "p", "params": params}});
    for (changes, severity, path, words) in [
        (json!({"timeWindow": "6d"}), Error, "spec.timeWindow", "at least 7d"),
        (json!({"labels": {"a-b": "c"}}), Error, "spec.labels.a-b", "no label name"),
        (json!({"target": 0.999}), Warning, "spec.target", "99.9?"),
        (
            indicator("ratio", json!({"good": "rate(a[5m])", "total": "a"})),
            Lint,
            "spec.indicator.params.good",
            "bare counter",
        ),
        (
            indicator("freeform", json!({"query": "rate(a[5m])"})),
            Lint,
            "spec.indicator.params.query",
            "$__rate_interval",
        ),
    ] {
        assert_finds(render::check(&slo(changes)), severity, path, words);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_target_keeps_its_digits(thousandths in 1..100_000_u32) {
        let target: f64 = format!("{}.{:03}", thousandths / 1000, thousandths % 1000).parse().unwrap();
        prop_assert_eq!(api::shift(api::shift(target, -2), 2), target);
    }
}
