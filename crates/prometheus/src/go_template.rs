//! Whether Go's `text/template` would parse a text.

use std::sync::LazyLock;

use regex::Regex;

/// The functions that Prometheus adds to Go's own.
pub const PROMETHEUS_FUNCTIONS: [&str; 30] = [
    "args",
    "externalURL",
    "first",
    "graphLink",
    "humanize",
    "humanize1024",
    "humanizeDuration",
    "humanizePercentage",
    "humanizeTimestamp",
    "label",
    "match",
    "now",
    "parseDuration",
    "pathPrefix",
    "query",
    "reReplaceAll",
    "safeHtml",
    "sortByLabel",
    "stripDomain",
    "stripPort",
    "strvalue",
    "tableLink",
    "title",
    "tmpl",
    "toDuration",
    "toLower",
    "toTime",
    "toUpper",
    "urlQueryEscape",
    "value",
];
const BUILT_IN: [&str; 19] = [
    "and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or", "print", "printf",
    "println", "slice", "urlquery",
];
/// Parentheses are read recursively.
const MAX_DEPTH: usize = 200;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?xs) ^(?:
          [\ \t\r\n]+ -\}\} | \}\} | [\ \t\r\n]+ | :=
        | "(?:[^"\\\n]|\\[^\n])*" | '(?:[^'\\\n]|\\[^\n]\w*)' | `[^`]*`
        | [-+]?\.?[0-9] (?:[eEpP][-+]|[\w.])*
        | [$.]?\w+ | . )"#,
    )
    .expect("the pattern is a valid constant")
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^[-+]?(?:0[xX][0-9a-fA-F_.]+(?:[pP][-+]?[0-9]+)?|0[oObB][0-7_]+|[0-9_]*\.?[0-9_]*(?:[eE][-+]?[0-9]+)?)i?$",
    )
    .expect("the pattern is a valid constant")
});
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^"(?:[^\\]|\\(?:[abfnrtv\\"]|[0-3][0-7]{2}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}))*"$"#)
        .expect("the pattern is a valid constant")
});

/// Why a template does not parse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Syntax(String),
    #[error("there is no function {0}")]
    Function(String),
    #[error("there is no variable {0}")]
    Variable(String),
}

fn syntax<T>(cause: impl Into<String>) -> Result<T, Error> {
    Err(Error::Syntax(cause.into()))
}

/// Parses `template`. `provides` says whether the server has a function, or a variable with its `$`.
pub fn check(template: &str, provides: &dyn Fn(&str) -> bool) -> Result<(), Error> {
    let mut parser = Parser { provides, tokens: Vec::new(), variables: Vec::new(), blocks: Vec::new() };
    let mut rest = template;
    while let Some((_, action)) = rest.split_once("{{") {
        rest = parser.read(action)?;
    }
    parser.blocks.last().map_or(Ok(()), |block| syntax(format!("{{{{ {} }}}} has no {{{{ end }}}}", block.keyword)))
}

struct Block<'a> {
    keyword: &'a str,
    /// How many variables there were before it.
    variables: usize,
    has_else: bool,
}

impl Block<'_> {
    /// Whether it is a template of its own, which sees no variable of the one around it.
    fn is_apart(&self) -> bool {
        matches!(self.keyword, "define" | "block")
    }
}

struct Parser<'a> {
    provides: &'a dyn Fn(&str) -> bool,
    /// The rest of the action, last first, each with whether a space precedes it.
    tokens: Vec<(&'a str, bool)>,
    variables: Vec<&'a str>,
    blocks: Vec<Block<'a>>,
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '`'])
}

