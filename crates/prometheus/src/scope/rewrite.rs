//! Edits a query's text so that every vector in it carries one label.

use std::ops::Range;

use promql_parser::parser::Expr;

use super::{AGGREGATIONS, CALENDAR, Error, Label, Language, SELECTIONS};
use crate::promql;
use crate::promql::word_or_string;
use crate::tokens::{Class, Tokens};

/// A part of a query, as positions among its tokens.
type Part = Range<usize>;

pub(super) fn rewrite(query: &str, language: Language, label: Label<'_>) -> Result<String, Error> {
    let tokens = Tokens::new(query);
    let partners = tokens.partners().ok_or_else(|| Error::Syntax("its brackets do not pair up".to_owned()))?;
    let mut rewriter = Rewriter { tokens, partners, language, label, edits: Vec::new() };
    let mut at = 0;
    let mut after_operand = false;
    while at < rewriter.tokens.len() {
        (at, after_operand) = rewriter.step(at, after_operand)?;
    }
    rewriter.edits.sort_by_key(|(span, _)| span.start);
    let (mut scoped, mut copied) = (String::new(), 0);
    for (span, text) in &rewriter.edits {
        let between = query.get(copied..span.start).ok_or(Error::Unsupported("a form that is not understood"))?;
        scoped.extend([between, text]);
        copied = span.end;
    }
    Ok(scoped + &query[copied..])
}

struct Rewriter<'a> {
    tokens: Tokens<'a>,
    partners: Vec<usize>,
    language: Language,
    label: Label<'a>,
    /// What replaces each span of the query's text.
    edits: Vec<(Range<usize>, String)>,
}

