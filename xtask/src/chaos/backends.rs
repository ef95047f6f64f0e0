//! The three stand-ins behind one face, and the manifests of the six kinds in play.

use bowline_testbed::{
    fleet_management::{Behaviour, FleetManagement},
    grafana::{self, Grafana, Organisations},
    prometheus_operator,
    server::{Backend, Reply, Request, StandIn},
    signoz::{self, Generation, SigNoz, samples},
};
use serde_json::{Value, json};

use super::model::{Model, Resource, Role, SITES};

/// The id, or the name, of the object that a person made of each kind.
pub const FOREIGN: &str = "foreign";
/// What the ids of contested objects start with.
pub const CONTESTED: &str = "contested";
/// The label of the objects that sources select.
pub const DERIVE: &str = "derive";
/// The token of another organisation of the same Grafana.
pub const OTHER_TOKEN: &str = "glsa_another_organisation";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    Grafana,
    SigNoz,
    FleetManagement,
}

/// Between them they have every way of naming an object: by an id that we choose, by a unique
/// name, and by an id of the server's under a name that it lets repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Dashboard,
    AlertRule,
    Slo,
    SigNozDashboard,
    SigNozRule,
    Pipeline,
}

enum Home {
    Grafana(grafana::Kind),
    SigNoz(signoz::Kind),
    FleetManagement,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Dashboard, Self::AlertRule, Self::Slo, Self::SigNozDashboard, Self::SigNozRule, Self::Pipeline];

    fn home(self) -> Home {
        match self {
            Self::Dashboard => Home::Grafana(grafana::Kind::Dashboard),
            Self::AlertRule => Home::Grafana(grafana::Kind::Rule),
            Self::Slo => Home::Grafana(grafana::Kind::Slo),
            Self::SigNozDashboard => Home::SigNoz(signoz::Kind::Dashboard),
            Self::SigNozRule => Home::SigNoz(signoz::Kind::Rule),
            Self::Pipeline => Home::FleetManagement,
        }
    }

    pub fn server(self) -> Server {
        match self.home() {
            Home::Grafana(_) => Server::Grafana,
            Home::SigNoz(_) => Server::SigNoz,
            Home::FleetManagement => Server::FleetManagement,
        }
    }

    /// Its API version and its name in Kubernetes.
    pub fn names(self) -> (&'static str, &'static str) {
        let grafana = "monitoring.grafana-operator.io/v1alpha1";
        match self {
            Self::Dashboard => (grafana, "GrafanaDashboard"),
            Self::AlertRule => (grafana, "GrafanaAlertRule"),
            Self::Slo => (grafana, "GrafanaSLO"),
            Self::SigNozDashboard => (samples::API_VERSION, "Dashboard"),
            Self::SigNozRule => (samples::API_VERSION, "Rule"),
            Self::Pipeline => ("fleetmanagement.grafana.com/v1alpha1", "Pipeline"),
        }
    }

    /// Whether its resources can play `role`.
    pub fn suits(self, role: Role) -> bool {
        match role {
            Role::Plain | Role::Keeper | Role::Ballast => true,
            Role::Derived => matches!(self, Self::Dashboard | Self::AlertRule),
            Role::Contender(_) => !matches!(self, Self::Slo | Self::SigNozRule),
            // SigNoz's kinds adopt an unmarked object, and cannot move.
            Role::Mover | Role::Squatter => matches!(self, Self::Dashboard | Self::AlertRule | Self::Pipeline),
        }
    }
}

impl Resource {
    /// The API version and the kind of its manifest.
    pub fn names(&self) -> (&'static str, &'static str) {
        match (self.role, self.kind) {
            (Role::Derived, Kind::Dashboard) => ("v1", "ConfigMap"),
            (Role::Derived, _) => (prometheus_operator::API_VERSION, "PrometheusRule"),
            _ => self.kind.names(),
        }
    }

    /// The object that a source derives it from.
    fn origin(&self) -> Value {
        let mut manifest = match self.kind {
            Kind::Dashboard => prometheus_operator::dashboard(&self.name, &json!({"title": self.title()})),
            _ => prometheus_operator::rules(
                &self.name,
                &[json!({"alert": self.title(), "expr": format!("up == {}", self.moves)})],
            ),
        };
        manifest["metadata"]["namespace"] = json!(self.namespace);
        manifest["metadata"]["labels"][DERIVE] = json!("yes");
        manifest
    }

