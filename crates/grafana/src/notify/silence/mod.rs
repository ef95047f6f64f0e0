//! GrafanaSilence.
//!
//! Grafana picks a silence's id, and picks another when its matchers change. So ours carry an id of
//! our own in `createdBy`, beside the mark, and all that have one id are one object.

mod adapter;
pub(super) mod api;
mod render;

use bowline_engine::schema::column;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Check, Review};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Finding, Kind, KindId, Resource};
use serde_json::{Value, json};

use crate::marks::ClusterLabel;

pub(super) fn id() -> KindId {
    crate::kind_id("GrafanaSilence", "grafanasilences")
}

pub(super) fn kind(label: ClusterLabel) -> Kind {
    let crd = || {
        let time = |description| json!({"type": "string", "description": description});
        let status = json!({"startsAt": time("When the silence starts."), "endsAt": time("When it ends.")});
        crate::schema::crd::<render::Spec>(
            &id(),
            &["gsil"],
            vec![column("Ends", "string", ".status.endsAt")],
            json!({}),
            status,
        )
    };
    Kind::mirror(id(), crd, adapter::Silences { label }).checked_by(render::check).with_tooling(&Silences)
}

struct Silences;

impl Review for Silences {
    fn check_of(&self, _: &Resource, finding: &Finding) -> Option<Check> {
        (finding.path == "spec.matchers").then_some(Check::MutesEverything)
    }
}

impl Tooling for Silences {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        super::KEY_ORDER
    }

    /// No rule is in its namespace, so it silences nothing.
    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        Some(json!({"comment": scratch.name, "matchers": [format!("edition={}", scratch.edition)], "duration": "10m"}))
    }
}
