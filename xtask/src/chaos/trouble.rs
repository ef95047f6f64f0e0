//! What goes wrong, when, and for how long.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use bowline_testbed::{
    cluster::{Operator, Sandbox},
    process::Signal,
    server::{Fault, Reply, When},
};
use serde_json::json;

use super::{Rig, backends::Stored, drill, edits, mistakes};

#[derive(Clone, Copy, Debug)]
enum Blow {
    RestartApiServer,
    FreezeLeader,
    KillLeader,
    DeleteNamespace,
    BackendOutage,
    BackendFault,
    CloneCluster,
    RestoreBackend,
    SwapConnection,
    ChangeHostName,
    Intrude,
    ReplaceSource,
}

/// Each blow, and the operations to one of it. Even the shortest run has one of each.
const PERIODS: [(Blow, usize); 12] = [
    (Blow::ReplaceSource, 300),
    (Blow::CloneCluster, 2500),
    (Blow::RestoreBackend, 700),
    (Blow::SwapConnection, 700),
    (Blow::ChangeHostName, 200),
    (Blow::Intrude, 200),
    (Blow::RestartApiServer, 2000),
    (Blow::FreezeLeader, 700),
    (Blow::KillLeader, 400),
    (Blow::DeleteNamespace, 400),
    (Blow::BackendOutage, 500),
    (Blow::BackendFault, 20),
];

/// Longer than the Lease, so that the other replica takes over.
const FREEZE: Duration = Duration::from_secs(6);

enum Cure {
    Thaw { site: usize, replica: usize },
    Reopen { site: usize, door: usize },
    StartClone { site: usize, copy: Sandbox },
    StopClone(Box<Operator>),
    Restore(Vec<Stored>),
    MendConnection { site: usize },
}

pub struct Trouble {
    blows: BTreeMap<usize, Blow>,
    cures: Vec<(Instant, Cure)>,
}

impl Trouble {
    pub fn schedule(operations: usize, random: &mut fastrand::Rng) -> Self {
        // The first tenth is calm, so that there is something to lose.
        let mut steps: Vec<_> = (operations / 10 + 1..=operations).collect();
        random.shuffle(&mut steps);
        let blows =
            PERIODS.into_iter().flat_map(|(blow, period)| std::iter::repeat_n(blow, operations.div_ceil(period)));
        Self { blows: steps.into_iter().zip(blows).collect(), cures: Vec::new() }
    }

    /// Deals the blow that is due at `step`. False if none is.
    pub async fn strike(&mut self, rig: &mut Rig, step: usize) -> anyhow::Result<bool> {
        let Some(blow) = self.blows.remove(&step) else { return Ok(false) };
        let (site, door) = (rig.random.usize(..rig.sites.len()), rig.random.usize(..3));
        let place = &mut rig.sites[site];
        let note =
            |what, detail: String| rig.model.lock().note(what, format!("{} {detail}", super::model::SITES[site]));
        match blow {
            Blow::RestartApiServer => {
                note("API servers killed and restarted", String::new());
                place.sandbox.plane().restart_api_server().await?;
            }
            Blow::FreezeLeader => {
                let replica = place.leader().await?;
                note("leaders frozen past their Lease", format!("replica {replica}"));
                place.replicas[replica].signal(Signal::SIGSTOP);
                self.cures.push((Instant::now() + FREEZE, Cure::Thaw { site, replica }));
            }
            Blow::KillLeader => {
                let replica = place.leader().await?;
                note("leaders killed", format!("replica {replica}"));
                place.replicas[replica].kill();
            }
            Blow::CloneCluster => {
                note("clusters started from a snapshot", String::new());
                // Starting it takes a while, and no other trouble is meant to last that long.
                self.heal(rig, true).await?;
                let copy = drill::copy(&rig.sites[site], &rig.binary).await?;
                // By then the original has objects that the copy knows nothing of.
                self.cures.push((Instant::now() + Duration::from_secs(1), Cure::StartClone { site, copy }));
            }
            Blow::RestoreBackend => {
                let age = Duration::from_secs(rig.random.u64(2..8));
                self.cures.push((Instant::now() + age, Cure::Restore(drill::back_up(rig))));
            }
            Blow::SwapConnection => {
                mistakes::slip(rig, site).await?;
                let length = Duration::from_secs(rig.random.u64(2..8));
                self.cures.push((Instant::now() + length, Cure::MendConnection { site }));
            }
            Blow::ChangeHostName => mistakes::change_host_name(rig, site).await?,
            Blow::ReplaceSource => {
                note("sources replaced by another", String::new());
                place.replace_source().await?;
            }
            Blow::Intrude => mistakes::intrude(rig, site).await?,
            Blow::DeleteNamespace => edits::delete_namespace(rig, site).await?,
            Blow::BackendOutage => {
                // Some outlast the time that a deletion waits, and so go to the ledger.
                let length = Duration::from_secs(rig.random.u64(1..10));
                note("backend outages", format!("door {door}, {length:?}"));
                place.doors[door].down().await;
                self.cures.push((Instant::now() + length, Cure::Reopen { site, door }));
            }
            Blow::BackendFault => {
                let (when, fault) = fault(&mut rig.random);
                note("backend faults", format!("door {door}, {fault:?}, {when:?}"));
                place.doors[door].inject(when, fault);
            }
        }
        Ok(true)
    }

