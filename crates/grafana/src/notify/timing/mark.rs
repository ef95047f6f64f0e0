//! A mute timing has no room for text, so its mark is an interval that never comes: sixteen years
//! from 3000 on, each of which stands for two characters.

use serde_json::{Value, json};

use crate::json;

const FIRST_YEAR: u32 = 3000;
const RADIX: u32 = 36;
const YEARS: usize = 16;

pub(super) fn to_interval(mark: &str) -> Value {
    let digits: Vec<_> = mark.chars().filter_map(|c| c.to_digit(RADIX)).collect();
    let years = digits.chunks_exact(2).map(|pair| (FIRST_YEAR + pair[0] * RADIX + pair[1]).to_string());
    json!({"years": Vec::from_iter(years)})
}

pub(super) fn of_interval(interval: &Value) -> Option<String> {
    let years = Some(json::items(&interval["years"])).filter(|years| years.len() == YEARS)?;
    let pair = |year: &Value| {
        let number = json::text(year).parse::<u32>().ok()?.checked_sub(FIRST_YEAR)?;
        Some([char::from_digit(number / RADIX, RADIX)?, char::from_digit(number % RADIX, RADIX)?])
    };
    Some(years.iter().map(pair).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_mark_comes_back_from_its_years(mark in "[a-z0-9]{32}") {
            prop_assert_eq!(of_interval(&to_interval(&mark)), Some(mark));
        }
    }

    #[test]
    fn years_that_a_person_could_mean_are_no_mark() {
        let years = Vec::from_iter((2020..2036).map(|year| year.to_string()));
        assert_eq!(of_interval(&json!({"years": years})), None);
    }
}
