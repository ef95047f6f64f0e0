//! A connection that comes to lead elsewhere: to another address, or to another organisation.

use bowline_testbed::{
    cluster::{Object, Operator, Sandbox},
    grafana::{Grafana, Kind, Organisations, TOKEN},
    wait,
};
use serde_json::{Value, json};

use super::scene::{Service, connection, connection_as, deleted, holds, ids, ledger_has, rules, scene, sweeping};

const OTHERS: &str = "glsa_another_organisation";

async fn point_default(sandbox: &Sandbox, url: &str, token: &str) {
    sandbox.system().secret("grafana", &[("GRAFANA_CLOUD_URL", url), ("GRAFANA_CLOUD_API_KEY", token)]).await;
}

async fn start(sandbox: &Sandbox) -> Operator {
    sandbox.operator().flag("grafana-secret", "grafana").flag("delete-timeout", "1s").start().await
}

async fn all_at(resources: &[Object], field: &str, value: &str) {
    for resource in resources {
        resource.wait("to have moved", |it| it["status"]["remote"][field] == value).await;
    }
}

#[tokio::test]
async fn a_wrong_url_in_the_default_secret_deletes_nothing_until_a_person_confirms() {
    let ((sandbox, right), wrong) = (scene().await, Grafana::cloud());
    point_default(&sandbox, &right.url(), TOKEN).await;
    let mut operator = start(&sandbox).await;
    let resources = rules(&sandbox, "rule", 6).await;
    let uids = ids(&right);

    point_default(&sandbox, &wrong.url(), TOKEN).await;
    all_at(&resources, "endpoint", &wrong.url()).await;
    ledger_has(&sandbox, "brake.", 1).await;
    let report: Value = operator.cli(&["sweep", "-o", "json"]).await.success().unwrap().parse().unwrap();
    let held = |row: &&Value| {
        row["why"] == "moved" && row["braked"] == true && row["server"].as_str().unwrap().starts_with(&right.url())
    };
    assert_eq!(report["orphans"].as_array().unwrap().iter().filter(held).count(), 6, "{report:#}");

    // The mistake is mended. Now it is the copies that wait, across a restart, for a person.
    point_default(&sandbox, &right.url(), TOKEN).await;
    all_at(&resources, "endpoint", &right.url()).await;
    wait::until("the second brake", || operator.log().contains(&format!("brake holds on {}", wrong.url()))).await;
    operator.restart().await;
    assert_eq!((ids(&wrong), deleted(&right)), (uids.clone(), vec![]));

    // Deleting a resource is asking, for all that it left.
    resources[0].remove().await;
    wait::until("its copy to go", || ids(&wrong).len() == 5).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!((ids(&wrong).len(), ids(&right).len(), deleted(&right).len()), (0, 5, 1));
    ledger_has(&sandbox, "", 0).await;
}

#[tokio::test]
async fn a_new_host_name_for_the_same_server_trips_no_brake() {
    let (sandbox, grafana) = scene().await;
    point_default(&sandbox, &grafana.url(), TOKEN).await;
    let operator = start(&sandbox).await;
    let resources = rules(&sandbox, "rule", 6).await;

    let alias = grafana.another_door();
    point_default(&sandbox, &alias.url(), TOKEN).await;
    all_at(&resources, "endpoint", &alias.url()).await;
    ledger_has(&sandbox, "", 0).await;
    assert!(deleted(&grafana).is_empty() && !operator.log().contains("brake holds"));
}

#[tokio::test]
async fn another_organisations_token_swapped_in_and_out_leaves_no_copy() {
    let ((sandbox, ours), theirs) = (scene().await, Grafana::cloud());
    let server = Organisations::serve(&[(&ours, TOKEN), (&theirs, OTHERS)]);
    point_default(&sandbox, &server.url(), TOKEN).await;
    let _operator = start(&sandbox).await;
    let service = Service::apply(&sandbox, "checkout", json!({})).await;
    let uids = service.ready().await;

    for (token, organisation, from, to) in [(OTHERS, "2", &ours, &theirs), (TOKEN, "1", &theirs, &ours)] {
        point_default(&sandbox, &server.url(), token).await;
        all_at(&service.0, "organisation", organisation).await;
        holds(from, &[]).await;
        assert_eq!(ids(to), uids);
    }
}

#[tokio::test]
async fn a_copy_that_waits_in_another_organisation_does_not_shield_an_orphan() {
    let ((sandbox, ours), theirs) = (scene().await, Grafana::cloud());
    let server = Organisations::serve(&[(&ours, TOKEN), (&theirs, OTHERS)]);
    point_default(&sandbox, &server.url(), TOKEN).await;
    let mut operator = sweeping(sandbox.operator().flag("grafana-secret", "grafana")).start().await;
    let resources = rules(&sandbox, "rule", 6).await;
    for (token, organisation) in [(OTHERS, "2"), (TOKEN, "1")] {
        point_default(&sandbox, &server.url(), token).await;
        all_at(&resources, "organisation", organisation).await;
    }

    operator.kill();
    resources[0].rip_out().await;
    operator.restart().await;
    wait::until("the orphan to be swept", || ids(&ours).len() == 5).await;
}

