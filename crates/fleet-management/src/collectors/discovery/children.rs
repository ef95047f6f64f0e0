//! The Collectors that a discovery asks for, given what the stack and the cluster list.

use std::collections::HashMap;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::derive::{Conflict, Derivation, Existing, Removal, Update, Wanted};
use bowline_engine::{Failure, KindId, Resource};
use kube::core::ObjectMeta;
use serde_json::{Value, json};

use crate::attributes::Text;
use crate::collectors::COLLECTOR;
use crate::collectors::collector::{Entry, FINALIZER, reference};
use crate::collectors::pass::WRITES_AT_ONCE;
use crate::discovery::{COLLECTORS, ConflictReason, Discovery, OnRemoved, name_for};

pub(super) struct Children<'a> {
    pub discovery: Discovery<'a>,
    pub target: &'a str,
    pub connection: &'a ConnectionRef,
    pub on_removed: OnRemoved,
    /// The IDs of the selected collectors.
    pub selected: Vec<Text>,
    /// The Collectors in the target namespace.
    pub existing: Vec<Entry>,
    /// What may become of the children that have had a second look, by ID. `None` before that look.
    pub rechecked: Option<HashMap<Text, Removal>>,
}

impl Children<'_> {
    /// A conflict as the status lists it.
    pub fn describe(&self, conflict: &Conflict) -> Value {
        let (id, reason) = (&self.selected[conflict.source], ConflictReason::of(conflict.taken_by));
        json!({ "collectorID": id, "crName": name_for(id), "reason": reason.as_str() })
    }
}

impl Derivation for Children<'_> {
    type Source = Text;
    type Object = Entry;

    const WRITES_AT_ONCE: usize = WRITES_AT_ONCE;
    /// Children hardly differ, so by then the fault is not with single ones.
    const GIVE_UP_AFTER: usize = 50;

    fn kind(&self) -> KindId {
        COLLECTOR.clone()
    }

    fn sources(&self) -> &[Text] {
        &self.selected
    }

    fn objects(&self) -> &[Entry] {
        &self.existing
    }

    fn wanted<'a>(&'a self, id: &'a Text) -> Wanted<'a> {
        Wanted { id, namespace: self.target, name: name_for(id) }
    }

    fn existing<'a>(&'a self, Entry { collector, .. }: &'a Entry) -> Existing<'a> {
        let metadata = collector.child_metadata();
        Existing {
            namespace: collector.namespace(),
            name: collector.resource_name(),
            parent: COLLECTORS.parent_of(self.discovery, &metadata),
            id: Some(&*collector.id).filter(|id| !id.is_empty()),
            stale: COLLECTORS.is_stale(&metadata),
            deleting: collector.deleted_at.is_some(),
        }
    }

    fn metadata(&self, object: &Entry) -> ObjectMeta {
        object.collector.stub().metadata
    }

    fn create(&self, id: &Text, wanted: &Wanted<'_>) -> Result<Resource, Failure> {
        let mut child = Resource {
            api_version: COLLECTOR.api.api_version.clone(),
            kind: COLLECTOR.name().to_owned(),
            metadata: COLLECTORS.metadata(self.discovery, wanted.namespace, &wanted.name, id),
            spec: json!({ "id": id }),
            ..Resource::default()
        };
        bowline_engine::placeholders::escape(&mut child.spec);
        // Adding it later would cost a write per collector.
        child.metadata.finalizers = Some(vec![FINALIZER.to_owned()]);
        if *self.connection != ConnectionRef::Default {
            child.spec["connectionRef"] = reference(self.connection);
        }
        Ok(child)
    }

    fn update(&self, _: &Text, child: &Entry) -> Result<Option<Update>, Failure> {
        let moved = *child.collector.connection != *self.connection;
        Ok(moved.then(|| Update::Patch(json!({ "spec": { "connectionRef": reference(self.connection) } }))))
    }

    fn removal(&self, child: &Entry) -> Removal {
        match (self.on_removed, &self.rechecked) {
            (OnRemoved::Keep, _) => Removal::MarkStale,
            (OnRemoved::Delete, None) => Removal::Prune,
            (OnRemoved::Delete, Some(known)) => known.get(&child.collector.id).copied().unwrap_or(Removal::Postpone),
        }
    }

    fn stale_annotation(&self) -> &'static str {
        COLLECTORS.stale
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bowline_engine::derive::Plan;

    use super::*;
    use crate::attributes::Pool;
    use crate::collectors::collector::Collector;

    #[test]
    fn a_settled_child_is_not_pruned_when_another_collector_wants_its_name() {
        let taken = name_for("Host");
        let marks = [(COLLECTORS.name_label, "all"), (COLLECTORS.namespace_label, "a")];
        let child = Entry {
            collector: Arc::new(Collector {
                path: format!("a/{taken}").into(),
                id: taken.as_str().into(),
                marks: Pool::default().attributes(marks),
                ..Collector::default()
            }),
            ..Entry::default()
        };
        let children = Children {
            discovery: Discovery { namespace: "a", name: "all" },
            target: "a",
            connection: &ConnectionRef::Default,
            on_removed: OnRemoved::Delete,
            selected: vec!["Host".into(), taken.into()],
            existing: vec![child],
            rechecked: None,
        };
        let plan = Plan::new(&children);
        assert_eq!((plan.present, &plan.writes), (1, &vec![]));
        assert_eq!(children.describe(&plan.conflicts[0])["reason"], "NameSanitizationFailed");
    }
}
