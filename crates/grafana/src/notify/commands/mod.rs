//! `bowline route` and `bowline silence`.

mod route;
mod silence;

use bowline_engine::kubernetes::Cluster;
use bowline_engine::tooling::command::{Command, Run};
use bowline_engine::{Failure, Key, Resource};
use clap::{ArgMatches, FromArgMatches};

use super::tenancy::TargetKind;

const ROUTE_EXAMPLES: &str = "\
Writes nothing. It reads Grafana's routes, timings and silences as they are now.

Examples:
  bowline route grafanaalertrule/high-error-rate -n payments
  bowline route gar/high-error-rate --label region=eu --at 2027-01-02T03:00:00Z
  bowline route --label severity=critical --label team=db";

const SILENCE_EXAMPLES: &str = "\
Creates a GrafanaSilence, and waits until it is in Grafana. Delete that resource to end it early.

Examples:
  bowline silence grafanaalertrule/high-error-rate --for 2h -n payments
  bowline silence gslo/checkout --for 30m --matcher region=eu --comment 'failover drill'";

pub(crate) fn all() -> Vec<Command> {
    let route = Run::ReadingBackend(|flags, context, namespace| {
        Box::pin(async move { route::run(parse(&flags)?, &context, &namespace).await })
    });
    let silence = Run::InCluster(|flags, client, namespace| {
        Box::pin(async move { silence::run(parse(&flags)?, client, &namespace).await })
    });
    vec![
        Command::new::<route::Args>("route", "Show who would be notified of a Grafana alert", ROUTE_EXAMPLES, route),
        Command::new::<silence::Args>(
            "silence",
            "Silence a Grafana alert rule or SLO for a while",
            SILENCE_EXAMPLES,
            silence,
        ),
    ]
}

fn parse<Args: FromArgMatches>(flags: &ArgMatches) -> Result<Args, Failure> {
    Args::from_arg_matches(flags).map_err(|error| Failure::invalid(error.to_string()))
}

/// A rule or an SLO, as kubectl names it.
#[derive(Clone, Debug)]
struct Subject {
    kind: TargetKind,
    name: String,
}

impl std::str::FromStr for Subject {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let wrong = "write grafanaalertrule/NAME or grafanaslo/NAME";
        let (kind, name) = text.split_once('/').ok_or(wrong)?;
        let kind = match kind.to_lowercase().split('.').next() {
            Some("grafanaalertrule" | "grafanaalertrules" | "gar" | "galert") => TargetKind::Rule,
            Some("grafanaslo" | "grafanaslos" | "gslo") => TargetKind::Slo,
            _ => return Err(wrong),
        };
        Ok(Self { kind, name: name.to_owned() })
    }
}

impl Subject {
    /// The resource, and the id of its object in Grafana.
    async fn find(&self, cluster: &Cluster, namespace: &str) -> Result<(Resource, String), Failure> {
        let (kind, key) = (self.kind.id(), Key::new(namespace, &self.name));
        let absent = |what: &str| Failure::invalid(format!("{} {key} {what}", kind.name()));
        let resource = cluster
            .get(&kind, &key)
            .await?
            .ok_or_else(|| absent("does not exist; bowline status -A lists those that do"))?;
        let record = bowline_engine::record::Record::of(&resource.status).filter(|record| record.is_held());
        let id = record.ok_or_else(|| absent("is not in Grafana yet; bowline status says why"))?.id;
        Ok((resource, id))
    }
}
