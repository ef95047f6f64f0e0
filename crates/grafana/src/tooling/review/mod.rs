//! What `validate`, `test`, `backtest` and `diff` can find out about Grafana's kinds.

mod dashboards;
mod history;
mod rules;

use async_trait::async_trait;
use bowline_engine::tooling::review::{Name, Presence, Review, Subject};
use bowline_engine::{Call, Failure};

use super::Slos;
use crate::names;

#[async_trait]
impl Review for Slos {
    fn needs(&self, subject: Subject<'_>) -> Vec<(String, Name)> {
        let source = names::datasource(&subject.resource.spec["indicator"]["source"]);
        Vec::from_iter(source.map(|name| ("spec.indicator.source".to_owned(), name)))
    }

    async fn look_up(&self, call: &Call, name: &Name) -> Result<Presence, Failure> {
        names::look_up(call, name).await
    }
}
