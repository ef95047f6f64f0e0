//! Alert rules through Grafana's provisioning API, one rule at a time.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::adapter::Compat;
use bowline_engine::adapter::{Imported, Page, Report, Write, Written};
use bowline_engine::compare::Difference;
use bowline_engine::http::{Reply, Request};
use bowline_engine::status::Condition;
use bowline_engine::upkeep::Upkeep;
use bowline_engine::{Adapter, Call, Desired, Failure, Inputs, Observed, Resource, Traits, reason};
use serde_json::Value;
use serde_json::value::RawValue;

use super::group::{self, GroupKey};
use super::{api, convert, health, meaning, render};
use crate::client::{Client, RULES, error_of, is_bare};
use crate::folder::{self, Placed};
use crate::marks::{self, ClusterLabel};
use crate::notes;
use crate::notify::references::{self, Missing};
use crate::notify::tenancy;
use crate::scope::{self, Scope};
use crate::text::Placeholders;
use crate::{Release, datasources};

/// How a warning begins that holds only for a rule that still exists.
pub(super) const ADOPTING: &str = "adopting the rule";
/// The condition that is true while a rule's group has another interval than the rule wants.
const INTERVAL_CONFLICT: &str = "IntervalConflict";

pub(super) struct Rules {
    pub label: ClusterLabel,
    /// The scope of rules that state none.
    pub scope: Scope,
}

pub(super) fn body_of(observed: &Observed) -> &Value {
    observed.body.as_ref().unwrap_or(&Value::Null)
}

/// As [`Client::accept`], and names the role that Grafana 10 wants.
async fn accept(client: Client<'_>, reply: Reply) -> Result<Reply, Failure> {
    if reply.status == 403
        && let Ok(server) = client.server().await
        && server.release().is_some_and(|release| release < Release::EDITORS_PROVISION)
    {
        return Err(Failure::unauthorized(format!(
            "Grafana {} refuses the token for alert rules; give its service account the Admin role, as an Editor may manage rules only from Grafana {}",
            server.version,
            Release::EDITORS_PROVISION
        )));
    }
    Client::accept(reply)
}

impl Rules {
    async fn desired(&self, resource: &Resource, inputs: &Inputs<'_>, missing: Missing) -> Result<Desired, Failure> {
        let resolved = references::resolved(resource, super::NOTIFICATION_SETTINGS, inputs, missing).await?;
        render::render(&resolved, Placeholders::of(resource, inputs), &self.label, &self.scope)
    }

    fn observe(&self, call: &Call, rule: Value) -> Option<Observed> {
        let mut rule = api::observe(rule)?;
        self.label.note(&mut rule.notes, &rule.body.as_ref()?["labels"], &call.identity);
        Some(rule)
    }

    /// The manifest of a rule whose group has this interval, in seconds.
    pub(super) fn import_with(
        &self,
        call: &Call,
        observed: &Observed,
        interval: Option<u64>,
    ) -> Result<Imported, Failure> {
        let (mut body, placed) = (body_of(observed).clone(), Placed::of(observed));
        self.label.strip(&mut body);
        let labels = if body["record"].is_object() {
            body["labels"].clone()
        } else {
            self.label.adopted(&body_of(observed)["labels"], &call.identity.cluster_id)
        };
        let mut converted =
            convert::from_body(body, Some(&observed.id), placed.known_path()?, interval).map_err(Failure::invalid)?;
        let relabelling = meaning::relabelling(body_of(observed), &labels);
        converted.notes.extend(relabelling.map(|change| format!("{ADOPTING} {change}")));
        Ok(converted.into())
    }

    /// The body to write over `current`, with the cluster label under the name that this rule uses.
    fn body(&self, desired: &Desired, current: &Value) -> Value {
        if desired.body["record"].is_object() {
            desired.body.clone()
        } else {
            self.label.apply(desired, &current["labels"])
        }
    }
}

#[async_trait]
impl Adapter for Rules {
    fn traits(&self) -> Traits {
        Traits::new("alert rule")
    }

    async fn render(&self, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        self.desired(resource, inputs, Missing::Assume).await
    }

    async fn render_for(&self, call: &Call, resource: &Resource, inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let mut desired = self.desired(resource, inputs, Missing::Wait).await?;
        if !desired.body["record"].is_object() {
            tenancy::label(&mut desired, "", resource, inputs).await;
        }
        let steps =
            (0..crate::json::items(&desired.body["data"]).len()).map(|step| format!("/data/{step}/datasourceUid"));
        for pointer in steps.chain(["/record/target_datasource_uid".to_owned()]) {
            if let Some(Value::String(uid)) = desired.body.pointer_mut(&pointer) {
                datasources::bind(call, inputs, "datasourceUid", uid).await?;
            }
        }
        Ok(desired)
    }

    fn render_checks(&self, _resource: &Resource) -> bool {
        true
    }

    fn warning_if_shared(&self, desired: &Desired) -> Option<Condition> {
        Some(scope::warning(desired))
    }

