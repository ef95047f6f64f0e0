//! Turns YAML or JSON text into values with positions.
//!
//! This builds on the parser's events, not on serde, because a manifest must mean here exactly
//! what it means to kubectl: its booleans, its octal numbers, its order of merging.

use std::collections::{BTreeMap, HashMap, HashSet};

use bowline_engine::document::{self, MAX_DEPTH, Size};
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, Tag};

use super::place::{Place, Position};
use super::scalar::{self, Dialect};

/// What a value's position takes in memory.
const PLACE_WEIGHT: usize = size_of::<Place>() + 16;
/// How much of a document's text counts towards its allowance before it has been read. That is more
/// than any manifest has, and a larger document that is too dense is refused near its start.
const READ_AHEAD: usize = 2 << 20;

type Read = Result<Document, SyntaxError>;

/// One document of a file.
#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    pub place: Place,
    /// Keys given twice in one mapping, at their second position. The last value wins.
    pub repeated: Vec<(String, Position)>,
}

/// Text that is not YAML, or that has no JSON form.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub position: Position,
    pub message: String,
}

/// The documents of `text` that are not empty, each read when it is asked for. A broken one does
/// not hide those after it.
pub fn each_document(text: &str, dialect: Dialect) -> Box<dyn Iterator<Item = Read> + '_> {
    if !text.trim_start().starts_with('{') {
        return Box::new(yaml_documents(text, dialect));
    }
    // JSON is not quite YAML: values may follow one another, and tabs may stand anywhere.
    let Some(error) = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err) else {
        return Box::new(json_documents(text, dialect));
    };
    // YAML would take a comment in JSON for a part of the next key.
    let commented = dialect != Dialect::Kubectl
        && text.lines().any(|line| {
            line.trim_start().starts_with("//") || line.contains(", //") || line.trim_start().starts_with("/*")
        });
    if !commented && yaml_documents(text, dialect).any(|document| document.is_ok()) {
        return Box::new(yaml_documents(text, dialect));
    }
    let position = Position { line: error.line().max(1), column: error.column().max(1) };
    Box::new(std::iter::once(refuse(position, format!("not valid JSON: {error}"))))
}

#[cfg(test)]
pub fn documents(text: &str, dialect: Dialect) -> Vec<Read> {
    each_document(text, dialect).collect()
}

fn yaml_documents(text: &str, dialect: Dialect) -> impl Iterator<Item = Read> {
    let (mut chunks, mut reader) = (chunks(text), None::<Reader<'_>>);
    // One allowance for the file, or each of many small documents could take all of it.
    let mut copies_left = document::allowance(text.len());
    std::iter::from_fn(move || {
        loop {
            let current = match &mut reader {
                Some(current) => current,
                none => {
                    let (line, chunk) = chunks.next()?;
                    none.insert(Reader::new(chunk, line, dialect, copies_left))
                }
            };
            let read = current.document();
            copies_left = current.copies_left;
            reader.take_if(|_| !matches!(read, Ok(Some(_))));
            if let Some(read) = read.transpose().filter(|read| !read.as_ref().is_ok_and(|read| read.value.is_null())) {
                return Some(read);
            }
        }
    })
}

/// `text` is valid JSON. Values come from the JSON parser, and positions from the YAML one.
fn json_documents(text: &str, dialect: Dialect) -> impl Iterator<Item = Read> {
    let (mut counted, mut lines_before) = (0, 0);
    serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().flatten().map(move |json| {
        let json = json.get();
        let offset = json.as_ptr().addr() - text.as_ptr().addr();
        lines_before += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
        let start = Position { line: lines_before + 1, column: 1 };
        let refused =
            |error: document::Error| SyntaxError { position: start, message: format!("the document {error}") };
        Size::of_json(json.as_bytes()).check(json.len()).map_err(refused)?;
        let located = Reader::new(json, lines_before, dialect, 0).document().ok().flatten();
        if dialect == Dialect::Verbatim {
            return located
                .ok_or_else(|| SyntaxError { position: start, message: "the document is no YAML".to_owned() });
        }
        let (place, repeated) = located.map_or((Place::at(start), Vec::new()), |yaml| (yaml.place, yaml.repeated));
        Ok(Document { value: document::parse(json.as_bytes()).map_err(refused)?, place, repeated })
    })
}

/// Splits at `---` lines as kubectl does, giving each part with the number of lines before it.
fn chunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut found = Vec::new();
    let (mut start, mut start_line, mut offset) = (0, 0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let after = line.trim_start_matches('\u{feff}').strip_prefix("---").map(str::trim);
        if after.is_some_and(|after| after.is_empty() || after.starts_with('#')) {
            found.push((start_line, &text[start..offset]));
            (start, start_line) = (offset + line.len(), index + 1);
        }
        offset += line.len();
    }
    found.push((start_line, &text[start..]));
    // Files joined with `cat` keep their byte-order marks.
    found.into_iter().map(|(line, chunk)| (line, chunk.trim_start_matches('\u{feff}')))
}

