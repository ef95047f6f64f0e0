//! Conditions, kept so that kstatus tools (Flux, Helm, `kubectl wait`) read them correctly.

use serde_json::{Map, Value, json};

use crate::failure::Class;

mod cause;

use crate::{Failure, reason};
pub use cause::{lasting_cause, same_cause};

/// The conditions that are either true or absent.
const EXTRAS: [&str; 4] = ["Recoverable", "Terminal", "Stalled", "Suspended"];

/// The condition that is true while what a resource watches is gone.
pub const STALE: &str = "Stale";

/// One condition, without its bookkeeping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The type, such as `Ready`.
    pub kind: &'static str,
    /// True, false or unknown.
    pub status: Option<bool>,
    /// A PascalCase cause.
    pub reason: String,
    /// The cause and the fix, for a person.
    pub message: String,
}

impl Condition {
    /// A condition from its parts; `status` is a `bool`, or `None` for unknown.
    pub fn new(
        kind: &'static str,
        status: impl Into<Option<bool>>,
        reason: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self { kind, status: status.into(), reason: reason.into(), message: message.into() }
    }
}

/// How a reconcile ended, as the common conditions tell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// `Ready` and `Synced` are true.
    InSync,
    /// `Ready` is false and `Suspended` true.
    Suspended,
    /// As the class says.
    Failed(Class),
}

impl Outcome {
    /// How `failure` shows. Most that may heal leave `Ready` unknown, but these two prove that the
    /// object is not as its spec says.
    pub(crate) fn of(failure: &Failure) -> Self {
        Self::Failed(match failure.reason {
            reason::NOT_APPLIED | reason::UNSUPPORTED => Class::Conflict,
            _ => failure.class,
        })
    }
}

/// A status being edited. Compare the result with the stored one and write only on a change:
/// setting what is already there moves no timestamp.
#[derive(Clone, Debug)]
pub struct Status {
    fields: Map<String, Value>,
    generation: i64,
}

impl Status {
    /// Starts from `stored` and sets `observedGeneration`.
    pub fn new(stored: &Value, generation: Option<i64>) -> Self {
        let generation = generation.unwrap_or_default();
        let mut status = Self { fields: stored.as_object().cloned().unwrap_or_default(), generation };
        status.set("observedGeneration", generation);
        status
    }

    /// Sets a field; null removes it.
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => self.fields.remove(field),
            value => self.fields.insert(field.to_owned(), value),
        };
    }

    /// Sets one condition. Its transition time moves only if its status does, and its message
    /// stays if the new one gives the [same cause](same_cause).
    pub fn set_condition(&mut self, condition: &Condition) {
        let status = match condition.status {
            Some(true) => "True",
            Some(false) => "False",
            None => "Unknown",
        };
        let mut all = self.take_conditions();
        let place = all.iter().position(|old| old["type"] == condition.kind);
        let since = place
            .map(|place| &all[place])
            .filter(|old| old["status"] == status)
            .and_then(|old| old["lastTransitionTime"].as_str());
        let standing = place
            .map(|place| &all[place])
            .filter(|old| old["status"] == status && old["reason"] == *condition.reason)
            .filter(|old| old["observedGeneration"] == self.generation)
            .and_then(|old| old["message"].as_str())
            .filter(|old| same_cause(old, &condition.message));
        let new = json!({
            "type": condition.kind,
            "status": status,
            "reason": condition.reason,
            "message": standing.unwrap_or(&condition.message),
            "observedGeneration": self.generation,
            "lastTransitionTime": since.map_or_else(now, str::to_owned),
        });
        match place {
            Some(place) => all[place] = new,
            None => all.push(new),
        }
        self.set("conditions", all);
    }

    /// Removes the condition of this type.
    pub fn remove_condition(&mut self, kind: &str) {
        let mut all = self.take_conditions();
        all.retain(|condition| condition["type"] != kind);
        if !all.is_empty() {
            self.set("conditions", all);
        }
    }

    /// Sets `Ready`, `Synced` and the extra conditions, all with one reason and message.
    pub fn set_outcome(&mut self, outcome: Outcome, reason: &str, message: &str) {
        let (ready, synced, extras): (_, _, &[&str]) = match outcome {
            Outcome::InSync => (Some(true), Some(true), &[]),
            Outcome::Suspended => (Some(false), None, &["Suspended"]),
            Outcome::Failed(Class::Pending) => (None, None, &[]),
            Outcome::Failed(Class::Recoverable | Class::AlreadyExists) => (None, None, &["Recoverable"]),
            Outcome::Failed(Class::Conflict) => (Some(false), Some(false), &["Recoverable"]),
            Outcome::Failed(Class::Terminal | Class::Unauthorized) => {
                (Some(false), Some(false), &["Terminal", "Stalled"])
            }
        };
        self.set_condition(&Condition::new("Ready", ready, reason, message));
        self.set_condition(&Condition::new("Synced", synced, reason, message));
        for extra in EXTRAS {
            if extras.contains(&extra) {
                self.set_condition(&Condition::new(extra, true, reason, message));
            } else {
                self.remove_condition(extra);
            }
        }
    }

    /// Sets the conditions that `failure` calls for.
    pub fn set_failure(&mut self, failure: &Failure) {
        self.set_outcome(Outcome::of(failure), failure.reason, &failure.message);
    }

    /// The status as JSON.
    pub fn into_value(self) -> Value {
        Value::Object(self.fields)
    }

    fn take_conditions(&mut self) -> Vec<Value> {
        match self.fields.remove("conditions") {
            Some(Value::Array(all)) => all,
            _ => Vec::new(),
        }
    }
}

