//! Everything that the planner knows: the views of six kinds, from watches or from live reads.

use bowline_engine::kubernetes::Store;
use kube::{api::DynamicObject, runtime::watcher::Event};

use crate::view::{CapiCluster, ClusterClass, FleetCluster, ManagementCluster, Shared};

/// The kinds that the controller reads. Three of them are called `Cluster`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    CapiCluster,
    ClusterClass,
    ManagementCluster,
    FleetCluster,
    Mapping,
    Group,
}

#[derive(Debug, Default)]
pub struct World {
    pub capi: Store<CapiCluster>,
    pub classes: Store<ClusterClass>,
    pub management: Store<ManagementCluster>,
    pub clusters: Store<FleetCluster>,
    pub mappings: Store<Shared>,
    pub groups: Store<Shared>,
    /// Whether Rancher's management clusters are served here.
    pub has_rancher: bool,
}

impl World {
    /// Takes in one event and says whether a view changed.
    pub fn absorb(&mut self, kind: Kind, event: Event<&DynamicObject>) -> bool {
        match kind {
            Kind::CapiCluster => self.capi.absorb(event),
            Kind::ClusterClass => self.classes.absorb(event),
            Kind::ManagementCluster => self.management.absorb(event),
            Kind::FleetCluster => self.clusters.absorb(event),
            Kind::Mapping => self.mappings.absorb(event),
            Kind::Group => self.groups.absorb(event),
        }
    }

    /// The mappings, or the groups if `kind` says so.
    pub fn shared(&self, kind: Kind) -> &Store<Shared> {
        if kind == Kind::Group { &self.groups } else { &self.mappings }
    }

    pub fn shared_mut(&mut self, kind: Kind) -> &mut Store<Shared> {
        if kind == Kind::Group { &mut self.groups } else { &mut self.mappings }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::view::Key;

    fn cluster(version: u32, team: &str) -> DynamicObject {
        serde_json::from_value(json!({
            "metadata": {"namespace": "apps", "name": "web", "resourceVersion": version.to_string(), "labels": {"team": team}},
            "status": {"heartbeat": version},
        }))
        .unwrap()
    }

    #[test]
    fn a_change_of_status_alone_wakes_nobody() {
        for kind in [Kind::CapiCluster, Kind::ManagementCluster, Kind::FleetCluster, Kind::Group] {
            let mut world = World::default();
            assert!(world.absorb(kind, Event::Apply(&cluster(1, "a"))));
            assert!(!world.absorb(kind, Event::Apply(&cluster(2, "a"))), "{kind:?}");
        }
    }

    #[test]
    fn a_late_event_does_not_undo_our_own_write() {
        let mut store = Store::<FleetCluster>::default();
        store.absorb(Event::Apply(&cluster(10, "new")));
        assert!(!store.absorb(Event::Apply(&cluster(9, "old"))));
        assert!(!store.absorb(Event::Delete(&cluster(9, "old"))));
        assert_eq!(store.get(&Key::new("apps", "web")).unwrap().labels["team"], "new");
        assert!(store.absorb(Event::Delete(&cluster(11, "new"))));
    }

    #[test]
    fn an_unfinished_list_makes_nothing_look_absent() {
        let mut store = Store::<FleetCluster>::default();
        store.absorb(Event::Apply(&cluster(1, "a")));
        store.absorb(Event::Init);
        assert_eq!(store.iter().count(), 1);
        store.absorb(Event::InitDone);
        assert_eq!(store.iter().count(), 0);
    }
}
