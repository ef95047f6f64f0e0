//! A relay in front of the test's API server, which can leave calls unanswered and watches silent.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::body::{Body, Bytes};
use axum::extract::State;
use base64::engine::general_purpose::STANDARD;
use http::{Response, request::Parts};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::*;

pub struct Relay {
    state: Arc<Shared>,
    kubeconfig: String,
    _server: AbortOnDropHandle<()>,
}

struct Shared {
    upstream: String,
    http: reqwest::Client,
    /// Each is the text that the address of one call to be left unanswered contains.
    hangs: Mutex<Vec<String>>,
    /// Counts the calls of [`Relay::silence_watches`].
    silences: AtomicUsize,
    /// The text in the address of the calls that fail, and how many have.
    failing: Mutex<Option<(String, usize)>>,
}

impl Relay {
    /// Relays for the user of `kubeconfig`.
    pub async fn start(sandbox: &Sandbox, kubeconfig: &std::path::Path) -> Self {
        let mut config: Value = serde_json::from_slice(&std::fs::read(kubeconfig).unwrap()).unwrap();
        let ca = config["clusters"][0]["cluster"]["certificate-authority-data"].as_str().unwrap();
        let ca = reqwest::Certificate::from_pem(&STANDARD.decode(ca).unwrap()).unwrap();
        let http = reqwest::Client::builder().no_proxy().http1_only().tls_certs_only([ca]).build().unwrap();
        let state = Arc::new(Shared {
            upstream: sandbox.plane().url(),
            http,
            hangs: Mutex::default(),
            silences: 0.into(),
            failing: Mutex::default(),
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        config["clusters"][0]["cluster"] = json!({"server": format!("http://{address}")});
        let kubeconfig = sandbox.scratch().write(&format!("relay-{}", address.port()), config.to_string()).unwrap();
        let router = axum::Router::new().fallback(forward).with_state(state.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { state, kubeconfig: kubeconfig.display().to_string(), _server: AbortOnDropHandle::new(server) }
    }

    /// A relay for the account of `operator`, and that operator set to go through it.
    pub async fn before(sandbox: &Sandbox, operator: OperatorBuilder) -> (Self, OperatorBuilder) {
        let kubeconfig = operator.clone().spawn().await.kubeconfig().to_owned();
        let relay = Self::start(sandbox, &kubeconfig).await;
        let operator = operator.arg(&relay.flag());
        (relay, operator)
    }

    /// The flag that makes `bowline` use it.
    pub fn flag(&self) -> String {
        format!("--kubeconfig={}", self.kubeconfig)
    }

    /// Never answers the next call whose address contains `text`.
    pub fn hang_once(&self, text: &str) {
        self.state.hangs.lock().push(text.to_owned());
    }

    /// The texts of [`Relay::hang_once`] that no call has met yet.
    pub fn unmet(&self) -> Vec<String> {
        self.state.hangs.lock().clone()
    }

    /// Answers 500 to each call whose address contains `text`, until this is called with `None`.
    pub fn fail(&self, text: Option<&str>) {
        *self.state.failing.lock() = text.map(|text| (text.to_owned(), 0));
    }

    /// How many calls have failed since [`Relay::fail`].
    pub fn failed(&self) -> usize {
        self.state.failing.lock().as_ref().map_or(0, |(_, count)| *count)
    }

    /// The watches that are open stay open, and report nothing more.
    pub fn silence_watches(&self) {
        self.state.silences.fetch_add(1, SeqCst);
    }
}

async fn forward(State(state): State<Arc<Shared>>, mut head: Parts, body: Bytes) -> Response<Body> {
    let target = head.uri.to_string();
    if state.hangs.lock().extract_if(.., |text| target.contains(&*text)).next().is_some() {
        return std::future::pending().await;
    }
    if let Some((_, count)) = state.failing.lock().as_mut().filter(|(text, _)| target.contains(text)) {
        *count += 1;
        let status =
            json!({"kind": "Status", "status": "Failure", "code": 500, "message": "etcdserver: leader changed"});
        return Response::builder().status(500).body(status.to_string().into()).unwrap();
    }
    head.headers.remove("host");
    let (is_watch, opened) = (target.contains("watch=true"), state.silences.load(SeqCst));
    let request = state.http.request(head.method, format!("{}{target}", state.upstream));
    let reply = request.headers(head.headers).body(body).send().await.unwrap();
    let response = Response::builder().status(reply.status());
    let chunks = futures::stream::unfold((reply, state), move |(mut reply, state)| async move {
        let chunk = reply.chunk().await.transpose()?;
        if is_watch && state.silences.load(SeqCst) > opened {
            return std::future::pending().await;
        }
        Some((chunk, (reply, state)))
    });
    response.body(Body::from_stream(chunks)).unwrap()
}
