use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::KindId;
use crate::kind::adapter::Origin;
use crate::ownership::mark::Marker;
use crate::runtime::identity::Identity;

fn kind() -> KindId {
    KindId::new("test.example", "v1", "Thing", "things", true)
}

fn owner(namespace: &str, name: &str) -> Owner {
    Owner::of(&kind(), &Key::new(namespace, name))
}

fn marker(cluster: &str, system_uid: &str, naming: Naming) -> Marker {
    Marker::new(&Identity::new(Some(cluster), &[], system_uid, "bowline"), "crd", naming)
}

/// Who wrote the mark that an object carries.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stamp {
    None,
    Mine,
    /// Mine, copied from another object.
    Copied,
    Neighbour,
    Unwatched,
    /// Orphaned by a resource in another watched namespace.
    KeptElsewhere,
    OtherInstall,
    OtherInstallsNeighbour,
    OtherCluster,
    LaterFormat,
}

#[derive(Clone, Debug)]
struct Case {
    naming: Naming,
    stamp: Stamp,
    origin: Origin,
    hold: Option<Hold>,
    /// The record was written by this install.
    own_record: bool,
    /// Whether the object is the recorded incarnation, if the backend tells.
    same_incarnation: Option<bool>,
    rival: bool,
    adopt_by_identity: bool,
    consent: Consent,
}

impl Case {
    fn new(stamp: Stamp, hold: Option<Hold>) -> Self {
        Self {
            naming: Naming::Client,
            stamp,
            origin: Origin::Unknown,
            hold,
            own_record: true,
            same_incarnation: None,
            rival: false,
            adopt_by_identity: false,
            consent: Consent::default(),
        }
    }

    fn judge(&self) -> (Claim, bool) {
        let us = marker("prod", "blue", self.naming);
        let me = owner("shop", "me");
        let stamp =
            |marker: &Marker, owner: &Owner, id| Some(marker.mark(owner, Fate::Delete, Some(id), Some(id)).to_string());
        let mark = match self.stamp {
            Stamp::None => None,
            Stamp::Mine => stamp(&us, &me, "x"),
            Stamp::Copied => stamp(&us, &me, "original"),
            Stamp::Neighbour => stamp(&us, &owner("shop", "other"), "x"),
            Stamp::Unwatched => stamp(&us, &owner("elsewhere", "me"), "x"),
            Stamp::KeptElsewhere => Some(us.mark(&owner("bank", "me"), Fate::Keep, Some("x"), Some("x")).to_string()),
            Stamp::OtherInstall => stamp(&marker("prod", "green", self.naming), &me, "x"),
            Stamp::OtherInstallsNeighbour => stamp(&marker("prod", "green", self.naming), &owner("shop", "other"), "x"),
            Stamp::OtherCluster => stamp(&marker("staging", "blue", self.naming), &me, "x"),
            Stamp::LaterFormat => Some("2".repeat(32)),
        };
        let object = Observed {
            id: "x".into(),
            identity: Some("x".into()),
            mark,
            origin: self.origin.clone(),
            incarnation: self.same_incarnation.map(|same| if same { "1" } else { "2" }.into()),
            ..Observed::default()
        };
        let record = self.hold.map(|hold| Record {
            id: "x".into(),
            hold,
            install: if self.own_record { us.install() } else { "older" }.into(),
            incarnation: self.same_incarnation.map(|_| "1".into()),
            ..Record::default()
        });
        let rival = Key::new("shop", "rival");
        let situation = Situation {
            traits: &Traits { naming: self.naming, adopt_by_identity: self.adopt_by_identity, ..Traits::new("thing") },
            install: us.install(),
            namespaces: &["shop".to_owned(), "bank".to_owned()],
            owner: &me,
            record: record.as_ref(),
            object: &object,
            ownership: &us.ownership(&object),
            rival: self.rival.then_some(&rival),
        };
        (situation.claim(self.consent), situation.may_delete())
    }
}

fn cases() -> impl Strategy<Value = Case> {
    use proptest::sample::select;
    let stamps = [
        Stamp::None,
        Stamp::Mine,
        Stamp::Copied,
        Stamp::Neighbour,
        Stamp::Unwatched,
        Stamp::KeptElsewhere,
        Stamp::OtherInstall,
        Stamp::OtherInstallsNeighbour,
        Stamp::OtherCluster,
        Stamp::LaterFormat,
    ];
    let origins = [
        Origin::Unknown,
        Origin::Legacy("prod".into()),
        Origin::Legacy("staging".into()),
        Origin::Protected("a plugin".into()),
    ];
    let holds = [None, Some(Hold::Created), Some(Hold::Adopted), Some(Hold::Displaced), Some(Hold::Watching)];
    let namings = [Naming::Client, Naming::ServerUnique, Naming::ServerDuplicates];
    (
        select(namings.to_vec()),
        select(stamps.to_vec()),
        select(origins.to_vec()),
        select(holds.to_vec()),
        any::<Option<bool>>(),
        any::<[bool; 6]>(),
    )
        .prop_map(
            |(
                naming,
                stamp,
                origin,
                hold,
                same_incarnation,
                [own_record, rival, adopt_by_identity, adopt, forced, attempted],
            )| Case {
                naming,
                stamp,
                origin,
                hold,
                own_record,
                same_incarnation,
                rival,
                adopt_by_identity,
                consent: Consent { adopt, forced, attempted },
            },
        )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_lets_a_resource_touch_what_is_anothers(case in cases()) {
        let foreign = matches!(case.stamp, Stamp::OtherCluster | Stamp::LaterFormat)
            || (case.stamp == Stamp::None && case.origin == Origin::Legacy("staging".into()));
        if foreign || case.rival || matches!(case.origin, Origin::Protected(_)) {
            let (claim, may_delete) = case.judge();
            prop_assert!(matches!(claim, Claim::Refused(_)) && !may_delete);
        }
    }

    #[test]
    fn a_delete_needs_our_own_mark_or_a_record_of_this_very_object(case in cases()) {
        let (claim, may_delete) = case.judge();
        if may_delete {
            let recorded = matches!(case.hold, Some(Hold::Created | Hold::Adopted))
                && matches!(case.stamp, Stamp::None | Stamp::Copied)
                && case.same_incarnation.unwrap_or(case.naming != Naming::Client);
            prop_assert!(case.stamp == Stamp::Mine || recorded);
            prop_assert_eq!(claim, Claim::Held);
        }
    }
}

