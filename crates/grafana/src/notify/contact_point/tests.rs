use serde_json::{Value, json};

use super::integrations::{self, derive_uid, observe, plan, uid};
use super::secrets;

fn marked(uid: &str, kind: &str, mark: &str) -> Value {
    json!({"uid": uid, "type": kind, "settings": {"bowline_mark": mark.repeat(16)}})
}

fn by_hand(uid: &str, kind: &str) -> Value {
    json!({"uid": uid, "type": kind, "settings": {}})
}

fn wanting(kinds: &[&str]) -> Value {
    let wanted = |kind: &&str| json!({"uid": derive_uid("it", kind, 0), "type": kind, "settings": {}, "disableResolveMessage": false});
    json!({"integrations": Vec::from_iter(kinds.iter().map(wanted))})
}

#[test]
fn only_integrations_with_the_mark_or_a_derived_uid_are_ever_removed() {
    let derived = derive_uid("it", "slack", 0);
    let all =
        vec![marked("a", "email", "1d"), by_hand(&derived, "slack"), by_hand("c", "email"), marked("d", "sns", "2x")];
    let (current, wanted) = (observe("it", all), wanting(&["webhook"]));
    assert_eq!(Vec::from_iter(plan(&wanted, &current).surplus.into_iter().map(uid)), ["a", &derived]);
    assert_eq!(integrations::foreign(&current), ["c", "d"]);
}

#[test]
fn an_adoption_takes_one_integration_of_each_type_and_removes_none() {
    let current = observe("it", vec![by_hand("a", "email"), by_hand("b", "slack"), by_hand("c", "slack")]);
    let wanted = wanting(&["slack", "webhook"]);
    let plan = plan(&wanted, &current);
    assert_eq!(Vec::from_iter(plan.pairs.iter().map(|(_, stored)| stored.map(uid))), [Some("b"), None]);
    assert!(plan.surplus.is_empty() && integrations::ours(&current).is_empty());
}

#[test]
fn a_redacted_secret_is_no_difference_but_a_missing_one_decides() {
    let mut wanted = wanting(&["webhook"]);
    wanted["integrations"][0]["settings"] = json!({"hmac": {"secret": "s3cret"}});
    let found = |settings: Value| {
        let current = observe("it", vec![json!({"uid": "a", "type": "webhook", "settings": settings})]);
        integrations::differences(&wanted, &current)
    };
    assert_eq!(found(json!({"hmac": {"secret": "[REDACTED]"}})), []);
    assert!(matches!(&found(json!({"hmac": {}}))[..], [missing] if integrations::decides(missing)));
    let added = found(json!({"hmac": {"secret": "[REDACTED]"}, "maxAlerts": 0}));
    assert!(matches!(&added[..], [added] if !integrations::decides(added)));
}

#[test]
fn what_came_from_a_secret_is_masked_whatever_it_is_called() {
    let mut settings =
        json!({"recipient": "old value", "title": "Hi", "url": "https://hooks", "bowline_secrets": "/recipient"});
    secrets::redact(&mut settings);
    assert_eq!(
        settings,
        json!({"recipient": "[redacted]", "title": "Hi", "url": "[redacted]", "bowline_secrets": "/recipient"})
    );
}
