//! What is fixed about one kind while its CRD stands.

use std::sync::Arc;

use crate::kind::adapter::{Adapter, Desired, Naming, Traits};
use crate::kind::registry::{Backend, Kind, Registered};
use crate::ownership::mark::{Fate, Mark, Marker, Owner};
use crate::ownership::record::{Binding, Record};
use crate::remote::connection::Remote;
use crate::runtime::identity::Identity;
use crate::{Failure, Key, KindId};

/// One kind, under one incarnation of its CRD.
pub(crate) struct ObjectKind {
    pub id: KindId,
    pub backend: Arc<Backend>,
    pub registration: Kind,
    pub adapter: Arc<dyn Adapter>,
    pub traits: Traits,
    pub marker: Marker,
    /// Empty if the CRD is not installed.
    pub crd_uid: String,
}

impl ObjectKind {
    pub fn new(identity: &Identity, registered: &Registered, crd_uid: &str) -> Result<Self, Failure> {
        let Registered { backend, kind } = registered.clone();
        let adapter = kind
            .adapter()
            .cloned()
            .ok_or_else(|| Failure::invalid(format!("{} does not mirror a remote object", kind.id.name())))?;
        let traits = adapter.traits();
        let marker = Marker::new(identity, crd_uid, traits.naming);
        Ok(Self {
            id: kind.id.clone(),
            backend,
            registration: kind,
            adapter,
            traits,
            marker,
            crd_uid: crd_uid.to_owned(),
        })
    }

    /// The mark that an object should carry.
    pub(super) fn mark_for(&self, owner: &Owner, keep: bool, desired: &Desired, id: Option<&str>) -> Option<String> {
        let fate = if keep { Fate::Keep } else { Fate::Delete };
        let mark = || self.marker.mark(owner, fate, id, desired.identity.as_deref());
        (self.traits.marked && !desired.unmarked).then(mark).as_ref().map(Mark::to_string)
    }

    /// What two resources that mean one object have in common: its id if we choose ids, else
    /// its natural key.
    pub(super) fn lock_name<'a>(&self, id: &'a str, natural_key: Option<&'a str>) -> &'a str {
        natural_key.filter(|_| self.traits.naming != Naming::Client).unwrap_or(id)
    }

    /// The topic that fires when a resource lets go of an object.
    pub(super) fn release_topic(&self, id: &str) -> String {
        format!("release of {}/{id}", self.id.full_name())
    }

    /// A record that names a server and no object.
    pub(super) fn place(&self, remote: &Remote) -> Binding {
        let record = Record {
            endpoint: remote.address().to_owned(),
            connection: remote.reference().clone(),
            install: self.marker.install().to_owned(),
            ..Record::default()
        };
        Binding { record, organisation: remote.organisation().cloned(), verified: false }
    }

    /// The resource, for a person who reads the ledger.
    pub(super) fn describe(&self, resource: &Key) -> String {
        format!("{} {resource}", self.id.name())
    }
}
