//! The releases of Grafana that the stand-in can play.

use std::collections::BTreeSet;

use super::{Quirks, State, json};
use crate::server::Request;

/// One release, with its default feature toggles and the least role that works there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    V10_4,
    V11_1,
    V11_6,
    V12_1,
    V12_4,
    V13,
    Cloud,
}

/// The role of the service account behind the tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Editor,
    Admin,
}

/// What the newest Grafana may or may not do. Bowline must work with either setting of each.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Unverified {
    /// A legacy save refuses too short a `refresh` and does not raise it.
    pub refuses_low_refresh: bool,
    /// A tag may have 255 bytes, not 50.
    pub long_tags: bool,
    /// An SLO has no `readOnly.status`.
    pub slo_without_status: bool,
    /// A group PUT without rules is answered 200 and changes nothing.
    pub ignores_interval_put: bool,
    /// The fields that are passed over in every request, as JSON pointers.
    pub ignored_fields: Vec<&'static str>,
}

impl Profile {
    /// Oldest first.
    pub const ALL: [Self; 7] =
        [Self::V10_4, Self::V11_1, Self::V11_6, Self::V12_1, Self::V12_4, Self::V13, Self::Cloud];

    /// An empty server of this release.
    pub fn state(self) -> State {
        let (version, minor) = match self {
            Self::V10_4 => (10, 4),
            Self::V11_1 => (11, 1),
            Self::V11_6 => (11, 6),
            Self::V12_1 => (12, 1),
            Self::V12_4 => (12, 4),
            Self::V13 => (13, 0),
            Self::Cloud => return State::default(),
        };
        let quirks = Quirks { namespace: "default".to_owned(), slo_app: false, ..Quirks::default() };
        State { minor, quirks, ..State::self_hosted(version) }
    }
}

impl State {
    /// Some release of this major version.
    pub(super) fn self_hosted(version: u32) -> Self {
        let toggles: &[&str] = if version == 11 { &["nestedFolders", "alertingSimplifiedRouting"] } else { &[] };
        Self {
            version,
            minor: if version <= 11 { 4 } else { 1 },
            cloud: false,
            role: if version < 11 { Role::Admin } else { Role::Editor },
            toggles: toggles.iter().map(|name| (*name).to_owned()).collect::<BTreeSet<_>>(),
            ..Self::default()
        }
    }

    /// Whether the server is this release or a later one.
    pub(super) fn since(&self, major: u32, minor: u32) -> bool {
        (self.version, self.minor) >= (major, minor)
    }

    /// Whether the call under way is an Editor's.
    pub(super) fn by_editor(&self) -> bool {
        self.caller == Role::Editor
    }

    /// The request as the server reads it, if it has a field that is to be ignored.
    pub(super) fn without_ignored_fields(&self, request: &Request) -> Option<Request> {
        self.unverified.ignored_fields.first()?;
        let mut body = request.json().ok()?;
        for (parent, key) in self.unverified.ignored_fields.iter().filter_map(|pointer| pointer.rsplit_once('/')) {
            if let Some(parent) = body.pointer_mut(parent) {
                json::remove(parent, key);
            }
        }
        Some(request.clone().with_json(&body))
    }

    pub(super) fn nests_folders(&self) -> bool {
        self.version >= 12 || self.toggles.contains("nestedFolders")
    }
}
