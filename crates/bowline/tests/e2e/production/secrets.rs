//! No credential reaches anything that the operator shows.
//!
//! Every place that takes a credential gets one with [`MARKER`] in it. All backends then run at
//! debug level through success, drift, servers that repeat what they were sent, and deletion.

use bowline_testbed::{
    cluster::{Object, Operator, Sandbox},
    fleet_management::{self, FleetManagement},
    grafana::{self, Grafana},
    server::{Fault, Reply, Request, StandIn, When, Wire},
    signoz::{
        self, Generation, SigNoz,
        samples::{self, Form},
    },
};
use k8s_openapi::ByteString;
use serde_json::{Value, json};

use super::{connection, dashboard, pipeline, scrape, using, with_open_metrics};
use crate::support;

const MARKER: &str = "pl4nted";
const GRAFANA_DEFAULT: &str = "glsa_pl4nted_default";
const GRAFANA_TEAM: &str = "glsa_pl4nted_team";
const STACK_PASSWORD: &str = "glc_pl4nted_stack";
const SIGNOZ_KEY: &str = "pl4nted/signoz+key=";
const WEBHOOK_URL: &str = "http://127.0.0.1:9/hooks/pl4nted";
const CLIENT_SECRET: &str = "pl4nted \"client\" secret";
const INLINE_SECRET: &str = "pl4nted-inline";
const SOURCE_TOKEN: &str = "pl4nted-source";
/// What servers say beside a credential. Finding it shows that their words are in the search.
const ECHO: &str = "you sent";

fn base64(text: &str) -> String {
    json!(ByteString(text.into())).as_str().unwrap().to_owned()
}

fn basic_auth() -> String {
    base64(&format!("{}:{STACK_PASSWORD}", fleet_management::USERNAME))
}

/// A refusal that each backend's client would quote.
fn echo(status: u16, secrets: &[&str]) -> Reply {
    let message = format!("{ECHO} {}", secrets.join(" and "));
    let error = json!({"type": "invalid-input", "code": "invalid_input", "message": message});
    Reply::json(status, &json!({"status": "error", "code": "invalid_argument", "message": message, "error": error}))
}

fn signoz_resource(kind: signoz::Kind, name: &str, secret_at: &str, key: Option<&str>) -> Value {
    let mut body = samples::body(kind, name, "text");
    let Some(key) = key else {
        body["config"]["spec"][secret_at] = INLINE_SECRET.into();
        return samples::manifest(kind, name, Form::Typed, &body);
    };
    body["config"]["spec"].as_object_mut().unwrap().remove(secret_at);
    let mut manifest = samples::manifest(kind, name, Form::Typed, &body);
    let from = json!({"secretKeyRef": {"name": "values", "key": key}});
    manifest["spec"]["valuesFrom"] = json!([{"path": format!("config.spec.{secret_at}"), "valueFrom": from}]);
    manifest
}

/// Grafana hides the password, and gives the URL and the user name back in clear.
fn contact_point() -> Value {
    let from = |path, key| json!({"path": path, "valueFrom": {"secretKeyRef": {"name": "values", "key": key}}});
    let values = [from("url", "url"), from("username", "client")];
    let integration = json!({"type": "webhook", "settings": {"password": INLINE_SECRET}, "valuesFrom": values});
    json!({
        "apiVersion": "monitoring.grafana-operator.io/v1alpha1", "kind": "GrafanaContactPoint",
        "metadata": {"name": "pager"}, "spec": {"name": "pager", "integrations": [integration]},
    })
}

fn external_sync(name: &str, mut source: Value) -> Value {
    source["secretRef"] = json!({"name": name});
    json!({
        "apiVersion": "fleetmanagement.grafana.com/v1alpha1",
        "kind": "ExternalAttributeSync",
        "metadata": {"name": name},
        "spec": {
            "source": source, "schedule": "1h", "selector": {"matchers": ["env=test"]},
            "mapping": {"collectorIDField": "id", "attributeFields": {"rack": "rack"}},
        },
    })
}

