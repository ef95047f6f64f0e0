use bowline_engine::registry::Severity::{Error, Warning};
use bowline_engine::{Desired, Id, Resource};
use serde_json::{Value, json};

use super::convert::pack;
use super::stored::Object;
use super::{from_json, meaning, render};
use crate::testing::{HERE, assert_finds, corpus, resource};

fn inline(dashboard: Value, changes: Value) -> Resource {
    resource(json!({"json": dashboard.to_string()}), changes)
}

fn rendered(resource: &Resource) -> Desired {
    render::render(resource, HERE, render::spec(resource, HERE).unwrap(), None).unwrap()
}

#[test]
fn what_another_server_added_is_not_sent() {
    let mark = format!("bowline=1d{}", "a".repeat(30));
    let exported = json!({"id": 7, "version": 3, "uid": "own", "title": " In ${bowline.namespace} ", "tags": ["a", "createdby=operator", "cluster=staging", mark]});
    let desired = rendered(&inline(exported, json!({"folder": "/x/y/"})));
    assert_eq!(desired.id, Id::Preferred("own".into()));
    assert_eq!(
        desired.body,
        json!({"folder": "x/y", "schema": "classic", "dashboard": {"title": "In shop", "tags": ["a", "createdby=operator", "cluster=prod"]}})
    );
}

#[test]
fn every_way_of_saving_a_dashboard_gives_the_same_body() {
    let bare = json!({"uid": "own", "title": "T"});
    let wrapped_lines = pack(&bare.to_string())
        .unwrap()
        .as_bytes()
        .chunks(8)
        .map(|line| format!("{}\r\n", str::from_utf8(line).unwrap()))
        .collect::<String>();
    for spec in [
        json!({"json": format!("\u{feff}{bare:#}\n").replace('\n', "\r\n")}),
        json!({"json": json!({"dashboard": bare, "meta": {}}).to_string()}),
        json!({"json": json!({"apiVersion": "dashboard.grafana.app/v1", "metadata": {"name": "own"}, "spec": {"title": "T"}}).to_string()}),
        json!({"gzipJson": wrapped_lines}),
    ] {
        let (desired, expected) = (rendered(&resource(spec, json!({}))), rendered(&inline(bare.clone(), json!({}))));
        assert_eq!((desired.id, desired.body), (expected.id, expected.body));
    }
}

#[test]
fn schema_v2_is_recognised_with_or_without_its_wrapper() {
    let spec = json!({"title": "T", "elements": {}, "layout": {}});
    let bare = rendered(&inline(spec.clone(), json!({}))).body;
    let wrapped =
        rendered(&inline(json!({"apiVersion": "dashboard.grafana.app/v2beta1", "spec": spec}), json!({}))).body;
    assert_eq!(
        [&bare["schema"], &bare["version"], &wrapped["schema"], &wrapped["version"]],
        [&json!("v2"), &Value::Null, &json!("v2"), &json!("v2beta1")]
    );
}

fn shared() -> Value {
    json!({
        "title": "T",
        "__inputs": [
            {"name": "DS", "type": "datasource", "pluginId": "prometheus"},
            {"name": "UNUSED", "type": "datasource", "pluginId": "loki"},
            {"name": "EXPR", "type": "datasource", "pluginId": "__expr__"},
            {"name": "JOB", "type": "constant", "value": "api"},
        ],
        "panels": ["${DS} ${EXPR} ${JOB} ${variable} ${"],
    })
}

#[test]
fn only_declared_inputs_are_filled_and_values_stay_text() {
    let body = rendered(&inline(shared(), json!({"inputs": {"DS": "\"${JOB}\" ${bowline.cluster}"}}))).body;
    assert_eq!(body["dashboard"]["panels"][0], "\"${JOB}\" prod __expr__ api ${variable} ${");
}

#[test]
fn a_used_input_without_a_value_is_named() {
    let constant = json!({"title": "T", "__inputs": [{"name": "JOB", "type": "constant"}], "panels": ["${JOB}"]});
    assert_finds(render::check(&inline(constant, json!({}))), Error, "spec.inputs", "needs the input JOB;");
    let unbound = render::UNBOUND.get(&rendered(&inline(shared(), json!({}))).notes);
    assert_eq!(unbound, Some([("DS".to_owned(), "prometheus".to_owned())].into()));
    assert_finds(
        render::check(&inline(shared(), json!({"inputs": {"DS": "p", "DZ": "p"}}))),
        Warning,
        "spec.inputs.DZ",
        "no effect",
    );
}

#[test]
fn an_import_leaves_every_input_as_grafana_has_it() {
    let body = Some(json!({"schema": "classic", "dashboard": shared()}));
    let observed = bowline_engine::Observed { id: "u".into(), body, ..Default::default() };
    let imported = super::convert::from_observed(&observed, "").unwrap();
    assert_eq!(rendered(&resource(imported.spec, json!({}))).body["dashboard"]["panels"], shared()["panels"]);
}

