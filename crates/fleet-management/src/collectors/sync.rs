//! ExternalAttributeSync: fetches on schedule, hands the records to the passes, and reports.
//!
//! Records live in memory only. After a restart the source is fetched at once, and until that
//! succeeds each Collector's own status says which values to keep.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::kubernetes::{Next, Turn};
use bowline_engine::status::Status;
use bowline_engine::{Failure, Key, KindId, Resource, inputs};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::collector::{VALIDATION_ERROR, attributes_of};
use super::conditions::{set_exactly, set_failure, set_flag};
use super::follow::{Attempt, Handler, Report, Tools, status_of};
use super::merge::OwnerKind;
use super::progress::Progress;
use super::rule::{Content, Rule, Selector};
use super::spec::{self, SyncSpec};
use super::world::PROGRESSED;
use super::{Hub, SYNC};
use crate::sources::{Credentials, Records, SECRET_KEYS, Schedule};

const KIND: OwnerKind = OwnerKind::ExternalAttributeSync;
/// The most that `status.ownedKeys` may weigh. An object as a whole is limited to 1.5 MB.
const SAMPLE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Syncs {
    attempts: Mutex<HashMap<Key, Fetched>>,
    throttle: Throttle,
}

/// The last fetch of a resource's current spec.
#[derive(Clone)]
struct Fetched {
    /// The version of the Secret that it used.
    secret: Option<String>,
    failure: Option<Failure>,
    again: Option<Instant>,
    succeeded: Option<Instant>,
}

#[async_trait]
impl Handler for Syncs {
    fn kind(&self) -> &'static KindId {
        &SYNC
    }

    fn width(&self, hub: &Hub) -> usize {
        hub.flags.controller_sync_max_concurrent
    }

    fn lane(&self, resource: &Resource) -> String {
        resource.namespace().to_owned()
    }

    fn owner_kind(&self) -> Option<OwnerKind> {
        Some(KIND)
    }

    fn rule(&self, hub: &Hub, resource: &Resource) -> Option<Rule> {
        self.attempts.lock().remove(&resource.key());
        let spec: SyncSpec = resource.spec_as().unwrap_or_default();
        let selector = match spec::refusal(&spec::check_sync(resource, &hub.allowed), VALIDATION_ERROR) {
            None => Selector::new(spec.selector),
            Some(_) => Selector::default(),
        };
        let pool = &mut hub.world.pools().values;
        let sample = resource.status["ownedKeys"].as_array().into_iter().flatten();
        let sample = sample.filter_map(|claim| {
            let id = pool.text(claim["collectorID"].as_str()?);
            Some((id, attributes_of(&claim["attributes"], pool)))
        });
        let content = Content::Awaited(Arc::new(sample.collect()));
        Some(Rule::new(KIND, resource, selector, content))
    }

    fn forget(&self, hub: &Hub, key: &Key) {
        self.attempts.lock().remove(key);
        hub.shared.metrics.owned_keys(&key.namespace, &key.name, None);
    }

    async fn reconcile(&self, tools: &Tools, resource: &Resource, turn: &Turn<'_>) -> Report {
        let (hub, key) = (&tools.hub, turn.key);
        let Some(rule) = hub.world.rule(KIND, key) else {
            return Report::silent(Next::OnChange);
        };
        let mut status = status_of(resource);
        let failed = |mut status, failure: &Failure, next| {
            set_failure(&mut status, failure);
            Report { status: Some(status), stamp: Some(Attempt::Failed), next }
        };
        let findings = spec::check_sync(resource, &hub.allowed);
        if let Some(mut failure) = hub.obstacle(&rule, &findings) {
            if findings.iter().any(|finding| finding.path == "spec.schedule") {
                failure.reason = "InvalidSchedule";
            }
            return failed(status, &failure, Next::OnChange);
        }

        let fetched = match self.fetch_if_due(tools, resource, &rule, turn).await {
            Ok(fetched) => fetched,
            Err(allowed_at) => return Report::silent(Next::At(allowed_at)),
        };
        let next = fetched.again.map_or(Next::OnChange, Next::At);
        if let Some(failure) = &fetched.failure {
            return failed(status, failure, next);
        }
        tools.context.signals.subscribe(PROGRESSED.to_owned(), turn.listener);
        let Some(rule) = hub.world.rule(KIND, key) else {
            return Report::silent(next);
        };
        let (Content::Fetched { records, .. }, Some(progress)) = (&rule.content, hub.world.progress(&rule)) else {
            return Report::silent(next);
        };
        let progress = match progress {
            Ok(progress) => progress,
            Err(cause) => return failed(status, &Failure::recoverable("ListFailed", cause.message), next),
        };
        status.set("recordsSeen", records.seen);
        if progress.held > 0 {
            describe_stall(records, &progress, &mut status);
            return Report { status: Some(status), stamp: Some(Attempt::Failed), next };
        }
        hub.shared.metrics.owned_keys(&key.namespace, &key.name, Some(progress.reached));
        describe(records, &progress, &mut status);
        Report { status: Some(status), stamp: Some(Attempt::Succeeded), next }
    }
}

