//! The faces that cells may name.

use rustc_hash::FxHashMap;

use super::cell::{count, folded, is_digits, is_formula, is_missing, parts, whole_number};
use super::headings::face_in;
use crate::base::csv_guard;
use crate::base::value::Value;
use crate::fairness::infer::rivals::LARGEST_GUESSED;
use crate::fairness::model::Model;

/// Only so much of a long cell is studied.
const STUDIED: usize = 1000;

/// A face is known by its place among the model's. Without a model, a number is its own place.
pub struct Faces<'a> {
    pub model: Option<&'a Model>,
    /// Text faces as they are, and folded where that is not ambiguous.
    texts: FxHashMap<String, usize>,
    /// The place of the face that a written 0 stands for.
    pub zero: Option<usize>,
    is_fate: bool,
    /// Each face is one character, so that rolls can be run together.
    can_run_together: bool,
}

impl<'a> Faces<'a> {
    pub fn new(model: Option<&'a Model>) -> Self {
        let faces = model.map_or(&[][..], Model::faces);
        let (mut texts, mut lower) = (FxHashMap::default(), FxHashMap::default());
        let mut guarded = Vec::new();
        for (place, (face, _)) in faces.iter().enumerate() {
            if let Value::Text(text) = face {
                texts.insert(text.to_string(), place);
                lower.insert(folded(text), place);
                // A series file holds a text as it is guarded against spreadsheets.
                guarded.push((csv_guard::guarded(text), place));
            }
        }
        if lower.len() == texts.len() {
            texts.extend(lower);
        }
        for (text, place) in guarded {
            texts.entry(text).or_insert(place);
        }
        let has_zero = matches!(faces.len(), 10 | 100) && model.is_some_and(Model::counts_from_one);
        let is_fate = faces.iter().map(|(face, _)| face.as_number()).eq([-1, 0, 1].map(Some));
        let are_short = faces.iter().all(|(face, _)| face.to_string().chars().count() == 1);
        Self {
            model,
            texts,
            zero: has_zero.then(|| faces.len() - 1),
            is_fate,
            can_run_together: is_fate || model.is_some() && are_short,
        }
    }

    pub fn len(&self) -> usize {
        self.model.map_or(LARGEST_GUESSED + 1, |model| model.faces().len())
    }

    pub fn has_texts(&self) -> bool {
        !self.texts.is_empty()
    }

    /// The face that a cell names.
    #[inline]
    pub fn place(&self, cell: &str) -> Option<usize> {
        if self.has_texts() {
            let find = |text: &str| {
                self.texts.get(text).or_else(|| self.texts.get(&folded(text))).copied()
            };
            return find(cell).or_else(|| find(cell.strip_prefix('\'')?));
        }
        match (self.number(cell)?, self.model) {
            (0, _) if self.zero.is_some() => self.zero,
            (number, Some(model)) => model.place(&Value::Number(number)),
            (number, None) => usize::try_from(number).ok().filter(|&it| it <= LARGEST_GUESSED),
        }
    }

    /// The face that a tally counts, which it may name as `Face 3` or `3s`.
    pub fn counted(&self, cell: &str) -> Option<usize> {
        self.place(cell).or_else(|| self.place(&face_in(cell)?.to_string()))
    }

    fn number(&self, cell: &str) -> Option<i64> {
        match cell {
            "+" if self.is_fate => Some(1),
            "-" | "−" if self.is_fate => Some(-1),
            _ => whole_number(cell),
        }
    }

    pub fn says_nothing(&self, cell: &str) -> bool {
        is_missing(cell) && self.place(cell).is_none()
    }

    /// Whether a cell is of the kind that rolls are, whether or not the die can show it.
    pub fn is_value(&self, cell: &str) -> bool {
        if self.has_texts() {
            self.place(cell).is_some()
        } else {
            self.number(cell).is_some() || is_digits(cell)
        }
    }

    /// Whether a cell is several rolls with nothing between them, give or take a slip.
    pub fn is_run(&self, cell: &str) -> bool {
        let characters = || cell.chars().filter(|&c| c != ' ').take(STUDIED);
        let is_roll = |c: &char| self.place(c.encode_utf8(&mut [0; 4])).is_some();
        self.can_run_together
            && self.place(cell).is_none()
            && characters().count() > 1
            && characters().filter(is_roll).count() * 10 >= characters().count() * 9
    }

    /// Whether a cell is several values with separators between them. `1. 4` is a numbered line.
    pub fn is_list(&self, cell: &str) -> bool {
        let is_roll = |part: &str| self.is_value(part) && !part.ends_with('.') || self.is_run(part);
        !self.is_value(cell)
            && parts(cell).nth(1).is_some()
            && parts(cell).take(STUDIED).all(is_roll)
    }

    /// Whether a cell holds one or more values, or a formula for one.
    pub fn holds_values(&self, cell: &str) -> bool {
        self.is_value(cell) || self.is_run(cell) || self.is_list(cell) || is_formula(cell)
    }

    /// Whether a cell holds values or a count.
    pub fn is_data(&self, cell: &str) -> bool {
        self.holds_values(cell) || count(cell).is_some()
    }
}
