//! Names for resources that are made from something else.

/// A resource name made from a title: `HighErrorRate (5xx)` gives `high-error-rate-5xx`.
///
/// It is empty if the title has no ASCII letter or digit.
pub fn slug(title: &str) -> String {
    let mut name = String::new();
    let mut previous = ' ';
    for c in title.chars().filter_map(unaccented) {
        let hump = previous.is_ascii_lowercase() && c.is_ascii_uppercase();
        if c.is_ascii_alphanumeric() {
            if !name.is_empty() && (hump || !previous.is_ascii_alphanumeric()) {
                name.push('-');
            }
            name.push(c.to_ascii_lowercase());
        }
        previous = c;
    }
    name.truncate(56);
    name.trim_end_matches('-').to_owned()
}

/// A Latin letter without its accent; `None` for an accent that stands alone.
fn unaccented(c: char) -> Option<char> {
    const ACCENTED: [&str; 14] = [
        "aàáâãäåăą",
        "cçćč",
        "dď",
        "eèéêëęě",
        "gğ",
        "iìíîï",
        "lł",
        "nñńň",
        "oòóôõöøő",
        "rř",
        "sßśşšș",
        "tťț",
        "uùúûüůű",
        "zźżž",
    ];
    let lower = c.to_lowercase().next()?;
    match ACCENTED.iter().find(|forms| forms.contains(lower)).and_then(|forms| forms.chars().next()) {
        Some(base) if c == lower => Some(base),
        Some(base) => Some(base.to_ascii_uppercase()),
        None => Some(c).filter(|c| !('\u{300}'..='\u{36f}').contains(c)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_give_valid_names() {
        assert_eq!(slug("HighErrorRate (5xx)"), "high-error-rate-5xx");
        assert_eq!(slug("  $cost / CPU  "), "cost-cpu");
        assert_eq!(slug("支付"), "");
        assert_eq!([slug("Über Café"), slug("U\u{308}ber Cafe\u{301}")], ["uber-cafe"; 2]);
        assert_eq!(slug(&"abcdefg ".repeat(40)), ["abcdefg"; 7].join("-"));
    }
}
