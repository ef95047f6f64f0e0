//! Grafana Cloud's SLO app, which answers 202 and does its work later.

use serde_json::{Value, json};

use super::{
    Answer, Kind, PROMETHEUS, SloOutcome, State,
    dashboards::Dashboard,
    json::{self, items, require, text},
};
use crate::server::{Reply, Request};

/// The label on every rule that the app generates.
pub(super) const UUID_LABEL: &str = "grafana_slo_uuid";
/// The uid of the folder "Grafana SLO".
pub(super) const HOME: &str = "grafana-slo";

pub(super) struct Slo {
    pub body: Value,
    pub status: &'static str,
    message: String,
    /// How many more reads show the work as unfinished.
    lag: usize,
}

impl Slo {
    pub fn shown(&self) -> Value {
        let mut shown = self.body.clone();
        shown["readOnly"] = json!({
            "status": {"type": self.status},
            "provenance": "api",
            "drillDownDashboardRef": {"UID": dashboard_uid(text(&self.body["uuid"]))},
        });
        if !self.message.is_empty() {
            shown["readOnly"]["status"]["message"] = json!(self.message);
        }
        shown
    }
}

fn dashboard_uid(uuid: &str) -> String {
    format!("grafana_slo_app-{uuid}")
}

fn error(code: u16, message: &str) -> Reply {
    Reply::json(code, &json!({"code": code, "error": message}))
}

/// Go's `omitempty`: nulls and empty arrays do not come back, but empty objects do.
fn omit_empty(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null() && field.as_array().is_none_or(|items| !items.is_empty()));
        fields.values_mut().for_each(omit_empty);
    }
}

impl State {
    pub(super) fn slo_api(&mut self, request: &Request, path: &[&str]) -> Answer {
        require(self.quirks.slo_app, || json::plain(404, "Plugin not found"))?;
        let ["resources", "v1", "slo", rest @ ..] = path else {
            return json::no_route();
        };
        if request.method == "GET" {
            self.advance_slos(false);
        }
        match (request.method.as_str(), rest) {
            ("GET", []) => {
                let all: Vec<_> = self.slos.values().map(|slo| self.served(slo)).collect();
                json::ok(json!({"slos": (!all.is_empty()).then_some(all)}))
            }
            ("POST", []) => self.create_slo(json::body(request)?),
            (_, [uuid]) if !self.slos.contains_key(*uuid) => Err(error(404, "SLO not found")),
            ("GET", [uuid]) => json::ok(self.served(&self.slos[*uuid])),
            ("PUT", [uuid]) => self.update_slo(uuid, json::body(request)?),
            ("DELETE", [uuid]) => {
                self.delete(Kind::Slo, uuid);
                Ok(Reply::empty(204))
            }
            _ => json::no_route(),
        }
    }

    fn served(&self, slo: &Slo) -> Value {
        let mut shown = slo.shown();
        if self.unverified.slo_without_status {
            json::remove(&mut shown["readOnly"], "status");
        }
        shown
    }

    pub(super) fn create_slo(&mut self, body: Value) -> Answer {
        let uuid = Some(text(&body["uuid"]))
            .filter(|uuid| !uuid.is_empty())
            .map_or_else(|| crate::random_name(21), str::to_owned);
        let plain = uuid.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        require(plain && json::is_uid(&dashboard_uid(&uuid)), || error(400, "invalid uuid"))?;
        require(!self.slos.contains_key(&uuid), || {
            error(self.quirks.duplicate_slo_status, "an SLO with this uuid already exists")
        })?;
        require(!self.at_quota(Kind::Slo, self.slos.len()), || error(403, "quota reached"))?;
        self.accept_slo(&uuid, body, "creating")?;
        Ok(Reply::json(202, &json!({"message": "SLO created", "uuid": uuid})))
    }

    pub(super) fn update_slo(&mut self, uuid: &str, body: Value) -> Answer {
        require(self.slos.get(uuid).is_some_and(|slo| slo.status != "deleting"), || error(404, "SLO not found"))?;
        self.accept_slo(uuid, body, "updating").map(|()| Reply::empty(202))
    }

    fn accept_slo(&mut self, uuid: &str, mut body: Value, status: &'static str) -> Result<(), Reply> {
        if let Some(complaint) = self.slo_complaint(&body) {
            return Err(error(400, complaint));
        }
        json::remove(&mut body, "readOnly");
        omit_empty(&mut body);
        body["uuid"] = json!(uuid);
        self.slos.insert(uuid.to_owned(), Slo { body, status, message: String::new(), lag: self.quirks.slo_lag });
        Ok(())
    }