#[derive(Clone)]
struct Node {
    value: Value,
    place: Place,
    weight: usize,
    height: usize,
}

impl Node {
    fn new(value: Value, position: Position) -> Self {
        let weight = PLACE_WEIGHT + Size::of(&value).weight;
        Self { value, place: Place::at(position), weight, height: 0 }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    lines_before: usize,
    dialect: Dialect,
    anchors: HashMap<usize, Node>,
    /// What the document weighs so far.
    weight: usize,
    /// The length of the text, and how much of it has been read.
    length: usize,
    read: usize,
    /// What anchors and aliases may still copy in this file.
    copies_left: usize,
    repeated: Vec<(String, Position)>,
}

fn refuse<T>(position: Position, message: impl Into<String>) -> Result<T, SyntaxError> {
    Err(SyntaxError { position, message: message.into() })
}

impl<'a> Reader<'a> {
    fn new(chunk: &'a str, lines_before: usize, dialect: Dialect, copies_left: usize) -> Self {
        Self {
            parser: Parser::new_from_str(chunk),
            lines_before,
            dialect,
            anchors: HashMap::new(),
            weight: 0,
            length: chunk.len(),
            read: 0,
            copies_left,
            repeated: Vec::new(),
        }
    }

    fn position(&self, line: usize, column: usize) -> Position {
        Position { line: self.lines_before + line, column: column + 1 }
    }

    fn next(&mut self) -> Result<(Event<'a>, Position), SyntaxError> {
        loop {
            return match self.parser.next_event() {
                Some(Ok((Event::Comment(..), _))) => continue,
                Some(Ok((event, Span { start, end, .. }))) => {
                    self.read = end.byte_offset().unwrap_or(end.index());
                    Ok((event, self.position(start.line(), start.col())))
                }
                Some(Err(error)) => refuse(
                    self.position(error.marker().line(), error.marker().col()),
                    format!("not valid YAML: {}", error.info()),
                ),
                None => Ok((Event::StreamEnd, self.position(1, 0))),
            };
        }
    }

