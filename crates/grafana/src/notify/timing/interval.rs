//! Alertmanager's time intervals: reading, spelling and evaluating them.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::json;

const WEEKDAYS: [&str; 7] = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const DAY: i32 = 24 * 60;

type Range = RangeInclusive<i32>;

/// The times at which all of its parts hold. A part that is empty always does.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::notify) struct Interval {
    /// Minutes of the day, from the first up to the second.
    times: Vec<(i32, i32)>,
    weekdays: Vec<Range>,
    days: Vec<Range>,
    months: Vec<Range>,
    years: Vec<Range>,
    location: Option<String>,
}

/// How the fields are spelt.
#[derive(Clone, Copy)]
pub(in crate::notify) enum Spelling {
    Spec,
    Api,
}

impl Spelling {
    /// The fields for the start, the end and the days of the month.
    fn fields(self) -> [&'static str; 3] {
        match self {
            Self::Spec => ["startTime", "endTime", "daysOfMonth"],
            Self::Api => ["start_time", "end_time", "days_of_month"],
        }
    }
}

/// A field of an interval that cannot be used.
#[derive(Debug, PartialEq)]
pub(in crate::notify) struct Problem {
    pub field: String,
    pub message: String,
}

impl Interval {
    pub fn read(value: &Value, spelling: Spelling) -> Result<Self, Problem> {
        let [start, end, days] = spelling.fields();
        let location = value["location"].as_str().filter(|name| !name.is_empty());
        if let Some(name) =
            location.filter(|name| TimeZone::get(name).ok().is_none_or(|zone| zone.iana_name() != Some(name)))
        {
            let message = format!("{name:?} is no time zone; write one such as Europe/Berlin or UTC");
            return Err(Problem { field: "location".to_owned(), message });
        }
        Ok(Self {
            times: each(value, "times", |time| time_range(&time[start], &time[end]))?,
            weekdays: each(value, "weekdays", |text| {
                range(text, "a weekday such as monday", |word| position(&WEEKDAYS, word))
                    .and_then(|found| ordered(found, "a week starts on sunday, so list the days one by one"))
            })?,
            days: each(value, days, day_range)?,
            months: each(value, "months", |text| {
                let month = |word: &str| position(&MONTHS, word).map(|at| at + 1).or(number(word, 1..=12));
                ordered(range(text, "a month such as march or 3", month)?, "split it at the end of the year")
            })?,
            years: each(value, "years", |text| {
                ordered(range(text, "a year such as 2027", |word| number(word, 1..=9999))?, "swap the two")
            })?,
            location: location.map(str::to_owned),
        })
    }

    /// The interval, with one spelling for each meaning.
    pub fn write(&self, spelling: Spelling) -> Value {
        let [start, end, days] = spelling.fields();
        let clock = |minute: i32| format!("{:02}:{:02}", minute / 60, minute % 60);
        let spell = |ranges: &[Range], word: &dyn Fn(i32) -> String| {
            let spelt = |range: &Range| match (*range.start(), *range.end()) {
                (first, last) if first == last => word(first),
                (first, last) => format!("{}:{}", word(first), word(last)),
            };
            Vec::from_iter(ranges.iter().map(spelt))
        };
        let digits = |number: i32| number.to_string();
        let mut written = json!({
            "times": Vec::from_iter(self.times.iter().map(|(from, to)| json!({start: clock(*from), end: clock(*to)}))),
            "weekdays": spell(&self.weekdays, &|day| WEEKDAYS[day as usize].to_owned()),
            days: spell(&self.days, &digits),
            "months": spell(&self.months, &digits),
            "years": spell(&self.years, &digits),
            "location": self.location,
        });
        json::prune(&mut written);
        written
    }

    /// Whether nothing restricts it.
    pub fn is_always(&self) -> bool {
        Self { location: None, ..self.clone() } == Self::default()
    }

    pub fn contains(&self, time: Timestamp) -> bool {
        let zone = self.location.as_deref().and_then(|name| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC);
        let now = zone.to_datetime(time);
        let (minute, length) = (i32::from(now.hour()) * 60 + i32::from(now.minute()), i32::from(now.days_in_month()));
        let from_start = |day: i32| if day < 0 { length + day + 1 } else { day };
        let days = Vec::from_iter(self.days.iter().map(|days| from_start(*days.start())..=from_start(*days.end())));
        let within = |ranges: &[Range], value: i32| ranges.is_empty() || ranges.iter().any(|it| it.contains(&value));
        (self.times.is_empty() || self.times.iter().any(|(from, to)| (*from..*to).contains(&minute)))
            && within(&self.weekdays, now.weekday().to_sunday_zero_offset().into())
            && within(&days, now.day().into())
            && within(&self.months, now.month().into())
            && within(&self.years, now.year().into())
    }
}

fn each<T>(value: &Value, field: &str, read: impl Fn(&Value) -> Result<T, String>) -> Result<Vec<T>, Problem> {
    let located = |(index, item)| read(item).map_err(|message| Problem { field: format!("{field}[{index}]"), message });
    json::items(&value[field]).iter().enumerate().map(located).collect()
}

