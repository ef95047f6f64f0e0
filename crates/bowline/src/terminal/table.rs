//! Columns as kubectl prints them.

use unicode_width::UnicodeWidthStr;

use super::Tone;

/// Rows of toned cells under a header. Columns that no row fills are left out.
pub struct Table<const N: usize> {
    header: [&'static str; N],
    rows: Vec<[(Tone, String); N]>,
}

impl<const N: usize> Table<N> {
    pub fn new(header: [&'static str; N]) -> Self {
        Self { header, rows: Vec::new() }
    }

    pub fn row(&mut self, cells: [(Tone, &str); N]) {
        self.rows.push(cells.map(|(tone, text)| (tone, text.to_owned())));
    }

    pub fn render(&self) -> String {
        let header = self.header.map(|title| (Tone::Strong, title.to_owned()));
        let widths: [usize; N] =
            std::array::from_fn(|column| match self.rows.iter().map(|row| row[column].1.width()).max() {
                None | Some(0) => 0,
                Some(widest) => widest.max(self.header[column].len()),
            });
        let mut out = String::new();
        for row in std::iter::once(&header).chain(&self.rows) {
            let mut owed = 0;
            for ((tone, text), column) in row.iter().zip(widths).filter(|(_, column)| *column > 0) {
                if !text.is_empty() {
                    out.extend(std::iter::repeat_n(' ', std::mem::take(&mut owed)));
                    out += &tone.paint(text);
                }
                owed += column - text.width() + 3;
            }
            out.push('\n');
        }
        out
    }
}
