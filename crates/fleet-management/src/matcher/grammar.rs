//! The two grammars of a matcher: Alertmanager's, which the service speaks, and the looser one
//! that fleet-management-operator admitted.

use super::{Op, SyntaxError};

/// A key, an operator and a value, without quotes.
pub(super) type Parts = (String, Op, String);

/// Whether `c` ends a word that has no quotes.
pub(super) fn is_reserved(c: char) -> bool {
    c.is_whitespace() || "{}!=~,\\\"'`".contains(c)
}

/// Reads one matcher as Alertmanager does from 0.27 on, braces and a final comma included.
pub(super) fn alertmanager(text: &str) -> Result<Parts, SyntaxError> {
    let text = text.trim();
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
    let (key, rest) = word(inner).ok_or_else(|| SyntaxError::Key(text.to_owned()))?;
    let (op, rest) = operator(rest).ok_or_else(|| SyntaxError::Operator(text.to_owned()))?;
    match word(rest) {
        Some((value, rest)) if matches!(rest.trim(), "" | ",") => Ok((key, op, value)),
        Some((_, rest)) if rest.contains('=') => Err(SyntaxError::SeveralEquals(text.to_owned())),
        None if op == Op::Equal && rest.starts_with('=') => Err(SyntaxError::DoubleEquals(text.to_owned())),
        _ => Err(SyntaxError::Value(text.to_owned())),
    }
}

/// Reads a key of letters, digits, `_` and `.`, an operator, and whatever follows as the value.
pub(super) fn loose(text: &str) -> Option<Parts> {
    let text = text.trim();
    let (key, rest) = text.split_at(text.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'))?);
    let (op, value) = operator(rest).map(|(op, value)| (op, value.trim()))?;
    let is_whole = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !value.is_empty();
    is_whole.then(|| (key.to_owned(), op, strip_quotes(value)))
}

/// Whether the loose grammar's reading is likelier a mistake: `==`, or two matchers in one text.
pub(super) fn is_doubtful(text: &str) -> bool {
    text.contains("==") || (text.matches('=').count() > 1 && !["!=", "=~", "!~"].iter().any(|op| text.contains(op)))
}

/// `text` in double quotes.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}

fn operator(text: &str) -> Option<(Op, &str)> {
    Op::ALL.into_iter().find_map(|op| Some((op, text.trim_start().strip_prefix(op.as_str())?)))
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

/// Strips one pair of double quotes. Unknown escapes stay, so that `"\d+"` is still a pattern.
fn strip_quotes(value: &str) -> String {
    let Some(inner) = value.strip_prefix('"').and_then(|v| v.strip_suffix('"')) else {
        return value.to_owned();
    };
    let mut text = String::with_capacity(inner.len());
    let mut chars = inner.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(c));
    }
    text
}
