//! A stand-in for Grafana 10 to 13 and Grafana Cloud, as unkind as the real ones.
//!
//! It was written from Grafana's source and documentation, not from a live server. A [`Profile`] has
//! the faults of one release; [`Quirks`] and [`Unverified`] have a switch for each point that the
//! sources leave open. A test acts on it as a person through the methods of [`Grafana`].

mod apis;
mod dashboards;
mod datasources;
mod folders;
mod health;
mod json;
mod notify;
mod organisations;
mod person;
mod profile;
mod quirks;
mod rule_groups;
mod rule_model;
mod rules;
mod search;
mod slos;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use notify::Notifications;
pub use organisations::Organisations;
pub use person::Kind;
pub use profile::{Profile, Role, Unverified};
pub use quirks::{Quirks, SloOutcome, Stack};
use serde_json::json;

use crate::server::{Backend, Reply, Request, StandIn};

/// A running stand-in.
pub type Grafana = StandIn<State>;

/// The token that a new stand-in accepts.
pub const TOKEN: &str = "glsa_standin_7f3a9c1e5b2d";

/// The uid of the Prometheus data source that a new stand-in has.
pub const PROMETHEUS: &str = "grafanacloud-prom";

/// The login of the person, and of the service account that has the tokens.
pub const PERSON: &str = "ann";
const ACCOUNT: &str = "sa-1-standin";

/// A refusal is a reply too; this lets `?` return it.
type Answer = Result<Reply, Reply>;

/// All that one Grafana organisation holds.
pub struct State {
    /// The major version: 11 has no `/apis`; 13 adds the stable versions there.
    pub version: u32,
    pub minor: u32,
    /// It is a Grafana Cloud stack, which enforces permissions on data sources.
    pub cloud: bool,
    /// The role of every token.
    pub role: Role,
    /// The feature toggles that are on.
    pub toggles: BTreeSet<String>,
    /// `enabled` under `[recording_rules]`, which Grafana reports from 12.1.
    pub recording_rules: bool,
    pub quirks: Quirks,
    pub unverified: Unverified,
    pub stack: Stack,
    /// The service account tokens that are accepted.
    pub tokens: BTreeSet<String>,
    pub notifications: Notifications,
    /// The most objects of a kind that the organisation may have.
    pub quota: BTreeMap<Kind, usize>,
    /// What the SLO app makes of changes that it has accepted.
    pub slo_outcome: SloOutcome,
    folders: BTreeMap<String, folders::Folder>,
    dashboards: BTreeMap<String, dashboards::Dashboard>,
    rules: BTreeMap<String, rules::Rule>,
    slos: BTreeMap<String, slos::Slo>,
    datasources: BTreeMap<String, datasources::Datasource>,
    verdicts: BTreeMap<String, health::Verdict>,
    /// The uids of the rules that are firing.
    pub firing: BTreeSet<String>,
    deleted: Vec<(Kind, String)>,
    /// Whose call is being answered. A person is an administrator.
    caller: Role,
    author: &'static str,
    /// What each group PUT under way found in its group when it began.
    first_lists: BTreeMap<rule_groups::Key, BTreeMap<String, rules::Rule>>,
    serial: u64,
}

impl Default for State {
    fn default() -> Self {
        let prometheus = datasources::Datasource::new(1, "prometheus");
        Self {
            version: 13,
            minor: 3,
            cloud: true,
            role: Role::Editor,
            toggles: BTreeSet::new(),
            recording_rules: true,
            quirks: Quirks::default(),
            unverified: Unverified::default(),
            stack: Stack::Awake,
            tokens: [TOKEN.to_owned()].into(),
            notifications: Notifications::default(),
            quota: BTreeMap::new(),
            slo_outcome: SloOutcome::Succeed,
            folders: BTreeMap::new(),
            dashboards: BTreeMap::new(),
            rules: BTreeMap::new(),
            slos: BTreeMap::new(),
            datasources: [(PROMETHEUS.to_owned(), prometheus)].into(),
            verdicts: BTreeMap::new(),
            deleted: Vec::new(),
            caller: Role::Admin,
            author: PERSON,
            firing: BTreeSet::new(),
            first_lists: BTreeMap::new(),
            serial: 1,
        }
    }
}

impl Backend for State {
    fn handle(&mut self, request: &Request) -> Reply {
        if let Some(reply) = self.gateway(request) {
            return reply;
        }
        let token = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        let open = matches!(request.path.as_str(), "/api/health" | "/login");
        if !open && !token.is_some_and(|token| self.tokens.contains(token)) {
            return json::coded(401, "api-key.invalid", "Invalid API key");
        }
        (self.caller, self.author) = (self.role, ACCOUNT);
        let reply = self.route(self.without_ignored_fields(request).as_ref().unwrap_or(request));
        (self.caller, self.author) = (Role::Admin, PERSON);
        reply
    }

