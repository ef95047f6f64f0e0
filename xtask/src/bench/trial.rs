//! The measurements that every kind gets, from Bowline or from the peer: converge, then restart.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use bowline_testbed::{
    background,
    cluster::{Operator, OperatorBuilder, Sandbox, status},
    process::free_port,
    server::{When, Wire},
    wait,
};
use serde_json::Value;

use super::{
    LATENCY, PATIENCE, load, peer,
    table::{Table, megabytes, seconds},
    usage::{Others, Usage},
};

/// How long the backend must go uncalled for an operator to count as at rest.
const QUIET: Duration = Duration::from_secs(2);

/// Objects that are in a cluster already, and the backend that they are for.
pub struct Load {
    pub sandbox: Sandbox,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub size: usize,
    pub backend: Wire,
}

pub fn is_true(object: &Value, condition: &str) -> bool {
    status::condition(object, condition).is_some_and(|it| it["status"] == "True")
}

/// An operator that is yet to start.
pub enum Entrant {
    Bowline(Box<OperatorBuilder>),
    Peer(Box<peer::Launch>),
}

enum Running {
    Bowline(Box<Operator>),
    Peer(Box<peer::Running>),
}

/// One stretch of work.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    pub time: Duration,
    pub usage: Usage,
    pub calls: usize,
    /// Of the backend's replies.
    pub bytes: usize,
    pub backend_writes: usize,
    pub kubernetes_writes: usize,
}

/// Both stretches.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
    pub converge: Phase,
    /// While it converged.
    pub others: Others,
    pub restart: Phase,
}

impl Figures {
    pub fn peak_memory(&self) -> u64 {
        self.converge.usage.peak_memory.max(self.restart.usage.peak_memory)
    }
}

/// An operator at work on a load.
pub struct Trial {
    pub load: Load,
    running: Running,
    metrics: String,
}

impl Trial {
    /// Starts the operator, lets it bring every object to Ready, restarts it, and lets it check them.
    pub async fn run(load: Load, entrant: Entrant) -> anyhow::Result<(Self, Figures)> {
        Self::run_with(load, entrant, async |_| Ok(())).await
    }

