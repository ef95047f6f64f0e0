//! Reads the queries of dashboards. Their data sources are asked as those of alert rules are.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::http::Request;
use bowline_engine::tooling::audit::{Datasources, Query, Store};
use bowline_engine::{Call, Failure, memory};
use futures::{StreamExt, stream};

use super::audit::{Datasource, datasource};
use crate::{Client, dashboard};

/// How many dashboards are read at once.
const AT_ONCE: usize = 4;

pub struct Panels;

#[async_trait]
impl Datasources for Panels {
    async fn queries(&self, call: &Call, uids: &BTreeSet<&str>) -> Result<HashMap<String, Vec<Query>>, Failure> {
        let client = Client::new(&call.remote);
        let read = |uid: String| {
            memory::scope(async move {
                let body = dashboard::fetch_one(client, &uid).await.map(|read| read.and_then(|read| read.body));
                (uid, body.map(|body| body.map(|body| dashboard::targets(&body["dashboard"]))))
            })
        };
        let uids: Vec<String> = uids.iter().map(|uid| (*uid).to_owned()).collect();
        let dashboards: Vec<_> = stream::iter(uids).map(read).buffer_unordered(AT_ONCE).collect().await;
        let (mut datasources, mut found) = (HashMap::new(), HashMap::new());
        for (uid, targets) in dashboards {
            let mut queries = Vec::new();
            match targets {
                Ok(None) => continue,
                Err(failure) => queries.push(Query::Unknown(format!("it could not be read: {failure}"))),
                Ok(Some(targets)) => {
                    for target in targets {
                        if !datasources.contains_key(&target.datasource) {
                            datasources
                                .insert(target.datasource.clone(), by_uid_or_name(client, &target.datasource).await);
                        }
                        queries.extend(
                            datasources.get(&target.datasource).map(|it| it.query(&target.datasource, &target.expr)),
                        );
                    }
                }
            }
            found.insert(uid, queries);
        }
        Ok(found)
    }

    async fn has_series(
        &self,
        call: &Call,
        uid: &str,
        store: Store,
        selector: &str,
        lookback: Duration,
    ) -> Result<bool, Failure> {
        crate::datasources::has_series(call, uid, store, selector, lookback).await
    }
}

/// A panel also finds a data source whose name is the `uid` that it gives.
async fn by_uid_or_name(client: Client<'_>, uid: &str) -> Datasource {
    match datasource(client, uid).await {
        Datasource::Gone => match client.call(Request::get("/api/datasources/name").segment(uid)).await {
            Ok(reply) if reply.status == 404 => Datasource::Gone,
            _ => Datasource::Opaque(format!("{uid:?} may be the name of a datasource")),
        },
        other => other,
    }
}
