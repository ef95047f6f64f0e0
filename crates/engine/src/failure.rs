//! Why a reconcile did not finish, in the terms that status, events and retries need.

use std::time::Duration;

/// Reasons that the engine and more than one backend put in conditions.
pub mod reason {
    /// The object was just created.
    pub const CREATED: &str = "Created";
    /// The object was just updated.
    pub const UPDATED: &str = "Updated";
    /// The object matched without a write.
    pub const SYNCED: &str = "Synced";
    /// The backend is still working on the object, or it is about to be created again.
    pub const PENDING: &str = "Pending";
    /// The object was to last until a time that has passed.
    pub const EXPIRED: &str = "Expired";
    /// The object is not deleted while others refer to it.
    pub const IN_USE: &str = "InUse";
    /// `spec.suspend` is set.
    pub const SUSPENDED: &str = "Suspended";
    /// The object belongs to someone else.
    pub const CONFLICT: &str = "Conflict";
    /// The connection or provider config cannot be used.
    pub const PROVIDER_CONFIG_NOT_READY: &str = "ProviderConfigNotReady";
    /// The backend answered 5xx, 429 or something unreadable.
    pub const BACKEND_ERROR: &str = "BackendError";
    /// A reply was longer than its request allowed.
    pub const REPLY_TOO_LARGE: &str = "ReplyTooLarge";
    /// The backend did not answer.
    pub const BACKEND_UNREACHABLE: &str = "BackendUnreachable";
    /// Something that the spec names does not exist yet.
    pub const DEPENDENCY_NOT_READY: &str = "DependencyNotReady";
    /// The spec cannot be turned into a request.
    pub const INVALID_SPEC: &str = "InvalidSpec";
    /// The backend refused the request.
    pub const REJECTED: &str = "Rejected";
    /// The backend accepted a write, yet a field that decides behaviour did not take.
    pub const NOT_APPLIED: &str = "NotApplied";
    /// The spec uses something that this release of the backend lacks.
    pub const UNSUPPORTED: &str = "Unsupported";
    /// The backend refused the credential.
    pub const UNAUTHORIZED: &str = "Unauthorized";
    /// The spec changes a field that can only be set at creation.
    pub const IMMUTABLE_FIELD_CHANGED: &str = "ImmutableFieldChanged";
    /// Several remote objects match.
    pub const AMBIGUOUS: &str = "Ambiguous";
    /// The pinned id is not among the objects that match.
    pub const ID_MISMATCH: &str = "IDMismatch";
    /// The backend confirmed a delete, yet the object is still there.
    pub const DELETE_IGNORED: &str = "DeleteIgnored";
    /// A call to the Kubernetes API failed.
    pub const KUBERNETES_ERROR: &str = "KubernetesError";
    /// The ledger has no room for another debt.
    pub const LEDGER_FULL: &str = "LedgerFull";
    /// This process may not write: it is not the leader, or it is a dry run.
    pub const WRITES_DISABLED: &str = "WritesDisabled";
    /// A document that the spec names is on its way. No status shows this.
    pub const DOWNLOADING: &str = "Downloading";
    /// A document that the spec names cannot be had.
    pub const DOWNLOAD_FAILED: &str = "DownloadFailed";
}

/// What a failure means for the conditions and for the next attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Nothing is wrong; look again shortly.
    Pending,
    /// May heal unaided; retried every retry interval.
    Recoverable,
    /// The object is someone else's; retried every retry interval.
    Conflict,
    /// A create met an object with the same id or identity. The engine looks it up.
    AlreadyExists,
    /// Terminal until the connection answers a probe.
    Unauthorized,
    /// Retried only after the resource, or something it refers to, changes.
    Terminal,
}

/// The longest message that reaches a condition or an event, in bytes.
const MAX_MESSAGE: usize = 1000;

/// A failed step. The message says what to fix, holds no credential, and holds nothing that
/// changes between attempts (such as a trace id), since a changed message is a status write.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// How to go on.
    pub class: Class,
    /// The condition's reason, also used as a metric label.
    pub reason: &'static str,
    /// The condition's message.
    pub message: String,
    /// When to try again, in place of the retry interval.
    pub retry_after: Option<Duration>,
    /// The request may have taken effect: the reply was lost or was a server fault.
    pub in_doubt: bool,
}