impl Rewriter<'_> {
    /// Handles what starts at `at`. Gives the next position, and whether an operand ends before it.
    /// That tells a metric from a keyword: `or` may be either.
    fn step(&mut self, at: usize, after_operand: bool) -> Result<(usize, bool), Error> {
        let tokens = &self.tokens;
        let opens = tokens.text(at + 1) == "(";
        match (tokens.class(at), tokens.text(at)) {
            (_, "{") => self.matchers(at).map(|()| (self.partners[at] + 1, true)),
            (_, "[") => Ok((self.partners[at] + 1, true)),
            (_, ")") | (Some(Class::String | Class::Value), _) => Ok((at + 1, true)),
            (Some(Class::Symbol) | None, _) => Ok((at + 1, false)),
            _ if opens && tokens.is(at, &["by", "on"]) => {
                self.add_label(at + 1);
                Ok((self.partners[at + 1] + 1, self.tokens.is(at, &["by"])))
            }
            _ if opens && tokens.is(at, &["without", "ignoring", "group_left", "group_right"]) => {
                self.remove_label(at + 1);
                Ok((self.partners[at + 1] + 1, self.tokens.is(at, &["without"])))
            }
            _ if after_operand || tokens.is(at, &["bool", "group_left", "group_right"]) => Ok((at + 1, false)),
            _ if (tokens.is(at, &AGGREGATIONS) || tokens.is(at, &SELECTIONS)) && (opens || self.groups(at + 1)) => {
                self.aggregation(at).map(|()| (at + 1, false))
            }
            _ if opens => self.call(at).map(|()| (at + 1, false)),
            _ if self.language == Language::LogQl => self.stage(at),
            _ if tokens.is(at, &["inf", "nan"]) || tokens.text(at + 1) == "{" => Ok((at + 1, true)),
            _ => {
                self.insert_after(at, format!("{{{}}}", self.matcher()));
                Ok((at + 1, true))
            }
        }
    }

    fn matcher(&self) -> String {
        format!("{}={}", self.label.name, quoted(self.label.value))
    }

    fn insert_after(&mut self, at: usize, text: String) {
        let end = self.tokens.span(at..at + 1).end;
        self.edits.push((end..end, text));
    }

    /// The parts between the commas of the list that opens at `open`.
    fn items(&self, open: usize) -> Vec<Part> {
        let (mut items, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at <= self.partners[open] {
            if self.tokens.text(at) == "," || at == self.partners[open] {
                items.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            at = at.max(self.partners[at]) + 1;
        }
        items
    }

    fn is_label(&self, at: usize) -> bool {
        word_or_string(&self.tokens, at).is_some_and(|name| name == self.label.name)
    }

    fn append(&mut self, open: usize, item: String) {
        let last = self.partners[open] - 1;
        self.insert_after(last, if last == open || self.tokens.text(last) == "," { item } else { format!(", {item}") });
    }

    fn replace_items(&mut self, open: usize, kept: &[Part], added: Option<String>) {
        let all: Vec<_> = kept.iter().map(|item| self.tokens.source(item.clone()).to_owned()).chain(added).collect();
        let whole = self.tokens.span(open..self.partners[open] + 1);
        self.edits.push((whole.start + 1..whole.end - 1, all.join(", ")));
    }

    fn add_label(&mut self, open: usize) {
        if !self.items(open).iter().any(|item| self.is_label(item.start)) {
            self.append(open, self.label.name.to_owned());
        }
    }

    fn remove_label(&mut self, open: usize) {
        let (named, others): (Vec<_>, Vec<_>) =
            self.items(open).into_iter().partition(|item| self.is_label(item.start));
        if !named.is_empty() {
            self.replace_items(open, &others, None);
        }
    }

    /// Leaves exactly one matcher on the label, since `absent` passes on a label only from such a one.
    fn matchers(&mut self, open: usize) -> Result<(), Error> {
        let items = self.items(open);
        if items.iter().any(|item| item.len() > 3) {
            return Err(Error::Unsupported("`or` between matchers"));
        }
        let (on_label, others): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.len() == 3 && self.is_label(item.start));
        on_label.iter().try_for_each(|item| self.require_accepted(item.clone()))?;
        match on_label.as_slice() {
            [] => self.append(open, self.matcher()),
            [only] if self.tokens.text(only.start + 1) == "=" => {}
            _ => self.replace_items(open, &others, Some(self.matcher())),
        }
        Ok(())
    }

    fn require_accepted(&self, matcher: Part) -> Result<(), Error> {
        if promql::is_go_only(self.tokens.text(matcher.end - 1)) {
            return Err(Error::Unsupported("a pattern on the scope's label that only Go can read"));
        }
        let text = self.tokens.source(matcher);
        match promql::parse(&format!("x{{{text}}}")).map_err(Error::Syntax)? {
            Expr::VectorSelector(selector)
                if selector.matchers.matchers.iter().all(|matcher| matcher.is_match(self.label.value)) =>
            {
                Ok(())
            }
            _ => Err(Error::Pinned {
                matcher: text.to_owned(),
                label: self.label.name.to_owned(),
                value: self.label.value.to_owned(),
            }),
        }
    }

    fn groups(&self, at: usize) -> bool {
        self.tokens.is(at, &["by", "without"]) && self.tokens.text(at + 1) == "("
    }

    /// A grouping that is there is edited when its turn comes, before or after the arguments.
    fn aggregation(&mut self, at: usize) -> Result<(), Error> {
        let open = if self.groups(at + 1) { self.partners[at + 2] + 1 } else { at + 1 };
        if self.tokens.is(at, &["count_values"]) && self.is_label(open + 1) {
            return Err(self.label.overwritten_by("count_values"));
        }
        if open == at + 1 && !self.groups(self.partners[open] + 1) && self.tokens.is(at, &AGGREGATIONS) {
            let gap = self.tokens.span(at..at + 1).end..self.tokens.span(open..open + 1).start;
            self.edits.push((gap, format!(" by ({}) ", self.label.name)));
        }
        Ok(())
    }

    fn call(&mut self, at: usize) -> Result<(), Error> {
        let (function, arguments) = (self.tokens.text(at), self.items(at + 1));
        let lacks_label = match function {
            "info" => return Err(Error::Unsupported("the function info")),
            "label_replace" | "label_join" => {
                let overwrites = arguments.get(1).is_some_and(|target| self.is_label(target.start));
                return if overwrites && !self.sets_label(at) {
                    Err(self.label.overwritten_by(function))
                } else {
                    Ok(())
                };
            }
            "vector" => true,
            "absent" | "absent_over_time" => !arguments.first().is_some_and(|argument| self.is_selector(argument)),
            _ => arguments.is_empty() && CALENDAR.contains(&function),
        };
        if lacks_label && !self.is_given_label(at) {
            let start = self.tokens.span(at..at + 1).start;
            self.edits.push((start..start, "label_replace(".to_owned()));
            let (name, value) = (quoted(self.label.name), quoted(&self.label.replacement()));
            self.insert_after(self.partners[at + 1], format!(r#", {name}, {value}, "", "")"#));
        }
        Ok(())
    }

    /// Whether this is a selector and nothing else, with or without a range.
    fn is_selector(&self, part: &Part) -> bool {
        let mut at = part.start + usize::from(self.tokens.class(part.start) == Some(Class::Word));
        if self.tokens.text(at) == "{" {
            at = self.partners[at] + 1;
        }
        if self.tokens.text(at) == "[" && !self.tokens.source(at..self.partners[at]).contains(':') {
            at = self.partners[at] + 1;
        }
        at == part.end
    }

    /// Whether the call at `at` is the `label_replace` that a rewrite adds.
    fn sets_label(&self, at: usize) -> bool {
        let expected = [self.label.name.to_owned(), self.label.replacement(), String::new(), String::new()];
        self.tokens.text(at) == "label_replace"
            && self
                .items(at + 1)
                .iter()
                .skip(1)
                .map(|argument| word_or_string(&self.tokens, argument.start))
                .eq(expected.map(Some))
    }

    /// Whether the call at `at` is wrapped in that, perhaps with those for other labels in between.
    fn is_given_label(&self, mut at: usize) -> bool {
        while let Some(outer) = at.checked_sub(2)
            && self.tokens.text(outer) == "label_replace"
            && self.tokens.text(outer + 1) == "("
            && self.tokens.text(self.partners[at + 1] + 1) == ","
        {
            if self.sets_label(outer) {
                return true;
            }
            at = outer;
        }
        false
    }

    /// A word in a LogQL pipeline. Parsers never overwrite a stream's label, but other stages can.
    fn stage(&mut self, at: usize) -> Result<(usize, bool), Error> {
        let tokens = &self.tokens;
        if tokens.text(at.wrapping_sub(1)) == "|" && tokens.is(at, &["keep", "drop", "label_format"]) {
            let ends = |at: &usize| tokens.is(*at, &["|", "|=", "|~", "|>", "[", ")"]);
            let end = (at..tokens.len()).find(ends).unwrap_or(tokens.len());
            let named = (at + 1..end).find(|at| tokens.text(*at) == self.label.name);
            match named {
                None if tokens.is(at, &["keep"]) => self.insert_after(at, format!(" {},", self.label.name)),
                Some(name) if !tokens.is(at, &["keep"]) || (name + 1 < end && tokens.text(name + 1) != ",") => {
                    return Err(self.label.overwritten_by(tokens.text(at)));
                }
                _ => {}
            }
            return Ok((end, true));
        }
        if tokens.text(at) == self.label.name {
            // Only a filter leaves the label as it is: `unwrap` removes it.
            if !tokens.is(at + 1, &["=", "!=", "=~", "!~"]) {
                return Err(self.label.overwritten_by("a stage of its pipeline"));
            }
            self.require_accepted(at..at + 3)?;
        }
        Ok((at + 1, false))
    }
}

/// JSON's escapes are all Go's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
