//! The backends of the upgrade test, behind one HTTP proxy.
//!
//! Statuses and the ledger hold and hash a server's address, so it must be the same in every run.
//! The proxy gives each stand-in a fixed name.

use bowline_testbed::{
    cluster::OperatorBuilder,
    fleet_management::FleetManagement,
    grafana::Grafana,
    server::{Backend, Reply, Request, StandIn, When},
    signoz::{Generation, SigNoz},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const GRAFANA: &str = "grafana.test";
/// A second Grafana, which only a namespace's own Connection can reach.
pub const TEAM_GRAFANA: &str = "team-grafana.test";
pub const SIGNOZ: &str = "signoz.test";
/// Bowline sends its password over plain HTTP only to loopback.
pub const FLEET_MANAGEMENT: &str = "localhost";

pub const COLLECTOR: &str = "checkout-db-1";

/// The headers that a replay needs.
const HEADERS: [&str; 5] =
    ["authorization", "signoz-api-key", "content-type", "connect-protocol-version", "x-disable-provenance"];

/// A request that asked for a change, and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub host: String,
    pub method: String,
    pub path: String,
    query: Vec<(String, String)>,
    headers: Vec<(String, String)>,
    pub body: Value,
    status: u16,
}

#[derive(Clone)]
pub struct Backends {
    pub grafana: Grafana,
    pub team_grafana: Grafana,
    pub signoz: SigNoz,
    pub stack: FleetManagement,
}

pub struct Proxy {
    backends: Backends,
    /// In the order in which they took effect.
    pub writes: Vec<Write>,
    /// A host that answers only 503.
    pub down: Option<&'static str>,
}

impl Backends {
    /// The servers as they were before any operator called them.
    pub fn start() -> Self {
        let (signoz, stack) = (SigNoz::of(Generation::Newer), FleetManagement::start());
        signoz.with(|state| state.id_prefix = 1);
        stack.register(COLLECTOR, &[("collector.os", "linux")]);
        Self { grafana: Grafana::cloud(), team_grafana: Grafana::cloud(), signoz, stack }
    }

    pub fn proxy(&self) -> StandIn<Proxy> {
        StandIn::start(Proxy { backends: self.clone(), writes: Vec::new(), down: None })
    }

    /// Gives an operator a short interval and the default connections, by way of `proxy`.
    pub fn connect(&self, operator: OperatorBuilder, proxy: &StandIn<Proxy>) -> OperatorBuilder {
        operator
            .envs(self.grafana.env())
            .envs(self.stack.env())
            .env("GRAFANA_CLOUD_URL", &format!("http://{GRAFANA}"))
            .env("FLEET_MANAGEMENT_BASE_URL", &format!("http://{FLEET_MANAGEMENT}"))
            .flag("enable-collector-controller", "true")
            .flag("default-resources-interval", "2s")
            .env("HTTP_PROXY", &proxy.url())
            .env("NO_PROXY", "127.0.0.1")
    }

    /// Brings the servers to where these writes left them.
    pub fn replay(&self, writes: &[Write]) {
        for write in writes {
            let mut request = Request { query: write.query.clone(), ..Request::new(&write.method, &write.path) };
            if !write.body.is_null() {
                request = request.with_json(&write.body);
            }
            for (name, value) in &write.headers {
                request = request.with_header(HEADERS.into_iter().find(|known| known == name).unwrap(), value);
            }
            let (reply, _) = self.answer(&write.host, &request);
            assert_eq!(reply.status, write.status, "{write:?} now gets {}", reply.value());
        }
        // The SLO app does its work as it is polled.
        for _ in 0..5 {
            self.grafana.api("GET", "/api/plugins/grafana-slo-app/resources/v1/slo", Value::Null);
        }
    }

    /// The reply, and whether the request was a write.
    fn answer(&self, host: &str, request: &Request) -> (Reply, bool) {
        fn ask<B: Backend>(server: &StandIn<B>, request: &Request) -> (Reply, bool) {
            server.with(|backend| (backend.handle(request), backend.is_write(request)))
        }
        match host {
            GRAFANA => ask(&self.grafana, request),
            TEAM_GRAFANA => ask(&self.team_grafana, request),
            SIGNOZ => ask(&self.signoz, request),
            FLEET_MANAGEMENT => ask(self.stack.server(), request),
            _ => (Reply::text(502, "no such host"), true),
        }
    }
}

impl Backend for Proxy {
    fn handle(&mut self, request: &Request) -> Reply {
        let host = request.header("host").unwrap_or_default();
        if self.down == Some(host) {
            return Reply::text(503, "down for maintenance");
        }
        let (reply, is_write) = self.backends.answer(host, request);
        if is_write {
            let header = |name: &str| Some((name.to_owned(), request.header(name)?.to_owned()));
            self.writes.push(Write {
                host: host.to_owned(),
                method: request.method.clone(),
                path: request.path.clone(),
                query: request.query.clone(),
                headers: HEADERS.into_iter().filter_map(header).collect(),
                body: request.json().unwrap_or_default(),
                status: reply.status,
            });
        }
        reply
    }
}

/// Lets three intervals pass.
pub async fn drift_checks(proxy: &StandIn<Proxy>) {
    proxy.more_calls(&When::call("POST", "/ListPipelines"), 3).await;
}
