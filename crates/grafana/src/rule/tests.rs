use bowline_engine::registry::Severity::{Error, Lint, Warning};
use bowline_engine::{Desired, Id};
use serde_json::{Value, json};

use super::{api, check, convert, from_export, meaning, render};
use crate::folder::{self, Placed};
use crate::marks::ClusterLabel;
use crate::testing::{HERE, assert_finds, corpus, resource};

fn short(changes: Value) -> bowline_engine::Resource {
    resource(
        json!({"title": "Errors", "folder": "shop", "datasourceUid": "prom", "expr": "up", "threshold": "< 1"}),
        changes,
    )
}

fn long(steps: Value) -> bowline_engine::Resource {
    short(json!({"expr": null, "threshold": null, "condition": "A", "data": steps}))
}

fn rendered(resource: &bowline_engine::Resource) -> Desired {
    render::render(resource, HERE, &ClusterLabel("bowline_cluster".into()), &crate::scope::Scope::default()).unwrap()
}

#[test]
fn the_short_form_is_an_instant_query_and_a_threshold() {
    let desired = rendered(&short(json!({"title": "Errors in ${bowline.cluster}", "for": "300s"})));
    let expected = json!({
        "title": "Errors in prod", "folder": "shop", "ruleGroup": "shop-1m", "condition": "B", "for": "5m",
        "noDataState": "NoData", "execErrState": "Error",
        "labels": {"createdby": "operator", "bowline_cluster": "prod"},
        "annotations": {"__bowline_interval__": "1m"},
        "data": [
            {"refId": "A", "datasourceUid": "prom", "relativeTimeRange": {"from": 600, "to": 0},
             "model": {"refId": "A", "expr": "up", "instant": true, "range": false, "intervalMs": 1000, "maxDataPoints": 43200}},
            {"refId": "B", "datasourceUid": "__expr__", "relativeTimeRange": {"from": 0, "to": 0},
             "model": {"refId": "B", "type": "threshold", "expression": "A", "intervalMs": 1000, "maxDataPoints": 43200,
                       "conditions": [{"evaluator": {"type": "lt", "params": [1]}}]}},
        ],
    });
    assert_eq!((desired.id, desired.body), (Id::Any, expected));
}

#[test]
fn without_a_threshold_any_series_fires_and_none_is_good_news() {
    let body = rendered(&short(json!({"expr": "up == 0", "threshold": null}))).body;
    assert_eq!(body["data"][1]["model"]["expression"], "is_number($A) || is_nan($A) || is_inf($A)");
    assert_eq!(body["noDataState"], "OK");
}

#[test]
fn comparisons_that_old_servers_lack_become_math() {
    assert_eq!(rendered(&short(json!({"threshold": ">=1e3"}))).body["data"][1]["model"]["expression"], "$A >= 1000");
}

#[test]
fn a_named_group_takes_its_own_interval_unless_told() {
    assert!(rendered(&short(json!({"ruleGroup": "g"}))).body["annotations"].is_null());
    assert_eq!(rendered(&short(json!({"evaluationInterval": "120s"}))).body["ruleGroup"], "shop-2m");
}

#[test]
fn a_recording_rule_has_nothing_that_grafana_would_clear() {
    let body = rendered(&short(json!({"threshold": null, "for": "1m", "record": {"metric": "job:up"}}))).body;
    assert_eq!(body["record"], json!({"metric": "job:up", "from": "A"}));
    assert_eq!([&body["for"], &body["condition"], &body["noDataState"], &body["data"][1]], [&Value::Null; 4]);
    assert_eq!([&body["labels"], &api::wire(&body, "u", "f", None)["condition"]], [&Value::Null; 2]);
}

/// The paths that differ once a server has made `change` to a rule, each with whether it decides.
fn after(change: impl FnOnce(&mut Value)) -> Vec<(String, bool)> {
    let settings = json!({"receiver": "r", "groupBy": ["team"], "muteTimeIntervals": ["b", "a"]});
    let desired = rendered(&short(json!({"missingSeriesEvalsToResolve": 2, "notificationSettings": settings}))).body;
    let mut stored = api::wire(&desired, "u", "f", Some("mark"));
    stored["provenance"] = "api".into();
    change(&mut stored);
    let observed = api::observe(stored).unwrap().body.unwrap();
    let found = meaning::differences(desired, observed, Placed { uid: "f", path: Some("shop") });
    found.iter().map(|difference| (difference.path.clone(), meaning::decides(difference))).collect()
}

#[test]
fn another_spelling_of_the_same_rule_is_no_difference() {
    let found = after(|rule| {
        rule["missingSeriesEvalsToResolve"].take();
        rule["annotations"][api::NUDGE] = "1".into();
        rule["notification_settings"]["group_by"] = json!(["grafana_folder", "alertname", "team"]);
        rule["notification_settings"]["mute_time_intervals"] = json!(["a", "b"]);
        rule["data"][1]["datasourceUid"] = "-100".into();
        rule["data"][1]["relativeTimeRange"]["from"] = 600.into();
    });
    assert_eq!(found, []);
}

