//! What `validate`, `test`, `backtest` and `diff` can find out about Grafana's kinds.

mod dashboards;
mod history;
mod rules;

use async_trait::async_trait;
use bowline_engine::registry::Severity;
use bowline_engine::tooling::review::{Check, Name, Presence, Review, Subject};
use bowline_engine::{Call, Failure, Finding, Resource};

use super::Slos;
use crate::names;
use crate::promql;
use crate::text::Placeholders;

#[async_trait]
impl Review for Slos {
    /// A query that parses can have other lints.
    fn check_of(&self, resource: &Resource, finding: &Finding) -> Option<Check> {
        let field = finding.path.strip_prefix("spec.indicator.params.")?;
        let filled = Placeholders::sample(resource).resource(resource);
        let query = filled.spec["indicator"]["params"][field].as_str()?;
        (finding.severity == Severity::Lint && promql::parse(query).is_err()).then_some(Check::QuerySyntax)
    }

    fn needs(&self, subject: Subject<'_>) -> Vec<(String, Name)> {
        let source = names::datasource(&subject.resource.spec["indicator"]["source"]);
        Vec::from_iter(source.map(|name| ("spec.indicator.source".to_owned(), name)))
    }

    async fn look_up(&self, call: &Call, name: &Name) -> Result<Presence, Failure> {
        names::look_up(call, name).await
    }
}