    fn document(&mut self) -> Result<Option<Document>, SyntaxError> {
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(None),
                (Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd, _) => {}
                (event, position) => {
                    let Node { value, place, .. } = self.node(event, position, 0)?;
                    let repeated = std::mem::take(&mut self.repeated);
                    self.weight = 0;
                    return Ok(Some(Document { value, place, repeated }));
                }
            }
        }
    }

    fn node(&mut self, event: Event<'a>, at: Position, depth: usize) -> Result<Node, SyntaxError> {
        let too_deep = || refuse(at, format!("nested more than {MAX_DEPTH} levels deep"));
        if depth > MAX_DEPTH {
            return too_deep();
        }
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let node = Node::new(self.scalar(&text, style, tag.as_deref(), at)?, at);
                self.grow(node.weight, at)?;
                (node, anchor)
            }
            Event::SequenceStart(_, anchor, _) => (self.sequence(at, depth)?, anchor),
            Event::MappingStart(_, anchor, _) => (self.mapping(at, depth)?, anchor),
            Event::Alias(anchor) => {
                let Some(&Node { weight, height, .. }) = self.anchors.get(&anchor) else {
                    return refuse(at, "an alias stands inside the value that it names");
                };
                if depth + height > MAX_DEPTH {
                    return too_deep();
                }
                self.copy(weight, at)?;
                (self.anchors[&anchor].clone(), 0)
            }
            _ => return refuse(at, "not valid YAML: a value was expected here"),
        };
        if anchor != 0 {
            self.copy(node.weight, at)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn max_weight(&self) -> usize {
        document::allowance(self.length.min(self.read + READ_AHEAD))
    }

    fn grow(&mut self, weight: usize, at: Position) -> Result<(), SyntaxError> {
        self.weight += weight;
        if self.weight > self.max_weight() {
            return refuse(at, format!("the document {}", document::Error::TooHeavy(self.max_weight())));
        }
        Ok(())
    }

    fn copy(&mut self, weight: usize, at: Position) -> Result<(), SyntaxError> {
        if weight > self.copies_left || self.weight + weight > self.max_weight() {
            return refuse(at, "aliases expand to far more than the file holds; write the values out, or use fewer");
        }
        self.copies_left -= weight;
        self.grow(weight, at)
    }

    /// Counts `child` into `parent`, where its entry weighs `entry`.
    fn count(&mut self, parent: &mut Node, child: &Node, entry: usize) -> Result<(), SyntaxError> {
        parent.weight += child.weight + entry;
        parent.height = parent.height.max(child.height + 1);
        self.grow(entry, parent.place.position)
    }

    fn scalar(&self, text: &str, style: ScalarStyle, tag: Option<&Tag>, at: Position) -> Result<Value, SyntaxError> {
        let typed = match tag {
            Some(tag) => matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")),
            None => style == ScalarStyle::Plain,
        };
        if !typed {
            return Ok(Value::String(text.to_owned()));
        }
        match scalar::resolve(text, self.dialect) {
            Some(value) => Ok(value),
            None => refuse(at, format!("{text} is not a number that JSON can hold; quote it")),
        }
    }

    fn sequence(&mut self, at: Position, depth: usize) -> Result<Node, SyntaxError> {
        let (mut list, mut items, mut places) = (Node::new(Value::Null, at), Vec::new(), Vec::new());
        self.grow(list.weight, at)?;
        loop {
            let (event, position) = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                list.place.items = places.into();
                return Ok(Node { value: Value::Array(items), ..list });
            }
            let item = self.node(event, position, depth + 1)?;
            self.count(&mut list, &item, Size::item(items.len() + 1))?;
            places.push(item.place);
            items.push(item.value);
        }
    }

    fn mapping(&mut self, at: Position, depth: usize) -> Result<Node, SyntaxError> {
        let (mut mapping, mut fields, mut places) = (Node::new(Value::Null, at), Map::new(), BTreeMap::new());
        let mut written = HashSet::new();
        self.grow(mapping.weight, at)?;
        loop {
            let (event, key_at) = self.next()?;
            if matches!(event, Event::MappingEnd) {
                mapping.place.fields = places.into_iter().collect();
                return Ok(Node { value: Value::Object(fields), ..mapping });
            }
            let merges = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain)));
            let key = match self.node(event, key_at, depth + 1)?.value {
                Value::String(key) => key,
                key @ (Value::Bool(_) | Value::Number(_)) => key.to_string(),
                _ => {
                    let cause = "a key must be text; quote a value that begins with `{{`, \
                                 and render templates first";
                    return refuse(key_at, cause);
                }
            };
            let (event, position) = self.next()?;
            let mut child = self.node(event, position, depth + 1)?;
            // The key was counted as it was read. An alias of the mapping copies it, twice.
            mapping.weight += 2 * Size::text(key.len());
            self.count(&mut mapping, &child, Size::field(fields.len() + 1))?;
            if merges {
                for (key, value, place) in merged(child, key_at)? {
                    // To kubectl a merge overrides even the keys written above it.
                    if self.dialect == Dialect::Kubectl || !written.contains(&key) {
                        places.insert(Box::from(key.as_str()), place);
                        fields.insert(key, value);
                    }
                }
                continue;
            }
            if !written.insert(key.clone()) {
                self.repeated.push((key.clone(), key_at));
            }
            child.place.position = key_at;
            places.insert(Box::from(key.as_str()), child.place);
            fields.insert(key, child.value);
        }
    }
}

