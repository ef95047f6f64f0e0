use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::decision::{decide, is_paused, news};
use crate::Resource;
use crate::kind::workload::WorkloadRef;
use crate::resource::status::{self, STALE, Status};
use crate::runtime::kubernetes::Sighting;

const HOUR: i64 = 3600;

fn workload(reference: Value) -> WorkloadRef {
    let resource = json!({"metadata": {"namespace": "monitoring"}, "spec": {"workloadRef": reference}});
    WorkloadRef::of(&serde_json::from_value::<Resource>(resource).unwrap()).unwrap()
}

fn cart() -> WorkloadRef {
    workload(json!({"kind": "Deployment", "name": "cart", "namespace": "shop"}))
}

/// One reconcile, which knows only the stored status. Gives whether it paused.
fn step(stored: &mut Value, workload: &WorkloadRef, sighting: Sighting, second: i64, in_sync: bool) -> bool {
    let now = Timestamp::from_second(second).unwrap();
    let assessment = decide(Some((workload, sighting)), stored, None, now, Duration::from_secs(60));
    let mut status = Status::new(stored, Some(1));
    assessment.apply(&mut status, in_sync);
    *stored = status.into_value();
    assessment.pause
}

fn reason(status: &Value) -> &str {
    status::condition(status, STALE).unwrap()["reason"].as_str().unwrap()
}

#[test]
fn a_gone_workload_is_flagged_at_once_paused_after_a_day_and_resumed_when_it_returns() {
    let mut stored = Value::Null;
    for (sighting, second, paused, expected, event) in [
        (Sighting::Present, 0, false, "WorkloadPresent", None),
        (Sighting::Gone, HOUR, false, "WorkloadGone", Some("Stale")),
        (Sighting::Gone, 25 * HOUR - 1, false, "WorkloadGone", None),
        (Sighting::Failed("down".into()), 26 * HOUR, false, "WorkloadGone", None),
        (Sighting::Gone, 27 * HOUR, true, "Paused", Some("Paused")),
        (Sighting::Failed("down".into()), 28 * HOUR, true, "Paused", None),
        (Sighting::Present, 29 * HOUR, false, "WorkloadPresent", Some("Resumed")),
        (Sighting::Gone, 30 * HOUR, false, "WorkloadGone", Some("Stale")),
        (Sighting::Gone, 54 * HOUR, true, "Paused", Some("Paused")),
        (Sighting::Refused, 55 * HOUR, false, "WorkloadUnknown", Some("Resumed")),
    ] {
        let old = stored.clone();
        assert_eq!(step(&mut stored, &cart(), sighting, second, true), paused, "at {second}");
        assert_eq!((reason(&stored), news(&old, &stored).map(|(word, _)| word)), (expected, event), "at {second}");
    }
}

#[test]
fn a_pause_is_remembered_until_its_end_has_reached_the_backend() {
    let mut stored = Value::Null;
    step(&mut stored, &cart(), Sighting::Gone, 0, true);
    step(&mut stored, &cart(), Sighting::Gone, 24 * HOUR, true);
    for in_sync in [false, false, true] {
        assert!(!step(&mut stored, &cart(), Sighting::Present, 25 * HOUR, in_sync));
        assert_eq!(is_paused(Some(&cart()), &stored), !in_sync);
    }
}

#[test]
fn naming_another_workload_starts_the_clock_again() {
    let mut stored = Value::Null;
    step(&mut stored, &cart(), Sighting::Gone, 0, true);
    assert!(step(&mut stored, &cart(), Sighting::Gone, 24 * HOUR, true));
    let other = workload(json!({"kind": "Deployment", "name": "cart"}));
    assert!(!step(&mut stored, &other, Sighting::Gone, 25 * HOUR, true));
    assert_eq!(stored["missingWorkload"]["name"], "Deployment monitoring/cart");
}

#[test]
fn a_grace_too_long_to_read_is_not_taken_for_the_default() {
    let patient = workload(json!({"kind": "Job", "name": "a", "grace": "99999999999999999999h"}));
    assert!(patient.grace > Duration::from_secs(365 * 24 * 3600));
}

#[test]
fn in_any_history_a_pause_begins_only_on_seeing_it_gone_a_whole_grace_after_it_was_last_not() {
    let (mut random, mut pauses) = (fastrand::Rng::with_seed(20), 0);
    for _ in 0..300 {
        let (mut stored, mut second, mut gone_since) = (Value::Null, 0, None);
        for _ in 0..30 {
            second += random.i64(..).rem_euclid(20 * HOUR);
            let sighting = match random.u8(..10) {
                0 => Sighting::Present,
                1 => Sighting::Refused,
                2..=4 => Sighting::Failed(String::new()),
                _ => Sighting::Gone,
            };
            match sighting {
                Sighting::Gone => gone_since = gone_since.or(Some(second)),
                Sighting::Present | Sighting::Refused => gone_since = None,
                Sighting::Failed(_) => {}
            }
            let was_paused = is_paused(Some(&cart()), &stored);
            let pause = step(&mut stored, &cart(), sighting.clone(), second, random.u8(..4) > 0);
            let overdue = gone_since.is_some_and(|since| second - since >= 24 * HOUR);
            assert_eq!(pause, overdue && (sighting == Sighting::Gone || was_paused), "{sighting:?} {stored}");
            pauses += usize::from(pause);
        }
    }
    assert!(pauses > 1000);
}
