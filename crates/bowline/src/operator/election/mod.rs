//! Leader election on a Lease.
//!
//! Each renewal opens the engine's [`WriteGate`] until the renew deadline, counted from before the
//! request was sent. Another replica takes over only after the lease duration, counted from after
//! it saw that renewal. So the gate closes first, even in a process that is frozen or cut off.

mod rules;

use std::time::{Duration, Instant};

use bowline_engine::{WriteGate, controls::parse_duration, kubernetes::describe};
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{Api, Client, api::PostParams};
use tokio::time::{sleep, timeout};

use self::rules::{Candidate, Move, RELEASED_SECONDS, holder};
use super::Switch;

/// Fixed, like the ledger's name: all processes in one namespace are one install.
const LEASE: &str = "bowline";
/// How long a leader that has stopped waits for writes on the wire before it lets the next start.
const SETTLE: Duration = Duration::from_secs(1);

/// Whether and how replicas take turns.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Leader election")]
#[group(id = "election")]
pub struct Flags {
    /// Write only while holding the Lease `bowline`; needed for more than one replica
    #[arg(long, switch = false)]
    pub(super) leader_elect: bool,

    /// How long a standby waits after the last renewal before it takes over
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = parse_duration)]
    leader_election_lease_duration: Duration,

    /// How long the leader may write after its last renewal
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_duration)]
    leader_election_renew_deadline: Duration,

    /// The pause between attempts to take or renew the Lease
    #[arg(long, value_name = "DURATION", default_value = "2s", value_parser = parse_duration)]
    leader_election_retry_period: Duration,
}

/// Why this process does not lead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The durations would let two leaders overlap, or one lapse between renewals.
    #[error(
        "--leader-election-retry-period must be above zero and shorter than \
         --leader-election-renew-deadline, and that shorter than --leader-election-lease-duration"
    )]
    Timing,
    /// The Lease went to another replica.
    #[error("no longer the leader; exiting, to start again as a standby")]
    Deposed,
}

impl Flags {
    /// Refuses durations that are out of order.
    pub(super) fn check(&self) -> Result<(), Error> {
        let ascending = [
            Duration::ZERO,
            self.leader_election_retry_period,
            self.leader_election_renew_deadline,
            self.leader_election_lease_duration,
        ];
        let ordered = ascending.is_sorted_by(|shorter, longer| shorter < longer);
        ordered.then_some(()).ok_or(Error::Timing)
    }
}

/// This process's part in the election.
pub(super) struct Election {
    leases: Api<Lease>,
    flags: Flags,
    gate: WriteGate,
    candidate: Candidate,
    /// The holder last logged.
    announced: Option<String>,
}

impl Election {
    pub(super) fn new(flags: &Flags, client: Client, namespace: &str, gate: WriteGate) -> Self {
        // A restarted container keeps its host name, so the name alone would not do.
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "bowline".into());
        Self {
            leases: Api::namespaced(client, namespace),
            flags: flags.clone(),
            gate,
            candidate: Candidate::new(format!("{host}_{:016x}", fastrand::u64(..))),
            announced: None,
        }
    }

    /// Returns once we lead.
    pub(super) async fn win(&mut self) {
        while self.attempt().await != Some(Move::Claim) {
            self.pause().await;
        }
        tracing::info!(identity = self.candidate.name, "became the leader");
    }

    /// Renews until another replica has led.
    ///
    /// Failing to renew only lets the gate close. If the API server comes back with the Lease
    /// still ours, we carry on, with the caches and the credentials that deletions may need.
    pub(super) async fn hold(&mut self) -> Error {
        loop {
            self.pause().await;
            if self.attempt().await == Some(Move::StepDown) {
                self.gate.close();
                return Error::Deposed;
            }
        }
    }

    /// Gives the Lease up, so that a standby need not wait for it to run out.
    pub(super) async fn release(self) {
        self.gate.close();
        if self.candidate.term_ends.is_none() {
            return;
        }
        sleep(SETTLE).await;
        let release = async {
            let mut lease = self.leases.get(LEASE).await?;
            let spec = lease.spec.get_or_insert_default();
            if holder(spec) == Some(&self.candidate.name) {
                spec.holder_identity = None;
                spec.lease_duration_seconds = Some(RELEASED_SECONDS);
                self.leases.replace(LEASE, &PostParams::default(), &lease).await?;
                tracing::info!("released the Lease");
            }
            Ok::<_, kube::Error>(())
        };
        if !matches!(timeout(self.flags.leader_election_renew_deadline, release).await, Ok(Ok(()))) {
            tracing::warn!("cannot release the Lease; a standby takes over when it runs out");
        }
    }

    async fn pause(&self) {
        let period = self.flags.leader_election_retry_period;
        sleep(period.mul_f64(1.0 - fastrand::f64() / 5.0)).await;
    }

    /// Reads the Lease and acts on it. `None` means that the attempt failed.
    async fn attempt(&mut self) -> Option<Move> {
        // Half the deadline, so that one request that hangs leaves time for another.
        let patience = self.flags.leader_election_renew_deadline / 2;
        let error = match timeout(patience, self.read_and_claim()).await {
            Ok(Ok(made)) => return Some(made),
            Ok(Err(kube::Error::Api(status))) if status.code == 409 => return None,
            Ok(Err(error)) => describe(&error),
            Err(_) => format!("no answer within {patience:?}"),
        };
        tracing::warn!(lease = LEASE, error, writing = self.gate.is_open(), "cannot take or renew the Lease");
        None
    }

    async fn read_and_claim(&mut self) -> kube::Result<Move> {
        let lease = self.leases.get_opt(LEASE).await?;
        let spec = lease.as_ref().map(|lease| lease.spec.clone().unwrap_or_default());
        let now = Instant::now();
        let decided = self.candidate.consider(spec.as_ref(), now);
        if decided != Move::Claim {
            self.announce(spec.as_ref().and_then(holder));
            return Ok(decided);
        }
        let (exists, mut lease) = (lease.is_some(), lease.unwrap_or_default());
        lease.metadata.name = Some(LEASE.into());
        lease.spec = Some(self.claim(spec));
        if exists {
            self.leases.replace(LEASE, &PostParams::default(), &lease).await?;
        } else {
            self.leases.create(&PostParams::default(), &lease).await?;
        }
        let term_ends = now + self.flags.leader_election_renew_deadline;
        self.candidate.term_ends = Some(term_ends);
        self.gate.open_until(term_ends);
        Ok(decided)
    }

    fn claim(&self, stored: Option<LeaseSpec>) -> LeaseSpec {
        let now = Some(MicroTime(jiff::Timestamp::now()));
        let mut spec = stored.unwrap_or_default();
        if holder(&spec) != Some(&self.candidate.name) {
            spec.holder_identity = Some(self.candidate.name.clone());
            spec.acquire_time.clone_from(&now);
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |n| n.saturating_add(1)));
        }
        let seconds = self.flags.leader_election_lease_duration.as_secs_f64().ceil();
        spec.lease_duration_seconds = Some(seconds as i32);
        spec.renew_time = now;
        spec
    }

    fn announce(&mut self, leader: Option<&str>) {
        if leader.is_some() && leader != self.announced.as_deref() {
            tracing::info!(leader, "another replica leads");
            self.announced = leader.map(str::to_owned);
        }
    }
}
