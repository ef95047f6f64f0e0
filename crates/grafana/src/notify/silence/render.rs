//! From a spec to the silences that it stands for, and what is wrong with the spec.

use bowline_engine::adapter::Note;
use bowline_engine::{Desired, Failure, Finding, Id, Inputs, Resource};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::marks::ClusterLabel;
use crate::notify::matchers;
use crate::notify::references::Missing;
use crate::notify::tenancy::Reach;
use crate::text::{self, Placeholders};
use crate::{duration, json, schema};

pub(super) const END: Note<Timestamp> = Note::new("endsAt");
pub(super) const START: Note<Timestamp> = Note::new("startsAt");

/// Stops notifications for some of this namespace's alerts until a set time. It is not renewed once
/// that has passed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [
    {"rule": "has(self.endsAt) != has(self.duration)", "message": "set exactly one of endsAt and duration"},
]))]
pub(super) struct Spec {
    /// What an alert's labels must meet, such as `alertname="DiskFull"`. By default any alert does.
    #[serde(default)]
    #[schemars(length(max = 64))]
    matchers: Vec<String>,

    #[serde(flatten)]
    reach: Reach,

    /// When it starts, such as `2027-01-31T22:00:00Z`. By default when this resource is created.
    #[serde(default)]
    starts_at: Option<String>,

    /// When it ends. Use this for a silence that is kept in Git.
    #[serde(default)]
    ends_at: Option<String>,

    /// How long it lasts from its start, in place of `endsAt`.
    #[serde(default)]
    #[schemars(length(min = 1), pattern(duration::PATTERN))]
    duration: Option<String>,

    /// Why, for those who see it in Grafana.
    #[serde(default)]
    #[schemars(length(max = 2048))]
    comment: Option<String>,

    /// The id by which Bowline knows it. By default it derives from the cluster id, namespace and name.
    #[serde(default)]
    #[schemars(length(min = 1, max = 128), pattern(schema::UID_PATTERN))]
    uid: Option<String>,
}

/// A time without its fraction, which Grafana would not give back whole.
pub(super) fn time(text: &str) -> Option<Timestamp> {
    Timestamp::from_second(text.parse::<Timestamp>().ok()?.as_second()).ok()
}

/// The start and the end. A manifest that is compared with its resource takes the start from the status.
fn span(spec: &Spec, resource: &Resource) -> Result<(Timestamp, Timestamp), Finding> {
    let read = |field: &str, text: &Option<String>| {
        let unreadable = |text| {
            Finding::error(
                format!("spec.{field}"),
                format!("{text:?} is no time; write one such as 2027-01-31T22:00:00Z"),
            )
        };
        text.as_deref().map(|text| time(text).ok_or_else(|| unreadable(text))).transpose()
    };
    let (stated, end) = (read("startsAt", &spec.starts_at)?, read("endsAt", &spec.ends_at)?);
    let created = resource.metadata.creation_timestamp.as_ref().map(|created| created.0);
    let start =
        stated.or(created).or_else(|| time(json::text(&resource.status["startsAt"]))).unwrap_or_else(Timestamp::now);
    let length = |text: &str| {
        duration::parse(text).and_then(|millis| i64::try_from(millis / 1000).ok()).filter(|seconds| *seconds > 0)
    };
    let end = match (end, &spec.duration) {
        (Some(end), None) if stated.is_none_or(|start| start < end) => end,
        (Some(_), None) => return Err(Finding::error("spec.endsAt", "is not after startsAt; correct one of them")),
        (None, Some(text)) => length(text)
            .and_then(|seconds| time(&start.checked_add(SignedDuration::from_secs(seconds)).ok()?.to_string()))
            .ok_or_else(|| Finding::error("spec.duration", "is too short or too long; write one such as 2h"))?,
        _ => return Err(Finding::error("spec.endsAt", "set exactly one of endsAt and duration")),
    };
    Ok((start, end))
}

fn findings(spec: &Spec, resource: &Resource) -> Vec<Finding> {
    let mut found = matchers::check("spec.matchers", &spec.matchers);
    found.extend(
        [span(spec, resource).err(), spec.reach.check(), schema::check_uid(spec.uid.as_deref())].into_iter().flatten(),
    );
    if spec.matchers.is_empty() && spec.reach.target_ref.is_none() {
        found.push(Finding::warning(
            "spec.matchers",
            "there are none, so every alert of the namespace is silenced; add one, or a targetRef",
        ));
    }
    found
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    let found =
        Placeholders::sample(resource).spec(resource).map_or_else(|it| vec![it], |spec| findings(&spec, resource));
    [found, text::misspelt("spec", &resource.spec)].concat()
}

pub(super) async fn render(
    resource: &Resource,
    inputs: &Inputs<'_>,
    label: &ClusterLabel,
    missing: Missing,
) -> Result<Desired, Failure> {
    let spec: Spec = Placeholders::of(resource, inputs).spec(resource).map_err(text::invalid)?;
    text::refuse(findings(&spec, resource))?;
    let (start, end) = span(&spec, resource).map_err(text::invalid)?;
    // One that is over needs nothing from its target, which may be long gone.
    let missing = if end <= Timestamp::now() { Missing::Assume } else { missing };
    let comment = spec.comment.as_deref().map(str::trim).filter(|text| !text.is_empty());
    let comment = comment.map_or_else(|| format!("GrafanaSilence {}", resource.key()), str::to_owned);
    let silence = |bounds| {
        let matchers = matchers::to_triples([bounds, matchers::parse(&spec.matchers)].concat());
        json!({"matchers": matchers, "startsAt": spec.starts_at.as_ref().map(|_| start), "endsAt": end, "comment": comment})
    };
    let silences =
        Vec::from_iter(spec.reach.matchers(resource, inputs, label, missing).await?.into_iter().map(silence));
    let mut notes = Value::Null;
    START.set(&mut notes, start);
    END.set(&mut notes, end);
    let (id, body) = (spec.uid.clone().map_or(Id::Any, Id::Pinned), super::api::body(silences));
    Ok(Desired { id, body, notes, ..Desired::default() })
}
