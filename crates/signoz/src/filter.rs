//! Reads SigNoz's filter expressions, such as `service.name IN ('a', 'b') AND NOT has_error = true`.
//!
//! Only what narrows a query to named values is kept. Anything else that is understood is
//! dropped, which widens the query; what is not understood makes the whole of it unknown.

use std::sync::LazyLock;

use bowline_prometheus::selectors::{Needs, Selector, Term, Wanted, is_templated};
use regex::Regex;

const MAX_TOKENS: usize = 2000;
const MAX_DEPTH: usize = 32;
const MAX_ALTERNATIVES: usize = 64;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[!<>=]+|[^\s'"!<>=(),\[\]]+|\S"#)
        .expect("the pattern is a valid constant")
});

/// Alternatives, each a list of terms that must all hold.
type Alternatives = Vec<Vec<Term>>;

/// What a filter expression selects.
pub fn from_filter(expression: &str) -> Needs {
    let tokens: Vec<_> = TOKEN.find_iter(expression).map(|token| token.as_str()).collect();
    let mut parser = Parser { rest: &tokens };
    let readable = tokens.len() <= MAX_TOKENS && !tokens.iter().any(|token| matches!(*token, "'" | "\""));
    match readable.then(|| parser.either(0)).flatten().filter(|_| parser.rest.is_empty()) {
        Some(alternatives) => {
            let selector = |terms| Needs::Selector(Selector { metric: None, terms });
            Needs::Any(alternatives.into_iter().map(selector).collect())
        }
        None => Needs::Unknown("its filter is not understood".into()),
    }
}

struct Parser<'a> {
    rest: &'a [&'a str],
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn sees(&self, words: &[&str]) -> bool {
        self.rest.first().is_some_and(|token| words.iter().any(|word| token.eq_ignore_ascii_case(word)))
    }

    fn takes(&mut self, words: &[&str]) -> bool {
        self.sees(words) && self.next().is_some()
    }

    fn either(&mut self, depth: usize) -> Option<Alternatives> {
        let mut alternatives = self.both(depth)?;
        while self.takes(&["or"]) {
            alternatives.extend(self.both(depth)?);
        }
        Some(alternatives)
    }

    /// Conditions side by side are joined by AND too.
    fn both(&mut self, depth: usize) -> Option<Alternatives> {
        let mut alternatives = vec![Vec::new()];
        while !self.rest.is_empty() && !self.sees(&["or", ")"]) {
            self.takes(&["and"]);
            let next = self.condition(depth)?;
            if alternatives.len() * next.len() > MAX_ALTERNATIVES {
                return None;
            }
            let joined =
                |left: &Vec<Term>| next.iter().map(|right| [left.clone(), right.clone()].concat()).collect::<Vec<_>>();
            alternatives = alternatives.iter().flat_map(joined).collect();
        }
        Some(alternatives)
    }

    fn condition(&mut self, depth: usize) -> Option<Alternatives> {
        let anything = Some(vec![Vec::new()]);
        if depth > MAX_DEPTH {
            return None;
        }
        if self.takes(&["not"]) {
            return self.condition(depth + 1).and(anything);
        }
        if self.takes(&["("]) {
            return self.either(depth + 1).filter(|_| self.takes(&[")"]));
        }
        let key = self.next()?;
        if ["has", "hasany", "hasall", "hastoken"].contains(&key.to_lowercase().as_str()) && self.sees(&["("]) {
            return self.values().and(anything);
        }
        let negated = self.takes(&["not"]);
        let wanted = if self.takes(&["=", "==", "in"]) {
            let values = self.values()?;
            Some(if values.iter().any(|value| is_templated(value)) { Wanted::Templated } else { Wanted::OneOf(values) })
        } else if self.sees(&["like", "ilike", "contains", "regexp"]) {
            let operator = self.next()?.to_lowercase();
            pattern(&operator, &unquote(self.next()?))
        } else if self.takes(&["between"]) {
            self.rest = self.rest.get(3..)?;
            None
        } else if self.takes(&["!=", "<>", "<", "<=", ">", ">="]) {
            self.next()?;
            None
        } else if self.takes(&["exists"]) || key.starts_with(['\'', '"']) && !negated {
            None
        } else {
            return None;
        };
        let term = wanted.filter(|_| !negated).map(|wanted| Term { label: label(key), wanted });
        let narrows = |term: &Term| matches!(term.wanted, Wanted::Templated) || !term.accepts("");
        Some(vec![term.filter(narrows).into_iter().collect()])
    }

    /// One value, or a list of them in either kind of bracket.
    fn values(&mut self) -> Option<Vec<String>> {
        let (mut values, mut open) = (Vec::new(), 0usize);
        loop {
            match self.next()? {
                "(" | "[" => open += 1,
                ")" | "]" => open = open.checked_sub(1)?,
                "," => {}
                value => values.push(unquote(value)),
            }
            if open == 0 {
                return Some(values).filter(|values| !values.is_empty());
            }
        }
    }
}

/// A key may carry its context and its type: `resource.service.name:string`.
fn label(key: &str) -> String {
    let key = key.split(':').next().unwrap_or(key);
    key.strip_prefix("resource.").unwrap_or(key).to_owned()
}

fn unquote(token: &str) -> String {
    let inner = ['\'', '"'].into_iter().find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote));
    inner.unwrap_or(token).replace(r"\\", r"\")
}

fn pattern(operator: &str, text: &str) -> Option<Wanted> {
    if is_templated(text) {
        return Some(Wanted::Templated);
    }
    let pattern = match operator {
        "regexp" => format!(".*(?:{text}).*"),
        "contains" => format!(".*{}.*", regex::escape(text)),
        _ if text.contains('\\') => return None,
        _ => regex::escape(text).replace('%', ".*").replace('_', "."),
    };
    let regex = Regex::new(&format!("(?i)^(?:{pattern})$")).ok()?;
    Some(Wanted::Pattern(pattern, regex))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(expression: &str) -> String {
        let Needs::Any(alternatives) = from_filter(expression) else { return "?".into() };
        let terms = |needs: &Needs| match needs {
            Needs::Selector(selector) => selector.terms.iter().map(Term::to_string).collect::<Vec<_>>().join(","),
            other => panic!("{other:?}"),
        };
        alternatives.iter().map(terms).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn only_what_narrows_is_kept() {
        for (expression, expected) in [
            ("", ""),
            ("resource.service.name:string = 'a b'", r#"service.name="a b""#),
            ("e = true s IN ['a', \"b\"]", r#"e="true",s=~"a|b""#),
            ("a = 'x' and (b = 'y' OR c > 1)", r#"a="x",b="y" | a="x""#),
            ("NOT (s = 'a' OR s = 'b') AND t NOT IN ('c') AND u != 'd' AND v NOT EXISTS", ""),
            ("d BETWEEN 1 AND 2 AND has(tags, 'x') 'free text' s LIKE 'pay%'", r#"s=~"pay.*""#),
            ("body CONTAINS \"s = 'a' or\" AND s = $service", r#"body=~".*s = 'a' or.*",s=~".*""#),
            ("s LIKE '%'", ""),
            ("s = 'open", "?"),
            ("(s = 'a'", "?"),
            ("s ~ 'a'", "?"),
        ] {
            assert_eq!(shown(expression), expected, "{expression}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_negated_filter_never_narrows(text in r"(s|'a'|=|in|not|and|or|like|between|é|[()\[\],']| ){0,16}") {

            let negated = shown(&format!("NOT ({text})"));
            prop_assert!(negated.is_empty() || shown(&text) == "?", "{}", negated);
        }
    }
}
