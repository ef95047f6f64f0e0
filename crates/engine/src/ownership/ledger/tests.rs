//! Pins what is stored beside format 1. A failure calls for a migration, never for a new expected value.

use super::*;

fn stored_debt() -> serde_json::Value {
    json!({
        "owed": "Delete",
        "kind": "grafanadashboards.monitoring.grafana-operator.io",
        "resource": { "namespace": "payments", "name": "overview" },
        "remote": { "id": "abc", "endpoint": "https://grafana.example", "connection": "/shared", "install": "aaaaa", "hold": "Created" },
        "since": "2026-01-01T00:00:00Z",
    })
}

#[test]
fn a_debt_keeps_its_form_and_its_key_with_and_without_the_later_fields() {
    let mut later = stored_debt();
    (later["organisation"], later["unasked"]) = (json!("2"), json!("ConnectionChanged"));
    for (stored, slot) in [(stored_debt(), "debt.6zz2xdil4ovvx2ea"), (later, "debt.6zz2xdil4ovvx2ea.hxdctfgm")] {
        let debt = StoredDebt::deserialize(&stored).unwrap();
        assert_eq!((json!(debt), debt.slot().as_str()), (stored, slot));
    }
}

#[test]
fn a_cause_from_a_later_release_is_still_braked_and_condemned_first() {
    let mut stored = stored_debt();
    stored["unasked"] = json!("Pruned");
    assert_eq!(StoredDebt::deserialize(&stored).unwrap().unasked, Some(Unasked::Stray));
}

#[test]
fn brakes_and_remembered_keeps_have_these_keys() {
    let brake = json!({
        "holds": "Orphans", "backend": "grafana", "connection": "default", "endpoint": "https://grafana.example",
        "organisation": "2", "why": "", "since": "2026-01-01T00:00:00Z",
    });
    assert_eq!(Brake::deserialize(&brake).unwrap().key(), "brake.5kfribk4kb3rgom3");
    let kind = KindId::new("monitoring.grafana-operator.io", "v1alpha1", "GrafanaDashboard", "grafanadashboards", true);
    assert_eq!(kept::key(&kind, "abc", "https://grafana.example"), "yqa3owwx7gb3lmwr.rjohkr");
}

#[test]
fn a_record_keeps_its_form_with_and_without_the_later_fields() {
    let (released, mut later) = (stored_debt()["remote"].take(), stored_debt()["remote"].take());
    (later["organisation"], later["verified"]) = (json!("2"), json!(true));
    for stored in [released, later] {
        assert_eq!(json!(Binding::of(&json!({ "remote": stored }))), stored);
    }
}
