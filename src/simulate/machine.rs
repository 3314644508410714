//! Evaluates expressions for a whole batch of plays at once.
//!
//! A mask says which lanes take part: all ones in those that do, zero in the others. The others
//! hold rubbish, which must cause no error and reach no variable.

use super::arithmetic::{Condition, Number};
use super::column::{Column, Columns};
use super::sizes::lanes;
use super::spare::SpareRolls;
use super::stored::StoredPool;
use crate::base::fault::{Fault, Span, overflow};
use crate::die::bulk::{BLOCK, Stream};
use crate::die::lane::Cpu;
use crate::interpret::limits::too_many_steps;
use crate::interpret::player::{Player, Watch};
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Arm, DISCARDED, Expr, Kind};
use crate::lang::ops::{Binary, Unary};

/// Why a batch did not finish.
pub(super) enum Stop {
    /// A number did not fit the lanes.
    TooNarrow,
    /// A play may have passed the step limit, which only the widest machine can tell.
    NearLimit,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Stop {
    pub fn at(self, span: Span) -> Self {
        if let Self::Fault(fault) = self { Self::Fault(fault.at(span)) } else { self }
    }
}

pub(super) type Outcome<T> = Result<T, Stop>;

/// The variables of the plays in the lanes.
pub(super) struct Frame<T> {
    pub values: Vec<Option<Column<T>>>,
    pub pools: Vec<Option<StoredPool<T>>>,
    /// The steps that each play has taken. Narrow machines save the time, and keep only a bound.
    pub steps: Option<Column<T>>,
    pub spares: SpareRolls<T>,
}

pub(super) struct Machine<'a, T> {
    pub program: &'a Compiled,
    pub last_reads: Vec<usize>,
    pub columns: Columns<T>,
    pub frame: Frame<T>,
    pub stream: Stream,
    /// Takes over single plays.
    pub player: Player<'a>,
    /// No play has taken more steps than this.
    pub most_steps: u64,
    limit: u64,
    ticks: u32,
}

impl<T: Number> Frame<T> {
    pub fn new(slots: usize, steps: Option<Column<T>>) -> Self {
        Self {
            values: vec![None; slots],
            pools: vec![None; slots],
            steps,
            spares: SpareRolls::new(),
        }
    }
}

impl<'a, T: Number> Machine<'a, T> {
    pub fn new(program: &'a Compiled, cpu: Cpu, limit: u64, watch: Watch<'a>) -> Self {
        let (columns, frame) = (Columns::new(cpu, lanes(program)), Frame::new(0, None));
        let (stream, player) = (Stream::new(cpu, 0), Player::new(program, limit, watch));
        let last_reads = last_reads(program);
        Self { program, last_reads, columns, frame, stream, player, most_steps: 0, limit, ticks: 0 }
    }

    /// Starts so many new plays with the dice of one stream, and returns their mask.
    pub fn start(&mut self, seed: u64, stream: u64, plays: usize) -> Column<T> {
        self.stream.restart(seed, stream);
        self.columns.len = plays.next_multiple_of(BLOCK);
        self.frame = Frame::new(self.program.variables.len(), None);
        self.frame.values[DISCARDED] = Some(self.columns.splat(T::ZERO));
        self.forget_steps();
        self.columns.first_lanes(plays)
    }

    pub fn forget_steps(&mut self) {
        self.frame.steps = (T::BITS == i64::BITS).then(|| self.columns.splat(T::ZERO));
        self.most_steps = 0;
    }

    /// A column for each output.
    pub fn outputs(&self) -> Vec<Column<T>> {
        self.program.output_slots().map(|slot| self.variable(slot)).collect()
    }

    pub fn variable(&self, slot: usize) -> Column<T> {
        self.frame.values[slot]
            .clone()
            .expect("the checker sees that a variable is set before it is read")
    }

    pub fn constant(&self, value: i64) -> Outcome<Column<T>> {
        T::fit(value).map(|value| self.columns.splat(value)).ok_or(Stop::TooNarrow)
    }

    pub fn eval(&mut self, expr: &Expr, mask: &Column<T>) -> Outcome<Column<T>> {
        let value = match &expr.kind {
            Kind::Const(value) => self.constant(*value),
            Kind::Var(slot) => Ok(self.variable(*slot)),
            Kind::Unary(op, operand) => {
                self.eval(operand, mask).and_then(|operand| self.unary(*op, &operand, mask))
            }
            Kind::Chain(first, rest) => self.chain(first, rest, mask),
            Kind::All(parts) => self.logic(parts, false, mask),
            Kind::Any(parts) => self.logic(parts, true, mask),
            Kind::If(arms, otherwise) => self.branches(arms, otherwise, mask),
            Kind::Match(subject, arms, otherwise) => self.matching(subject, arms, otherwise, mask),
            Kind::Block(stmts, value) => self.run(stmts, Last::Value(value), mask),
            Kind::Read(query) => self.answer(expr, query, mask),
            Kind::Tuple(_) => unreachable!("only the exact engine makes tuples"),
        };
        value.map_err(|stop| stop.at(expr.span))
    }

