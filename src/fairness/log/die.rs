//! The counts of one die of a log, and of all of them pooled.

use super::doubt::{Doubt, Result, quoted};
use super::faces::common_die;
use super::rivals::{MUCH_LIKELIER, highest};
use crate::fairness::order::Order;
use crate::fairness::sample::MAX_ROLLS;

pub struct Die {
    pub name: String,
    /// Its label's place among the labels, and its column.
    pub place: (usize, usize),
    /// By the place that `Faces` gives, which without a model is the value.
    pub counts: Vec<u64>,
    /// The line on which each face first came, even if with a count of 0.
    pub first_lines: Vec<u64>,
    pub order: Option<Order>,
}

impl Die {
    pub fn new(name: String, place: (usize, usize), faces: usize) -> Self {
        Self { name, place, counts: vec![0; faces], first_lines: vec![0; faces], order: None }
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
        if self.name == "die" {
            "the values".to_owned()
        } else {
            format!("the values of {}", quoted(&self.name))
        }
    }
}

pub fn pool(dice: &[Die]) -> Die {
    let mut all = Die::new("all dice".to_owned(), (0, 0), dice[0].counts.len());
    for die in dice {
        for (place, &line) in die.first_lines.iter().enumerate().filter(|(_, line)| **line > 0) {
            all.add_count(place, die.counts[place], line);
        }
    }
    all
}

pub fn refuse_mixed_sizes(dice: &[Die], all: &Die) -> Result<()> {
    // A stray value must not make the other dice look small.
    let reaches = |sides: usize| 10 * all.counts[sides + 1..].iter().sum::<u64>() > all.rolls();
    let is_smaller = |die: &&Die| {
        let sides = common_die(highest(&die.counts));
        reaches(sides) && !could_be(die, common_die(highest(&all.counts)), 10 * dice.len())
    };
    match dice.iter().find(is_smaller) {
        None => Ok(()),
        Some(die) => Err(Doubt::unclear(format!("{} stop far short of the others'", die.whose()))
            .help("dice of different sizes cannot be tested as one; test them apart, or choose their columns")),
    }
}

/// Whether a die of so many sides could have stayed this low, as one among so many dice.
pub fn could_be(die: &Die, sides: usize, dice: usize) -> bool {
    let top = highest(&die.counts);
    let chance = (top as f64 / sides as f64).powf(die.rolls() as f64);
    top <= sides && chance * MUCH_LIKELIER * dice as f64 >= 1.0
}
