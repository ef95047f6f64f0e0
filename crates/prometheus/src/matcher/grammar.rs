//! Reading and quoting the text of a matcher.

use super::{Malformed, Matcher, Op};

/// Whether `c` ends a word that has no quotes.
pub(super) fn is_reserved(c: char) -> bool {
    c.is_whitespace() || "{}!=~,\\\"'`".contains(c)
}

pub(super) fn parse(text: &str) -> Result<Matcher, Malformed> {
    let text = text.trim();
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
    let (name, rest) = word(inner).ok_or(Malformed::Name)?;
    let (op, rest) = Op::split(rest).ok_or(Malformed::Operator)?;
    match word(rest) {
        Some((value, rest)) if matches!(rest.trim(), "" | ",") => Ok(Matcher { name, op, value }),
        Some((_, rest)) if rest.contains('=') => Err(Malformed::SeveralEquals),
        None if op == Op::Equal && rest.starts_with('=') => Err(Malformed::DoubleEquals),
        _ => Err(Malformed::Value),
    }
}

/// `text` in double quotes.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}

/// The word or quoted text that `text` begins with, and what follows it.
fn word(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start();
    if let Some(quoted) = text.strip_prefix('"') {
        return go_string(quoted);
    }
    let (word, rest) = text.split_at(text.find(is_reserved).unwrap_or(text.len()));
    (!word.is_empty()).then(|| (word.to_owned(), rest))
}

/// Reads a Go string literal from after its opening quote. Its bytes must be UTF-8.
fn go_string(mut rest: &str) -> Option<(String, &str)> {
    let mut bytes = Vec::new();
    loop {
        let (plain, tail) = rest.split_at(rest.find(['"', '\\', '\n'])?);
        bytes.extend(plain.bytes());
        if let Some(after) = tail.strip_prefix('"') {
            return Some((String::from_utf8(bytes).ok()?, after));
        }
        rest = go_escape(tail.strip_prefix('\\')?, &mut bytes)?;
    }
}

/// Adds to `bytes` what the escape at the start of `text` stands for, and gives what follows it.
fn go_escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let number = |digits: &'a str, length: usize, radix: u32| {
        let (digits, rest) = digits.split_at_checked(length)?;
        Some((digits.chars().try_fold(0, |sum, digit| Some(sum * radix + digit.to_digit(radix)?))?, rest))
    };
    let (letter, after) = text.split_at_checked(1)?;
    let (byte, rest) = match letter {
        "u" | "U" => {
            let (code, rest) = number(after, if letter == "u" { 4 } else { 8 }, 16)?;
            bytes.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes());
            return Some(rest);
        }
        "x" => number(after, 2, 16)?,
        _ => match "abfnrtv\\\"".find(letter) {
            Some(place) => (u32::from(b"\x07\x08\x0c\n\r\t\x0b\\\""[place]), after),
            None => number(text, 3, 8)?,
        },
    };
    bytes.push(u8::try_from(byte).ok()?);
    Some(rest)
}