#[test]
fn what_a_rule_does_decides_and_what_a_server_adds_or_tidies_does_not() {
    for (parent, key, value, decides) in [
        ("", "title", json!("Other"), true),
        ("", "isPaused", json!(true), true),
        ("", "provenance", json!(""), true),
        ("", "for", json!("1m"), true),
        ("", "ruleGroup", json!("other"), true),
        ("", "notification_settings", json!(null), true),
        ("", "missingSeriesEvalsToResolve", json!(1), true),
        ("/labels", "team", json!("a"), true),
        ("/labels", "createdby", json!(null), true),
        ("/notification_settings", "group_wait", json!("1m"), true),
        ("/notification_settings", "mute_time_intervals", json!(["a"]), true),
        ("/data/0", "datasourceUid", json!("other"), true),
        ("/data/0/model", "expr", json!("down"), true),
        ("/data/0/model", "instant", json!(null), true),
        ("/data/1/model/conditions/0/evaluator", "params", json!([1, 2]), true),
        ("", "novel", json!({"a": 1}), false),
        ("/labels", "__grafana_origin", json!("api"), false),
        ("/annotations", "summary", json!("Added"), false),
        ("/notification_settings", "novel", json!(1), false),
        ("/data/0/model", "expr", json!(" up\n"), false),
        ("/data/0/model", "range", json!(null), false),
        ("/data/0/model", "editorMode", json!("code"), false),
    ] {
        let found = after(|rule| rule.pointer_mut(parent).unwrap()[key] = value);
        assert!(matches!(found.as_slice(), [(_, found)] if *found == decides), "{parent}/{key}: {found:?}");
    }
}

#[test]
fn an_offset_changes_only_the_range_of_the_query() {
    for changes in [json!({"threshold": null}), json!({"threshold": null, "record": {"metric": "m"}})] {
        let (mut expected, mut spec) = (rendered(&short(changes.clone())).body, short(changes).spec);
        expected["data"][0]["relativeTimeRange"] = json!({"from": 900, "to": 300});
        convert::offset_query(&mut spec, 300);
        assert_eq!(rendered(&resource(spec, json!({}))).body, expected);
    }
}

#[test]
fn what_grafana_adds_and_respells_is_no_difference() {
    let desired =
        rendered(&short(json!({"for": "60m", "notificationSettings": {"receiver": "r", "groupWait": "90s"}})));
    let mut stored = api::wire(&desired.body, "u", "f", Some("mark"));
    let added = json!({"id": 7, "orgID": 1, "updated": "now", "provenance": "api", "isPaused": false, "record": null, "for": "3600s", "keep_firing_for": "0s"});
    stored.as_object_mut().unwrap().extend(added.as_object().unwrap().clone());
    let observed = api::observe(stored).unwrap();
    assert_eq!(observed.mark.as_deref(), Some("mark"));
    let differences = |path| {
        folder::differences(&desired.body, observed.body.clone().unwrap(), Placed { uid: "f", path: Some(path) })
    };
    assert_eq!(differences("shop"), []);
    assert_eq!(differences("elsewhere").len(), 1);
}

#[test]
fn what_grafana_would_refuse_is_an_error_at_its_field() {
    for (changes, path, words) in [
        (json!({"folder": "General"}), "spec.folder", "must be in a folder"),
        (json!({"evaluationInterval": "15s"}), "spec.evaluationInterval", "multiple of 10s"),
        (json!({"threshold": "0.05"}), "spec.threshold", "> 0.05"),
        (json!({"uid": "u".repeat(41)}), "spec.uid", "at most 40"),
        (json!({"title": " "}), "spec.title", "blank"),
        (json!({"labels": {"grafana_slo_uuid": "x"}}), "spec.labels.grafana_slo_uuid", "SLO app"),
        (json!({"annotations": {"__panelId__": "1"}}), "spec.annotations", "go together"),
        (json!({"threshold": null, "record": {"metric": "1 a"}}), "spec.record.metric", "no metric name"),
    ] {
        assert_finds(check::all(&short(changes)), Error, path, words);
    }
    let query = json!({"refId": "A", "model": {}});
    assert_finds(check::all(&long(json!([query, query]))), Error, "spec.data[1].refId", "also named");
}

#[test]
fn what_grafana_would_save_but_never_evaluate_is_a_lint() {
    assert_finds(check::all(&short(json!({"expr": "rate(x)"}))), Lint, "spec.expr", "not valid PromQL");
    assert_finds(check::all(&long(json!([{"refId": "Q", "model": {}}]))), Lint, "spec.condition", "the steps are Q");
    for (model, field) in [
        (json!({"type": "math", "expression": "$A > ${no such}"}), "expression"),
        (json!({"type": "reduce", "expression": "Z"}), "expression"),
        (
            json!({"type": "classic_conditions", "conditions": [{"query": {"params": ["Z"]}}]}),
            "conditions[0].query.params",
        ),
    ] {
        let steps = json!([{"refId": "A", "model": {"expr": "up"}}, {"refId": "B", "model": model}]);
        assert_finds(check::all(&long(steps)), Lint, &format!("spec.data[1].model.{field}"), "names no step");
    }
    assert_finds(check::all(&short(json!({"title": "${bowline.ns}"}))), Warning, "spec.title", "left as it stands");
}

