//! Which integrations of a contact point are ours, and what to do to each.

use bowline_engine::Observed;
use bowline_engine::adapter::{Note, Origin};
use bowline_engine::compare::{self, Difference};
use bowline_engine::fingerprint::letters;
use serde_json::{Value, json};

use super::secrets;
use crate::json;
use crate::notify::{body_of, config};

/// The setting that holds the mark.
pub(super) const MARK: &str = "bowline_mark";
/// The uids of the integrations that are not in the body, since they are someone else's.
const FOREIGN: Note<Vec<String>> = Note::new("foreign");
/// No integration is ours, and the body has them all.
const UNCLAIMED: Note<bool> = Note::new("unclaimed");

fn uid_prefix(name: &str) -> String {
    format!("bl{}", letters(&["contact point", name], 14))
}

/// The uid of an integration that follows `earlier` ones of its type.
pub(super) fn derive_uid(name: &str, kind: &str, earlier: usize) -> String {
    uid_prefix(name) + &letters(&[kind, &earlier.to_string()], 8)
}

pub(super) fn uid(integration: &Value) -> &str {
    json::text(&integration["uid"])
}

/// The contact point that the integrations called `name` make up.
pub(super) fn observe(name: &str, mut all: Vec<Value>) -> Observed {
    all.sort_by(|a, b| uid(a).cmp(uid(b)));
    let mark_of = |each: &Value| each["settings"][MARK].as_str().filter(|mark| mark.len() == 32).map(str::to_owned);
    let mark = all.iter().find_map(mark_of);
    // Marks are changed one by one, so their first two characters, the fate, may differ.
    let is_ours = |each: &&Value| match mark_of(each) {
        Some(own) => mark.as_ref().is_some_and(|mark| mark.get(2..) == own.get(2..)),
        None => uid(each).starts_with(&uid_prefix(name)),
    };
    let (mut ours, mut foreign): (Vec<_>, Vec<_>) = all.iter().partition(is_ours);
    let mut notes = Value::Null;
    // It tells a contact point that a person has made from ours of the same name, whatever edits ours has had.
    let mut incarnation = "ours".to_owned();
    if ours.is_empty() {
        incarnation = letters(&Vec::from_iter(all.iter().map(uid)), 12);
        std::mem::swap(&mut ours, &mut foreign);
        UNCLAIMED.set(&mut notes, true);
    }
    FOREIGN.set(&mut notes, Vec::from_iter(foreign.iter().map(|each| uid(each).to_owned())));
    let shown = |each: &&Value| {
        let mut settings = each["settings"].clone();
        json::take(&mut settings, MARK);
        let quiet = each["disableResolveMessage"] == true;
        json!({"uid": each["uid"], "type": each["type"], "settings": settings, "disableResolveMessage": quiet})
    };
    let protected =
        all.iter().map(|each| config::origin(&each["provenance"])).find(|origin| *origin != Origin::Unknown);
    Observed {
        id: name.to_owned(),
        title: name.to_owned(),
        incarnation: Some(incarnation),
        mark,
        body: Some(json!({"integrations": Vec::from_iter(ours.iter().map(shown))})),
        origin: protected.unwrap_or_default(),
        notes,
        ..Observed::default()
    }
}

/// The integrations of `current` that may be deleted.
pub(super) fn ours(current: &Observed) -> &[Value] {
    if UNCLAIMED.get(&current.notes) == Some(true) { &[] } else { json::items(&body_of(current)["integrations"]) }
}

/// The uids of the integrations of `current` that no resource has.
pub(super) fn foreign(current: &Observed) -> Vec<String> {
    FOREIGN.get(&current.notes).unwrap_or_default()
}

/// What a write does to each integration.
#[derive(Debug, Default)]
pub(super) struct Plan<'a> {
    /// Each wanted integration, and the one in the body that it replaces.
    pub pairs: Vec<(&'a Value, Option<&'a Value>)>,
    /// Ours that are no longer wanted.
    pub surplus: Vec<&'a Value>,
}

/// Pairs integrations by uid, and then by type, so that an adopted one keeps its uid.
pub(super) fn plan<'a>(wanted: &'a Value, current: &'a Observed) -> Plan<'a> {
    let mut left: Vec<_> = json::items(&body_of(current)["integrations"]).iter().collect();
    let mut pairs: Vec<_> = json::items(&wanted["integrations"]).iter().map(|each| (each, None)).collect();
    let prefix = uid_prefix(&current.id);
    for field in ["uid", "type"] {
        let may_pair = |each: &Value| field == "uid" || uid(each).starts_with(&prefix);
        for (each, found) in pairs.iter_mut().filter(|(each, found)| found.is_none() && may_pair(each)) {
            *found = left.iter().position(|stored| stored[field] == each[field]).map(|at| left.remove(at));
        }
    }
    left.retain(|stored| ours(current).contains(stored));
    Plan { pairs, surplus: left }
}

pub(super) fn differences(wanted: &Value, current: &Observed) -> Vec<Difference> {
    let Plan { pairs, surplus } = plan(wanted, current);
    let as_sent = |(each, stored): (&Value, Option<&Value>)| {
        let mut stored = stored.cloned().unwrap_or_default();
        if let Some(settings) = stored.get_mut("settings") {
            secrets::assume_sent(settings, &each["settings"]);
            json::set(&mut stored, "uid", uid(each));
        }
        stored
    };
    let stored = Vec::from_iter(pairs.into_iter().map(as_sent).chain(surplus.into_iter().cloned()));
    compare::differences(wanted, &json!({"integrations": stored}))
}

/// All decides but a setting that the server adds, and our own list of secrets.
pub(super) fn decides(difference: &Difference) -> bool {
    let is_added_setting = difference.path.contains(".settings.") && difference.desired.is_none();
    !is_added_setting && !difference.path.ends_with(secrets::LIST)
}
