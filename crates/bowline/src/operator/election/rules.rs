//! Who may take the Lease, decided without I/O.
//!
//! No clock is compared with another machine's. A Lease has run out when it has stayed the same
//! for its duration, as measured by the replica that is looking at it.

use std::time::{Duration, Instant};

use k8s_openapi::api::coordination::v1::LeaseSpec;

/// The duration that a holder leaves on a Lease it has given up, as client-go does.
pub(super) const RELEASED_SECONDS: i32 = 1;

/// What to do about the Lease as just read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    /// Write ourselves in. The API server refuses if it has changed since the read.
    Claim,
    /// Another replica may still be writing.
    Wait,
    /// We led, and another replica may have led since: what we hold in memory is out of date.
    StepDown,
}

/// One replica's view of the Lease over time.
#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) name: String,
    /// Until when we may write. It stays set after that, as the sign that we have led.
    pub(super) term_ends: Option<Instant>,
    sighting: Option<Sighting>,
}

#[derive(Debug)]
struct Sighting {
    spec: Option<LeaseSpec>,
    since: Instant,
    /// How long after `since` the last holder has certainly stopped writing.
    lasts: Duration,
}

impl Candidate {
    pub(super) fn new(name: String) -> Self {
        Self { name, term_ends: None, sighting: None }
    }

    /// Decides on a Lease (`None` if there is none) whose read returned at `now`.
    pub(super) fn consider(&mut self, lease: Option<&LeaseSpec>, now: Instant) -> Move {
        // A name is never used by two processes, so no one has led in between.
        if lease.and_then(holder) == Some(&self.name) {
            return Move::Claim;
        }
        if let Some(term_ends) = self.term_ends {
            // Someone deleted the Lease. Within our term no one else can have held it.
            let deleted = lease.is_none() && now < term_ends;
            return if deleted { Move::Claim } else { Move::StepDown };
        }
        let sighting = match self.sighting.take() {
            Some(same) if same.spec.as_ref() == lease => same,
            earlier => Sighting {
                spec: lease.cloned(),
                since: now,
                // Deleting a Lease does not stop its holder.
                lasts: lease.map(duration).or(earlier.map(|seen| seen.lasts)).unwrap_or_default(),
            },
        };
        let run_out = now.duration_since(sighting.since) >= sighting.lasts;
        self.sighting = Some(sighting);
        if run_out { Move::Claim } else { Move::Wait }
    }
}

pub(super) fn holder(lease: &LeaseSpec) -> Option<&str> {
    lease.holder_identity.as_deref().filter(|name| !name.is_empty())
}

/// The holder's own figure counts, since it may have been started with other flags than we were.
fn duration(lease: &LeaseSpec) -> Duration {
    let seconds = lease.lease_duration_seconds.unwrap_or_default();
    if holder(lease).is_none() && seconds <= RELEASED_SECONDS {
        return Duration::ZERO;
    }
    Duration::from_secs(seconds.try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// `renewal` stands in for the renew time: it only has to differ.
    fn held(by: &str, seconds: i32, renewal: i32) -> LeaseSpec {
        LeaseSpec {
            holder_identity: Some(by.into()),
            lease_duration_seconds: Some(seconds),
            lease_transitions: Some(renewal),
            ..LeaseSpec::default()
        }
    }

    #[test]
    fn a_missing_or_released_lease_is_taken_at_once() {
        for lease in [None, Some(held("", RELEASED_SECONDS, 0)), Some(LeaseSpec::default())] {
            let mut us = Candidate::new("us".into());
            assert_eq!(us.consider(lease.as_ref(), Instant::now()), Move::Claim);
        }
    }

    #[test]
    fn deleting_or_blanking_a_held_lease_does_not_hasten_the_takeover() {
        let start = Instant::now();
        for tampered in [None, Some(held("", 15, 0))] {
            let mut us = Candidate::new("us".into());
            assert_eq!(us.consider(Some(&held("them", 15, 0)), start), Move::Wait);
            assert_eq!(us.consider(tampered.as_ref(), start + SECOND), Move::Wait);
            assert_eq!(us.consider(tampered.as_ref(), start + 15 * SECOND), Move::Wait);
            assert_eq!(us.consider(tampered.as_ref(), start + 16 * SECOND), Move::Claim);
        }
    }

    #[test]
    fn a_leader_carries_on_after_an_outage_only_if_no_one_else_led() {
        let start = Instant::now();
        let mut us = Candidate::new("us".into());
        us.term_ends = Some(start + 10 * SECOND);
        assert_eq!(us.consider(None, start), Move::Claim);
        let later = start + 60 * SECOND;
        assert_eq!(us.consider(Some(&held("us", 15, 0)), later), Move::Claim);
        for lease in [None, Some(held("them", 15, 1)), Some(held("", 1, 1))] {
            assert_eq!(us.consider(lease.as_ref(), later), Move::StepDown);
        }
    }

    /// Three replicas read and write one Lease, with a pause of any length between any two steps.
    #[test]
    fn terms_never_overlap_however_replicas_stall() {
        let mut takeovers = 0;
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut now = Instant::now();
            let mut lease: Option<LeaseSpec> = None;
            let mut replicas = ["a", "b", "c"].map(|name| (Candidate::new(name.into()), None));
            for step in 0..300 {
                now += Duration::from_millis(if random.u8(..12) == 0 { 12_000 } else { 300 });
                let (replica, pending) = &mut replicas[random.usize(..3)];
                match pending.take() {
                    Some((read, started)) if read == lease => {
                        takeovers += usize::from(replica.term_ends.is_none() && lease.is_some());
                        lease = Some(held(&replica.name, 15, step));
                        replica.term_ends = Some(started + 10 * SECOND);
                    }
                    Some(_conflict) => {}
                    None => match replica.consider(lease.as_ref(), now) {
                        Move::Claim => *pending = Some((lease.clone(), now)),
                        Move::Wait => {}
                        Move::StepDown => *replica = Candidate::new(format!("restarted-{step}")),
                    },
                }
                let writing = replicas.iter().filter(|(replica, _)| replica.term_ends > Some(now));
                assert!(writing.count() <= 1, "seed {seed}, step {step}");
            }
        }
        assert!(takeovers > 50, "only {takeovers} takeovers were tried");
    }
}