    fn arrive(&mut self, request: &Request) {
        self.begin_group_put(request);
    }
}

impl State {
    /// What Grafana Cloud's gateway says in place of a stack that is not running.
    fn gateway(&mut self, request: &Request) -> Option<Reply> {
        let loading = "Your instance is loading, and will be ready shortly.";
        match self.stack {
            Stack::Awake => None,
            Stack::Sleeping(calls) => {
                self.stack = if calls > 1 { Stack::Sleeping(calls - 1) } else { Stack::Awake };
                Some(if self.quirks.loading_is_json {
                    Reply::json(503, &json!({"code": "Loading", "message": loading}))
                } else {
                    Reply::html(503, loading)
                })
            }
            Stack::Paused if request.path == "/login" && request.param("disableAutoLogin") == Some("true") => {
                self.stack = Stack::Sleeping(2);
                Some(Reply::html(503, loading))
            }
            Stack::Paused | Stack::Unknown => {
                let message = "The instance URL was not recognised. Check it and try again.";
                Some(Reply::json(404, &json!({"code": "NotFound", "message": message})))
            }
        }
    }

    fn route(&mut self, request: &Request) -> Reply {
        let segments = request.segments();
        let path: Vec<_> = segments.iter().map(String::as_str).collect();
        let answer = match (request.method.as_str(), path.as_slice()) {
            ("GET", ["login"]) => Ok(Reply::html(200, "Welcome to Grafana")),
            ("GET", ["api", "login", "ping"]) => json::ok(json!({"message": "Logged in"})),
            ("GET", ["api", "health"]) => {
                json::ok(json!({"database": "ok", "version": self.release(), "commit": "0000000"}))
            }
            ("GET", ["api", "frontend", "settings"]) => json::ok(self.frontend_settings()),
            ("GET", ["api", "org"]) => json::ok(json!({"id": 1, "name": "Main Org."})),
            ("GET", ["api", "search"]) => self.search(request),
            ("GET", ["api", "prometheus", "grafana", "api", "v1", "rules"]) => self.rule_health(request),
            ("GET", ["api", "ruler", "grafana", "api", "v1", "rule", uid]) if self.version >= 11 => {
                self.ruler_rule(uid)
            }
            ("GET", ["api", "datasources", rest @ ..]) => self.datasource_api(request, rest),
            (_, ["api", "folders", rest @ ..]) => self.folder_api(request, rest),
            (_, ["api", "dashboards", rest @ ..]) => self.dashboard_api(request, rest),
            (_, ["api", "v1", "provisioning", rest @ ..]) => self.provisioning_api(request, rest),
            (_, ["api", "alertmanager", "grafana", "api", "v2", rest @ ..]) => self.silence_api(request, rest),
            (_, ["api", "plugins", "grafana-slo-app", rest @ ..]) => self.slo_api(request, rest),
            (_, ["apis", rest @ ..]) if self.version >= 12 => self.kubernetes_api(request, rest),
            (_, ["api", ..]) => json::no_route(),
            _ => Err(Reply::html(404, "Page not found")),
        };
        answer.unwrap_or_else(|refusal| refusal)
    }

    fn release(&self) -> String {
        format!("{}.{}.0{}", self.version, self.minor, if self.cloud { "-17251834919" } else { "" })
    }

    fn frontend_settings(&self) -> serde_json::Value {
        let mut settings = json!({
            "buildInfo": {"version": self.release()},
            "minRefreshInterval": format!("{}s", self.quirks.min_refresh),
            "featureToggles": self.toggles.iter().map(|name| (name.clone(), true.into())).collect::<serde_json::Map<_, _>>(),
            "unifiedAlerting": {"minInterval": "10s"},
            "apps": {},
        });
        if self.since(12, 1) {
            settings["unifiedAlerting"]["recordingRulesEnabled"] = json!(self.recording_rules);
        }
        if self.version >= 12 {
            settings["namespace"] = json!(self.quirks.namespace);
        }
        if self.quirks.slo_app {
            settings["apps"]["grafana-slo-app"] = json!({"id": "grafana-slo-app"});
        }
        settings
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn at_quota(&self, kind: Kind, used: usize) -> bool {
        self.quota.get(&kind).is_some_and(|limit| used >= *limit)
    }
}
