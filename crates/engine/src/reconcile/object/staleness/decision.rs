//! When a resource is stale and when its object is paused, as a pure function.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::kind::workload::WorkloadRef;
use crate::resource::status::{self, Condition, STALE, Status};
use crate::runtime::kubernetes::Sighting;

pub(super) const LIKELY_DEAD: &str = "LikelyDead";
const GONE: &str = "WorkloadGone";
const PAUSED: &str = "Paused";
const UNKNOWN: &str = "WorkloadUnknown";
const FIELD: &str = "missingWorkload";

/// `status.missingWorkload`. It is the clock, which therefore outlives the process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Absence {
    name: String,
    since: Timestamp,
    /// The pause has reached the backend.
    paused: bool,
    /// The absence is over, but the end of the pause has not reached the backend.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    over: bool,
}

impl Absence {
    fn of(workload: &WorkloadRef, status: &Value) -> Option<Self> {
        Self::deserialize(&status[FIELD]).ok().filter(|absence| absence.name == workload.to_string())
    }
}

/// Whether `status` says that the object is paused for `workload`.
pub(crate) fn is_paused(workload: Option<&WorkloadRef>, status: &Value) -> bool {
    workload.and_then(|workload| Absence::of(workload, status)).is_some_and(|absence| absence.paused)
}

/// What one reconcile does about staleness.
#[derive(Debug, Default)]
pub(crate) struct Assessment {
    /// Whether the object is to be paused.
    pub pause: bool,
    /// When to look again, whatever the interval is.
    pub recheck: Option<Duration>,
    /// The workload's absence, and when its grace ends.
    absence: Option<(Absence, Timestamp)>,
    /// The condition, where there is no absence.
    otherwise: Option<Condition>,
    /// An earlier absence for which the object is still paused.
    pausing: Option<Absence>,
}

/// `evidence` is the periodic check's message, and `retry` the wait after a failure.
pub(super) fn decide(
    sighted: Option<(&WorkloadRef, Sighting)>,
    stored: &Value,
    evidence: Option<String>,
    now: Timestamp,
    retry: Duration,
) -> Assessment {
    let dead = evidence.map(|message| Condition::new(STALE, true, LIKELY_DEAD, message));
    let Some((workload, sighting)) = sighted else { return Assessment { otherwise: dead, ..Assessment::default() } };
    let earlier = Absence::of(workload, stored);
    let (pausing, earlier) = (earlier.clone().filter(|it| it.paused), earlier.filter(|it| !it.over));
    let due = |absence: &Absence| absence.since.saturating_add(workload.grace).unwrap_or(Timestamp::MAX);
    let unknown = |message: String| Assessment {
        otherwise: dead.clone().or(Some(Condition::new(STALE, None, UNKNOWN, message))),
        recheck: Some(retry),
        ..Assessment::default()
    };
    let assessment = match (sighting, earlier) {
        (Sighting::Present, _) => {
            let present = Condition::new(STALE, false, "WorkloadPresent", format!("{workload} exists."));
            Assessment { otherwise: dead.or(Some(present)), ..Assessment::default() }
        }
        (Sighting::Gone, earlier) => {
            let absence = earlier.unwrap_or_else(|| Absence {
                name: workload.to_string(),
                since: now,
                paused: false,
                over: false,
            });
            let left = Duration::try_from(due(&absence).duration_since(now)).ok().filter(|left| !left.is_zero());
            Assessment {
                pause: left.is_none(),
                recheck: left,
                absence: Some((absence.clone(), due(&absence))),
                ..Assessment::default()
            }
        }
        // A right stays missing until someone acts, and the workload's return would go unseen.
        (Sighting::Refused, _) => unknown(format!(
            "The operator may not read {workload}, so nothing is paused. Set the chart's rbac.readWorkloads to true."
        )),
        // A passing failure starts no pause, and does not wake an alert for a minute either.
        (Sighting::Failed(_), Some(absence)) => Assessment {
            pause: absence.paused,
            recheck: Some(retry),
            absence: Some((absence.clone(), due(&absence))),
            ..Assessment::default()
        },
        (Sighting::Failed(cause), None) => unknown(cause),
    };
    Assessment { pausing, ..assessment }
}

impl Assessment {
    /// Writes the clock and the condition. `in_sync` says that the backend holds what was rendered.
    pub fn apply(&self, status: &mut Status, in_sync: bool) {
        let Some((absence, due)) = &self.absence else {
            let pausing = self.pausing.clone().filter(|_| !in_sync);
            status.set(FIELD, json!(pausing.map(|absence| Absence { over: true, ..absence })));
            return match &self.otherwise {
                Some(condition) => status.set_condition(condition),
                None => status.remove_condition(STALE),
            };
        };
        let (name, paused) = (&absence.name, if in_sync { self.pause } else { absence.paused });
        status.set(FIELD, json!(Absence { paused, ..absence.clone() }));
        status.set_condition(&if paused {
            let message = format!("{name} is gone, so the alerts are paused until it returns. If it is gone for good, delete this resource.");
            Condition::new(STALE, true, PAUSED, message)
        } else {
            let message = format!("{name} is gone. Unless it returns, the alerts are paused from {due:.0}.");
            Condition::new(STALE, true, GONE, message)
        });
    }
}

/// The reason and the message of the event that a change of status calls for.
pub(crate) fn news<'a>(old: &Value, new: &'a Value) -> Option<(&'static str, &'a str)> {
    let reason = |status: &Value| status::condition(status, STALE).map(|stale| stale["reason"].clone());
    let (was, is) = (reason(old).unwrap_or_default(), reason(new).unwrap_or_default());
    let message = status::condition(new, STALE).and_then(|stale| stale["message"].as_str());
    let word = match is.as_str() {
        _ if was == is => return None,
        Some(PAUSED) => PAUSED,
        _ if was == PAUSED => "Resumed",
        Some(GONE | LIKELY_DEAD) => STALE,
        Some(UNKNOWN) => UNKNOWN,
        _ => return None,
    };
    Some((word, message.unwrap_or("The resource no longer names a workload.")))
}
