//! `bowline route`: follows an alert through what Grafana holds now.

use std::collections::HashMap;
use std::time::Instant;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::tooling::command::Answer;
use bowline_engine::{Call, Context, Failure, Observed};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Subject;
use crate::alerts::{BURNS, Burn, SEVERITY_LABEL};
use crate::client::Client;
use crate::notify::matchers::Labels;
use crate::notify::tenancy::TargetKind;
use crate::notify::timing::{self, Interval};
use crate::notify::tree::delivery::{self, Delivery};
use crate::notify::{body_of, silence};
use crate::{json, marks, notes};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The alert rule or SLO, as kubectl names it
    #[arg(value_name = "KIND/NAME", required_unless_present = "label")]
    resource: Option<Subject>,
    /// A label of the alert, such as one that comes from the query's series
    #[arg(long, value_name = "NAME=VALUE", value_parser = marks::parse_label)]
    label: Vec<(String, String)>,
    /// The time at which to judge timings and silences [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Timestamp>,
    /// The connection to ask about bare labels: a name in the namespace, or cluster/NAME
    #[arg(long, value_name = "NAME", conflicts_with = "resource")]
    connection: Option<String>,
}

/// An alert that could fire.
struct Alert {
    name: String,
    labels: Labels,
    /// The rule's own notification settings, if it bypasses the tree.
    settings: Value,
}

pub(super) async fn run(args: Args, context: &Context, namespace: &str) -> Result<Answer, Failure> {
    let backend =
        context.registry.backend(crate::NAME).ok_or_else(|| Failure::invalid("--backends leaves out grafana"))?;
    let found = match &args.resource {
        Some(subject) => Some((subject.kind, subject.find(&context.cluster, namespace).await?)),
        None => None,
    };
    let remote = match (&found, args.connection.as_deref()) {
        (Some((_, (resource, _))), _) => context.connections.resolve(backend, resource, None).await?,
        (None, name) => {
            let connection = name.map(|name| ConnectionRef::named(name, namespace)).unwrap_or_default();
            context.connections.open(backend, &connection).await?
        }
    };
    let (call, mut warnings) = (Call { remote, identity: context.identity.clone(), since: Instant::now() }, Vec::new());
    let answer = async {
        let given = Labels::from_iter(args.label);
        let alerts = match &found {
            Some((kind, (_, id))) => alerts_of(*kind, &read(context, &call, *kind, id).await?, &given, &mut warnings)?,
            None => vec![Alert { name: "An alert with these labels".to_owned(), labels: given, settings: Value::Null }],
        };
        follow(Client::new(&call.remote), alerts, args.at.unwrap_or_else(Timestamp::now), warnings).await
    };
    answer.await.map_err(|failure| failure.scrubbed(&call.remote.secrets()))
}

async fn read(context: &Context, call: &Call, kind: TargetKind, id: &str) -> Result<Observed, Failure> {
    let known = context.registry.kinds().iter().find(|known| known.kind.id == kind.id());
    let adapter =
        known.and_then(|known| known.kind.adapter()).ok_or_else(|| Failure::invalid("the kind is not in use"))?;
    let gone = || {
        Failure::invalid(format!("the {} {id} is gone from Grafana; bowline sync puts it back", adapter.traits().noun))
    };
    adapter.read(call, id).await?.ok_or_else(gone)
}

