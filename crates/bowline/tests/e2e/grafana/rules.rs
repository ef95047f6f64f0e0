//! The fields, the lock, the pause and the health of alert rules.

use bowline_testbed::server::Fault;

use super::*;

const RULE: Kind = Kind::Rule;

#[tokio::test]
async fn a_rule_is_locked_unless_it_is_editable_and_keeps_its_uid_either_way() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", json!({"evaluationInterval": "5m"})).await;
    assert_eq!(scene.get(RULE, &uid)["provenance"], "api");
    for (editable, provenance) in [(true, Value::Null), (false, json!("api")), (true, Value::Null)] {
        object.patch(json!({"spec": {"editable": editable}})).await;
        object.ready().await;
        assert_eq!((&scene.get(RULE, &uid)["provenance"], scene.grafana.rule_interval(&uid)), (&provenance, Some(300)));
    }
    object.remove().await;
    assert_eq!(scene.grafana.uids(RULE), [""; 0]);
}

#[tokio::test]
async fn every_field_of_a_rule_reaches_grafana() {
    let scene = Scene::new().await;
    scene.grafana.add_timing("nights");
    scene.grafana.add_timing("weekdays");
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", json!({
        "for": "90s", "keepFiringFor": "1d", "isPaused": true, "noDataState": "KeepLast", "execErrState": "Alerting", "missingSeriesEvalsToResolve": 5,
        "annotations": {"summary": "{{ $labels.job }} is down"},
        "notificationSettings": {
            "receiver": "grafana-default-email", "groupBy": ["..."], "groupWait": "10s", "groupInterval": "2m", "repeatInterval": "4h",
            "muteTimeIntervals": ["nights"], "activeTimeIntervals": ["weekdays"],
        },
    })).await;
    let rule = scene.get(RULE, &uid);
    let expected = json!({
        "for": "1m30s", "keep_firing_for": "1d", "isPaused": true, "noDataState": "KeepLast", "execErrState": "Alerting", "missingSeriesEvalsToResolve": 5,
        "notification_settings": {
            "receiver": "grafana-default-email", "group_by": ["..."], "group_wait": "10s", "group_interval": "2m", "repeat_interval": "4h",
            "mute_time_intervals": ["nights"], "active_time_intervals": ["weekdays"],
        },
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&rule[field], value, "{field}");
    }
    assert_eq!(rule["annotations"]["summary"], "{{ $labels.job }} is down");
    object.condition("Healthy", "Unknown", "Paused").await;
}

#[tokio::test]
async fn healthy_follows_grafanas_verdict_and_leaves_ready_alone() {
    for version in [11, 13] {
        let scene = Scene::with(version, Quirks { rules_unevaluated: true, ..Quirks::default() }).await;
        let _operator = scene.vigilant_operator().await;
        let (object, uid) = scene.ready(RULE, "it", json!({})).await;
        object.condition("Healthy", "Unknown", "NotEvaluated").await;

        scene.grafana.set_health(&uid, "error", "vector contains metrics with the same labelset");
        assert_says(&object.condition("Healthy", "False", "EvaluationError").await, "same labelset");
        let table = scene.cluster.tool("kubectl", &["get", "gar"]).await.success().unwrap();
        let cells: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!([(cells[0][1], cells[1][1]), (cells[0][3], cells[1][3])], [("READY", "True"), ("HEALTHY", "False")]);

        scene.grafana.set_health(&uid, "nodata", "");
        object.condition("Healthy", "False", "NoData").await;
        scene.grafana.set_health(&uid, "ok", "");
        object.condition("Healthy", "True", "Evaluating").await;

        scene.grafana.inject(When::call("GET", HEALTH), Fault::Status(403));
        object.condition("Healthy", "Unknown", "HealthUnavailable").await;
        object.ready().await;
    }
}

