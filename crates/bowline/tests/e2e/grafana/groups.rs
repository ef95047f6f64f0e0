//! Rule groups, and the one interval that each has.

use bowline_testbed::cluster::status;
use bowline_testbed::server::Moment;

use super::*;

const RULE: Kind = Kind::Rule;

fn in_group(interval: &str) -> Value {
    json!({"ruleGroup": "a group/of ours?", "evaluationInterval": interval})
}

async fn until_agreed(object: &Object) {
    object
        .wait("to get its interval", |object| {
            status::has(object, "Ready", "True", "") && status::condition(object, "IntervalConflict").is_none()
        })
        .await;
}

#[tokio::test]
async fn each_namespace_and_interval_has_a_group_of_its_own() {
    let scene = Scene::with(13, Quirks::opposite()).await;
    let _operator = scene.vigilant_operator().await;
    let group = |uid: &str| {
        (
            scene.get(RULE, uid)["ruleGroup"].as_str().unwrap().replace(scene.cluster.namespace(), "ns"),
            scene.grafana.rule_interval(uid),
        )
    };
    let (object, moving) = scene.ready(RULE, "moving", json!({})).await;
    let (_, staying) = scene.ready(RULE, "staying", json!({})).await;
    assert_eq!(group(&moving), ("ns-1m".to_owned(), Some(60)));

    object.patch(json!({"spec": {"evaluationInterval": "300s"}})).await;
    object.ready().await;
    assert_eq!([group(&moving), group(&staying)], [("ns-5m".to_owned(), Some(300)), ("ns-1m".to_owned(), Some(60))]);

    object.patch(json!({"spec": {"evaluationInterval": null}})).await;
    object.ready().await;
    assert_eq!([group(&moving), group(&staying)], [("ns-1m".to_owned(), Some(60)), ("ns-1m".to_owned(), Some(60))]);

    let rule = scene.get(RULE, &staying);
    let path = format!(
        "/api/v1/provisioning/folder/{}/rule-groups/{}",
        rule["folderUID"].as_str().unwrap(),
        rule["ruleGroup"].as_str().unwrap()
    );
    assert_eq!(scene.grafana.api("PUT", &path, json!({"interval": 600})).status, 200);
    wait::until("the interval to be put back", || scene.grafana.rule_interval(&staying) == Some(60)).await;
}

#[tokio::test]
async fn a_disagreement_on_the_interval_is_reported_and_not_fought_over() {
    let scene = Scene::new().await;
    let other = Scene { cluster: support::sandbox(&["grafana"]).await, grafana: scene.grafana.another_door() };
    let _operators = [scene.vigilant_operator().await, other.vigilant_operator().await];
    let (first, uid) = scene.ready(RULE, "first", in_group("5m")).await;
    let (second, _) = other.ready(RULE, "second", in_group("30s")).await;
    assert_says(
        &second.condition("IntervalConflict", "True", "GroupDisagrees").await,
        "every 5m, not every 30s, because of the rule \"first\"",
    );

    for side in [&scene, &other] {
        side.grafana.clear_calls();
    }
    for side in [&scene, &other] {
        side.rule_checks(2).await;
        side.assert_no_writes();
    }
    assert_eq!(scene.grafana.rule_interval(&uid), Some(300));

    first.patch(json!({"spec": in_group("30s")})).await;
    until_agreed(&first).await;
    until_agreed(&second).await;
    assert_eq!(scene.grafana.rule_interval(&uid), Some(30));
}

#[tokio::test]
async fn a_hand_made_rule_in_the_group_keeps_its_place_and_its_interval() {
    let scene = Scene::new().await;
    let folder = scene.grafana.seed(Kind::Folder, json!({"title": "shop"}));
    let theirs = scene.grafana.seed(RULE, hand_made_rule("Theirs", &folder, "shared"));
    let before = scene.get(RULE, &theirs);
    let _operator = scene.operator().start().await;

    let (object, uid) = scene.ready(RULE, "ours", json!({"evaluationInterval": "5m"})).await;
    object.patch(json!({"spec": {"ruleGroup": "shared"}})).await;
    assert_says(&object.condition("IntervalConflict", "True", "").await, "Theirs");
    assert_eq!([&uid, &theirs].map(|uid| scene.grafana.rule_interval(uid)), [Some(60); 2]);

    object.patch(json!({"spec": {"evaluationInterval": null}})).await;
    until_agreed(&object).await;
    object.remove().await;
    assert_eq!(scene.grafana.all(RULE), [before]);
}

fn group_puts() -> When {
    When::call("PUT", "/rule-groups/")
}

/// A rule of another group goes the whole way, so whatever was applied before it has had its turn.
async fn let_others_run(scene: &Scene, name: &str) {
    scene.ready(RULE, name, json!({"ruleGroup": "elsewhere"})).await;
}

