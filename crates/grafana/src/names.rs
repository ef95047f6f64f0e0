//! Asks Grafana for what rules, SLOs, dashboards and routes name.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::tooling::audit::Store;
use bowline_engine::tooling::review::{Name, Presence};
use bowline_engine::{Call, Failure};
use bowline_prometheus::selectors::is_templated;
use serde::Deserialize;
use serde_json::Value;

use crate::{Client, datasources};

const DATASOURCE: &str = "data source";
pub(crate) const CONTACT_POINT: &str = "contact point";
pub(crate) const TIMING: &str = "mute timing";
/// The data sources that no list shows.
const BUILT_IN: [&str; 9] =
    ["", "__expr__", "-100", "__ml__", "default", "grafana", "-- Grafana --", "-- Mixed --", "-- Dashboard --"];
/// How long ago a metric may last have had a series.
const LOOKBACK: Duration = Duration::from_secs(7 * 24 * 3600);

/// The data source that `uid` names, unless it is built in, a variable or a default.
pub(crate) fn datasource(uid: &Value) -> Option<Name> {
    let is_plain = |uid: &&str| !(BUILT_IN.contains(uid) || is_templated(uid) || uid.starts_with(datasources::PREFIX));
    uid.as_str().filter(is_plain).map(|uid| Name::new(DATASOURCE, uid))
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// The names in each list, by its route.
#[derive(Default)]
struct Lists(parking_lot::Mutex<HashMap<&'static str, Arc<Shared<Vec<String>>>>>);

async fn listed(call: &Call, route: &'static str) -> Result<Vec<String>, Failure> {
    let client = Client::new(&call.remote);
    let list = client.state::<Lists>().0.lock().entry(route).or_default().clone();
    let fetch = async {
        let all: Option<Vec<Named>> = client.json(Request::get(route)).await?;
        Ok(all.into_iter().flatten().map(|item| item.name).collect())
    };
    Ok(list.get(call.since, fetch).await?.to_vec())
}

pub(crate) async fn look_up(call: &Call, name: &Name) -> Result<Presence, Failure> {
    let known = match (name.noun, &name.store) {
        (_, Some(store)) => return has_series(call, store, &name.text).await,
        (DATASOURCE, _) => datasources::list(call).await?.iter().map(|source| source.uid.clone()).collect(),
        (CONTACT_POINT, _) => listed(call, "/api/v1/provisioning/contact-points").await?,
        (TIMING, _) => listed(call, "/api/v1/provisioning/mute-timings").await?,
        _ => return Ok(Presence::Unknown),
    };
    Ok(if known.contains(&name.text) { Presence::Present } else { Presence::Absent(known) })
}

async fn has_series(call: &Call, store: &str, metric: &str) -> Result<Presence, Failure> {
    let uid = datasources::resolve(call, store).await?;
    // A data source that is missing is reported as such.
    if datasources::list(call).await.is_ok_and(|all| all.iter().all(|source| source.uid != uid)) {
        return Ok(Presence::Unknown);
    }
    let selector = format!("{{__name__={}}}", Value::from(metric));
    let is_there = datasources::has_series(call, &uid, Store::Prometheus, &selector, LOOKBACK).await?;
    Ok(if is_there { Presence::Present } else { Presence::Absent(Vec::new()) })
}