impl<'a> Parser<'a> {
    /// Reads the action that `text` starts with, and gives what follows it.
    fn read(&mut self, text: &'a str) -> Result<&'a str, Error> {
        let mut rest = text.strip_prefix('-').and_then(|rest| rest.strip_prefix(is_space)).unwrap_or(text);
        if let Some(comment) = rest.strip_prefix("/*") {
            let after = comment.split_once("*/").map_or("", |(_, after)| after);
            let closed = after.strip_prefix("}}").or_else(|| after.strip_prefix(is_space)?.strip_prefix("-}}"));
            return closed.map_or_else(|| syntax("a comment does not end with */}}"), Ok);
        }
        let mut is_spaced = true;
        self.tokens.clear();
        loop {
            let Some(token) = TOKEN.find(rest).map(|token| token.as_str()) else {
                return syntax("a {{ has no }}");
            };
            rest = &rest[token.len()..];
            match token.trim_start_matches(is_space) {
                "}}" | "-}}" => break,
                "" => is_spaced = true,
                _ => self.tokens.push((token, std::mem::take(&mut is_spaced))),
            }
        }
        self.tokens.reverse();
        self.action()?;
        self.tokens.last().map_or(Ok(rest), |(token, _)| syntax(format!("{token} is not expected")))
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.iter().rev().nth(ahead).map_or("", |(token, _)| token)
    }

    fn next(&mut self) -> &'a str {
        self.tokens.pop().map_or("", |(token, _)| token)
    }

    fn action(&mut self) -> Result<(), Error> {
        let keyword = self.peek(0);
        let block = Block { keyword, variables: self.variables.len(), has_else: false };
        match keyword {
            "if" | "range" | "with" => {
                self.next();
                self.blocks.push(block);
                self.pipeline(keyword == "range", 0)
            }
            "define" | "block" | "template" => {
                self.next();
                if !is_string(self.next()) || keyword == "define" && !self.blocks.is_empty() {
                    return syntax(format!("{keyword} needs a name in quotes, and define must stand outside all else"));
                }
                if keyword == "block" || keyword == "template" && !self.tokens.is_empty() {
                    self.pipeline(false, 0)?;
                }
                self.blocks.extend(Some(Block { variables: self.variables.len(), ..block }).filter(Block::is_apart));
                Ok(())
            }
            "else" => {
                self.next();
                let chained = self.next();
                let open = self.blocks.last_mut().filter(|open| !open.has_else && !open.is_apart());
                match (open, chained) {
                    (Some(open), "") => open.has_else = true,
                    (Some(open), "if" | "with") if open.keyword == chained => self.pipeline(false, 0)?,
                    _ => return syntax("this {{ else }} belongs to no if, range or with"),
                }
                Ok(())
            }
            "end" => {
                self.next();
                let Some(open) = self.blocks.pop() else { return syntax("an {{ end }} closes nothing") };
                self.variables.truncate(open.variables);
                Ok(())
            }
            "break" | "continue" => {
                self.next();
                let mut around = self.blocks.iter().rev().take_while(|open| !open.is_apart());
                let is_in_loop = around.any(|open| open.keyword == "range" && !open.has_else);
                if is_in_loop { Ok(()) } else { syntax(format!("{keyword} stands outside a range")) }
            }
            _ => self.pipeline(false, 0),
        }
    }

