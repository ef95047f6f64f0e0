//! Where in its file each field of a document stands.

/// A line and a column, both counted from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The positions of a value and of all inside it. A field stands where its key does.
#[derive(Clone, Debug)]
pub struct Place {
    pub position: Position,
    /// Sorted by key. A map would take several times the memory.
    pub(super) fields: Box<[(Box<str>, Place)]>,
    pub(super) items: Box<[Place]>,
}

impl Place {
    pub(super) fn at(position: Position) -> Self {
        Self { position, fields: Box::default(), items: Box::default() }
    }

    fn index(&self, key: &str) -> Option<usize> {
        self.fields.binary_search_by(|(known, _)| (**known).cmp(key)).ok()
    }

    fn field(&self, key: &str) -> Option<&Place> {
        Some(&self.fields[self.index(key)?].1)
    }

    /// Takes a field's positions out.
    pub(super) fn take(&mut self, key: &str) -> Option<Place> {
        let index = self.index(key)?;
        let place = &mut self.fields[index].1;
        Some(std::mem::replace(place, Self::at(place.position)))
    }

    /// The position of a path such as `spec.data[0].model`, or of as much of it as exists.
    ///
    /// Keys may themselves hold dots, and may be written `labels[key]` or `labels["key"]`.
    pub fn locate(&self, path: &str) -> Position {
        let (mut place, mut rest) = (self, path);
        while let Some((child, after)) = place.step(rest.strip_prefix('.').unwrap_or(rest)) {
            (place, rest) = (child, after);
        }
        place.position
    }

    fn step<'p>(&self, path: &'p str) -> Option<(&Place, &'p str)> {
        if let Some((key, rest)) = path.strip_prefix('[').and_then(|path| path.split_once(']')) {
            let item = key.parse().ok().and_then(|index: usize| self.items.get(index));
            return Some((item.or_else(|| self.field(key.trim_matches('"')))?, rest));
        }
        // The longest key first, so that `a.b` is tried before `a`.
        let ends = std::iter::once(path.len()).chain(path.rmatch_indices(['.', '[']).map(|(at, _)| at));
        ends.map(|end| path.split_at(end))
            .find_map(|(key, rest)| Some((self.field(key)?, rest)))
            .filter(|(_, rest)| rest.len() < path.len())
    }
}