#[tokio::test]
async fn confirming_a_move_waits_for_a_delete_that_the_server_only_starts() {
    let ((sandbox, right), other) = (scene().await, Grafana::cloud());
    point_default(&sandbox, &right.url(), TOKEN).await;
    let operator = start(&sandbox).await;
    let service = Service::apply(&sandbox, "checkout", json!({})).await;
    service.ready().await;
    let resources = rules(&sandbox, "rule", 3).await;

    point_default(&sandbox, &other.url(), TOKEN).await;
    all_at(&service.0, "endpoint", &other.url()).await;
    all_at(&resources, "endpoint", &other.url()).await;
    ledger_has(&sandbox, "brake.", 1).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(ids(&right), []);
}

#[tokio::test]
async fn what_a_suspended_resource_left_in_a_move_waits_untouched_until_it_is_resumed() {
    let ((sandbox, old), new) = (scene().await, Grafana::cloud());
    point_default(&sandbox, &old.url(), TOKEN).await;
    let operator = start(&sandbox).await;
    let resources = rules(&sandbox, "rule", 6).await;
    point_default(&sandbox, &new.url(), TOKEN).await;
    all_at(&resources, "endpoint", &new.url()).await;
    ledger_has(&sandbox, "brake.", 1).await;

    let stored = || Vec::from_iter(ids(&old).iter().map(|(kind, uid)| old.get(*kind, uid)));
    let before = stored();
    resources[0].patch(json!({"spec": {"suspend": true}})).await;
    ledger_has(&sandbox, "keep.", 1).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert!(matches!(&stored()[..], [left] if before.contains(left)), "{:?}", stored());

    resources[0].patch(json!({"spec": {"suspend": false}})).await;
    ledger_has(&sandbox, "keep.", 0).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(ids(&old), []);
}

#[tokio::test]
async fn another_organisations_404_does_not_pass_for_already_gone() {
    let ((sandbox, platform), team) = (scene().await, Grafana::cloud());
    let server = Organisations::serve(&[(&platform, TOKEN), (&team, OTHERS)]);
    point_default(&sandbox, &server.url(), TOKEN).await;
    let mut operator = start(&sandbox).await;
    let service =
        Service::apply(&sandbox, "checkout", connection_as(&sandbox, "team", &server.url(), OTHERS).await).await;
    service.ready().await;

    operator.kill();
    sandbox.object("v1", "Secret", "team").remove().await;
    service.delete().await;
    operator.restart().await;
    service.gone().await;
    ledger_has(&sandbox, "debt.", 3).await;
    service.0[0].event("LeftBehind").await;

    sandbox.secret("team", &[("token", OTHERS)]).await;
    holds(&team, &[]).await;
    assert_eq!(platform.uids(Kind::Folder), [""; 0]);
}

#[tokio::test]
async fn small_connections_that_are_changed_one_after_another_add_up() {
    let ((sandbox, right), wrong) = (scene().await, Grafana::cloud());
    let _operator = sandbox.operator().start().await;
    let mut services = Vec::new();
    for team in ["one", "two"] {
        services.push(Service::apply(&sandbox, team, connection(&sandbox, team, &right.url()).await).await);
    }
    services[0].ready().await;
    let second = services[1].ready().await;

    connection(&sandbox, "one", &wrong.url()).await;
    holds(&right, &second).await;
    connection(&sandbox, "two", &wrong.url()).await;
    ledger_has(&sandbox, "brake.", 1).await;
    assert_eq!(ids(&right), second);
}

#[tokio::test]
async fn confirming_a_move_spares_what_is_to_be_orphaned_and_what_a_resource_is_returning_to() {
    let ((sandbox, old), new) = (scene().await, Grafana::cloud());
    point_default(&sandbox, &old.url(), TOKEN).await;
    let mut operator = start(&sandbox).await;
    let resources = rules(&sandbox, "rule", 5).await;
    point_default(&sandbox, &new.url(), TOKEN).await;
    all_at(&resources, "endpoint", &new.url()).await;
    ledger_has(&sandbox, "brake.", 1).await;
    operator.kill();

    point_default(&sandbox, &old.url(), TOKEN).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(deleted(&old), []);

    point_default(&sandbox, &new.url(), TOKEN).await;
    let orphaned = resources[0].patch(json!({"spec": {"reclaimPolicy": "Orphan"}})).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!(json!(old.uids(Kind::Rule)), json!([orphaned["status"]["uid"]]));
}

#[tokio::test]
async fn copies_whose_credential_went_with_a_restart_stay_listed_until_a_connection_leads_there() {
    let ((sandbox, right), wrong) = (scene().await, Grafana::cloud());
    let mut mistaken = sandbox.operator().envs(wrong.env()).start().await;
    let resources = rules(&sandbox, "rule", 2).await;
    mistaken.kill();
    let operator = mistaken.settings().envs(right.env()).start().await;
    all_at(&resources, "endpoint", &right.url()).await;

    let stranded = operator.cli(&["sweep", "--yes"]).await;
    assert!(stranded.stderr.contains("no longer leads to"), "{stranded:?}");
    assert!(operator.cli(&["sweep"]).await.stdout.contains(&wrong.url()));
    connection(&sandbox, "clean-up", &wrong.url()).await;
    operator.cli(&["sweep", "--yes"]).await.success().unwrap();
    assert_eq!((ids(&wrong).len(), ids(&right).len()), (0, 2));
}
