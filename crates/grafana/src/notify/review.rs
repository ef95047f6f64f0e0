//! What `validate` and `diff` can find out about contact points, timings and what names them.

use bowline_engine::tooling::review::{Name, Subject};
use bowline_engine::{Key, Resource};
use serde_json::Value;

use crate::{json, names};

/// What is referred to by its name in Grafana, or by its resource.
#[derive(Clone, Copy)]
pub(crate) struct Sort {
    pub noun: &'static str,
    kind: &'static str,
}

pub(crate) const CONTACT_POINT: Sort = Sort { noun: names::CONTACT_POINT, kind: "GrafanaContactPoint" };
pub(crate) const TIMING: Sort = Sort { noun: names::TIMING, kind: "GrafanaMuteTiming" };

/// Each field that names something, the field that refers to its resource instead, and what it is.
const FIELDS: [(&str, &str, Sort); 3] = [
    ("receiver", "contactPointRef", CONTACT_POINT),
    ("muteTimeIntervals", "muteTimingRefs", TIMING),
    ("activeTimeIntervals", "activeTimingRefs", TIMING),
];

impl Sort {
    /// Both names of a resource of this sort.
    pub(super) fn names(self, subject: Subject<'_>) -> Vec<Name> {
        // Without its Secrets a contact point is not rendered.
        let name = subject.id.map(str::to_owned).or_else(|| super::naming::stated(subject.resource));
        let own = Name::new(self.kind, subject.resource.key().to_string());
        name.map(|name| Name::new(self.noun, name)).into_iter().chain([own]).collect()
    }
}

/// What the `settings` at `path`, and the routes nested in them, name.
pub(crate) fn needs(resource: &Resource, path: &str, settings: &Value) -> Vec<(String, Name)> {
    let each = |field: &str| match &settings[field] {
        Value::Null => &[],
        Value::Array(items) => items.as_slice(),
        only => std::slice::from_ref(only),
    };
    let mut needed = Vec::new();
    for (names, references, sort) in FIELDS {
        needed
            .extend(each(names).iter().map(|name| (format!("{path}.{names}"), Name::new(sort.noun, json::text(name)))));
        needed.extend(each(references).iter().map(|it| {
            let key = Key::new(it["namespace"].as_str().unwrap_or(resource.namespace()), json::text(&it["name"]));
            (format!("{path}.{references}"), Name::new(sort.kind, key.to_string()))
        }));
    }
    for (index, route) in json::items(&settings["routes"]).iter().enumerate() {
        needed.extend(needs(resource, &format!("{path}.routes[{index}]"), route));
    }
    needed
}
