//! Alert rules. The mark is an annotation, since labels decide routing and alert state.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use bowline_engine::http::Request;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Call, Failure, Finding};
use serde_json::{Value, json};

use super::{Facts, Object, Sending, items, remove, retain_described, text};
use crate::api::{self, Cursor, Rows};
use crate::schemas::alerting::rule;
use crate::shape::Shape;
use crate::template::Template;

/// SigNoz keeps annotations that begin with `_` out of notifications.
const MARK_KEY: &str = "_bowline_mark";
/// Where the first release put the mark. It moves when the rule is next written.
const FORMER_MARK_KEY: &str = "bowline_mark";
/// Replaces the list at the collection from SigNoz 0.150 on.
const PAGED_LIST: &str = "/api/v3/rules";
const PAGE: usize = 5000;

pub struct Rule;

/// Whether a connection's server last answered on [`PAGED_LIST`].
#[derive(Default)]
struct ListsInPages(AtomicBool);

#[async_trait]
impl Object for Rule {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "Rule",
            plural: "rules",
            noun: "rule",
            description: "An alert rule in SigNoz.",
            shape: rule,
            route: "/api/v2/rules",
            natural_key_field: "alert",
            marked: true,
            ..Facts::REPEATABLE
        }
    }

    fn tooling(&self) -> &'static dyn Tooling {
        &super::tooling::Rules
    }

    fn pause_switch(&self) -> Option<&'static str> {
        Some("disabled")
    }

    fn complete(&self, template: &mut Template, _name: &str) {
        // Without the version, SigNoz would silently discard the thresholds.
        let has_thresholds = template.fields.get("condition").is_some_and(|c| c["thresholds"].is_object());
        if template.typed && has_thresholds {
            template.default_to("schemaVersion", "v2alpha1");
        }
    }

    fn check(&self, body: &Value) -> Vec<Finding> {
        let (condition, mut found) = (&body["condition"], Vec::new());
        let queries = items(&condition["compositeQuery"]["queries"]);
        let names: Vec<_> = queries.iter().filter_map(|query| text(&query["spec"]["name"])).collect();
        if text(&condition["selectedQueryName"]).is_some_and(|name| !names.contains(&name)) {
            let message = format!("names no query; the queries are {}", names.join(", "));
            found.push(Finding::lint("condition.selectedQueryName", message));
        }
        if body["schemaVersion"] != "v2alpha1" {
            if condition["thresholds"].is_object() && text(&body["schemaVersion"]).is_none() {
                found.push(Finding::lint("schemaVersion", "must be v2alpha1, or SigNoz discards the thresholds"));
            }
            return found;
        }
        for field in ["evaluation", "notificationSettings"] {
            if body[field].is_null() {
                found.push(Finding::lint(field, "is required in schema v2alpha1"));
            }
        }
        for (index, threshold) in items(&condition["thresholds"]["spec"]).iter().enumerate() {
            if items(&threshold["channels"]).is_empty() && body["notificationSettings"]["usePolicy"] != true {
                let path = format!("condition.thresholds.spec[{index}].channels");
                found.push(Finding::lint(path, "is empty; name a channel, or set notificationSettings.usePolicy"));
            }
        }
        found
    }

    /// Schema `v2alpha1` makes no use of the settings of `v1`, which exports often still have.
    fn align(&self, shape: &Shape, desired: &mut Value, observed: &mut Value) {
        retain_described(shape, desired);
        if desired["schemaVersion"] != "v2alpha1" {
            return;
        }
        for rule in [desired, observed] {
            for unused in ["evalWindow", "frequency", "preferredChannels"] {
                remove(rule, unused);
            }
            if let Some(Value::Object(condition)) = rule.get_mut("condition") {
                condition.retain(|field, _| !["op", "target", "targetUnit", "matchType"].contains(&field.as_str()));
            }
        }
    }

    fn take_mark(&self, body: &mut Value) -> Option<String> {
        let annotations = body.get_mut("annotations")?.as_object_mut()?;
        let (mark, former) = (annotations.remove(MARK_KEY), annotations.remove(FORMER_MARK_KEY));
        // Only an earlier release leaves both, and then its mark is the later one.
        former.or(mark)?.as_str().map(str::to_owned)
    }

    fn put_mark(&self, body: &mut Value, mark: &str) {
        if body["annotations"].is_object() || body["annotations"].is_null() {
            body["annotations"][MARK_KEY] = json!(mark);
        }
    }

    /// Prefers the older list while it is served, since it shows contents and marks.
    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Rows, Failure> {
        let (known, place) = (call.remote.state::<ListsInPages>(), Cursor::parse(cursor));
        let request = |paged| if paged { place.request(PAGED_LIST, PAGE) } else { Request::get(self.facts().route) };
        let mut paged = cursor.is_some() || known.0.load(Ordering::Relaxed);
        let mut answer = api::ask(call, request(paged)).await?;
        if answer.is_unrouted() && cursor.is_none() {
            let other = api::ask(call, request(!paged)).await?;
            if !other.is_unrouted() {
                (answer, paged) = (other, !paged);
            }
        }
        let data = answer.data()?;
        known.0.store(paged, Ordering::Relaxed);
        if paged { place.rows(data, "rules") } else { Rows::whole(data) }
    }

    async fn create(&self, call: &Call, sending: Sending<'_>) -> Result<String, Failure> {
        let route = self.facts().route;
        let id = api::post(call, route, &sending.body).await?;
        // A new rule is evaluated even if it is disabled, until it is updated. A marked one is
        // updated next anyway, to tie the mark to its id.
        if sending.body["disabled"] == true && !sending.marked {
            api::put(call, route, &id, &sending.body).await.map_err(Failure::in_doubt)?;
        }
        Ok(id)
    }
}
