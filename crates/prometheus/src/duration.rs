//! Prometheus durations, such as `1h30m`, as milliseconds.

/// The pattern a CRD field must match; [`parse`] accepts the same strings.
pub const PATTERN: &str =
    "^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$";

const SECOND: u64 = 1000;
const DAY: u64 = 86_400 * SECOND;

/// Each unit with its length in milliseconds and its most digits, in the order they are written.
const UNITS: [(&str, u64, usize); 7] = [
    ("y", 365 * DAY, 6),
    ("w", 7 * DAY, 6),
    ("d", DAY, 6),
    ("h", 3600 * SECOND, 6),
    ("m", 60 * SECOND, 9),
    ("s", SECOND, 9),
    ("ms", 1, 9),
];

/// The length of `text` in milliseconds, if it is a duration such as `90s` or `1h30m`.
pub fn parse(text: &str) -> Option<u64> {
    if text == "0" {
        return Some(0);
    }
    let mut units = UNITS.iter();
    let mut rest = text;
    let mut total = None;
    while !rest.is_empty() {
        let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let (unit, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        let (_, length, _) = units.find(|(name, _, most)| *name == unit && digits.len() <= *most)?;
        total = Some(total.unwrap_or(0) + digits.parse::<u64>().ok()? * length);
        rest = tail;
    }
    total
}

/// As [`parse`], but a bare number counts as seconds, as it does in PromQL.
pub fn parse_or_seconds(text: &str) -> Option<u64> {
    let seconds = || std::time::Duration::try_from_secs_f64(text.parse().ok()?).ok();
    parse(text).or_else(|| seconds()?.as_millis().try_into().ok())
}

/// The spelling that Prometheus prints: `60m` is `1h`, and `90s` is `1m30s`.
pub fn format(mut millis: u64) -> String {
    if millis == 0 {
        return "0s".into();
    }
    let mut text = String::new();
    for (unit, length, _) in UNITS {
        // Years and weeks are used only when nothing remains: 90d, not 12w6d.
        let inexact = length > DAY && !millis.is_multiple_of(length);
        if millis >= length && !inexact {
            text.push_str(&format!("{}{unit}", millis / length));
            millis %= length;
        }
    }
    text
}

/// `text` in Prometheus's spelling, or as it stands if it is no duration.
pub fn canonical(text: &str) -> String {
    parse(text).map_or_else(|| text.to_owned(), format)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn equal_durations_get_one_spelling() {
        for (given, expected) in
            [("60m", "1h"), ("90s", "1m30s"), ("0", "0s"), ("14d", "2w"), ("90d", "90d"), ("1500ms", "1s500ms")]
        {
            assert_eq!(canonical(given), expected);
        }
    }

    #[test]
    fn fractions_bare_numbers_and_unordered_units_are_refused() {
        for text in ["", "5", "1.5h", "m", "1m1h", "1m1m", "-1m", "5 m", "1é", "99999999999999999999s"] {
            assert_eq!(parse(text), None, "{text:?}");
        }
    }

    #[test]
    fn a_bare_number_is_seconds_if_it_can_be() {
        assert_eq!(["1m", "30", "1.5"].map(parse_or_seconds), [Some(60_000), Some(30_000), Some(1500)]);
        assert_eq!(["-5", "1e99", "NaN", "soon"].map(parse_or_seconds), [None; 4]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn formatting_keeps_the_value(millis in 0..400 * DAY) {
            prop_assert_eq!(parse(&format(millis)), Some(millis));
        }

        #[test]
        fn the_crd_pattern_and_the_parser_agree(text in "([0-9]{0,10}(y|w|d|h|m|s|ms|x)?){1,3}") {
            static RULE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| regex::Regex::new(PATTERN).unwrap());
            prop_assert_eq!(parse(&text).is_some(), !text.is_empty() && RULE.is_match(&text));
        }
    }
}
