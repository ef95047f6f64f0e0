//! Turns a spec into what the backend should hold.

use std::sync::Arc;

use super::cache::Entry;
use super::kind::ObjectKind;
use crate::content::fingerprint::Fingerprint;
use crate::kind::adapter::{Call, Desired};
use crate::kind::context::Context;
use crate::kind::registry;
use crate::runtime::inputs::{Inputs, Source};
use crate::{Failure, Resource};

/// A rendered spec.
pub(super) struct Rendered {
    pub desired: Desired,
    /// Of the body.
    pub content: Fingerprint,
    /// Whether it depends on nothing but the resource.
    pub self_contained: bool,
    /// Whether a Secret went into it.
    pub confidential: bool,
}

/// Checks and renders specs.
pub(crate) struct Renderer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
}

impl Renderer {
    /// Without a `call`, the result says which object is meant, but may not be fit to write.
    pub(super) async fn render(
        &self,
        resource: &Resource,
        source: &dyn Source,
        call: Option<&Call>,
    ) -> Result<Rendered, Failure> {
        crate::runtime::memory::draw_twice(self.kind.registration.weight(resource)).await;
        if self.kind.adapter.render_checks(resource) {
            registry::within_limits(resource).map_err(|finding| Failure::invalid(finding.to_string()))?;
        } else {
            self.kind.registration.require_valid(resource)?;
        }
        let inputs = Inputs::new(&self.context.identity, resource.namespace(), source);
        let desired = match call {
            Some(call) => self.kind.adapter.render_for(call, resource, &inputs).await?,
            None => self.kind.adapter.render(resource, &inputs).await?,
        };
        Ok(Rendered {
            content: Fingerprint::of(&desired.body),
            desired,
            self_contained: !inputs.were_used(),
            confidential: inputs.held_a_secret(),
        })
    }

    /// `rendered` with its alerts paused, if `pause` is set. It then depends on more than the resource.
    pub(super) fn paused_if(&self, pause: bool, mut rendered: Rendered) -> Rendered {
        if pause {
            self.kind.adapter.upkeep().pause(&mut rendered.desired);
            (rendered.content, rendered.self_contained) = (Fingerprint::of(&rendered.desired.body), false);
        }
        rendered
    }

    /// The fingerprint of all that a self-contained rendering depends on.
    pub(super) fn inputs_hash(&self, entry: &Entry) -> Fingerprint {
        let (identity, intent) = (&self.context.identity, entry.intent.to_string());
        Fingerprint::of_parts(&[
            &intent,
            env!("CARGO_PKG_VERSION"),
            &self.kind.backend.render_settings,
            &identity.cluster_id,
            self.kind.marker.install(),
        ])
    }
}
