//! What the API server alone needs for the writes that no operator can avoid.

use std::time::{Duration, Instant};

use bowline_testbed::cluster::{Object, Sandbox};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use super::{
    Bench, load,
    table::{goal, seconds},
    usage::Others,
};

/// A stretch of work with no operator.
#[derive(Clone, Copy)]
pub struct Floor {
    pub time: Duration,
    pub cpu: Others,
}

/// The floors of one load.
#[derive(Clone, Copy)]
pub struct Floors {
    /// One finalizer patch and one status patch for each object.
    pub converge: Floor,
    /// One delete and one patch that removes the finalizer.
    pub delete: Floor,
}

impl Floors {
    /// Takes both on a new control plane.
    pub async fn of(
        bench: &Bench,
        backend: &str,
        manifests: impl Iterator<Item = Value> + Clone,
    ) -> anyhow::Result<Self> {
        let sandbox = bench.sandbox(&[backend]).await?;
        load::create_all(&sandbox, manifests.clone()).await?;
        let objects = load::handles(&sandbox, manifests);
        let ready = json!({
            "type": "Ready", "status": "True", "reason": "Synced", "message": "In sync.",
            "observedGeneration": 1, "lastTransitionTime": "2026-01-01T00:00:00Z",
        });
        let status = json!({"status": {"observedGeneration": 1, "conditions": [ready]}});
        let [guard, release] =
            [json!(["bowline.dev/floor"]), json!([])].map(|all| json!({"metadata": {"finalizers": all}}));
        Ok(Self {
            converge: Floor::of(&sandbox, &objects, [("PATCH", "", Some(&guard)), ("PATCH", "/status", Some(&status))])
                .await?,
            delete: Floor::of(&sandbox, &objects, [("DELETE", "", None), ("PATCH", "", Some(&release))]).await?,
        })
    }

    /// A shared machine's speed drifts, so floors are taken on both sides of the run that they judge.
    pub fn mean(self, other: Self) -> Self {
        let mean = |one: Floor, other: Floor| Floor { time: (one.time + other.time) / 2, cpu: one.cpu.mean(other.cpu) };
        Self { converge: mean(self.converge, other.converge), delete: mean(self.delete, other.delete) }
    }
}

impl Floor {
    async fn of(
        sandbox: &Sandbox,
        objects: &[Object],
        calls: [(&str, &str, Option<&Value>); 2],
    ) -> anyhow::Result<Self> {
        let write = async |object: &Object| {
            for (method, suffix, body) in calls {
                object.call(method, suffix, body).await?;
            }
            anyhow::Ok(())
        };
        let (started, others) = (Instant::now(), Others::now(sandbox.plane())?);
        stream::iter(objects).map(Ok).try_for_each_concurrent(load::THREADS, &write).await?;
        Ok(Self { time: started.elapsed(), cpu: others.elapsed(sandbox.plane())? })
    }

    /// How `time` compares with this floor, of which it may take `most` times.
    pub fn goal(self, time: Duration, most: f64) -> String {
        let ratio = time.div_duration_f64(self.time);
        goal(&format!("{ratio:.2} × the floor of {}; at most {most}", seconds(self.time)), ratio <= most)
    }
}