impl Syncs {
    /// The last fetch, after making a new one if the schedule or a changed Secret asks for it.
    /// An error is the instant until which the source's server may not be asked.
    async fn fetch_if_due(
        &self,
        tools: &Tools,
        resource: &Resource,
        rule: &Rule,
        turn: &Turn<'_>,
    ) -> Result<Fetched, Instant> {
        let (hub, spec) = (&tools.hub, resource.spec_as::<SyncSpec>().unwrap_or_default());
        let secret = read_secret(tools, spec.source.secret(), turn).await;
        let version = secret.as_ref().ok().map(|(version, _)| version.clone());
        let last = self.attempts.lock().get(turn.key).cloned();
        let current = |last: &&Fetched| {
            let supplied = matches!(rule.content, Content::Fetched { .. });
            (supplied || last.failure.is_some())
                && last.secret == version
                && last.again.is_none_or(|at| at > Instant::now())
        };
        if let Some(last) = last.as_ref().filter(current) {
            return Ok(last.clone());
        }

        let source = spec.source.parse(&hub.allowed).map_err(|finding| finding.to_string());
        let outcome = match (source, secret) {
            (Ok(source), Ok((_, credentials))) => {
                if let Ok(target) = source.target(&credentials) {
                    let flags = &hub.flags;
                    self.throttle.admit(
                        target,
                        flags.controller_sync_target_rate,
                        flags.controller_sync_target_burst,
                    )?;
                }
                let records = source.fetch(&credentials, &spec.mapping, &hub.allowed).await;
                records.map_err(|error| error.to_string())
            }
            (Err(cause), _) | (_, Err(cause)) => Err(cause),
        };

        let schedule = spec.schedule.parse::<Schedule>().ok();
        let mut wait = schedule.and_then(|schedule| schedule.wait(chrono::Utc::now()));
        let mut succeeded = last.and_then(|last| last.succeeded);
        let failure = match outcome {
            Ok(records) => {
                if !matches!(&rule.content, Content::Fetched { records: old, .. } if **old == records) {
                    let (records, allow_empty) = (Arc::new(records), spec.allow_empty_results);
                    hub.world.supply(rule, Content::Fetched { records, allow_empty });
                }
                if let Some(before) = succeeded.replace(Instant::now()) {
                    hub.shared.metrics.sync_age(SYNC.name(), before.elapsed());
                }
                None
            }
            Err(cause) => {
                tracing::warn!(resource = %turn.key, cause, "cannot fetch an external source");
                wait = wait.into_iter().chain([tools.context.settings.retry_interval]).min();
                Some(Failure::recoverable("SourceFailed", cause).scrubbed(&[]))
            }
        };
        let again = wait.and_then(|wait| Instant::now().checked_add(wait));
        let fetched = Fetched { secret: version, failure, again, succeeded };
        self.attempts.lock().insert(turn.key.clone(), fetched.clone());
        Ok(fetched)
    }
}