    pub fn manifest(&self) -> Value {
        let (title, site) = (self.title(), SITES[self.site]);
        let id = match self.role {
            Role::Derived => return self.origin(),
            Role::Plain | Role::Keeper | Role::Ballast => None,
            Role::Mover => Some(format!("moved_{}_{}", self.number, self.moves)),
            Role::Contender(slot) => Some(format!("{CONTESTED}{slot}")),
            Role::Squatter => Some(FOREIGN.to_owned()),
        };
        let name = id.clone().unwrap_or_else(|| format!("{site}{}", self.name));
        // Both clusters have namespaces of the same names, and so share these folders.
        let folder = &self.namespace;
        let mut spec = match self.kind {
            Kind::Dashboard => json!({"uid": id, "folder": folder, "json": json!({"title": title}).to_string()}),
            Kind::AlertRule => {
                json!({"uid": id, "folder": folder, "title": title, "datasourceUid": grafana::PROMETHEUS, "expr": "up == 0"})
            }
            Kind::Slo => {
                let params = json!({"good": "requests_total{ok=\"true\"}", "total": "requests_total"});
                json!({"title": title, "target": 99, "indicator": {"type": "ratio", "source": grafana::PROMETHEUS, "params": params}})
            }
            Kind::SigNozDashboard => signoz_spec(signoz::Kind::Dashboard, &name, &title),
            Kind::SigNozRule => signoz_spec(signoz::Kind::Rule, &title, &title),
            Kind::Pipeline => json!({"name": name, "contents": "logging {}", "matchers": [format!("title={title}")]}),
        };
        if self.own_connection && self.kind.server() == Server::Grafana {
            spec["connectionRef"] = json!({"name": "grafana"});
        }
        spec["reclaimPolicy"] = json!(if self.orphan { "Orphan" } else { "Delete" });
        spec.as_object_mut().into_iter().for_each(|spec| spec.retain(|_, value| !value.is_null()));
        let (api_version, kind) = self.kind.names();
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": self.namespace, "name": self.name}, "spec": spec})
    }
}

fn signoz_spec(kind: signoz::Kind, name: &str, title: &str) -> Value {
    samples::manifest(kind, name, samples::Form::Json, &samples::body(kind, name, title))["spec"].take()
}

/// An object in a backend.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub kind: Kind,
    pub id: String,
    pub title: String,
    pub body: Value,
}

#[derive(Clone)]
pub struct Backends {
    grafana: Grafana,
    /// Where a slip can lead: another Grafana, and another organisation of this one.
    pub wrong: [Grafana; 2],
    organisations: StandIn<Organisations>,
    signoz: SigNoz,
    stack: FleetManagement,
}

impl Backends {
    pub fn start() -> Self {
        // The rate limit is three calls a second, and would be all that the run was about.
        let stack = FleetManagement::start_with(Behaviour { rate: None, ..Behaviour::default() });
        let (grafana, wrong) = (Grafana::cloud(), [Grafana::cloud(), Grafana::cloud()]);
        let organisations = Organisations::serve(&[(&grafana, grafana::TOKEN), (&wrong[1], OTHER_TOKEN)]);
        wrong[0].drop_bodies();
        Self { grafana, wrong, organisations, signoz: SigNoz::of(Generation::Older), stack }
    }

    /// Has `server` answer a request.
    pub fn forward(&self, server: Server, request: &Request) -> Reply {
        match server {
            Server::Grafana => self.organisations.with(|server| {
                server.arrive(request);
                server.handle(request)
            }),
            Server::SigNoz => self.signoz.with(|state| state.handle(request)),
            Server::FleetManagement => self.stack.server().with(|state| state.handle(request)),
        }
    }

    pub fn is_write(&self, server: Server, request: &Request) -> bool {
        match server {
            Server::FleetManagement => self.stack.server().with(|state| state.is_write(request)),
            Server::Grafana | Server::SigNoz => request.method != "GET",
        }
    }

    pub fn list(&self, kind: Kind) -> Vec<Stored> {
        self.list_with(&self.grafana, kind)
    }

    /// What slips have left in the wrong Grafanas.
    pub fn misplaced(&self) -> Vec<Stored> {
        let kinds = Kind::ALL.into_iter().filter(|kind| kind.server() == Server::Grafana);
        kinds.flat_map(|kind| self.wrong.iter().flat_map(move |wrong| self.list_with(wrong, kind))).collect()
    }

    /// Puts a dashboard or an alert rule back as it was, unless its folder is gone.
    pub fn put_back(&self, object: &Stored) -> bool {
        let folder = ["folderUid", "folderUID"].iter().find_map(|field| object.body[field].as_str());
        let has_folder = folder.is_some_and(|uid| self.grafana.get(grafana::Kind::Folder, uid).is_some());
        if let (Home::Grafana(kind), true) = (object.kind.home(), has_folder) {
            self.grafana.seed(kind, object.body.clone());
        }
        has_folder
    }

    fn list_with(&self, grafana: &Grafana, kind: Kind) -> Vec<Stored> {
        let (bodies, id, title) = match kind.home() {
            Home::Grafana(kind) => (grafana.all(kind), kind.id_field(), format!("/{}", kind.title_field())),
            Home::SigNoz(kind) => {
                (self.signoz.rows(kind), "id", samples::text_field(kind).unwrap_or_default().to_owned())
            }
            Home::FleetManagement => (self.stack.pipelines(), "name", "/matchers/0".to_owned()),
        };
        let stored = |body: Value| {
            let title = body.pointer(&title).and_then(Value::as_str).unwrap_or_default();
            let title = title.trim_start_matches("title=").trim_matches('"').to_owned();
            Stored { kind, id: body[id].as_str().unwrap_or_default().to_owned(), title, body }
        };
        bodies.into_iter().map(stored).collect()
    }

