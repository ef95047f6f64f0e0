//! Authentication, routing, lists and the envelope.

use serde_json::{Value, json};

use super::refusal::{Refusal, Result, is_uuid};
use super::{Generation, Kind, State, access, alerting, channels, dashboards, pick, text};
use crate::server::{Backend, Reply, Request};

fn success(status: u16, data: Value) -> Reply {
    let mut envelope = json!({"status": "success"});
    envelope["data"] = data;
    Reply::json(status, &envelope)
}

impl Backend for State {
    fn handle(&mut self, request: &Request) -> Reply {
        let keyed = request.header("signoz-api-key") == Some(self.api_key.as_str());
        let path = request.path.strip_prefix(self.prefix.as_str()).unwrap_or("/");
        self.answer(request, path, keyed.then_some(Caller::Key))
    }
}

/// Who calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Key,
    /// An administrator who has signed in.
    Person,
}

impl State {
    pub(super) fn answer(&mut self, request: &Request, path: &str, caller: Option<Caller>) -> Reply {
        let newer = self.generation == Generation::Newer;
        let collection = Kind::ALL.into_iter().find_map(|kind| {
            let rest = path.strip_prefix(kind.route(self.generation))?;
            (rest.is_empty() || rest.starts_with('/')).then_some((kind, rest))
        });
        let link = access::LINKS.iter().find_map(|links| Some((links, path.strip_prefix(links.route)?)));
        let method = request.method.as_str();
        let listed_in_pages = newer && path == "/api/v3/rules";
        let removed = newer && method == "GET" && collection == Some((Kind::Rule, ""));

        if path == "/api/v1/version" {
            let version = if newer { "v0.156.0" } else { "v0.138.0" };
            return Reply::json(200, &json!({"version": version, "ee": "Y", "setupCompleted": true}));
        }
        if removed || (collection.is_none() && link.is_none() && !listed_in_pages) {
            return match (self.quirks.serves_ui, removed) {
                (true, _) => Reply::html(200, "SigNoz"),
                (false, true) => Reply::empty(405),
                (false, false) => Reply::text(404, "404 page not found\n"),
            };
        }
        let Some(caller) = caller else { return Refusal::new(401, "unauthenticated", "unauthenticated").reply() };
        let body = match request.json() {
            Ok(body @ Value::Object(_)) => body,
            _ if request.body.is_empty() => json!({}),
            _ if matches!(collection, Some((Kind::Rule | Kind::RoutePolicy, _))) => {
                return Refusal::new(500, "unknown", "unexpected end of JSON input").reply();
            }
            _ => return Refusal::invalid("request body contains invalid JSON").reply(),
        };
        let outcome = match (method, collection, link) {
            ("GET", Some((kind, "")), _) => Ok(self.list(kind, request)),
            ("POST", Some((kind, "")), _) => self.create(kind, &body),
            (_, Some((kind, rest)), _) => self.on_object(method, kind, rest.trim_start_matches('/'), &body, caller),
            ("POST", _, Some((links, ""))) => links.add(self, &body).map(|id| success(201, json!({"id": id}))),
            ("DELETE", _, Some((links, id))) => {
                links.remove(self, id.trim_start_matches('/')).map(|()| Reply::empty(204))
            }
            ("GET", None, None) => Ok(self.list(Kind::Rule, request)),
            _ => Ok(Reply::empty(405)),
        };
        outcome.unwrap_or_else(|refusal| refusal.reply())
    }

    fn on_object(&mut self, method: &str, kind: Kind, rest: &str, body: &Value, caller: Caller) -> Result<Reply> {
        let (id, action) = rest.split_once('/').unwrap_or((rest, ""));
        let id = if (kind, id) == (Kind::ServiceAccount, "me") { self.caller.clone() } else { id.to_owned() };
        match kind {
            _ if is_uuid(&id) => {}
            Kind::RoutePolicy => {}
            Kind::User => return Err(Refusal::new(500, "fatal", "An unexpected error occurred.")),
            _ => return Err(Refusal::invalid("id is not a valid uuid-v7")),
        }
        match (method, kind, action) {
            ("PUT" | "DELETE", Kind::Dashboard, "lock") => dashboards::lock(self, &id, method == "PUT")?,
            ("GET", _, "") => return Ok(success(200, self.view(kind, self.readable(kind, &id)?))),
            ("PUT", _, "") => {
                self.update(kind, &id, body)?;
                if matches!(kind, Kind::Dashboard | Kind::RoutePolicy) {
                    return Ok(success(200, self.fresh_view(kind, &id)?));
                }
            }
            ("DELETE", _, "") => self.delete(kind, &id, caller)?,
            _ => return Ok(Reply::empty(405)),
        }
        Ok(Reply::empty(204))
    }

    fn readable(&self, kind: Kind, id: &str) -> Result<&Value> {
        let row = self.row(kind, id)?;
        if row["legacy"] == true {
            return Err(Refusal::new(501, "unsupported", "the dashboard is in the legacy schema; migrate it first"));
        }
        Ok(row)
    }

    /// A row as a read gives it.
    fn view(&self, kind: Kind, row: &Value) -> Value {
        match kind {
            Kind::NotificationChannel => channels::view(self, row),
            Kind::User | Kind::ServiceAccount => access::with_roles(self, row),
            Kind::AuthDomain if self.withholds_credentials => {
                let mut view = row.clone();
                view["config"]["spec"]["clientSecret"] = json!("");
                view
            }
            _ => row.clone(),
        }
    }

