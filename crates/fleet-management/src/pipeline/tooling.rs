//! What the commands need to know of a Pipeline.

use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Check, Lint, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Desired, Observed};
use serde_json::{Value, json};

use super::alloy;
use super::spec::Contents;

pub(super) struct Pipelines;

impl Review for Pipelines {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let spec = &subject.resource.spec;
        let contents = spec["contents"].as_str().filter(|_| spec["configType"] != "OpenTelemetryCollector");
        let mistake = contents.and_then(|contents| alloy::check(Contents::from(contents.to_owned()).as_str()).err());
        Vec::from_iter(mistake.map(|it| Check::AlloySyntax.error("spec.contents", format!("is not valid Alloy: {it}"))))
    }
}

impl Tooling for Pipelines {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        KeyOrder { first: &["type"], last: &["contents"] }
    }

    fn refused_spec(&self) -> Option<Value> {
        Some(json!({"contents": "receivers: {}"}))
    }

    /// It is disabled, matches no collector, and is laid out as no formatter would leave it.
    fn scratch(&self, &Scratch { name, edition, .. }: &Scratch<'_>) -> Option<Value> {
        Some(json!({
            "name": name, "enabled": false, "configType": "Alloy", "matchers": [format!("{name}=never")],
            "contents": format!("prometheus.exporter.self   \"{edition}\"   {{\n\n}}\n"),
        }))
    }

    fn scratch_fact(&self, sent: &Desired, stored: &Observed) -> Option<String> {
        let is_kept = *sent.body.get("contents")? == stored.body.as_ref()?["contents"];
        Some(format!("the server {} contents", if is_kept { "keeps the layout of" } else { "reformats" }))
    }
}
