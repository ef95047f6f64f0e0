//! Grafana's releases, and what each one added.
//!
//! An older Grafana passes over a field that it does not know and reports success, so a spec
//! that uses one is refused before it is sent.

use std::fmt;

/// A major and a minor version of Grafana.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub(crate) u32, pub(crate) u32);

impl Release {
    /// The oldest release that Bowline supports.
    pub const OLDEST: Self = Self(10, 4);
    /// The first release in which an Editor may use the provisioning API.
    pub(crate) const EDITORS_PROVISION: Self = Self(11, 0);
    /// The first release that refuses to delete a folder with dashboards or folders in it.
    pub(crate) const GUARDS_FOLDERS: Self = Self(13, 0);
}

impl std::str::FromStr for Release {
    type Err = String;

    /// Reads `12`, `11.6`, `v11.6.3` or `13.3.0-17251834919`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut numbers = text.trim().trim_start_matches('v').split(['.', '-', '+']).map(str::parse);
        match (numbers.next(), numbers.next().unwrap_or(Ok(0))) {
            (Some(Ok(major @ 1..)), Ok(minor)) => Ok(Self(major, minor)),
            _ => Err(format!("{text:?} is no version of Grafana; write one such as 11.6")),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Something that a spec may use and that not every Grafana has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature {
    /// How a spec asks for it.
    pub field: &'static str,
    pub since: Release,
    /// The feature toggle that it needs, and the first release that is taken to have it anyway.
    pub toggle: Option<(&'static str, Release)>,
}

impl Feature {
    pub const NESTED_FOLDERS: Self =
        Self { field: "a path in spec.folder", since: Release(10, 0), toggle: Some(("nestedFolders", Release(12, 0))) };
    pub const ROUTING: Self = Self {
        field: "spec.notificationSettings",
        since: Release(10, 4),
        toggle: Some(("alertingSimplifiedRouting", Release(11, 0))),
    };
    pub const RECORDING: Self = Self {
        field: "spec.record",
        since: Release(11, 2),
        toggle: Some(("grafanaManagedRecordingRules", Release(12, 1))),
    };
    pub const KEEP_FIRING: Self = Self::since("spec.keepFiringFor", Release(12, 0));
    pub const MISSING_SERIES: Self = Self::since("spec.missingSeriesEvalsToResolve", Release(12, 0));
    pub const RECORDING_TARGET: Self = Self::since("spec.record.targetDatasourceUid", Release(12, 0));
    pub const ACTIVE_TIMES: Self = Self::since("spec.notificationSettings.activeTimeIntervals", Release(12, 1));
    pub const ROUTE_ACTIVE_TIMES: Self = Self::since("an active timing on a route", Release(12, 1));

    pub const ALL: [Self; 8] = [
        Self::NESTED_FOLDERS,
        Self::ROUTING,
        Self::RECORDING,
        Self::KEEP_FIRING,
        Self::MISSING_SERIES,
        Self::RECORDING_TARGET,
        Self::ACTIVE_TIMES,
        Self::ROUTE_ACTIVE_TIMES,
    ];

    const fn since(field: &'static str, since: Release) -> Self {
        Self { field, since, toggle: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_grafana_prints_them() {
        for (text, expected) in [
            ("12", Release(12, 0)),
            ("v10.4.19+security-01", Release(10, 4)),
            ("11.10.0-pre", Release(11, 10)),
            ("13.3.0-17251834919", Release(13, 3)),
        ] {
            assert_eq!(text.parse(), Ok(expected));
        }
        for text in ["", "main", "0.0.0", "11.x", "-1", "99999999999.1"] {
            assert!(text.parse::<Release>().is_err(), "{text:?}");
        }
    }
}