/// The Secret's version and contents, which are empty if the resource names none.
async fn read_secret(tools: &Tools, name: Option<&str>, turn: &Turn<'_>) -> Result<(String, Credentials), String> {
    let Some(name) = name else {
        return Ok(Default::default());
    };
    let (kind, key) = (KindId::secret(), Key::new(&turn.key.namespace, name));
    let secret = tools.context.references.get(&kind, &key, Some(turn.listener)).await;
    let secret = secret.map_err(|failure| failure.message)?;
    let required = tools.hub.flags.external_source_secret_label_selector.as_ref();
    // One message for both, so that a namespace cannot find out which other Secrets it has.
    let secret = secret.filter(|secret| required.is_none_or(|labels| labels.matches(&secret.metadata)));
    let secret = secret.ok_or_else(|| match required {
        None => format!("Secret {name:?} does not exist; create it or change secretRef"),
        Some(_) => format!(
            "Secret {name:?} does not exist, or lacks the labels that \
             --external-source-secret-label-selector asks for"
        ),
    })?;
    let entries = SECRET_KEYS
        .into_iter()
        .filter_map(|entry| Some((entry, inputs::trimmed_text(&inputs::data(&kind, &secret, entry)?))));
    let version = secret.metadata.resource_version.clone().unwrap_or_default();
    Ok((version, Credentials::new(entries)))
}

fn describe(records: &Records, progress: &Progress, status: &mut Status) {
    let mut room = SAMPLE_BYTES;
    let sample = progress.sample.iter().map_while(|(id, attributes)| {
        let claim = json!({ "collectorID": id, "attributes": attributes });
        room = room.checked_sub(claim.to_string().len())?;
        Some(claim)
    });
    let sample: Vec<Value> = sample.collect();
    let cut = (sample.len() < progress.reached)
        .then(|| format!("ownedKeys lists the first {}; all records are applied", sample.len()));
    status.set("recordsApplied", progress.reached);
    status.set("ownedKeys", (!sample.is_empty()).then_some(sample));
    match progress.shortfall() {
        Some(failure) => set_failure(status, &failure),
        None => {
            let (seen, usable, applied) = (records.seen, records.by_collector.len(), progress.reached);
            let message = format!("records: {seen}; usable: {usable}; for selected collectors: {applied}");
            set_exactly(status, &[("Ready", true), ("Synced", true), ("Stalled", false)], "Synced", &message);
        }
    }
    set_flag(status, "Truncated", cut, ["OwnedKeysExceeded", "NotTruncated"]);
}

fn describe_stall(records: &Records, progress: &Progress, status: &mut Status) {
    let cause = match (records.seen, records.by_collector.len()) {
        (0, _) => "the source returned no records (set allowEmptyResults if that is right)",
        (_, 0) => "no record has an ID, the required keys and a mapped field (check the mapping)",
        _ => "no record is for a selected collector (check collectorIDField)",
    };
    let message = format!("{cause}; collectors that keep their earlier values: {}", progress.held);
    set_exactly(status, &[("Ready", false), ("Synced", false), ("Stalled", true)], "Stalled", &message);
}

/// A token bucket per server, held as the instant at which it will be full again.
#[derive(Default)]
struct Throttle(Mutex<HashMap<String, Instant>>);

impl Throttle {
    /// Takes a token, or says when there will be one.
    fn admit(&self, target: String, rate: f64, burst: u16) -> Result<(), Instant> {
        if rate <= 0.0 {
            return Ok(());
        }
        let (now, period) = (Instant::now(), Duration::from_secs_f64(1.0 / rate));
        let mut buckets = self.0.lock();
        buckets.retain(|_, full| *full > now);
        let full = buckets.entry(target).or_insert(now);
        let wait = (*full - now).saturating_sub(period * u32::from(burst.saturating_sub(1)));
        if !wait.is_zero() {
            return Err(now + wait);
        }
        *full += period;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_server_gets_its_burst_and_then_waits() {
        let throttle = Throttle::default();
        let admitted = |target: &str, rate| throttle.admit(target.to_owned(), rate, 2).is_ok();
        assert_eq!(["a", "a", "a", "b"].map(|t| admitted(t, 0.0001)), [true, true, false, true]);
        assert!(admitted("a", 0.0));
    }
}
