//! What a person needs to decide about a finding.

use bowline_engine::upkeep::{Edit, Particulars};
use bowline_engine::{Adapter, Call, Observed};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    #[serde(flatten)]
    pub particulars: Particulars,
    /// `None` for a dashboard, and where the backend does not tell.
    pub firing: Option<bool>,
    pub last_edit: Edit,
}

impl Details {
    /// Of `object`, from a read.
    pub async fn of(adapter: &dyn Adapter, call: &Call, object: &Observed) -> Self {
        let upkeep = adapter.upkeep();
        let (firing, last_edit) = tokio::join!(upkeep.is_firing(call, object), upkeep.last_edit(call, &object.id));
        Self { particulars: upkeep.particulars(object), firing, last_edit }
    }

    /// Whether the alert is paused or firing, in a word or two.
    pub fn state(&self) -> Option<&'static str> {
        let firing = self.firing.map(|firing| if firing { "firing" } else { "not firing" });
        self.particulars.paused.then_some("paused").or(firing)
    }

    /// Each other thing that is known, with its name.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Particulars { folder, labels, contact_points, .. } = &self.particulars;
        let label =
            |(name, value): (&String, &String)| if value.is_empty() { name.clone() } else { format!("{name}={value}") };
        let Edit { by, at } = &self.last_edit;
        let edit: Vec<_> = at.iter().cloned().chain(by.iter().map(|by| format!("by {by}"))).collect();
        let facts = [
            ("folder", folder.clone().unwrap_or_default()),
            ("labels", labels.iter().map(label).collect::<Vec<_>>().join(", ")),
            ("contact point", contact_points.join(", ")),
            ("last changed", edit.join(" ")),
        ];
        facts.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }
}