/// The stored condition of this type.
pub fn condition<'a>(status: &'a Value, kind: &str) -> Option<&'a Value> {
    status["conditions"].as_array()?.iter().find(|condition| condition["type"] == kind)
}

/// The status and the reason of the stored `Ready` condition.
pub fn readiness(status: &Value) -> (&str, &str) {
    let field = |name: &str| condition(status, "Ready")?.get(name)?.as_str();
    (field("status").unwrap_or("Unknown"), field("reason").unwrap_or(reason::PENDING))
}

/// Whether the stored condition of this type is true.
pub fn is_true(status: &Value, kind: &str) -> bool {
    condition(status, kind).is_some_and(|condition| condition["status"] == "True")
}

/// The time as Kubernetes writes it: RFC 3339 in whole seconds.
pub fn now() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// How long ago `time` was; zero if it is still to come.
pub fn age(time: jiff::Timestamp) -> std::time::Duration {
    jiff::Timestamp::now().duration_since(time).try_into().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(stored: &Value, outcome: Outcome, reason: &str) -> Value {
        let mut status = Status::new(stored, Some(3));
        status.set_outcome(outcome, reason, "why");
        status.into_value()
    }

    fn types(status: &Value) -> Vec<&str> {
        status["conditions"].as_array().unwrap().iter().map(|condition| condition["type"].as_str().unwrap()).collect()
    }

    #[test]
    fn the_same_outcome_changes_nothing() {
        let mut stored = after(&Value::Null, Outcome::InSync, "Created");
        stored["conditions"][0]["lastTransitionTime"] = "2020-01-01T00:00:00Z".into();
        assert_eq!(after(&stored, Outcome::InSync, "Created"), stored);
        assert_eq!(
            after(&stored, Outcome::InSync, "Updated")["conditions"][0]["lastTransitionTime"],
            "2020-01-01T00:00:00Z"
        );
        assert_ne!(
            after(&stored, Outcome::Suspended, "Suspended")["conditions"][0]["lastTransitionTime"],
            "2020-01-01T00:00:00Z"
        );
    }

    #[test]
    fn extra_conditions_exist_only_while_true() {
        let stalled = after(&json!({ "conditions": "not a list" }), Outcome::Failed(Class::Terminal), "Rejected");
        assert_eq!(types(&stalled), ["Ready", "Synced", "Terminal", "Stalled"]);
        let retrying = after(&stalled, Outcome::Failed(Class::Recoverable), "BackendError");
        assert_eq!(types(&retrying), ["Ready", "Synced", "Recoverable"]);
        assert_eq!(types(&after(&retrying, Outcome::InSync, "Synced")), ["Ready", "Synced"]);
    }
}
