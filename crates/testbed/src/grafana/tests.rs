//! The stand-in's traps. A test of Bowline proves nothing unless these spring.

use serde_json::{Value, json};

use super::*;

const RULES: &str = "/api/v1/provisioning/alert-rules";
const GROUP: &str = "/api/v1/provisioning/folder/f/rule-groups/g";
const SLOS: &str = "/api/plugins/grafana-slo-app/resources/v1/slo";

fn rule(uid: &str) -> Value {
    let step =
        json!({"refId": "A", "datasourceUid": PROMETHEUS, "relativeTimeRange": {"from": 60, "to": 0}, "model": {}});
    json!({"uid": uid, "title": uid, "folderUID": "f", "ruleGroup": "g", "condition": "A", "data": [step], "for": "90s", "noDataState": "OK", "execErrState": "OK"})
}

fn with_folder() -> Grafana {
    let grafana = Grafana::cloud();
    grafana.seed(Kind::Folder, json!({"uid": "f", "title": "F"}));
    grafana
}

#[test]
fn a_rule_comes_back_rewritten_and_locked() {
    let grafana = with_folder();
    let stored = grafana.api("POST", RULES, rule("a")).value();
    assert_eq!([&stored["for"], &stored["provenance"]], ["1m30s", "api"]);
    assert_eq!(stored["data"][0]["model"], json!({"intervalMs": 1000, "maxDataPoints": 43200}));
    let unlocked = |method| {
        let request = Request::new(method, &format!("{RULES}/a")).with_json(&rule("a"));
        grafana.with(|state| state.route(&request.with_header("x-disable-provenance", "false"))).status
    };
    assert_eq!([unlocked("PUT"), unlocked("DELETE")], [500, 409]);
}

#[test]
fn a_group_put_erases_the_rules_it_omits_unless_it_has_none() {
    let grafana = with_folder();
    grafana.seed(Kind::Rule, rule("theirs"));
    grafana.api("PUT", GROUP, json!({"interval": 30, "rules": []}));
    assert_eq!(grafana.rule_interval("theirs"), Some(30));
    grafana.api("PUT", GROUP, json!({"interval": 30, "rules": [rule("ours")]}));
    assert_eq!(grafana.deleted(), [(Kind::Rule, "theirs".to_owned())]);
}

/// A call with the token, whose role is the profile's.
fn as_client(grafana: &Grafana, method: &str, target: &str, body: &Value) -> Reply {
    let request = Request::new(method, target).with_json(body).with_header("authorization", &format!("Bearer {TOKEN}"));
    grafana.with(|state| state.handle(&request))
}

fn with_rule(profile: Profile) -> Grafana {
    let grafana = Grafana::of(profile);
    grafana.seed(Kind::Folder, json!({"uid": "f", "title": "F"}));
    grafana.seed(Kind::Rule, rule("a"));
    grafana
}

#[test]
fn no_call_is_safe_to_delete_a_folder_with() {
    let delete = |grafana: &Grafana| {
        let namespace = grafana.with(|state| state.quirks.namespace.clone());
        let path = format!("/apis/folder.grafana.app/v1beta1/namespaces/{namespace}/folders/f");
        grafana.api("DELETE", &path, Value::Null).status
    };
    for (profile, of_dashboards, of_rules) in
        [(Profile::V12_4, 200, 400), (Profile::V13, 400, 400), (Profile::Cloud, 400, 200)]
    {
        assert_eq!(delete(&with_rule(profile)), of_rules, "{profile:?}");
        let grafana = with_rule(profile);
        grafana.remove(Kind::Rule, "a");
        grafana.seed(Kind::Dashboard, json!({"title": "D", "folderUid": "f"}));
        assert_eq!(delete(&grafana), of_dashboards, "{profile:?}");
        grafana.api("DELETE", "/api/folders/f", Value::Null);
        assert!(grafana.uids(Kind::Dashboard).is_empty());
    }
}

#[test]
fn an_editors_change_of_only_the_pause_is_lost() {
    let mut paused = rule("a");
    paused["isPaused"] = json!(true);
    for (profile, status, takes) in
        [(Profile::V10_4, 200, true), (Profile::V11_1, 500, false), (Profile::Cloud, 200, false)]
    {
        let grafana = with_rule(profile);
        assert_eq!(as_client(&grafana, "PUT", &format!("{RULES}/a"), &paused).status, status, "{profile:?}");
        assert_eq!(grafana.get(Kind::Rule, "a").unwrap()["isPaused"], takes, "{profile:?}");
    }
}

#[test]
fn setting_an_interval_locks_the_group_and_deletes_what_joins_it_meanwhile() {
    let grafana = with_rule(Profile::Cloud);
    grafana.with(|state| state.arrive(&Request::new("PUT", GROUP)));
    grafana.seed(Kind::Rule, rule("late"));
    as_client(&grafana, "PUT", GROUP, &json!({"interval": 30}));
    assert_eq!(grafana.deleted(), [(Kind::Rule, "late".to_owned())]);
    assert_eq!(grafana.get(Kind::Rule, "a").unwrap()["provenance"], "api");
}

