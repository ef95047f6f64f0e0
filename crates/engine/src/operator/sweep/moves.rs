//! What resources left behind in moves that nobody asked for, for a person to confirm.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Sweep;
use crate::failure::Class;
use crate::ownership::ledger::{Brake, StoredDebt};
use crate::reconcile::object::{KindParts, Permission, Reclaimed, within};
use crate::remote::connection::ConnectionRef;
use crate::{Failure, Key};

/// An object that its resource has left, because its connection led elsewhere or a move was cut off.
#[non_exhaustive]
pub struct Moved {
    /// The backend's name.
    pub backend: &'static str,
    /// The connection that led to it.
    pub connection: ConnectionRef,
    /// The address and the organisation that have it.
    pub server: String,
    /// The kind of its resource.
    pub kind: String,
    /// Its resource.
    pub resource: Key,
    /// Its id.
    pub id: String,
    /// Whether the brake holds, so that only a person can have it deleted.
    pub braked: bool,
    debt: StoredDebt,
    parts: Arc<KindParts>,
}

impl Sweep {
    /// The objects that such moves have left, as the ledger has them.
    pub fn moved(&self) -> Vec<Moved> {
        let describe = |debt: StoredDebt| {
            let parts = self.kinds.iter().find(|parts| parts.kind.id.full_name() == debt.kind)?;
            let server = debt.binding().server();
            Some(Moved {
                backend: parts.kind.backend.name,
                connection: debt.remote.connection.clone(),
                server: server.to_string(),
                kind: parts.kind.id.name().to_owned(),
                resource: debt.resource.clone(),
                id: debt.remote.id.clone(),
                braked: self.ledger.is_tripped(&Brake::on_moves(parts.kind.backend.name, server)),
                debt,
                parts: parts.clone(),
            })
        };
        self.ledger.debts().into_iter().filter(|debt| debt.unasked.is_some()).filter_map(describe).collect()
    }

    /// Deletes `moved` whatever the brake says, after checking it all again. Returns whether it is gone.
    pub async fn confirm(&self, Moved { parts, debt, .. }: &Moved) -> Result<bool, Failure> {
        // Its resource may have come back to it since it was listed.
        self.ledger.reload().await?;
        if !self.ledger.has(debt) {
            return Ok(false);
        }
        let pay = async {
            let call = parts.router.reach_any_way(&debt.binding(), Instant::now()).await?;
            loop {
                match parts.reclaimer.pay(&call, debt, Permission::Confirmed).await {
                    // Some servers only start a delete when they answer.
                    Err(failure) if failure.class == Class::Pending => {
                        tokio::time::sleep(failure.retry_after.unwrap_or(Duration::from_secs(1))).await
                    }
                    ended => return ended,
                }
            }
        };
        let outcomes = within(self.context.settings.timeout, pay).await?;
        if !outcomes.iter().any(|outcome| matches!(outcome, Reclaimed::Wanted(_))) {
            self.ledger.settle(debt).await?;
        }
        Ok(outcomes.iter().any(|outcome| matches!(outcome, Reclaimed::Deleted | Reclaimed::Absent)))
    }
}
