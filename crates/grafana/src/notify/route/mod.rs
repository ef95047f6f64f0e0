//! GrafanaNotificationRoute and GrafanaClusterNotificationRoute.

mod adapter;
mod convert;
mod render;
mod spec;

use async_trait::async_trait;
use bowline_engine::schema::column;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Name, Presence, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Call, Failure, Kind, KindId};
use serde_json::{Value, json};

pub(crate) use self::adapter::SHADOWED;
use crate::marks::ClusterLabel;

pub(crate) fn id(namespaced: bool) -> KindId {
    let name = if namespaced { "GrafanaNotificationRoute" } else { "GrafanaClusterNotificationRoute" };
    KindId::new(crate::GROUP, "v1alpha1", name, &format!("{}s", name.to_lowercase()), namespaced)
}

pub(super) fn kind(namespaced: bool, label: ClusterLabel) -> Kind {
    let crd = move || {
        let (id, more) = (id(namespaced), spec::nested_schema(namespaced));
        let columns = vec![column("Contact point", "string", ".spec.contactPointRef.name")];
        if namespaced {
            crate::schema::crd::<spec::Namespaced>(&id, &["gnr"], columns, more, json!({}))
        } else {
            crate::schema::crd::<spec::ClusterWide>(&id, &["gcnr"], columns, more, json!({}))
        }
    };
    let tooling: &dyn Tooling = if namespaced { &Routes(true) } else { &Routes(false) };
    Kind::mirror(id(namespaced), crd, adapter::Routes { namespaced, label })
        .checked_by(move |resource| render::check(resource, namespaced))
        .with_tooling(tooling)
}

/// Whether the kind is the namespaced one.
struct Routes(bool);

#[async_trait]
impl Review for Routes {
    fn needs(&self, Subject { resource, .. }: Subject<'_>) -> Vec<(String, Name)> {
        super::review::needs(resource, "spec", &resource.spec)
    }

    async fn look_up(&self, call: &Call, name: &Name) -> Result<Presence, Failure> {
        crate::names::look_up(call, name).await
    }
}

impl Tooling for Routes {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        super::KEY_ORDER
    }

    /// No rule is in its namespace, so it catches nothing.
    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        self.0.then(|| json!({"matchers": [format!("edition={}", scratch.edition)], "groupWait": "60s"}))
    }

    fn scratch_is_shared(&self) -> bool {
        true
    }
}