fn position(names: &[&str], word: &str) -> Option<i32> {
    (0..).zip(names).find_map(|(at, name)| name.eq_ignore_ascii_case(word).then_some(at))
}

fn number(word: &str, allowed: Range) -> Option<i32> {
    word.parse().ok().filter(|number| allowed.contains(number))
}

/// Reads `a` or `a:b`. A number need not be quoted.
fn range(value: &Value, what: &str, read: impl Fn(&str) -> Option<i32>) -> Result<Range, String> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let (first, last) = text.split_once(':').unwrap_or((&text, &text));
    let (first, last) = read(first.trim())
        .zip(read(last.trim()))
        .ok_or_else(|| format!("{text:?} cannot be read; write {what}, or two with a colon between them"))?;
    Ok(first..=last)
}

fn ordered(range: Range, fix: &str) -> Result<Range, String> {
    if range.is_empty() { Err(format!("ends before it starts; {fix}")) } else { Ok(range) }
}

fn day_range(value: &Value) -> Result<Range, String> {
    let day = |word: &str| number(word, -31..=31).filter(|day| *day != 0);
    let days = range(value, "a day from 1 to 31, or from -1 for the last one", day)?;
    // Alertmanager judges the order in the shortest month.
    let early = |day: i32| if day < 0 { 28 + day } else { day };
    let (first, last) = (*days.start(), *days.end());
    let is_ordered = early(first) <= early(last) && (first > 0 || last < 0);
    is_ordered.then_some(days).ok_or_else(|| "ends before it starts in some months; split it in two".to_owned())
}

fn time_range(start: &Value, end: &Value) -> Result<(i32, i32), String> {
    let minute = |value: &Value| {
        let read = |(hour, minute): (&str, &str)| {
            let total = number(hour, 0..=24)? * 60 + number(minute, 0..=59).filter(|_| minute.len() == 2)?;
            (total <= DAY).then_some(total)
        };
        json::text(value)
            .split_once(':')
            .and_then(read)
            .ok_or_else(|| format!("{value} is no time of day; write one from 00:00 to 24:00"))
    };
    match (minute(start)?, minute(end)?) {
        (from, to) if from < to => Ok((from, to)),
        _ => {
            Err("does not end after it starts; across midnight, write one range up to 24:00 and one from 00:00"
                .to_owned())
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(value: Value) -> Result<Interval, Problem> {
        Interval::read(&value, Spelling::Spec)
    }

    #[test]
    fn an_interval_holds_in_its_own_time_zone_and_counts_days_from_the_end() {
        let holds = |value: &Value, time: &str| read(value.clone()).unwrap().contains(time.parse().unwrap());
        let office = json!({"weekdays": ["Monday:friday"], "times": [{"startTime": "9:00", "endTime": "17:00"}], "location": "Asia/Tokyo"});
        assert!(holds(&office, "2027-01-04T00:00:00Z") && !holds(&office, "2027-01-04T08:00:00Z"));
        assert!(!holds(&office, "2027-01-03T01:00:00Z"));
        let closing = json!({"daysOfMonth": [-1], "months": ["february", 3], "years": [2028]});
        assert!(holds(&closing, "2028-02-29T12:00:00Z") && !holds(&closing, "2028-02-28T12:00:00Z"));
    }

    #[test]
    fn what_alertmanager_would_refuse_is_named() {
        for (value, field, words) in [
            (json!({"weekdays": ["saturday:sunday"]}), "weekdays[0]", "starts on sunday"),
            (json!({"weekdays": ["monday", "mon"]}), "weekdays[1]", "\"mon\""),
            (json!({"times": [{"startTime": "22:00", "endTime": "06:00"}]}), "times[0]", "across midnight"),
            (json!({"times": [{"startTime": "22:00", "endTime": "24:01"}]}), "times[0]", "no time of day"),
            (json!({"daysOfMonth": ["-3:2"]}), "daysOfMonth[0]", "ends before"),
            (json!({"daysOfMonth": [0]}), "daysOfMonth[0]", "cannot be read"),
            (json!({"months": ["november:february"]}), "months[0]", "end of the year"),
            (json!({"location": "europe/berlin"}), "location", "no time zone"),
        ] {
            let problem = read(value).unwrap_err();
            assert!(problem.field == field && problem.message.contains(words), "{problem:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_is_refused_or_keeps_its_meaning_when_written(
            field in proptest::sample::select(vec!["weekdays", "daysOfMonth", "months", "years"]),
            text in "(-?[0-9]{1,2}|sunday|Friday|may|é)(:(-?[0-9]{1,11}|monday|june|))?",
        ) {
            if let Ok(interval) = read(json!({field: [text]})) {
                prop_assert_eq!(Interval::read(&interval.write(Spelling::Api), Spelling::Api), Ok(interval));
            }
        }
    }
}
