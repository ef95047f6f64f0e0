//! RemoteAttributePolicy: hands the policy to the passes, and reports what they counted.

use async_trait::async_trait;
use bowline_engine::kubernetes::{Next, Turn};
use bowline_engine::status::{Outcome, Status};
use bowline_engine::{Failure, KindId, Resource};
use serde_json::json;

use super::collector::VALIDATION_ERROR;
use super::conditions::{set_exactly, set_failure, set_flag};
use super::follow::{Handler, Report, Tools, status_of};
use super::merge::OwnerKind;
use super::progress::{Progress, SAMPLE};
use super::rule::{Content, Rule, Selector};
use super::spec::{self, PolicySpec};
use super::world::PROGRESSED;
use super::{Hub, POLICY};

const KIND: OwnerKind = OwnerKind::RemoteAttributePolicy;

pub(super) struct Policies;

#[async_trait]
impl Handler for Policies {
    fn kind(&self) -> &'static KindId {
        &POLICY
    }

    fn width(&self, hub: &Hub) -> usize {
        hub.flags.controller_policy_max_concurrent
    }

    fn owner_kind(&self) -> Option<OwnerKind> {
        Some(KIND)
    }

    fn rule(&self, hub: &Hub, resource: &Resource) -> Option<Rule> {
        let spec: PolicySpec = resource.spec_as().unwrap_or_default();
        let selector = match spec::refusal(&spec::check_policy(resource), VALIDATION_ERROR) {
            None => Selector::new(spec.selector),
            Some(_) => Selector::default(),
        };
        let content = Content::Uniform(hub.world.pools().values.attributes(spec.attributes));
        let rule = Rule::new(KIND, resource, selector, content);
        Some(Rule { priority: spec.priority, ..rule })
    }

    async fn reconcile(&self, tools: &Tools, resource: &Resource, turn: &Turn<'_>) -> Report {
        let hub = &tools.hub;
        let Some(rule) = hub.world.rule(KIND, turn.key) else {
            return Report::silent(Next::OnChange);
        };
        let mut status = status_of(resource);
        if let Some(failure) = hub.obstacle(&rule, &spec::check_policy(resource)) {
            set_failure(&mut status, &failure);
        } else {
            tools.context.signals.subscribe(PROGRESSED.to_owned(), turn.listener);
            match hub.world.progress(&rule) {
                None => return Report::silent(Next::OnChange),
                Some(Ok(progress)) => describe(&progress, &mut status),
                Some(Err(cause)) => {
                    set_failure(&mut status, &Failure::recoverable("ListFailed", cause.message));
                }
            }
        }
        Report { status: Some(status), stamp: None, next: Next::OnChange }
    }
}

fn describe(progress: &Progress, status: &mut Status) {
    let ids: Vec<_> = progress.sample.keys().collect();
    status.set("matchedCount", progress.reached);
    status.set("matchedCollectorIDs", (!ids.is_empty()).then(|| json!(ids)));
    if let Some(failure) = progress.shortfall() {
        set_failure(status, &failure);
    } else if progress.reached > 0 {
        let message = format!("collectors selected: {}", progress.reached);
        status.set_outcome(Outcome::InSync, "Matched", &message);
    } else {
        let message = "the selector picks no Collector resource in this namespace; \
            check it, or create Collectors or a CollectorDiscovery here";
        set_exactly(status, &[("Ready", false), ("Synced", true)], "NoMatch", message);
    }
    let cut = (progress.reached > SAMPLE)
        .then(|| format!("matchedCollectorIDs lists the first {SAMPLE}; the policy applies to all"));
    set_flag(status, "Truncated", cut, ["MatchedIDsTruncated", "NotTruncated"]);
}
