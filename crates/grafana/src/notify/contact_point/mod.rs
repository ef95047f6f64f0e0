//! GrafanaContactPoint.
//!
//! Grafana's API knows only integrations; those that share a name are one contact point. Each of
//! ours carries the mark in its settings, and any other is left as it is.

mod adapter;
mod integrations;
mod render;
mod secrets;
#[cfg(test)]
mod tests;

use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Name, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Kind, KindId, values};
use serde_json::{Value, json};

use super::naming;

pub(super) fn id() -> KindId {
    crate::kind_id("GrafanaContactPoint", "grafanacontactpoints")
}

pub(super) fn kind() -> Kind {
    let crd = || {
        let mut crd = crate::schema::crd::<render::Spec>(&id(), &["gcp"], Vec::new(), naming::schema(), json!({}));
        let values_from = values::schema("the settings", "integrationKey");
        crate::schema::extend(&mut crd, &["integrations"], json!({"valuesFrom": values_from}));
        crd
    };
    Kind::mirror(id(), crd, adapter::ContactPoints).checked_by(render::check).with_tooling(&adapter::ContactPoints)
}

impl Review for adapter::ContactPoints {
    fn provides(&self, subject: Subject<'_>) -> Vec<Name> {
        super::review::CONTACT_POINT.names(subject)
    }
}

impl Tooling for adapter::ContactPoints {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        super::KEY_ORDER
    }

    /// No route names it, so it is never sent anything.
    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let settings = json!({"addresses": "nobody@example.invalid", "subject": scratch.description()});
        Some(json!({"name": scratch.name, "integrations": [{"type": "email", "settings": settings}]}))
    }
}
