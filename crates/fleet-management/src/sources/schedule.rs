//! When a source is fetched: every so often, or on a cron expression.

use std::str::FromStr;
use std::time::Duration;

use chrono::{DateTime, Utc};
use croner::Cron;
use croner::parser::{CronParser, Seconds};

use super::zone::Zone;

/// A shorter period is stretched to this, so that a typo cannot flood a source.
const SHORTEST: Duration = Duration::from_secs(1);

/// A parsed `spec.schedule`.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// A fixed pause between fetches.
    Every(Duration),
    /// Five cron fields, read in a time zone.
    Cron(Box<Cron>, Zone),
}

/// Why a schedule cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ScheduleError {
    /// Neither of the two forms.
    #[error("expected a positive duration such as 5m, or five cron fields such as \"0 * * * *\"")]
    Form,
    /// `CRON_TZ=` names no known zone.
    #[error("unknown time zone {0:?}; use an IANA name such as Europe/Paris")]
    Zone(String),
    /// Five fields, but not cron.
    #[error("not a cron expression: {0}")]
    Cron(#[from] croner::errors::CronError),
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (zone, fields) = match words.as_slice() {
            [word] => {
                let period: kube::core::Duration = word.parse().or(Err(ScheduleError::Form))?;
                if period.is_negative() || Duration::from(period).is_zero() {
                    return Err(ScheduleError::Form);
                }
                return Ok(Self::Every(Duration::from(period).max(SHORTEST)));
            }
            [first, rest @ ..] => match first.split_once('=') {
                Some(("CRON_TZ" | "TZ", name)) => {
                    (Zone::named(name).ok_or_else(|| ScheduleError::Zone(name.to_owned()))?, rest)
                }
                _ => (Zone::UTC, words.as_slice()),
            },
            [] => return Err(ScheduleError::Form),
        };
        if fields.len() != 5 {
            return Err(ScheduleError::Form);
        }
        // Go's cron parser takes `5/15` for "from minute 5, every 15", which is "sloppy" here.
        let parser = CronParser::builder().seconds(Seconds::Disallowed).sloppy_ranges(true);
        let cron = parser.build().parse(&fields.join(" "))?;
        Ok(Self::Cron(Box::new(cron), zone))
    }
}

impl Schedule {
    /// The wait from `now` to the next fetch, or `None` for a date that never comes.
    pub fn wait(&self, now: DateTime<Utc>) -> Option<Duration> {
        match self {
            Self::Every(period) => Some(*period),
            Self::Cron(cron, zone) => {
                let next = cron.find_next_occurrence(&now.with_timezone(zone), false);
                next.ok()?.signed_duration_since(now).to_std().ok()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minutes_from_noon(schedule: &str) -> Option<u64> {
        let noon = "2026-01-15T12:00:00Z".parse().unwrap();
        let wait = schedule.parse::<Schedule>().unwrap().wait(noon)?;
        Some(wait.as_secs() / 60)
    }

    #[test]
    fn durations_and_cron_give_the_next_fetch() {
        for (schedule, minutes) in [
            ("1h30m", 90),
            (" 5m\n", 5),
            ("*/15 * * * *", 15),
            ("5/15 * * * ?", 5),
            ("0 12 * * FRI", 24 * 60),
            ("CRON_TZ=Europe/Paris 0 14 * * *", 60),
        ] {
            assert_eq!(minutes_from_noon(schedule), Some(minutes), "{schedule}");
        }
        assert_eq!(minutes_from_noon("0 0 30 2 *"), None);
    }

    #[test]
    fn a_change_of_the_clocks_neither_skips_nor_repeats_a_fetch() {
        let schedule: Schedule = "CRON_TZ=Europe/Paris 30 2 * * *".parse().unwrap();
        for (now, next) in [
            // There is no 02:30 on 29 March, and there are two on 25 October.
            ("2026-03-29T00:00:00Z", "2026-03-29T01:00:00Z"),
            ("2026-10-25T00:00:00Z", "2026-10-25T00:30:00Z"),
            ("2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"),
        ] {
            let now: DateTime<Utc> = now.parse().unwrap();
            assert_eq!(now + schedule.wait(now).unwrap(), next.parse::<DateTime<Utc>>().unwrap());
        }
    }

    #[test]
    fn other_forms_are_refused() {
        let bad = ["", "0", "-5m", "5", "@hourly", "@every 5m", "* * * * * *"];
        let bad_cron = ["61 * * * *", "CRON_TZ=Mars/Olympus * * * * *"];
        for schedule in bad.into_iter().chain(bad_cron) {
            assert!(schedule.parse::<Schedule>().is_err(), "{schedule}");
        }
    }
}
