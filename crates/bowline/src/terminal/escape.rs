//! Keeps text from files, resources and servers from steering the terminal that shows it.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

/// Whether `c` acts on a terminal instead of being shown: a control character, a line or paragraph
/// separator, or one that changes the direction of the text after it.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` with hidden characters written as `\u202e`, but for line feeds, tabs and, if `coloured`,
/// the sequences that set a colour. In JSON that changes no value.
pub(super) fn escaped(text: &str, coloured: bool) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let sets_colour = |rest: &str| {
        rest.strip_prefix("\x1b[")
            .is_some_and(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m'))
    };
    let (mut out, mut copied) = (String::new(), 0);
    for (at, c) in text.char_indices().filter(|(_, c)| is_hidden(*c) && !matches!(c, '\n' | '\t')) {
        if !(coloured && sets_colour(&text[at..])) {
            let _ = write!(out, "{}\\u{:04x}", &text[copied..at], u32::from(c));
            copied = at + c.len_utf8();
        }
    }
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// Standard error for the log, which writes a whole line at a time.
pub struct Escaping {
    pub coloured: bool,
}

impl Write for Escaping {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(escaped(&String::from_utf8_lossy(line), self.coloured).as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn json_keeps_its_meaning_and_holds_nothing_hidden() {
        let every: String = ('\0'..='\u{2100}').collect();
        let (value, text) = (json!({ &every: every }), json!({ &every: every }).to_string());
        let shown = escaped(&text, true);
        assert!(text.contains(is_hidden) && !shown.contains(is_hidden));
        assert_eq!(serde_json::from_str::<Value>(&shown).unwrap(), value);
    }

    #[test]
    fn only_colours_pass_and_only_where_they_are_wanted() {
        let text = "\x1b[31mא\x1b[0m\t\x1b[2J\u{202e}\r\n";
        assert_eq!(escaped(text, true), "\x1b[31mא\x1b[0m\t\\u001b[2J\\u202e\\u000d\n");
        assert!(!escaped(text, false).contains('\x1b'));
    }
}
