//! Compiles patterns that were written for Go.

use regex::{Regex, RegexBuilder};

/// Bounds what a short pattern such as `(a{1000}){1000}` may compile to.
const MAX_BYTES: usize = 1 << 20;

/// A pattern that may match any part of a text.
pub fn anywhere(pattern: &str) -> Result<Regex, regex::Error> {
    build(&from_go(pattern))
}

/// A pattern that must match a whole text.
pub fn whole(pattern: &str) -> Result<Regex, regex::Error> {
    // Compiled alone first, or `a)|(b` would be made valid by the group around it.
    build(&format!("^(?:{})$", anywhere(pattern)?.as_str()))
}

/// Why a pattern does not compile, on one line.
pub fn reason(error: &regex::Error) -> String {
    // A syntax error draws the pattern over several lines and gives its reason last.
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
}

fn build(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).size_limit(MAX_BYTES).build()
}

/// Go's `\d`, `\w`, `\s` and `\b` are ASCII. Here they would cover Unicode, which matches more and
/// makes an everyday pattern such as `\w{1,63}` huge. Go also has `\Q…\E`.
fn from_go(pattern: &str) -> String {
    let mut translated = String::with_capacity(pattern.len());
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            translated.push(c);
            continue;
        }
        match chars.next() {
            Some('d') => translated.push_str("[0-9]"),
            Some('D') => translated.push_str("[^0-9]"),
            Some('w') => translated.push_str("[0-9A-Za-z_]"),
            Some('W') => translated.push_str("[^0-9A-Za-z_]"),
            Some('s') => translated.push_str(r"[\t\n\f\r ]"),
            Some('S') => translated.push_str(r"[^\t\n\f\r ]"),
            Some('b') => translated.push_str(r"(?-u:\b)"),
            Some('Q') => {
                let (literal, rest) = chars.as_str().split_once(r"\E").unwrap_or((chars.as_str(), ""));
                translated.push_str(&regex::escape(literal));
                chars = rest.chars();
            }
            other => translated.extend(std::iter::once(c).chain(other)),
        }
    }
    translated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_and_quoting_mean_what_they_do_in_go() {
        for (pattern, matching, other) in [
            (r"\w{1,63}\.\d+", "web_1.42", "wéb.42"),
            (r"[\w-]+\s[^\d]", "a-b x", "a-b 7"),
            (r"\Qa.b\E+", "a.bb", "axb"),
            (r"\\d", r"\d", "7"),
            (r".*\bprod\b.*", "éprod", "preprod"),
        ] {
            let regex = whole(pattern).unwrap();
            assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern}");
        }
        assert!(anywhere("a\\").is_err());
    }
}