/// The alerts of a rule or an SLO, as Grafana has it. Its own labels beat those of a series.
fn alerts_of(
    kind: TargetKind,
    object: &Observed,
    given: &Labels,
    warnings: &mut Vec<String>,
) -> Result<Vec<Alert>, Failure> {
    let body = body_of(object);
    let mut labels = |sets: &[&Value]| {
        let mut labels = given.clone();
        for (name, value) in sets.iter().filter_map(|set| set.as_object()).flatten() {
            if !json::text(value).contains("{{") {
                labels.insert(name.clone(), json::text(value).to_owned());
            } else if !given.contains_key(name) {
                warnings.push(format!("the label {name} is a template, and is left out; give its value with --label"));
            }
        }
        labels.insert(kind.label().to_owned(), object.id.clone());
        labels
    };
    let alerts = match kind {
        TargetKind::Rule if body["record"].is_object() => Vec::new(),
        TargetKind::Rule => {
            let folder = notes::FOLDER_PATH.text(&object.notes).unwrap_or_default();
            let labels = labels(&[&body["labels"], &json!({"alertname": object.title, "grafana_folder": folder})]);
            vec![Alert { name: object.title.clone(), labels, settings: body["notification_settings"].clone() }]
        }
        TargetKind::Slo => {
            let burns = BURNS.iter().filter(|burn| body["alerting"][burn.field].is_object());
            let alert = |burn: &Burn| {
                let (alerting, severity) = (&body["alerting"], json!({SEVERITY_LABEL: burn.severity}));
                let labels =
                    labels(&[&body["labels"], &alerting["labels"], &alerting[burn.field]["labels"], &severity]);
                Alert { name: format!("{} ({})", object.title, burn.name), labels, settings: Value::Null }
            };
            burns.map(alert).collect()
        }
    };
    warnings.extend((body["isPaused"] == true).then(|| format!("{} is paused, so it does not fire", object.title)));
    if alerts.is_empty() {
        Err(Failure::invalid(format!("{} raises no alert, so nothing is routed", object.title)))
    } else {
        Ok(alerts)
    }
}

async fn follow(
    client: Client<'_>,
    alerts: Vec<Alert>,
    now: Timestamp,
    warnings: Vec<String>,
) -> Result<Answer, Failure> {
    let since = Instant::now();
    let (tree, timings, silences) =
        tokio::try_join!(client.tree(since), timing::intervals_by_name(client), client.silences(since))?;
    let (root, mut answer, mut reported) = (tree.to_value(), Answer::default(), Vec::new());
    answer.warnings = warnings;
    for Alert { name, labels, settings } in alerts {
        let deliveries = match settings["receiver"].as_str() {
            Some(receiver) => {
                vec![Delivery::by(&settings, receiver, vec!["the rule's notificationSettings".to_owned()])]
            }
            None => delivery::all(&root, &labels),
        };
        let default_only = settings.is_null() && deliveries.iter().all(|it| root["receiver"] == it.contact_point);
        answer.warnings.extend(default_only.then(|| {
            format!(
                "{name} reaches only the default contact point, {}; add a route for it if a team should be told",
                root["receiver"]
            )
        }));
        let silenced = silences_of(&silences, &labels, now);
        answer.lines.push(name.clone());
        answer.lines.push(format!(
            "  labels: {}",
            Vec::from_iter(labels.iter().map(|(name, value)| format!("{name}={value:?}"))).join(" ")
        ));
        let mut sent = Vec::new();
        for delivery in &deliveries {
            let muted_by = [timings_of(delivery, &timings, now), silenced.clone()].concat();
            let way =
                if delivery.routes.is_empty() { "the default policy".to_owned() } else { delivery.routes.join(" > ") };
            answer.lines.push(format!("  notifies {}", delivery.contact_point));
            answer.lines.push(format!("    through {way}"));
            answer.lines.extend(muted_by.iter().map(|why| format!("    MUTED: {why}")));
            sent.push(json!({"contactPoint": delivery.contact_point, "routes": delivery.routes, "muted": !muted_by.is_empty(), "mutedBy": muted_by}));
        }
        reported.push(json!({"name": name, "labels": labels, "defaultOnly": default_only, "deliveries": sent}));
    }
    answer.json = json!({"alerts": reported});
    Ok(answer)
}

fn silences_of(silences: &silence::api::Silences, labels: &Labels, now: Timestamp) -> Vec<String> {
    silences
        .covering(labels, now)
        .into_iter()
        .map(|(end, comment)| format!("silenced until {end}: {comment}"))
        .collect()
}

fn timings_of(delivery: &Delivery, timings: &HashMap<String, Vec<Interval>>, now: Timestamp) -> Vec<String> {
    let holds = |name: &&String| timings.get(*name).into_iter().flatten().any(|interval| interval.contains(now));
    let muting = delivery.mute_timings.iter().filter(holds).map(|name| format!("in the mute timing {name}"));
    let active = &delivery.active_timings;
    let inactive = !active.is_empty() && !active.iter().any(|name| holds(&name));
    muting.chain(inactive.then(|| format!("outside the active timing {}", active.join(" and ")))).collect()
}
