//! Answers a game's questions about pools and rolls, and remembers each by the values that it reads.

use std::sync::Arc;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Code, Question, Subject};
use super::key_table::KeyTable;
use super::pools::Pools;
use crate::base::cost::{self, bytes, words};
use crate::base::fault::{Result, Site};
use crate::base::meter::Meter;
use crate::exact::{Oracle, Outcomes};
use crate::interpret::limits::step_limit;
use crate::interpret::player::Player;
use crate::interpret::sorted::next_subset;
use crate::lang::ir::{Slot, Stmt};
use crate::markov::decide::Spread;

/// The label of the spread that has one outcome.
pub(super) const CERTAIN: u32 = 0;
const BYTES_PER_ENTRY: f64 = 60.0;

/// What one thread has found out.
pub(super) struct Memory {
    /// For each question, its answer or the place of its roll.
    answers: Vec<KeyTable>,
    /// Each is its outcomes, and the label of their spread.
    rolls: IndexSet<(Arc<[i64]>, u32), FxBuildHasher>,
    weights: IndexSet<(Vec<UBig>, UBig), FxBuildHasher>,
    pub spreads: Vec<Spread>,
    /// The options of a pool, by its number and whether they are its subsets.
    options: FxHashMap<(i64, bool), Arc<[i64]>>,
    pub bytes: f64,
}

impl Memory {
    /// Whether a roll has outcomes that are too rare to be followed.
    pub fn has_cut_roll(&self) -> bool {
        !self.spreads.iter().all(Spread::is_whole)
    }

    pub fn new(code: &Code) -> Self {
        let answers = code.questions.iter().map(|it| KeyTable::new(it.reads.len())).collect();
        let (rolls, weights, spreads, options) = Default::default();
        let mut memory = Self { answers, rolls, weights, spreads, options, bytes: 0.0 };
        memory.label(vec![UBig::ONE], UBig::ONE);
        memory
    }

    fn label(&mut self, weights: Vec<UBig>, total: UBig) -> u32 {
        let (label, is_new) = self.weights.insert_full((weights, total));
        if is_new {
            let (weights, total) = self.weights[label].clone();
            self.bytes += 2.0 * bytes(weights.len() as f64, words(&total));
            self.spreads.push(Spread::new(weights, total));
        }
        label as u32
    }
}

pub(super) struct Steps<'a, 'o> {
    pub code: &'a Code,
    pub pools: &'a Pools,
    pub memory: &'a mut Memory,
    pub meter: &'a Meter<'a>,
    oracle: &'a mut Oracle<'o>,
    player: Player<'a>,
}

impl<'a, 'o> Steps<'a, 'o> {
    pub fn new(
        code: &'a Code,
        pools: &'a Pools,
        memory: &'a mut Memory,
        meter: &'a Meter<'a>,
        oracle: &'a mut Oracle<'o>,
    ) -> Self {
        let player = Player::new(&code.program, step_limit(meter.budget()), &|| true);
        Self { code, pools, memory, meter, oracle, player }
    }

    /// The answer to a question that rolls no dice.
    #[inline]
    pub fn answer(&mut self, question: u32, registers: &[i64]) -> Result<i64> {
        self.remembered(question, registers, Self::work_out)
    }

    /// The outcomes of a roll, and the label of their spread.
    #[inline]
    pub fn roll(&mut self, question: u32, registers: &[i64]) -> Result<(Arc<[i64]>, u32)> {
        let place = self.remembered(question, registers, Self::list_outcomes)?;
        Ok(self.memory.rolls[place as usize].clone())
    }

    #[inline]
    fn remembered(
        &mut self,
        number: u32,
        registers: &[i64],
        find: fn(&mut Self, &Question, &[i64]) -> Result<i64>,
    ) -> Result<i64> {
        let question = &self.code.questions[number as usize];
        let key = question.reads.iter().map(|&register| registers[register as usize]);
        if let Some(answer) = self.memory.answers[number as usize].find(key.clone()) {
            return Ok(answer);
        }
        let answer = find(self, question, registers).map_err(|fault| fault.at(question.span))?;
        self.memory.answers[number as usize].insert(key, answer);
        self.hold(question.reads.len()).map(|()| answer)
    }

