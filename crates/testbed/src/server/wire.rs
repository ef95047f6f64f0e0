//! What lies between a client and a backend: the call log, latency and faults.

use std::{
    fmt,
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::watch;

use super::{
    Backend, Certificate, Fault, Gate, Injected, Moment, Reply, Request, When,
    fault::{Action, Rule},
    listener::Listener,
};

/// One call that reached the server.
#[derive(Clone)]
pub struct Call {
    pub request: Request,
    /// Whether it asked for a change, granted or not.
    pub write: bool,
    pub arrived: Instant,
    /// `None` while it is unanswered, and for good if its reply was lost.
    pub status: Option<u16>,
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.request.method, self.request.path)?;
        for (place, (name, value)) in self.request.query.iter().enumerate() {
            write!(f, "{}{name}={value}", if place == 0 { '?' } else { '&' })?;
        }
        match self.status {
            Some(status) => write!(f, " -> {status}"),
            None => write!(f, " -> no reply"),
        }
    }
}

#[derive(Default)]
struct Traffic {
    calls: Vec<Call>,
    /// How many calls were dropped from the front of `calls`.
    forgotten: usize,
    rules: Vec<Arc<Rule>>,
    latency: Duration,
    in_flight: usize,
    peak_in_flight: usize,
    drop_bodies: bool,
    bytes_sent: usize,
}

/// The half of a wire that connections hold.
pub(super) struct Exchange {
    backend: Arc<Mutex<dyn Backend>>,
    traffic: Mutex<Traffic>,
}

struct InFlight<'a>(&'a Exchange);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.traffic.lock().in_flight -= 1;
    }
}

impl Exchange {
    /// Answers a request, or gives `None` if its connection must close unanswered.
    pub async fn answer(self: Arc<Self>, request: Request) -> Option<Reply> {
        self.backend.lock().arrive(&request);
        let write = self.backend.lock().is_write(&request);
        let (number, rule, latency) = {
            let mut traffic = self.traffic.lock();
            let mut logged = request.clone();
            if traffic.drop_bodies {
                logged.body = Default::default();
                logged.headers = Default::default();
            }
            let number = traffic.forgotten + traffic.calls.len();
            traffic.calls.push(Call { request: logged, write, arrived: Instant::now(), status: None });
            traffic.in_flight += 1;
            traffic.peak_in_flight = traffic.peak_in_flight.max(traffic.in_flight);
            let rule = traffic.rules.iter().find(|rule| rule.takes(&request, write)).cloned();
            (number, rule, traffic.latency)
        };
        let _in_flight = InFlight(&self);
        if !latency.is_zero() {
            tokio::time::sleep(latency).await;
        }
        let reply = match rule {
            None => self.effect(&request),
            Some(rule) => match &rule.action {
                Action::Fault(fault) => self.fail(&request, fault, &rule).await?,
                Action::Hold(moment, open) => {
                    // A task of its own, because a real server carries on when its client dies.
                    let held = self.clone().hold(request, *moment, open.clone(), rule.clone());
                    tokio::spawn(held).await.ok()??
                }
            },
        };
        let mut traffic = self.traffic.lock();
        traffic.bytes_sent += reply.body.len();
        let place = number.checked_sub(traffic.forgotten);
        if let Some(call) = place.and_then(|place| traffic.calls.get_mut(place)) {
            call.status = Some(reply.status);
        }
        Some(reply)
    }

    fn effect(&self, request: &Request) -> Reply {
        self.backend.lock().handle(request)
    }

    async fn fail(&self, request: &Request, fault: &Fault, rule: &Rule) -> Option<Reply> {
        let refusal = |status| Reply::json(status, &json!({"message": "injected fault"}));
        if matches!(fault, Fault::LostReply | Fault::StatusAfterEffect(_)) {
            self.effect(request);
        }
        rule.count_hit();
        match fault {
            Fault::Status(status) | Fault::StatusAfterEffect(status) => Some(refusal(*status)),
            Fault::RetryAfter(seconds) => Some(refusal(429).with_header("retry-after", &seconds.to_string())),
            Fault::Html200 => Some(Reply::html(200, "Please sign in")),
            Fault::Reply(reply) => Some(reply.clone()),
            Fault::Hang => std::future::pending().await,
            Fault::Reset | Fault::LostReply => None,
            Fault::Delay(delay) => {
                tokio::time::sleep(*delay).await;
                Some(self.effect(request))
            }
        }
    }

