//! Upgrading from what the first release stored. `v0.1.0.json` was recorded by running that release.

mod backends;
mod fixture;

use std::collections::BTreeSet;

use bowline_testbed::{
    cluster::{Object, Operator, status},
    grafana::Kind,
    signoz, wait,
};
use serde_json::Value;

use self::{
    backends::{Backends, COLLECTOR, TEAM_GRAFANA, Write, drift_checks},
    fixture::Fixture,
};
use super::shipped;
use crate::support;

/// The resources whose objects an upgrade writes to, once each, and the words with which
/// docs/upgrading.md tells of it.
const CORRECTIONS: &[(&str, &str)] = &[("GrafanaAlertRule/request-rate", "Every recording rule")];

/// Names a release's binary, from which the fixture is recorded again.
const RECORD_WITH: &str = "BOWLINE_TEST_RECORD_WITH";

/// A restored resource, and what the release had stored.
type Restored<'a> = (Object, &'a Value);

#[tokio::test]
async fn an_upgrade_writes_only_the_listed_corrections_pays_the_debt_and_can_still_delete() {
    if let Some(binary) = std::env::var_os(RECORD_WITH) {
        Fixture::record(binary.as_ref()).await;
    }
    let (fixture, backends) = (Fixture::load(), Backends::start());
    let sandbox = fixture::cluster(support::binary()).await;
    backends.replay(&fixture.writes);
    let restored = fixture.restore(&sandbox).await.into_iter().zip(&fixture.objects);
    let (others, resources): (Vec<Restored>, Vec<Restored>) = restored.partition(|(it, _)| it.api_version == "v1");
    assert_eq!(backends.team_grafana.uids(Kind::Dashboard).len(), 1);

    let proxy = backends.proxy();
    let mut operator = backends.connect(sandbox.operator(), &proxy).start().await;

    // The Connection and its Secret are gone, so only the saved credential can pay.
    wait::until("the debt to be paid", || backends.team_grafana.uids(Kind::Dashboard).is_empty()).await;
    for (ledger, stored) in others.iter().filter(|(it, _)| it.name == "bowline-ledger") {
        let settled = |key: &&String| !key.starts_with("keep.");
        let keys: Vec<_> = stored["data"].as_object().unwrap().keys().filter(settled).collect();
        assert_eq!(keys.len(), 1, "{stored}");
        ledger.wait("to forget the debt", |now| now["data"].get(keys[0]).is_none()).await;
    }
    drift_checks(&proxy).await;
    assert_statuses_were_written_at_most_once(&operator, &resources);

    // A forced sync renders each spec again and reads its object live.
    for (resource, stored) in &resources {
        let forced = stored["status"]["remote"].is_object() && stored["spec"]["suspend"] != true;
        let now = if forced { resource.force_sync().await } else { resource.get().await };
        let ready = |object: &Value| {
            let condition = status::condition(object, "Ready").unwrap();
            [condition["status"].clone(), condition["lastTransitionTime"].clone()]
        };
        assert_eq!(ready(&now), ready(stored), "{resource}: {:#}", now["status"]);
        assert_eq!(now["status"]["remote"]["id"], stored["status"]["remote"]["id"], "{resource}");
    }
    assert_only_corrections(&proxy.with(|proxy| std::mem::take(&mut proxy.writes)), &resources);

    operator.kill();
    operator.clear_kube_calls();
    operator.restart().await;
    drift_checks(&proxy).await;
    let stored: Vec<_> = operator.kube_writes().into_iter().filter(|call| call.resource != "events").collect();
    let sent = proxy.with(|proxy| proxy.writes.clone());
    assert!(stored.is_empty() && sent.is_empty(), "a restart wrote {stored:?} and {sent:?}");

    assert_deletes_work(&backends, &resources).await;
}

fn label(resource: &Object) -> String {
    format!("{}/{}", resource.kind, resource.name)
}

fn assert_statuses_were_written_at_most_once(operator: &Operator, resources: &[Restored]) {
    let writes = operator.kube_writes();
    let mut seen = BTreeSet::new();
    for call in writes.iter().filter(|call| call.status < 300 && call.resource != "events") {
        if resources.iter().any(|(resource, _)| resource.name == call.name && resource.namespace() == call.namespace) {
            assert!(call.resource.ends_with("/status"), "{call:?}");
            assert!(seen.insert((&call.resource, &call.name)), "{call:?} is a second write, among {writes:#?}");
        }
    }
}

fn assert_only_corrections(writes: &[Write], resources: &[Restored]) {
    let about = |write: &Write| {
        let names = |id: &str| write.path.ends_with(id) || write.body.to_string().contains(&format!("\"{id}\""));
        let holder = resources.iter().find(|(_, stored)| stored["status"]["remote"]["id"].as_str().is_some_and(names));
        holder.map_or_else(|| format!("{} {}{}", write.method, write.host, write.path), |(it, _)| label(it))
    };
    let pays_the_debt = |write: &&Write| write.host == TEAM_GRAFANA && write.method == "DELETE";
    let mut written: Vec<_> = writes.iter().filter(|write| !pays_the_debt(write)).map(about).collect();
    let mut listed: Vec<_> = CORRECTIONS.iter().map(|(resource, _)| *resource).collect();
    written.sort();
    listed.sort();
    assert_eq!(written, listed, "{writes:#?}");
    assert!(writes.iter().all(|write| write.method != "DELETE" || write.host == TEAM_GRAFANA), "{writes:#?}");

    let page = shipped("docs/upgrading.md");
    for (resource, words) in CORRECTIONS {
        assert!(page.contains(words), "docs/upgrading.md does not tell of the write to {resource}: {words:?}");
    }
}

async fn assert_deletes_work(backends: &Backends, resources: &[Restored<'_>]) {
    for (resource, _) in resources {
        resource.delete().await;
    }
    for (resource, _) in resources {
        resource.gone().await;
    }
    let titles =
        |kind: Kind| -> Vec<_> { backends.grafana.all(kind).iter().map(|it| it[kind.title_field()].clone()).collect() };
    assert_eq!(titles(Kind::Rule), ["suspended"]);
    assert_eq!(titles(Kind::Dashboard), ["orphan"]);
    assert_eq!(titles(Kind::Slo).len(), 0);
    for kind in signoz::Kind::ALL {
        if resources.iter().any(|(resource, _)| resource.kind == format!("{kind:?}")) {
            assert_eq!(backends.signoz.rows(kind).len(), 0, "{kind:?}");
        }
    }
    assert_eq!(backends.stack.pipelines().len(), 0);
    assert!(backends.stack.collector(COLLECTOR).unwrap()["remoteAttributes"]["team"].is_null());
}
