use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// A resource is deleted, and nothing stands in the way.
const PLAIN: Case = Case {
    ground: Ground::Finalizer,
    keep: false,
    ledger_keeps: false,
    was_kept: false,
    is_meant: true,
    suspended: false,
    returning: false,
    found: Found::Marked,
    credential: Credential::Own,
    successor: Successor::None,
    braked: false,
    notice: Notice::NotGiven,
    same_object: None,
    claimant: Some(Claimant::None),
};
const DEBT: Case = Case { ground: Ground::Debt, ..PLAIN };
const ORPHAN: Case = Case { ground: Ground::Orphan, is_meant: false, ..PLAIN };
const MOVED: Case =
    Case { ground: Ground::ConnectionChanged, successor: Successor::HoldsSameId, same_object: Some(false), ..PLAIN };

#[test]
fn each_situation_has_its_verdict() {
    use Verdict::*;
    let (borrowed, unknown) = (Credential::SameOrganisation, Credential::Unknown);
    let table = [
        ("a deleted resource takes its object along", PLAIN, Delete),
        ("an unmarked one too", Case { found: Found::Recorded, ..PLAIN }, Delete),
        ("a person's delete is never braked", Case { braked: true, ..PLAIN }, Delete),
        ("nor is its retry", Case { braked: true, ..DEBT }, Delete),
        ("the policy says to keep", Case { keep: true, ..PLAIN }, Keep),
        ("the policy beats an older mark", Case { found: Found::MarkedKeep, was_kept: true, ..PLAIN }, Delete),
        ("also when the delete is retried", Case { found: Found::MarkedKeep, was_kept: true, ..DEBT }, Delete),
        ("what an earlier move kept stays", Case { found: Found::MarkedKeep, is_meant: false, ..PLAIN }, Keep),
        ("a later mark beats a debt", Case { found: Found::MarkedKeep, is_meant: false, ..DEBT }, Keep),
        ("so does the ledger", Case { ledger_keeps: true, ..DEBT }, Keep),
        ("someone else's", Case { found: Found::Foreign, ..PLAIN }, Leave),
        ("gone already", Case { found: Found::Nothing, ..PLAIN }, Gone),
        ("gone, says its organisation", Case { found: Found::Nothing, credential: borrowed, ..PLAIN }, Gone),
        ("gone, says a stranger", Case { found: Found::Nothing, credential: unknown, ..PLAIN }, Unseen),
        ("any credential deletes what bears our mark", Case { credential: unknown, ..PLAIN }, Delete),
        ("but nothing else", Case { found: Found::Recorded, credential: borrowed, ..PLAIN }, NeedsOwnCredential),
        ("others are asked first", Case { claimant: None, ..PLAIN }, FindClaimant),
        ("another holds it", Case { claimant: Some(Claimant::Holds), ..PLAIN }, Taken),
        ("another could take it", Case { claimant: Some(Claimant::CouldTake), ..PLAIN }, Wanted),
        ("from its holder only", Case { claimant: Some(Claimant::NeedsHandOver), ..PLAIN }, HandOver),
        ("who is gone", Case { claimant: Some(Claimant::NeedsHandOver), ..DEBT }, Wanted),
        ("the resource is back", Case { successor: Successor::Wants, ..DEBT }, Wanted),
        ("the old half of a move", MOVED, Delete),
        ("may be the new half", Case { same_object: None, ..MOVED }, Probe),
        ("and is", Case { same_object: Some(true), braked: true, ..MOVED }, Leave),
        ("its resource is suspended", Case { suspended: true, ledger_keeps: true, ..MOVED }, Wanted),
        ("and says to keep", Case { suspended: true, keep: true, ..MOVED }, Keep),
        ("its connection leads back", Case { returning: true, keep: true, ..MOVED }, Wanted),
        ("too many have moved", Case { braked: true, ..MOVED }, Braked),
        ("an orphan gets notice", ORPHAN, Condemn),
        ("as does a stray", Case { ground: Ground::Stray, ..PLAIN }, Condemn),
        ("the notice is running", Case { notice: Notice::Running, ..ORPHAN }, Wait),
        ("its holder has answered", Case { notice: Notice::Contested, ..ORPHAN }, Contested),
        ("nobody has", Case { notice: Notice::Over, ..ORPHAN }, Delete),
        ("but the brake holds", Case { notice: Notice::Over, braked: true, ..ORPHAN }, Braked),
        ("a person need not wait", Case { ground: Ground::ConfirmedOrphan, braked: true, ..PLAIN }, Delete),
        ("a backup undid a keep", Case { was_kept: true, notice: Notice::Over, ..ORPHAN }, Keep),
        ("which --yes does not override", Case { ground: Ground::ConfirmedOrphan, was_kept: true, ..PLAIN }, Keep),
    ];
    for (situation, case, verdict) in table {
        assert_eq!(decide(&case), verdict, "{situation}");
    }
}

