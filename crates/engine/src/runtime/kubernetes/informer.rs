//! A list and a watch that notices when it has gone deaf.
//!
//! A watch can stay open and report nothing. After etcd is restored, for one, it waits for a
//! resource version that lies in the future. So what it has reported is compared with a fresh
//! list of metadata now and then, and soon after any error.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use futures::stream::{self, BoxStream, StreamExt};
use kube::api::{Api, ListParams};
use kube::core::{ObjectList, ObjectMeta, Request};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event, watcher};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use super::list::follow_pages;
use super::{Cluster, describe, root_cause};
use crate::{Key, Resource};

const CHECK_INTERVAL: Duration = Duration::from_secs(300);
/// How long a watch may lag behind a list, and how soon a check follows an error.
const GRACE: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(20);
/// A loop that has not looked at its watch for this long is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(300);

/// What all watches of a process share.
pub(super) struct Watches {
    check_interval: Mutex<Duration>,
    /// Changes when the cluster's storage is found to have gone back in time.
    restores: watch::Sender<()>,
    heartbeats: Mutex<Vec<Weak<Heartbeat>>>,
}

struct Heartbeat {
    path: String,
    last: Mutex<Instant>,
}

impl Default for Watches {
    fn default() -> Self {
        Self {
            check_interval: Mutex::new(CHECK_INTERVAL),
            restores: watch::Sender::new(()),
            heartbeats: Mutex::default(),
        }
    }
}

impl Watches {
    fn heartbeat(&self, path: &str) -> Arc<Heartbeat> {
        let heartbeat = Arc::new(Heartbeat { path: path.to_owned(), last: Mutex::new(Instant::now()) });
        let mut all = self.heartbeats.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&heartbeat));
        heartbeat
    }

    fn stuck(&self, now: Instant) -> Option<String> {
        let all = self.heartbeats.lock();
        let stuck =
            all.iter().filter_map(Weak::upgrade).find(|heartbeat| *heartbeat.last.lock() + STUCK_AFTER < now)?;
        stuck.path.rsplit('/').next().map(str::to_owned)
    }
}

impl Cluster {
    /// Sets how often watches that start from now on are compared with a fresh list.
    pub fn check_watches_every(&self, interval: Duration) {
        *self.watches.check_interval.lock() = interval;
    }

    /// The plural of a kind whose watch nobody has read for minutes.
    pub(crate) fn stuck_watch(&self) -> Option<String> {
        self.watches.stuck(Instant::now())
    }

    /// Changes whenever a watch finds that the cluster was restored from a backup.
    pub(crate) fn restores(&self) -> watch::Receiver<()> {
        self.watches.restores.subscribe()
    }

    /// kube's `watcher`, which retries for ever, and lists again when it has missed something.
    pub fn inform<K>(&self, api: Api<K>, config: watcher::Config) -> BoxStream<'static, Event<K>>
    where
        K: kube::Resource + Clone + DeserializeOwned + Debug + Send + 'static,
    {
        let informer = Informer {
            events: watcher(api.clone(), config.clone()).default_backoff().boxed(),
            heartbeat: self.watches.heartbeat(api.resource_url()),
            restores: self.restores(),
            interval: *self.watches.check_interval.lock(),
            cluster: self.clone(),
            api,
            config,
            reported: Reported::default(),
            interrupted: false,
            due: None,
            check: None,
        };
        stream::unfold(informer, |mut informer| async { Some((informer.next().await, informer)) }).boxed()
    }
}

/// Zero for a version that is not a number. Only presence is then compared.
fn number(version: Option<&str>) -> u64 {
    version.and_then(|version| version.parse().ok()).unwrap_or_default()
}

/// The version of each object, and of the whole, as of one list.
#[derive(Default)]
struct Snapshot {
    version: u64,
    objects: HashMap<Key, u64>,
}

/// What a watch has reported.
#[derive(Default)]
struct Reported {
    objects: HashMap<Key, u64>,
    newest: u64,
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Current,
    /// The watch has missed a change.
    Deaf,
    /// The cluster is at an earlier state than the watch has seen.
    Restored,
}