    fn pipeline(&mut self, is_range: bool, depth: usize) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return syntax(format!("parentheses are nested more than {MAX_DEPTH} deep"));
        }
        if is_range && self.peek(0).starts_with('$') && self.peek(1) == "," && self.peek(2).starts_with('$') {
            self.declare();
        }
        if self.peek(0).starts_with('$') && matches!(self.peek(1), ":=" | "=") {
            self.declare();
        }
        loop {
            self.operand(depth)?;
            while !matches!(self.peek(0), "" | ")" | "|") {
                if self.tokens.last().is_some_and(|(_, is_spaced)| !is_spaced) {
                    return syntax(format!("{} is not expected", self.peek(0)));
                }
                self.operand(depth)?;
            }
            if self.peek(0) == "|" {
                self.next();
            }
            match self.peek(0) {
                "" | ")" => return Ok(()),
                constant if is_constant(constant) => return syntax(format!("nothing can be piped into {constant}")),
                _ => {}
            }
        }
    }

    /// Takes a variable and the sign after it.
    fn declare(&mut self) {
        let variable = self.next();
        self.variables.push(variable);
        self.next();
    }

    fn operand(&mut self, depth: usize) -> Result<(), Error> {
        let token = self.next();
        match token {
            "" => return syntax("an action lacks its value"),
            "(" => {
                self.pipeline(false, depth + 1)?;
                if self.next() != ")" {
                    return syntax("a ( is not closed");
                }
            }
            _ if token.starts_with('"') && !STRING.is_match(token) => {
                return syntax("a string is not closed, or has an unknown escape; write \\\\ for a backslash");
            }
            _ if is_constant(token) => return Ok(()),
            _ if token.starts_with('$') => {
                let apart = self.blocks.iter().rfind(|open| open.is_apart());
                let is_declared = self.variables[apart.map_or(0, |open| open.variables)..].contains(&token);
                if !(token == "$" || is_declared || apart.is_none() && (self.provides)(token)) {
                    return Err(Error::Variable(token.to_owned()));
                }
            }
            _ if is_field(token) => {}
            _ if !token.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                return syntax(format!("{token} is not expected"));
            }
            _ if BUILT_IN.contains(&token) || (self.provides)(token) => {}
            _ => return Err(Error::Function(token.to_owned())),
        }
        while self.tokens.pop_if(|(token, is_spaced)| !*is_spaced && is_field(token)).is_some() {}
        Ok(())
    }
}

fn is_field(token: &str) -> bool {
    token.strip_prefix('.').is_some_and(|name| name.starts_with(|c: char| !c.is_ascii_digit()))
}

fn is_constant(token: &str) -> bool {
    matches!(token, "." | "true" | "false" | "nil")
        || token.len() > 1 && token.starts_with(['"', '`', '\''])
        || token.contains(|c: char| c.is_ascii_digit()) && !token.starts_with(['e', 'E', '_']) && NUMBER.is_match(token)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parsed(template: &str) -> Result<(), Error> {
        check(template, &|name| ["$labels", "humanize"].contains(&name))
    }

    #[test]
    fn what_go_parses_passes() {
        for template in [
            "plain }} text",
            r#"{{- $labels.a | humanize | printf "%s }}" -}} {{/* {{ */}} {{ (index $labels `a`).B -1.5e+3 'x' }}"#,
            "{{ range $name, $it := $labels }}{{ if $it }}{{ break }}{{ else if .A }}{{ $name }}{{ end }}{{ end }}",
            r#"{{ define "a" }}{{ $.B }}{{ end }}{{ template "a" . }}{{ $n := 1 }}{{ $n = 2 }}"#,
        ] {
            assert_eq!(parsed(template), Ok(()), "{template}");
        }
    }

    #[test]
    fn each_mistake_is_named() {
        for (template, words) in [
            ("{{ $labels.job is down", "has no }}"),
            ("{{ $labels.job } }}", "} is not expected"),
            ("{{ $labels.app-name }}", "- is not expected"),
            ("{{ . | humanise }}", "no function humanise"),
            ("{{ $lables.job }}", "no variable $lables"),
            ("{{ with $a := 1 }}{{ end }}{{ $a }}", "no variable $a"),
            ("{{ if .A }}", "has no {{ end }}"),
            ("{{ end }}", "closes nothing"),
            ("{{ }}", "lacks its value"),
            (r#"{{ print "\d" }}"#, "unknown escape"),
            (&format!("{{{{ {} }}}}", "(".repeat(100_000)), "nested"),
        ] {
            assert!(parsed(template).unwrap_err().to_string().contains(words), "{template:.60}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_panics(template in r#"(\{\{|\}\}|[ é".$`(),=|1-]|:=|\$a|range|define|else|end|/\*){0,20}"#) {
            let _ = parsed(&template);
        }
    }
}