    async fn hold(
        self: Arc<Self>,
        request: Request,
        moment: Moment,
        mut open: watch::Receiver<bool>,
        rule: Arc<Rule>,
    ) -> Option<Reply> {
        let early = (moment == Moment::AfterEffect).then(|| self.effect(&request));
        rule.count_hit();
        open.wait_for(|open| *open).await.ok()?;
        Some(early.unwrap_or_else(|| self.effect(&request)))
    }
}

/// A stand-in's address, call log and faults, whatever its backend.
#[derive(Clone)]
pub struct Wire {
    exchange: Arc<Exchange>,
    listener: Arc<Listener>,
}

impl Wire {
    pub(super) fn start(backend: Arc<Mutex<dyn Backend>>, certificate: Option<Certificate>) -> Self {
        let exchange = Arc::new(Exchange { backend, traffic: Mutex::default() });
        let listener = Arc::new(Listener::start(exchange.clone(), certificate));
        Self { exchange, listener }
    }

    /// The base URL, without a trailing slash.
    pub fn url(&self) -> String {
        let scheme = if self.ca_pem().is_some() { "https" } else { "http" };
        format!("{scheme}://{}", self.address())
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// The CA to trust, if it serves HTTPS.
    pub fn ca_pem(&self) -> Option<&str> {
        self.listener.certificate.as_ref().map(|certificate| certificate.ca_pem.as_str())
    }

    /// Every call since the start or the last [`Wire::clear_calls`], oldest first.
    pub fn calls(&self) -> Vec<Call> {
        self.matching(&When::any())
    }

    /// The calls that asked for a change.
    pub fn writes(&self) -> Vec<Call> {
        self.matching(&When::writes())
    }

    /// The calls that `when` selects.
    pub fn matching(&self, when: &When) -> Vec<Call> {
        let traffic = self.exchange.traffic.lock();
        traffic.calls.iter().filter(|call| when.matches(&call.request, call.write)).cloned().collect()
    }

    /// How many calls `when` selects.
    pub fn count(&self, when: &When) -> usize {
        let traffic = self.exchange.traffic.lock();
        traffic.calls.iter().filter(|call| when.matches(&call.request, call.write)).count()
    }

    /// Waits for `count` further calls that `when` selects. Counting drift checks this way is how
    /// a test lets intervals pass.
    pub async fn more_calls(&self, when: &When, count: usize) {
        let goal = self.count(when) + count;
        let what = format!("{count} more calls that match {when:?}");
        crate::wait::until(&what, || self.count(when) >= goal).await;
    }

    /// The size of the replies' bodies since the start or the last [`Wire::clear_calls`].
    pub fn bytes_sent(&self) -> usize {
        self.exchange.traffic.lock().bytes_sent
    }

    /// Empties the call log and resets [`Wire::peak_in_flight`].
    pub fn clear_calls(&self) {
        let mut traffic = self.exchange.traffic.lock();
        traffic.forgotten += std::mem::take(&mut traffic.calls).len();
        (traffic.peak_in_flight, traffic.bytes_sent) = (traffic.in_flight, 0);
    }

    /// Keeps headers and bodies out of the call log, for long runs.
    pub fn drop_bodies(&self) {
        self.exchange.traffic.lock().drop_bodies = true;
    }

    /// The most calls that were unanswered at one time.
    pub fn peak_in_flight(&self) -> usize {
        self.exchange.traffic.lock().peak_in_flight
    }

    /// Delays every call.
    pub fn set_latency(&self, latency: Duration) {
        self.exchange.traffic.lock().latency = latency;
    }

    /// Makes calls go wrong. Of several faults and gates, the oldest that takes a call gets it.
    pub fn inject(&self, when: When, fault: Fault) -> Injected {
        self.add(Rule::new(when, Action::Fault(fault)))
    }

    /// Stops calls at `moment` until the gate is released or dropped.
    pub fn hold(&self, when: When, moment: Moment) -> Gate {
        let (open, opened) = watch::channel(false);
        Gate { rule: self.add(Rule::new(when, Action::Hold(moment, opened))), open }
    }

    fn add(&self, rule: Arc<Rule>) -> Injected {
        self.exchange.traffic.lock().rules.push(rule.clone());
        Injected(rule)
    }

    /// Ends every fault, for later calls.
    pub fn clear_faults(&self) {
        self.exchange.traffic.lock().rules.clear();
    }

    /// Closes all connections and refuses new ones. The port stays reserved and the state stays.
    pub async fn down(&self) {
        self.listener.stop().await;
    }

    /// Listens again on the same port.
    pub fn up(&self) {
        self.listener.listen();
    }
}