#[test]
fn a_release_that_does_not_know_record_makes_an_alert_of_it() {
    let mut recording = rule("r");
    (recording["record"], recording["keep_firing_for"]) = (json!({"metric": "m", "from": "A"}), json!("1m"));
    let stored = as_client(&with_rule(Profile::V11_1), "POST", RULES, &recording).value();
    assert_eq!(
        [&stored["record"], &stored["keep_firing_for"], &stored["condition"]],
        [&Value::Null, &Value::Null, &json!("A")]
    );
}

#[test]
fn a_legacy_save_has_its_traps() {
    let grafana = Grafana::cloud();
    let save = |dashboard: Value, overwrite: bool| {
        grafana.api("POST", "/api/dashboards/db", json!({"dashboard": dashboard, "overwrite": overwrite})).status
    };
    assert_eq!(save(json!({"uid": "d", "title": " D ", "refresh": "1s"}), false), 200);
    let stored = grafana.get(Kind::Dashboard, "d").unwrap();
    assert_eq!([&stored["title"], &stored["refresh"]], ["D", "5s"]);
    assert_eq!(save(json!({"uid": "d", "title": "D"}), false), 412);
    assert_eq!(save(json!({"uid": "d", "title": "D", "version": 1}), false), 200);
    assert_eq!(save(json!({"uid": "d", "title": "D", "id": 7}), true), 404);
    assert_eq!(save(json!({"uid": "d", "title": "D", "tags": ["x".repeat(51)]}), true), 400);
    grafana.with(|state| state.quota.insert(Kind::Dashboard, 1));
    assert_eq!(save(json!({"uid": "d", "title": "E"}), true), 403);
}

#[test]
fn lists_are_paged_and_v1_migrates() {
    let grafana = Grafana::cloud();
    grafana.with(|state| state.quirks = Quirks::opposite());
    for uid in ["a", "b", "c"] {
        grafana.seed(Kind::Dashboard, json!({"uid": uid, "title": uid, "schemaVersion": 14}));
    }
    let list = |rest: &str| {
        grafana
            .api("GET", &format!("/apis/dashboard.grafana.app/v1/namespaces/default/dashboards{rest}"), Value::Null)
            .value()
    };
    let last = list(&format!("?continue={}", json::text(&list("?limit=50")["metadata"]["continue"])));
    assert_eq!(last["items"][0]["metadata"]["name"], "c");
    assert_eq!(last["items"][0]["spec"]["schemaVersion"], 42);
    assert!(last["metadata"]["continue"].is_null());
}

#[test]
fn an_slo_settles_late_and_passes_its_labels_on() {
    let grafana = Grafana::cloud();
    let query = json!({"type": "freeform", "freeform": {"query": "rate(a[$__rate_interval])"}});
    let slo = json!({"uuid": "s", "name": "S", "description": "", "objectives": [{"value": 0.9, "window": "7d"}], "query": query, "labels": [{"key": "a", "value": "b"}]});
    assert_eq!(grafana.api("POST", SLOS, slo).status, 202);
    for status in ["creating", "created"] {
        assert_eq!(grafana.api("GET", SLOS, Value::Null).value()["slos"][0]["readOnly"]["status"]["type"], status);
    }
    assert_eq!(grafana.get(Kind::Rule, "s-sli").unwrap()["labels"], json!({"a": "b", "grafana_slo_uuid": "s"}));
    assert_eq!(grafana.generated(Kind::Dashboard), ["grafana_slo_app-s"]);
}

#[test]
fn only_the_login_page_wakes_a_paused_stack() {
    let mut state = State { stack: Stack::Paused, ..State::default() };
    let calls =
        ["/api/health", "/login?disableAutoLogin=true", "/api/health", "/api/health", "/api/health", "/api/org"];
    assert_eq!(calls.map(|path| state.handle(&Request::new("GET", path)).status), [404, 503, 503, 503, 200, 401]);
}

#[test]
fn series_are_matched_as_prometheus_does() {
    let grafana = Grafana::cloud();
    grafana.add_series(PROMETHEUS, &[("__name__", "up"), ("job", "api")]);
    let found = |selector: &str| {
        let reply = grafana.api(
            "GET",
            &format!("/api/datasources/proxy/uid/{PROMETHEUS}/api/v1/series?match[]={selector}"),
            Value::Null,
        );
        reply.value()["data"].as_array().map(Vec::len)
    };
    assert_eq!(found(r#"up{job=~"a.*",pod!="x"}"#), Some(1));
    assert_eq!(found(r#"{job=~"a"}"#), Some(0));
    assert_eq!(found(r#"{job!="x"}"#), None);
}

#[test]
fn durations_are_read_and_printed_as_prometheus_does() {
    let reprint = |duration| json::milliseconds(duration).map(json::canonical);
    for (sent, stored) in [("60m", "1h"), ("14d", "2w"), ("8d", "8d"), ("0", "0s"), ("1500ms", "1s500ms")] {
        assert_eq!(reprint(sent).as_deref(), Some(stored));
    }
    for refused in ["", "1.5h", "5", "1m1h", "m"] {
        assert_eq!(reprint(refused), None, "{refused}");
    }
}
