//! Whether an alert or a dashboard is about anything that still exists, for `bowline audit` and for
//! the operator's periodic check alike.

mod gather;
mod inventory;
mod judge;

use std::time::Duration;

use bowline_prometheus::duration;

pub use self::gather::Inquiry;
pub use self::inventory::Inventory;
pub use self::judge::{Judgement, Verdict};

/// Reads how long a job, namespace or other subject of a query must have been without series to count as gone.
pub fn parse_lookback(text: &str) -> Result<Duration, &'static str> {
    let millis = duration::parse_or_seconds(text).filter(|millis| *millis > 0);
    millis.map(Duration::from_millis).ok_or("write a duration above zero, such as 12h or 30d")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookback_is_a_duration_above_zero() {
        assert_eq!(["1d12h", "129600"].map(parse_lookback), [Ok(Duration::from_secs(129_600)); 2]);
        for text in ["0", "0s", "-5", "1e99", "NaN", "soon", ""] {
            assert!(parse_lookback(text).is_err(), "{text}");
        }
    }
}
