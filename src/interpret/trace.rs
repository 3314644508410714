//! The record of a play: each die, and each turn of a loop.

use rustc_hash::FxHashMap;

use crate::base::fault::Span;
use crate::base::value::Value;
use crate::lang::compiled::{Compiled, Variable};
use crate::lang::form::Coding;
use crate::lang::ir::{Loop, Pick, Slot};
use crate::lang::reading::{Reading, Score};

/// Dice, variables and events beyond this many are played but not recorded.
const MAX_RECORDED: usize = 100_000;

/// Something that happened in a [`Play`](crate::Play).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Dice were thrown or drawn, or the totals of a group or an `of` were gathered to choose among.
    #[non_exhaustive]
    Throw {
        /// The text that threw them.
        term: String,
        /// The dice, in the order in which they fell.
        dice: Vec<RolledDie>,
    },
    /// A loop began.
    #[non_exhaustive]
    LoopStart {
        /// How many loops are around this one.
        depth: usize,
    },
    /// A loop finished a pass.
    #[non_exhaustive]
    Turn {
        /// The pass, counted from 1 each time the loop starts.
        number: u64,
        /// How many loops are around this one.
        depth: usize,
        /// The variables that the loop changes, as they are now.
        variables: Vec<(String, Value)>,
    },
    /// A player took an option.
    #[non_exhaustive]
    Choice {
        /// The name that `choose` gives it.
        name: String,
        /// The option.
        option: Value,
        /// 1 or 2.
        player: u8,
    },
    /// An output got its value.
    #[non_exhaustive]
    Output {
        /// Its place among the program's outputs.
        index: usize,
    },
}

/// One die of an [`Event::Throw`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RolledDie {
    /// What the die counts as.
    pub value: Value,
    /// The faces behind the value, if it compounded, penetrated or was clamped; else empty.
    pub faces: Vec<i64>,
    /// It was thrown again, and does not count.
    pub rerolled: bool,
    /// It earned an extra roll.
    pub exploded: bool,
    /// It was dropped or cancelled, and does not count.
    pub dropped: bool,
    /// It counted as a success.
    pub success: bool,
    /// It counted as a failure.
    pub failure: bool,
}

/// All that was traced of a play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub events: Vec<Event>,
    /// The places of the throws that hold totals instead of dice, ascending.
    pub totals: Vec<usize>,
    pub is_truncated: bool,
}

/// A place in the record, from which the dice of one pool can be found again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark(usize);