impl Failure {
    /// A failure of any class.
    pub fn new(class: Class, reason: &'static str, message: impl Into<String>) -> Self {
        Self { class, reason, message: message.into(), retry_after: None, in_doubt: false }
    }

    /// Work is under way elsewhere.
    pub fn pending(message: impl Into<String>) -> Self {
        Self::new(Class::Pending, reason::PENDING, message)
    }

    /// A failure that can heal unaided.
    pub fn recoverable(reason: &'static str, message: impl Into<String>) -> Self {
        Self::new(Class::Recoverable, reason, message)
    }

    /// A failure that needs an edit.
    pub fn terminal(reason: &'static str, message: impl Into<String>) -> Self {
        Self::new(Class::Terminal, reason, message)
    }

    /// The spec is wrong.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::terminal(reason::INVALID_SPEC, message)
    }

    /// The server's release lacks something that the spec uses. An upgrade of the server heals it.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::recoverable(reason::UNSUPPORTED, message)
    }

    /// Something that the spec names is missing for now.
    pub fn waiting(message: impl Into<String>) -> Self {
        Self::recoverable(reason::DEPENDENCY_NOT_READY, message)
    }

    /// The backend misbehaved, so the request may or may not have taken effect.
    pub fn backend(message: impl Into<String>) -> Self {
        Self::recoverable(reason::BACKEND_ERROR, message).in_doubt()
    }

    /// The object is someone else's.
    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(Class::Conflict, reason::CONFLICT, message)
    }

    /// A create met an existing object.
    pub fn already_exists(message: impl Into<String>) -> Self {
        Self::new(Class::AlreadyExists, reason::REJECTED, message)
    }

    /// The credential was refused.
    pub fn unauthorized(message: impl Into<String>) -> Self {
        Self::new(Class::Unauthorized, reason::UNAUTHORIZED, message)
    }

    /// A call to the Kubernetes API failed while doing `what`.
    pub fn kubernetes(what: impl std::fmt::Display, error: &kube::Error) -> Self {
        let cause = describe(error);
        Self::recoverable(reason::KUBERNETES_ERROR, format!("cannot {what}: {cause}"))
    }

    /// Sets when to try again.
    #[must_use]
    pub fn after(mut self, delay: Duration) -> Self {
        self.retry_after = Some(delay);
        self
    }

    /// Notes that the request may have taken effect.
    #[must_use]
    pub fn in_doubt(mut self) -> Self {
        self.in_doubt = true;
        self
    }

    /// Removes `secrets` from the message and bounds its length.
    #[must_use]
    pub fn scrubbed(mut self, secrets: &[String]) -> Self {
        self.message = crate::content::compare::scrub(&self.message, secrets);
        if self.message.len() > MAX_MESSAGE {
            self.message.truncate(self.message.floor_char_boundary(MAX_MESSAGE));
            self.message.push('…');
        }
        self
    }
}

/// The message for a server's `answer` to a `call`, which is a method and a path.
pub(crate) fn answered(call: &str, answer: impl std::fmt::Display) -> String {
    format!("{call} answered {answer}")
}

/// The server's answer without the call, if `message` reports one. For a stored condition, which
/// has only the text.
pub fn answer_in(message: &str) -> Option<&str> {
    let (call, answer) = message.split_once(" answered ")?;
    (call.split(' ').count() == 2).then_some(answer)
}

/// The cause of a failed call, on one line.
pub fn describe(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) => status.message.clone(),
        other => root_cause(other),
    }
}

/// The innermost cause of `error`, which is the one that says what happened.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_comes_back_without_its_call() {
        for answer in ["500", "502: the proxy answered 500"] {
            assert_eq!(answer_in(&answered("GET /things/1", answer)), Some(answer));
        }
        assert_eq!(answer_in("cannot download: it answered 404"), None);
    }
}
