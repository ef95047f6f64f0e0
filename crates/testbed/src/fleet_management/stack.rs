//! One stack's front door: routing, authentication and the rate limit.

use std::time::Instant;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    Behaviour, PASSWORD, Rate, USERNAME,
    collectors::Collectors,
    pipelines::Pipelines,
    wire::{Answer, invalid, refuse},
};
use crate::server::{Backend, Reply, Request};

#[derive(Default)]
struct Bucket {
    spent: f64,
    checked: Option<Instant>,
}

impl Bucket {
    fn take(&mut self, rate: Rate) -> bool {
        let idle = self.checked.replace(Instant::now()).map_or(0.0, |at| at.elapsed().as_secs_f64());
        self.spent = (self.spent - idle * rate.per_second).max(0.0);
        let granted = self.spent + 1.0 <= f64::from(rate.burst);
        self.spent += f64::from(u8::from(granted));
        granted
    }
}

/// The state of one Fleet Management stack.
pub struct Stack {
    pub(super) behaviour: Behaviour,
    pub(super) password: String,
    pub(super) pipelines: Pipelines,
    pub(super) collectors: Collectors,
    /// Calls refused by the rate limit.
    pub(super) throttled: usize,
    /// A field of a pipeline that a write accepts and does not store.
    pub(super) lost: Option<&'static str>,
    buckets: [Bucket; 2],
}

impl Stack {
    pub(super) fn new(behaviour: Behaviour) -> Self {
        Self {
            behaviour,
            password: PASSWORD.to_owned(),
            pipelines: Pipelines::default(),
            collectors: Collectors::default(),
            throttled: 0,
            lost: None,
            buckets: Default::default(),
        }
    }

    /// `None` if nothing is served at the request's path.
    fn answer(&mut self, request: &Request) -> Option<Answer> {
        let (service, rpc) = request.path.strip_prefix('/')?.split_once('/')?;
        let (for_collectors, paged) = match service {
            "pipeline.v1.PipelineService" => (false, false),
            "collector.v1.CollectorService" => (true, false),
            "pipeline.v2.PipelineService" if self.behaviour.v2 => (false, true),
            "collector.v2.CollectorService" if self.behaviour.v2 => (true, true),
            _ => return None,
        };
        let mut body = match self.admit(request, for_collectors) {
            Ok(body) => body,
            Err(refusal) => return Some(Err(refusal)),
        };
        if let Some((Value::Object(pipeline), lost)) = body.get_mut("pipeline").zip(self.lost) {
            pipeline.remove(lost);
        }
        if for_collectors {
            self.collectors.call(rpc, paged, &body, &self.behaviour)
        } else {
            self.pipelines.call(rpc, paged, &body, &self.behaviour)
        }
    }

    fn admit(&mut self, request: &Request, for_collectors: bool) -> Answer {
        let expected = BASE64_STANDARD.encode(format!("{USERNAME}:{}", self.password));
        if request.header("authorization") != Some(&format!("Basic {expected}")) {
            return refuse("unauthenticated", "authentication error: invalid token");
        }
        let bucket = &mut self.buckets[usize::from(for_collectors && !self.behaviour.shared_bucket)];
        if self.behaviour.rate.is_some_and(|rate| !bucket.take(rate)) {
            self.throttled += 1;
            return refuse("resource_exhausted", "rate limit exceeded");
        }
        if request.header("connect-protocol-version") != Some("1") {
            return invalid("missing required header: set Connect-Protocol-Version to \"1\"");
        }
        let body = request.json().ok().filter(Value::is_object);
        body.map_or_else(|| invalid("unmarshal message: not a JSON object"), Ok)
    }
}

impl Backend for Stack {
    fn handle(&mut self, request: &Request) -> Reply {
        if request.method != "POST" {
            return Reply::empty(405);
        }
        if !request.header("content-type").is_some_and(|t| t.starts_with("application/json")) {
            return Reply::empty(415);
        }
        let throttled = self.throttled;
        let answer = match self.answer(request) {
            Some(answer) => answer,
            None if self.behaviour.says_unimplemented => refuse("unimplemented", "not implemented"),
            None => return Reply::text(404, "404 page not found\n"),
        };
        let reply = match answer {
            Ok(message) => Reply::json(200, &message),
            Err(e) => Reply::json(e.status(), &json!({"code": e.code, "message": e.message})),
        };
        if self.throttled > throttled && self.behaviour.retry_after {
            return reply.with_header("retry-after", "1");
        }
        reply
    }

    fn is_write(&self, request: &Request) -> bool {
        let reads = request.path.contains("/List") || request.path.contains("/Get");
        !reads && !request.json().is_ok_and(|body| body["validateOnly"] == true)
    }
}