    fn slo_complaint(&self, slo: &Value) -> Option<&'static str> {
        let objectives = items(&slo["objectives"]);
        let is_fraction =
            |objective: &Value| objective["value"].as_f64().is_some_and(|value| value > 0.0 && value < 1.0);
        let has_window = |objective: &Value| {
            let window = text(&objective["window"]);
            window.chars().filter(char::is_ascii_alphabetic).count() == 1
                && json::milliseconds(window) >= json::milliseconds("7d")
        };
        let kind = text(&slo["query"]["type"]);
        let query = &slo["query"][kind];
        let is_selector = |part: &str| {
            let metric = text(&query[part]["prometheusMetric"]);
            !metric.is_empty() && !metric.split('{').next().unwrap_or_default().contains(['(', '['])
        };
        let names_label = |label: &Value| json::is_label_name(text(&label["key"])) && label["value"].is_string();
        let (folder, destination) = (text(&slo["folder"]["uid"]), text(&slo["destinationDatasource"]["uid"]));
        let complaints = [
            ((1..=128).contains(&text(&slo["name"]).chars().count()), "name must have 1 to 128 characters"),
            (
                slo["description"].as_str().is_some_and(|it| it.chars().count() <= 1024),
                "description is required and may have 1024 characters",
            ),
            (!objectives.is_empty() && objectives.iter().all(is_fraction), "objective value must be between 0 and 1"),
            (objectives.iter().all(has_window), "objective window must have one unit and be at least 7d"),
            (query.is_object(), "query must have the field that its type names"),
            (
                kind != "ratio" || (is_selector("successMetric") && is_selector("totalMetric")),
                "a ratio needs two bare counter selectors",
            ),
            (
                kind != "freeform"
                    || ["$__rate_interval", "$__interval", "$__range"]
                        .iter()
                        .any(|it| text(&query["query"]).contains(it)),
                "query must use $__rate_interval",
            ),
            (
                slo["labels"].is_null()
                    || slo["labels"].as_array().is_some_and(|labels| labels.iter().all(names_label)),
                "invalid label",
            ),
            (folder.is_empty() || self.folders.contains_key(folder), "folder not found"),
            (destination.is_empty() || self.datasources.contains_key(destination), "destination datasource not found"),
        ];
        complaints.into_iter().find(|(holds, _)| !holds).map(|(_, complaint)| complaint)
    }

    /// Starts an SLO's deletion: what it generated goes at once, and it lingers.
    pub(super) fn retire_slo(&mut self, uuid: &str) -> bool {
        self.drop_generated(uuid);
        let slo = self.slos.get_mut(uuid).filter(|slo| slo.status != "deleting");
        slo.map(|slo| (slo.status, slo.lag) = ("deleting", self.quirks.slo_lag)).is_some()
    }

    /// Moves the app's background work on by one read, or to its end.
    pub(super) fn advance_slos(&mut self, to_the_end: bool) {
        for uuid in self.slos.keys().cloned().collect::<Vec<_>>() {
            let Some(slo) = self.slos.get_mut(&uuid) else {
                continue;
            };
            if slo.lag > 0 && !to_the_end {
                slo.lag -= 1;
                continue;
            }
            match (slo.status, &self.slo_outcome) {
                ("deleting", _) => drop(self.slos.remove(&uuid)),
                ("creating" | "updating", SloOutcome::Fail(message)) => {
                    (slo.status, slo.message) = ("error", message.clone())
                }
                ("creating" | "updating", SloOutcome::Succeed) => {
                    slo.status = if slo.status == "creating" { "created" } else { "updated" };
                    let body = slo.body.clone();
                    self.generate(&uuid, &body);
                }
                _ => {}
            }
        }
    }

    fn drop_generated(&mut self, uuid: &str) {
        self.dashboards.remove(&dashboard_uid(uuid));
        self.rules.retain(|_, rule| rule.body["labels"][UUID_LABEL] != uuid);
    }

    /// The generated objects inherit the SLO's labels and description, and so look like its maker's.
    fn generate(&mut self, uuid: &str, slo: &Value) {
        self.drop_generated(uuid);
        let folder = slo["folder"]["uid"].as_str().unwrap_or(HOME);
        if folder == HOME {
            // Refused from the second time on.
            let _ = self.create_folder(&json!({"uid": HOME, "title": "Grafana SLO"}));
        }
        let pairs = || items(&slo["labels"]).iter().map(|label| (text(&label["key"]), text(&label["value"])));
        let tags: Vec<_> = pairs().map(|(key, value)| format!("{key}={value}")).filter(|tag| tag.len() <= 50).collect();
        let spec = json!({"title": slo["name"], "description": slo["description"], "tags": tags, "schemaVersion": 39, "panels": []});
        let dashboard = Dashboard {
            folder: folder.to_owned(),
            spec,
            stored_as: "v0alpha1".to_owned(),
            generated: true,
            ..Dashboard::default()
        };
        // As in the app, a part that cannot be made (a folder gone, a quota) is left out.
        let _ = self.store_dashboard(&dashboard_uid(uuid), dashboard);
        let burns = ["fastBurn", "slowBurn"].into_iter().filter(|burn| slo["alerting"][burn].is_object());
        let wanted = self.quirks.slo_rules_in_grafana;
        for part in std::iter::once("sli").chain(burns).filter(|_| wanted) {
            let rule = json!({
                "uid": format!("{uuid}-{part}"),
                "title": format!("SLO {part} {uuid}"),
                "folderUID": folder,
                "ruleGroup": uuid,
                "labels": pairs().chain([(UUID_LABEL, uuid)]).collect::<Value>(),
                "annotations": {"description": slo["description"]},
                "record": (part == "sli").then(|| json!({"metric": "grafana_slo_sli_5m", "from": "A"})),
                "condition": "A",
                "noDataState": "OK",
                "execErrState": "Error",
                "data": [{"refId": "A", "datasourceUid": PROMETHEUS, "relativeTimeRange": {"from": 600, "to": 0}, "model": {"expr": "vector(1)"}}],
            });
            let _ = self.create_rule(&rule, "api");
        }
    }
}
