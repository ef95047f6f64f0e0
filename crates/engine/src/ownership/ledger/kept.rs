//! Remembers which objects were told to stay.
//!
//! A backend that is restored from a backup brings back marks that say "delete". The ConfigMap
//! `bowline-kept` outlives that. Its keys are `<object>.<address>`, both hashed, and its values
//! the time at which the mark was changed.

use std::time::Duration;

use super::Ledger;
use super::store::Entries;
use crate::content::fingerprint::letters;
use crate::resource::status;
use crate::{Failure, KindId};

const LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
/// As many entries as fit a ConfigMap, with room to spare.
const MOST: usize = 20_000;

fn object_hash(kind: &KindId, id: &str) -> String {
    letters(&[&kind.full_name(), id], 16)
}

pub(super) fn key(kind: &KindId, id: &str, address: &str) -> String {
    format!("{}.{}", object_hash(kind, id), letters(&[address], 6))
}

/// An entry that cannot be read is kept, as its object is.
fn is_current(since: &str) -> bool {
    since.parse().ok().is_none_or(|since| status::age(since) <= LIFE)
}

/// Drops the entries that have expired, and the oldest of too many.
pub(super) fn prune(entries: &mut Entries) {
    entries.retain(|_, since| is_current(since));
    if let Some(surplus @ 1..) = entries.len().checked_sub(MOST) {
        let mut by_age: Vec<_> = entries.iter().map(|(key, since)| (since.clone(), key.clone())).collect();
        by_age.sort();
        by_age.iter().take(surplus).for_each(|(_, key)| drop(entries.remove(key)));
    }
}

impl Ledger {
    /// Notes that the object's mark is about to say "keep".
    pub async fn remember_kept(&self, kind: &KindId, id: &str, address: &str) -> Result<(), Failure> {
        self.kept.set(&key(kind, id, address), Some(&status::now())).await
    }

    /// Notes that the object is no longer to be kept.
    pub async fn forget_kept(&self, kind: &KindId, id: &str, address: &str) -> Result<(), Failure> {
        self.kept.set(&key(kind, id, address), None).await
    }

    /// Whether an object with this id was lately told to stay, at any address.
    pub fn was_kept(&self, kind: &KindId, id: &str) -> bool {
        let object = object_hash(kind, id);
        self.kept.read(|entries| {
            let at_any_address = entries.range(object.clone()..).take_while(|(key, _)| key.starts_with(&object));
            at_any_address.into_iter().any(|(_, since)| is_current(since))
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use super::*;

    fn hours_ago(hours: i64) -> String {
        (Timestamp::now() - SignedDuration::from_hours(hours)).strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
    }

    #[test]
    fn an_entry_lasts_thirty_days() {
        let mut entries = Entries::from([("young".into(), hours_ago(719)), ("old".into(), hours_ago(721))]);
        prune(&mut entries);
        assert_eq!(entries.keys().collect::<Vec<_>>(), ["young"]);
    }

    #[test]
    fn of_too_many_the_oldest_go_and_the_rest_fit_a_config_map() {
        let (kind, now) = (KindId::config_map(), hours_ago(0));
        let mut entries: Entries = (0..MOST).map(|id| (key(&kind, &id.to_string(), "a"), now.clone())).collect();
        entries.insert("zz".into(), hours_ago(1));
        prune(&mut entries);
        assert!(entries.len() == MOST && !entries.contains_key("zz"));
        assert!(entries.iter().map(|(key, since)| key.len() + since.len()).sum::<usize>() < 1 << 20);
    }
}
