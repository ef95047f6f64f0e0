//! Route policies. The mark is a tag.

use bowline_engine::adapter::Origin;
use bowline_engine::tooling::Tooling;
use serde_json::{Value, json};

use super::{Facts, Object, push_tag, take_tag};
use crate::schemas::alerting::route_policy;

const MARK_PREFIX: &str = "bowline:";

pub struct RoutePolicy;

impl Object for RoutePolicy {
    fn facts(&self) -> &'static Facts {
        &Facts {
            kind: "RoutePolicy",
            plural: "routepolicies",
            noun: "route policy",
            description: "Sends the alerts of rules with `usePolicy` to channels, by their labels.",
            shape: route_policy,
            route: "/api/v1/route_policies",
            marked: true,
            ..Facts::REPEATABLE
        }
    }

    fn tooling(&self) -> &'static dyn Tooling {
        &super::review::RoutePolicies
    }

    fn origin(&self, row: &Value) -> Origin {
        if row["kind"] == "rule" { Origin::Protected("a rule".to_owned()) } else { Origin::Unknown }
    }

    fn take_mark(&self, body: &mut Value) -> Option<String> {
        take_tag(body, |tag| tag.as_str()?.strip_prefix(MARK_PREFIX).filter(|mark| mark.len() == 32))
    }

    fn put_mark(&self, body: &mut Value, mark: &str) {
        push_tag(body, json!(format!("{MARK_PREFIX}{mark}")));
    }
}
