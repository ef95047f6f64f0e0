use std::time::Instant;

use jiff::Timestamp;

use super::*;
use crate::attributes::Pool;
use crate::collectors::collector::{Collector, Stored};
use crate::collectors::merge::Operation;
use crate::collectors::rule::Selector;
use crate::collectors::spec::SelectorSpec;
use crate::sources::Records;

fn set(text: &str) -> Attributes {
    Pool::default().attributes(text.split(' ').filter_map(|entry| entry.split_once('=')))
}

/// A Collector for the ID `host`, with `recorded` on record under `owner`.
fn entry(path: &str, wanted: &str, (kind, owner): (OwnerKind, &str), recorded: &str) -> Entry {
    let recorded = set(recorded);
    let record = recorded.iter().map(|(key, value)| Owned {
        key: key.clone(),
        owner_kind: kind,
        owner_name: owner.into(),
        value: value.clone(),
        previous_value: None,
    });
    Entry {
        collector: Arc::new(Collector {
            path: path.into(),
            id: "host".into(),
            attributes: set(wanted),
            ..Collector::default()
        }),
        stored: Arc::new(Stored { record: record.collect(), ..Stored::default() }),
    }
}

fn own(path: &str, wanted: &str, recorded: &str) -> Entry {
    entry(path, wanted, (OwnerKind::Collector, path), recorded)
}

fn rule(path: &str, priority: i32, content: Content) -> Rule {
    let selector = SelectorSpec { ids: vec!["host".into()], ..SelectorSpec::default() };
    Rule {
        kind: match content {
            Content::Uniform(_) => OwnerKind::RemoteAttributePolicy,
            _ => OwnerKind::ExternalAttributeSync,
        },
        path: path.into(),
        priority,
        version: 1,
        not_before: None,
        selector: Arc::new(Selector::new(selector)),
        content,
    }
}

fn planned(entries: Vec<Entry>, mut rules: Vec<Rule>, live: &str) -> Plan {
    rules.sort_by_key(Rule::rank);
    let live = Live { remote: set(live), ..Live::default() };
    let roster =
        Roster { by_id: [("host".into(), Arc::new(live))].into(), started: Instant::now(), finished: Instant::now() };
    let situation = Situation {
        entries,
        rivals: Vec::new(),
        rules: rules.into_iter().map(Arc::new).collect(),
        dormant: Vec::new(),
        roster: Arc::new(roster),
        refused: HashMap::new(),
    };
    plan(&situation, None)
}

/// Each step as `+key=value`, `-key=value`, a reason, or nothing.
fn shown(plan: &Plan) -> Vec<String> {
    let operation = |operation: &Operation| {
        let sign = if matches!(operation, Operation::Remove(..)) { '-' } else { '+' };
        let (key, value) = operation.entry();
        format!("{sign}{key}={value}")
    };
    let step = |step: &Step| match &step.verdict {
        Verdict::Needs(work) => work.operations.iter().map(operation).collect(),
        Verdict::Failed(failure) => failure.reason.to_owned(),
        Verdict::InSync | Verdict::Suspended => String::new(),
    };
    plan.steps.iter().map(step).collect()
}

#[test]
fn policies_rank_by_priority_then_name_and_stay_in_their_namespace() {
    let policy = |path, priority, text| rule(path, priority, Content::Uniform(set(text)));
    let rules = vec![
        policy("a/second", 0, "k=second l=second"),
        policy("a/first", 0, "j=first k=first"),
        policy("a/urgent", 1, "j=urgent"),
        policy("b/stranger", 9, "j=stranger m=stranger"),
    ];
    let plan = planned(vec![own("a/host", "", "")], rules, "");
    assert_eq!(shown(&plan), ["+j=urgent+k=first+l=second"]);
}

#[test]
fn the_collector_on_record_keeps_an_id_and_a_bystander_is_no_rival() {
    let entries = vec![own("a/a", "", ""), own("a/b", "k=b", ""), own("a/c", "k=c", "k=c")];
    assert_eq!(shown(&planned(entries, vec![], "k=c")), ["", "Conflict", ""]);
    let entries = vec![own("a/a", "", ""), own("a/b", "k=b", "")];
    assert_eq!(shown(&planned(entries, vec![], "")), ["", "+k=b"]);
}

#[test]
fn a_leaving_collector_hands_over_what_its_successor_wants() {
    let mut leaving = own("a/old", "j=1 k=1", "j=1 k=1");
    Arc::get_mut(&mut leaving.collector).unwrap().deleted_at = Some(Timestamp::UNIX_EPOCH);
    let plan = planned(vec![leaving, own("a/new", "k=1", "")], vec![], "j=1 k=1");
    assert_eq!(shown(&plan), ["-j=1", ""]);
    assert_eq!(&*plan.steps[1].record[0].owner_name, "a/new");
}

#[test]
fn only_an_empty_fetch_that_is_allowed_removes_everything() {
    for (seen, id, allow_empty, expected) in
        [(0, None, false, ""), (9, None, true, ""), (9, Some("HOST.example.com"), true, ""), (0, None, true, "-k=1")]
    {
        let by_collector = id.map(|id| (id.into(), set("k=1"))).into_iter().collect();
        let records = Arc::new(Records { seen, by_collector });
        let sync = rule("a/cmdb", 0, Content::Fetched { records, allow_empty });
        let entry = entry("a/host", "", (OwnerKind::ExternalAttributeSync, "a/cmdb"), "k=1");
        let plan = planned(vec![entry], vec![sync], "k=1");
        assert_eq!(shown(&plan), [expected]);
        let held = plan.progress.get(&1).map_or(0, |progress| progress.held);
        assert_eq!(held, usize::from(expected.is_empty()));
    }
}