/// The fields that `<<` brings in, weakest first: in a list, earlier mappings win.
fn merged(node: Node, at: Position) -> Result<Vec<(String, Value, Place)>, SyntaxError> {
    let sources = match node.value {
        Value::Array(items) => items.into_iter().zip(node.place.items).rev().collect(),
        value => vec![(value, node.place)],
    };
    let mut found = Vec::new();
    for (value, mut place) in sources {
        let Value::Object(fields) = value else {
            return refuse(at, "`<<` merges a mapping or a list of mappings");
        };
        for (key, value) in fields {
            let place = place.take(&key).unwrap_or_else(|| Place::at(at));
            found.push((key, value, place));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn values(text: &str) -> Vec<Value> {
        documents(text, Dialect::Kubectl).into_iter().map(|d| d.unwrap().value).collect()
    }

    fn error(text: &str) -> SyntaxError {
        documents(text, Dialect::Kubectl).into_iter().find_map(Result::err).unwrap()
    }

    #[test]
    fn marks_line_endings_and_empty_documents_change_nothing() {
        let clean = "a: |\n  één\n  $two\n---\nb: 1\n";
        let saved = "\u{feff}---\r\n# nothing\r\n---\r\na: |\r\n  één\r\n  $two\r\n--- # x\r\n\u{feff}b: 1\r\n---";
        assert_eq!(values(clean), [json!({"a": "één\n$two\n"}), json!({"b": 1})]);
        assert_eq!(values(saved), values(clean));
    }

    #[test]
    fn merges_follow_kubectl() {
        let text = "a: &a {k: 1, l: 1}\nb: &b {k: 2, m: 2}\nc: {l: 0, <<: [*a, *b], m: 3}";
        assert_eq!(values(text)[0]["c"], json!({"k": 1, "l": 1, "m": 3}));
    }

    #[test]
    fn fields_are_located_across_documents() {
        let text = "a: 1\n---\nspec:\n  labels:\n    a: x\n    a.b/c: x\n  data:\n  - k: 1\n  - k: 2\n";
        let place = documents(text, Dialect::Kubectl).pop().unwrap().unwrap().place;
        for (path, line, column) in [
            ("spec.labels.a.b/c", 6, 5),
            ("spec.labels[\"a.b/c\"]", 6, 5),
            ("spec.data[1].k", 9, 5),
            ("spec.data[7].k", 7, 3),
            ("spec.missing", 3, 1),
        ] {
            assert_eq!(place.locate(path), Position { line, column }, "{path}");
        }
    }

    #[test]
    fn a_broken_document_does_not_hide_the_next() {
        let found = documents("a: 1\n---\nb: [\n---\nc: 3\n", Dialect::Kubectl);
        assert_eq!(found.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
        assert!(error("a: 1\n---\nb: c: d\n").message.contains("mapping values"));
        assert_eq!(error("a: 1\n---\nb: c: d\n").position.line, 3);
    }

    #[test]
    fn json_is_read_as_json() {
        assert!(documents("{\n// why\n\"a\": 1}", Dialect::Modern)[0].is_err());
        assert_eq!(values("{\"a\":\t\"\\ud83d\\ude00\"}\n{\"b\":1}"), [json!({"a": "😀"}), json!({"b": 1})]);
        assert_eq!(error("{\n\"a\": [1,\n").message.split(':').next(), Some("not valid JSON"));
    }

    #[test]
    fn expansion_and_depth_are_limited() {
        let mut text = format!("a0: &a0 {}\n", "x".repeat(100_000));
        for n in 1..9 {
            let aliases = vec![format!("*a{}", n - 1); 9].join(", ");
            text += &format!("a{n}: &a{n} [{aliases}]\n");
        }
        assert!(error(&text).message.contains("aliases expand"));
        assert!(error(&format!("a: {}{}", "[".repeat(200), "]".repeat(200))).message.contains("nested"));
        assert!(error("a: &a [*a]").message.contains("alias"));
        for tiny in
            [format!("a:\n{}", "- a: 0\n".repeat(50_000)), format!("{{\"a\": [{}0]}}", "{\"a\":0},".repeat(50_000))]
        {
            assert!(error(&tiny).message.contains("so many values"));
        }
    }

    #[test]
    fn a_long_document_that_is_too_dense_is_refused_near_its_start() {
        assert!(error(&format!("a:\n{}", "- {a: 0}\n".repeat(900_000))).position.line < 100_000);
    }

    #[test]
    fn the_documents_of_a_file_share_one_allowance_for_aliases() {
        let document = format!("a: &a {}\nb: [{}]\n---\n", "x".repeat(10_000), ["*a"; 1000].join(","));
        let found = documents(&(document.repeat(3) + "c: 1"), Dialect::Kubectl);
        assert_eq!(found.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, false, true]);
    }
}