    /// Counts a new entry of so many numbers.
    fn hold(&mut self, numbers: usize) -> Result<()> {
        self.memory.bytes += BYTES_PER_ENTRY + size_of::<i64>() as f64 * numbers as f64;
        self.meter.fit(self.memory.bytes)?;
        self.meter.spend(cost::NEW_STEP + numbers as f64)
    }

    fn number(&mut self, sorted: &[i64]) -> Result<i64> {
        let (number, is_new) = self.pools.number(sorted);
        self.meter.spend(cost::MOVE + sorted.len() as f64)?;
        if is_new {
            self.hold(sorted.len())?;
        }
        Ok(number)
    }

    #[inline(never)]
    fn work_out(&mut self, question: &Question, registers: &[i64]) -> Result<i64> {
        for &register in &question.reads {
            let (slot, value) = (register as Slot, registers[register as usize]);
            if self.code.holds_pool(register) {
                self.player.set_pool(slot, self.pools.dice(value).iter().copied());
            } else {
                self.player.values[slot] = value;
            }
        }
        self.player.start_at(0);
        let answer = match &question.subject {
            Subject::Number(expr) => self.player.eval(expr)?,
            Subject::Pool(slot, pool) => {
                self.player.run(&[Stmt::Bind(*slot, pool.clone(), Site(question.span))])?;
                let mut dice = self.player.pool(*slot).to_vec();
                dice.sort_unstable();
                self.number(&dice)?
            }
        };
        self.meter.spend(self.player.effort() as f64 * cost::OVERHEAD).map(|()| answer)
    }

    #[inline(never)]
    fn list_outcomes(&mut self, question: &Question, registers: &[i64]) -> Result<i64> {
        for &register in &question.reads {
            let (slot, value) = (register as Slot, registers[register as usize]);
            if self.code.holds_pool(register) {
                self.oracle.set_pool(slot, &self.pools.dice(value))?;
            } else {
                self.oracle.set_number(slot, value);
            }
        }
        let Outcomes { values, weights, total } = match &question.subject {
            Subject::Number(expr) => self.oracle.number(expr)?,
            Subject::Pool(_, pool) => {
                let Outcomes { values, weights, total } = self.oracle.pool(pool, question.span)?;
                let values = values.iter().map(|dice| self.number(dice)).collect::<Result<_>>()?;
                Outcomes { values, weights, total }
            }
        };
        let (outcomes, label) = (values.len(), self.memory.label(weights, total));
        let (place, is_new) = self.memory.rolls.insert_full((values.into(), label));
        if is_new {
            self.hold(outcomes)?;
        }
        Ok(place as i64)
    }

    /// The different dice of a pool, or the numbers of its subsets.
    pub fn options(&mut self, pool: i64, are_subsets: bool) -> Result<Arc<[i64]>> {
        if let Some(known) = self.memory.options.get(&(pool, are_subsets)) {
            return Ok(Arc::clone(known));
        }
        let mut options = self.pools.dice(pool).to_vec();
        if are_subsets {
            options = self.subsets(options)?;
        } else {
            options.dedup();
        }
        self.hold(options.len())?;
        Ok(Arc::clone(self.memory.options.entry((pool, are_subsets)).or_insert(options.into())))
    }

    fn subsets(&mut self, mut whole: Vec<i64>) -> Result<Vec<i64>> {
        let count: f64 = whole.chunk_by(|a, b| a == b).map(|set| set.len() as f64 + 1.0).product();
        self.meter.fit(count * (BYTES_PER_ENTRY + size_of_val(&whole[..]) as f64 / 2.0))?;
        let (mut subset, mut numbers) = (Vec::new(), vec![self.number(&[])?]);
        while subset.len() < whole.len() {
            subset = next_subset(&mut whole, &mut subset);
            numbers.push(self.number(&subset)?);
        }
        Ok(numbers)
    }
}
