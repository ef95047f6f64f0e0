//! Pausing a rule, describing an object, and bringing one back.

use async_trait::async_trait;
use bowline_engine::adapter::Imported;
use bowline_engine::upkeep::{Edit, Forms, Particulars, Upkeep};
use bowline_engine::{Adapter, Call, Desired, Failure, Observed};
use serde_json::{Value, json};

use super::{BODY, Mirrored};
use crate::kinds::{Sending, items, remove};
use crate::template::Template;
use crate::{PIN, import};

fn switch_on(body: &mut Value, field: &str) {
    body.as_object_mut().map(|fields| fields.insert(field.to_owned(), true.into()));
}

#[async_trait]
impl Upkeep for Mirrored {
    fn can_pause(&self) -> bool {
        self.object.pause_switch().is_some()
    }

    fn pause(&self, desired: &mut Desired) {
        let Some(switch) = self.object.pause_switch() else { return };
        let mut sent = BODY.value(&desired.notes).clone();
        switch_on(&mut sent, switch);
        BODY.put(&mut desired.notes, sent);
        switch_on(&mut desired.body, switch);
    }

    async fn pause_in_place(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let Some(switch) = self.object.pause_switch() else { return ().pause_in_place(call, current).await };
        let Some(row) = self.object.get(call, &current.id).await? else { return Ok(()) };
        let mut body = self.object.content(self.shape(), row);
        switch_on(&mut body, switch);
        self.object
            .update(call, &current.id, Sending { body, meaning: &Value::Null, notes: &Value::Null, marked: false })
            .await
    }

    fn particulars(&self, observed: &Observed) -> Particulars {
        let (body, mut found) = (observed.body.as_ref().unwrap_or(&Value::Null), Particulars::default());
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        found.labels = serde_json::from_value(body["labels"].clone()).unwrap_or_default();
        found.labels.extend(items(&body["tags"]).iter().map(|tag| (text(&tag["key"]), text(&tag["value"]))));
        let thresholds = items(&body["condition"]["thresholds"]["spec"]).iter().map(|threshold| &threshold["channels"]);
        found.contact_points = thresholds.chain([&body["preferredChannels"]]).flat_map(items).map(text).collect();
        found.contact_points.sort();
        found.contact_points.dedup();
        found.paused = self.object.pause_switch().is_some_and(|switch| body[switch] == true);
        found
    }

    async fn is_firing(&self, call: &Call, observed: &Observed) -> Option<bool> {
        self.object.pause_switch()?;
        let row = self.object.get(call, &observed.id).await.ok()??;
        row["state"].as_str().map(|state| state == "firing")
    }

    async fn last_edit(&self, call: &Call, id: &str) -> Edit {
        let row = self.object.get(call, id).await.ok().flatten().unwrap_or_default();
        Edit::of(&row["updatedBy"], &row["updatedAt"])
    }

    /// If the second read fails, the first one serves.
    async fn copy(&self, call: &Call, observed: &Observed) -> Option<Result<Imported, Failure>> {
        let imported = self.import(call, observed).await;
        Some(Ok(imported.unwrap_or_else(|_| import::manifest(self.object, self.shape(), observed))))
    }

    /// A pin never leads to a create, and SigNoz gives the new object a new id.
    fn detach(&self, imported: &mut Imported) {
        imported.annotations.remove(PIN);
        for warning in &mut imported.warnings {
            *warning = warning.replace(import::WHERE_VALUES_ARE, "their values are not logged");
        }
    }

    fn align(&self, Forms { own, live, notes, .. }: &mut Forms) {
        // The resource's own references stand, and credentials that it lacks are not brought in.
        remove(live, "valuesFrom");
        let is_typed = |spec: &Value| spec["objectTemplate"]["spec"].is_object();
        match (is_typed(own), Template::within(live)) {
            (false, Ok(mut template)) if template.typed => {
                self.object.complete(&mut template, "");
                live["objectTemplate"] = json!({"jsonSpec": format!("{:#}\n", Value::Object(template.fields))});
            }
            (true, Ok(template)) if !template.typed => {
                own["objectTemplate"] = live["objectTemplate"].clone();
                notes.push("it no longer fits the typed form, so it is written as jsonSpec".to_owned());
            }
            _ => {}
        }
    }
}