pub(crate) struct Tracer<'a> {
    program: &'a Compiled,
    events: Vec<Event>,
    totals: Vec<usize>,
    /// The events that hold the dice of the pools being evaluated, with each die's raw value.
    open: Vec<(usize, Vec<i64>)>,
    outputs: FxHashMap<Slot, usize>,
    recorded: usize,
    pub loop_depth: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(program: &'a Compiled) -> Self {
        let outputs = program
            .outputs
            .iter()
            .enumerate()
            .map(|(index, output)| (output.cells[output.cells.len() - 1].0, index))
            .collect();
        Self {
            program,
            events: Vec::new(),
            totals: Vec::new(),
            open: Vec::new(),
            outputs,
            recorded: 0,
            loop_depth: 0,
        }
    }

    pub(crate) fn finish(self) -> Record {
        let is_truncated = self.recorded > MAX_RECORDED;
        Record { events: self.events, totals: self.totals, is_truncated }
    }

    fn has_room(&mut self, for_items: usize) -> bool {
        self.recorded = self.recorded.saturating_add(for_items);
        self.recorded <= MAX_RECORDED
    }

    pub fn start_throw(&mut self, term: Span) {
        if self.has_room(1 + (term.end - term.start) as usize / 64) {
            self.open.push((self.events.len(), Vec::new()));
            self.events
                .push(Event::Throw { term: self.program.sources.one_line(term), dice: Vec::new() });
        }
    }

    /// Records the totals that a keep is about to choose among, as a throw.
    pub fn totals(&mut self, term: Span, totals: &[i64]) {
        let place = self.events.len();
        self.start_throw(term);
        if self.events.len() > place {
            self.totals.push(place);
        }
        totals.iter().for_each(|&total| self.die(total, Coding::Number, |_| {}));
    }

    /// Adds a die to the throw that was started last.
    pub fn die(&mut self, raw: i64, coding: Coding, describe: impl FnOnce(&mut RolledDie)) {
        if self.has_room(1)
            && let Some((event, raws)) = self.open.last_mut()
            && let Event::Throw { dice, .. } = &mut self.events[*event]
        {
            let value = self.program.value(coding, raw);
            let (rerolled, exploded, dropped, success, failure) = Default::default();
            let mut die = RolledDie {
                value,
                faces: Vec::new(),
                rerolled,
                exploded,
                dropped,
                success,
                failure,
            };
            describe(&mut die);
            dice.push(die);
            raws.push(raw);
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.open.len())
    }

    /// Ends the pool that began at `mark`, so that outer pools leave its dice alone.
    pub(crate) fn close(&mut self, mark: Mark) {
        self.open.truncate(mark.0);
    }

    /// Visits the dice since `mark` that still count, last first.
    fn each_counting(&mut self, mark: Mark, mut visit: impl FnMut(i64, &mut RolledDie)) {
        for (event, raws) in self.open.iter().skip(mark.0).rev() {
            if let Event::Throw { dice, .. } = &mut self.events[*event] {
                let counting =
                    raws.iter().zip(dice).rev().filter(|(_, die)| !die.rerolled && !die.dropped);
                counting.for_each(|(&raw, die)| visit(raw, die));
            }
        }
    }

    /// Marks as dropped the dice since `mark` that are not among `kept`.
    pub(crate) fn keep_only(&mut self, mark: Mark, before: &[i64], kept: &[i64]) {
        if self.recorded > MAX_RECORDED {
            return;
        }
        let mut dropped = FxHashMap::<i64, usize>::default();
        before.iter().for_each(|&raw| *dropped.entry(raw).or_default() += 1);
        kept.iter().for_each(|&raw| *dropped.entry(raw).or_default() -= 1);
        self.each_counting(mark, |raw, die| {
            if let Some(left @ 1..) = dropped.get_mut(&raw) {
                *left -= 1;
                die.dropped = true;
            }
        });
    }

    pub(crate) fn score(&mut self, mark: Mark, reading: &Reading<i64>) {
        if let Reading::Additive(Score::Successes(success, failure)) = reading {
            self.each_counting(mark, |raw, die| {
                die.success = success.passes(raw);
                die.failure = failure.is_some_and(|test| test.passes(raw));
            });
        }
    }

    pub fn assigned(&mut self, slot: Slot) {
        if let Some(&index) = self.outputs.get(&slot) {
            self.events.push(Event::Output { index });
        }
    }

    pub fn choice(&mut self, slot: Slot, pick: &Pick) {
        if self.has_room(1 + pick.option.len()) {
            let (name, option) = self.program.named_value(slot, &pick.option);
            self.events.push(Event::Choice { name, option, player: pick.player });
        }
    }

    pub fn start_loop(&mut self) {
        if self.has_room(1) {
            self.events.push(Event::LoopStart { depth: self.loop_depth });
        }
        self.loop_depth += 1;
    }

    pub fn turn(&mut self, the_loop: &Loop, number: u64, values: &[i64], pools: &[Vec<i64>]) {
        if !self.has_room(1) {
            return;
        }
        let (program, mut changed) = (self.program, the_loop.changed());
        changed.retain(|&slot| program.variables[slot].name.is_some());
        // A list or a record is shown once, and whole.
        let slots = |slot: Slot| {
            program.variables[slot].whole.as_ref().map_or(slot..slot + 1, |it| it.slots.clone())
        };
        changed.dedup_by_key(|slot| slots(*slot).start);
        if !self.has_room(changed.iter().map(|&slot| slots(slot).len() + pools[slot].len()).sum()) {
            return;
        }
        let named = |slot: Slot| {
            let Variable { is_pool, whole, .. } = &program.variables[slot];
            let Some(whole) = whole else {
                return program
                    .named_value(slot, if *is_pool { &pools[slot] } else { &values[slot..=slot] });
            };
            let cells = whole
                .slots
                .clone()
                .map(|it| program.value(program.variables[it].coding, values[it]));
            (whole.name.clone(), whole.form.value(cells))
        };
        let variables = changed.into_iter().map(named).collect();
        self.events.push(Event::Turn { number, depth: self.loop_depth - 1, variables });
    }
}
