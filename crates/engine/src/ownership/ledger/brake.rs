//! Brakes that have tripped. Each holds until a person confirms, or until it holds nothing back.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Ledger;
use crate::Failure;
use crate::content::fingerprint::letters;
use crate::ownership::mark::Owner;
use crate::ownership::record::{Place, Server};
use crate::remote::connection::ConnectionRef;
use crate::resource::status;

/// The most resources that a brake names.
const MAX_OWNERS: usize = 500;

/// What a brake holds back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Braking {
    /// The sweep's orphans.
    Orphans,
    /// What resources left behind in moves that nobody asked for.
    Moves,
}

/// The brake on one kind of delete on one server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Brake {
    pub holds: Braking,
    pub backend: String,
    #[serde(flatten)]
    pub server: Server,
    /// For orphans, the connection that found them: another may see fewer, and must not release it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    connection: Option<ConnectionRef>,
}

#[derive(Serialize, Deserialize)]
struct Tripped {
    #[serde(flatten)]
    brake: Brake,
    /// Why it tripped, for people.
    why: String,
    since: String,
    /// The resources whose objects it holds. Another connection may lead to the same ones.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    owners: BTreeSet<String>,
}

impl Brake {
    /// The brake on the orphans that were found in `place`.
    pub fn on_orphans(backend: &str, place: Place) -> Self {
        Self {
            holds: Braking::Orphans,
            backend: backend.to_owned(),
            server: place.server,
            connection: Some(place.connection),
        }
    }

    /// The brake on what moves left on `server`, through whichever connections.
    pub fn on_moves(backend: &str, server: Server) -> Self {
        Self { holds: Braking::Moves, backend: backend.to_owned(), server, connection: None }
    }

    pub(super) fn key(&self) -> String {
        let holds = if self.holds == Braking::Orphans { "orphans" } else { "moves" };
        let connection = self.connection.as_ref().map(ToString::to_string).unwrap_or_default();
        let organisation = self.server.organisation.as_deref().unwrap_or_default();
        format!("brake.{}", letters(&[holds, &self.backend, &connection, &self.server.endpoint, organisation], 16))
    }
}

impl Ledger {
    /// Whether `brake` has tripped.
    pub fn is_tripped(&self, brake: &Brake) -> bool {
        self.store.get(&brake.key()).is_some()
    }

    /// The brakes that have tripped.
    pub fn tripped(&self) -> Vec<Brake> {
        self.store.parsed("brake.", |_| true)
    }

    /// Whether any brake holds the objects of one of `owners`.
    pub fn brakes_any(&self, owners: &[&Owner]) -> bool {
        let all: Vec<Tripped> = self.store.parsed("brake.", |_| true);
        owners.iter().any(|owner| all.iter().any(|tripped| tripped.owners.contains(&owner.to_string())))
    }

    /// Trips `brake`, unless it has tripped already, and says so in an event.
    pub async fn trip(&self, brake: &Brake, why: &str, owners: &[&Owner]) -> Result<(), Failure> {
        if self.is_tripped(brake) {
            return Ok(());
        }
        let owners = owners.iter().take(MAX_OWNERS).map(ToString::to_string).collect();
        let tripped = Tripped { brake: brake.clone(), why: why.to_owned(), since: status::now(), owners };
        let message = format!(
            "the brake holds on {}: {why}; nothing there is deleted unasked until you review it with `bowline sweep` and confirm with --yes",
            brake.server
        );
        tracing::error!(backend = brake.backend, "{message}");
        self.warn("BrakeHeld", &message);
        self.store.set(&brake.key(), Some(&json!(tripped).to_string())).await
    }

    /// Releases `brake`.
    pub async fn release(&self, brake: &Brake) -> Result<(), Failure> {
        self.store.set(&brake.key(), None).await
    }
}