    /// A row as the reply to a write gives it, which is not quite what a read will.
    fn fresh_view(&self, kind: Kind, id: &str) -> Result<Value> {
        let mut view = self.view(kind, self.row(kind, id)?);
        view["updatedAt"] = json!(text(&view["updatedAt"]).replace('Z', "123Z"));
        if kind == Kind::Rule {
            view["state"] = json!("");
            if let Some(Value::Array(thresholds)) = view.pointer_mut("/condition/thresholds/spec") {
                thresholds.sort_by_key(|threshold| threshold["target"].as_i64());
            }
        }
        Ok(view)
    }

    fn list(&self, kind: Kind, request: &Request) -> Reply {
        let newer = self.generation == Generation::Newer;
        let audit = "id createdAt updatedAt";
        let (field, most, fields) = match kind {
            Kind::Dashboard => ("dashboards", 200, "name locked source schemaVersion tags legacy"),
            Kind::Rule if newer => ("rules", 5000, "alert alertType ruleType state disabled labels"),
            Kind::NotificationChannel if newer => ("channels", 200, "name displayName"),
            _ => {
                let listed = |row| match kind {
                    Kind::User => pick(row, &format!("{audit} email displayName isRoot status")),
                    Kind::ServiceAccount => pick(row, &format!("{audit} name email status")),
                    Kind::Role => pick(row, &format!("{audit} name description type")),
                    _ => self.view(kind, row),
                };
                return success(200, self.all_rows(kind).map(listed).collect());
            }
        };
        let mut rows: Vec<_> = self.all_rows(kind).filter(|row| row["source"] != "system").collect();
        if request.param("sort") != Some("created_at") {
            rows.sort_by_key(|row| text(&row["updatedAt"]));
        }
        if request.param("order") != Some("asc") {
            rows.reverse();
        }
        let number = |name| request.param(name).and_then(|given| given.parse::<usize>().ok()).filter(|n| *n > 0);
        let summary = |row: &&Value| {
            let mut summary = pick(row, &format!("{audit} {fields}"));
            if kind == Kind::Dashboard {
                summary["spec"] = pick(&row["spec"], "display");
            }
            summary
        };
        let page = rows.iter().skip(number("offset").unwrap_or(0)).take(number("limit").unwrap_or(20).min(most));
        let page: Vec<_> = page.map(summary).collect();
        let total = if page.is_empty() { 0 } else { rows.len() };
        success(200, json!({field: page, "total": total}))
    }

    fn create(&mut self, kind: Kind, body: &Value) -> Result<Reply> {
        let row = self.accept(kind, body, None)?;
        let id = self.insert(kind, row);
        match kind {
            // Even a disabled rule is evaluated, until its first update.
            Kind::Rule => self.evaluated.push(id.clone()),
            Kind::SavedView | Kind::Role | Kind::User | Kind::ServiceAccount | Kind::AuthDomain => {
                return Ok(success(201, json!({"id": id})));
            }
            _ => {}
        }
        Ok(success(201, self.fresh_view(kind, &id)?))
    }

    fn update(&mut self, kind: Kind, id: &str, body: &Value) -> Result {
        let old = match self.readable(kind, id) {
            Err(_) if kind == Kind::RoutePolicy => return Err(Refusal::new(400, "not_found", "no such route policy")),
            old => old?.clone(),
        };
        let row = self.accept(kind, body, Some(&old))?;
        if kind == Kind::Rule {
            self.evaluated.retain(|running| running != id);
            self.evaluated.extend((row["disabled"] != true).then(|| id.to_owned()));
        }
        self.store(kind, id, row);
        Ok(())
    }

    /// The row to store for `body`: a new one, or the successor of `old`.
    fn accept(&mut self, kind: Kind, body: &Value, old: Option<&Value>) -> Result<Value> {
        match kind {
            Kind::Dashboard => dashboards::dashboard(self, body, old),
            Kind::SavedView => dashboards::saved_view(self, body, old),
            Kind::NotificationChannel => channels::channel(self, body, old),
            Kind::Rule => alerting::rule(self, body),
            Kind::RoutePolicy => alerting::route_policy(body),
            Kind::PlannedMaintenance => alerting::window(self, body),
            Kind::Role => access::role(self, body, old),
            Kind::User => access::user(self, body, old),
            Kind::ServiceAccount => access::service_account(self, body, old),
            Kind::AuthDomain => access::auth_domain(self, body, old),
        }
    }

    fn delete(&mut self, kind: Kind, id: &str, caller: Caller) -> Result {
        let mut row = match self.row(kind, id) {
            Err(_) if matches!(kind, Kind::PlannedMaintenance | Kind::RoutePolicy | Kind::AuthDomain) => return Ok(()),
            row => row?.clone(),
        };
        match kind {
            Kind::Dashboard => dashboards::unprotected(&row, "delete")?,
            Kind::NotificationChannel | Kind::Rule | Kind::PlannedMaintenance => alerting::unused(self, kind, &row)?,
            Kind::Role => access::role_unused(self, &row)?,
            Kind::User | Kind::ServiceAccount => {
                access::changeable(kind, &row)?;
                if kind == Kind::User && caller == Caller::Key && !self.quirks.keys_delete_users {
                    // The server looks for the caller among the users.
                    return Err(Refusal::absent(kind, &self.caller));
                }
                if id == self.caller {
                    self.api_key = crate::random_name(20);
                }
                row["status"] = json!("deleted");
                self.store(kind, id, row);
                return Ok(());
            }
            _ => {}
        }
        self.evaluated.retain(|running| running != id);
        self.remove(kind, id);
        Ok(())
    }
}
