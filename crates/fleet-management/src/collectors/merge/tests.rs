use proptest::prelude::*;

use super::OwnerKind::{Collector, ExternalAttributeSync as Sync, RemoteAttributePolicy as Policy};
use super::*;
use crate::attributes::Pool;
use crate::seeded;

/// `"a=1 b=2"` as attributes.
fn set(text: &str) -> Attributes {
    Pool::default().attributes(text.split(' ').filter_map(|entry| entry.split_once('=')))
}

/// A collector and our record of it. A layer's attributes are `?` and a hint when unknown.
#[derive(Default)]
struct Subject {
    record: Vec<Owned>,
    live: Attributes,
    dormant: Vec<OwnerKind>,
}

impl Subject {
    fn plan(&self, layers: &[(OwnerKind, &str, &str)]) -> Merged {
        let parts = layers.iter().map(|(_, name, text)| {
            let attributes = set(text.trim_start_matches('?'));
            (Text::from(*name), attributes)
        });
        let parts: Vec<_> = parts.collect();
        let layers = layers.iter().zip(&parts);
        let layers = layers.map(|((kind, _, text), (name, attributes))| Layer {
            kind: *kind,
            name,
            says: match text.starts_with('?') {
                true => Says::Unknown(Some(attributes)),
                false => Says::Set(attributes),
            },
        });
        let layers = Vec::from_iter(layers);
        merge(&layers, &self.dormant, &self.record, &self.live)
    }

    /// Records, writes, and records again, as a pass does.
    fn converge(&mut self, layers: &[(OwnerKind, &str, &str)]) {
        let merged = self.plan(layers);
        let live = self.live.iter().map(|(k, v)| (k.clone(), v.clone()));
        let mut live = live.collect();
        merged.operations.iter().for_each(|op| op.apply(&mut live));
        (self.record, self.live) = (merged.record, Pool::default().attributes(live));
        self.record = self.plan(layers).record;
    }

    fn owners(&self) -> Vec<&str> {
        self.record.iter().map(|old| &*old.owner_name).collect()
    }
}

#[test]
fn each_key_goes_to_the_strongest_layer_and_names_its_true_owner() {
    let mut subject = Subject::default();
    subject.converge(&[
        (Sync, "cmdb", "a=sync"),
        (Collector, "host", "a=spec b=spec"),
        (Policy, "high", "a=high b=high c=high"),
        (Policy, "low", "c=low d=low"),
    ]);
    assert_eq!(subject.live, set("a=sync b=spec c=high d=low"));
    assert_eq!(subject.owners(), ["cmdb", "host", "high", "low"]);
}

#[test]
fn a_released_key_goes_only_if_it_still_has_our_value() {
    let mut subject = Subject::default();
    subject.converge(&[(Policy, "p", "a=1 b=1")]);
    subject.live = set("a=1 b=edited theirs=1");
    subject.converge(&[]);
    assert_eq!(subject.live, set("b=edited theirs=1"));
    assert_eq!(subject.record, []);
}

#[test]
fn a_change_that_never_landed_leaves_nothing_behind() {
    let mut subject = Subject::default();
    subject.converge(&[(Policy, "p", "a=1")]);
    for unsent in ["a=2", "a=3"] {
        subject.record = subject.plan(&[(Policy, "p", unsent)]).record;
    }
    subject.converge(&[]);
    assert_eq!(subject.live, set(""));
}

#[test]
fn a_silent_source_keeps_its_values_and_its_rank() {
    let mut subject = Subject::default();
    subject.converge(&[(Sync, "cmdb", "a=sync b=sync")]);
    subject.live = set("a=sync b=edited");
    subject.converge(&[(Sync, "cmdb", "?"), (Collector, "host", "a=spec")]);
    assert_eq!(subject.live, set("a=sync b=sync"));
}

#[test]
fn a_silent_source_keeps_keys_that_were_recorded_under_another_name() {
    let mut subject = Subject::default();
    subject.converge(&[(Sync, "first", "a=1 b=2")]);
    subject.converge(&[(Sync, "first", "a=1"), (Sync, "second", "?b=2 c=3")]);
    assert_eq!(subject.live, set("a=1 b=2"));
    assert_eq!(subject.owners(), ["first", "second"]);
}

#[test]
fn a_dormant_kind_neither_enforces_nor_loses_its_keys() {
    let mut subject = Subject::default();
    subject.converge(&[(Sync, "cmdb", "a=1 b=1 c=1")]);
    (subject.dormant, subject.live) = (vec![Sync], set("a=1 b=edited c=1"));
    subject.converge(&[(Policy, "p", "c=2")]);
    assert_eq!(subject.live, set("a=1 b=edited c=2"));
}

#[test]
fn a_refused_claim_holds_back_no_other_key_and_removes_nothing() {
    let mut subject = Subject::default();
    subject.converge(&[(Policy, "p", "a=1")]);
    let text = format!("a={} b=2", "x".repeat(151));
    let merged = subject.plan(&[(Policy, "p", &text)]);
    assert_eq!(merged.operations, [Operation::Add("b".into(), "2".into())]);
    assert_eq!(&*merged.refused[0].0.key, "a");
    assert_eq!(&*merged.record[0].value, "1");
}

#[test]
fn a_collector_is_filled_to_its_limit_and_no_further() {
    let theirs: String = (0..99).map(|n| format!("theirs{n}=1 ")).collect();
    let mut subject = Subject { live: set(&theirs), ..Subject::default() };
    subject.converge(&[(Policy, "p", "a=1 b=1")]);
    assert_eq!(subject.plan(&[(Policy, "p", "a=1 b=1")]).refused.len(), 1);
    subject.converge(&[(Policy, "p", "b=1")]);
    assert_eq!(subject.live, set(&format!("{theirs}b=1")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_history_comes_to_rest_and_then_cleans_up_after_itself(
        history in prop::collection::vec(
            (["\\??([a-d]=[12] ){0,3}", "([a-d]=[12] ){0,3}", "([a-d]=[12] ){0,3}"], any::<bool>()),
            1..6,
        ),
    ) {
        let mut subject = Subject { live: set("theirs=1"), ..Subject::default() };
        for ([sync, spec, policy], lands) in &history {
            let layers = [(Sync, "s", &**sync), (Collector, "c", &**spec), (Policy, "p", &**policy)];
            if !lands {
                subject.record = subject.plan(&layers).record;
                continue;
            }
            subject.converge(&layers);
            let again = subject.plan(&layers);
            prop_assert_eq!((&again.record, &again.operations), (&subject.record, &vec![]));
        }
        subject.converge(&[]);
        prop_assert_eq!(subject.live, set("theirs=1"));
    }
}
