//! The syntax of Alloy's configuration. Which components and arguments exist is for the service to say.

use std::sync::LazyLock;

use regex::Regex;

/// Blocks and expressions are read recursively.
const MAX_DEPTH: usize = 200;
const OPERATORS: [&str; 14] = ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "^"];
/// The token for the end of a line that ends a statement.
const END: &str = "\n";

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?x) //[^\n]* | /\*(?s:.*?)\*/ | /\* | "(?:[^"\\\n]|\\.)*" | `[^`]*`
        | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)? | \w+ | \|\| | && | [=!<>]= | \n | \S"#,
    )
    .expect("the pattern is constant")
});
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^"(?:[^\\]|\\(?:[abfnrtv\\"]|[0-3][0-7]{2}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}))*"$"#)
        .expect("the pattern is constant")
});

/// The first mistake. It quotes none of the text, which may hold a credential.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} of it needs {expected}")]
pub(super) struct Mistake {
    line: usize,
    expected: &'static str,
}

pub(super) fn check(text: &str) -> Result<(), Mistake> {
    let mut tokens: Vec<(&str, usize)> = Vec::new();
    for found in TOKEN.find_iter(text) {
        let token = found.as_str();
        let is_comment = token.starts_with("//") || token.starts_with("/*") && token.len() > 2;
        if token != END && !is_comment {
            tokens.push((token, found.start()));
        } else if token.contains('\n') && tokens.last().is_some_and(|(last, _)| ends_statement(last)) {
            tokens.push((END, found.start()));
        }
    }
    tokens.reverse();
    let mut parser = Parser { tokens };
    parser.body("", 0).map_err(|expected| {
        let at = parser.tokens.last().map_or(text.trim_end().len(), |(_, at)| *at);
        Mistake { line: text[..at].matches('\n').count() + 1, expected }
    })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '`'])
}

fn is_value(token: &str) -> bool {
    is_name(token) || is_string(token) || token.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
}

fn ends_statement(token: &str) -> bool {
    is_value(token) || matches!(token, ")" | "]" | "}")
}

/// What was expected in place of the next token.
type Parsed = Result<(), &'static str>;

struct Parser<'a> {
    /// Last first, each with its place in the text.
    tokens: Vec<(&'a str, usize)>,
}

impl Parser<'_> {
    fn peek(&self) -> &str {
        self.tokens.last().map_or("", |(token, _)| token)
    }

    fn take_if(&mut self, fits: impl Fn(&str) -> bool) -> bool {
        self.tokens.pop_if(|(token, _)| fits(token)).is_some()
    }

    fn take(&mut self, sign: &str) -> bool {
        self.take_if(|token| token == sign)
    }

    fn expect(&mut self, fits: impl Fn(&str) -> bool, expected: &'static str) -> Parsed {
        if self.take_if(fits) { Ok(()) } else { Err(expected) }
    }

    /// Statements up to `closing`, which is empty for the end of the text.
    fn body(&mut self, closing: &str, depth: usize) -> Parsed {
        while !(self.peek() == closing || self.peek().is_empty()) {
            self.statement(depth)?;
            if !(self.take(END) || self.peek() == closing || self.peek().is_empty()) {
                return Err("a new line after each setting and block, and no comma");
            }
        }
        if closing.is_empty() || self.take(closing) { Ok(()) } else { Err("a } to close a block") }
    }

    fn statement(&mut self, depth: usize) -> Parsed {
        if depth > MAX_DEPTH {
            return Err("less nesting");
        }
        self.expect(is_name, "the name of a setting or a block; comments start with //")?;
        if self.take("=") {
            return self.expression(depth);
        }
        while self.take(".") {
            self.expect(is_name, "a name after the dot")?;
        }
        if is_string(self.peek()) {
            let is_label = |token: &str| {
                let label = token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                label.is_some_and(|it| {
                    it.is_empty() || is_name(it) && it.chars().all(|c| c.is_alphanumeric() || c == '_')
                })
            };
            self.expect(is_label, "a block label of letters, digits and _, with no digit first")?;
        }
        self.expect(|token| token == "{", "= after a setting's name, or { after a block's")?;
        self.body("}", depth + 1)
    }

    fn expression(&mut self, depth: usize) -> Parsed {
        if depth > MAX_DEPTH {
            return Err("less nesting");
        }
        loop {
            while self.take("-") || self.take("!") {}
            self.operand(depth + 1)?;
            if !self.take_if(|token| OPERATORS.contains(&token)) {
                return Ok(());
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        if self.take("(") {
            self.expression(depth)?;
            self.expect(|token| token == ")", "a )")?;
        } else if self.take("[") {
            self.list("]", depth)?;
        } else if self.take("{") {
            self.list("}", depth)?;
        } else if self.peek().starts_with('"') {
            self.expect(|token| STRING.is_match(token), "a closed string, with \\\\ for each backslash")?;
        } else {
            self.expect(is_value, "a value; strings take double quotes")?;
        }
        loop {
            if self.take(".") {
                self.expect(is_name, "a name after the dot")?;
            } else if self.take("[") {
                self.expression(depth)?;
                self.expect(|token| token == "]", "a ]")?;
            } else if self.take("(") {
                self.list(")", depth)?;
            } else {
                return Ok(());
            }
        }
    }

    /// The items of a list, a call or an object.
    fn list(&mut self, closing: &str, depth: usize) -> Parsed {
        while !self.take(closing) {
            if closing == "}" {
                self.expect(|token| is_name(token) || is_string(token), "a key, or a }")?;
                self.expect(|token| token == "=", "= after a key")?;
            }
            self.expression(depth)?;
            if !self.take(",") && self.peek() != closing {
                return Err("a comma, which also follows the last item of a line");
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn valid_configuration_passes() {
        let text = "// a\r\na.b \"c\" { /* d */\r\n  e = [\r\n    {\"f\" = -1.5e3, g = `h\n`},\r\n  ] // i\r\n  j { k = !l.m(1)[0] &&\n n }\r\n}";
        assert_eq!(check(text), Ok(()));
    }

    #[test]
    fn a_mistake_is_placed_and_explained() {
        for (text, line, words) in [
            ("a \"b\" {\n  c {\n", 2, "a }"),
            ("a {\n  b = [\n    1\n  ]\n}", 3, "a comma"),
            ("a {\n  b = 1,\n}", 2, "no comma"),
            ("a \"b-c\" {}", 1, "block label"),
            ("# a", 1, "comments start"),
            ("a = \"\\d\"", 1, "backslash"),
            ("a = 'b'", 1, "double quotes"),
            (&format!("a = {}", "[".repeat(100_000)), 1, "nesting"),
        ] {
            let mistake = check(text).unwrap_err();
            assert!(mistake.line == line && mistake.expected.contains(words), "{text:.40}: {mistake}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_text_panics(text in r#"[aé1 \n."`\\/*=,(){}\[\]-]{0,24}"#) {
            let _ = check(&text);
        }
    }
}