fn cases() -> impl Strategy<Value = Case> {
    use Ground::*;
    let rarely = || proptest::bool::weighted(0.2);
    let claimants = [Claimant::None, Claimant::None, Claimant::Holds, Claimant::CouldTake, Claimant::NeedsHandOver];
    (
        select(vec![Finalizer, Debt, ConnectionChanged, Stray, Orphan, ConfirmedOrphan]),
        (rarely(), rarely(), rarely(), rarely(), any::<bool>(), rarely(), rarely()),
        select(vec![Found::Nothing, Found::Foreign, Found::Recorded, Found::Marked, Found::MarkedKeep]),
        select(vec![Credential::Own, Credential::SameOrganisation, Credential::Unknown]),
        select(vec![Successor::None, Successor::Wants, Successor::HoldsSameId]),
        select(vec![Notice::NotGiven, Notice::Running, Notice::Over, Notice::Contested]),
        any::<Option<bool>>(),
        proptest::option::weighted(0.8, select(claimants.to_vec())),
    )
        .prop_map(|(ground, flags, found, credential, successor, notice, same_object, claimant)| {
            let (keep, ledger_keeps, was_kept, braked, is_meant, suspended, returning) = flags;
            Case {
                ground,
                keep,
                ledger_keeps,
                was_kept,
                is_meant,
                suspended,
                returning,
                found,
                credential,
                successor,
                braked,
                notice,
                same_object,
                claimant,
            }
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_delete_meets_every_rule(case in cases()) {
        if decide(&case) == Verdict::Delete {
            let marked = matches!(case.found, Found::Marked | Found::MarkedKeep);
            prop_assert!(marked || (case.found == Found::Recorded && case.credential == Credential::Own));
            prop_assert!(!case.keep && !case.suspended && !case.returning && case.claimant == Some(Claimant::None));
            prop_assert!(case.successor == Successor::None || (case.successor, case.same_object) == (Successor::HoldsSameId, Some(false)));
            prop_assert!(case.ground == Ground::Finalizer || !case.ledger_keeps);
            prop_assert!(case.is_meant || case.found != Found::MarkedKeep);
            match case.ground {
                Ground::Finalizer | Ground::Debt => {}
                Ground::ConnectionChanged => prop_assert!(!case.braked),
                Ground::ConfirmedOrphan => prop_assert!(!case.was_kept),
                Ground::Stray | Ground::Orphan => prop_assert!(!case.braked && !case.was_kept && case.notice == Notice::Over),
            }
        }
    }

    #[test]
    fn a_duty_ends_only_when_the_object_is_gone_kept_or_anothers(case in cases()) {
        match decide(&case) {
            Verdict::Gone => prop_assert!(case.found == Found::Nothing && case.credential != Credential::Unknown),
            Verdict::Taken => prop_assert_eq!(case.claimant, Some(Claimant::Holds)),
            Verdict::Keep => prop_assert!(case.keep || case.ledger_keeps || case.was_kept || case.found == Found::MarkedKeep),
            Verdict::Leave => prop_assert!(case.found != Found::Marked || case.same_object == Some(true)),
            _ => {}
        }
    }

    #[test]
    fn it_asks_for_no_fact_that_it_has(case in cases()) {
        let verdict = decide(&case);
        prop_assert!(verdict != Verdict::Probe || case.same_object.is_none());
        prop_assert!(verdict != Verdict::FindClaimant || case.claimant.is_none());
    }
}