    fn chain(
        &mut self,
        first: &Expr,
        rest: &[(Binary, Expr)],
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let mut value = self.eval(first, mask)?;
        for (op, operand) in rest {
            let operand = self.eval(operand, mask)?;
            value = match op {
                Binary::Add | Binary::Subtract => self.add(*op, value, &operand, mask)?,
                _ => self.binary(*op, &value, &operand, mask)?,
            };
        }
        Ok(value)
    }

    /// Adds or subtracts in the lanes of `mask`. The others keep `a`.
    pub fn add(
        &self,
        op: Binary,
        a: Column<T>,
        b: &Column<T>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        match self.columns.add(op, a, b, mask) {
            (result, false) => Ok(result),
            _ if T::BITS < i64::BITS => Err(Stop::TooNarrow),
            _ => Err(overflow().into()),
        }
    }

    /// Evaluates all of a condition but its last comparison, which is made along with its use.
    pub fn condition(&mut self, expr: &Expr, mask: &Column<T>) -> Outcome<Condition<T>> {
        if let Kind::Chain(first, rest) = &expr.kind
            && let Some(((Binary::Compare(compare), right), rest)) = rest.split_last()
        {
            let left = self.chain(first, rest, mask).map_err(|stop| stop.at(expr.span))?;
            return Ok(Condition::new(*compare, left, self.eval(right, mask)?));
        }
        self.eval(expr, mask).map(|values| self.columns.is_not_zero(values))
    }

    pub fn binary(
        &self,
        op: Binary,
        a: &Column<T>,
        b: &Column<T>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let (result, trouble) = self.columns.binary(op, a, b, mask);
        if trouble {
            self.explain(mask, |lane| op.apply(a.get(lane).into(), b.get(lane).into()))?;
        }
        Ok(result)
    }

    pub fn unary(&self, op: Unary, a: &Column<T>, mask: &Column<T>) -> Outcome<Column<T>> {
        let (result, trouble) = self.columns.unary(op, a, mask);
        if trouble {
            self.explain(mask, |lane| op.apply(a.get(lane).into()))?;
        }
        Ok(result)
    }

    /// Finds out what an operation's trouble was, by doing it lane by lane in 64 bits.
    #[cold]
    fn explain(
        &self,
        mask: &Column<T>,
        apply: impl Fn(usize) -> Result<i64, Fault>,
    ) -> Outcome<()> {
        if T::BITS < i64::BITS {
            return Err(Stop::TooNarrow);
        }
        Ok(self
            .columns
            .indices(mask)
            .into_iter()
            .try_for_each(|lane| apply(lane.into()).map(drop))?)
    }

    /// `and` or `or`: a lane leaves at the first part whose truth is `decisive`.
    fn logic(&mut self, parts: &[Expr], decisive: bool, mask: &Column<T>) -> Outcome<Column<T>> {
        let mut undecided = mask.clone();
        for part in parts {
            let condition = self.condition(part, &undecided)?;
            let goes_on = if decisive { condition.opposite() } else { condition };
            undecided = self.columns.holding(&goes_on, &undecided);
            if !self.columns.any(&undecided) {
                break;
            }
        }
        let flip = T::mask(decisive);
        Ok(self.columns.map([&undecided], move |[undecided]| (undecided ^ flip) & T::ONE))
    }

    fn branches(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let mut result = None;
        self.choose(arms, otherwise, mask, |machine, value, taken| {
            machine.merge(&mut result, value, taken)
        })?;
        Ok(result.unwrap_or_else(|| self.columns.splat(T::ZERO)))
    }

    /// Calls `take` for each arm that some lanes choose, with those lanes.
    pub fn choose<B>(
        &mut self,
        arms: &[(Expr, B)],
        otherwise: &B,
        mask: &Column<T>,
        mut take: impl FnMut(&mut Self, &B, &Column<T>) -> Outcome<()>,
    ) -> Outcome<()> {
        let (mut rest, branch) = (mask.clone(), self.frame.spares.open());
        for (condition, body) in arms {
            let condition = self.condition(condition, &rest)?;
            let [taken, others] = self.columns.split(condition, &rest);
            if self.columns.any(&taken) {
                self.in_arm(|machine| take(machine, body, &taken))?;
            }
            rest = others;
            if !self.columns.any(&rest) {
                self.frame.spares.close(branch);
                return Ok(());
            }
        }
        take(self, otherwise, &rest)?;
        self.frame.spares.close(branch);
        Ok(())
    }

    /// Does `work` in one arm of a branch, whose rolls the later arms may then take.
    fn in_arm(&mut self, work: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let arm = self.frame.spares.start_arm();
        work(self)?;
        self.frame.spares.end_arm(arm);
        Ok(())
    }