#[test]
fn inputs_cannot_blow_a_dashboard_up() {
    let mut dashboard = shared();
    dashboard["panels"] = "${DS}".repeat(1000).into();
    assert_finds(
        render::check(&inline(dashboard, json!({"inputs": {"DS": "x".repeat(500_000)}}))),
        Error,
        "spec.inputs",
        "16 MiB",
    );
}

#[test]
fn unreadable_content_is_refused_with_its_cause() {
    // Gzip members can be joined, which makes a bomb cheaply.
    let member = super::document::unbase64(&pack(&" ".repeat(1 << 20)).unwrap()).unwrap();
    let bomb = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, member.repeat(500));
    for (spec, path, words) in [
        (json!({"json": "{\n\"title\": }"}), "spec.json", "line 2"),
        (json!({"json": "[".repeat(100_000)}), "spec.json", "more than 120 levels"),
        (json!({"json": "[]"}), "spec.json", "not a JSON object"),
        (json!({"json": "{}"}), "spec.json", "needs a title"),
        (
            json!({"json": json!({"title": "T", "tags": ["x".repeat(256)]}).to_string()}),
            "spec.json",
            "more than 255 bytes",
        ),
        (json!({"gzipJson": "{}"}), "spec.gzipJson", "not base64"),
        (json!({"gzipJson": "e30="}), "spec.gzipJson", "not gzip"),
        (json!({"gzipJson": bomb[..40]}), "spec.gzipJson", "damaged"),
        (json!({"gzipJson": bomb}), "spec.gzipJson", "16 MiB"),
    ] {
        assert_finds(render::check(&resource(spec, json!({}))), Error, path, words);
    }
}

#[test]
fn a_copy_of_an_slo_dashboard_does_not_take_its_uid() {
    let copy = inline(json!({"title": "T", "uid": "grafana_slo_app-abc"}), json!({}));
    assert_eq!(rendered(&copy).id, Id::Any);
    assert_finds(render::check(&copy), Warning, "spec.json", "derived");
}

#[test]
fn a_converted_file_keeps_its_text() {
    let converted = from_json(&json!({"title": "${bowline.cluster} $5", "uid": "u"}), None).unwrap();
    let desired = rendered(&resource(converted.spec, json!({})));
    assert_eq!(
        (desired.id, &desired.body["dashboard"]["title"]),
        (Id::Preferred("u".into()), &json!("${bowline.cluster} $5"))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_dashboard_of_the_corpus_converts_to_a_spec_that_kubectl_can_apply() {
    for file in corpus("dashboards") {
        let converted = from_json(&serde_json::from_str(&file).unwrap(), Some("corpus")).unwrap();
        assert!(converted.spec.to_string().len() < 250 << 10, "{}", converted.title);
        assert_eq!(render::check(&resource(converted.spec, json!({}))), [], "{}", converted.title);
    }
}

#[test]
fn a_tag_that_only_the_newest_grafana_may_take_is_a_warning() {
    let long = inline(json!({"title": "T", "tags": ["x".repeat(51)]}), json!({}));
    assert_finds(render::check(&long), Warning, "spec.json", "at most 50 bytes");
}

#[test]
fn losing_content_decides_and_a_servers_defaults_do_not() {
    let panel = json!({"type": "stat", "transparent": false, "description": "\u{feff}Up", "targets": [{"expr": "up"}]});
    let classic = json!({"title": "T", "refresh": "1s", "panels": [panel], "templating": {"list": [{"name": "job"}]}});
    let v2 = json!({"title": "T", "layout": {}, "elements": {"panel-1": {"spec": {"id": 1}}}});
    for (sent, parent, key, value, decides) in [
        (&classic, "", "refresh", json!("5s"), None),
        (&classic, "/panels/0", "description", json!("Up"), None),
        (&classic, "", "title", json!("Other"), Some(true)),
        (&classic, "", "panels", json!([]), Some(true)),
        (&classic, "/templating", "list", json!([]), Some(true)),
        (&classic, "/panels/0", "targets", json!(null), Some(true)),
        (&classic, "/panels/0/targets/0", "expr", json!("down"), Some(true)),
        (&v2, "/elements", "panel-1", json!(null), Some(true)),
        (&classic, "", "refresh", json!("30s"), Some(false)),
        (&classic, "", "schemaVersion", json!(42), Some(false)),
        (&classic, "/panels/0", "type", json!("newstat"), Some(false)),
        (&classic, "/panels/0", "transparent", json!(null), Some(false)),
        (&classic, "/panels/0/targets/0", "expr", json!("up\n"), Some(false)),
        (&v2, "/elements/panel-1/spec", "links", json!([1]), Some(false)),
    ] {
        let desired = rendered(&inline(sent.clone(), json!({}))).body;
        let mut spec = desired["dashboard"].clone();
        spec.pointer_mut(parent).unwrap()[key] = value;
        let object: Object<Value> = serde_json::from_value(json!({"metadata": {"name": "u"}, "spec": spec})).unwrap();
        let found = meaning::differences(&desired, &object.observed(if sent == &v2 { "v2" } else { "v0alpha1" }));
        assert_eq!(
            found.iter().map(meaning::decides).collect::<Vec<_>>(),
            decides.as_slice(),
            "{parent}/{key}: {found:?}"
        );
    }
}
