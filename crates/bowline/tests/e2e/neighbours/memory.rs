//! What would take too much memory is refused, and what takes much waits its turn.
//! `cargo xtask bench memory validate-memory` measures the result.

use bowline_testbed::server::{Fault, Moment, Reply};

use super::*;
use crate::admission::{Hook, rehearse};

const TOO_HEAVY: &str = "holds so many values";

#[tokio::test]
async fn millions_of_tiny_objects_are_refused_by_the_reconcile_the_webhook_and_validate() {
    let (sandbox, grafana, operator) = scene().await;
    let stored = sandbox.apply_value(&tiny_objects("stored", 2_000_000, 0)).await;
    let hook = Hook::install(&sandbox).await;
    let _operator = hook.self_certified(operator).start().await;
    assert_says(&stored.condition("Ready", "False", "InvalidSpec").await, TOO_HEAVY);
    let another = tiny_objects("another", 300_000, 0);
    assert_says(&rehearse(&sandbox, &another).await.unwrap_err().message, TOO_HEAVY);
    assert_says(&on_file(&["validate"], &another.to_string()).await.stdout, TOO_HEAVY);
    assert!(grafana.writes().is_empty());
}

#[tokio::test]
async fn large_dashboards_take_turns_while_ordinary_resources_go_on() {
    let (sandbox, grafana, operator) = scene().await;
    let operator = operator.start().await;
    let saves = grafana.hold(When::writes().body("\"extra\""), Moment::BeforeEffect);
    let first = sandbox.apply_value(&tiny_objects("first", 30_000, 400_000)).await;
    saves.reached().await;
    let second = sandbox.apply_value(&tiny_objects("second", 30_000, 400_000)).await;
    operator.logged("large work waits its turn").await;

    sandbox.apply_value(&rule("ordinary")).await.ready().await;
    sandbox.apply_value(&tiny_objects("middling", 0, 3_000_000)).await;
    wait::until("the middling dashboard to be sent", || saves.held() == 2).await;
    assert_eq!(grafana.count(&When::writes().body("\"second\"")), 0);
    saves.release();
    first.ready().await;
    second.ready().await;
}

#[tokio::test]
async fn a_reply_that_is_too_long_or_too_heavy_fails_only_its_own_connection() {
    let (sandbox, _grafana, operator) = scene().await;
    let _operator = operator.flag("default-resources-retry-interval", "10m").start().await;
    let heavy = format!("[{}0]", r#"{"a":0},"#.repeat(300_000));
    for (name, body, limit) in
        [("long", vec![b' '; 65 << 20], "64 MiB"), ("heavy", heavy.into(), "160 MiB once parsed")]
    {
        let server = Grafana::cloud();
        server.inject(When::any(), Fault::Reply(Reply::bytes(200, "application/json", body)));
        connection(&sandbox, name, &server.url(), TOKEN).await;
        let user = resource(Kind::Dashboard, name, json!({"connectionRef": {"name": name}}));
        let message = sandbox.apply_value(&user).await.condition("Recoverable", "True", "BackendError").await;
        assert_says(&message, &format!("more than the limit of {limit}"));
    }
    sandbox.apply_value(&rule("ordinary")).await.ready().await;
}

#[tokio::test]
async fn a_page_of_large_dashboards_is_listed_in_smaller_ones() {
    let (sandbox, grafana, operator) = scene().await;
    let list = When::call("GET", "/namespaces/").path("/dashboards").times(1);
    grafana.inject(list, Fault::Reply(Reply::bytes(200, "application/json", vec![b' '; 25 << 20])));
    let _operator = operator.start().await;
    sandbox.apply_value(&manifest(Kind::Dashboard, "a", "a")).await.ready().await;
    let calls = grafana.matching(&When::call("GET", "/dashboards"));
    assert_eq!(calls.iter().filter_map(|call| call.request.param("limit")).take(2).collect::<Vec<_>>(), ["100", "25"]);
}

#[tokio::test]
async fn validate_refuses_expanding_aliases_and_masses_of_small_maps() {
    let mut aliases = "a0: &a0 {k: x}\n".to_owned();
    for level in 1..6 {
        aliases += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(","));
    }
    let maps = format!("items:\n{}", "- {a: 0}\n".repeat(900_000));
    for (text, refusal) in [((aliases + "---\n").repeat(40), "aliases expand"), (maps, TOO_HEAVY)] {
        let output = on_file(&["validate"], &text).await;
        assert_eq!(output.code, Some(1), "{}", output.stderr);
        assert_says(&output.stdout, refusal);
    }
}

#[tokio::test]
async fn validate_locates_thousands_of_problems_and_stops_listing_at_its_limit() {
    let head =
        "apiVersion: monitoring.grafana-operator.io/v1alpha1\nkind: GrafanaDashboard\nmetadata: {name: a}\nspec:\n";
    let fields: String = (0..20_000).map(|number| format!("  f{number}: 1\n")).collect();
    let output = on_file(&["validate"], &format!("{head}{fields}---\n").repeat(2)).await;
    assert_says(&output.stdout, "input.yaml:20004:3: error: GrafanaDashboard/a: spec.f19999: unknown field");
    assert_says(output.stdout.lines().last().unwrap(), "Only the first 25000 are shown.");
}

#[tokio::test]
async fn heavy_resources_are_listed_a_few_at_a_time_and_none_is_lost() {
    let (sandbox, grafana, operator) = scene().await;
    let query = json!({"refId": "A", "datasourceUid": "x", "model": {"a": vec![json!({"a": 0}); 30_000]}});
    let spec = json!({"datasourceUid": null, "expr": null, "threshold": null, "condition": "A", "data": [query]});
    let mut heavy = Vec::new();
    for name in ["a", "b"] {
        heavy.push(sandbox.apply_value(&resource(Kind::Rule, name, spec.clone())).await);
    }
    let plain = sandbox.apply_value(&rule("plain")).await;
    let operator = operator.start().await;
    plain.ready().await;
    for resource in heavy {
        assert_says(&resource.condition("Ready", "False", "InvalidSpec").await, TOO_HEAVY);
    }
    let lists = operator.kube_calls().into_iter().filter(|call| call.resource == "grafanaalertrules");
    assert_eq!(lists.filter(|call| call.uri.ends_with("limit=1")).count(), 1);
    assert_eq!(grafana.uids(Kind::Rule), ["plain"]);
}
