//! The evaluation interval, which belongs to a group that several owners may share.
//!
//! Each of our rules states the interval that it requests in an annotation, so every cluster sees the same requests
//! and comes to the same answer. That is what keeps two of them from writing in turns.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use bowline_engine::http::{Method, Request};
use bowline_engine::locks::Locks;
use bowline_engine::{Failure, reason};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api;
use super::write::with_provenance;
use crate::client::{Client, RULES, error_of, is_bare};
use crate::locks::{Access, Held, ServerLocks};
use crate::{duration, json};

/// The most rules that are read one by one, in place of a list of all.
const FEW: usize = 12;

/// A folder's uid and a group's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct GroupKey {
    pub folder: String,
    pub name: String,
}

impl GroupKey {
    /// The group of a rule with this body, in the folder with this uid.
    pub fn of(body: &Value, folder: &str) -> Self {
        Self { folder: folder.to_owned(), name: json::text(&body["ruleGroup"]).to_owned() }
    }

    fn request(&self, method: Method) -> Request {
        Request::new(method, "/api/v1/provisioning/folder")
            .segment(&self.folder)
            .segment("rule-groups")
            .segment(&self.name)
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Group {
    /// In seconds.
    pub interval: u64,
    rules: Option<Vec<Member>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Member {
    uid: String,
    title: String,
    annotations: Value,
}

/// A rule's lock, which its group does not show.
#[derive(Deserialize)]
struct Provenance {
    uid: String,
    provenance: Option<String>,
}

/// The interval that a rule with these annotations asks for, in seconds.
pub(super) fn requested(annotations: &Value) -> Option<u64> {
    Some(duration::parse(json::text(&annotations[api::INTERVAL]))? / 1000).filter(|seconds| *seconds > 0)
}

/// The interval that a group has or is to have, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Agreed {
    pub interval: u64,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    /// The title of a rule that wants it.
    WantedBy(String),
    /// No rule wants it, but setting another would lock or unlock some.
    LocksDiffer,
}

fn spelt(seconds: u64) -> String {
    duration::format(seconds.saturating_mul(1000))
}

impl Agreed {
    /// The reason and the message for a rule that does not get the interval that it `requested`.
    pub fn objection(&self, key: &GroupKey, requested: u64) -> Option<(&'static str, String)> {
        let (reason, why) = match &self.cause {
            _ if self.interval == requested => return None,
            Cause::WantedBy(title) => {
                ("GroupDisagrees", format!("of the rule {title:?}; give its rules one evaluationInterval"))
            }
            Cause::LocksDiffer => (
                "LocksDiffer",
                "only some of its rules are editable, and Grafana cannot set an interval without making them all alike; give them one value of editable".to_owned(),
            ),
        };
        let (name, has, wanted) = (&key.name, spelt(self.interval), spelt(requested));
        Some((
            reason,
            format!(
                "the group {name:?} is evaluated every {has}, not every {wanted}, because {why}, or choose another ruleGroup"
            ),
        ))
    }
}

impl Group {
    /// The interval stays while any rule wants it, and a rule that is not Bowline's is taken to.
    /// Otherwise the shortest request wins, since evaluating too often misses no alert.
    fn agree(&self) -> Agreed {
        let requests = self.rules.iter().flatten().filter_map(|rule| {
            let requested =
                if rule.annotations[api::MARK].is_null() { Some(self.interval) } else { requested(&rule.annotations) };
            Some((requested?, rule.title.as_str()))
        });
        let (interval, wanted_by) = requests
            .min_by_key(|(requested, title)| (*requested != self.interval, *requested, *title))
            .unwrap_or((self.interval, ""));
        Agreed { interval, cause: Cause::WantedBy(wanted_by.to_owned()) }
    }

    /// Whether the rules are editable, if they all are or all are locked as we lock them.
    async fn editable(&self, client: Client<'_>) -> Result<Option<bool>, Failure> {
        let uids: BTreeSet<_> = self.rules.iter().flatten().map(|rule| rule.uid.as_str()).collect();
        let mut rules: Vec<Provenance> = Vec::new();
        if uids.len() > FEW {
            rules = client.json(Request::get(RULES).items_at(1)).await?;
            rules.retain(|rule| uids.contains(rule.uid.as_str()));
        } else {
            for uid in uids {
                rules.push(client.json(Request::get(RULES).segment(uid)).await?);
            }
        }
        let all = |wanted| rules.iter().all(|rule| rule.provenance.as_deref().unwrap_or_default() == wanted);
        Ok([("api", false), ("", true)]
            .into_iter()
            .find(|(provenance, _)| all(*provenance))
            .map(|(_, editable)| editable))
    }
}

/// One lock for each rule group, by its name alone, since its folder may not exist yet.
///
/// Grafana sets a group's interval by listing its rules and writing them all back. A rule that is
/// created in between is deleted, an edit is undone, and a deleted rule returns.
pub(super) static LOCKS: ServerLocks = ServerLocks::new();

#[derive(Default)]
struct Groups {
    /// What each group was last found or set to be.
    known: Mutex<HashMap<GroupKey, (Agreed, Instant)>>,
    /// Held while a group is looked at, so that its rules ask once.
    asking: Locks,
}

/// The group, which exists only while it has rules.
pub(super) async fn read(client: Client<'_>, key: &GroupKey) -> Result<Option<Group>, Failure> {
    let reply = client.call(key.request(Method::GET)).await?;
    if reply.status == 404 && (is_bare(&reply) || error_of(&reply).is_object()) {
        return Ok(None);
    }
    Client::accept(reply)?.json().map(Some)
}

/// Gives the group the interval that its rules agree on. An answer found at or after `since` is
/// reused if `reuse` accepts it.
pub(super) async fn align(
    client: Client<'_>,
    key: &GroupKey,
    since: Instant,
    reuse: impl Fn(&Agreed) -> bool,
) -> Result<Agreed, Failure> {
    let groups = client.state::<Groups>();
    let _asking = groups.asking.lock(&format!("{}/{}", key.folder, key.name)).await;
    let known = groups.known.lock().get(key).cloned();
    if let Some((agreed, _)) = known.filter(|(agreed, seen)| *seen >= since && reuse(agreed)) {
        return Ok(agreed);
    }
    let asked = Instant::now();
    let invisible = || Failure::pending(format!("the rule group {:?} is not visible yet", key.name));
    let group = read(client, key).await?.ok_or_else(invisible)?;
    let mut agreed = group.agree();
    if agreed.interval != group.interval {
        let mut held = LOCKS.lock(client.url(), &[&key.name], Access::Exclusive).await;
        agreed = set_interval(client, key, &mut held).await?.ok_or_else(invisible)?;
    }
    let mut known = groups.known.lock();
    known.retain(|_, (_, seen)| seen.elapsed().as_secs() < 600);
    known.insert(key.clone(), (agreed.clone(), asked));
    Ok(agreed)
}

/// Reads the group, sets the interval that its rules agree on, and checks that it took. `None` if
/// there is no such group. `held` is the group's exclusive lock.
pub(super) async fn set_interval(
    client: Client<'_>,
    key: &GroupKey,
    held: &mut Held,
) -> Result<Option<Agreed>, Failure> {
    let Some(group) = read(client, key).await? else { return Ok(None) };
    let agreed = group.agree();
    if agreed.interval == group.interval {
        return Ok(Some(agreed));
    }
    // The write gives its own provenance to every rule of the group.
    let Some(editable) = group.editable(client).await? else {
        return Ok(Some(Agreed { interval: group.interval, cause: Cause::LocksDiffer }));
    };
    // A body with rules would delete every rule of the group that it leaves out.
    let body = json!({"title": key.name, "folderUid": key.folder, "interval": agreed.interval});
    let put = with_provenance(key.request(Method::PUT), editable).json(&body).repeatable(false);
    Client::accept(held.send(client.call(put)).await?)?;
    match read(client, key).await? {
        None => Ok(None),
        Some(stored) if stored.interval == agreed.interval => {
            let (from, to) = (group.interval, agreed.interval);
            tracing::info!(group = key.name, folder = key.folder, from, to, "set a rule group's interval");
            Ok(Some(agreed))
        }
        Some(stored) => Err(Failure::recoverable(
            reason::NOT_APPLIED,
            format!(
                "Grafana accepted the evaluationInterval {} for the group {:?} but still has {}; check the server's version and the credential's role, or change the spec",
                spelt(agreed.interval),
                key.name,
                spelt(stored.interval)
            ),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// `None` is a rule made by hand, and an empty request is one of ours that takes what there is.
    fn agreed(interval: u64, requests: &[Option<&str>]) -> u64 {
        let member = |requested: &Option<&str>| Member {
            annotations: requested.map_or(Value::Null, |requested| json!({api::MARK: "m", api::INTERVAL: requested})),
            ..Member::default()
        };
        Group { interval, rules: Some(requests.iter().map(member).collect()) }.agree().interval
    }

    #[test]
    fn the_interval_changes_only_when_no_rule_wants_it() {
        assert_eq!(agreed(60, &[Some("5m"), Some("")]), 300);
        assert_eq!(agreed(60, &[Some("5m"), Some("2m")]), 120);
        assert_eq!(agreed(60, &[Some("30s"), Some("1m")]), 60);
        assert_eq!(agreed(60, &[Some("5m"), None]), 60);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn one_write_ends_any_disagreement(
            interval in prop::sample::select(vec![10, 60, 300]),
            requests in prop::collection::vec(prop::option::of(prop::sample::select(vec!["", "10s", "1m", "2m", "5m"])), 0..5),
        ) {
            let once = agreed(interval, &requests);
            prop_assert_eq!(agreed(once, &requests), once);
        }
    }
}
