//! Dashboards. The mark is a tag.

use std::collections::HashSet;

use async_trait::async_trait;
use bowline_engine::adapter::Origin;
use bowline_engine::tooling::Tooling;
use bowline_engine::{Call, Failure, Finding};
use serde_json::{Value, json};

use super::{Facts, Object, check_name_and_version, items, push_tag, take_tag, text};
use crate::api::{self, Cursor, Rows};
use crate::schemas::dashboard::{MAX_TAGS, dashboard};
use crate::template::{Template, default_to, label};

const MARK_KEY: &str = "bowline";
const SCHEMA_VERSION: &str = "v6";
/// The longest page that SigNoz gives.
const PAGE: usize = 200;

pub struct Dashboard;

#[async_trait]
impl Object for Dashboard {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "Dashboard",
            plural: "dashboards",
            noun: "dashboard",
            description: "A dashboard in SigNoz.",
            shape: dashboard,
            route: "/api/v2/dashboards",
            title: "/spec/display/name",
            marked: true,
            summary_has_mark: true,
            ..Facts::USUAL
        }
    }

    fn tooling(&self) -> &'static dyn Tooling {
        &super::tooling::Dashboards
    }

    fn complete(&self, template: &mut Template, name: &str) {
        template.default_to("name", label(name));
        // Exports say who provided the dashboard, which is not ours to set.
        template.fields.remove("source");
        if !template.typed {
            return;
        }
        template.default_to("schemaVersion", SCHEMA_VERSION);
        template.default_to("tags", json!([]));
        if let Some(Value::Object(spec)) = template.fields.get_mut("spec") {
            default_to(spec, "variables", json!([]));
            default_to(spec, "panels", json!({}));
            default_to(spec, "layouts", json!([]));
        }
    }

    fn is_described(&self, body: &Value) -> bool {
        body["schemaVersion"] == SCHEMA_VERSION
    }

    fn check(&self, body: &Value) -> Vec<Finding> {
        let mut found = check_name_and_version(body, SCHEMA_VERSION);
        if !self.has_room(body) {
            let message = "leave no room for the ownership mark, so the sweep will not cover this dashboard";
            found.push(Finding::warning("tags", message));
        }
        let mut placed = HashSet::new();
        for (section, layout) in items(&body["spec"]["layouts"]).iter().enumerate() {
            for (index, item) in items(&layout["spec"]["items"]).iter().enumerate() {
                let key = text(&item["content"]["$ref"]).and_then(|to| to.strip_prefix("#/spec/panels/"));
                let fault = match key {
                    None => "must be #/spec/panels/<key>".to_owned(),
                    Some(key) if body["spec"]["panels"].get(key).is_none() => {
                        format!("names the panel {key:?}, which is not in spec.panels")
                    }
                    Some(key) if !placed.insert(key) => format!("places the panel {key:?} a second time"),
                    Some(_) => continue,
                };
                let path = format!("spec.layouts[{section}].spec.items[{index}].content.$ref");
                found.push(Finding::lint(path, fault));
            }
        }
        found
    }

    fn origin(&self, row: &Value) -> Origin {
        match text(&row["source"]) {
            None | Some("user") => Origin::Unknown,
            Some("integration") => Origin::Protected("a SigNoz integration".to_owned()),
            Some(_) => Origin::Protected("SigNoz".to_owned()),
        }
    }

    fn take_mark(&self, body: &mut Value) -> Option<String> {
        take_tag(body, |tag| {
            // A tag of someone's own that happens to have our key is left alone.
            let value = tag["value"].as_str().filter(|value| value.len() == 32)?;
            tag["key"].as_str()?.eq_ignore_ascii_case(MARK_KEY).then_some(value)
        })
    }

    fn put_mark(&self, body: &mut Value, mark: &str) {
        push_tag(body, json!({"key": MARK_KEY, "value": mark}));
    }

    fn has_room(&self, body: &Value) -> bool {
        items(&body["tags"]).len() < MAX_TAGS
    }

    async fn list(&self, call: &Call, cursor: Option<&str>) -> Result<Rows, Failure> {
        let cursor = Cursor::parse(cursor);
        let answer = api::ask(call, cursor.request(self.facts().route, PAGE)).await?;
        cursor.rows(answer.data()?, "dashboards")
    }
}
