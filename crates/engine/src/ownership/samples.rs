//! Records and connections for the tests of decisions.

use std::sync::Arc;
use std::time::Instant;

use super::record::{Binding, Hold, Record};
use crate::remote::connection::{Access, ConnectionRef, Credential, Remote};
use crate::remote::http::{Policy, Tls};
use crate::runtime::gate::WriteGate;
use crate::runtime::limiter::Limiter;

pub const HERE: &str = "https://grafana.example";
pub const ELSEWHERE: &str = "https://internal.example";

/// The default connection, which is never called. `address` may end in ` as <user>`.
pub fn remote(address: &str, organisation: Option<&str>) -> Remote {
    let (endpoint, credential) = match address.split_once(" as ") {
        Some((endpoint, user)) => (endpoint, Credential::Basic { username: user.into(), password: "secret".into() }),
        None => (address, Credential::Header { name: "Authorization".into(), scheme: None, value: "secret".into() }),
    };
    let access = Access { endpoint: endpoint.into(), credential, tls: Tls::default() };
    let (policy, limiter) = (Policy::default(), Arc::new(Limiter::new(0.0, 1, 1)));
    let Ok(remote) = Remote::new(("sample", &policy), ConnectionRef::Default, access, limiter, WriteGate::closed())
    else {
        panic!("{address} is no address");
    };
    let answer = std::future::ready(Ok(organisation.map(str::to_owned)));
    futures::executor::block_on(remote.learn_organisation(Instant::now(), answer)).unwrap();
    remote
}

/// The record of an unmarked object that was created [`HERE`], in organisation 1, through the default connection.
pub fn held(id: &str) -> Binding {
    let record = Record { id: id.into(), endpoint: HERE.into(), hold: Hold::Created, ..Record::default() };
    Binding { record, organisation: Some("1".into()), verified: false }
}

impl Binding {
    pub fn at(mut self, address: &str) -> Self {
        self.endpoint = address.into();
        self
    }

    pub fn of_org(self, organisation: Option<&str>) -> Self {
        Self { organisation: organisation.map(str::to_owned), ..self }
    }

    pub fn through(mut self, connection: &str) -> Self {
        self.connection = ConnectionRef::Cluster(connection.into());
        self
    }

    pub fn with_hold(mut self, hold: Hold) -> Self {
        self.hold = hold;
        self
    }
}