impl Reported {
    fn note(&mut self, metadata: &ObjectMeta, exists: bool) {
        let (key, version) = (Key::of(metadata), number(metadata.resource_version.as_deref()));
        self.newest = self.newest.max(version);
        if exists {
            self.objects.insert(key, version);
        } else {
            self.objects.remove(&key);
        }
    }

    /// Compares with a list that was asked for when the newest version reported was `before`, and
    /// that the watch has had time to catch up with.
    fn judge(&self, before: u64, listed: &Snapshot) -> Verdict {
        let went_back =
            |(key, ours): (&Key, &u64)| *ours <= before && listed.objects.get(key).is_some_and(|theirs| theirs < ours);
        if (1..before).contains(&listed.version) || self.objects.iter().any(went_back) {
            return Verdict::Restored;
        }
        // Events come in order, so after one that is newer than the list, an object that the
        // list has and we lack may simply have been deleted since.
        let overtaken = self.newest > listed.version;
        let missed = |(key, theirs): (&Key, &u64)| self.objects.get(key).map_or(!overtaken, |ours| ours < theirs);
        let vanished = |(key, ours): (&Key, &u64)| *ours <= listed.version && !listed.objects.contains_key(key);
        if listed.objects.iter().any(missed) || self.objects.iter().any(vanished) {
            Verdict::Deaf
        } else {
            Verdict::Current
        }
    }
}

struct Informer<K> {
    cluster: Cluster,
    api: Api<K>,
    config: watcher::Config,
    events: BoxStream<'static, watcher::Result<Event<K>>>,
    reported: Reported,
    /// The API server made the watch start over, as it may after a restore.
    interrupted: bool,
    interval: Duration,
    /// When the next check starts; `None` during a list or a check.
    due: Option<Instant>,
    /// The check under way, and the newest version that had been reported at its start.
    check: Option<BoxFuture<'static, (u64, kube::Result<Snapshot>)>>,
    restores: watch::Receiver<()>,
    heartbeat: Arc<Heartbeat>,
}

