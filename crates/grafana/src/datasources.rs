//! Grafana's data sources: which there are, what series they have, and `default:<type>`, which
//! stands for the default one of a type.

use std::sync::Arc;
use std::time::Duration;

use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::tooling::audit::Store;
use bowline_engine::{Call, Failure, Inputs};
use serde::Deserialize;
use serde_json::Value;

use crate::client::{Client, ago};

/// No uid has a colon.
pub(crate) const PREFIX: &str = "default:";
pub(crate) const DEFAULT_PROMETHEUS: &str = "default:prometheus";
/// How old a list may be that a refusal rests on.
const RECENT: Duration = Duration::from_secs(5);
/// The most choices that a message lists.
const LISTED: usize = 10;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Datasource {
    pub uid: String,
    pub name: String,
    #[serde(rename = "type")]
    pub plugin: String,
    is_default: bool,
}

/// What stands for the default data source of this type.
pub(crate) fn default_of(plugin: &str) -> String {
    format!("{PREFIX}{plugin}")
}

/// Replaces `uid` by the data source that it stands for, if it stands for one. `field` is where
/// the user can name one.
pub(crate) async fn bind(call: &Call, inputs: &Inputs<'_>, field: &str, uid: &mut String) -> Result<(), Failure> {
    let Some(plugin) = uid.strip_prefix(PREFIX) else { return Ok(()) };
    inputs.depend_on_the_outside();
    let client = Client::new(&call.remote);
    let list = client.state::<Shared<Vec<Datasource>>>();
    let fetch = || client.json(Request::get("/api/datasources"));
    let chosen = match choose(&list.get(call.since, fetch()).await?, plugin) {
        Err(_) => choose(&list.get(ago(RECENT), fetch()).await?, plugin),
        chosen => chosen,
    };
    *uid = chosen.map_err(|cause| Failure::waiting(format!("{cause}; set {field} to a data source's uid")))?;
    Ok(())
}

/// The data sources that the token may see, as of the call.
pub(crate) async fn list(call: &Call) -> Result<Arc<Vec<Datasource>>, Failure> {
    let client = Client::new(&call.remote);
    client.state::<Shared<Vec<Datasource>>>().get(call.since, client.json(Request::get("/api/datasources"))).await
}

/// The uid that `uid` stands for, which is most often itself.
pub(crate) async fn resolve(call: &Call, uid: &str) -> Result<String, Failure> {
    let Some(plugin) = uid.strip_prefix(PREFIX) else { return Ok(uid.to_owned()) };
    choose(&list(call).await?, plugin).map_err(Failure::waiting)
}

/// The uid of the default data source if it has this type, or else of the only one that has.
fn choose(all: &[Datasource], plugin: &str) -> Result<String, String> {
    let mut choices: Vec<_> = all.iter().filter(|source| source.plugin == plugin && !source.uid.is_empty()).collect();
    choices.sort_by_key(|source| (!source.is_default, &source.uid));
    match choices.as_slice() {
        [] => Err(format!("Grafana shows this token no data source of the type {plugin}")),
        [first, others @ ..] if first.is_default || others.is_empty() => Ok(first.uid.clone()),
        _ => {
            let listed: Vec<_> = choices.iter().take(LISTED).map(|it| format!("{} ({})", it.uid, it.name)).collect();
            let count = choices.len();
            Err(format!(
                "Grafana has {count} data sources of the type {plugin}, and none is its default: {}",
                listed.join(", ")
            ))
        }
    }
}

/// Whether the data source `uid` has had a series that matches `selector` within `lookback`.
pub(crate) async fn has_series(
    call: &Call,
    uid: &str,
    store: Store,
    selector: &str,
    lookback: Duration,
) -> Result<bool, Failure> {
    let client = Client::new(&call.remote);
    let end = jiff::Timestamp::now().as_second();
    let path = if store == Store::Loki { "loki/api/v1/series" } else { "api/v1/series" };
    let request = path.split('/').fold(Request::get("/api/datasources/proxy/uid").segment(uid), Request::segment);
    let request = request
        .query("match[]", selector)
        .query("start", end.saturating_sub_unsigned(lookback.as_secs()))
        .query("end", end)
        .query("limit", 1);
    let reply: Value = client.json(request).await?;
    // A store that could not reach all its parts says so in warnings, and still calls it a success.
    let complete = reply["status"] == "success" && reply["warnings"].as_array().is_none_or(Vec::is_empty);
    match &reply["data"] {
        Value::Array(series) if complete || !series.is_empty() => Ok(!series.is_empty()),
        Value::Null if complete && store == Store::Loki => Ok(false),
        _ => Err(Failure::backend("its answer was incomplete")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_default_wins_then_the_only_one_and_otherwise_the_choices_are_listed() {
        let all: Vec<Datasource> = serde_json::from_value(json!([
            {"uid": "a", "type": "prometheus"}, {"uid": "b", "type": "prometheus", "isDefault": true},
            {"uid": "t", "type": "tempo"}, {"uid": "l2", "name": "Audit", "type": "loki"}, {"uid": "l1", "name": "Logs", "type": "loki"},
        ]))
        .unwrap();
        assert_eq!(["prometheus", "tempo"].map(|plugin| choose(&all, plugin).unwrap()), ["b", "t"]);
        assert!(choose(&all, "loki").unwrap_err().ends_with("l1 (Logs), l2 (Audit)"));
        assert!(choose(&all, "mysql").unwrap_err().contains("no data source of the type mysql"));
    }
}