#[test]
fn logql_is_not_checked_as_promql() {
    assert_eq!(check::all(&short(json!({"expr": r#"count_over_time({app="a"} |= "error" [5m])"#}))), []);
    assert_eq!(
        check::all(&long(
            json!([{"refId": "A", "model": {"expr": "approx_topk(1, rate({a=`b`}[1m]))", "datasource": {"type": "loki"}}}])
        )),
        []
    );
}

#[test]
fn an_export_is_converted_and_the_rest_is_named() {
    let export = from_export(&json!({
        "apiVersion": 1,
        "contactPoints": [{}],
        "groups": [{"orgId": 2, "name": "$$g", "folder": r"a\/b/c", "interval": "60s", "rules": [
            {"uid": "u", "title": "$$5 ${bowline.cluster}", "condition": "A", "keepFiringFor": "2m", "dashboardUid": "d", "panelId": 3, "novel": 1,
             "labels": {"page": true}, "annotations": {"cost": "$$"}, "notification_settings": {"receiver": "r", "group_by": ["..."]},
             "data": [{"refId": "A", "datasourceUid": "p", "relativeTimeRange": {"from": 60}, "model": {"expr": "up", "intervalMs": 1000}}]},
            {"title": "Odd", "noDataState": "Sometimes"},
        ]}],
    }));
    let [rule] = export.rules.as_slice() else { panic!("{export:?}") };
    let expected = json!({
        "uid": "u", "title": "$5 $${bowline.cluster}", "folder": r"a\/b/c", "ruleGroup": "$g", "evaluationInterval": "1m", "condition": "A", "keepFiringFor": "2m",
        "execErrState": "Alerting", "labels": {"page": "true"}, "annotations": {"cost": "$$", "__dashboardUid__": "d", "__panelId__": "3"},
        "notificationSettings": {"receiver": "r", "groupBy": ["..."]},
        "data": [{"refId": "A", "datasourceUid": "p", "relativeTimeRange": {"from": 60, "to": 0}, "model": {"expr": "up"}}],
    });
    assert_eq!(rule.spec, expected);
    assert_eq!(rule.notes, ["novel has no counterpart in the spec and is left out"]);
    for (note, words) in export.notes.iter().zip(["contactPoints", "orgId 2", "\"Odd\" is left out"]) {
        assert!(note.contains(words), "{note}");
    }
    assert_eq!(export.notes.len(), 3);
}

#[test]
fn an_export_of_any_shape_gives_notes_and_no_panic() {
    for odd in [json!(1), json!("x"), json!([[]]), json!({"a": []})] {
        let rule = json!({"title": odd, "data": [odd, {"model": odd}], "record": odd, "labels": odd, "annotations": odd, "notification_settings": odd});
        let export = from_export(&json!({"groups": [odd, {"rules": [rule], "interval": odd}]}));
        assert!(!export.notes.is_empty(), "{odd}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_rule_of_the_corpus_converts_cleanly_and_survives_an_import() {
    for file in corpus("alerts") {
        let export = from_export(&serde_saphyr::from_str(&file).unwrap());
        assert!(export.notes.is_empty() && !export.rules.is_empty(), "{:?}", export.notes);
        for rule in export.rules {
            let manifest = resource(rule.spec, json!({}));
            assert_eq!((rule.notes, check::all(&manifest)), (vec![], vec![]), "{}", rule.title);
            let desired = rendered(&manifest);
            let mut stored = api::wire(&desired.body, "u", "f", Some("mark"));
            stored["provenance"] = "api".into();
            let imported = convert::from_body(
                api::observe(stored).unwrap().body.unwrap(),
                Some("u"),
                desired.body["folder"].as_str().unwrap(),
                Some(60),
            )
            .unwrap();
            assert_eq!(rendered(&resource(imported.spec, json!({}))).body, desired.body);
        }
    }
}

#[test]
fn the_struct_of_a_step_is_translated_only_where_it_is_printed() {
    for (text, translated, misused) in [
        ("{{ $values.A }}", Some("{{ $value }}"), None),
        ("{{ humanize $values.A.Value }}", Some("{{ humanize $value }}"), None),
        ("{{ humanize $values.A }}", None, Some("$values.A")),
        (r#"{{ printf "%.2f" (index $values "A") }}"#, None, Some("$values.A")),
        ("{{ if gt .Values.A 5.0 }}high{{ end }}", None, Some(".Values.A")),
        ("{{ with $values.A }}{{ .Value }}{{ end }}", None, None),
    ] {
        let resource = short(json!({"annotations": {"summary": text}}));
        let rule = super::translate(&resource, &rendered(&resource).body).unwrap();
        assert_eq!(rule.untestable.is_none().then(|| rule.annotations["summary"].as_str()), translated, "{text}");
        assert_eq!(super::struct_as_number(text).as_deref(), misused, "{text}");
    }
}
