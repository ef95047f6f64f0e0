//! `bowline silence`. It creates a resource, so it needs no credential for Grafana.

use std::time::{Duration, Instant};

use bowline_engine::controls::parse_duration;
use bowline_engine::kubernetes::Cluster;
use bowline_engine::tooling::command::Answer;
use bowline_engine::{Failure, Resource, WriteGate, reason, status};
use serde_json::json;

use super::Subject;
use crate::notify::{matchers, silence};
use crate::{duration, json, text};

const POLL: Duration = Duration::from_millis(250);

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The alert rule or SLO, as kubectl names it
    #[arg(value_name = "KIND/NAME")]
    resource: Subject,
    /// How long the silence lasts
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_length)]
    length: String,
    /// Silence only its alerts whose labels meet this, such as region=eu
    #[arg(long, value_name = "MATCHER")]
    matcher: Vec<String>,
    /// Why, for those who see the silence in Grafana
    #[arg(long)]
    comment: Option<String>,
    /// How long to wait for the operator
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = parse_duration)]
    timeout: Duration,
}

fn parse_length(text: &str) -> Result<String, &'static str> {
    duration::parse(text)
        .filter(|millis| *millis >= 1000)
        .map(duration::format)
        .ok_or("write a duration such as 30m, 2h or 1d")
}

pub(super) async fn run(args: Args, client: kube::Client, namespace: &str) -> Result<Answer, Failure> {
    text::refuse(matchers::check("--matcher", &args.matcher))?;
    let (cluster, kind, target_kind) =
        (Cluster::new(client, Vec::new(), WriteGate::open()), silence::id(), args.resource.kind.id());
    let (target, _) = args.resource.find(&cluster, namespace).await?;
    let mut spec = json!({"matchers": args.matcher, "duration": args.length, "comment": args.comment});
    text::escape(&mut spec);
    json::set(&mut spec, "targetRef", json!({"kind": target_kind.name(), "name": target.name()}));
    json::set(&mut spec, "connectionRef", target.spec["connectionRef"].clone());
    json::prune(&mut spec);
    let mut manifest = Resource {
        api_version: kind.api.api_version.clone(),
        kind: kind.name().to_owned(),
        spec,
        ..Resource::default()
    };
    manifest.metadata.generate_name = Some(format!("{}-", bowline_engine::resource::slug(target.name())));
    let created =
        cluster.api(&kind, namespace).create(&Default::default(), &manifest.owned_by(&target_kind, &target)).await;
    let key = created.map_err(|error| Failure::kubernetes(format!("create a {}", kind.name()), &error))?.key();

    let started = Instant::now();
    let stored = loop {
        let gone = || Failure::invalid(format!("{} {key} was deleted meanwhile", kind.name()));
        let now = cluster.get(&kind, &key).await?.ok_or_else(gone)?;
        let ready = status::condition(&now.status, "Ready").cloned().unwrap_or_default();
        if ready["status"] == "True" {
            break now;
        }
        if (ready["status"] == "False" && ready["reason"] != reason::PENDING) || started.elapsed() >= args.timeout {
            let why =
                ready["message"].as_str().unwrap_or("no operator has reconciled it; check that with bowline doctor");
            return Err(Failure::waiting(format!(
                "{} {key} was created, but nothing is silenced yet: {why}",
                kind.name()
            )));
        }
        tokio::time::sleep(POLL).await;
    };
    let (mut answer, end) = (Answer::default(), json::text(&stored.status["endsAt"]));
    answer.lines = vec![
        format!("{} {} is silenced until {end}.", target_kind.name(), target.key()),
        format!("To end that early: kubectl delete grafanasilence {} -n {namespace}", key.name),
    ];
    answer.json = json!({"namespace": namespace, "name": key.name, "endsAt": end});
    Ok(answer)
}