    /// The same, with `settle` run before the restart.
    pub async fn run_with(
        load: Load,
        entrant: Entrant,
        settle: impl AsyncFnOnce(&Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<(Self, Figures)> {
        load.backend.set_latency(LATENCY);
        load.backend.drop_bodies();
        let condition = if matches!(entrant, Entrant::Peer(_)) { peer::READY } else { "Ready" };
        let api = load::api(&load.sandbox, load.api_version, load.kind).await?;
        let finish = load::Finish::watch(api, load.size, move |object| is_true(object, condition)).await;

        let metrics = format!("127.0.0.1:{}", free_port());
        let running = match entrant {
            Entrant::Bowline(settings) => {
                let settings = settings.flag("metrics-bind-address", &metrics).flag("metrics-secure", "false");
                Running::Bowline(Box::new(settings.spawn().await))
            }
            Entrant::Peer(launch) => Running::Peer(Box::new(launch.start(&metrics)?)),
        };
        let (started, others) = (Instant::now(), Others::now(load.sandbox.plane())?);
        let mut trial = Self { load, running, metrics };
        let time = finish.reached(trial.pid()).await.with_context(|| trial.last_words())? - started;
        let (usage, others) = (Usage::of(trial.pid())?, others.elapsed(trial.load.sandbox.plane())?);
        trial.rest().await?;
        let converge = trial.phase(time, Usage { cpu: usage.cpu, ..Usage::of(trial.pid())? }, 0);

        settle(&trial).await?;
        let (started, earlier_writes) = trial.restart().await?;
        let checked = trial.checked(1).await?;
        let last_call = trial.rest().await?;
        ensure!(last_call.is_some(), "the restarted operator never asked the backend, so it checked nothing");
        let time = last_call.map_or(checked, |last| last.max(checked)) - started;
        let restart = trial.phase(time, Usage::of(trial.pid())?, earlier_writes);
        Ok((trial, Figures { converge, others, restart }))
    }

    /// Kills the operator and starts it again. Gives the moment, and its Kubernetes writes until then.
    pub async fn restart(&mut self) -> anyhow::Result<(Instant, usize)> {
        match &mut self.running {
            Running::Bowline(operator) => operator.kill(),
            Running::Peer(peer) => peer.process.kill(),
        }
        // Calls that were in flight belong to the old process.
        tokio::time::sleep(Duration::from_millis(500)).await;
        self.load.backend.clear_calls();
        let (writes, started) = (self.kubernetes_writes(), Instant::now());
        match &mut self.running {
            Running::Bowline(operator) => operator.restart().await,
            Running::Peer(peer) => peer.restart()?,
        }
        Ok((started, writes))
    }

    /// Replaces Bowline by one that has this flag too.
    pub async fn restart_with(&mut self, flag: &str, value: &str) {
        if let Running::Bowline(operator) = &mut self.running {
            operator.kill();
            **operator = operator.settings().flag(flag, value).start().await;
        }
    }

    /// Waits until the operator's own metrics count `times` reconciles for each object.
    pub async fn checked(&self, times: usize) -> anyhow::Result<Instant> {
        let series = match self.running {
            Running::Bowline(_) => format!("bowline_reconciles_total{{kind=\"{}\"", self.load.kind),
            Running::Peer(_) => peer::RECONCILES.to_owned(),
        };
        let (http, url, started) =
            (background::http_client(), format!("http://{}/metrics", self.metrics), Instant::now());
        loop {
            if let Ok(reply) = http.get(&url).send().await
                && sum(&reply.text().await?, &series) >= (times * self.load.size) as f64
            {
                return Ok(Instant::now());
            }
            Usage::of(self.pid())?;
            ensure!(started.elapsed() < PATIENCE, "the drift check had not ended after {PATIENCE:?}");
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Waits until the backend is left alone, and gives the time of its last call.
    async fn rest(&self) -> anyhow::Result<Option<Instant>> {
        wait::within(PATIENCE, "the operator to come to rest", async || {
            let before = self.load.backend.count(&When::any());
            tokio::time::sleep(QUIET).await;
            let calls = self.load.backend.calls();
            if calls.len() == before {
                Ok(calls.last().map(|call| call.arrived + LATENCY))
            } else {
                Err(format!("{:?}", calls.last()))
            }
        })
        .await
    }

    fn phase(&self, time: Duration, usage: Usage, earlier_writes: usize) -> Phase {
        Phase {
            time,
            usage,
            calls: self.load.backend.count(&When::any()),
            bytes: self.load.backend.bytes_sent(),
            backend_writes: self.load.backend.count(&When::writes()),
            kubernetes_writes: self.kubernetes_writes() - earlier_writes,
        }
    }

    pub fn pid(&self) -> u32 {
        match &self.running {
            Running::Bowline(operator) => operator.pid(),
            Running::Peer(peer) => peer.process.pid(),
        }
    }

    fn last_words(&self) -> String {
        let log = match &self.running {
            Running::Bowline(operator) => operator.log(),
            Running::Peer(peer) => peer.process.log(),
        };
        format!("the operator's log ends with:\n{}", &log[log.floor_char_boundary(log.len().saturating_sub(4000))..])
    }

    fn kubernetes_writes(&self) -> usize {
        let user = match &self.running {
            Running::Bowline(operator) => operator.user(),
            Running::Peer(peer) => peer.user(),
        };
        self.load.sandbox.plane().calls_by(&user).iter().filter(|call| call.is_write()).count()
    }
}

/// The total of the samples whose line starts with `series`.
fn sum(metrics: &str, series: &str) -> f64 {
    let samples = metrics.lines().filter(|line| line.starts_with(series));
    samples.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok()).sum()
}

/// The name of a row, and how to fill its cells.
pub type Row = (&'static str, fn(&Figures) -> String);

/// The rows that every such table has.
pub const ROWS: [Row; 8] = [
    ("Until all are Ready", |it| seconds(it.converge.time)),
    ("CPU for that", |it| seconds(it.converge.usage.cpu)),
    ("CPU of the control plane and the benchmark", |it| it.others.to_string()),
    ("Backend calls and Kubernetes writes for that", |it| {
        format!("{} and {}", it.converge.calls, it.converge.kubernetes_writes)
    }),
    ("Restart and one drift check", |it| seconds(it.restart.time)),
    ("Backend calls in that", |it| it.restart.calls.to_string()),
    ("Kubernetes and backend writes in that", |it| {
        format!("{} and {}", it.restart.kubernetes_writes, it.restart.backend_writes)
    }),
    ("Peak resident memory", |it| megabytes(it.peak_memory())),
];

/// Adds [`ROWS`], with a cell for each of `columns` and then any goal.
pub fn tabulate(table: Table, columns: &[Figures], goals: [Option<String>; ROWS.len()]) -> Table {
    ROWS.iter()
        .zip(goals)
        .fold(table, |table, ((name, cell), goal)| table.with(name, columns.iter().map(cell).chain(goal)))
}