    async fn organisation(&self, call: &Call) -> Result<Option<String>, Failure> {
        Client::new(&call.remote).organisation().await
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        let client = Client::new(&call.remote);
        let reply = client.call(Request::get(RULES).segment(id)).await?;
        if reply.status == 404 && (is_bare(&reply) || error_of(&reply)["messageId"] == "alerting.alert-rule.notFound") {
            return client.confirm_grafana().await.map(|()| None);
        }
        let wrong = || {
            Failure::backend(format!(
                "GET {RULES}/{id} did not answer with that rule; check that the endpoint is Grafana"
            ))
        };
        let mut rule =
            self.observe(call, accept(client, reply).await?.json()?).filter(|rule| rule.id == id).ok_or_else(wrong)?;
        folder::name(call, &mut rule).await?;
        Ok(Some(rule))
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let client = Client::new(&call.remote);
        let reply = accept(client, client.call(Request::get(RULES).items_at(1)).await?).await?;
        // A rule that is left out here is read on its own, and fails on its own.
        let summary = |rule: &RawValue| {
            Some(self.observe(call, bowline_engine::document::parse(rule.get().as_bytes()).ok()?)?.summarised())
        };
        let mut items: Vec<_> = reply.json::<Vec<&RawValue>>()?.into_iter().filter_map(summary).collect();
        folder::name_adoptable(call, &mut items).await?;
        Ok(Page { items, next: None })
    }

    async fn supports(&self, call: &Call, desired: &Desired) -> Result<(), Failure> {
        Client::new(&call.remote).require(&meaning::features(&desired.body)).await
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let uid = write.id.unwrap_or_default();
        self.add(call, uid, &self.body(write.desired, &Value::Null), write.mark).await?;
        Ok(Written::Id(uid.to_owned()))
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        self.replace(call, current, &self.body(write.desired, body_of(current)), write.mark).await?;
        Ok(Written::Id(current.id.clone()))
    }

    async fn restamp(&self, call: &Call, current: &Observed, mark: &str) -> Result<(), Failure> {
        self.replace_mark(call, current, mark).await
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        self.remove(call, current).await?;
        Client::new(&call.remote).tidy_folder(Placed::of(current).uid).await;
        Ok(())
    }

    fn differences(&self, desired: &Desired, observed: &Observed) -> Vec<Difference> {
        meaning::differences(self.body(desired, body_of(observed)), body_of(observed).clone(), Placed::of(observed))
    }

    fn decides(&self, difference: &Difference) -> bool {
        meaning::decides(difference)
    }

    fn cautions(&self, desired: &Desired, observed: &Observed) -> Vec<String> {
        meaning::cautions(&self.body(desired, body_of(observed)), body_of(observed))
    }

    async fn settle(
        &self,
        call: &Call,
        resource: &Resource,
        desired: &Desired,
        observed: &Observed,
    ) -> Result<Report, Failure> {
        let (client, body) = (Client::new(&call.remote), &desired.body);
        let mut report = marks::linking(super::url(client.url(), &observed.id));
        ClusterLabel::remember(&observed.notes, &mut report);
        tenancy::remember(desired, &mut report);

        // Only a live read has a body, and it may follow a write that the last overview predates.
        let live = observed.body.is_some();
        // A status may vouch for a write that did not take, if it was never compared with the spec.
        if !live && meaning::contradicts(body, &notes::SWITCHES.get(&observed.notes).unwrap_or_default()) {
            let message = "Grafana lists the rule without its pause, its lock or another field of its spec, so it is being checked";
            return Err(Failure::recoverable(reason::NOT_APPLIED, message).after(Duration::from_millis(100)));
        }
        let since = health::freshness(client, if live { Instant::now() } else { call.since });
        let paused = body["isPaused"] == true;
        let overview = health::overview_for(client, observed, paused, since).await?;
        let mut healthy = overview.condition(observed, paused, body["noDataState"] == "OK");
        if paused && resource.spec["isPaused"] != true {
            healthy.message = "its workload is gone, so Grafana does not evaluate the rule".to_owned();
        }

        let requested = group::requested(&body["annotations"]);
        let actual = overview.verdict(observed).map(|verdict| verdict.interval);
        let mut conflict = None;
        if let Some(requested) = requested.filter(|requested| Some(*requested) != actual) {
            let key = GroupKey::of(body, notes::folder_uid(observed));
            // An earlier disagreement may have ended with this rule's own write.
            let reuse = |agreed: &group::Agreed| agreed.interval == requested || !live;
            let agreed = group::align(client, &key, since, reuse).await?;
            conflict = agreed
                .objection(&key, requested)
                .map(|(reason, message)| Condition::new(INTERVAL_CONFLICT, true, reason, message));
        }
        if conflict.is_none() {
            report.cleared.push(INTERVAL_CONFLICT);
        }
        if healthy.reason == health::NOT_EVALUATED || (live && healthy.status == Some(false)) {
            report.recheck = Some(Duration::from_secs(requested.or(actual).unwrap_or(60).saturating_add(10)));
        }
        report.conditions.extend([Some(healthy), conflict].into_iter().flatten());
        Ok(report)
    }

    fn upkeep(&self) -> &dyn Upkeep {
        self
    }

    fn compat(&self) -> &dyn Compat {
        &marks::UidInStatus
    }

    async fn tidy(&self, call: &Call) -> Result<(), Failure> {
        folder::tidy(call).await
    }

    fn claim(&self, resource: &Resource) -> Option<String> {
        resource.spec["uid"].as_str().map(str::to_owned)
    }

    async fn import(&self, call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let (client, placed) = (Client::new(&call.remote), Placed::of(observed));
        let interval = match health::overview(client, call.since).await?.verdict(observed) {
            Some(verdict) => Some(verdict.interval),
            None => {
                group::read(client, &GroupKey::of(body_of(observed), placed.uid)).await?.map(|group| group.interval)
            }
        };
        self.import_with(call, observed, interval)
    }
}
