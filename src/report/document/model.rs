//! What a page is made of. Its text is as the user wrote it; each writer makes it safe.

use crate::base::hint::Hint;
use crate::report::options::Options;

#[derive(Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

pub enum Block {
    Title(String),
    /// A sentence that stands out as a title does, but is wrapped.
    #[cfg_attr(not(feature = "logs"), expect(dead_code))]
    Verdict(String),
    /// The title of a part of the document.
    Heading(String),
    /// Sentences, wrapped to the terminal.
    Text(String),
    /// A sentence without its full stop, and what to do about it.
    Advice(String, Hint),
    /// Advice that stands by itself.
    Hint(Hint),
    /// A line that must not be wrapped, such as one to paste.
    Line(String),
    /// Figures with their names, such as the mean.
    Measures(Vec<(&'static str, String)>),
    Table(Table),
    /// A table in the fixed form of the Dice Roll Stats Calculator.
    Counts {
        table: Table,
        is_pair: bool,
    },
    Gap,
}

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// So many of the first columns hold words; the others hold figures.
    pub left_aligned: usize,
    /// So many of the first columns say what a row is about.
    pub keys: usize,
    /// For each row, a length to draw after it. The longest fills the room that is left.
    pub bars: Vec<f64>,
}

impl Document {
    pub fn add(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.add(Block::Text(text.into()));
    }

    pub fn table(&mut self, table: Table) {
        self.add(Block::Table(table));
    }
}

impl Table {
    pub fn new<S: Into<String>>(header: impl IntoIterator<Item = S>) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, rows: Vec::new(), left_aligned: 0, keys: 1, bars: Vec::new() }
    }

    pub fn left_aligned(self, columns: usize) -> Self {
        Self { left_aligned: columns, ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn column(&mut self, heading: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        self.header.push(heading.into());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    /// Gives the last row a bar.
    pub fn bar(&mut self, length: f64) {
        self.bars.push(length);
    }

    /// Puts the row with the longest bar first, and keeps the order of equal ones.
    pub fn sort_by_bars(&mut self) {
        let mut rows: Vec<_> = self.rows.drain(..).zip(self.bars.drain(..)).collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        (self.rows, self.bars) = rows.into_iter().unzip();
    }

    /// Removes the columns that have a heading and nothing else.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (self.keys..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }
}

/// `mean 7.00   sd 2.42`
pub fn measures_text(measures: &[(&str, String)]) -> String {
    let each: Vec<String> =
        measures.iter().map(|(name, value)| format!("{name} {value}")).collect();
    each.join("   ")
}

/// A hint as a sentence.
pub fn hint_text(hint: &Hint, options: &Options) -> String {
    let mut text = (options.word_hint)(hint) + ".";
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
