//! Measures JSON without building it.
//!
//! The figures are what `serde_json::Value` allocates on a 64-bit machine, rounded as allocators do.

use serde_json::Value;

/// A map is a B-tree whose nodes have room for eleven fields, however few they hold.
const NODE: usize = 640;
const FIRST_SPLIT: usize = 12;
/// From this one on, each field takes its share of a node that is a little over half full.
const AFTER_SPLIT: usize = 19;
const FIELD: usize = 112;
/// A list starts with room for four items, and doubles.
const LIST: usize = 144;
const FIRST_ITEMS: usize = 4;
const ITEM: usize = 48;
/// Levels beyond this are counted and not followed: nothing parses them.
const MAX_FOLLOWED: usize = 1024;

/// What a document becomes when it is parsed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The memory that its tree takes, in bytes.
    pub weight: usize,
    /// How many maps and lists enclose its innermost value.
    pub depth: usize,
}

impl Size {
    /// Of a text, which need not be valid.
    pub fn of_json(json: &[u8]) -> Self {
        let mut meter = Meter::default();
        meter.feed(json);
        meter.size()
    }

    /// Of a tree.
    pub fn of(value: &Value) -> Self {
        let enclose = |size: Self, own: usize, inner: &Value| {
            let inner = Self::of(inner);
            Self { weight: size.weight + own + inner.weight, depth: size.depth.max(inner.depth + 1) }
        };
        let empty = Self { weight: 0, depth: 1 };
        match value {
            Value::String(text) => Self { weight: Self::text(text.len()), depth: 0 },
            Value::Array(items) => {
                items.iter().zip(1..).fold(empty, |size, (item, number)| enclose(size, Self::item(number), item))
            }
            Value::Object(fields) => fields.iter().zip(1..).fold(empty, |size, ((key, field), number)| {
                enclose(size, Self::field(number) + Self::text(key.len()), field)
            }),
            _ => Self::default(),
        }
    }

    /// What a key or a string of `length` bytes weighs.
    pub fn text(length: usize) -> usize {
        if length == 0 { 0 } else { (length + 8).next_multiple_of(16).max(32) }
    }

    /// What a map's field adds, without its key and value. `number` counts from one.
    pub fn field(number: usize) -> usize {
        match number {
            1 => NODE,
            FIRST_SPLIT => 2 * NODE,
            AFTER_SPLIT.. => FIELD,
            _ => 0,
        }
    }

    /// What a list's item adds, without its value. `number` counts from one.
    pub fn item(number: usize) -> usize {
        match number {
            1 => LIST,
            2..=FIRST_ITEMS => 0,
            _ => ITEM,
        }
    }
}

/// Measures a text that comes in pieces.
#[derive(Debug, Default)]
pub struct Meter {
    size: Size,
    depth: usize,
    /// For each open map or list: whether it is a map, and its members so far.
    open: Vec<(bool, usize)>,
    /// A map or list has just opened.
    fresh: bool,
    /// The length so far of the string that is open.
    string: Option<usize>,
    escaped: bool,
    /// The depth at which members are counted, and their count.
    counted: (usize, usize),
}

impl Meter {
    /// How many values lie within exactly `depth` maps and lists.
    pub(crate) fn count_at(depth: usize, json: &[u8]) -> usize {
        let mut meter = Self { counted: (depth, 0), ..Self::default() };
        meter.feed(json);
        meter.counted.1
    }

    /// The size of the text so far.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Takes in the next piece.
    pub fn feed(&mut self, json: &[u8]) {
        let mut rest = json;
        while let [byte, after @ ..] = rest {
            rest = match (self.string, byte) {
                (Some(length), _) => self.string(length, rest),
                (None, b' ' | b'\n' | b'\r' | b'\t') => after,
                (None, _) => {
                    self.structure(*byte);
                    after
                }
            };
        }
    }

    /// Reads on in the open string, which has `length` so far, and gives what follows its end.
    fn string<'a>(&mut self, mut length: usize, mut rest: &'a [u8]) -> &'a [u8] {
        let mut escaped = std::mem::take(&mut self.escaped);
        while let [byte, after @ ..] = rest {
            rest = after;
            if escaped {
                escaped = false;
            } else if *byte == b'"' {
                (self.size.weight, self.string) = (self.size.weight + Size::text(length), None);
                return rest;
            } else {
                (length, escaped) = (length + 1, *byte == b'\\');
            }
        }
        (self.string, self.escaped) = (Some(length), escaped);
        rest
    }

    fn structure(&mut self, byte: u8) {
        let first = std::mem::take(&mut self.fresh);
        if matches!(byte, b'}' | b']') {
            self.depth = self.depth.saturating_sub(1);
            return self.open.truncate(self.depth);
        }
        if (first || byte == b',')
            && let Some((is_map, members)) = self.open.last_mut()
        {
            *members += 1;
            self.size.weight += if *is_map { Size::field(*members) } else { Size::item(*members) };
            self.counted.1 += usize::from(self.depth == self.counted.0);
        }
        match byte {
            b'"' => self.string = Some(0),
            b'{' | b'[' => {
                (self.depth, self.fresh) = (self.depth + 1, true);
                self.size.depth = self.size.depth.max(self.depth);
                self.open.extend((self.depth <= MAX_FOLLOWED).then_some((byte == b'{', 0)));
            }
            _ => {}
        }
    }
}

impl std::io::Write for Meter {
    fn write(&mut self, json: &[u8]) -> std::io::Result<usize> {
        self.feed(json);
        Ok(json.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
