//! The counts of one die of a log, before it is known which die it is.

use crate::fairness::doubt::quoted;
use crate::fairness::order::Order;
use crate::fairness::sample::MAX_ROLLS;

/// The name of a die that has none in its log.
pub const NAMELESS: &str = "die";
const POOLED: &str = "all dice";

pub struct Counted {
    pub name: String,
    /// Its size, if a column of the log states it.
    pub sides: Option<usize>,
    /// By a face's place in the model or, without one, by its value.
    pub counts: Vec<u64>,
    /// The line on which each face first came, even if with a count of 0.
    pub first_lines: Vec<u64>,
    /// `None` for a tally.
    pub order: Option<Order>,
}

impl Counted {
    pub fn new(name: String, sides: Option<usize>, faces: usize) -> Self {
        Self { name, sides, counts: vec![0; faces], first_lines: vec![0; faces], order: None }
    }

    /// Some dice as one, with no order.
    pub fn pool(dice: &[Self]) -> Self {
        let mut all = Self::new(POOLED.to_owned(), dice[0].sides, dice[0].counts.len());
        for die in dice {
            for (place, &line) in die.first_lines.iter().enumerate() {
                if line > 0 {
                    all.add_count(place, die.counts[place], line);
                }
            }
        }
        all
    }

    #[inline]
    pub fn add_roll(&mut self, place: usize, line: u64) {
        if self.counts[place] == 0 {
            self.first_lines[place] = line;
        }
        self.order.get_or_insert_default().record(&mut self.counts, place);
    }

    pub fn add_count(&mut self, place: usize, count: u64, line: u64) {
        self.counts[place] = (self.counts[place] + count).min(MAX_ROLLS + 1);
        self.first_lines[place] = line;
    }

    pub fn rolls(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn whose(&self) -> String {
        match &self.name[..] {
            NAMELESS | POOLED => "the values".to_owned(),
            name => format!("the values of {}", quoted(name)),
        }
    }
}