#[tokio::test]
async fn no_rule_is_written_while_its_groups_interval_is_being_set() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let no_interval = || json!({"ruleGroup": in_group("")["ruleGroup"]});
    let (edited, edited_uid) = scene.ready(RULE, "edited", no_interval()).await;
    let (deleted, deleted_uid) = scene.ready(RULE, "deleted", no_interval()).await;

    let gate = scene.grafana.hold(group_puts(), Moment::BeforeEffect);
    let first = scene.apply(RULE, "first", in_group("5m")).await;
    gate.reached().await;
    let created = scene.apply(RULE, "created", no_interval()).await;
    edited.patch(json!({"spec": {"title": "changed"}})).await;
    deleted.delete().await;
    let_others_run(&scene, "clock").await;
    gate.release();

    deleted.gone().await;
    let uids = [uid(&first).await, uid(&created).await, uid(&edited).await];
    assert_eq!(scene.grafana.deleted(), [(RULE, deleted_uid.clone())]);
    assert_eq!(uids.map(|uid| scene.grafana.rule_interval(&uid)), [Some(300); 3]);
    assert_eq!([scene.title(RULE, &edited_uid), scene.title(RULE, &deleted_uid)], [Some("changed".to_owned()), None]);
}

#[tokio::test]
async fn an_interval_is_not_set_while_a_rule_of_the_group_is_being_written() {
    let scene = Scene::new().await;
    let _operator = scene.operator().start().await;
    let_others_run(&scene, "founder").await;
    let gate = scene.grafana.hold(When::call("POST", RULES).body("slow"), Moment::BeforeEffect);
    let slow = scene.apply(RULE, "slow", in_group("5m")).await;
    gate.reached().await;
    let quick = scene.apply(RULE, "quick", in_group("5m")).await;
    wait::until("the group to be read", || scene.grafana.count(&When::call("GET", "/rule-groups/")) > 0).await;
    let_others_run(&scene, "clock").await;
    assert_eq!(scene.grafana.count(&group_puts()), 0);

    gate.release();
    assert_eq!([uid(&slow).await, uid(&quick).await].map(|uid| scene.grafana.rule_interval(&uid)), [Some(300); 2]);
    assert_eq!(scene.grafana.count(&group_puts()), 1);
}

#[tokio::test]
async fn locked_and_editable_rules_that_arrive_together_get_their_interval_and_keep_their_locks() {
    let scene = Scene::new().await;
    let mut objects = Vec::new();
    for index in 0..8 {
        let changes = json!({"evaluationInterval": "5m", "editable": index % 2 == 0});
        objects.push((index % 2 == 0, scene.apply(RULE, &format!("n{index}"), changes).await));
    }
    scene.grafana.set_latency(std::time::Duration::from_millis(20));
    let _operator = scene.operator().start().await;
    for (_, object) in &objects {
        object.ready().await;
    }
    for (editable, object) in objects {
        let uid = uid(&object).await;
        assert_eq!(
            (scene.get(RULE, &uid)["provenance"].is_null(), scene.grafana.rule_interval(&uid)),
            (editable, Some(300))
        );
    }
    assert_eq!(scene.grafana.deleted(), []);
}

#[tokio::test]
async fn an_interval_that_would_change_another_rules_lock_is_reported_and_not_set() {
    // A large group's locks are read from the list of all rules, and a small one's one by one.
    for others in [1, 13] {
        let scene = Scene::new().await;
        let _operator = scene.operator().start().await;
        let mut locked = Vec::new();
        for index in 0..others {
            locked.push(scene.apply(RULE, &format!("locked-{index}"), json!({"ruleGroup": "mixed"})).await);
        }
        for object in &locked {
            object.ready().await;
        }
        let (editable, uid) = scene.ready(RULE, "editable", json!({"ruleGroup": "mixed", "editable": true})).await;
        editable.patch(json!({"spec": {"evaluationInterval": "5m"}})).await;
        assert_says(&editable.condition("IntervalConflict", "True", "LocksDiffer").await, "one value of editable");
        assert_eq!(scene.grafana.all(RULE).iter().filter(|rule| rule["provenance"] == "api").count(), others);
        assert_eq!(scene.grafana.count(&group_puts()), 0);

        editable.patch(json!({"spec": {"editable": false}})).await;
        until_agreed(&editable).await;
        assert_eq!(scene.grafana.rule_interval(&uid), Some(300));
    }
}

#[tokio::test]
async fn an_interval_that_does_not_take_is_not_applied() {
    let scene = Scene::new().await;
    scene.grafana.with(|state| state.unverified.ignores_interval_put = true);
    let _operator = scene.operator().start().await;
    let object = scene.apply(RULE, "it", in_group("5m")).await;
    assert_says(&object.condition("Ready", "False", "NotApplied").await, "evaluationInterval 5m");
    scene.grafana.with(|state| state.unverified.ignores_interval_put = false);
    object.force_sync().await;
    assert_eq!(scene.grafana.rule_interval(&uid(&object).await), Some(300));
}
