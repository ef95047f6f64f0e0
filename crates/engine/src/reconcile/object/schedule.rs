//! When a resource is reconciled again, and how long a reconcile may take.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::run::Ending;
use crate::failure::Class;
use crate::kind::controls::Controls;
use crate::runtime::kubernetes::Next;
use crate::{Failure, reason};

/// How soon to look again at something that is under way.
pub(super) const SOON: Duration = Duration::from_secs(1);
/// The wait after Kubernetes refused or missed a write.
pub(super) const KUBERNETES_RETRY: Duration = Duration::from_secs(2);

/// Checks of all resources with one period fall on the same ticks, so one list serves them all
/// and no list is older than the check that it serves.
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The latest tick of `period`.
pub(super) fn last_tick(period: Duration) -> Instant {
    let (epoch, now) = (*EPOCH, Instant::now());
    let into = now.duration_since(epoch).as_nanos() % period.as_nanos().max(1);
    now - Duration::from_nanos(u64::try_from(into).unwrap_or_default())
}

/// Runs `work` for at most `limit`, as one piece of work for the memory budget.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    crate::runtime::memory::within(limit, work).await.unwrap_or_else(|| {
        let message = "the backend did not finish in time; if it is just slow, raise spec.timeout";
        Err(Failure::recoverable(reason::BACKEND_UNREACHABLE, message).in_doubt())
    })
}

/// How long a resource waits for its next reconcile.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Wait {
    UntilItChanges,
    For(Duration),
    /// Until the next tick of this period, when its neighbours share a list with it.
    Tick(Duration),
}

impl From<Wait> for Next {
    fn from(wait: Wait) -> Self {
        match wait {
            Wait::UntilItChanges => Self::OnChange,
            Wait::For(delay) => Self::after(delay),
            Wait::Tick(period) => Self::At(last_tick(period) + period),
        }
    }
}

/// The wait after a reconcile that ended in `result`.
pub(super) fn wait(result: &Result<Ending, Failure>, controls: &Controls, failing_for: impl Fn() -> Duration) -> Wait {
    match result {
        Ok(Ending::Suspended) => Wait::UntilItChanges,
        Ok(Ending::InSync(_, report)) => {
            report.recheck.filter(|sooner| *sooner < controls.interval).map_or(Wait::Tick(controls.interval), Wait::For)
        }
        Ok(Ending::Untouched | Ending::Nothing) => Wait::Tick(controls.interval),
        Err(Failure { retry_after: Some(delay), .. }) => Wait::For(*delay),
        Err(failure) if failure.reason == reason::KUBERNETES_ERROR => Wait::For(KUBERNETES_RETRY),
        // Each try is a write, so they thin out, as far as the drift check's pace.
        Err(failure) if failure.reason == reason::NOT_APPLIED => {
            Wait::For(failing_for().min(controls.interval).max(controls.retry_interval))
        }
        Err(failure) if failure.class == Class::Terminal => Wait::UntilItChanges,
        Err(failure) if failure.class == Class::Unauthorized => Wait::Tick(controls.retry_interval),
        Err(_) => Wait::For(controls.retry_interval),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kind::adapter::Report;
    use crate::kind::controls::Mode;

    const fn secs(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn after(result: Result<Ending, Failure>, failing_for: u64) -> Wait {
        let controls = Controls {
            interval: secs(600),
            retry_interval: secs(60),
            timeout: secs(30),
            mode: Mode::Managed,
            orphan: false,
            adopt: false,
            force_sync: None,
        };
        wait(&result, &controls, || secs(failing_for))
    }

    #[test]
    fn a_resource_in_sync_waits_for_the_shared_tick_unless_its_kind_asks_for_sooner() {
        let in_sync = |recheck| Ok(Ending::InSync(reason::SYNCED, Box::new(Report { recheck, ..Report::default() })));
        assert_eq!(after(in_sync(None), 0), Wait::Tick(secs(600)));
        assert_eq!(after(in_sync(Some(secs(70))), 0), Wait::For(secs(70)));
        assert_eq!(after(in_sync(Some(secs(900))), 0), Wait::Tick(secs(600)));
        assert_eq!(after(Ok(Ending::Untouched), 0), Wait::Tick(secs(600)));
        assert_eq!(after(Ok(Ending::Suspended), 0), Wait::UntilItChanges);
    }

    #[test]
    fn a_failure_is_retried_only_if_it_can_heal() {
        for (failure, expected) in [
            (Failure::invalid(""), Wait::UntilItChanges),
            (Failure::unsupported(""), Wait::For(secs(60))),
            (Failure::conflict(""), Wait::For(secs(60))),
            (Failure::unauthorized(""), Wait::Tick(secs(60))),
            (Failure::backend("").after(secs(7)), Wait::For(secs(7))),
            (Failure::recoverable(reason::KUBERNETES_ERROR, ""), Wait::For(KUBERNETES_RETRY)),
        ] {
            assert_eq!(after(Err(failure.clone()), 0), expected, "{failure:?}");
        }
    }

    #[test]
    fn writes_that_do_not_take_thin_out_from_the_retry_interval_to_the_interval() {
        let waits = [0, 240, 9000].map(|failing| after(Err(Failure::recoverable(reason::NOT_APPLIED, "")), failing));
        assert_eq!(waits, [60, 240, 600].map(|count| Wait::For(secs(count))));
    }
}
