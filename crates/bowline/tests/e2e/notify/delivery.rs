//! A real Alertmanager judges what reached Grafana.

use bowline_testbed::alertmanager::{Alertmanager, receivers_by_amtool};
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::server::{Reply, Request, StandIn};

use super::*;

/// The labels of an alert of the rule, as Grafana would fire it for a series with the labels `series`.
fn fired(grafana: &Grafana, uid: &str, mut series: Value) -> Value {
    let rule = grafana.get(Kind::Rule, uid).unwrap();
    series.as_object_mut().unwrap().extend(rule["labels"].as_object().cloned().unwrap());
    (series["alertname"], series["__alert_rule_uid__"]) = (rule["title"].clone(), uid.into());
    series
}

#[tokio::test]
async fn each_teams_alert_reaches_its_own_webhook_and_no_other_and_none_at_the_weekend() {
    let (east, west) = (support::sandbox(&["grafana"]).await, support::sandbox(&["grafana"]).await);
    let (grafana, hooks) = (Grafana::cloud(), StandIn::start(|_: &Request| Reply::empty(200)));
    let (shop, bank, platform) =
        (east.add_namespace("shop").await, east.add_namespace("bank").await, east.within(east.id()));
    let abroad = west.within(west.id());
    let _operators =
        (east.operator().envs(grafana.env()).start().await, west.operator().envs(grafana.env()).start().await);
    // Alertmanager goes by the real clock, so this test's weekend is today and tomorrow.
    let today = jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC);
    let days = |offsets: [i8; 2]| offsets.map(|offset| format!("{:?}", today.weekday().wrapping_add(offset)));

    // Each resource is applied before the one that it names.
    let mut applied = Vec::new();
    for (team, kube) in [("shop", &shop), ("bank", &bank), ("abroad", &abroad), ("platform", &platform)] {
        let route = |severity: &str, timing: &str| {
            json!({
                "matchers": [format!("severity={severity}")], "contactPointRef": {"name": "pager"}, "muteTimingRefs": [{"name": timing}],
                "groupBy": ["..."], "groupWait": "0s", "includeNamespaceAlerts": team == "shop",
            })
        };
        applied.extend([
            alert(kube, Kind::Rule, "critical", json!({"labels": {"severity": "critical"}})).await,
            alert(kube, Kind::Rule, "warning", json!({"labels": {"severity": "warning"}})).await,
            apply(kube, ROUTE, "critical", route("critical", "midweek")).await,
            apply(kube, ROUTE, "warning", route("warning", "weekend")).await,
            apply(kube, TIMING, "weekend", json!({"timeIntervals": [{"weekdays": days([0, 1])}]})).await,
            apply(kube, TIMING, "midweek", json!({"timeIntervals": [{"weekdays": days([3, 4])}]})).await,
            apply(kube, CONTACT_POINT, "pager", webhook(&format!("{}/{team}", hooks.url()))).await,
        ]);
    }
    applied.push(apply(&bank, SILENCE, "drill", json!({"matchers": ["case=drill"], "duration": "1h"})).await);
    futures::future::join_all(applied.iter().map(Object::ready)).await;
    wait::until("every rule to be labelled", || {
        grafana.all(Kind::Rule).iter().all(|it| it["labels"]["bowline_namespace"].is_string())
    })
    .await;

    let mut alerts = Vec::new();
    for (kube, rule, case, namespace) in [
        (&shop, "critical", "own", shop.namespace()),
        (&shop, "critical", "drill", ""),
        (&bank, "critical", "drill", ""),
        (&bank, "critical", "own", ""),
        (&abroad, "critical", "other-cluster", shop.namespace()),
        (&platform, "critical", "about-shop", shop.namespace()),
        (&platform, "critical", "about-bank", bank.namespace()),
        (&shop, "warning", "weekend", ""),
        (&bank, "warning", "weekend", ""),
    ] {
        let rule = uid(&kube.object(API_VERSION, "GrafanaAlertRule", rule)).await;
        let mut series = json!({"case": case, "namespace": namespace});
        series.as_object_mut().unwrap().retain(|_, value| value != "");
        alerts.push(fired(&grafana, &rule, series));
    }
    let alertmanager = Alertmanager::start(&grafana.notifications()).await.unwrap();
    alertmanager.fire(&alerts).await.unwrap();

    let expected = [
        "/abroad other-cluster",
        "/bank own",
        "/platform about-bank",
        "/platform about-shop",
        "/shop about-shop",
        "/shop drill",
        "/shop own",
    ];
    let count = |words: &str| alertmanager.log().matches(words).count();
    wait::until("every group to be sent or muted", || {
        hooks.calls().len() >= expected.len()
            && count("within mute time") >= 2
            && count("msg=flushing") >= expected.len() + 3
    })
    .await;
    let case = |request: &Request| {
        format!("{} {}", request.path, request.json().unwrap()["commonLabels"]["case"].as_str().unwrap())
    };
    let mut received = Vec::from_iter(hooks.calls().iter().map(|call| case(&call.request)));
    received.sort();
    assert_eq!(received, expected);
}

