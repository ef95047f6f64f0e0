//! `/templates`, where a PUT creates or replaces.

use serde_json::{Value, json};

use super::{Answer, Reply, Request, State, require_provenance, require_version};
use crate::grafana::json::{self, coded, require, text};

impl State {
    pub(super) fn template_api(&mut self, request: &Request, path: &[&str], provenance: &str) -> Answer {
        let refusal = |status, id: &str| {
            coded(status, &format!("alerting.notifications.templates.{id}"), &format!("template: {id}"))
        };
        let stored = path.first().and_then(|name| self.notifications.templates.get(*name)).cloned();
        match (request.method.as_str(), path, stored) {
            ("GET", [], _) if self.notifications.templates.is_empty() => json::ok(Value::Null),
            ("GET", [], _) => json::ok(self.notifications.templates.values().map(|it| self.with_version(it)).collect()),
            ("GET", [_], stored) => json::ok(self.with_version(&stored.ok_or_else(|| refusal(404, "notFound"))?)),
            ("PUT", [name], stored) => {
                let sent = json::body(request)?;
                if let Some(stored) = &stored {
                    require_provenance(stored, provenance)?;
                    require_version(stored, text(&sent["version"]))?;
                }
                let mut content = text(&sent["template"]).trim().to_owned();
                let is_closed = content.matches("{{").count() == content.matches("}}").count();
                require(!content.is_empty() && is_closed, || refusal(400, "invalidFormat"))?;
                if !content.split("{{").skip(1).any(|action| action.trim_start().starts_with("define")) {
                    content = format!("{{{{ define {name:?} }}}}\n  {}\n{{{{ end }}}}", content.replace('\n', "\n  "));
                }
                let template = json!({"name": name, "template": content, "provenance": provenance});
                let reply = Reply::json(202, &self.with_version(&template));
                self.notifications.templates.insert((*name).to_owned(), template);
                Ok(reply)
            }
            ("DELETE", [name], stored) => {
                stored
                    .iter()
                    .try_for_each(|stored| require_version(stored, request.param("version").unwrap_or_default()))?;
                self.notifications.templates.remove(*name);
                Ok(Reply::empty(204))
            }
            _ => json::no_route(),
        }
    }
}
