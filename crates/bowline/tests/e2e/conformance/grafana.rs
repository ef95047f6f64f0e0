//! Grafana's three kinds as subjects. A person acts through the HTTP API, real or not.

use async_trait::async_trait;
use bowline_testbed::{
    background,
    cluster::{OperatorBuilder, Sandbox},
    grafana::{Grafana, Kind, PROMETHEUS, Profile, Quirks, TOKEN},
    random_name,
    server::Wire,
};
use serde_json::{Value, json};

use super::{Found, Promise, Subject, live, run, suite};
use crate::support::grafana::manifest;

suite!(rule, Stack::of(Kind::Rule, Profile::Cloud));
suite!(dashboard, Stack::of(Kind::Dashboard, Profile::Cloud));
suite!(slo, Stack::of(Kind::Slo, Profile::Cloud));
suite!(rule_on_12_1, Stack::of(Kind::Rule, Profile::V12_1).contrary());
suite!(dashboard_on_12_1, Stack::of(Kind::Dashboard, Profile::V12_1).contrary());
suite!(slo_on_a_contrary_stack, Stack::of(Kind::Slo, Profile::Cloud).contrary());

/// Tests of a rule and of a dashboard on one more release. Only Grafana Cloud has SLOs.
macro_rules! release {
    ($name:ident, $profile:ident) => {
        mod $name {
            use super::*;

            #[tokio::test]
            async fn a_rule_conforms() {
                conforms(Kind::Rule, Profile::$profile).await;
            }

            #[tokio::test]
            async fn a_dashboard_conforms() {
                conforms(Kind::Dashboard, Profile::$profile).await;
            }
        }
    };
}

release!(on_10_4, V10_4);
release!(on_11_1, V11_1);
release!(on_11_6, V11_6);
release!(on_12_4, V12_4);
release!(on_13, V13);

/// The life cycle, and with `BOWLINE_TEST_GRAFANA_THOROUGH` set every other promise too.
async fn conforms(kind: Kind, profile: Profile) {
    run(Promise::LifeCycle, &Stack::of(kind, profile)).await;
    if std::env::var_os("BOWLINE_TEST_GRAFANA_THOROUGH").is_some() {
        for promise in [Promise::Keeping, Promise::Conflicts, Promise::Crashes] {
            run(promise, &Stack::of(kind, profile).contrary()).await;
        }
    }
}

const RULES: &str = "/api/v1/provisioning/alert-rules";
const SLOS: &str = "/api/plugins/grafana-slo-app/resources/v1/slo";

pub(super) struct Stack {
    kind: Kind,
    /// The operator's door and the person's.
    doors: Option<(Grafana, Grafana)>,
    url: String,
    token: String,
    http: reqwest::Client,
    folder: String,
}

impl Stack {
    pub(super) fn of(kind: Kind, profile: Profile) -> Self {
        let folder = format!("bowline-test-{}", random_name(8));
        if let Some([url, token]) = live(["GRAFANA_CLOUD_URL", "GRAFANA_CLOUD_API_KEY"]) {
            background::init_tls();
            let url = url.trim().trim_end_matches('/').to_owned();
            return Self { kind, doors: None, url, token, http: reqwest::Client::new(), folder };
        }
        let grafana = Grafana::of(profile);
        let door = grafana.another_door();
        let (url, token) = (door.url(), TOKEN.to_owned());
        Self { kind, doors: Some((grafana, door)), url, token, http: background::http_client(), folder }
    }

    /// With the other setting of each quirk.
    fn contrary(self) -> Self {
        if let Some((grafana, _)) = &self.doors {
            grafana.with(|state| state.quirks = Quirks { slo_app: state.quirks.slo_app, ..Quirks::opposite() });
        }
        self
    }