#[tokio::test]
async fn a_first_evaluation_shows_without_waiting_for_the_drift_check() {
    let scene = Scene::with(13, Quirks { rules_unevaluated: true, ..Quirks::default() }).await;
    let mut operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", json!({"evaluationInterval": "10s", "interval": "1h"})).await;
    object.condition("Healthy", "Unknown", "NotEvaluated").await;
    // After a restart the rule is checked by the shared list, and not read.
    operator.kill();
    scene.grafana.clear_calls();
    operator.restart().await;
    wait::until("the drift check", || scene.grafana.count(&When::call("GET", HEALTH)) > 0).await;
    scene.grafana.set_health(&uid, "ok", "");
    object.condition("Healthy", "True", "Evaluating").await;
}

#[tokio::test]
async fn a_rule_that_grafana_saves_but_cannot_evaluate_is_ready_and_unhealthy() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let (object, _) = scene.ready(RULE, "it", json!({"datasourceUid": "removed"})).await;
    assert_says(&object.condition("Healthy", "False", "EvaluationError").await, "data source not found");
}

#[tokio::test]
async fn one_name_in_two_namespaces_makes_two_rules_where_titles_may_repeat() {
    let scene = Scene::with(11, Quirks::default()).await;
    let second = scene.cluster.add_namespace("second").await;
    let _operator = scene.operator().start().await;
    let (_, first) = scene.ready(RULE, "same", json!({})).await;
    let object = second.apply_value(&manifest(RULE, "same", json!({}))).await;
    assert_says(&object.condition("Ready", "False", "Conflict").await, "titles to differ within a folder");
    scene.grafana.with(|state| state.version = 12);
    assert_ne!(uid(&object).await, first);
}

#[tokio::test]
async fn a_change_of_only_the_pause_or_the_lock_takes_effect_for_an_editor() {
    for profile in [Profile::V11_1, Profile::Cloud] {
        let scene = Scene::of(profile).await;
        let _operator = scene.operator().start().await;
        let (object, uid) = scene.ready(RULE, "it", json!({})).await;
        let state = || (scene.get(RULE, &uid)["isPaused"] == true, scene.get(RULE, &uid)["provenance"].is_null());
        for paused in [true, false, true, false] {
            scene.grafana.clear_calls();
            object.patch(json!({"spec": {"isPaused": paused}})).await;
            object.ready().await;
            assert_eq!((state(), scene.grafana.writes().len()), ((paused, false), 1), "{profile:?}");
        }
        for editable in [true, false] {
            object.patch(json!({"spec": {"editable": editable}})).await;
            object.ready().await;
            assert_eq!(state(), (false, editable), "{profile:?}");
        }
        scene.grafana.edit(RULE, &uid, |rule| rule["isPaused"] = json!(true));
        object.force_sync().await;
        assert_eq!(state(), (false, false), "{profile:?}");
    }
}

#[tokio::test]
async fn a_spec_that_catches_up_with_an_edit_in_grafana_needs_no_write() {
    let scene = Scene::of(Profile::V11_1).await;
    let _operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", json!({"editable": true})).await;
    scene.grafana.edit(RULE, &uid, |rule| rule["for"] = json!("5m"));
    scene.grafana.clear_calls();
    object.patch(json!({"spec": {"for": "5m"}})).await;
    object.ready().await;
    scene.assert_no_writes();
}

#[tokio::test]
async fn a_pause_that_the_status_vouches_for_and_grafana_lacks_is_applied() {
    let scene = Scene::new().await;
    let mut operator = scene.operator().start().await;
    let (object, uid) = scene.ready(RULE, "it", json!({})).await;
    let (running, unpaused) = (scene.get(RULE, &uid), object.get().await["status"]["remote"]["observed"].take());
    object.patch(json!({"spec": {"isPaused": true}})).await;
    object.ready().await;

    // As a release that did not check its writes left it.
    operator.kill();
    scene.grafana.seed(RULE, running);
    object.patch_status(json!({"remote": {"observed": unpaused}})).await;
    scene.grafana.clear_calls();
    operator.restart().await;
    wait::until("the rule to be paused", || scene.get(RULE, &uid)["isPaused"] == true).await;
    object.ready().await;
    assert_eq!(scene.grafana.writes().len(), 1);
}