/// Resources whose credential is unusable, each in another way.
async fn broken(sandbox: &Sandbox, source: &Wire, closed: &Wire) -> Vec<Object> {
    let address = closed.address();
    sandbox.secret("http", &[("bearer-token", SOURCE_TOKEN), ("ca.crt", source.ca_pem().unwrap())]).await;
    let mut manifests = vec![external_sync("http", json!({"kind": "HTTP", "http": {"url": source.url()}}))];
    for (name, driver, dsn) in [
        ("postgres", "postgres", format!("postgres://reader:pl4nted@{address}/db")),
        ("mysql", "mysql", format!("reader:pl4nted@tcp({address})/db")),
        ("garbled", "postgres", format!("host=127.0.0.1 port={} password='pl4nted", address.port())),
    ] {
        sandbox.secret(name, &[("dsn", &dsn)]).await;
        manifests.push(external_sync(name, json!({"kind": "SQL", "sql": {"driver": driver, "query": "SELECT 1"}})));
    }
    sandbox
        .secret("odd", &[("token", "pl4nted\nsecond-line"), ("url", &format!("http://admin:pl4nted@{address}"))])
        .await;
    let mut password_in_url = connection("Connection", "password-in-url", "", "team");
    password_in_url["spec"]["endpoint"] = json!({"valueFrom": {"secretKeyRef": {"name": "odd", "key": "url"}}});
    manifests.extend([password_in_url, connection("Connection", "two-lines", &closed.url(), "odd")]);
    let mut resources = Vec::new();
    for manifest in manifests {
        let resource = sandbox.apply_value(&manifest).await;
        resource.wait("a failure", |it| it["status"].to_string().contains(r#""status":"False""#)).await;
        resources.push(resource);
    }
    resources
}

/// The statuses, annotations and metrics as they are now.
async fn snapshot(operator: &Operator, resources: &[Object]) -> String {
    let mut shown = scrape(operator).await;
    for resource in resources {
        let resource = resource.get().await;
        shown += &format!("{}\n{}\n", resource["status"], resource["metadata"]["annotations"]);
    }
    shown
}

async fn sync_all(resources: &[Object]) {
    futures::future::join_all(resources.iter().map(Object::force_sync)).await;
}

#[tokio::test]
async fn planted_secrets_reach_no_log_event_status_metric_or_trace() {
    let sandbox = support::sandbox(&["grafana", "signoz", "fleet-management"]).await;
    let (default, team) = (Grafana::cloud(), Grafana::cloud());
    default.with(|state| state.tokens = [GRAFANA_DEFAULT.into()].into());
    team.with(|state| state.tokens = [GRAFANA_TEAM.into()].into());
    let (stack, signoz) = (FleetManagement::start(), SigNoz::of(Generation::Older));
    stack.set_password(STACK_PASSWORD);
    signoz.with(|state| state.api_key = SIGNOZ_KEY.into());
    let source = StandIn::start_tls(|_: &Request| echo(500, &[SOURCE_TOKEN]));
    let collector = StandIn::start(|_: &Request| Reply::empty(200));
    let closed = StandIn::start(|_: &Request| Reply::empty(200));
    closed.down().await;

    let stack_secret =
        [("base-url", &*stack.url()), ("username", fleet_management::USERNAME), ("password", STACK_PASSWORD)];
    sandbox.system().secret("stack", &stack_secret).await;
    sandbox.secret("team", &[("token", GRAFANA_TEAM)]).await;
    sandbox.secret("values", &[("url", WEBHOOK_URL), ("client", CLIENT_SECRET)]).await;
    let mut operator = with_open_metrics(sandbox.operator())
        .envs(default.env())
        .env("GRAFANA_CLOUD_API_KEY", GRAFANA_DEFAULT)
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url())
        .env("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Bearer%20pl4nted-traces")
        .flag("fleet-management-secret", "stack")
        .flag("enable-collector-controller", "true")
        .flag("enable-external-sync-controller", "true")
        .flag("external-source-allow", "127.0.0.1/32")
        .flag("delete-timeout", "1s")
        .flag("log-level", "debug")
        .start()
        .await;

    let mut all = vec![
        sandbox.apply_value(&connection("Connection", "team", &team.url(), "team")).await,
        samples::connect(&sandbox, &signoz.url(), SIGNOZ_KEY).await,
    ];
    let mut mirrors = Vec::new();
    for manifest in [
        dashboard("default"),
        using(dashboard("team"), "Connection", "team"),
        contact_point(),
        pipeline("scrape", "v1"),
        signoz_resource(signoz::Kind::NotificationChannel, "pager", "url", Some("url")),
        signoz_resource(signoz::Kind::AuthDomain, "referred", "clientSecret", Some("client")),
        signoz_resource(signoz::Kind::AuthDomain, "inline", "clientSecret", None),
    ] {
        mirrors.push(sandbox.apply_value(&manifest).await);
    }
    all.extend(mirrors.clone());
    all.extend(broken(&sandbox, &source, &closed).await);
    for resource in &mirrors {
        resource.ready().await;
    }
    let mut shown = snapshot(&operator, &all).await;

    // Drift, which logs what it replaces. SigNoz returns these secrets in clear.
    default.edit(grafana::Kind::Dashboard, "default", |it| it["title"] = "edited".into());
    for row in signoz.rows(signoz::Kind::AuthDomain) {
        signoz.with(|state| {
            let row = state.row_mut(signoz::Kind::AuthDomain, row["id"].as_str().unwrap()).unwrap();
            row["config"]["spec"]["clientSecret"] = "pl4nted-in-the-ui".into();
        });
    }
    default.with(|state| {
        let webhook = state.notifications.integrations.values_mut().find(|it| it["type"] == "webhook").unwrap();
        webhook["settings"]["username"] = "pl4nted-in-the-ui".into();
    });
    sync_all(&mirrors).await;
    assert!(!json!(default.notifications().integrations).to_string().contains("in-the-ui"));
    assert!(!json!(signoz.rows(signoz::Kind::AuthDomain)).to_string().contains("in-the-ui"));
    shown += &snapshot(&operator, &all).await;

    let channel = signoz.rows(signoz::Kind::NotificationChannel).remove(0);
    let domain = signoz.rows(signoz::Kind::AuthDomain).into_iter().find(|row| row["name"] == "referred.example.com");
    let basic = basic_auth();
    let echoes: [(&Wire, &str, &[&str]); 7] = [
        (&default, "contact-points", &[GRAFANA_DEFAULT, WEBHOOK_URL, CLIENT_SECRET, INLINE_SECRET]),
        (&default, "", &[GRAFANA_DEFAULT]),
        (&team, "", &[GRAFANA_TEAM]),
        (stack.server(), "", &[STACK_PASSWORD, &basic]),
        (&signoz, channel["id"].as_str().unwrap(), &[SIGNOZ_KEY, WEBHOOK_URL]),
        (&signoz, domain.as_ref().unwrap()["id"].as_str().unwrap(), &[SIGNOZ_KEY, CLIENT_SECRET]),
        (&signoz, "", &[SIGNOZ_KEY]),
    ];
    for status in [400, 401, 500] {
        let inject = |(server, path, secrets): (&Wire, &str, &[&str])| {
            server.inject(When::any().path(path), Fault::Reply(echo(status, secrets)))
        };
        let faults = echoes.map(inject);
        sync_all(&mirrors).await;
        shown += &snapshot(&operator, &all).await;
        // After a refusal, a client may ask for the server's version before it asks for its object.
        assert!(status != 400 || faults.iter().all(|fault| fault.hits() > 0));
        // The last round's faults also meet the deletes, which then go through the ledger.
        if status == 500 {
            futures::future::join_all(mirrors.iter().map(Object::remove)).await;
            shown += &json!(sandbox.system().list("v1", "ConfigMap").await).to_string();
        }
        faults.iter().for_each(|fault| fault.clear());
    }
    bowline_testbed::wait::until("the owed deletes", || {
        let kinds = [signoz::Kind::AuthDomain, signoz::Kind::NotificationChannel];
        kinds.iter().all(|kind| signoz.rows(*kind).is_empty())
            && stack.pipelines().is_empty()
            && default.notifications().integrations.len() == 1
    })
    .await;
    assert!(operator.stop().await.success());

    let events = [sandbox.list("v1", "Event").await, sandbox.system().list("v1", "Event").await].concat();
    let traces: Vec<u8> = collector.calls().iter().flat_map(|call| call.request.body.to_vec()).collect();
    assert_eq!(source.calls()[0].request.header("authorization"), Some(&*format!("Bearer {SOURCE_TOKEN}")));
    let encoded = [GRAFANA_DEFAULT, GRAFANA_TEAM, STACK_PASSWORD, SIGNOZ_KEY, WEBHOOK_URL, CLIENT_SECRET].map(base64);
    let mut leaks = Vec::new();
    for (place, text) in [
        ("log", operator.log()),
        ("events", events.iter().map(|event| format!("{}\n", event["message"])).collect()),
        ("statuses, metrics and ledger", shown),
        ("traces", String::from_utf8_lossy(&traces).into_owned()),
    ] {
        assert!(text.contains(ECHO), "the servers' words did not reach the {place}");
        let needles = || encoded.iter().map(String::as_str).chain([MARKER, &basic]);
        leaks.extend(
            text.lines()
                .filter(|line| needles().any(|it| line.contains(it)))
                .map(|line| format!("{place}: {line:.900}")),
        );
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}
