//! The guide, and the commands on the notification kinds.

use bowline_testbed::cluster::documents;
use bowline_testbed::repository;

use super::*;

#[tokio::test]
async fn the_guide_takes_a_service_from_nothing_to_a_page() {
    let (sandbox, grafana, operator) = scene(Profile::Cloud).await;
    let operator = operator.start().await;
    let guide = std::fs::read_to_string(repository::root().join("docs/paging.md")).unwrap();
    let blocks = Vec::from_iter(guide.split("```yaml\n").skip(1).map(|block| block.split("```").next().unwrap()));
    sandbox.scratch().write("paging.yaml", blocks.join("---\n")).unwrap();
    sandbox.secret("pagerduty", &[("key", "the-integration-key")]).await;
    sandbox.run(&["validate", "--strict", "paging.yaml"], &[]).await.success().unwrap();

    // References are followed among the files, before any of them is applied.
    let planned = operator.cli(&["diff", "paging.yaml"]).await;
    assert_eq!(planned.code, Some(1), "{}{}", planned.stdout, planned.stderr);
    assert_says(&planned.stdout, &format!("{0}.{0}.pager", sandbox.id()));
    assert!(
        planned.stdout.contains("bowline_namespace") && !planned.stdout.contains("the-integration-key"),
        "{}",
        planned.stdout
    );
    let applied = sandbox.apply_all(&blocks.join("---\n")).await;
    futures::future::join_all(applied.iter().map(Object::ready)).await;
    wait::until("the rule's label", || grafana.all(Kind::Rule)[0]["labels"]["bowline_namespace"].is_string()).await;
    wait::eventually("an empty diff", async || {
        operator.cli(&["diff", "paging.yaml"]).await.success().map_err(|it| it.to_string())
    })
    .await;

    let route = async |time| operator.cli(&["route", "grafanaalertrule/checkout-down", "--at", time]).await;
    let (monday, saturday) = (route("2027-01-04T12:00:00Z").await, route("2027-01-02T12:00:00Z").await);
    assert_says(
        &monday.stdout,
        &format!("notifies {0}.{0}.pager\n    through GrafanaNotificationRoute {0}/critical\n", sandbox.id()),
    );
    assert!(
        !monday.stdout.contains("MUTED") && !monday.stderr.contains("warning"),
        "{}{}",
        monday.stdout,
        monday.stderr
    );
    assert_says(&saturday.stdout, "MUTED: in the mute timing");
    assert_says(
        &operator.cli(&["route", "--label", "severity=critical"]).await.stderr,
        "reaches only the default contact point",
    );

    sandbox.scratch().write("alone.yaml", blocks.iter().find(|block| block.contains(ROUTE)).unwrap()).unwrap();
    assert_says(
        &sandbox.run(&["validate", "alone.yaml"], &[]).await.stdout,
        "GrafanaContactPoint default/pager, which is not among the files",
    );
}

#[tokio::test]
async fn what_a_person_made_is_imported_and_adopted_in_place() {
    let (sandbox, grafana) = (support::exclusive(&["grafana"]).await, Grafana::cloud());
    let operator =
        sandbox.operator().envs(grafana.env()).flag("default-connection-namespaces", sandbox.id()).start().await;
    let api = |method, path: &str, body| assert!(grafana.api(method, &format!("/api/{path}"), body).status < 300);
    let hook =
        json!({"url": "http://127.0.0.1:9/s3cret", "hmacConfig": {"secret": "s3cret"}, "title": "${bowline.cluster}"});
    api("POST", "v1/provisioning/contact-points", json!({"name": "DB team", "type": "webhook", "settings": hook}));
    api("PUT", "v1/provisioning/templates/short", json!({"template": "{{ .Status }}"}));
    let silence = json!({"matchers": [{"name": "a", "value": "b"}], "startsAt": "2020-01-01T00:00:00Z", "endsAt": "2100-01-01T00:00:00Z", "comment": "by hand", "createdBy": "someone"});
    api("POST", "alertmanager/grafana/api/v2/silences", silence);
    grafana.add_timing("sundays");
    grafana.edit_routes(|routes| {
        let nested =
            json!([{"object_matchers": [["severity", "=~", "warning|info"]], "mute_time_intervals": ["sundays"]}]);
        *routes = vec![
            json!({"match": {"team": "db"}, "receiver": "DB team", "routes": nested}),
            json!({"repeat_interval": "1d"}),
        ];
    });

    let imported = operator.cli(&["import", "grafana"]).await;
    assert_says(&imported.stderr, "contact-point-db-team");
    let imported = imported.success().unwrap();
    assert!(!imported.contains("s3cret"), "{imported}");
    assert_eq!(documents(&imported).len(), 7, "{imported}");
    let keys = [("webhook-1-url", "http://127.0.0.1:9/s3cret"), ("webhook-1-hmac-config-secret", "s3cret")];
    sandbox.secret("contact-point-db-team", &keys).await;
    let before = grafana.notifications();
    let applied = sandbox.apply_all(&imported).await;
    futures::future::join_all(applied.iter().map(Object::ready)).await;

    let after = grafana.notifications();
    assert!(after.integrations.keys().eq(before.integrations.keys()) && after.silences.len() == 2);
    let settings = &after.integrations.values().find(|it| it["name"] == "DB team").unwrap()["settings"];
    assert!(hook.as_object().unwrap().iter().all(|(key, value)| settings[key] == *value), "{settings}");
    let [first, second] = &grafana.routes()[..] else { panic!("{:?}", grafana.routes()) };
    assert_eq!((&first["routes"], &second["repeat_interval"]), (&before.tree["routes"][0]["routes"], &json!("1d")));

    // A new cluster route goes ahead of them, and may name any namespace's contact point.
    let reference = json!({"name": "db-team", "namespace": sandbox.id()});
    apply(&sandbox, CLUSTER_ROUTE, "audit", json!({"contactPointRef": reference, "continue": true}))
        .await
        .ready()
        .await;
    assert_eq!(grafana.routes()[1..], [first.clone(), second.clone()]);
    assert_eq!(grafana.routes()[0]["receiver"], "DB team");
}

#[tokio::test]
async fn the_write_test_leaves_nothing_and_touches_the_tree_only_on_request() {
    let (sandbox, grafana, _) = scene(Profile::Cloud).await;
    let (before, env) = (grafana.notifications(), grafana.env());
    let env = Vec::from_iter(env.iter().map(|(name, value)| (*name, value.as_str())));
    for (flag, writes) in [(None, 0), (Some("--include-shared"), 3)] {
        let args =
            Vec::from_iter(["doctor", "--no-cluster", "--backends", "grafana", "--write-test"].into_iter().chain(flag));
        let report = sandbox.run(&args, &env).await.success().unwrap();
        for kind in [CONTACT_POINT, TIMING, SILENCE, "GrafanaNotificationTemplate"] {
            assert_says(&report, &format!("{kind} write test"));
        }
        assert_eq!(grafana.count(&When::call("PUT", "routingtrees")), writes, "{report}");
    }
    let after = grafana.notifications();
    assert_eq!(
        (after.tree, after.integrations, after.timings, after.templates),
        (before.tree, before.integrations, before.timings, before.templates)
    );
}