    pub(super) async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Value {
        let mut request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.url));
        if let Some(body) = body {
            request = request.json(body);
        }
        self.send(method, path, request).await
    }

    /// A write that does not lock its object in the UI, unless `body` shows that it is locked.
    pub(super) async fn call_unlocked(&self, method: &str, path: &str, body: &Value) {
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.url)).json(body);
        let request =
            if body["provenance"] == "api" { request } else { request.header("x-disable-provenance", "true") };
        self.send(method, path, request).await;
    }

    async fn send(&self, method: &str, path: &str, request: reqwest::RequestBuilder) -> Value {
        let reply = request.bearer_auth(self.token.trim()).send().await.unwrap();
        let (status, text) = (reply.status(), reply.text().await.unwrap());
        assert!(status.is_success(), "{method} {path} gave {status}: {text}");
        serde_json::from_str(&text).unwrap_or_default()
    }

    fn path(&self, id: &str) -> String {
        match self.kind {
            Kind::Rule => format!("{RULES}/{id}"),
            Kind::Slo => format!("{SLOS}/{id}"),
            _ => format!("/api/dashboards/uid/{id}"),
        }
    }
}

#[async_trait(?Send)]
impl Subject for Stack {
    fn backend(&self) -> &'static str {
        "grafana"
    }

    fn wire(&self) -> Option<&Wire> {
        self.doors.as_ref().map(|(grafana, _)| grafana.wire())
    }

    fn is_marked(&self) -> bool {
        true
    }

    async fn connect(&self, _: &Sandbox, operator: OperatorBuilder) -> OperatorBuilder {
        let url = self.wire().map_or_else(|| self.url.clone(), Wire::url);
        operator.env("GRAFANA_CLOUD_URL", &url).env("GRAFANA_CLOUD_API_KEY", &self.token)
    }

    fn manifest(&self, name: &str, text: &str) -> Value {
        let mut manifest = manifest(self.kind, name, &format!("{name} {text}"));
        manifest["spec"]["folder"] = json!(self.folder);
        let [source] =
            live(["GRAFANA_DATASOURCE_UID"]).filter(|_| self.doors.is_none()).unwrap_or([PROMETHEUS.to_owned()]);
        for pointer in ["/spec/datasourceUid", "/spec/indicator/source"] {
            if let Some(field) = manifest.pointer_mut(pointer) {
                *field = json!(source);
            }
        }
        manifest
    }

    fn rival(&self, rival: &str, name: &str, id: &str, text: &str) -> Value {
        let mut manifest = self.manifest(name, text);
        manifest["metadata"]["name"] = json!(rival);
        manifest["spec"]["uid"] = json!(id);
        manifest
    }

    async fn find(&self, name: &str) -> Vec<Found> {
        let all = match self.kind {
            Kind::Rule => self.call("GET", RULES, None).await,
            Kind::Slo => self.call("GET", SLOS, None).await["slos"].take(),
            _ => self.call("GET", &format!("/api/search?type=dash-db&query={name}"), None).await,
        };
        let staying = all.as_array().into_iter().flatten().filter(|it| it["readOnly"]["status"]["type"] != "deleting");
        let found = |object: &Value| {
            let text = object[self.kind.title_field()].as_str()?.strip_prefix(name)?.strip_prefix(' ')?;
            Some(Found { id: object[self.kind.id_field()].as_str()?.to_owned(), text: text.to_owned() })
        };
        staying.filter_map(found).collect()
    }

    async fn edit(&self, id: &str, text: &str) {
        let mut stored = self.call("GET", &self.path(id), None).await;
        let object = if self.kind == Kind::Dashboard { &mut stored["dashboard"] } else { &mut stored };
        let title = &mut object[self.kind.title_field()];
        let (name, _) = title.as_str().and_then(|title| title.split_once(' ')).unwrap();
        *title = json!(format!("{name} {text}"));
        if self.kind == Kind::Dashboard {
            let save =
                json!({"dashboard": stored["dashboard"], "folderUid": stored["meta"]["folderUid"], "overwrite": true});
            self.call("POST", "/api/dashboards/db", Some(&save)).await;
        } else {
            self.call("PUT", &self.path(id), Some(&stored)).await;
        }
    }

    async fn delete(&self, id: &str) {
        self.call("DELETE", &self.path(id), None).await;
    }

    async fn clean_up(&self) {
        let hits = self.call("GET", &format!("/api/search?type=dash-folder&query={}", self.folder), None).await;
        for hit in hits.as_array().into_iter().flatten().filter(|hit| hit["title"] == self.folder) {
            self.call("DELETE", &format!("/api/folders/{}", hit["uid"].as_str().unwrap()), None).await;
        }
    }
}