    /// Evaluates one branch into the lanes of `result` that took it.
    fn merge(
        &mut self,
        result: &mut Option<Column<T>>,
        value: &Expr,
        taken: &Column<T>,
    ) -> Outcome<()> {
        let value = self.eval(value, taken)?;
        *result = Some(match result.take() {
            Some(others) => self.columns.select(taken, &value, others),
            None => value,
        });
        Ok(())
    }

    fn matching(
        &mut self,
        subject: &Expr,
        arms: &[Arm],
        otherwise: &Expr,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let subject = self.eval(subject, mask)?;
        let is_plain = |value: &Expr| matches!(value.kind, Kind::Const(_) | Kind::Var(_));
        if is_plain(otherwise) && arms.iter().all(|arm| is_plain(&arm.value)) {
            // A table, such as a board's ladders, needs no masks: earlier arms overwrite later ones.
            let mut result = self.eval(otherwise, mask)?;
            for arm in arms.iter().rev() {
                let value = self.eval(&arm.value, mask)?;
                for (low, high) in arm.patterns.iter().map(|&range| clip::<T>(range)) {
                    let pick = move |[no, yes, x]: [T; 3]| {
                        let fits = T::mask((low <= x) & (x <= high));
                        ([(yes & fits) | (no & !fits)], T::ZERO)
                    };
                    result = self.columns.update(result, [&value, &subject], pick).0;
                }
            }
            return Ok(result);
        }
        let (mut result, mut rest, branch) = (None, mask.clone(), self.frame.spares.open());
        for arm in arms {
            let fits = self.within(&subject, arm.patterns.iter().copied());
            let [taken, others] = self.columns.split(self.columns.is_not_zero(fits), &rest);
            if self.columns.any(&taken) {
                self.in_arm(|machine| machine.merge(&mut result, &arm.value, &taken))?;
            }
            rest = others;
        }
        if self.columns.any(&rest) {
            self.merge(&mut result, otherwise, &rest)?;
        }
        self.frame.spares.close(branch);
        Ok(result.unwrap_or(rest))
    }

    /// The mask of the lanes whose value lies in one of the ranges.
    pub fn within(
        &self,
        values: &Column<T>,
        ranges: impl IntoIterator<Item = (i64, i64)>,
    ) -> Column<T> {
        ranges.into_iter().map(clip::<T>).fold(self.columns.splat(T::ZERO), |found, (low, high)| {
            self.columns
                .map([values, &found], move |[x, found]| found | T::mask((low <= x) & (x <= high)))
        })
    }

    /// Adds `steps`, which is at most `most`, to the plays in `mask`.
    pub fn charge(&mut self, steps: &Column<T>, most: u64, mask: &Column<T>) -> Outcome<()> {
        self.most_steps = self.most_steps.saturating_add(most);
        let is_near_limit = self.most_steps > self.limit;
        match self.frame.steps.take() {
            Some(total) => {
                let (total, overflowed) = self.columns.add(Binary::Add, total, steps, mask);
                if is_near_limit
                    && (overflowed || self.columns.bounds(&total).1.into() as u64 > self.limit)
                {
                    return Err(too_many_steps(self.limit).into());
                }
                self.frame.steps = Some(total);
            }
            None if is_near_limit => return Err(Stop::NearLimit),
            None => {}
        }
        self.tick()
    }

    /// Notices now and then if the caller wants to stop.
    pub fn tick(&mut self) -> Outcome<()> {
        self.ticks = (self.ticks + 1) % 1024;
        if self.ticks == 0 {
            self.player.look()?;
        }
        Ok(())
    }
}

/// The part of a range that lanes of this width can hold. An empty one is still tested: without that,
/// a column could be uniform in one width alone, and other dice be rolled for it.
fn clip<T: Number>((low, high): (i64, i64)) -> (T, T) {
    let (low, high) = (low.max(T::MIN.into()), high.min(T::MAX.into()));
    if low <= high { (T::wrap(low), T::wrap(high)) } else { (T::MAX, T::MIN) }
}

/// What comes after some statements, and so what column they give.
#[derive(Clone, Copy)]
pub(super) enum Last<'e> {
    /// The column means nothing.
    Nothing,
    /// The same, and the statements are `program.body`, so `last_reads` tells what a loop must bring back.
    End,
    Value(&'e Expr),
    /// The column is the mask of the plays that are not discarded, and pass this test.
    Test(&'e Expr),
}

/// For each slot, the index of the program's last statement that reads it, or 0 if none does. The
/// outputs and the flag of discarded plays are read after them all.
pub(super) fn last_reads(program: &Compiled) -> Vec<usize> {
    let mut last_reads = vec![0; program.variables.len()];
    for (index, stmt) in program.body.iter().enumerate() {
        for slot in stmt.facts().reads {
            last_reads[slot] = index;
        }
    }
    for slot in program.output_slots().chain([DISCARDED]) {
        last_reads[slot] = usize::MAX;
    }
    last_reads
}
