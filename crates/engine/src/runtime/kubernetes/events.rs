//! Kubernetes events, published in the background so that they never delay or fail a reconcile.

use std::sync::OnceLock;
use std::time::Duration;

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::api::events::v1::Event;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use kube::api::{Api, ObjectMeta, PostParams};
use kube::runtime::events::EventType;
use kube::{Client, Resource as _};
use tokio::sync::mpsc;

use crate::runtime::gate::WriteGate;
use crate::runtime::metrics;
use crate::{KindId, Resource};

/// Events of one type that may wait; further ones are counted and dropped.
const BACKLOG: usize = 256;
/// After a burst, normal events leave this far apart, leaving the API server to the real work.
const PACE: Duration = Duration::from_millis(250);
const BURST: u32 = 40;
/// The API refuses longer notes.
const MAX_NOTE: usize = 1024;
/// The API server cuts longer name prefixes, possibly at a place that leaves no valid name.
const MAX_PREFIX: usize = 56;
const REPORTER: &str = "bowline";

type Queue = mpsc::Sender<Box<Event>>;

/// Publishes events (`events.k8s.io`). Warnings have a queue of their own.
pub struct Events {
    client: Client,
    instance: String,
    gate: WriteGate,
    queues: [OnceLock<Queue>; 2],
}

impl Events {
    pub(crate) fn new(client: Client, gate: WriteGate) -> Self {
        let instance = std::env::var("HOSTNAME").unwrap_or_else(|_| REPORTER.to_owned());
        Self { client, instance, gate, queues: Default::default() }
    }

    /// Publishes a normal event about `resource`.
    pub fn normal(&self, kind: &KindId, resource: &Resource, reason: &str, message: &str) {
        self.publish(resource.object_ref(&kind.api), EventType::Normal, reason, message);
    }

    /// Publishes a warning about `resource`.
    pub fn warning(&self, kind: &KindId, resource: &Resource, reason: &str, message: &str) {
        self.publish(resource.object_ref(&kind.api), EventType::Warning, reason, message);
    }

    /// Publishes an event about any object. Each is an object of its own: a series would keep
    /// only the first message.
    pub fn publish(&self, about: ObjectReference, type_: EventType, reason: &str, message: &str) {
        let warning = type_ == EventType::Warning;
        let name = about.name.as_deref().unwrap_or_default();
        let event = Event {
            metadata: ObjectMeta {
                generate_name: Some(format!(
                    "{}-",
                    name[..name.floor_char_boundary(MAX_PREFIX)].trim_end_matches(['.', '-'])
                )),
                // Events about cluster-scoped objects live here.
                namespace: Some(about.namespace.clone().unwrap_or_else(|| "default".to_owned())),
                ..ObjectMeta::default()
            },
            type_: Some(if warning { "Warning" } else { "Normal" }.to_owned()),
            reason: Some(reason.to_owned()),
            note: Some(message[..message.floor_char_boundary(MAX_NOTE)].to_owned()),
            action: Some("Reconcile".to_owned()),
            event_time: Some(MicroTime(jiff::Timestamp::now())),
            reporting_controller: Some(REPORTER.to_owned()),
            reporting_instance: Some(self.instance.clone()),
            regarding: Some(about),
            ..Event::default()
        };
        let queue =
            self.queues[usize::from(warning)].get_or_init(|| self.start(if warning { PACE / 10 } else { PACE }));
        if queue.try_send(Box::new(event)).is_err() {
            metrics::engine().events_dropped.inc();
        }
    }

    fn start(&self, pace: Duration) -> Queue {
        let (queue, mut waiting) = mpsc::channel::<Box<Event>>(BACKLOG);
        let (client, gate) = (self.client.clone(), self.gate.clone());
        let limiter = crate::runtime::limiter::Limiter::new(1.0 / pace.as_secs_f64(), BURST, 1);
        tokio::spawn(async move {
            while let Some(event) = waiting.recv().await {
                let _turn = limiter.admit().await;
                let events =
                    Api::<Event>::namespaced(client.clone(), event.metadata.namespace.as_deref().unwrap_or_default());
                if gate.is_open()
                    && let Err(error) = events.create(&PostParams::default(), &event).await
                {
                    tracing::debug!(error = super::describe(&error), reason = event.reason, "cannot publish an event");
                }
            }
        });
        queue
    }
}
