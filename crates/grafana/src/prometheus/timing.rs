//! A group's interval and offset, in the units that Grafana has.

use bowline_prometheus::duration;

/// Grafana's scheduler ticks this often, in seconds.
const TICK: u64 = 10;

pub(super) fn interval(written: &str, notes: &mut Vec<String>) -> Option<String> {
    let Some(millis) = duration::parse_or_seconds(written).filter(|millis| *millis > 0) else {
        notes.push(format!("the interval {written:?} is no duration and is left out"));
        return None;
    };
    if duration::parse(written).is_some() && millis.is_multiple_of(TICK * 1000) {
        return Some(written.to_owned());
    }
    let rounded = format!("{}s", millis.div_ceil(TICK * 1000) * TICK);
    if !millis.is_multiple_of(TICK * 1000) {
        notes.push(format!("the interval {written} becomes {rounded}, as Grafana needs a multiple of {TICK}s"));
    }
    Some(rounded)
}

/// In seconds. `None` for no offset.
pub(super) fn offset(written: &str, notes: &mut Vec<String>) -> Option<u32> {
    let millis = duration::parse_or_seconds(written);
    let seconds = millis.and_then(|millis| u32::try_from(millis.div_ceil(1000)).ok());
    match seconds {
        None => notes.push(format!("the query_offset {written:?} is no usable duration and is left out")),
        Some(seconds) if millis != Some(u64::from(seconds) * 1000) => {
            notes.push(format!("the query_offset {written} becomes {seconds}s, as Grafana counts whole seconds"));
        }
        Some(_) => {}
    }
    seconds.filter(|seconds| *seconds > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_without_a_unit_gets_one_or_is_named() {
        for (written, kept, noted) in
            [("60s", Some("60s"), false), ("30", Some("30s"), false), ("15", Some("20s"), true), ("-5", None, true)]
        {
            let mut notes = Vec::new();
            assert_eq!((interval(written, &mut notes).as_deref(), !notes.is_empty()), (kept, noted), "{written}");
        }
    }

    #[test]
    fn an_offset_is_carried_over_in_whole_seconds_or_named() {
        for (written, seconds, noted) in [
            ("5m", Some(300), false),
            ("0s", None, false),
            ("1500ms", Some(2), true),
            ("soon", None, true),
            ("200y", None, true),
        ] {
            let mut notes = Vec::new();
            assert_eq!((offset(written, &mut notes), !notes.is_empty()), (seconds, noted), "{written}");
        }
    }
}
