//! One resource's routes, as an object within the shared tree.

use std::time::Instant;

use async_trait::async_trait;
use bowline_engine::adapter::{Compat, Imported, Note, Origin, Page, Report, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::record::Record;
use bowline_engine::status::Condition;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits};
use serde_json::Value;

use super::{convert, render};
use crate::client::Client;
use crate::marks::{self, ClusterLabel};
use crate::notify::references::Missing;
use crate::notify::tree::{Edit, Tree, node};
use crate::release::Feature;

/// The condition that is true while an earlier route takes all of this one's alerts.
pub(crate) const SHADOWED: &str = "Shadowed";
/// The condition that is true while something keeps removing the route.
const CONTESTED: &str = "Contested";
/// How many removals in a day are more than a slip.
const MANY_LOSSES: usize = 2;
/// The id of the route that the resource holds on this server.
const HELD: Note<String> = Note::new("held");

pub(super) struct Routes {
    pub namespaced: bool,
    pub label: ClusterLabel,
}

impl Routes {
    fn observe(&self, tree: &Tree, id: &str) -> Option<Observed> {
        let mut object = tree.observe(id)?;
        if tree.is_namespaced(id) != self.namespaced {
            object.origin = Origin::Protected(format!("a {} or a person", super::id(!self.namespaced).name()));
        }
        Some(object)
    }

    async fn put(&self, call: &Call, write: Write<'_>, read: Option<&Observed>) -> Result<Written, Failure> {
        let id = write.id.unwrap_or_default().to_owned();
        let content = (write.desired.body.clone(), write.mark.unwrap_or_default().to_owned());
        let edit = Edit { id: id.clone(), read: read.cloned(), write: Some(content) };
        let tree = Client::new(&call.remote).edit_tree(edit).await?;
        Ok(self.observe(&tree, &id).map_or(Written::Id(id), |object| Written::Object(Box::new(object))))
    }
}

fn has_active_timings(route: &Value) -> bool {
    !route["active_time_intervals"].is_null() || node::children(route).iter().any(has_active_timings)
}

#[async_trait]
impl Adapter for Routes {
    /// As many reconciles as wait for a write are in it.
    fn traits(&self) -> Traits {
        Traits { workers: 256, ..Traits::new("route") }
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        render::render(resource, inputs, &self.label, Missing::Assume).await
    }

    async fn render_for(&self, call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let mut desired = render::render(resource, inputs, &self.label, Missing::Wait).await?;
        let held = Record::of(&resource.status).filter(|record| record.is_held() && record.is_at(&call.remote));
        HELD.set(&mut desired.notes, held.map(|record| record.id));
        Ok(desired)
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        Ok(self.observe(&*Client::new(&call.remote).tree(Instant::now()).await?, id))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let tree = Client::new(&call.remote).tree(call.since).await?;
        Ok(Page { items: tree.ids(self.namespaced).filter_map(|id| tree.observe(id)).collect(), next: None })
    }

    async fn supports(&self, call: &Call, desired: &Desired) -> Result<(), Failure> {
        let needed = has_active_timings(&desired.body).then_some(Feature::ROUTE_ACTIVE_TIMES);
        Client::new(&call.remote).require(needed.as_slice()).await
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let written = self.put(call, write, None).await?;
        if let Some(id) = HELD.text(&write.desired.notes).filter(|held| Some(*held) == write.id) {
            Client::new(&call.remote).note_loss(id);
        }
        Ok(written)
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        self.put(call, write, Some(current)).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let edit = Edit { id: current.id.clone(), read: Some(current.clone()), write: None };
        let left = Client::new(&call.remote).edit_tree(edit).await?.observe(&current.id);
        match left.filter(|left| left.mark == current.mark) {
            Some(_) => Err(Failure::backend("Grafana accepted the policy tree, but the route is still in it")),
            None => Ok(()),
        }
    }

    /// All decides but a field that the server adds and that we do not know.
    fn decides(&self, difference: &Difference) -> bool {
        let field = difference.path.rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or_default();
        difference.desired.is_some()
            || node::PLAIN_FIELDS.contains(&field)
            || [node::MATCHERS, "routes", "outOfOrder"].contains(&field)
    }

    async fn settle(&self, call: &Call, _: &Resource, _: &Desired, observed: &Observed) -> Result<Report, Failure> {
        let (client, mut report) = (Client::new(&call.remote), Report::default());
        let shadowed = client.tree(call.since).await?.shadow_of(&observed.id).map(|by| {
            let message = format!("No alert gets here, since the earlier route {by} takes them all. Give that one `continue` or more matchers, or change the priority.");
            Condition::new(SHADOWED, true, "EarlierRoute", message)
        });
        let contested = (client.losses(&observed.id) >= MANY_LOSSES).then(|| {
            let message = "Something keeps removing this route, and alerts miss it until it is put back. Find the tool that replaces the whole policy tree, such as Terraform's grafana_notification_policy or grafana-operator, and stop it.";
            Condition::new(CONTESTED, true, "RemovedRepeatedly", message)
        });
        for (kind, condition) in [(SHADOWED, shadowed), (CONTESTED, contested)] {
            report.cleared.extend(condition.is_none().then_some(kind));
            report.conditions.extend(condition);
        }
        Ok(report)
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        resource.spec["uid"].as_str().map(str::to_owned)
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        convert::from_observed(observed, self.namespaced).map(Imported::from)
    }
}
