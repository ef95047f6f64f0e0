//! Two clusters, each with two replicas, share three backends while everything goes wrong.
//!
//! The judge knows nothing of Bowline's marks. Every object's title names the resource that asked
//! for it, and a [`model`] knows what was meant to become of that resource. Each cluster reaches a
//! backend through a [`door`] that judges every delete as it happens; an [`audit`] looks for the
//! rest whenever the trouble pauses.
//!
//! Then three clusters and a person share one policy [`tree`].
//!
//! The seed fixes the dice, not the timing, so a run cannot be repeated exactly. Its evidence is
//! therefore saved.

mod audit;
mod backends;
mod door;
mod drill;
mod edits;
mod mistakes;
mod model;
mod site;
mod tree;
mod trouble;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use bowline_testbed::{repository, wait};

use self::{
    backends::{Backends, Kind},
    model::{Fault, Role, Shared},
    site::Site,
    trouble::Trouble,
};

/// Operations between two audits.
const ROUND: usize = 2500;

/// Runs random edits and failures, and fails on any wrong delete, duplicate, leak or stuck finalizer.
#[derive(clap::Args)]
pub struct Args {
    /// How many operations to make; 10000 is the long run
    #[arg(long, default_value_t = 400)]
    operations: usize,

    /// The seed of the random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// The most operations in a second. Far more than the operator can follow would test little.
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,

    /// The bowline binary to test [default: a debug build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

/// All that a run acts on.
struct Rig {
    binary: PathBuf,
    model: Shared,
    backends: Backends,
    sites: [Site; 2],
    random: fastrand::Rng,
}

/// Runs the task.
pub async fn run(args: Args) -> anyhow::Result<()> {
    let binary = match &args.binary {
        Some(path) => path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?,
        None => repository::build_bowline(false)?,
    };
    let (model, backends) = (Shared::default(), Backends::start());
    backends.plant(&mut model.lock());
    let start = |index| Site::start(index, &binary, &backends, &model);
    let sites = tokio::try_join!(start(0), start(1))?.into();
    let mut rig = Rig { binary, model, backends, sites, random: fastrand::Rng::with_seed(args.seed) };

    let outcome = rig.run(&args).await;
    if outcome.is_err() {
        eprintln!("The journal and the operators' logs are in {}", rig.save_evidence(args.seed)?.display());
    }
    outcome?;
    let Rig { binary, mut random, sites, .. } = rig;
    drop(sites);
    tree::run(&binary, (args.operations / 10).max(150), &mut random).await
}

impl Rig {
    async fn run(&mut self, args: &Args) -> anyhow::Result<()> {
        let (started, mut trouble) = (Instant::now(), Trouble::schedule(args.operations, &mut self.random));
        edits::add_ballast(self).await?;
        audit::run(self).await;
        let mut pace = tokio::time::interval(Duration::from_secs(1) / args.rate);
        pace.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        for step in 1..=args.operations {
            pace.tick().await;
            trouble.heal(self, false).await?;
            if !trouble.strike(self, step).await? {
                edits::random(self).await?;
            }
            if step % ROUND == 0 || step == args.operations {
                trouble.heal(self, true).await?;
                audit::run(self).await;
                println!("{step} operations, {} s", started.elapsed().as_secs());
                if !self.model.lock().faults.is_empty() {
                    return self.report();
                }
            }
        }
        edits::delete_everything(self).await?;
        audit::run(self).await;
        self.report()?;
        self.prove_the_judge().await
    }

    /// Prints what was done and what was found, and fails if that is anything.
    fn report(&self) -> anyhow::Result<()> {
        let model = self.model.lock();
        for (what, count) in &model.counts {
            println!("{count:>7}  {what}");
        }
        println!();
        for fault in Fault::ALL {
            let found: Vec<_> = model.faults.iter().filter(|(kind, _)| *kind == fault).collect();
            println!("{:>7}  {}", found.len(), fault.plural());
            found.iter().take(10).for_each(|(_, evidence)| println!("           {evidence}"));
        }
        ensure!(model.faults.is_empty(), "found {} faults", model.faults.len());
        ensure!(model.counts.contains_key(door::DELETES), "the operators deleted nothing, so nothing was judged");
        Ok(())
    }

    /// Shows that the run can fail. The first cluster is told that a dashboard of the second bears
    /// its own mark, which is what an ownership check that ignored the cluster would conclude.
    async fn prove_the_judge(&mut self) -> anyhow::Result<()> {
        for site in 0..self.sites.len() {
            edits::create(self, site, Kind::Dashboard, Role::Plain).await?;
        }
        audit::run(self).await;
        ensure!(self.model.lock().faults.is_empty(), "found {:?}", self.model.lock().faults);
        self.sites[0].break_ownership_check();
        let caught = wait::within(wait::PATIENCE, "a broken ownership check to be caught", async || {
            self.supervise().await;
            let faults = self.model.lock().faults.clone();
            faults.into_iter().find(|(fault, _)| *fault == Fault::WrongDelete).ok_or_else(String::new)
        });
        println!("\nWith the ownership check broken on purpose, this is caught:\n  {}", caught.await?.1);
        Ok(())
    }

    /// Starts the replicas that have ended, as the kubelet would.
    async fn supervise(&mut self) {
        for site in &mut self.sites {
            site.supervise().await;
        }
    }

    fn save_evidence(&self, seed: u64) -> anyhow::Result<PathBuf> {
        let folder = repository::root().join(format!("target/chaos/seed-{seed}"));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("journal.log"), self.model.lock().journal.join("\n"))?;
        for site in &self.sites {
            for (number, replica) in site.replicas.iter().enumerate() {
                std::fs::write(folder.join(format!("{}-{number}.log", site.name)), replica.log())?;
            }
        }
        Ok(folder)
    }
}