    /// Makes one object of each kind, as a person would have.
    pub fn plant(&self, model: &mut Model) {
        let folder = self.grafana.seed(grafana::Kind::Folder, json!({"title": super::site::ANCHOR}));
        self.grafana.seed(grafana::Kind::Dashboard, json!({"uid": FOREIGN, "title": FOREIGN, "folderUid": folder}));
        let query = json!({"refId": "A", "datasourceUid": grafana::PROMETHEUS, "relativeTimeRange": {"from": 600, "to": 0}, "model": {"expr": "up"}});
        let rule = json!({
            "uid": FOREIGN, "title": FOREIGN, "folderUID": folder, "ruleGroup": format!("{}-1m", super::site::ANCHOR),
            "condition": "A", "data": [query], "noDataState": "OK", "execErrState": "OK",
        });
        self.grafana.seed(grafana::Kind::Rule, rule);
        let slo = json!({
            "uuid": FOREIGN, "name": FOREIGN, "description": FOREIGN, "objectives": [{"value": 0.99, "window": "28d"}],
            "query": {"type": "freeform", "freeform": {"query": "avg(rate(up[$__rate_interval]))"}},
            "destinationDatasource": {"uid": grafana::PROMETHEUS},
        });
        self.grafana.seed(grafana::Kind::Slo, slo);
        for kind in [signoz::Kind::Dashboard, signoz::Kind::Rule] {
            self.ask_signoz("POST", kind, "", &samples::body(kind, FOREIGN, FOREIGN));
        }
        self.stack.put_pipeline(json!({"name": FOREIGN, "contents": "logging {}", "matchers": ["title=foreign"]}));
        model.foreign = Kind::ALL.into_iter().flat_map(|kind| self.list(kind)).collect();
        assert_eq!(model.foreign.len(), Kind::ALL.len(), "a person has one object of each kind");
    }

    /// Whether the outcome of [`Self::retitle`] is certain. A SigNoz description decides nothing,
    /// so a change of it between a write and its read-back passes for the server's own tidying.
    pub fn may_retitle(&self, object: &Stored) -> bool {
        let Home::SigNoz(kind) = object.kind.home() else { return true };
        let written = self.signoz.with(|state| state.row_mut(kind, &object.id)?["updatedAt"].as_str()?.parse().ok());
        written.is_some_and(|written| jiff::Timestamp::now().duration_since(written).as_secs() >= 2)
    }

    /// Changes an object's title in the backend's UI.
    pub fn retitle(&self, object: &Stored, title: &str) {
        match object.kind.home() {
            Home::Grafana(kind) => self.grafana.edit(kind, &object.id, |body| body[kind.title_field()] = json!(title)),
            Home::FleetManagement => {
                self.stack.edit_pipeline(&object.id, |body| body["matchers"] = json!([format!("title={title}")]))
            }
            Home::SigNoz(kind) => self.signoz.with(|state| {
                if let Some(row) = state.row_mut(kind, &object.id) {
                    row.pointer_mut(samples::text_field(kind).unwrap_or_default())
                        .into_iter()
                        .for_each(|text| *text = json!(title));
                    row["updatedAt"] = json!(jiff::Timestamp::now());
                }
            }),
        }
    }

    /// Deletes an object in the backend's UI.
    pub fn remove(&self, object: &Stored) {
        match object.kind.home() {
            Home::Grafana(kind) => self.grafana.remove(kind, &object.id),
            Home::SigNoz(kind) => self.ask_signoz("DELETE", kind, &format!("/{}", object.id), &Value::Null),
            Home::FleetManagement => self.stack.delete_pipeline(&object.id),
        }
    }

    /// "Save as" in Grafana, which copies the mark. Gives the copy.
    pub fn copy(&self, object: &Stored) -> Option<Stored> {
        let Home::Grafana(kind) = object.kind.home() else { return None };
        let id = self.grafana.save_as(kind, &object.id);
        self.list(object.kind).into_iter().find(|stored| stored.id == id)
    }

    fn ask_signoz(&self, method: &str, kind: signoz::Kind, suffix: &str, body: &Value) {
        let request = Request::new(method, &format!("{}{suffix}", kind.route(Generation::Older)));
        let request = request.with_header("signoz-api-key", signoz::API_KEY);
        let reply = self.forward(Server::SigNoz, &if body.is_null() { request } else { request.with_json(body) });
        assert!(reply.status < 300, "SigNoz answered {}: {}", reply.status, reply.value());
    }
}