fn random_route(random: &mut fastrand::Rng, depth: usize) -> Value {
    let mut route =
        json!({"continue": random.usize(..3) == 0, "object_matchers": [], "matchers": [], "match": {}, "match_re": {}});
    for _ in 0..random.usize(..3) {
        let label = random.choice(["team", "severity", "region"]).unwrap();
        let (value, pattern) = (
            random.choice(["a", "b", "ab", ""]).unwrap(),
            random.choice(["a|b", "a.*", ".+", "b?", r"\w{2}"]).unwrap(),
        );
        let (op, text) = random.choice([("=", value), ("!=", value), ("=~", pattern), ("!~", pattern)]).unwrap();
        match random.usize(..6) {
            0 => route["match"][label] = value.into(),
            1 => route["match_re"][label] = pattern.into(),
            2 => route["matchers"].as_array_mut().unwrap().push(format!("{label}{op}{}", json!(text)).into()),
            _ => route["object_matchers"].as_array_mut().unwrap().push(json!([label, op, text])),
        }
    }
    if random.usize(..4) > 0 {
        route["receiver"] = format!("r{}", random.usize(..8)).into();
    }
    route["routes"] = (0..random.usize(..=depth)).map(|_| random_route(random, depth - 1)).collect();
    route
}

#[tokio::test]
async fn the_route_command_agrees_with_amtool_on_random_trees() {
    let (grafana, mut random, home) = (Grafana::cloud(), fastrand::Rng::with_seed(18), Scratch::new("route").unwrap());
    (0..8).for_each(|number| grafana.add_receiver(&format!("r{number}")));
    let mut lengths = std::collections::BTreeSet::new();
    for _ in 0..60 {
        grafana.edit_routes(|routes| *routes = (0..4).map(|_| random_route(&mut random, 3)).collect());
        let mut labels = vec!["alertname=Test".to_owned()];
        labels.extend(
            ["team", "severity", "region"]
                .map(|label| {
                    Some(format!("{label}={}", random.choice(["a", "b", "ab"])?)).filter(|_| random.usize(..4) > 0)
                })
                .into_iter()
                .flatten(),
        );
        let mut command = std::process::Command::new(support::binary());
        command.env_clear().env("HOME", home.path()).envs(grafana.env()).args(["route", "--no-cluster", "-o", "json"]);
        command.args(labels.iter().flat_map(|label| ["--label", label]));
        let report: Value = serde_json::from_str(&Output::of(command).await.unwrap().success().unwrap()).unwrap();
        let deliveries = report["alerts"][0]["deliveries"].as_array().unwrap();
        let ours = Vec::from_iter(deliveries.iter().map(|it| it["contactPoint"].as_str().unwrap()));
        let settings = grafana.notifications();
        assert_eq!(ours, receivers_by_amtool(&settings, &labels).await.unwrap(), "{labels:?} in {}", settings.tree);
        lengths.insert(ours.len());
    }
    assert!(lengths.len() >= 3, "the trees are too plain: {lengths:?}");
}
