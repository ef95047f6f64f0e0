//! The servers behind a backend's connections, each once.

use std::sync::Arc;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::{Backend, Failure, Remote};

use super::link::Link;

/// What could be opened, and why the rest could not.
#[derive(Default)]
pub struct Servers {
    pub remotes: Vec<Arc<Remote>>,
    pub gaps: Vec<String>,
}

impl Servers {
    /// One connection to each address and organisation. With `only`, no other connection is opened.
    pub async fn of(link: &Link, backend: &Backend, only: Option<&ConnectionRef>) -> Self {
        let (mut servers, mut organisations) = (Self::default(), Vec::<Option<String>>::new());
        let references = link.connections(backend).await.unwrap_or_else(|failure| {
            servers.gaps.push(format!("{}: {failure}", backend.name));
            Vec::new()
        });
        for reference in references.iter().filter(|reference| only.is_none_or(|only| only == *reference)) {
            let remote = match link.context.connections.open(backend, reference).await {
                Ok(remote) => remote,
                Err(failure) => {
                    servers.gaps.push(gap(backend, reference, &failure));
                    continue;
                }
            };
            let organisation = match backend.kinds.iter().find_map(|kind| kind.adapter()) {
                Some(adapter) => adapter.organisation(&link.call(remote.clone())).await.ok().flatten(),
                None => None,
            };
            let is_same = |(known, theirs): (&Arc<Remote>, &Option<String>)| {
                known.address() == remote.address()
                    && theirs.as_ref().zip(organisation.as_ref()).is_none_or(|(a, b)| a == b)
            };
            if !servers.remotes.iter().zip(&organisations).any(is_same) {
                servers.remotes.push(remote);
                organisations.push(organisation);
            }
        }
        servers
    }
}

/// Says that a connection failed.
pub fn gap(backend: &Backend, reference: &ConnectionRef, failure: &Failure) -> String {
    format!("{} through the connection {reference}: {failure}", backend.name)
}

/// A connection as `--connection` takes it.
pub fn flag_for(reference: &ConnectionRef) -> String {
    match reference {
        ConnectionRef::Cluster(name) => format!("cluster/{name}"),
        other => other.to_string(),
    }
}

/// The connection that [`flag_for`] spells so. A bare name is one in `namespace`.
pub fn from_flag(text: &str, namespace: &str) -> ConnectionRef {
    match text.split_once('/') {
        None if text == "default" => ConnectionRef::Default,
        None | Some(("cluster", _)) => ConnectionRef::named(text, namespace),
        Some(_) => text.to_owned().into(),
    }
}