#[test]
fn a_new_install_takes_over_once_and_the_displaced_one_only_when_forced() {
    let fresh = Case::new(Stamp::OtherInstall, None);
    assert_eq!(fresh.judge(), (Claim::Adopt, false));
    let restored = Case { own_record: false, ..Case::new(Stamp::OtherInstall, Some(Hold::Created)) };
    assert_eq!(restored.judge(), (Claim::Adopt, false));
    for hold in [Hold::Created, Hold::Displaced] {
        let mut displaced = Case::new(Stamp::OtherInstall, Some(hold));
        assert!(matches!(displaced.judge(), (Claim::Displaced(_), false)));
        displaced.consent.forced = true;
        assert_eq!(displaced.judge(), (Claim::Adopt, false));
    }
}

#[test]
fn what_is_not_plainly_this_resources_needs_the_adopt_annotation() {
    for stamp in [Stamp::None, Stamp::Copied, Stamp::Unwatched, Stamp::KeptElsewhere, Stamp::OtherInstallsNeighbour] {
        let mut case = Case::new(stamp, None);
        assert!(matches!(case.judge(), (Claim::Refused(why), false) if why.contains(ADOPT)), "{stamp:?}");
        case.consent.adopt = true;
        assert_eq!(case.judge(), (Claim::Adopt, false), "{stamp:?}");
    }
}

#[test]
fn a_stripped_mark_is_drift_but_a_replacement_is_a_strangers() {
    let case = |same_incarnation| Case { same_incarnation, ..Case::new(Stamp::None, Some(Hold::Created)) }.judge();
    assert_eq!(case(Some(true)), (Claim::Held, true));
    assert_eq!(case(None), (Claim::Held, false));
    assert!(matches!(case(Some(false)), (Claim::Refused(_), false)));
}

#[test]
fn either_fingerprint_changing_is_a_write_and_nothing_else_is() {
    let traits = Traits::new("thing");
    let object = |body| Observed { body: Some(body), mark: Some("m".into()), ..Observed::default() };
    let (stored, edited) = (object(json!({ "for": "1h" })), object(json!({ "for": "2h" })));
    let (rendered, changed) = (Fingerprint::of(&json!({ "for": "60m" })), Fingerprint::of(&json!({})));
    let mut record = Record { rendered: Some(rendered), ..Record::default() };
    record.observe(&stored);
    let decide = |rendered, object| {
        action(&traits, Some(&record), rendered, Some("m"), object, || panic!("a record needs no comparison"))
    };
    assert_eq!(decide(rendered, &stored), Action::Rest);
    assert_eq!(decide(changed, &stored), Action::Apply);
    assert_eq!(decide(rendered, &edited), Action::Revert);
    let unmarked = Observed { mark: None, ..stored.clone() };
    assert_eq!(decide(rendered, &unmarked), Action::Revert);
}

#[test]
fn a_change_to_what_a_partial_spec_leaves_open_is_no_drift() {
    let traits = Traits { partial: true, ..Traits::new("thing") };
    let fingerprint = Fingerprint::of(&json!(1));
    let record = Record { rendered: Some(fingerprint), observed: Some(fingerprint), ..Record::default() };
    let changed = Observed { body: Some(json!(2)), ..Observed::default() };
    assert_eq!(action(&traits, Some(&record), fingerprint, None, &changed, || false), Action::Rest);
    assert_eq!(action(&traits, Some(&record), fingerprint, None, &changed, || true), Action::Revert);
}

#[test]
fn with_no_record_only_meaning_and_the_mark_decide() {
    let decide = |eager, carried: Option<&str>, differs| {
        let traits = Traits { mark_eagerly: eager, ..Traits::new("thing") };
        let object = Observed { mark: carried.map(Into::into), ..Observed::default() };
        action(&traits, None, Fingerprint::of(&json!(1)), Some("m"), &object, || differs)
    };
    assert_eq!(decide(true, Some("m"), false), Action::Rest);
    assert_eq!(decide(true, Some("m"), true), Action::Apply);
    assert_eq!(decide(true, None, false), Action::Apply);
    assert_eq!(decide(false, None, false), Action::Rest);
    assert_eq!(decide(false, Some("older"), false), Action::Apply);
}

#[test]
fn the_brake_holds_above_the_limit_or_above_three_and_half() {
    for (orphans, ours, holds) in
        [(3, 3, false), (4, 8, false), (4, 7, true), (20, 1000, false), (21, 1000, true), (0, 0, false)]
    {
        assert_eq!(brake_holds(orphans, ours, 20), holds, "{orphans} of {ours}");
    }
}
