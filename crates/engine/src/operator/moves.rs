//! Decides whether the brake holds over the objects that moves have left on one server.

use std::collections::HashSet;

use crate::ownership::ledger::Unasked;
use crate::ownership::plan::brake_holds;
use crate::remote::connection::ConnectionRef;

/// An object: its kind and its id.
pub(super) type Name = (String, String);

/// One server's objects, each with the connection that led to it.
pub(super) struct Moves {
    /// Those that their resources have left, though nobody asked for it.
    pub left: Vec<(Name, ConnectionRef, Unasked)>,
    /// Those that resources still hold.
    pub held: Vec<(Name, ConnectionRef)>,
    /// Those that were lately deleted because a connection changed.
    pub deleted: Vec<Name>,
}

impl Moves {
    /// Why the brake holds, if it does. The resources of a changed connection that are still there
    /// are about to move too, and count already.
    pub fn too_many(&self, limit: usize) -> Option<String> {
        let changed = self.left.iter().filter(|(.., why)| *why == Unasked::ConnectionChanged);
        let changed: HashSet<_> = changed.map(|(_, connection, _)| connection).collect();
        let mut going: HashSet<_> = self.left.iter().map(|(name, ..)| name).collect();
        if changed.is_empty() {
            let (count, all) = (going.len(), going.len() + self.held.len());
            let why = format!("{count} of {all} objects are not the ones that their resources record");
            return brake_holds(count, all, limit).then_some(why);
        }
        going.extend(self.held.iter().filter(|(_, connection)| changed.contains(connection)).map(|(name, _)| name));
        going.extend(&self.deleted);
        // A connection takes all of its objects along, whatever else the server has.
        let why = format!("connections that held {} objects here lead elsewhere now", going.len());
        brake_holds(going.len(), going.len(), limit).then_some(why)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_connection_counts_with_all_its_objects_and_strays_by_their_share() {
        use Unasked::{ConnectionChanged, Stray};
        let names =
            |prefix: &'static str, count| (0..count).map(move |at| ("Rule".to_owned(), format!("{prefix}{at}")));
        let (own, other) = (ConnectionRef::Default, ConnectionRef::Cluster("other".to_owned()));
        // Why, then how many: left, held through that connection, held through another, deleted.
        for (why, left, held, elsewhere, deleted, holds) in [
            (ConnectionChanged, 3, 0, 100, 0, false),
            (ConnectionChanged, 4, 0, 100, 0, true),
            (ConnectionChanged, 1, 29, 100, 0, true),
            (ConnectionChanged, 1, 0, 100, 3, true),
            (Stray, 4, 100, 0, 50, false),
            (Stray, 4, 3, 0, 0, true),
            (Stray, 21, 1000, 0, 0, true),
        ] {
            let held_through = |prefix, count, through: &ConnectionRef| {
                Vec::from_iter(names(prefix, count).map(|name| (name, through.clone())))
            };
            let moves = Moves {
                left: names("left", left).map(|name| (name, own.clone(), why)).collect(),
                held: [held_through("held", held, &own), held_through("other", elsewhere, &other)].concat(),
                deleted: names("deleted", deleted).collect(),
            };
            assert_eq!(moves.too_many(20).is_some(), holds, "{why:?} {left} {held} {elsewhere} {deleted}");
        }
    }
}
