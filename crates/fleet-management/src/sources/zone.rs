//! Time zones for the cron parser, from jiff's database, behind chrono's traits.
//!
//! croner's own jiff support is for jiff 1, while kube's types are those of jiff 0.2.

use chrono::{FixedOffset, MappedLocalTime, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeZone, Utc};
use jiff::Timestamp;
use jiff::tz::{self, AmbiguousOffset};

/// An IANA time zone.
#[derive(Clone, Debug)]
pub struct Zone(tz::TimeZone);

/// A zone's offset at some instant.
#[derive(Clone, Debug)]
pub struct ZoneOffset(Zone, tz::Offset);

impl Zone {
    /// Coordinated Universal Time.
    pub const UTC: Self = Self(tz::TimeZone::UTC);

    /// The zone with this name, such as `Europe/Paris`. The machine's own database is not asked,
    /// so that `validate` and the operator agree.
    pub fn named(name: &str) -> Option<Self> {
        tz::TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }
}

/// `time` read as UTC. Chrono's years go further than jiff's.
fn instant(time: &NaiveDateTime) -> Timestamp {
    Timestamp::from_second(time.and_utc().timestamp()).unwrap_or(Timestamp::MAX)
}

impl Offset for ZoneOffset {
    fn fix(&self) -> FixedOffset {
        FixedOffset::east_opt(self.1.seconds()).unwrap_or_else(|| Utc.fix())
    }
}

impl TimeZone for Zone {
    type Offset = ZoneOffset;

    fn from_offset(offset: &ZoneOffset) -> Self {
        offset.0.clone()
    }

    fn offset_from_local_date(&self, local: &NaiveDate) -> MappedLocalTime<ZoneOffset> {
        self.offset_from_local_datetime(&local.and_time(NaiveTime::MIN))
    }

    fn offset_from_local_datetime(&self, local: &NaiveDateTime) -> MappedLocalTime<ZoneOffset> {
        let here = |offset| ZoneOffset(self.clone(), offset);
        match self.0.to_ambiguous_timestamp(tz::Offset::UTC.to_datetime(instant(local))).offset() {
            AmbiguousOffset::Unambiguous { offset } => MappedLocalTime::Single(here(offset)),
            AmbiguousOffset::Fold { before, after } => MappedLocalTime::Ambiguous(here(before), here(after)),
            AmbiguousOffset::Gap { .. } => MappedLocalTime::None,
        }
    }

    fn offset_from_utc_date(&self, utc: &NaiveDate) -> ZoneOffset {
        self.offset_from_utc_datetime(&utc.and_time(NaiveTime::MIN))
    }

    fn offset_from_utc_datetime(&self, utc: &NaiveDateTime) -> ZoneOffset {
        ZoneOffset(self.clone(), self.0.to_offset(instant(utc)))
    }
}
