//! Keeps Bowline off a group while the operator that it replaces still renews its Lease.
//!
//! Anyone can write any time and duration into a Lease, so one counts only for a short while after
//! we saw it change, by our own clock.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::stream::{self, BoxStream, StreamExt};
use jiff::Timestamp;
use kube::api::ListParams;

use crate::failure::describe;
use crate::kind::context::Context;
use crate::runtime::metrics;
use crate::{Key, KindId, Resource};

const POLL: Duration = Duration::from_secs(5);
/// The longest that one renewal is believed, whatever the Lease says. The replaced operators renew
/// every two seconds.
const LONGEST_LIFE: Duration = Duration::from_secs(60);

/// Where the Leases of replaced operators count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Predecessors {
    /// In any namespace.
    #[default]
    Anywhere,
    /// Only in these namespaces. With none, no Lease is looked for.
    In(Vec<String>),
}

/// The backends to stay off: at once, then after each look.
pub(super) fn watch(context: Arc<Context>, wanted: Predecessors) -> BoxStream<'static, HashSet<&'static str>> {
    let lookout = Lookout { context, wanted, standing_by: None, leases: HashMap::new() };
    stream::unfold(lookout, |mut lookout| async move {
        if lookout.standing_by.is_some() {
            tokio::time::sleep(POLL).await;
        }
        let now = lookout.look().await;
        lookout.standing_by = Some(now.clone());
        Some((now, lookout))
    })
    .boxed()
}

struct Lookout {
    context: Arc<Context>,
    wanted: Predecessors,
    standing_by: Option<HashSet<&'static str>>,
    /// By backend.
    leases: HashMap<&'static str, HashMap<Key, Sighting>>,
}

/// What was last seen of one Lease.
struct Sighting {
    renew_time: Option<Timestamp>,
    /// When it was last seen to have been renewed.
    renewed: Option<Instant>,
    life: Duration,
}

impl Sighting {
    fn of(lease: &Resource, before: Option<&Self>, now: Instant, clock: Timestamp) -> Self {
        let spec = &lease.spec;
        let held = spec["holderIdentity"].as_str().is_some_and(|holder| !holder.is_empty());
        let renew_time: Option<Timestamp> = spec["renewTime"].as_str().and_then(|time| time.parse().ok());
        let life = Duration::from_secs(spec["leaseDurationSeconds"].as_u64().unwrap_or(15)).min(LONGEST_LIFE);
        let renewed = match before {
            Some(before) if before.renew_time == renew_time => before.renewed,
            Some(_) => Some(now),
            // There is nothing to compare with yet. A time close to ours earns the wait for a renewal.
            None => renew_time.filter(|time| time.duration_since(clock).unsigned_abs() < life).map(|_| now),
        };
        Self { renew_time, renewed: renewed.filter(|_| held), life }
    }

    fn is_live(&self, now: Instant) -> bool {
        self.renewed.is_some_and(|renewed| now < renewed + self.life)
    }
}

impl Lookout {
    async fn look(&mut self) -> HashSet<&'static str> {
        let (context, mut standing_by) = (self.context.clone(), HashSet::new());
        // A dry run writes nothing, so it may run beside the other operator.
        for backend in context.registry.backends().iter().filter(|_| !context.settings.dry_run) {
            let Some(name) = backend.replaced_lease else { continue };
            let was = self.standing_by.as_ref().map(|before| before.contains(backend.name));
            let stand_by = match self.live_lease(backend.name, name).await {
                Ok(Some(lease)) => {
                    if was != Some(true) {
                        tracing::warn!(backend = backend.name, %lease, "standing by: the operator that Bowline replaces still renews its Lease; stop it and Bowline takes over, or if that Lease is not its own, see --replaced-operator-namespaces");
                    }
                    true
                }
                Ok(None) => {
                    if was == Some(true) {
                        tracing::info!(backend = backend.name, "the replaced operator's Lease has lapsed; taking over");
                    }
                    false
                }
                Err(kube::Error::Api(refusal)) if refusal.code == 403 => {
                    if was.is_none() {
                        tracing::warn!(
                            backend = backend.name,
                            "no right to list Leases, so a replaced operator that still runs would go unnoticed"
                        );
                    }
                    false
                }
                Err(error) => {
                    let error = describe(&error);
                    tracing::warn!(backend = backend.name, error, "cannot look for the replaced operator's Lease");
                    was.unwrap_or(true)
                }
            };
            metrics::engine()
                .standing_by
                .get_or_create(&metrics::labels(&[("backend", backend.name)]))
                .set(stand_by.into());
            standing_by.extend(stand_by.then_some(backend.name));
        }
        standing_by
    }

    async fn live_lease(&mut self, backend: &'static str, name: &str) -> kube::Result<Option<Key>> {
        let kind = KindId::new("coordination.k8s.io", "v1", "Lease", "leases", true);
        let (params, mut found) = (ListParams::default().fields(&format!("metadata.name={name}")), Vec::new());
        let namespaces = match &self.wanted {
            Predecessors::Anywhere => &[String::new()][..],
            Predecessors::In(namespaces) => namespaces,
        };
        for namespace in namespaces {
            found.extend(self.context.cluster.api(&kind, namespace).list(&params).await?.items);
        }
        let (known, now, clock) = (self.leases.entry(backend).or_default(), Instant::now(), Timestamp::now());
        let sighting = |lease: &Resource| (lease.key(), Sighting::of(lease, known.get(&lease.key()), now, clock));
        *known = found.iter().map(sighting).collect();
        Ok(known.iter().filter(|(_, sighting)| sighting.is_live(now)).map(|(key, _)| key).min().cloned())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Whether a Lease counts at looks that are 40 s apart, given its `renewTime` at each.
    fn believed(holder: &str, times: &[&str]) -> Vec<bool> {
        let (clock, mut now, mut last) = ("2026-01-01T12:00:00Z".parse().unwrap(), Instant::now(), None);
        let look = |time: &&str| {
            now += Duration::from_secs(40);
            let spec = json!({"holderIdentity": holder, "leaseDurationSeconds": i32::MAX, "renewTime": time});
            let sighting = Sighting::of(&Resource { spec, ..Resource::default() }, last.as_ref(), now, clock);
            last.insert(sighting).is_live(now)
        };
        times.iter().map(look).collect()
    }

    #[test]
    fn a_lease_counts_only_while_it_is_seen_to_be_renewed() {
        let [fresh, past, future, later] =
            ["2026-01-01T11:59:59Z", "2025-01-01T00:00:00Z", "2099-01-01T00:00:00Z", "2099-01-01T00:00:02Z"];
        assert_eq!(believed("old", &[fresh, fresh, fresh]), [true, true, false]);
        assert_eq!(believed("old", &[past, past]), [false, false]);
        assert_eq!(believed("old", &[future, future]), [false, false]);
        // A holder whose clock is wrong is still a holder.
        assert_eq!(believed("old", &[future, later, later, later]), [false, true, true, false]);
        assert_eq!(believed("", &[fresh, later]), [false, false]);
    }
}