impl<K: kube::Resource + Clone + DeserializeOwned + Debug + Send + 'static> Informer<K> {
    async fn next(&mut self) -> Event<K> {
        loop {
            *self.heartbeat.last.lock() = Instant::now();
            let checked = async {
                match &mut self.check {
                    Some(check) => check.await,
                    None => std::future::pending().await,
                }
            };
            // Events come first, so that a backlog of them is not taken for deafness.
            tokio::select! {
                biased;
                Ok(()) = self.restores.changed() => self.relist(),
                Some(event) = self.events.next() => match event {
                    Ok(event) => {
                        self.note(&event);
                        return event;
                    }
                    Err(error) => {
                        tracing::warn!(kind = self.plural(), error = root_cause(&error), "watch failed; retrying");
                        self.due = self.due.map(|due| due.min(Instant::now() + GRACE));
                    }
                },
                (before, listed) = checked => self.conclude(before, listed),
                () = sleep_until(self.due.unwrap_or_else(Instant::now)), if self.due.is_some() => self.start_check(),
                () = sleep(HEARTBEAT) => {}
            }
        }
    }

    fn plural(&self) -> &str {
        self.heartbeat.path.rsplit('/').next().unwrap_or_default()
    }

    fn note(&mut self, event: &Event<K>) {
        match event {
            Event::Init => {
                // `newest` stays, so that a list from before a restore is still told from one after.
                self.reported.objects.clear();
                self.interrupted = self.reported.newest > 0;
                (self.due, self.check) = (None, None);
            }
            Event::InitApply(object) | Event::Apply(object) => self.reported.note(object.meta(), true),
            Event::Delete(object) => self.reported.note(object.meta(), false),
            Event::InitDone => self.schedule(if self.interrupted { self.interval.min(GRACE) } else { self.interval }),
        }
    }

    /// The checks of many watches are spread out.
    fn schedule(&mut self, wait: Duration) {
        self.due = Some(Instant::now() + wait.mul_f64(0.75 + fastrand::f64() / 4.0));
    }

    fn start_check(&mut self) {
        let (client, request) = (self.cluster.client.clone(), Request::new(self.api.resource_url()));
        let params = ListParams {
            field_selector: self.config.field_selector.clone(),
            label_selector: self.config.label_selector.clone(),
            limit: self.config.page_size,
            ..ListParams::default()
        };
        let (before, grace) = (self.reported.newest, GRACE.min(self.interval));
        let list = async move {
            let mut snapshot = Snapshot::default();
            let fetch = |params: ListParams| {
                let (client, request) = (client.clone(), request.list_metadata(&params));
                async move { client.request::<ObjectList<Resource>>(request.map_err(kube::Error::BuildRequest)?).await }
            };
            let version = follow_pages(params, fetch, |object: Resource| {
                snapshot.objects.insert(object.key(), number(object.metadata.resource_version.as_deref()));
            })
            .await?;
            snapshot.version = number(version.as_deref());
            if snapshot.version >= before {
                sleep(grace).await;
            }
            Ok(snapshot)
        };
        (self.due, self.check) = (None, Some(list.map(move |listed| (before, listed)).boxed()));
    }

    fn conclude(&mut self, before: u64, listed: kube::Result<Snapshot>) {
        self.check = None;
        match listed.map(|listed| self.reported.judge(before, &listed)) {
            Ok(Verdict::Current) => self.schedule(self.interval),
            Ok(Verdict::Deaf) => {
                tracing::warn!(kind = self.plural(), "the watch has missed a change; listing again");
                self.relist();
            }
            // Every watch lists again at this, this one too.
            Ok(Verdict::Restored) => self.cluster.watches.restores.send_replace(()),
            Err(error) => {
                tracing::debug!(kind = self.plural(), error = describe(&error), "cannot check the watch");
                self.schedule(self.interval.min(GRACE));
            }
        }
    }

    fn relist(&mut self) {
        self.events = watcher(self.api.clone(), self.config.clone()).default_backoff().boxed();
        (self.reported, self.due, self.check) = (Reported::default(), None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Objects = &'static [(&'static str, u64)];

    #[test]
    fn a_watch_is_judged_by_what_it_should_have_reported() {
        let keyed = |objects: Objects| objects.iter().map(|(name, at)| (Key::new("", *name), *at)).collect();
        // The list is asked for when the watch has reached version 10.
        let cases: [(&str, Objects, u64, Objects, u64, Verdict); 9] = [
            ("nothing happened", &[("a", 10)], 10, &[("a", 10)], 20, Verdict::Current),
            ("changed since the list", &[("a", 25)], 25, &[("a", 10)], 20, Verdict::Current),
            ("created since the list", &[("a", 25)], 25, &[], 20, Verdict::Current),
            ("deleted since the list", &[], 25, &[("a", 10)], 20, Verdict::Current),
            ("missed a change", &[("a", 10)], 10, &[("a", 15)], 20, Verdict::Deaf),
            ("missed a create", &[], 10, &[("a", 15)], 20, Verdict::Deaf),
            ("missed a delete", &[("a", 10)], 10, &[], 20, Verdict::Deaf),
            ("the list is older", &[("a", 4)], 10, &[("a", 4)], 6, Verdict::Restored),
            ("an object is older", &[("a", 10)], 10, &[("a", 4)], 20, Verdict::Restored),
        ];
        for (case, reported, newest, listed, version, verdict) in cases {
            let reported = Reported { objects: keyed(reported), newest };
            assert_eq!(reported.judge(10, &Snapshot { version, objects: keyed(listed) }), verdict, "{case}");
        }
    }

    #[test]
    fn a_watch_is_stuck_once_it_goes_unread_and_until_it_is_dropped() {
        let (watches, later) = (Watches::default(), Instant::now() + STUCK_AFTER * 2);
        let heartbeat = watches.heartbeat("/apis/group/v1/rules");
        assert_eq!(watches.stuck(Instant::now()), None);
        assert_eq!(watches.stuck(later).as_deref(), Some("rules"));
        drop(heartbeat);
        assert_eq!(watches.stuck(later), None);
    }
}
