//! `bowline sync`: forces a reconcile and waits for that very one.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail};
use bowline_engine::adapter::FORCE_SYNC;
use bowline_engine::controls::parse_duration;
use bowline_engine::kubernetes::Cluster;
use bowline_engine::registry::Registered;
use bowline_engine::{Key, Registry, WriteGate};
use serde_json::json;

use super::status::{Row, State};
use crate::help;
use crate::manifest::nearest;
use crate::terminal::{self, Format, Tone};

const POLL: Duration = Duration::from_millis(250);

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The resource, as kubectl names it
    #[arg(value_name = "KIND/NAME")]
    resource: String,
    /// How long to wait
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = parse_duration)]
    timeout: Duration,
    /// The report's format
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

pub async fn run(args: Args, client: kube::Client, namespace: &str, registry: &Registry) -> Result<ExitCode> {
    let (kind, name) = args.resource.split_once('/').context(help::SYNC_RESOURCE)?;
    let known = find_kind(registry.kinds(), kind)?;
    let kind = &known.kind.id;
    if json!(known.crd())
        .pointer("/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/lastForceSync")
        .is_none()
    {
        bail!("a {} reports no forced reconciles; sync the resources that depend on it", kind.name());
    }
    let key = Key::new(if kind.namespaced { namespace } else { "" }, name);
    let label = format!("{} {key}", kind.name());
    let cluster = Cluster::new(client, Vec::new(), WriteGate::open());
    let resource = cluster
        .get(kind, &key)
        .await?
        .with_context(|| format!("{label} does not exist; bowline status -A lists those that do"))?;
    if resource.is_deleting() {
        bail!("{label} is being deleted");
    }
    let token = jiff::Timestamp::now().to_string();
    cluster.patch_metadata(kind, &resource, json!({"annotations": {FORCE_SYNC: token}})).await?;

    let (spinner, started) = (terminal::progress(format!("Waiting for {label}"), None), Instant::now());
    let row = loop {
        let now = cluster.get(kind, &key).await?.filter(|now| now.metadata.uid == resource.metadata.uid);
        let now = now.with_context(|| format!("{label} was deleted meanwhile"))?;
        // A later request that has replaced ours is answered by a reconcile that began after ours.
        let answered = now.status["lastForceSync"] == token
            || now.annotation(FORCE_SYNC).is_some_and(|asked| {
                now.status["lastForceSync"] == asked && resource.annotation(FORCE_SYNC) != Some(asked)
            });
        let (row, late) = (Row::of(&known.kind, &now), started.elapsed() >= args.timeout);
        if answered && (row.state != State::Pending || late) {
            break row;
        }
        if late {
            bail!(
                "no operator reconciled {label} within {:?}; check that one is running and watches its namespace, with bowline doctor",
                args.timeout
            );
        }
        tokio::time::sleep(POLL).await;
    };
    spinner.finish_and_clear();

    let synced = matches!(row.state, State::Ready | State::Unhealthy);
    args.output.print(&row, |row| {
        let state = if row.state == State::Ready { Tone::Good } else { Tone::Bad }.paint(format!("{:?}", row.state));
        let link = row.url.as_ref().map(|url| Tone::Faint.paint(url) + "\n").unwrap_or_default();
        format!("{label} is {state} {}\n{link}", Tone::Plain.paint(format!("({}): {}", row.reason, row.message)))
    })?;
    Ok(ExitCode::from(u8::from(!synced)))
}

/// The kind that `word` names: by its kind, plural or short name, with or without its group.
pub fn find_kind<'a>(kinds: impl IntoIterator<Item = &'a Registered> + Clone, word: &str) -> Result<&'a Registered> {
    let lower = word.to_lowercase();
    let (name, group) = lower.split_once('.').unwrap_or((&lower, ""));
    let in_group = || kinds.clone().into_iter().filter(|known| known.kind.id.api.group.starts_with(group));
    let names = || kinds.clone().into_iter().map(|known| known.kind.id.name());
    in_group()
        .find(|known| known.kind.id.name().eq_ignore_ascii_case(name) || known.kind.id.api.plural == name)
        .or_else(|| {
            in_group().find(|known| known.crd().spec.names.short_names.iter().flatten().any(|short| short == name))
        })
        .ok_or_else(|| match nearest(name, names()) {
            Some(meant) => anyhow!("there is no kind {word:?}; did you mean {meant}?"),
            None => anyhow!("there is no kind {word:?}; the kinds are {}", names().collect::<Vec<_>>().join(", ")),
        })
}
