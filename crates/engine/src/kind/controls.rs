//! The fields and annotations that steer every kind that mirrors a remote object.

use std::time::Duration;

use crate::Resource;
use crate::runtime::settings::Settings;

/// Set to `"true"` to take over an unmarked object.
pub const ADOPT: &str = "bowline.dev/adopt";
/// A new value reconciles at once against a live read.
pub const FORCE_SYNC: &str = "force-sync";

/// The shortest period that a spec can ask for, so that one resource cannot flood a backend.
const SHORTEST: Duration = Duration::from_secs(1);
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(100);
/// A list costs the backend far more than a read, so no spec brings lists closer together than this.
const SHORTEST_BETWEEN_LISTS: Duration = Duration::from_secs(30);
/// Longer durations are cut to this, which keeps arithmetic on instants from overflowing.
pub(super) const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// How far the engine acts on the remote object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Keeps it in sync.
    Managed,
    /// Changes nothing, but still deletes it with the resource.
    Paused,
    /// Neither changes nor deletes it.
    Suspended,
    /// Only reads and reports the object that [`crate::Desired`] names, whoever owns it.
    ReadOnly,
}

/// A resource's controls, with defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controls {
    /// The period of drift checks.
    pub interval: Duration,
    /// The wait after a failure that may heal.
    pub retry_interval: Duration,
    /// The limit for one reconcile.
    pub timeout: Duration,
    /// How far the engine acts.
    pub mode: Mode,
    /// `reclaimPolicy: Orphan`.
    pub orphan: bool,
    /// Whether an unmarked object may be taken over.
    pub adopt: bool,
    /// The `force-sync` token.
    pub force_sync: Option<String>,
}

impl Controls {
    /// Reads the controls of `resource`. Zero and unreadable durations count as unset.
    pub fn of(resource: &Resource, settings: &Settings) -> Self {
        let spec = &resource.spec;
        let given = |field: &str| parse_duration(spec[field].as_str()?).ok().filter(|given| !given.is_zero());
        let duration = |field| given(field).map(|period| period.max(SHORTEST));
        Self {
            interval: duration("interval").unwrap_or(settings.interval),
            retry_interval: duration("retryInterval").or(duration("interval")).unwrap_or(settings.retry_interval),
            timeout: given("timeout").map_or(settings.timeout, |limit| limit.max(SHORTEST_TIMEOUT)),
            mode: if spec["suspend"] == true { Mode::Suspended } else { Mode::Managed },
            orphan: spec["reclaimPolicy"] == "Orphan",
            adopt: resource.annotation(ADOPT) == Some("true"),
            force_sync: resource.annotation(FORCE_SYNC).map(str::to_owned),
        }
    }

    /// How often this resource may have its backend listed. Only a flag can make that very often.
    pub(crate) fn list_interval(&self, settings: &Settings) -> Duration {
        self.interval.max(settings.interval.min(SHORTEST_BETWEEN_LISTS))
    }

    /// The same for the list that probes a refused credential.
    pub(crate) fn probe_interval(&self, settings: &Settings) -> Duration {
        self.retry_interval.max(settings.retry_interval.min(SHORTEST_BETWEEN_LISTS))
    }

    /// Whether the object outlives the resource.
    pub fn keeps(&self) -> bool {
        self.orphan || matches!(self.mode, Mode::Suspended | Mode::ReadOnly)
    }
}

/// A text that is no Go duration.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a duration; write one such as 30s, 10m or 1h30m")]
pub struct DurationError(String);

/// Parses a non-negative Go duration, such as `1h30m` or `0`.
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    match text.trim().parse::<kube::core::Duration>() {
        Ok(parsed) if !parsed.is_negative() => Ok(Duration::from(parsed).min(LONGEST)),
        _ => Err(DurationError(text.to_owned())),
    }
}
