//! Lets the arms of a branch share their rolls.
//!
//! A die is rolled in every lane, but an arm reads only its own. What fell in the others is still
//! unseen, and as good as new to a later arm.

use std::sync::Arc;

use super::column::Column;
use crate::die::faces::Faces;

const MOST_ROLLS: usize = 8;

struct Roll<T> {
    /// The die, and how many of it were added up.
    dice: (Arc<Faces>, usize),
    column: Column<T>,
    /// None of the lanes that now take part has read it.
    is_unseen: bool,
}

pub(super) struct SpareRolls<T> {
    rolls: Vec<Roll<T>>,
    /// The places of the rolls that were read in the open branches, in order.
    read: Vec<usize>,
    open_branches: usize,
}

/// How many rolls had been read when a branch or an arm began.
pub(super) struct Start(usize);

impl<T: Clone> SpareRolls<T> {
    pub fn new() -> Self {
        Self { rolls: Vec::new(), read: Vec::new(), open_branches: 0 }
    }

    pub fn take(&mut self, die: &Arc<Faces>, count: usize) -> Option<Column<T>> {
        let fits = |roll: &Roll<T>| roll.is_unseen && (&roll.dice.0, roll.dice.1) == (die, count);
        let place = self.rolls.iter().position(fits)?;
        self.rolls[place].is_unseen = false;
        self.read.push(place);
        Some(self.rolls[place].column.clone())
    }

    /// Notes a new roll, which the lanes that now take part are about to read.
    pub fn keep(&mut self, die: &Arc<Faces>, count: usize, column: &Column<T>) {
        if self.open_branches > 0 && self.rolls.len() < MOST_ROLLS {
            self.read.push(self.rolls.len());
            let (dice, column) = ((Arc::clone(die), count), column.clone());
            self.rolls.push(Roll { dice, column, is_unseen: false });
        }
    }

    pub fn open(&mut self) -> Start {
        self.open_branches += 1;
        self.start_arm()
    }

    pub fn start_arm(&self) -> Start {
        Start(self.read.len())
    }

    /// The lanes that take part next are not those of this arm.
    pub fn end_arm(&mut self, arm: Start) {
        self.set_unseen(arm, true);
    }

    /// The lanes of all the arms take part again.
    pub fn close(&mut self, branch: Start) {
        self.set_unseen(branch, false);
        self.open_branches -= 1;
        if self.open_branches == 0 {
            self.rolls.clear();
            self.read.clear();
        }
    }

    fn set_unseen(&mut self, start: Start, is_unseen: bool) {
        for &place in &self.read[start.0..] {
            self.rolls[place].is_unseen = is_unseen;
        }
    }
}
