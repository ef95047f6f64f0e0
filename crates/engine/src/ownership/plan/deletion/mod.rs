//! Whether to delete a remote object. [`decide`] is the whole decision, for every kind of delete.

#[cfg(test)]
mod tests;

/// Why the object is up for deletion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// Its resource is being deleted.
    Finalizer,
    /// Its resource was deleted or edited, and the ledger remembers.
    Debt,
    /// Its resource's connection now leads to another server.
    ConnectionChanged,
    /// It is marked for a resource that records another object.
    Stray,
    /// The sweep found that its resource is gone.
    Orphan,
    /// The same, and a person has confirmed it.
    ConfirmedOrphan,
}

impl Ground {
    /// Whether nobody asked for this very delete.
    fn is_unasked(self) -> bool {
        matches!(self, Self::ConnectionChanged | Self::Stray | Self::Orphan)
    }

    /// Whether it rests on the mark alone. A clone of this cluster writes the same marks, and a
    /// restored backend brings old ones back.
    fn rests_on_mark(self) -> bool {
        matches!(self, Self::Stray | Self::Orphan | Self::ConfirmedOrphan)
    }
}

/// What a live read showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    /// No such object.
    Nothing,
    /// An object that is not the resource's.
    Foreign,
    /// The resource's object, which only a record ties to it.
    Recorded,
    /// The resource's object, with a mark that says to delete it.
    Marked,
    /// The resource's object, with a mark that says to keep it.
    MarkedKeep,
}

/// Whose credential made the read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Credential {
    /// That of the connection through which the resource held the object.
    Own,
    /// Another connection's, known to be of the object's organisation.
    SameOrganisation,
    /// Another connection's, which may be of another organisation.
    Unknown,
}

/// A live resource with the name of the one that gave the object up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Successor {
    /// There is none, or it records another object.
    None,
    /// It holds this object, or has recorded none yet.
    Wants,
    /// It holds an object with this id in another place, which may be this object.
    HoldsSameId,
}

/// Another live resource with an interest in the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claimant {
    None,
    /// It holds the object.
    Holds,
    /// It names the object and could take it over.
    CouldTake,
    /// The same, but only while the present holder is there to hand it over.
    NeedsHandOver,
}

/// The notice that is given by changing the object's mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    NotGiven,
    Running,
    /// The mark has stood for the whole period.
    Over,
    /// Someone has put the mark back.
    Contested,
}

/// All that the decision rests on. The two facts that cost calls are `None` until it asks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub ground: Ground,
    /// The resource's policy, or the debt, says to keep the object.
    pub keep: bool,
    /// The ledger protects the objects of this resource.
    pub ledger_keeps: bool,
    /// The object was told to stay in the last 30 days, whatever its mark says now.
    pub was_kept: bool,
    /// The resource meant this very object when it was deleted, and no successor has asked to keep it.
    pub is_meant: bool,
    /// Nobody asked for the delete, and the resource is suspended. That passes, while a mark that says
    /// "keep" is for good.
    pub suspended: bool,
    /// The resource's connection leads back to the object's server.
    pub returning: bool,
    pub found: Found,
    pub credential: Credential,
    pub successor: Successor,
    pub braked: bool,
    pub notice: Notice,
    /// Whether the successor's object is this one, reached another way.
    pub same_object: Option<bool>,
    pub claimant: Option<Claimant>,
}

/// What to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Find out [`Case::same_object`], and ask again.
    Probe,
    /// Find out [`Case::claimant`], and ask again.
    FindClaimant,
    /// Nothing: the object is gone.
    Gone,
    /// Nothing yet: this credential's "absent" proves nothing.
    Unseen,
    /// Nothing, ever: the object is not the resource's to delete.
    Leave,
    /// Nothing, ever: another resource holds it.
    Taken,
    /// Nothing yet: a resource may take it over. The duty to delete lasts until one has.
    Wanted,
    /// The same, and the departing resource has to stay until then.
    HandOver,
    /// Have its mark say "keep".
    Keep,
    /// Nothing yet: only the resource's own credential may delete an unmarked object.
    NeedsOwnCredential,
    /// Nothing until a person confirms.
    Braked,
    /// Trip the brake: someone else holds the object.
    Contested,
    /// Give notice.
    Condemn,
    /// Nothing yet: the notice is running.
    Wait,
    Delete,
}

/// Decides what becomes of an object.
pub(crate) fn decide(case: &Case) -> Verdict {
    match (case.found, case.credential) {
        (Found::Nothing, Credential::Unknown) => return Verdict::Unseen,
        (Found::Nothing, _) => return Verdict::Gone,
        (Found::Foreign, _) => return Verdict::Leave,
        _ => {}
    }
    if case.returning || (case.suspended && !case.keep) {
        return Verdict::Wanted;
    }
    match (case.successor, case.same_object) {
        (Successor::Wants, _) => return Verdict::Wanted,
        (Successor::HoldsSameId, None) => return Verdict::Probe,
        (Successor::HoldsSameId, Some(true)) => return Verdict::Leave,
        _ => {}
    }
    // A resource's last policy beats the mark on the object that it meant. Any other mark that says
    // "keep" is from an earlier move, or from another resource of the same name.
    let kept_apart =
        (case.found == Found::MarkedKeep && !case.is_meant) || (case.ledger_keeps && case.ground != Ground::Finalizer);
    if case.keep || kept_apart || (case.was_kept && case.ground.rests_on_mark()) {
        return Verdict::Keep;
    }
    match case.claimant {
        None => return Verdict::FindClaimant,
        Some(Claimant::Holds) => return Verdict::Taken,
        Some(Claimant::NeedsHandOver) if case.ground == Ground::Finalizer => return Verdict::HandOver,
        Some(Claimant::CouldTake | Claimant::NeedsHandOver) => return Verdict::Wanted,
        Some(Claimant::None) => {}
    }
    if case.found == Found::Recorded && case.credential != Credential::Own {
        return Verdict::NeedsOwnCredential;
    }
    match case.notice {
        _ if !case.ground.is_unasked() => Verdict::Delete,
        _ if case.braked => Verdict::Braked,
        _ if !case.ground.rests_on_mark() => Verdict::Delete,
        _ if case.found != Found::Marked => Verdict::Leave,
        Notice::NotGiven => Verdict::Condemn,
        Notice::Running => Verdict::Wait,
        Notice::Contested => Verdict::Contested,
        Notice::Over => Verdict::Delete,
    }
}