    /// Ends the trouble whose time is up, or all of it.
    pub async fn heal(&mut self, rig: &mut Rig, all: bool) -> anyhow::Result<()> {
        loop {
            self.cures.sort_by_key(|(end, _)| std::cmp::Reverse(*end));
            let Some((end, cure)) = self.cures.pop_if(|(end, _)| all || *end <= Instant::now()) else { break };
            rig.supervise().await;
            tokio::time::sleep_until(end.into()).await;
            match cure {
                Cure::Thaw { site, replica } => rig.sites[site].replicas[replica].signal(Signal::SIGCONT),
                Cure::Reopen { site, door } => rig.sites[site].doors[door].up(),
                Cure::StartClone { site, copy } => {
                    let operator = Box::new(drill::start(&rig.sites[site], &copy).await);
                    self.cures.push((Instant::now() + drill::COPY_LIFE, Cure::StopClone(operator)));
                }
                Cure::StopClone(operator) => {
                    for line in operator.log().lines().filter(|line| line.contains("condemned the")) {
                        rig.model.lock().note("objects condemned by a copy", line);
                    }
                }
                Cure::Restore(backup) => drill::restore(rig, &backup),
                Cure::MendConnection { site } => mistakes::mend_slip(&rig.sites[site]).await?,
            }
        }
        for door in rig.sites.iter().flat_map(|site| site.doors.iter().chain(&site.aliases)).filter(|_| all) {
            door.clear_faults();
            door.clear_calls();
        }
        rig.supervise().await;
        Ok(())
    }
}

fn fault(random: &mut fastrand::Rng) -> (When, Fault) {
    let gateway = json!({"code": "NotFound", "message": "The instance URL was not recognised."});
    let (when, fault) = match random.u8(..12) {
        0 | 1 => (When::writes(), Fault::LostReply),
        2 | 3 => (When::writes(), Fault::StatusAfterEffect(504)),
        4 => (When::any(), Fault::Status(500)),
        5 => (When::any(), Fault::Status(401)),
        6 => (When::any(), Fault::RetryAfter(1)),
        7 => (When::any(), Fault::Html200),
        8 => (When::any(), Fault::Reply(Reply::json(404, &gateway))),
        9 => (When::any(), Fault::Reset),
        10 => (When::any(), Fault::Hang),
        _ => (When::any(), Fault::Delay(Duration::from_millis(random.u64(100..1500)))),
    };
    (when.times(random.usize(1..4)), fault)
}
